"""Typed shapes and their groups, as SVG. A unit is about a pixel, and y grows downward."""

from __future__ import annotations

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache, wraps
from inspect import Parameter, Signature, signature
from operator import add
from typing import Any, Literal, NamedTuple, TypeVar, cast

from .themes import paint

# Clear errors for a shape that is called wrongly, on the line that calls it.

T = TypeVar("T", bound=type[Any])

_GROUP_KEYWORDS = ("move", "piece", "line", "title", "scale", "turn", "opacity", "x", "y")
_PLAIN_NUMBERS = frozenset({int, float})
_PLAIN_VALUES = frozenset({int, float, bool, str, type(None)})


def explained(cls: T) -> T:
    """Make a class of shapes name the cause if its arguments are in the wrong order or unknown."""
    make = cls.__init__
    _, *parameters = signature(make).parameters.values()
    ordered = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    places = [place for place, each in enumerate(ordered) if each.annotation in (float, "float")]
    numbers = slice(places[0], places[-1] + 1) if places else slice(0)
    usage = f"Write {cls.__name__}({', '.join(each.name for each in ordered)}), in that order."

    @wraps(make)
    def checked(self: Any, /, *values: Any, **options: Any) -> None:
        # A board makes thousands of shapes, so a good call takes only this one quick test.
        if not _PLAIN_NUMBERS.issuperset(map(type, values[numbers])):
            for parameter, value in zip(ordered[numbers], values[numbers], strict=False):
                if value is not None and not hasattr(value, "__float__"):
                    wrong = f"{cls.__name__}'s {parameter.name} is a number, not {value!r:.60}."
                    raise TypeError(f"{wrong} {usage}")
        try:
            make(self, *values, **options)
        except TypeError:
            if slip := _slip(type(self).__name__, parameters, values, options, usage):
                raise TypeError(slip) from None
            raise

    cls.__init__ = checked
    return cls


def shared(cls: T) -> T:
    """Let shapes of a class that are made from the same plain values share all their fields.

    A game makes its tokens again for each position. Each kind is then worked out only once.
    """
    make = cls.__init__

    @lru_cache(maxsize=1024, typed=True)
    def fields(*values: Any, **options: Any) -> Any:
        make(shape := object.__new__(cls), *values, **options)
        return vars(shape)

    @wraps(make)
    def share(self: Any, /, *values: Any, **options: Any) -> None:
        if type(self) is cls and _PLAIN_VALUES.issuperset(map(type, (*values, *options.values()))):
            object.__setattr__(self, "__dict__", fields(*values, **options))
        else:
            make(self, *values, **options)

    cls.__init__ = share
    return cls


def _slip(
    name: str,
    parameters: list[Parameter],
    values: Sequence[Any],
    options: Mapping[str, Any],
    usage: str,
) -> str | None:
    """What is wrong with a call, unless it fits the parameters."""
    known = [each.name for each in parameters]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for keyword in () if takes_any else (each for each in options if each not in known):
        if keyword in _GROUP_KEYWORDS:
            return (
                f"{name} takes no {keyword}, but a Group does. Wrap it: "
                f"Group({name}(...), {keyword}={options[keyword]!r:.60})."
            )
        hint = " A colour is given as fill." if keyword in ("color", "colour") else ""
        return f"{name} takes no {keyword}.{hint}"
    try:
        Signature(parameters).bind(*values, **options)
    except TypeError as error:
        return f"{name}: {error}. {usage} Give all else by name."
    return None


# The shapes, and the SVG of each.

Point = tuple[float, float]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# In ems: how far the baseline lies below the middle of a line, and the height of a line.
_BASELINE, _LINE_HEIGHT = 0.35, 1.2
_BOLD_WIDENING = 1.12
# The categories of accents that sit on a letter, and of invisible controls.
_NO_WIDTH = ("Mn", "Cf")
# An emoji: a flag, or a sign with all that is joined to it.
_EMOJI = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}|(?:[\u231a-\u23ff\u2600-\u27bf\u2b50\U0001f000-\U0001faff]|.\ufe0f)"
    "(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d.)*"
)
_EMOJI_WIDTH = 1.28
_WIDE_LETTERS = frozenset("mwMW%@—…æœÆŒжмфшщыюЖМФШЩЫЮ")


def escape(text: object) -> str:
    """Text that stays text in an element or an attribute."""
    return html.escape(_NOT_XML.sub("\ufffd", str(text)))


@lru_cache(maxsize=4096, typed=True)
def number(value: float) -> str:
    """A length, as short as it can be written. Adding 0 takes the sign off a zero."""
    return f"{round(value, 2) + 0:g}"


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    """About how wide the text is in DejaVu Sans, the widest font that a board may get."""
    text, emoji = (text, 0) if text.isascii() else _EMOJI.subn("", text)
    ems = sum(
        1.0 if letter in _WIDE_LETTERS or unicodedata.east_asian_width(letter) in "WF"
        else 0.34 if letter in " iIjlftr.,:;'!|()"
        else 0.7 if letter.isupper()
        else 0.0 if letter >= "\u0300" and unicodedata.category(letter) in _NO_WIDTH
        else 0.95 if "\u0b80" <= letter < "\u0e00"  # The scripts of South India are wide.
        else 0.62
        for letter in text
    )  # fmt: skip
    return size * (ems * (_BOLD_WIDENING if bold else 1.0) + emoji * _EMOJI_WIDTH)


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

    @classmethod
    def holding(cls, boxes: Sequence[Box]) -> Box:
        xs, ys, widths, heights = zip(*(boxes or [cls(0, 0, 0, 0)]), strict=True)
        xs, ys = (*xs, *map(add, xs, widths)), (*ys, *map(add, ys, heights))
        return cls(left := min(xs), top := min(ys), max(xs) - left, max(ys) - top)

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
    # A browser paints a shape with an `opacity` apart from the others, which is slow.
    fading = "opacity" if stroke else "fill-opacity"
    return style + (f" {fading}='{number(opacity)}'" if opacity != 1 else "")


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


@dataclass(frozen=True, kw_only=True)
class Caption(Text):
    """A text in which "Seat 0" becomes that seat's name. It is then cut to fit `width`."""

    width: float

    def svg(self) -> str:
        ems = self.width / self.size / (_BOLD_WIDENING if self.bold else 1)
        return super().svg().replace(">", f" data-ems='{number(ems + 0.01)}'>", 1)


def flatten(shapes: object) -> list[Shape]:
    """The shapes in nested lists, leaving out each `None`."""
    if isinstance(shapes, Shape):
        return [shapes]
    if isinstance(shapes, str) or not hasattr(shapes, "__iter__"):
        raise TypeError(f"A drawing is made of shapes, such as Rect and Text, not {shapes!r}.")
    flat = []
    for shape in shapes:
        if isinstance(shape, Shape):
            flat.append(shape)
        elif shape is not None:
            flat += flatten(shape)
    return flat


# Groups of shapes, as few SVG elements, since each element slows every step in the page.

_ONE_ELEMENT = {Caption, Circle, Path, Polygon, Rect, Text}
_DETAIL = " data-detail=''"


class Element(NamedTuple):
    """A `<g>`. Each child is one element: its markup, or a group."""

    transform: str
    attributes: str
    children: tuple[str | Group, ...]

    def markup(self, of_group: Callable[[Group], str]) -> str:
        moved = self.transform and f" transform='{self.transform}'"
        children = self.children[:1] if self.attributes == _DETAIL else self.children
        inner = "".join(c if isinstance(c, str) else of_group(c) for c in children)
        return f"<g{moved}{self.attributes}>{inner}</g>"


@explained
@dataclass(frozen=True, init=False)
class Group(Shape):
    """Shapes that are scaled, turned clockwise by degrees and moved to `(x, y)` together.

    `piece` is an id that the ledger and the controls can name. `move` is played by a click on the
    group, when it is legal. `line` is the id of a ledger line, and makes the group that line's
    mark in the overlay. `title` is shown on pointing.

    A group is sent to the page once, however many frames and other groups hold it. One that is
    kept and used again is also turned into SVG only once.
    """

    shapes: tuple[Shape, ...]
    x: float
    y: float
    scale: float
    turn: float
    opacity: float
    piece: str | None
    move: str | None
    line: str | None
    title: str | None

    def __init__(
        self,
        shapes: Shape | Iterable[object],
        x: float = 0,
        y: float = 0,
        *,
        scale: float = 1,
        turn: float = 0,
        opacity: float = 1,
        piece: str | None = None,
        move: object = None,
        line: str | None = None,
        title: str | None = None,
    ) -> None:
        inner = () if shapes is None else tuple(flatten(shapes))
        vars(self).update(
            shapes=inner, x=x, y=y, scale=scale, turn=turn, opacity=opacity,
            piece=piece, move=None if move is None else str(move), line=line, title=title,
        )  # fmt: skip

    @cached_property
    def _element(self) -> Element:
        transform = self._transform()
        attributes = f" opacity='{number(self.opacity)}'" if self.opacity != 1 else ""
        for name, value in (("piece", self.piece), ("move", self.move), ("line", self.line)):
            if value is not None:
                attributes += f" data-{name}='{escape(value)}'"
        match self.shapes:
            case [Group() as only] if self._is_plain and only._is_plain:
                return Element(transform + only._element.transform, "", only._element.children)
        children: list[str | Group] = [f"<title>{escape(self.title)}</title>"] if self.title else []
        for shape in self.shapes:
            if isinstance(shape, Group):
                children += shape._unwrapped()
            else:
                markup = shape.svg()
                children.append(markup if type(shape) in _ONE_ELEMENT else f"<g>{markup}</g>")
        return Element(transform, attributes, tuple(children))

    def _transform(self) -> str:
        transform = f"translate({number(self.x)} {number(self.y)})" if self.x or self.y else ""
        transform += f"rotate({number(self.turn)})" if self.turn else ""
        transform += f"scale({self.scale:.3g})" if self.scale != 1 else ""
        return transform

    @property
    def _is_plain(self) -> bool:
        """Whether the group does no more than place its shapes."""
        return self.opacity == 1 and self.piece is self.move is self.line is self.title is None

    def _unwrapped(self) -> Sequence[str | Group]:
        """What stands for the group inside another."""
        if self._is_plain:
            transform, _, children = self._element
            # A group of groups alone is a layer, which the page keeps whole while it is unchanged.
            if not transform and str in map(type, children):
                return children
            match children:
                case [str(only)] if only.endswith("/>") and " transform='" not in only:
                    return [f"{only[:-2]} transform='{transform}'/>"]
        return [self]

    def svg(self) -> str:
        return self._element.markup(Group.svg)

    def bounds(self) -> Box:
        return self._bounds

    @cached_property
    def _bounds(self) -> Box:
        inner = Box.holding([shape.bounds() for shape in self.shapes])
        if not self.turn and self.scale == 1:
            return Box(self.x + inner.x, self.y + inner.y, inner.width, inner.height)
        angle = math.radians(self.turn)
        cos, sin = self.scale * math.cos(angle), self.scale * math.sin(angle)
        return Box.around(
            (self.x + x * cos - y * sin, self.y + x * sin + y * cos) for x, y in inner.corners()
        )


class Detail(Group):
    """Versions of one label, the most detailed first.

    A board shows the first whose text is large enough to read at its zoom, and otherwise none.
    A still picture shows the first.
    """

    def __init__(self, *versions: Shape | Iterable[object]) -> None:
        super().__init__([Group(version) for version in versions])

    @cached_property
    def _element(self) -> Element:
        return Element("", _DETAIL, tuple(s for s in self.shapes if isinstance(s, Group)))

    _is_plain = False


class Badge(Group):
    """The number on a scoring mark, drawn about the origin.

    On a board a unit is a pixel at any zoom, and the badge moves aside from `(x, y)` to keep clear
    of text and of other badges. `scale` is for still pictures.
    """

    def __init__(self, face: Group, x: float, y: float, *, scale: float = 1) -> None:
        super().__init__(face, x, y, scale=scale)

    @cached_property
    def _element(self) -> Element:
        (face,) = self.shapes
        box = " ".join(map(number, face.bounds()))
        return Element(self._transform(), f" data-badge='{box}'", (cast(Group, face),))

    _is_plain = False
