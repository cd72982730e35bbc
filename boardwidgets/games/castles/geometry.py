"""The outlines of tiles, how two of them meet, and the ways in which one can lie.

Lengths are in cells and y grows downward. Every coordinate that a test compares is a whole or a
half number, so the tests are exact: none takes a root or needs a tolerance.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

Point = tuple[float, float]
Segment = tuple[Point, Point]
Polygon = tuple[Point, ...]
Cell = tuple[int, int]

SIDES = "NESW"
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


# For each shape, unturned: its width, its height and its outline. An L is a box without its top
# right quarter, and an octagon is a box with its corners cut.
SHAPES: dict[int | str, tuple[int, int, str]] = {
    100: (2, 2, "box"),
    150: (3, 3, "circle"),
    200: (4, 2, "box"),
    250: (5, 2, "box"),
    300: (4, 4, "L"),
    350: (7, 2, "box"),
    400: (4, 4, "box"),
    450: (6, 3, "box"),
    500: (5, 5, "circle"),
    600: (7, 4, "octagon"),
    "foyer": (3, 3, "octagon"),
    "hallway": (6, 1, "box"),
    "stairs": (3, 1, "box"),
}
LONGEST = max(width for width, _, _ in SHAPES.values())


class _Wall(NamedTuple):
    """A straight wall. A circle has four of no length, where it meets its box."""

    normal: Cell
    start: Point
    end: Point
    fenced: bool


@dataclass(frozen=True, eq=False)
class Form:
    """A turned outline with its box at the origin. `form` makes each once."""

    width: int
    height: int
    blocks: tuple[tuple[int, int, int, int], ...]  # its cells, as boxes (x, y, width, height)
    radius: float  # 0 unless it is a circle
    corners: Polygon  # clockwise; none for a circle
    parts: tuple[Polygon, ...]  # convex, and together the whole
    walls: tuple[_Wall, ...]
    fence_side: Cell | None
    fence: Polygon  # a line to draw
    cells: frozenset[Cell]  # those it covers at least in part
    solid: frozenset[Cell]  # those it covers wholly
    fence_cells: frozenset[Cell]  # a tile that touches the fence takes one of these


class Contact(NamedTuple):
    """How two tiles meet. The walls are placed as if the first stood at the origin."""

    overlap: bool = False
    walls: tuple[Segment, ...] = ()
    fenced: bool = False


def turn_cell(shape: int | str, cell: Cell, turns: int) -> Cell:
    """Where a cell of the unturned shape lies after clockwise turns."""
    ((x, y),) = _turn(shape, ((cell[0] + 0.5, cell[1] + 0.5),), turns)
    return math.floor(x), math.floor(y)


@cache
def door_cells(shape: int | str) -> dict[str, Cell]:
    """Each door that the shape's straight walls allow, such as "E1", and the cell that holds it."""
    cells = {}
    for wall, (side, (dx, dy)) in product(form(shape, 0, False).walls, STEPS.items()):
        along = 0 if side in "NS" else 1
        low, high = sorted((wall.start[along], wall.end[along]))
        depth = math.floor(wall.start[1 - along] - (dx + dy) / 2)
        for index in range(LONGEST):
            if wall.normal == (dx, dy) and low <= index + 0.5 <= high:
                cells[f"{side}{index}"] = (depth, index) if along else (index, depth)
    return cells


@cache
def form(shape: int | str, turns: int, fenced: bool) -> Form:
    """The shape after 0 to 3 clockwise turns, with or without a fence on its unturned top."""
    w, h, kind = SHAPES[shape]
    period = 4 if fenced or kind == "L" else 1 if w == h else 2
    if turns >= period:
        return form(shape, turns % period, fenced)
    corners, parts = _outline(w, h, kind)
    radius = w / 2 if kind == "circle" else 0.0
    if radius:
        tangents = ((radius, 0), (w, radius), (radius, h), (0, radius))
        edges = [(STEPS[side], p, p) for side, p in zip(SIDES, tangents, strict=True)]
        angles = (math.pi * step / 16 for step in range(1, 16))
        fence = tuple((radius * (1 - math.cos(a)), radius * (1 - math.sin(a))) for a in angles)
    else:
        edges = [((_sign(b[1] - a[1]), _sign(a[0] - b[0])), a, b) for a, b in _edges(corners)]
        fence = corners[: 4 if kind == "octagon" else 2]

    walls = []
    for normal, a, b in edges:
        start, end = _turn(shape, (a, b), turns)
        on_top = normal[1] < 0 and min(a[1], b[1]) == 0
        walls.append(_Wall(_turn_step(normal, turns), start, end, fenced and on_top))

    cells = {(x, y) for x in range(w) for y in range(h) if kind != "L" or x < 2 or y >= 2}
    solid = {cell for cell in cells if _covers(parts, radius, cell)}
    by_fence = {(x, -1) for x in range(w)} | (cells - solid) if fenced else set()
    width, height = (h, w) if turns % 2 else (w, h)
    return Form(
        width=width,
        height=height,
        blocks=tuple(_block(_turn(shape, part, turns)) for part in parts) or ((0, 0, w, h),),
        radius=radius,
        corners=_turn(shape, corners, turns),
        parts=tuple(_turn(shape, part, turns) for part in parts),
        walls=tuple(walls),
        fence_side=_turn_step((0, -1), turns) if fenced else None,
        fence=_turn(shape, fence, turns) if fenced else (),
        cells=frozenset(turn_cell(shape, cell, turns) for cell in cells),
        solid=frozenset(turn_cell(shape, cell, turns) for cell in solid),
        fence_cells=frozenset(turn_cell(shape, cell, turns) for cell in by_fence),
    )


@lru_cache(maxsize=1 << 16)
def contact(a: Form, b: Form, dx: int, dy: int) -> Contact:
    """How `a` at the origin meets `b` at (dx, dy)."""
    if a.radius and b.radius:
        return _circles(a, b, dx, dy)
    if _overlap(a, b, dx, dy):
        return Contact(overlap=True)
    walls, fenced = [], False
    for ours in a.walls:
        facing = (-ours.normal[0], -ours.normal[1])
        for theirs in b.walls:
            if theirs.normal == facing and (shared := _shared(ours, theirs, dx, dy)):
                walls.append(shared)
                fenced = fenced or ours.fenced or theirs.fenced
    return Contact(False, tuple(walls), fenced)


def shift(points: Polygon, dx: float, dy: float) -> Polygon:
    return tuple([(x + dx, y + dy) for x, y in points])


def _outline(w: int, h: int, kind: str) -> tuple[Polygon, tuple[Polygon, ...]]:
    """The corners, clockwise from the start of the top side, and the convex parts."""
    if kind == "circle":
        return (), ()
    if kind == "L":
        parts = ((0, 0), (2, 0), (2, h), (0, h)), ((0, 2), (w, 2), (w, h), (0, h))
        return ((0, 0), (2, 0), (2, 2), (w, 2), (w, h), (0, h)), parts
    corners: Polygon = ((0, 0), (w, 0), (w, h), (0, h))
    if kind == "octagon":
        corners = ((0, 1), (1, 0), (w - 1, 0), (w, 1), (w, h - 1), (w - 1, h), (1, h), (0, h - 1))
    return corners, (corners,)


def _block(part: Polygon) -> tuple[int, int, int, int]:
    (left, right), (top, bottom), _, _ = _spans(part)
    return int(left), int(top), int(right - left), int(bottom - top)


def _turn(shape: int | str, points: Polygon, turns: int) -> Polygon:
    width, height, _ = SHAPES[shape]
    for _turns_done in range(turns):
        points = tuple((height - y, x) for x, y in points)
        width, height = height, width
    return points


def _turn_step(step: Cell, turns: int) -> Cell:
    for _ in range(turns):
        step = (-step[1], step[0])
    return step


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


@cache
def _edges(polygon: Polygon) -> tuple[Segment, ...]:
    return tuple(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def _inside(part: Polygon, x: float, y: float) -> bool:
    return all((bx - ax) * (y - ay) >= (by - ay) * (x - ax) for (ax, ay), (bx, by) in _edges(part))


def _covers(parts: tuple[Polygon, ...], radius: float, cell: Cell) -> bool:
    corners = shift(((0, 0), (1, 0), (1, 1), (0, 1)), *cell)
    if radius:
        return all((x - radius) ** 2 + (y - radius) ** 2 <= radius**2 for x, y in corners)
    return any(all(_inside(part, x, y) for x, y in corners) for part in parts)


def _circles(a: Form, b: Form, dx: int, dy: int) -> Contact:
    x, y = dx + b.radius - a.radius, dy + b.radius - a.radius
    reach = a.radius + b.radius
    if x * x + y * y != reach * reach:
        return Contact(overlap=x * x + y * y < reach * reach)
    point = (a.radius * (1 + x / reach), a.radius * (1 + y / reach))
    ours, theirs = a.fence_side or (0, 0), b.fence_side or (0, 0)
    fenced = ours[0] * x + ours[1] * y > 0 or theirs[0] * x + theirs[1] * y < 0
    return Contact(False, ((point, point),), fenced)


def _overlap(a: Form, b: Form, dx: int, dy: int) -> bool:
    if a.radius:
        return _overlap(b, a, -dx, -dy)
    if b.radius:
        return any(_cuts(part, dx + b.radius, dy + b.radius, b.radius) for part in a.parts)
    for ours, theirs in product(a.parts, b.parts):
        axes = zip(_spans(ours), _spans(theirs), (dx, dy, dx + dy, dx - dy), strict=True)
        if all(low < top + by and bottom + by < high for (low, high), (bottom, top), by in axes):
            return True
    return False


@cache
def _spans(part: Polygon) -> tuple[tuple[float, float], ...]:
    """The part's extent along x, y and both diagonals: every wall runs in one of these."""
    axes = zip(*((x, y, x + y, x - y) for x, y in part), strict=True)
    return tuple((min(values), max(values)) for values in axes)


def _cuts(part: Polygon, x: float, y: float, radius: float) -> bool:
    """Whether the circle round (x, y) cuts into a convex part."""
    for (ax, ay), (bx, by) in _edges(part):
        ex, ey, px, py = bx - ax, by - ay, x - ax, y - ay
        length = ex * ex + ey * ey
        if px * px + py * py < radius**2:
            return True
        if 0 < ex * px + ey * py < length and (ex * py - ey * px) ** 2 < radius**2 * length:
            return True
    return _inside(part, x, y)


def _shared(ours: _Wall, theirs: _Wall, dx: int, dy: int) -> Segment | None:
    """What two facing walls have in common, unless that is nothing or only a corner."""
    nx, ny = ours.normal
    x, y = theirs.start
    if nx * (x + dx - ours.start[0]) + ny * (y + dy - ours.start[1]):
        return None
    a, b = sorted((ours.start, ours.end))
    c, d = sorted(shift((theirs.start, theirs.end), dx, dy))
    return (max(a, c), min(b, d)) if a < d and c < b else None


# The ways in which a tile can lie on the table.

# A door as the cell in front of it and the way it faces: (x, y, side, level). The hot path makes
# these as keys, and a plain tuple is ten times as fast to make as a named one.
Opening = tuple[int, int, str, str]


@dataclass(frozen=True, eq=False)
class Pose:
    """A tile's outline, fence and doors after some turns, with its box at the origin."""

    turns: int
    form: Form
    openings: tuple[Opening, ...]
    #: For each of its doors, the door of another tile that would meet it.
    meetings: tuple[Opening, ...]


def poses(shape: int | str, doors: Mapping[str, str], fenced: bool) -> Iterator[Pose]:
    """The poses after 0 to 3 turns. Turns that look alike share one. `doors` has their levels."""
    distinct: dict[object, Pose] = {}
    for turns in range(4):
        openings, meetings = [], []
        for door, level in doors.items():
            x, y = turn_cell(shape, door_cells(shape)[door], turns)
            way = SIDES.index(door[0]) + turns
            side, opposite = SIDES[way % 4], SIDES[(way + 2) % 4]
            openings.append((x + STEPS[side][0], y + STEPS[side][1], side, level))
            meetings.append((x, y, opposite, level))
        pose = Pose(turns, form(shape, turns, fenced), tuple(openings), tuple(meetings))
        looks = (pose.form.cells, pose.form.fence_side, frozenset(openings))
        yield distinct.setdefault(looks, pose)
