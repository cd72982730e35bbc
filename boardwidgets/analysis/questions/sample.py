"""The finished games of a study, as arrays with a row for each game and a column for each seat."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...matches import Match
from ..arguments import MIN_SEEDS, check_count
from ..running.progress import progress_bar
from ..stats import Array, Clusters
from ..studies.study import Study
from .lineup import WhoPlayed


class Sample:
    def __init__(self, study: Study, games: int | None = None) -> None:
        """Take the first `games` that were not forfeited. Raises `ValueError` if too few."""
        limit = None if games is None else check_count("games", games, MIN_SEEDS)
        self._study = study
        self._indices = [i for i, o in enumerate(study._games) if o.forfeit is None][:limit]
        played_games = [study._games[index] for index in self._indices]
        self.clusters = Clusters.of([played.seed for played in played_games])
        if self.clusters.count < MIN_SEEDS:
            shared = (
                f" on only {self.clusters.count}" if self.clusters.count < len(played_games) else ""
            )
            raise ValueError(
                f"The study is too small: this needs at least {MIN_SEEDS} finished games on "
                f"different seeds, and it has {len(played_games)}{shared}. Play more games."
            )
        self.game = study.game
        self.players = study.game.players
        self.teams = study._teams
        self.scores: Array = np.array([played.scores for played in played_games], dtype=float)
        self.wins: Array = np.array([self.teams.win_shares(each.winners) for each in played_games])
        self.bots: Array = np.array([played.bots for played in played_games], dtype=object)
        self.turns: Array = np.array([played.turns for played in played_games])
        #: What makes a better score a higher number.
        self.sign = -1 if study.game.lowest_wins else 1

    def __len__(self) -> int:
        return len(self._indices)

    @cached_property
    def who_played(self) -> WhoPlayed:
        return WhoPlayed.of_names(self.game.start(0), self.bots.flat)

    @property
    def games(self) -> str:
        """The games, as a sentence names them."""
        which = "the first " if self._indices[-1] + 1 < len(self._study) else ""
        return f"{which}{len(self):,} games"

    @property
    def opening(self) -> str:
        """How a finding begins."""
        return f"In {self.games} played by {self.who_played}"

    @property
    def even(self) -> float:
        """Each seat's share of the wins, if all had the same."""
        return float(self.wins.mean())

    @property
    def is_contest(self) -> bool:
        return is_contest(self.wins)

    @property
    def margins(self) -> Array:
        """In each game, how far the best winner's score is from the best of the rest; 0 if tied."""
        points, won = self.sign * self.scores, self.wins > 0
        tops = np.where(won, points, -np.inf).max(axis=1)
        rest = np.where(won, -np.inf, points).max(axis=1)
        decided = won.any(axis=1) & ~won.all(axis=1)
        return np.where(decided, tops - rest, 0.0)

    def matches(self) -> Iterator[Match]:
        """Each game, replayed."""
        for index in progress_bar(
            self._indices, desc="Replaying", unit="game", delay=3, leave=False
        ):
            yield self._study.match(index)


def is_contest(wins: Array) -> bool:
    """Whether the seats ever fare unalike. If not, wins cannot tell them apart."""
    return bool((wins != wins[..., :1]).any())
