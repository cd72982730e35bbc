"""The plain values that the rules work with: pieces, moves, the steps of a turn, and points."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

# The pieces.

WHITE = "white"
HOUSE_COLOURS = ("red", "green", "yellow")
COLOURS = (*HOUSE_COLOURS, WHITE)
#: Houses are lettered along the whole street. A house's place in it is its plot: 0 is house A.
LETTERS = "ABCDEFGHIJKLMNOP"
#: The deepest basement, which makes room for more wolves.
B3 = -3
#: The pig cards of the box.
PIGS = ("left", "right", "wolves", "poki", "smoox")
#: Nobody draws beyond this.
MAX_HAND = 20


class Card(NamedTuple):
    """A floor card."""

    colour: str
    number: int

    def __str__(self) -> str:
        return f"{self.colour} {self.number}"


class Floor(NamedTuple):
    """A card in a house. A basement is played as a value below zero."""

    colour: str
    number: int
    played_as: int

    @property
    def card(self) -> Card:
        return Card(self.colour, self.number)

    def __str__(self) -> str:
        if self.played_as == self.number:
            return str(self.card)
        return f"{self.card} as {value_name(self.played_as)}"


class Wolf(NamedTuple):
    """A wolf that has moved in."""

    owner: int
    value: int


class House(NamedTuple):
    """Floors from the bottom, and who lives there. `colour` is `None` while all are white."""

    colour: str | None
    floors: tuple[Floor, ...]
    wolves: tuple[Wolf, ...] = ()
    pig: int | None = None


EMPTY_PLOT = House(None, ())
# This stands in a move that uses no card, so that `move.card` needs no check.
NO_CARD = Card("", 0)


def value_name(value: int) -> str:
    """A floor's value as the cards print it: `5`, or `B2` for −2."""
    return f"B{-value}" if value < 0 else str(value)


def read_value(text: str) -> int:
    """Undo `value_name`."""
    return int(text.lower().replace("b", "-"))


@cache
def all_cards(highest: int) -> tuple[Card, ...]:
    return tuple(sorted(Card(c, number) for c in COLOURS for number in range(1, highest + 1)))


def in_order(piles: Iterable[Iterable[Card]]) -> tuple[tuple[Card, ...], ...]:
    """Each seat's cards, sorted, so that the order of a hand tells nothing."""
    return tuple([tuple(sorted(pile)) for pile in piles])


@cache
def colours_left(built: tuple[str | None, ...], each: int) -> tuple[str, ...]:
    """The colours of which fewer houses than `each` are built."""
    return tuple(colour for colour in HOUSE_COLOURS if built.count(colour) < each)


@cache
def places_by_colour(
    built: tuple[str | None, ...], each: int, max_houses: int
) -> dict[str, tuple[list[int], bool]]:
    """For a card of each colour: which of these houses it fits, and whether it may start one."""
    free = (WHITE, *colours_left(built, each))
    takes = [(colour, WHITE) if colour else free for colour in built]
    return {
        colour: (
            [index for index, colours in enumerate(takes) if colour in colours],
            colour in free and len(built) < max_houses,
        )
        for colour in COLOURS
    }


@cache
def _floor(card: Card, value: int) -> Floor:
    return Floor(*card, value)


def built_on(house: House, move: Move) -> House:
    """The house with one more floor. Its first coloured card gives it its colour."""
    colour, floors, wolves, pig = house
    floor = _floor(move.card, move.value)
    if floor.colour != WHITE:
        colour = floor.colour
    floors = (floor, *floors) if move.kind == "under" else (*floors, floor)
    return House(colour, floors, wolves, pig)


# The moves.


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """One decision. `value` is what the card is played as, or the wolf's worth.

    `plot` counts houses along the street: 0 is house A.
    """

    text: str
    kind: str
    card: Card = NO_CARD
    value: int = 0
    plot: int = -1

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


@cache
def spelled(kind: str, card: Card = NO_CARD, value: int = 0, plot: int = -1) -> Move:
    """A move of one of these kinds, with its text."""
    floor, house = Floor(*card, value), f"house {LETTERS[plot]}"
    texts = {
        "start": f"start {floor}",
        "top": f"build {floor} on {house}",
        "under": f"build {floor} under {house}",
        "discard": f"discard {card}",
        "wolf": f"wolf {value} to {house}",
        "no wolf": "no wolf",
        "pass": f"pass {card}",
        "pig": f"pig to {house}",
    }
    return Move(texts[kind], kind, card, value, plot)


#: The moves of one card: its builds, its ways to start a house, and its discard. For each plot, the
#: builds are each of its values with the moves that put it on top and beneath.
Uses = tuple[list[list[tuple[int, Move, Move]]], list[Move], Move]


@lru_cache(maxsize=1024)
def uses_of(card: Card, values: tuple[int, ...], plots: int) -> Uses:
    builds = [
        [(v, spelled("top", card, v, plot), spelled("under", card, v, plot)) for v in values]
        for plot in range(plots)
    ]
    return builds, [spelled("start", card, v) for v in values], spelled("discard", card)


# The steps of a turn.


class Step(NamedTuple):
    """Something still to happen in this turn, and the id of the pig or the power that caused it.

    A turn is an agenda of steps. A pig puts more steps at its front, so nothing else has to
    remember where play was interrupted. For passing, the `cause` is the side.
    """

    kind: str
    seat: int
    cause: str = ""
    #: For a power, where its card was built.
    plot: int | None = None


#: Each kind of step at which a seat decides, and what it must do.
DECISIONS = {
    "act": "build with a card or discard one",
    "wolf": "move a wolf in, or play 'no wolf'",
    "pass": "pick a card to pass",
    "shed": "discard down to the hand size",
    "drop": "discard a card",
    "token": "choose a house for the pig",
    "choose": "choose one of the options",
}
#: These steps play themselves: drawing up to the hand size, drawing one card, the effect of a pig
#: or of a power, and handing over the cards that were picked for passing.
AUTOMATIC = ("draw", "extra card", "effect", "power", "arrive")


@cache
def new_turn(seat: int) -> tuple[Step, ...]:
    return (Step("act", seat), Step("draw", seat))


@cache
def wolf_step(seat: int) -> Step:
    return Step("wolf", seat)


# The inspection.


class Verdict(NamedTuple):
    """A house, and what the pigs would say of it."""

    colour: str | None
    floors: tuple[Floor, ...]
    wolves: tuple[Wolf, ...]
    pig: int | None
    owner: int
    plot: int
    height: int
    stands: bool
    tallest: bool

    @property
    def house(self) -> House:
        return House(self.colour, self.floors, self.wolves, self.pig)


class Seat(NamedTuple):
    """What everyone sees of a seat: its houses, its waiting wolves, and all the `street`."""

    number: int
    houses: tuple[Verdict, ...]
    waiting: tuple[int, ...]
    street: tuple[Verdict, ...]


class Award(NamedTuple):
    """Points for a seat. If a house earns them it has its `plot`, and a wolf its index there."""

    seat: int
    source: str
    points: int
    plot: int | None = None
    wolf: int | None = None
