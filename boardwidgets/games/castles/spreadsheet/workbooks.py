"""The cells of an .xlsx workbook, as its owner sees them.

openpyxl finds the sheets. Their cells are read here, because its quick reader gives a merged cell
and a formula with no value as empty, and can spend minutes on a small file's styles.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS

from boardwidgets.core import RuleError, unknown

from .cells import DATE, MAX_CELL_LENGTH, UNSAVED, Row, check_size

MAX_UNPACKED_BYTES = 20_000_000
MAX_SHEETS = 100
MAX_NUMBER_FORMATS = 1000
MAX_ELEMENTS = 500_000
MAX_INDEX_ELEMENTS = 20_000

_NS = f"{{{SHEET_MAIN_NS}}}"
# A parser repeats a namespace's name for each element, so a long one makes a small file huge.
_LONG_NAMESPACE = re.compile(rb"""xmlns(?<=\sxmlns)[^=\s]*+\s*=\s*("[^"]{500}|'[^']{500})""")


class _Archive(ZipFile):
    """A workbook's parts, each measured before it is parsed."""

    unpacked = elements = 0

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """openpyxl calls this for the lists of parts and sheets, which it parses slowly."""
        xml = self._unpack(name)
        check_size(self.elements, MAX_INDEX_ELEMENTS, "XML elements in its list of contents")
        return xml

    def parse(self, name: str) -> Element:
        return fromstring(self._unpack(name))

    def count(self, elements: int) -> None:
        self.elements += elements
        check_size(self.elements, MAX_ELEMENTS, "XML elements")

    def _unpack(self, name: str) -> bytes:
        part = self.getinfo(name)
        self.unpacked += part.file_size
        check_size(self.unpacked, MAX_UNPACKED_BYTES, "bytes once unpacked")
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("Other methods do not stop at the stated size.")
        with self.open(part) as file:
            xml = file.read(part.file_size)
        markup = xml.replace(b"\0", b"")  # XML may be in UTF-16.
        if b"<!DOCTYPE" in markup or _LONG_NAMESPACE.search(markup):
            raise BadZipFile("This XML could grow without limit as it is parsed.")
        self.count(markup.count(b"<") - markup.count(b"</"))
        return xml


class Workbook:
    def __init__(self, content: bytes) -> None:
        reader = ExcelReader(io.BytesIO(content), keep_links=False)
        self._archive = reader.archive = archive = _Archive(io.BytesIO(content))
        stated = sum(part.file_size for part in archive.infolist())
        check_size(stated, MAX_UNPACKED_BYTES, "bytes once unpacked")
        reader.read_manifest()
        reader.read_workbook()
        check_size(len(reader.parser.sheets), MAX_SHEETS, "sheets")
        self._sheets = {
            sheet.name[:MAX_CELL_LENGTH]: (link.target, sheet.state == "visible")
            for sheet, link in reader.parser.find_sheets()
            if link.target in reader.valid_files
        }
        shared = reader.package.find(SHARED_STRINGS)
        self._strings = list(map(_string, archive.parse(shared.PartName[1:]))) if shared else []
        styled = ARC_STYLE in reader.valid_files
        self._date_styles = _date_styles(archive.parse(ARC_STYLE)) if styled else set()

    def sheets(self, only: str | None) -> dict[str, Iterator[Row]]:
        """The rows of each visible sheet, or of the one that is named."""
        if only is not None and only not in self._sheets:
            raise RuleError(unknown("sheet", only, self._sheets))
        return {
            name: self._rows(self._archive.parse(path))
            for name, (path, visible) in self._sheets.items()
            if name == only or (only is None and visible)
        }

    def _rows(self, sheet: Element) -> Iterator[Row]:
        merges = _merges(sheet)
        merged: dict[int, tuple[int, object]] = {}  # by column: the last row, and the value
        number = 0
        for row in sheet.iter(_NS + "row"):
            number = int(float(row.get("r", number + 1)))
            # A row that holds nothing of its own stays empty.
            if cells := dict(self._cells(row)):
                self._archive.count(len(merged))
                cells |= {place: cell for place, (last, cell) in merged.items() if number <= last}
                merged |= {place: (last, cells.get(place)) for place, last in merges[number]}
                yield Row(number, cells)

    def _cells(self, row: Element) -> Iterator[tuple[int, object]]:
        column = 0
        for cell in row.findall(_NS + "c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            if (value := self._value(cell)) != "":
                yield column - 1, value

    def _value(self, cell: Element) -> object:
        kind, value = cell.get("t", "n"), cell.findtext(_NS + "v")
        if kind == "inlineStr":
            return "".join(map(_string, cell.findall(_NS + "is")))
        if not value:
            # A formula that gives "" has no value either, but has the type of text.
            return UNSAVED if kind != "str" and cell.find(_NS + "f") is not None else ""
        if kind == "d" or (kind == "n" and cell.get("s", "0") in self._date_styles):
            return DATE
        if kind == "s":
            return self._strings[int(value)]
        return float(value) if kind == "n" else bool(int(value)) if kind == "b" else value


def _string(element: Element) -> str:
    """Text, perhaps in several runs of different fonts."""
    runs = (element, *element.findall(_NS + "r"))
    return "".join(run.findtext(_NS + "t", "") for run in runs).replace("_x005F_", "_")


def _date_styles(styles: Element) -> set[str]:
    """The styles that show a number as a date or a time."""
    formats = BUILTIN_FORMATS | {
        int(own.get("numFmtId", 0)): own.get("formatCode", "")[:MAX_CELL_LENGTH]
        for own in styles.iterfind(f"{_NS}numFmts/*")
    }
    check_size(len(formats) - len(BUILTIN_FORMATS), MAX_NUMBER_FORMATS, "number formats")
    dates = {str(number) for number, code in formats.items() if is_date_format(code)}
    in_cells = enumerate(styles.iterfind(f"{_NS}cellXfs/*"))
    return {str(index) for index, style in in_cells if style.get("numFmtId") in dates}


def _merges(sheet: Element) -> dict[int, list[tuple[int, int]]]:
    """By the row where they start, the place and last row of the merges down one column."""
    merges = defaultdict(list)
    for merge in sheet.iter(_NS + "mergeCell"):
        left, top, right, bottom = range_boundaries(merge.get("ref"))
        if left and left == right:
            merges[top].append((left - 1, bottom))
    return merges
