"""The cards, wolves and houses, and what they are called."""

from functools import cache
from typing import NamedTuple

WHITE = "white"
HOUSE_COLOURS = ("red", "green", "yellow")
COLOURS = (*HOUSE_COLOURS, WHITE)

#: Each pig card, and what a sentence calls it.
PIGS = {
    "left": "the pass-left pig",
    "right": "the pass-right pig",
    "wolves": "the wolves’ pig",
    "poki": "Poki",
    "smoox": "Smoox",
}

#: Houses are lettered along the whole street, so a letter also tells whose a house is.
LETTERS = "ABCDEFGHIJKLMNOP"

#: The deepest basement, which makes room for more wolves.
B3 = -3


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


@cache
def all_cards(highest: int) -> tuple[Card, ...]:
    """Every floor card, in the order in which a hand is held."""
    return tuple(sorted(Card(c, number) for c in COLOURS for number in range(1, highest + 1)))


def value_name(value: int) -> str:
    """A floor's value as the cards print it: `5`, or `B2` for −2."""
    return f"B{-value}" if value < 0 else str(value)


def read_value(text: str) -> int:
    """Undo `value_name`."""
    return int(text.lower().replace("b", "-"))


# The ids that tie together the drawing, the ledger and the controls.

DISCARD_ID = "discard-pile"


def card_id(card: Card) -> str:
    return f"{card.colour}-{card.number}"


def house_id(plot: int) -> str:
    return f"house-{LETTERS[plot]}"


def wolf_id(plot: int, index: int) -> str:
    return f"wolf-{LETTERS[plot]}{index + 1}"


def waiting_id(seat: int, index: int) -> str:
    return f"waiting-wolf-{seat}-{index}"


def pig_id(plot: int) -> str:
    return f"pig-{LETTERS[plot]}"
