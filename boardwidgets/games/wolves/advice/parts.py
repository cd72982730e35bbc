"""The cards that each seat was dealt or drew, for `study.parts()`."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..model.pieces import Card
from ..model.position import Position


def part_uses(states: Sequence[Position], moves: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """A card counts for its first holder. Chance chose that seat, whereas a seat chooses a pass."""
    holders: dict[Card, int] = {}
    for state in states:
        for seat, hand in enumerate(state.hands):
            for card in hand:
                holders.setdefault(card, seat)
    for card, seat in holders.items():
        yield {
            "seat": seat,
            "part": str(card),
            "kind": card.colour,
            "colour": card.colour,
            "number": card.number,
        }
