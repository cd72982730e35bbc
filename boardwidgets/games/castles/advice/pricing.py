"""The master builder's problem: which room to put under which price. For bots only."""

import math
from functools import lru_cache
from itertools import combinations
from operator import getitem
from typing import NamedTuple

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
