"""A position as plain JSON data, and back."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from boardwidgets.core import IllegalMove, RecordError, RuleError, brief

from ..castle import Castle
from ..model.pieces import Buried, Offer, Reward
from ..tiles.tile import Placement
from .checks import MAX_TILES

if TYPE_CHECKING:
    from ..model.rules import Rules
    from ..state import CastlesState

VERSION = 1

Reader = Callable[[Any], Any]


def _plain(*types: type) -> Reader:
    def read(data: Any) -> Any:
        if type(data) not in types:
            raise ValueError(data)
        return data

    return read


def _many(item: Reader) -> Reader:
    return lambda data: tuple(map(item, _plain(list)(data)))


def _row(make: Callable[..., Any], *columns: Reader) -> Reader:
    def read(data: Any) -> Any:
        if len(_plain(list)(data)) != len(columns):
            raise ValueError(data)
        return make(*(column(item) for column, item in zip(columns, data, strict=True)))

    return read


_INT, _TEXT, _INT_OR_NONE = _plain(int), _plain(str), _plain(int, type(None))
_REWARD = _row(Reward, _TEXT, _INT)
_PILES = _many(_many(_TEXT))
_BURIED = _many(_row(Buried, _TEXT, _INT_OR_NONE))

# Each field of a state but its game, and how to read it.
_FIELDS: dict[str, Reader] = {
    "phase": _TEXT,
    "player": _INT_OR_NONE,
    "turn": _INT,
    "round": _INT,
    "builder": _INT,
    "castles": _many(_many(_row(Placement, _TEXT, _INT, _INT, _INT))),
    "money": _many(_INT),
    "market": _many(_row(Offer, _TEXT, _INT_OR_NONE, _INT)),
    "hallways": _INT,
    "stairs": _INT,
    "favours": _many(_TEXT),
    "earned": _many(_many(_row(lambda *pair: pair, _REWARD, _INT))),
    "hand": _plain(str, type(None)),
    "reward": lambda data: None if data is None else _REWARD(data),
    "pending": _many(_REWARD),
    "looking": _INT_OR_NONE,
    "lays_left": _INT,
    "corridors_taken": _INT,
    "food_turn": _plain(bool),
    "bonus": _PILES,
    "drawn": _many(_TEXT),
    "bonus_deck": _BURIED,
    "laid": _BURIED,
    "cards": _many(_INT),
    "cards_aside": _many(_INT),
    "stacks": _PILES,
    "boxed": _PILES,
    "luck": _INT,
}


def to_data(state: CastlesState) -> dict[str, Any]:
    return {"version": VERSION} | {name: _lists(getattr(state, name)) for name in _FIELDS}


def _lists(value: Any) -> Any:
    if isinstance(value, Castle):
        return [list(tile.placement) for tile in value.tiles[1:]]
    return [_lists(item) for item in value] if isinstance(value, tuple) else value


def read_fields(rules: Rules, data: Any) -> dict[str, Any]:
    """A state's fields, each of the right type. `checks` sees whether they fit together."""
    if not isinstance(data, dict):
        raise RecordError(f"A position is a dictionary from to_data(), not {brief(data)}.")
    version = data.get("version")
    if type(version) is int and version > VERSION:
        raise RecordError(f"The position is of a newer version, {version}. Upgrade boardwidgets.")
    if type(version) is not int or version != VERSION:
        raise RecordError(f"The position is damaged: its version is {brief(version)}.")
    if strange := [name for name in data if name not in _FIELDS and name != "version"]:
        raise RecordError(f"The position is damaged: it has an unknown field {brief(strange[0])}.")
    values = {}
    for name, read in _FIELDS.items():
        if name not in data:
            raise RecordError(f"The position is damaged: it lacks {name!r}.")
        try:
            values[name] = read(data[name])
        except ValueError as error:
            fault = f"{name!r} cannot hold {brief(error.args[0])}"
            raise RecordError(f"The position is damaged: {fault}.") from None
    if len(values["castles"]) != rules.players:
        raise RuleError(f"castles has {len(values['castles'])} seats, not {rules.players}.")
    values["castles"] = tuple(build(rules, s, tiles) for s, tiles in enumerate(values["castles"]))
    return values


def build(rules: Rules, seat: int, placements: tuple[Placement, ...]) -> Castle:
    """A seat's castle, with each placement checked under these rules."""
    if len(placements) > MAX_TILES:
        raise RuleError(f"Seat {seat}'s castle has more than {MAX_TILES} tiles.")
    castle = rules._new_castle()._seated(seat)
    for number, placement in enumerate(placements, 1):
        try:
            castle = castle.place(*placement)
        except IllegalMove as error:
            raise RuleError(f"Seat {seat}'s castle, tile {number}: {error}") from None
    return castle
