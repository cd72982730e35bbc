"""How many playouts ended, from each of several starts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ...core import Game
from ...core.teams import teams_of
from ..arguments import MIN_SEEDS, check_count
from ..running.outcomes import Ending
from ..running.playouts import Playouts
from ..running.workers import run
from ..stats import Array, Clusters

T = TypeVar("T")


class Endings(NamedTuple):
    """The wins and the scores, by playout, start and seat."""

    clusters: Clusters
    wins: Array
    scores: Array

    @classmethod
    def of(cls, game: Game, playouts: Sequence[Sequence[Ending]]) -> "Endings":
        teams = teams_of(game, (winners for row in playouts for _, winners in row))
        wins = np.array([[teams.win_shares(winners) for _, winners in row] for row in playouts])
        scores = np.array([[scores for scores, _ in row] for row in playouts], dtype=float)
        return cls(Clusters.of(list(range(len(playouts)))), wins, scores)


def analyse_playouts(
    task: Playouts, playouts: int, jobs: int | None, progress: bool, analyse: Callable[[Endings], T]
) -> T:
    """Play, and analyse. An error carries the `analysis` of the playouts before it."""
    game = task.starts[0][0].game

    def analysis(results: list[list[Ending]]) -> T:
        return analyse(Endings.of(game, results))

    count = check_count("playouts", playouts, MIN_SEEDS)
    keep = "analysis", lambda results: analysis(results) if len(results) >= MIN_SEEDS else None
    return analysis(run(task, count, jobs, progress, keep=keep, unit="playout", minimum=MIN_SEEDS))
