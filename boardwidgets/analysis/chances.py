"""The chance to win, by playouts: along a match, and after each move of a position."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..bots.simple import BotLike, name_of
from ..core import IllegalMove, State, brief, check_seed, check_viewer, stream
from ..core.state import Ending
from ..core.teams import teams_of
from ..matches import Match
from ..scene.themes import seat_colour
from . import charts
from .arguments import MIN_SEEDS, check_bot, check_count
from .default_bot import or_default
from .forecasts import ratings_seen
from .plots import Analysis, ForestPlot, height_for, ranking_plot
from .runner import Playouts, first_seed
from .sample import WhoPlayed, is_contest
from .stats import DIGITS, Array, Clusters, Estimate, against_leader
from .wording import listed, number, percent, quoted, shorten, with_range
from .workers import run

T = TypeVar("T")


def _analyse_playouts(
    task: Playouts,
    playouts: int,
    jobs: int | None,
    progress: bool,
    analyse: Callable[[Clusters, Array, Array, WhoPlayed], T],
) -> T:
    """Play, and analyse the wins and the scores, which are by playout, start and seat.

    An error carries the `analysis` of the playouts before it.
    """
    state = task.starts[0][0]
    who_played = WhoPlayed.of(state, [(name_of(task.bot), task.bot)])

    def analysis(rows: list[list[Ending]]) -> T:
        teams = teams_of(state.game, (winners for row in rows for _, winners in row))
        wins = np.array([[teams.win_shares(winners) for _, winners in row] for row in rows])
        scores = np.array([[scores for scores, _ in row] for row in rows], dtype=float)
        return analyse(Clusters.of(range(len(rows))), wins, scores, who_played)

    count = check_count("playouts", playouts, MIN_SEEDS)
    keep = "analysis", lambda rows: analysis(rows) if len(rows) >= MIN_SEEDS else None
    return analysis(run(task, count, jobs, progress, keep=keep, unit="playout", minimum=MIN_SEEDS))


@dataclass(eq=False, repr=False)
class Chances(Analysis):
    match: Match = field(kw_only=True)
    #: For each step that was measured, each seat's chance to win.
    by_step: dict[int, tuple[float, ...]] = field(kw_only=True)


def win_chances(
    match: Match,
    bot: BotLike | None = None,
    playouts: int = 60,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    positions: int = 20,
    viewer: int | None = None,
    progress: bool = True,
) -> Chances:
    """Each seat's chance to win along a match, if `bot` took over every seat.

    It measures up to `positions` turns, evenly spread. Playouts keep what `viewer` knows; by
    default they take each seat's view in turn. Without a `seed`, they use the match's.
    """
    if not isinstance(match, Match):
        raise TypeError(f"This takes a match, from bw.play or study.match(i), not {brief(match)}.")
    if not match.moves:
        raise ValueError("The match has no moves yet. bw.rank_moves(state) rates one position.")
    seats, viewer = range(match.game.players), check_viewer(match.game, viewer)
    opening = charts.turn_steps(match.states)
    count = min(check_count("positions", positions, 2), len(opening))
    turns = [round(index * (len(opening) - 1) / (count - 1)) for index in range(count)]
    steps = [opening[turn] for turn in turns]
    games = check_count("playouts", playouts, MIN_SEEDS) * count // 2
    task = Playouts(
        [(match.states[step], None) for step in steps],
        seats if viewer is None else [viewer],
        check_bot(or_default(bot, match.game, games, jobs, progress)),
        first_seed(check_seed(match.seed if seed is None else seed)),
    )

    def analyse(clusters: Clusters, wins: Array, _: Array, who_played: WhoPlayed) -> Chances:
        chances = [[clusters.share(wins[:, at, seat]) for seat in seats] for at in range(count)]
        lines, by_step = [], {}
        for turn, step, row in zip(turns, steps, chances, strict=True):
            by_step[step] = tuple(chance.value for chance in row)
            for seat, chance in enumerate(row):
                interval = (chance.value,) * 3 if match.states[step].is_over else chance.interval()
                lines.append((step, turn, seat, *interval))
        table = DataFrame(lines, columns=["step", "turn", "seat", "chance", "low", "high"])
        course, swing = _turning_point(match, turns, steps, chances, is_contest(wins))
        finding = f"With {clusters.count:,} playouts a position by {who_played}, {course}."
        panels = {"chances": partial(_plot, match, table, swing)}
        return Chances(table, finding + who_played.caveat, panels, match=match, by_step=by_step)

    return _analyse_playouts(task, playouts, jobs, progress, analyse)


def _turning_point(
    match: Match, turns: list[int], steps: list[int], chances: list[list[Estimate]], contest: bool
) -> tuple[str, tuple[int, int] | None]:
    """How the chances ran, and the turns between which the chances clearly swung most."""
    seat = max(range(match.game.players), key=lambda seat: chances[-1][seat].value)
    course = [row[seat] for row in chances]
    whose = f"{shorten(match.names[seat])}’s chance" if contest else "the chance to win"
    if all(chance.value == course[0].value and not chance.standard_error for chance in course):
        return f"{whose} is {percent(course[0].value)} throughout", None
    swings = [after - before for before, after in pairwise(course)]
    # The game was won by a rise for the seat that ends ahead, or lost by a fall for all.
    direction = 1 if course[-1].value >= course[0].value else -1
    clear = [at for at, swing in enumerate(swings) if swing.is_clear(len(swings))]
    clear = [at for at in clear if direction * swings[at].value > 0]
    if not clear:
        return (
            f"{whose} goes from {percent(course[0].value)} to "
            f"{percent(course[-1].value)}, but the data cannot tell at which turn it moved most"
        ), None
    at = max(clear, key=lambda at: direction * swings[at].value)
    return (
        f"the largest clear {'rise' if direction > 0 else 'fall'} in {whose} is "
        f"from {percent(course[at].value)} to {percent(course[at + 1].value)}, between turns "
        f"{turns[at]} and {turns[at + 1]} (steps {steps[at]} to {steps[at + 1]})"
    ), (turns[at], turns[at + 1])


def _plot(match: Match, table: DataFrame, swing: tuple[int, int] | None, ax: Axes) -> None:
    handles: list[Any] = []
    names = list(match.names)
    for seat, rows in table.groupby("seat"):
        paint, shape = charts.paint(ax, seat_colour(seat)), charts.marker(seat)
        ax.fill_between(rows["turn"], rows["low"], rows["high"], color=paint, alpha=0.13, lw=0)
        handles += ax.plot(rows["turn"], rows["chance"], color=paint, marker=shape, linewidth=2.2)
    if swing:
        faint = charts.paint(ax, charts.FAINT)
        handles.append(ax.axvspan(*swing, color=faint, alpha=0.35, lw=0, zorder=0))
        names.append("Largest clear swing")
    title = f"{type(match.game).__name__}: the chance to win"
    charts.label_axes(ax, title, "Turn", "Chance to win, with 95% band")
    ax.set_ylim(-0.03, 1.03)
    charts.whole_ticks(ax.xaxis)
    charts.percent_ticks(ax.yaxis)
    charts.legend(ax, handles, names)


@dataclass(eq=False, repr=False)
class Ranking(Analysis):
    #: The listed moves that were left out as illegal, each with the reason.
    skipped: dict[str, str] = field(kw_only=True)


def rank_moves(
    state: State,
    bot: BotLike | None = None,
    playouts: int = 100,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    moves: int | Iterable[Any] = 8,
    progress: bool = True,
) -> Ranking:
    """Rank moves by how the seat to decide fares when `bot` plays on after each.

    `moves` is a list of moves, or how many to take of those that the game rates best. An illegal
    move in the list is left out, and named.
    """
    if not isinstance(state, State):
        raise TypeError(f"This takes a state, such as match.states[40], not {brief(state)}.")
    if (seat := state.player) is None:
        raise ValueError("The game is over, so there is no move to rank.")
    seed = check_seed(seed)
    if isinstance(moves, Iterable):
        texts, skipped = _legal_among(state, [moves] if isinstance(moves, str) else moves)
    else:
        ratings = ratings_seen(state, stream(seed, "shortlist"))
        best_first = sorted(ratings, key=lambda text: -ratings[text])
        texts, skipped = best_first[: check_count("moves", moves)], {}
    games = check_count("playouts", playouts, MIN_SEEDS) * len(texts)
    plays = check_bot(or_default(bot, state.game, games, jobs, progress))
    task = Playouts([(state, text) for text in texts], [seat], plays, first_seed(seed))
    analyse = partial(_rank, state, seat, texts, skipped)
    return _analyse_playouts(task, playouts, jobs, progress, analyse)


def _legal_among(state: State, moves: Iterable[Any]) -> tuple[list[str], dict[str, str]]:
    """The texts of the legal moves, and why each of the others is illegal."""
    texts, refusals = [], {}
    for move in moves:
        try:
            texts.append(str(state.find_move(move)))
        except IllegalMove as error:
            refusals[str(move)] = error
    if not texts:
        empty = ValueError("moves is empty. List some moves, or give how many to try.")
        raise next(iter(refusals.values()), empty)
    return list(dict.fromkeys(texts)), {text: str(error) for text, error in refusals.items()}


def _rank(
    state: State,
    seat: int,
    texts: list[str],
    skipped: dict[str, str],
    clusters: Clusters,
    wins: Array,
    scores: Array,
    who_played: WhoPlayed,
) -> Ranking:
    shares = {text: clusters.share(wins[:, at, seat]) for at, text in enumerate(texts)}
    means = {text: clusters.mean(scores[:, at, seat]) for at, text in enumerate(texts)}
    sign = -1 if state.game.lowest_wins else 1
    order = sorted(texts, key=lambda t: (-round(shares[t].value, DIGITS), -sign * means[t].value))
    table = DataFrame(
        [(text, *shares[text].interval(), *means[text].interval()) for text in order],
        columns=["move", "win", "low", "high", "score", "score_low", "score_high"],
    )
    # Where all moves win alike, the score ranks them, unless that is always the same too.
    by_wins = bool(np.ptp(wins[:, :, seat]) or not np.ptp(scores[:, :, seat]))
    estimates, style = (shares, percent) if by_wins else (means, number)
    gaps, close = against_leader(order, estimates)
    title, label = f"Seat {seat}’s moves, best first", "Chance to win" if by_wins else "Final score"
    top, colour = estimates[order[0]].interval(), seat_colour(seat)
    result = f"{'winning' if by_wins else 'scoring'} {with_range(top, style)}"
    best, legal = quoted(order[0]), len(state.legal_moves())
    if len(order) > 1:
        plot = ranking_plot(title, label, order, gaps, style, colour)
        tried = f"{len(order)} tried among {legal}" if len(order) < legal else f"the {legal}"
        standing = "clearly ahead"
        if close:
            standing = f"but the data cannot tell it from {listed([quoted(t) for t in close], 2)}"
        found = f"{best} does best of {tried} legal moves, {result}, {standing}."
    else:
        label += ", with 95% interval"
        plot = ForestPlot(title, label, order, [top], style, colours=[colour])
        which = "legal move" if legal == 1 else f"move tried among {legal}"
        found = f"{best} is the only {which}, {result}."
    if skipped:
        found += f" Left out as illegal: {listed([quoted(t) for t in skipped], 2)} (see .skipped)."
    finding = f"In {clusters.count:,} playouts by {who_played}, {found}{who_played.caveat}"
    size = (charts.SIZE[0], height_for(len(order)))
    return Ranking(table, finding, {"moves": plot}, size, skipped=skipped)
