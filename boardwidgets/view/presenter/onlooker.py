"""What someone with no seat may see. A game draws only for seats, so it is what they all see."""

from collections.abc import Sequence
from typing import Any, TypeVar

from boardwidgets.core import State, stream
from boardwidgets.core.features import features_of
from boardwidgets.scene import Group, Panel, Scene, Text
from boardwidgets.scene.guides import Subject, Tray

from .words import SENTENCE_END

#: In place of a seat, as a viewer.
ONLOOKER = -1

T = TypeVar("T")
_GROUP_OPTIONS = ("x", "y", "scale", "turn", "opacity", "piece", "line", "title")


def scene_for(state: State, viewer: int | None) -> Scene:
    if viewer != ONLOOKER:
        return Scene.of(state.draw(viewer))
    features = features_of(state)
    if features.secrets and not features.redeal and not state.is_over:
        return Scene(Text(0, 0, "To be watched, a game with secrets needs a redeal method."))
    seats, rng = range(state.game.players), stream(0, "onlooker")
    # Two hands may hold the same card in the same place, so no true hand is drawn at all.
    for seat in () if state.is_over else seats:
        state = state.redeal(seat, rng)
    scenes = [{panel.name: panel for panel in Scene.of(state.draw(s)).panels} for s in seats]
    names = _common([list(scene) for scene in scenes])
    panels = [_common_panel([scene[name] for scene in scenes]) for name in names]
    return Scene(panels if any(panels) else Text(0, 0, "Each seat sees a table of its own."))


def sentence_for(state: State, move: Any, viewer: int | None) -> str:
    if viewer != ONLOOKER:
        return state.describe(move, viewer)
    told = [SENTENCE_END.split(state.describe(move, seat)) for seat in range(state.game.players)]
    return " ".join(_common(told)) or f"Seat {state.player} moves."


def _common(lists: Sequence[Sequence[T]]) -> list[T]:
    return [item for item in lists[0] if all(item in other for other in lists[1:])]


def _agreed(panels: Sequence[Panel], name: str, otherwise: object = None) -> Any:
    first, *others = (getattr(panel, name, otherwise) for panel in panels)
    return first if all(other == first for other in others) else otherwise


def _common_panel(panels: Sequence[Panel]) -> Panel | None:
    first = panels[0]
    options = {
        "seat": first.seat,
        "title": _agreed(panels, "title", ""),
        "note": _agreed(panels, "note", ""),
        "reasons": _common([getattr(panel, "reasons", ()) for panel in panels]),
    }
    if isinstance(first, Tray):
        items = _common([getattr(panel, "items", ()) for panel in panels])
        return Tray(first.name, items, first.place, tab=first.tab, **options) if items else None
    group, focus = _common_group([panel.group for panel in panels]), _agreed(panels, "focus")
    if not group.shapes and first.place != "seat":
        return None
    return Subject(first.name, group, first.place, focus=focus, box=first.box, **options)


def _common_group(groups: Sequence[Group]) -> Group:
    first = groups[0]
    if all(group == first for group in groups):
        return first
    shapes = []
    for index, shape in enumerate(first.shapes):
        if all(shape in group.shapes for group in groups):
            shapes.append(shape)
        elif isinstance(shape, Group):
            versions = (group.shapes[index] for group in groups if index < len(group.shapes))
            alike = [v for v in versions if isinstance(v, Group) and _options(v) == _options(shape)]
            if len(alike) == len(groups):
                shapes.append(_common_group(alike))
    return Group(shapes, **_options(first))


def _options(group: Group) -> dict[str, Any]:
    return {name: getattr(group, name) for name in _GROUP_OPTIONS}
