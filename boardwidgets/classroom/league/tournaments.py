"""A tournament of bots and of students' files, and its ranking."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Real
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from pandas import DataFrame

from ...analysis import charts
from ...analysis.arguments import MIN_SEEDS, check_count, game_only
from ...analysis.matchups import Matchups, matchups
from ...analysis.plots import Analysis, ForestPlot, height_for, ranking_plot
from ...analysis.runner import (
    BotFailure,
    PlayedGame,
    Schedule,
    TournamentGame,
    first_seed,
    play_with_forfeits,
    with_wins,
)
from ...analysis.sample import WhoPlayed, doubt_about
from ...analysis.stats import DIGITS, Clusters, against_leader
from ...analysis.study import Study
from ...analysis.wording import listed, number, percent, shorten, with_range
from ...analysis.workers import count_workers, run
from ...bots.simple import BotLike
from ...core import Game, brief, check_seed, counted
from ...core.files import FilePath, without_formulas
from .entrants import read_entrants
from .report import Report

_GAMES_PER_BOT = 100
# With entries, so many games are played at once unless `jobs` says otherwise, if there are cores.
_GAMES_AT_ONCE = 4

Entrant = BotLike | PathLike[str]


@dataclass(eq=False, repr=False)
class Tournament(Analysis):
    #: Its games, less any that were endless. A forfeited one replays up to the move that failed.
    study: Study = field(kw_only=True)
    #: A row for each forfeited game, on its first forfeit: `game`, `seed`, `seat`, `bot`, `reason`.
    forfeits: DataFrame = field(kw_only=True)
    #: A row for each error of each bot: `bot`, `file`, `line`, `error`, `games` and a `seed`.
    errors: DataFrame = field(kw_only=True)
    #: What each entry printed, by its name.
    prints: dict[str, str] = field(kw_only=True)
    #: The entries that did not load or were withdrawn, each with the reason.
    withdrawn: dict[str, str] = field(kw_only=True)
    #: The seeds of the games that never ended.
    endless: list[int] = field(kw_only=True)
    _caveat: str = field(kw_only=True)
    _report: Report = field(kw_only=True)

    @cached_property
    def matchups(self) -> Matchups:
        """Who beats whom: each pair's result, the dominated bots, the cycles, and the best mix."""
        found = matchups(self.study.game, self._report.results, list(self._report.ranking["bot"]))
        found.finding += self._caveat
        return found

    def report(self, folder: FilePath) -> dict[str, Path]:
        """Write `index.html` for the class, and a page for each bot. Gives each bot's page."""
        return self._report.write(folder)


def tournament(
    game: Game,
    bots: FilePath | Mapping[str, Entrant] | Sequence[Entrant],
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
    seconds: float = 1,
) -> Tournament:
    """Rank any number of bots. One that raises or makes an illegal move forfeits that game.

    `bots` is a folder of files that each have a function `bot`, or a list or a dict of folders,
    files and bots. Each file runs in its own process, and has `seconds` for a move. That guards
    against mistakes, but is no security sandbox. Other bots have no limit.

    `games` counts all games: by default 100 for each bot, which then takes each seat 100 times.
    """
    game, seed = game_only(game), check_seed(seed)
    seconds, workers = _check_seconds(seconds), count_workers(jobs)
    if jobs is None:
        workers = min(count_workers(-1), _GAMES_AT_ONCE)
    with ExitStack() as stack:
        entrants = read_entrants(bots, stack)
        if games is not None:
            games = check_count("games", games, _min_games(game, len(entrants.names)))
        entries = {}
        if entrants.files:
            if sys.platform == "emscripten":
                raise RuntimeError("A bot's file needs a process, and JupyterLite can start none.")
            # Late, since other bots must play where there is no psutil.
            from .entries import loaded_entries, playing

            entries = stack.enter_context(loaded_entries(game, entrants.files, seconds))
        named = [*entries.items(), *entrants.bots]
        loaded = [(n, bot) for n, bot in named if n not in entries or not entries[n].withdrawn]
        # With nobody else to play, those that did not load take their seats and forfeit.
        schedule = Schedule(game, loaded if len(loaded) > 1 else named, first_seed(seed))
        games = games or _GAMES_PER_BOT * len(schedule.bots)
        count = games
        task: Callable[[int], TournamentGame] = partial(play_with_forfeits, schedule)
        if entries:
            task, jobs = stack.enter_context(playing(schedule, games, workers)), 1

        def study_of(results: list[TournamentGame]) -> Study:
            played = [each.kept for each in sorted(results, key=attrgetter("seed")) if each.kept]
            return Study(
                game, played, seed, interrupted=len(results) < count, skipped=entrants.skipped
            )

        minimum = _min_games(game, len(schedule.bots))
        results = run(task, games, jobs, progress, keep=("study", study_of), minimum=minimum)
        withdrawn = {name: entry.withdrawn for name, entry in entries.items() if entry.withdrawn}
    study, results = study_of(results), with_wins(game, sorted(results, key=attrgetter("seed")))
    who_played = WhoPlayed.of(game.start(0), schedule.bots)
    # An entry's process has ended, so beside entries no bot can be tried against random play.
    doubt = study._doubt = doubt_about(study, entrants.bots, tries_bots=not entries)
    table, by_wins, verdict, plot = _standings(game, results, entrants.names, who_played)
    caveat = who_played._replace(doubt=doubt).caveat
    summary = f"{verdict} Take care: {doubt}." if doubt else verdict
    errors = _errors(results, withdrawn)
    prints = {name: entry.prints for name, entry in entries.items()}
    folders = {path.parent for path in entrants.files.values()}
    return Tournament(
        table,
        verdict + _failures(results) + caveat + _left_out(withdrawn, entrants.skipped),
        {"ranking": plot},
        (charts.SIZE[0], height_for(len(who_played.names))),
        study=study,
        forfeits=without_formulas(_forfeits(study._games)),
        errors=without_formulas(errors),
        prints=prints,
        withdrawn={name: str(fault) for name, fault in withdrawn.items()},
        endless=[result.seed for result in results if result.is_endless],
        _caveat=caveat,
        _report=Report(
            game, results, table, by_wins, summary, errors, prints, set(withdrawn), folders
        ),
    )


def _min_games(game: Game, bots: int) -> int:
    return max(bots * math.ceil(MIN_SEEDS / game.players), MIN_SEEDS)


def _check_seconds(seconds: Any) -> float:
    advice = f"seconds is the time for a move, a number above 0, not {brief(seconds)}."
    if isinstance(seconds, bool) or not isinstance(seconds, Real):
        raise TypeError(advice)
    if not float(seconds) > 0:
        raise ValueError(advice)
    return float(seconds)


def _errors(results: Sequence[TournamentGame], withdrawn: Mapping[str, BotFailure]) -> DataFrame:
    seeds: dict[tuple[str, BotFailure], list[int]] = {each: [] for each in withdrawn.items()}
    for result in results:
        for each in result.failures.items():
            seeds.setdefault(each, []).append(result.seed)
    rows = [
        (bot, fault.file, fault.line, fault.error, len(games), games[0] if games else None)
        for (bot, fault), games in seeds.items()
    ]
    errors = DataFrame(rows, columns=["bot", "file", "line", "error", "games", "seed"])
    errors = errors.astype({"line": "Int64", "seed": "Int64"})
    return errors.sort_values("bot", kind="stable", ignore_index=True)


def _forfeits(games: Sequence[PlayedGame]) -> DataFrame:
    rows = [
        (index, game.seed, forfeit.seat, game.bots[forfeit.seat], forfeit.reason)
        for index, game in enumerate(games)
        if (forfeit := game.forfeit)
    ]
    return DataFrame(rows, columns=["game", "seed", "seat", "bot", "reason"])


def _failures(results: Sequence[TournamentGame]) -> str:
    """Sentences to follow the finding."""
    forfeits = Counter(name for result in results for name in result.failures)
    counts = [f"{count:,} by {shorten(bot)}" for bot, count in forfeits.most_common()]
    text = f" Games forfeited: {listed(counts, 2)} (see .forfeits)." if counts else ""
    if endless := sum(result.is_endless for result in results):
        text += f" {counted(endless, 'game')} never ended (see .endless)."
    return text


def _left_out(withdrawn: Mapping[str, BotFailure], skipped: Mapping[str, str]) -> str:
    """Sentences to follow the finding."""
    text = ""
    if withdrawn:
        text += f" Withdrawn: {listed([shorten(name) for name in withdrawn])} (see .errors)."
    if skipped:
        text += f" Skipped: {counted(len(skipped), 'other file')} (see .study.skipped)."
    return text


# Ranking the bots of a tournament.

_COLUMNS = ("bot", "win", "low", "high", "score", "score_low", "score_high", "games", "forfeits")


def _standings(
    game: Game, results: Sequence[TournamentGame], names: Sequence[str], who_played: WhoPlayed
) -> tuple[DataFrame, bool, str, ForestPlot]:
    """The ranking, whether it is by wins, who leads and how clearly, and the plot.

    Those that played no game come last.
    """
    clusters = Clusters.of([result.seed for result in results])
    seated = np.array([result.bots for result in results], dtype=object)
    wins = np.array([result.wins for result in results])
    scores = np.array([r.whole.scores if r.whole else (0,) * game.players for r in results], float)
    # A score counts if the seat's own bot played to the end for it.
    scored = np.array([[bool(r.whole) and b not in r.failures for b in r.bots] for r in results])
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
    label = "Share of wins" if by_wins else "Mean score"
    plot = ranking_plot(f"{type(game).__name__}: the tournament", label, order, gaps, style)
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
    return table, by_wins, verdict, plot
