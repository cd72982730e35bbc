"""Ready-made boards of spaces: squares, hexagons and a track. Each is a `Group`, as a part is."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from .parts import Token, fitted
from .shapes import Box, Element, Group, Polygon, Rect, Shape, Text, explained
from .themes import seat_colour

# A hexagon is this much wider than the square for its label, so that the label's corners fit.
_HEXAGON_TO_SQUARE = 1.25
# The size of a number on a track, as a share of its space.
_LABEL_SHARE = 0.29


class _InRows(Group):
    """Its shapes are cells. They are drawn row by row, since most rows do not change."""

    def __init__(self, rows: Sequence[Group], x: float, y: float) -> None:
        self._rows = Group(rows, x, y)
        cells = tuple(chain.from_iterable(row.shapes for row in rows))
        vars(self).update(vars(self._rows), shapes=cells)

    @cached_property
    def _element(self) -> Element:
        return self._rows._element

    def bounds(self) -> Box:
        return self._rows.bounds()


@explained
class Grid(_InRows):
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
        laid = []
        for row, items in enumerate(_listed_rows(rows)):
            columns = range(len(items))
            cells = _cells(items, [row] * len(items), columns, fill, piece, move)
            laid.append(_row(_square_cell, size, row * size, tuple(columns), cells))
        super().__init__(laid, x, y)


@explained
class HexGrid(_InRows):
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
        radius = size * _HEXAGON_TO_SQUARE / math.sqrt(3)
        left = min((cell.across for cell in hexes), default=0)
        top = min((cell.down for cell in hexes), default=0)
        laid = []
        for down, row in groupby(hexes, attrgetter("down")):
            places, acrosses, _, items = zip(*row, strict=True)
            firsts, seconds = zip(*places, strict=True)
            cells = _cells(items, firsts, seconds, fill, piece, move)
            columns = tuple([across - left + 0.5 for across in acrosses])
            laid.append(_row(_hex_cell, size, (1.5 * (down - top) + 1) * radius, columns, cells))
        super().__init__(laid, x, y)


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
        settings: tuple[Any, ...] = fill, piece, move
        cells, road = [], []
        for index, label in enumerate(labels):
            row, column = divmod(index, per_row)
            left = size * (per_row - 1 - column if row % 2 else column)
            top = row * size * 1.25
            paint, name, click = (each(index) if callable(each) else each for each in settings)
            shapes = [
                _space(size, paint),
                fitted(label, 0, 2, size, size * 0.42, size * _LABEL_SHARE),
                _crowd([seat for seat, at in enumerate(standing) if at == index], size),
            ]
            cells.append(Group(shapes, left, top, piece=name, move=click))
            road.append((left + size / 2, top + size / 2))
        line = Polygon(road, closed=False, stroke="muted", stroke_width=size / 8) if road else None
        super().__init__([line, cells], x, y)


# A move changes few cells of a grid. So rows and cells are kept, by all that they show.


class _Held:
    """A shape as a key that is equal only to itself, since comparing shapes is slow."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape


#: What a cell holds, and its `fill`, `piece` and `move`.
_Cell = tuple[_Held | str | None, str | None, str | None, str | None]


def _cells(
    items: Sequence[object], firsts: Sequence[int], seconds: Sequence[int], *settings: Any
) -> tuple[_Cell, ...]:
    """The cells at these coordinates, given the settings `fill`, `piece` and `move`."""
    fills, pieces, moves = (
        map(each, firsts, seconds) if callable(each) else repeat(each, len(items))
        for each in settings
    )
    held = [None if item is None else _held(item) for item in items]
    names, clicks = ([None if v is None else str(v) for v in each] for each in (pieces, moves))
    return tuple(zip(held, fills, names, clicks, strict=True))


def _held(item: object) -> _Held | str:
    if not isinstance(item, Shape):
        return str(item)
    fields = vars(item)
    held: _Held = fields.get("_held") or fields.setdefault("_held", _Held(item))
    return held


@lru_cache(maxsize=512)
def _row(
    draw: Callable[..., Group],
    size: float,
    y: float,
    columns: Sequence[float],
    cells: Sequence[_Cell],
) -> Group:
    return Group(map(draw, repeat(size), columns, repeat(y), cells))


@lru_cache(maxsize=4096)
def _square_cell(size: float, column: float, y: float, cell: _Cell) -> Group:
    item, fill, piece, move = cell
    shapes = [_space(size, fill), _label(item, 0, size, size / 2)]
    return Group(shapes, column * size, y, piece=piece, move=move)


@lru_cache(maxsize=4096)
def _hex_cell(size: float, column: float, y: float, cell: _Cell) -> Group:
    (item, fill, piece, move), width = cell, size * _HEXAGON_TO_SQUARE
    shapes = [_hexagon(width / math.sqrt(3), fill), _label(item, -size / 2, size, width / 2)]
    return Group(shapes, column * width, y, piece=piece, move=move)


@lru_cache(maxsize=256)
def _label(item: _Held | str | None, corner: float, size: float, text_size: float) -> Group:
    shown = item.shape if isinstance(item, _Held) else item
    return fitted(shown, corner, corner, size, size, text_size)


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


@lru_cache(maxsize=64)
def _space(size: float, fill: str | None) -> Shape:
    # The whole cell takes up room and clicks, though a gap shows between two.
    whole = Rect(0, 0, size, size, fill="paper", opacity=0)
    shown = Rect(1.5, 1.5, size - 3, size - 3, 6, fill=fill or "table", stroke="muted")
    return Group([whole, shown])


def _crowd(seats: list[int], size: float) -> Shape | None:
    """The tokens on one space of a track. Several get narrow, so their numbers stay large."""
    if len(seats) < 2:
        return fitted(Token(seat=seats[0]), 0, size * 0.33, size, size * 0.67, 0) if seats else None
    width, height, top = (size - 2) / len(seats), size * 0.48, size * 0.44
    text, shapes = min(size * _LABEL_SHARE, width * 1.5), []
    for at, seat in enumerate(seats):
        left, middle = 1 + at * width, 1 + (at + 0.5) * width
        token = Rect(left, top, width, height, width / 2, fill=seat_colour(seat), stroke="paper")
        number = Text(middle, top + height / 2, seat, size=text, bold=True, fill="paper")
        shapes.append([token, number])
    return Group(shapes)
