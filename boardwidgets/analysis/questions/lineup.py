"""Who played. A finding holds for these players, and may not hold for others."""

from collections.abc import Iterable
from typing import NamedTuple

from ...bots.base import BotLike, name_of
from ...bots.names import resolve
from ...bots.simple import Greedy, Random
from ...core import State, features_of
from ...matches.table import HUMAN
from ..wording import listed, shorten

_MAX_NAMED = 6


class WhoPlayed(NamedTuple):
    """As text, it is the players' names: `greedy and random`."""

    names: tuple[str, ...]
    #: Whether a greedy bot played with nothing to go by but the score so far.
    unguided: bool
    #: Whether bots looked at positions whose secrets the game cannot hide from them.
    saw_secrets: bool

    @classmethod
    def of(cls, state: State, bots: Iterable[tuple[str, BotLike]]) -> "WhoPlayed":
        """These named bots, in the game of this state."""
        named = dict(bots)
        kinds = [name_of(resolve(bot)) for bot in named.values()]
        return cls.of_names(state, kinds)._replace(names=tuple(named))

    @classmethod
    def of_names(cls, state: State, names: Iterable[str]) -> "WhoPlayed":
        """The players of a study, which keeps only their names."""
        unique, features = tuple(dict.fromkeys(names)), features_of(state)
        unguided = Greedy().name in unique and not (features.estimate or features.ratings)
        bots_look = bool(set(unique) - {HUMAN, Random().name})
        return cls(unique, unguided, bots_look and features.secrets and not features.redeal)

    def __str__(self) -> str:
        if len(self.names) > _MAX_NAMED:
            bots = f"{len(set(self.names) - {HUMAN})} bots"
            return f"people and {bots}" if HUMAN in self.names else bots
        names = ["people" if name == HUMAN else shorten(name) for name in self.names]
        return listed(names, _MAX_NAMED)

    @property
    def caveat(self) -> str:
        """A sentence to follow the finding, if the game left the bots without what they need."""
        if self.saw_secrets:
            return " The bots knew every secret: give the state a redeal method."
        if not self.unguided:
            return ""
        searched = any(name.startswith("search") for name in self.names)
        other_way = "" if searched else ", or try “search”"
        return f" Greedy had no estimate to go by: give the state an estimate method{other_way}."
