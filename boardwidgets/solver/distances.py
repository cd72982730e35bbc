"""How far each position is from the end under best play.

Where positions repeat, a move can keep a win without bringing it nearer. A player who always takes
the best move with the least distance does win.
"""

from heapq import heapify, heappop, heappush

from .graph import Graph
from .values import expected

#: The distance of a position from which best play never ends.
NEVER = 10**9
# Values that differ by less, for each unit of their size, differ only by rounding.
_ROUNDING = 1e-10


def is_same(one: float, other: float) -> bool:
    return abs(one - other) <= _ROUNDING * max(1, abs(one))


def is_behind(seat: int | None, value: float, endless: float) -> bool:
    """Whether the seat would rather that the game never ended."""
    return not is_same(value, endless) and (value > endless) == bool(seat)


def distances(
    graph: Graph, values: list[float], known: dict[int, int], endless: float
) -> dict[int, int]:
    """Retrograde analysis, from the `known` distances of the positions with no moves.

    A move is as far as its nearest result. A seat that is behind takes its farthest best move, and
    any other its nearest.
    """
    earlier: list[list[tuple[int, int]]] = [[] for _ in values]
    needed = [1] * len(values)
    for number, moves in enumerate(graph.moves):
        best = [each for each in moves if is_same(values[number], expected(each, values))]
        if is_behind(graph.movers[number], values[number], endless):
            needed[number] = len(best)
        for move, branches in enumerate(best):
            for _, other in branches:
                earlier[other].append((number, move))
    heap = [(distance, number) for number, distance in known.items()]
    heap += [(NEVER, number) for number, value in enumerate(values) if is_same(value, endless)]
    heapify(heap)
    found: dict[int, int] = {}
    reached: set[tuple[int, int]] = set()
    while heap:
        distance, number = heappop(heap)
        if number in found:
            continue
        found[number] = distance
        for step in earlier[number]:
            if step not in reached:
                reached.add(step)
                needed[step[0]] -= 1
                if needed[step[0]] == 0:
                    heappush(heap, (distance + 1, step[0]))
    return found | known
