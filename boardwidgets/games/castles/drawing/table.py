"""The whole table of a game.

A board draws every position of a match, so a panel that has not changed is not made again.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import Line, counted
from boardwidgets.scene import Panel, Scene
from boardwidgets.scene.guides import Reason, Subject

from ..castle import Castle
from ..engine.scoring import DOWNSTAIRS, track_lines
from .choices import choice_tray
from .floor_plan import castle_view, floor_plan, newest_tile
from .goals import goal_trays
from .ids import castle_id
from .market import market_tray
from .reasons import castle_reasons
from .score_reasons import score_reasons
from .score_sheet import score_sheet
from .stacks import stacks_tray

if TYPE_CHECKING:
    from ..rules import CastlesState


@dataclass(frozen=True)
class _Holdings:
    """A position, which is equal to any other in which the seats have the same things."""

    things: tuple[object, ...]
    state: CastlesState = field(compare=False)


def draw(state: CastlesState, viewer: int | None) -> Scene:
    castles, goals = _seats_panels(_holdings(state), viewer)
    stacks = stacks_tray(state, viewer)
    return Scene(
        *castles,
        None if stacks.tab else stacks,
        choice_tray(state, viewer),
        score_sheet(state) if state.is_over else market_tray(state),
        *goals,
        stacks if stacks.tab else None,
    )


def _holdings(state: CastlesState) -> _Holdings:
    setting = state.game._components, state.favours
    owned = *state.castles, state.money, state.bonus, state.earned
    # The stacks count only in the final scoring.
    stacks = tuple(state.stack_counts.values()) if state.is_over else None
    return _Holdings((setting, owned, stacks), state)


# Enough for every seat of a hall full of tables.
@lru_cache(maxsize=256)
def _seats_panels(holdings: _Holdings, viewer: int | None) -> tuple[list[Panel], list[Panel]]:
    """The castles, and the goals with how each seat stands."""
    state = holdings.state
    castles: list[Panel] = [_castle(state, seat, viewer) for seat in range(state.game.players)]
    return castles, [*goal_trays(state, viewer, score_reasons(state, viewer))]


def _castle(state: CastlesState, seat: int, viewer: int | None) -> Subject:
    lines = track_lines(state, seat) if state.earned[seat] else ()
    rewards = tuple(line for line in lines if line.source == DOWNSTAIRS)
    note = counted(state.money[seat], "mark") if state._shows_money(seat, viewer) else "? marks"
    return _subject(state.castles[seat], seat, note, rewards, castle_reasons(state, seat))


@lru_cache(maxsize=512)
def _subject(
    castle: Castle, seat: int, note: str, rewards: tuple[Line, ...], reasons: tuple[Reason, ...]
) -> Subject:
    return Subject(
        castle_id(seat),
        floor_plan(castle, rewards),
        "seat",
        seat=seat,
        note=note,
        box=castle_view(castle),
        reasons=reasons,
        focus=newest_tile(castle),
    )
