"""Three Little Wolves: build houses that stand, and move your wolves into other people's."""

from .game import Wolves
from .model.moves import Move
from .model.pieces import Card, Floor, House, Wolf
from .state import WolvesState

__all__ = ["Card", "Floor", "House", "Move", "Wolf", "Wolves", "WolvesState"]
