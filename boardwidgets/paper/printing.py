"""What is printed for a game, and writing it to a file."""

import dataclasses
import re
import warnings
from pathlib import Path

from ..board.choices import help_sections, sections_of
from ..core import Game, brief, counted
from ..core.features import lists_components
from ..core.files import FilePath, write_atomically
from ..games.castles import Castles
from ..games.wolves import Wolves
from ..matches.match import rules_of
from . import castles
from .ink import grey_warning
from .layout import lay_out, paper_named
from .pages import pages_of
from .pdf import Rulebook, to_pdf
from .pieces import Piece, pieces_of

_NO_COPIES = "It is a published game, and print_and_play makes no copy of one."
_WHAT_TO_WRITE = """Add a method like this to its class. All these names are in bw.scene.

    def paper_components(self):
        return [Component(Card("Ace"), back=Card(face_up=False), copies=4), Token(seat=0)]"""
_NO_RULES = "Write the rules in the game's docstring, or in how_to_play, and they are printed here."
# Between the words of a class's name, as in LowTide.
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def print_and_play(
    game: Game, path: FilePath, paper: str = "A4", *, cell: float | None = None
) -> None:
    """Write a PDF of sheets to cut out, at true size. It ends with how to play.

    `paper` is `"A4"` or `"Letter"`. A game of your own lists what to print in `paper_components`.
    For Castles it prints only the rooms that were added or changed, to use with the box. `cell` is
    then the side of a cell in millimetres, by default 15.
    """
    game, size = rules_of(game), paper_named(paper)
    if Path(path).suffix.lower() != ".pdf":
        raise ValueError(f"The file's name must end in .pdf, and {brief(str(path))} does not.")
    pieces = _pieces(game, cell)
    sheets, rulebook = lay_out(pieces, size), _rulebook(game)
    if warning := grey_warning(pieces):
        warnings.warn(warning, stacklevel=2)
    write_atomically(path, to_pdf(pages_of(sheets, size, rulebook.title), rulebook, size))


def _pieces(game: Game, cell: float | None) -> list[Piece]:
    name = type(game).__name__
    pieces = pieces_of(game.paper_components()) if lists_components(game) else []
    if isinstance(game, Castles):
        pieces += castles.new_tiles(game, cell)
        if pieces or castles.changes(game):
            return pieces
        raise ValueError(
            f"Nothing in this game of Castles is changed, so play with the box. {_NO_COPIES} "
            "It prints the rooms that you add or change, as in bw.Castles(rooms=...)."
        )
    if cell is not None:
        raise ValueError(
            f"cell is only for Castles. In {name}, give a size with Component(shape, width=...)."
        )
    if pieces:
        return pieces
    if lists_components(game):
        raise ValueError(f"{name}.paper_components lists nothing to print.")
    if isinstance(game, Wolves):
        raise ValueError(f"Play Three Little Wolves with the box. {_NO_COPIES}")
    raise TypeError(f"{name} does not say what to print. {_WHAT_TO_WRITE}")


def _rulebook(game: Game) -> Rulebook:
    title, players = _WORD_BREAK.sub(" ", type(game).__name__), counted(game.players, "player")
    sections = help_sections(game, ()) or sections_of(_NO_RULES, ())
    if isinstance(game, Castles):
        changes = sections_of(castles.changes(game), ())
        return Rulebook(title, f"{players} · You also need the box.", changes + sections)
    # The rules' values tell the prints of two variants apart.
    values = (
        f"{field.name.replace('_', ' ')}: {brief(getattr(game, field.name))}"
        for field in dataclasses.fields(game)
        if field.repr and field.name != "players"
    )
    return Rulebook(title, " · ".join([players, *values]), sections)
