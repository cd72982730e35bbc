"""Where do points come from?"""

import math
from collections import defaultdict
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from . import charts
from .plots import Analysis, error_bars, height_for
from .sample import Sample
from .stats import Array, Estimate, measured_from
from .wording import Interval, quoted, signed, with_range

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
    plot = partial(_plot, title, label, names, bars)
    size = (charts.SIZE[0], height_for(min(len(names), _MAX_SHOWN), each=0.45))
    finding = _finding(sample, names, means, divided) + sample.who_played.caveat
    return Analysis(table, finding, {"sources": plot}, size)


def _finding(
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


def _plot(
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
