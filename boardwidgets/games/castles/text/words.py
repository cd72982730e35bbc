"""Rooms and rewards in words, for tooltips and labels."""

from collections.abc import Sequence

from boardwidgets.core import counted, signed

from ..model.rules import Rules
from ..tiles.rooms import Room

_EFFECTS = {
    "connected": "{value} for each {types} room connected to it",
    "adjacent": "{value} for each {types} room that shares a wall with it",
    "each": "{value} for each {types} room in the castle",
}


def listed(words: Sequence[str], last: str = " and ") -> str:
    """Such as "food, living or sleeping"."""
    return last.join(filter(None, (", ".join(words[:-1]), words[-1])))


def room_words(room: Room) -> str:
    """All that is printed on a room."""
    doors = counted(len(room.doors), "door")
    text = f"{room.name} ({room.type}, size {room.size}, {doors}): {counted(room.points, 'point')}"
    if room.effect:
        types = listed(room.targets, " or ")
        text += ", " + _EFFECTS[room.effect].format(value=signed(room.value), types=types)
    return text + "."


def reward_words(kind: str, rules: Rules) -> str:
    """What completing a room of this type gives."""
    return {
        "living": "Score the room again",
        "activity": counted(rules.activity_points, "point"),
        "sleeping": f"Pick {counted(rules.sleeping_rooms, 'room')} for the next market",
        "outdoor": counted(rules.outdoor_money, "mark"),
        "utility": f"Draw {counted(rules.utility_cards, 'bonus card')}, keep one",
        "food": "Another turn",
        "corridor": "A free hallway or stairs",
        "downstairs": f"Any other reward, for every {rules.downstairs_per_reward} completed",
    }[kind]
