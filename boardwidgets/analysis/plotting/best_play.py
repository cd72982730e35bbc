"""The plots of a solved game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from pandas import DataFrame

from ...scene.themes import seat_colour
from . import charts

_MAX_BARS, _BINS = 12, 21
# Room beyond 0% and 100%, so that a mark there shows whole.
_PAD = 0.05


class Scale(NamedTuple):
    """How a solver's values are shown: as shares of the win, or else as scores."""

    #: 0 for shares. Otherwise a value is a score times this.
    sign: int
    digits: int

    @property
    def column(self) -> str:
        return "score" if self.sign else "win"

    def shown(self, value: float, seat: int | None = 0) -> float:
        return (
            round(self.sign * value if self.sign else 1 - value if seat else value, self.digits) + 0
        )

    def text(self, shown: float) -> str:
        if self.sign:
            return f"{round(shown, 3) + 0:,.12g}".replace("-", "−")
        # A result that is not certain never reads as 0% or 100%.
        if 0 < shown < 0.0001 or 0.9999 < shown < 1:
            return "under 0.01%" if shown < 0.5 else "over 99.99%"
        return f"{round(100 * shown, 2):g}%"

    def label(self, seat: int = 0) -> str:
        return "Expected score" if self.sign else f"Seat {seat}’s share of the win"


class PerfectMove(NamedTuple):
    """A decision in a game of best play."""

    seat: int
    value: float
    #: The value after each legal move.
    options: Sequence[float]


def plot_moves(table: DataFrame, seat: int, scale: Scale, ax: Axes) -> None:
    """A bar for each first move, the best first."""
    rows = table.sort_values(scale.column, ascending=scale.sign < 0, kind="stable")[:_MAX_BARS]
    values = rows[scale.column]
    colours = [charts.paint(ax, seat_colour(seat) if best else charts.FAINT) for best in rows.best]
    bars = ax.barh(range(len(rows)), values, 0.6, color=colours)
    texts = [scale.text(v) + ", best" * best for v, best in zip(values, rows.best, strict=True)]
    ax.bar_label(bars, texts, padding=5, color=charts.ink(ax), **charts.text_style(charts.SMALL))
    title = "First moves" if len(rows) == len(table) else f"{len(rows)} of {len(table)} first moves"
    charts.label_axes(ax, title, scale.label(seat), grid="x")
    charts.name_ticks(ax.yaxis, list(rows.move))
    ax.set_ylim(len(rows) - 0.4, -0.6)
    if scale.sign:
        ax.margins(x=0.4)
    else:
        charts.percent_ticks(ax.xaxis)
        ax.set_xticks([0, 0.5, 1])
        ax.set_xlim(0, max(1, 1.4 * values.max()))


def plot_deals(table: DataFrame, scale: Scale, ax: Axes) -> None:
    """How much the deal decides."""
    span = None if scale.sign else (-0.5 / (_BINS - 1), 1 + 0.5 / (_BINS - 1))
    paint = charts.paint(ax, charts.MAIN)
    ax.hist(
        table[scale.column], _BINS, range=span, weights=table.probability, color=paint, rwidth=0.9
    )
    charts.label_axes(ax, "What the deal decides", scale.label(), "Share of deals")
    charts.percent_ticks(ax.yaxis)
    if not scale.sign:
        charts.percent_ticks(ax.xaxis)


def plot_game(decisions: Sequence[PerfectMove], scale: Scale, ax: Axes) -> None:
    """The value along one game, and where each other move would have taken it."""
    values = [decision.value for decision in decisions]
    handles: list[Any] = ax.plot(range(1, len(values) + 1), values, ".-", color=charts.ink(ax))
    names = ["Best play"]
    for seat in sorted({decision.seat for decision in decisions}):
        mistakes = [
            (step, decision.value, option)
            for step, decision in enumerate(decisions, 1)
            for option in set(decision.options)
            if decision.seat == seat and scale.text(option) != scale.text(decision.value)
        ]
        if mistakes:
            steps, best, worse = zip(*mistakes, strict=True)
            paint = charts.paint(ax, seat_colour(seat))
            ax.vlines(steps, best, worse, color=paint, alpha=0.4, zorder=1)
            handles += ax.plot(steps, worse, charts.marker(seat), color=paint)
            names.append(f"Seat {seat} mistake")
    charts.label_axes(ax, "What a mistake would cost", "Move of one game", scale.label())
    charts.whole_ticks(ax.xaxis)
    if not scale.sign:
        charts.percent_ticks(ax.yaxis)
        ax.set_ylim(-_PAD, 1 + _PAD)
    charts.legend(ax, handles, names)
