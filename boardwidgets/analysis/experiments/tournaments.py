"""A tournament of named bots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from pandas import DataFrame

from ...bots.base import BotLike
from ...core import Game, check_seed
from ..arguments import MIN_SEEDS, check_count, game_only, named_bots
from ..plotting import charts
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis
from ..questions.lineup import Lineup
from ..questions.sample import is_contest
from ..running.outcomes import PlayedGames
from ..running.schedules import Schedule, first_seed
from ..stats import DIGITS, Clusters, not_clearly_behind
from ..studies.simulation import play_study
from ..studies.study import Study, as_study
from ..wording import Interval, Style, apart, doubt, listed, number, percent, shorten, with_range

_GAMES_PER_BOT = 100
_COLUMNS = ("bot", "win", "low", "high", "score", "score_low", "score_high", "games", "forfeits")


@dataclass(eq=False, repr=False)
class Tournament(Analysis):
    #: Its games. A forfeited one replays up to the move that failed.
    study: Study = field(kw_only=True)
    #: A row for each forfeited game: `game`, `seed`, `seat`, `bot` and `reason`.
    forfeits: DataFrame = field(kw_only=True)


def tournament(
    game: Game,
    bots: Mapping[str, BotLike] | Sequence[BotLike],
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Tournament:
    """Rank any number of bots. One that raises or makes an illegal move forfeits that game.

    `games` counts all games: by default 100 for each bot, which then takes each seat 100 times.
    """
    game, seed, named = game_only(game), check_seed(seed), named_bots(bots)
    names = [name for name, _ in named]
    if len(names) < 2:
        raise ValueError(f"A tournament needs at least 2 bots, not {len(names)}.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"bots holds {name!r} twice. To enter it twice, name each in a dict.")
    minimum = max(len(names) * -(-MIN_SEEDS // game.players), MIN_SEEDS)
    games = check_count("games", _GAMES_PER_BOT * len(names) if games is None else games, minimum)
    schedule = Schedule(game, named, first_seed(seed), forfeits=True)
    played = play_study(schedule, games, seed, jobs, progress)
    if len(played.outcomes) < minimum:
        raise KeyboardInterrupt(f"Too few games finished to rank the bots: {len(played.outcomes)}.")
    return _rank(played, Lineup.of(game.start(0), named))


def _rank(played: PlayedGames, lineup: Lineup) -> Tournament:
    names = lineup.names
    study, outcomes, players = as_study(played), played.outcomes, played.game.players
    forfeits = DataFrame(
        [
            (index, o.seed, o.forfeit.seat, o.bots[o.forfeit.seat], o.forfeit.reason)
            for index, o in enumerate(outcomes)
            if o.forfeit
        ],
        columns=["game", "seed", "seat", "bot", "reason"],
    )
    clusters = Clusters.of([outcome.seed for outcome in outcomes])
    seated = np.array([outcome.bots for outcome in outcomes], dtype=object)
    wins = np.array([outcome.wins for outcome in outcomes])
    scores = np.array([outcome.scores or (0,) * players for outcome in outcomes], dtype=float)
    finished = np.array([outcome.forfeit is None for outcome in outcomes])
    counted = np.repeat(finished[:, None], players, axis=1)
    by_wins = is_contest(wins[finished]) or not finished.any()
    sign = -1 if study.game.lowest_wins and not by_wins else 1
    if not by_wins:
        # Failing must not be a way to drop a bad game from one's mean.
        at = (forfeits["game"].to_numpy(int), forfeits["seat"].to_numpy(int))
        scores[at], counted[at] = sign * (sign * scores[finished]).min(), True
    shares, means, lines = {}, {}, {}
    for name in names:
        sat = seated == name
        shares[name], means[name] = clusters.mean(wins, sat), clusters.mean(scores, sat & counted)
        counts = int(sat.any(axis=1).sum()), int((forfeits["bot"] == name).sum())
        lines[name] = (name, *shares[name].wilson_interval, *means[name].t_interval, *counts)
    estimates = shares if by_wins else means
    order = sorted(names, key=lambda name: np.nan_to_num(-sign * estimates[name].value, nan=np.inf))
    table = DataFrame([lines[name] for name in order], columns=_COLUMNS)
    ranks = table["win" if by_wins else "score"].mul(sign).round(DIGITS)
    table.insert(0, "rank", ranks.rank(method="min", ascending=False, na_option="bottom"))
    table["rank"] = table["rank"].astype(int)

    style = percent if by_wins else number
    intervals = [
        estimates[name].wilson_interval if by_wins else estimates[name].t_interval for name in order
    ]
    plot = ForestPlot(
        f"{type(study.game).__name__}: the tournament",
        f"{'Share of wins' if by_wins else 'Mean score'}, with 95% interval",
        order,
        intervals,
        style,
        float(wins.mean()) if by_wins else None,
        "even",
    )
    top = with_range(intervals[0], style)
    lead = f"wins {top} of its games" if by_wins else f"has a mean score of {top}"
    close = not_clearly_behind(order, estimates)
    standing = _standing(dict(zip(order, intervals, strict=True)), close, style)
    finding = (
        f"In {len(study):,} games played by {lineup}, {shorten(order[0])} {lead}, {standing}"
        f"{_forfeited(forfeits)}{lineup.caveat}"
    )
    size = (charts.SIZE[0], height_for(len(names)))
    return Tournament(table, finding, {"ranking": plot}, size, study=study, forfeits=forfeits)


def _standing(ranking: dict[str, Interval], close: list[str], style: Style) -> str:
    """How the leader stands against the rest, to the end of the sentence."""
    (_, top), *rest = ranking.items()
    if close:
        why = doubt(any(apart(top, ranking[name]) for name in close), len(rest))
        return f"but the data cannot tell it from {listed([shorten(n) for n in close], 2)}.{why}"
    name, second = rest[0]
    ahead = (
        f"clearly ahead of {'the next, ' * (len(rest) > 1)}{shorten(name)}, on {style(second[0])}."
    )
    if all(apart(top, interval) for _, interval in rest):
        return ahead
    return f"{ahead} Intervals can overlap although their difference is clear."


def _forfeited(forfeits: DataFrame) -> str:
    counts = [f"{n:,} by {shorten(bot)}" for bot, n in forfeits["bot"].value_counts().items()]
    return f" Games forfeited: {listed(counts, 2)} (see .forfeits)." if counts else ""
