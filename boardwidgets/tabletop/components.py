"""What a game needs on paper. Its rules are code, so we play it and see what it uses."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import TypeVar, cast

from ..core import choice, stream
from ..core.data import contents
from ..scene import Component, Group, Shape, Text
from ..scene.parts import fitted
from .areas import cells_of
from .events import Made, Placed, ZoneInfo
from .faces import cell_outline, centre_of, face, pawn, tile
from .game import Position, Tabletop
from .options import Link
from .pieces import Piece, in_order
from .zones import zone_in_words

T = TypeVar("T")

_GAMES, _MAX_MOVES = 12, 300
#: A game that makes more copies of a piece than this as it goes may make any number.
_FEW = 4
# In millimetres. A board that fits no sheet even with the smallest cells is printed in parts.
_MIN_CELL, _MAX_CELL, _BOARD_SIDE = 18, 36, 190


def components(game: Tabletop) -> Iterator[Component]:
    """Every card, tile and pawn as often as the game needs it, and each area that has a size."""
    seen = _Seen(game)
    boards = [area for area in seen.areas.values() if area.size]
    fitting = min((_BOARD_SIDE // _cells_across(area) for area in boards), default=_MAX_CELL)
    cell = max(_MIN_CELL, min(fitting, _MAX_CELL))
    for piece in in_order(seen.most):
        area = seen.homes.get(piece)
        back: Shape | None
        if piece.owner is not None and (area or not piece.text):
            front, back = pawn(piece, 0.7 * cell), None
        elif area or len(piece.cells) > 1:
            is_hex = bool(area and area.hex)
            centres = [centre_of(at, cell, is_hex) for at, _ in piece.cells]
            front = tile(piece, cell, is_hex)
            back = Group(Group(cell_outline("blue", is_hex, cell), -x, y) for x, y in centres)
        else:
            front, back = face(piece, shrinks=False), face(None)
        yield Component(
            game.draw_piece(piece) or front,
            back if seen.has_secrets else None,
            copies=seen.most[piece],
            width=front.bounds().width,
        )
    for area in boards:
        yield from map(Component, _board(area, cell))


def held_in(value: object, kind: type[T]) -> Iterator[T]:
    """Each thing of a kind in a value, at any depth."""
    if isinstance(value, kind):
        yield value
    else:
        for part in contents(value):
            yield from held_in(part, kind)


class _Seen:
    """What some random games have had on their tables."""

    def __init__(self, game: Tabletop) -> None:
        #: The most copies of each piece that one table has held.
        self.most = Counter[Piece]()
        self.areas: dict[object, ZoneInfo] = {}
        #: The area that each tile or pawn is for.
        self.homes: dict[Piece, ZoneInfo] = {}
        self.has_secrets = False
        #: The pieces that have come into play together, as those of a deck do.
        self._stocks: dict[tuple[Piece, ...], None] = {}
        at_start = Counter[Piece]()
        for seed in range(_GAMES):
            state, rng = cast(Position, game.start(seed)), stream(seed, "components")
            at_start |= self._look_at(state)
            for _ in range(_MAX_MOVES):
                if state.is_over:
                    break
                self._look_at(state := state.play(choice(state.legal_moves(), rng)))
        self._add_endless([piece for piece in self.homes if self.most[piece] > at_start[piece]])
        # A game may use only some of a rule's pieces, and other ones with another seed.
        for listed in (tuple(held_in(rule, Piece)) for rule in contents(game)):
            if not self.most.keys().isdisjoint(listed):
                self.most |= Counter(listed)
                self._stocks[listed] = None
        # A tile that no game happened to lay is known by the pieces that it came with.
        for stock in self._stocks:
            laid = [self.homes[piece] for piece in stock if piece in self.homes]
            if 2 * len(laid) > len(stock):
                self.homes = dict.fromkeys(stock, laid[0]) | self.homes

    def _look_at(self, state: Position) -> Counter[Piece]:
        for event in state.events():
            if isinstance(event, Placed):
                self.homes[event.placement.piece] = event.area
            elif isinstance(event, Made):
                self.most |= Counter(event.pieces)
                self._stocks[event.pieces] = None
                self.has_secrets |= event.zone.is_hidden
        now, on_table = state._now, Counter[Piece]()
        # The zones of the last round stay until the turn ends, but the table has let go of them.
        links = held_in(tuple(now.values.values()), Link)
        for number in dict.fromkeys(link.number for link in links if link.kind == "zone"):
            zone, held = now.zones[number], now.contents[number]
            on_table.update(held_in(held, Piece) if zone.kind == "area" else held)
            if zone.kind == "area":
                self.areas[zone.owner, zone.name] = zone
        self.most |= on_table
        return on_table

    def _add_endless(self, grown: list[Piece]) -> None:
        """Stones that come from no pile may fill their board, though no random game did."""
        stocked = {piece for stock in self._stocks for piece in stock}
        endless = [piece for piece in grown if piece not in stocked and self.most[piece] > _FEW]
        for piece in endless:
            share = math.ceil(len(cells_of(self.homes[piece])) / len(endless))
            self.most[piece] = max(self.most[piece], share)


def _cells_across(area: ZoneInfo) -> float:
    width, height = area.size or (1, 1)
    return width + (height - 1) / 2 if area.hex else max(width, height)


def _board(area: ZoneInfo, cell: float) -> Iterator[Group]:
    """The area in parts that each fit a sheet. Every cell says where it lies."""
    width, height = area.size or (1, 1)
    is_whole = _cells_across(area) * cell <= _BOARD_SIDE
    step = max(width, height) if is_whole else int(_BOARD_SIDE / cell / (1.5 if area.hex else 1))
    name = zone_in_words(area).removeprefix("the ")
    label = fitted(name, -cell / 2, 0, cell, cell / 2, cell / 8)
    for top, left in product(range(0, height, step), range(0, width, step)):
        cells = product(range(left, min(left + step, width)), range(top, min(top + step, height)))
        yield Group(
            Group(
                [
                    cell_outline("paper", area.hex, cell),
                    Text(0, 0, f"{x},{y}", size=cell / 7, fill="muted"),
                    label if (x, y) == (left, top) else None,
                ],
                *centre_of((x, y), cell, area.hex),
            )
            for x, y in cells
        )
