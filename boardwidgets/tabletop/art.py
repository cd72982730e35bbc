"""How the cloth, a mat and each zone look.

Each function is given all that it draws, so what a move has not changed is kept and used again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from ..scene import Box, Circle, Fan, Group, Path, Polygon, Rect, Shape, Text, seat_colour
from ..scene.piles import SmallStack, with_count
from ..scene.shapes import Caption, Detail, text_width
from . import faces
from .areas import Cell, Placement, cells_of, squares_of
from .blocks import NOTHING, Block, column, fixed, row, wrapped
from .pieces import Piece
from .sight import Heap, Place, cell_id, laid_id, piece_id, seat_id, zone_id

_TEXT, ROW, PAD = 11, 18, 4
#: An area is drawn with cells of this size, and then scaled.
CELL = 56
_MIN_CELL, _MAX_CELL = 9, 84
_DIMMED = 0.5
#: The room beneath a stack for its count, and in a mat's bar for its name and its state.
_FOOT, NAME = 10, 150
#: How far the wood runs past the cloth, to fill a panel of any shape.
_BLEED = 600
_MAX_RINGED = 7


class Style(NamedTuple):
    #: The game's `draw_piece`, if it has one.
    own: Callable[[Piece], Shape | None] | None
    #: The shape of the cells, "hex" or "square", if the game has an area.
    cells: str

    def drawn(self, piece: Piece | None, width: float, height: float) -> Group | None:
        own = self.own(piece) if self.own and piece else None
        return None if own is None else _fitted(own, width, height)


@lru_cache(maxsize=32)
def cloth(box: Box) -> Group:
    x, y, width, height = wood = box.padded(_BLEED)
    grain = "".join(f"M{x:g} {y + 23 * plank:g}h{width:g}" for plank in range(int(height / 23)))
    left, top, size = box.x + box.width / 2, box.y + box.height / 2, box.height
    return Group(
        [
            Path(f"M{x:g} {y:g}h{wood.width:g}v{height:g}H{x:g}z", fill="brown"),
            Path(grain, stroke="black", opacity=0.12),
            Rect(*box.padded(1), 12, fill="felt", stroke="muted"),
            [Circle(left, top, size * r, fill="white", opacity=0.05) for r in (0.46, 0.36, 0.26)],
        ]
    )


@lru_cache(maxsize=128)
def mat(
    seat: int,
    inside: Block,
    values: tuple[Block, ...],
    width: float,
    height: float,
    state: str,
    is_choosable: bool,
) -> Block:
    """`values` are written in its bar, and `state` is "wins", "out", "to move" or nothing."""
    width, height = max(width, inside.width + 2 * PAD), max(height, inside.height + ROW + 2 * PAD)
    at, bar = seat_id(seat), row(values, 2)
    room = NAME - 56 if bar.width else width

    def paint(held: list[Group]) -> Group:
        shapes = [
            _halo(Box(0, 0, width, height)) if is_choosable else None,
            _bare_mat(seat, width, height, state, room),
            bar.shapes(max(room + 2, (width - bar.width) / 2), 1.5),
            Group(held, opacity=0.45 if state == "out" else 1),
        ]
        return Group(shapes, piece=at if is_choosable else None)

    part = inside, (width - inside.width) / 2, (height + ROW - inside.height) / 2
    return Block(width, height, [part], paint, lambda: {at: Box(0, 0, min(width, NAME), ROW)})


@lru_cache(maxsize=256)
def _bare_mat(seat: int, width: float, height: float, state: str, room: float) -> Group:
    paint, y = "muted" if state == "out" else seat_colour(seat), ROW / 2
    # On a narrow mat the name comes first, since its heavy edge tells whose move it is.
    words = "▶" if state == "to move" and width < NAME else state
    room = min(room, width - text_width(words, _TEXT) - 8) - 20
    name = Caption(
        20, y, f"Seat {seat}", size=_TEXT, fill="paper", bold=True, anchor="start", width=room
    )
    weight = 2.2 if state in ("to move", "wins") else 0.8
    return Group(
        [
            Rect(0, 0, width, height, 8, fill="paper", opacity=0.35 if state == "out" else 0.65),
            Path(f"M0 {ROW}V8a8 8 0 0 1 8-8H{width - 8:g}a8 8 0 0 1 8 8V{ROW}z", fill=paint),
            Rect(0, 0, width, height, 8, stroke=paint, stroke_width=weight),
            Circle(10, y, 6.5, fill="paper"),
            Text(10, y, seat, size=_TEXT, fill=paint, bold=True),
            name,
            Text(width - 6, y, words, size=_TEXT, fill="paper", anchor="end") if words else None,
        ]
    )


def _named(block: Block, at: str, title: str, is_choosable: bool, is_dim: bool = False) -> Block:
    """The block as a piece with this id, which is clicked anywhere in its box."""
    box, opacity = Box(0, 0, block.width, block.height), _DIMMED if is_dim else 1

    def paint(shapes: list[Group]) -> Group:
        ground = _halo(box) if is_choosable else Rect(*box, 5, fill="paper", opacity=0)
        return Group([ground, shapes], piece=at, title=title or None, opacity=opacity)

    return Block(block.width, block.height, [(block, 0, 0)], paint, lambda: {at: box})


def _as_zone(block: Block, place: Place) -> Block:
    at = zone_id(place.zone.number)
    return _named(block, at, place.contents, at in place.choosable)


def _halo(box: Box) -> Shape:
    """What lies behind a thing that can be chosen."""
    return Rect(*box.padded(1.6), 7, fill="white")


@lru_cache(maxsize=512)
def _label(words: str, room: float) -> Block:
    width = min(text_width(words, _TEXT), room)
    return fixed(Caption(0, 0, words, size=_TEXT, width=width), Box(-width / 2, -6, width, 13))


@lru_cache(maxsize=1024)
def chip(name: str, words: str, room: float, is_zone: bool = False) -> Block:
    """A value on a tag. A zone that is folded away has square corners, as its cards have."""
    left = min(text_width(name, _TEXT), room * (0.7 if words else 0.9)) + 9
    width = min(left + (text_width(words, _TEXT, bold=True) + 4 if words else 0), room)
    rest = max(width - left - 4, _TEXT)
    fill, corner = ("blue", 3) if is_zone else ("paper" if words else "yellow", 7.5)
    shapes = [
        Rect(0, 0, width, 15, corner, fill=fill, stroke="muted", stroke_width=0.6),
        Caption(4, 7.5, name, size=_TEXT, anchor="start", width=left - 9),
        Caption(left, 7.5, words, size=_TEXT, anchor="start", bold=True, width=rest),
    ]
    return fixed(Group(shapes[: 2 + bool(words)], title=f"{name} {words}"), Box(0, 0, width, 15))


def plain(shape: Shape) -> Shape:
    """The shape with no ids and the least detail, which can be read at any size of a ghost."""
    if isinstance(shape, Detail):
        return shape.shapes[-1]
    if isinstance(shape, Group):
        inner = map(plain, shape.shapes)
        return Group(inner, shape.x, shape.y, scale=shape.scale, turn=shape.turn)
    return shape


def _fitted(shape: Shape, width: float, height: float) -> Group:
    """The shape about the origin, as large as fits."""
    drawn = Group(shape)
    box = drawn.bounds()
    scale = min(width / max(box.width, 1), height / max(box.height, 1))
    x, y = -scale * (box.x + box.width / 2), -scale * (box.y + box.height / 2)
    return Group(drawn, x, y, scale=scale)


# Decks, hands and piles.


@lru_cache(maxsize=256)
def folded(place: Place, width: float) -> Block:
    return _as_zone(chip(place.label.lower(), str(len(place.seen)), width, is_zone=True), place)


@lru_cache(maxsize=1024)
def spread(place: Place, size: float, width: float, style: Style) -> Block:
    """The zone with cards of this size, in rows of even length."""
    zone, heaps = place.zone, []
    if place.own:
        box = place.own.bounds()
        scale = min(width / max(box.width, 1), 2 * size / max(box.height, 1), size / 64)
        held = fixed(Group(place.own, scale=scale))
    else:
        foot = _FOOT * (zone.kind == "deck" or any(heap.pieces > 1 for heap in place.heaps))
        is_dim = place.is_live and zone_id(zone.number) not in place.choosable
        for heap in place.heaps or [Heap(None, 0)]:
            at = piece_id(zone.number, heap.top)
            marks = at, at in place.choosable, is_dim and at not in place.choosable
            heaps.append(_heap(heap, size, foot, zone.kind, style, *marks))
        step = max(heap.width for heap in heaps) + PAD + 1
        rows = ceil(len(heaps) / max((width + PAD + 1) // step, 1))
        held = wrapped(heaps, min(ceil(len(heaps) / rows) * step, width), PAD + 1)
    name = NOTHING if zone.name == "hand" else _label(place.label, width)
    return _as_zone(column([name, held], 1), place)


@lru_cache(maxsize=2048)
def _heap(
    heap: Heap,
    size: float,
    foot: float,
    kind: str,
    style: Style,
    at: str,
    is_choosable: bool,
    is_dim: bool,
) -> Block:
    face = _face(heap, size, kind, style)
    # Its outline must pass beneath its count, so it reaches a little into the gap between rows.
    block = Block(face.width, face.height + 1.25 * foot, [(face, 0, 0)])
    block = _named(block, at, "", is_choosable, is_dim) if heap.pieces else block
    return Block(face.width, face.height + foot, [(block, 0, 0)])


@lru_cache(maxsize=2048)
def _face(heap: Heap, size: float, kind: str, style: Style) -> Block:
    top, count = heap
    is_flat, is_bare = True, top and not (top.text or top.cost)
    if own := style.drawn(top, size, size * 1.375):
        face = own
    elif top and is_bare and top.owner is not None and len(top.cells) == 1:
        face = faces.pawn(top, 0.62 * max(size, 40))
    # Where a game has an area, a piece with no rules to read is a tile.
    elif top and ((is_bare and style.cells) or len(top.cells) > 1):
        side = size if len(top.cells) == 1 else 0.75 * size
        face = _fitted(faces.tile(top, CELL, style.cells == "hex"), 2 * side, size)
    else:
        face, is_flat = Group(faces.face(top), scale=size / 64), False
    if kind == "hand" and count > 1 and not top:
        face, is_flat = Fan([face] * min(count, 7), width=1.6 * size), True
    if count == 1 and top and any(square for _, square in top.cells):
        return column([fixed(face), _label(top.name, face.bounds().width)], 0)
    if count == 1 and (top or kind != "deck"):
        return fixed(face)
    return fixed(with_count(face, count) if is_flat else SmallStack(face, count), face.bounds())


# Areas.


@lru_cache(maxsize=128)
def area(place: Place, width: float, height: float, style: Style) -> Block:
    zone, (grid, box) = place.zone, _grid(place)
    name = _label(place.label, width) if zone.owner is None else NOTHING
    fit = min(width / box.width, (height - name.height - 1) / box.height)
    scale = min(max(fit, _MIN_CELL / CELL), _MAX_CELL / CELL)
    left, top, side = -box.x * scale, -box.y * scale, CELL * scale

    def paint(_: object) -> Group:
        shapes = [Rect(*box, fill="paper", opacity=0), grid, _laid(place, style)]
        return Group(shapes, left, top, scale=scale, piece=f"cells-{zone.number}")

    def find() -> dict[str, Box]:
        boxes = {}
        for cell in squares_of(place.seen):
            x, y = faces.centre_of(cell, side, zone.hex)
            square = Box(left + x - side / 2, top + y - side / 2, side, side)
            boxes[cell_id(zone.number, cell)] = square
        firsts = ((laid.piece, cell_id(zone.number, laid[1:3])) for laid in place.seen)
        return boxes | {piece_id(zone.number, piece): boxes[at] for piece, at in firsts}

    board = Block(box.width * scale, box.height * scale, (), paint, find)
    return _as_zone(column([name, board], 1), place)


@lru_cache(maxsize=32)
def _laid(place: Place, style: Style) -> list[Group]:
    """The tiles, then the pawns that stand on them, and the free cells that can be clicked."""
    number, hex, choosable = place.zone.number, place.zone.hex, place.choosable
    shapes, on_top = [], dict[Cell, list[Placement]]()
    filled = squares_of(place.seen)
    chosen = {cell for cell in filled if cell_id(number, cell) in choosable}
    for laid in place.seen:
        if laid.piece.owner is not None and (cell := Cell(laid[1:3])) in on_top:
            on_top[cell].append(laid)
        else:
            # Where some of an area's tiles can be chosen, the others are dimmed.
            dimmed = frozenset(laid.cells.keys() - chosen if chosen else ())
            shapes.append(tile(laid, style, dimmed))
            on_top |= {cell: [] for cell in laid.cells}
    for cell, pawns in on_top.items():
        for index, laid in enumerate(pawns):
            x, y = faces.centre_of(cell, CELL, hex)
            size, at = CELL * min(0.34, 0.9 / len(pawns)), piece_id(number, laid.piece)
            pawn = style.drawn(laid.piece, size, size) or faces.pawn(laid.piece, size)
            # A click on a pawn is one on its cell, unless the pawn itself can be chosen.
            if cell in chosen and at not in choosable:
                at = cell_id(number, cell)
            across = CELL / 2 - (index + 0.5) * size
            pawn = Group(pawn, x + across, y + (size - CELL) / 2 - 2, piece=at)
            shapes.append(Group(pawn, piece=laid_id(laid)))
    for cell in sorted(place.open_cells.difference(filled)):
        if (at := cell_id(number, cell)) in choosable:
            outline = faces.cell_outline("paper", hex, CELL - 6)
            shapes.append(Group(outline, *faces.centre_of(cell, CELL, hex), piece=at))
    return shapes


@lru_cache(maxsize=4096)
def tile(laid: Placement, style: Style, dimmed: frozenset[Cell] = frozenset()) -> Group:
    squares = [
        Group(
            style.drawn(square, CELL, CELL) or faces.square(square, CELL, laid.hex),
            *faces.centre_of(cell, CELL, laid.hex),
            piece=cell_id(laid.area, cell),
            opacity=_DIMMED if cell in dimmed else 1,
        )
        for cell, square in laid.cells.items()
    ]
    border = _border(laid.cells, laid.hex) if squares[1:] else None
    whole = Group([squares, border], piece=piece_id(laid.area, laid.piece))
    return Group(whole, piece=laid_id(laid))


@lru_cache(maxsize=32)
def _grid(place: Place) -> tuple[Shape, Box]:
    """The empty cells as one shape, and their box."""
    zone, filled = place.zone, squares_of(place.seen).keys()
    cells = set(cells_of(zone)) or filled | place.open_cells
    # An area with no edge starts with a ring of free cells, until it has a shape of its own.
    if not zone.size and len(filled) < _MAX_RINGED and place.open_cells <= filled:
        steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if not (zone.hex and x == y != 0)]
        cells |= {Cell((x + dx, y + dy)) for x, y in filled or [(0, 0)] for dx, dy in steps}
    return _outlined(frozenset(cells), zone.hex)


def _rings(cells: Iterable[Cell], hex: bool, size: float) -> list[list[tuple[int, int]]]:
    """The corners of each cell."""
    outline = faces.cell_outline("none", hex, size)
    corners = outline.points if isinstance(outline, Polygon) else outline.bounds().corners()
    centres = (faces.centre_of(cell, CELL, hex) for cell in sorted(cells))
    return [[(round(x + dx), round(y + dy)) for dx, dy in corners] for x, y in centres]


@lru_cache(maxsize=64)
def _outlined(cells: frozenset[Cell], hex: bool) -> tuple[Shape, Box]:
    rings = _rings(cells, hex, CELL - 4)
    data = "".join("M" + " ".join(f"{x} {y}" for x, y in ring) + "z" for ring in rings)
    box = Box.around(point for ring in rings for point in ring).padded(3)
    return Path(data, fill="muted", opacity=0.16), box


def _border(cells: Iterable[Cell], hex: bool) -> Shape:
    """A heavy line round a tile of several cells: the sides that no two of them share."""
    rings = _rings(cells, hex, CELL)
    sides = Counter(tuple(sorted(s)) for ring in rings for s in pairwise([*ring, ring[0]]))
    data = "".join(f"M{a[0]} {a[1]} {b[0]} {b[1]}" for (a, b), n in sides.items() if n == 1)
    return Path(data, stroke="black", stroke_width=3)
