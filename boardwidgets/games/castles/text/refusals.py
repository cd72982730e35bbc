"""Which rule refuses a move. No answer tells anything that the seat to decide cannot see."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.core import IllegalMove, unknown

from ..building.obstacles import why_nowhere
from ..model.goals import BONUS_CARDS
from ..model.moves import faces, read_placement
from ..model.pieces import CHOICES, CORRIDOR_STACKS, PHASES
from ..tiles.rooms import SIZES

if TYPE_CHECKING:
    from ..rules import CastlesState


# For each verb, its phase and an example.
_VERBS = {
    "discard": ("discard", "discard living"),
    "price": ("price", "price parlor 8000"),
    "buy": ("buy", "buy parlor"),
    "pass": ("buy", "pass"),
    "place": ("place", "place parlor 6,0 r1"),
    "reward": ("reward", "reward utility"),
    "choose": ("choose", "choose living"),
    "look": ("look", "look 300"),
    "lay": ("lay", "lay parlor"),
    "done": ("lay", "done"),
    "keep": ("keep", "keep living"),
    "take": ("take", "take hallway"),
    "decline": ("take", "decline"),
}


def why_not(state: CastlesState, text: str) -> str | None:
    if state.is_over:
        return "the game is over"
    verb, *words = text.split() or [""]
    if verb not in _VERBS:
        return unknown("move", verb, _VERBS)
    phase, example = _VERBS[verb]
    if phase != state.phase:
        return f"seat {state.player} must now {PHASES[state.phase]}"
    if verb == "place" and (placement := read_placement(text)):
        if placement.room not in faces(state.hand or ""):
            held = f"the tile in hand is the {state.room(state.hand or '').name}"
            return _unknown_room(state, placement.room) or held
        try:
            state._castle.points(*placement)
        except IllegalMove as error:
            return str(error)
        return None
    if verb == "place" or len(words) != example.count(" "):
        return f"this move is written like {example!r}"
    if " ".join((verb, *words)) in map(str, state.legal_moves()):
        return None
    if verb in ("price", "buy", "lay", "take") and (fault := _unknown_room(state, words[0])):
        return fault
    if verb == "price":
        return _against_pricing(state, *words)
    return (
        _against_taking(state, verb, words[0])
        if verb in ("buy", "take")
        else _against_choosing(state, verb, words[0])
    )


def _unknown_room(state: CastlesState, room: str) -> str | None:
    rooms = state.game._components.by_id
    return None if room in rooms else unknown("room", room, rooms)


def _against_pricing(state: CastlesState, room: str, price: str) -> str:
    name, prices = state.room(room).name, {o.room: o.price for o in state.market}
    if room not in prices:
        return f"the {name} is not in the market"
    if prices[room] is not None:
        return f"the {name} already has a price"
    if price not in map(str, state.game._components.prices):
        return unknown("price", price, map(str, state._free_prices()))
    if int(price) in prices.values():
        return f"one room goes under a price, and {int(price):,} is taken"
    return "with too few rooms, the dearest prices stay empty"


def _against_taking(state: CastlesState, verb: str, room: str) -> str:
    name, offer = state.room(room).name, state._offer(room)
    if room == "hallway_down":
        return f"a hallway has two faces: {verb} hallway, then place it as hallway_down"
    if room in CORRIDOR_STACKS:
        if not state.stack_counts[room]:
            return f"the {room} stack is empty"
    elif verb == "take":
        return "the corridor reward gives a hallway or stairs"
    elif offer not in state.market:
        return f"the {name} is not in the market"
    if verb == "buy" and state._fitting([room]):
        marks = f", with {offer.marks:,} on it" if offer.marks else ""
        has = f"seat {state.player} has only {state.money[state._seat]:,} marks"
        return f"the {name} costs {offer.price:,}{marks}, and {has}"
    why = why_nowhere(state._castle._plan, [*map(state.room, faces(state.room(room).id))])
    return f"seat {state.player} cannot place the {name}, which fits nowhere: {why}"


def _against_choosing(state: CastlesState, verb: str, what: str) -> str:
    if verb == "lay" and isinstance(state.looking, str):
        return f"a tile of this stack is laid with 'lay {state.looking}'"
    if verb == "lay":
        return f"the {state.room(what).name} is not in the stack being looked through"
    if verb == "look":
        if what in CORRIDOR_STACKS and not state.game.sleeping_lays_corridors:
            return "the sleeping reward takes no hallways or stairs"
        stacks = [*map(str, SIZES), *CORRIDOR_STACKS * state.game.sleeping_lays_corridors]
        return f"the {what} stack is empty" if what in stacks else unknown("stack", what, stacks)
    if verb in ("discard", "keep"):
        if what not in BONUS_CARDS:
            return unknown("bonus card", what, BONUS_CARDS)
        return f"seat {state.player} {'drew' if verb == 'keep' else 'holds'} no such card"
    if verb == "reward":
        waiting = any(reward.type == what for reward in state.pending)
        return "a food turn comes after the other rewards" if waiting else "no such reward is due"
    if what not in CHOICES:
        return unknown("reward", what, CHOICES)
    if what == "corridor" and state.corridors_taken >= state.game.corridors_per_turn:
        return "this turn has had all the free corridors that it may"
    return f"the {what} reward has nothing left to give"
