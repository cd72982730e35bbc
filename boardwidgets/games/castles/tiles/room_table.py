"""The rooms that one game uses, checked as a whole."""

import operator
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from os import PathLike
from typing import Any

from boardwidgets.core import IllegalMove, RuleError, brief, unknown

from .rooms import (
    CORRIDORS,
    FOYER,
    MAX_NAME_LENGTH,
    MAX_ROOMS,
    ROOMS,
    SIZES,
    Room,
    as_text,
    room_faults,
)

MAX_FAULTS = 20


class RoomTable:
    """Checked market rooms, with the corridor tiles that every game has."""

    def __init__(self, rooms: tuple[Room, ...]) -> None:
        self.rooms = rooms
        self.by_id = {room.id: room for room in (*rooms, FOYER, *CORRIDORS)}
        self.by_size = {size: tuple(r.id for r in rooms if r.size == size) for size in SIZES}

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, RoomTable) and self.rooms == other.rooms)

    def __hash__(self) -> int:
        return len(self.rooms)

    def __reduce__(self) -> tuple[Any, ...]:
        return _table, (self.rooms,)

    def find(self, room: str | Room) -> Room:
        """The room with this id."""
        name = room.id if isinstance(room, Room) else room
        found = self.by_id.get(name) if isinstance(name, str) else None
        if found is None:
            raise IllegalMove(unknown("room", as_text(name), self.by_id))
        if isinstance(room, Room) and room != found:
            raise IllegalMove(f"This {name!r} is not the one in the table: give it in rooms=.")
        return found


def room_table(rooms: Iterable[Room]) -> RoomTable:
    """The table of these rooms, or a RuleError that lists the faults."""
    if isinstance(rooms, str | PathLike) or hasattr(rooms, "itertuples"):
        raise RuleError("rooms must be a sequence of Room. Read a table with bw.read_rooms first.")
    if not isinstance(rooms, Iterable):
        raise RuleError(f"rooms must be a sequence of Room, not {brief(rooms)}.")
    rooms = tuple(islice(rooms, MAX_ROOMS + 1))
    if len(rooms) == len(ROOMS) and all(map(operator.is_, rooms, ROOMS)):
        return _BUILT_IN
    if len(rooms) > MAX_ROOMS:
        raise RuleError(f"rooms holds too many: the limit is {MAX_ROOMS:,} rooms.")
    faults, seen = [], set()
    for number, room in enumerate(rooms, 1):
        if not isinstance(room, Room):
            raise RuleError(f"rooms must be a sequence of Room: item {number} is {brief(room)}.")
        found, name = room_faults(room), as_text(room.id)[:MAX_NAME_LENGTH]
        if name in seen:
            found.append(("id", "an earlier room has the same id"))
        seen.add(name)
        faults += [f"room {number} ({name}), {column}: {text}" for column, text in found]
        if len(faults) > MAX_FAULTS:
            faults[MAX_FAULTS:] = ["and more"]
            break
    if faults:
        raise RuleError("rooms has faults:\n" + "\n".join(faults))
    return _table(rooms)


@lru_cache(maxsize=16)
def _table(rooms: tuple[Room, ...]) -> RoomTable:
    return RoomTable(rooms)


def rooms_code(rooms: tuple[Room, ...]) -> str:
    """Python for a list of rooms, short where it only adds to the built-in table."""
    extends = rooms[: len(ROOMS)] == ROOMS
    own = [f"bw.{room!r}" for room in rooms[len(ROOMS) if extends else 0 :]]
    return f"[{', '.join(['*bw.Castle().rooms'] * extends + own)}]"


_BUILT_IN = _table(ROOMS)
