"""Ready-made boards of spaces: squares, hexagons and a track. Each is a `Group`, as a part is."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .parts import Row, Token, fitted
from .shapes import Group, Polygon, Rect, Shape, explained

# A hexagon is this much wider than the square for its label, so that the label's corners fit.
_HEXAGON_TO_SQUARE = 1.25


@explained
class Grid(Group):
    """Square cells, from a list of rows. A cell that holds `None` is empty.

    `fill`, `piece` and `move` are those of each cell: a value, or a function `(row, column)`.
    """

    def __init__(
        self,
        rows: Iterable[Iterable[object]],
        x: float = 0,
        y: float = 0,
        *,
        size: float = 56,
        fill: str | Callable[[int, int], str | None] | None = None,
        piece: str | Callable[[int, int], str | None] | None = None,
        move: object = None,
    ) -> None:
        cells = []
        for row, items in enumerate(_listed_rows(rows)):
            for column, item in enumerate(items):
                paint, name, click = (_at(each, row, column) for each in (fill, piece, move))
                shapes = [_space(size, size, paint), fitted(item, 0, 0, size, size, size / 2)]
                cells.append(Group(shapes, column * size, row * size, piece=name, move=click))
        super().__init__(cells, x, y)


@explained
class HexGrid(Group):
    """Hexagonal cells with a point at the top. A cell that holds `None` is empty.

    `cells` is a list of rows, as for `Grid`. Rows of 3, 4, 5, 4 and 3 cells make a hexagon, and
    equal rows a rectangle, with every second row moved right by half a cell. For any other shape
    give a dict from axial coordinates `(q, r)`: `q` runs right, and `r` down and to the right.

    `fill`, `piece` and `move` are those of each cell: a value, or a function `(row, column)`, or
    `(q, r)` for a dict. `size` is the side of the square that a cell has for its label.
    """

    def __init__(
        self,
        cells: Iterable[Iterable[object]] | Mapping[tuple[int, int], object],
        x: float = 0,
        y: float = 0,
        *,
        size: float = 56,
        fill: str | Callable[[int, int], str | None] | None = None,
        piece: str | Callable[[int, int], str | None] | None = None,
        move: object = None,
    ) -> None:
        hexes = _axial_hexes(cells) if isinstance(cells, Mapping) else _hexes_in_rows(cells)
        width = size * _HEXAGON_TO_SQUARE
        radius = width / math.sqrt(3)
        left = min((cell.across for cell in hexes), default=0)
        top = min((cell.down for cell in hexes), default=0)
        groups = []
        for cell in hexes:
            paint, name, click = (_at(each, *cell.place) for each in (fill, piece, move))
            label = fitted(cell.item, -size / 2, -size / 2, size, size, width / 2)
            across = (cell.across - left + 0.5) * width
            down = (1.5 * (cell.down - top) + 1) * radius
            shapes = [_hexagon(radius, paint), label]
            groups.append(Group(shapes, across, down, piece=name, move=click))
        super().__init__(groups, x, y)


@explained
class Track(Group):
    """Spaces in a line that winds back and forth, with a token for each seat.

    `spaces` is their labels, or how many there are. `positions[seat]` counts from 0, and is `None`
    for a seat that is not on the track. A token past either end stands on that end.
    `fill`, `piece` and `move` are those of each space: a value, or a function of its index.
    """

    def __init__(
        self,
        spaces: int | Iterable[object],
        x: float = 0,
        y: float = 0,
        *,
        positions: Sequence[int | None] = (),
        per_row: int = 10,
        size: float = 56,
        fill: str | Callable[[int], str | None] | None = None,
        piece: str | Callable[[int], str | None] | None = None,
        move: object = None,
    ) -> None:
        if per_row < 1:
            raise ValueError(f"per_row is at least 1, not {per_row}.")
        labels = list(range(spaces) if isinstance(spaces, int) else spaces)
        standing = [None if at is None else max(0, min(at, len(labels) - 1)) for at in positions]
        cells, road = [], []
        for index, label in enumerate(labels):
            row, column = divmod(index, per_row)
            left = size * (per_row - 1 - column if row % 2 else column)
            top = row * size * 1.25
            paint, name, click = (_at(each, index) for each in (fill, piece, move))
            shapes = [
                _space(size, size, paint),
                fitted(label, 0, 2, size, size * 0.42, size / 4),
                _crowd([seat for seat, at in enumerate(standing) if at == index], size),
            ]
            cells.append(Group(shapes, left, top, piece=name, move=click))
            road.append((left + size / 2, top + size / 2))
        line = Polygon(road, closed=False, stroke="muted", stroke_width=size / 8) if road else None
        super().__init__([line, cells], x, y)


class _Hex(NamedTuple):
    #: What the user's functions are called with.
    place: tuple[int, int]
    #: Its position, in cells and in rows.
    across: float
    down: int
    item: object


def _listed_rows(rows: Iterable[Iterable[object]]) -> list[list[object]]:
    listed = []
    for items in rows:
        if not isinstance(items, Iterable):
            raise TypeError(f"A grid is a list of rows, and {items!r} is not a row.")
        listed.append(list(items))
    return listed


def _hexes_in_rows(rows: Iterable[Iterable[object]]) -> list[_Hex]:
    """Each row is centred, or half a cell further right if it would not fit the row above."""
    hexes, above = list[_Hex](), None
    for row, items in enumerate(_listed_rows(rows)):
        start = -len(items) / 2
        if above is not None and (start - above).is_integer():
            start += 0.5
        hexes += [_Hex((row, at), start + at, row, item) for at, item in enumerate(items)]
        above = start
    return hexes


def _axial_hexes(cells: Mapping[Any, object]) -> list[_Hex]:
    hexes = []
    for place, item in cells.items():
        match place:
            case (q, r) if hasattr(q, "__index__") and hasattr(r, "__index__"):
                hexes.append(_Hex((q, r), q + r / 2, r, item))
            case _:
                raise TypeError(f"A cell's key is two whole numbers (q, r), not {place!r}.")
    return hexes


@lru_cache(maxsize=64)
def _hexagon(radius: float, fill: str | None) -> Shape:
    angles = (math.radians(60 * corner) for corner in range(6))
    corners = [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]
    return Polygon(corners, fill=fill or "table", stroke="muted")


def _at(setting: Any, *place: int) -> Any:
    return setting(*place) if callable(setting) else setting


@lru_cache(maxsize=64)
def _space(width: float, height: float, fill: str | None) -> Shape:
    # The whole cell takes up room and clicks, though a gap shows between two.
    return Group(
        [
            Rect(0, 0, width, height, fill="paper", opacity=0),
            Rect(1.5, 1.5, width - 3, height - 3, 6, fill=fill or "table", stroke="muted"),
        ]
    )


def _crowd(seats: list[int], size: float) -> Shape | None:
    """The tokens on one space of a track, overlapping a little if there are several."""
    if not seats:
        return None
    tokens = Row([Token(seat=seat) for seat in seats], gap=-6)
    return fitted(tokens, 0, size * 0.33, size, size * 0.67, 0)
