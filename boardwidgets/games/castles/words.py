"""The game in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardwidgets.core import IllegalMove, capitalised, counted, listed, signed, unknown
from boardwidgets.core.expansions import Part

from . import effects
from .building import Award, Castle, completion_steps
from .effects import Effect, Reward, is_effect, is_reward, worded
from .goals import BonusCard, Favour
from .pieces import CHOICES, PHASES, AnyMove, Move, faces, read_placement
from .placing import why_nowhere
from .rooms import CORRIDOR_STACKS, SIZES, TYPES, Placement, Room
from .scoring import tie_measures

if TYPE_CHECKING:
    from pandas import DataFrame

    from .rules import Castles, CastlesState


# Rooms and rewards in words, for tooltips and labels.

_EFFECTS = {
    "connected": "connected to it",
    "adjacent": "that shares a wall with it",
    "each": "in the castle",
}


def the(name: str) -> str:
    return name if name.startswith("The ") else f"the {name}"


def room_words(room: Room) -> str:
    """All that is printed on a room."""
    doors = counted(len(room.doors), "door")
    text = f"{room.name} ({room.type}, size {room.size}, {doors}): {counted(room.points, 'point')}"
    return f"{text}, {effect_words(room)}." if room.effect else f"{text}."


def effect_words(room: Room) -> str:
    """Such as "+1 for each living room connected to it"."""
    kind = f"{listed(room.targets, 'or')} room" if room.targets else "room"
    return f"{signed(room.value)} for each {kind} {_EFFECTS.get(room.effect, room.effect)}"


def reward_words(rewards: Sequence[Reward], rules: Castles | None) -> str:
    """What these rewards give, or "" for nothing. Outside a game, only points are given."""
    texts = []
    for reward in rewards:
        gifts = ["score the room again"] * reward.again + _amount(reward.points, "point")
        if rules:
            gifts += _amount(reward.marks, "mark")
            gifts += [_action_words(reward.then, rules)] if reward.then else []
        if gifts:
            texts.append(
                listed(gifts) if reward.name in TYPES else f"{listed(gifts)} ({reward.name})"
            )
    return "; ".join(texts)


def _amount(amount: object, unit: str) -> list[str]:
    if isinstance(amount, int):
        return [counted(amount, unit)]
    return [f"some {unit}s"] if amount else []


def _action_words(action: str, rules: Castles) -> str:
    return {
        "sleeping": f"pick {counted(rules.sleeping_rooms, 'room')} for the next market",
        "utility": f"draw {counted(rules.utility_cards, 'bonus card')}, keep one",
        "downstairs": f"any other reward, for every {rules.downstairs_per_reward} completed",
    }.get(action, _REWARDS[action])


def part_words(part: Part, rules: Castles | None) -> str:
    """What a part of an expansion does: its numbers in our words, and then its author's text."""
    text = ""
    if isinstance(part, Favour) and rules:
        text = f"{part.name}: a favour that lies out in every game. {favour_rule(rules, part)}"
    elif isinstance(part, BonusCard):
        text = f"{part._rule}. This bonus card is dealt into one of the first hands."
    elif isinstance(part, Effect):
        text = f"Points for each room {part.name}. If types are shown, only they count."
    elif isinstance(part, Reward):
        gives = reward_words([part], rules) or f"nothing outside a game ({part.name})"
        text = f"Each completed {part.type} room gives this: {gives}."
    return f"{capitalised(text)} {part.text}".strip()


# A sentence on each move. It never tells what chance brings next, nor another seat's secret.

_REWARDS = {
    "sleeping": "a look through a stack",
    "utility": "a bonus card",
    "food": "another turn",
    "corridor": "a free hallway or stairs",
    "downstairs": "a reward of choice",
}
_CORRIDORS = {"hallway": "a hallway", "hallway_down": "a downstairs hallway", "stairs": "stairs"}


def describe(state: CastlesState, move: AnyMove, viewer: int | None) -> str:
    if isinstance(move, Placement):
        return f"Seat {state.player} {_placing(state, move)}"
    sees = viewer is None or viewer == state.player
    return f"Seat {state.player} {_action(state, move, sees)}."


def _action(state: CastlesState, move: Move, sees: bool) -> str:
    verb, what, price = move
    match verb:
        case "price":
            return f"prices {_tile_words(state, what)} at {price:,}"
        case "buy":
            offer, seller = state._offer(what), state._payee()
            paid = f"paid to {'the bank' if seller is None else f'Seat {seller}'}"
            marks = f", and takes the {offer.marks:,} on it" if offer.marks else ""
            return f"buys {_tile_words(state, what)} for {offer.price:,}, {paid}{marks}"
        case "pass":
            return f"passes and takes {state.game.pass_money:,} marks"
        case "discard" | "keep":
            action = "keeps a bonus card" if verb == "keep" else "puts a bonus card under the deck"
            return f"{action}: {state.game._components.bonus_cards[what]._rule}" if sees else action
        case "reward":
            return f"takes the {what} reward next: {_REWARDS[what]}"
        case "choose":
            reward = state.game._components.choices[what]
            gain = _REWARDS.get(reward.then) or reward_words([reward], state.game)
            gain = signed(state._choice_points(what)) if reward._scores else gain
            return f"chooses the {what} reward for the downstairs rooms: {gain}"
        case "look":
            return f"looks through the {what} stack"
        case "lay":
            sees = sees or what in _CORRIDORS
            room = _tile_words(state, what) if sees else f"a room from the {state.looking} stack"
            return f"lays {room} on the deck"
        case "done":
            if isinstance(state.looking, str):
                return f"puts the {state.looking} stack back"
            return f"shuffles the {state.looking} stack and puts it back"
        case "take":
            return f"takes {_tile_words(state, what)} for free"
    return "declines a free hallway or stairs"


def _tile_words(state: CastlesState, room: str) -> str:
    return _CORRIDORS.get(state.room(room).id) or the(state.room(room).name)


def _placing(state: CastlesState, move: Placement) -> str:
    before = state._castle
    after = before._extended(move)
    awards = after._awards[len(before._awards) :]
    *parts, last = _points(awards, [tile.kind for tile in after.tiles]) or [""]
    points = f"{', '.join(parts)}, and {last}" if parts else last
    text = f"places {_tile_words(state, move.room)}{': ' + points if points else ''}."
    claims, rewards, completed = state._new_claims(after), state._new_rewards(after), []
    for index in after._just_completed:
        gains = [signed(a.points) for a in awards if a.scorer == index and is_reward(a.source)]
        if marks := sum(reward._marks(after, index) for reward, tile in rewards if tile == index):
            gains.append(counted(marks, "mark"))
        gains += [_REWARDS[claim.type] for claim in claims if claim.tile == index]
        completed.append(the(after.tiles[index].kind.name) + f" ({', '.join(gains)})" * bool(gains))
    if not completed:
        return text
    text += f" That completes {' and '.join(completed)}."
    given = sum(claim.type == "downstairs" for claim in claims)
    if given < state._new_downstairs_rewards(after):
        text += " A turn gives only one downstairs reward."
    return text


def sum_words(castle: Castle, at: Placement) -> str:
    """What a placement would score, such as "+5 = +4 printed, +1 for the Study next door"."""
    awards, _ = castle._outcome_at(at)
    rooms = [*(tile.kind for tile in castle.tiles), castle.room(at.room)]
    total = signed(sum(award.points for award in awards))
    if all(award.source == effects.ROOM for award in awards):
        return total
    terms = _points(awards, rooms, " printed")
    for source, scorer, _, points in awards:
        if is_reward(source):
            terms.append(f"{signed(points)} for completing {the(rooms[scorer].name)}")
    return f"{total} = {', '.join(terms)}"


def _points(awards: Sequence[Award], rooms: Sequence[Room], printed: str = "") -> list[str]:
    """The new tile's points, then its effects, summed for each other room and kind of effect."""
    new = len(rooms) - 1
    sums: dict[str, int] = {}
    for source, scorer, target, points in awards:
        other = the(rooms[target if scorer == new else scorer].name)
        reason = {
            effects.ROOM: printed,
            effects.CONNECTED: f" for {other} next door",
            effects.ADJACENT: f" for the wall shared with {other}",
            effects.EACH: " for the tiles it counts" if scorer == new else f" from {other}",
        }.get(source, f" for rooms {rooms[new].effect}" if scorer == new else f" from {other}")
        if not is_reward(source):
            sums[reason] = sums.get(reason, 0) + points
    return [signed(points) + reason for reason, points in sums.items()]


# Which rule refuses a move. No answer tells anything that the seat to decide cannot see.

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
    against = _against_taking if verb in ("buy", "take") else _against_choosing
    return against(state, verb, words[0])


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
        if what not in (cards := state.game._components.bonus_cards):
            return unknown("bonus card", what, cards)
        return f"seat {state.player} {'drew' if verb == 'keep' else 'holds'} no such card"
    if verb == "reward":
        waiting = any(reward.type == what for reward in state.pending)
        return "a food turn comes after the other rewards" if waiting else "no such reward is due"
    if what not in CHOICES:
        return unknown("reward", what, CHOICES)
    if what == "corridor" and state.corridors_taken >= state.game.corridors_per_turn:
        return "this turn has had all the free corridors that it may"
    return f"the {what} reward has nothing left to give"


# A room's sum in words. The board's cards and `Castle.explain` share them.

_TERMS = {
    effects.ROOM: "printed",
    effects.CONNECTED: "door to {other}",
    effects.ADJACENT: "wall shared with {other}",
    effects.EACH: "counts {other}",
    effects.LIVING: "completed, so all of it again",
    effects.ACTIVITY: "completed, so the activity reward",
    effects.OWN_EFFECT: "counts {other}, {name}",
    effects.OWN_REWARD: "completed, so {name}",
}
_COLUMNS = ["step", "room", "type", "source", "reason", "other_room", "other_type", "points"]
_COLUMNS += ["running_total", "piece", "other_piece"]


def term_words(source: str, other: Room | None) -> str:
    """Why a room scores. `other` is the tile that its effect counts, unless that is itself."""
    return worded(_TERMS, source, other=f"{the(other.name)} ({other.type})" if other else "itself")


def explain(castle: Castle) -> DataFrame:
    """The table that `Castle.explain` describes."""
    import pandas as pd

    completed_at, rows = completion_steps(castle), []
    for source, scorer, target, points in castle._awards:
        tile, other = castle.tiles[scorer], castle.tiles[target]
        step = completed_at.get(scorer, scorer) if is_reward(source) else max(scorer, target)
        reason = term_words(source, None if other is tile else other.kind)
        named = (other.kind.name, other.kind.type, other.id)
        name, kind, piece = named if is_effect(source) else (None, None, None)
        why = (tile.kind.name, tile.kind.type, source, reason, name, kind)
        rows.append((step, *why, points, 0, tile.id, piece))
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"step": "int64", "points": "int64"})
    return table.assign(running_total=table.points.cumsum())


# The final scoring and the tie-breaks in words, with a game's own numbers.

TIE_BREAK_WORDS = {"area": "the larger castle", "money": "more money"}


def favour_rule(rules: Castles, favour: Favour | None = None) -> str:
    places = (favour._places(rules) if favour else rules.favour_points)[: rules.players]
    points = listed([*map(str, places[:-1]), counted(places[-1], "point")])
    text = f"From first to last, the places score {points}."
    if rules.players == 1:
        text = f"It scores {points}."
    elif rules.favour_ties_share:
        text += " Tied players share their places' points, rounded down."
    else:
        text += " Tied players all score the higher place."
    minimum = f" You need at least {rules.favour_minimum:,} to score."
    if favour in rules.expansion:
        minimum = f" You need more than {rules.favour_minimum - 1:,}, unless a count is negative."
    return text + minimum if rules.favour_minimum else text


def stack_rule(rules: Castles) -> str:
    return f"{counted(rules.empty_stack_points, 'point')} for each tile whose stack is empty"


def money_rule(rules: Castles) -> str:
    return f"1 point for each full {counted(rules.marks_per_point, 'mark')}"


def tie_words(state: CastlesState) -> list[str]:
    """What broke a tie for the highest score, or failed to. Nothing if there was none."""
    scores = state.scores()
    tied = [seat for seat, score in enumerate(scores) if score == max(scores)]
    if len(tied) == 1:
        return []
    seats = listed([f"Seat {seat}" for seat in tied])
    sentences = [f"{seats} tie on {counted(max(scores), 'point')}."]
    measures = tie_measures(state)
    for name in dict.fromkeys(state.game.tie_breaks):
        has = measures[name]
        best = max(has[seat] for seat in tied)
        behind = [f"{has[seat]:,}" for seat in tied if has[seat] < best]
        tied = [seat for seat in tied if has[seat] == best]
        amount = f"area {best:,}" if name == "area" else counted(best, "mark")
        if not behind:
            sentences.append(f"Each has {amount}.")
            continue
        ahead = listed([f"Seat {seat}" for seat in tied])
        verb = "has" if len(tied) == 1 else "have"
        sentences.append(
            f"{ahead} {verb} {TIE_BREAK_WORDS[name]}: {amount}, against {listed(behind)}."
        )
        if len(tied) == 1:
            break
    return sentences
