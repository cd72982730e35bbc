"""Checks on the arguments that the analyses share, and their limits."""

import operator
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from ..bots.search import resolve
from ..bots.simple import BotLike, name_of
from ..core import Game, State, brief
from ..matches.match import rules_of
from ..matches.referee import HUMAN, seat_list

MAX_GAMES = 1_000_000

#: With fewer, not even a unanimous result is beyond chance at the 5% level.
MIN_SEEDS = 6

#: One bot, a list of bots, or a dict from names to bots.
Bots = BotLike | Sequence[BotLike] | Mapping[str, BotLike]


def check_count(name: str, value: Any, minimum: int = 1, maximum: int = MAX_GAMES) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} is a whole number, not {brief(value)}.")
    if not minimum <= value <= maximum:
        raise ValueError(f"{name} must be from {minimum} to {maximum:,}, not {brief(value)}.")
    return operator.index(value)


def game_only(game: Any) -> Game:
    """The game, with a clear error for a state or anything else."""
    if isinstance(game, State):
        raise TypeError(
            "This takes a game, not a state. Pass state.game, or use bw.rank_moves(state)."
        )
    return rules_of(game)


def check_bot(bot: Any) -> BotLike:
    """The bot, if it can play unattended, and each game can have a copy of its own."""
    if isinstance(bot, str) and bot == HUMAN:
        raise ValueError("Only bots play here. To study people's games, use bw.load_study(folder).")
    resolve(bot)
    try:
        deepcopy(bot)
    except Exception as error:
        raise TypeError(
            f"Each game gets its own copy of a bot, but {name_of(bot)!r} cannot be copied: "
            f"{error}. Give it a __deepcopy__ method, or wrap it in a function."
        ) from error
    checked: BotLike = bot
    return checked


def named_bots(bots: Any, players: int | None = None) -> list[tuple[str, BotLike]]:
    """The bots of a `seat_list` or of a dict, with their names. Unlike bots never share one."""
    given = seat_list(list(bots.values()) if isinstance(bots, Mapping) else bots, players)
    checked = list(map(check_bot, given))
    if isinstance(bots, Mapping):
        for name in bots:
            if not isinstance(name, str):
                raise TypeError(f"A bot's name is text, not {brief(name)}.")
        return list(zip(bots, checked, strict=True))
    named: list[tuple[str, BotLike]] = []
    for bot in checked:
        name, copy = name_of(bot), 1
        while any(name == taken and resolve(bot) != resolve(other) for taken, other in named):
            copy += 1
            name = f"{name_of(bot)} #{copy}"
        named.append((name, bot))
    return named
