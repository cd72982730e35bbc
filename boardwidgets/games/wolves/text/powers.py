"""What is special about a card, in words."""

from functools import lru_cache
from typing import NamedTuple

from boardwidgets.core import counted, signed

from ..engine.houses import one_floor_house
from ..model.pieces import WHITE, Card, value_name
from ..model.rules import Rules
from .sentences import full_value_name


class Power(NamedTuple):
    """One power: as the card prints it, and as the rest of a sentence that starts "It"."""

    label: str
    meaning: str


@lru_cache(maxsize=256)
def powers(game: Rules, number: int) -> tuple[Power, ...]:
    found = []
    for value in game.values(number)[1:]:
        other = full_value_name(value) + (", under a house" if value < 0 else "")
        found.append(Power(f"or {value_name(value)}", f"can also be played as {other}"))
    alone = one_floor_house(Card(WHITE, number), number)
    if (height := game.height(alone, at_end=True)) > 1:
        when = (
            "while it is on top" if game.height(alone) == height else "if it is on top at the end"
        )
        found.append(Power(f"{height} high", f"counts as {counted(height, 'floor')} {when}"))
    if points := game.top_points(alone):
        meaning = f"scores {signed(points)} if it ends on top of a standing house"
        found.append(Power(signed(points), meaning))
    return tuple(found)


def card_notes(card: Card, its_powers: tuple[Power, ...]) -> tuple[str, ...]:
    """Where a card fits, and what it can do."""
    houses = "a house of any colour" if card.colour == WHITE else f"a {card.colour} or white house"
    fits = f"It starts a house, or goes on a lower number in {houses}."
    return (fits, *(f"It {power.meaning}." for power in its_powers))
