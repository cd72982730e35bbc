"""What each position is worth: expectiminimax, with value iteration where positions repeat."""

from collections.abc import Callable, Collection, Iterator
from math import inf

from .graph import Branches, Graph
from .refusals import TOO_LARGE, Unsolvable

# Of the largest value. Iteration stops when no value moves by more.
_SETTLED = 1e-14
_MAX_UPDATES_PER_POSITION = 60


def expected(branches: Branches, values: list[float]) -> float:
    total = 0.0
    for probability, number in branches:
        total += probability * values[number]
    return total


def components(graph: Graph) -> Iterator[list[int]]:
    """The sets of positions that can lead to each other, each after all that it leads to.

    This is Tarjan's algorithm, with a stack of its own, since a game may be very deep.
    """
    order = [0.0 if moves else inf for moves in graph.moves]
    lowest, open_, count = order.copy(), list[int](), 0
    for root in range(len(order)):
        path = [] if order[root] else [(root, _following(graph, root), 0)]
        while path:
            number, following, place = path[-1]
            if not order[number]:
                order[number] = lowest[number] = count = count + 1
                open_.append(number)
            for other in following:
                if not order[other]:
                    path.append((other, _following(graph, other), len(open_)))
                    break
                lowest[number] = min(lowest[number], order[other])
            else:
                path.pop()
                if lowest[number] < order[number]:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[number])
                    continue
                component = open_[place:]
                del open_[place:]
                for member in component:
                    order[member] = inf
                yield component


def _following(graph: Graph, number: int) -> Iterator[int]:
    return (other for branches in graph.moves[number] for _, other in branches)


class Evaluation:
    """Fills in `values`, which at first holds only those of the positions with no moves."""

    def __init__(self, graph: Graph, values: list[float], endless: float, limit: int) -> None:
        """`endless` is the value of play that never ends, and `limit` the positions allowed."""
        self._graph, self._values, self._endless = graph, values, endless
        self._floor = min(endless, *values)
        self._settled = _SETTLED * max(abs(endless), *map(abs, values))
        self._updates_left = _MAX_UPDATES_PER_POSITION * limit

    def run(self, report: Callable[[int], object]) -> None:
        for component in components(self._graph):
            first = component[0]
            if len(component) == 1 and first not in _following(self._graph, first):
                self._values[first] = self._best(first)
            else:
                self._solve_loop(component)
                report(0)

    def _best(self, number: int) -> float:
        values = self._values
        options = [expected(branches, values) for branches in self._graph.moves[number]]
        return min(options) if self._graph.movers[number] else max(options)

    def _solve_loop(self, component: list[int]) -> None:
        """Raise a lower bound until it is the value.

        Iteration from below finds what seat 0 can get by ending the game, but not that it may do
        better by never ending it. So where it is behind and could stay for ever, the values start
        again from `endless` and fall. Plain iteration from `endless` would be wrong: a seat that
        can wait keeps any value that was too high for a moment.
        """
        values, endless = self._values, self._endless
        earlier: dict[int, list[int]] = {number: [] for number in component}
        for number in component:
            values[number] = self._floor
            for other in earlier.keys() & _following(self._graph, number):
                earlier[other].append(number)
        self._iterate(component, earlier, inf)
        while True:
            behind = self._can_stay({n for n in component if values[n] < endless}, earlier)
            before = {number: values[number] for number in behind}
            for number in behind:
                values[number] = endless
            self._iterate(behind, earlier, endless)
            if all(values[n] <= before[n] + self._settled for n in behind):
                return
            if not self._iterate(component, earlier, inf):
                return

    def _iterate(self, numbers: Collection[int], earlier: dict[int, list[int]], cap: float) -> bool:
        """Update these positions until they settle, none above `cap`. Whether any changed."""
        values, members = self._values, set(numbers)
        stale, any_changed = members.copy(), False
        while stale:
            # Late positions first, since the early ones depend on them.
            for number in sorted(stale, reverse=True):
                stale.discard(number)
                self._updates_left -= 1
                value = min(self._best(number), cap)
                if abs(value - values[number]) > self._settled:
                    values[number], any_changed = value, True
                    stale.update(earlier[number])
            stale &= members
            if self._updates_left < 0:
                raise Unsolvable(TOO_LARGE.format(why="its positions repeat for too long"))
        return any_changed

    def _can_stay(self, numbers: set[int], earlier: dict[int, list[int]]) -> set[int]:
        """Those of the positions among which play can go on for ever, whatever chance gives."""
        doubtful = list(numbers)
        while doubtful:
            number = doubtful.pop()
            if number in numbers and not any(
                all(other in numbers for _, other in branches)
                for branches in self._graph.moves[number]
            ):
                numbers.remove(number)
                doubtful += earlier[number]
        return numbers
