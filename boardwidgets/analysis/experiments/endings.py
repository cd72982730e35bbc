"""How many playouts ended, from each of several starts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..arguments import MIN_SEEDS, check_count
from ..questions.sample import is_contest
from ..running.playouts import Ending, Playouts
from ..running.workers import run
from ..stats import Array, Clusters
from ..studies.simulation import keep

T = TypeVar("T")


class Endings(NamedTuple):
    """The wins and the scores, by playout, start and seat."""

    clusters: Clusters
    wins: Array
    scores: Array

    @classmethod
    def of(cls, playouts: Sequence[Sequence[Ending]]) -> "Endings":
        endings = np.array(playouts, dtype=float)
        wins, scores = endings[:, :, 0], endings[:, :, 1]
        if not is_contest(wins) and not wins.all():
            # Partners, who can all lose, do not split a win.
            wins = np.ceil(wins)
        return cls(Clusters.of(list(range(len(endings)))), wins, scores)


def analyse_playouts(
    task: Playouts, playouts: int, jobs: int | None, progress: bool, analyse: Callable[[Endings], T]
) -> T:
    """Play, and analyse. An error carries the `analysis` of the playouts before it."""
    ran = run(task, check_count("playouts", playouts, MIN_SEEDS), jobs, progress, "playout")
    if isinstance(ran.stop, Exception) and len(ran.results) >= MIN_SEEDS:
        keep(ran.stop, "analysis", analyse(Endings.of(ran.results)), len(ran.results), "playout")
    return analyse(Endings.of(ran.kept(MIN_SEEDS)))
