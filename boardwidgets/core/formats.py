"""Opening a record, a study or a puzzle, and saying so if the file is something else."""

import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from .added_rules import corrections
from .errors import RecordError, brief
from .files import FilePath, read_json
from .game import Game


class Format(NamedTuple):
    """A kind of file: what it is called, what opens it, and a pattern that its start matches."""

    name: str
    advice: str
    pattern: bytes
    #: What our own JSON files have under "format".
    tag: str = ""


RECORD = Format(
    "a record of one match",
    "Open it with bw.load, or pass its folder to bw.load_study.",
    rb'"format":\s*"boardwidgets match"',
    tag="boardwidgets match",
)
STUDY = Format(
    "a study",
    "Open it with bw.load_study.",
    rb'"format":\s*"boardwidgets study"',
    tag="boardwidgets study",
)
PUZZLE = Format(
    "a puzzle",
    "Open it with bw.load_puzzle.",
    rb'"format":\s*"boardwidgets puzzle"',
    tag="boardwidgets puzzle",
)
HALL = Format(
    "the list of a hall's seats",
    "Pass its folder to bw.host, as records=.",
    rb'"format":\s*"boardwidgets hall"',
    tag="boardwidgets hall",
)
_ROOMS = "If it holds rooms, open it with bw.read_rooms."
_FORMATS = (
    RECORD,
    STUDY,
    PUZZLE,
    HALL,
    Format("a notebook", "Open it in Jupyter.", rb'"cell_type":|"nbformat":'),
    Format("a workbook", _ROOMS, rb"(?s)\APK\x03\x04.*xl/|\A\xd0\xcf\x11\xe0"),
    Format("a zip archive", "Unpack it first.", rb"\APK\x03\x04"),
    Format("a table", _ROOMS, rb"(?i)\A[^{<]*[,;\t|][ \"]*doors\b"),
)
_START_BYTES = 65_536


def read_file(path: FilePath, wanted: Format, max_bytes: int) -> dict[str, Any]:
    """The data of one of our own files. Of another kind of file, the error says what it is."""
    try:
        data = read_json(path, max_bytes)
        if isinstance(data, dict) and data.get("format") == wanted.tag:
            return data
        raise RecordError(f"This is not {wanted.name}.")
    except RecordError:
        found = kind_of_file(path) or wanted
        if found is wanted:
            raise
        raise RecordError(f"This is {found.name}, not {wanted.name}. {found.advice}") from None


def kind_of_file(path: FilePath) -> Format | None:
    """What the start of the file looks like."""
    with Path(path).expanduser().open("rb") as file:
        # Without its zeros, UTF-16 matches the patterns too.
        start = file.read(_START_BYTES).replace(b"\0", b"")
    return next((kind for kind in _FORMATS if re.search(kind.pattern, start)), None)


def warn_of_other_rules(path: FilePath, stored: Game, given: object) -> None:
    """Tell the caller of `load` or `load_study` that the file's rules overrule those of `game=`."""
    if isinstance(given, Game) and (changes := rule_differences(stored, given)):
        warnings.warn(
            f"{path} has other rules than the game that you passed: {changes}. The file's rules "
            f"are used. To take any rules, pass the class: game={type(given).__name__}.",
            stacklevel=3,
        )


def rule_differences(found: Game, wanted: Game) -> str:
    """How two games of one class differ: "players is 3, not 4". Corrections do not count."""
    ours, ignored = wanted.to_rules(), corrections(wanted)
    return "; ".join(
        f"{name} is {brief(value, 30)}, not {brief(ours[name], 30)}"
        for name, value in found.to_rules().items()
        if value != ours[name] and name not in ignored
    )
