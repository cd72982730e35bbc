"""Who takes part: the files of folders, and bots that are given by name or as objects."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.arguments import named_bots
from ..bots.base import BotLike
from ..bots.names import resolve
from ..core import brief

#: Of several files in a student's folder, this one is the entry.
_USUAL_FILE = "bot.py"


class Roster(NamedTuple):
    files: dict[str, Path]
    bots: list[tuple[str, BotLike]]
    #: What else the folders held, each with the reason for leaving it out.
    skipped: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [*self.files, *(name for name, _ in self.bots)]


def read_roster(given: Any) -> Roster:
    """From a folder, or from a list or a dict of folders, files and bots."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and not _is_bot(given)):
        given = [Path(given)]
    paths: list[tuple[Any, Any]] = []
    if isinstance(given, Mapping):
        paths = [(name, item) for name, item in given.items() if _is_path(item)]
        given = {name: item for name, item in given.items() if not _is_path(item)}
    elif isinstance(given, Sequence) and not isinstance(given, str):
        paths = [(None, item) for item in given if _is_path(item)]
        given = [item for item in given if not _is_path(item)]
    roster = Roster({}, named_bots(given), {})
    for name, item in paths:
        _enter(roster, name, item)
    names = roster.names
    if len(names) < 2:
        raise ValueError(f"A tournament needs at least 2 bots, not {len(names)}.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"bots holds {name!r} twice. To enter it twice, name each in a dict.")
    return roster


def printable(name: str) -> str:
    """A file's name without control characters, or bytes that are not text."""
    return "".join(letter if letter.isprintable() else "�" for letter in name)


def _is_bot(name: str) -> bool:
    try:
        resolve(name)
    except ValueError:
        return False
    return True


def _is_path(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    looks_like_one = "/" in item or os.sep in item or item.endswith(".py")
    return looks_like_one or (item != "" and not _is_bot(item) and Path(item).is_dir())


def _enter(roster: Roster, name: Any, item: str | os.PathLike[str]) -> None:
    path = Path(item).expanduser().absolute()
    if not isinstance(name, str | None):
        raise TypeError(f"A bot's name is text, not {brief(name)}.")
    if path.is_file():
        roster.files[_free_name(name or path.stem, path, roster.names)] = path
        return
    if not path.is_dir():
        raise FileNotFoundError(f"There is no folder or file of entries at {os.fspath(item)!r}.")
    count, held = len(roster.files), _visible(path, "*")
    # Course sites export a folder for each student. Beside entries, a folder is something else.
    has_folder_each = not any(map(_is_source, held))
    for each in held:
        sources = [each] if _is_source(each) else []
        why_not = "It is not a .py file."
        if has_folder_each and each.is_dir():
            sources = list(filter(_is_source, _visible(each, "**/*")))
            sources = [file for file in sources if file.name.lower() == _USUAL_FILE] or sources
            why_not = f"It must hold one .py file, or one {_USUAL_FILE}, but has {len(sources)}."
        if len(sources) == 1:
            wanted = each.name if each.is_dir() else each.stem
            roster.files[_free_name(wanted, each, roster.names)] = sources[0]
        else:
            roster.skipped[printable(each.name)] = why_not
    if len(roster.files) == count:
        raise ValueError(
            f"The folder {os.fspath(item)!r} has no entries. Each is a file such as ada.py or "
            f"ada/{_USUAL_FILE}, with a function bot(state, rng)."
        )


def _visible(folder: Path, pattern: str) -> list[Path]:
    """Less what editors, archives and Python leave, which no student meant to hand in."""
    found = sorted(folder.glob(pattern), key=str)
    return [
        path
        for path in found
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]


def _is_source(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _free_name(wanted: str, file: Path, taken: Collection[str]) -> str:
    """The name, or else the file's whole name: `greedy.py` can play against `greedy`."""
    name, copy = printable(wanted), 0
    while name in taken:
        copy += 1
        name = printable(file.name) + f" #{copy}" * (copy > 1)
    return name
