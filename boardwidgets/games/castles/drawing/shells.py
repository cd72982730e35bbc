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

#: A tile's walls lie within its outline, so a door that faces a wall opens only its own half.
#: Doors stay within the walls, and the floor is left to the name.
WALL = 5
DOOR = 24
_SPIKE = 10


def floor_colour(room: Room) -> str:
    return "slate" if room.id == "hallway_down" else COLOURS[room.type]


@lru_cache(maxsize=1024)
def shell(room: Room, turns: int, fence_inside: bool = False) -> Group:
    """On paper the fence is inside the walls, or it would be cut off."""
    tile = lay(room, turns=turns)
    steps = _steps(tile.turns) if room.id == "stairs" else None
    walls = _walls(form_of(tile), floor_colour(room), fence_inside)
    return Group([walls, steps, _doors(tile.doors)])


@lru_cache(maxsize=2048)
def doorway(door: Door, inside: str, outside: str) -> Group:
    """An open door, laid over the two shut ones, between floors of these colours."""
    opening = _opening(inside, outside, door.level)
    return Group(opening, door.x * CELL, door.y * CELL, turn=90 * "NESW".index(door.side))


@lru_cache(maxsize=256)
def _opening(inside: str, outside: str, level: str) -> Group:
    half, depth = DOOR / 2 + 0.5, WALL + 0.5
    return Group(
        [
            Rect(-half, -depth, 2 * half, depth + 1, fill=outside),
            Rect(-half, 0, 2 * half, depth, fill=inside),
            Path(f"M{-half} 0H{half}", stroke="ink", stroke_width=3, dash=3.6)
            if level == "down"
            else None,
        ]
    )


@lru_cache(maxsize=256)
def _walls(form: Form, fill: str, fence_inside: bool) -> Group:
    outline: Shape
    if form.radius:
        middle = form.radius * CELL
        outline = Circle(
            middle, middle, middle - WALL / 2, fill=fill, stroke="ink", stroke_width=WALL
        )
    else:
        outline = Polygon(_inset(form.corners), fill=fill, stroke="ink", stroke_width=WALL)
    return Group([outline, _fence(form.fence, fence_inside) if form.fence else None])


def _inset(corners: tuple[Point, ...]) -> list[Point]:
    """The middle line of the walls."""
    points = []
    for index, (x, y) in enumerate(corners):
        ax, ay = _inward(corners[index - 1], (x, y))
        bx, by = _inward((x, y), corners[(index + 1) % len(corners)])
        reach = WALL / 2 / (1 + ax * bx + ay * by)
        points.append(
            (round(x * CELL + (ax + bx) * reach, 1), round(y * CELL + (ay + by) * reach, 1))
        )
    return points


def _inward(start: Point, end: Point) -> Point:
    """The unit step into a tile from a wall that runs clockwise."""
    length = math.dist(start, end)
    return (start[1] - end[1]) / length, (end[0] - start[0]) / length


def _fence(line: tuple[Point, ...], inside: bool) -> Path:
    """Spikes. Nothing may touch a fence, so those that point outward cover no neighbour."""
    spikes = ""
    # How far into the tile the spikes start, and how far they go from there.
    base, reach = (WALL - 1, _SPIKE * 0.7) if inside else (1, -_SPIKE)
    for start, end in pairwise(line):
        count = max(1, round(math.dist(start, end) * CELL / 11))
        dx, dy = ((end[axis] - start[axis]) * CELL / count for axis in (0, 1))
        nx, ny = _inward(start, end)
        up = f" {number(dx / 2 + reach * nx)} {number(dy / 2 + reach * ny)}"
        down = f" {number(dx / 2 - reach * nx)} {number(dy / 2 - reach * ny)}"
        corner = f"{start[0] * CELL + base * nx:.0f} {start[1] * CELL + base * ny:.0f}"
        spikes += f"M{corner}l{(up + down) * count}z"
    box = Box.around((x * CELL, y * CELL) for x, y in line)
    return Path(spikes, box if inside else box.padded(_SPIKE), fill="ink")


@lru_cache(maxsize=1024)
def _doors(doors: tuple[Door, ...]) -> Group:
    """Shut doors: pale gaps in the wall, which have bars downstairs.

    Each is a thick line inside the middle of the wall, so the floor stays the largest shape.
    """
    gaps = {"up": "", "down": ""}
    depth = WALL / 2 + 0.6
    for door in doors:
        dx, dy = STEPS[door.side]
        x, y = door.x * CELL - dx * depth, door.y * CELL - dy * depth
        start = f"{x:g} {y - DOOR / 2:g}v" if dx else f"{x - DOOR / 2:g} {y:g}h"
        gaps[door.level] += f"M{start}{DOOR}"
    return Group(
        Path(data, stroke="paper", stroke_width=WALL - 0.6, dash=DOOR / 5 * (level == "down"))
        for level, data in gaps.items()
        if data
    )


def _steps(turns: int) -> Group:
    """Treads that darken toward the downstairs door. They are faint, since the name is on them."""
    treads = "".join(f"M{x} -15v30" for x in range(-44, 45, 11))
    flight = [
        Rect(-55, -15, 33, 30, fill="slate"),
        Rect(-22, -15, 33, 30, fill="slate", opacity=0.5),
        Path(treads, stroke="ink", stroke_width=1.5, opacity=0.2),
    ]
    x, y = (0.5, 1.5) if turns % 2 else (1.5, 0.5)
    return Group(flight, x * CELL, y * CELL, turn=90 * turns)
