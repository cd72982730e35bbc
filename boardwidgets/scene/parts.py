"""Ready-made parts for small games. Each is a `Group`, put at `(x, y)` by its top left corner."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from math import inf
from numbers import Integral, Real
from typing import Literal, TypedDict, Unpack

from .shapes import Box, Circle, Group, Rect, Shape, Text, explained, shared
from .text import block, size_that_fits, wrapped
from .themes import seat_colour

# Fitting a label into a box.


def fitted(
    item: object,
    x: float,
    y: float,
    width: float,
    height: float,
    size: float,
    *,
    bold: bool = True,
    ink: str = "ink",
) -> Group:
    """The item in the middle of a box, made smaller if it would not fit."""
    if item is None or item == "":
        return Group((), x, y)
    room = max(width - 8, 1)
    if not isinstance(item, Shape):
        item = _label(str(item), room, height, size, bold, ink)
    box = item.bounds()
    scale = min(1, (room + 1) / max(box.width, 1), max(height - 4, 1) / max(box.height, 1))
    left = x + width / 2 - scale * (box.x + box.width / 2)
    top = y + height / 2 - scale * (box.y + box.height / 2)
    return Group(item, left, top, scale=scale)


@lru_cache(maxsize=1024)
def _label(text: str, width: float, height: float, size: float, bold: bool, ink: str) -> Group:
    """Centred lines, as large as fit."""
    size = size_that_fits(text, width, height - 4, size, bold)
    return block(text, Box(0, 0, width, height), size, ink, bold)


# A part takes a group's keywords, so `move=` makes a click on it play. Where a part holds other
# things, each may be a shape, or any value, which is written as text.

_TOKEN_SIZE = 30
_DIE_SIZE = 48
_PIP_RADIUS = 4.4
_EDGE_WIDTH = 1.5
_LINE_SPACING = 1.3

# The pips of each face, as places in a three by three square, counted in reading order.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


class Options(TypedDict, total=False):
    scale: float
    turn: float
    opacity: float
    piece: str | None
    move: object
    line: str | None
    title: str | None


@shared
@explained
class Token(Group):
    """A disc. With `seat`, it has that seat's colour, and by default its number."""

    def __init__(
        self,
        label: object = None,
        x: float = 0,
        y: float = 0,
        *,
        seat: int | None = None,
        fill: str = "yellow",
        **options: Unpack[Options],
    ) -> None:
        fill, ink = (fill, "ink") if seat is None else (seat_colour(seat), "paper")
        radius, room = _TOKEN_SIZE / 2, _TOKEN_SIZE - 2
        shapes = [
            Circle(radius, radius, radius, fill=fill, stroke=ink, stroke_width=_EDGE_WIDTH),
            fitted(seat if label is None else label, 1, 1, room, room, 16, ink=ink),
        ]
        super().__init__(shapes, x, y, **options)


@shared
@explained
class Die(Group):
    """A die with pips for 1 to 6, any other value written out, and a blank face for `None`."""

    def __init__(
        self,
        value: object = None,
        x: float = 0,
        y: float = 0,
        *,
        fill: str = "paper",
        **options: Unpack[Options],
    ) -> None:
        shapes: list[Shape] = [outlined(_DIE_SIZE, _DIE_SIZE, fill, radius=10)]
        if type(value) is int and value in _PIPS:
            for pip in _PIPS[value]:
                row, column = divmod(int(pip), 3)
                across, down = (column + 1) * _DIE_SIZE / 4, (row + 1) * _DIE_SIZE / 4
                shapes.append(Circle(across, down, _PIP_RADIUS, fill="ink"))
        else:
            shapes.append(fitted(value, 0, 0, _DIE_SIZE, _DIE_SIZE, 24))
        super().__init__(shapes, x, y, **options)


@explained
class Paragraph(Group):
    """Text that is wrapped to a width."""

    def __init__(
        self,
        text: object,
        x: float = 0,
        y: float = 0,
        *,
        width: float = 320,
        size: float = 14,
        fill: str = "ink",
        bold: bool = False,
        **options: Unpack[Options],
    ) -> None:
        shapes = [
            Text(0, (0.6 + row * _LINE_SPACING) * size, line, size=size, fill=fill, bold=bold,
                 anchor="start")
            for row, line in enumerate(wrapped(str(text), width, size, bold))
        ]  # fmt: skip
        super().__init__(shapes, x, y, **options)


@explained
class Row(Group):
    """Things side by side, such as a hand of cards. A negative `gap` makes them overlap."""

    def __init__(
        self,
        items: Iterable[object],
        x: float = 0,
        y: float = 0,
        *,
        gap: float = 10,
        **options: Unpack[Options],
    ) -> None:
        shapes = _as_shapes(items)
        height = max((shape.bounds().height for shape in shapes), default=0)
        laid, left = [], 0.0
        for shape in shapes:
            box = shape.bounds()
            laid.append(Group(shape, left - box.x, (height - box.height) / 2 - box.y))
            left += box.width + gap
        super().__init__(laid, x, y, **options)


@explained
class Column(Group):
    """Things one above another."""

    def __init__(
        self,
        items: Iterable[object],
        x: float = 0,
        y: float = 0,
        *,
        gap: float = 14,
        align: Literal["start", "middle"] = "start",
        **options: Unpack[Options],
    ) -> None:
        if align not in ("start", "middle"):
            raise ValueError(f"align is 'start' or 'middle', not {align!r}.")
        shapes = _as_shapes(items)
        width = max((shape.bounds().width for shape in shapes), default=0)
        laid, top = [], 0.0
        for shape in shapes:
            box = shape.bounds()
            left = (width - box.width) / 2 if align == "middle" else 0
            laid.append(Group(shape, left - box.x, top - box.y))
            top += box.height + gap
        super().__init__(laid, x, y, **options)


def outlined(width: float, height: float, fill: str, radius: float = 7) -> Shape:
    return Rect(0, 0, width, height, radius, fill=fill, stroke="ink", stroke_width=_EDGE_WIDTH)


def _as_shapes(items: Iterable[object]) -> list[Shape]:
    """Each item as one shape. A list among them is a row, and `None` is left out."""
    return [
        item if isinstance(item, Shape)
        else Row(item) if isinstance(item, list | Iterator)
        else Text(0, 0, item, size=16, anchor="start")
        for item in items
        if item is not None
    ]  # fmt: skip


# A drawing as a thing to print and cut out.


@explained
@dataclass(frozen=True)
class Component:
    """A card, a token or a board, for `Game.paper_components`.

    One unit of `front` is printed as a millimetre, so a `Card` is 64 by 88 mm. With `width`, it is
    scaled to be that many millimetres wide. `back` is scaled to fit behind it.
    """

    front: Shape
    back: Shape | None = None
    _: KW_ONLY
    copies: int = 1
    width: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.front, Shape):
            raise TypeError(f"A front is one shape, such as a Card, not {self.front!r:.60}.")
        if not isinstance(self.back, Shape | None):
            raise TypeError(
                f"A back is one shape, such as Card(face_up=False), not {self.back!r:.60}. "
                "Give copies and width by name."
            )
        copies: object = self.copies
        if not isinstance(copies, Integral) or self.copies < 0:
            raise ValueError(f"copies is a whole number from 0, not {self.copies!r:.60}.")
        width: object = self.width
        if width is not None and not (isinstance(width, Real) and 0 < float(width) < inf):
            raise ValueError(f"width is a number of millimetres above 0, not {width!r:.60}.")
