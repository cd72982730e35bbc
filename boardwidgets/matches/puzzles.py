"""A position, a task and its right answers, for any game."""

import json
import re
import sys
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from datetime import UTC, datetime
from functools import cached_property, reduce
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..core import Game, IllegalMove, RecordError, State, brief, schema, stream
from ..core.errors import MAX_ERROR_LENGTH, shortened
from ..core.expansions import MissingParts, parts_of
from ..core.files import (
    PUZZLE,
    RECORD,
    FilePath,
    json_text,
    naming,
    read_file,
    warn_of_other_rules,
    write_atomically,
)
from ..core.schema import anything, boolean, fields, list_of, optional, text, whole
from ..core.state import without_secrets
from . import records
from .answers import (
    MAX_ANSWER_MOVES,
    MAX_TURN_MOVES,
    RIGHT,
    WRONG,
    Attempt,
    Goal,
    Key,
    Moves,
    goal_key,
    has_few_tries,
    listed_key,
    moves_in,
    quoted,
    scored,
)
from .answers import Verdict as Verdict
from .match import Match

# The tries in a match that a student played or saved.

#: The comment with which a board marks the answer, when the solver gives up.
SHOWN = "This is the answer."


class Try(NamedTuple):
    """A line of a match, from the puzzle's position on."""

    #: The position as the student had it. A handout has its own hidden cards and dice.
    start: State
    moves: Moves
    was_shown: bool


def _without_clues(state: State) -> State:
    """The position as a puzzle shows it. Only the sandbox has something to take away."""
    return state._without_clues() if hasattr(state, "_without_clues") else state


def _is_same(one: State, other: State) -> bool:
    """Running a game's cell again makes new classes, whose states equal none of the old."""
    if (one.turn, one.player, one.luck) != (other.turn, other.player, other.luck):
        return False
    return one == other or (_as_data(one) or one) == _as_data(other)


def _as_data(state: State) -> tuple[object, ...] | None:
    try:
        return type(state.game).__name__, state.game.to_rules(), state.to_data()
    except TypeError:  # It holds a value that no file can.
        return None


def _with_newest_classes(state: State) -> State:
    """The position as its game would make it now, if the game's cell has been run again."""
    cls = type(state.game)
    if cls.__module__.startswith("boardwidgets.games."):
        return state
    newest = getattr(sys.modules.get(cls.__module__), cls.__qualname__, cls)
    try:
        rebuilt: State = newest.from_rules(state.game.to_rules()).from_data(state.to_data())
    except Exception:  # The game may be the user's, and raise anything.
        return state
    return rebuilt if rebuilt != state and _is_same(rebuilt, state) else state


def answer_name(title: str, state: State, task: str) -> str:
    """What a saved answer is called. Its code differs for each handout."""
    code = zlib.crc32(json.dumps([task, _as_data(state)]).encode()) % 0x10000
    plain = re.sub(r"[^\w-]+", "-", title or type(state.game).__name__.lower())
    return f"{plain}-answer-{code:04x}.json"


def answer_text(match: Match) -> str:
    """The record, with the time, so that the newest of two saves can count."""
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    return records.text_of({**records.to_record(match), "saved": now})


def read_answer(path: FilePath, games: Iterable[Game]) -> tuple[Match, str]:
    """The record of one of these games, and when a handout saved it, if one did.

    Any fault is a `RecordError`, without the path.
    """
    try:
        # Opening a pipe would wait for ever.
        if not Path(path).expanduser().is_file():
            raise RecordError("There is no such file.")
        data = read_file(path, RECORD, records.MAX_BYTES)
    except OSError as error:
        raise RecordError(f"The file cannot be read: {error.strerror}.") from None
    refusal = RecordError(f"The record is of another game, {brief(data.get('game'))}.")
    for game in games:
        if type(game).__name__ == data.get("game"):
            try:
                return records.from_record(data, game, rescore=True), str(data.get("saved") or "")
            except MissingParts as missing:
                refusal = missing  # Another puzzle's game may have them.
    raise refusal


# The puzzle, and its file. docs/puzzles.md describes the format.

VERSION = 1

_TEXTS = ("task", "hint", "explanation")
_ANSWER = list_of(text, max_length=MAX_TURN_MOVES, each="move")
_PUZZLE = fields(
    {
        "position": anything,
        **dict.fromkeys(_TEXTS, text),
        "answers": optional(list_of(_ANSWER, max_length=MAX_ANSWER_MOVES, each="answer")),
        "length": optional(whole(1, MAX_TURN_MOVES)),
        "lucky": boolean,
        "scores": anything,
    },
    defaults={"length": None, "lucky": False, "scores": None},
    ignore_others=True,
)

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
        self._state = _without_clues(state)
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
        game = self._state.game
        data = {
            "format": PUZZLE.tag,
            "version": VERSION,
            "game": type(game).__name__,
            "rules": game.to_rules(),
            "position": self._state.to_data(),
            **{name: _checked_text(name, getattr(self, name)) for name in _TEXTS},
            "answers": self.answers,
            "length": self._length,
            "lucky": self._is_lucky(),
            **({"scores": self._scores()} if parts_of(game) else {}),
        }
        write_atomically(path, json_text(data, "puzzle", records.MAX_BYTES))

    def __repr__(self) -> str:
        kind, game = "Puzzle" if self._key else "Handout", type(self._state.game).__name__
        return f"<{kind} of {game} for seat {self._state.player}: {shortened(self.task, 80)}>"

    def _scores(self) -> list[list[float]]:
        """At the start and after the first answer. They show if an expansion has been edited."""
        end = reduce(type(self._state).play, self.answers[0] if self.answers else (), self._state)
        return [[round(score, 6) for score in state.scores()] for state in (self._state, end)]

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
        return self._at(_with_newest_classes(self._state))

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
        """Each line that passes through the puzzle's position or its handout's, the main first."""
        tree = match._tree
        for origin in tree.nodes:
            start = _without_clues(origin.state)
            if any(_is_same(start, known) for known in self._starts):
                break
        else:
            return []
        paths = (tree.follow(line).path[origin.step :] for line in range(len(tree.ends)))
        return [
            Try(start, tuple(str(n.move) for n in path[1:]), SHOWN in map(tree.comments.get, path))
            for path in paths
            if path and path[0] is origin
        ]

    def _check_file(self, path: FilePath) -> Verdict:
        try:
            return self._check_match(read_answer(path, [self._state.game])[0])
        except RecordError as error:
            return Verdict(False, f"{path}: {error}")

    def _check_match(self, match: Match) -> Verdict:
        if tries := self._tries(match):
            # Unlike a file, a match may have been played before the game's cell was run again.
            start = _with_newest_classes(tries[0].start)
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
    with naming(path):
        data = read_file(path, PUZZLE, records.MAX_BYTES)
        schema.check_version(data, VERSION, "puzzle")
        stored = schema.read(_PUZZLE, data, "puzzle")
        rules = records.read_game(data, game, "puzzle")
        # The game may be the user's, and raise anything.
        try:
            state = rules.from_data(stored["position"])
        except RecordError:
            raise
        except Exception as error:
            cause = brief(error, MAX_ERROR_LENGTH)
            raise RecordError(f"The puzzle is damaged: its position is refused. {cause}") from error
        answers = _NO_ANSWER if stored["answers"] is None else list(map(list, stored["answers"]))
        try:
            texts = {name: stored[name] for name in _TEXTS}
            puzzle = Puzzle(state, answers=answers, **texts)
        except Exception as error:
            fault = shortened(str(error), MAX_ERROR_LENGTH)
            raise RecordError(f"The puzzle is damaged. {fault}") from error
        if parts_of(rules) and stored["scores"] not in (None, now := puzzle._scores()):
            raise RecordError(
                f"The puzzle had the scores {brief(stored['scores'])}, and now has {now}. Has "
                f"{records.whose_code(rules)} changed since it was saved?"
            )
    warn_of_other_rules(path, rules, game)
    puzzle._title = Path(path).stem
    puzzle._length, puzzle._was_lucky = stored["length"], stored["lucky"]
    return puzzle


def _key(state: State, answers: Any, goal: Goal | None) -> Key | None:
    if (answers is None) == (goal is None):
        raise ValueError("A puzzle needs a right answer: give either answers= or goal=.")
    if goal is None:
        return None if answers is _NO_ANSWER else listed_key(state, answers)
    if not callable(goal):
        raise TypeError(f"goal is a function of the position after the turn, not {brief(goal)}.")
    key = goal_key(state, goal)
    if key.answers:
        return key
    if not key.goal:
        raise ValueError("The puzzle has no right answer: no turn reaches the goal.")
    raise ValueError(
        "No right answer was found: none of the turns tried reaches the goal, and there are too "
        "many to try them all. Start later in the turn, or give answers=."
    )


def _checked_text(name: str, text: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} is text, not {brief(text)}.")
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"{name} is too long: the limit is {MAX_TEXT_LENGTH:,} characters.")
    return text
