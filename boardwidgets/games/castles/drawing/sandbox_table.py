"""The sandbox's table: the castle with its heat map, the rooms that are cut off, and a button."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import counted, signed
from boardwidgets.scene import Circle, Group, Path, Polygon, Rect, Scene, Shape, Text
from boardwidgets.scene.guides import Item, Reason, Subject, Tray

from ..building.site import Site
from ..model.moves import TAKE_BACK
from ..text.editing import cut_off_words
from ..tiles.tile import Tile
from .floor_plan import floor_plan, newest_tile, room_face, view_box
from .heat_map import heat_map
from .ids import TAKE_BACK_ID, castle_id
from .reasons import bare_castle_reasons, room_reason
from .shells import CELL

if TYPE_CHECKING:
    from ..sandbox import SandboxState


_BUTTON_WIDTH, _BUTTON_HEIGHT = 180, 26


def draw_sandbox(state: SandboxState) -> Scene:
    site, castle = state.site, state.castle
    spots = {site.lay(at): points for at, points in state.heat.items()}
    shading, numbers = heat_map({} if state.game.for_puzzle else spots)
    lifted = [state.lifted.tile] if state.lifted else []
    # The layers keep their places, so the page keeps what it has already drawn.
    shapes = [
        shading,
        Group([_outline(tile, "accent") for tile in lifted]),
        Group([_cut_off(tile, tile.id) for tile in site.cut_off]),
        floor_plan(castle),
        numbers,
    ]
    plan = Subject(
        castle_id(0),
        shapes,
        "seat",
        seat=0,
        note=_note(state),
        box=view_box([*castle.tiles, *site.cut_off, *lifted, *spots]),
        reasons=(*bare_castle_reasons(castle), *(_reason(site, tile) for tile in site.cut_off)),
        focus=None if spots or lifted else newest_tile(castle),
    )
    if state.game.for_puzzle:
        return Scene(plan)
    return Scene(plan, _take_back_button(TAKE_BACK in state.building_moves))


def cut_off_sign() -> Group:
    """A disc that is struck through, about the origin."""
    disc = Circle(0, 0, 12, fill="paper", stroke="loss", stroke_width=4)
    return Group([disc, Path("M-8 8L8-8", stroke="loss", stroke_width=4)])


def _note(state: SandboxState) -> str:
    """It is short, so that the heading keeps to one line and the table holds still."""
    if heat := state.heat:
        best = "" if state.game.for_puzzle else f", at best {signed(max(heat.values()))}"
        return counted(len(heat), "spot") + best
    if state.cut_off:
        return f"{counted(len(state.cut_off), 'room')} cut off"
    return counted(len(state.castle._plan.entrances()), "external entrance")


@lru_cache(maxsize=1024)
def _cut_off(tile: Tile, piece: str) -> Group:
    """A pale room in a dashed line, with a sign on its corner."""
    face = Group(room_face(tile.kind, tile.turns), tile.x * CELL, tile.y * CELL, opacity=0.6)
    x, y = min(tile.outline) if tile.outline else (tile.centre[0], tile.y)
    sign = Group(cut_off_sign(), x * CELL + 6, y * CELL + 6)
    return Group([face, _outline(tile, "loss"), sign], piece=piece)


def _outline(tile: Tile, colour: str) -> Shape:
    if tile.radius:
        x, y = tile.centre
        return Circle(
            x * CELL, y * CELL, tile.radius * CELL, fill=None, stroke=colour, stroke_width=4, dash=9
        )
    corners = [(x * CELL, y * CELL) for x, y in tile.outline]
    return Polygon(corners, fill=None, stroke=colour, stroke_width=4, dash=9)


def _reason(site: Site, tile: Tile) -> Reason:
    printed = room_reason(tile.kind, site.castle._plan.rules, tile.id)
    why = f"{cut_off_words(site, tile)} It scores nothing until it is joined again."
    return Reason(tile.id, f"{printed.title}, cut off", 0, notes=(why, *printed.notes))


@cache
def _take_back_button(usable: bool) -> Tray:
    shapes = [
        Rect(1, 1, _BUTTON_WIDTH - 2, _BUTTON_HEIGHT - 2, 6, fill="table", stroke="muted"),
        Text(_BUTTON_WIDTH / 2, _BUTTON_HEIGHT / 2, "Take back the last room", size=12),
    ]
    button = Group(shapes, opacity=1 if usable else 0.4, piece=TAKE_BACK_ID)
    return Tray("buttons", [Item(button, _BUTTON_WIDTH, _BUTTON_HEIGHT)])
