"""The whole table of a game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.scene import Panel, Scene

from ..engine.scoring import DOWNSTAIRS, track_lines
from ..text.words import counted
from . import ids
from .choices import choice_panel
from .floor_plan import castle_view, floor_plan
from .goals import goal_panels, key_panel
from .market import market_panel
from .score_sheet import score_sheet

if TYPE_CHECKING:
    from ..state import CastlesState


def draw_table(state: CastlesState, viewer: int | None) -> Scene:
    return Scene(
        score_sheet(state) if state.is_over else market_panel(state, viewer),
        *(_seat_panel(state, seat, viewer) for seat in range(state.game.players)),
        choice_panel(state, viewer),
        *goal_panels(state, viewer),
        key_panel(state.game),
    )


def _seat_panel(state: CastlesState, seat: int, viewer: int | None) -> Panel:
    castle = state.castles[seat]
    lines = track_lines(state, seat) if state.earned[seat] else ()
    plan = floor_plan(castle, [line for line in lines if line.source == DOWNSTAIRS])
    note = counted(state.money[seat], "mark") if state._shows_money(seat, viewer) else "? marks"
    if state.hand and seat == state.player:
        note += f" · to place: {state.room(state.hand).name}"
    name = ids.castle_panel(seat)
    return Panel(name, plan, "seat", seat=seat, note=note, box=castle_view(castle))
