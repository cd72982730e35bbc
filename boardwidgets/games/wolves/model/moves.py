"""The moves and their spelling. Each is made once, since listing moves is the hot path."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from .pieces import LETTERS, Card, Floor, all_cards
from .rules import values_of

Kind = Literal["start", "top", "under", "discard", "pass", "wolf", "no wolf", "pig"]

# Stands in a move that uses no card, so that `move.card` needs no check.
NO_CARD = Card("", 0)


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """One decision. `value` is what the card is played as, or the wolf's worth.

    `plot` counts houses along the street: 0 is house A.
    """

    text: str
    kind: Kind
    card: Card = NO_CARD
    value: int = 0
    plot: int = -1

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


NO_WOLF = Move("no wolf", "no wolf")
#: By plot.
PIG_MOVES = [Move(f"pig to house {name}", "pig", plot=plot) for plot, name in enumerate(LETTERS)]


@dataclass(frozen=True, slots=True)
class CardMoves:
    """All moves with one card."""

    colour: str
    #: Each value that it can take, with the moves onto and under each plot.
    builds: list[tuple[int, list[Move], list[Move]]]
    starts: list[Move]
    discard: Move
    passing: Move


@lru_cache(maxsize=16)
def card_moves(highest: int, basements: int, nine_as: int, ten_as: int) -> dict[Card, CardMoves]:
    """The moves of every card. Four rules are a much quicker key for the cache than all of them."""
    moves = {}
    for card in all_cards(highest):
        floors = [Floor(*card, v) for v in values_of(card.number, basements, nine_as, ten_as)]
        builds = [(f.played_as, _builds(f, "top"), _builds(f, "under")) for f in floors]
        starts = [Move(f"start {floor}", "start", card, floor.played_as) for floor in floors]
        discard = Move(f"discard {card}", "discard", card)
        passing = Move(f"pass {card}", "pass", card)
        moves[card] = CardMoves(card.colour, builds, starts, discard, passing)
    return moves


def _builds(floor: Floor, kind: Kind) -> list[Move]:
    if kind == "under" and floor.played_as > 0:
        return []
    text, card = f"build {floor} {'on' if kind == 'top' else 'under'} house ", floor.card
    return [Move(text + name, kind, card, floor.played_as, at) for at, name in enumerate(LETTERS)]


@cache
def wolf_moves(value: int) -> list[Move]:
    """The moves of a wolf of this value, by plot."""
    text = f"wolf {value} to house "
    return [Move(text + name, "wolf", value=value, plot=plot) for plot, name in enumerate(LETTERS)]
