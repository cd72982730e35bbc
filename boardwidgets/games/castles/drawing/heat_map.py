"""What a room would score at each spot where it may go."""

from collections.abc import Mapping

from boardwidgets.core import signed
from boardwidgets.scene import Group, Path, Shape

from ..tiles.geometry import Cell, Point
from ..tiles.tile import Tile, form_of
from .icons import disc
from .shells import CELL

# From the worst spots to the best.
_HEAT = ("blue", "teal", "yellow", "orange", "red")


def heat_map(spots: Mapping[Tile, int]) -> tuple[Group, Group]:
    """Shading to lie under the castle, and numbers to lie over it.

    A cell is shaded for the best spot that covers it. Each number stands at the middle of its
    spot, and is the best of those that share that middle.
    """
    cells: dict[Cell, int] = {}
    middles: dict[Point, list[int]] = {}
    for tile, points in sorted(spots.items(), key=lambda spot: spot[1]):
        cells.update({(tile.x + x, tile.y + y): points for x, y in form_of(tile).cells})
        middles.setdefault(tile.centre, []).append(points)
    colours = _colours(sorted(set(spots.values())))
    squares = dict.fromkeys(colours.values(), "")
    for (x, y), points in sorted(cells.items()):
        squares[colours[points]] += (
            f"M{x * CELL + 1} {y * CELL + 1}h{CELL - 2}v{CELL - 2}h{2 - CELL}z"
        )
    shading = [Path(data, fill=fill) for fill, data in squares.items() if data]
    numbers: list[Shape] = []
    for (across, down), scored in middles.items():
        face = disc(signed(scored[-1]), colours[scored[-1]], "ink", "ink")
        title = f"{' or '.join(map(signed, dict.fromkeys(scored)))} with its middle here"
        # Middles can be half a cell apart, so a number grows only where it has the room.
        near = [(across + dx / 2, down + dy / 2) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        scale = 1.7 if sum(place in middles for place in near) == 1 else 1
        numbers.append(Group(face, across * CELL, down * CELL, scale=scale, title=title))
    return Group(shading, opacity=0.5), Group(numbers)


def _colours(scores: list[int]) -> dict[int, str]:
    """A colour for each score, by its rank."""
    if len(scores) == 1:
        return {scores[0]: "yellow"}
    last = len(_HEAT) - 1
    return {s: _HEAT[round(last * rank / (len(scores) - 1))] for rank, s in enumerate(scores)}
