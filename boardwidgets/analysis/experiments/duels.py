"""What changes for one seat when another bot takes it, on the same seeds and against the same."""

from typing import NamedTuple

from ..questions.sample import Sample
from ..stats import Estimate
from ..studies.study import Study


class Challenge(NamedTuple):
    """How the challenger fares, and how the usual bot does in its place."""

    win: Estimate
    usual_win: Estimate
    score: Estimate
    usual_score: Estimate
    is_contest: bool

    @classmethod
    def of(cls, name: str, challenged: Study, usual: Study) -> "Challenge":
        after, before = Sample(challenged), Sample(usual)
        seat = after.bots == name
        return cls(
            after.clusters.share(after.wins, seat),
            after.clusters.share(before.wins, seat),
            after.clusters.mean(after.scores, seat),
            after.clusters.mean(before.scores, seat),
            after.is_contest or before.is_contest,
        )

    @property
    def win_change(self) -> Estimate:
        return self.win - self.usual_win

    @property
    def score_change(self) -> Estimate:
        return self.score - self.usual_score

    def row(self, tests: int) -> tuple[float, ...]:
        """The values of `CHALLENGE_COLUMNS`."""
        estimates = self.win, self.win_change, self.score_change
        return tuple(end for estimate in estimates for end in estimate.interval(tests))


CHALLENGE_COLUMNS = (
    *("win", "low", "high"),
    *("change", "change_low", "change_high"),
    *("score_change", "score_change_low", "score_change_high"),
)
