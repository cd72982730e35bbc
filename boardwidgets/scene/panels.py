"""A scene is named panels of shapes. Whoever shows it arranges them to fit."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from .groups import Group
from .shapes import Box, Shape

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
    """

    name: str
    group: Group
    place: Place
    seat: int | None
    title: str
    note: str
    box: Box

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
    ) -> None:
        if place not in get_args(Place):
            raise ValueError(f"A panel's place is one of {get_args(Place)}, not {place!r}.")
        if place == "seat" and seat is None:
            raise ValueError(f"Panel {name!r} has the place 'seat', so it needs seat=.")
        group = shapes if isinstance(shapes, Group) else Group(shapes)
        shown = Box(*box) if box else group.bounds().padded(_MARGIN)
        vars(self).update(
            name=name, group=group, place=place, seat=seat, title=title, note=note, box=shown
        )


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
