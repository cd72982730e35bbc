"""Ready-made parts for small games. Each is a `Group`, put at `(x, y)` by its top left corner.

A part takes a group's keywords, so `move=` makes a click on it play. Where a part holds other
things, each may be a shape, or any value, which is written as text.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict, Unpack

from .arguments import explained
from .fitting import LINE_SPACING, fitted, wrapped
from .groups import Group
from .shapes import Circle, Polygon, Rect, Shape, Text
from .themes import seat_colour

_TOKEN_SIZE = 30
_DIE_SIZE = 48
_PIP_RADIUS = 4.4
_EDGE_WIDTH = 1.5

# The pips of each face, as places in a three by three square, counted in reading order.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


class _Options(TypedDict, total=False):
    scale: float
    turn: float
    opacity: float
    piece: str | None
    move: object
    line: str | None
    title: str | None


@explained
class Card(Group):
    """A card with a large label, and a smaller `note` beneath. Face down, it holds neither."""

    def __init__(
        self,
        label: object = "",
        x: float = 0,
        y: float = 0,
        *,
        note: str = "",
        fill: str = "paper",
        face_up: bool = True,
        width: float = 64,
        height: float = 88,
        **options: Unpack[_Options],
    ) -> None:
        shapes: list[Shape] = [_tile(width, height, fill if face_up else "blue", "ink")]
        if not face_up:
            shapes.append(_card_back(width, height))
        elif note:
            shapes.append(fitted(label, 0, 4, width, height * 0.5, 26))
            shapes.append(fitted(note, 0, height * 0.5, width, height * 0.47, 12, bold=False))
        else:
            shapes.append(fitted(label, 0, 0, width, height, 28))
        super().__init__(shapes, x, y, **options)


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
        **options: Unpack[_Options],
    ) -> None:
        fill, edge, ink = (fill, "ink", "ink") if seat is None else _seat_paints(seat)
        radius = _TOKEN_SIZE / 2
        shapes = [
            Circle(radius, radius, radius, fill=fill, stroke=edge, stroke_width=_EDGE_WIDTH),
            fitted(
                seat if label is None else label,
                1,
                1,
                _TOKEN_SIZE - 2,
                _TOKEN_SIZE - 2,
                16,
                ink=ink,
            ),
        ]
        super().__init__(shapes, x, y, **options)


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
        **options: Unpack[_Options],
    ) -> None:
        shapes: list[Shape] = [_tile(_DIE_SIZE, _DIE_SIZE, fill, "ink", radius=10)]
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
        **options: Unpack[_Options],
    ) -> None:
        shapes = [
            Text(0, (0.6 + row * LINE_SPACING) * size, line, size=size, fill=fill, bold=bold,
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
        **options: Unpack[_Options],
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
        **options: Unpack[_Options],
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


def _seat_paints(seat: int) -> tuple[str, str, str]:
    return seat_colour(seat), "paper", "paper"


def _tile(width: float, height: float, fill: str, edge: str, radius: float = 7) -> Shape:
    return Rect(0, 0, width, height, radius, fill=fill, stroke=edge, stroke_width=_EDGE_WIDTH)


def _card_back(width: float, height: float) -> Shape:
    x, y, reach = width / 2, height / 2, min(width, height) / 5
    diamond = [(x, y - 1.4 * reach), (x + reach, y), (x, y + 1.4 * reach), (x - reach, y)]
    frame = Rect(6, 6, width - 12, height - 12, 4, stroke="ink")
    return Group([frame, Polygon(diamond, fill="ink")], opacity=0.45)


def _as_shapes(items: Iterable[object]) -> list[Shape]:
    """Each item as one shape. A list among them is a row, and `None` is left out."""
    return [
        item if isinstance(item, Shape)
        else Row(item) if isinstance(item, list | Iterator)
        else Text(0, 0, item, size=16, anchor="start")
        for item in items
        if item is not None
    ]  # fmt: skip
