"""Each ledger line's mark, drawn where its points were made."""

import math
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from boardwidgets.core import Line, signed
from boardwidgets.scene import Box, Group, Path, Polygon, Rect, Shape, Text

from ..building.awards import CONNECTED, EACH, ROOM
from ..tiles.geometry import STEPS, Point, Segment
from ..tiles.tile import Tile, doorways, shared_walls
from .icons import disc, icon
from .labels import label
from .lettering import shrunk
from .shells import CELL

_BADGE = 1.45
# How far apart two marks stand when each of two rooms scores the other.
_APART = 30


def marks(
    tiles: Sequence[Tile], completed: Container[str], lines: Iterable[Line], emphasis: float
) -> list[Group]:
    """A mark for each line. The pieces of a line are the room that scores, and any it counts.

    The marks of the newest tile are `emphasis` times as large.
    """
    by_id = {tile.id: tile for tile in tiles}
    rays, walls, others = [], [], []
    names: list[Box] = []
    ends: tuple[Point, ...] = ()
    for line in lines:
        scorer, counted = by_id[line.pieces[0]], by_id[line.pieces[-1]]
        size = emphasis if tiles[-1].id in line.pieces else 1
        if len(line.pieces) == 1:
            others.append(_room_mark(line, scorer, scorer.id in completed, size))
        elif line.source == EACH:
            names = names or [_name_box(tile) for tile in tiles]
            start, end = _ray_ends(scorer, counted, ends)
            ends += (end,)
            rays.append(_ray(line, start, end, _gaps(start, end, names), size))
        elif line.source == CONNECTED:
            others.append(_arrow(line, scorer, counted, size))
        else:
            walls.append(_hatching(line, scorer, counted, size))
    return rays + walls + others


@lru_cache(maxsize=2048)
def _room_mark(line: Line, tile: Tile, completed: bool, size: float) -> Group:
    """A badge over the points that are printed on the room, or a gold seal over its tick."""
    printed = label(tile.kind, tile.turns, completed)
    if line.source == ROOM:
        face, place, scale = _badge(line.points), printed.points, printed.scale * 1.1
    else:
        face, place, scale = _seal(signed(line.points)), printed.tick, printed.scale
    return Group(face, *_on(tile, place), scale=scale * size, line=line.id)


def _tone(points: float) -> str:
    return "gain" if points > 0 else "loss"


def _badge(points: float) -> Group:
    return disc(signed(points), _tone(points), "paper", "paper")


def _on(tile: Tile, point: Point) -> Point:
    return tile.x * CELL + point[0], tile.y * CELL + point[1]


@lru_cache(maxsize=64)
def _seal(text: str) -> Group:
    size = shrunk(text, 18, 12)
    return Group(
        [
            Rect(-10, -10, 23, 21, 7, fill="gold", stroke="black"),
            Text(1.5, 3.5, text, size=size, bold=True, fill="black"),
            icon("tick", 1.5, -5.5, 9, "black"),
        ]
    )


def _answers(scorer: Tile, counted: Tile, effect: str) -> bool:
    """Whether the counted room scores the scorer by the same effect."""
    return counted.kind.effect == effect and scorer.kind.type in counted.kind.targets


def _covering(place: Point, radius: float, *tiles: Tile) -> float:
    """How much of the tiles' labels a mark would cover. A name counts twice."""
    area, (left, top, across, down) = 0.0, Box(*place, 0, 0).padded(radius)
    for tile in tiles:
        for x, y, width, height in (_name_box(tile), _label_box(tile)):
            wide = min(x + width, left + across) - max(x, left)
            tall = min(y + height, top + down) - max(y, top)
            area += max(wide, 0) * max(tall, 0)
    return area


@lru_cache(maxsize=2048)
def _arrow(line: Line, scorer: Tile, counted: Tile, size: float) -> Group:
    """It points through the doorway into the room that scores, and gives way to their labels."""
    door = doorways(counted, scorer)[0]
    dx, dy = STEPS[door.side]
    aside = size * _APART / 2 * _answers(scorer, counted, "connected")
    x, y = door.x * CELL - dy * aside, door.y * CELL + dx * aside
    arrow = _block_arrow(door.side, line.points)

    def covering(way: tuple[float, float]) -> float:
        # Its head is narrow, so what covers is a square about its number.
        scale, ahead = way
        place = x + dx * (ahead + 2) * size, y + dy * (ahead + 2) * size
        return _covering(place, 13 * scale * size, scorer, counted)

    scale, ahead = min(((1.15, 0), (1, 0), (1, -4), (1, 4), (0.9, -2), (0.9, -8)), key=covering)
    x, y = x + dx * ahead * size, y + dy * ahead * size
    return Group(arrow, x, y, scale=scale * size, line=line.id)


@lru_cache(maxsize=128)
def _block_arrow(side: str, points: float) -> Group:
    dx, dy = STEPS[side]
    half = [(-11, 12), (6, 12), (6, 16), (21, 0)]
    outline = [*half, *((along, -across) for along, across in reversed(half[:-1]))]
    corners = [(along * dx - across * dy, along * dy + across * dx) for along, across in outline]
    text = signed(points)
    size = shrunk(text, 23 if dx else 19.5, 16)
    return Group(
        [
            Polygon(corners, fill=_tone(points), stroke="paper", stroke_width=1.5),
            Text(2 * dx, dy, text, size=size, bold=True, fill="paper"),
        ]
    )


@lru_cache(maxsize=2048)
def _hatching(line: Line, scorer: Tile, counted: Tile, size: float) -> Group:
    walls = [_stretch(wall, scorer, counted) for wall in shared_walls(scorer, counted)]
    bands: list[Shape] = []
    for (ax, ay), (bx, by) in walls:
        band = _band(round(math.hypot(bx - ax, by - ay)), _tone(line.points))
        bands.append(Group(band, ax, ay, turn=math.degrees(math.atan2(by - ay, bx - ax))))
    # The number keeps clear of the doorways, where an arrow may stand, and of the names.
    start, end = sorted(max(walls, key=lambda wall: math.dist(*wall)))
    length = math.dist(start, end)
    doors = [(door.x * CELL, door.y * CELL) for door in doorways(scorer, counted)]
    side = 1 if scorer.centre < counted.centre else -1
    first = size * _APART / 2 * _answers(scorer, counted, "adjacent")
    steps = (0, 1, -1, 2, -2, 3, -3)
    places = [
        _between(start, end, 0.5 + side * (first + step * 15 * size) / length) for step in steps
    ]

    def crowding(place: Point) -> tuple[bool, float]:
        at_door = any(math.dist(place, door) < size * _APART for door in doors)
        return at_door, _covering(place, 10 * _BADGE * size, scorer, counted)

    badge = Group(_badge(line.points), *min(places, key=crowding), scale=_BADGE * size)
    return Group([*bands, badge], line=line.id)


def _stretch(wall: Segment, scorer: Tile, counted: Tile) -> Segment:
    """A shared wall in the drawing's units. A circle's point of contact becomes a short tangent."""
    (ax, ay), (bx, by) = wall
    if wall[0] == wall[1]:
        circle = scorer if scorer.radius else counted
        dx, dy = ((wall[0][axis] - circle.centre[axis]) / circle.radius * 0.7 for axis in (0, 1))
        ax, ay, bx, by = ax + dy, ay - dx, ax - dy, ay + dx
    return (ax * CELL, ay * CELL), (bx * CELL, by * CELL)


@lru_cache(maxsize=64)
def _band(length: int, tone: str) -> Group:
    stripes = "M2 6" + "l7-12m0 12" * ((length - 3) // 7)
    return Group(
        [
            Rect(0, -6, length, 12, 2, fill="paper", stroke=tone, stroke_width=1.5),
            Path(stripes, stroke=tone, stroke_width=3),
        ]
    )


@lru_cache(maxsize=2048)
def _ray(line: Line, start: Point, end: Point, gaps: tuple[Point, ...], size: float) -> Group:
    """A dashed line with its points at the far end. It breaks off over the names in its way."""
    tone, data, reached = _tone(line.points), "", 0.0
    for low, high in (*gaps, (1, 1)):
        if low > reached:
            (ax, ay), (bx, by) = _between(start, end, reached), _between(start, end, low)
            data += f"M{ax:.0f} {ay:.0f} {bx:.0f} {by:.0f}"
        reached = max(reached, high)
    badge = Group(disc(signed(line.points), "paper", tone, tone), *end, scale=1.3 * size)
    return Group([Path(data, stroke=tone, stroke_width=3 * size, dash=7), badge], line=line.id)


def _between(start: Point, end: Point, part: float) -> Point:
    return start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part


@lru_cache(maxsize=2048)
def _ray_ends(scorer: Tile, counted: Tile, taken: tuple[Point, ...]) -> Segment:
    """From the scorer's label to a place by the other's that no door or other ray has."""
    source = _label_box(scorer)
    middle = (source.x + source.width / 2, source.y + source.height / 2)
    x, y, width, height = _label_box(counted).padded(11)
    around = [(x + width * part, y + height * row) for part in (0.5, 0.15, 0.85) for row in (0, 1)]
    around += [(x + width * column, y + height * part) for part in (0.3, 0.7) for column in (0, 1)]
    doors = [(door.x * CELL, door.y * CELL) for door in counted.doors]

    def crowding(place: Point) -> tuple[float, float]:
        clear = min(math.dist(place, other) for other in (*doors, *taken))
        return -min(clear, _APART), math.dist(place, middle)

    ex, ey = min(around, key=crowding)
    part = 0.5 / max(abs(ex - middle[0]) / source.width, abs(ey - middle[1]) / source.height)
    return _between(middle, (ex, ey), min(part, 1)), (round(ex), round(ey))


def _gaps(start: Point, end: Point, boxes: Iterable[Box]) -> tuple[Point, ...]:
    """The stretches of a line, as parts of its length, that lie in the boxes."""
    (sx, sy), dx, dy = start, end[0] - start[0] or 1e-9, end[1] - start[1] or 1e-9
    gaps = []
    for x, y, width, height in boxes:
        left, right = sorted(((x - sx) / dx, (x + width - sx) / dx))
        if left < 1 and right > 0:
            top, bottom = sorted(((y - sy) / dy, (y + height - sy) / dy))
            low, high = max(left, top, 0), min(right, bottom, 1)
            if low < high:
                gaps.append((low, high))
    return tuple(sorted(gaps))


@lru_cache(maxsize=1024)
def _name_box(tile: Tile) -> Box:
    return _placed(tile, label(tile.kind, tile.turns).name)


def _label_box(tile: Tile) -> Box:
    return _placed(tile, label(tile.kind, tile.turns).box)


def _placed(tile: Tile, box: Box) -> Box:
    return Box(*_on(tile, (box.x, box.y)), box.width, box.height)
