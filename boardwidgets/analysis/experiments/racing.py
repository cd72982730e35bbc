"""A race between variants of a game: one that is clearly less even than another stops playing.

Every test and interval allows for all the looks that the race takes at its games (Bonferroni), so
it holds whenever a variant stops.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ..questions.fairness import seat_tests
from ..questions.sample import Sample
from ..running.schedules import Schedule
from ..stats import Estimate
from ..studies.simulation import play_paired
from ..studies.study import Study

# Each round doubles the games. More looks would stop sooner, but widen every interval.
_MAX_LOOKS, _MIN_FIRST_ROUND = 4, 40


@dataclass(frozen=True)
class Race:
    """How a race ended. The variants are known by their names."""

    studies: dict[str, Study]
    #: Those that were not ruled out, the most even first.
    close: list[str]
    looks: int


def run_race(
    schedules: Mapping[str, Schedule], games: int, seed: int, jobs: int | None, progress: bool
) -> Race:
    """Play up to `games` seeds of each. An error carries the games so far, as `studies`."""
    totals = [games >> halvings for halvings in range(1, _MAX_LOOKS)]
    totals = [*reversed([total for total in totals if total >= _MIN_FIRST_ROUND]), games]
    close, tests = list(schedules), len(totals) * (len(schedules) - 1)
    studies: dict[str, Study] = {}
    for total in totals:
        playing = {name: schedules[name] for name in close}
        studies = play_paired(playing, total, seed, jobs, progress, studies)
        close = _still_close({name: Sample(studies[name]) for name in close}, tests)
        if studies[close[0]].interrupted:
            break
    return Race(studies, close, len(totals))


def excesses(sample: Sample) -> list[Estimate]:
    """How far each seat's share of the wins is above an even share."""
    excess = sample.wins - sample.wins.mean(axis=1, keepdims=True)
    return [sample.clusters.mean(column) for column in excess.T]


def _still_close(samples: dict[str, Sample], tests: int) -> list[str]:
    """Those that are not clearly less even than any other, on the same seeds. The best is first."""
    found = {name: excesses(sample) for name, sample in samples.items()}
    order = sorted(found, key=lambda name: max(abs(excess.value) for excess in found[name]))

    def is_behind(name: str, rival: str) -> bool:
        all_tests = tests * seat_tests(samples[name])
        return any(_is_beyond(abs(excess), found[rival], all_tests) for excess in found[name])

    return [
        name
        for place, name in enumerate(order)
        if not any(is_behind(name, rival) for rival in order[:place])
    ]


def _is_beyond(gap: Estimate, others: list[Estimate], tests: int) -> bool:
    """Whether a gap is clearly wider than each of the others, on whichever side they truly lie."""
    margins = (gap - side for other in others for side in (other, -other))
    return all(margin.value > 0 and margin.is_clear(tests) for margin in margins)
