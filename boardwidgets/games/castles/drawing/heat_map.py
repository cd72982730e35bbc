"""What a room would score at each spot where it may go."""

from collections.abc import Mapping
from functools import lru_cache

from boardwidgets.core import signed
from boardwidgets.scene import Group, Path, Rect, Text
from boardwidgets.scene.groups import Detail

from ..tiles.geometry import Cell, Point
from ..tiles.tile import Tile, form_of
from .shells import CELL

# From the worst spots to the best.
_HEAT = ("blue", "teal", "yellow", "orange", "red")
_TEXT_SIZE, _FIGURE_WIDTH, _PILL_HEIGHT = 14, 8, 18
# The board shows the first of these sizes that can be read at its zoom.
_SCALES = (1, 1.4, 2, 2.8, 4)


def heat_map(spots: Mapping[Tile, int]) -> tuple[Group, Group]:
    """Shading to lie under the castle, and numbers to lie over it.

    A cell is shaded for the best spot that covers it. Each number stands at the middle of its
    spot, and is the best of those that share that middle.
    """
    if not spots:
        return Group([]), Group([])
    cells: dict[Cell, int] = {}
    middles: dict[Point, int] = {}
    for tile, points in sorted(spots.items(), key=lambda spot: spot[1]):
        cells.update({(tile.x + x, tile.y + y): points for x, y in form_of(tile).cells})
        middles[tile.centre] = points
    colours = _colours(sorted(set(spots.values())))
    squares = dict.fromkeys(colours.values(), "")
    for (x, y), points in sorted(cells.items()):
        squares[colours[points]] += (
            f"M{x * CELL + 1} {y * CELL + 1}h{CELL - 2}v{CELL - 2}h{2 - CELL}z"
        )
    shading = [Path(data, fill=fill) for fill, data in squares.items() if data]
    numbers = Detail(*(_numbers(middles, colours, scale) for scale in _SCALES))
    return Group(shading, opacity=0.5), numbers


@lru_cache(maxsize=256)
def number_face(points: int, colour: str) -> Group:
    """A spot's points on a pill, about the origin."""
    width, text = _pill_width(points), Text(0, 0, signed(points), size=_TEXT_SIZE, bold=True)
    pill = Rect(
        -width / 2,
        -_PILL_HEIGHT / 2,
        width,
        _PILL_HEIGHT,
        _PILL_HEIGHT / 2,
        fill=colour,
        stroke="ink",
    )
    return Group([pill, text])


def _pill_width(points: int) -> int:
    return _FIGURE_WIDTH * len(signed(points)) + 4


def _numbers(middles: Mapping[Point, int], colours: dict[int, str], scale: float) -> list[Group]:
    """As many numbers as have space at this size, the best first."""
    shown: dict[Point, int] = {}
    for (x, y), points in sorted(middles.items(), key=lambda middle: -middle[1]):
        if all(
            abs(x - across) * CELL >= scale * (_pill_width(points) + _pill_width(other)) / 2
            or abs(y - down) * CELL >= scale * _PILL_HEIGHT
            for (across, down), other in shown.items()
        ):
            shown[x, y] = points
    return [
        Group(number_face(points, colours[points]), x * CELL, y * CELL, scale=scale)
        for (x, y), points in shown.items()
    ]


def _colours(scores: list[int]) -> dict[int, str]:
    """A colour for each score, by its rank."""
    if len(scores) == 1:
        return {scores[0]: "yellow"}
    last = len(_HEAT) - 1
    return {s: _HEAT[round(last * rank / (len(scores) - 1))] for rank, s in enumerate(scores)}
