"""Which kinds of part score together?"""

from collections import defaultdict
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from pandas import DataFrame

from ...scene.themes import colour
from ..plotting import charts
from ..plotting.report import Analysis
from ..stats import Array, against_leader
from ..wording import quoted, signed, with_range
from .sample import Sample
from .uses import read_uses

_MAX_KINDS = 20
_COLOUR_MAP = LinearSegmentedColormap.from_list(
    "points", [colour(r) for r in ("red", "white", "blue")]
)


def part_pairs(sample: Sample) -> Analysis:
    points: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(len(sample)))
    for row, use in read_uses(sample):
        for other, scored in use.get("with", {}).items():
            points[use.get("kind", use["part"]), other][row] += scored / sample.players
    if not points:
        raise ValueError(
            f"No part of {type(sample.game).__name__} scored with another in {sample.games}, so "
            "there is no matrix. study.parts() rates the parts one by one."
        )
    kinds = sorted({kind for pair in points for kind in pair})
    if len(kinds) > _MAX_KINDS:
        raise ValueError(f"The matrix holds up to {_MAX_KINDS} kinds, not {len(kinds)}.")
    means = {(a, b): sample.clusters.mean(points[a, b]) for a in kinds for b in kinds}
    table = DataFrame(
        [(*pair, *mean.interval()) for pair, mean in means.items()],
        columns=["scorer", "counted", "points", "low", "high"],
    )
    named = {f"{quoted(a)} counting {quoted(b)}": mean for (a, b), mean in means.items()}
    sizes = {pair: abs(mean) for pair, mean in named.items()}
    order = sorted(sizes, key=lambda pair: -sizes[pair].value)
    top = with_range(named[order[0]].interval(), signed, "points a seat")
    finding = f"{sample.opening}, {order[0]} matters most, at {top}"
    if close := against_leader(order, sizes)[1]:
        finding += f", but the data cannot tell it from {close[0]}"
    finding += f".{sample.who_played.caveat}"
    matrix = table["points"].to_numpy().reshape(len(kinds), -1)
    plot = partial(_plot, f"{type(sample.game).__name__}: points by pair of kinds", kinds, matrix)
    side = max(len(kinds), 6)
    return Analysis(table, finding, {"pairs": plot}, (2.5 + 0.8 * side, 2.2 + 0.45 * side))


def _plot(title: str, kinds: list[str], matrix: Array, ax: Axes) -> None:
    largest = np.abs(matrix).max() or 1
    digits = 2 if largest < 10 else 1 if largest < 100 else 0
    ax.imshow(matrix, _COLOUR_MAP, vmin=-largest, vmax=largest, aspect="auto")
    for (row, column), points in np.ndenumerate(matrix):
        text = f"{points:+.{digits}f}".replace("-", "−") if points else "·"
        ax.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            color="black",
            **charts.text_style(charts.SMALL),
        )
    x = "… for this kind (mean points a seat in a game)"
    charts.label_axes(ax, title, x, "This kind scores …", grid=None)
    charts.name_ticks(ax.xaxis, kinds, 14, rotation=30, ha="right", rotation_mode="anchor")
    charts.name_ticks(ax.yaxis, kinds, 14)
