"""The tries in a match that a student played or saved."""

import json
import re
import sys
import zlib
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ..core import Game, RecordError, State, brief
from ..core.files import FilePath
from ..core.formats import RECORD, read_file
from ..matches import Match, records
from ..matches.match import tree_of
from .attempts import Moves

#: The comment with which a board marks the answer, when the solver gives up.
SHOWN = "This is the answer."


class Try(NamedTuple):
    """A line of a match, from the puzzle's position on."""

    #: The position as the student had it. A handout has its own hidden cards and dice.
    start: State
    moves: Moves
    was_shown: bool


def tries_in(match: Match, starts: list[State]) -> list[Try]:
    """Each line that passes through one of these positions. The main line is first."""
    tree = tree_of(match)
    for origin in tree.nodes:
        start = without_clues(origin.state)
        if any(_is_same(start, known) for known in starts):
            break
    else:
        return []
    paths = (tree.follow(line).path[origin.step :] for line in range(len(tree.ends)))
    return [
        Try(start, tuple(str(n.move) for n in path[1:]), SHOWN in map(tree.comments.get, path))
        for path in paths
        if path and path[0] is origin
    ]


def without_clues(state: State) -> State:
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


def with_newest_classes(state: State) -> State:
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
    for game in games:
        if type(game).__name__ == data.get("game"):
            return records.from_record(data, type(game), rescore=True), str(data.get("saved") or "")
    raise RecordError(f"The record is of another game, {brief(data.get('game'))}.")
