"""A position as readable JSON data, and back."""

from typing import Any

from boardwidgets.core import schema
from boardwidgets.core.chance import LUCK_LIMIT
from boardwidgets.core.schema import Reader, list_of, optional, text, whole

from ..model.position import Position, Step
from ..model.rules import MAX_POINTS, Rules
from .notation import house_text, pile_text, read_cards, read_deck, read_house

_VERSION = 1
_MAX_ITEMS = 100


def to_data(state: Position) -> dict[str, Any]:
    return {
        "version": _VERSION,
        "player": state.player,
        "turn": state.turn,
        "active": state.active,
        "turns_left": state.turns_left,
        "agenda": [list(step) for step in state.agenda],
        "hands": [pile_text(hand) for hand in state.hands],
        "houses": [[house_text(house) for house in owned] for owned in state.houses],
        "waiting": [list(wolves) for wolves in state.waiting],
        "deck": pile_text(state.deck),
        "discards": pile_text(state.discards),
        "pigs": list(state.pigs),
        "tokens": list(state.tokens),
        "hand_size": state.hand_size,
        "passing": pile_text(state.passing),
        "passed": [pile_text(cards) for cards in state.passed],
        "luck": state.luck,
    }


def from_data(game: Rules, data: Any) -> dict[str, Any]:
    """A position's fields. `check` sees whether they fit together."""
    schema.check_version(data, _VERSION, "position")
    players = game.players
    seat, number = whole(0, players - 1), whole(0, LUCK_LIMIT)
    hand = _sorted(read_cards)
    values = _sorted(list_of(whole(0, MAX_POINTS), max_length=_MAX_ITEMS))
    readers: dict[str, Reader[Any]] = {
        "player": optional(seat),
        "turn": number,
        "active": seat,
        "turns_left": optional(number),
        "agenda": list_of(schema.row(Step, text, seat, text), max_length=_MAX_ITEMS),
        "hands": list_of(hand, length=players),
        "houses": list_of(list_of(read_house, max_length=_MAX_ITEMS), length=players),
        "waiting": list_of(values, length=players),
        "deck": read_deck,
        "discards": read_cards,
        "pigs": list_of(text, max_length=_MAX_ITEMS),
        "tokens": values,
        "hand_size": number,
        "passing": hand,
        "passed": list_of(hand, length=players),
        "luck": number,
    }
    stored = schema.read(schema.fields({"version": number} | readers), data, "position")
    return {name: stored[name] for name in readers}


def _sorted(reader: Reader[tuple[Any, ...]]) -> Reader[tuple[Any, ...]]:
    return lambda data: tuple(sorted(reader(data)))
