"""Three Little Wolves: build houses that stand, and move your wolves into other people's."""

from .pieces import Card, Floor, House, Move, Wolf
from .rules import Wolves, WolvesState

__all__ = ["Card", "Floor", "House", "Move", "Wolf", "Wolves", "WolvesState"]
