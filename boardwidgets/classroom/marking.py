"""Marking a class's answers to puzzles."""

import re
import warnings
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from pandas import DataFrame

from ..core import RecordError, brief
from ..core.files import FilePath, without_formulas
from ..matches.hand_ins import (
    DATE,
    TITLE,
    File,
    Tasks,
    UnclearLayout,
    by_student,
    is_download,
    list_skipped,
    newest,
    printable,
    unpacked,
)
from ..matches.match import begin
from ..matches.puzzles import Puzzle, Verdict, read_answer

_OWN_COLUMNS = ("student", "score", "notes")
# So many files may be one student's numbered tries. If a folder has only more, they are a class.
_MAX_TRIES = 5
_NO_NAME = re.compile(r"student|team|group|player|user|[ab]|[a-z]\d\d?")
_VERSION = re.compile(r"(?:[-_ ]+(?:(?:v|version|try) ?\d+|final|draft|late|old|copy)| ?\(\d+\))+$")


class _Answer(NamedTuple):
    puzzle: str
    verdict: Verdict
    is_finished: bool
    saved_at: str


def mark(puzzles: Puzzle | Sequence[Puzzle] | Mapping[str, Puzzle], folder: FilePath) -> DataFrame:
    """Check the records in a folder or a zip, and give a row for each student.

    It may be a learning platform's download, or hold a folder or a file for each student. The
    columns are `student`, one for each puzzle, `score` and `notes`. A file that is not used is
    named in a warning, and in `table.attrs["skipped"]`. Pass a dict to name the puzzles' columns.
    """
    named = _named(puzzles)
    if not is_download(folder):
        raise NotADirectoryError(f"There is no folder or zip {brief(str(folder), 200)} of answers.")
    answers: dict[File, _Answer] = {}
    with unpacked(folder) as download:
        skipped = download.skipped
        for file in download.files:
            try:
                answers[file] = _checked(file, named)
            except RecordError as error:
                skipped[file.name] = str(error)
        tasks = {file: answer.puzzle for file, answer in answers.items()}
        students = by_student(download, tasks, ".json")
    _check_apart(students, tasks)
    rows = []
    for student, files in students.items():
        marks, notes = [], []
        for name in named:
            given = {f: answers[f] for f in files if f in answers and answers[f].puzzle == name}
            verdict = _verdict_that_counts(given, skipped)
            marks.append(verdict.right)
            if not verdict:
                notes.append(f"{name}: {verdict.feedback}")
        notes += list_skipped({f.name: skipped[f.name] for f in files if f.name in skipped})
        rows.append([student, *marks, sum(marks), printable(" ".join(notes))])
    columns = ["student", *map(printable, named), "score", "notes"]
    table = without_formulas(DataFrame(rows, columns=columns))
    table.attrs["skipped"] = dict(sorted(skipped.items()))
    if skipped:
        warnings.warn("\n".join(list_skipped(table.attrs["skipped"])), stacklevel=2)
    return table


def _named(puzzles: Any) -> dict[str, Puzzle]:
    if isinstance(puzzles, Mapping):
        named = {str(name): puzzle for name, puzzle in puzzles.items()}
    else:
        listed = puzzles if isinstance(puzzles, list | tuple) else [puzzles]
        named = {f"puzzle {number}": puzzle for number, puzzle in enumerate(listed, 1)}
    if not named:
        raise ValueError("There is no puzzle to mark.")
    for name, puzzle in named.items():
        if not isinstance(puzzle, Puzzle):
            raise TypeError(f"{name} must be a bw.Puzzle, not {brief(puzzle)}.")
        if not puzzle.answers:
            raise ValueError(f"{name} is a handout. Mark with the puzzle that it was made from.")
        if name in _OWN_COLUMNS:
            raise ValueError(f"The table has its own column {name!r}. Rename that puzzle.")
    named = {name: puzzle._renewed() for name, puzzle in named.items()}
    for one, other in permutations(named, 2):
        if any(named[one]._tries(begin(start, (), None)) for start in named[other]._starts):
            raise ValueError(
                f"{one} and {other} have the same position, so a record does not say which it "
                "answers. Mark them from separate folders."
            )
    return named


def _checked(file: File, puzzles: Mapping[str, Puzzle]) -> _Answer:
    match, saved_at = read_answer(file.path, [puzzle.state.game for puzzle in puzzles.values()])
    for name, puzzle in puzzles.items():
        if tries := puzzle._tries(match):
            return _Answer(name, *puzzle._check_tries(tries), saved_at)
    raise RecordError("The record is not of a puzzle that is being marked.")


def _check_apart(students: Mapping[str, list[File]], tasks: Tasks) -> None:
    """Refuse two names that may be one student's, such as "ada_v1" and "ada_v2"."""
    done = {name: {tasks[f] for f in files if f in tasks} for name, files in students.items()}
    named = {name: _own_words(name) for name in students if done[name]}
    files = {name for name in named if any(_is_named(f, name) for f in students[name])}
    # A platform knows its students, so only the names that people gave are in doubt.
    given = {n for n in named if n in files or any(n in f.parts[:-1] for f in students[n])}
    plain = {name: _VERSION.sub("", name.casefold()) if name in given else name for name in named}
    is_numbered = len(set(named.values())) == 1 and len(named) > _MAX_TRIES
    for one, other in permutations(named, 2):
        is_alike = plain[one] == plain[other]
        # A folder for each student is the cure, so folders are held to no more than that.
        if (one in files or other in files) and not is_numbered and named[one] & named[other]:
            is_alike |= named[one] <= named[other] or done[one].isdisjoint(done[other])
        if is_alike:
            pair = f"{students[one][0].name} and {students[other][0].name}"
            raise UnclearLayout(f"{pair} may be of one student or of two.")


def _is_named(file: File, name: str) -> bool:
    """Whether only the name of the file, or of its zip, tells whose it is."""
    return f"/{name}.zip/" in f"/{file.name}" or (file.stem == name and name not in file.parts[:-1])


def _own_words(name: str) -> frozenset[str]:
    """The words of a name that may be a person's. If it has none, its first number."""
    text = re.sub(rf"{DATE}[\d\W_]*|(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    # A student's number, such as "s1001", is one word.
    words = re.findall(r"[^\W\d_]*\d{3,}|\b[a-z]\d+|[^\W\d_]+", text.replace("_", " "))
    own = [word for word in words if not (TITLE.fullmatch(word) or _NO_NAME.fullmatch(word))]
    return frozenset(own or re.findall(r"\d+", name)[:1] or [name])


def _verdict_that_counts(given: Mapping[File, _Answer], skipped: dict[str, str]) -> Verdict:
    """Of one student's answers to one puzzle. The others are added to `skipped`."""
    finished = [file for file, answer in given.items() if answer.is_finished] or list(given)
    verdicts = [given[file].verdict for file in newest(finished, lambda f: given[f].saved_at)]
    if len({verdict.right for verdict in verdicts}) != 1:
        # Or handing in every move would earn the mark.
        reason = f"It is one of {len(given)} answers that differ, and none is known to be newest."
        skipped |= dict.fromkeys((file.name for file in given), reason)
        return Verdict(False, "No answer counts.")
    for file, answer in given.items():
        if all(answer.verdict.moves != verdict.moves for verdict in verdicts):
            skipped[file.name] = f"It is {'an older' if answer.is_finished else 'no whole'} answer."
    return verdicts[0]
