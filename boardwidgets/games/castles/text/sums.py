"""A room's sum in words, and what the room could still earn. Cards and tables share them."""

from collections.abc import Sequence

from boardwidgets.core import counted, listed, signed

from ..building.awards import ACTIVITY, ADJACENT, CONNECTED, EACH, LIVING, ROOM
from ..tiles.rooms import Room
from .words import effect_words, the

_TERMS = {
    ROOM: "printed",
    CONNECTED: "door to {}",
    ADJACENT: "wall shared with {}",
    EACH: "counts {}",
    LIVING: "completed, so all of it again",
    ACTIVITY: "completed, so the activity reward",
}


def term_words(source: str, other: Room | None) -> str:
    """Why a room scores. `other` is the tile that its effect counts, unless that is itself."""
    return _TERMS[source].format(f"{the(other.name)} ({other.type})" if other else "itself")


def kind_words(room: Room) -> str:
    """Such as "Living room, size 150, 4 doors."."""
    noun = "room" if room.in_market else "tile"
    doors = counted(len(room.doors), "door")
    return f"{room.type.capitalize()} {noun}, size {room.size}, {doors}."


def gift_words(whom: str, gifts: Sequence[tuple[Room, int]]) -> str:
    """What other rooms score for a room. The points are all gains or all losses."""
    total = sum([points for _, points in gifts])
    each = [f"{room.name} {signed(points)}" for room, points in gifts]
    rooms = ", ".join(each) if len(gifts) > 1 else gifts[0][0].name
    return f"It {'gives' if total > 0 else 'costs'} {whom} {signed(total)} ({rooms})."


def effect_prospect(room: Room, open_doors: int) -> str:
    """What a built room's effect can still bring, if anything."""
    if room.effect == "connected" and open_doors:
        doors = "Its open door" if open_doors == 1 else f"Each of its {open_doors} open doors"
        verb = "earn" if room.value > 0 else "cost"
        types = listed(room.targets, "or")
        return f"{doors} can {verb} {signed(room.value)}, with a new {types} room."
    return f"It scores {effect_words(room)}." if room.effect in ("adjacent", "each") else ""


def completion_prospect(open_doors: int, dead_ends: int, reward: str) -> str:
    """How near a built room is to its reward."""
    if dead_ends:
        doors = "One door is" if dead_ends == 1 else f"{dead_ends} doors are"
        return f"{doors} blocked, so it can no longer be completed."
    if not open_doors:
        return f"It is completed. Reward: {reward}." if reward else "It is completed."
    connect = f"Connect {counted(open_doors, 'more door')} to complete it."
    return f"{connect} Reward: {reward}." if reward else connect
