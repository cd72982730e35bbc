"""Marking a folder of answers to puzzles."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

from pandas import DataFrame

from ...core import RecordError, brief
from ...core.files import FilePath, as_cell
from ...matches.playing import begin
from ...puzzles import Puzzle, Verdict
from ...puzzles.handed_in import read_answer
from ...puzzles.puzzle import tries_at
from .folder import file_names, list_skipped

_OWN_COLUMNS = ("student", "score", "notes")
# What macOS adds to a zip archive.
_NOT_A_STUDENT = "__MACOSX"


class _Answer(NamedTuple):
    file: str
    verdict: Verdict


def mark(puzzles: Puzzle | Sequence[Puzzle] | Mapping[str, Puzzle], folder: FilePath) -> DataFrame:
    """Check the records in a folder, and give a row for each student.

    A student is a subfolder, or a file's name. The columns are `student`, one for each puzzle,
    `score` and `notes`. A file that cannot be used is named in a warning, and in
    `table.attrs["skipped"]`. Pass a dict to name the puzzles' columns.
    """
    named, root = _named(puzzles), Path(folder).expanduser()
    if not root.is_dir():
        raise NotADirectoryError(f"There is no folder {brief(str(folder), 200)} of answers.")
    answers: dict[str, dict[str, list[_Answer]]] = {
        path.name: defaultdict(list)
        for path in root.iterdir()
        if path.is_dir() and not path.name.startswith(".") and path.name != _NOT_A_STUDENT
    }
    skipped: dict[str, str] = {}
    for file in file_names(root):
        try:
            name, verdict = _checked(root / file, named)
        except RecordError as error:
            skipped[file] = str(error)
            # Whoever handed in a damaged record must not be missing from the marks.
            if file.lower().endswith(".json") and not file.startswith(_NOT_A_STUDENT):
                answers.setdefault(_student(file), defaultdict(list))
        else:
            by_puzzle = answers.setdefault(_student(file), defaultdict(list))
            by_puzzle[name].append(_Answer(file, verdict))
    for by_puzzle in answers.values():
        for name, given in by_puzzle.items():
            # Or handing in every move would earn the mark.
            if len({answer.verdict.moves for answer in given}) > 1:
                reason = f"It is one of {len(given)} answers to {name} that differ, so none counts."
                skipped |= dict.fromkeys((answer.file for answer in given), reason)
    skipped = dict(sorted(skipped.items()))
    rows = [_row(student, answers[student], list(named), skipped) for student in sorted(answers)]
    table = DataFrame(rows, columns=["student", *map(_cell, named), "score", "notes"])
    table.attrs["skipped"] = skipped
    if skipped:
        printable = {_printable(file): reason for file, reason in skipped.items()}
        warnings.warn("\n".join(list_skipped(printable)), stacklevel=2)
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
    for one, other in permutations(named, 2):
        if tries_at(named[one], begin(named[other].state, (), None)):
            raise ValueError(
                f"{one} and {other} have the same position, so a record does not say which it "
                "answers. Mark them from separate folders."
            )
    return named


def _checked(path: Path, puzzles: Mapping[str, Puzzle]) -> tuple[str, Verdict]:
    match = read_answer(path, [puzzle.state.game for puzzle in puzzles.values()])
    for name, puzzle in puzzles.items():
        if tries_at(puzzle, match):
            return name, puzzle.check(match)
    raise RecordError("The record is not of a puzzle that is being marked.")


def _student(file: str) -> str:
    folder, slash, _ = file.partition("/")
    return folder if slash else Path(file).stem


def _row(
    student: str,
    answers: Mapping[str, list[_Answer]],
    puzzles: Sequence[str],
    skipped: Mapping[str, str],
) -> list[object]:
    marks, notes = [], []
    for name in puzzles:
        used = [answer.verdict for answer in answers.get(name, ()) if answer.file not in skipped]
        marks.append(bool(used and used[0]))
        if not marks[-1]:
            notes.append(f"{name}: {used[0].feedback if used else 'No answer counts.'}")
    notes += list_skipped({file: why for file, why in skipped.items() if _student(file) == student})
    return [_cell(student), *marks, sum(marks), _cell(" ".join(notes))]


def _cell(text: str) -> str:
    return as_cell(_printable(text))


def _printable(text: str) -> str:
    """A file's name may hold bytes and control codes that no table can be written with."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
