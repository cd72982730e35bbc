"""Sets of cells as the bits of an integer, row after row, so that one shift moves them all."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from ..tiles.geometry import LONGEST, STEPS, Cell, Form

Box = tuple[int, int, int, int]  # left, top, right, bottom

# Space round a castle for a new tile and the way to its doors.
_MARGIN = LONGEST + 2
_MIN_GROWTH = 8


def grid_round(box: Box) -> Grid:
    left, top, right, bottom = box
    across, down = _growth(right - left), _growth(bottom - top)
    left, top = left - left % across, top - top % down
    return _grid((left, top, right + -right % across, bottom + -bottom % down))


def _growth(length: int) -> int:
    """A grid grows by many cells at a time, so that most castles share their parent's."""
    return max(_MIN_GROWTH, (1 << length.bit_length()) // _MIN_GROWTH)


@lru_cache(maxsize=1024)
def _grid(box: Box) -> Grid:
    return Grid(box)


@lru_cache(maxsize=1024)
def _masks(form: Form, stride: int) -> tuple[int, int, int]:
    def mask(cells: Iterable[Cell]) -> int:
        return sum(1 << (y + 1) * stride + x + 1 for x, y in cells)

    return mask(form.cells), mask(form.solid), mask(form.fence_cells)


@lru_cache(maxsize=1024)
def _smear(width: int, height: int, stride: int) -> list[int]:
    """The few shifts that together smear a bit over a box."""
    shifts = []
    for length, step in ((width, 1), (height, stride)):
        done = 1
        while done < length:
            shifts.append(min(done, length - done) * step)
            done *= 2
    return shifts


class Grid:
    """A box with a margin. The cell (x, y) is bit `origin + y * stride + x`."""

    def __init__(self, box: Box) -> None:
        self.box = left, top, right, bottom = box
        self.left, self.top = left - _MARGIN, top - _MARGIN
        self.stride = stride = right + _MARGIN - self.left
        self.origin = -self.top * stride - self.left
        self._all = (1 << (bottom + _MARGIN - self.top) * stride) - 1
        self._column = self._all // ((1 << stride) - 1)
        rows = self._column & (1 << (bottom - top) * stride) - 1
        self._margin = self._all ^ rows * ((1 << right - left) - 1) * self.cell(left, top)

    def cell(self, x: int, y: int) -> int:
        return 1 << self.origin + y * self.stride + x

    def masks(self, form: Form, x: int, y: int) -> tuple[int, int, int]:
        """The cells, the solid cells and the fence cells of a form in or by the box."""
        cells, solid, by_fence = _masks(form, self.stride)
        at = self.origin + (y - 1) * self.stride + x - 1
        return cells << at, solid << at, by_fence and by_fence << at

    def cells(self, bits: int) -> list[Cell]:
        """The cells of a set, by row, then column."""
        stride, left, top, cells = self.stride, self.left, self.top, []
        while bits:
            at = bits.bit_length() - 1
            bits ^= 1 << at
            cells.append((left + at % stride, top + at // stride))
        cells.reverse()
        return cells

    def moved(self, cells: int, step: Cell) -> int:
        by = step[1] * self.stride + step[0]
        return cells << by if by > 0 else cells >> -by

    def beside(self, cells: int) -> int:
        return cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def spread(self, cells: int, width: int, height: int) -> int:
        """The top left cells of the boxes of this size that hold one of these cells."""
        for by in _smear(width, height, self.stride):
            cells |= cells >> by
        return cells

    def approach(self, x: int, y: int, side: str) -> int:
        """The cell (x, y), and the next toward this side."""
        dx, dy = STEPS[side]
        at = self.origin + y * self.stride + x
        return 1 << at | 1 << at + dy * self.stride + dx

    def line(self, x: int, y: int, side: str) -> int:
        """The cells from (x, y) to the edge on this side."""
        at, column = self.origin + y * self.stride + x, x - self.left
        if side == "N":
            return self._column << column & (2 << at) - 1
        if side == "S":
            return self._column << at
        if side == "W":
            return (2 << column) - 1 << at - column
        return (1 << self.stride - column) - 1 << at

    def outside(self, taken: int) -> int:
        """The free cells from which free cells lead to the edge.

        One tile may stick out of the box: alone, it can close off no cell of the margin.
        """
        free = self._all & ~taken
        reached, before = free & self._margin, 0
        while reached != before:
            before = reached
            reached |= self.beside(reached) & free
        return reached
