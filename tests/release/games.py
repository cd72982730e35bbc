"""A student's game whose stored positions hold classes of its own, loosely annotated."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import boardwidgets as bw


class Suit(Enum):
    SUN = 1
    MOON = 2


class Card(NamedTuple):
    suit: Suit
    rank: int


@dataclass(frozen=True)
class Trick:
    seat: int
    card: Card


@dataclass(frozen=True)
class Tricks(bw.Game):
    trump: Suit = Suit.SUN

    def setup(self, chance):
        return Table(self, chance.shuffled(Card(suit, rank) for suit in Suit for rank in (1, 2, 3)))


@dataclass(frozen=True)
class Table(bw.State):
    deck: tuple
    taken: tuple = ()

    def legal_moves(self):
        return ["top", "bottom"]

    def apply(self, move, chance):
        card, *rest = self.deck if move == "top" else self.deck[::-1]
        taken = (*self.taken, Trick(self.player, card))
        return self.replace(
            deck=tuple(rest), taken=taken, player=self.next_player if rest else None
        )

    def scores(self):
        return [
            sum(
                t.card.rank * (1 + (t.card.suit is self.game.trump))
                for t in self.taken
                if t.seat == s
            )
            for s in range(2)
        ]
