"""Rooms and their checks, with the 75 of the game and the corridors.

The facts in rooms.csv were cross-checked between the public repositories caeleel/castles and
marzr/Castles-of-Mad-King-Ludwig.
"""

import csv
import re
from dataclasses import dataclass, fields
from functools import cached_property
from importlib import resources
from numbers import Integral
from typing import Any
from unicodedata import category

from boardwidgets.core import brief, unknown

from .geometry import door_cell
from .poses import Pose, Poses, poses

SIZES = (100, 150, 200, 250, 300, 350, 400, 450, 500, 600)
SMALL, LARGE = SIZES[:5], SIZES[5:]
SQUARE, ROUND = (100, 400), (150, 500)
TYPES = ("living", "activity", "sleeping", "outdoor", "utility", "food", "corridor", "downstairs")
EFFECTS = ("connected", "adjacent", "each")
COLOURS = {
    "living": "purple",
    "activity": "brown",
    "sleeping": "blue",
    "outdoor": "green",
    "utility": "orange",
    "food": "yellow",
    "corridor": "grey",
    "downstairs": "slate",
}
MAX_ROOMS = 1000
MAX_CORRIDORS = 100
# Every room, hallway and stairs that a game can have.
MAX_TILES = MAX_ROOMS + 2 * MAX_CORRIDORS
MAX_POINTS = 1000
MAX_NAME_LENGTH = 60
_MAX_NAME_WITH_SPACES = 1000
_JOINERS = "\u200c\u200d"  # part of the spelling of Persian and Sinhala words
MAX_DOORS = 18  # all round the largest shapes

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
    def _poses(self) -> Poses:
        below = self.type == "downstairs" or self.id == "hallway_down"
        levels = ("down" if below else "up",) * len(self.doors)
        if self.id == "stairs":
            levels = ("down", "up")
        return poses(shape_of(self), self.doors, levels, self.type == "outdoor")

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data, which `Room(**data)` turns back."""
        data = {column: getattr(self, column) for column in COLUMNS}
        return data | {"targets": " ".join(self.targets), "doors": " ".join(self.doors)}

    def _repr_svg_(self) -> str:
        from ..drawing.lone_room import room_picture

        return room_picture(self)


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


def pose_of(room: Room, turns: int = 0) -> Pose:
    return room._poses.turned[turns % 4]


def as_text(value: object) -> str:
    """Text as it is, and a short form of whatever was given in its place."""
    return value if isinstance(value, str) else brief(value)


def room_faults(room: Room) -> list[tuple[str, str]]:
    """All that is wrong with a market room, as (column, message)."""
    faults, name = [], room.name
    if not _is_word(room.id):
        faults.append(
            ("id", f"{brief(room.id)} is not 1 to {MAX_NAME_LENGTH} letters, digits or _")
        )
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
    if room.type not in TYPES:
        faults.append(("type", unknown("type", as_text(room.type), TYPES)))
    for column in ("points", "value"):
        number = getattr(room, column)
        if type(number) is not int or abs(number) > MAX_POINTS:
            limits = f"from -{MAX_POINTS} to {MAX_POINTS}"
            faults.append((column, f"{brief(number)} is not a whole number {limits}"))
    faults += _effect_faults(room)
    faults += [("doors", fault) for fault in _door_faults(room, has_shape)]
    return sorted(faults, key=lambda fault: COLUMNS.index(fault[0]))


def _is_word(text: object) -> bool:
    """Letters, digits and _ of any script, with the marks that follow a letter, as in कमरा."""
    if not isinstance(text, str) or len(text) > MAX_NAME_LENGTH or not re.match(r"\w", text):
        return False
    return all(c in _JOINERS or category(c).startswith("M") for c in re.findall(r"\W", text))


def _effect_faults(room: Room) -> list[tuple[str, str]]:
    if not isinstance(room.targets, tuple) or len(room.targets) > len(TYPES):
        return [("targets", f"{brief(room.targets)} is not a list of up to {len(TYPES)} types")]
    faults = [
        ("targets", unknown("type", as_text(t), TYPES)) for t in room.targets if t not in TYPES
    ]
    faults += [("targets", f"{t} is listed twice") for t in TYPES if room.targets.count(t) > 1]
    if room.effect == "":
        if room.value or room.targets:
            faults.append(("effect", f"a value or targets need an effect: {', '.join(EFFECTS)}"))
    elif room.effect not in EFFECTS:
        faults.append(("effect", unknown("effect", as_text(room.effect), EFFECTS)))
    else:
        if room.value == 0:
            faults.append(("value", f"the effect {room.effect!r} needs a value other than 0"))
        if not room.targets:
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
        elif has_shape:
            cell = door_cell(room.size, door[0], int(door[1]))
            if cell is None:
                fit = [f"{door[0]}{k}" for k in range(10) if door_cell(room.size, door[0], k)]
                faults.append(f"size {room.size} has no {door}: that side takes {' '.join(fit)}")
            elif room.type == "outdoor" and door[0] == "N" and cell[1] == 0:
                faults.append(f"{door} is in the fence, which runs along an outdoor room's top")
    return faults


def _read_built_in() -> tuple[Room, ...]:
    text = (
        resources.files("boardwidgets.games.castles")
        .joinpath("rooms.csv")
        .read_text(encoding="utf-8")
    )
    rows: list[dict[str, Any]] = list(csv.DictReader(text.splitlines()))
    for row in rows:
        row.update({column: int(row[column] or 0) for column in ("size", "points", "value")})
    return tuple(Room(**row) for row in rows)


ROOMS = _read_built_in()
