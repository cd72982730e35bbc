"""Rooms from the rows of a table, or the faults in it."""

from __future__ import annotations

import os
import re
import warnings
from difflib import get_close_matches
from itertools import takewhile
from typing import IO, TYPE_CHECKING, Any

from boardwidgets.core import RuleError, brief
from boardwidgets.core.errors import shortened
from boardwidgets.core.files import FilePath

from ..tiles.room_table import MAX_FAULTS
from ..tiles.rooms import COLUMNS, EFFECTS, MAX_ROOMS, SIZES, TYPES, Room, room_faults
from .cells import Row, check_size, door_list, read_cell, text, word
from .sources import Table, read_table

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_LINE_LENGTH = 250

_EFFECT_COLUMNS = {"effect", "value", "targets"}
_DOORS = re.compile(r"[NESW][0-9]+( [A-Z][0-9]+)*")


def read_rooms(
    source: FilePath | IO[Any] | bytes | DataFrame,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> tuple[Room, ...]:
    """The rooms in a CSV or tab-separated file, an `.xlsx` workbook or a DataFrame.

    Give them to `Castles(rooms=…)` or `Castle(rooms=…)`. A `RuleError` lists the faults, with their
    rows and columns. `sheet` and `encoding` are needed only when an error or a warning says so.
    """
    where = f"{source}: " if isinstance(source, str | os.PathLike) else ""
    try:
        reading = _Reading(read_table(source, sheet, encoding))
        # These come first, since a wrong guess may be the cause of a fault.
        for message in reading.warnings():
            warnings.warn(where + message, stacklevel=2)
        return reading.result()
    except RuleError as error:
        raise RuleError(f"{where}{error}") from error.__cause__


class _Reading:
    """One pass over a table. It finds rooms, faults, and doubts that the user should hear of."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.header, *rows = table.rows[table.header_at() :]
        self.headings = self.header.headings()
        self.faults: list[str] = []
        self.doubts: list[str] = []
        self.places = self._find_columns()
        self.last_heading = max(self.headings)
        self.first_row_with_id: dict[str, object] = {}
        rows = [row for row in rows if self._is_entry(row)]
        while rows and self._is_footer(rows[-1]):
            self._leave_out(rows.pop())
        check_size(len(rows), MAX_ROOMS, "rooms")
        self.rooms = tuple(map(self._room, rows))

    def warnings(self) -> list[str]:
        found = [_listed("Check how these rows were read:", self.doubts)] if self.doubts else []
        if self.table.guess:
            cells = (cell for row in self.table.rows for cell in row.cells.values())
            samples = (*(room.name for room in self.rooms), *cells)
            sample = next((sample for sample in samples if not sample.isascii()), "")
            found.append(
                f"The file is not Unicode, so its encoding was guessed: {self.table.guess}. "
                f"That gives {brief(sample)}. If this is wrong, save the table as 'CSV UTF-8', or "
                'name the encoding, such as encoding="cp1250", encoding="big5" or, for a file '
                'from a Mac, encoding="mac_roman".'
            )
        return found

    def result(self) -> tuple[Room, ...]:
        if count := len(self.faults):
            title = f"The table has {count:,} fault{'s' * (count > 1)}:"
            raise RuleError(_listed(title, self.faults))
        if not self.rooms:
            raise RuleError("The table has a header, but no rooms.")
        return self.rooms

    def _fault(self, row: Row, column: str, why: str) -> None:
        self.faults.append(f"row {row.number}, column {column}: {why}")

    def _find_columns(self) -> dict[str, int]:
        places = {}
        others = set(self.headings.values()) - set(COLUMNS)
        for column in COLUMNS:
            found = [place for place, heading in self.headings.items() if heading == column]
            if len(found) == 1:
                places[column] = found[0]
            elif found:
                self._fault(self.header, column, f"{len(found)} columns have this heading")
            else:
                hint = "".join(
                    f". Is it {near!r}?" for near in get_close_matches(column, others, 1)
                )
                self._fault(self.header, column, "it is missing" + hint)
        return places

    def _texts(self, row: Row) -> list[str]:
        """What the row holds in the columns of a room, from left to right."""
        places = sorted(row.cells.keys() & self.places.values())
        return list(filter(None, (text(row.cells[place]) for place in places)))

    def _looks_like_room(self, row: Row) -> bool:
        """A size, a type, an effect or a door in its own column tells a room from a remark."""
        cells = {column: row.cells.get(place) for column, place in self.places.items()}
        return (
            word(cells.get("size")) in map(str, SIZES)
            or word(cells.get("type")) in TYPES
            or word(cells.get("effect")) in EFFECTS
            or bool(_DOORS.match(door_list(cells.get("doors"))))
        )

    def _is_entry(self, row: Row) -> bool:
        """False for an empty row, the header again, and a remark after `# `."""
        if not self._texts(row) or row.headings() == self.headings:
            return False
        if text(row.cells.get(0)).partition(" ")[0] != "#":
            return True
        first, is_room = self.headings.get(0), self._looks_like_room(row)
        if first not in COLUMNS and is_room:
            return True  # The `# ` starts a note beside the room.
        if first not in COLUMNS or (first == "name" and is_room):
            self._leave_out(row)
        return False

    def _is_footer(self, row: Row) -> bool:
        """A sentence or "Total" in the first column. Two words beside a name may be an id."""
        first = word(row.cells.get(min(self.places.values(), default=0)))
        min_words = 2 if len(self._texts(row)) == 1 else 3
        is_sentence = len(first.split()) >= min_words or ":" in first
        return (is_sentence or first == "total") and not self._looks_like_room(row)

    def _leave_out(self, row: Row) -> None:
        remark = brief(text(list(row.cells.values())))
        self.doubts.append(f"row {row.number} is taken for a remark, not a room: {remark}")

    def _room(self, row: Row) -> Room:
        values: dict[str, Any] = dict.fromkeys(COLUMNS, "") | {"points": 0, "value": 0}
        faults = []
        for column, place in self.places.items():
            try:
                if column not in _EFFECT_COLUMNS and not text(row.cells.get(place)):
                    raise ValueError("it is empty")
                values[column] = read_cell(column, row.cells.get(place))
                if column == "doors":
                    values[column] += self._spilled_doors(row)
            except ValueError as error:
                faults.append((column, str(error)))
        room = Room(**values)
        # What could not be read is reported once, and not again as a wrong value.
        missing = set(COLUMNS) - set(self.places)
        unread = {column for column, _ in faults} | missing
        if missing & _EFFECT_COLUMNS or unread & {"effect", "targets"}:
            unread |= _EFFECT_COLUMNS
        if room.id in self.first_row_with_id:
            first = self.first_row_with_id[room.id]
            faults.append(("id", f"{brief(room.id)} is also the id in row {first}"))
        elif room.id:
            self.first_row_with_id[room.id] = row.number
        faults += [(column, why) for column, why in room_faults(room) if column not in unread]
        for column, why in sorted(faults, key=lambda fault: COLUMNS.index(fault[0])):
            self._fault(row, column, why)
        return room

    def _spilled_doors(self, row: Row) -> tuple[str, ...]:
        """Doors that ran on into the next cells, as `E1, W0` does when it has no quotes."""
        start = self.places["doors"]
        cells = (cell for place, cell in sorted(row.cells.items()) if place > start)
        spilled = " ".join(takewhile(_DOORS.fullmatch, filter(None, map(door_list, cells))))
        if spilled and start == self.last_heading:
            self.doubts.append(
                f"row {row.number}: {brief(spilled)} has no heading, and is added to the doors. "
                "Put it in the doors cell, or give its column a heading"
            )
            return tuple(read_cell("doors", spilled))
        if spilled and row.width > self.header.width:
            raise ValueError(f"{brief(spilled)} stands in the next column: put the list in quotes")
        return ()


def _listed(title: str, lines: list[str]) -> str:
    shown = [shortened(line, MAX_LINE_LENGTH) for line in lines[:MAX_FAULTS]]
    rest = [f"… and {len(lines) - MAX_FAULTS:,} more."] if len(lines) > MAX_FAULTS else []
    return "\n".join((title, *shown, *rest))
