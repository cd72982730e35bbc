"""Bots by name."""

import random
import re
from collections.abc import Callable
from typing import Any

from ..core import brief, unknown
from .base import BotLike, BuiltIn
from .search import Search
from .simple import Greedy, Random

_NAMED: dict[str, BuiltIn] = {"random": Random(), "greedy": Greedy(), "search": Search()}
_SEARCH = re.compile(r"search\(playouts=(-?[0-9]{1,20})\)")


def resolve(bot: BotLike) -> Callable[[Any, random.Random], Any]:
    """The callable that a bot or its name stands for."""
    if isinstance(bot, str):
        if budget := _SEARCH.fullmatch(bot):
            return Search(int(budget[1]))
        if bot not in _NAMED:
            raise ValueError(unknown("bot", bot, _NAMED))
        return _NAMED[bot]
    if isinstance(bot, type):
        raise TypeError(f"{bot.__name__} is a class. Make a bot from it: {bot.__name__}().")
    if not callable(bot):
        raise TypeError(f"A bot is a name or a callable (state, rng) -> move, not {brief(bot)}.")
    return bot
