"""A scene is named panels of shapes. Whoever shows it arranges them to fit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from .shapes import Box, Group, Shape

Place = Literal["top", "main", "seat", "side", "bottom"]

_MARGIN = 10


@dataclass(frozen=True, init=False)
class Panel:
    """One part of the table, scaled to the room that it gets.

    `place` is one of:

    - `"main"`: the large panel, which can be zoomed;
    - `"seat"`: one for each seat. The seat in focus is large, unless there is a main panel;
    - `"top"`, `"bottom"`: a strip above or below the large panel;
    - `"side"`: beside it, above the ledger.

    A panel with a `seat` in any other place than `"seat"` shows only while that seat is in focus.
    `title` and `note` are written above it. `box` is what it shows: by default, all its shapes.
    `reasons` are the cards that a board shows for its pieces.
    """

    name: str
    group: Group
    place: Place
    seat: int | None
    title: str
    note: str
    box: Box
    reasons: Sequence[Reason]

    def __init__(
        self,
        name: str,
        shapes: Shape | Iterable[object],
        place: Place = "main",
        *,
        seat: int | None = None,
        title: str = "",
        note: str = "",
        box: tuple[float, float, float, float] | None = None,
        reasons: Sequence[Reason] = (),
    ) -> None:
        if place not in get_args(Place):
            raise ValueError(f"A panel's place is one of {get_args(Place)}, not {place!r}.")
        if place == "seat" and seat is None:
            raise ValueError(f"Panel {name!r} has the place 'seat', so it needs seat=.")
        group = shapes if isinstance(shapes, Group) else Group(shapes)
        shown = Box(*box) if box else group.bounds().padded(_MARGIN)
        vars(self).update(
            name=name, group=group, place=place, seat=seat, title=title, note=note, box=shown,
            reasons=reasons,
        )  # fmt: skip


@dataclass(frozen=True, init=False)
class Scene:
    """What a viewer sees. Give it panels; any loose shapes become the main panel."""

    panels: tuple[Panel, ...]

    def __init__(self, *contents: Panel | Shape | Iterable[object] | None) -> None:
        panels: list[Panel] = []
        loose: list[object] = []
        waiting: list[object] = list(reversed(contents))
        while waiting:
            item = waiting.pop()
            if isinstance(item, Panel):
                panels.append(item)
            elif isinstance(item, Iterable) and not isinstance(item, str):
                waiting += reversed(list(item))
            elif item is not None:
                loose.append(item)
        if loose:
            panels.insert(0, Panel("table", loose))
        names = [panel.name for panel in panels]
        if len(set(names)) < len(names):
            raise ValueError(f"Each panel needs a name of its own, but they are {names}.")
        vars(self)["panels"] = tuple(panels)

    @classmethod
    def of(cls, drawing: Scene | Panel | Shape | Iterable[object]) -> Scene:
        """Whatever a state's `draw` returns, as a scene."""
        return drawing if isinstance(drawing, Scene) else cls(drawing)

    def _repr_svg_(self) -> str:
        from .picture import to_svg

        return to_svg(self)

    def _repr_html_(self) -> str:
        from .picture import to_html

        return to_html(self._repr_svg_())


# Panels that tell a board more than their shapes: what to look at, how to wrap, and why.

#: The piece of a reason whose notes follow the result, such as what broke a tie.
RESULT = "result"

# How a tray's items are laid out in a still picture.
_ROW_WIDTH = 940
_GAP = 4


def score_id(seat: int) -> str:
    """The piece of a reason whose notes go on the card for a seat's score."""
    return f"score-{seat}"


class Term(NamedTuple):
    """One row of a sum."""

    label: str
    points: float
    #: The id of the ledger line that it stands for, whose mark and pieces are lit with it.
    line: str = ""
    #: Who gets the points, where the rows of one sum go to several seats.
    seat: int | None = None


class Reason(NamedTuple):
    """The card that a board shows for a piece: its sum, and sentences beneath."""

    piece: str
    title: str
    total: float | None = None
    terms: tuple[Term, ...] = ()
    notes: tuple[str, ...] = ()
    #: The ids of other pieces and ledger lines that the notes speak of.
    concerns: tuple[str, ...] = ()


class Focus(NamedTuple):
    """The piece that has just changed. A board keeps it in view, with its name readable."""

    piece: str
    box: Box
    #: The pieces that it may have come from. It travels from the first that was on show.
    sources: tuple[str, ...] = ()


class Arrival(NamedTuple):
    """A piece that the last move brought: from the first source on show, to the first target."""

    targets: tuple[str, ...]
    sources: tuple[str, ...]


class Subject(Panel):
    """A panel that can be the large one."""

    focus: Focus | None
    arrivals: Sequence[Arrival]
    #: Draws the same pieces for a screen that is upright, such as a phone's.
    upright: Callable[[], Panel] | None

    def __init__(
        self,
        name: str,
        shapes: Shape | Iterable[object],
        place: Place = "main",
        *,
        focus: Focus | None = None,
        arrivals: Sequence[Arrival] = (),
        upright: Callable[[], Panel] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, shapes, place, **options)
        vars(self).update(focus=focus, arrivals=arrivals, upright=upright)


class Item(NamedTuple):
    """One thing in a tray, in a box from the origin. A unit is at least a pixel."""

    group: Group
    width: float
    height: float

    @classmethod
    def of(cls, thing: Item | Shape) -> Item:
        """A shape, with room round it for its outline."""
        if isinstance(thing, Item):
            return thing
        x, y, width, height = Group(thing).bounds().padded(1)
        return cls(Group(thing, -x, -y), width, height)


class Tray(Panel):
    """A panel whose items keep their size, and wrap as words do. With a `tab` it is a tap away.

    A tray that is named after a tab sums that tab up, where a board has no room to keep it open.
    """

    items: Sequence[Item]
    tab: str
    #: A still picture shows all panels at once, so it leaves out one that only repeats others.
    repeats: bool

    def __init__(
        self,
        name: str,
        items: Iterable[Item | Shape],
        place: Place = "side",
        *,
        tab: str = "",
        repeats: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(name, (), place, box=(0, 0, 0, 0), **options)
        vars(self).update(items=tuple(map(Item.of, items)), tab=tab, repeats=repeats)
        # Only a still picture needs these two, so they are worked out when they are asked for.
        del vars(self)["group"], vars(self)["box"]

    @cached_property
    def group(self) -> Group:
        return Group(Group(item.group, box.x, box.y) for item, box in _wrapped(self.items))

    @cached_property
    def box(self) -> Box:
        return Box.holding([box for _, box in _wrapped(self.items)]).padded(_GAP)


def _wrapped(items: Sequence[Item]) -> Iterator[tuple[Item, Box]]:
    x = y = bottom = 0.0
    for item in items:
        if x and x + item.width > _ROW_WIDTH:
            x, y = 0, bottom + _GAP
        yield item, Box(x, y, item.width, item.height)
        x, bottom = x + item.width + _GAP, max(bottom, y + item.height)
