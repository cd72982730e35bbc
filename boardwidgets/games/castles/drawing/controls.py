"""How a person makes each decision on the table, and the page that tells how to play."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, cast

from boardwidgets.core import capitalised, counted, listed
from boardwidgets.core.expansions import Part
from boardwidgets.scene import Controls, Group, Placing, Rect, Shape, Spot, Target
from boardwidgets.scene.controls import (
    GridPlacing,
    PreviewedControls,
    Region,
    RevisableControls,
    Revision,
)

from ..building import Castle
from ..effects import Effect, Reward
from ..pieces import CHOICES, DECLINE, DONE, PASS, Move, faces
from ..placing import NO_DOOR, Plan, Refusal, overlapping_spots, refused_spots
from ..rooms import CORRIDOR_STACKS, SIZES, Placement, pose_of
from ..words import (
    TIE_BREAK_WORDS,
    favour_rule,
    money_rule,
    part_words,
    reward_words,
    stack_rule,
    sum_words,
)
from .art import CELL, castle_id, chip, choice_id, icon, price_id, stack_id, tick
from .faces import room_face
from .table import reward_text

if TYPE_CHECKING:
    from ..rules import Castles, CastlesState


_CORRIDOR_PIECES = {room: stack_id(room) for room in CORRIDOR_STACKS}
_REASONS: dict[str, str] = {
    Refusal.OVERLAP: "It would overlap another tile.",
    Refusal.FENCE: "Nothing may touch a fence.",
    Refusal.NO_ENTRANCE: "It would close the castle's last entrance.",
}


def placing(
    castle: Castle, rooms: tuple[str, ...], panel: str, ground: Plan | None = None
) -> GridPlacing:
    """Ghosts and spots for a tile. Turning goes through the rooms that are its faces.

    `ground` is the space that is taken, if that is more than the castle's.
    """
    plan, ground = castle._plan, ground or castle._plan
    grid, blocked = ground.grid, []
    ghosts: list[Shape] = []
    spots: list[Spot] = []
    for room in map(castle._buildable, rooms):
        # Turns that look alike are one pose, so a symmetric room has fewer ghosts.
        for pose in room._poses:
            for x, y in plan.spots(room, pose):
                at = Placement(room.id, x, y, pose.turns)
                spots.append(Spot(x * CELL, y * CELL, len(ghosts), sum_words(castle, at), at))
            for (x, y), why in refused_spots(plan, room, pose).items():
                spots.append(
                    Spot(x * CELL, y * CELL, len(ghosts), _REASONS.get(why, _sentence(why)))
                )
            ghosts.append(room_face(room, pose.turns))
            overlapping = overlapping_spots(ground, room, pose)
            blocked.append(Region(grid.left, grid.top, grid.stride, overlapping))
    notes = {"blocked_note": _REASONS[Refusal.OVERLAP], "other_note": _sentence(NO_DOOR)}
    return GridPlacing(panel, ghosts, spots, cell=CELL, blocked=blocked, **notes)


def _preview(state: CastlesState, room: str) -> Placing:
    """The tile on its best spot in the buyer's castle, and a dot in the middle of every other."""
    castle = state._castle
    legal = castle._plan.placements(*map(state.room, faces(state.room(room).id)))
    best = max(legal, key=castle._points)
    dots = {}
    for at in legal:
        form = pose_of(state.room(at.room), at.turns).form
        dots[at.x + form.width / 2, at.y + form.height / 2] = at
    spots = [Spot(best.x * CELL, best.y * CELL, 0, sum_words(castle, best), best)]
    spots += [Spot(x * CELL, y * CELL, 1, "", at) for (x, y), at in dots.items()]
    ghosts = [room_face(state.room(best.room), best.turns), Rect(0, 0, 0, 0)]
    return Placing(castle_id(state._seat), ghosts, spots)


def _sentence(clause: str) -> str:
    return f"{capitalised(clause)}."


def _choice(
    state: CastlesState,
    prompt: str,
    shown: dict[str, str],
    label: Callable[[str], str],
    *buttons: Target,
) -> Controls:
    """A choice among pieces. `shown` has each, by the word that a move names it with."""
    verb, targets, refusals = state.phase, [], []
    for what, piece in shown.items():
        if Move(verb, what) in state.legal_moves():
            targets.append(Target(Move(verb, what), piece, label=label(what)))
        elif why := state.why_not(f"{verb} {what}"):
            seat = f"seat {state.player}"
            why = why.replace(f"{seat} has", "you have").replace(seat, "you")
            refusals.append((piece, _sentence(why)))
    return Controls(prompt, [*targets, *buttons], refusals=refusals)


def _bonus_card(state: CastlesState) -> Controls:
    prompt, action = "Pick the bonus card to keep. The rest go under the deck.", "Keep"
    if state.phase == "discard":
        prompt, action = "Bonus cards score at the end. Pick one to give up.", "Give up"
    cards = state.game._components.bonus_cards
    shown = {card: choice_id(card) for card in state.drawn or state.bonus[state._seat]}
    return _choice(state, prompt, shown, lambda card: f"{action}: {cards[card]._rule}")


def _price(state: CastlesState) -> Controls:
    targets = []
    for move in cast("Sequence[Move]", state.legal_moves()):
        label = f"{state.room(move.what).name} for {move.price:,}"
        targets.append(Target(move, move.what, price_id(move.price or 0), label=label))
    refusals = [
        (offer.room, f"The {state.room(offer.room).name} already has a price.")
        for offer in state.market
        if offer.price is not None
    ]
    prompt = "Drag each room to a price, or tap both. The others buy first, and pay you."
    if len(state.market) - len(refusals) == 1:
        prompt = "One room is left. Drag rooms to swap their prices, or finish."
    return RevisableControls(prompt, targets, refusals=refusals, revisions=_repricings(state))


def _repricings(state: CastlesState) -> list[Revision]:
    """A room may go to any other price, or onto the room that has it. The two then swap."""
    holders = {offer.price: offer.room for offer in state.market}
    revisions = []
    for (room, old, _), new in product(state.market, state._prices_in_use()):
        other = holders.get(new)
        if new != old and (other or old is not None):
            label = f"{state.room(room).name} for {new:,}"
            before = _pricings({room: old, other: new})
            after = _pricings({other: old, room: new})
            places = filter(None, (price_id(new), other))
            revisions += [Revision(room, onto, label, before, after) for onto in places]
    return revisions


def _pricings(prices: dict[str | None, int | None]) -> tuple[Move, ...]:
    return tuple(Move("price", r, price) for r, price in prices.items() if r and price is not None)


def _buy(state: CastlesState) -> Controls:
    def label(room: str) -> str:
        _, price, marks = state._offer(room)
        text = f"Buy the {state.room(room).name} for {price:,}"
        return f"{text}, with {marks:,} on it" if marks else text

    seller = "the bank" if state._payee() is None else f"Seat {state._payee()}"
    has = (
        "Another turn! " * state.food_turn + f"You have {counted(state.money[state._seat], 'mark')}"
    )
    prompt = f"{has}. Pick a room to buy from {seller}."
    if state.legal_moves() == (PASS,):
        prompt = f"{has}, and no room that you can pay for fits."
    shown = {offer.room: offer.room for offer in state.market} | _CORRIDOR_PIECES
    passing = Target(PASS, label=f"Pass and take {state.game.pass_money:,}")
    asked = _choice(state, prompt, shown, label, passing)
    moves = [(way.piece, cast(Move, way.move)) for way in asked.targets if way.piece]
    previews = {piece: _preview(state, move.what) for piece, move in moves}
    return PreviewedControls(prompt, asked.targets, refusals=asked.refusals, previews=previews)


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
    return _choice(state, prompt, {k: choice_id(k) for k in kinds}, partial(reward_text, state))


def _look(state: CastlesState) -> Controls:
    prompt = "Sleeping reward: pick a stack of rooms to look through."
    if state.game.sleeping_lays_corridors:
        prompt = "Sleeping reward: pick a stack of rooms, or the hallways or stairs in the market."
    shown = {str(size): stack_id(size) for size in (*SIZES, *state._stacks_to_look_at())}
    return _choice(state, prompt, shown, "Look through the {} stack".format)


def _lay(state: CastlesState) -> Controls:
    rooms = counted(state.lays_left, "room")
    return _choice(
        state,
        f"Choose up to {rooms} for the next market. Your last pick comes first.",
        {room: room for room in state._looked_through()},
        lambda room: f"Lay the {state.room(room).name} on the deck",
        Target(DONE, label="Done" if isinstance(state.looking, str) else "Done: shuffle the stack"),
    )


def _take(state: CastlesState) -> Controls:
    return _choice(
        state,
        "Corridor reward: pick a free hallway or stairs in the market.",
        _CORRIDOR_PIECES,
        lambda room: f"Take the {state.room(room).name} for free",
        Target(DECLINE, label="Take neither"),
    )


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


def controls(state: CastlesState) -> Controls:
    return _BY_PHASE[state.phase](state)


# The "?" page of Castles, with a game's own numbers and rulings.

Rows = list[str | tuple[Shape, str]]

_SIGN = 22
_EFFECTS = {
    "connected": "Points for each room of the types shown that is connected to it by a door.",
    "adjacent": "Points for each room of the types shown that shares a wall with it.",
    "each": "Points for each room of the types shown, anywhere in the castle.",
}


def how_to_play(rules: Castles) -> dict[str, Rows]:
    aim = "Score as much as you can." if rules.players == 1 else "The highest score wins."
    goal = f"Buy rooms and build a castle. {aim}"
    goal += f" You start with {counted(rules.starting_money, 'mark')} (the money)."
    if kept := rules.bonus_cards_kept:
        how = f"keep {kept} of" if kept < rules.bonus_cards_dealt else "get"
        goal += f" You {how} {counted(rules.bonus_cards_dealt, 'secret bonus card')}."
    return {
        "The goal": [goal],
        **expansion_rules(rules.expansion, rules),
        "A turn": _turn(rules),
        "Placing a room": placing_rules(rules.stairs_connect_to_stairs),
        "Scoring": scoring_rules(),
        "Types and rewards": _rewards(rules),
        "The end": _end(rules),
    }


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
        (
            Group(tick(), scale=_SIGN / 20),
            "Completed: all its doors are connected. You get its type's reward.",
        ),
    ]


def expansion_rules(expansion: Sequence[Part], rules: Castles | None) -> dict[str, Rows]:
    rows: Rows = []
    for part in expansion:
        sign = _sign("star" if isinstance(part, Effect) else "crown")
        sign = chip(part.type, 0, 0, _SIGN) if isinstance(part, Reward) else sign
        rows.append((sign, part_words(part, rules)))
    return {"The expansion": rows} if rows else {}


def _sign(name: str) -> Group:
    """The square gives the icon its size, which a path lacks."""
    square = Rect(-_SIGN / 2, -_SIGN / 2, _SIGN, _SIGN, fill="none")
    return Group([square, icon(name, 0, 0, _SIGN)])


def _rewards(rules: Castles) -> Rows:
    limits = {"corridor": f" (maximum {rules.corridors_per_turn} in a turn)"}
    if rules.downstairs_once_a_turn:
        limits["downstairs"] = " (maximum 1 in a turn)"
    if rules.sleeping_lays_corridors:
        limits["sleeping"] = " (hallways and stairs too)"
    rows: Rows = []
    for kind, (first, *more) in rules._components.rewards.items():
        reward = capitalised(reward_words([first], rules)) + limits.get(kind, "")
        reward += f"; {reward_words(more, rules)}" if more else ""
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
    if own := [rules._components.favours[goal].name for goal in rules._components.own_favours]:
        rows.append((_sign("crown"), f"From the expansion: {listed(own)}."))
    rows.append("Your bonus cards.")
    if rules.empty_stack_points:
        rows.append(f"{stack_rule(rules)}.")
    rows.append(f"{money_rule(rules)}.")
    if rules.players > 1:
        ways = [TIE_BREAK_WORDS[name] for name in dict.fromkeys(rules.tie_breaks)]
        tie = f"A tie goes to {', then to '.join(ways)}." if ways else "Tied players share the win."
        rows.append(tie)
    return rows
