"""The scores along a match."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from ...core import State
from ...scene.themes import seat_colour
from ..turns import turn_steps
from . import charts


def plot_scores(states: Sequence[State], names: Sequence[str], ax: Axes | None) -> Axes:
    """Plot each seat's score after each turn."""
    if ax is None:
        figure = charts.shown_figure()
        with charts.house_style():
            ax = figure.add_subplot()
    with charts.drawing_on(charts.check_axes(ax)):
        _draw(states, names, ax)
    return ax


def _draw(states: Sequence[State], names: Sequence[str], ax: Axes) -> None:
    game = states[0].game
    scores = [states[step].scores() for step in turn_steps(states)]
    lines = [
        ax.plot(
            [row[seat] for row in scores],
            color=charts.paint(ax, seat_colour(seat)),
            linewidth=2.2,
            marker=charts.marker(seat),
            markevery=slice(len(scores) - 1, None, -max(1, len(scores) // 8)),
            label=name,
        )[0]
        for seat, name in enumerate(names)
    ]
    score = "Score (lowest wins)" if game.lowest_wins else "Score"
    charts.label_axes(ax, f"{type(game).__name__}: the scores, turn by turn", "Turn", score)
    charts.whole_ticks(ax.xaxis)
    charts.legend(ax, lines, names)
