"""Advice for bots and for the analysis. Nothing here changes the rules."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from operator import getitem
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from boardwidgets.core import add_up
from boardwidgets.games.common import cached_by

from .appraisal import TURN, Appraisal
from .building import castles_key
from .pieces import AnyMove, Move, read_stack
from .rooms import Placement, colour_of, shape_of
from .scoring import EXTRA_POINTS, START, track_lines

if TYPE_CHECKING:
    from .rules import CastlesState


RIVALS_WEIGHT = 0.9  # how much a point for all rivals together hurts, beside a point of one's own
INCOME_WEIGHT = 1.5  # how much the builder cares to be paid
DOWNSTAIRS_ON_SALE = 0.8  # added to stairs for each room in the market that they would open up
LAID_ROOM = 0.2  # how much of a room's worth comes to the seat that lays it on the deck

# Rewards that reveal something come first, so that the others can make use of it.
_REWARD_ORDER = ("food", "downstairs", "corridor", "sleeping", "utility")


def rate_moves(state: CastlesState) -> list[float]:
    """Points that each legal move is likely to bring. It reads nothing hidden from the mover."""
    if state.is_over:
        return []
    seat = state._seat
    if state.hand:
        return Appraisal(state, seat, state.bonus[seat]).placements(state.hand)
    moves = cast("Sequence[Move]", state.legal_moves())
    if state.phase == "price":
        return _rate_pricing(state, moves)
    own = Appraisal(state, seat, state.bonus[seat])
    return [_rate(state, own, move) for move in moves]


def _rate(state: CastlesState, own: Appraisal, move: Move) -> float:
    game, what = state.game, move.what
    match move.verb:
        case "buy":
            (_, price, marks), seller = state._offer(what), state._payee()
            value = _tile(state, own, what) + own.cash(marks - (price or 0))
            if seller is None:
                return value
            return value - RIVALS_WEIGHT * own.cash(price or 0, seller) / (game.players - 1)
        case "pass":
            return own.cash(game.pass_money)
        case "take":
            return _tile(state, own, what)
        case "discard":
            return -own.card(game._components.bonus_cards[what])
        case "keep":
            return own.card(game._components.bonus_cards[what])
        case "reward":
            return _REWARD_ORDER.index(what)
        case "choose":
            reward = game._components.choices[what]
            value = state._choice_points(what) + own.prospects.prizes.get(reward.then, 0)
            return value + own.cash(reward._marks(state._castle, 0))
        case "look":
            stack = read_stack(what)
            return _emptying(own, stack, min(game.sleeping_rooms, state.stack_counts[stack]))
        case "lay":
            stack, liking = shape_of(state.room(what)), max(own.tile(what), 0) - TURN
            return _emptying(own, stack, state.lays_left) + LAID_ROOM * liking * bool(own.rounds)
    return 0.0


def _tile(state: CastlesState, own: Appraisal, room: str) -> float:
    value, free = own.tile(room), own.prospects.free
    if state.room(room).id == "stairs" and own.rounds and free.total == free.upstairs:
        kinds = [state.room(offer.room).type for offer in state.market]
        value += DOWNSTAIRS_ON_SALE * kinds.count("downstairs")
    return value


def _emptying(own: Appraisal, stack: int | str, rooms: int) -> float:
    """What the seat gains on its rivals if so many rooms leave a stack."""
    tiles = [sum(shape_of(t.kind) == stack for t in c.tiles) for c in own.state.castles]
    lead = tiles.pop(own.seat) - sum(tiles) / max(1, len(tiles))
    return lead * own.game.empty_stack_points * (own.runs_out(stack, rooms) - own.runs_out(stack))


# The master builder's problem: which room to put under which price.

_ROUNDING = 1e-9  # a smaller gain is an error of rounding
_TIE_BREAK = 1e-3  # taken off other swaps, so that the builder keeps to one plan

#: By room and then by price, how much better than a pass it is for a seat to buy.
Gains = list[list[float]]


class Market(NamedTuple):
    rivals: list[Gains]  # in buying order
    builder: Gains  # who buys last
    income: list[float]  # by price, what being paid it is worth to the builder
    outcomes: dict[tuple[int, ...], float]  # those worked out so far, since swaps come up again


def _rate_pricing(state: CastlesState, moves: Sequence[Move]) -> list[float]:
    prices = sorted(state._prices_in_use(), reverse=True)
    fixed = [None if offer.price is None else prices.index(offer.price) for offer in state.market]
    ratings = _rate_prices(_market(state, prices), fixed)
    rooms = {offer.room: index for index, offer in enumerate(state.market)}
    return [ratings[rooms[move.what], prices.index(move.price or 0)] for move in moves]


def _all_but_prices(state: CastlesState, prices: list[int]) -> Hashable:
    """All that an appraisal reads. It stays the same while the builder sets one price at a time."""
    own = state.game._components, state.player, state.bonus[state._seat]
    castles = castles_key(state.castles, state.game.expansion)
    table = castles, state.money, state.favours, state.round, *state.stack_counts.values()
    deck = len(state.cards), *sorted(state.cards + state.cards_aside)
    return own, table, deck, *[(offer.room, offer.marks) for offer in state.market]


@cached_by(_all_but_prices, size=16)
def _market(state: CastlesState, prices: list[int]) -> Market:
    game, builder = state.game, state._seat

    def gains(buyer: Appraisal) -> Gains:
        money, helps = state.money[buyer.seat], game.marks_help_to_pay
        passing, rows, left = buyer.money(money + game.pass_money), [], {}
        for room, _, marks in state.market:
            if marks not in left:
                budget, has = money + marks * helps, money + marks
                left[marks] = [buyer.money(has - p) if p <= budget else -math.inf for p in prices]
            value = buyer.tile(room) - passing if left[marks][-1] > -math.inf else 0
            rows.append([value + worth for worth in left[marks]])
        return rows

    own = Appraisal(state, builder, state.bonus[builder])
    rivals = [Appraisal(state, (builder + step) % game.players) for step in range(1, game.players)]
    income = [INCOME_WEIGHT * own.cash(price) for price in prices]
    return Market([*map(gains, rivals)], gains(own), income, {})


def _outcome(market: Market, slots: list[int]) -> float:
    if (result := market.outcomes.get(key := tuple(slots))) is None:
        result = market.outcomes[key] = _after_buying(market, slots)
    return result


def _after_buying(market: Market, slots: list[int]) -> float:
    """How the builder fares if each room has the price in `slots` and all buy what suits them."""
    result = 0.0
    sold: list[int] = []
    for buyer in (*market.rivals, market.builder):
        gains = [*map(getitem, buyer, slots)]
        for room in sold:
            gains[room] = 0.0
        if (best := max(gains)) <= 0:
            continue
        if buyer is market.builder:
            return result + best
        sold.append(room := gains.index(best))
        result += market.income[slots[room]] - best / len(market.rivals)
    return result


def _rate_prices(market: Market, fixed: list[int | None]) -> dict[tuple[int, int], float]:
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

    best, improved = _outcome(market, slots), True
    ratings = {}
    while improved:
        improved = False
        for a, b in combinations(movable, 2):
            slots[a], slots[b] = slots[b], slots[a]
            result = _outcome(market, slots)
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
    own = Appraisal(state, seat, state.bonus[seat])
    cards = sorted(map(own.card, own.cards), reverse=True)
    stacks = Counter(shape_of(tile.kind) for tile in state.castles[seat].tiles[1:])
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
    prizes = own.prospects.prizes.copy()
    prizes["downstairs"] *= state.game.downstairs_per_reward
    value = add_up(prizes[reward.type] for reward in state.pending)
    if state.phase in ("place", "keep", "choose", "take"):
        return value + max(rate_moves(state))
    if state.phase == "buy" and state.food_turn:
        return value + prizes["food"]
    return value + (prizes[state.reward.type] if state.reward else 0)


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
                "colour": colour_of(room.type),
                "price": prices[room.id],
                "points": 0,
                "with": {},
            }
            for tile, room in rooms.items()
            if room.in_market and room.id in prices
        }
        for line in track_lines(states[-1], seat):
            if line.source not in (START, EXTRA_POINTS) and (use := uses.get(line.pieces[0])):
                use["points"] += line.points
                for counted in line.pieces[1:]:
                    kind = rooms[counted].type
                    use["with"][kind] = use["with"].get(kind, 0) + line.points
        yield from uses.values()
