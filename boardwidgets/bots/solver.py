"""Exact answers for a small game with no secrets, and a bot that plays by them."""

import random
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from math import inf
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from ..core import Game, State, add_up, choice
from ..core.state import Ending, Stepwise
from ..core.teams import teams_of
from .simple import BuiltIn
from .solver_rules import PARTNERS, SEATS, Branches, Graph, Report, Results, Rules, TurnWasRead
from .solver_rules import Unsolvable as Unsolvable

T = TypeVar("T")

MAX_POSITIONS = 200_000
#: A limit that is met within seconds, for a caller that has another way to go on.
QUICK_POSITIONS = 50_000
#: Values are seat 0's share of the win, so seat 0 raises them and seat 1 lowers them.
WIN, DRAW, LOSS = 1.0, 0.5, 0.0
# Threads may share a bot. One lock serves all solvers, since a lock cannot go to another process.
_LOCK = RLock()


class Goal(NamedTuple):
    """What best play is after."""

    #: 0 to play for the win. For one player who cannot lose, 1 for a high score and -1 for a low.
    sign: int
    #: The value of play that never ends.
    endless: float

    @classmethod
    def of(cls, game: Game, endings: Collection[Ending]) -> "Goal":
        if game.players == 2:
            if teams_of(game, (ending.winners for ending in endings)).count == 1:
                raise Unsolvable(PARTNERS)
            return cls(0, DRAW)
        if not endings or not all(ending.winners for ending in endings):
            return cls(0, LOSS)
        sign = -1 if game.lowest_wins else 1
        worst = min(sign * ending.scores[0] for ending in endings)
        # Worse than any ending, so that never to finish is no way to avoid a bad score.
        return cls(sign, 0.0 if worst > 0 else worst - 1)

    def value(self, ending: Ending) -> float:
        if self.sign:
            return self.sign * float(ending.scores[0])
        if len(ending.scores) == 2 and len(ending.winners) != 1:
            return DRAW
        return WIN if 0 in ending.winners else LOSS


class Rated(NamedTuple):
    """What a move is worth under best play."""

    move: Any
    #: Seat 0's share of the win, or its score times `Goal.sign`.
    value: float
    #: In how many moves the game can end.
    distance: int


class Start(NamedTuple):
    probability: float
    state: State
    value: float


def _quiet(_: int) -> None:
    pass


class Solver:
    """Solves the positions of one game. `max_positions` limits how many one question may add."""

    def __init__(self, game: Game, max_positions: int) -> None:
        if game.players > 2:
            raise Unsolvable(SEATS.format(players=game.players))
        self.game, self.max_positions, self.rules = game, max_positions, Rules(game)
        #: For one player, the first question settles it.
        self.goal = Goal(0, DRAW)
        #: Whether some game ends with no winner.
        self.has_no_winner = False
        self._has_goal = False
        #: Each position's value and distance, as in `Rated`.
        self._solved: dict[Hashable, tuple[float, int]] = {}

    @property
    def can_be_endless(self) -> bool:
        """Whether best play never ends from some position."""
        return any(distance >= NEVER for _, distance in self._solved.values())

    def starts(self, state: State | None = None, report: Report = _quiet) -> list[Start]:
        """Solve a state, or else every deal."""

        def find() -> list[Start]:
            found = self.rules.starts() if state is None else {self.rules.key(state): (1.0, state)}
            self._solve(found, report, self.max_positions)
            return [Start(*found[key], self._solved[key][0]) for key in found]

        self.rules.look_for_secrets(self.game.start(0) if state is None else state)
        return self._minding_turn(find)

    def value(self, state: State) -> float:
        known = self._solved.get(self.rules.key(state))
        return self.starts(state)[0].value if known is None else known[0]

    def rate(self, state: State, moves: Sequence[Any], limit: int | None = None) -> list[Rated]:
        """The worth of each of these legal moves.

        The moves beside a sure win were not followed before. If they lead to more than `limit`
        new positions, only the sure wins are given.
        """

        def rated(move: Any) -> Rated:
            results = self.rules.results(self.rules.position(state), move)
            self._solve(results, _quiet, limit or self.max_positions)
            value = add_up(p * self._solved[key][0] for key, (p, _) in results.items())
            return Rated(move, value, 1 + min(self._solved[key][1] for key in results))

        value = self.value(state)
        try:
            return self._minding_turn(lambda: list(map(rated, moves)))
        except Unsolvable:
            if winning := self._sure_wins(state, moves):
                return [Rated(move, value, 1) for move in winning]
            raise

    def quickest(self, state: State, moves: Sequence[Any]) -> list[Any]:
        """The best moves that end the game soonest, or for a seat that is behind, latest."""
        self.value(state)
        if winning := self._sure_wins(state, moves):
            # What follows the other moves was never listed, and may be too much to list.
            return winning
        best = best_of(self.rate(state, moves), state.player)
        behind = is_behind(state.player, best[0].value, self.goal.endless)
        distance = (max if behind else min)(rated.distance for rated in best)
        return [rated.move for rated in best if rated.distance == distance]

    def chance_to_end(self, starts: Sequence[Start]) -> float:
        """For one player: how likely best play is to come to an end."""
        found = {self.rules.key(start.state): (start.probability, start.state) for start in starts}
        graph = Graph(self.rules, (), self.max_positions, False)
        graph.explore(found, _quiet)
        values = [self._solved[key][0] for key in graph.numbers]
        graph.moves = [_best_moves(graph, values, number) for number in range(len(values))]
        ends = [WIN if number in graph.endings else LOSS for number in range(len(values))]
        Evaluation(graph, ends, LOSS).run(_quiet)
        return add_up(p * ends[graph.numbers[key]] for key, (p, _) in found.items())

    def _sure_wins(self, state: State, moves: Sequence[Any]) -> list[Any]:
        def wins(move: Any) -> bool:
            results = self.rules.results(self.rules.position(state), move)
            return self.rules.is_sure_win(state.player, results)

        return [] if self.goal.sign else self._minding_turn(lambda: list(filter(wins, moves)))

    def _minding_turn(self, find: Callable[[], T]) -> T:
        """Try with the turn left out of the positions, and again with it if the rules read it."""
        with _LOCK:
            try:
                return find()
            except TurnWasRead:
                self.rules.reads_turn = True
                self._solved = {}
            return find()

    def _solve(self, starts: Results, report: Report, limit: int) -> None:
        if all(key in self._solved for key in starts):
            return
        plays_to_win = not self.goal.sign if self._has_goal or self.game.players == 2 else None
        graph = Graph(self.rules, self._solved, limit, plays_to_win)
        graph.explore(starts, report)
        endings = set(graph.endings.values())
        goal = self.goal if self._has_goal else Goal.of(self.game, endings)
        known = {number: (goal.value(ending), 0) for number, ending in graph.endings.items()}
        known |= {n: self._solved[key] for key, n in graph.numbers.items() if key in self._solved}
        values = [known[n][0] if n in known else goal.endless for n in range(len(graph.moves))]
        Evaluation(graph, values, goal.endless).run(report)
        far = distances(graph, values, {n: d for n, (_, d) in known.items()}, goal.endless)
        self._solved.update({k: (values[n], far.get(n, NEVER)) for k, n in graph.numbers.items()})
        self.goal, self._has_goal = goal, True
        self.has_no_winner |= any(not ending.winners for ending in endings)


def limit_for(state: State, usual: int) -> int:
    """A position of a tabletop game takes ten times as long to list, so it gets fewer."""
    return usual // 10 if isinstance(state, Stepwise) else usual


def best_of(moves: Sequence[Rated], seat: int | None) -> list[Rated]:
    """Those that are best for the seat, in their order."""
    top = (min if seat else max)(rated.value for rated in moves)
    return [rated for rated in moves if is_same(top, rated.value)]


class Perfect(BuiltIn):
    """A bot that plays a best move. It solves any position or variant that is new to it."""

    def __init__(self, solver: Solver) -> None:
        self._solvers = [solver]

    def choose(self, state: State, moves: Sequence[Any], rng: random.Random) -> Any:
        return choice(self.solver_of(state.game).quickest(state, moves), rng)

    def solver_of(self, game: Game) -> Solver:
        for solver in self._solvers:
            if solver.game is game or solver.game == game:
                return solver
        self._solvers.append(Solver(game, self._solvers[0].max_positions))
        return self._solvers[-1]

    def __deepcopy__(self, _: object) -> "Perfect":
        # Games may share it, since what it remembers never changes a move.
        return self

    def __repr__(self) -> str:
        return "<perfect bot>"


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
        path = [] if order[root] else [(root, graph.following(root), 0)]
        while path:
            number, following, place = path[-1]
            if not order[number]:
                order[number] = lowest[number] = count = count + 1
                open_.append(number)
            for other in following:
                if not order[other]:
                    path.append((other, graph.following(other), len(open_)))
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


class Evaluation:
    """Fills in `values`, which at first holds only those of the positions with no moves."""

    def __init__(self, graph: Graph, values: list[float], endless: float) -> None:
        """`endless` is the value of play that never ends."""
        self._graph, self._values, self._endless = graph, values, endless
        self._floor = min(endless, *values)
        self._settled = _SETTLED * max(abs(endless), *map(abs, values))
        self._updates_left = _MAX_UPDATES_PER_POSITION * graph.limit

    def run(self, report: Report) -> None:
        for component in components(self._graph):
            first = component[0]
            if len(component) == 1 and first not in self._graph.following(first):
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
            for other in earlier.keys() & self._graph.following(number):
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
                self._graph.refuse("its positions repeat for too long")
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


def _best_moves(graph: Graph, values: list[float], number: int) -> tuple[Branches, ...]:
    return tuple(m for m in graph.moves[number] if is_same(values[number], expected(m, values)))


def distances(
    graph: Graph, values: list[float], known: dict[int, int], endless: float
) -> dict[int, int]:
    """Retrograde analysis, from the `known` distances of the positions with no moves.

    A move is as far as its nearest result. A seat that is behind takes its farthest best move, and
    any other its nearest.
    """
    earlier: list[list[tuple[int, int]]] = [[] for _ in values]
    needed = [1] * len(values)
    for number in range(len(values)):
        best = _best_moves(graph, values, number)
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
