"""A list of placements that makes its items only when they are asked for."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from ..tiles.geometry import Cell
from ..tiles.tile import Placement
from .grid import Grid

# A room's id, its turns, and the top left cells of its box.
Group = tuple[str, int, int]


class Placements(Sequence[Placement]):
    """It behaves as a tuple. A random player wants one of a hundred, and pays for just that."""

    __slots__ = ("_all", "_grid", "_groups")

    def __init__(self, grid: Grid, groups: Sequence[Group]) -> None:
        self._grid, self._groups = grid, groups
        self._all: tuple[Placement, ...] | None = None

    def __len__(self) -> int:
        return sum([cells.bit_count() for _, _, cells in self._groups])

    @overload
    def __getitem__(self, index: int) -> Placement: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Placement, ...]: ...
    def __getitem__(self, index: int | slice) -> Placement | tuple[Placement, ...]:
        if self._all is None and type(index) is int and index >= 0:
            rest = index
            for room, turns, cells in self._groups:
                if rest < cells.bit_count():
                    for _ in range(rest):
                        cells &= cells - 1
                    return Placement(room, *self._grid.cells(cells & -cells)[0], turns)
                rest -= cells.bit_count()
        return self._listed()[index]

    def __iter__(self) -> Iterator[Placement]:
        return iter(self._listed())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placements | tuple | list) and self._listed() == tuple(other)

    def __hash__(self) -> int:
        return hash(self._listed())

    def __repr__(self) -> str:
        return repr(self._listed())

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._listed(),)

    def by_turns(self, step: int = 1) -> Iterator[tuple[int, list[Cell]]]:
        """What `self[::step]` holds for one room, as each number of turns with its spots."""
        before = 0
        for _, turns, at in self._groups:
            spots = self._grid.cells(at)
            yield turns, spots[-before % step :: step]
            before += len(spots)

    def _listed(self) -> tuple[Placement, ...]:
        if self._all is None:
            cells = self._grid.cells
            self._all = tuple(
                [
                    Placement(room, x, y, turns)
                    for room, turns, at in self._groups
                    for x, y in cells(at)
                ]
            )
        return self._all
