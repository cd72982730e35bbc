"""What every analysis gives back, and the kinds of plot that several use."""

import io
import textwrap
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from pandas import DataFrame

from ..core import unknown
from ..core.files import without_formulas
from ..scene.themes import colour
from . import charts
from .stats import DIGITS, Array
from .wording import Interval, Style, number, percent, percent_change, shorten

Panel = Callable[[Axes], None]

# Of the figure's width. A line of wide letters needs the rest.
_CAPTION_WIDTH = 0.88
_CAPTION_LINE = 0.22  # inches
_MAX_CAPTION = 2000
_DPI, _NARROW_DPI, _NARROW_INCHES = 100, 130, 5.6


@dataclass(eq=False, repr=False)
class Analysis:
    """An answer to a designer's question. As a cell's last line, it draws itself."""

    #: The numbers. A column named `low` or `high`, or ending so, bounds a 95% interval.
    table: DataFrame
    #: What was found, and who played, in words that are short enough to read aloud.
    finding: str
    _panels: Mapping[str, Panel]
    #: Of one panel, in inches.
    _size: tuple[float, float] = charts.SIZE

    def __post_init__(self) -> None:
        self.table = without_formulas(self.table)

    @property
    def panels(self) -> tuple[str, ...]:
        """The names of the plots that make up its figure."""
        return tuple(self._panels)

    def plot(self, ax: Axes | None = None, *, panel: str | None = None) -> Axes:
        """Draw a new figure with the finding beneath it, and give back its first `Axes`.

        With `ax`, draw one panel there: the first, or the one that `panel` names.
        """
        if panel is not None and panel not in self.panels:
            raise ValueError(unknown("panel", panel, self.panels))
        if ax is None:
            return self._fill(charts.shown_figure(), self.panels if panel is None else (panel,))
        with charts.drawing_on(charts.check_axes(ax)):
            self._panels[panel or self.panels[0]](ax)
        return ax

    def _fill(self, figure: Figure, names: tuple[str, ...]) -> Axes:
        columns = min(len(names), 2)
        rows = -(-len(names) // columns)
        width = self._size[0] * columns if columns > 1 else max(self._size[0], charts.SIZE[0])
        with charts.house_style():
            lines = _add_caption(figure, self.finding, width)
            figure.set_size_inches(width, self._size[1] * rows + _CAPTION_LINE * (lines + 1))
            for index, name in enumerate(names, 1):
                ax = figure.add_subplot(rows, columns, index)
                with charts.drawing_on(ax):
                    self._panels[name](ax)
        return figure.axes[0]

    def _picture(self, panel: str | None = None) -> tuple[bytes, str]:
        """The figure, or one panel at a size that a phone can show. As a PNG, and as HTML."""
        with charts.house_style():
            # Not a pyplot figure, which the notebook would show a second time.
            figure = Figure((_NARROW_INCHES, self._size[1]), layout=charts.layout())
            if panel:
                self.plot(figure.add_subplot(), panel=panel)
            else:
                self._fill(figure, self.panels)
            figure.savefig(file := io.BytesIO(), format="png", dpi=_NARROW_DPI if panel else _DPI)
        png, words = file.getvalue(), figure.axes[0].get_title() if panel else self.finding
        return png, charts.plot_html(figure, b64encode(png).decode(), words)

    def _repr_png_(self) -> bytes:
        return self._picture()[0]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        png, html = self._picture()
        return {"image/png": b64encode(png).decode(), "text/html": html}

    def __repr__(self) -> str:
        return self.finding


def _add_caption(figure: Figure, finding: str, width: float) -> int:
    """Write the finding under a figure of so many inches. Returns how many lines it takes."""
    text = shorten(finding, _MAX_CAPTION)
    caption = figure.supxlabel(text, **charts.text_style(charts.SMALL))
    charts.set_fonts([caption])
    inches = max(caption.get_window_extent().width / figure.dpi, 1)
    lines = textwrap.wrap(text, max(int(len(text) * _CAPTION_WIDTH * width / inches), 1))
    caption.set_text("\n".join(lines))
    return len(lines)


# The kinds of plot that several analyses use.

_BINS, _MAX_WHOLE_BINS = 20, 25


def height_for(rows: int, each: float = 0.42, minimum: float = 3.2) -> float:
    """The inches that a panel of so many rows needs."""
    return max(minimum, 1.5 + each * rows)


def error_bars(intervals: Sequence[Interval]) -> tuple[Array, Array]:
    """The values, and the lengths of their intervals' two arms, as `errorbar` takes them."""
    # Rounded, or a plot of nothing but zeros would zoom in on their rounding errors.
    values, lows, highs = np.array(intervals, dtype=float).round(DIGITS).reshape(-1, 3).T
    return values, np.abs([values - lows, highs - values])


def plot_band(ax: Axes, x: Array, intervals: Sequence[Interval], index: int = 0) -> Any:
    """A line in a band of its intervals. `index` is 1 for a second line, which is muted."""
    values, lows, highs = zip(*intervals, strict=True)
    paint = charts.paint(ax, (charts.MAIN, charts.MUTED)[index])
    ax.fill_between(x, lows, highs, color=paint, alpha=0.2, linewidth=0)
    return ax.plot(x, values, color=paint, marker=charts.marker(index), linewidth=2.2)[0]


_RED_TO_BLUE = LinearSegmentedColormap.from_list(
    "red to blue", [colour(role) for role in ("red", "white", "blue")]
)


def plot_matrix(ax: Axes, names: Sequence[str], matrix: Array, reach: float, style: Style) -> None:
    """A cell for each pair of names, from red at minus `reach` to blue at `reach`."""
    ax.imshow(matrix, _RED_TO_BLUE, vmin=-reach, vmax=reach, aspect="auto")
    small = charts.text_style(charts.SMALL)
    for (row, column), value in np.ndenumerate(matrix):
        ax.text(column, row, style(value), ha="center", va="center", color="black", **small)
    charts.name_ticks(ax.xaxis, names, 14, rotation=30, ha="right", rotation_mode="anchor")
    charts.name_ticks(ax.yaxis, names, 14)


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
        by_row, by_value = ("axes fraction", "data"), ("data", "axes fraction")
        bold = {"va": "center", "weight": "bold", "color": charts.ink(ax), **charts.text_style()}
        for row, interval in enumerate(self.intervals):
            paint = charts.paint(ax, self.colours[row] if self.colours else charts.MAIN)
            value, arms = error_bars([interval])
            ax.errorbar(value, [row], xerr=arms, fmt="o", color=paint, ms=10, lw=3, capsize=5)
            charts.write(ax, self.style(interval[0]), (1, row), (8, 0), by_row, **bold)
        headroom = 0.0
        if self.mark is not None:
            ax.axvline(self.mark, color=charts.paint(ax, charts.MUTED), linestyle="--", zorder=1)
        if self.mark is not None and self.mark_name:
            headroom = 0.5
            low, high = ax.get_xlim()
            shift, side = (5, "left") if self.mark - low < 0.7 * (high - low) else (-5, "right")
            at = (self.mark, 1)
            charts.write(ax, self.mark_name, at, (shift, -2), by_value, ha=side, va="top")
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
