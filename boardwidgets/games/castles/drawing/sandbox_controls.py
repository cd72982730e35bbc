"""How a person edits a castle: from the palette, on a room's card, and with the ghost."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import counted, signed
from boardwidgets.scene import Controls, Placing, Spot, Target
from boardwidgets.scene.controls import Action, Cancel

from ..building.obstacles import why_nowhere
from ..building.site import by_name
from ..model.moves import PUT_BACK, PUT_DOWN, TAKE_BACK, Move
from ..tiles.rooms import Room
from ..tiles.tile import Placement
from .cards import thumbnail
from .controls import overlaps, placing
from .ids import TAKE_BACK_ID, castle_id

if TYPE_CHECKING:
    from ..sandbox import SandboxState


_BUTTONS = {"lift": "Move", "turn": "Turn", "replace": "Replace", "remove": "Remove"}
_NO_DOOR_OF_CASTLE = "No door meets a door of a joined room."


@lru_cache(maxsize=16)
def palette(rooms: tuple[Room, ...]) -> tuple[Target, ...]:
    """A way to pick each room."""
    return tuple(_row("pick", room) for room in by_name(rooms))


def _row(verb: str, room: Room) -> Target:
    return Target(
        Move(verb, room.id),
        label=f"{room.name}: {room.type}, {counted(room.points, 'point')}",
        icon=thumbnail(room),
        tags=(room.type, f"size {room.size}") if room.in_market else (room.type,),
    )


def sandbox_controls(state: SandboxState) -> Controls:
    castle, legal = state.castle, set(state.building_moves)
    targets = [row for row in palette(castle._table.rooms) if row.move in legal]
    if TAKE_BACK in legal:
        label = f"Take back the last room: {castle.tiles[-1].kind.name}"
        targets.append(
            Target(TAKE_BACK, None if state.game.for_puzzle else TAKE_BACK_ID, label=label)
        )
    if PUT_BACK in legal:
        targets.append(Cancel(PUT_BACK, label="Put it back"))
    elif PUT_DOWN in legal:
        targets.append(Cancel(PUT_DOWN, label="Put it away"))
    if state.chosen:
        room = castle._buildable(state.chosen)
        return Controls(_placing_prompt(state, room), targets, _placing(state, room))
    if state.lifted:
        targets += [_row("swap", tile.kind) for tile in state.replacements.values()]
        name = state.lifted.tile.kind.name
        prompt = f"Pick a room to replace the {name}. These fit in its place."
        if not state.replacements:
            prompt = f"No other room fits in place of the {name}."
        return Controls(prompt, targets)
    targets += _actions(state)
    edit = ", or select one in the castle to change it" if state.edits else ""
    return Controls(f"Pick a room from the list{edit}.", targets)


def _actions(state: SandboxState) -> list[Action]:
    copies = Counter(tile.room for tile in state.site.rooms)
    return [
        Action(
            move,
            label=_BUTTONS[move.verb],
            card=move.what,
            lifts=move.verb == "lift",
            # Copies are numbered in the order built, so after a turn an id may be another's.
            keeps_card=move.verb == "turn" and copies[state.editable[move.what].room] == 1,
        )
        for move in state.edits
    ]


def _placing_prompt(state: SandboxState, room: Room) -> str:
    if state.spots and state.lifted:
        before = counted(state.at_rest.castle.score, "point")
        return f"Move the {room.name} to a marked spot. The change counts from {before}."
    if state.spots:
        return f"Place the {room.name} on a marked spot."
    castle = state.castle
    why = (
        "cut-off rooms are in its way"
        if castle._plan.fits(room)
        else why_nowhere(castle._plan, [room])
    )
    return f"The {room.name} fits nowhere: {why}."


def _placing(state: SandboxState, room: Room) -> Placing:
    """The castle's own spots, as the cut-off rooms change them."""
    alone = placing(state.castle, (room.id,), castle_id(0))
    spots = [_among_cut_off(state, spot) for spot in alone.spots]
    if state.lifted:
        # The ghost starts on the first spot.
        home = state.lifted.tile.placement
        spots.sort(key=lambda spot: spot.move != home)
    if not state.cut_off:
        return replace(alone, spots=spots)
    ground = state.site.ground()
    blocked = [overlaps(ground, pose) for pose in room._poses.distinct]
    return replace(alone, spots=spots, blocked=blocked, other_note=_NO_DOOR_OF_CASTLE)


def _among_cut_off(state: SandboxState, spot: Spot) -> Spot:
    if not isinstance(spot.move, Placement):
        return spot
    if clash := state.site.in_the_way(spot.move):
        note = f"The {clash.other.kind.name} is in the way, though it is cut off."
        return replace(spot, move=None, note=note)
    return replace(spot, note=signed(state.heat[spot.move]))
