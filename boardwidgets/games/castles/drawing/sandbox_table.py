"""The sandbox's table: the castle with its heat map, and two buttons."""

from collections.abc import Mapping
from functools import cache

from boardwidgets.core import counted, signed
from boardwidgets.scene import Group, Panel, Rect, Scene, Text

from ..building.layout import Layout
from ..tiles.rooms import Room
from ..tiles.tile import Placement, lay
from . import ids
from .floor_plan import castle_view, floor_plan, view_box
from .heat_map import heat_map


def draw_sandbox(castle: Layout, room: Room | None, heat: Mapping[Placement, int]) -> Scene:
    note = counted(len(castle.plan.entrances()), "external entrance")
    shapes, box = [floor_plan(castle)], castle_view(castle)
    if room and heat:
        spots = {lay(room, *spot[1:]): points for spot, points in heat.items()}
        shading, numbers = heat_map(spots)
        shapes, box = [shading, *shapes, numbers], view_box([*castle.tiles, *spots])
        best = signed(max(heat.values()))
        note += f" · {room.name}: {counted(len(heat), 'spot')}, at best {best}"
    plan = Panel(ids.castle_panel(0), shapes, "seat", seat=0, note=note, box=box)
    return Scene(plan, _buttons(room is not None, len(castle.tiles) > 1))


@cache
def _buttons(holding: bool, built: bool) -> Panel:
    shapes = [
        _button("Put room down", ids.PUT_DOWN, 0, holding),
        _button("Take last tile back", ids.TAKE_BACK, 148, built),
    ]
    return Panel("buttons", shapes, "side", box=(-6, -5, 300, 42))


def _button(text: str, piece: str, x: float, usable: bool) -> Group:
    shapes = [Rect(0, 0, 140, 32, 6, fill="table", stroke="muted"), Text(70, 16, text, size=13)]
    return Group(shapes, x, opacity=1 if usable else 0.4, piece=piece)
