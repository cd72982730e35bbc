"""A position, a task and its right answers."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

from ..core import Game, IllegalMove, RecordError, State, brief, stream
from ..core.errors import MAX_ERROR_LENGTH, shortened
from ..core.files import FilePath
from ..core.formats import warn_of_other_rules
from ..core.posing import posed
from ..core.secrecy import without_secrets
from ..matches import Match
from . import storage
from .attempts import Attempt, moves_in
from .feedback import RIGHT, WRONG, Verdict, quoted, scored
from .handed_in import Try, read_answer, tries_in
from .keys import Goal, Key, goal_key, listed_key

MAX_TEXT_LENGTH = 2_000

# An answer is taken to need no luck if it can be played on so many other deals.
_REDEALS = 24
_NO_ANSWER = object()


class Judged(NamedTuple):
    #: The moves up to the verdict.
    attempt: Attempt
    #: `None` while the attempt is unfinished.
    right: bool | None


class Puzzle:
    """A task for the seat to decide, to be done within its turn. Show it with `bw.Board`.

    Args:
        state: The position.
        task: What to do, in words.
        answers: The right answers. Each is a move, or a list of moves. An answer may stop before
            the turn does, and is then right however the turn goes on.
        goal: In place of `answers`, a function that says whether the position after the turn is
            right.
        hint: What the board's Hint button says.
        explanation: What is said after a right answer, or when the solver gives up.
    """

    def __init__(
        self,
        state: State,
        task: str,
        answers: Any = None,
        *,
        goal: Goal | None = None,
        hint: str | None = None,
        explanation: str | None = None,
    ) -> None:
        if not isinstance(state, State):
            raise TypeError(f"This takes a state, such as match.states[40], not {brief(state)}.")
        if state.is_over:
            raise ValueError("The game is over in this position, so there is no turn to find.")
        self._state = posed(state)
        self.task = _checked_text("task", task)
        self.hint = _checked_text("hint", "" if hint is None else hint)
        self.explanation = _checked_text("explanation", "" if explanation is None else explanation)
        if not task.strip():
            raise ValueError("task is empty. Say what the solver is to do.")
        self._key = _key(self._state, answers, goal)

    @property
    def state(self) -> State:
        """The position, in which the solver is to decide."""
        return self._state

    @property
    def answers(self) -> tuple[tuple[str, ...], ...] | None:
        """The moves of each right answer, or `None` in a handout.

        Of a goal that too many turns reach to list them, it holds one example.
        """
        return tuple(answer.moves for answer in self._key.answers) if self._key else None

    def check(self, answer: Any) -> Verdict:
        """Judge a move, a list of moves, a match, a board, or the path of a record.

        The result is true or false, and has `.feedback`. A bad answer never raises. Of several
        tries in a match, the first that was finished counts.
        """
        if not self._key:
            raise ValueError("This is a handout. Only the puzzle that it was made from can check.")
        if isinstance(match := getattr(answer, "match", answer), Match):
            return self._check_match(match)
        if isinstance(answer, PathLike):
            return self._check_file(answer)
        moves = moves_in(answer, self._state)
        try:
            whole = Attempt.of(self._state, moves)
        except IllegalMove as error:
            if isinstance(answer, str) and answer.lower().endswith(".json"):
                return self._check_file(answer)
            return Verdict(False, str(error))
        return self._verdict(Judged(whole, judge(self, whole.moves).right))

    def handout(self) -> "Puzzle":
        """The puzzle for students: with no answer or explanation, and hidden cards dealt again.

        Its board lets them play and save an answer, which this puzzle can check.
        """
        if not self._key:
            return self
        dealt = without_secrets(self._state, self._state.player, "a handout")
        rng = stream(0, "handout")
        deals = [self._state.redeal(self._state.player or 0, rng) for _ in range(_REDEALS)]
        for answer in self._key.answers:
            # The first move cannot depend on a secret.
            for deal in (dealt, *deals) if len(answer.moves) > 1 else ():
                try:
                    Attempt.of(deal, answer.moves)
                except IllegalMove:
                    raise ValueError(
                        f"The answer {brief(list(answer.moves), 200)} depends on chance or on a "
                        "hidden card, which a handout does not hold. End the answer before that."
                    ) from None
        return Puzzle(dealt, self.task, _NO_ANSWER, hint=self.hint)

    def save(self, path: FilePath) -> None:
        """Write the puzzle, which `bw.load_puzzle` opens. For students, save its `handout()`."""
        if self._key and self._key.goal:
            raise ValueError(
                "A file cannot hold a function, and this goal has too many turns to list. "
                "Start later in the turn, or give answers=."
            )
        task, hint, explanation = (
            _checked_text(name, getattr(self, name)) for name in ("task", "hint", "explanation")
        )
        storage.write(storage.Stored(self._state, task, hint, explanation, self.answers), path)

    def __repr__(self) -> str:
        kind, game = "Puzzle" if self._key else "Handout", type(self._state.game).__name__
        return f"<{kind} of {game} for seat {self._state.player}: {shortened(self.task, 80)}>"

    @cached_property
    def _starts(self) -> list[State]:
        """The position as it is here, and as it is in a handout."""
        try:
            return [self._state, without_secrets(self._state, self._state.player, "a handout")]
        except ValueError:
            return [self._state]

    def _check_file(self, path: FilePath) -> Verdict:
        try:
            return self._check_match(read_answer(path, [self._state.game]))
        except RecordError as error:
            return Verdict(False, f"{path}: {error}")

    def _check_match(self, match: Match) -> Verdict:
        tries = tries_at(self, match)
        if not tries:
            return Verdict(False, "That match is not of this puzzle's position.")
        for moves, was_shown in tries:
            if was_shown:
                return Verdict(False, "The answer was shown before a try was finished.")
            try:
                judged = judge(self, moves)
            except IllegalMove:
                # It may follow a card that only the handout dealt, and the error name the true one.
                why = "It depends on chance or a hidden card, or the puzzle does not allow it."
                return Verdict(False, f"{WRONG} {why}")
            if judged.right is not None:
                others = f" The first finished try counts, of {len(tries)}."
                return self._verdict(judged, others if len(tries) > 1 else "")
        return self._verdict(judge(self, tries[0].moves))

    def _verdict(self, judged: Judged, note: str = "") -> Verdict:
        attempt, right = judged
        moves = quoted(attempt)
        if right is None:
            words = f"The turn is not finished after {moves}." if moves else "No move was made."
        elif right:
            words = f"{RIGHT} {moves} {scored(attempt)} {self.explanation}".rstrip()
        else:
            words = f"{WRONG} {moves} {scored(attempt)}"
        return Verdict(bool(right), words + note, attempt.moves)


def judge(puzzle: Puzzle, moves: Sequence[Any]) -> Judged:
    """Play the moves until there is a verdict or the turn ends. A handout gives no verdict."""
    attempt, right = Attempt.of(puzzle.state), None
    for move in moves:
        attempt = attempt.then(move)
        right = puzzle._key.judge(attempt) if puzzle._key else None
        if right is not None or attempt.ends_turn:
            break
    return Judged(attempt, right)


def tries_at(puzzle: Puzzle, match: Match) -> list[Try]:
    """The match's tries at the puzzle or at its handout. A match of another position has none."""
    return tries_in(match, puzzle._starts)


def load_puzzle(path: FilePath, game: type[Game] | Game | None = None) -> Puzzle:
    """Open a puzzle or a handout, and check its answers. Pass the class of a game of your own."""
    try:
        puzzle = _from_stored(storage.read(path, game))
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from error.__cause__
    warn_of_other_rules(path, puzzle.state.game, game)
    return puzzle


def _from_stored(stored: storage.Stored) -> Puzzle:
    state, task, hint, explanation, answers = stored
    listed = _NO_ANSWER if answers is None else [list(moves) for moves in answers]
    try:
        return Puzzle(state, task, listed, hint=hint, explanation=explanation)
    except Exception as error:  # The game may be the user's, and raise anything.
        fault = shortened(str(error), MAX_ERROR_LENGTH)
        raise RecordError(f"The puzzle is damaged. {fault}") from error


def _key(state: State, answers: Any, goal: Goal | None) -> Key | None:
    if (answers is None) == (goal is None):
        raise ValueError("A puzzle needs a right answer: give either answers= or goal=.")
    if goal is None:
        return None if answers is _NO_ANSWER else listed_key(state, answers)
    if not callable(goal):
        raise TypeError(f"goal is a function of the position after the turn, not {brief(goal)}.")
    return goal_key(state, goal)


def _checked_text(name: str, text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} is text, not {brief(text)}.")
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"{name} is too long: the limit is {MAX_TEXT_LENGTH:,} characters.")
    return text
