"""The game's advice to bots: a rating for each move, and a guess at each final score."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING, cast

from ..engine.legal import offer_of, payee
from ..engine.turns import choice_points
from ..model.pieces import Move, Offer, Reward
from .appraisal import TURN, Appraisal, horizon_of
from .pricing import Market, Table, rate_prices

if TYPE_CHECKING:
    from ..state import CastlesState

ENVY = 0.9  # how much a point for all rivals together hurts, beside a point of one's own
INCOME = 1.5  # how much the builder cares to be paid
DOWNSTAIRS_ON_SALE = 0.8  # added to stairs for each room in the market that they would open up
# Weights in the estimate, from fitting it to the final scores of greedy games.
RICHES = 0.6
CARDS = 0.8

# Rewards that reveal something come first, so that the others can make use of it.
_REWARD_ORDER = ("food", "downstairs", "corridor", "sleeping", "utility")


def rate_moves(state: CastlesState) -> list[float]:
    """Points that each legal move is likely to bring. It reads nothing hidden from the mover."""
    if state.is_over:
        return []
    own = Appraisal(state, state._seat, horizon_of(state))
    if state.phase == "place":
        return own.placements(state.hand or "")
    moves = cast("tuple[Move, ...]", state.legal_moves())
    if state.phase == "price":
        return _rate_pricing(own, moves)
    return [_rate(own, move) for move in moves]


def estimate(state: CastlesState, seat: int) -> float:
    """The seat's likely final score."""
    score = state.scores()[seat]
    if state.is_over:
        return score
    game, money = state.game, state.money[seat]
    own = Appraisal(state, seat, horizon_of(state))
    cards = sorted(map(own.card, own.cards), reverse=True)
    stacks = Counter(tile.kind._shape for tile in own.castle.tiles[1:])
    value = score + own.prospects.value + money / game.marks_per_point
    value += RICHES * (own.spending_power(money) - own.spending_power(game.starting_money))
    value += CARDS * sum(cards[: game.bonus_cards_kept] if state.round == 0 else cards)
    value += sum(map(own.favour, state.favours))
    value += game.empty_stack_points * sum(n * own.runs_out(stack) for stack, n in stacks.items())
    value += TURN * (own.rounds + _still_to_buy(state, seat))
    return value + _under_way(own) if seat == state.player else value


def _still_to_buy(state: CastlesState, seat: int) -> bool:
    """Whether the seat has a choice to buy or pass ahead of it in this round."""
    if state.phase in ("discard", "price"):
        return state.phase == "price"
    if seat == state.player:
        return state.phase == "buy" and not state.food_turn
    order = [(other - state.builder - 1) % state.game.players for other in (state._seat, seat)]
    return order[0] < order[1]


def _under_way(own: Appraisal) -> float:
    """The tile in hand and the rewards that are still to be taken."""
    state = own.state
    value = sum(_reward(own, reward) for reward in state.pending)
    if state.phase in ("place", "keep", "choose", "take"):
        return value + max(rate_moves(state))
    if state.phase == "buy" and state.food_turn:
        return value + own.prospects.prizes["food"]
    return value + (_reward(own, state.reward) if state.reward else 0)


def _reward(own: Appraisal, reward: Reward) -> float:
    shared_by = own.state.game.downstairs_per_reward if reward.type == "downstairs" else 1
    return own.prospects.prizes[reward.type] * shared_by


def _rate(own: Appraisal, move: Move) -> float:
    state, game, what = own.state, own.state.game, move.what
    match move.verb:
        case "buy":
            offer = offer_of(state, what)
            return (
                _tile(own, what) + _cash(own, offer.marks - (offer.price or 0)) - _gift(own, offer)
            )
        case "pass":
            return _cash(own, game.pass_money)
        case "take":
            return _tile(own, what)
        case "discard":
            return -own.card(game._bonus_cards[what])
        case "keep":
            return own.card(game._bonus_cards[what])
        case "reward":
            return _REWARD_ORDER.index(what)
        case "choose" if what in ("living", "activity"):
            return choice_points(state, what)
        case "choose":
            return (
                _cash(own, game.outdoor_money) if what == "outdoor" else own.prospects.prizes[what]
            )
        case "look":
            size = int(what)
            return _emptying(own, size, min(game.sleeping_rooms, len(state.stack(size))))
        case "lay":
            size, liking = state.room(what).size, max(own.tile(what), 0) - TURN
            return _emptying(own, size, state.lays_left) + 0.2 * liking * bool(own.rounds)
    return 0.0


def _cash(own: Appraisal, marks: int) -> float:
    money = own.state.money[own.seat]
    return own.money(money + marks) - own.money(money)


def _gift(own: Appraisal, offer: Offer) -> float:
    """The harm in making the builder richer."""
    state, seller = own.state, payee(own.state)
    if seller is None:
        return 0.0
    money = state.money[seller]
    gain = own.money(money + (offer.price or 0)) - own.money(money)
    return ENVY * gain / (state.game.players - 1)


def _tile(own: Appraisal, room: str) -> float:
    value = own.tile(room)
    if room == "stairs" and own.rounds and not own.prospects.leads_down:
        kinds = [own.state.room(offer.room).type for offer in own.state.market]
        value += DOWNSTAIRS_ON_SALE * kinds.count("downstairs")
    return value


def _emptying(own: Appraisal, size: int, rooms: int) -> float:
    """What the seat gains on its rivals if so many rooms leave a stack."""
    state = own.state
    tiles = [sum(tile.kind._shape == size for tile in castle.tiles) for castle in state.castles]
    lead = tiles.pop(own.seat) - sum(tiles) / max(1, len(tiles))
    return lead * state.game.empty_stack_points * (own.runs_out(size, rooms) - own.runs_out(size))


def _rate_pricing(own: Appraisal, moves: tuple[Move, ...]) -> list[float]:
    state, players = own.state, own.state.game.players
    prices = sorted(state._prices_in_use, reverse=True)
    seats = [(own.seat + step) % players for step in range(1, players)]
    rivals = [Appraisal(state, seat, own.prospects.horizon, cards=False) for seat in seats]
    market = Market(
        rivals=tuple(_gains(rival, prices) for rival in rivals),
        builder=_gains(own, prices),
        income=tuple(INCOME * _cash(own, price) for price in prices),
    )
    fixed = tuple(None if o.price is None else prices.index(o.price) for o in state.market)
    ratings = rate_prices(market, fixed)
    rooms = {offer.room: index for index, offer in enumerate(state.market)}
    return [ratings[rooms[move.what], prices.index(move.price or 0)] for move in moves]


def _gains(buyer: Appraisal, prices: list[int]) -> Table:
    """By room and price, how much better than a pass it is for a seat to buy."""
    state = buyer.state
    money = state.money[buyer.seat]
    passing = buyer.money(money + state.game.pass_money)
    rows = []
    for room, _, marks in state.market:
        value = buyer.tile(room) - passing
        most = money + marks * state.game.marks_help_to_pay
        row = [value + buyer.money(money + marks - p) if p <= most else -math.inf for p in prices]
        rows.append(tuple(row))
    return tuple(rows)
