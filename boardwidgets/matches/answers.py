"""A try at a puzzle: whether it is right, and what it scored."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from ..core import IllegalMove, Line, State, brief, choice, signed, stream

T = TypeVar("T")

#: A turn is taken never to end if it goes on for longer.
MAX_TURN_MOVES = 100
#: A static page holds a picture of each position that the tries lead to, up to so many.
MAX_POSITIONS = 1_000

Moves = tuple[str, ...]


class Attempt(NamedTuple):
    """Some moves of the solver's turn, and the position that they lead to."""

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


class _Transpositions(Generic[T]):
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
    waiting, positions = [Attempt.of(start)], 0
    while waiting:
        attempt = waiting.pop()
        positions += len(attempt.state.legal_moves())
        if positions > MAX_POSITIONS:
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


# Which attempts are right: those that were listed, or those that reach a goal.

Goal = Callable[[Any], object]

#: In all the answers together.
MAX_ANSWER_MOVES = 5_000
#: How many moves are made in search of all the turns that reach a goal.
MAX_SEARCHED_MOVES = 20_000
# Where that is not enough, so many random turns are tried as well.
_RANDOM_TURNS = 500


class Key:
    """The right answers. With a `goal`, they are too many to list and these are only examples."""

    def __init__(self, answers: Iterable[Attempt], goal: Goal | None = None) -> None:
        self.goal = goal
        self.answers: list[Attempt] = []
        self._right: _Transpositions[bool] = _Transpositions()
        for answer in answers:
            if not self._right.get(answer):
                self._right.add(answer, True)
                self.answers.append(answer)
        self.longest = max((len(answer.moves) for answer in self.answers), default=0)

    def at(self, start: State, goal: Goal | None) -> "Key":
        """The key for another copy or deal of the position, where fewer answers may work."""
        if goal:
            key = goal_key(start, goal)
            return key if key.answers else Key([], goal)
        answers = []
        for answer in self.answers:
            with suppress(IllegalMove):
                answers.append(Attempt.of(start, answer.moves))
        return Key(answers)

    def judge(self, attempt: Attempt) -> bool | None:
        """Whether the attempt, which had no verdict before its last move, is right by now.

        A wrong one goes on for as long as an answer might, so that its first move tells nothing.
        """
        if self.goal:
            return bool(self.goal(attempt.state)) if attempt.ends_turn else None
        if self._right.get(attempt):
            return True
        return False if attempt.ends_turn or len(attempt.moves) >= self.longest else None


def listed_key(start: State, answers: Any) -> Key:
    """The key of a list in which each item is a move or a list of moves."""
    is_many = isinstance(answers, Iterable) and not isinstance(answers, str)
    is_move = hasattr(answers, "_fields")
    written = [moves_in(one, start) for one in (answers if is_many and not is_move else [answers])]
    if not written or not all(written):
        raise ValueError("A puzzle needs a right answer, and an answer needs a move.")
    if sum(map(len, written)) > MAX_ANSWER_MOVES or max(map(len, written)) > MAX_TURN_MOVES:
        raise ValueError(
            f"The answers are too long: the limits are {MAX_TURN_MOVES} moves in one, and "
            f"{MAX_ANSWER_MOVES:,} in all."
        )
    attempts = []
    for number, moves in enumerate(written, 1):
        try:
            attempts.append(Attempt.of(start, moves))
        except IllegalMove as error:
            advice = ""
            if number > 1 and len(moves) == 1:
                advice = " Each item is a whole answer. One of several moves is [[first, second]]."
            raise IllegalMove(f"Answer {number} is illegal. {error}{advice}") from None
    return Key(attempts)


class _TooManyTurns(Exception):
    pass


def goal_key(start: State, goal: Goal) -> Key:
    """The key of all the turns that reach the goal. If they can be listed, it needs no goal."""
    cannot_miss: _Transpositions[bool] = _Transpositions()
    examples, searched = [], count(1)

    def search(attempt: Attempt) -> list[Attempt]:
        """The shortest continuations after which the goal cannot be missed."""
        if next(searched) > MAX_SEARCHED_MOVES or len(attempt.moves) > MAX_TURN_MOVES:
            raise _TooManyTurns
        found: list[Attempt] = []
        if (is_sure := cannot_miss.get(attempt)) is None:
            if not attempt.ends_turn:
                is_sure = True
                for longer in attempt.continuations():
                    answers = search(longer)
                    is_sure = is_sure and bool(answers) and answers[0] is longer
                    found += answers
            elif is_sure := bool(goal(attempt.state)):
                examples.append(attempt)
            cannot_miss.add(attempt, bool(is_sure))
        return [attempt] if is_sure else found

    try:
        # The start is no answer, even if every turn reaches the goal.
        answers = [each for first in Attempt.of(start).continuations() for each in search(first)]
    except _TooManyTurns:
        return Key(examples[:1] or _random_answer(start, goal), goal)
    if sum(len(answer.moves) for answer in answers) > MAX_ANSWER_MOVES:
        return Key(answers[:1], goal)
    return Key(answers)


def _random_answer(start: State, goal: Goal) -> list[Attempt]:
    """One answer, or none."""
    rng = stream(0, "goal")
    for _ in range(_RANDOM_TURNS):
        attempt = Attempt.of(start)
        while not attempt.ends_turn and len(attempt.moves) < MAX_TURN_MOVES:
            attempt = attempt.after(choice(attempt.state.legal_moves(), rng))
        if attempt.ends_turn and goal(attempt.state):
            return [attempt]
    return []


# What an attempt scored, and why. Only scores and ledgers are read, and they hold no secret.

RIGHT, WRONG = "Right.", "Not the answer."

_MAX_LINES = 8
_DIGITS = 6


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `Puzzle.check` gives. It is true if the try was right."""

    right: bool
    #: What the try scored and why, or why it could not be judged.
    feedback: str
    #: The moves that were judged, as the game spells them.
    moves: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return f"<{self.feedback}>"


def quoted(attempt: Attempt) -> str:
    return ", then ".join(f"“{move}”" for move in attempt.moves)


def scored(attempt: Attempt) -> str:
    """The end of a sentence on the moves, such as: scores +5: Parlor +3; a door +2."""
    start, end, seat = attempt.start, attempt.state, attempt.seat
    changes = [round(b - a, _DIGITS) for a, b in zip(start.scores(), end.scores(), strict=True)]
    words = f"scores {signed(changes[seat]) if changes[seat] else 'no points'}"
    if type(start).ledger is not State.ledger and (lines := _changed_lines(attempt)):
        listed = [f"{line.label} {signed(line.points)}" for line in lines]
        if len(listed) > _MAX_LINES:
            listed[_MAX_LINES:] = [f"and {len(listed) - _MAX_LINES} more"]
        words += f": {'; '.join(listed)}"
    words += "."
    for other, change in enumerate(changes):
        if change and other != seat:
            words += f" Seat {other} gets {signed(change)}."
    if end.is_over:
        win = "a win" if len(end.winners()) == 1 else "a shared win"
        words += f" The game ends in {win if seat in end.winners() else 'a loss'}."
    return words


def _changed_lines(attempt: Attempt) -> list[Line]:
    """Each line of the solver's ledger that is new, changed or gone, with the difference."""
    changes: dict[str, Line] = {}
    for line in attempt.start.ledger(attempt.seat):
        known = changes[line.id].points if line.id in changes else 0
        changes[line.id] = Line("", f"{line.label} (no longer)", known - line.points)
    for line in attempt.state.ledger(attempt.seat):
        known = changes[line.id].points if line.id in changes else 0
        changes[line.id] = Line("", line.label, known + line.points)
    return [line for line in changes.values() if round(line.points, _DIGITS)]
