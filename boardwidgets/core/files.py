"""Reading and writing users' files, as UTF-8 whatever the locale."""

import errno
import json
import os
import re
import secrets
import shutil
import stat
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .errors import RecordError, brief
from .expansions import RULE, parts_of
from .game import Game, corrections

if TYPE_CHECKING:
    from pandas import DataFrame

FilePath = str | os.PathLike[str]

MAX_NESTING = 32

#: The pauses, in seconds, after which a file that another program holds open is tried again.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)

#: Text that a spreadsheet would run as a formula, perhaps behind the apostrophes that prevent it.
FORMULA = re.compile(r"'*\s*[=+\-@]")

_STRINGS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKETS = re.compile(r"[^][{}]+")
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}


def without_formulas(table: "DataFrame") -> "DataFrame":
    """A copy with an apostrophe before each formula, in the headings too. Use it once, last."""

    def guarded(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value

    table = table.rename(index=guarded, columns=guarded)
    for place, (_, column) in enumerate(table.items()):
        if column.dtype.kind == "O":
            texts = {value for value in column.tolist() if isinstance(value, str)}
            if any(map(FORMULA.match, texts)):
                table.isetitem(place, column.map(guarded))
    return table


def write_atomically(path: FilePath, content: str | bytes, *, private: bool = False) -> None:
    """Replace the file whole, or leave it as it was. Only its owner can read a `private` one."""
    target = Path(path).expanduser().resolve()
    hidden = target.parent / f".{secrets.token_hex(8)}.tmp"
    # Windows ignores a file's mode, but a file keeps the rights of the folder that it was made in.
    draft = hidden / "draft" if private and sys.platform == "win32" else hidden
    try:
        _check_writable(target)
        if draft != hidden:
            hidden.mkdir(0o700)
        opener = partial(os.open, mode=0o600 if private else 0o666)
        with open(draft, "xb", opener=opener) as file:
            # A lone surrogate becomes its escape, which JSON reads back.
            file.write(
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            file.flush()
            os.fsync(file.fileno())
        if not private and target.is_file():
            shutil.copymode(target, draft)
        move_file(draft, target)
    except OSError as error:
        # Name the user's file, and not our draft.
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            if draft != hidden:
                hidden.rmdir()


def move_file(source: Path, target: Path) -> None:
    """Windows refuses while a program holds either file open, as a virus scanner briefly does."""
    for pause in _PAUSES:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)


def _check_writable(target: Path) -> None:
    """Renaming over a file asks only its folder for permission, so ask the file here."""
    if target.is_file():
        # `access` lets an administrator write anything, but a read-only mark is meant for all.
        marked = not target.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
        if marked or not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
    elif target.exists() and not target.is_dir():
        raise PermissionError(errno.EACCES, "A device or a pipe cannot be replaced by a file")


def json_text(data: Any, what: str, max_bytes: int, indent: int | None = 1) -> str:
    """The text of a "record" or a "puzzle". What `read_json` would refuse is refused here."""
    text = json.dumps(data, indent=indent, ensure_ascii=False) + "\n"
    _check_nesting(text)
    if len(text.encode(errors="backslashreplace")) > max_bytes:
        raise RecordError(f"The {what} is too large: the limit is {max_bytes:,} bytes.")
    return text


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the path before the words of a `RecordError`."""
    try:
        yield
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from error.__cause__


def read_json(path: FilePath, max_bytes: int) -> Any:
    """The file's data. Raises `RecordError` if it is too large, too deep, cut off or damaged."""
    with Path(path).expanduser().open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise RecordError(f"The file is too large: the limit is {max_bytes:,} bytes.")
    try:
        # Windows tools add a byte order mark, and some write UTF-16.
        return parse_json(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError as error:
        fault = "cut off" if error.end >= len(content) else "damaged"
        raise RecordError(f"The file is {fault}: byte {error.start} is not UTF-8 text.") from None


def parse_json(text: str) -> Any:
    """The text's data, with the errors of `read_json`."""
    if not text.strip():
        raise RecordError("The file is empty.")
    depth = _check_nesting(text)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        is_last_line = "\n" not in text[error.pos :].strip()
        if depth > 0 and is_last_line and not text.endswith(("\n}", "\n}\n")):
            raise RecordError("The file is cut off: it ends before its data does.") from None
        raise RecordError(
            f"The file is damaged: it is not JSON at line {error.lineno}, column {error.colno}."
        ) from None
    except ValueError:
        raise RecordError("The file is damaged: it holds a number that is too long.") from None


def _check_nesting(text: str) -> int:
    """Refuse JSON that is nested too deeply, and count the brackets left open at its end."""
    steps = list(map(_DEPTH_CHANGE.__getitem__, _NOT_BRACKETS.sub("", _STRINGS.sub("", text))))
    if max(accumulate(steps), default=0) > MAX_NESTING:
        raise RecordError(f"The file is nested too deeply: the limit is {MAX_NESTING} levels.")
    return sum(steps)


# Opening a record, a study or a puzzle, and saying so if the file is something else.


class Format(NamedTuple):
    """A kind of file: what it is called, what opens it, and a pattern that its start matches."""

    name: str
    advice: str
    pattern: bytes
    #: What our own JSON files have under "format".
    tag: str = ""


def _ours(word: str, name: str, advice: str) -> Format:
    tag = f"boardwidgets {word}"
    return Format(name, advice, rf'"format":\s*"{tag}"'.encode(), tag)


RECORD = _ours(
    "match", "a record of one match", "Open it with bw.load, or pass its folder to bw.load_study."
)
STUDY = _ours("study", "a study", "Open it with bw.load_study.")
PUZZLE = _ours("puzzle", "a puzzle", "Open it with bw.load_puzzle.")
HALL = _ours("hall", "the list of a hall's seats", "Pass its folder to bw.host, as records=.")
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
        advice = f" To take any rules, pass the class: game={type(given).__name__}."
        warnings.warn(
            f"{path} has other rules than the game that you passed: {changes}. The file's rules "
            f"are used.{'' if parts_of(stored) else advice}",
            stacklevel=3,
        )


def rule_differences(found: Game, wanted: Game) -> str:
    """How two games of one class differ: "players is 3, not 4". Corrections do not count."""
    theirs, ours, ignored = _by_name(found), _by_name(wanted), corrections(wanted)
    return "; ".join(
        f"{name} is {brief(value, 30)}, not {brief(ours[name], 30)}"
        for name, value in theirs.items()
        if value != ours.get(name, value) and name not in ignored
    )


def _by_name(game: Game) -> dict[str, Any]:
    """Its rules. An expansion is the names of its parts, and each of their values is a rule."""
    rules = game.to_rules()
    if not game._part_kinds:
        return rules
    parts = rules.pop(RULE, [])
    values = {f"{RULE}.{part['name']}.{key}": part[key] for part in parts for key in part}
    return {RULE: [part["name"] for part in parts], **values, **rules}
