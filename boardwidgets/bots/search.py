"""Monte Carlo search by determinization: moves are played out on redeals of the hidden cards."""

import operator
import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log2
from statistics import fmean
from typing import Any, NamedTuple

from ..core import State, brief, draw_luck, features_of, shuffled
from .base import BuiltIn
from .playouts import Ending, play_out
from .simple import rate

MAX_PLAYOUTS = 10_000

# How many moves are tried, where the game rates them itself.
_SHORTLIST = 4
# Where it does not, a move is tried for each so many playouts.
_PLAYOUTS_PER_MOVE = 3
# How many playouts the game's own rating counts for.
_RATING_WEIGHT = 2.0
# A move that it rates this many points below the best is not tried.
_MAX_RATING_GAP = 4.0


class _Candidate(NamedTuple):
    move: Any
    rating: float
    endings: list[Ending]


@dataclass(frozen=True)
class Search(BuiltIn):
    """Plays each promising move out on the same redeals, and picks one by successive halving.

    `playouts` is the maximum that it spends on one move.
    """

    playouts: int = 64

    def __post_init__(self) -> None:
        count: Any = self.playouts
        if isinstance(count, bool) or not hasattr(count, "__index__"):
            raise TypeError(f"playouts is a whole number, not {brief(count)}.")
        if not 2 <= count <= MAX_PLAYOUTS:
            raise ValueError(f"playouts is from 2 to {MAX_PLAYOUTS:,}, not {brief(count)}.")
        object.__setattr__(self, "playouts", operator.index(count))

    @property
    def name(self) -> str:
        return f"search(playouts={self.playouts})"

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        if len(moves) == 1:
            return moves[0]
        seat = state.player or 0
        alive = self._candidates(state, moves, rng)
        left = self.playouts
        while len(alive) > 1:
            stages = ceil(log2(len(alive)))
            for _ in range(min(max(left // (stages * len(alive)), 1), left // len(alive))):
                redealt, luck = state.redeal(seat, rng), draw_luck(rng)
                for candidate in alive:
                    candidate.endings.append(play_out(redealt, candidate.move, random.Random(luck)))
                left -= len(alive)
            alive = _ranked(alive, seat)[: ceil(len(alive) / 2)]
        return alive[0].move

    def _candidates(
        self, state: State, moves: Sequence[Any], rng: random.Random
    ) -> list[_Candidate]:
        """The moves worth trying, the best rated first."""
        rated = shuffled(zip(moves, rate(state, moves), strict=True), rng)
        rated.sort(key=lambda pair: -pair[1])
        if not features_of(state).ratings:
            # The default rating has seen one redeal and one move, so it only sets the order.
            count = max(self.playouts // _PLAYOUTS_PER_MOVE, 2)
            return [_Candidate(move, 0, []) for move, _ in rated[:count]]
        best = rated[0][1]
        return [
            _Candidate(move, rating, [])
            for move, rating in rated[: min(_SHORTLIST, self.playouts)]
            if rating == best or best - rating <= _MAX_RATING_GAP
        ]


def _ranked(alive: list[_Candidate], seat: int) -> list[_Candidate]:
    """The best first."""
    endings = [ending for candidate in alive for ending in candidate.endings]
    # A seat that always scores as we do is a partner.
    seats = range(len(endings[0].scores))
    rivals = [s for s in seats if any(e.scores[s] != e.scores[seat] for e in endings)]

    def lead(ending: Ending) -> float:
        return ending.scores[seat] - fmean([ending.scores[rival] for rival in rivals] or [0])

    # A win outweighs any lead that was seen, whatever the scale of the game's points.
    leads = [lead(ending) for ending in endings]
    win = max(leads) - min(leads) + 1

    def worth(candidate: _Candidate) -> float:
        total = sum(lead(ending) + win * ending.result for ending in candidate.endings)
        return total + _RATING_WEIGHT * candidate.rating

    return sorted(alive, key=worth, reverse=True)
