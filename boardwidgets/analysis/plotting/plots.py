"""The kinds of plot that several analyses use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..stats import DIGITS, Array
from ..wording import Interval, Style, number, percent, percent_change
from . import charts

_BINS, _MAX_WHOLE_BINS = 20, 25


def height_for(rows: int, each: float = 0.42, minimum: float = 3.2) -> float:
    """The inches that a panel of so many rows needs."""
    return max(minimum, 1.5 + each * rows)


def error_bars(intervals: Sequence[Interval]) -> tuple[Array, Array]:
    """The values, and the lengths of their intervals' two arms, as `errorbar` takes them."""
    # Rounded, or a plot of nothing but zeros would zoom in on their rounding errors.
    values, lows, highs = np.array(intervals, dtype=float).round(DIGITS).reshape(-1, 3).T
    return values, np.abs([values - lows, highs - values])


@dataclass(frozen=True)
class ForestPlot:
    """A named row for each value, with its interval as a line and its number at the right."""

    title: str
    label: str
    names: Sequence[str]
    intervals: Sequence[Interval]
    style: Style = number
    #: Where a dashed line stands, and what it means.
    mark: float | None = None
    mark_name: str = ""
    #: A colour role for each row.
    colours: Sequence[str] = ()

    def __call__(self, ax: Axes) -> None:
        for row, interval in enumerate(self.intervals):
            paint = charts.paint(ax, self.colours[row] if self.colours else charts.MAIN)
            value, arms = error_bars([interval])
            ax.errorbar(value, [row], xerr=arms, fmt="o", color=paint, ms=10, lw=3, capsize=5)
            ax.annotate(
                self.style(interval[0]),
                (1, row),
                (8, 0),
                xycoords=("axes fraction", "data"),
                textcoords="offset points",
                va="center",
                fontweight="bold",
                color=charts.ink(ax),
                **charts.text_style(),
            )
        headroom = 0.0
        if self.mark is not None:
            ax.axvline(self.mark, color=charts.paint(ax, charts.MUTED), linestyle="--", zorder=1)
        if self.mark is not None and self.mark_name:
            headroom = 0.5
            low, high = ax.get_xlim()
            side = 1 if self.mark - low < 0.7 * (high - low) else -1
            ax.annotate(
                self.mark_name,
                (self.mark, 1),
                (5 * side, -2),
                xycoords=("data", "axes fraction"),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="top",
                color=charts.paint(ax, charts.MUTED),
                **charts.text_style(charts.SMALL),
            )
        charts.label_axes(ax, self.title, self.label, grid="x")
        charts.name_ticks(ax.yaxis, self.names, 34)
        ax.set_ylim(len(self.names) - 0.5, -0.5 - headroom)
        if self.style is percent:
            charts.percent_ticks(ax.xaxis)
        elif self.style is percent_change:
            charts.percent_ticks(ax.xaxis, sign="")
        ax.locator_params(axis="x", nbins=5)


def ranking_plot(
    title: str,
    label: str,
    names: Sequence[str],
    gaps: Sequence[Interval],
    style: Style,
    colour: str = charts.MAIN,
) -> ForestPlot:
    """A ranking, as `against_leader` gives it. An interval that reaches the leader is close."""
    label = f"{label}, with 95% interval of the gap to the best"
    return ForestPlot(title, label, names, gaps, style, gaps[0][0], "best", [colour] * len(names))


@dataclass(frozen=True)
class Histogram:
    """How a number varies from game to game."""

    title: str
    label: str
    values: Array

    def __call__(self, ax: Axes) -> None:
        low, high = self.values.min(), self.values.max()
        bins: Any = _BINS
        if (self.values == self.values.round()).all():
            # Each bar spans as many whole numbers as the next.
            width = (high - low) // _MAX_WHOLE_BINS + 1
            bins = np.arange(low - 0.5, high + width, width)
            charts.whole_ticks(ax.xaxis)
        shares = np.full(len(self.values), 1 / len(self.values))
        ax.hist(self.values, bins, weights=shares, color=charts.paint(ax, charts.MAIN), rwidth=0.9)
        charts.label_axes(ax, self.title, self.label, "Share of games")
        charts.percent_ticks(ax.yaxis)
