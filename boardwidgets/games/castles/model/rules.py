"""Every number and house ruling of the game, and their checks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from boardwidgets.core import Game, RuleError, added_rule, brief, schema, unknown
from boardwidgets.core.schema import list_of, read_argument, whole

from ..tiles.room_table import room_table, rooms_code
from ..tiles.rooms import COLUMNS, MAX_POINTS, MAX_ROOMS, ROOMS, SIZES, TYPES, Room, as_text
from .components import Components
from .goals import BONUS_CARDS, FAVOURS

MAX_PLAYERS = 4
MAX_MARKS = 10**9
MAX_CORRIDORS = 100
MAX_CARDS = 1000
# Every room, hallway and stairs that a game can have.
MAX_TILES = MAX_ROOMS + 2 * MAX_CORRIDORS
TIE_BREAKS = ("area", "money")

#: A rule's values for 1, 2, 3 and 4 players. One value given alone stands for all four.
ByPlayers = tuple[int, ...]
FlagByPlayers = tuple[bool, ...]

_STORED_ROOM = schema.fields(dict.fromkeys(COLUMNS, schema.anything))
_PRICES = (15000, 10000, 8000, 6000, 4000)


@dataclass(frozen=True, repr=False)
class Rules(Game):
    """The fields of `Castles`. docs/castles.md explains each."""

    players: int = 3

    # Setting up.
    rooms: tuple[Room, ...] = ROOMS
    small_stack: ByPlayers = (7, 5, 7, 9)
    large_stack: ByPlayers = (5, 4, 5, 6)
    hallways: ByPlayers = (7, 5, 7, 9)
    stairs: ByPlayers = (5, 4, 5, 6)
    room_cards: ByPlayers = (33, 22, 33, 44)
    cards_per_size: int = 5
    favours: ByPlayers = (0, 2, 3, 4)
    starting_scores: tuple[int, ...] = (0, 1, 2, 3)
    starting_money: int = 15000
    bonus_cards_dealt: int = 3
    bonus_cards_kept: int = 2
    market_before_discard: bool = added_rule(True, before=False, correction=True)

    # A round.
    prices: tuple[tuple[int, ...], ...] = (
        (2000, 4000, 6000),
        _PRICES,
        (*_PRICES, 2000),
        (*_PRICES, 2000, 1000),
    )
    builder_sets_prices: FlagByPlayers = (False, True, True, True)
    unsold_rooms_leave: FlagByPlayers = (True, False, False, False)
    unsold_marks: int = 1000
    dearest_prices_stay_empty: bool = True
    marks_help_to_pay: bool = True
    corridor_price: int = 3000
    pass_money: int = 5000
    last_market_reshuffles: bool = added_rule(True, before=False, correction=True)
    max_rounds: int = 60
    money_is_public: bool = True

    # Placing.
    stairs_connect_to_stairs: bool = False
    touch_across_levels: bool = True

    # Rewards.
    activity_points: int = 5
    outdoor_money: int = 10000
    sleeping_rooms: int = 2
    utility_cards: int = 2
    corridors_per_turn: int = 1
    downstairs_per_reward: int = 2
    choose_reward_order: bool = True
    food_turn_comes_last: bool = True
    food_turn_pays_builder: bool = True
    downstairs_corridor_counts: bool = True
    downstairs_once_a_turn: bool = field(default=False, kw_only=True)
    sleeping_lays_corridors: bool = field(default=False, kw_only=True)

    # Final scoring.
    favour_points: tuple[int, ...] = (8, 4, 2, 1)
    favour_ties_share: bool = True
    favour_minimum: int = 1
    type_card_points: tuple[int, ...] = (2, 2, 3, 2, 2, 3, 1, 2)
    size_card_points: tuple[int, ...] = (2, 2, 2, 2, 2, 3, 3, 3, 3, 3)
    all_sizes_card_points: int = 8
    all_types_card_points: int = 7
    stairs_card_points: int = 2
    hallway_card_points: int = 1
    square_card_points: int = 1
    round_card_points: int = 1
    entrances_card_per_point: int = 2
    completed_card_per_point: int = 2
    money_card_per_point: int = 5000
    size_goals_count_corridors: bool = False
    type_goals_count_corridors: bool = True
    entrance_goals_count_corridors: bool = False
    empty_stack_points: int = 2
    marks_per_point: int = 10000
    tie_breaks: tuple[str, ...] = TIE_BREAKS

    def __post_init__(self) -> None:
        read_argument(whole(1, MAX_PLAYERS), self.players, "players")
        table = room_table(self.rooms)
        super().__post_init__()
        object.__setattr__(self, "rooms", table.rooms)
        for rule in fields(Rules):
            if check := _CHECKS.get(str(rule.type)):
                object.__setattr__(self, rule.name, check(rule.name, getattr(self, rule.name)))
        self._check_together()

    def _check_together(self) -> None:
        if max(self.room_cards) > self.cards_per_size * len(SIZES):
            raise RuleError(
                f"room_cards asks for {max(self.room_cards)} cards, but cards_per_size="
                f"{self.cards_per_size} makes only {self.cards_per_size * len(SIZES)}."
            )
        if self.bonus_cards_kept > self.bonus_cards_dealt:
            raise RuleError(
                f"bonus_cards_kept is {self.bonus_cards_kept}, "
                f"but bonus_cards_dealt is only {self.bonus_cards_dealt}."
            )
        if self.bonus_cards_dealt * self.players > len(BONUS_CARDS):
            raise RuleError(
                f"bonus_cards_dealt is {self.bonus_cards_dealt}, "
                f"but {self.players} players share {len(BONUS_CARDS)} cards."
            )

    def __repr__(self) -> str:
        changed = [
            f"{f.name}={rooms_code(value) if f.name == 'rooms' else repr(value)}"
            for f in fields(self)
            if (value := getattr(self, f.name)) != f.default or f.name == "players"
        ]
        return f"bw.{type(self).__name__}({', '.join(changed)})"

    def to_rules(self) -> dict[str, Any]:
        rules = super().to_rules()
        del rules["rooms"]  # The long table goes last.
        return rules | {"rooms": [room.to_data() for room in self.rooms]}

    @classmethod
    def from_rules(cls, rules: Mapping[str, Any]) -> Self:
        if isinstance(rules, Mapping) and "rooms" in rules:
            rows = read_argument(
                list_of(_STORED_ROOM, max_length=MAX_ROOMS), rules["rooms"], "rooms"
            )
            rules = {**rules, "rooms": [Room(**row) for row in rows]}
        return super().from_rules(rules)

    @cached_property
    def _components(self) -> Components:
        return Components(self)


#: The rules that hold a value for each number of players.
BY_PLAYERS = {"prices", *(f.name for f in fields(Rules) if str(f.type).endswith("ByPlayers"))}


def components(rules: Rules) -> Components:
    return rules._components


# The minimum and the maximum of each number, where that is not 0 and MAX_POINTS.
_LIMITS = {
    **dict.fromkeys(("starting_money", "pass_money", "outdoor_money"), (0, MAX_MARKS)),
    **dict.fromkeys(("prices", "corridor_price", "unsold_marks"), (0, MAX_MARKS)),
    **dict.fromkeys(("marks_per_point", "money_card_per_point"), (1, MAX_MARKS)),
    **dict.fromkeys(("room_cards", "cards_per_size", "downstairs_per_reward"), (1, MAX_CARDS)),
    **dict.fromkeys(("entrances_card_per_point", "completed_card_per_point"), (1, MAX_POINTS)),
    **dict.fromkeys(("hallways", "stairs"), (0, MAX_CORRIDORS)),
    "favours": (0, len(FAVOURS) - 1),
    "max_rounds": (1, 200),
    "starting_scores": (-MAX_POINTS, MAX_POINTS),
    "utility_cards": (0, len(BONUS_CARDS)),
}
# What each number in a list stands for.
_ITEMS = {
    "starting_scores": tuple(f"seat {seat}" for seat in range(MAX_PLAYERS)),
    "favour_points": ("first", "second", "third", "fourth"),
    "type_card_points": TYPES,
    "size_card_points": tuple(map(str, SIZES)),
}
_MAX_PRICES = _MAX_TIE_BREAKS = 12
_READERS = {name: whole(*limits) for name, limits in _LIMITS.items()}
_POINTS = whole(0, MAX_POINTS)


def _number(name: str, value: Any) -> int:
    return read_argument(_READERS.get(name, _POINTS), value, name)


def _numbers(name: str, value: Any) -> tuple[int, ...]:
    items = _ITEMS[name]
    if not isinstance(value, tuple) or len(value) != len(items):
        wanted = f"{len(items)} numbers ({', '.join(items)})"
        raise RuleError(f"{name} must be {wanted}, not {brief(value)}.")
    return tuple(_number(name, item) for item in value)


def _for_each_count(name: str, value: Any) -> tuple[Any, ...]:
    if isinstance(value, int):
        return (value,) * MAX_PLAYERS
    if not isinstance(value, tuple) or len(value) != MAX_PLAYERS:
        wanted = "one value, or four: for 1, 2, 3 and 4 players"
        raise RuleError(f"{name} must be {wanted}, not {brief(value)}.")
    return value


def _by_players(name: str, value: Any) -> ByPlayers:
    return tuple(_number(name, item) for item in _for_each_count(name, value))


def _flag_by_players(name: str, value: Any) -> FlagByPlayers:
    return tuple(read_argument(schema.boolean, flag, name) for flag in _for_each_count(name, value))


def _prices(name: str, value: Any) -> tuple[tuple[int, ...], ...]:
    if isinstance(value, tuple) and not any(isinstance(item, tuple) for item in value):
        value = (value,) * MAX_PLAYERS
    for prices in _for_each_count(name, value):
        if not isinstance(prices, tuple) or not 1 <= len(prices) <= _MAX_PRICES:
            raise RuleError(f"{name} takes 1 to {_MAX_PRICES} prices, not {brief(prices)}.")
        if len({_number(name, price) for price in prices}) < len(prices):
            raise RuleError(f"{name} lists a price twice: {brief(prices)}.")
    return tuple(value)


def _tie_breaks(name: str, value: Any) -> tuple[str, ...]:
    if not isinstance(value, tuple) or len(value) > _MAX_TIE_BREAKS:
        raise RuleError(f"{name} must be a short list, such as {TIE_BREAKS}, not {brief(value)}.")
    for item in value:
        if item not in TIE_BREAKS:
            raise RuleError(f"{name}: {unknown('tie-break', as_text(item), TIE_BREAKS)}")
    return value


# By a field's annotation.
_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "int": _number,
    "tuple[int, ...]": _numbers,
    "ByPlayers": _by_players,
    "FlagByPlayers": _flag_by_players,
    "tuple[tuple[int, ...], ...]": _prices,
    "tuple[str, ...]": _tie_breaks,
}
