"""How a game is scored: where do the points come from, and is the race for them tense?"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..core import State
from ..matches import Match
from ..matches.referee import miscounted_turns
from . import charts
from .plots import Analysis, Histogram, Panel, error_bars, height_for, plot_band
from .sample import Sample
from .stats import Array, Estimate, measured_from
from .wording import Interval, number, percent, quoted, signed, with_range

_MAX_SHOWN = 16


def point_sources(sample: Sample) -> Analysis:
    points: dict[str, Array] = defaultdict(lambda: np.zeros(sample.scores.shape))
    for row, match in enumerate(sample.matches()):
        for seat in range(sample.players):
            for line in match.states[-1].ledger(seat):
                points[str(line.source)][row, seat] += line.points
    if not points:
        raise ValueError(f"The ledgers of these {len(sample):,} games hold no lines.")
    names = sorted(points, key=lambda name: -points[name].mean())
    won = sample.wins > 0
    means = {
        group: [sample.clusters.mean(points[name], weights) for name in names]
        for group, weights in (("points", np.ones(won.shape)), ("winners", won), ("rest", ~won))
    }
    means["gap"] = [a - b for a, b in zip(means["winners"], means["rest"], strict=True)]
    intervals = {group: [mean.interval() for mean in found] for group, found in means.items()}
    intervals["gap"] = [gap.interval(len(names)) for gap in means["gap"]]
    table = DataFrame({"source": names})
    for group, found in intervals.items():
        table[[group, f"{group}_low", f"{group}_high"]] = found
    table["clear"] = [gap.is_clear(len(names)) for gap in means["gap"]]

    divided = bool(won.any() and not won.all())
    label, bars = "Mean points a seat, with 95% interval", {"All": intervals["points"]}
    if divided:
        label = "Mean points a seat, with 95% interval of the winners’ gap"
        pairs = list(zip(means["winners"], means["rest"], strict=True))
        bars = {
            "Winners": [measured_from(rest, winners, len(names)) for winners, rest in pairs],
            "The rest": [(rest.value, math.nan, math.nan) for _, rest in pairs],
        }
    title = f"{type(sample.game).__name__}: where points come from"
    plot = partial(_plot_sources, title, label, names, bars)
    size = (charts.SIZE[0], height_for(min(len(names), _MAX_SHOWN), each=0.45))
    finding = _sources_finding(sample, names, means, divided) + sample.who_played.caveat
    return Analysis(table, finding, {"sources": plot}, size)


def _sources_finding(
    sample: Sample, names: list[str], means: dict[str, list[Estimate]], divided: bool
) -> str:
    largest = with_range(means["points"][0].interval(), unit="points a seat")
    opening = f"{sample.opening}, the largest source is {quoted(names[0])}, with {largest}"
    if not divided:
        return f"{opening}; the seats all won or all lost, so there are no others to compare."
    gaps = {n: gap for n, gap in zip(names, means["gap"], strict=True) if gap.is_clear(len(names))}
    if not gaps:
        return f"{opening}; the data cannot tell winners from the rest in any source."
    widest = max(gaps, key=lambda name: abs(gaps[name].value))
    gap = with_range(gaps[widest].interval(len(names)), signed)
    return f"{opening}; the winners’ widest clear gap to the rest is in {quoted(widest)}, at {gap}."


def _plot_sources(
    title: str, label: str, names: list[str], bars: dict[str, list[Interval]], ax: Axes
) -> None:
    first = next(iter(bars.values()))
    largest = sorted(range(len(names)), key=lambda row: -abs(first[row][0]))
    shown = sorted(largest[:_MAX_SHOWN])
    height, handles = 0.8 / len(bars), []
    for index, intervals in enumerate(bars.values()):
        values, arms = error_bars([intervals[row] for row in shown])
        rows = np.arange(len(shown)) - 0.4 + height * (index + 0.5)
        paint, ink = charts.paint(ax, (charts.MAIN, charts.FAINT)[index]), charts.ink(ax)
        handles.append(ax.barh(rows, values, height, xerr=arms, color=paint, ecolor=ink, capsize=2))
    ax.axvline(0, color=charts.paint(ax, charts.MUTED), linewidth=1)
    cut = f"\n(the largest {len(shown)} of {len(names)})" if len(shown) < len(names) else ""
    charts.label_axes(ax, title, label + cut, grid="x")
    charts.name_ticks(ax.yaxis, [names[row] for row in shown])
    ax.set_ylim(len(shown) - 0.4, -0.6)
    charts.legend(ax, handles, list(bars))


# The tenths of a game at which its leaders are noted.
_TENTHS = range(1, 10)
_STAGES = np.array(_TENTHS) / 10
_GAMES_WATCHED = 10


class _Measures(NamedTuple):
    """How one game ran."""

    lead_changes: int
    #: Whether anyone led before the end.
    led: bool
    comeback: bool
    #: At each stage, a leader's share of the win.
    held: list[float]
    moves: int
    choices: int


def tension(sample: Sample) -> Analysis:
    measures, watched = [], list[Sequence[State]]()
    for match in sample.matches():
        measures.append(_measure(match, sample))
        watched += [match.states] * (len(watched) < _GAMES_WATCHED)
    changes, led, comebacks, held, moves, choices = map(np.array, zip(*measures, strict=True))
    clusters = sample.clusters
    intervals: dict[str, Interval] = {}
    panels: dict[str, Panel] = {}
    has_lead = sample.is_contest and bool(led.any())
    if has_lead:
        intervals["lead changes"] = clusters.mean(changes).interval()
        intervals["comebacks"] = clusters.share(comebacks).interval()
        leads = [clusters.share(stage).interval() for stage in held.T]
        panels["leader"] = partial(_plot_leader, leads, sample.even)
        panels["lead changes"] = Histogram("How often the lead changes", "Lead changes", changes)
    if sample.is_contest and sample.has_points:
        intervals["margin"] = clusters.mean(sample.margins).interval()
        panels["margin"] = Histogram("How close it ends", "Winning margin", sample.margins)
    intervals["turns"] = clusters.mean(sample.turns).interval()
    intervals["moves a turn"] = clusters.ratio(moves, sample.turns).interval()
    intervals["choices a turn"] = clusters.ratio(choices, sample.turns).interval()
    panels["turns"] = Histogram("How long it lasts", "Turns", sample.turns)
    if not has_lead:
        each = choices / np.maximum(sample.turns, 1)
        panels["choices"] = Histogram("How much there is to choose", "Choices a turn", each)
    table = DataFrame(
        [(name, *interval) for name, interval in intervals.items()],
        columns=["measure", "value", "low", "high"],
    )
    finding = f"{_tension_finding(sample, intervals)} {miscounted_turns(watched)}".rstrip()
    finding += sample.who_played.caveat
    return Analysis(table, finding, panels, (5.5, 3.4))


def _measure(match: Match, sample: Sample) -> _Measures:
    states, winners, teams = match.states, match.winners(), sample.teams
    leaders = []
    for step in charts.turn_steps(states)[:-1]:
        points = [sample.sign * score for score in states[step].scores()]
        leaders.append([seat for seat, score in enumerate(points) if score == max(points)])
    # A tie leaves the lead where it was, and the end hands it to the winner.
    alone = [ahead for ahead in map(teams.among, (*leaders, winners)) if len(ahead) == 1]
    wins = teams.win_shares(winners)
    stages = [leaders[len(leaders) * tenth // 10] for tenth in _TENTHS]
    return _Measures(
        lead_changes=sum(before != after for before, after in pairwise(alone)),
        led=any(len(seats) < match.game.players for seats in leaders),
        comeback=bool(winners) and not set(winners) & set(leaders[len(leaders) // 2]),
        held=[sum(wins[seat] for seat in seats) / len(seats) for seats in stages],
        moves=len(match.moves),
        choices=sum(len(state.legal_moves()) for state in states[:-1]),
    )


def _tension_finding(sample: Sample, intervals: dict[str, Interval]) -> str:
    turns, choices = (
        with_range(intervals[name], unit=name) for name in ("turns", "choices a turn")
    )
    length = f"a game lasts {turns} with {choices}"
    if "margin" not in intervals:
        why = "no seat beat another" if sample.has_points else "nobody scored"
        return f"{sample.opening}, {length}; {why}, so there is no lead to follow."
    margin = f"the mean winning margin is {with_range(intervals['margin'])}"
    if "comebacks" not in intervals:
        return f"{sample.opening}, {length} and {margin}; the scores show no lead before the end."
    changes = with_range(intervals["lead changes"], unit="times")
    behind = f"the winner was behind at halfway in {with_range(intervals['comebacks'], percent)}"
    return (
        f"{sample.opening}, the lead changes {changes} in {number(intervals['turns'][0])} turns, "
        f"{behind}, and {margin}."
    )


def _plot_leader(intervals: list[Interval], even: float, ax: Axes) -> None:
    plot_band(ax, _STAGES, intervals)
    charts.even_line(ax, even)
    charts.label_axes(ax, "Does the leader win?", "Share of the game played", "Leader’s wins")
    ax.set(xlim=(0, 1), ylim=(0, 1.03))
    charts.percent_ticks(ax.xaxis)
    charts.percent_ticks(ax.yaxis)
