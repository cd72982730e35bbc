"""The cells of an .xlsx workbook, as its owner sees them."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, TypeVar
from xml.etree.ElementTree import iterparse

from boardwidgets.core import RuleError, unknown

from .cells import UNSAVED

MAX_UNPACKED_BYTES = 20_000_000

T = TypeVar("T")
#: By row, the columns of the formulas that have no saved value. Both count from 1.
_Unsaved = dict[int, list[int]]
#: By the row and column where a merge down a column starts, the row where it ends.
_Merges = dict[int, dict[int, int]]


def read_sheets(
    content: bytes, only: str | None, keep: Callable[[Iterable[list[Any]]], T]
) -> dict[str, T]:
    """What `keep` makes of the rows of each visible sheet, or of the one that is named."""
    from openpyxl.reader.excel import ExcelReader

    # A zip's reader stops at the sizes that its list of contents states.
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES:,} bytes"
            raise RuleError(f"The workbook is too large once unpacked: the limit is {limit}.")
    with warnings.catch_warnings():
        # It warns of styles and drop-down lists that it would lose, were it to save the file.
        warnings.simplefilter("ignore", UserWarning)
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        reader.read()
        if only is not None and only not in reader.wb.sheetnames:
            raise RuleError(unknown("sheet", only, reader.wb.sheetnames))
        paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        sheets = {}
        for sheet in reader.wb.worksheets:
            if only == sheet.title or (only is None and sheet.sheet_state == "visible"):
                # Some programs state a sheet's size wrongly.
                sheet.reset_dimensions()
                with reader.archive.open(paths[sheet.title]) as xml:
                    blanks = _false_blanks(xml)
                sheets[sheet.title] = keep(_rows(sheet.iter_rows(values_only=True), *blanks))
    return sheets


def _false_blanks(xml: IO[bytes]) -> tuple[_Unsaved, _Merges]:
    """What openpyxl reads as empty, though it is not."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    unsaved: _Unsaved = {}
    merges: _Merges = {}
    for _, element in iterparse(xml):
        tag = element.tag.rpartition("}")[2]
        if tag == "c" and element.find("{*}f") is not None:
            # A formula that gives "" has no value either, but has the type of text.
            if element.get("t") != "str" and not element.findtext("{*}v") and element.get("r"):
                row, column = coordinate_to_tuple(element.get("r"))
                unsaved.setdefault(row, []).append(column)
        elif tag == "mergeCell":
            left, top, right, bottom = range_boundaries(element.get("ref"))
            if left == right:
                merges.setdefault(top, {})[left] = bottom
        elif tag == "row":
            element.clear()
    return unsaved, merges


def _rows(rows: Iterable[Iterable[Any]], unsaved: _Unsaved, merges: _Merges) -> Iterator[list[Any]]:
    merged: dict[int, tuple[int, Any]] = {}  # by column: the last row, and the value
    for number, row in enumerate(rows, 1):
        cells = dict(enumerate(row, 1)) | dict.fromkeys(unsaved.get(number, ()), UNSAVED)
        # A row that holds nothing of its own stays empty.
        if any(cell is not None for cell in cells.values()):
            cells |= {column: cell for column, (last, cell) in merged.items() if number <= last}
        for column, last in merges.get(number, {}).items():
            merged[column] = last, cells.get(column)
        yield [cells.get(column) for column in range(1, max(cells, default=0) + 1)]
