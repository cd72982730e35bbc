"""How a line of play turned out for each seat, and what that is worth."""

from dataclasses import dataclass
from math import fsum, inf
from typing import NamedTuple

from ..core import State


class Payoff(NamedTuple):
    """How one seat stood where a line of play stopped. Higher is better."""

    #: Its share of a win, −1 for a loss, and 0 if the game goes on.
    result: float
    #: Its final score, or the game's guess at it.
    score: float
    #: How far that is ahead of the other seats' mean.
    lead: float


def payoffs_of(state: State) -> list[Payoff]:
    """Each seat's payoff, from the scores of a finished game or else from the estimates."""
    seats = range(state.game.players)
    if state.is_over:
        scores, winners = state.scores(), state.winners()
        results = [1 / len(winners) if seat in winners else -1 for seat in seats]
    else:
        scores, results = [state.estimate(seat) for seat in seats], [0.0] * len(seats)
    if state.game.lowest_wins:
        scores = [-score for score in scores]
    others = max(len(seats) - 1, 1)
    # The last digit of `sum` differs between versions of Python, and that of `fsum` does not.
    leads = [fsum([own - score for score in scores]) / others for own in scores]
    return list(map(Payoff, results, scores, leads))


@dataclass(slots=True)
class Tally:
    """The sums of one seat's payoffs after a move."""

    visits: int = 0
    result: float = 0.0
    score: float = 0.0
    lead: float = 0.0

    def add(self, payoff: Payoff) -> None:
        self.visits += 1
        self.result += payoff.result
        self.score += payoff.score
        self.lead += payoff.lead


class Scale:
    """Weighs points against wins, by the payoffs that one seat has had so far."""

    def __init__(self) -> None:
        # Until a seat leads, the game may be co-operative or solo, so the score itself counts.
        self._has_rivals = False
        self._low, self._high = inf, -inf
        #: The step from a loss to a win, which is 2, equals the widest gap in points so far.
        self.points_per_win = 1.0

    def note(self, payoff: Payoff) -> None:
        if payoff.lead and not self._has_rivals:
            self._has_rivals, self._low, self._high = True, inf, -inf
        points = payoff.lead if self._has_rivals else payoff.score
        if not self._low <= points <= self._high:
            self._low, self._high = min(self._low, points), max(self._high, points)
            self.points_per_win = (self._high - self._low) / 2 or 1.0

    def mean(self, tally: Tally) -> float:
        """The mean of a tally that has been visited, in wins."""
        points = tally.lead if self._has_rivals else tally.score
        return (tally.result + points / self.points_per_win) / tally.visits
