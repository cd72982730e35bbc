"""Where was this game won? The chances along a match."""

from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from pandas import DataFrame

from ...bots.base import BotLike, name_of
from ...core import brief, check_seed, check_viewer
from ...matches import Match
from ...scene.themes import seat_colour
from ..arguments import check_bot, check_count
from ..plotting import charts
from ..plotting.report import Analysis
from ..questions.lineup import WhoPlayed
from ..questions.sample import is_contest
from ..running.playouts import Playouts
from ..running.schedules import first_seed
from ..stats import Estimate
from ..turns import turn_steps
from ..wording import percent, shorten
from .endings import Endings, analyse_playouts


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
    who_played = WhoPlayed.of(match.states[0], [(name_of(bot), bot)])
    analyse = partial(_chances, match, turns, steps, who_played)
    return analyse_playouts(task, playouts, jobs, progress, analyse)


def _chances(
    match: Match, turns: list[int], steps: list[int], who_played: WhoPlayed, endings: Endings
) -> Chances:
    clusters, wins, _ = endings
    seats = range(match.game.players)
    chances = [[clusters.share(wins[:, at, seat]) for seat in seats] for at in range(len(steps))]
    lines = []
    for turn, step, row in zip(turns, steps, chances, strict=True):
        for seat, chance in enumerate(row):
            interval = (chance.value,) * 3 if match.states[step].is_over else chance.interval()
            lines.append((step, turn, seat, *interval))
    table = DataFrame(lines, columns=["step", "turn", "seat", "chance", "low", "high"])
    by_step = {
        step: tuple(chance.value for chance in row)
        for step, row in zip(steps, chances, strict=True)
    }
    course, swing = _turning_point(match, turns, steps, chances, is_contest(wins))
    finding = (
        f"With {clusters.count:,} playouts a position by {who_played}, {course}.{who_played.caveat}"
    )
    panels = {"chances": partial(_plot, match, table, swing)}
    return Chances(table, finding, panels, match=match, by_step=by_step)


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
    clear = [at for at, swing in enumerate(swings) if swing.is_clear(len(swings))]
    # The game was won by a rise for the seat that ends ahead, or lost by a fall for all.
    direction = 1 if course[-1].value >= course[0].value else -1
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
