"""Rooms and rewards in words, for tooltips and labels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.core import counted, listed, signed

from ..tiles.rooms import Room

if TYPE_CHECKING:
    from ..rules import Castles


_EFFECTS = {
    "connected": "{value} for each {types} room connected to it",
    "adjacent": "{value} for each {types} room that shares a wall with it",
    "each": "{value} for each {types} room in the castle",
}


def the(name: str) -> str:
    return name if name.startswith("The ") else f"the {name}"


def room_words(room: Room) -> str:
    """All that is printed on a room."""
    doors = counted(len(room.doors), "door")
    text = f"{room.name} ({room.type}, size {room.size}, {doors}): {counted(room.points, 'point')}"
    return f"{text}, {effect_words(room)}." if room.effect else f"{text}."


def effect_words(room: Room) -> str:
    """Such as "+1 for each living room connected to it"."""
    types = listed(room.targets, "or")
    return _EFFECTS[room.effect].format(value=signed(room.value), types=types)


def point_rewards(activity_points: int) -> dict[str, str]:
    """The rewards that a castle scores even outside a game, by type."""
    return {"living": "Score the room again", "activity": counted(activity_points, "point")}


def reward_words(kind: str, rules: Castles) -> str:
    """What completing a room of this type gives."""
    return {
        **point_rewards(rules.activity_points),
        "sleeping": f"Pick {counted(rules.sleeping_rooms, 'room')} for the next market",
        "outdoor": counted(rules.outdoor_money, "mark"),
        "utility": f"Draw {counted(rules.utility_cards, 'bonus card')}, keep one",
        "food": "Another turn",
        "corridor": "A free hallway or stairs",
        "downstairs": f"Any other reward, for every {rules.downstairs_per_reward} completed",
    }[kind]
