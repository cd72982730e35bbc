"""Panels that tell a board more than their shapes: what to look at, how to wrap, and why."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from .groups import Group
from .panels import Panel, Place
from .shapes import Box, Shape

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


class Subject(Panel):
    """A panel that can be the large one."""

    reasons: Sequence[Reason]
    focus: Focus | None

    def __init__(
        self,
        name: str,
        shapes: Shape | Iterable[object],
        place: Place = "main",
        *,
        reasons: Sequence[Reason] = (),
        focus: Focus | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, shapes, place, **options)
        vars(self).update(reasons=reasons, focus=focus)


class Item(NamedTuple):
    """One thing in a tray, in a box from the origin. A unit is at least a pixel."""

    group: Group
    width: float
    height: float


class Tray(Panel):
    """A panel whose items keep their size, and wrap as words do. With a `tab` it is a tap away."""

    items: Sequence[Item]
    reasons: Sequence[Reason]
    tab: str
    #: A still picture shows all panels at once, so it leaves out one that only repeats others.
    repeats: bool

    def __init__(
        self,
        name: str,
        items: Iterable[Item],
        place: Place = "side",
        *,
        reasons: Sequence[Reason] = (),
        tab: str = "",
        repeats: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(name, (), place, box=(0, 0, 0, 0), **options)
        vars(self).update(items=tuple(items), reasons=reasons, tab=tab, repeats=repeats)
        # Only a still picture needs these two, so they are worked out when they are asked for.
        del vars(self)["group"], vars(self)["box"]

    @cached_property
    def group(self) -> Group:
        return Group(Group(item.group, box.x, box.y) for item, box in _wrapped(self.items))

    @cached_property
    def box(self) -> Box:
        corners = (corner for _, box in _wrapped(self.items) for corner in box.corners())
        return Box.around(corners).padded(_GAP)


def _wrapped(items: Sequence[Item]) -> Iterator[tuple[Item, Box]]:
    x = y = bottom = 0.0
    for item in items:
        if x and x + item.width > _ROW_WIDTH:
            x, y = 0, bottom + _GAP
        yield item, Box(x, y, item.width, item.height)
        x, bottom = x + item.width + _GAP, max(bottom, y + item.height)
