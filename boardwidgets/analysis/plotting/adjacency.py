"""A castle as a graph. Lengths are in inches, so that the space that a label needs is known."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from ...core import counted, signed
from ...games.castles.building.graph import Edge, edges
from ...games.castles.building.layout import Layout
from ...games.castles.tiles.rooms import COLOURS, Room
from ...scene.themes import colour
from ..wording import shorten
from . import charts

_Points = NDArray[np.float64]

_TEXT_SIZE = 11
_NAME_COLUMNS, _NAME_LENGTH = 13, 30
# The width and height that a room needs at that size: alone, and with the labels of its edges.
_NODE, _SPACING = np.array([1.35, 0.75]), np.array([2.0, 1.2])
# How many times that space a room gets on average, so that edges can keep clear of rooms.
_SLACK = 1.6
_MAX_GROWTH = 3
_ROUNDS = 200


def plot_adjacency(castle: Layout, ax: Axes | None) -> Axes:
    """Plot the rooms, about where they lie, with a line for each door and each shared wall."""
    needed = len(castle.tiles) * _SLACK * _SPACING.prod()
    ax = _axes_with_area(needed) if ax is None else charts.check_axes(ax)
    with charts.drawing_on(ax):
        _draw(ax, castle, needed)
    return ax


def _draw(ax: Axes, castle: Layout, needed: float) -> None:
    available = np.array(ax.bbox.size) / ax.figure.dpi
    # On small axes all is drawn smaller, rather than overlapping.
    scale = min(1.0, math.sqrt(available.prod() / needed))
    size, text_size = available / scale, _TEXT_SIZE * scale

    links = edges(castle)
    centres = np.array([tile.centre for tile in castle.tiles])
    places = _spread(_evened(centres, links), links, size)
    for edge in links:
        _draw_edge(ax, edge, places[[edge.older, edge.newer]], text_size)
    for index, tile in enumerate(castle.tiles):
        points = sum(award.points for award in castle.awards if award.scorer == index)
        _draw_room(ax, tile.kind, points, places[index], text_size)

    ax.set(xlim=(0, size[0]), ylim=(size[1], 0))
    ax.set_axis_off()
    title = f"The castle as a graph: {counted(castle.score, 'point')}"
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


def _axes_with_area(area: float) -> Axes:
    figure = charts.shown_figure()
    width, height = charts.SIZE
    growth = min(max(1, area / (width * height * 0.8)), _MAX_GROWTH)
    # It grows mostly downward, since a notebook shrinks a figure that is too wide.
    figure.set_size_inches(width * growth**0.3, height * growth**0.7)
    with charts.house_style():
        ax = figure.add_subplot()
        ax.set_axis_off()
        figure.draw_without_rendering()
    return ax


def _evened(centres: _Points, links: Sequence[Edge]) -> _Points:
    """Move the rooms until all edges are about as long, by stress majorization."""
    hops = np.full((len(centres), len(centres)), np.inf)
    for edge in links:
        hops[edge.older, edge.newer] = hops[edge.newer, edge.older] = 1
    for via in range(len(hops)):
        hops = np.minimum(hops, hops[:, [via]] + hops[[via]])
    np.fill_diagonal(hops, 1)
    weights = (1 - np.eye(len(hops))) / hops**2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    places = centres
    for _ in range(_ROUNDS):
        pull = weights * hops / _lengths(places[:, None] - places)
        places = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ places
    return places


def _spread(places: _Points, links: Sequence[Edge], size: _Points) -> _Points:
    """Fill the axes, then push rooms off each other and off the middles of edges."""
    extent = np.ptp(places, axis=0)
    middle = places.min(axis=0) + extent / 2
    places = size / 2 + (places - middle) * (size - _NODE) / np.maximum(extent, 2)
    ends = np.array([edge[:2] for edge in links], dtype=int).reshape(-1, 2)
    is_end = (np.arange(len(places))[:, None, None] == ends).any(axis=2)
    for _ in range(_ROUNDS):
        from_rooms = _push(places[:, None] - places, _SPACING)
        from_edges = _push(places[:, None] - places[ends].mean(axis=1), _SPACING * 0.6)
        from_edges[is_end] = 0
        places = places + from_rooms.sum(axis=1) + from_edges.sum(axis=1)
        np.subtract.at(places, ends, from_edges.sum(axis=0)[:, None] / 2)
        places = np.clip(places, _NODE / 2, size - _NODE / 2)
    return np.asarray(places)


def _push(offsets: _Points, reach: _Points) -> _Points:
    """A small step along each offset that is within reach, which is a box with round corners."""
    distance = _lengths(offsets / reach, order=4)[..., None]
    return np.asarray(offsets / distance * np.maximum(1 - distance, 0) / 4)


def _lengths(offsets: _Points, order: int = 2) -> _Points:
    """Never quite 0, so that they can be divided by."""
    return np.asarray(np.maximum(np.linalg.norm(offsets, order, axis=-1), 1e-9))


def _line_style(ax: Axes, is_connected: bool) -> dict[str, Any]:
    if is_connected:
        return {"color": charts.paint(ax, "ink"), "linewidth": 2.2}
    return {"color": charts.paint(ax, charts.MUTED), "linewidth": 1.4, "linestyle": "--"}


def _draw_edge(ax: Axes, edge: Edge, ends: _Points, text_size: float) -> None:
    ax.plot(*ends.T, zorder=1, **_line_style(ax, edge.is_connected))
    scored = {"door": edge.door_points, "wall": edge.wall_points}
    rows = [" ".join([name, *map(signed, points)]) for name, points in scored.items() if points]
    if rows:
        both = edge.door_points + edge.wall_points
        x, y = ends.mean(axis=0)
        ax.text(
            x,
            y,
            "\n".join(rows),
            ha="center",
            va="center",
            color=charts.paint(ax, "gain" if min(both) > 0 else "loss" if max(both) < 0 else "ink"),
            fontweight="bold",
            bbox={
                "boxstyle": "round,pad=0.15",
                "facecolor": ax.get_facecolor(),
                "edgecolor": "none",
            },
            zorder=2,
            **charts.text_style(text_size * 0.9),
        )


def _draw_room(ax: Axes, room: Room, points: int, place: _Points, text_size: float) -> None:
    name = textwrap.fill(shorten(room.name, _NAME_LENGTH), _NAME_COLUMNS)
    # A room has its own ground, so its light colours can be read on any axes.
    ink, floor = colour("ink"), colour(COLOURS[room.type])
    ax.text(
        place[0],
        place[1],
        f"{name}\n{room.type} {signed(points)}",
        ha="center",
        va="center",
        color=ink,
        bbox={"boxstyle": "round", "facecolor": floor, "edgecolor": ink},
        zorder=3,
        **charts.text_style(text_size),
    )
