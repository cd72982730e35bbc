"""A line of play that the search tries: how it is played out, and where it is cut off."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from ..core import State, choice, features_of
from .information import Information
from .simple import Greedy

#: A line is cut off here, since a game may never end between careless players.
MAX_MOVES = 120

# An earlier cut-off comes after whole rounds, so that all seats have had as many turns.
_MIN_ROUNDS = 2
# It takes so many turns if the game has an estimate.
_MIN_TURNS = 8
# If not, the scores stand in for one, provided that they have changed. They know nothing of what
# is to come, so the line takes so many moves. More random moves would add little but noise.
_MIN_MOVES = 24
# The default rating plays every move, which is too slow for a playout if there are many.
_MAX_RATED = 12

_GREEDY = Greedy()


class Policy(NamedTuple):
    """How the playouts of one search go."""

    move: Callable[[State, Random], Any]
    has_estimate: bool

    @property
    def is_random(self) -> bool:
        return self.move is _any_move


def policy_for(root: State) -> Policy:
    """Greedy moves where the game gives advice, and random ones where it gives none."""
    features = features_of(root)
    if features.ratings:
        return Policy(_GREEDY, features.estimate)
    # Of several sealed bids, only the last changes an estimate. That seat alone would play well.
    if features.estimate and not Information(root).has_sealed_moves():
        return Policy(_best_by_estimate, has_estimate=True)
    return Policy(_any_move, features.estimate)


def _any_move(state: State, rng: Random) -> Any:
    return choice(state.legal_moves(), rng)


def _best_by_estimate(state: State, rng: Random) -> Any:
    moves = state.legal_moves()
    if not 1 < len(moves) <= _MAX_RATED:
        return choice(moves, rng)
    # The default rating would see the dice and cards of this very line.
    return _GREEDY.choose(state.redeal(state.player or 0, rng), moves, rng)


class Playout:
    """One line of play from the root of a search."""

    def __init__(self, root: State, policy: Policy, rng: Random) -> None:
        self.state = self._root = root
        #: Each move so far, with the seat that made it.
        self.history: list[tuple[int, Any]] = []
        self.has_ended = False
        self._policy, self._rng = policy, rng
        self._horizon = root.turn + _MIN_ROUNDS * root.game.players

    def play(self, move: Any) -> None:
        self.history.append((self.state.player or 0, move))
        self.state = state = self.state.advance(move)
        if state.player is None or len(self.history) >= MAX_MOVES:
            self.has_ended = True
        elif state.turn >= self._horizon:
            self.has_ended = self._can_be_judged()
            self._horizon += state.game.players

    def play_by_policy(self) -> None:
        self.play(self._policy.move(self.state, self._rng))

    def _can_be_judged(self) -> bool:
        if self._policy.has_estimate:
            return self.state.turn - self._root.turn >= _MIN_TURNS
        return len(self.history) >= _MIN_MOVES and [*self.state.scores()] != [*self._root.scores()]
