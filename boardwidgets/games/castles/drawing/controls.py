"""How a person makes each decision on the table."""

from collections.abc import Callable

from boardwidgets.core import counted, signed
from boardwidgets.scene import Controls, Shape, Spot, Target
from boardwidgets.scene.controls import GridPlacing

from ..building.layout import Layout
from ..building.plan import Refusal
from ..engine.legal import offer_of, payee
from ..model.moves import DECLINE, DONE, PASS, Move, faces
from ..model.pieces import CHOICES, CORRIDOR_STACKS
from ..model.position import Position, mover, own_layout
from ..model.rules import components
from ..tiles.rooms import SIZES, poses_of
from . import ids
from .choices import reward_text
from .floor_plan import room_face
from .shells import CELL

_CORRIDOR_PIECES = {room: ids.stack(room) for room in CORRIDOR_STACKS}
_REASONS = {
    Refusal.OVERLAP: "It would overlap another tile.",
    Refusal.FENCE: "Nothing may touch a fence.",
    Refusal.NO_ENTRANCE: "The castle would have no external entrance.",
}


def controls(state: Position) -> Controls:
    return _BY_PHASE[state.phase](state)


def placing(
    castle: Layout, rooms: tuple[str, ...], panel: str, cancel: object = None
) -> GridPlacing:
    """Ghosts and spots for a tile. Turning goes through the rooms that are its faces."""
    ghosts: list[Shape] = []
    spots: list[Spot] = []
    for room in map(castle.buildable, rooms):
        # Turns that look alike are one pose, so a symmetric room has fewer ghosts.
        number = {}
        for pose in poses_of(room).distinct:
            number[pose.turns] = len(ghosts)
            ghosts.append(room_face(room, pose.turns))
        legal = [(at, signed(castle.points(*at)), at) for at in castle.plan.placements(room)]
        refused = [(at, _REASONS[r], None) for at, r in castle.refused_placements(room).items()]
        for at, note, move in (*legal, *refused):
            spots.append(Spot(at.x * CELL, at.y * CELL, number[at.turns], note, move))
    return GridPlacing(panel, ghosts, spots, cancel=cancel)


def _options(state: Position, verb: str) -> list[Move]:
    return [move for move in state.legal_moves() if isinstance(move, Move) and move.verb == verb]


def _refusals(state: Position, verb: str, shown: dict[str, str]) -> list[tuple[str, str]]:
    """For each piece on show that the verb cannot take, the rule that says so."""
    reasons = ((piece, state.why_not(f"{verb} {what}")) for what, piece in shown.items())
    # A board puts the seat's name in place of "Seat 1".
    seat = f"seat {state.player}"
    named = ((piece, why.replace(seat, seat.title())) for piece, why in reasons if why)
    return [(piece, f"{why[0].upper()}{why[1:]}.") for piece, why in named]


def _bonus_card(state: Position) -> Controls:
    prompt, action = "Click the bonus card to keep. The rest go under the deck.", "Keep"
    if state.phase == "discard":
        prompt, action = "Bonus cards score at the end. Click the one to give up.", "Give up"
    cards = components(state.game).bonus_cards
    targets = [
        Target(move, ids.choice(move.what), label=f"{action}: {cards[move.what].text}")
        for move in _options(state, state.phase)
    ]
    return Controls(prompt, targets)


def _price(state: Position) -> Controls:
    targets = []
    for move in _options(state, "price"):
        label = f"{state.room(move.what).name} for {move.price:,}"
        targets.append(Target(move, move.what, ids.price(move.price or 0), label=label))
    refusals = [
        (offer.room, f"The {state.room(offer.room).name} already has a price.")
        for offer in state.market
        if offer.price is not None
    ]
    prompt = "Drag each room onto a price. The others buy first, and pay you."
    return Controls(prompt, targets, refusals=refusals)


def _buy(state: Position) -> Controls:
    shown, targets = {offer.room: offer.room for offer in state.market} | _CORRIDOR_PIECES, []
    for move in _options(state, "buy"):
        offer = offer_of(state, move.what)
        label = f"Buy the {state.room(move.what).name} for {offer.price:,}"
        label += f", with {offer.marks:,} on it" if offer.marks else ""
        targets.append(Target(move, shown[move.what], label=label))
    seller = "the bank" if payee(state) is None else f"Seat {payee(state)}"
    has = f"You have {counted(state.money[mover(state)], 'mark')}"
    prompt = f"{has}. Click a tile in the market to buy it from {seller}, or pass."
    if not targets:
        prompt = f"{has}, and there is no tile that you can buy and place."
    targets.append(Target(PASS, label=f"Pass and take {state.game.pass_money:,}"))
    prompt = "Another turn! " * state.food_turn + prompt
    return Controls(prompt, targets, refusals=_refusals(state, "buy", shown))


def _place(state: Position) -> Controls:
    room = state.room(state.hand or "")
    prompt = f"Place the {room.name} so that one of its doors meets a door of your castle."
    if room.id == "hallway":
        prompt += " Keep turning it for its downstairs face."
    spots = placing(own_layout(state), faces(room.id), ids.castle_panel(mover(state)))
    return Controls(prompt, placing=spots)


def _reward(state: Position) -> Controls:
    prompt, kinds = "Your downstairs rooms earn a reward. Click the one you want.", CHOICES
    if state.phase == "reward":
        prompt = "You have several rewards. Click the one to take first."
        kinds = tuple(reward.type for reward in state.pending)
    targets = [
        Target(move, ids.choice(move.what), label=reward_text(state, move.what))
        for move in _options(state, state.phase)
    ]
    shown = {kind: ids.choice(kind) for kind in kinds}
    return Controls(prompt, targets, refusals=_refusals(state, state.phase, shown))


def _look(state: Position) -> Controls:
    shown = {str(size): ids.stack(size) for size in SIZES}
    targets = [
        Target(move, shown[move.what], label=f"Look through the {move.what} stack")
        for move in _options(state, "look")
    ]
    prompt = "Sleeping reward: click a stack beside the market to look through it."
    return Controls(prompt, targets, refusals=_refusals(state, "look", shown))


def _lay(state: Position) -> Controls:
    targets = [
        Target(move, move.what, label=f"Lay the {state.room(move.what).name} on the deck")
        for move in _options(state, "lay")
    ]
    rooms = counted(state.lays_left, "room")
    prompt = f"Click up to {rooms} to lay on the deck. The last laid reaches the market first."
    return Controls(prompt, [*targets, Target(DONE, label="Done: shuffle the stack")])


def _take(state: Position) -> Controls:
    shown = _CORRIDOR_PIECES
    targets = [
        Target(move, shown[move.what], label=f"Take the {state.room(move.what).name} for free")
        for move in _options(state, "take")
    ]
    targets.append(Target(DECLINE, label="Take neither"))
    prompt = "Corridor reward: click the hallway or the stairs in the market to take it for free."
    return Controls(prompt, targets, refusals=_refusals(state, "take", shown))


_BY_PHASE: dict[str, Callable[[Position], Controls]] = {
    "discard": _bonus_card,
    "keep": _bonus_card,
    "price": _price,
    "buy": _buy,
    "place": _place,
    "reward": _reward,
    "choose": _reward,
    "look": _look,
    "lay": _lay,
    "take": _take,
    "over": lambda _: Controls("The game is over."),
}
