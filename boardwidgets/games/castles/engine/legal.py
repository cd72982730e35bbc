"""Which moves are legal, and how a move is spelt."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from ..model.pieces import Move, Offer, Reward
from ..tiles.rooms import HALLWAY_DOWN, SIZES, TYPES
from ..tiles.tile import Placement

if TYPE_CHECKING:
    from ..state import CastlesState

AnyMove = Move | Placement

PASS, DONE, DECLINE = Move("pass"), Move("done"), Move("decline")
CHOICES = tuple(kind for kind in TYPES if kind != "downstairs")

_NUMBER = r"(-?[0-9]{1,9})"
_PLACEMENT = re.compile(rf"place (\S+) {_NUMBER} ?, ?{_NUMBER}(?: r{_NUMBER})?")


def legal_moves(state: CastlesState) -> Sequence[AnyMove]:
    match state.phase:
        case "price":
            prices, every = state._free_prices, state.game._price_list
            rooms_moves = [_pricings(r, every) for r, price, _ in state.market if price is None]
            return tuple([moves[price] for moves in rooms_moves for price in prices])
        case "buy":
            money, marks_help = state.money[state._seat], state.game.marks_help_to_pay
            rooms = [
                r for r, price, marks in state.market if money + marks * marks_help >= (price or 0)
            ]
            if money >= state.game.corridor_price:
                rooms += corridors_left(state)
            return (*map(_purchase, buildable(state, rooms)), PASS)
        case "place":
            sides = [state.game._table.by_id[face] for face in faces(state.hand or "")]
            return state.castles[state._seat]._plan.placements(*sides)
        case "discard":
            return tuple(Move("discard", card) for card in state.bonus[state._seat])
        case "reward":
            return tuple(Move("reward", kind) for kind in next_rewards(state))
        case "choose":
            tile = state.reward.tile if state.reward else 0
            return tuple(Move("choose", k) for k in CHOICES if can_use(state, Reward(k, tile)))
        case "look":
            return tuple(Move("look", str(size)) for size in SIZES if state.stack(size))
        case "lay":
            return (*(Move("lay", room) for room in state._looked_through), DONE)
        case "keep":
            return tuple(Move("keep", card) for card in state.drawn)
        case "take":
            return (*(Move("take", room) for room in free_corridors(state)), DECLINE)
    return ()


# Looking a move up is several times as fast as making it.
@lru_cache(maxsize=1 << 10)
def _pricings(room: str, prices: tuple[int, ...]) -> dict[int, Move]:
    return {price: Move("price", room, price) for price in prices}


_purchase = lru_cache(maxsize=1 << 10)(partial(Move, "buy"))


def faces(room: str) -> tuple[str, ...]:
    """The ids as which a bought tile can be placed."""
    return ("hallway", "hallway_down") if room == "hallway" else (room,)


def corridors_left(state: CastlesState) -> list[str]:
    return ["hallway"] * (state.hallways > 0) + ["stairs"] * (state.stairs > 0)


def offer_of(state: CastlesState, room: str) -> Offer:
    """The terms on which a tile is for sale."""
    for offer in state.market:
        if offer.room == room:
            return offer
    return Offer(room, state.game.corridor_price)


def buildable(state: CastlesState, rooms: list[str]) -> list[str]:
    """Those of these tiles that the seat to decide could place."""
    fits, kinds = state.castles[state._seat]._plan.fits, state.game._table.by_id
    return [
        room for room in rooms if fits(kinds[room]) or (room == "hallway" and fits(HALLWAY_DOWN))
    ]


def payee(state: CastlesState) -> int | None:
    """The seat that is paid for a purchase now; None for the bank."""
    free_of_builder = state.food_turn and not state.game.food_turn_pays_builder
    return None if state.player == state.builder or free_of_builder else state.builder


def free_corridors(state: CastlesState) -> list[str]:
    return buildable(state, corridors_left(state))


def is_limited(state: CastlesState, reward: Reward) -> bool:
    """Whether a corridor reward falls under the limit for one turn."""
    earner = state.castles[state._seat].tiles[reward.tile].kind
    return earner.type != "downstairs" or state.game.downstairs_corridor_counts


def can_use(state: CastlesState, reward: Reward) -> bool:
    """Whether a reward has anything to give just now."""
    game = state.game
    if reward.type == "corridor":
        used_up = state.corridors_taken >= game.corridors_per_turn and is_limited(state, reward)
        return not used_up and bool(free_corridors(state))
    if reward.type == "sleeping":
        return game.sleeping_rooms > 0 and any(state.stacks)
    if reward.type == "utility":
        return game.utility_cards > 0 and bool(state.bonus_deck)
    return True


def next_rewards(state: CastlesState) -> list[str]:
    """The types of pending reward that may come next."""
    kinds = list(dict.fromkeys(reward.type for reward in state.pending))
    if state.game.food_turn_comes_last and len(kinds) > 1 and "food" in kinds:
        kinds.remove("food")
    return kinds if state.game.choose_reward_order else kinds[:1]


def read_placement(text: str) -> Placement | None:
    """The placement that a text spells, legal or not."""
    found = _PLACEMENT.fullmatch(" ".join(text.split()))
    return Placement(found[1], int(found[2]), int(found[3]), int(found[4] or 0)) if found else None


def usual_spelling(state: CastlesState, move: object) -> object:
    """A placement of the tile in hand as it is listed. Anything else stays as it is."""
    placement = read_placement(str(move)) if state.hand else None
    if placement is None or placement.room not in faces(state.hand or ""):
        return move
    poses = state.game._table.by_id[placement.room]._poses
    usual = placement._replace(turns=poses.turned[placement.turns % 4].turns)
    return usual if usual in state.legal_moves() else move
