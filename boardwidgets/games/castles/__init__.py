"""Castles of Mad King Ludwig, a game by Ted Alspach (Bézier Games, 2014)."""

from .castle import Castle
from .rules import Castles, CastlesState
from .tiles.rooms import ROOMS, Room
from .tiles.tile import Placement, Tile

__all__ = ["ROOMS", "Castle", "Castles", "CastlesState", "Placement", "Room", "Tile"]
