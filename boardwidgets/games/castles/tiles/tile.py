"""Tiles as they lie on the table."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .geometry import STEPS, Point, Polygon, Segment, contact, shift
from .poses import Opening, Pose
from .rooms import Room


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

    # Members with an underscore are private to the engine, whose other modules read them.
    room: str
    x: int
    y: int
    turns: int
    id: str = field(compare=False, repr=False)
    kind: Room = field(repr=False, hash=False)
    _pose: Pose = field(compare=False, repr=False)

    @classmethod
    def _of(cls, room: Room, x: int = 0, y: int = 0, turns: int = 0, id: str = "") -> Tile:
        """The room laid down anywhere, whether or not a castle would take it there."""
        pose = room._poses.turned[turns % 4]
        return cls(room.id, x, y, pose.turns, id or room.id, room, pose)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tile._of, (self.kind, self.x, self.y, self.turns, self.id)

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
    def _openings(self) -> list[Opening]:
        return [(self.x + x, self.y + y, side, level) for x, y, side, level in self._pose.openings]

    @property
    def doors(self) -> tuple[Door, ...]:
        """Its doors as if it stood alone. `Castle.doors` tells which are connected."""
        return tuple(
            Door(x + (1 - STEPS[side][0]) / 2, y + (1 - STEPS[side][1]) / 2, side, level)
            for x, y, side, level in self._openings
        )

    def _doorways(self, other: Tile) -> tuple[Door, ...]:
        """This tile's doors that meet a door of the other on the same level."""
        theirs = {(door.x, door.y, door.level) for door in other.doors}
        return tuple(
            d._replace(connected=True) for d in self.doors if (d.x, d.y, d.level) in theirs
        )

    def _shared_walls(self, other: Tile) -> tuple[Segment, ...]:
        """Where the two touch. For a circle, both ends of the segment are the tangent point."""
        met = contact(self._pose.form, other._pose.form, other.x - self.x, other.y - self.y)
        x, y = self.x, self.y
        return tuple(((ax + x, ay + y), (bx + x, by + y)) for (ax, ay), (bx, by) in met.walls)
