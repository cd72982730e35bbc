"""How good each legal move looks, in points."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from ..model.moves import Move, read_stack
from ..model.pieces import POINT_REWARDS, Offer
from ..tiles.rooms import shape_of
from .appraisal import TURN, Appraisal
from .pricing import Market, Table, rate_prices
from .situation import Situation, situation_of

if TYPE_CHECKING:
    from ..rules import CastlesState


RIVALS_WEIGHT = 0.9  # how much a point for all rivals together hurts, beside a point of one's own
INCOME_WEIGHT = 1.5  # how much the builder cares to be paid
DOWNSTAIRS_ON_SALE = 0.8  # added to stairs for each room in the market that they would open up
LAID_ROOM = 0.2  # how much of a room's worth comes to the seat that lays it on the deck

# Rewards that reveal something come first, so that the others can make use of it.
_REWARD_ORDER = ("food", "downstairs", "corridor", "sleeping", "utility")

_Unpriced = tuple[tuple[str, int], ...]  # each room in the market, with the marks that lie on it


def rate_moves(state: CastlesState) -> list[float]:
    """Points that each legal move is likely to bring. It reads nothing hidden from the mover."""
    if state.is_over:
        return []
    if state.phase == "price":
        return _rate_pricing(state)
    own = Appraisal(situation_of(state), state._seat, state.bonus[state._seat])
    if state.phase == "place":
        return own.placements(state.hand or "")
    return [_rate(state, own, move) for move in _moves(state)]


def _moves(state: CastlesState) -> tuple[Move, ...]:
    return cast("tuple[Move, ...]", state.legal_moves())


def _rate(state: CastlesState, own: Appraisal, move: Move) -> float:
    game, what = state.game, move.what
    match move.verb:
        case "buy":
            offer = state._offer(what)
            cash = _cash(own, offer.marks - (offer.price or 0))
            return _tile(state, own, what) + cash - _builders_gain(state, own, offer)
        case "pass":
            return _cash(own, game.pass_money)
        case "take":
            return _tile(state, own, what)
        case "discard":
            return -own.card(game._components.bonus_cards[what])
        case "keep":
            return own.card(game._components.bonus_cards[what])
        case "reward":
            return _REWARD_ORDER.index(what)
        case "choose" if what in POINT_REWARDS:
            return state._choice_points(what)
        case "choose" if what == "outdoor":
            return _cash(own, game.outdoor_money)
        case "choose":
            return own.prospects.prizes[what]
        case "look":
            stack = read_stack(what)
            return _emptying(own, stack, min(game.sleeping_rooms, state.stack_counts[stack]))
        case "lay":
            stack, liking = shape_of(state.room(what)), max(own.tile(what), 0) - TURN
            return _emptying(own, stack, state.lays_left) + LAID_ROOM * liking * bool(own.rounds)
    return 0.0


def _cash(own: Appraisal, marks: int, seat: int | None = None) -> float:
    """What so many more marks are worth to the seat that appraises, or to another."""
    money = own.situation.money[own.seat if seat is None else seat]
    return own.money(money + marks) - own.money(money)


def _builders_gain(state: CastlesState, own: Appraisal, offer: Offer) -> float:
    """The harm in making the builder richer."""
    if (seller := state._payee()) is None:
        return 0.0
    return RIVALS_WEIGHT * _cash(own, offer.price or 0, seller) / (state.game.players - 1)


def _tile(state: CastlesState, own: Appraisal, room: str) -> float:
    value = own.tile(room)
    if state.room(room).id == "stairs" and own.rounds and not own.prospects.leads_down:
        kinds = [state.room(offer.room).type for offer in state.market]
        value += DOWNSTAIRS_ON_SALE * kinds.count("downstairs")
    return value


def _emptying(own: Appraisal, stack: int | str, rooms: int) -> float:
    """What the seat gains on its rivals if so many rooms leave a stack."""
    tiles = [sum(shape_of(t.kind) == stack for t in c.tiles) for c in own.situation.castles]
    lead = tiles.pop(own.seat) - sum(tiles) / max(1, len(tiles))
    return lead * own.game.empty_stack_points * (own.runs_out(stack, rooms) - own.runs_out(stack))


def _rate_pricing(state: CastlesState) -> list[float]:
    seat, prices = state._seat, tuple(sorted(state._prices_in_use(), reverse=True))
    offers = tuple([(offer.room, offer.marks) for offer in state.market])
    market = _market(situation_of(state), seat, state.bonus[seat], offers, prices)
    fixed = tuple([None if o.price is None else prices.index(o.price) for o in state.market])
    ratings = rate_prices(market, fixed)
    rooms = {offer.room: index for index, offer in enumerate(state.market)}
    return [ratings[rooms[move.what], prices.index(move.price or 0)] for move in _moves(state)]


# The builder sets the prices one move at a time, and the market looks the same for each.
@lru_cache(maxsize=8)
def _market(
    situation: Situation,
    builder: int,
    cards: tuple[str, ...],
    offers: _Unpriced,
    prices: tuple[int, ...],
) -> Market:
    own, players = Appraisal(situation, builder, cards), len(situation.castles)
    rivals = [Appraisal(situation, (builder + step) % players) for step in range(1, players)]
    return Market(
        rivals=tuple(_gains(rival, offers, prices) for rival in rivals),
        builder=_gains(own, offers, prices),
        income=tuple(INCOME_WEIGHT * _cash(own, price) for price in prices),
    )


def _gains(buyer: Appraisal, offers: _Unpriced, prices: tuple[int, ...]) -> Table:
    """By room and price, how much better than a pass it is for a seat to buy."""
    money = buyer.situation.money[buyer.seat]
    passing = buyer.money(money + buyer.game.pass_money)
    rows = []
    for room, marks in offers:
        value = buyer.tile(room) - passing
        budget = money + marks * buyer.game.marks_help_to_pay
        row = [value + buyer.money(money + marks - p) if p <= budget else -math.inf for p in prices]
        rows.append(tuple(row))
    return tuple(rows)
