"""How a person edits a castle: from the palette, on a room's card, and with the ghost."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from boardwidgets.core import counted, signed
from boardwidgets.scene import Controls, Placing, Spot, Target
from boardwidgets.scene.controls import Action, Cancel

from ..engine.editing import PUT_BACK, PUT_DOWN, TAKE_BACK, Editor, by_name
from ..model.moves import Move
from ..tiles.rooms import Room, poses_of
from ..tiles.tile import Placement
from . import ids
from .cards import thumbnail
from .controls import overlaps, placing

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


def sandbox_controls(editor: Editor) -> Controls:
    castle, legal = editor.site.castle, set(editor.building_moves)
    targets = [row for row in palette(castle.table.rooms) if row.move in legal]
    if TAKE_BACK in legal:
        label = f"Take back the last room: {castle.tiles[-1].kind.name}"
        targets.append(Target(TAKE_BACK, None if editor.for_puzzle else ids.TAKE_BACK, label=label))
    if PUT_BACK in legal:
        targets.append(Cancel(PUT_BACK, label="Put it back"))
    elif PUT_DOWN in legal:
        targets.append(Cancel(PUT_DOWN, label="Put it away"))
    if editor.chosen:
        room = castle.buildable(editor.chosen)
        return Controls(_placing_prompt(editor, room), targets, _placing(editor, room))
    if editor.lift:
        targets += [_row("swap", tile.kind) for tile in editor.replacements.values()]
        name = editor.lift.tile.kind.name
        prompt = f"Pick a room to replace the {name}. These fit in its place."
        if not editor.replacements:
            prompt = f"No other room fits in place of the {name}."
        return Controls(prompt, targets)
    targets += _actions(editor)
    edit = ", or select one in the castle to change it" if editor.edits else ""
    return Controls(f"Pick a room from the list{edit}.", targets)


def _actions(editor: Editor) -> list[Action]:
    copies = Counter(tile.room for tile in editor.site.rooms)
    return [
        Action(
            move,
            label=_BUTTONS[move.verb],
            card=move.what,
            lifts=move.verb == "lift",
            # Copies are numbered in the order built, so after a turn an id may be another's.
            keeps_card=move.verb == "turn" and copies[editor.tiles[move.what].room] == 1,
        )
        for move in editor.edits
    ]


def _placing_prompt(editor: Editor, room: Room) -> str:
    if editor.spots and editor.lift:
        before = counted(editor.at_rest.castle.score, "point")
        return f"Move the {room.name} to a marked spot. The change counts from {before}."
    if editor.spots:
        return f"Place the {room.name} on a marked spot."
    castle = editor.site.castle
    why = "cut-off rooms are in its way" if castle.plan.fits(room) else castle.why_nowhere(room)
    return f"The {room.name} fits nowhere: {why}."


def _placing(editor: Editor, room: Room) -> Placing:
    """The castle's own spots, as the cut-off rooms change them."""
    alone = placing(editor.site.castle, (room.id,), ids.castle_panel(0))
    spots = [_among_cut_off(editor, spot) for spot in alone.spots]
    if editor.lift:
        # The ghost starts on the first spot.
        home = editor.lift.tile.placement
        spots.sort(key=lambda spot: spot.move != home)
    if not editor.site.cut_off:
        return replace(alone, spots=spots)
    ground = editor.site.ground()
    blocked = [overlaps(ground, pose) for pose in poses_of(room).distinct]
    return replace(alone, spots=spots, blocked=blocked, other_note=_NO_DOOR_OF_CASTLE)


def _among_cut_off(editor: Editor, spot: Spot) -> Spot:
    if not isinstance(spot.move, Placement):
        return spot
    if clash := editor.site.in_the_way(spot.move):
        note = f"The {clash.other.kind.name} is in the way, though it is cut off."
        return replace(spot, move=None, note=note)
    return replace(spot, note=signed(editor.heat[spot.move]))
