"""Card and tile games, written as what happens in a turn. docs/own-game.md is the guide."""

from .areas import Area, Cell, Placement
from .game import Position, Tabletop
from .pieces import Piece
from .spreadsheet import read_pieces
from .table import Seat, Table
from .zones import Deck, Hand, Pile

__all__ = [
    "Area",
    "Cell",
    "Deck",
    "Hand",
    "Piece",
    "Pile",
    "Placement",
    "Position",
    "Seat",
    "Table",
    "Tabletop",
    "read_pieces",
]
