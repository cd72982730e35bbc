"""Some moves of the solver's turn, and the position that they lead to."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from ..core import IllegalMove, State, brief

T = TypeVar("T")

#: A turn is taken never to end if it goes on for longer.
MAX_TURN_MOVES = 100
#: A static page holds a picture of each position that the tries lead to, up to so many.
MAX_POSITIONS = 1_000

Moves = tuple[str, ...]


class Attempt(NamedTuple):
    start: State
    #: As the game itself spells them.
    moves: Moves
    state: State

    @classmethod
    def of(cls, start: State, moves: Iterable[Any] = ()) -> "Attempt":
        """Raises `IllegalMove`, also for a move that comes after the turn."""
        attempt = cls(start, (), start)
        for move in moves:
            attempt = attempt.then(move)
        return attempt

    @property
    def seat(self) -> int:
        return self.start.player or 0

    @property
    def ends_turn(self) -> bool:
        return self.state.player != self.start.player or self.state.turn != self.start.turn

    @property
    def points(self) -> float:
        """What the moves have added to the solver's score."""
        return self.state.scores()[self.seat] - self.start.scores()[self.seat]

    def then(self, move: Any) -> "Attempt":
        # The game is not asked, since its refusal might name a card of the next seat.
        if self.ends_turn:
            raise IllegalMove(
                f"Cannot play {brief(str(move))}: the turn ends with {brief(self.moves[-1])}."
            )
        return self.after(self.state.find_move(move))

    def after(self, legal: Any) -> "Attempt":
        """`then` without the checks, for a move taken from `legal_moves()`."""
        return Attempt(self.start, (*self.moves, str(legal)), self.state.advance(legal))

    def continuations(self) -> Iterator["Attempt"]:
        return map(self.after, self.state.legal_moves())


class Transpositions(Generic[T]):
    """A value for each attempt. Two are one if the same moves lead to the same position."""

    def __init__(self) -> None:
        # States need not be hashable.
        self._known: dict[Moves, list[tuple[State, T]]] = {}

    def get(self, attempt: Attempt) -> T | None:
        alike = self._known.get(tuple(sorted(attempt.moves)), ())
        return next((value for state, value in alike if state == attempt.state), None)

    def add(self, attempt: Attempt, value: T) -> None:
        self._known.setdefault(tuple(sorted(attempt.moves)), []).append((attempt.state, value))


def has_few_tries(start: State) -> bool:
    """Whether all the ways to play the turn lead to at most `MAX_POSITIONS` positions."""
    waiting, count = [Attempt.of(start)], 0
    while waiting:
        attempt = waiting.pop()
        count += len(attempt.state.legal_moves())
        if count > MAX_POSITIONS:
            return False
        waiting += [longer for longer in attempt.continuations() if not longer.ends_turn]
    return True


def moves_in(written: Any, start: State) -> list[Any]:
    """The moves of one move, or of a list. A game's own moves may be tuples."""
    if type(written) is tuple:
        with suppress(IllegalMove):
            return [start.find_move(written)]
        return list(written)
    return written if isinstance(written, list) else [written]
