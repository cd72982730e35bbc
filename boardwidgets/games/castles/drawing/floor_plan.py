"""A castle as an architect's floor plan, with a mark for each of its points."""

import math
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from boardwidgets.core import Line, counted, signed
from boardwidgets.scene import Box, Group, Panel, Path, Polygon, Rect, Scene, Shape, Text
from boardwidgets.scene.panels import Focus
from boardwidgets.scene.shapes import Badge

from ..building import Castle, per_castle
from ..effects import ADJACENT, CONNECTED, ROOM
from ..geometry import STEPS, Opening, Point, Segment
from ..rooms import Door, Tile, doorways, form_of, openings, shape_of, shared_walls
from ..words import room_words
from .art import CELL, DOOR, WALL, doorway, ems, floor_colour, icon, shell, stack_id
from .faces import label, label_space, middle_of

# The least that a seat's panel shows, in cells, so that a lone foyer is not huge.
_MIN_VIEW = (14, 6)
# In cells. It holds a fence's spikes.
_VIEW_MARGIN = 0.3


def draw_castle(castle: Castle) -> Scene:
    """A castle on its own, with its score."""
    plan, box = floor_plan(castle, titled=True), view_box(castle.tiles, (0, 0))
    return Scene(
        Panel("castle", plan, title="Castle", note=counted(castle.score, "point"), box=box)
    )


@per_castle
def newest_tile(castle: Castle) -> Focus | None:
    """The tile placed last. It came from the hand or the market, or else from its stack."""
    if len(castle.tiles) == 1:
        return None
    tile, shape = castle.tiles[-1], shape_of(castle.tiles[-1].kind)
    box = Box(tile.x * CELL, tile.y * CELL, tile.width * CELL, tile.height * CELL)
    in_hand = tile.room if tile.kind.in_market else str(shape)
    return Focus(tile.id, box, (in_hand, stack_id(shape)))


def view_box(tiles: Sequence[Tile], least: tuple[int, int] = _MIN_VIEW) -> Box:
    """A box about the tiles, of at least so many cells."""
    lefts, tops, rights, bottoms = zip(*[tile._box for tile in tiles], strict=True)
    x, y = min(lefts), min(tops)
    x, y, width, height = Box(x, y, max(rights) - x, max(bottoms) - y).padded(_VIEW_MARGIN)
    across, down = max(width, least[0]), max(height, least[1])
    left, top = x - (across - width) / 2, y - (down - height) / 2
    return Box(left * CELL, top * CELL, across * CELL, down * CELL)


@per_castle
def floor_plan(castle: Castle, rewards: tuple[Line, ...] = (), titled: bool = False) -> Group:
    """The castle and its overlay. `rewards` are more lines, each about one of its rooms.

    A picture has no cards to explain its rooms, so there they are `titled`.
    """
    done = {tile.id for tile in castle.completed}
    rooms, doorways = [], []
    waiting: dict[tuple[float, float, str], Tile] = {}
    for tile in castle.tiles:
        rooms.append(_laid(tile, tile.id, tile.id in done, titled))
        for door, opening in _doors(tile):
            other = waiting.setdefault((door.x, door.y, door.level), tile)
            if other is not tile and opening not in castle._plan.unconnected:
                doorways.append(doorway(door, floor_colour(tile.kind), floor_colour(other.kind)))
    overlay = _marks(castle.tiles, done, (*castle.ledger, *rewards))
    # Each layer grows at its end, so the page keeps what it has already drawn.
    return Group([Group(rooms), Group(doorways), Group(overlay)])


@lru_cache(maxsize=1024)
def _doors(tile: Tile) -> list[tuple[Door, Opening]]:
    return list(zip(tile.doors, openings(tile), strict=True))


@lru_cache(maxsize=1024)
def _laid(tile: Tile, piece: str, completed: bool, titled: bool) -> Group:
    shapes = [shell(tile.kind, tile.turns), label(tile.kind, tile.turns, completed).group]
    title = room_words(tile.kind) + " Completed." * completed if titled else None
    return Group(shapes, tile.x * CELL, tile.y * CELL, piece=piece, title=title)


# Each ledger line's mark, drawn where its points were made.
# A board moves each badge clear of the names. Where a badge starts matters for still pictures.

# A badge, in pixels.
_FIGURES, _HEIGHT = 13, 18
# In a still picture: the scale of a badge, and how far apart two stand on one wall.
_STILL, _APART = 1.15, 34
# How far a ray keeps from a label, and how far short of the counted room's name it ends.
_RAY_CLEARANCE, _RAY_SHORT = 3, 12


def _marks(tiles: Sequence[Tile], completed: Container[str], lines: Iterable[Line]) -> list[Group]:
    """A mark for each line. The pieces of a line are the room that scores, and any it counts."""
    by_id = {tile.id: tile for tile in tiles}
    walls, others, distant, sealed = [], [], [], list[str]()
    for line in lines:
        scorer, counted = by_id[line.pieces[0]], by_id[line.pieces[-1]]
        if len(line.pieces) == 1:
            others.append(_room_mark(line, scorer, scorer.id in completed, sealed.count(scorer.id)))
            sealed += [scorer.id] * (line.source != ROOM)
        elif line.source == CONNECTED:
            others.append(_arrow(line, scorer, counted))
        elif line.source == ADJACENT:
            walls.append(_hatching(line, scorer, counted))
        else:
            distant.append((line, scorer, counted))
    if not distant:
        return walls + others
    labels = [_printed_box(tile) for tile in tiles]
    taken = [(b.x, b.y) for mark in walls + others for b in mark.shapes if isinstance(b, Badge)]
    rays = []
    for line, scorer, counted in distant:
        start, ends = _ray_ends(scorer, counted)
        free = (end for end in ends if all(math.dist(end, other) >= _APART for other in taken))
        end = next(free, ends[0])
        taken.append(end)
        rays.append(_ray(line, start, end, _gaps(start, end, labels)))
    return rays + walls + others


def _tone(points: float) -> str:
    return "gain" if points > 0 else "loss"


def _figures(points: float, ink: str, x: float = 0) -> Text:
    return Text(x, 0, signed(points), size=_FIGURES, bold=True, fill=ink)


def _width(points: float) -> int:
    return round(ems(signed(points), True) * _FIGURES) + 7


@lru_cache(maxsize=128)
def _pill(points: float, hollow: bool = False) -> Group:
    fill, ink = ("paper", _tone(points)) if hollow else (_tone(points), "paper")
    width = _width(points)
    plate = Rect(-width / 2, -_HEIGHT / 2, width, _HEIGHT, 8, fill=fill, stroke=ink)
    return Group([plate, _figures(points, ink)])


@lru_cache(maxsize=64)
def _seal(points: float) -> Group:
    """Gold, with a tick: the reward for a completed room. It reaches to the right."""
    plate = Rect(-9, -_HEIGHT / 2, _width(points) + 10, _HEIGHT, 8, fill="gold", stroke="black")
    figures = _figures(points, "black", _width(points) / 2 + 1)
    return Group([plate, icon("tick", -1, 0, 13, "black"), figures])


@lru_cache(maxsize=128)
def _pointer(side: str, points: float) -> Group:
    """A badge in the shape of an arrow."""
    dx, dy = STEPS[side]
    length, breadth = (_width(points) - 4, _HEIGHT) if dx else (_HEIGHT - 3, _width(points))
    half = [(-length / 2 - 1, breadth / 2), (length / 2 - 1, breadth / 2), (length / 2 + 7, 0)]
    outline = [*half, *((along, -across) for along, across in reversed(half[:-1]))]
    corners = [(along * dx - across * dy, along * dy + across * dx) for along, across in outline]
    return Group([Polygon(corners, fill=_tone(points), stroke="paper"), _figures(points, "paper")])


@lru_cache(maxsize=2048)
def _room_mark(line: Line, tile: Tile, completed: bool, seals: int) -> Group:
    """A badge for the room's printed points, or a seal over its tick, below its other `seals`."""
    printed = label(tile.kind, tile.turns, completed)
    face, place = (_pill, printed.points) if line.source == ROOM else (_seal, printed.tick)
    x, y = _on(tile, place)
    y += seals * _HEIGHT * printed.scale
    return Group(Badge(face(line.points), x, y, scale=printed.scale), line=line.id)


def _on(tile: Tile, point: Point) -> Point:
    return tile.x * CELL + point[0], tile.y * CELL + point[1]


def _answers(scorer: Tile, counted: Tile, effect: str) -> bool:
    """Whether the counted room scores the scorer by the same effect."""
    return counted.kind.effect == effect and scorer.kind.type in counted.kind.targets


@lru_cache(maxsize=2048)
def _arrow(line: Line, scorer: Tile, counted: Tile) -> Group:
    """The doorway is painted, and the badge points through it into the room that scores."""
    door = doorways(counted, scorer)[0]
    (dx, dy), x, y = STEPS[door.side], door.x * CELL, door.y * CELL
    width, height = (2 * WALL, DOOR) if dx else (DOOR, 2 * WALL)
    sill = Rect(x - width / 2, y - height / 2, width, height, fill=_tone(line.points))
    aside = 0.4 * _APART * _answers(scorer, counted, "connected")
    badge = Badge(_pointer(door.side, line.points), x - dy * aside, y + dx * aside, scale=_STILL)
    return Group([sill, badge], line=line.id)


@lru_cache(maxsize=2048)
def _hatching(line: Line, scorer: Tile, counted: Tile) -> Group:
    walls = [_stretch(wall, scorer, counted) for wall in shared_walls(scorer, counted)]
    bands: list[Shape] = []
    for (ax, ay), (bx, by) in walls:
        band = _band(round(math.hypot(bx - ax, by - ay)), _tone(line.points))
        bands.append(Group(band, ax, ay, turn=math.degrees(math.atan2(by - ay, bx - ax))))
    # The badge keeps out of the doorways, where an arrow may stand.
    start, end = sorted(max(walls, key=lambda wall: math.dist(*wall)))
    doors = [(door.x * CELL, door.y * CELL) for door in doorways(scorer, counted)]
    step = _APART / math.dist(start, end) * (1 if scorer.centre < counted.centre else -1)
    first = 0.5 * _answers(scorer, counted, "adjacent")
    places = [_between(start, end, 0.5 + (first + steps) * step) for steps in (0, 1, 2)]
    place = min(places, key=lambda at: any(math.dist(at, door) < _APART - 1 for door in doors))
    return Group([*bands, Badge(_pill(line.points), *place, scale=_STILL)], line=line.id)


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
    """It is as thick as the two walls, so it covers nothing that is printed."""
    stripes = f"M3 {WALL - 1}" + f"l5 {2 - 2 * WALL}m6 {2 * WALL - 2}" * (length // 11)
    wall = Rect(0, -WALL, length, 2 * WALL, fill=tone)
    return Group([wall, Path(stripes, stroke="paper", stroke_width=3)])


@lru_cache(maxsize=2048)
def _ray(line: Line, start: Point, end: Point, gaps: tuple[Point, ...]) -> Group:
    """A dashed line with its points at the far end. It breaks off over the labels in its way."""
    data, reached = "", 0.0
    for low, high in (*gaps, (1, 1)):
        if low > reached:
            (ax, ay), (bx, by) = _between(start, end, reached), _between(start, end, low)
            data += f"M{ax:.0f} {ay:.0f} {bx:.0f} {by:.0f}"
        reached = max(reached, high)
    ray = Path(data, stroke=_tone(line.points), stroke_width=4, dash=8)
    return Group([ray, Badge(_pill(line.points, True), *end, scale=_STILL)], line=line.id)


def _between(start: Point, end: Point, part: float) -> Point:
    return start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part


@lru_cache(maxsize=2048)
def _ray_ends(scorer: Tile, counted: Tile) -> tuple[Point, list[Point]]:
    """The middle of the scorer's name, and places about the other's label, the nearest first."""
    start = _on(scorer, middle_of(label(scorer.kind, scorer.turns).name))
    name, space = label(counted.kind, counted.turns).name, label_space(form_of(counted))
    left, bottom = _on(counted, (space.x, space.y + space.height))
    rows = counted.y * CELL + name.y - _RAY_SHORT, bottom + WALL
    ends: list[Point] = [
        (round(left + space.width * part), round(y)) for y in rows for part in (0.2, 0.5, 0.8)
    ]
    return start, sorted(ends, key=lambda end: math.dist(start, end))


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
def _printed_box(tile: Tile) -> Box:
    """Where a tile's name and signs lie, with the space that a ray leaves round them."""
    x, y, width, height = label(tile.kind, tile.turns).printed
    return Box(*_on(tile, (x, y)), width, height).padded(_RAY_CLEARANCE)
