"""Rows of cells, from a text file, a workbook or a DataFrame."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from boardwidgets.core import RuleError, brief

from ..tiles.rooms import COLUMNS
from .cells import word
from .decoding import decode
from .workbooks import read_sheets

MAX_BYTES = 2_000_000
MAX_CELLS = 2_000_000

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r"\s*\"?sep=(.)", re.IGNORECASE)
_TITLE_ROWS = 100
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as .xlsx, without a password, or as .csv."


class Row(NamedTuple):
    #: As its owner counts it: from 1 in a file, and by the index in a DataFrame.
    number: object
    cells: Sequence[Any]


def read_rows(source: Any, sheet: str | None, encoding: str | None) -> list[Row]:
    """The rows of the table, from its header on."""
    content = None if hasattr(source, "itertuples") else _content(source)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        return _from_header(_workbook_rows(content, sheet))
    if sheet is not None:
        raise RuleError("Only an .xlsx file has sheets.")
    if content is None:
        return _from_header(_frame_rows(source))
    if isinstance(content, bytes):
        if content.startswith(_OLD_WORKBOOK):
            raise RuleError(f"This is an .xls workbook, or has a password. {_SAVE_AGAIN}")
        content = decode(content, encoding)
    return _from_header(_text_rows(content.removeprefix("\ufeff")))


def headings(row: Row) -> list[str]:
    return [word(cell).strip(" '\"#*:") for cell in row.cells]


def _known(row: Row) -> int:
    return len(set(COLUMNS).intersection(headings(row)))


def _header_strength(rows: list[Row]) -> int:
    return max(map(_known, rows[:_TITLE_ROWS]), default=0)


def _from_header(rows: list[Row]) -> list[Row]:
    if not rows:
        raise RuleError("The table is empty.")
    strength = _header_strength(rows)
    if strength < 3:
        raise RuleError(f"No row is a header with the columns {', '.join(COLUMNS)}.")
    return rows[next(place for place, row in enumerate(rows) if _known(row) == strength) :]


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
    if len(content) > MAX_BYTES:
        raise RuleError(f"The file is too large: the limit is {MAX_BYTES:,} bytes.")
    return content if isinstance(content, str) else bytes(content)


def _filled(rows: Iterable[Sequence[Any]]) -> list[Row]:
    """Number the rows, and leave out the empty ones."""
    filled, cells = [], 0
    for number, row in enumerate(rows, 1):
        cells += len(row) or 1
        _check_cells(cells)
        if any(cell not in (None, "") for cell in row):
            filled.append(Row(number, row))
    return filled


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise RuleError(f"The table is too large: the limit is {MAX_CELLS:,} cells.")


def _frame_rows(frame: Any) -> list[Row]:
    _check_cells(frame.size)
    labels = list(frame.index)
    if named := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(named)
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return [Row("of headings", list(frame.columns)), *map(Row, labels, cells)]


def _text_rows(text: str) -> list[Row]:
    if "\0" in text:
        raise RuleError(f"This is not a table in text. {_SAVE_AGAIN}")
    stated = _SEPARATOR_LINE.match(text)
    text = text.rstrip("\x1a")
    start = text[:100_000]
    separator = max(
        stated[1] + _SEPARATORS if stated else _SEPARATORS,
        key=lambda separator: _header_strength(_split(start, separator)),
    )
    rows = _split(text, separator)
    for number, cells in rows:
        # An open quote in a column that is not read would swallow the next rooms unseen.
        later = (line for cell in cells for line in cell.splitlines()[1:])
        if any(line.count(separator) >= len(COLUMNS) - 1 for line in later):
            raise RuleError(f'A quote (") opens in row {number} and is not closed in that row.')
    return rows


def _split(text: str, separator: str) -> list[Row]:
    lines = io.StringIO(text, newline="")
    try:
        return _filled(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise RuleError(f"The file cannot be read as a table: {error}.") from None


def _workbook_rows(content: bytes, sheet: str | None) -> list[Row]:
    try:
        sheets = read_sheets(content, sheet, _filled)
    except (RuleError, ImportError):
        raise
    except Exception as error:
        # openpyxl lets through whatever its zip and XML readers raise.
        raise RuleError(f"This is not an .xlsx workbook, or is damaged. {_SAVE_AGAIN}") from error
    strengths = {name: _header_strength(rows) for name, rows in sheets.items()}
    whole = [name for name in sheets if strengths[name] == len(COLUMNS)]
    if len(whole) > 1:
        names = ", ".join(map(repr, whole))
        raise RuleError(f"The sheets {names} all hold rooms. Choose one: sheet={whole[0]!r}.")
    return sheets[max(sheets, key=strengths.__getitem__)] if sheets else []
