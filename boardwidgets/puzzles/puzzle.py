"""A position, a task and its right answers."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..core import Game, IllegalMove, RecordError, State, brief, stream
from ..core.errors import MAX_ERROR_LENGTH, shortened
from ..core.files import FilePath
from ..core.formats import warn_of_other_rules
from ..core.secrecy import without_secrets
from ..matches import Match
from . import storage
from .attempts import Attempt, has_few_tries, moves_in
from .feedback import RIGHT, WRONG, Verdict, quoted, scored
from .handed_in import Try, read_answer, tries_in, with_newest_classes, without_clues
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
        self._state = without_clues(state)
        self.task = _checked_text("task", task)
        self.hint = _checked_text("hint", "" if hint is None else hint)
        self.explanation = _checked_text("explanation", "" if explanation is None else explanation)
        if not task.strip():
            raise ValueError("task is empty. Say what the solver is to do.")
        self._key, self._goal = _key(self._state, answers, goal), goal
        #: The name of the file that it was loaded from, if any.
        self._title = ""
        #: In a handout whose turn is too large to ask for whole, how many moves it asks for.
        self._length: int | None = None
        #: In a loaded puzzle, whether its lost goal had other answers on the handout's deal.
        self._was_lucky = False
        #: This puzzle on other deals, or with newer classes.
        self._copies: list[Puzzle] = []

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
        puzzle = self._renewed()
        if isinstance(match := getattr(answer, "match", answer), Match):
            return puzzle._check_match(match)
        if isinstance(answer, PathLike):
            return puzzle._check_file(answer)
        try:
            whole = Attempt.of(puzzle.state, moves_in(answer, puzzle.state))
        except IllegalMove as error:
            if isinstance(answer, str) and answer.lower().endswith(".json"):
                return puzzle._check_file(answer)
            return Verdict(False, str(error))
        return self._verdict(Judged(whole, puzzle._judge(whole.moves).right))

    def handout(self) -> "Puzzle":
        """The puzzle for students: with no answer or explanation, and hidden cards dealt again.

        Its board lets them play and save an answer, which this puzzle can check.
        """
        if not self._key:
            return self
        if (renewed := self._renewed()) is not self:
            return renewed.handout()
        if self._is_lucky():
            raise ValueError(
                "The goal depends on chance or on a hidden card, and a handout deals those again. "
                "Set a goal that the solver's own moves decide, or give answers=."
            )
        dealt, rng = self._dealt(), stream(0, "handout")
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
        handout = Puzzle(dealt, self.task, _NO_ANSWER, hint=self.hint)
        # The length of an answer is a clue, so it is told only where it is needed.
        if not self._key.goal and not has_few_tries(dealt):
            handout._length = self._key.longest
        return handout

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
        stored = storage.Stored(
            self._state, task, hint, explanation, self.answers, self._length, self._is_lucky()
        )
        storage.write(stored, path)

    def __repr__(self) -> str:
        kind, game = "Puzzle" if self._key else "Handout", type(self._state.game).__name__
        return f"<{kind} of {game} for seat {self._state.player}: {shortened(self.task, 80)}>"

    def _dealt(self) -> State:
        """The position of its handout."""
        return without_secrets(self._state, self._state.player, "a handout")

    @cached_property
    def _starts(self) -> list[State]:
        """The positions from which an answer may have been played."""
        starts = [self._state]
        with suppress(ValueError):  # The game can have no handout.
            starts.append(self._dealt())
        return starts

    def _renewed(self) -> "Puzzle":
        """The puzzle with its game's newest classes, which a notebook's cell may have replaced."""
        return self._at(with_newest_classes(self._state))

    def _at(self, start: State) -> "Puzzle":
        """The puzzle as it is judged from another copy, or another deal, of its position."""
        for known in (self, *self._copies):
            if known._state == start:
                return known
        other = copy(self)
        other._state = start
        vars(other).pop("_starts", None)
        if self._key:
            other._key = self._key.at(start, self._goal)
        self._copies.append(other)
        return other

    def _is_lucky(self) -> bool:
        """Whether the goal has other answers on the handout's deal than on the true one."""
        if not self._goal:
            return self._was_lucky
        dealt = self._at(self._starts[-1])
        if self._key and self._key.goal:
            # The goal itself will judge what the student saw, so it need only be in reach.
            return not dealt.answers
        try:
            return not all(
                other._judge(moves).right
                for one, other in ((self, dealt), (dealt, self))
                for moves in one.answers or ()
            )
        except IllegalMove:
            return True

    def _judge(self, moves: Sequence[Any]) -> Judged:
        """Play the moves until there is a verdict or the turn ends. A handout gives no verdict."""
        attempt, right = Attempt.of(self._state), None
        for move in moves:
            attempt = attempt.then(move)
            right = self._key.judge(attempt) if self._key else None
            if right is not None or attempt.ends_turn:
                break
        return Judged(attempt, right)

    def _tries(self, match: Match) -> list[Try]:
        """The match's tries at the puzzle or its handout. A match of another position has none."""
        return tries_in(match, self._starts)

    def _check_file(self, path: FilePath) -> Verdict:
        try:
            return self._check_match(read_answer(path, [self._state.game])[0])
        except RecordError as error:
            return Verdict(False, f"{path}: {error}")

    def _check_match(self, match: Match) -> Verdict:
        if tries := self._tries(match):
            # Unlike a file, a match may have been played before the game's cell was run again.
            start = with_newest_classes(tries[0].start)
            return self._check_tries([each._replace(start=start) for each in tries])[0]
        return Verdict(False, "That match is not of this puzzle's position.")

    def _check_tries(self, tries: Sequence[Try]) -> tuple[Verdict, bool]:
        """The verdict on the deal that the student saw, and whether any try was finished."""
        seen = self._at(tries[0].start)
        for _, moves, was_shown in tries:
            if was_shown:
                return Verdict(False, "The answer was shown before a try was finished."), True
            try:
                judged = seen._judge(moves)
            except IllegalMove as error:
                return Verdict(False, f"{WRONG} {error}"), True
            if judged.right is not None:
                others = f" The first finished try counts, of {len(tries)}."
                return self._verdict(judged, others if len(tries) > 1 else ""), True
        return self._verdict(seen._judge(tries[0].moves)), False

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


def load_puzzle(path: FilePath, game: type[Game] | Game | None = None) -> Puzzle:
    """Open a puzzle or a handout, and check its answers. Pass the class of a game of your own."""
    try:
        puzzle = _from_stored(storage.read(path, game))
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from error.__cause__
    warn_of_other_rules(path, puzzle.state.game, game)
    puzzle._title = Path(path).stem
    return puzzle


def _from_stored(stored: storage.Stored) -> Puzzle:
    state, task, hint, explanation, answers, length, lucky = stored
    listed = _NO_ANSWER if answers is None else [list(moves) for moves in answers]
    try:
        puzzle = Puzzle(state, task, listed, hint=hint, explanation=explanation)
    except Exception as error:  # The game may be the user's, and raise anything.
        fault = shortened(str(error), MAX_ERROR_LENGTH)
        raise RecordError(f"The puzzle is damaged. {fault}") from error
    puzzle._length, puzzle._was_lucky = length, lucky
    return puzzle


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
