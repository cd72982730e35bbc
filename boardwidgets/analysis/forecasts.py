"""What a seat may expect after a move, and why. Hints use this too, so it needs no library."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, Protocol, runtime_checkable

from ..bots.tree import Playout, Policy, payoffs_of
from ..core import State, draw_luck, features_of, signed
from ..core.teams import Teams
from ..matches import Match

# A rating may depend on the cards and dice of one deal, so it is a mean of so many.
_DEALS_FOR_RATING = 4
# A rating may be infinite, and then could not be taken from another.
_MAX_RATING = 1e12
_ROWS_IN_REASON = 3
_LAST_ROWS = _TO_COME, _TOTAL, _RIVALS, _LOST = "still to come", "own total", "rivals", "games lost"


def ratings_seen(state: State, rng: Random, deals: int = _DEALS_FOR_RATING) -> dict[str, float]:
    """The game's rating of each move, by its text, from what the seat to move can see."""
    ratings: dict[str, list[float]] = {}
    for deal in (state.redeal(state.player or 0, rng) for _ in range(deals)):
        for move, rating in zip(deal.legal_moves(), deal.rate_moves(), strict=True):
            finite = min(max(rating, -_MAX_RATING), _MAX_RATING)
            ratings.setdefault(str(move), []).append(finite)
    return {move: round(fmean(found), 9) for move, found in ratings.items()}


def would_leak(state: State) -> bool:
    """Whether a playout would use the true secrets, since the game cannot deal them again."""
    return features_of(state).secrets and not features_of(state).redeal


class Trial(NamedTuple):
    """A playout from a redeal, and how the seat stood where it stopped."""

    deal: State
    moves: list[Any]
    end: State
    #: Its share of the win, or `None` if the game goes on.
    win: float | None
    #: Its final score, or the game's guess at it. Higher is better.
    score: float
    #: That score less the mean of its rivals, if it has any.
    lead: float


class Forecast(NamedTuple):
    """How one move does in its trials, beside some other moves."""

    move: str
    label: str
    #: Such as "4.2 ahead".
    outlook: str
    #: The seat's mean ledger at the end of the trials, or how many of them it won and lost.
    rows: dict[str, str]
    #: The rows that do most to part it from the first move, or that move from the second.
    reason: str


#: Each forecast with a typical trial. All of those begin with the same deal.
Futures = list[tuple[Forecast, Trial]]


class Forecaster:
    """Plays trials for one seat. From equal generators, all moves get the same deals."""

    def __init__(self, seat: int, teams: Teams, policy: Policy) -> None:
        self._seat, self._teams, self._policy = seat, teams, policy
        self._rivals = [at for at, team in enumerate(teams.of_seat) if team != teams.of_seat[seat]]
        #: Random playouts are quicker and noisier than greedy ones, so they come in larger numbers.
        self.repeats = 4 if policy.is_random else 1
        #: Whether a trial is worth its share of the win, and not its points.
        self.counts_wins = False

    def trials(self, state: State, move: str, rng: Random) -> Iterator[Trial | None]:
        """Trials without end. It gives `None` after each move, so that a board can pause there."""
        while True:
            deal = state.redeal(self._seat, rng)
            playout = Playout(deal, self._policy, Random(draw_luck(rng)))
            playout.play(deal.find_move(move))
            while not playout.has_ended:
                yield None
                playout.play_by_policy()
            yield self._judged(deal, playout)

    def play(self, state: State, move: str, rng: Random, count: int) -> list[Trial]:
        return list(islice(filter(None, self.trials(state, move, rng)), count))

    def choose_unit(self, trials: Sequence[Trial]) -> None:
        # Scores such as 1, 0 and −1 only name the result, and a score that stays put says nothing.
        is_pointless = all(abs(each.score) <= 1 for each in trials)
        is_pointless |= len({each.lead for each in trials}) == 1
        self.counts_wins = is_pointless and len({each.win for each in trials}) > 1

    def worth(self, trial: Trial) -> float:
        if not self.counts_wins:
            return trial.lead
        # A game that goes on counts as shared.
        return 1 / max(self._teams.count, 2) if trial.win is None else trial.win

    def outlook(self, worth: float, state: State) -> str:
        if self.counts_wins:
            return f"{worth:.0%} of the win"
        if not self._rivals:
            return f"a score of {-worth if state.game.lowest_wins else worth:z.1f}"
        return f"{abs(worth):.1f} {'behind' if round(worth, 1) < 0 else 'ahead'}"

    def compare(self, trials: Mapping[str, Sequence[Trial]]) -> Futures:
        """A forecast for each move, from as many trials of each."""
        runs = list(trials.values())
        means = [fmean(map(self.worth, run)) for run in runs]
        rows = [self._mean_rows(run) for run in runs]
        used = {name for own in rows for name in own if round(own[name], 1)}
        names = [*sorted(used.difference(_LAST_ROWS)), *filter(used.__contains__, _LAST_ROWS)]
        unit, end = "%" * self.counts_wins, runs[0][0].end
        lower_is_better = end.game.lowest_wins and not self.counts_wins

        def oddness(deal: Sequence[Trial]) -> tuple[float, float]:
            misses = [self.worth(trial) - mean for trial, mean in zip(deal, means, strict=True)]
            return max(misses) - min(misses), abs(misses[0])

        typical, forecasts = min(zip(*runs, strict=True), key=oddness), []
        for at, (move, own) in enumerate(zip(trials, rows, strict=True)):
            other = 0 if at else min(1, len(rows) - 1)
            gaps = {name: round(own[name] - rows[other][name], 1) for name in names}
            way = (means[at] - means[other]) * (-1 if lower_is_better else 1)
            told = [name for name in names if gaps[name] and name != _TOTAL]
            told.sort(key=lambda name: gaps[name] * (way if name in (_RIVALS, _LOST) else -way))
            reason = ", ".join(f"{n} {signed(gaps[n])}{unit}" for n in told[:_ROWS_IN_REASON])
            cells = {name: f"{own[name]:z.1f}{unit}".replace("-", "−") for name in names}
            forecasts.append(Forecast(move, move, self.outlook(means[at], end), cells, reason))
        return list(zip(forecasts, typical, strict=True))

    def _judged(self, deal: State, playout: Playout) -> Trial:
        end, scores = playout.state, [payoff.score for payoff in payoffs_of(playout.state)]
        win = self._teams.win_shares(end.winners())[self._seat] if end.is_over else None
        own, rivals = scores[self._seat], fmean([scores[seat] for seat in self._rivals] or [0])
        return Trial(deal, [move for _, move in playout.history], end, win, own, own - rivals)

    def _mean_rows(self, trials: Sequence[Trial]) -> dict[str, float]:
        means = defaultdict[str, float](float)
        for _, _, end, win, score, lead in trials:
            sign = -1 if end.game.lowest_wins else 1
            rows = [(line.source, line.points) for line in end.ledger(self._seat)]
            rows.append((_TO_COME, sign * score - end.scores()[self._seat]))
            rows += [(_TOTAL, sign * score), (_RIVALS, sign * (score - lead))]
            if self.counts_wins:
                rows = [("games won", 100 * (win == 1)), (_LOST, 100 * (win == 0))]
            for name, value in rows:
                means[name] += value / len(trials)
        return means


# What a review tells a board. The board needs none of the libraries that found it.


class Mistake(NamedTuple):
    #: The index of the position in `match.states`, and of the move in `match.moves`.
    step: int
    move: str
    better: str
    #: The loss in words: "7.9 points (6.8 to 9.0)".
    cost: str


class Retry(NamedTuple):
    """The verdict on another try at a decision."""

    #: `None` if the playouts cannot tell.
    right: bool | None
    feedback: str


@runtime_checkable
class Reviewed(Protocol):
    match: Match
    seat: int
    mistakes: Sequence[Mistake]

    def check(self, step: int, move: Any) -> Retry: ...

    def forecasts(self, step: int, tried: str | None = None) -> Futures: ...

    def better_turn(self, step: int) -> list[str]: ...
