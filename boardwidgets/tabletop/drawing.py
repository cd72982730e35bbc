"""The table: a cloth with the shared zones in the middle, and a mat for each seat round them.

It is laid out twice, for a wide screen and for an upright one. A unit is at least a pixel in both.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from math import ceil
from typing import NamedTuple

from ..core import signed
from ..scene import Box, Die, Group, Mark, Panel, Placing, Rect, Scene, Spot, Term
from ..scene.panels import Subject
from . import art, faces
from .areas import Placement
from .art import CELL, NAME, PAD, ROW, Style
from .blocks import GAP, NOTHING, Block, centred, column, fixed, row, wrapped
from .events import Rolled
from .sight import TABLE, Place, Sight, seat_id

_WIDE, _UPRIGHT = (584, 318), (368, 332)
#: Each width that a card may have, with how many kinds of zone are then folded into a word.
_ROOMY = [(size, 0) for size in (88, 78, 68, 60, 53, 47)]
_MIDDLE_TRIES = [*_ROOMY, (47, 1), (42, 0), (42, 1), (36, 1), (30, 1)]
_MAT_TRIES = [*_ROOMY, (42, 0), (42, 1), (36, 1), (30, 1), (42, 2), (36, 2), (30, 2)]
#: The widest cards of the viewer's hand, of the table, and of any other seat.
_NEAR, _MIDDLE, _FAR = 88, 78, 53
#: The height that the viewer's mat keeps before the rivals get more than their share.
_HAND = 140
_MAX_DICE = 6


def draw(sight: Sight) -> Scene:
    mover, layout = sight.now.start.seat, _Layout(sight)
    shapes, box = layout.table(*_WIDE)
    title = "The start" if mover is None else f"Seat {mover}’s turn"
    subject = Subject(
        TABLE,
        shapes,
        box=box,
        title="The end" if sight.position.is_over else title,
        note=sight.news(),
        reasons=sight.reasons(),
        arrivals=sight.arrivals(),
        upright=layout.upright,
    )
    return Scene(subject)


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
            *faces.centre_of((way.x, way.y), CELL, way.hex),
            looks.index(way._replace(x=0, y=0)),
            signed(gains[move]) if any(gains.values()) else "",
            move,
        )
        for move, way in ways.items()
    ]
    ghosts = [art.plain(art.tile(way, _style(sight))) for way in looks]
    return Placing(TABLE, ghosts, spots, within=f"cells-{area}")


def _style(sight: Sight) -> Style:
    own = sight.position.game.draw_piece
    cells = next(("hex" if z.hex else "square" for z in sight.zones if z.kind == "area"), "")
    # A new `partial` equals no other, so what a game draws itself is never kept from before.
    return Style(None if own.__module__ == type(sight.position).__module__ else partial(own), cells)


class _Holding(NamedTuple):
    """All that a seat shows, or with no `owner` the middle of the table."""

    owner: int | None
    is_near: bool
    places: tuple[Place, ...]
    values: tuple[tuple[str, str], ...]
    dice: tuple[Rolled, ...]
    style: Style

    @property
    def has_area(self) -> bool:
        return any(place.zone.kind == "area" for place in self.places)

    def chips(self, width: float) -> tuple[list[Block], list[Block]]:
        """Its values: those in a mat's bar, if all fit there, and those beneath."""
        chips = [art.chip(*value, width) for value in self.values]
        fit = self.owner is not None and row(chips, 2).width <= width - NAME
        return (chips, []) if fit else ([], chips)


class _Layout:
    """Where the seats sit, and how much room each gets."""

    def __init__(self, sight: Sight) -> None:
        self.sight, seats, style = sight, range(sight.position.game.players), _style(sight)
        self.near = sight.viewer if sight.viewer in seats else None
        dice = [event for event in sight.events if isinstance(event, Rolled)]
        self.middle, *self.seats = [
            _Holding(
                owner,
                owner == self.near,
                tuple([place for place in sight.places if place.zone.owner == owner]),
                tuple(sight.values(owner)),
                tuple(dice[-_MAX_DICE:] if owner is None else ()),
                style,
            )
            for owner in (None, *seats)
        ]
        self.has_own_areas = any(seat.has_area for seat in self.seats)
        places = self.middle.places
        stacks = sum(heap.pieces > 1 for place in places for heap in place.heaps)
        #: Whether the middle holds an area or a supply, and so needs the width.
        self.is_crowded = self.middle.has_area or max(stacks, len(places)) > 8

    def upright(self) -> Panel:
        shapes, box = self.table(*_UPRIGHT)
        return Panel(TABLE, shapes, box=box)

    def table(self, width: float, height: float) -> tuple[list[object], Box]:
        left, top, right, bottom = self._seating(is_wide=width > 1.3 * height)
        side = (0.32 if self.has_own_areas and self.near is None else 0.215) * width
        middle = width - (side + GAP) * (bool(left) + bool(right))
        # A hand gets the whole width, unless the side mats need the whole height.
        is_between = self.has_own_areas or self.is_crowded
        reach = middle if is_between else width
        share = 0.3 if self.has_own_areas or self.near is None else 0.25
        # With little in the middle, the rivals can have the room.
        is_plain = top and self.near is not None and not is_between
        spare = height - _HAND - _zones(self.middle, middle, height, 68).height if is_plain else 0
        above = self._seats(top, middle, share * height, spare)
        room = height - above.height - GAP * bool(top) - GAP * bool(bottom)
        limit = room - self._claim(middle, room) if self.near is not None else share * height
        below = self._seats(bottom, reach, limit)
        room -= below.height
        centre = centred(_zones(self.middle, middle, room, _MIDDLE), middle, room)
        inner = column([above, centre, below if is_between else NOTHING])
        sides = [self._side(seats, side, inner.height) for seats in (left, right)]
        whole = column([row([sides[0], inner, sides[1]]), NOTHING if is_between else below])
        box = Box(0, 0, whole.width, whole.height).padded(GAP + 2)
        return [art.cloth(box), whole.shapes(), _marks(self.sight, whole.boxes)], box

    def _claim(self, width: float, room: float) -> float:
        """The height that the middle keeps from the viewer's mat: more if the choice lies there."""
        is_live = any(place.is_live for place in self.middle.places)
        if self.seats[self.near or 0].has_area and not self.middle.has_area:
            share, size = (0.52, _MIDDLE) if is_live else (0.24, _FAR)
        else:
            share, size = (0.7, _MIDDLE) if is_live or self.middle.has_area else (0.58, 60)
        return _zones(self.middle, width, share * room, size).height

    def _seating(self, is_wide: bool) -> tuple[list[int], list[int], list[int], list[int]]:
        """The seats at the left, the top, the right and the bottom. Play goes clockwise."""
        count = len(self.seats)
        seats = [(at + (self.near or 0)) % count for at in range(count)]
        half = ceil(count / 2)
        if self.near is None and is_wide and (self.has_own_areas or self.is_crowded):
            return seats[:half][::-1], [], seats[half:], []
        if self.near is None:
            return [], seats[half:], [], seats[:half][::-1]
        rivals, top = seats[1:], 0
        if not is_wide:
            return [], rivals, [], seats[:1]
        if not self.has_own_areas and not self.is_crowded:
            top = len(rivals) % 2
        left = len(rivals) if self.is_crowded and count <= 4 else ceil((len(rivals) - top) / 2)
        return rivals[:left][::-1], rivals[left : left + top], rivals[left + top :], seats[:1]

    def _seats(self, seats: list[int], width: float, height: float, spare: float = 0) -> Block:
        """Mats of one size, in as few rows as leave room for their names."""
        if not seats:
            return NOTHING
        rows = ceil(len(seats) / max(width // 116, 1))
        across = ceil(len(seats) / rows)
        width = (width + GAP) / across - GAP
        height = max(height * (1 + (rows - 1) / 3), spare) / rows
        insides = [self._inside(seat, width, height) for seat in seats]
        height = max(inside.height for inside in insides) + ROW + 2 * PAD
        mats = [self._mat(*pair, width, height) for pair in zip(seats, insides, strict=True)]
        return column([row(mats[at : at + across]) for at in range(0, len(mats), across)])

    def _side(self, seats: list[int], width: float, height: float) -> Block:
        """Mats one above another, each in the middle of its share of the height."""
        height = (height + GAP) / max(len(seats), 1) - GAP
        mats = [self._mat(seat, self._inside(seat, width, height), width, 0) for seat in seats]
        return column([centred(mat, width, height) for mat in mats])

    def _inside(self, seat: int, width: float, height: float) -> Block:
        largest = _NEAR if seat == self.near else _FAR
        return _zones(self.seats[seat], width - 2 * PAD, height - ROW - 2 * PAD, largest)

    def _mat(self, seat: int, inside: Block, width: float, height: float) -> Block:
        position, is_out = self.sight.position, self.sight.now.values.get((seat, "out"))
        has_won = position.is_over and seat in position.winners()
        state = "wins" if has_won else "out" if is_out else "to move" * (seat == position.player)
        bar, _ = self.seats[seat].chips(max(width - 2 * PAD, inside.width))
        is_choosable = seat_id(seat) in self.sight.choosable
        return art.mat(seat, inside, tuple(bar), width, height, state, is_choosable)


# Fitting what a seat or the table holds into its room.


@lru_cache(maxsize=256)
def _zones(held: _Holding, width: float, height: float, largest: float) -> Block:
    """All that it holds, as large as fits. Areas get what its other zones leave."""
    areas = [place for place in held.places if place.zone.kind == "area" and not place.own]
    stacks = [place for place in held.places if place not in areas]
    stacked = partial(_stacks, held, held.chips(width)[1], stacks)
    if not areas:
        return stacked(width, height, largest)

    def arranged(is_beside: bool) -> tuple[float, Block]:
        room = (0.3 * width, height) if is_beside else (width, 0.4 * height)
        rest = stacked(*room, min(largest, 60))
        across = (width - is_beside * (rest.width + GAP)) / len(areas) - GAP
        down = height - (not is_beside) * (rest.height + GAP)
        boards = row([art.area(place, across, down, held.style) for place in areas])
        whole = row([boards, rest], 2 * GAP) if is_beside else column([boards, rest])
        fits = whole.width <= width + 1 and whole.height <= height + 1
        return fits * boards.height - whole.height / 1000, whole

    ways = (True, False) if width > NAME + 50 else (False,)
    return max(map(arranged, ways), key=lambda pair: pair[0])[1]


def _stacks(
    held: _Holding,
    chips: list[Block],
    places: list[Place],
    width: float,
    height: float,
    largest: float,
) -> Block:
    """Cards shrink until they fit. Then zones fold into a word, those with no faces first."""
    tries = _MIDDLE_TRIES if held.owner is None else _MAT_TRIES
    dice = [fixed(Die(n if sides == 6 else str(n), scale=0.7)) for sides, n in held.dice]
    folds_at = {place: _folds_at(place) for place in places}
    for size, folds in (each for each in tries if each[0] <= largest):
        words = [*chips, *(art.folded(p, width) for p in places if folds_at[p] <= folds)]
        shown = [place for place in places if folds_at[place] > folds]
        zones = [art.spread(p, _card_size(p, size, held), width, held.style) for p in shown]
        cards = wrapped([*dice, *zones], width, 2 * GAP + 1)
        whole = column([wrapped(words, width, 2), cards], 2)
        if len(words) <= 4 and cards.height > 2 * ROW and whole.height > height:
            beside = row([column(words, 2), cards], 2 * GAP)
            whole = min(whole, beside, key=lambda block: (block.width > width, block.height))
        if whole.height <= height and whole.width <= width:
            break
    return whole


def _card_size(place: Place, size: float, held: _Holding) -> float:
    """What only lies aside is smaller, and so are a rival's backs."""
    is_aside = place.is_stack if held.owner is None else place.zone.kind != "hand"
    if is_aside and not place.is_live:
        size = min(size, max(0.66 * size, 42))
    if held.owner is not None and not held.is_near and not place.has_faces:
        size = min(size, max(size - 12, 30))
    return size


def _folds_at(place: Place) -> int:
    """How short of room a mat must be before this zone is only a word."""
    has_faces = place.has_faces or place.own
    if place.is_live or (
        has_faces and (place.zone.is_hidden or (place.zone.owner is None and not place.is_done))
    ):
        return 3
    return 2 if has_faces and not place.is_done else 1


# Points.


def _marks(sight: Sight, boxes: dict[str, Box]) -> list[Group]:
    """Each line's points, and an unpainted outline for each name that it has for a piece."""
    shapes: dict[object, Group] = {}
    for term, where in sight.terms:
        found = []
        for name, at in where.items():
            if box := boxes.get(at):
                found.append(box)
                if name not in boxes:
                    shapes[name] = _outline(box, name)
        # What two neighbours score is written between them.
        pair = found if len(found) == 2 else found[:1] or [boxes[seat_id(term.seat or 0)]]
        shapes[term.seat, term.line] = _mark(term, *pair)
    return list(shapes.values())


@lru_cache(maxsize=1024)
def _mark(term: Term, *boxes: Box) -> Group:
    x, y, width, height = Box.holding(boxes)
    return Mark(term.line, term.points, x + width / 2, y + height / 2, seat=term.seat or 0)


@lru_cache(maxsize=256)
def _outline(box: Box, at: str) -> Group:
    return Group(Rect(*box, 4, fill="none"), piece=at)
