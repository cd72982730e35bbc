"""Rooms: the 75 of the game, and the corridors.

The facts in rooms.csv were cross-checked between the public repositories caeleel/castles and
marzr/Castles-of-Mad-King-Ludwig.
"""

import csv
from dataclasses import dataclass, fields
from functools import cached_property
from importlib import resources
from numbers import Integral
from typing import Any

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
MAX_POINTS = 1000
MAX_DOORS = 18  # all round the largest shapes

CORRIDOR_SHAPES = {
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
        return self.id not in CORRIDOR_SHAPES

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


COLUMNS = tuple(field.name for field in fields(Room))

_ALL_EDGES = (*(f"{side}{i}" for side in "NS" for i in range(6)), "E0", "W0")
FOYER = Room("foyer", "Foyer", 125, "corridor", 0, doors=("E1", "S1", "W1"))
HALLWAY = Room("hallway", "Hallway", 150, "corridor", 0, doors=_ALL_EDGES)
HALLWAY_DOWN = Room("hallway_down", "Downstairs Hallway", 150, "corridor", 0, doors=_ALL_EDGES)
STAIRS = Room("stairs", "Stairs", 75, "corridor", 0, doors=("W0", "E0"))
CORRIDORS = (HALLWAY, HALLWAY_DOWN, STAIRS)


def shape_of(room: Room) -> int | str:
    """The size of a market room, else "foyer", "hallway" or "stairs". It names the stack."""
    return CORRIDOR_SHAPES.get(room.id, room.size)


def poses_of(room: Room) -> Poses:
    return room._poses


def pose_of(room: Room, turns: int = 0) -> Pose:
    return room._poses.turned[turns % 4]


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
