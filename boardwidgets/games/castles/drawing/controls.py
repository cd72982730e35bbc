"""How a person makes each decision on the table, and the page that tells how to play."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

from boardwidgets.core import capitalised, counted, listed, signed
from boardwidgets.scene import Circle, Controls, Group, Rect, Shape, Spot, Target
from boardwidgets.scene.controls import GridPlacing, Region, RevisableControls, Revision

from ..building import Castle
from ..geometry import Pose
from ..pieces import CHOICES, CORRIDOR_STACKS, DECLINE, DONE, PASS, Move, faces
from ..placing import Mismatch, Plan, Refusal, near_misses, overlapping_spots, refused_placements
from ..rooms import SIZES, TYPES
from ..words import TIE_BREAK_WORDS, favour_rule, money_rule, reward_words, stack_rule
from .art import CELL, castle_id, chip, choice_id, icon, price_id, stack_id
from .faces import room_face
from .table import reward_text

if TYPE_CHECKING:
    from ..rules import Castles, CastlesState


# How a person makes each decision on the table.

_CORRIDOR_PIECES = {room: stack_id(room) for room in CORRIDOR_STACKS}
_REASONS = {
    Refusal.OVERLAP: "It would overlap another tile.",
    Refusal.FENCE: "Nothing may touch a fence.",
    Refusal.NO_ENTRANCE: "It would close the castle's last entrance.",
}


def controls(state: CastlesState) -> Controls:
    return _BY_PHASE[state.phase](state)


def placing(castle: Castle, rooms: tuple[str, ...], panel: str) -> GridPlacing:
    """Ghosts and spots for a tile. Turning goes through the rooms that are its faces."""
    plan = castle._plan
    ghosts: list[Shape] = []
    spots: list[Spot] = []
    blocked = []
    for room in map(castle._buildable, rooms):
        # Turns that look alike are one pose, so a symmetric room has fewer ghosts.
        number = {}
        for pose in room._poses.distinct:
            number[pose.turns] = len(ghosts)
            for (x, y), mismatch in near_misses(plan, room, pose).items():
                spots.append(Spot(x * CELL, y * CELL, len(ghosts), _sentence(mismatch)))
            ghosts.append(room_face(room, pose.turns))
            blocked.append(overlaps(plan, pose))
        legal = [(at, signed(castle.points(*at)), at) for at in plan.placements(room)]
        refused = [(at, _REASONS[r], None) for at, r in refused_placements(plan, room).items()]
        for at, note, move in (*legal, *refused):
            spots.append(Spot(at.x * CELL, at.y * CELL, number[at.turns], note, move))
    return GridPlacing(
        panel,
        ghosts,
        spots,
        cell=CELL,
        blocked=blocked,
        blocked_note=_REASONS[Refusal.OVERLAP],
        other_note=_sentence(Mismatch.NO_DOOR),
    )


def overlaps(plan: Plan, pose: Pose) -> Region:
    """The spots at which a ghost would cut into a tile."""
    grid = plan.grid
    return Region(grid.left, grid.top, grid.stride, overlapping_spots(plan, pose.form))


def _sentence(clause: str) -> str:
    return f"{capitalised(clause)}."


def _options(state: CastlesState, verb: str) -> list[Move]:
    return [move for move in state.legal_moves() if isinstance(move, Move) and move.verb == verb]


def _refusals(state: CastlesState, verb: str, shown: dict[str, str]) -> list[tuple[str, str]]:
    """For each piece on show that the verb cannot take, the rule that says so."""
    reasons = ((piece, state.why_not(f"{verb} {what}")) for what, piece in shown.items())
    # A board puts the seat's name in place of "Seat 1".
    seat = f"seat {state.player}"
    named = ((piece, why.replace(seat, seat.title())) for piece, why in reasons if why)
    return [(piece, _sentence(why)) for piece, why in named]


def _bonus_card(state: CastlesState) -> Controls:
    prompt, action = "Pick the bonus card to keep. The rest go under the deck.", "Keep"
    if state.phase == "discard":
        prompt, action = "Bonus cards score at the end. Pick one to give up.", "Give up"
    cards = state.game._components.bonus_cards
    targets = [
        Target(move, choice_id(move.what), label=f"{action}: {cards[move.what].text}")
        for move in _options(state, state.phase)
    ]
    return Controls(prompt, targets)


def _price(state: CastlesState) -> Controls:
    targets = []
    for move in _options(state, "price"):
        label = f"{state.room(move.what).name} for {move.price:,}"
        targets.append(Target(move, move.what, price_id(move.price or 0), label=label))
    refusals = [
        (offer.room, f"The {state.room(offer.room).name} already has a price.")
        for offer in state.market
        if offer.price is not None
    ]
    prompt = "Drag each room with a ? to a price. The others buy first, and pay you."
    if len(state.market) - len(refusals) == 1:
        prompt = "One room is left. Drag rooms to swap their prices, or finish."
    return RevisableControls(prompt, targets, refusals=refusals, revisions=_repricings(state))


def _repricings(state: CastlesState) -> list[Revision]:
    """A room may go to any other price. A room that lies there takes its place."""
    holders = {offer.price: offer.room for offer in state.market}
    revisions = []
    for (room, old, _), new in product(state.market, state._prices_in_use()):
        other = holders.get(new)
        if new != old and (other or old is not None):
            label = f"{state.room(room).name} for {new:,}"
            before = _pricings({room: old, other: new})
            after = _pricings({other: old, room: new})
            revisions.append(Revision(room, price_id(new), label, before, after))
    return revisions


def _pricings(prices: dict[str | None, int | None]) -> tuple[Move, ...]:
    return tuple(Move("price", r, price) for r, price in prices.items() if r and price is not None)


def _buy(state: CastlesState) -> Controls:
    shown, targets = {offer.room: offer.room for offer in state.market} | _CORRIDOR_PIECES, []
    for move in _options(state, "buy"):
        offer = state._offer(move.what)
        label = f"Buy the {state.room(move.what).name} for {offer.price:,}"
        label += f", with {offer.marks:,} on it" if offer.marks else ""
        targets.append(Target(move, shown[move.what], label=label))
    seller = "the bank" if state._payee() is None else f"Seat {state._payee()}"
    has = f"You have {counted(state.money[state._seat], 'mark')}"
    prompt = f"{has}. Pick a room in the market to buy from {seller}."
    if not targets:
        prompt = f"{has}, and no room that you can pay for fits."
    targets.append(Target(PASS, label=f"Pass and take {state.game.pass_money:,}"))
    prompt = "Another turn! " * state.food_turn + prompt
    return Controls(prompt, targets, refusals=_refusals(state, "buy", shown))


def _place(state: CastlesState) -> Controls:
    room = state.room(state.hand or "")
    prompt = f"Place the {room.name} on a dot, door to door."
    if room.id == "hallway":
        prompt = "Place the Hallway on a dot, upstairs or downstairs."
    spots = placing(state._castle, faces(room.id), castle_id(state._seat))
    return Controls(prompt, placing=spots)


def _reward(state: CastlesState) -> Controls:
    prompt, kinds = "Your downstairs rooms earn a reward. Pick one.", CHOICES
    if state.phase == "reward":
        prompt = "You have several rewards. Pick the one to take first."
        kinds = tuple(reward.type for reward in state.pending)
    targets = [
        Target(move, choice_id(move.what), label=reward_text(state, move.what))
        for move in _options(state, state.phase)
    ]
    shown = {kind: choice_id(kind) for kind in kinds}
    return Controls(prompt, targets, refusals=_refusals(state, state.phase, shown))


def _look(state: CastlesState) -> Controls:
    shown = {str(size): stack_id(size) for size in (*SIZES, *state._stacks_to_look_at())}
    targets = [
        Target(move, shown[move.what], label=f"Look through the {move.what} stack")
        for move in _options(state, "look")
    ]
    prompt = "Sleeping reward: pick a stack of rooms to look through."
    if state.game.sleeping_lays_corridors:
        prompt = "Sleeping reward: pick a stack of rooms, or the hallways or stairs in the market."
    return Controls(prompt, targets, refusals=_refusals(state, "look", shown))


def _lay(state: CastlesState) -> Controls:
    targets = [
        Target(move, move.what, label=f"Lay the {state.room(move.what).name} on the deck")
        for move in _options(state, "lay")
    ]
    rooms = counted(state.lays_left, "room")
    prompt = f"Choose up to {rooms} for the next market. Your last pick comes first."
    done = "Done" if isinstance(state.looking, str) else "Done: shuffle the stack"
    return Controls(prompt, [*targets, Target(DONE, label=done)])


def _take(state: CastlesState) -> Controls:
    shown = _CORRIDOR_PIECES
    targets = [
        Target(move, shown[move.what], label=f"Take the {state.room(move.what).name} for free")
        for move in _options(state, "take")
    ]
    targets.append(Target(DECLINE, label="Take neither"))
    prompt = "Corridor reward: pick a free hallway or stairs in the market."
    return Controls(prompt, targets, refusals=_refusals(state, "take", shown))


_BY_PHASE: dict[str, Callable[[CastlesState], Controls]] = {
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


# The "?" page of Castles, with a game's own numbers and rulings.

Rows = list[str | tuple[Shape, str]]

_SIGN = 22
_EFFECTS = {
    "connected": "Points for each room of the types shown that is connected to it by a door.",
    "adjacent": "Points for each room of the types shown that shares a wall with it.",
    "each": "Points for each room of the types shown, anywhere in the castle.",
}


def how_to_play(rules: Castles) -> dict[str, Rows]:
    return {
        "The goal": [_goal(rules)],
        "A turn": _turn(rules),
        "Placing a room": placing_rules(rules.stairs_connect_to_stairs),
        "Scoring": scoring_rules(),
        "Types and rewards": _rewards(rules),
        "The end": _end(rules),
    }


def _goal(rules: Castles) -> str:
    aim = "Score as much as you can." if rules.players == 1 else "The highest score wins."
    text = f"Buy rooms and build a castle. {aim}"
    text += f" You start with {counted(rules.starting_money, 'mark')} (the money)."
    if rules.bonus_cards_kept:
        cards = counted(rules.bonus_cards_dealt, "secret bonus card")
        keep = f"keep {rules.bonus_cards_kept} of"
        text += (
            f" You {keep if rules.bonus_cards_kept < rules.bonus_cards_dealt else 'get'} {cards}."
        )
    return text


def _turn(rules: Castles) -> Rows:
    solo, column = rules.players == 1, rules.players - 1
    if not rules.builder_sets_prices[column]:
        prices = listed([f"{price:,}" for price in rules._components.prices])
        market = f"Each round the market is filled with rooms. They cost {prices} marks."
    elif solo:
        market = "Each round you give each room in the market a price."
    else:
        market = "Each round one player, the master builder, gives each room in the market a price."
    rows: Rows = [
        market,
        "On your turn, do one of these: buy a room and place it; buy a hallway or stairs for "
        f"{rules.corridor_price:,} and place it; or pass and take "
        f"{counted(rules.pass_money, 'mark')}.",
    ]
    if not solo:
        rows.append(
            "You pay the master builder, who plays last and pays the bank. "
            "Then the next player becomes master builder."
        )
    if rules.unsold_rooms_leave[column]:
        rows.append("Rooms that are not bought leave the game.")
    elif rules.unsold_marks:
        when = "can use them to pay" if rules.marks_help_to_pay else "takes them after paying"
        marks = counted(rules.unsold_marks, "mark")
        rows.append(f"Each round, {marks} are put on each unsold room. Its buyer {when}.")
    return rows


def placing_rules(stairs_connect_to_stairs: bool) -> Rows:
    stairs = "" if stairs_connect_to_stairs else " Stairs do not connect to stairs."
    return [
        "One of its doors must meet a door of your castle. Rooms must not overlap, and one door "
        "must still lead outside.",
        "Nothing may touch the fence (the spikes) of an outdoor room.",
        f"Downstairs doors (with bars) connect only to downstairs doors. Use stairs.{stairs}",
    ]


def scoring_rules() -> Rows:
    return [
        "A room scores the points printed on it, and its effect. Old rooms score for new ones too.",
        *((_sign(effect), meaning) for effect, meaning in _EFFECTS.items()),
        (_tick(), "Completed: all its doors are connected. You get its type's reward."),
    ]


def _sign(name: str) -> Group:
    """The square gives the icon its size, which a path lacks."""
    square = Rect(-_SIGN / 2, -_SIGN / 2, _SIGN, _SIGN, fill="none")
    return Group([square, icon(name, 0, 0, _SIGN)])


def _tick() -> Group:
    disc = Circle(0, 0, _SIGN / 2 - 1, fill="gold", stroke="black")
    return Group([disc, icon("tick", 0, 0, _SIGN * 0.65, "black")])


def _rewards(rules: Castles) -> Rows:
    limits = {"corridor": f" (maximum {rules.corridors_per_turn} in a turn)"}
    if rules.downstairs_once_a_turn:
        limits["downstairs"] = " (maximum 1 in a turn)"
    if rules.sleeping_lays_corridors:
        limits["sleeping"] = " (hallways and stairs too)"
    rows: Rows = []
    for kind in TYPES:
        reward = reward_words(kind, rules) + limits.get(kind, "")
        rows.append((chip(kind, 0, 0, _SIGN), f"{kind.capitalize()}: {reward}."))
    return rows


def _end(rules: Castles) -> Rows:
    cards = counted(rules.room_cards[rules.players - 1], "room card")
    rows: Rows = [
        f"The market is filled from a deck of {cards}. The round that draws the last card is the "
        f"last round (round {rules.max_rounds} at the latest). Then you also score:"
    ]
    if favours := rules.favours[rules.players - 1]:
        what = f"{counted(favours, 'favour')}: open goals, such as the most round rooms."
        rows.append((_sign("crown"), f"{what} {favour_rule(rules)}"))
    rows.append("Your bonus cards.")
    if rules.empty_stack_points:
        rows.append(f"{stack_rule(rules)}.")
    rows.append(f"{money_rule(rules)}.")
    if rules.players > 1:
        ways = [TIE_BREAK_WORDS[name] for name in dict.fromkeys(rules.tie_breaks)]
        tie = f"A tie goes to {', then to '.join(ways)}." if ways else "Tied players share the win."
        rows.append(tie)
    return rows
