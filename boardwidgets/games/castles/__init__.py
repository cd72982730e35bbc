"""Castles of Mad King Ludwig, a game by Ted Alspach (Bézier Games, 2014)."""

from .building import Castle
from .effects import Effect, Reward
from .goals import BonusCard, Favour
from .rooms import ROOMS, Placement, Room, Tile
from .rules import Castles, CastlesState

__all__ = [
    "ROOMS",
    "BonusCard",
    "Castle",
    "Castles",
    "CastlesState",
    "Effect",
    "Favour",
    "Placement",
    "Reward",
    "Room",
    "Tile",
]
