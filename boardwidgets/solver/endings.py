"""How games end, and what each ending is worth."""

from collections.abc import Collection
from math import isfinite
from typing import NamedTuple

from ..core import Game, State, brief
from ..core.teams import teams_of
from .refusals import PARTNERS, Unsolvable

#: Values are seat 0's share of the win, so seat 0 raises them and seat 1 lowers them.
WIN, DRAW, LOSS = 1.0, 0.5, 0.0


class Ending(NamedTuple):
    winners: frozenset[int]
    scores: tuple[float, ...]

    @classmethod
    def of(cls, state: State) -> "Ending":
        winners, scores = frozenset(state.winners()), tuple(map(float, state.scores()))
        players = state.game.players
        if len(scores) != players or not all(map(isfinite, scores)):
            raise ValueError(f"scores() must give {players} finite numbers, not {brief(scores)}.")
        if not winners <= set(range(players)):
            raise ValueError(f"winners() must give seats, not {brief(state.winners())}.")
        return cls(winners, scores)


class Goal(NamedTuple):
    """What best play is after."""

    #: 0 to play for the win. For one player who cannot lose, 1 for a high score and -1 for a low.
    sign: int
    #: The value of play that never ends.
    endless: float

    @classmethod
    def of(cls, game: Game, endings: Collection[Ending]) -> "Goal":
        if game.players == 2:
            if teams_of(game, (ending.winners for ending in endings)).count == 1:
                raise Unsolvable(PARTNERS)
            return cls(0, DRAW)
        if not endings or not all(ending.winners for ending in endings):
            return cls(0, LOSS)
        sign = -1 if game.lowest_wins else 1
        worst = min(sign * ending.scores[0] for ending in endings)
        # Worse than any ending, so that never to finish is no way to avoid a bad score.
        return cls(sign, 0.0 if worst > 0 else worst - 1)

    def value(self, ending: Ending) -> float:
        if self.sign:
            return self.sign * ending.scores[0]
        if len(ending.scores) == 2 and len(ending.winners) != 1:
            return DRAW
        return WIN if 0 in ending.winners else LOSS
