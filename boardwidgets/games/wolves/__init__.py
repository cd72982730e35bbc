"""Three Little Wolves: build houses that stand, and move your wolves into other people's."""

from .rules import Card, Floor, House, Move, Wolf, Wolves, WolvesState

__all__ = ["Card", "Floor", "House", "Move", "Wolf", "Wolves", "WolvesState"]
