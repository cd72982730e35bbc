"""A board of square or hexagonal cells, and the tiles and pawns that lie on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

from ..core import brief
from .events import Moved, Placed, ZoneInfo
from .pieces import Piece
from .zones import Stack, Zone

MAX_SIDE = 100

_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
# Axial coordinates: x runs to the right, and y down to the right.
_HEX_SIDES = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))

Pair = tuple[int, int]


class Cell(tuple[int, int]):
    """A pair `(x, y)` that knows its area, so that a player can click on it."""

    _area: int

    def __new__(cls, pair: Iterable[int], area: int = -1) -> Self:
        cell = super().__new__(cls, pair)
        cell._area = area
        return cell

    @property
    def x(self) -> int:
        return self[0]

    @property
    def y(self) -> int:
        return self[1]

    def __str__(self) -> str:
        return f"{self[0]},{self[1]}"


class Placement(NamedTuple):
    """One way to lay a piece: its first cell at `(x, y)`, turned clockwise so many times."""

    piece: Piece
    x: int
    y: int
    turns: int
    #: The number of its area, and whether that has hexagons.
    area: int
    hex: bool

    @property
    def cells(self) -> dict[Cell, Piece]:
        """Each cell that it covers, with the square of the tile that lies there."""
        return dict(_covered(self))

    def __str__(self) -> str:
        return f"{self.x},{self.y}" + (f" r{self.turns}" if len(self.piece.cells) > 1 else "")


class Filled(NamedTuple):
    """What some placements put on each cell. It is shared, so it must not be changed."""

    #: What lies lowest.
    squares: dict[Cell, Piece]
    stacks: dict[Pair, tuple[Piece, ...]]


class Area(Zone):
    """Face-up cells. `area[x, y]` is what lies there, or `None`. A loop gives the filled cells.

    `size` is a number of cells across, or `(width, height)`. With none, the area grows from
    `(0, 0)`. On hexagons, each row lies half a cell to the right of the one above.
    """

    #: The placements that were read last, and what they fill.
    __slots__ = ("_last",)
    _last: tuple[tuple[Placement, ...], Filled]
    _kind = "area"

    def __init__(self, size: int | tuple[int, int] | None = None, hex: bool = False) -> None:
        super().__init__(size=_checked_size(size), hex=bool(hex))

    def __getitem__(self, cell: Pair) -> Piece | None:
        return self._filled().squares.get(cell if type(cell) is Cell else Cell(_pair(cell)))

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._squares())

    def __len__(self) -> int:
        return len(self._squares())

    def __contains__(self, cell: object) -> bool:
        return cell in self._squares()

    def __repr__(self) -> str:
        return f"Area({', '.join(f'{piece} at {cell}' for cell, piece in self.items())})"

    def items(self) -> list[tuple[Cell, Piece]]:
        """Each filled cell, with what lies there."""
        return list(self._squares().items())

    def pieces(self, cell: Pair | None = None) -> list[Piece]:
        """The whole pieces on the area or on one cell, in the order laid. Pawns are among them."""
        if cell is None:
            return [each.piece for each in self._turn.read(self._number)]
        return list(self._filled().stacks.get(_pair(cell), ()))

    def free(self) -> list[Cell]:
        """The empty cells. With no `size`, these are the ones beside a filled cell."""
        return _free(self._info, self._squares())

    def neighbours(self, cell: Pair) -> tuple[Cell, ...]:
        """The cells that share a side with this one, filled or empty."""
        info = self._turn.zones[self._number]
        return _neighbours(info.number, info.size, info.hex, _pair(cell))

    def placements(self, piece: Piece) -> list[Placement]:
        """Each different way to lay the piece on empty cells, at least one of them `free`."""
        _check_piece(piece)
        return list(_placements(self._info, frozenset(self._squares()), piece))

    def place(self, piece: Piece, where: Placement | Pair, source: Stack | None = None) -> None:
        """Lay a piece at a placement or on a cell. A piece with an `owner` may stand on a tile.

        It leaves `source`: by default the zone in which it was just looked up, a hand or pile of
        the seat that last chose, or a pile on the table. If none holds it, it is a new piece.
        """
        _check_piece(piece)
        turn, placement = self._turn, self._checked(piece, where)
        source = turn.holder_of(piece) if source is None else source
        if source is not None:
            source._send([source._place(piece)], self, is_picked=True)
        turn.record(Placed(self._info, placement))
        turn.contents[self._number] += (placement,)

    def move(self, cell: Pair, to: Stack | Pair) -> Piece:
        """Move the top piece of a cell to another cell, or to a deck, hand or pile. Gives it."""
        turn = self._turn
        laid: tuple[Placement, ...] = turn.read(self._number)
        on_cell = [at for at, each in enumerate(laid) if _pair(cell) in each.cells]
        if not on_cell:
            raise ValueError(f"Nothing lies at {brief(cell)} in {self}.")
        at = on_cell[-1]
        piece, rest = laid[at].piece, laid[:at] + laid[at + 1 :]
        if isinstance(to, Stack):
            turn.record(Moved(self._info, to._info, (piece,), (at,)))
            turn.contents[self._number] = rest
            to._take_from(self._info, (piece,))
        else:
            placement = self._checked(piece, to, rest)
            turn.record(Moved(self._info, self._info, (piece,), (at,)))
            turn.record(Placed(self._info, placement))
            turn.contents[self._number] = (*rest, placement)
        return piece

    def regions(self, key: str | Callable[[Piece], Any] = "name") -> list[tuple[Cell, ...]]:
        """The groups of joined cells that have the same value, such as `regions("colour")`.

        `key` may be a function of a square. Squares that lack the value, or give `None`, are in no
        region.
        """
        squares = self._squares()
        if isinstance(key, str):
            is_unknown = squares and not any(hasattr(square, key) for square in squares.values())
            if is_unknown and not any(hasattr(each, key) for each in self._turn.all_pieces()):
                getattr(next(iter(squares.values())), key)  # This names the misspelt value.
            values = {cell: getattr(square, key, None) for cell, square in squares.items()}
        else:
            values = {cell: key(square) for cell, square in squares.items()}
        left, regions = {cell: value for cell, value in values.items() if value is not None}, []
        info = self._info
        while left:
            first = next(iter(left))
            value, region = left.pop(first), [first]
            for cell in region:
                for near in _neighbours(info.number, info.size, info.hex, cell):
                    if near in left and left[near] == value:
                        region.append(near)
                        del left[near]
            regions.append(tuple(region))
        return regions

    def _squares(self) -> dict[Cell, Piece]:
        return self._filled().squares

    def _filled(self) -> Filled:
        laid, last = self._turn.read(self._number), getattr(self, "_last", None)
        if last is None or laid is not last[0]:
            last = self._last = laid, _filled_by(laid)
        return last[1]

    def _checked(
        self, piece: Piece, where: Any, laid: tuple[Placement, ...] | None = None
    ) -> Placement:
        info = self._info
        x, y, turns = where[1:4] if isinstance(where, Placement) else (*_pair(where), 0)
        placement = Placement(piece, x, y, turns, info.number, info.hex)
        filled = self._squares() if laid is None else squares_of(laid)
        for cell in placement.cells:
            if _is_off(info.size, cell):
                raise ValueError(f"{piece} would lie at {cell}, which is off {self}.")
            if cell in filled and piece.owner is None:
                raise ValueError(f"{filled[cell]} already lies at {cell} in {self}.")
        return placement


def squares_of(laid: tuple[Placement, ...]) -> dict[Cell, Piece]:
    return _filled_by(laid).squares


@lru_cache(maxsize=64)
def cell_names(laid: tuple[Placement, ...]) -> dict[Cell, str]:
    """The cells that are called by what lies there, since no other holds a thing of that name."""
    squares = squares_of(laid)
    counts = Counter(square.name for square in squares.values())
    return {cell: square.name for cell, square in squares.items() if counts[square.name] == 1}


@lru_cache(maxsize=256)
def _filled_by(laid: tuple[Placement, ...]) -> Filled:
    squares, stacks = dict[Cell, Piece](), dict[Pair, tuple[Piece, ...]]()
    for placement in laid:
        for cell, square in _covered(placement):
            squares.setdefault(cell, square)
            stacks[cell] = (*stacks.get(cell, ()), placement.piece)
    return Filled(squares, stacks)


@lru_cache(maxsize=4096)
def _covered(way: Placement) -> tuple[tuple[Cell, Piece], ...]:
    shape = _turned(way.piece, way.turns, way.hex)
    return tuple([(Cell((way.x + x, way.y + y), way.area), square) for (x, y), square in shape])


def cells_of(area: ZoneInfo) -> list[Cell]:
    """Every cell of an area that has a size."""
    width, height = area.size or (0, 0)
    return [Cell((x, y), area.number) for y in range(height) for x in range(width)]


def _free(area: ZoneInfo, filled: Collection[Cell]) -> list[Cell]:
    if area.size:
        return [cell for cell in cells_of(area) if cell not in filled]
    beside = {n for cell in filled for n in _neighbours(area.number, None, area.hex, cell)}
    return sorted(beside.difference(filled)) if filled else [Cell((0, 0), area.number)]


@lru_cache(maxsize=64)
def _placements(area: ZoneInfo, filled: frozenset[Cell], piece: Piece) -> list[Placement]:
    free, ways = _free(area, filled), []
    for turns in _different_turns(piece, area.hex):
        offsets = [offset for offset, _ in _turned(piece, turns, area.hex)]
        starts = {(x - dx, y - dy) for x, y in free for dx, dy in offsets}
        starts -= {(x - dx, y - dy) for x, y in filled for dx, dy in offsets}
        for x, y in starts:
            if not area.size or not any(_is_off(area.size, (x + dx, y + dy)) for dx, dy in offsets):
                ways.append((y, x, turns))
    return [Placement(piece, x, y, turns, area.number, area.hex) for y, x, turns in sorted(ways)]


@lru_cache(maxsize=4096)
def _neighbours(area: int, size: Pair | None, hex: bool, cell: Pair) -> tuple[Cell, ...]:
    near = [(cell[0] + dx, cell[1] + dy) for dx, dy in (_HEX_SIDES if hex else _SIDES)]
    return tuple(Cell(pair, area) for pair in near if not _is_off(size, pair))


@lru_cache(maxsize=4096)
def _turned(piece: Piece, turns: int, hex: bool) -> tuple[tuple[Pair, Piece], ...]:
    """The piece's squares, turned about its first cell, which lies at (0, 0)."""
    (left, top), _ = piece.cells[0]
    shape = [((x - left, y - top), square or piece) for (x, y), square in piece.cells]
    for _ in range(turns):
        shape = [((-y, x + y) if hex else (-y, x), square) for (x, y), square in shape]
    return tuple(shape)


@lru_cache(maxsize=1024)
def _different_turns(piece: Piece, hex: bool) -> tuple[int, ...]:
    """A tile that looks the same when turned has fewer ways to lie."""
    looks: dict[frozenset[Any], int] = {}
    for turns in range(len(_HEX_SIDES if hex else _SIDES)):
        shape = _turned(piece, turns, hex)
        left, top = min(cell for cell, _ in shape)
        looks.setdefault(frozenset((x - left, y - top, square) for (x, y), square in shape), turns)
    return tuple(looks.values())


def _is_off(size: Pair | None, cell: Pair) -> bool:
    return size is not None and not (0 <= cell[0] < size[0] and 0 <= cell[1] < size[1])


def _pair(cell: Any) -> Pair:
    match cell:
        case Cell():
            return cell
        case (int(x), int(y)):
            return x, y
    advice = " choose gives None if there was nothing to choose." if cell is None else ""
    raise TypeError(f"A cell is a pair such as (2, 0), not {brief(cell)}.{advice}")


def _check_piece(piece: object) -> None:
    if not isinstance(piece, Piece):
        raise TypeError(f"An area holds pieces, such as Piece('Stone'), and not {brief(piece)}.")


def _checked_size(size: Any) -> Pair | None:
    match (size, size) if isinstance(size, int) else size:
        case None:
            return None
        case (int(width), int(height)) if 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE:
            return width, height
    raise ValueError(
        f"An area's size is a number or (width, height), from 1 to {MAX_SIDE}, not {brief(size)}."
    )
