"""The rows of a table, from a text file, a workbook or a DataFrame."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from decimal import ExtendedContext, localcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from boardwidgets.core import RuleError, brief

from ..tiles.rooms import COLUMNS
from .cells import Row, check_size
from .decoding import decode, detect_encoding

MAX_BYTES = 2_000_000
MAX_FRAME_CELLS = 2_000_000
MAX_FILLED_CELLS = 100_000

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\s*"?sep=([^"\r\n])', re.IGNORECASE)
# The header is looked for in the first rows, and the separator in the first characters.
_TITLE_ROWS = 100
_TITLE_CHARACTERS = 100_000
_MIN_HEADER_COLUMNS = 3
_XLSX_START, _XLS_START, _DOS_END = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", "\x1a"
_SAVE_AGAIN = "Save it as .xlsx, without a password, or as .csv."


class Table(NamedTuple):
    #: The rows that are not empty, with any title above the header.
    rows: list[Row]
    #: The encoding that was taken for a file that is not Unicode and has none given.
    guess: str | None = None

    def header_at(self) -> int:
        if not self.rows:
            raise RuleError("The table is empty.")
        known = [_known_columns(row) for row in self.rows[:_TITLE_ROWS]]
        if max(known) < _MIN_HEADER_COLUMNS:
            raise RuleError(f"No row is a header with the columns {', '.join(COLUMNS)}.")
        return known.index(max(known))


def read_table(source: Any, sheet: str | None, encoding: str | None) -> Table:
    content = None if hasattr(source, "itertuples") else _content(source)
    if isinstance(content, bytes) and content.startswith(_XLSX_START):
        return Table(_workbook_rows(content, sheet))
    if sheet is not None:
        raise RuleError("Only an .xlsx file has sheets.")
    if content is None:
        return Table(_limited(_frame_rows(source)))
    if isinstance(content, str):
        return Table(_text_rows(content))
    if content.startswith(_XLS_START):
        raise RuleError(f"This is an .xls workbook, or has a password. {_SAVE_AGAIN}")
    taken = encoding or detect_encoding(content)
    text = decode(content, taken)
    certain = encoding or taken.startswith("utf") or text.isascii()
    return Table(_text_rows(text), None if certain else taken)


def _known_columns(row: Row) -> int:
    return len(set(COLUMNS).intersection(row.headings().values()))


def _header_strength(rows: Iterable[Row]) -> int:
    return max(map(_known_columns, islice(rows, _TITLE_ROWS)), default=0)


def _content(source: Any) -> bytes | str:
    content = source
    if isinstance(source, str) and "\n" in source:
        raise TypeError("Text is taken for a path. For a table in text, pass io.StringIO(text).")
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    elif hasattr(source, "read"):
        try:
            content = source.read(MAX_BYTES + 1)
        except UnicodeError as error:
            advice = "Pass its path, or open it with 'rb'."
            raise RuleError(
                f"The file is not in the encoding it was opened in. {advice}"
            ) from error
    elif not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(
            f"Rooms come from a path, an open file or a DataFrame, not {brief(source)}."
        )
    check_size(len(content), MAX_BYTES, "bytes")
    return content if isinstance(content, str) else bytes(content)


def _limited(rows: Iterable[Row]) -> list[Row]:
    """The rows that are not empty."""
    filled, cells = [], 0
    for row in filter(lambda row: row.cells, rows):
        cells += len(row.cells)
        check_size(cells, MAX_FILLED_CELLS, "cells that are not empty")
        filled.append(row)
    return filled


def _frame_rows(frame: Any) -> Iterator[Row]:
    check_size(max(frame.size, *frame.shape), MAX_FRAME_CELLS, "cells")
    labels = frame.index
    if named := [n for n in labels.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(named, allow_duplicates=True)
    yield Row("of headings", dict(enumerate(frame.columns)))
    with localcontext(ExtendedContext):  # Else pandas raises on a Decimal that is sNaN.
        values, filled = frame.astype(object).to_numpy(), frame.notna().to_numpy(bool)
    for row in filled.any(axis=1).nonzero()[0]:
        yield Row(labels[row], {place: values[row, place] for place in filled[row].nonzero()[0]})


def _text_rows(text: str) -> list[Row]:
    if "\0" in text:
        raise RuleError(f"This is not a table in text. {_SAVE_AGAIN}")
    text = text.lstrip("\ufeff").rstrip(_DOS_END)
    stated = _SEPARATOR_LINE.match(text)
    separator = max(
        stated[1] + _SEPARATORS if stated else _SEPARATORS,
        key=lambda separator: _header_strength(_split(text[:_TITLE_CHARACTERS], separator)),
    )
    rows = _limited(_split(text, separator))
    for row in rows:
        # An open quote in a column that is not read would swallow the next rooms unseen.
        later = (line for cell in row.cells.values() for line in cell.splitlines()[1:])
        if any(line.count(separator) >= len(COLUMNS) - 1 for line in later):
            raise RuleError(f'A quote (") opens in row {row.number} and is not closed in that row.')
    return rows


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(lines, 1):
            if any(cells):
                yield Row(number, {at: cell for at, cell in enumerate(cells) if cell}, len(cells))
    except csv.Error as error:
        raise RuleError(f"The file cannot be read as a table: {error}.") from None


def _workbook_rows(content: bytes, sheet: str | None) -> list[Row]:
    from .workbooks import Workbook  # It loads openpyxl, which a CSV file does not need.

    try:
        sheets = Workbook(content).sheets(sheet)
        tops = {name: list(islice(rows, _TITLE_ROWS)) for name, rows in sheets.items()}
        strengths = {name: _header_strength(top) for name, top in tops.items()}
        whole = [name for name in sheets if strengths[name] == len(COLUMNS)]
        if len(whole) > 1:
            advice = f"Choose one: sheet={brief(whole[0])}."
            raise RuleError(f"The sheets {brief(whole)} all hold rooms. {advice}")
        best = max(sheets, key=strengths.__getitem__, default=None)
        return [] if best is None else _limited(chain(tops[best], sheets[best]))
    except RuleError:
        raise
    except Exception as error:
        # The zip and XML readers, and openpyxl, raise errors of many kinds.
        raise RuleError(f"This is not an .xlsx workbook, or is damaged. {_SAVE_AGAIN}") from error
