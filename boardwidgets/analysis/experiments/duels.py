"""What changes for one seat when another bot takes it, on the same seeds and against the same."""

from typing import NamedTuple

from ..questions.sample import Sample
from ..running.outcomes import PlayedGames
from ..stats import Array, Estimate


class Duel(NamedTuple):
    """How the challenger fares, and how the usual bot does in its place."""

    win: Estimate
    usual_win: Estimate
    score: Estimate
    usual_score: Estimate
    is_contest: bool

    @classmethod
    def of(cls, name: str, challenged: PlayedGames, usual: PlayedGames) -> "Duel":
        after, before = Sample(challenged), Sample(usual)
        seat = after.bots == name
        contest = after.is_contest or before.is_contest

        def wins(sample: Sample) -> Array:
            # Partners do not split a win.
            return sample.wins if contest else sample.wins > 0

        values = (wins(after), wins(before), after.scores, before.scores)
        win, usual_win, score, usual_score = (after.clusters.mean(table, seat) for table in values)
        return cls(win, usual_win, score, usual_score, contest)

    @property
    def win_change(self) -> Estimate:
        return self.win - self.usual_win

    @property
    def score_change(self) -> Estimate:
        return self.score - self.usual_score

    @property
    def row(self) -> tuple[float, ...]:
        """The values of `COLUMNS`."""
        return (
            *self.win.wilson_interval,
            *self.win_change.t_interval,
            *self.score_change.t_interval,
        )


COLUMNS = (
    *("win", "low", "high"),
    *("change", "change_low", "change_high"),
    *("score_change", "score_change_low", "score_change_high"),
)
