"""Castles of Mad King Ludwig, a game by Ted Alspach (Bézier Games, 2014)."""

from .building import Castle
from .rooms import ROOMS, Placement, Room, Tile
from .rules import Castles, CastlesState

__all__ = ["ROOMS", "Castle", "Castles", "CastlesState", "Placement", "Room", "Tile"]
