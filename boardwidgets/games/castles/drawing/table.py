"""The whole table of a game."""

from boardwidgets.core import counted
from boardwidgets.scene import Panel, Scene

from ..engine.scoring import DOWNSTAIRS, track_lines
from ..model.position import Position, layout_at, shows_money
from ..model.rules import components
from . import ids
from .choices import choice_panel
from .floor_plan import castle_view, floor_plan
from .goals import goal_panels, key_panel
from .market import market_panel
from .score_sheet import score_sheet


def draw(state: Position, viewer: int | None) -> Scene:
    return Scene(
        score_sheet(state) if state.is_over else market_panel(state, viewer),
        *(_seat_panel(state, seat, viewer) for seat in range(state.game.players)),
        choice_panel(state, viewer),
        *goal_panels(state, viewer),
        key_panel(components(state.game)),
    )


def _seat_panel(state: Position, seat: int, viewer: int | None) -> Panel:
    castle = layout_at(state, seat)
    lines = track_lines(state, seat) if state.earned[seat] else ()
    plan = floor_plan(castle, tuple(line for line in lines if line.source == DOWNSTAIRS))
    note = counted(state.money[seat], "mark") if shows_money(state, seat, viewer) else "? marks"
    if state.hand and seat == state.player:
        note += f" · to place: {state.room(state.hand).name}"
    name = ids.castle_panel(seat)
    return Panel(name, plan, "seat", seat=seat, note=note, box=castle_view(castle))
