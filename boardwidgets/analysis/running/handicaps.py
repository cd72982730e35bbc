"""Bots that are held back on purpose."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from ...bots.base import BotLike, BuiltIn
from ...bots.names import resolve
from ...core import State, brief, choice

#: Whether a move is forbidden in a state.
Ban = Callable[[Any, Any], object]

# How often a bot that cannot be handed fewer moves is asked for another.
_TRIES = 10


@dataclass(frozen=True)
class PrefixBan:
    """Forbids the moves whose text begins with the words of one of these."""

    prefixes: tuple[str, ...]

    def __call__(self, state: State, move: Any) -> bool:
        return f"{move} ".startswith(self.prefixes)


def read_ban(forbid: Any) -> tuple[str, Ban]:
    """A name and a test for some words, a list of them, or a function `(state, move) -> bool`."""
    if callable(forbid):
        name = getattr(forbid, "__name__", "<")
        return "these moves" if name.startswith("<") else name, forbid
    texts = [forbid] if isinstance(forbid, str) or not isinstance(forbid, Iterable) else [*forbid]
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise TypeError(
            "forbid is the first words of some moves, a list of such texts, or a function "
            f"(state, move) -> bool, not {brief(forbid)}."
        )
    return ", ".join(texts), PrefixBan(tuple(" ".join(text.split()) + " " for text in texts))


@dataclass(frozen=True)
class Restricted:
    """A bot that makes a forbidden move only when it has no other."""

    bot: BotLike
    ban: Ban | None = None

    def __call__(self, state: State, rng: Random) -> Any:
        bot, moves = resolve(self.bot), state.legal_moves()
        allowed = [move for move in moves if not (self.ban and self.ban(state, move))]
        if len(allowed) in (0, len(moves)):
            return bot(state, rng)
        for _ in range(_TRIES):
            if isinstance(bot, BuiltIn) and type(bot).__call__ is BuiltIn.__call__:
                chosen = bot.choose(state, list(allowed), rng)
            else:
                chosen = bot(state, rng)
            if (move := state.find_move(chosen)) in allowed:
                return move
        return choice(allowed, rng)


@dataclass(frozen=True)
class TremblingHand:
    """A bot that now and then moves at random, so that it does not play one deal the same twice."""

    bot: BotLike
    epsilon: float = 0.1

    def __call__(self, state: State, rng: Random) -> Any:
        if rng.random() < self.epsilon:
            return choice(state.legal_moves(), rng)
        return resolve(self.bot)(state, rng)
