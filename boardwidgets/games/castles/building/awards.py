"""What a new tile scores. Totals, ledgers, previews and bots all come here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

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
CASTLE_SOURCES = (ROOM, CONNECTED, ADJACENT, EACH, LIVING, ACTIVITY)

# (source, scorer, counted, points), the tiles by their index. A tile's own points count itself.
Award = tuple[str, int, int, int]

_EFFECT_SOURCES = {"connected": CONNECTED, "adjacent": ADJACENT, "each": EACH}
_LABELS = {
    ROOM: "{0}",
    CONNECTED: "{0}: connected to the {1}",
    ADJACENT: "{0}: shares a wall with the {1}",
    EACH: "{0}: counts the {1}",
    LIVING: "{0}: completed, so scored again",
    ACTIVITY: "{0}: completed",
}


def effects_between(rooms: Sequence[Room], room: Room) -> list[Award]:
    """What effects would score if the room joined these, connected to and touching them all."""
    new = len(rooms)
    awards = []
    if room.effect:
        source = _EFFECT_SOURCES[room.effect]
        counted = (*rooms, room) if room.effect == "each" else rooms
        awards += [
            (source, new, i, room.value) for i, r in enumerate(counted) if r.type in room.targets
        ]
    for index, old in enumerate(rooms):
        if room.type in old.targets:
            awards.append((_EFFECT_SOURCES[old.effect], index, new, old.value))
    return awards


def placing_awards(
    room: Room,
    new: int,
    effects: list[Award],
    connected: Collection[int],
    touches: Callable[[int], bool],
) -> list[Award]:
    """The room's own points, and those of `effects_between` that its place earns."""
    awards = [(ROOM, new, new, room.points)] if room.points else []
    for award in effects:
        source, scorer, counted, _ = award
        other = counted if scorer == new else scorer
        if source == EACH or (other in connected if source == CONNECTED else touches(other)):
            awards.append(award)
    return awards


def completion_award(room: Room, index: int, worth: int, activity_points: int) -> list[Award]:
    """The points for completing a room that has scored `worth` so far."""
    if room.type == "living" and worth:
        return [(LIVING, index, index, worth)]
    if room.type == "activity" and activity_points:
        return [(ACTIVITY, index, index, activity_points)]
    return []


def worth_of(index: int, awards: Sequence[Award]) -> int:
    """What a tile has scored by its points and its effect."""
    return sum([a[3] for a in awards if a[1] == index and a[0] not in (LIVING, ACTIVITY)])


def to_line(award: Award, tiles: Sequence[Tile]) -> Line:
    source, scorer, counted = award[0], tiles[award[1]], tiles[award[2]]
    label = _LABELS[source].format(scorer.kind.name, counted.kind.name)
    if source not in _EFFECT_SOURCES.values():
        return Line(source, label, award[3], (scorer.id,))
    if scorer is counted:
        label = f"{scorer.kind.name}: counts itself"
    return Line(source, label, award[3], (scorer.id, counted.id))
