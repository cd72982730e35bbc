"""The sheets that pieces are cut from: where each piece lies, and both sides as SVG."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core import unknown
from ...scene import Box, Group, Polygon, Shape, Text
from ...scene.names import fitted
from ...scene.picture import BUNDLED_FONT
from ...scene.shapes import Point, number
from .pieces import Piece, inked

# Where each piece lies on which sheet. Lengths are in millimetres, from the top left corner.
# Pieces of one size lie edge to edge in a block, so that one straight cut serves a whole row.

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

    @property
    def has_backs(self) -> bool:
        return any(piece.back for piece in self.pieces)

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


# The two sides of a sheet as SVG, with crop marks and a ruler. A unit is a millimetre.

#: Nothing is drawn closer to the edge. Many printers cannot reach the last quarter of an inch.
_UNPRINTABLE = 6.5
# A crop mark starts clear of a piece's outline, and ends before the next block's marks start.
_MARK_START, _MARK_END = 1, 4.5
_HAIRLINE = 0.2
_RULER_LENGTH = 100
# By the millimetres that a tick stands for.
_TICK_HEIGHTS = {10: 3, 5: 2, 1: 1.2}
# Up from the bottom of the page.
_RULER_BASE, _FOOTER_LINES = 11, (13, 8.8)
_SMALL_PRINT = 2.6
_MAX_TITLE_EMS = 18


def pages_of(sheets: Sequence[Sheet], paper: Paper, title: str) -> Iterator[str]:
    """If any piece has a back, every sheet has two pages, so that all can be printed in one go."""
    two_sided = any(block.has_backs for sheet in sheets for block in sheet.blocks)
    advice = "Print at 100%" + (", on both sides. Flip on the long edge." if two_sided else ".")
    page = Box(0, 0, paper.width, paper.height)
    for count, sheet in enumerate(sheets, 1):
        name = f"{fitted(title, _MAX_TITLE_EMS)} · sheet {count} of {len(sheets)}"
        fronts = "".join(_fronts(block, paper) for block in sheet.blocks)
        yield document(fronts + _ruler(paper).svg() + _footer(paper, name, advice).svg(), page)
        if two_sided:
            backs = "".join(_backs(block, paper) for block in sheet.blocks if block.has_backs)
            yield document(backs + _footer(paper, name, "Back. Cut from the front.").svg(), page)


def document(markup: str, view: Box) -> str:
    """Shapes' markup as an SVG file that shows this box."""
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='{' '.join(map(number, view))}' "
        f"font-family='{BUNDLED_FONT}' text-anchor='middle' stroke-linejoin='round'>"
        f"{inked(markup)}</svg>"
    )


def _fronts(block: Block, paper: Paper) -> str:
    turn = 90 * block.size.turned
    pieces = "".join(_placed(piece.front, box, turn) for piece, box in block.places())
    return pieces + _crop_marks(block, paper).svg()


def _backs(block: Block, paper: Paper) -> str:
    """Flipping a sheet on its long edge swaps left and right, and so the way of a turn too."""
    turn = -90 * block.size.turned
    pieces = "".join(
        _placed(piece.back, _mirrored(box, paper), turn)
        for piece, box in block.places()
        if piece.back is not None
    )
    return pieces + _crop_marks(block._replace(x=_mirrored(block.box, paper).x), paper).svg()


def _mirrored(box: Box, paper: Paper) -> Box:
    return box._replace(x=paper.width - box.x - box.width)


def _placed(shape: Shape, place: Box, turn: int) -> str:
    """The shape in the middle of its place, as large as fits."""
    x, y, width, height = shape.bounds()
    across, down = (place.height, place.width) if turn else (place.width, place.height)
    # Not a `Group`, which rounds its scale to three figures: up to a millimetre on a board.
    transform = (
        f"translate({place.x + place.width / 2} {place.y + place.height / 2}) rotate({turn}) "
        f"scale({min(across / width, down / height)}) "
        f"translate({-x - width / 2} {-y - height / 2})"
    )
    return f"<g transform='{transform}'>{shape.svg()}</g>"


def _crop_marks(block: Block, paper: Paper) -> Group:
    """A mark at both ends of each cut."""
    left, top, width, height = block.box
    right, bottom = left + width, top + height
    far_left = max(left - _MARK_END, _UNPRINTABLE)
    far_right = min(right + _MARK_END, paper.width - _UNPRINTABLE)
    marks = []
    for column in range(block.columns + 1):
        x = left + column * block.size.width
        marks.append(_line((x, top - _MARK_START), (x, top - _MARK_END)))
        marks.append(_line((x, bottom + _MARK_START), (x, bottom + _MARK_END)))
    for row in range(block.rows + 1):
        y = top + row * block.size.height
        marks.append(_line((left - _MARK_START, y), (far_left, y)))
        marks.append(_line((right + _MARK_START, y), (far_right, y)))
    return Group(marks)


def _ruler(paper: Paper) -> Group:
    shapes = [_line((0, 0), (_RULER_LENGTH, 0))]
    for at in range(_RULER_LENGTH + 1):
        height = next(height for step, height in _TICK_HEIGHTS.items() if at % step == 0)
        shapes.append(_line((at, 0), (at, -height)))
    words = f"This ruler must be {_RULER_LENGTH} mm long. If not, turn off “Fit to page”."
    shapes.append(Text(0, _RULER_BASE - _FOOTER_LINES[1], words, size=_SMALL_PRINT, anchor="start"))
    return Group(shapes, paper.area.x, paper.height - _RULER_BASE)


def _footer(paper: Paper, name: str, advice: str) -> Group:
    right = paper.area.x + paper.area.width
    upper, lower = (paper.height - line for line in _FOOTER_LINES)
    return Group(
        [
            Text(right, upper, name, size=_SMALL_PRINT, anchor="end", bold=True),
            Text(right, lower, advice, size=_SMALL_PRINT, anchor="end"),
        ]
    )


def _line(start: Point, end: Point) -> Shape:
    return Polygon([start, end], closed=False, stroke="black", stroke_width=_HAIRLINE)
