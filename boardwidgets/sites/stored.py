"""A board of a saved record or puzzle."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from ..core import RecordError, unknown
from ..core.files import read_json
from ..core.formats import PUZZLE, RECORD, kind_of_file
from ..core.sending import NoteFile, game_from_file
from ..games import built_in_games
from ..matches.records import MAX_BYTES, load
from ..puzzles import load_puzzle
from ..view.presenter.presenter import Presenter
from ..view.presenter.puzzles import present_puzzle
from ..view.session.opening import open_session


@contextmanager
def presented(
    path: Path, game: str | None, *, option: str, note: NoteFile | None = None
) -> Iterator[Presenter]:
    """`game` is the file of a game of one's own, which the author gives with `option`."""
    kind = kind_of_file(path)
    name = _game_named_in(path) if kind in (RECORD, PUZZLE) else None
    if name and not game and name not in built_in_games():
        advice = f"For a game of your own, give its file: {option} your_game.py"
        raise RecordError(f"{path}: {unknown('game', name, built_in_games())} {advice}")
    with game_from_file(game, name, note) if game else nullcontext() as cls:
        if kind is PUZZLE:
            yield present_puzzle(load_puzzle(path, cls))
        else:
            yield Presenter(open_session(load(path, cls)))


def _game_named_in(path: Path) -> str | None:
    # Loading the file will say what is wrong with it.
    with suppress(RecordError):
        match read_json(path, MAX_BYTES):
            case {"game": str(name)}:
                return name
    return None
