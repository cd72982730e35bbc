"""Room tables in spreadsheets. docs/rooms.md describes what is read and written."""

from __future__ import annotations

import csv
import io
import numbers
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from difflib import get_close_matches
from itertools import product, takewhile
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from boardwidgets.core import RuleError, brief, unknown
from boardwidgets.core.expansions import Part
from boardwidgets.core.files import FORMULA, FilePath, write_atomically
from boardwidgets.core.spreadsheets import (
    Row,
    Table,
    check_cell,
    check_size,
    reading,
    text,
    unguarded,
    whole_number,
    word,
)

from .building import checked_expansion
from .effects import MAX_POINTS, effects_of
from .rooms import COLUMNS, EFFECTS, MAX_ROOMS, ROOMS, SIZES, TYPES, Room, room_faults, room_table

if TYPE_CHECKING:
    from pandas import DataFrame

_MIN_COLUMNS = 3
_EFFECT_COLUMNS = {"effect", "value", "targets"}
_DOORS = re.compile(r"[NESW][0-9]+( [A-Z][0-9]+)*")
_BETWEEN = re.compile(r"""[\s,;/|+&、()\[\]'"]+""")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def read_rooms(
    source: FilePath | IO[Any] | bytes | DataFrame,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    expansion: Iterable[Part] = (),
) -> tuple[Room, ...]:
    """The rooms in a CSV or tab-separated file, an `.xlsx` workbook or a DataFrame.

    Give them to `Castles(rooms=…)` or `Castle(rooms=…)`. A `RuleError` lists the faults, with their
    rows and columns. `sheet` and `encoding` are needed only when an error or a warning says so.
    The rooms may have the effects and the types of an `expansion`.
    """
    parts = checked_expansion(expansion)
    with reading(source, COLUMNS, _MIN_COLUMNS, sheet, encoding) as table:
        rooms = _Reading(table, parts).rooms
        if not (rooms or table.faults):
            raise RuleError("The table has a header, but no rooms.")
    return rooms


class _Reading:
    """One pass over a table. It finds rooms, faults, and doubts that the user should hear of."""

    def __init__(self, table: Table, expansion: tuple[Part, ...] = ()) -> None:
        self.expansion = expansion
        self.effects = {word(name): name for name in effects_of(expansion)}
        self.table, self.header, self.headings = table, table.header, table.headings
        self.places = self._find_columns()
        self.first_row_with_id: dict[str, object] = {}
        rows = [row for row in table.rows if self._is_entry(row)]
        while rows and self._is_footer(rows[-1]):
            table.leave_out(rows.pop(), "room")
        check_size(len(rows), MAX_ROOMS, "rooms")
        self.rooms = tuple(map(self._room, rows))

    def _find_columns(self) -> dict[str, int]:
        places = {}
        others = set(self.headings.values()) - set(COLUMNS)
        for column in COLUMNS:
            found = [place for place, heading in self.headings.items() if heading == column]
            if len(found) == 1:
                places[column] = found[0]
            elif found:
                self.table.fault(self.header, column, f"{len(found)} columns have this heading")
            else:
                hint = "".join(
                    f". Is it {near!r}?" for near in get_close_matches(column, others, 1)
                )
                self.table.fault(self.header, column, "it is missing" + hint)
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
            or bool(_DOORS.match(_door_list(cells.get("doors"))))
        )

    def _is_entry(self, row: Row) -> bool:
        """False for an empty row, and a remark after `# `."""
        if not self._texts(row):
            return False
        if text(row.cells.get(0)).partition(" ")[0] != "#":
            return True
        first, is_room = self.headings.get(0), self._looks_like_room(row)
        if first not in COLUMNS and is_room:
            return True  # The `# ` starts a note beside the room.
        if first not in COLUMNS or (first == "name" and is_room):
            self.table.leave_out(row, "room")
        return False

    def _is_footer(self, row: Row) -> bool:
        """A sentence or "Total" in the first column. Two words beside a name may be an id."""
        first = word(row.cells.get(min(self.places.values(), default=0)))
        min_words = 2 if len(self._texts(row)) == 1 else 3
        is_sentence = len(first.split()) >= min_words or ":" in first
        return (is_sentence or first == "total") and not self._looks_like_room(row)

    def _room(self, row: Row) -> Room:
        values: dict[str, Any] = dict.fromkeys(COLUMNS, "") | {"points": 0, "value": 0}
        faults = []
        for column, place in self.places.items():
            try:
                if column not in _EFFECT_COLUMNS and not text(row.cells.get(place)):
                    raise ValueError("it is empty")
                values[column] = _read_cell(column, row.cells.get(place))
                if column == "doors":
                    values[column] += self._spilled_doors(row)
            except ValueError as error:
                faults.append((column, str(error)))
        values["effect"] = self.effects.get(values["effect"], values["effect"])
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
        found = room_faults(room, self.expansion)
        faults += [(column, why) for column, why in found if column not in unread]
        for column, why in sorted(faults, key=lambda fault: COLUMNS.index(fault[0])):
            self.table.fault(row, column, why)
        return room

    def _spilled_doors(self, row: Row) -> tuple[str, ...]:
        """Doors that ran on into the next cells, as `E1, W0` does when it has no quotes."""
        start = self.places["doors"]
        cells = (cell for place, cell in sorted(row.cells.items()) if place > start)
        spilled = " ".join(takewhile(_DOORS.fullmatch, filter(None, map(_door_list, cells))))
        if spilled and start == max(self.headings):
            self.table.doubts.append(
                f"row {row.number}: {brief(spilled)} has no heading, and is added to the doors. "
                "Put it in the doors cell, or give its column a heading"
            )
            return tuple(_read_cell("doors", spilled))
        if spilled and row.width > self.header.width:
            raise ValueError(f"{brief(spilled)} stands in the next column: put the list in quotes")
        return ()


# What a cell means in each column.


def _read_cell(column: str, cell: object) -> Any:
    """The cell's value in this column, or a ValueError that says why it has none."""
    check_cell(cell)
    return _READERS[column](cell)


def _id(cell: object) -> str:
    return text(cell).lower().replace(" ", "_")


def _name(cell: object) -> str:
    if not isinstance(cell, str | numbers.Real | None):
        raise ValueError(f"{brief(text(cell))} is not text: format the cell as text")
    return unguarded(cell)


def _number(cell: object) -> int:
    return whole_number(cell, MAX_POINTS)


def _targets(cell: object) -> tuple[str, ...]:
    return tuple(kind for kind in _BETWEEN.split(word(cell)) if kind not in ("", "and", "or"))


def _door_list(cell: object) -> str:
    """The doors in a cell as `N1 E0`, whether it says `n 1, e 0` or `N1E0`."""
    spaced = re.sub(r"(?<![A-Z])([NESW]) ?([0-9]+)(?![.0-9])", r"\1\2 ", word(cell).upper())
    return " ".join(door for door in _BETWEEN.split(spaced) if door not in ("", "AND"))


_READERS: dict[str, Callable[[object], object]] = {
    "id": _id,
    "name": _name,
    "size": _number,
    "type": word,
    "points": _number,
    "effect": lambda cell: word(unguarded(cell)),
    "value": lambda cell: _number(cell) if word(cell) else 0,
    "targets": _targets,
    "doors": lambda cell: tuple(_door_list(cell).split()),
}


# Writing.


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
        write_atomically(path, _csv_text(_rows(rooms, typed=False), _SEPARATORS[suffix]))
    else:
        raise ValueError(unknown("file ending", suffix, [*_SEPARATORS, ".xlsx"]))


def _is_edited(path: FilePath) -> bool:
    """Whether the file is a room table, with or without faults, other than the built-in one."""
    is_edited = False
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(OSError, RuleError),
        reading(path, COLUMNS, _MIN_COLUMNS, None, None) as table,
    ):
        is_edited = _Reading(table).rooms != ROOMS or bool(table.faults)
    return is_edited


def _rows(rooms: Iterable[Room] | None, typed: bool) -> list[dict[str, Any]]:
    """Where cells have no type, an apostrophe keeps a name from being run as a formula."""
    rows = [room.to_data() for room in room_table(ROOMS if rooms is None else rooms, None).rooms]
    for row, column in product(rows, ("name", "effect")):
        # The reader takes one such apostrophe off, so a name that has one needs another.
        if FORMULA.match(row[column]) and (not typed or row[column].startswith("'")):
            row[column] = "'" + row[column]
    return rows


def _cells(row: dict[str, Any]) -> list[Any]:
    return list((row | {"value": row["value"] or ""}).values())


def _csv_text(rows: list[dict[str, Any]], separator: str) -> str:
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
