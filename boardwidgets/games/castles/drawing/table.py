"""The whole table of a game."""

from boardwidgets.core import counted
from boardwidgets.scene import Scene
from boardwidgets.scene.guides import Subject

from ..engine.scoring import DOWNSTAIRS, track_lines
from ..model.position import Position, layout_at, shows_money
from . import ids
from .choices import choice_tray
from .floor_plan import castle_view, floor_plan, newest_tile
from .goals import goal_trays
from .market import market_tray
from .reasons import castle_reasons, score_reasons
from .score_sheet import score_sheet
from .stacks import stacks_tray


def draw(state: Position, viewer: int | None) -> Scene:
    stacks, scores = stacks_tray(state, viewer), score_reasons(state, viewer)
    return Scene(
        *(_castle(state, seat, viewer) for seat in range(state.game.players)),
        None if stacks.tab else stacks,
        choice_tray(state, viewer),
        score_sheet(state, scores) if state.is_over else market_tray(state, scores),
        *goal_trays(state, viewer),
        stacks if stacks.tab else None,
    )


def _castle(state: Position, seat: int, viewer: int | None) -> Subject:
    castle = layout_at(state, seat)
    lines = track_lines(state, seat) if state.earned[seat] else ()
    plan = floor_plan(castle, tuple(line for line in lines if line.source == DOWNSTAIRS))
    note = counted(state.money[seat], "mark") if shows_money(state, seat, viewer) else "? marks"
    return Subject(
        ids.castle_panel(seat),
        plan,
        "seat",
        seat=seat,
        note=note,
        box=castle_view(castle),
        reasons=castle_reasons(state, seat),
        focus=newest_tile(castle),
    )
