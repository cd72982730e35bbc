"""Where each piece lies on which sheet. Lengths are in millimetres, from the top left corner.

Pieces of one size lie edge to edge in a block, so that one straight cut serves a whole row.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..core import unknown
from ..scene import Box
from .pieces import Piece

MAX_SHEETS = 50
#: Between two blocks, for the crop marks of both.
GAP = 10
# Just small enough for three rows of three cards on A4. The ruler is at the bottom.
_SIDE, _TOP, _BOTTOM = 9, 11, 22


class Paper(NamedTuple):
    name: str
    width: float
    height: float

    @property
    def area(self) -> Box:
        """Where pieces may lie."""
        return Box(_SIDE, _TOP, self.width - 2 * _SIDE, self.height - _TOP - _BOTTOM)


PAPERS = (Paper("A4", 210, 297), Paper("Letter", 215.9, 279.4))


class Size(NamedTuple):
    """The size of a piece as it lies on the sheet."""

    width: float
    height: float
    #: Whether it lies on its side, which it does only if it must.
    turned: bool

    def grid_in(self, space: Box) -> tuple[int, int]:
        """How many columns and rows of this size fit."""
        return _times(self.width, space.width), _times(self.height, space.height)

    def fits(self, space: Box) -> bool:
        return min(self.grid_in(space)) > 0


class Block(NamedTuple):
    """Pieces of one size, in rows. The last row may be short."""

    x: float
    y: float
    size: Size
    columns: int
    pieces: list[Piece]

    @property
    def rows(self) -> int:
        return math.ceil(len(self.pieces) / self.columns)

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.columns * self.size.width, self.rows * self.size.height)

    def places(self) -> Iterator[tuple[Piece, Box]]:
        width, height, _ = self.size
        for index, piece in enumerate(self.pieces):
            row, column = divmod(index, self.columns)
            yield piece, Box(self.x + column * width, self.y + row * height, width, height)


class Sheet:
    """The blocks on one sheet, and the spaces that are left: a guillotine packing."""

    def __init__(self, paper: Paper) -> None:
        self.blocks: list[Block] = []
        self._spaces = [paper.area]

    def take(self, pieces: list[Piece], size: Size) -> list[Piece]:
        """Lay down as many as fit, and give back the rest."""
        while pieces and (space := next(filter(size.fits, self._spaces), None)):
            columns, rows = (1, 1) if pieces[0].apart else size.grid_in(space)
            columns = min(columns, len(pieces))
            block = Block(space.x, space.y, size, columns, pieces[: columns * rows])
            self.blocks.append(block)
            pieces = pieces[columns * rows :]
            x, y, width, height = space
            across, down = block.box.width + GAP, block.box.height + GAP
            beside = Box(x + across, y, width - across, block.box.height)
            self._spaces.remove(space)
            self._spaces += [beside, Box(x, y + down, width, height - down)]
        return pieces


def paper_named(name: str) -> Paper:
    for paper in PAPERS:
        if str(name).lower() == paper.name.lower():
            return paper
    raise ValueError(unknown("paper", name, [paper.name for paper in PAPERS]))


def lay_out(pieces: Iterable[Piece], paper: Paper) -> list[Sheet]:
    """The tallest pieces first, each size on the first sheet that has room for it."""
    alike: dict[tuple[Size, bool], list[Piece]] = {}
    for piece in pieces:
        alike.setdefault((_size_on(paper, piece), piece.apart), []).append(piece)
    sheets: list[Sheet] = []
    for size, apart in sorted(alike, key=lambda kind: -kind[0].height):
        waiting = alike[size, apart]
        for sheet in sheets:
            waiting = sheet.take(waiting, size)
        while waiting:
            if len(sheets) == MAX_SHEETS:
                raise ValueError(
                    f"The pieces need more than {MAX_SHEETS} sheets, which is the maximum. "
                    "Print fewer of them, or make them smaller."
                )
            sheets.append(Sheet(paper))
            waiting = sheets[-1].take(waiting, size)
    return sheets


def _size_on(paper: Paper, piece: Piece) -> Size:
    area = paper.area
    ways = Size(piece.width, piece.height, False), Size(piece.height, piece.width, True)
    if size := next((way for way in ways if way.fits(area)), None):
        return size
    scale = max(min(area.width / way.width, area.height / way.height) for way in ways)
    raise ValueError(
        f"Component {piece.number} is {piece.width:g} × {piece.height:g} mm, but {paper.name} has "
        f"room for {area.width:g} × {area.height:g} mm. Divide it into parts, or make it smaller: "
        f"Component(shape, width={math.floor(piece.width * scale)})."
    )


def _times(length: float, room: float) -> int:
    # Rounded first, or a float's error would lose a piece that fits exactly.
    return math.floor(round(room / length, 6))
