"""The style of every plot. It needs only matplotlib, so a match can plot its scores."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from html import escape
from typing import Any

from matplotlib import rcParams, style
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import font_family_aliases, fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from ..core import State, brief
from ..scene.themes import colour, seat_colour
from .wording import NAME_LENGTH, shorten

# Type is large enough for a slide, and users' text is kept as text.
# A plot takes the user's colours and fonts. It ignores their other settings, and changes none.

SIZE = (9.0, 5.0)
TITLE, LABEL, SMALL = 16, 13, 12
#: Colour roles, for `paint`.
MAIN, MUTED, FAINT, HIGHLIGHT = "seat5", "muted", "slate", "loss"
#: Colour never tells series apart alone.
MARKERS = "osD^vP*X"
_LEGEND_ROWS = 14

_USERS_SETTINGS: tuple[Any, ...] = (
    *("figure.facecolor", "axes.facecolor", "axes.edgecolor", "axes.labelcolor", "axes.titlecolor"),
    *("text.color", "xtick.color", "ytick.color", "xtick.labelcolor", "ytick.labelcolor"),
    *("font.family", "font.serif", "font.sans-serif", "font.monospace"),
    *("font.cursive", "font.fantasy"),
)
# DejaVu Sans comes with matplotlib. Linux, Windows and macOS each have some of the others.
_DEFAULT_FONT = "DejaVu Sans"
_FONTS_OF_OTHER_SCRIPTS = (
    *("Noto Sans CJK TC", "Noto Sans CJK JP", "Noto Sans TC", "Source Han Sans TC"),
    *("WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback"),
    *("Microsoft JhengHei", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI"),
    *("PingFang TC", "Heiti TC", "Hiragino Sans", "Apple SD Gothic Neo", "Arial Unicode MS"),
)


def house_style() -> AbstractContextManager[None]:
    """For a while, matplotlib's defaults, but for the user's colours and fonts."""
    users = {name: rcParams[name] for name in _USERS_SETTINGS}
    return style.context(["default", users])


@contextmanager
def drawing_on(ax: Axes) -> Iterator[None]:
    """Draw a panel within this. The axes may have been made under any settings."""
    users_texts = set(ax.texts)
    with house_style():
        yield
        for axis in (ax.xaxis, ax.yaxis):
            axis.get_offset_text().set_fontsize(SMALL)
            if isinstance(numbers := axis.get_major_formatter(), ScalarFormatter):
                numbers.set_usetex(False)
                numbers.set_useMathText(False)
        texts = [text for text in ax.findobj(Text) if text not in users_texts]
        for text in texts:
            text.set_usetex(False)
        set_fonts(texts)


def set_fonts(texts: Sequence[Text]) -> None:
    """Give the texts a list of fonts. matplotlib takes each letter from the first that has it."""
    # It warns of a font that is not installed, and of one that lacks a text's weight.
    known = {name.lower() for name in (*fontManager.get_font_names(), *font_family_aliases)}
    usual = [name for name in (*rcParams["font.family"], _DEFAULT_FONT) if name.lower() in known]
    others = [name for name in _FONTS_OF_OTHER_SCRIPTS if name.lower() in known]
    for text in texts:
        is_plain = all(letter.isascii() for letter in text.get_text() if letter.isalpha())
        text.set_fontfamily(usual if is_plain else usual + others)


def paint(ax: Axes, role: str) -> str:
    """The role's colour, in the theme that can be read on these axes."""
    # The dark theme's slate is a shadow, but the light theme's shows on any ground.
    return colour(role, "dark" if role != FAINT and _is_dark(ax) else "light")


def _is_dark(ax: Axes) -> bool:
    for ground in (ax.get_facecolor(), ax.figure.get_facecolor()):
        *rgb, opacity = to_rgba(ground)
        if opacity > 0.5:
            return sum(rgb) / len(rgb) < 0.5
    # The page shows through, and the user has chosen an ink for it.
    *rgb, _ = to_rgba(ink(ax))
    return sum(rgb) / len(rgb) > 0.5


def ink(ax: Axes) -> Any:
    """The colour of the text around these axes."""
    return ax.xaxis.label.get_color()


def text_style(size: float = LABEL) -> dict[str, Any]:
    """The properties of any text in a plot."""
    return {"fontsize": size, "parse_math": False}


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.14, h_pad=0.1, wspace=0.02, hspace=0.02)


# A plot is one picture, as it is saved and printed. On a dark page, the browser swaps its light
# and dark, and keeps its hues. The hosts are those of js/src/dom/theme.ts.
_DARK_HOSTS = (
    "[data-jp-theme-light=false],[data-theme=dark],[data-bs-theme=dark],[theme=dark],.dark,"
    "[data-md-color-scheme=slate],.quarto-dark,.vscode-dark,"
    ".vscode-high-contrast:not(.vscode-high-contrast-light)"
)
_SWAP = "img.bw-light-plot{filter:invert(.93) hue-rotate(180deg)}"
_FOLLOWS_PAGE = (
    f"<style>@media screen{{:is(html,body):is({_DARK_HOSTS}) {_SWAP}}}"
    f"@media screen and (prefers-color-scheme:dark){{[data-theme=auto] {_SWAP}}}"
    "img.bw-plot{max-width:100%;height:auto}</style>"
)


def plot_html(figure: Figure, png: str, words: str, width: int | None = None) -> str:
    """A figure's PNG, in base64, as an image that follows a dark page. The words describe it."""
    kind = "bw-plot" if any(map(_is_dark, figure.axes)) else "bw-plot bw-light-plot"
    size = f' width="{width}"' if width else ""
    source = f"data:image/png;base64,{png.strip()}"
    return f'{_FOLLOWS_PAGE}<img class="{kind}" alt="{escape(words)}"{size} src="{source}">'


class Plot(Figure):
    """A figure that follows a dark page, if the notebook shows figures as PNG."""

    def _repr_html_(self) -> str | None:
        from IPython.core.getipython import get_ipython

        shell: Any = get_ipython()
        made = shell and shell.display_formatter.formatters["image/png"](self)
        if not made:
            return None
        png, size = made if isinstance(made, tuple) else (made, {})
        return plot_html(
            self, png, ". ".join(ax.get_title() for ax in self.axes), size.get("width")
        )


def shown_figure() -> Figure:
    """A pyplot figure. A notebook shows it once, when the cell ends, unless it is returned."""
    from matplotlib import pyplot

    # Not in the house style, whose end would undo what a notebook sets up for its first figure.
    return pyplot.figure(figsize=SIZE, layout=layout(), FigureClass=Plot)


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
    ax.grid(False)
    if grid:
        ax.grid(axis=grid, color=paint(ax, FAINT), alpha=0.3)


def even_line(ax: Axes, share: float, name: str = "even") -> None:
    """A dashed line across the axes at an even share of the wins, with its name."""
    ax.axhline(share, color=paint(ax, MUTED), linestyle="--", zorder=1)
    write(ax, name, (1, share), (0, -4), ax.get_yaxis_transform(), ha="right", va="top")


def write(ax: Axes, text: str, at: Any, offset: Any, coordinates: Any, **look: Any) -> None:
    """Write so many points away from a place. By default the text is small and muted."""
    look = {"color": paint(ax, MUTED), **text_style(SMALL), **look}
    ax.annotate(text, at, offset, xycoords=coordinates, textcoords="offset points", **look)


def name_ticks(axis: Any, names: Sequence[object], length: int = NAME_LENGTH, **slant: Any) -> None:
    axis.set_ticks(
        range(len(names)), [shorten(name, length) for name in names], **text_style(SMALL), **slant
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
        text.set(text=shorten(name), color=ink(ax), **text_style(SMALL))


def turn_steps(states: Sequence[State]) -> list[int]:
    """The steps that open a turn, and the last step. The item at `n` comes after `n` turns."""
    last = len(states) - 1
    opening = (step for step in range(1, last) if states[step].turn != states[step - 1].turn)
    return sorted({0, *opening, last})


def plot_scores(states: Sequence[State], names: Sequence[str], ax: Axes | None) -> Axes:
    """Plot each seat's score after each turn."""
    if ax is None:
        figure = shown_figure()
        with house_style():
            ax = figure.add_subplot()
    with drawing_on(check_axes(ax)):
        _draw_scores(states, names, ax)
    return ax


def _draw_scores(states: Sequence[State], names: Sequence[str], ax: Axes) -> None:
    game = states[0].game
    scores = [states[step].scores() for step in turn_steps(states)]
    lines = [
        ax.plot(
            [row[seat] for row in scores],
            color=paint(ax, seat_colour(seat)),
            linewidth=2.2,
            marker=marker(seat),
            markevery=slice(len(scores) - 1, None, -max(1, len(scores) // 8)),
            label=name,
        )[0]
        for seat, name in enumerate(names)
    ]
    score = "Score (lowest wins)" if game.lowest_wins else "Score"
    label_axes(ax, f"{type(game).__name__}: the scores, turn by turn", "Turn", score)
    whole_ticks(ax.xaxis)
    legend(ax, lines, names)
