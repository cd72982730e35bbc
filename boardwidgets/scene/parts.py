"""Ready-made parts for small games. Each is a `Group`, put at `(x, y)` by its top left corner.

A part takes a group's keywords, so `move=` makes a click on it play. Where a part holds other
things, each may be a shape, or any value, which is written as text.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, TypedDict, Unpack

from .groups import Group
from .shapes import Circle, Polygon, Rect, Shape, Text, text_width
from .themes import seat_colour

_TOKEN_SIZE = 30
_DIE_SIZE = 48
_PIP_RADIUS = 4.4
_EDGE_WIDTH = 1.5
_LINE_SPACING = 1.3
_MIN_TEXT_SIZE = 8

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
            shapes.append(_fitted(label, 0, 4, width, height * 0.5, 26))
            shapes.append(_fitted(note, 0, height * 0.5, width, height * 0.47, 12, bold=False))
        else:
            shapes.append(_fitted(label, 0, 0, width, height, 28))
        super().__init__(shapes, x, y, **options)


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
            _fitted(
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
            shapes.append(_fitted(value, 0, 0, _DIE_SIZE, _DIE_SIZE, 24))
        super().__init__(shapes, x, y, **options)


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
            Text(0, (0.6 + row * _LINE_SPACING) * size, line, size=size, fill=fill, bold=bold,
                 anchor="start")
            for row, line in enumerate(_wrapped(str(text), width, size, bold))
        ]  # fmt: skip
        super().__init__(shapes, x, y, **options)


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


class Grid(Group):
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
        cells = []
        for row, items in enumerate(rows):
            if not isinstance(items, Iterable):
                raise TypeError(f"A grid is a list of rows, and {items!r} is not a row.")
            for column, item in enumerate(items):
                paint, name, click = (_at(each, row, column) for each in (fill, piece, move))
                shapes = [_space(size, size, paint), _fitted(item, 0, 0, size, size, size / 2)]
                cells.append(Group(shapes, column * size, row * size, piece=name, move=click))
        super().__init__(cells, x, y)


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
        cells, road = [], []
        for index, label in enumerate(labels):
            row, column = divmod(index, per_row)
            left = size * (per_row - 1 - column if row % 2 else column)
            top = row * size * 1.25
            paint, name, click = (_at(each, index) for each in (fill, piece, move))
            shapes = [
                _space(size, size, paint),
                _fitted(label, 0, 2, size, size * 0.42, size / 4),
                _crowd([seat for seat, at in enumerate(standing) if at == index], size),
            ]
            cells.append(Group(shapes, left, top, piece=name, move=click))
            road.append((left + size / 2, top + size / 2))
        line = Polygon(road, closed=False, stroke="muted", stroke_width=size / 8) if road else None
        super().__init__([line, cells], x, y)


def _at(setting: Any, *place: int) -> Any:
    return setting(*place) if callable(setting) else setting


def _seat_paints(seat: int) -> tuple[str, str, str]:
    return seat_colour(seat), "paper", "paper"


def _tile(width: float, height: float, fill: str, edge: str, radius: float = 7) -> Shape:
    return Rect(0, 0, width, height, radius, fill=fill, stroke=edge, stroke_width=_EDGE_WIDTH)


@lru_cache(maxsize=64)
def _space(width: float, height: float, fill: str | None) -> Shape:
    # The whole cell takes up room and clicks, though a gap shows between two.
    return Group(
        [
            Rect(0, 0, width, height, fill="paper", opacity=0),
            Rect(1.5, 1.5, width - 3, height - 3, 6, fill=fill or "table", stroke="muted"),
        ]
    )


def _card_back(width: float, height: float) -> Shape:
    x, y, reach = width / 2, height / 2, min(width, height) / 5
    diamond = [(x, y - 1.4 * reach), (x + reach, y), (x, y + 1.4 * reach), (x - reach, y)]
    frame = Rect(6, 6, width - 12, height - 12, 4, stroke="ink")
    return Group([frame, Polygon(diamond, fill="ink")], opacity=0.45)


def _crowd(seats: list[int], size: float) -> Shape | None:
    """The tokens on one space of a track, overlapping a little if there are several."""
    if not seats:
        return None
    tokens = Row([Token(seat=seat) for seat in seats], gap=-6)
    return _fitted(tokens, 0, size * 0.33, size, size * 0.67, 0)


def _as_shapes(items: Iterable[object]) -> list[Shape]:
    """Each item as one shape. A list among them is a row, and `None` is left out."""
    return [
        item if isinstance(item, Shape)
        else Row(item) if isinstance(item, list | Iterator)
        else Text(0, 0, item, size=16, anchor="start")
        for item in items
        if item is not None
    ]  # fmt: skip


def _fitted(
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
    """Centred lines, as large as fit. A word is broken only if it would be too small to read."""
    longest = max((text_width(word, 1, bold) for word in text.split()), default=1)
    size = max(min(size, (width - 0.01) / longest), min(size, _MIN_TEXT_SIZE))
    lines = _wrapped(text, width, size, bold)
    while len(lines) * size * _LINE_SPACING > height and size > _MIN_TEXT_SIZE:
        size -= 1
        lines = _wrapped(text, width, size, bold)
    return Group(
        Text(0, row * size * 1.15, line, size=size, fill=ink, bold=bold)
        for row, line in enumerate(lines)
    )


def _wrapped(text: str, width: float, size: float, bold: bool) -> list[str]:
    """Lines no wider than `width`. A longer word is broken, as Chinese has no spaces."""
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", size, bold) <= width:
                line += f" {word}"
                continue
            lines += [line] if line else []
            line = ""
            for letter in word:
                if line and text_width(line + letter, size, bold) > width:
                    lines.append(line)
                    line = ""
                line += letter
        lines.append(line)
    return lines
