"""A puzzle as readable JSON. docs/puzzles.md describes the format."""

import json
from typing import NamedTuple

from ..core import Game, RecordError, State, schema
from ..core.errors import MAX_ERROR_LENGTH, brief
from ..core.files import FilePath, check_nesting, write_atomically
from ..core.formats import PUZZLE, read_file
from ..core.schema import anything, boolean, fields, list_of, optional, text, whole
from ..matches.records import MAX_BYTES, read_game
from .attempts import MAX_TURN_MOVES, Moves
from .keys import MAX_ANSWER_MOVES

VERSION = 1

_ANSWER = list_of(text, max_length=MAX_TURN_MOVES, each="move")
_PUZZLE = fields(
    {
        "position": anything,
        "task": text,
        "hint": text,
        "explanation": text,
        "answers": optional(list_of(_ANSWER, max_length=MAX_ANSWER_MOVES, each="answer")),
        "length": optional(whole(1, MAX_TURN_MOVES)),
        "lucky": boolean,
    },
    defaults={"length": None, "lucky": False},
    ignore_others=True,
)


class Stored(NamedTuple):
    position: State
    task: str
    hint: str
    explanation: str
    #: `None` in a handout.
    answers: tuple[Moves, ...] | None
    length: int | None
    lucky: bool


def write(puzzle: Stored, path: FilePath) -> None:
    """What `read` would refuse as too large is refused here."""
    game = puzzle.position.game
    data = {
        "format": PUZZLE.tag,
        "version": VERSION,
        "game": type(game).__name__,
        "rules": game.to_rules(),
        **puzzle._asdict(),
        "position": puzzle.position.to_data(),
    }
    written = json.dumps(data, indent=1, ensure_ascii=False) + "\n"
    check_nesting(written)
    if len(written.encode(errors="backslashreplace")) > MAX_BYTES:
        raise RecordError(f"The puzzle is too large: the limit is {MAX_BYTES:,} bytes.")
    write_atomically(path, written)


def read(path: FilePath, game: type[Game] | Game | None) -> Stored:
    """The file's fields, each of the right kind. The answers are not replayed here."""
    data = read_file(path, PUZZLE, MAX_BYTES)
    schema.check_version(data, VERSION, "puzzle")
    values = schema.read(_PUZZLE, data, "puzzle")
    rules = read_game(data, game, "puzzle")
    try:
        values["position"] = rules.from_data(values["position"])
    except RecordError:
        raise
    except Exception as error:  # The game may be the user's, and raise anything.
        cause = brief(error, MAX_ERROR_LENGTH)
        raise RecordError(f"The puzzle is damaged: its position is refused. {cause}") from error
    return Stored(**values)
