"""The solver's graph of positions: listing them, and working out their values and distances."""

import random
from collections import deque
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from math import inf
from sys import getsizeof
from typing import NoReturn

from ..core import State, brief, stream
from . import solver_rules
from .solver_rules import TOO_LARGE, Ending, Results, Rules, Unsolvable, changed, contents

# Listing the positions that a game can reach, breadth first, and the moves between them.

#: What one move can lead to: pairs of a probability and a position's number.
Branches = tuple[tuple[float, int], ...]

#: For each position allowed, how many times a move may be made.
_STEPS_PER_POSITION = 20
# Counted in moves made: how long positions are checked closely.
_CHECKED_STEPS = 3_000
_CHECK_EVERY, _REPORT_EVERY = 97, 100
_CHECKS_OF_THE_FIRST = 8
# In bytes, of one field. A history that never ends would fill the memory before the count is up.
_MAX_GROWTH = 20_000


@dataclass
class Graph:
    """Positions by number. One with no moves is an ending, or was solved before."""

    numbers: dict[Hashable, int] = field(default_factory=dict)
    movers: list[int | None] = field(default_factory=list)
    moves: list[tuple[Branches, ...]] = field(default_factory=list)
    endings: dict[int, Ending] = field(default_factory=dict)


class Explorer:
    """Builds the graph of all that can follow some positions, up to those that are `solved`."""

    def __init__(
        self,
        rules: Rules,
        solved: Container[Hashable],
        max_positions: int,
        plays_to_win: bool | None,
        max_waiting: float = inf,
    ) -> None:
        """`plays_to_win` is `None` for one player, until it is known whether they can lose."""
        self._rules, self._solved, self._max_positions = rules, solved, max_positions
        self._plays_to_win, self._max_waiting = plays_to_win, max_waiting
        self._graph = Graph()
        self._waiting = deque[tuple[int, State]]()
        self._first_sizes: dict[str, int] = {}
        self._first_step = rules.steps
        self._rng = stream(0, "redeal")

    def explore(self, starts: Results, report: Callable[[int], object]) -> Graph:
        """`report` is told how many more positions were done."""
        untouched, done = random.getstate(), 0
        self._branches(starts)
        while self._waiting:
            number, position = self._waiting.popleft()
            self._expand(number, position)
            done += 1
            if done % _REPORT_EVERY == 0:
                report(_REPORT_EVERY)
            self._check_size(done)
        report(done % _REPORT_EVERY)
        if random.getstate() != untouched:
            raise Unsolvable(solver_rules.OUTSIDE_CHANCE)
        return self._graph

    @property
    def _steps(self) -> int:
        return self._rules.steps - self._first_step

    def _expand(self, number: int, position: State) -> None:
        rules = self._rules
        checks = self._steps < _CHECKED_STEPS or number % _CHECK_EVERY == 0
        before = contents(position) if checks else {}
        try:
            options = [rules.results(position, move) for move in rules.moves(position)]
        except Exception as error:
            self._fail(error, position)
        if checks:
            self._check_repeats(position, before, options)
            self._check_growth(position, before)
        if type(position).redeal is not State.redeal:
            rules.check_open(rules.sample(position), self._rng)
        # No move beats a sure win. This keeps a game finite if a player could roll on for ever.
        winning = [results for results in options if self._wins(position.player, results)]
        self._graph.moves[number] = tuple(map(self._branches, winning[:1] or options))

    def _wins(self, seat: int | None, results: Results) -> bool:
        return bool(self._plays_to_win) and all(
            state.player is None and self._ending(state).winners == {seat}
            for _, state in results.values()
        )

    def _branches(self, results: Results) -> Branches:
        numbers = self._graph.numbers
        return tuple(
            [
                (probability, numbers[key] if key in numbers else self._add(key, state))
                for key, (probability, state) in results.items()
            ]
        )

    def _add(self, key: Hashable, state: State) -> int:
        graph = self._graph
        number = graph.numbers[key] = len(graph.moves)
        graph.movers.append(state.player)
        graph.moves.append(())
        if key in self._solved:
            return number
        if state.player is None:
            graph.endings[number] = ending = self._ending(state)
            if self._plays_to_win is None and not ending.winners:
                self._plays_to_win = True
        else:
            self._waiting.append((number, self._rules.position(state)))
        return number

    def _ending(self, state: State) -> Ending:
        position = self._rules.position(state)
        try:
            return Ending.of(position)
        except Exception as error:
            self._fail(error, position)

    def _fail(self, error: Exception, position: State) -> NoReturn:
        if isinstance(error, Unsolvable):
            raise error
        try:
            self._rules.blame_turn(position)
        except Exception as real:
            error = real
        error.add_note(f"solve met this in {brief(self._rules.sample(position), 400)}.")
        raise error from error.__cause__

    def _check_repeats(
        self, position: State, before: dict[str, Hashable], options: list[Results]
    ) -> None:
        """Refuse rules that do not give the same again."""
        if names := changed(before, position):
            raise Unsolvable(solver_rules.CHANGED_IN_PLACE.format(fields=names))
        rules = self._rules
        # Outside chance can give the same twice, and a tiny game has few positions to catch it in.
        for _ in range(_CHECKS_OF_THE_FIRST if self._steps < _CHECKED_STEPS // 10 else 1):
            again = [rules.results(position, move) for move in rules.moves(position)]
            if [results.keys() for results in again] != [results.keys() for results in options]:
                raise Unsolvable(solver_rules.NOT_REPEATABLE)

    def _check_growth(self, position: State, names: Iterable[str]) -> None:
        for name in names:
            size = getsizeof(getattr(position, name))
            if size > self._first_sizes.setdefault(name, size) + _MAX_GROWTH:
                self._refuse(f"`{name}` keeps growing")

    def _check_size(self, done: int) -> None:
        if len(self._graph.moves) > self._max_positions:
            self._refuse(f"it has more than {self._max_positions:,} positions")
        if len(self._waiting) > self._max_waiting:
            self._refuse(f"more than {self._max_waiting:,} positions wait at once")
        allowed, steps = _STEPS_PER_POSITION * self._max_positions, self._steps
        # At the rate so far, even the positions that are already waiting would take too long.
        if steps > max(allowed // 20, _CHECKED_STEPS) and (
            steps * (done + len(self._waiting)) > allowed * done
        ):
            self._refuse(f"its moves and dice have more than {allowed:,} results")

    def _refuse(self, why: str) -> NoReturn:
        if self._rules.reads_turn:
            why += ". Its rules read `turn`, so each turn has positions of its own"
        raise Unsolvable(solver_rules.TOO_LARGE.format(why=why))


# What each position is worth: expectiminimax, with value iteration where positions repeat.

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


# How far each position is from the end under best play.
# Where positions repeat, a move can keep a win without bringing it nearer. A player who always
# takes the best move with the least distance does win.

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
