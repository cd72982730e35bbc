"""The sandbox in words: a sentence for each move, and the rule behind each refusal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.core import IllegalMove, counted, signed, unknown

from ..building.plan import Refusal
from ..building.site import Clash, Site, why_cut_off
from ..model.moves import EDITS, PUT_BACK, PUT_DOWN, TAKE_BACK, AnyMove, read_placement
from ..tiles.rooms import FOYER, MAX_TILES
from ..tiles.tile import Placement, Tile

if TYPE_CHECKING:
    from ..sandbox import SandboxState


_MOVES = ("pick", "place", "take back", "put down", *EDITS, "swap", "put back")
_CUT_OFF = {
    Refusal.NO_CONNECTION: "Cut off: no door of it is connected to the castle.",
    Refusal.NO_ENTRANCE: "Cut off: with it, the castle would have no external entrance.",
}


def sentence(state: SandboxState, move: AnyMove) -> str:
    """What a legal move does. A change in two moves gives its net points with the second."""
    site, lifted = state.at_rest, state.lifted.tile.kind.name if state.lifted else ""
    if move == PUT_BACK:
        return f"Seat 0 puts the {lifted} back."
    if move == PUT_DOWN:
        return f"Seat 0 puts the {_name(state, state.chosen or '')} away."
    if isinstance(move, Placement):
        action = f"{'moves' if lifted else 'places'} the {_name(state, move.room)}"
    elif move.verb == "pick":
        put_back = f"puts the {lifted} back, and " if lifted else ""
        return f"Seat 0 {put_back}picks the {_name(state, move.what)}."
    elif move == TAKE_BACK:
        action = f"takes back the {site.castle.tiles[-1].kind.name}"
    elif move.verb == "swap":
        action = f"replaces the {lifted} with the {_name(state, move.what)}"
    elif move.verb in ("lift", "replace"):
        purpose = "move" if move.verb == "lift" else "replace"
        return f"Seat 0 lifts the {state.editable[move.what].kind.name} to {purpose} it."
    else:
        action = f"{move.verb}s the {state.editable[move.what].kind.name}"
    after = state.advance(move).site
    points = signed(after.castle.score - site.castle.score)
    return f"Seat 0 {action}: {points}.{_joins(site, after)}"


def _joins(before: Site, after: Site) -> str:
    if after.cut_off:
        return f" {_rooms_are(len(after.cut_off))} cut off."
    return " No room is cut off now." if before.cut_off else ""


def _rooms_are(count: int) -> str:
    return f"{counted(count, 'room')} {'is' if count == 1 else 'are'}"


def cut_off_words(site: Site, tile: Tile) -> str:
    """Why one of the site's cut-off tiles is so."""
    return _CUT_OFF[why_cut_off(site.castle, tile) or Refusal.NO_CONNECTION]


def clash_words(clash: Clash) -> str:
    """Such as "overlap (it cuts into the Study)"."""
    how = "it cuts into" if clash.rule is Refusal.OVERLAP else "one lies between it and"
    return f"{clash.rule} ({how} the {clash.other.kind.name})"


def why_no_turn(tile: Tile) -> str:
    if len(tile.kind._poses.distinct) == 1:
        return f"the {tile.kind.name} is the same at every turn"
    return f"turned here, the {tile.kind.name} would overlap a tile or touch a fence"


def refusal(state: SandboxState, text: str) -> str | None:
    """The rule against a text that is not the text of a legal move."""
    verb, _, what = text.partition(" ")
    try:
        if spelt := read_placement(text):
            return _against_placing(state, spelt)
        if state.must_place and verb != "place":
            return f"in a puzzle, the {_name(state, state.chosen or '')} in hand must be placed"
        if verb in ("pick", "swap"):
            return _against_room(state, verb, state.castle._buildable(what).name)
    except IllegalMove as error:
        return str(error)
    if verb == "place":
        return "this move is written like 'place parlor 6,0 r1'"
    if verb in EDITS:
        return _hand_is_full(state) or _against_editing(state, what)
    if text == str(PUT_BACK):
        return "'put back' needs a room that is lifted"
    if text == str(PUT_DOWN):
        return _hand_is_full(state) or "'put down' needs a room that is picked"
    if text == str(TAKE_BACK):
        held = _hand_is_full(state) if state.lifted else None
        return held or "'take back' needs a tile other than the foyer"
    return unknown("move", text if verb in ("take", "put") else verb, _MOVES)


def _against_placing(state: SandboxState, at: Placement) -> str | None:
    name = _name(state, at.room)
    if at.room != state.chosen:
        held = _hand_is_full(state) if state.lifted else None
        return held or f"pick the {name} first, with 'pick {at.room}'"
    if clash := state.site.in_the_way(at):
        where = f"{at.x},{at.y} r{at.turns}"
        return f"The {name} cannot go at {where}: {clash_words(clash)}, which is cut off."
    state.castle.points(*at)
    return None


def _against_room(state: SandboxState, verb: str, name: str) -> str | None:
    if state.lifted is None or not state.is_replacing:
        if verb == "swap":
            return "'swap' needs a room to replace, as after 'replace study'"
        return f"a castle holds at most {MAX_TILES:,} tiles besides its foyer"
    old = state.lifted.tile.kind.name
    if verb == "pick":
        return _hand_is_full(state)
    if name == old:
        return f"to keep the {old}, play 'put back'"
    return (
        f"in place of the {old}, the {name} would have no connection, "
        "overlap a tile or touch a fence"
    )


def _against_editing(state: SandboxState, what: str) -> str:
    if what == FOYER.id:
        return "the foyer stays where it is, since every castle starts from it"
    if not state.editable:
        return "there is no tile other than the foyer"
    if what not in state.editable:
        return unknown("tile", what, state.editable)
    return why_no_turn(state.editable[what])


def _hand_is_full(state: SandboxState) -> str | None:
    if state.lifted:
        how = "'swap' another room in" if state.is_replacing else "place it"
        return f"the {state.lifted.tile.kind.name} is lifted: first {how}, or play 'put back'"
    if state.chosen:
        return f"the {_name(state, state.chosen)} is picked: first place it, or play 'put down'"
    return None


def _name(state: SandboxState, room: str) -> str:
    return state.castle._table.find(room).name
