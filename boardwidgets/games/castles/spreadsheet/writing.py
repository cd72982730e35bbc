"""Rooms as a table: a file to edit, or a DataFrame."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boardwidgets.core import RuleError, unknown
from boardwidgets.core.files import FORMULA, FilePath, write_atomically

from ..tiles.room_table import room_table
from ..tiles.rooms import COLUMNS, ROOMS, Room
from .reading import _Reading
from .sources import read_table

if TYPE_CHECKING:
    from pandas import DataFrame

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def rooms_table(rooms: Iterable[Room] | None = None) -> DataFrame:
    """The rooms, by default the built-in ones, as a DataFrame that `read_rooms` turns back."""
    import pandas as pd

    return pd.DataFrame(_rows(rooms, typed=True), columns=list(COLUMNS))


def write_rooms(path: FilePath, rooms: Iterable[Room] | None = None) -> None:
    """Write the rooms, by default the built-in ones, to a `.csv`, `.tsv` or `.xlsx` file.

    Without `rooms`, it never replaces a table that has been edited.
    """
    suffix = Path(path).suffix.lower()
    if rooms is None and _is_edited(path):
        raise FileExistsError(
            f"{path} holds rooms of your own, so it is kept. Read it with bw.read_rooms. To start "
            "again from the built-in rooms, delete the file."
        )
    if suffix == ".xlsx":
        write_atomically(path, _workbook(_rows(rooms, typed=True)))
    elif suffix in _SEPARATORS:
        write_atomically(path, _text(_rows(rooms, typed=False), _SEPARATORS[suffix]))
    else:
        raise ValueError(unknown("file ending", suffix, [*_SEPARATORS, ".xlsx"]))


def _is_edited(path: FilePath) -> bool:
    """Whether the file is a room table, with or without faults, other than the built-in one."""
    try:
        reading = _Reading(read_table(path, None, None))
    except (OSError, RuleError):
        return False
    return reading.rooms != ROOMS or bool(reading.faults)


def _rows(rooms: Iterable[Room] | None, typed: bool) -> list[dict[str, Any]]:
    """Where cells have no type, an apostrophe keeps a name from being run as a formula."""
    rows = [room.to_data() for room in room_table(ROOMS if rooms is None else rooms).rooms]
    for row in rows:
        # The reader takes one such apostrophe off, so a name that has one needs another.
        if FORMULA.match(row["name"]) and (not typed or row["name"].startswith("'")):
            row["name"] = "'" + row["name"]
    return rows


def _cells(row: dict[str, Any]) -> list[Any]:
    return list((row | {"value": row["value"] or ""}).values())


def _text(rows: list[dict[str, Any]], separator: str) -> str:
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(
        [COLUMNS, *map(_cells, rows)]
    )
    text = file.getvalue()
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    return text if text.isascii() else "\ufeff" + text


def _workbook(rows: list[dict[str, Any]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Rooms", "A2"
    for cells in (COLUMNS, *map(_cells, rows)):
        sheet.append([None if cell == "" else cell for cell in cells])
    for column in sheet.columns:
        column[0].font = Font(bold=True)
        widest = max(len(str(cell.value)) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = widest + 2
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.quotePrefix = "s", bool(FORMULA.match(cell.value))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
