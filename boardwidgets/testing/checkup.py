"""The random games that every check looks at, and how a check says what it found."""

import random
import sys
import textwrap
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from ..core import Game, PlayError, State, brief, shuffled, stream
from ..matches.referee import MAX_MOVES, Referee


class Breach(Exception):
    """One broken law: what is wrong, and how to fix it."""

    def __init__(self, wrong: str, fix: str) -> None:
        super().__init__(f"{wrong}\nTo fix it: {fix}")


class ContractError(AssertionError):
    """A game breaks the contract. `problems` says what is wrong, and how to fix each thing."""

    def __init__(self, game: str, problems: tuple[str, ...]) -> None:
        super().__init__(game, problems)
        self.problems = problems

    def __str__(self) -> str:
        listed = (
            f"{number}. {textwrap.indent(problem, '   ').lstrip()}"
            for number, problem in enumerate(self.problems, 1)
        )
        return "\n\n".join([f"{self.args[0]} breaks the contract.", *listed])


@dataclass(frozen=True, repr=False)
class Report:
    """What was checked of a game in which nothing was found wrong."""

    game: str
    games: int
    moves: int
    #: The parts of the state that `redeal` hides from seat 0.
    secrets: tuple[str, ...]
    #: What could not be checked, or looks doubtful.
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        verdict = f"{self.game} kept the contract in {self.games} games, {self.moves:,} moves."
        hidden = f"Hidden from seat 0: {', '.join(self.secrets) or 'only the chance to come'}."
        return "\n".join([verdict, hidden, *(f"Note: {note}" for note in self.notes)])


# Naming the parts of a state, from its data, as its author would: `hands[1]`, `deck`.

_MAX_NAMED = 4
# A longer list is a deck or a board, and not one item or one pile for each seat.
_MAX_ITEMS, _MAX_PILES = 4, 6


def differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    """The parts in which two states differ, apart from the chance to come."""
    return [
        part
        for name in one
        if name != "luck"
        for part in _differing(name, one[name], other.get(name))
    ]


def differences(one: dict[str, Any], other: dict[str, Any]) -> str:
    """`differing`, in words."""
    parts = differing(one, other) or ["luck"]
    return ", ".join(parts[:_MAX_NAMED]) + (" and more" if len(parts) > _MAX_NAMED else "")


def _differing(name: str, one: Any, other: Any) -> list[str]:
    if one == other:
        return []
    if isinstance(one, list | tuple) and type(other) is type(one) and len(one) == len(other):
        changed = [f"{name}[{i}]" for i, item in enumerate(one) if item != other[i]]
        piles = all(isinstance(item, list | tuple) for item in one)
        if len(changed) < len(one) <= (_MAX_PILES if piles else _MAX_ITEMS):
            return changed
    return [name]


# The random games that all checks look at, and the faults that show while playing them.

_GAMES = range(3, 31)
_ENOUGH_MOVES = 700
_MAX_STEPS_KEPT = 1000
_STEPS_PER_TEN_GAMES = 48
# Rating a move makes a position. A check makes about so many letters of positions that way.
_MAX_RATED_LETTERS = 500_000_000
_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Step:
    """One move of one game."""

    seed: int
    number: int
    state: State
    move: Any
    after: State
    #: `state.to_data()` when the state was new.
    data: dict[str, Any]

    @property
    def where(self) -> str:
        return _place(self.seed, self.number)


@dataclass
class Checkup:
    """One check of a game: the random games that it looks at, and its notes so far."""

    game: Game
    seed: int
    games: int | None
    playouts: list[list[Step]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The position being looked at, for the message if the game raises.
    where: str = "at the start"

    def steps(self) -> Iterator[Step]:
        """Every step."""
        return self._visit(list(chain.from_iterable(self.playouts)))

    def some_steps(self) -> Iterator[Step]:
        """A few steps for the slower checks, with each kind of move among them, however rare."""
        return self._visit(self._chosen)

    def rated_steps(self) -> Iterator[Step]:
        """`some_steps`, or the first of them if the positions are large and have many moves."""
        left = self.max_rated // 5
        for step in self.some_steps():
            yield step
            if (left := left - len(step.state.legal_moves())) < 0:
                return

    @property
    def max_rated(self) -> int:
        """How many moves a check may have rated."""
        return _MAX_RATED_LETTERS // len(repr(self.playouts[0][-1].data))

    def rng(self, purpose: object) -> random.Random:
        return stream(self.seed, f"check {purpose}")

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Turn an exception in the game, or its use of a global generator, into a fault."""
        before = _global_generators()
        try:
            yield
        except Breach:
            _check_generators(before)
            raise
        except Exception as error:
            raise Breach(
                f"The game raised {_named(error)} ({self.where}): {error}",
                " ".join(getattr(error, "__notes__", ()))
                or "see the traceback above, which ends at the line that raised.",
            ) from error
        _check_generators(before)

    def _visit(self, steps: list[Step]) -> Iterator[Step]:
        for step in steps:
            self.where = step.where
            yield step

    @cached_property
    def _chosen(self) -> list[Step]:
        kinds: dict[str, list[Step]] = {}
        for step in shuffled(chain.from_iterable(self.playouts), self.rng("steps")):
            verb = "".join(filter(str.isalpha, str(step.move).partition(" ")[0]))
            kinds.setdefault(verb, []).append(step)
        mixed = (step for steps in zip_longest(*kinds.values()) for step in steps if step)
        return list(islice(mixed, _STEPS_PER_TEN_GAMES * max(1, (self.games or 0) // 10)))


def move_texts(state: State) -> list[str]:
    return [str(move) for move in state.legal_moves()]


def _place(seed: int, number: int) -> str:
    """Where something happened. `number` counts the moves made before."""
    return f"seed {seed}, move {number + 1}"


def play_out(checkup: Checkup) -> None:
    """Play the random games that the other checks look at."""
    for count in range(1, (checkup.games or _GAMES[-1]) + 1):
        checkup.playouts.append(_playout(checkup, checkup.seed + count - 1))
        moves = sum(map(len, checkup.playouts))
        if checkup.games is None and count in _GAMES and moves >= _ENOUGH_MOVES:
            return


def check_unchanged(state: State, data: dict[str, Any], method: str, where: str) -> None:
    """Raise if the state no longer holds this data."""
    if (now := state.to_data()) != data:
        raise Breach(
            f"A state mutates: {method} changed {differences(data, now)} in place ({where}). "
            "Replays and bots need every earlier state to stay as it was.",
            "hold tuples in place of lists, sets and dicts, and have apply return "
            "self.replace(...) with new values.",
        )


def _playout(checkup: Checkup, seed: int) -> list[Step]:
    checkup.where = f"seed {seed}, at the start"
    state = checkup.game.start(seed)
    if _is_over(state):
        raise Breach("The game is over before it starts.", "have setup set player to a seat.")
    steps, played = [], Referee("random", checkup.game.players, seed).run(state)
    for number in range(MAX_MOVES):
        where = checkup.where = _place(seed, number)
        data = state.to_data() if number < _MAX_STEPS_KEPT else None
        _check_moves(state, where)
        try:
            move, after = next(played)
        except PlayError as error:
            raise error.__cause__ or error from None
        if data is not None:
            check_unchanged(state, data, f"playing {brief(str(move))}", where)
            steps.append(Step(seed, number, state, move, after, data))
        if _is_over(after):
            return steps
        state = after
    raise Breach(
        f"The game never ends: random play is still going after {MAX_MOVES:,} moves (seed {seed}).",
        "end it by returning a state with player=None, at the latest after some number of turns.",
    )


def _is_over(state: State) -> bool:
    if state.is_over != (state.player is None):
        raise Breach(
            "The state has an is_over of its own, but bots and boards go on until player is None.",
            "leave is_over out, and end the game by returning a state with player=None.",
        )
    return state.is_over


def _check_moves(state: State, where: str) -> None:
    if state.player not in range(state.game.players):
        raise Breach(
            f"player is {brief(state.player)}, which is not a seat ({where}).",
            "seats count from 0. Use self.next_player, and None to end the game.",
        )
    moves: Any = state.legal_moves()
    if isinstance(moves, set | frozenset):
        raise Breach(
            "legal_moves returns a set, and a set's order changes from one run to the next.",
            "return sorted(moves).",
        )
    if not isinstance(moves, Sequence):
        raise Breach(f"legal_moves returns {brief(moves)} ({where}).", "return a list or a tuple.")
    if not moves:
        raise Breach(
            f"Seat {state.player} has no legal move, but the game is not over ({where}).",
            "offer a move such as 'pass', or end the game with player=None.",
        )


def _global_generators() -> dict[str, object]:
    found: dict[str, object] = {"random": random.getstate()}
    if numpy := sys.modules.get("numpy.random"):
        _, key, *rest = numpy.get_state()
        found["numpy.random"] = (key.tobytes(), rest)
    return found


def _check_generators(before: dict[str, object]) -> None:
    now = _global_generators()
    for name, was in before.items():
        if now[name] != was:
            raise Breach(
                f"The game uses global randomness, from the module {name}, so a seed or a "
                "record cannot give the same game again.",
                "use chance.roll(), chance.choice(...) and chance.shuffled(...) in setup and "
                "apply, and bw.Chance(rng) in redeal.",
            )


def _named(error: Exception) -> str:
    """The error's type, and the last of the game's own functions on the way to it."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not Path(frame.filename).is_relative_to(_PACKAGE) and frame.name.isidentifier():
            return f"{type(error).__name__} in {frame.name}"
    return type(error).__name__
