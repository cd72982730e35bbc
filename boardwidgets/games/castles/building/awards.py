"""What a new tile scores. Totals, ledgers, previews and bots all come here."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from boardwidgets.core import Line

from ..tiles.rooms import Room
from ..tiles.tile import Tile

# The sources of a castle's ledger lines. A line's pieces are (scorer, counted) for the three
# effects, and (scorer,) for the others.
ROOM = "rooms"
CONNECTED = "connections"
ADJACENT = "shared walls"
EACH = "whole castle"
LIVING = "living rewards"
ACTIVITY = "activity rewards"
COMPLETION = (LIVING, ACTIVITY)
CASTLE_SOURCES = (ROOM, CONNECTED, ADJACENT, EACH, LIVING, ACTIVITY)

_ANYWHERE = (ROOM, EACH)
_EFFECT_SOURCES = {"connected": CONNECTED, "adjacent": ADJACENT, "each": EACH}
_LABELS = {
    ROOM: "{0}",
    CONNECTED: "{0}: connected to the {1}",
    ADJACENT: "{0}: shares a wall with the {1}",
    EACH: "{0}: counts the {1}",
    LIVING: "{0}: completed, so scored again",
    ACTIVITY: "{0}: completed",
}


class Award(NamedTuple):
    """Points that one tile scores for another, or for itself. Tiles are named by their index."""

    source: str
    scorer: int
    counted: int
    points: int


def possible_awards(rooms: Sequence[Room], room: Room) -> list[Award]:
    """What would be scored if the room joined these, connected to and touching them all."""
    new = len(rooms)
    awards = [Award(ROOM, new, new, room.points)] if room.points else []
    if room.effect:
        source = _EFFECT_SOURCES[room.effect]
        for index, counted in enumerate((*rooms, room) if room.effect == "each" else rooms):
            if counted.type in room.targets:
                awards.append(Award(source, new, index, room.value))
    for index, old in enumerate(rooms):
        if room.type in old.targets:
            awards.append(Award(_EFFECT_SOURCES[old.effect], index, new, old.value))
    return awards


def wall_tiles(possible: list[Award]) -> list[int]:
    """The old tiles with which a shared wall would earn one of `possible_awards`."""
    return [min(scorer, counted) for source, scorer, counted, _ in possible if source == ADJACENT]


def placing_awards(
    possible: list[Award], connected: Collection[int], touched: Collection[int]
) -> list[Award]:
    """Those of `possible_awards` that the new tile earns in its place."""
    awards = []
    for award in possible:
        source, scorer, counted, _ = award
        old = counted if counted < scorer else scorer
        if source in _ANYWHERE or old in (connected if source == CONNECTED else touched):
            awards.append(award)
    return awards


def completion_award(room: Room, index: int, worth: int, activity_points: int) -> list[Award]:
    """The points for completing a room that has scored `worth` so far."""
    if room.type == "living" and worth:
        return [Award(LIVING, index, index, worth)]
    if room.type == "activity" and activity_points:
        return [Award(ACTIVITY, index, index, activity_points)]
    return []


def worth_of(index: int, awards: Sequence[Award]) -> int:
    """What a tile has scored by its points and its effect."""
    return sum([a.points for a in awards if a.scorer == index and a.source not in COMPLETION])


def to_line(award: Award, tiles: Sequence[Tile]) -> Line:
    source, scorer, counted = award.source, tiles[award.scorer], tiles[award.counted]
    label = _LABELS[source].format(scorer.kind.name, counted.kind.name)
    if source not in _EFFECT_SOURCES.values():
        return Line(source, label, award.points, (scorer.id,))
    if scorer is counted:
        label = f"{scorer.kind.name}: counts itself"
    return Line(source, label, award.points, (scorer.id, counted.id))
