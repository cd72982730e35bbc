"""Ranking the bots of a tournament."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from ..core import Game, counted
from . import charts
from .forfeits import TournamentGame
from .plots import ForestPlot, height_for, ranking_plot
from .runner import PlayedGame
from .sample import WhoPlayed
from .stats import DIGITS, Array, Clusters, against_leader
from .wording import listed, number, percent, shorten, with_range

_COLUMNS = ("bot", "win", "low", "high", "score", "score_low", "score_high", "games", "forfeits")


class Standings(NamedTuple):
    table: DataFrame
    #: Who leads, and how clearly.
    verdict: str
    #: The verdict, and what else the tournament's owner should know.
    finding: str
    plot: ForestPlot
    size: tuple[float, float]


def standings(
    game: Game, results: Sequence[TournamentGame], names: Sequence[str], who_played: WhoPlayed
) -> Standings:
    """Rank these bots. Those that played no game come last."""
    clusters = Clusters.of([result.seed for result in results])
    seated = np.array([result.bots for result in results], dtype=object)
    wins = np.array([result.wins for result in results])
    scores, scored = _scores(results, game.players)
    is_contest = any(0 < len(r.whole.winners) < game.players for r in results if r.whole)
    by_wins = is_contest or not scored.any()
    sign = -1 if game.lowest_wins and not by_wins else 1
    if not by_wins:
        # Failing must not be a way to drop a bad game from one's mean.
        worst = sign * (sign * scores[scored]).min()
        scores, scored = np.where(scored, scores, worst), np.ones_like(scored)
    forfeits = Counter(name for result in results for name in result.failures)
    shares, means, lines = {}, {}, {}
    for name in names:
        sat = seated == name
        shares[name], means[name] = clusters.share(wins, sat), clusters.mean(scores, sat & scored)
        counts = int(sat.any(axis=1).sum()), forfeits[name]
        lines[name] = (name, *shares[name].interval(), *means[name].interval(), *counts)
    estimates = shares if by_wins else means
    order = sorted(names, key=lambda name: np.nan_to_num(-sign * estimates[name].value, nan=np.inf))
    table = DataFrame([lines[name] for name in order], columns=_COLUMNS)
    ranks = table["win" if by_wins else "score"].mul(sign).round(DIGITS)
    table.insert(0, "rank", ranks.rank(method="min", ascending=False, na_option="bottom"))
    table["rank"] = table["rank"].astype(int)

    order = [name for name in order if name in who_played.names]
    style = percent if by_wins else number
    gaps, close = against_leader(order, estimates)
    title, label = (
        f"{type(game).__name__}: the tournament",
        "Share of wins" if by_wins else "Mean score",
    )
    plot = ranking_plot(title, label, order, gaps, style)
    top = with_range(estimates[order[0]].interval(), style)
    lead = f"wins {top} of its games" if by_wins else f"has a mean score of {top}"
    if close:
        standing = f"but the data cannot tell it from {listed([shorten(n) for n in close], 2)}."
    else:
        second = f"{shorten(order[1])}, on {style(gaps[1][0])}"
        standing = f"clearly ahead of {'the next, ' * (len(order) > 2)}{second}."
    verdict = (
        f"In {len(results):,} games played by {who_played}, {shorten(order[0])} {lead}, {standing}"
    )
    finding = f"{verdict}{_forfeited(forfeits)}{_endless(results)}{who_played.caveat}"
    return Standings(table, verdict, finding, plot, (charts.SIZE[0], height_for(len(order))))


def forfeits_of(played_games: Sequence[PlayedGame]) -> DataFrame:
    """A row for each forfeited game of a study."""
    rows = [
        (index, o.seed, o.forfeit.seat, o.bots[o.forfeit.seat], o.forfeit.reason)
        for index, o in enumerate(played_games)
        if o.forfeit
    ]
    return DataFrame(rows, columns=["game", "seed", "seat", "bot", "reason"])


def _scores(results: Sequence[TournamentGame], players: int) -> tuple[Array, Array]:
    """Each seat's score in each game, and whether its own bot played to the end for it."""
    scores = [result.whole.scores if result.whole else (0,) * players for result in results]
    scored = [[bool(r.whole) and bot not in r.failures for bot in r.bots] for r in results]
    return np.array(scores, dtype=float), np.array(scored)


def _forfeited(forfeits: Counter[str]) -> str:
    counts = [f"{n:,} by {shorten(bot)}" for bot, n in forfeits.most_common()]
    return f" Games forfeited: {listed(counts, 2)} (see .forfeits)." if counts else ""


def _endless(results: Sequence[TournamentGame]) -> str:
    count = sum(result.is_endless for result in results)
    return f" {counted(count, 'game')} never ended (see .endless)." if count else ""
