"""Which moves are legal."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress

from ..model.moves import DECLINE, DONE, PASS, AnyMove, Move, faces
from ..model.pieces import CHOICES, Offer, Reward
from ..model.position import Position, looked_through, mover, own_layout
from ..model.rules import components
from ..tiles.rooms import HALLWAY_DOWN, SIZES


def legal_moves(state: Position) -> Sequence[AnyMove]:
    match state.phase:
        case "price":
            prices, every = free_prices(state), components(state.game).prices
            by_room = [_pricings(r, every) for r, price, _ in state.market if price is None]
            return tuple([moves[price] for moves in by_room for price in prices])
        case "buy":
            money, marks_help = state.money[mover(state)], state.game.marks_help_to_pay
            rooms = [o.room for o in state.market if money + o.marks * marks_help >= (o.price or 0)]
            if money >= state.game.corridor_price:
                rooms += corridors_left(state)
            return (*map(_purchase, buildable(state, rooms)), PASS)
        case "place":
            by_id = components(state.game).table.by_id
            return own_layout(state).plan.placements(*[by_id[f] for f in faces(state.hand or "")])
        case "discard":
            return tuple(Move("discard", card) for card in state.bonus[mover(state)])
        case "reward":
            return tuple(Move("reward", kind) for kind in next_rewards(state))
        case "choose":
            tile = state.reward.tile if state.reward else 0
            return tuple(Move("choose", k) for k in CHOICES if can_use(state, Reward(k, tile)))
        case "look":
            return tuple(Move("look", str(stack)) for stack in stacks_to_look_at(state))
        case "lay":
            return (*(Move("lay", room) for room in looked_through(state)), DONE)
        case "keep":
            return tuple(Move("keep", card) for card in state.drawn)
        case "take":
            return (*(Move("take", room) for room in free_corridors(state)), DECLINE)
    return ()


# Random games need these: looking a move up is several times as fast as making it.
@lru_cache(maxsize=1 << 10)
def _pricings(room: str, prices: tuple[int, ...]) -> dict[int, Move]:
    return {price: Move("price", room, price) for price in prices}


_purchase = lru_cache(maxsize=1 << 10)(partial(Move, "buy"))


def prices_in_use(state: Position) -> tuple[int, ...]:
    """The prices that the rooms in the market may be given, in the order of the rules."""
    prices = components(state.game).prices
    if len(state.market) == len(prices) or not state.game.dearest_prices_stay_empty:
        return prices
    cheapest = sorted(prices)[: len(state.market)]
    return tuple(price for price in prices if price in cheapest)


def free_prices(state: Position) -> list[int]:
    """While pricing, the prices in use that have no room yet."""
    taken = {offer.price for offer in state.market}
    return [price for price in prices_in_use(state) if price not in taken]


def corridors_left(state: Position) -> list[str]:
    return ["hallway"] * (state.hallways > 0) + ["stairs"] * (state.stairs > 0)


def stacks_to_look_at(state: Position) -> list[int | str]:
    """Those that the sleeping reward can take from."""
    corridors = corridors_left(state) if state.game.sleeping_lays_corridors else []
    return [*compress(SIZES, state.stacks), *corridors]


def offer_of(state: Position, room: str) -> Offer:
    """The terms on which a tile is for sale."""
    for offer in state.market:
        if offer.room == room:
            return offer
    return Offer(room, state.game.corridor_price)


def buildable(state: Position, rooms: list[str]) -> list[str]:
    """Those of these tiles that the seat to decide could place."""
    fits, kinds = own_layout(state).plan.fits, components(state.game).by_id
    return [r for r in rooms if fits(kinds[r]) or (kinds[r].id == "hallway" and fits(HALLWAY_DOWN))]


def payee(state: Position) -> int | None:
    """The seat that is paid for a purchase now; None for the bank."""
    free_of_builder = state.food_turn and not state.game.food_turn_pays_builder
    return None if state.player == state.builder or free_of_builder else state.builder


def free_corridors(state: Position) -> list[str]:
    return buildable(state, corridors_left(state))


def is_limited(state: Position, reward: Reward) -> bool:
    """Whether a corridor reward falls under the limit for one turn."""
    earner = own_layout(state).tiles[reward.tile].kind
    return earner.type != "downstairs" or state.game.downstairs_corridor_counts


def can_use(state: Position, reward: Reward) -> bool:
    """Whether a reward has anything to give just now."""
    game = state.game
    if reward.type == "corridor":
        used_up = state.corridors_taken >= game.corridors_per_turn and is_limited(state, reward)
        return not used_up and bool(free_corridors(state))
    if reward.type == "sleeping":
        return game.sleeping_rooms > 0 and bool(stacks_to_look_at(state))
    if reward.type == "utility":
        return game.utility_cards > 0 and bool(state.bonus_deck)
    return True


def next_rewards(state: Position) -> list[str]:
    """The types of pending reward that may come next."""
    kinds = list(dict.fromkeys(reward.type for reward in state.pending))
    if state.game.food_turn_comes_last and len(kinds) > 1 and "food" in kinds:
        kinds.remove("food")
    return kinds if state.game.choose_reward_order else kinds[:1]
