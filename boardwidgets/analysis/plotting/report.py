"""What every analysis gives back."""

import io
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from ...core import unknown
from ...core.files import without_formulas
from ..wording import shorten
from . import charts

Panel = Callable[[Axes], None]

# Of the figure's width. A line of wide letters needs the rest.
_CAPTION_WIDTH = 0.88
_CAPTION_LINE = 0.22  # inches
_MAX_CAPTION = 2000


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

    def _repr_png_(self) -> bytes:
        with charts.house_style():
            # Not a pyplot figure, which the notebook would show a second time.
            figure, png = Figure(layout=charts.layout()), io.BytesIO()
            self._fill(figure, self.panels)
            figure.savefig(png, format="png", dpi=100)
        return png.getvalue()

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
