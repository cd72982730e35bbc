"""The two sides of a sheet as SVG, with crop marks and a ruler. A unit is a millimetre."""

from collections.abc import Iterator, Sequence

from ..scene import Box, Group, Polygon, Shape, Text
from ..scene.names import fitted
from ..scene.picture import BUNDLED_FONT
from ..scene.shapes import Point, number
from .ink import inked
from .layout import Block, Paper, Sheet
from .pieces import has_backs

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
    two_sided = any(has_backs(block.pieces) for sheet in sheets for block in sheet.blocks)
    advice = "Print at 100%" + (", on both sides. Flip on the long edge." if two_sided else ".")
    page = Box(0, 0, paper.width, paper.height)
    for count, sheet in enumerate(sheets, 1):
        name = f"{fitted(title, _MAX_TITLE_EMS)} · sheet {count} of {len(sheets)}"
        fronts = "".join(_fronts(block, paper) for block in sheet.blocks)
        yield document(fronts + _ruler(paper).svg() + _footer(paper, name, advice).svg(), page)
        if two_sided:
            backs = "".join(_backs(block, paper) for block in sheet.blocks)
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
    if not has_backs(block.pieces):
        return ""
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
