"""What all plots share: type large enough for a slide, and users' text kept as text.

Every style is set on the artist, so that `rcParams` stay as the user has them.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from ...core import brief
from ...scene.themes import colour, seat_colour

SIZE = (9.0, 5.0)
TITLE, LABEL, SMALL = 16, 13, 12
MAIN, MUTED, FAINT = colour("seat5"), colour("muted"), colour("slate")
HIGHLIGHT = colour("loss")
#: Colour never tells series apart alone.
MARKERS = "osD^vP*X"
_NAME_LENGTH = 26
_LEGEND_ROWS = 14

_CJK_FONTS = (
    "Noto Sans CJK TC",
    "Noto Sans CJK JP",
    "Noto Sans TC",
    "Source Han Sans TC",
    "Microsoft JhengHei",
    "Microsoft YaHei",
    "PingFang TC",
    "Heiti TC",
    "Hiragino Sans",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
)


@cache
def _fallback_fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in _CJK_FONTS if name in installed][:1]


def text_style(size: float = LABEL) -> dict[str, Any]:
    """The properties of any text in a plot."""
    family = [*rcParams["font.family"], *_fallback_fonts()]
    return {"fontsize": size, "fontfamily": family, "parse_math": False, "usetex": False}


def shorten(name: object, length: int = _NAME_LENGTH) -> str:
    """A name on one line, cut in the middle if it would crowd out the plot."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    tail = length // 3
    return text if len(text) <= length else f"{text[: length - tail - 1]}…{text[-tail:]}"


def colour_of_seat(seat: int) -> str:
    """The seat's colour on the board."""
    return colour(seat_colour(seat))


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.14, h_pad=0.1)


def shown_figure() -> Figure:
    """A pyplot figure. A notebook shows it once, when the cell ends, unless it is returned."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=SIZE, layout=layout())


def check_axes(ax: object) -> Axes:
    if not isinstance(ax, Axes):
        raise TypeError(f"ax is one matplotlib Axes, not {brief(ax)}.")
    return ax


def label_axes(ax: Axes, title: str, x: str = "", y: str = "", grid: Any = "y") -> None:
    """Title and label the axes, and quieten their frame."""
    ax.set_title(title, fontweight="bold", pad=10, **text_style(TITLE))
    ax.set_xlabel(x, **text_style())
    ax.set_ylabel(y, **text_style())
    ax.tick_params(labelsize=SMALL)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    if grid:
        ax.grid(axis=grid, color=FAINT, alpha=0.3)


def name_ticks(
    axis: Any, names: Sequence[object], length: int = _NAME_LENGTH, **style: Any
) -> None:
    axis.set_ticks(
        range(len(names)), [shorten(name, length) for name in names], **text_style(SMALL), **style
    )


def whole_ticks(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def percent_ticks(axis: Any, sign: str = "%") -> None:
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        lambda share, _: f"{round(100 * share, 6) + 0:g}{sign}".replace("-", "−")
    )


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[object]) -> None:
    """A legend to the right of the axes, where it hides nothing."""
    # The names go in afterwards, since matplotlib drops one that starts with "_".
    box = ax.legend(
        handles,
        ["-"] * len(handles),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=SMALL,
        ncols=1 + (len(handles) - 1) // _LEGEND_ROWS,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=shorten(name), **text_style(SMALL))
