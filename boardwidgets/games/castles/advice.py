"""Advice for bots and for the analysis. Nothing here changes the rules."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from operator import getitem
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from boardwidgets.core import add_up

from .appraisal import TURN, Appraisal, Situation, situation_of
from .building import CASTLE_SOURCES
from .pieces import POINT_REWARDS, AnyMove, Move, Offer, Reward, read_stack
from .rooms import COLOURS, Placement, shape_of
from .scoring import DOWNSTAIRS, track_lines

if TYPE_CHECKING:
    from .rules import CastlesState


# How good each legal move looks, in points.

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


# The master builder's problem: which room to put under which price.

Table = tuple[tuple[float, ...], ...]

_ROUNDING = 1e-9  # a smaller gain is an error of rounding
_TIE_BREAK = 1e-3  # taken off other swaps, so that the builder keeps to one plan


class Market(NamedTuple):
    rivals: tuple[Table, ...]  # in buying order: by room, then by price, the gain over a pass
    builder: Table  # the same for the builder, who buys last
    income: tuple[float, ...]  # by price, what being paid it is worth to the builder


def outcome(market: Market, slots: list[int]) -> float:
    """How the builder fares if each room has the price in `slots` and all buy what suits them."""
    result = 0.0
    sold: list[int] = []
    for buyer in (*market.rivals, market.builder):
        gains = list(map(getitem, buyer, slots))
        for room in sold:
            gains[room] = 0.0
        if (best := max(gains, default=0.0)) <= 0:
            continue
        if buyer is market.builder:
            return result + best
        sold.append(room := gains.index(best))
        result += market.income[slots[room]] - best / len(market.rivals)
    return result


@lru_cache(maxsize=64)
def rate_prices(market: Market, fixed: tuple[int | None, ...]) -> dict[tuple[int, int], float]:
    """A rating for each (room, price) that is still open; `fixed` has the prices already set.

    It starts with the rooms that rivals want most at the dearest prices, which come first, and
    swaps two rooms for as long as that helps. A pair is rated by the swap that brings it about.
    """
    rooms = range(len(fixed))
    wanted = [
        max([gains[room][-1] for gains in market.rivals], default=-math.inf) for room in rooms
    ]
    # Prices that stay empty are held by stand-ins, after the real rooms.
    movable = sorted((room for room in rooms if fixed[room] is None), key=lambda r: -wanted[r])
    movable += range(len(fixed), len(market.income))
    free = [price for price in range(len(market.income)) if price not in fixed]
    slots = [price or 0 for price in fixed] + [0] * (len(market.income) - len(fixed))
    for room, price in zip(movable, free, strict=True):
        slots[room] = price

    best, improved = outcome(market, slots), True
    ratings = {}
    while improved:
        improved = False
        for a, b in combinations(movable, 2):
            slots[a], slots[b] = slots[b], slots[a]
            result = outcome(market, slots)
            if result > best + _ROUNDING:
                best, improved = result, True
            else:
                ratings[a, slots[a]] = ratings[b, slots[b]] = result - _TIE_BREAK
                slots[a], slots[b] = slots[b], slots[a]
    return ratings | {(room, slots[room]): best for room in movable}


# A guess at each seat's final score.

# Weights from fitting the estimate to the final scores of greedy games.
MONEY_WEIGHT = 0.6
CARDS_WEIGHT = 0.8


def estimate(state: CastlesState, seat: int) -> float:
    """The seat's likely final score."""
    score = state.scores()[seat]
    if state.is_over:
        return score
    game, money = state.game, state.money[seat]
    own = Appraisal(situation_of(state), seat, state.bonus[seat])
    cards = sorted(map(own.card, own.cards), reverse=True)
    stacks = Counter(shape_of(tile.kind) for tile in own.castle.tiles[1:])
    value = score + own.prospects.value + money / game.marks_per_point
    value += MONEY_WEIGHT * (own.spending_power(money) - own.spending_power(game.starting_money))
    value += CARDS_WEIGHT * add_up(cards[: game.bonus_cards_kept] if state.round == 0 else cards)
    value += add_up(map(own.favour, state.favours))
    emptied = add_up(tiles * own.runs_out(stack) for stack, tiles in stacks.items())
    value += game.empty_stack_points * emptied
    value += TURN * (own.rounds + _still_to_buy(state, seat))
    return value + _under_way(state, own) if seat == state.player else value


def _still_to_buy(state: CastlesState, seat: int) -> bool:
    """Whether the seat has a choice to buy or pass ahead of it in this round."""
    if state.phase in ("discard", "price"):
        return state.phase == "price"
    if seat == state.player:
        return state.phase == "buy" and not state.food_turn
    order = [(other - state.builder - 1) % state.game.players for other in (state._seat, seat)]
    return order[0] < order[1]


def _under_way(state: CastlesState, own: Appraisal) -> float:
    """The tile in hand and the rewards that are still to be taken."""
    value = add_up(_reward(own, reward) for reward in state.pending)
    if state.phase in ("place", "keep", "choose", "take"):
        return value + max(rate_moves(state))
    if state.phase == "buy" and state.food_turn:
        return value + own.prospects.prizes["food"]
    return value + (_reward(own, state.reward) if state.reward else 0)


def _reward(own: Appraisal, reward: Reward) -> float:
    shared_by = own.game.downstairs_per_reward if reward.type == "downstairs" else 1
    return own.prospects.prizes[reward.type] * shared_by


# The rooms that were bought in a game, with what each cost and scored, for `study.parts()`.


def part_uses(states: Sequence[CastlesState], moves: Sequence[AnyMove]) -> Iterator[dict[str, Any]]:
    """A room's points are those that it scores itself. Final goals belong to no one room.

    Most rewards, such as an extra turn, have no value in points. Rooms of one type have the same
    reward, so a room is compared only with those.
    """
    prices = {}
    for state, move in zip(states, moves, strict=False):
        if not isinstance(move, Placement) and move.verb == "buy":
            offer = state._offer(move.what)
            prices[move.what] = (offer.price or 0) - offer.marks
    for seat, castle in enumerate(states[-1].castles):
        rooms = {tile.id: tile.kind for tile in castle.tiles}
        uses: dict[str, dict[str, Any]] = {
            tile: {
                "seat": seat,
                "part": room.id,
                "name": room.name,
                "kind": room.type,
                "peers": room.type,
                "colour": COLOURS[room.type],
                "price": prices[room.id],
                "points": 0,
                "with": {},
            }
            for tile, room in rooms.items()
            if room.in_market and room.id in prices
        }
        for line in track_lines(states[-1], seat):
            if line.source in (*CASTLE_SOURCES, DOWNSTAIRS) and (use := uses.get(line.pieces[0])):
                use["points"] += line.points
                for counted in line.pieces[1:]:
                    kind = rooms[counted].type
                    use["with"][kind] = use["with"].get(kind, 0) + line.points
        yield from uses.values()
