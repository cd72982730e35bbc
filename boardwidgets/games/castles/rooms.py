"""Rooms and their checks, the table of a game's rooms, and a room as a tile in its place.

The facts in rooms.csv were cross-checked between the public repositories caeleel/castles and
marzr/Castles-of-Mad-King-Ludwig.
"""

import csv
import operator
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from importlib import resources
from itertools import islice
from numbers import Integral
from os import PathLike
from typing import Any, NamedTuple, cast
from unicodedata import category

from boardwidgets.core import IllegalMove, RuleError, brief, unknown
from boardwidgets.core.expansions import Part
from boardwidgets.scene.picture import to_html

from .effects import MAX_POINTS, Effect, effects_of, rewards_of
from .geometry import (
    STEPS,
    Form,
    Opening,
    Point,
    Polygon,
    Pose,
    Segment,
    contact,
    door_cells,
    poses,
    shift,
)

SIZES = (100, 150, 200, 250, 300, 350, 400, 450, 500, 600)
SMALL, LARGE = SIZES[:5], SIZES[5:]
SQUARE, ROUND = (100, 400), (150, 500)
CORRIDOR_STACKS = ("hallway", "stairs")
#: Those of the box. An expansion may add to them.
TYPES, EFFECTS = tuple(rewards_of()), tuple(effects_of())
_COLOURS = ("purple", "brown", "blue", "green", "orange", "yellow", "grey", "slate")
_SPARE_COLOURS = ("teal", "pink", "red")
MAX_ROOMS = 1000
MAX_CORRIDORS = 100
# Every room, hallway and stairs that a game can have.
MAX_TILES = MAX_ROOMS + 2 * MAX_CORRIDORS
MAX_NAME_LENGTH = 60
_MAX_NAME_WITH_SPACES = 1000
_JOINERS = "\u200c\u200d"  # part of the spelling of Persian and Sinhala words
MAX_DOORS = 18  # all round the largest shapes
_NEW_TYPE = "A new type needs a Reward for it in expansion=[...]."

_CORRIDOR_SHAPES = {
    "foyer": "foyer",
    "hallway": "hallway",
    "hallway_down": "hallway",
    "stairs": "stairs",
}


@dataclass(frozen=True)
class Room:
    """A row of the room table. It is checked when a castle or a game is given it.

    `size` is the area, and names the shape. `targets` and `doors` also take one string of words.
    `effect` also takes an `Effect`, and keeps its name.
    """

    id: str
    name: str
    size: int
    type: str
    points: int
    effect: str = ""
    value: int = 0
    targets: tuple[str, ...] = ()
    doors: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(effect := cast(object, self.effect), Effect):
            object.__setattr__(self, "effect", effect.name)
        for column in ("targets", "doors"):
            words = getattr(self, column)
            if isinstance(words, str | list):
                words = words.replace(",", " ").split() if isinstance(words, str) else words
                object.__setattr__(self, column, tuple(words))
        for column in ("size", "points", "value"):
            # A DataFrame or a sweep gives NumPy's integers.
            number = getattr(self, column)
            if isinstance(number, Integral) and not isinstance(number, bool):
                object.__setattr__(self, column, int(number))

    def __reduce__(self) -> tuple[Any, ...]:
        return Room, tuple(getattr(self, column) for column in COLUMNS)

    @cached_property
    def in_market(self) -> bool:
        """False for the foyer, hallways and stairs."""
        return self.id not in _CORRIDOR_SHAPES

    @cached_property
    def _levels(self) -> tuple[str, ...]:
        """The level of each door: "up" or "down"."""
        if self.id == "stairs":
            return ("down", "up")
        below = self.type == "downstairs" or self.id == "hallway_down"
        return ("down" if below else "up",) * len(self.doors)

    @cached_property
    def _turned(self) -> tuple[Pose, ...]:
        doors = dict(zip(self.doors, self._levels, strict=True))
        return tuple(poses(shape_of(self), doors, fenced=self.type == "outdoor"))

    @cached_property
    def _poses(self) -> tuple[Pose, ...]:
        """The ways in which it can lie that differ in outline, doors or fence."""
        return tuple(dict.fromkeys(self._turned))

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data, which `Room(**data)` turns back."""
        data = {column: getattr(self, column) for column in COLUMNS}
        return data | {"targets": " ".join(self.targets), "doors": " ".join(self.doors)}

    def _repr_svg_(self) -> str:
        from .drawing.faces import room_picture

        return room_picture(self)

    def _repr_html_(self) -> str:
        return to_html(self._repr_svg_())


COLUMNS = tuple(field.name for field in fields(Room))

_ALL_EDGES = (*(f"{side}{i}" for side in "NS" for i in range(6)), "E0", "W0")
FOYER = Room("foyer", "Foyer", 125, "corridor", 0, doors=("E1", "S1", "W1"))
HALLWAY = Room("hallway", "Hallway", 150, "corridor", 0, doors=_ALL_EDGES)
HALLWAY_DOWN = Room("hallway_down", "Downstairs Hallway", 150, "corridor", 0, doors=_ALL_EDGES)
STAIRS = Room("stairs", "Stairs", 75, "corridor", 0, doors=("W0", "E0"))
CORRIDORS = (HALLWAY, HALLWAY_DOWN, STAIRS)


def shape_of(room: Room) -> int | str:
    """The size of a market room, else "foyer", "hallway" or "stairs". It names the stack."""
    return _CORRIDOR_SHAPES.get(room.id, room.size)


def colour_of(kind: str) -> str:
    """The colour of a type of room."""
    if kind in TYPES:
        return _COLOURS[TYPES.index(kind)]
    return _SPARE_COLOURS[sum(map(ord, kind)) % len(_SPARE_COLOURS)]


def needs_expansion(room: Room) -> bool:
    return room.effect not in ("", *EFFECTS) or any(
        kind not in TYPES for kind in (room.type, *room.targets)
    )


def pose_of(room: Room, turns: int = 0) -> Pose:
    return room._turned[turns % 4]


def as_text(value: object) -> str:
    """Text as it is, and a short form of whatever was given in its place."""
    return value if isinstance(value, str) else brief(value)


def room_faults(room: Room, expansion: Collection[Part] | None = ()) -> list[tuple[str, str]]:
    """All that is wrong with a market room, as (column, message).

    If the expansion is not known, any word passes as a type or an effect.
    """
    faults, name = [], room.name
    types, effects = [*rewards_of(expansion or ())], [*effects_of(expansion or ())]
    if expansion is None:
        targets = room.targets if isinstance(room.targets, tuple) else ()
        types += {kind for kind in (room.type, *targets) if _is_word(kind)}.difference(types)
        effects += [room.effect] * isinstance(room.effect, str)
    if not _is_word(room.id):
        wanted = f"1 to {MAX_NAME_LENGTH} letters, digits or _"
        faults.append(("id", f"{brief(room.id)} is not {wanted}"))
    elif room.id in _CORRIDOR_SHAPES:
        faults.append(("id", f"{room.id!r} belongs to a tile that every game has"))
    fits = isinstance(name, str) and 0 < len(name.strip()) <= MAX_NAME_LENGTH
    if not fits or len(name) > _MAX_NAME_WITH_SPACES:
        faults.append(("name", f"{brief(name)} is not text of 1 to {MAX_NAME_LENGTH} characters"))
    elif re.search(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", name):
        faults.append(("name", f"{brief(name)} holds a control character"))
    has_shape = type(room.size) is int and room.size in SIZES
    if not has_shape:
        faults.append(("size", f"{brief(room.size)} is not one of {', '.join(map(str, SIZES))}"))
    if room.type not in types:
        faults.append(("type", f"{unknown('type', as_text(room.type), types)} {_NEW_TYPE}"))
    for column in ("points", "value"):
        number = getattr(room, column)
        if type(number) is not int or abs(number) > MAX_POINTS:
            limits = f"from -{MAX_POINTS} to {MAX_POINTS}"
            faults.append((column, f"{brief(number)} is not a whole number {limits}"))
    faults += _effect_faults(room, types, effects)
    faults += [("doors", fault) for fault in _door_faults(room, has_shape)]
    return sorted(faults, key=lambda fault: COLUMNS.index(fault[0]))


def _is_word(text: object) -> bool:
    """Letters, digits and _ of any script, with the marks that follow a letter, as in कमरा."""
    if not isinstance(text, str) or len(text) > MAX_NAME_LENGTH or not re.match(r"\w", text):
        return False
    return all(c in _JOINERS or category(c).startswith("M") for c in re.findall(r"\W", text))


def _effect_faults(room: Room, types: list[str], effects: list[str]) -> list[tuple[str, str]]:
    if not isinstance(room.targets, tuple) or len(room.targets) > len(TYPES):
        return [("targets", f"{brief(room.targets)} is not a list of up to {len(TYPES)} types")]
    faults = [
        ("targets", unknown("type", as_text(t), types)) for t in room.targets if t not in types
    ]
    faults += [("targets", f"{t} is listed twice") for t in types if room.targets.count(t) > 1]
    if room.effect == "":
        if room.value or room.targets:
            faults.append(("effect", f"a value or targets need an effect: {', '.join(EFFECTS)}"))
    elif room.effect not in effects:
        fault = unknown("effect", as_text(room.effect), effects)
        faults.append(("effect", f"{fault} A new effect needs its Effect in expansion=[...]."))
    else:
        if room.value == 0:
            faults.append(("value", f"the effect {room.effect!r} needs a value other than 0"))
        if not room.targets and room.effect in EFFECTS:
            faults.append(("targets", f"the effect {room.effect!r} needs a type to count"))
    return faults


def _door_faults(room: Room, has_shape: bool) -> list[str]:
    if not isinstance(room.doors, tuple) or not room.doors:
        return ["a room needs at least one door, such as N0"]
    if len(room.doors) > MAX_DOORS:
        return [f"it has {len(room.doors):,} doors, and the maximum is {MAX_DOORS}"]
    faults = []
    for i, door in enumerate(room.doors):
        if not isinstance(door, str) or not re.fullmatch("[NESW][0-9]", door):
            wanted = "a side (N, E, S or W) and an index from 0, such as E1"
            faults.append(f"{brief(door)} is not {wanted}")
        elif door in room.doors[:i]:
            faults.append(f"{door} is listed twice")
        elif has_shape and door not in (cells := door_cells(room.size)):
            fit = " ".join(sorted(other for other in cells if other[0] == door[0]))
            faults.append(f"size {room.size} has no {door}: that side takes {fit}")
        elif has_shape and room.type == "outdoor" and door[0] == "N" and cells[door][1] == 0:
            faults.append(f"{door} is in the fence, which runs along an outdoor room's top")
    return faults


def _read_built_in() -> Iterator[Room]:
    text = resources.files(__package__).joinpath("rooms.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(text.splitlines()):
        numbers = {name: int(row[name] or 0) for name in ("size", "points", "value")}
        yield Room(**dict[str, Any](row, **numbers))


ROOMS = tuple(_read_built_in())


# The rooms that one game uses, checked as a whole.

MAX_FAULTS = 20


class RoomTable:
    """Checked market rooms, with the corridor tiles that every game has."""

    def __init__(self, rooms: tuple[Room, ...]) -> None:
        self.rooms = rooms
        self.by_id = {room.id: room for room in (*rooms, FOYER, *CORRIDORS)}
        self.by_size = {size: tuple(r.id for r in rooms if r.size == size) for size in SIZES}

    def __reduce__(self) -> tuple[Any, ...]:
        return table_of, (self.rooms,)

    def find(self, room: str | Room) -> Room:
        """The room with this id."""
        name = room.id if isinstance(room, Room) else room
        found = self.by_id.get(name) if isinstance(name, str) else None
        if found is None:
            raise IllegalMove(unknown("room", as_text(name), self.by_id))
        if isinstance(room, Room) and room != found:
            raise IllegalMove(f"This {name!r} is not the one in the table: give it in rooms=.")
        return found


def room_table(rooms: Iterable[Room], expansion: Collection[Part] | None = ()) -> RoomTable:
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
        found, name = room_faults(room, expansion), as_text(room.id)[:MAX_NAME_LENGTH]
        if name in seen:
            found.append(("id", "an earlier room has the same id"))
        seen.add(name)
        faults += [f"room {number} ({name}), {column}: {text}" for column, text in found]
        if len(faults) > MAX_FAULTS:
            faults[MAX_FAULTS:] = ["and more"]
            break
    if faults:
        raise RuleError("rooms has faults:\n" + "\n".join(faults))
    return table_of(rooms)


@lru_cache(maxsize=16)
def table_of(rooms: tuple[Room, ...]) -> RoomTable:
    """The table of rooms that have been checked."""
    return RoomTable(rooms)


def rooms_code(rooms: tuple[Room, ...]) -> str:
    """Python for a list of rooms, short where it only adds to the built-in table."""
    extends = rooms[: len(ROOMS)] == ROOMS
    own = [f"bw.{room!r}" for room in rooms[len(ROOMS) if extends else 0 :]]
    return f"[{', '.join(['*bw.Castle().rooms'] * extends + own)}]"


_BUILT_IN = table_of(ROOMS)


# Tiles as they lie on the table.


class Placement(NamedTuple):
    """Turn the room clockwise, then put the top left corner of its box at (x, y). It is a move."""

    room: str
    x: int
    y: int
    turns: int = 0

    def __str__(self) -> str:
        return f"place {self.room} {self.x},{self.y} r{self.turns}"


class Door(NamedTuple):
    """A door, by its middle. `side` is N, E, S or W as it lies; `level` is "up" or "down"."""

    x: float
    y: float
    side: str
    level: str
    connected: bool = False


@dataclass(frozen=True, slots=True)
class Tile:
    """A room in its place. `id` names the piece in ledgers; `kind` is its row of the room table."""

    room: str
    x: int
    y: int
    turns: int
    id: str = field(compare=False, repr=False)
    kind: Room = field(repr=False, hash=False)
    _pose: Pose = field(compare=False, repr=False)
    #: Its left, top, right and bottom.
    _box: tuple[int, int, int, int] = field(compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return lay, (self.kind, self.x, self.y, self.turns, self.id)

    @property
    def placement(self) -> Placement:
        return Placement(self.room, self.x, self.y, self.turns)

    @property
    def width(self) -> int:
        return self._pose.form.width

    @property
    def height(self) -> int:
        return self._pose.form.height

    @property
    def centre(self) -> Point:
        """The middle of its box."""
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def radius(self) -> float:
        """0 unless the room is round."""
        return self._pose.form.radius

    @property
    def outline(self) -> Polygon:
        """Its corners, clockwise. A round room has none: see `centre` and `radius`."""
        return shift(self._pose.form.corners, self.x, self.y)

    @property
    def fence(self) -> Polygon:
        """A line along the fence, clockwise; empty if there is none."""
        return shift(self._pose.form.fence, self.x, self.y)

    @property
    def doors(self) -> tuple[Door, ...]:
        """Its doors as if it stood alone. `Castle.doors` tells which are connected."""
        return tuple(
            Door(x + (1 - STEPS[side][0]) / 2, y + (1 - STEPS[side][1]) / 2, side, level)
            for x, y, side, level in openings(self)
        )


def lay(room: Room, x: int = 0, y: int = 0, turns: int = 0, id: str = "") -> Tile:
    """The room laid down anywhere, whether or not a castle would take it there."""
    pose = pose_of(room, turns)
    box = (x, y, x + pose.form.width, y + pose.form.height)
    return Tile(room.id, x, y, pose.turns, id or room.id, room, pose, box)


def form_of(tile: Tile) -> Form:
    return tile._pose.form


def openings(tile: Tile) -> list[Opening]:
    return [(tile.x + x, tile.y + y, side, level) for x, y, side, level in tile._pose.openings]


def meetings(tile: Tile) -> list[Opening]:
    """For each of the tile's doors, the door of another tile that would meet it."""
    return [(tile.x + x, tile.y + y, side, level) for x, y, side, level in tile._pose.meetings]


def doorways(tile: Tile, other: Tile) -> tuple[Door, ...]:
    """The tile's doors that meet a door of the other on the same level."""
    theirs = {(door.x, door.y, door.level) for door in other.doors}
    return tuple(d._replace(connected=True) for d in tile.doors if (d.x, d.y, d.level) in theirs)


def shared_walls(tile: Tile, other: Tile) -> tuple[Segment, ...]:
    """Where the two touch. For a circle, both ends of the segment are the tangent point."""
    x, y = tile.x, tile.y
    met = contact(form_of(tile), form_of(other), other.x - x, other.y - y)
    return tuple(((ax + x, ay + y), (bx + x, by + y)) for (ax, ay), (bx, by) in met.walls)
