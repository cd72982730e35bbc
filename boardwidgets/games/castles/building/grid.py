"""Sets of cells as the bits of an integer, row after row, so that one shift moves them all."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ..tiles.geometry import LONGEST, STEPS, Cell, Form
from ..tiles.poses import Pose

Box = tuple[int, int, int, int]  # left, top, right, bottom

_APPROACH = 2  # the cells in a row that make the way to a door
# Space round a castle for a new tile and the way to its doors.
_MARGIN = LONGEST + _APPROACH
_MIN_GROWTH = 8


class Stencil(NamedTuple):
    """A pose in a grid's top left corner. `Grid.shift` tells how far to move it from there."""

    cells: int
    #: Its cells and those beside its fence.
    barred: int
    #: For each door: the way to it, and whether it is upstairs.
    approaches: tuple[tuple[int, bool], ...]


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


def _mask(cells: Iterable[Cell], stride: int) -> int:
    return sum(1 << (y + _APPROACH) * stride + x + _APPROACH for x, y in cells)


@lru_cache(maxsize=1024)
def _masks(form: Form, stride: int) -> tuple[int, int, int]:
    return _mask(form.cells, stride), _mask(form.solid, stride), _mask(form.fence_cells, stride)


@lru_cache(maxsize=4096)
def _stencil(pose: Pose, stride: int) -> Stencil:
    cells, _, by_fence = _masks(pose.form, stride)
    approaches = []
    for x, y, side, level in pose.openings:
        dx, dy = STEPS[side]
        approaches.append((_mask([(x, y), (x + dx, y + dy)], stride), level == "up"))
    return Stencil(cells, cells | by_fence, tuple(approaches))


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
        at = self.shift(x, y)
        return cells << at, solid << at, by_fence and by_fence << at

    def stencil(self, pose: Pose) -> Stencil:
        return _stencil(pose, self.stride)

    def shift(self, x: int, y: int) -> int:
        """The shift that brings a stencil's box to (x, y)."""
        return self.origin + (y - _APPROACH) * self.stride + x - _APPROACH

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
