"""Who takes part: the files of folders, and bots that are given by name or as objects."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from ...analysis.arguments import named_bots
from ...bots.search import resolve
from ...bots.simple import BotLike
from ...core import brief
from ...matches.hand_ins import File, by_student, is_download, newest, printable, unpacked

#: Of several files in a student's folder, this one is the entry.
_USUAL_FILE = re.compile(r"(?:.*(?:_| - ))?bot(?: ?\(\d+\)|-\d+)?\.py", re.IGNORECASE)
_DEFINES_BOT = re.compile(rb"^(?:def +bot\b|bot *[=:]|from .*\bbot\b)", re.MULTILINE)


class Entrants(NamedTuple):
    files: dict[str, Path]
    bots: list[tuple[str, BotLike]]
    #: What else the folders held, each with the reason for leaving it out.
    skipped: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [*self.files, *(name for name, _ in self.bots)]


def read_entrants(given: Any, stack: ExitStack) -> Entrants:
    """From a folder, or a list or a dict of folders, files and bots. The stack holds zips open."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and not _is_bot(given)):
        given = [Path(given)]
    paths: list[tuple[Any, Any]] = []
    if isinstance(given, Mapping):
        paths = [(name, item) for name, item in given.items() if _is_path(item)]
        given = {name: item for name, item in given.items() if not _is_path(item)}
    elif isinstance(given, Sequence) and not isinstance(given, str):
        paths = [(None, item) for item in given if _is_path(item)]
        given = [item for item in given if not _is_path(item)]
    entrants = Entrants({}, named_bots(given), {})
    for name, item in paths:
        _enter(entrants, name, item, stack)
    names = entrants.names
    if len(names) < 2:
        raise ValueError(f"A tournament needs at least 2 bots, not {len(names)}.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"bots holds {name!r} twice. To enter it twice, name each in a dict.")
    return entrants


def _is_bot(name: str) -> bool:
    try:
        resolve(name)
    except ValueError:
        return False
    return True


def _is_path(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    looks_like_one = "/" in item or os.sep in item or item.lower().endswith((".py", ".zip"))
    return looks_like_one or (item != "" and not _is_bot(item) and Path(item).is_dir())


def _enter(entrants: Entrants, name: Any, item: str | os.PathLike[str], stack: ExitStack) -> None:
    path = Path(item).expanduser().absolute()
    if not isinstance(name, str | None):
        raise TypeError(f"A bot's name is text, not {brief(name)}.")
    if not is_download(path):
        if not path.is_file():
            raise FileNotFoundError(
                f"There is no folder or file of entries at {os.fspath(item)!r}."
            )
        entrants.files[_free_name(name or path.stem, path.name, entrants.names)] = path
        return
    download = stack.enter_context(unpacked(path))
    download.files[:] = [f for f in download.files if not re.search(r"(^|/)__", f.name)]
    sources = [file for file in download.files if file.path.suffix.lower() == ".py"]
    bots = {file for file in sources if _DEFINES_BOT.search(_code_of(file))}
    count, skipped = len(entrants.files), download.skipped
    # Beside files that are named by their students, a folder holds data or older work.
    if any("/" not in file.name and not file.platform for file in bots):
        for files in (download.files, download.others):
            aside = {f for f in files if re.match(r"[^/]*(?<!\.zip)/", f.name) and not f.platform}
            why = "It is a folder, and the entries beside it are files."
            skipped |= {file.parts[0]: why for file in aside}
            files[:] = [file for file in files if file not in aside]
    students = by_student(download, {f: "bot" for f in download.files if f in bots}, ".py")
    for student, files in students.items():
        own = [file for file in files if file in sources]
        chosen = _entries_among(own, bots)
        if len(chosen) == 1:
            whole_name = chosen[0].name.partition("/")[0]
            entrants.files[_free_name(student, whole_name, entrants.names)] = chosen[0].path
            unused = (f.name for f in own if f != chosen[0] and (f in bots or "/" not in f.name))
            skipped |= dict.fromkeys(unused, f"The entry of {student} is {chosen[0].name}.")
        else:
            skipped[student] = f"It must hold one .py file, or one bot.py, but has {len(chosen)}."
    for file in set(download.files).difference(*students.values()):
        why = "It is not among the students' files." if file in sources else "It is not a .py file."
        skipped[file.name] = why
    entrants.skipped.update({printable(name): why for name, why in sorted(skipped.items())})
    if len(entrants.files) == count:
        raise ValueError(
            f"The folder {os.fspath(item)!r} has no entries. Each is a file such as ada.py or "
            "ada/bot.py, with a function bot(state, rng)."
        )


def _code_of(file: File) -> bytes:
    """Without its zeros and its byte order mark, so that UTF-16 can be searched too."""
    try:
        return file.path.read_bytes().translate(None, b"\0\xef\xbb\xbf\xfe\xff")
    except OSError:  # Loading it will report this.
        return b""


def _entries_among(sources: list[File], bots: Collection[File]) -> list[File]:
    """Those of one student's files that may be the entry. Copies of one file count once."""
    files = newest([file for file in sources if file in bots] or sources)
    files = [file for file in files if _USUAL_FILE.fullmatch(file.path.name)] or files
    is_copies = len(set(map(_code_of, files))) == 1 and files[0] in bots
    return files[:1] if is_copies else files


def _free_name(wanted: str, whole_name: str, taken: Collection[str]) -> str:
    """The name, or else the file's whole name: `greedy.py` can play against `greedy`."""
    name, copy = printable(wanted), 0
    while name in taken:
        copy += 1
        name = printable(whole_name) + f" #{copy}" * (copy > 1)
    return name
