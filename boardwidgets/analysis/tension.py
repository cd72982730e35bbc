"""Is it tense?"""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..core.teams import Teams
from ..matches import Match
from . import charts
from .plots import Analysis, Histogram, Panel
from .sample import Sample
from .wording import Interval, number, percent, with_range

# The tenths of a game at which its leaders are noted.
_TENTHS = range(1, 10)
_STAGES = np.array(_TENTHS) / 10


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
    measures = [_measure(match, sample.sign, sample.teams) for match in sample.matches()]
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
    if sample.is_contest:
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
    return Analysis(
        table, _finding(sample, intervals) + sample.who_played.caveat, panels, (5.5, 3.4)
    )


def _measure(match: Match, sign: int, teams: Teams) -> _Measures:
    states, winners = match.states, match.winners()
    leaders = []
    for step in charts.turn_steps(states)[:-1]:
        points = [sign * score for score in states[step].scores()]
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


def _finding(sample: Sample, intervals: dict[str, Interval]) -> str:
    turns, choices = (
        with_range(intervals[name], unit=name) for name in ("turns", "choices a turn")
    )
    length = f"a game lasts {turns} with {choices}"
    if "margin" not in intervals:
        return f"{sample.opening}, {length}; no seat beat another, so there is no lead to follow."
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
    values, lows, highs = zip(*intervals, strict=True)
    paint = charts.paint(ax, charts.MAIN)
    ax.fill_between(_STAGES, lows, highs, color=paint, alpha=0.2, linewidth=0)
    ax.plot(_STAGES, values, color=paint, marker="o", linewidth=2.2)
    charts.even_line(ax, even)
    charts.label_axes(ax, "Does the leader win?", "Share of the game played", "Leader’s wins")
    ax.set(xlim=(0, 1), ylim=(0, 1.03))
    charts.percent_ticks(ax.xaxis)
    charts.percent_ticks(ax.yaxis)
