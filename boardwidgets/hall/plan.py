"""What a call of `host` asks for: which game each table plays, and who sits there."""

import dataclasses
import json
import zlib
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.arguments import check_bot, check_count, game_only
from ..bots.base import BotLike, name_of
from ..core import Game
from ..matches.table import HUMAN, Referee, seat_list

MAX_TABLES = 100


class Variant(NamedTuple):
    name: str
    game: Game
    seats: list[BotLike]

    def to_data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "game": type(self.game).__name__,
            "rules": self.game.to_rules(),
            "seats": [name_of(seat) for seat in self.seats],
        }

    def default_rules(self) -> list[str]:
        """The rules that the call leaves to the game's code."""
        return [
            rule.name
            for rule in dataclasses.fields(self.game)
            if getattr(self.game, rule.name)
            == (rule.default_factory() if callable(rule.default_factory) else rule.default)
        ]


class Plan(NamedTuple):
    """The variants take turns round the tables. Each run of them shares its deals."""

    variants: list[Variant]
    tables: int

    def variant_at(self, table: int) -> Variant:
        return self.variants[table % len(self.variants)]

    @property
    def title(self) -> str:
        return " and ".join(dict.fromkeys(type(each.game).__name__ for each in self.variants))

    def default_folder(self) -> Path:
        """The same for the same call, and another one when a rule is changed."""
        asked = json.dumps([self.tables, *(variant.to_data() for variant in self.variants)])
        game = type(self.variants[0].game).__name__
        return Path("playtests", f"{game}-{zlib.crc32(asked.encode()):08x}")


def make_plan(game: Any, seats: Any, tables: Any) -> Plan:
    named = game if isinstance(game, Mapping) else {type(game).__name__: game}
    if not named:
        raise ValueError("The dict of variants is empty. Give it a name and a game for each.")
    variants = [_variant(str(name), game_only(each), seats) for name, each in named.items()]
    count = check_count("tables", len(variants) if tables is None else tables, 1, MAX_TABLES)
    if count < len(variants):
        raise ValueError(f"{len(variants)} variants need {len(variants)} tables, not {count}.")
    return Plan(variants, count)


def _variant(name: str, game: Game, seats: Any) -> Variant:
    listed = seat_list(seats, game.players)
    if not Referee(listed, game.players, None).humans:
        raise ValueError(f"seats has no {HUMAN!r}. To let bots play alone, use bw.simulate.")
    # Each table copies its bots, so one that cannot be copied must fail here.
    return Variant(name, game, deepcopy([s if s == HUMAN else check_bot(s) for s in listed]))
