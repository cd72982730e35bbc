"""A castle as a graph, for `Castle.plot_adjacency`. Each room is plotted about where it lies."""

import textwrap
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from scipy.stats import rankdata

from boardwidgets.analysis import charts
from boardwidgets.core import counted, signed
from boardwidgets.core.errors import shortened
from boardwidgets.scene.themes import colour

from ..building import Castle, connections
from ..effects import ADJACENT, CONNECTED
from ..rooms import Room, colour_of, form_of

_TEXT_SIZE, _MIN_TEXT_SIZE = 11, 5
_NAME_COLUMNS, _NAME_LENGTH = 13, 30
# In inches: the width and height of a cell, of the largest figure, and of a room's label.
_CELL, _MAX_FIGURE, _LABEL = np.array([0.45, 0.35]), np.array([14, 11]), np.array([1.5, 0.9])
# In points. It holds the frame of a label.
_CLEARANCE = 10


class Edge(NamedTuple):
    """Two tiles that meet, by their indexes, and what they score for each other."""

    older: int
    newer: int
    is_connected: bool
    door_points: tuple[int, ...]
    wall_points: tuple[int, ...]


def edges(castle: Castle) -> list[Edge]:
    """One for each pair of tiles that are connected or share a wall."""
    connected = connections(castle)

    def points(source: str, *pair: int) -> tuple[int, ...]:
        awards = (award for award in castle._awards if award.source == source)
        return tuple(a.points for a in awards if a.scorer in pair and a.counted in pair)

    found = []
    for older, newer in combinations(range(len(castle.tiles)), 2):
        tile, is_connected = castle.tiles[newer], (older, newer) in connected
        if is_connected or castle._plan.touched([older], tile.kind, form_of(tile), tile.x, tile.y):
            door, wall = points(CONNECTED, older, newer), points(ADJACENT, older, newer)
            found.append(Edge(older, newer, is_connected, door, wall))
    return found


def plot_adjacency(castle: Castle, ax: Axes | None) -> Axes:
    """Plot the rooms, with a line for each door and each shared wall."""
    centres = np.array([tile.centre for tile in castle.tiles])
    # Adding each room's rank keeps their order across and down, and parts those that are close.
    centres += rankdata(centres, axis=0)
    low, high = centres.min(axis=0), centres.max(axis=0)
    if ax is None:
        figure = charts.shown_figure()
        figure.set_size_inches(*np.clip((high - low) * _CELL + _LABEL, charts.SIZE, _MAX_FIGURE))
        with charts.house_style():
            ax = figure.add_subplot()
            ax.set_axis_off()
            figure.draw_without_rendering()  # The axes get their true size.
    with charts.drawing_on(charts.check_axes(ax)):
        _draw_frame(ax, castle.score)
        # The castle is stretched to fill the axes, with space for the outermost labels.
        inches = np.array(ax.bbox.size) / ax.figure.dpi
        margin = np.maximum(high - low, 4) * _LABEL / np.maximum(inches - _LABEL, _LABEL) / 2
        (left, top), (right, bottom) = low - margin, high + margin
        ax.set(xlim=(left, right), ylim=(bottom, top))
        labels = []
        for edge in edges(castle):
            labels += _draw_edge(ax, edge, centres[[edge.older, edge.newer]])
        for index, tile in enumerate(castle.tiles):
            points = sum(award.points for award in castle._awards if award.scorer == index)
            labels.append(_draw_room(ax, tile.kind, points, centres[index]))
    _shrink_until_apart(labels, ax.figure.dpi)
    return ax


def _draw_frame(ax: Axes, score: int) -> None:
    ax.set_axis_off()
    title = f"The castle as a graph: {counted(score, 'point')}"
    ax.set_title(title, fontweight="bold", **charts.text_style(charts.TITLE))
    key = {"door": _line_style(ax, True), "shared wall, no door": _line_style(ax, False)}
    ax.legend(
        handles=[Line2D([], [], label=label, **style) for label, style in key.items()],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
        fontsize=charts.SMALL,
    )


def _line_style(ax: Axes, is_connected: bool) -> dict[str, Any]:
    if is_connected:
        return {"color": charts.paint(ax, "ink"), "linewidth": 2.2}
    return {"color": charts.paint(ax, charts.MUTED), "linewidth": 1.4, "linestyle": "--"}


def _draw_edge(ax: Axes, edge: Edge, ends: Any) -> list[Text]:
    """Draw the line, and give its label if it scores."""
    ax.plot(*ends.T, zorder=1, **_line_style(ax, edge.is_connected))
    scored = {"door": edge.door_points, "wall": edge.wall_points}
    rows = [" ".join([name, *map(signed, points)]) for name, points in scored.items() if points]
    if not rows:
        return []
    both = edge.door_points + edge.wall_points
    ink = charts.paint(ax, "gain" if min(both) > 0 else "loss" if max(both) < 0 else "ink")
    ground = {"boxstyle": "round,pad=0.15", "facecolor": ax.get_facecolor(), "edgecolor": "none"}
    return [_label(ax, ends.mean(axis=0), rows, color=ink, fontweight="bold", bbox=ground)]


def _draw_room(ax: Axes, room: Room, points: int, place: Any) -> Text:
    name = textwrap.wrap(shortened(room.name, _NAME_LENGTH), _NAME_COLUMNS)
    # A room has its own ground, so its light colours can be read on any axes.
    ink = colour("ink")
    ground = {"boxstyle": "round", "facecolor": colour(colour_of(room.type)), "edgecolor": ink}
    return _label(ax, place, [*name, f"{room.type} {signed(points)}"], color=ink, bbox=ground)


def _label(ax: Axes, place: Any, rows: list[str], **style: Any) -> Text:
    x, y = place
    style |= charts.text_style(_TEXT_SIZE)
    return ax.text(x, y, "\n".join(rows), ha="center", va="center", **style)


def _shrink_until_apart(labels: list[Text], dpi: float) -> None:
    """Make a label smaller if it would cover another."""
    boxes = np.array([label.get_window_extent().get_points() for label in labels])
    middles, sizes = boxes.mean(axis=1), np.ptp(boxes, axis=1) + _CLEARANCE * dpi / 72
    apart = (2 * abs(middles[:, None] - middles) / (sizes[:, None] + sizes)).max(axis=2)
    np.fill_diagonal(apart, 1)
    for label, scale in zip(labels, apart.min(axis=1), strict=True):
        label.set_fontsize(max(int(_TEXT_SIZE * scale), _MIN_TEXT_SIZE))
