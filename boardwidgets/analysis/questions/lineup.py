"""Who played. A finding holds for these players, and may not hold for others."""

from collections.abc import Iterable
from typing import NamedTuple

from ...bots.base import BotLike
from ...bots.names import resolve
from ...bots.simple import Greedy
from ...core import State, features_of
from ...matches.table import HUMAN
from ..wording import listed, shorten

_MAX_NAMED = 6


class Lineup(NamedTuple):
    """As text, it is the players' names: `greedy and random`."""

    names: tuple[str, ...]
    #: Whether a greedy bot played with nothing to go by but the score so far.
    unguided: bool

    @classmethod
    def of(cls, state: State, bots: Iterable[tuple[str, BotLike]]) -> "Lineup":
        """These named bots, in the game of this state."""
        named = dict(bots)
        greedy = any(isinstance(resolve(bot), Greedy) for bot in named.values())
        return cls(tuple(named), greedy and _gives_no_advice(state))

    @classmethod
    def of_names(cls, state: State, names: Iterable[str]) -> "Lineup":
        """The players of a study, which keeps only their names."""
        unique = tuple(dict.fromkeys(names))
        return cls(unique, Greedy().name in unique and _gives_no_advice(state))

    def __str__(self) -> str:
        if len(self.names) > _MAX_NAMED:
            bots = f"{len(set(self.names) - {HUMAN})} bots"
            return f"people and {bots}" if HUMAN in self.names else bots
        names = ["people" if name == HUMAN else shorten(name) for name in self.names]
        return listed(names, _MAX_NAMED)

    @property
    def caveat(self) -> str:
        """A sentence to follow the finding, if the bot had no estimate."""
        if not self.unguided:
            return ""
        searched = any(name.startswith("search") for name in self.names)
        other_way = "" if searched else ", or try “search”"
        return f" Greedy had no estimate to go by: give the state an estimate method{other_way}."


def _gives_no_advice(state: State) -> bool:
    features = features_of(state)
    return not (features.estimate or features.ratings)
