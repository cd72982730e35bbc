"""A position as plain JSON data, and back."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from boardwidgets.core import schema
from boardwidgets.core.schema import boolean, list_of, optional, row, text, whole
from boardwidgets.games.common import check_number, reading_position

from ..castle import COUNT, PLACEMENTS, Castle, build
from ..model.pieces import MAX_CARDS, MAX_PLAYERS, FaceDown, Offer, Reward
from ..tiles.rooms import MAX_CORRIDORS, MAX_TILES, SIZES
from .checks import check

if TYPE_CHECKING:
    from ..rules import Castles, CastlesState


VERSION = 1

_SIGNED = whole(-(10**9), 10**9)
_each_seat = partial(list_of, max_length=MAX_PLAYERS, each="seat")
_each_size = partial(list_of, length=len(SIZES))
_pile = partial(list_of, max_length=MAX_TILES)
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
    "castles": _each_seat(PLACEMENTS),
    "money": _each_seat(COUNT),
    "market": _pile(row(Offer, text, optional(COUNT), COUNT)),
    "hallways": COUNT,
    "stairs": COUNT,
    "favours": _pile(text),
    "earned": _each_seat(_pile(row(lambda *pair: pair, _REWARD, _SIGNED))),
    "hand": optional(text),
    "reward": optional(_REWARD),
    "pending": _pile(_REWARD),
    "looking": optional(lambda stack: stack if isinstance(stack, str) else COUNT(stack)),
    "lays_left": COUNT,
    "corridors_taken": COUNT,
    "food_turn": boolean,
    "downstairs_used": boolean,
    "bonus": _each_seat(_pile(text)),
    "drawn": _pile(text),
    "bonus_deck": _FACE_DOWN,
    "laid": _FACE_DOWN,
    "cards": _ROOM_CARDS,
    "cards_aside": _ROOM_CARDS,
    "stacks": _each_size(_pile(text)),
    "boxed": _each_size(_pile(text)),
    "luck": COUNT,
}
_POSITION = schema.fields({"version": COUNT} | _FIELDS, defaults={"downstairs_used": False})


def position_data(state: CastlesState) -> dict[str, Any]:
    return {"version": VERSION} | {name: _lists(getattr(state, name)) for name in _FIELDS}


def _lists(value: Any) -> Any:
    if isinstance(value, Castle):
        return list(map(list, value._built))
    return [_lists(item) for item in value] if isinstance(value, tuple) else value


def read_position(game: Castles, data: Any) -> CastlesState:
    """Undo `position_data`, checking everything."""
    schema.check_version(data, VERSION, "position")
    values = schema.read(_POSITION, data, "position")
    del values["version"]
    with reading_position():
        # Building a huge castle is slow, so its tiles are counted first.
        tiles_in_box = len(game.rooms) + 2 * MAX_CORRIDORS
        check_number("The number of tiles built", sum(map(len, values["castles"])), 0, tiles_in_box)
        foyers = map(game._components.foyer, range(MAX_PLAYERS))
        values["castles"] = tuple(map(build, foyers, values["castles"]))
        return check(game.start(0).replace(**values))
