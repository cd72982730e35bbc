"""Which attempts are right: those that were listed, or those that reach a goal."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from ..core import IllegalMove, State, choice, stream
from .attempts import MAX_TURN_MOVES, Attempt, Transpositions, moves_in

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
        self._right: Transpositions[bool] = Transpositions()
        for answer in answers:
            if not self._right.get(answer):
                self._right.add(answer, True)
                self.answers.append(answer)
        self.longest = max((len(answer.moves) for answer in self.answers), default=0)

    def at(self, start: State, goal: Goal | None) -> "Key":
        """The key for another copy or deal of the position, where fewer answers may work."""
        if goal:
            with suppress(_NoAnswer):
                return goal_key(start, goal)
            return Key([], goal)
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
    return Key(_played(start, written, number) for number in range(len(written)))


def _played(start: State, written: Sequence[list[Any]], number: int) -> Attempt:
    try:
        return Attempt.of(start, written[number])
    except IllegalMove as error:
        advice = ""
        if number and len(written[number]) == 1:
            advice = " Each item is a whole answer. One of several moves is [[first, second]]."
        raise IllegalMove(f"Answer {number + 1} is illegal. {error}{advice}") from None


def goal_key(start: State, goal: Goal) -> Key:
    """The key of all the turns that reach the goal. If they can be listed, it needs no goal."""
    search = _GoalSearch(goal)
    try:
        # The start is no answer, even if every turn reaches the goal.
        answers = [a for first in Attempt.of(start).continuations() for a in search.answers(first)]
    except _TooManyTurns:
        return Key([search.example or _random_answer(start, goal)], goal)
    if not answers:
        raise _NoAnswer("The puzzle has no right answer: no turn reaches the goal.")
    if sum(len(answer.moves) for answer in answers) > MAX_ANSWER_MOVES:
        return Key(answers[:1], goal)
    return Key(answers)


class _NoAnswer(ValueError):
    pass


class _TooManyTurns(Exception):
    pass


class _GoalSearch:
    """A depth-first search of one turn."""

    def __init__(self, goal: Goal) -> None:
        self.example: Attempt | None = None
        self._goal = goal
        self._moves_left = MAX_SEARCHED_MOVES
        self._cannot_miss: Transpositions[bool] = Transpositions()

    def answers(self, attempt: Attempt) -> list[Attempt]:
        """The shortest continuations after which the goal cannot be missed."""
        self._moves_left -= 1
        if self._moves_left < 0 or len(attempt.moves) > MAX_TURN_MOVES:
            raise _TooManyTurns
        found: list[Attempt] = []
        if (is_sure := self._cannot_miss.get(attempt)) is None:
            if not attempt.ends_turn:
                is_sure = True
                for longer in attempt.continuations():
                    answers = self.answers(longer)
                    is_sure = is_sure and bool(answers) and answers[0] is longer
                    found += answers
            elif is_sure := bool(self._goal(attempt.state)):
                self.example = self.example or attempt
            self._cannot_miss.add(attempt, bool(is_sure))
        return [attempt] if is_sure else found


def _random_answer(start: State, goal: Goal) -> Attempt:
    rng = stream(0, "goal")
    for _ in range(_RANDOM_TURNS):
        attempt = Attempt.of(start)
        while not attempt.ends_turn and len(attempt.moves) < MAX_TURN_MOVES:
            attempt = attempt.after(choice(attempt.state.legal_moves(), rng))
        if attempt.ends_turn and goal(attempt.state):
            return attempt
    raise _NoAnswer(
        "No right answer was found: none of the turns tried reaches the goal, and there are too "
        "many to try them all. Start later in the turn, or give answers=."
    )
