"""Exact answers for a small game with no secrets, and a bot that plays by them."""

import random
from collections.abc import Callable, Hashable, Sequence
from math import inf
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from ..core import Game, State, add_up, choice, features_of, stream
from .simple import BuiltIn
from .solver_graph import NEVER, Evaluation, Explorer, Graph, distances, is_behind, is_same
from .solver_rules import (
    LOSS,
    SEATS,
    SHOWN_DIFFERENTLY,
    WIN,
    Ending,
    Goal,
    Results,
    Rules,
    TurnWasRead,
    Unsolvable,
)

__all__ = ["MAX_POSITIONS", "Perfect", "Solver", "Start", "Unsolvable", "best_of", "quick_solver"]

T = TypeVar("T")

MAX_POSITIONS = 200_000
# How many moves of a random game are searched for secrets, before any other refusal.
_MOVES_FOR_SECRETS = 50
# Threads may share a bot. One lock serves all solvers, since a lock cannot go to another process.
_LOCK = RLock()


class Worth(NamedTuple):
    """Of a position or a move, under best play."""

    #: Seat 0's share of the win, or its score times `Goal.sign`.
    value: float
    #: In how many moves the game can end.
    distance: int


class Rated(NamedTuple):
    """A move, and its `Worth`."""

    move: Any
    value: float
    distance: int


class Start(NamedTuple):
    probability: float
    state: State
    value: float


def _quiet(_: int) -> None:
    pass


class Solver:
    """Solves the positions of one game. `max_positions` limits how many one question may add.

    `max_waiting` limits how many may wait for their moves to be tried. A large game meets that
    limit sooner, so it suits a caller that has another way to go on.
    """

    def __init__(
        self, game: Game, max_positions: int = MAX_POSITIONS, max_waiting: float = inf
    ) -> None:
        if game.players > 2:
            raise Unsolvable(SEATS.format(players=game.players))
        self.game, self.max_positions, self._max_waiting = game, max_positions, max_waiting
        #: Settled by the first question.
        self.goal: Goal | None = None
        #: Whether some game ends with no winner.
        self.has_no_winner = False
        self._rules = Rules(game)
        self._solved: dict[Hashable, Worth] = {}

    def __len__(self) -> int:
        return len(self._solved)

    @property
    def has_chance(self) -> bool:
        return self._rules.has_chance

    @property
    def can_be_endless(self) -> bool:
        """Whether best play never ends from some position."""
        return any(worth.distance >= NEVER for worth in self._solved.values())

    def starts(
        self, state: State | None = None, report: Callable[[int], object] = _quiet
    ) -> list[Start]:
        """Solve a state, or else every deal. `report` is told how many more positions are done."""

        def find() -> list[Start]:
            rules = self._rules
            found = rules.starts() if state is None else {rules.key(state): (1.0, state)}
            self._solve(found, report)
            return [Start(*found[key], self._solved[key].value) for key in found]

        self._look_for_secrets(self.game.start(0) if state is None else state)
        return self._minding_turn(find)

    def value(self, state: State) -> float:
        known = self._solved.get(self._rules.key(state))
        return self.starts(state)[0].value if known is None else known.value

    def rate(self, state: State, moves: Sequence[Any], limit: int | None = None) -> list[Rated]:
        """The worth of each of these legal moves.

        The moves beside a sure win were not followed before. If they lead to more than `limit`
        new positions, only the sure wins are given.
        """

        def find() -> list[Rated]:
            position = self._rules.position(state)
            try:
                return [
                    Rated(move, *self._worth(self._rules.results(position, move), limit))
                    for move in moves
                ]
            except Unsolvable:
                if winning := self._wins(state, moves):
                    return [Rated(move, self.value(state), 1) for move in winning]
                raise

        self.value(state)
        return self._minding_turn(find)

    def quickest(self, state: State, moves: Sequence[Any]) -> list[Any]:
        """The best moves that end the game soonest, or for a seat that is behind, latest."""
        self.value(state)
        assert self.goal is not None
        if winning := self._minding_turn(lambda: self._wins(state, moves)):
            # What follows the other moves was never listed, and may be too much to list.
            return winning
        best = best_of(self.rate(state, moves), state.player)
        behind = is_behind(state.player, best[0].value, self.goal.endless)
        distance = (max if behind else min)(rated.distance for rated in best)
        return [rated.move for rated in best if rated.distance == distance]

    def chance_to_end(self, starts: Sequence[Start]) -> float:
        """For one player: how likely best play is to come to an end."""
        rules = self._rules
        found = {rules.key(start.state): (start.probability, start.state) for start in starts}
        graph = Explorer(rules, (), self.max_positions, False).explore(found, _quiet)
        worths = [self._solved[key] for key in graph.numbers]
        for number, moves in enumerate(graph.moves):
            options = [_mean([(p, worths[other]) for p, other in branches]) for branches in moves]
            graph.moves[number] = tuple(
                branches
                for branches, worth in zip(moves, options, strict=True)
                if is_same(worths[number].value, worth.value)
            )
        ends = [WIN if number in graph.endings else LOSS for number in range(len(worths))]
        Evaluation(graph, ends, LOSS, self.max_positions).run(_quiet)
        return add_up(p * ends[graph.numbers[key]] for key, (p, _) in found.items())

    def _wins(self, state: State, moves: Sequence[Any]) -> list[Any]:
        if self.goal is None or self.goal.sign:
            return []
        position, won = self._rules.position(state), Worth(LOSS if state.player else WIN, 0)
        return [
            move
            for move in moves
            if all(self._solved.get(key) == won for key in self._rules.results(position, move))
        ]

    def _worth(self, results: Results, limit: int | None) -> Worth:
        self._solve(results, _quiet, limit)
        return _mean([(p, self._solved[key]) for key, (p, _) in results.items()])

    def _minding_turn(self, find: Callable[[], T]) -> T:
        """Try with the turn left out of the positions, and again with it if the rules read it."""
        with _LOCK:
            try:
                return find()
            except TurnWasRead:
                self._rules.reads_turn = True
                self._solved = {}
            return find()

    def _look_for_secrets(self, state: State) -> None:
        rng, features = stream(0, "secrets"), features_of(state)
        if features.secrets and not features.redeal:
            raise Unsolvable(SHOWN_DIFFERENTLY)
        for _ in range(_MOVES_FOR_SECRETS):
            if state.is_over or not features.redeal:
                return
            self._rules.check_open(state, rng)
            state = state.advance(choice(self._rules.moves(state), rng))

    def _solve(
        self, starts: Results, report: Callable[[int], object], limit: int | None = None
    ) -> None:
        if all(key in self._solved for key in starts):
            return
        plays_to_win = not self.goal.sign if self.goal else (self.game.players == 2 or None)
        limit = limit or self.max_positions
        explorer = Explorer(self._rules, self._solved, limit, plays_to_win, self._max_waiting)
        graph = explorer.explore(starts, report)
        endings: set[Ending] = set(graph.endings.values())
        goal = self.goal or Goal.of(self.game, endings)
        self._solved.update(self._evaluate(graph, goal, report))
        self.goal = goal
        self.has_no_winner |= any(not ending.winners for ending in endings)

    def _evaluate(
        self, graph: Graph, goal: Goal, report: Callable[[int], object]
    ) -> dict[Hashable, Worth]:
        known = {number: Worth(goal.value(ending), 0) for number, ending in graph.endings.items()}
        known |= {n: self._solved[key] for key, n in graph.numbers.items() if key in self._solved}
        values = [known[n].value if n in known else goal.endless for n in range(len(graph.moves))]
        Evaluation(graph, values, goal.endless, self.max_positions).run(report)
        far = distances(graph, values, {n: w.distance for n, w in known.items()}, goal.endless)
        return {key: Worth(values[n], far.get(n, NEVER)) for key, n in graph.numbers.items()}


def quick_solver(game: Game) -> Solver:
    """A solver that gives up within seconds, for a caller that has another way to go on."""
    return Solver(game, max_positions=50_000, max_waiting=15_000)


def best_of(moves: Sequence[Rated], seat: int | None) -> list[Rated]:
    """Those that are best for the seat, in their order."""
    top = (min if seat else max)(rated.value for rated in moves)
    return [rated for rated in moves if is_same(top, rated.value)]


def _mean(results: Sequence[tuple[float, Worth]]) -> Worth:
    value = add_up(probability * worth.value for probability, worth in results)
    return Worth(value, 1 + min(worth.distance for _, worth in results))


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
