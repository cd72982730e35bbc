"""The whole scene: the street, with the hands and the piles beneath it."""

from boardwidgets.scene import Scene

from ..model.position import Position
from .hands import hand_trays
from .street import street_panel
from .supply import supply_tray


def draw(state: Position, viewer: int | None) -> Scene:
    return Scene(street_panel(state), *hand_trays(state, viewer), supply_tray(state))
