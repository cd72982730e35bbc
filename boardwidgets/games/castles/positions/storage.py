"""A position as plain JSON data, and back."""

from functools import partial
from typing import Any

from boardwidgets.core import schema
from boardwidgets.core.chance import LUCK_LIMIT
from boardwidgets.core.schema import boolean, list_of, optional, row, text, whole

from ..building.layout import BareCastle, layout_of
from ..model.pieces import FaceDown, Offer, Reward
from ..model.position import Position
from ..model.rules import MAX_CARDS, MAX_CORRIDORS, MAX_PLAYERS, MAX_TILES, Rules, components
from ..tiles.rooms import SIZES
from ..tiles.tile import Placement
from .checks import build, number

VERSION = 1

COUNT = whole(0, LUCK_LIMIT - 1)
_SIGNED = whole(-(10**9), 10**9)
_by_seat = partial(list_of, max_length=MAX_PLAYERS, each="seat")
_by_size = partial(list_of, length=len(SIZES))
_pile = partial(list_of, max_length=MAX_TILES)
PLACEMENTS = _pile(row(Placement, text, _SIGNED, _SIGNED, _SIGNED), each="tile")
_REWARD = row(Reward, text, COUNT)
_FACE_DOWN = _pile(row(FaceDown, text, optional(COUNT)))
_ROOM_CARDS = list_of(COUNT, max_length=MAX_CARDS * len(SIZES))

# Each field of a state but its game, and how to read it.
_FIELDS: dict[str, schema.Reader[Any]] = {
    "phase": text,
    "player": optional(COUNT),
    "turn": COUNT,
    "round": COUNT,
    "builder": COUNT,
    "castles": _by_seat(PLACEMENTS),
    "money": _by_seat(COUNT),
    "market": _pile(row(Offer, text, optional(COUNT), COUNT)),
    "hallways": COUNT,
    "stairs": COUNT,
    "favours": _pile(text),
    "earned": _by_seat(_pile(row(lambda *pair: pair, _REWARD, _SIGNED))),
    "hand": optional(text),
    "reward": optional(_REWARD),
    "pending": _pile(_REWARD),
    "looking": optional(lambda stack: stack if isinstance(stack, str) else COUNT(stack)),
    "lays_left": COUNT,
    "corridors_taken": COUNT,
    "food_turn": boolean,
    "downstairs_used": boolean,
    "bonus": _by_seat(_pile(text)),
    "drawn": _pile(text),
    "bonus_deck": _FACE_DOWN,
    "laid": _FACE_DOWN,
    "cards": _ROOM_CARDS,
    "cards_aside": _ROOM_CARDS,
    "stacks": _by_size(_pile(text)),
    "boxed": _by_size(_pile(text)),
    "luck": COUNT,
}
# What a field holds if the data lacks it. It is written only if it holds something else.
_DEFAULTS = {"downstairs_used": False}
_POSITION = schema.fields({"version": COUNT} | _FIELDS, defaults=_DEFAULTS)


def to_data(state: Position) -> dict[str, Any]:
    data = {"version": VERSION} | {name: _lists(getattr(state, name)) for name in _FIELDS}
    return {name: value for name, value in data.items() if (name, value) not in _DEFAULTS.items()}


def _lists(value: Any) -> Any:
    if isinstance(value, BareCastle):
        return list(map(list, layout_of(value).built))
    return [_lists(item) for item in value] if isinstance(value, tuple) else value


def from_data(rules: Rules, data: Any) -> dict[str, Any]:
    """A state's fields, with layouts as castles. `check` sees whether they fit together."""
    schema.check_version(data, VERSION, "position")
    values = schema.read(_POSITION, data, "position")
    del values["version"]
    # Building a huge castle is slow, so its tiles are counted first.
    tiles_in_box = len(rules.rooms) + 2 * MAX_CORRIDORS
    number("The number of tiles built", sum(map(len, values["castles"])), 0, tiles_in_box)
    castles = enumerate(values["castles"])
    return values | {"castles": [build(components(rules).foyer(s), tiles) for s, tiles in castles]}
