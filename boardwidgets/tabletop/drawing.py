"""The table: a cloth with the shared zones in the middle, and a mat for each seat round them.

It is laid out twice, for a wide screen and for an upright one. A unit is at least a pixel in both.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from ..core import signed
from ..scene import (
    Box,
    Circle,
    Die,
    Fan,
    Group,
    Mark,
    Panel,
    Path,
    Placing,
    Polygon,
    Rect,
    Scene,
    Shape,
    Spot,
    Text,
    seat_colour,
)
from ..scene.panels import Subject
from ..scene.piles import SmallStack, with_count
from ..scene.shapes import Caption, Detail, text_width
from . import faces
from .areas import Cell, Placement, cells_of
from .events import ZoneInfo
from .pieces import Piece
from .sight import TABLE, Heap, Place, Sight, cell_id, laid_id, piece_id, seat_id, zone_id

_WIDE, _UPRIGHT = (584, 318), (368, 332)
_TEXT, _ROW, _GAP, _PAD = 11, 18, 4, 4
#: Each width that a card may have, with how many kinds of zone are then folded into a word.
_ROOMY = [(size, 0) for size in (88, 78, 68, 60, 53, 47)]
_MIDDLE_TRIES = [*_ROOMY, (47, 1), (42, 0), (42, 1), (36, 1), (30, 1)]
_MAT_TRIES = [*_ROOMY, (42, 0), (42, 1), (36, 1), (30, 1), (42, 2), (36, 2), (30, 2)]
#: The widest cards of the viewer's hand, of the table, and of any other seat.
_NEAR, _MIDDLE, _FAR = 88, 78, 53
#: An area is drawn with cells of this size, and then scaled.
_CELL = 56
_MIN_CELL, _MAX_CELL = 9, 84
#: The height that the viewer's mat keeps before the rivals get more than their share.
_HAND = 140
_DIMMED = 0.5
#: The room beneath a stack for its count, and in a mat's bar for its name and its state.
_FOOT, _NAME = 10, 150
#: How far the wood runs past the cloth, to fill a panel of any shape.
_BLEED = 600
_MAX_DICE, _MAX_RINGED = 6, 7


def draw(sight: Sight) -> Scene:
    mover = sight.now.start.seat
    shapes, box = _Painter(sight).table(*_WIDE)
    title = "The start" if mover is None else f"Seat {mover}’s turn"
    subject = Subject(
        TABLE,
        shapes,
        box=box,
        title="The end" if sight.position.is_over else title,
        note=sight.news(),
        reasons=sight.reasons(),
        arrivals=sight.arrivals(),
        upright=partial(_upright, sight),
    )
    return Scene(subject)


def _upright(sight: Sight) -> Panel:
    shapes, box = _Painter(sight).table(*_UPRIGHT)
    return Panel(TABLE, shapes, box=box)


def placing(sight: Sight, gain: Callable[[Placement], float]) -> Placing | None:
    """A ghost for each way to turn the tile. Placements on any further area are left to buttons."""
    ways = {m: way for m, way in sight.options.items() if isinstance(way, Placement)}
    area = next((way.area for way in ways.values() if not sight.own[way.area]), None)
    if area is None:
        return None
    ways = {move: way for move, way in ways.items() if way.area == area}
    looks = sorted({way._replace(x=0, y=0) for way in ways.values()})
    gains = {move: gain(way) for move, way in ways.items()}
    spots = [
        Spot(
            *faces.centre_of((way.x, way.y), _CELL, way.hex),
            looks.index(way._replace(x=0, y=0)),
            signed(gains[move]) if any(gains.values()) else "",
            move,
        )
        for move, way in ways.items()
    ]
    ghosts = [_plain(_Painter(sight).tile(way, on_area=False)) for way in looks]
    return Placing(TABLE, ghosts, spots, within=f"cells-{area}")


# Rows of things that wrap. A thing is measured often, and drawn once.


class _Block(NamedTuple):
    width: float
    height: float
    #: Draws it from its top left corner.
    draw: Callable[[float, float], object]


_NOTHING = _Block(0, 0, lambda x, y: None)


def _column(blocks: Sequence[_Block], gap: float = _GAP) -> _Block:
    blocks = [block for block in blocks if block.height]
    width = max((block.width for block in blocks), default=0)

    def drawn(x: float, y: float) -> Iterator[object]:
        for block in blocks:
            yield block.draw(x + (width - block.width) / 2, y)
            y += block.height + gap

    height = sum(block.height + gap for block in blocks) - gap * bool(blocks)
    return _Block(width, height, lambda x, y: list(drawn(x, y)))


def _row(blocks: Sequence[_Block], gap: float = _GAP) -> _Block:
    blocks = [block for block in blocks if block.height]
    height = max((block.height for block in blocks), default=0)

    def drawn(x: float, y: float) -> Iterator[object]:
        for block in blocks:
            yield block.draw(x, y + (height - block.height) / 2)
            x += block.width + gap

    width = sum(block.width + gap for block in blocks) - gap * bool(blocks)
    return _Block(width, height, lambda x, y: list(drawn(x, y)))


def _wrapped(blocks: Sequence[_Block], width: float, gap: float = _GAP) -> _Block:
    rows: list[list[_Block]] = []
    left = 0.0
    for block in blocks:
        if not rows or block.width > left:
            rows, left = [*rows, []], width
        rows[-1].append(block)
        left -= block.width + gap
    return _column([_row(row, gap) for row in rows], min(gap, _GAP))


def _centred(block: _Block, width: float, height: float) -> _Block:
    width, height = max(width, block.width), max(height, block.height)
    left, top = (width - block.width) / 2, (height - block.height) / 2
    return _Block(width, height, lambda x, y: block.draw(x + left, y + top))


def _fixed(shape: Shape, box: Box | None = None) -> _Block:
    left, top, width, height = box or shape.bounds()
    return _Block(width, height, lambda x, y: Group(shape, x - left, y - top))


class _Painter:
    """One layout of one sight. `boxes` says where each id was drawn."""

    def __init__(self, sight: Sight) -> None:
        self.sight, self.game = sight, sight.position.game
        self.boxes: dict[str, Box] = {}
        self.areas = [place.zone for place in sight.places if place.zone.kind == "area"]
        self.near = sight.viewer if sight.viewer in range(self.game.players) else None

    # The whole table.

    def table(self, width: float, height: float) -> tuple[list[object], Box]:
        left, top, right, bottom = self._seating(is_wide=width > 1.3 * height)
        has_own_areas = any(area.owner is not None for area in self.areas)
        side = (0.32 if has_own_areas and self.near is None else 0.215) * width
        middle = width - (side + _GAP) * (bool(left) + bool(right))
        # A hand gets the whole width, unless the side mats need the whole height.
        is_between = bool(self.areas) or self._is_crowded
        reach = middle if is_between else width
        share = 0.3 if has_own_areas or self.near is None else 0.25
        # With little in the middle, the rivals can have the room.
        is_plain = top and self.near is not None and not is_between
        spare = height - _HAND - self._zones(None, middle, height, 68).height if is_plain else 0
        above = self._seats(top, middle, share * height, spare)
        room = height - above.height - _GAP * bool(top) - _GAP * bool(bottom)
        limit = room - self._claim(middle, room) if self.near is not None else share * height
        below = self._seats(bottom, reach, limit)
        room -= below.height
        centre = _centred(self._zones(None, middle, room, _MIDDLE), middle, room)
        inner = _column([above, centre, below if is_between else _NOTHING])
        sides = [self._side(seats, side, inner.height) for seats in (left, right)]
        whole = _column([_row([sides[0], inner, sides[1]]), _NOTHING if is_between else below])
        shapes = whole.draw(0, 0)
        box = Box(0, 0, whole.width, whole.height).padded(_GAP + 2)
        return [_cloth(box), shapes, self._marks()], box

    def _claim(self, width: float, room: float) -> float:
        """The height that the middle keeps from the viewer's mat: more if the choice lies there."""
        is_live = any(place.is_live for place in self._places(None))
        if self._has_area(self.near) and not self._has_area(None):
            share, size = (0.42, _MIDDLE) if is_live else (0.24, _FAR)
        else:
            share, size = (0.7, _MIDDLE) if is_live or self._has_area(None) else (0.58, 60)
        return self._zones(None, width, share * room, size).height

    @cached_property
    def _is_crowded(self) -> bool:
        """Whether the middle holds an area or a supply, and so needs the width."""
        places = self._places(None)
        stacks = sum(heap.pieces > 1 for place in places for heap in place.heaps)
        return self._has_area(None) or max(stacks, len(places)) > 8

    def _seating(self, is_wide: bool) -> tuple[list[int], list[int], list[int], list[int]]:
        """The seats at the left, the top, the right and the bottom. Play goes clockwise."""
        count = self.game.players
        seats = [(at + (self.near or 0)) % count for at in range(count)]
        half = ceil(count / 2)
        if self.near is None and is_wide and (self.areas or self._is_crowded):
            return seats[:half][::-1], [], seats[half:], []
        if self.near is None:
            return [], seats[half:], [], seats[:half][::-1]
        rivals, top = seats[1:], 0
        if not is_wide:
            return [], rivals, [], seats[:1]
        if not self.areas and not self._is_crowded:
            top = len(rivals) % 2
        left = len(rivals) if self._is_crowded and count <= 4 else ceil((len(rivals) - top) / 2)
        return rivals[:left][::-1], rivals[left : left + top], rivals[left + top :], seats[:1]

    def _seats(self, seats: list[int], width: float, height: float, spare: float = 0) -> _Block:
        """Mats of one size, in as few rows as leave room for their names."""
        if not seats:
            return _NOTHING
        rows = ceil(len(seats) / max(width // 116, 1))
        across = ceil(len(seats) / rows)
        width = (width + _GAP) / across - _GAP
        height = max(height * (1 + (rows - 1) / 3), spare) / rows
        insides = [self._inside(seat, width, height) for seat in seats]
        height = max(inside.height for inside in insides) + _ROW + 2 * _PAD
        mats = [self._mat(*pair, width, height) for pair in zip(seats, insides, strict=True)]
        return _column([_row(mats[at : at + across]) for at in range(0, len(mats), across)])

    def _side(self, seats: list[int], width: float, height: float) -> _Block:
        """Mats one above another, each in the middle of its share of the height."""
        height = (height + _GAP) / max(len(seats), 1) - _GAP
        mats = [self._mat(seat, self._inside(seat, width, height), width, 0) for seat in seats]
        return _column([_centred(mat, width, height) for mat in mats])

    def _inside(self, seat: int, width: float, height: float) -> _Block:
        largest = _NEAR if seat == self.near else _FAR
        return self._zones(seat, width - 2 * _PAD, height - _ROW - 2 * _PAD, largest)

    def _mat(self, seat: int, inside: _Block, width: float, height: float) -> _Block:
        inside = _centred(inside, width - 2 * _PAD, height - _ROW - 2 * _PAD)
        width, height = inside.width + 2 * _PAD, inside.height + _ROW + 2 * _PAD
        position, at = self.sight.position, seat_id(seat)
        is_out = bool(self.sight.now.values.get((seat, "out")))
        has_won = position.is_over and seat in position.winners()
        state = "wins" if has_won else "out" if is_out else "to move" * (seat == position.player)

        values = _row(self._chips(seat, width - 2 * _PAD)[0], 2)

        def drawn(x: float, y: float) -> Group:
            self.boxes[at] = Box(x, y, min(width, _NAME), _ROW)
            room = _NAME - 56 if values.width else width
            mat = [
                _halo(Box(x, y, width, height)) if at in self.sight.choosable else None,
                Group(_bare_mat(seat, width, height, state, room), x, y),
                values.draw(x + max(room + 2, (width - values.width) / 2), y + 1.5),
            ]
            held = Group([inside.draw(x + _PAD, y + _ROW + _PAD)], opacity=0.45 if is_out else 1)
            return Group([mat, held], piece=at if at in self.sight.choosable else None)

        return _Block(width, height, drawn)

    # What a seat or the table holds.

    def _places(self, owner: int | None) -> list[Place]:
        return [place for place in self.sight.places if place.zone.owner == owner]

    def _has_area(self, owner: int | None) -> bool:
        return any(area.owner == owner for area in self.areas)

    def _chips(self, owner: int | None, width: float) -> tuple[list[_Block], list[_Block]]:
        """Its values: those in a mat's bar, if all fit there, and those beneath."""
        chips = [_chip(*value, width) for value in self.sight.values(owner)]
        fit = owner is not None and _row(chips, 2).width <= width - _NAME
        return (chips, []) if fit else ([], chips)

    def _zones(self, owner: int | None, width: float, height: float, largest: float) -> _Block:
        """All that it holds, as large as fits. Areas get what its other zones leave."""
        areas = [p for p in self._places(owner) if p.zone.kind == "area" and not p.own]
        stacks = [place for place in self._places(owner) if place not in areas]
        stacked = partial(self._stacks, owner, self._chips(owner, width)[1], stacks)
        if not areas:
            return stacked(width, height, largest)

        def arranged(is_beside: bool) -> tuple[float, _Block]:
            room = (0.3 * width, height) if is_beside else (width, 0.4 * height)
            rest = stacked(*room, min(largest, 60))
            across = (width - is_beside * (rest.width + _GAP)) / len(areas) - _GAP
            down = height - (not is_beside) * (rest.height + _GAP)
            boards = _row([self._area(place, across, down) for place in areas])
            whole = _row([boards, rest], 2 * _GAP) if is_beside else _column([boards, rest])
            fits = whole.width <= width + 1 and whole.height <= height + 1
            return fits * boards.height - whole.height / 1000, whole

        ways = (True, False) if width > _NAME + 50 else (False,)
        return max(map(arranged, ways), key=lambda pair: pair[0])[1]

    def _stacks(
        self,
        owner: int | None,
        chips: list[_Block],
        places: list[Place],
        width: float,
        height: float,
        largest: float,
    ) -> _Block:
        """Cards shrink until they fit. Then zones fold into a word, those with no faces first."""
        tries = [
            each for each in (_MIDDLE_TRIES if owner is None else _MAT_TRIES) if each[0] <= largest
        ]
        rolls = self.sight.dice()[-_MAX_DICE:] if owner is None else []
        dice = [_fixed(Die(n if sides == 6 else str(n), scale=0.7)) for sides, n in rolls]
        for size, folds in tries:
            folded = [place for place in places if _folds_at(place) <= folds]
            words = [*chips, *(self._folded(place, width) for place in folded)]
            zones = [self._zone(place, size, width) for place in places if place not in folded]
            cards = _wrapped([*dice, *zones], width, 2 * _GAP + 1)
            whole = _column([_wrapped(words, width, 2), cards], 2)
            if len(words) <= 4 and cards.height > 2 * _ROW and whole.height > height:
                whole = min(whole, _row([_column(words, 2), cards], 2 * _GAP), key=_cost(width))
            if whole.height <= height and whole.width <= width:
                break
        return whole

    def _folded(self, place: Place, width: float) -> _Block:
        chip = _chip(place.label.lower(), str(len(place.seen)), width, is_zone=True)
        return self._named(chip, zone_id(place.zone.number), place.contents)

    def _zone(self, place: Place, size: float, width: float) -> _Block:
        zone = place.zone
        is_aside = place.is_stack if zone.owner is None else zone.kind != "hand"
        if is_aside and not place.is_live:
            size = min(size, max(0.66 * size, 42))
        if zone.owner not in (None, self.near) and not any(heap.top for heap in place.heaps):
            size = min(size, max(size - 12, 30))
        if place.own:
            box = place.own.bounds()
            scale = min(width / max(box.width, 1), 2 * size / max(box.height, 1), size / 64)
            held = _fixed(Group(place.own, scale=scale))
        else:
            foot = _FOOT * (zone.kind == "deck" or any(heap.pieces > 1 for heap in place.heaps))
            heaps = [self._heap(place, heap, size, foot) for heap in place.heaps or [Heap(None, 0)]]
            step = max(heap.width for heap in heaps) + _PAD + 1
            rows = ceil(len(heaps) / max((width + _PAD + 1) // step, 1))
            held = _wrapped(heaps, min(ceil(len(heaps) / rows) * step, width), _PAD + 1)
        labelled = _column(
            [_NOTHING if zone.name == "hand" else _label(place.label, width), held], 1
        )
        return self._named(labelled, zone_id(zone.number), place.contents)

    def _named(self, block: _Block, at: str, title: str = "") -> _Block:
        """The block as a piece with this id, which is clicked anywhere in its box."""

        def drawn(x: float, y: float) -> Group:
            self.boxes[at] = Box(x, y, block.width, block.height)
            return _piece(block, x, y, at, title, at in self.sight.choosable)

        return _Block(block.width, block.height, drawn)

    def _heap(self, place: Place, heap: Heap, size: float, foot: float) -> _Block:
        at, top = piece_id(place.zone.number, heap.top), heap.top
        # Where a game has an area, a piece with no rules to read is a tile.
        is_tile = top and self.areas and (len(top.cells) > 1 or not (top.text or top.cost))
        look = ("hex" if self.areas[0].hex else "square") if is_tile else place.zone.kind
        own = self.game.draw_piece(top) if top else None
        block = _usual_heap(heap, size, look) if own is None else _heap(heap, size, look, own)
        is_dim = place.is_live and not {at, zone_id(place.zone.number)} & self.sight.choosable
        block = _Block(block.width, block.height + foot, block.draw)

        def drawn(x: float, y: float) -> Group:
            self.boxes[at] = Box(x, y, block.width, block.height)
            return Group(_kept_piece(block, 0, 0, at, "", at in self.sight.choosable, is_dim), x, y)

        return _Block(block.width, block.height, drawn) if heap.pieces else block

    # Areas.

    def _area(self, place: Place, width: float, height: float) -> _Block:
        zone, number = place.zone, place.zone.number
        filled = {cell for laid in place.seen for cell in laid.cells}
        wanted = self.sight.open_cells(number)
        # An area with no edge starts with a ring of free cells, until it has a shape of its own.
        has_ring = len(filled) < _MAX_RINGED and wanted <= filled
        cells = _cells(zone, frozenset(filled | wanted), frozenset(filled) if has_ring else None)
        grid, box = _grid(cells, zone.hex)
        name = _label(place.label, width) if zone.owner is None else _NOTHING
        fit = min(width / box.width, (height - name.height - 1) / box.height)
        scale = min(max(fit, _MIN_CELL / _CELL), _MAX_CELL / _CELL)

        def drawn(x: float, y: float) -> Group:
            x, y = x - box.x * scale, y - box.y * scale

            def found(cell: Cell) -> Box:
                across, down = faces.centre_of(cell, _CELL * scale, zone.hex)
                return Box(x + across, y + down, 0, 0).padded(_CELL * scale / 2)

            self.boxes |= {cell_id(number, cell): found(cell) for cell in filled}
            self.boxes |= {piece_id(number, p.piece): found(Cell(p[1:3])) for p in place.seen}
            shapes = [Rect(*box, fill="paper", opacity=0), grid, self._laid(place, wanted - filled)]
            return Group(shapes, x, y, scale=scale, piece=f"cells-{number}")

        board = _Block(box.width * scale, box.height * scale, drawn)
        return self._named(_column([name, board], 1), zone_id(number))

    def _laid(self, place: Place, free: set[Cell]) -> list[Group]:
        """The tiles, then the pawns that stand on them, and the free cells that can be clicked."""
        number, hex = place.zone.number, place.zone.hex
        shapes, on_top = [], dict[Cell, list[Placement]]()
        filled = (cell for laid in place.seen for cell in laid.cells)
        chosen = {cell for cell in filled if cell_id(number, cell) in self.sight.choosable}
        for laid in place.seen:
            if laid.piece.owner is not None and (cell := Cell(laid[1:3])) in on_top:
                on_top[cell].append(laid)
            else:
                # Where some of an area's tiles can be chosen, the others are dimmed.
                dimmed = laid.cells.keys() - chosen if chosen else ()
                tile = Group(self.tile(laid, dimmed), piece=piece_id(number, laid.piece))
                shapes.append(Group(tile, piece=laid_id(laid)))
                on_top |= {cell: [] for cell in laid.cells}
        for cell, pawns in on_top.items():
            x, y = faces.centre_of(cell, _CELL, hex)
            size = _CELL * min(0.42, 0.9 / max(len(pawns), 1))
            for index, laid in enumerate(pawns):
                pawn = laid.piece
                drawn = self._own(pawn, size) or faces.pawn(pawn, size)
                at = piece_id(number, pawn)
                # A click on a pawn is one on its cell, unless the pawn itself can be chosen.
                if {at, cell_id(number, cell)} & self.sight.choosable == {cell_id(number, cell)}:
                    at = cell_id(number, cell)
                across = _CELL / 2 - (index + 0.5) * size
                drawn = Group(drawn, x + across, y + (size - _CELL) / 2, piece=at)
                shapes.append(Group(drawn, piece=laid_id(laid)))
        for cell in sorted(free):
            if (at := cell_id(number, cell)) in self.sight.choosable:
                outline = faces.cell_outline("paper", hex, _CELL - 6)
                shapes.append(Group(outline, *faces.centre_of(cell, _CELL, hex), piece=at))
        return shapes

    def tile(self, laid: Placement, dimmed: Container[Cell] = (), on_area: bool = True) -> Group:
        squares = [
            Group(
                self._own(square, _CELL) or faces.square(square, _CELL, laid.hex),
                *faces.centre_of(cell, _CELL, laid.hex),
                piece=cell_id(laid.area, cell) if on_area else None,
                opacity=_DIMMED if cell in dimmed else 1,
            )
            for cell, square in laid.cells.items()
        ]
        return Group([squares, _border(tuple(laid.cells), laid.hex) if squares[1:] else None])

    def _own(self, piece: Piece, size: float) -> Group | None:
        own = self.game.draw_piece(piece)
        return None if own is None else _fitted(own, size, size)

    # Points.

    def _marks(self) -> list[Group]:
        """Each line's points, and an unpainted outline for each name that it has for a piece."""
        shapes: dict[object, Group] = {}
        for seat, line, where in self.sight.lines:
            boxes = {name: self.boxes.get(at) for name, at in where.items()}
            for name, box in boxes.items():
                if box and name not in self.boxes:
                    shapes[name] = _outline(box, name)
            found = [box for box in boxes.values() if box] or [self.boxes[seat_id(seat)]]
            # What two neighbours score is written between them.
            pair = found if len(found) == 2 else found[:1]
            x, y, width, height = Box.holding(pair)
            point = x + width / 2, y + height / 2
            shapes[seat, line.id] = Mark(line.id, line.points, *point, seat=seat)
        return list(shapes.values())


def _folds_at(place: Place) -> int:
    """How short of room a mat must be before this zone is only a word."""
    has_faces = any(heap.top for heap in place.heaps) or place.own
    if place.is_live or (
        has_faces and (place.zone.is_hidden or (place.zone.owner is None and not place.is_done))
    ):
        return 3
    return 2 if has_faces and not place.is_done else 1


def _cost(width: float) -> Callable[[_Block], tuple[bool, float]]:
    return lambda block: (block.width > width, block.height)


# The art. It knows nothing of a position.


@lru_cache(maxsize=32)
def _cloth(box: Box) -> Group:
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


@lru_cache(maxsize=256)
def _bare_mat(seat: int, width: float, height: float, state: str, room: float) -> Group:
    paint, y = "muted" if state == "out" else seat_colour(seat), _ROW / 2
    # On a narrow mat the name comes first, since its heavy edge tells whose move it is.
    words = "▶" if state == "to move" and width < _NAME else state
    room = min(room, width - text_width(words, _TEXT) - 8) - 20
    name = Caption(
        20, y, f"Seat {seat}", size=_TEXT, fill="paper", bold=True, anchor="start", width=room
    )
    weight = 2.2 if state in ("to move", "wins") else 0.8
    return Group(
        [
            Rect(0, 0, width, height, 8, fill="paper", opacity=0.35 if state == "out" else 0.65),
            Path(f"M0 {_ROW}V8a8 8 0 0 1 8-8H{width - 8:g}a8 8 0 0 1 8 8V{_ROW}z", fill=paint),
            Rect(0, 0, width, height, 8, stroke=paint, stroke_width=weight),
            Circle(10, y, 6.5, fill="paper"),
            Text(10, y, seat, size=_TEXT, fill=paint, bold=True),
            name,
            Text(width - 6, y, words, size=_TEXT, fill="paper", anchor="end") if words else None,
        ]
    )


def _piece(
    block: _Block, x: float, y: float, at: str, title: str, is_choosable: bool, is_dim: bool = False
) -> Group:
    box = Box(x, y, block.width, block.height)
    ground = _halo(box) if is_choosable else Rect(*box, 5, fill="paper", opacity=0)
    opacity = _DIMMED if is_dim else 1
    return Group([ground, block.draw(x, y)], piece=at, title=title or None, opacity=opacity)


_kept_piece = lru_cache(maxsize=1024)(_piece)


@lru_cache(maxsize=256)
def _outline(box: Box, at: str) -> Group:
    return Group(Rect(*box, 4, fill="none"), piece=at)


def _halo(box: Box) -> Shape:
    """What lies behind a thing that can be chosen."""
    return Rect(*box.padded(1.6), 7, fill="white")


@lru_cache(maxsize=512)
def _label(words: str, room: float) -> _Block:
    width = min(text_width(words, _TEXT), room)
    return _fixed(Caption(0, 0, words, size=_TEXT, width=width), Box(-width / 2, -6, width, 13))


@lru_cache(maxsize=1024)
def _chip(name: str, words: str, room: float, is_zone: bool = False) -> _Block:
    """A value on a tag. A zone that is folded away has square corners, as its cards have."""
    left = min(text_width(name, _TEXT), room * (0.7 if words else 0.9)) + 9
    width = min(left + (text_width(words, _TEXT, bold=True) + 4 if words else 0), room)
    fill, corner = ("blue", 3) if is_zone else ("paper" if words else "yellow", 7.5)
    shapes = [
        Rect(0, 0, width, 15, corner, fill=fill, stroke="muted", stroke_width=0.6),
        Caption(4, 7.5, name, size=_TEXT, anchor="start", width=left - 9),
        Caption(
            left,
            7.5,
            words,
            size=_TEXT,
            anchor="start",
            bold=True,
            width=max(width - left - 4, _TEXT),
        ),
    ]
    return _fixed(Group(shapes[: 2 + bool(words)], title=f"{name} {words}"), Box(0, 0, width, 15))


def _plain(shape: Shape) -> Shape:
    """The shape with the least detail, which can be read at any size that a ghost may have."""
    if isinstance(shape, Detail):
        return shape.shapes[-1]
    if isinstance(shape, Group):
        inner = map(_plain, shape.shapes)
        return Group(inner, shape.x, shape.y, scale=shape.scale, turn=shape.turn)
    return shape


def _fitted(shape: Shape, width: float, height: float) -> Group:
    """The shape about the origin, as large as fits."""
    drawn = Group(shape)
    box = drawn.bounds()
    scale = min(width / max(box.width, 1), height / max(box.height, 1))
    x, y = -scale * (box.x + box.width / 2), -scale * (box.y + box.height / 2)
    return Group(drawn, x, y, scale=scale)


def _heap(heap: Heap, size: float, look: str, own: Shape | None = None) -> _Block:
    """`look` is the kind of its zone, or for a tile the shape of its cells."""
    top, count = heap
    is_flat = True
    if own is not None:
        face = _fitted(own, size, size * 1.375)
    elif top and top.owner is not None and not (top.text or top.cost or len(top.cells) > 1):
        face = faces.pawn(top, 0.62 * max(size, 40))
    elif top and (look in ("hex", "square") or len(top.cells) > 1):
        side = size if len(top.cells) == 1 else 0.75 * size
        face = _fitted(faces.tile(top, _CELL, look == "hex"), 2 * side, size)
    else:
        face, is_flat = Group(faces.face(top), scale=size / 64), False
    if look == "hand" and count > 1 and not top:
        face, is_flat = Fan([face] * min(count, 7), width=1.6 * size), True
    if count == 1 and top and any(square for _, square in top.cells):
        return _column([_fixed(face), _label(top.name, face.bounds().width)], 0)
    if count == 1 and (top or look != "deck"):
        return _fixed(face)
    return _fixed(with_count(face, count) if is_flat else SmallStack(face, count), face.bounds())


_usual_heap = lru_cache(maxsize=2048)(_heap)


def _cells(
    area: ZoneInfo, used: frozenset[Cell], ringed: frozenset[Cell] | None
) -> frozenset[Cell]:
    if area.size:
        return frozenset(cells_of(area))
    steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if not (area.hex and x == y != 0)]
    centres = () if ringed is None else ringed or [(0, 0)]
    return used | {Cell((x + dx, y + dy)) for x, y in centres for dx, dy in steps}


def _rings(cells: Iterable[Cell], hex: bool, size: float) -> list[list[tuple[int, int]]]:
    """The corners of each cell."""
    outline = faces.cell_outline("none", hex, size)
    corners = outline.points if isinstance(outline, Polygon) else outline.bounds().corners()
    centres = (faces.centre_of(cell, _CELL, hex) for cell in sorted(cells))
    return [[(round(x + dx), round(y + dy)) for dx, dy in corners] for x, y in centres]


@lru_cache(maxsize=64)
def _grid(cells: frozenset[Cell], hex: bool) -> tuple[Shape, Box]:
    """The empty cells as one shape, and their box."""
    rings = _rings(cells, hex, _CELL - 4)
    data = "".join("M" + " ".join(f"{x} {y}" for x, y in ring) + "z" for ring in rings)
    box = Box.around(point for ring in rings for point in ring).padded(3)
    return Path(data, fill="muted", opacity=0.16), box


@lru_cache(maxsize=1024)
def _border(cells: tuple[Cell, ...], hex: bool) -> Shape:
    """A heavy line round a tile of several cells: the sides that no two of them share."""
    rings = _rings(cells, hex, _CELL)
    sides = Counter(tuple(sorted(s)) for ring in rings for s in pairwise([*ring, ring[0]]))
    data = "".join(f"M{a[0]} {a[1]} {b[0]} {b[1]}" for (a, b), n in sides.items() if n == 1)
    return Path(data, stroke="black", stroke_width=3)
