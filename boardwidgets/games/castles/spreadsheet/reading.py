"""Rooms from the rows of a table, or every fault in it."""

from __future__ import annotations

import os
import re
from difflib import get_close_matches
from typing import IO, TYPE_CHECKING, Any

from boardwidgets.core import RuleError
from boardwidgets.core.files import FilePath

from ..tiles.room_table import room_faults
from ..tiles.rooms import COLUMNS, MAX_ROOMS, Room
from .cells import READERS, check_formula, doors, text
from .sources import Row, headings, read_rows

if TYPE_CHECKING:
    from pandas import DataFrame

#: A column, and what is wrong in it.
Fault = tuple[str, str]

_EFFECT = {"effect", "value", "targets"}


def read_rooms(
    source: FilePath | IO[Any] | bytes | DataFrame,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> tuple[Room, ...]:
    """The rooms in a CSV or tab-separated file, an `.xlsx` workbook or a DataFrame.

    Give them to `Castles(rooms=…)` or `Castle(rooms=…)`. A `RuleError` lists every fault, with its
    row and column. `sheet` and `encoding` are needed only when that error asks for them.
    """
    try:
        header, *rows = read_rows(source, sheet, encoding)
        return _rooms(header, rows)
    except RuleError as error:
        if not isinstance(source, str | os.PathLike):
            raise
        raise RuleError(f"{source}: {error}") from error.__cause__


def _rooms(header: Row, rows: list[Row]) -> tuple[Room, ...]:
    names = headings(header)
    faults = [(header.number, fault) for fault in _header_faults(names)]
    places = {column: names.index(column) for column in COLUMNS if names.count(column) == 1}
    rows = [row for row in rows if _holds_room(row, names, places)]
    if len(rows) > MAX_ROOMS:
        raise RuleError(f"The table is too large: the limit is {MAX_ROOMS:,} rooms.")
    rooms = []
    first_with: dict[str, object] = {}
    for row in rows:
        room, found = _room(row, names, places)
        if room.id in first_with:
            found.insert(0, ("id", f"{room.id!r} is also the id in row {first_with[room.id]}"))
        elif room.id:
            first_with[room.id] = row.number
        rooms.append(room)
        faults += [(row.number, fault) for fault in found]
    if faults:
        count = f"{len(faults)} fault{'s' * (len(faults) > 1)}"
        lines = (f"row {number}, column {column}: {why}" for number, (column, why) in faults)
        raise RuleError("\n".join((f"The table has {count}:", *lines)))
    if not rooms:
        raise RuleError("The table has a header, but no rooms.")
    return tuple(rooms)


def _header_faults(names: list[str]) -> list[Fault]:
    faults = []
    others = [name for name in names if name not in COLUMNS]
    for column in COLUMNS:
        if names.count(column) > 1:
            faults.append((column, f"{names.count(column)} columns have this heading"))
        elif column not in names:
            near = get_close_matches(column, others, n=1)
            faults.append((column, "it is missing" + (f". Is it {near[0]!r}?" if near else "")))
    return faults


def _cell(row: Row, place: int) -> object:
    return row.cells[place] if place < len(row.cells) else None


def _holds_room(row: Row, names: list[str], places: dict[str, int]) -> bool:
    """False for an empty row, a remark after `#`, and the header again."""
    first = text(row.cells[0])
    remark = first == "#" or first.startswith("# ")
    empty = not any(text(_cell(row, place)) for place in places.values())
    return not (empty or remark or headings(row) == names)


def _room(row: Row, names: list[str], places: dict[str, int]) -> tuple[Room, list[Fault]]:
    values: dict[str, Any] = dict.fromkeys(COLUMNS, "") | {"points": 0, "value": 0}
    faults = []
    for column, place in places.items():
        cell = _cell(row, place)
        try:
            if column not in _EFFECT and not text(cell):
                raise ValueError("it is empty")
            check_formula(cell)
            values[column] = READERS[column](cell)
        except ValueError as error:
            faults.append((column, str(error)))
    if "doors" in places and values["doors"]:
        values["doors"] += _spilt_doors(row, names, places["doors"], faults)
    room = Room(**values)
    # What could not be read is reported once, and not again as a wrong value.
    missing = set(COLUMNS) - set(places)
    unread = {column for column, _ in faults} | missing
    if missing & _EFFECT or unread & {"effect", "targets"}:
        unread |= _EFFECT
    faults += [fault for fault in room_faults(room) if fault[0] not in unread]
    return room, sorted(faults, key=lambda fault: COLUMNS.index(fault[0]))


def _spilt_doors(row: Row, names: list[str], place: int, faults: list[Fault]) -> tuple[str, ...]:
    """Doors that ran on into the next cells, as `E1, W0` does when it has no quotes round it."""
    after = doors(list(row.cells[place + 1 :]))
    if not after or not re.fullmatch("[NESW][0-9]+", after[0]):
        return ()
    if not any(names[place + 1 :]):
        return after
    if len(row.cells) > len(names):
        faults.append(("doors", f"{after[0]} stands in the next column: put the list in quotes"))
    return ()
