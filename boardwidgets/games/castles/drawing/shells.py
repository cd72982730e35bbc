"""A tile's floor, walls, doors and fence, with the corner of its box at the origin."""

import math
from functools import lru_cache
from itertools import pairwise

from boardwidgets.scene import Box, Circle, Group, Path, Polygon, Rect, Shape
from boardwidgets.scene.shapes import number

from ..tiles.geometry import STEPS, Form, Point
from ..tiles.rooms import COLOURS, Room
from ..tiles.tile import Door, form_of, lay

#: The side of a cell.
CELL = 40

# A tile's walls lie within its outline, so a door that faces a wall opens only its own half.
_WALL = 5
_DOOR = 22
_SILL = 8


def floor_colour(room: Room) -> str:
    return "slate" if room.id == "hallway_down" else COLOURS[room.type]


@lru_cache(maxsize=1024)
def shell(room: Room, turns: int) -> Group:
    tile = lay(room, turns=turns)
    steps = _steps(tile.turns) if room.id == "stairs" else None
    return Group([_walls(form_of(tile), floor_colour(room)), steps, _doors(tile.doors)])


@lru_cache(maxsize=2048)
def doorway(door: Door, inside: str, outside: str) -> Group:
    """An open door, laid over the two shut ones, between floors of these colours."""
    opening = _opening(inside, outside, door.level)
    return Group(opening, door.x * CELL, door.y * CELL, turn=90 * "NESW".index(door.side))


@lru_cache(maxsize=256)
def _opening(inside: str, outside: str, level: str) -> Group:
    half, depth = _DOOR / 2 + 1, _SILL + 1.5
    return Group(
        [
            Rect(-half, -depth, 2 * half, depth + 1, fill=outside),
            Rect(-half, 0, 2 * half, depth, fill=inside),
            Path(f"M{-half} -7v14M{half} -7v14", stroke="ink", stroke_width=3),
            Path(f"M{-half} 0H{half}", stroke="ink", stroke_width=3, dash=2.7)
            if level == "down"
            else None,
        ]
    )


@lru_cache(maxsize=256)
def _walls(form: Form, fill: str) -> Group:
    outline: Shape
    if form.radius:
        middle = form.radius * CELL
        outline = Circle(
            middle, middle, middle - _WALL / 2, fill=fill, stroke="ink", stroke_width=_WALL
        )
    else:
        outline = Polygon(_inset(form.corners), fill=fill, stroke="ink", stroke_width=_WALL)
    return Group([outline, _fence(form.fence) if form.fence else None])


def _inset(corners: tuple[Point, ...]) -> list[Point]:
    """The middle line of the walls."""
    points = []
    for index, (x, y) in enumerate(corners):
        ax, ay = _inward(corners[index - 1], (x, y))
        bx, by = _inward((x, y), corners[(index + 1) % len(corners)])
        reach = _WALL / 2 / (1 + ax * bx + ay * by)
        points.append(
            (round(x * CELL + (ax + bx) * reach, 1), round(y * CELL + (ay + by) * reach, 1))
        )
    return points


def _inward(start: Point, end: Point) -> Point:
    """The unit step into a tile from a wall that runs clockwise."""
    length = math.dist(start, end)
    return (start[1] - end[1]) / length, (end[0] - start[0]) / length


def _fence(line: tuple[Point, ...]) -> Path:
    """Spikes that point outward. Nothing may touch a fence, so they cover no neighbour."""
    spikes = ""
    for start, end in pairwise(line):
        count = max(1, round(math.dist(start, end) * CELL / 11))
        dx, dy = ((end[axis] - start[axis]) * CELL / count for axis in (0, 1))
        nx, ny = _inward(start, end)
        up = f" {number(dx / 2 - 10 * nx)} {number(dy / 2 - 10 * ny)}"
        down = f" {number(dx / 2 + 10 * nx)} {number(dy / 2 + 10 * ny)}"
        corner = f"{start[0] * CELL + nx:.0f} {start[1] * CELL + ny:.0f}"
        spikes += f"M{corner}l{(up + down) * count}z"
    return Path(spikes, Box.around((x * CELL, y * CELL) for x, y in line).padded(10), fill="ink")


@lru_cache(maxsize=1024)
def _doors(doors: tuple[Door, ...]) -> Group:
    """Shut doors: a pale sill in a gap of the wall, with bars on it downstairs."""
    sills = bars = ""
    for door in doors:
        dx, dy = STEPS[door.side]
        x, y = door.x * CELL - dx * _SILL / 2, door.y * CELL - dy * _SILL / 2
        width, height = (_SILL - 1, _DOOR) if dx else (_DOOR, _SILL - 1)
        sills += f"M{x - width / 2:g} {y - height / 2:g}h{width}v{height}h-{width}z"
        if door.level == "down":
            start = f"{x:g} {y - 8:g}v" if dx else f"{x - 8:g} {y:g}h"
            bars += f"M{start}16"
    return Group(
        [
            Path(sills, fill="paper", stroke="ink"),
            Path(bars, stroke="ink", stroke_width=_SILL - 1, dash=3.2) if bars else None,
        ]
    )


def _steps(turns: int) -> Group:
    """Treads that darken toward the downstairs door."""
    treads = "".join(f"M{x} -16v32" for x in range(-48, 49, 12))
    flight = [
        Rect(-56, -16, 32, 32, fill="slate"),
        Rect(-24, -16, 36, 32, fill="slate", opacity=0.5),
        Path(treads, stroke="ink", stroke_width=1.5),
    ]
    x, y = (0.5, 1.5) if turns % 2 else (1.5, 0.5)
    return Group(flight, x * CELL, y * CELL, turn=90 * turns)
