"""Tiles as they lie on the table."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .geometry import STEPS, Form, Point, Polygon, Segment, contact, shift
from .poses import Opening, Pose
from .rooms import Room, pose_of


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
    return Tile(room.id, x, y, pose.turns, id or room.id, room, pose)


def form_of(tile: Tile) -> Form:
    return tile._pose.form


def openings(tile: Tile) -> list[Opening]:
    return [(tile.x + x, tile.y + y, side, level) for x, y, side, level in tile._pose.openings]


def doorways(tile: Tile, other: Tile) -> tuple[Door, ...]:
    """The tile's doors that meet a door of the other on the same level."""
    theirs = {(door.x, door.y, door.level) for door in other.doors}
    return tuple(d._replace(connected=True) for d in tile.doors if (d.x, d.y, d.level) in theirs)


def shared_walls(tile: Tile, other: Tile) -> tuple[Segment, ...]:
    """Where the two touch. For a circle, both ends of the segment are the tangent point."""
    x, y = tile.x, tile.y
    met = contact(form_of(tile), form_of(other), other.x - x, other.y - y)
    return tuple(((ax + x, ay + y), (bx + x, by + y)) for (ax, ay), (bx, by) in met.walls)
