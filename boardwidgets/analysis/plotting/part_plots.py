"""The plots that show every part, with a colour and a mark for each kind."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ...scene.themes import seat_colour
from ..stats import Array
from ..wording import shorten
from . import charts
from .plots import error_bars

_MAX_TICKS = 15


def plot_prices(table: DataFrame, line: Array, chosen: int | None, ax: Axes) -> None:
    """Each part's points against its price, and the line of what a price usually buys."""
    prices = np.array([table["price"].min(), table["price"].max()])
    usual = ax.plot(
        prices, np.polyval(line, prices), color=charts.paint(ax, charts.MUTED), linestyle="--"
    )
    charts.label_axes(
        ax, "Points against price", "Mean price paid", "Mean points, with 95% interval"
    )
    # The intervals are those of the surpluses, so that a clear one misses the line.
    ends = {
        f"points_{end}": table["points"] + table[f"surplus_{end}"] - table["surplus"]
        for end in ("low", "high")
    }
    _scatter(ax, table.assign(**ends), table["price"], "points", chosen, {"usual": usual[0]})
    ax.locator_params(axis="x", nbins=4)


def plot_surpluses(table: DataFrame, label: str, chosen: int | None, ax: Axes) -> None:
    """The same where each group of peers has a line of its own, with all those laid on one."""
    usual = ax.axhline(0, color=charts.paint(ax, charts.MUTED), linestyle="--")
    charts.label_axes(ax, "Points against price", "Mean price paid", label)
    _scatter(ax, table, table["price"], "surplus", chosen, {"usual": usual})
    ax.locator_params(axis="x", nbins=4)


def plot_by_number(table: DataFrame, label: str, chosen: int | None, ax: Axes) -> None:
    """Each part's worth against the number printed on it."""
    ax.axhline(0, color=charts.paint(ax, charts.MUTED), linestyle="--")
    charts.label_axes(ax, "Worth by number", "Number", label)
    # Kinds stand side by side, so that one does not hide another.
    kinds = _kinds(table).rank(method="dense")
    aside = (kinds - (kinds.max() + 1) / 2) * 0.6 / kinds.max()
    _scatter(ax, table, table["number"] + aside, "worth", chosen, {})
    charts.whole_ticks(ax.xaxis)
    if table["number"].nunique() <= _MAX_TICKS:
        ax.set_xticks(table["number"].dropna().unique())


def _kinds(table: DataFrame) -> Any:
    return table.reindex(columns=["kind"])["kind"].astype(object).fillna("parts")


def _scatter(
    ax: Axes, table: DataFrame, x: Any, measure: str, chosen: int | None, extra: dict[str, Any]
) -> None:
    entries: list[tuple[str, Any]] = []
    faint, muted, highlight = (
        charts.paint(ax, role) for role in (charts.FAINT, charts.MUTED, charts.HIGHLIGHT)
    )
    for index, (kind, rows) in enumerate(table.groupby(_kinds(table))):
        role = rows.iloc[0].get("colour")
        values, arms = error_bars(rows[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy())
        ax.errorbar(x[rows.index], values, arms, fmt="none", ecolor=faint, linewidth=1.2)
        paint = charts.paint(ax, role if isinstance(role, str) else seat_colour(index))
        shape = charts.marker(index)
        dots = ax.scatter(
            x[rows.index], values, 60, paint, marker=shape, edgecolors=muted, zorder=3
        )
        entries.append((kind, dots))
    entries += extra.items()
    if chosen is not None:
        ring = ax.plot(
            x[chosen], table[measure][chosen], "o", ms=19, mfc="none", mec=highlight, mew=2.5
        )
        entries.append((shorten(table["name"][chosen], 16), ring[0]))
    charts.legend(ax, [handle for _, handle in entries], [name for name, _ in entries])
