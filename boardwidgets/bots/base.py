"""What a bot is."""

import random
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeGuard

from ..core import State

#: Anything that can take a seat: a bot's name, or a callable `(state, rng) -> move`.
BotLike = str | Callable[[Any, random.Random], Any]


class BuiltIn:
    """A bot of ours. It can also choose among only some of the legal moves."""

    #: Whether it looks at the position. One that does not needs no redeal.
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
    return isinstance(bot, BuiltIn) and is_our_class and "choose" not in vars(bot)


def name_of(bot: BotLike) -> str:
    """What to call a bot in records and tables."""
    if isinstance(bot, str):
        return bot
    name = getattr(bot, "name", None) or getattr(bot, "__name__", None) or type(bot).__name__
    return str(name)
