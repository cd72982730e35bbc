"""The tries in a match that a student played or saved."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..core import Game, RecordError, State, brief
from ..core.files import FilePath
from ..core.formats import RECORD, read_file
from ..core.posing import posed
from ..matches import Match, records
from ..matches.match import tree_of
from .attempts import Moves

#: The comment with which a board marks the answer, when the solver gives up.
SHOWN = "This is the answer."


class Try(NamedTuple):
    """A line of a match, from the puzzle's position on."""

    moves: Moves
    was_shown: bool


def tries_in(match: Match, starts: list[State]) -> list[Try]:
    """Each line that passes through one of these positions. The main line is first."""
    tree = tree_of(match)
    origin = next((node for node in tree.nodes if posed(node.state) in starts), None)
    if origin is None:
        return []
    paths = (tree.follow(line).path[origin.step :] for line in range(len(tree.ends)))
    return [
        Try(tuple(str(node.move) for node in path[1:]), SHOWN in map(tree.comments.get, path))
        for path in paths
        if path and path[0] is origin
    ]


def read_answer(path: FilePath, games: Iterable[Game]) -> Match:
    """The record of one of these games. Any fault is a `RecordError`, without the path."""
    try:
        # Opening a pipe would wait for ever.
        if not Path(path).expanduser().is_file():
            raise RecordError("There is no such file.")
        data = read_file(path, RECORD, records.MAX_BYTES)
    except OSError as error:
        raise RecordError(f"The file cannot be read: {error.strerror}.") from None
    for game in games:
        if type(game).__name__ == data.get("game"):
            return records.from_record(data, type(game))
    raise RecordError(f"The record is of another game, {brief(data.get('game'))}.")
