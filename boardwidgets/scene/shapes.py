"""Typed shapes, and the SVG of each. Lengths are about a pixel each, and y grows downward."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from .arguments import explained
from .themes import paint

Point = tuple[float, float]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# In ems: how far the baseline lies below the middle of a line, and the height of a line.
_BASELINE, _LINE_HEIGHT = 0.35, 1.2
_BOLD_WIDENING = 1.12
# The categories of accents that sit on a letter, and of invisible controls.
_NO_WIDTH = ("Mn", "Cf")


def escape(text: object) -> str:
    """Text that stays text in an element or an attribute."""
    return html.escape(_NOT_XML.sub("\ufffd", str(text)))


def number(value: float) -> str:
    """A length, as short as it can be written."""
    return f"{round(value, 2):g}"


def text_width(text: str, size: float, bold: bool = False) -> float:
    """About how wide the text is in DejaVu Sans, the widest font that a board may get."""
    ems = sum(
        1.0 if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW"
        else 0.34 if letter in " iIjlftr.,:;'!|()"
        else 0.7 if letter.isupper()
        else 0.0 if letter >= "\u0300" and unicodedata.category(letter) in _NO_WIDTH
        else 0.62
        for letter in text
    )  # fmt: skip
    return ems * size * (_BOLD_WIDENING if bold else 1.0)


class Box(NamedTuple):
    """An upright rectangle."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> Box:
        xs, ys = zip(*(list(points) or [(0, 0)]), strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def corners(self) -> list[Point]:
        x, y, width, height = self
        return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]

    def padded(self, margin: float) -> Box:
        x, y, width, height = self
        return Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)


class Shape:
    """Anything that can be drawn."""

    def svg(self) -> str:
        raise NotImplementedError

    def bounds(self) -> Box:
        raise NotImplementedError


@lru_cache(maxsize=1024)
def _style(fill: str, stroke: str | None, width: float, opacity: float, dash: float) -> str:
    style = f" fill='{paint(fill)}'"
    if stroke:
        style += f" stroke='{paint(stroke)}'"
        style += f" stroke-width='{number(width)}'" if width != 1 else ""
        style += f" stroke-dasharray='{number(dash)}'" if dash else ""
    return style + (f" opacity='{number(opacity)}'" if opacity != 1 else "")


@dataclass(frozen=True, kw_only=True)
class _Painted(Shape):
    fill: str | None = None
    stroke: str | None = None
    stroke_width: float = 1
    opacity: float = 1
    dash: float = 0

    def _style(self) -> str:
        # A shape with no colours at all is outlined, so that it can be seen.
        stroke = self.stroke or (None if self.fill else "ink")
        return _style(self.fill or "none", stroke, self.stroke_width, self.opacity, self.dash)


@explained
@dataclass(frozen=True)
class Rect(_Painted):
    """A rectangle from its top left corner."""

    x: float
    y: float
    width: float
    height: float
    radius: float = 0

    def svg(self) -> str:
        at = f" x='{number(self.x)}' y='{number(self.y)}'" if self.x or self.y else ""
        size = f" width='{number(self.width)}' height='{number(self.height)}'"
        rounded = f" rx='{number(self.radius)}'" if self.radius else ""
        return f"<rect{at}{size}{rounded}{self._style()}/>"

    def bounds(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)


@explained
@dataclass(frozen=True)
class Circle(_Painted):
    """A circle about its centre."""

    x: float
    y: float
    radius: float

    def svg(self) -> str:
        at = f" cx='{number(self.x)}' cy='{number(self.y)}'" if self.x or self.y else ""
        return f"<circle{at} r='{number(self.radius)}'{self._style()}/>"

    def bounds(self) -> Box:
        return Box(self.x, self.y, 0, 0).padded(self.radius)


@explained
@dataclass(frozen=True)
class Polygon(_Painted):
    """Straight lines through points, back to the first unless `closed` is false."""

    points: Sequence[Point]
    closed: bool = True

    def __post_init__(self) -> None:
        points: Any = self.points
        first = points[0] if isinstance(points, list | tuple) and points else (0, 0)
        if not hasattr(points, "__iter__") or not hasattr(first, "__iter__"):
            raise TypeError(f"Polygon takes one list of (x, y) points, not {points!r}.")
        if not hasattr(self.closed, "__bool__"):
            raise TypeError(f"Polygon's closed is True or False, not {self.closed!r}.")

    def svg(self) -> str:
        path = " ".join(f"{number(x)} {number(y)}" for x, y in self.points)
        return f"<path d='M{path}{'z' * self.closed}'{self._style()}/>"

    def bounds(self) -> Box:
        return Box.around(self.points)


@explained
@dataclass(frozen=True)
class Path(_Painted):
    """SVG path data. It takes up no room in a panel unless it is given its `box`."""

    data: str
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009

    def __post_init__(self) -> None:
        if not isinstance(self.box, tuple | None):
            raise TypeError(f"Path takes its data as one text, and then a Box, not {self.box!r}.")

    def svg(self) -> str:
        return f"<path d='{escape(self.data)}'{self._style()}/>"

    def bounds(self) -> Box:
        return self.box


@explained
@dataclass(frozen=True)
class Text(Shape):
    """One line of text. `y` is its middle, and `x` the place that `anchor` names."""

    x: float
    y: float
    text: object
    _: KW_ONLY
    size: float = 14
    fill: str = "ink"
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"
    halo: str | None = None

    def svg(self) -> str:
        style = f" font-size='{number(self.size)}' fill='{paint(self.fill)}'"
        if self.bold:
            style += " font-weight='700'"
        if self.anchor != "middle":
            style += f" text-anchor='{escape(self.anchor)}'"
        baseline = number(self.y + _BASELINE * self.size)
        text = f"<text x='{number(self.x)}' y='{baseline}'{style}>{escape(self.text)}</text>"
        if not self.halo:
            return text
        # As a stroke it would need `paint-order`, without which LibreOffice paints over the text.
        return f"<g>{Rect(*self.bounds(), self.size / 3, fill=self.halo).svg()}{text}</g>"

    def bounds(self) -> Box:
        width = text_width(str(self.text), self.size, self.bold)
        left = self.x - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        height = _LINE_HEIGHT * self.size
        return Box(left, self.y - height / 2, width, height)


def flatten(shapes: Shape | Iterable[object] | None) -> Iterator[Shape]:
    """The shapes in nested lists, leaving out each `None`."""
    if isinstance(shapes, Shape):
        yield shapes
    elif isinstance(shapes, Iterable) and not isinstance(shapes, str):
        for shape in shapes:
            if isinstance(shape, Shape):
                yield shape
            else:
                yield from flatten(shape)  # type: ignore[arg-type]
    elif shapes is not None:
        raise TypeError(f"A drawing is made of shapes, such as Rect and Text, not {shapes!r}.")
