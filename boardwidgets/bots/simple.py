"""What a bot is, and the two that look no further than one move."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeGuard

from ..core import State, choice

# What a bot is.

#: Anything that can take a seat: a bot's name, or a callable `(state, rng) -> move`.
BotLike = str | Callable[[Any, random.Random], Any]


class BuiltIn:
    """A bot of ours. It can also choose among only some of the legal moves."""

    #: Whether it may look at a secret. One that does not needs no redeal.
    looks: ClassVar[bool] = True

    @property
    def name(self) -> str:
        """The text that stands for this bot in `bw.play` and in records."""
        return type(self).__name__.lower()

    def __call__(self, state: State, rng: random.Random) -> Any:
        return self.choose(state, state.legal_moves(), rng)

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        """One of `moves`, which are some or all of the legal moves, in their order."""
        raise NotImplementedError


def is_ours(bot: object) -> TypeGuard[BuiltIn]:
    """Whether the bot runs none of a user's code, as a subclass of one of ours may."""
    is_our_class = type(bot).__module__.startswith("boardwidgets.")
    if not (isinstance(bot, BuiltIn) and is_our_class and "choose" not in vars(bot)):
        return False
    return (guide := getattr(bot, "guide", None)) is None or is_ours(guide)


def name_of(bot: BotLike) -> str:
    """What to call a bot in records and tables."""
    if isinstance(bot, str):
        return bot
    name = getattr(bot, "name", None) or getattr(bot, "__name__", None) or type(bot).__name__
    return str(name)


# The two bots that look no further than one move.


@dataclass(frozen=True)
class Random(BuiltIn):
    """Any legal move, each as likely as the next."""

    looks: ClassVar[bool] = False

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        return choice(moves, rng)


@dataclass(frozen=True)
class Greedy(BuiltIn):
    """The move that the game rates best, with ties broken by chance."""

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        if len(moves) == 1:
            return moves[0]
        ratings = rate(state, moves)
        best = max(ratings)
        return moves[choice([at for at, rating in enumerate(ratings) if rating == best], rng)]


def rate(state: State, moves: Sequence[Any]) -> Sequence[float]:
    """The game's rating of each of `moves`, which are some or all of the legal moves."""
    ratings = state.rate_moves()
    if len(moves) == len(ratings):
        return ratings
    by_text = dict(zip(map(str, state.legal_moves()), ratings, strict=True))
    return [by_text[str(move)] for move in moves]
