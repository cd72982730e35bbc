"""Listing the positions that a game can reach, breadth first, and the moves between them."""

import random
from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable
from dataclasses import dataclass, field
from math import inf
from sys import getsizeof
from typing import NoReturn

from ..core import State, brief, stream
from . import refusals
from .endings import Ending
from .refusals import Unsolvable
from .rules import Results, Rules, changed, contents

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
            raise Unsolvable(refusals.OUTSIDE_CHANCE)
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
            raise Unsolvable(refusals.CHANGED_IN_PLACE.format(fields=names))
        rules = self._rules
        # Outside chance can give the same twice, and a tiny game has few positions to catch it in.
        for _ in range(_CHECKS_OF_THE_FIRST if self._steps < _CHECKED_STEPS // 10 else 1):
            again = [rules.results(position, move) for move in rules.moves(position)]
            if [results.keys() for results in again] != [results.keys() for results in options]:
                raise Unsolvable(refusals.NOT_REPEATABLE)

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
        raise Unsolvable(refusals.TOO_LARGE.format(why=why))
