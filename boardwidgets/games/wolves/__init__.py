"""Three Little Wolves: build houses that stand, and move your wolves into other people's."""

from .expansions import Pig, Power, Scoring, Table
from .pieces import Card, Floor, House, Move, Wolf
from .rules import Wolves, WolvesState

__all__ = [
    "Card",
    "Floor",
    "House",
    "Move",
    "Pig",
    "Power",
    "Scoring",
    "Table",
    "Wolf",
    "Wolves",
    "WolvesState",
]
