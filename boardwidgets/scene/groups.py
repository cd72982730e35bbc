"""Groups of shapes, as few SVG elements, since each element slows every step in the page."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

from .arguments import explained
from .shapes import Box, Circle, Path, Polygon, Rect, Shape, Text, escape, flatten, number

_ONE_ELEMENT = {Circle, Path, Polygon, Rect, Text}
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
        inner = (shapes,) if isinstance(shapes, Shape) else tuple(flatten(shapes))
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
        inner = Box.around(point for shape in self.shapes for point in shape.bounds().corners())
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


def element_of(group: Group) -> Element:
    """The one SVG element that a group becomes."""
    return group._element
