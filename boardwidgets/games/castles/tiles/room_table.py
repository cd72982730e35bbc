"""The checks on rooms, and the table of those that a game uses."""

import operator
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from os import PathLike
from typing import Any

from boardwidgets.core import IllegalMove, RuleError, brief, unknown

from .geometry import door_cell
from .rooms import (
    COLUMNS,
    CORRIDOR_SHAPES,
    CORRIDORS,
    EFFECTS,
    FOYER,
    MAX_POINTS,
    MAX_ROOMS,
    ROOMS,
    SIZES,
    TYPES,
    Room,
)

MAX_NAME_LENGTH = 60


def room_faults(room: Room) -> list[tuple[str, str]]:
    """All that is wrong with a market room, as (column, message)."""
    faults = []
    if not isinstance(room.id, str) or not re.fullmatch(rf"\w{{1,{MAX_NAME_LENGTH}}}", room.id):
        faults.append(("id", f"{room.id!r} is not 1 to {MAX_NAME_LENGTH} letters, digits or _"))
    elif room.id in CORRIDOR_SHAPES:
        faults.append(("id", f"{room.id!r} belongs to a tile that every game has"))
    if not isinstance(room.name, str) or not 0 < len(room.name.strip()) <= MAX_NAME_LENGTH:
        faults.append(("name", f"{room.name!r} is not text of 1 to {MAX_NAME_LENGTH} characters"))
    elif re.search(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", room.name):
        faults.append(("name", f"{room.name!r} holds a control character"))
    has_shape = type(room.size) is int and room.size in SIZES
    if not has_shape:
        faults.append(("size", f"{room.size!r} is not one of {', '.join(map(str, SIZES))}"))
    if room.type not in TYPES:
        faults.append(("type", unknown("type", str(room.type), TYPES)))
    for column in ("points", "value"):
        number = getattr(room, column)
        if type(number) is not int or abs(number) > MAX_POINTS:
            limits = f"from -{MAX_POINTS} to {MAX_POINTS}"
            faults.append((column, f"{number!r} is not a whole number {limits}"))
    faults += _effect_faults(room)
    faults += [("doors", fault) for fault in _door_faults(room, has_shape)]
    return sorted(faults, key=lambda fault: COLUMNS.index(fault[0]))


def _effect_faults(room: Room) -> list[tuple[str, str]]:
    if not isinstance(room.targets, tuple):
        return [("targets", f"{room.targets!r} is not a list of types")]
    faults = [("targets", unknown("type", str(t), TYPES)) for t in room.targets if t not in TYPES]
    faults += [("targets", f"{t} is listed twice") for t in TYPES if room.targets.count(t) > 1]
    if room.effect == "":
        if room.value or room.targets:
            faults.append(("effect", f"a value or targets need an effect: {', '.join(EFFECTS)}"))
    elif room.effect not in EFFECTS:
        faults.append(("effect", unknown("effect", str(room.effect), EFFECTS)))
    else:
        if room.value == 0:
            faults.append(("value", f"the effect {room.effect!r} needs a value other than 0"))
        if not room.targets:
            faults.append(("targets", f"the effect {room.effect!r} needs a type to count"))
    return faults


def _door_faults(room: Room, has_shape: bool) -> list[str]:
    if not isinstance(room.doors, tuple) or not room.doors:
        return ["a room needs at least one door, such as N0"]
    faults = []
    for i, door in enumerate(room.doors):
        if not isinstance(door, str) or not re.fullmatch("[NESW][0-9]", door):
            faults.append(f"{door!r} is not a side (N, E, S or W) and an index from 0, such as E1")
        elif door in room.doors[:i]:
            faults.append(f"{door} is listed twice")
        elif has_shape:
            cell = door_cell(room.size, door[0], int(door[1]))
            if cell is None:
                fit = [f"{door[0]}{k}" for k in range(10) if door_cell(room.size, door[0], k)]
                faults.append(f"size {room.size} has no {door}: that side takes {' '.join(fit)}")
            elif room.type == "outdoor" and door[0] == "N" and cell[1] == 0:
                faults.append(f"{door} is in the fence, which runs along an outdoor room's top")
    return faults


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
            raise IllegalMove(unknown("room", str(name), list(self.by_id)))
        if isinstance(room, Room) and room != found:
            raise IllegalMove(f"This {name!r} is not the one in the table: give it in rooms=.")
        return found


def room_table(rooms: Iterable[Room]) -> RoomTable:
    """The table of these rooms, or a RuleError that lists every fault."""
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
            raise RuleError(
                f"rooms must be a sequence of Room, but item {number} is {brief(room)}."
            )
        found = room_faults(room)
        if repr(room.id) in seen:
            found.append(("id", "an earlier room has the same id"))
        seen.add(repr(room.id))
        faults += [f"room {number} ({room.id}), {column}: {text}" for column, text in found]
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
