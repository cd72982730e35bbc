"""Castles of Mad King Ludwig, a game by Ted Alspach (Bézier Games, 2014)."""

from .castle import Castle
from .drawing.lone_room import room_picture
from .game import Castles
from .state import CastlesState
from .tiles.rooms import ROOMS, Room, show_rooms_with
from .tiles.tile import Placement, Tile

__all__ = ["ROOMS", "Castle", "Castles", "CastlesState", "Placement", "Room", "Tile"]

show_rooms_with(room_picture)
