"""The search bot: which moves it tries, and what its budget buys."""

import operator
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import Any

from ..core import State, brief, features_of, shuffled
from .base import BuiltIn
from .halving import Budget, Candidate, best_move
from .playouts import MAX_MOVES, policy_for
from .proofs import Prover, looks_small
from .simple import rate

MAX_PLAYOUTS = 10_000

# One unit of the budget buys `MAX_MOVES` moves, in a limited number of simulations. If playouts are
# random, that is one for each legal move, and these. If they are greedy, it is just one.
_EXTRA_SIMULATIONS = 2
# The share of the moves that may go on proofs.
_PROOF_SHARE = 0.07
_PROOF_SHARE_IF_SMALL = 0.5

# A move that the game rates this many points below the best is not tried.
_MAX_RATING_GAP = 6.0
# Moves with the same rating are often much alike, so they fill a shortlist only to this length.
_MAX_WITH_TIES = 3
# Ratings this close differ only by rounding.
_TIE = 1e-6


@dataclass(frozen=True)
class Search(BuiltIn):
    """Information-set Monte Carlo tree search, which proves wins where nothing is hidden.

    `playouts` is its budget for one move. Each unit buys one long playout, or several short ones.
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
        return f"{super().name}(playouts={self.playouts})"

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        if len(moves) == 1:
            return moves[0]
        # The caller may have handed over the true cards and dice.
        root, features = state.redeal(state.player or 0, rng), features_of(state)
        candidates, policy = _ranked(root, moves, rng), policy_for(root)
        per_unit = len(moves) + _EXTRA_SIMULATIONS if policy.is_random else 1
        simulations, max_moves = self.playouts * per_unit, float(self.playouts * MAX_MOVES)

        if not features.redeal and root.game.players > 1:
            share = _PROOF_SHARE_IF_SMALL if looks_small(root, rng) else _PROOF_SHARE
            prover = Prover(root, share * max_moves)
            candidates = [candidates[i] for i in prover.best_moves([c.move for c in candidates])]
            max_moves -= prover.moves_made
            if prover.is_complete:
                # The result is settled. What is left is the margin, or the chance of a blunder.
                simulations = self.playouts

        if features.ratings:
            length = max(isqrt(self.playouts), 2)
            candidates = _shortlist(candidates)[:length]
            # A short list needs fewer simulations, and saves time.
            simulations = self.playouts * len(candidates) // (length + 1)
        if len(candidates) == 1:
            return candidates[0].move
        return best_move(root, candidates, policy, Budget(simulations, max_moves), rng)


def _ranked(state: State, moves: Sequence[Any], rng: random.Random) -> list[Candidate]:
    """The moves worth a look, with the best rated first and ties in a random order."""
    rated = shuffled(zip(moves, rate(state, moves), strict=True), rng)
    rated.sort(key=lambda pair: -pair[1])
    if not features_of(state).ratings:
        # The default rating has seen one redeal and one move, so it only sets the order.
        return [Candidate(move) for move, _ in rated]
    best = rated[0][1]
    # An infinite rating cannot be taken from itself.
    gaps = [(move, 0 if rating == best else best - rating) for move, rating in rated]
    return [Candidate(move, gap) for move, gap in gaps if gap <= _MAX_RATING_GAP]


def _shortlist(ranked: Sequence[Candidate]) -> list[Candidate]:
    """One move of each rating, and then a few more if those are few."""
    distinct, ties = [ranked[0]], list[Candidate]()
    for before, candidate in pairwise(ranked):
        (ties if candidate.gap - before.gap < _TIE else distinct).append(candidate)
    return distinct + ties[: max(_MAX_WITH_TIES - len(distinct), 0)]
