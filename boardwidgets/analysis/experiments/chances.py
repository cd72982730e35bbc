"""Where was this game won? The chances along a match, and a ranking of a position's moves."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ...bots.base import BotLike
from ...core import State, brief, check_seed, check_viewer
from ...matches import Match
from ..arguments import MIN_SEEDS, check_bot, check_count
from ..plotting import charts
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis
from ..questions.sample import is_contest
from ..running.playouts import Playouts
from ..running.schedules import first_seed
from ..running.workers import run
from ..stats import DIGITS, Array, Clusters, Estimate, not_clearly_behind
from ..turns import turn_steps
from ..wording import listed, number, percent, with_range


@dataclass(eq=False, repr=False)
class Chances(Analysis):
    match: Match = field(kw_only=True)
    #: For each step that was measured, each seat's chance to win.
    by_step: dict[int, tuple[float, ...]] = field(kw_only=True)


def win_chances(
    match: Match,
    bot: BotLike = "greedy",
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
    opening = turn_steps(match.states)
    count = min(check_count("positions", positions, 2), len(opening))
    turns = [round(index * (len(opening) - 1) / (count - 1)) for index in range(count)]
    steps = [opening[turn] for turn in turns]
    task = Playouts(
        [(match.states[step], None) for step in steps],
        seats if viewer is None else [viewer],
        check_bot(bot),
        first_seed(check_seed(match.seed if seed is None else seed)),
    )
    clusters, wins, _ = _play_out(task, playouts, jobs, progress)
    chances = [[clusters.mean(wins[:, at, seat]) for seat in seats] for at in range(count)]
    lines = []
    for turn, step, row in zip(turns, steps, chances, strict=True):
        for seat, chance in enumerate(row):
            interval = (chance.value,) * 3 if match.states[step].is_over else chance.wilson_interval
            lines.append((step, turn, seat, *interval))
    table = DataFrame(lines, columns=["step", "turn", "seat", "chance", "low", "high"])
    by_step = {
        step: tuple(chance.value for chance in row)
        for step, row in zip(steps, chances, strict=True)
    }
    finding, swing = _turning_point(match, turns, steps, chances, is_contest(wins))
    panels = {"chances": partial(_plot, match, table, swing)}
    return Chances(table, finding, panels, match=match, by_step=by_step)


def _play_out(
    task: Playouts, playouts: int, jobs: int | None, progress: bool
) -> tuple[Clusters, Array, Array]:
    """The wins and the scores, by playout, start and seat."""
    count = check_count("playouts", playouts, MIN_SEEDS)
    endings = np.array(run(task, count, jobs, progress, "playout").kept(MIN_SEEDS), dtype=float)
    wins, scores = endings[:, :, 0], endings[:, :, 1]
    if not is_contest(wins) and not wins.all():
        # Partners, who can all lose, do not split a win.
        wins = np.ceil(wins)
    return Clusters.of(list(range(len(endings)))), wins, scores


def _turning_point(
    match: Match, turns: list[int], steps: list[int], chances: list[list[Estimate]], contest: bool
) -> tuple[str, tuple[int, int] | None]:
    """The finding, and the turns between which the chances clearly swung most."""
    seat = max(range(match.game.players), key=lambda seat: chances[-1][seat].value)
    course = [row[seat] for row in chances]
    whose = f"{match.names[seat]}’s chance" if contest else "the chance to win"
    playouts = f"{course[0].seeds:,} playouts a position"
    if all(chance.value == course[0].value and not chance.standard_error for chance in course):
        return f"With {playouts}, {whose} is {percent(course[0].value)} throughout.", None
    swings = [after - before for before, after in pairwise(course)]
    clear = [at for at, swing in enumerate(swings) if swing.is_clear(len(swings))]
    # The game was won by a rise for the seat that ends ahead, or lost by a fall for all.
    direction = 1 if course[-1].value >= course[0].value else -1
    clear = [at for at in clear if direction * swings[at].value > 0]
    if not clear:
        return (
            f"With {playouts}, {whose} goes from {percent(course[0].value)} to "
            f"{percent(course[-1].value)}, but the data cannot tell at which turn it moved most."
        ), None
    at = max(clear, key=lambda at: direction * swings[at].value)
    return (
        f"With {playouts}, the largest clear {'rise' if direction > 0 else 'fall'} in {whose} is "
        f"from {percent(course[at].value)} to {percent(course[at + 1].value)}, between turns "
        f"{turns[at]} and {turns[at + 1]} (steps {steps[at]} to {steps[at + 1]})."
    ), (turns[at], turns[at + 1])


def _plot(match: Match, table: DataFrame, swing: tuple[int, int] | None, ax: Axes) -> None:
    handles: list[Any] = []
    names = list(match.names)
    for seat, rows in table.groupby("seat"):
        paint, shape = charts.colour_of_seat(seat), charts.marker(seat)
        ax.fill_between(rows["turn"], rows["low"], rows["high"], color=paint, alpha=0.13, lw=0)
        handles += ax.plot(rows["turn"], rows["chance"], color=paint, marker=shape, linewidth=2.2)
    if swing:
        handles.append(ax.axvspan(*swing, color=charts.FAINT, alpha=0.35, lw=0, zorder=0))
        names.append("Largest clear swing")
    title = f"{type(match.game).__name__}: the chance to win"
    charts.label_axes(ax, title, "Turn", "Chance to win, with 95% band")
    ax.set_ylim(-0.03, 1.03)
    charts.whole_ticks(ax.xaxis)
    charts.percent_ticks(ax.yaxis)
    charts.legend(ax, handles, names)


def rank_moves(
    state: State,
    bot: BotLike = "greedy",
    playouts: int = 100,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    moves: int | Iterable[Any] = 8,
    progress: bool = True,
) -> Analysis:
    """Rank moves by how the seat to decide fares when `bot` plays on after each.

    `moves` is a list of moves, or how many to take of those that the game rates best.
    """
    if not isinstance(state, State):
        raise TypeError(f"This takes a state, such as match.states[40], not {brief(state)}.")
    if (seat := state.player) is None:
        raise ValueError("The game is over, so there is no move to rank.")
    texts = _candidates(state, moves)
    starts = [(state, text) for text in texts]
    task = Playouts(starts, [seat], check_bot(bot), first_seed(check_seed(seed)))
    clusters, wins, scores = _play_out(task, playouts, jobs, progress)
    shares = {text: clusters.mean(wins[:, at, seat]) for at, text in enumerate(texts)}
    means = {text: clusters.mean(scores[:, at, seat]) for at, text in enumerate(texts)}
    sign = -1 if state.game.lowest_wins else 1
    texts.sort(key=lambda text: (-round(shares[text].value, DIGITS), -sign * means[text].value))
    table = DataFrame(
        [(text, *shares[text].wilson_interval, *means[text].t_interval) for text in texts],
        columns=["move", "win", "low", "high", "score", "score_low", "score_high"],
    )
    by_wins = bool(np.ptp(wins[:, :, seat]) > 0)
    estimates, style = (shares, percent) if by_wins else (means, number)
    intervals = [
        estimates[text].wilson_interval if by_wins else estimates[text].t_interval for text in texts
    ]
    plot = ForestPlot(
        f"Seat {seat}’s moves, best first",
        f"{'Chance to win' if by_wins else 'Final score'}, with 95% interval",
        texts,
        intervals,
        style,
        colours=[charts.colour_of_seat(seat)] * len(texts),
    )
    close = [f"“{text}”" for text in not_clearly_behind(texts, estimates)]
    verdict = f"but the data cannot tell it from {listed(close, 2)}" if close else "clearly ahead"
    result = f"{'winning' if by_wins else 'scoring'} {with_range(intervals[0], style)}"
    finding = (
        f"Of {len(texts)} tried among {len(state.legal_moves())} legal moves, with "
        f"{clusters.count:,} playouts each, “{texts[0]}” does best, {result}"
        f"{f', {verdict}' if len(texts) > 1 else ''}."
    )
    return Analysis(table, finding, {"moves": plot}, (charts.SIZE[0], height_for(len(texts))))


def _candidates(state: State, moves: Any) -> list[str]:
    if isinstance(moves, Iterable):
        given = [moves] if isinstance(moves, str) else moves
        texts = list(dict.fromkeys(str(state.find_move(move)) for move in given))
        if not texts:
            raise ValueError("moves is empty. List some moves, or give how many to try.")
        return texts
    rated = zip(state.rate_moves(), map(str, state.legal_moves()), strict=True)
    best = sorted(rated, key=lambda pair: -pair[0])[: check_count("moves", moves)]
    return [text for _, text in best]
