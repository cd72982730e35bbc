"""The random games that all checks look at, and the faults that show while playing them."""

import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from ..core import Game, State, brief, choice, shuffled, stream
from ..matches.table import MAX_MOVES
from .differences import differences
from .report import Breach

_GAMES = range(3, 31)
_ENOUGH_MOVES = 700
_MAX_STEPS_KEPT = 1000
_STEPS_PER_TEN_GAMES = 48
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
    state, rng = checkup.game.start(seed), checkup.rng(seed)
    if _is_over(state):
        raise Breach("The game is over before it starts.", "have setup set player to a seat.")
    steps = []
    for number in range(MAX_MOVES):
        where = checkup.where = _place(seed, number)
        data = state.to_data() if number < _MAX_STEPS_KEPT else None
        move = choice(_legal_moves(state, where), rng)
        after = state.advance(move)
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


def _legal_moves(state: State, where: str) -> Sequence[Any]:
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
    return moves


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
