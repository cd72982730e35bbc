"""Playing a move out, to see where it leads."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from ..core import State, choice, features_of
from .simple import Greedy

# Where the game has an estimate, a playout stops after whole rounds, so that all seats have had
# as many turns. It takes at least so many rounds and moves.
_MIN_ROUNDS = 2
_MIN_MOVES = 9
_MAX_MOVES = 120
# The default rating plays every move, which is too slow for a playout if there are many.
_MAX_RATED = 12

_GREEDY = Greedy()


class Ending(NamedTuple):
    """Where a playout stopped."""

    #: Each seat's final score, or the game's guess at it. Higher is better.
    scores: Sequence[float]
    #: The mover's share of a win, −1 for a loss, and 0 if the game goes on.
    result: float


def play_out(state: State, move: Any, rng: Random) -> Ending:
    """Make the move, and let every seat play on greedily."""
    seat, players = state.player or 0, state.game.players
    features = features_of(state)
    horizon = state.turn + _MIN_ROUNDS * players
    state = state.advance(move)
    for made in range(1, _MAX_MOVES):
        if state.is_over:
            break
        if features.estimate and state.turn >= horizon:
            if made >= _MIN_MOVES:
                break
            horizon += players
        state = state.advance(_quick_move(state, features.ratings, rng))
    result = 0.0
    if state.is_over:
        scores, winners = state.scores(), state.winners()
        result = 1 / len(winners) if seat in winners else -1
    else:
        scores = [state.estimate(other) for other in range(players)]
    return Ending([-score for score in scores] if state.game.lowest_wins else scores, result)


def _quick_move(state: State, has_ratings: bool, rng: Random) -> Any:
    moves = state.legal_moves()
    if len(moves) == 1 or has_ratings:
        return _GREEDY.choose(state, moves, rng)
    if len(moves) > _MAX_RATED:
        return choice(moves, rng)
    # The default rating would see the true dice and cards.
    return _GREEDY.choose(state.redeal(state.player or 0, rng), moves, rng)
