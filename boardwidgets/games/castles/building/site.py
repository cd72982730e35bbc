"""A castle that is being edited: the rooms that are joined to the foyer, and those cut off.

No two tiles of a site overlap or touch across a fence, joined or not. So only two rules of placing
can keep a tile out of the castle: it needs a connection, and must leave an external entrance.

Both seem to depend on the order of building, but the order need not be searched for. If some rooms
make a castle with an entrance, any connected part of it has one too: the way out through the rooms
that are still missing. So it is enough to keep adding the first tile that the rules allow.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..castle import Castle, castle_of, numbered_id
from ..tiles.rooms import CORRIDORS, Room, pose_of
from ..tiles.tile import Placement, Tile, form_of, lay
from .plan import CastleRules, Plan, Refusal


class Clash(NamedTuple):
    """Why a tile cannot lie where it is, and the tile that is in its way."""

    rule: Refusal
    other: Tile


class Site(NamedTuple):
    """A legal castle, and the tiles that lie about it but cannot join it."""

    castle: Castle
    cut_off: tuple[Tile, ...] = ()

    @property
    def rooms(self) -> tuple[Tile, ...]:
        """Every tile but the foyer: the castle's in the order built, then those cut off."""
        return (*self.castle.tiles[1:], *self.cut_off)

    def lay(self, at: Placement) -> Tile:
        return lay(self.castle._buildable(at.room), at.x, at.y, at.turns)

    def rebuilt(self, rooms: Iterable[Tile]) -> Site:
        """The site with these tiles in place of its `rooms`."""
        return join(castle_of(self.castle._table, self.castle._plan.rules), rooms)

    def exchanged(self, old: Tile, new: Tile | None = None) -> Site:
        """The site without a tile, or with another at the same place in the order of building."""
        return self.rebuilt(filter(None, (new if tile == old else tile for tile in self.rooms)))

    def ground(self) -> Plan:
        """The space that all its tiles take, cut off or not. It knows no doors."""
        plan = self.castle._plan
        for tile in self.cut_off:
            plan = Plan((*plan.tiles, tile), {}, plan.rules, plan)
        return plan

    def in_the_way(self, at: Placement) -> Clash | None:
        """The cut-off tile that forbids a placement, if there is one."""
        return clash(self.lay(at), self.cut_off, self.castle._plan.rules) if self.cut_off else None

    def placements(self, room: str) -> list[Placement]:
        """Where the castle takes a room, and no cut-off tile is in the way."""
        spots = self.castle._plan.placements(self.castle._buildable(room))
        return [at for at in spots if not self.in_the_way(at)]

    def placed(self, at: Placement) -> Site:
        """The site after one of `placements`. The new tile may be a bridge to cut-off tiles."""
        return join(self.castle._extended(at), self.cut_off)

    def points(self, at: Placement) -> int:
        """What one of `placements` adds to the score, with the tiles that it joins again."""
        if not self.cut_off:
            return self.castle.points(*at)
        return self.placed(at).castle.score - self.castle.score


def join(castle: Castle, tiles: Iterable[Tile]) -> Site:
    """Build on the castle with each of these tiles that can join it, as near in order as can be."""
    waiting = list(tiles)
    while ready := next((tile for tile in waiting if not why_cut_off(castle, tile)), None):
        waiting.remove(ready)
        castle = castle._extended(ready.placement)
    # Copies of a room go on being numbered where the castle's stop.
    copies = Counter(tile.room for tile in castle.tiles)
    cut_off = []
    for tile in waiting:
        name = numbered_id(tile.room, copies[tile.room])
        cut_off.append(lay(tile.kind, tile.x, tile.y, tile.turns, name))
        copies[tile.room] += 1
    return Site(castle, tuple(cut_off))


def why_cut_off(castle: Castle, tile: Tile) -> Refusal | None:
    """The rule that keeps a tile of the site out of its castle."""
    at = (tile.kind, pose_of(tile.kind, tile.turns), tile.x, tile.y)
    return castle._plan.refusal(*at) if castle._plan.links(*at) else Refusal.NO_CONNECTION


def clash(tile: Tile, others: Sequence[Tile], rules: CastleRules) -> Clash | None:
    """The first of the others that a tile overlaps, or else touches across a fence."""
    plans, form = [_plan_of(other, rules) for other in near(tile, others)], form_of(tile)
    for plan in plans:
        if other := plan.overlapped(form, tile.x, tile.y):
            return Clash(Refusal.OVERLAP, other)
    for plan in plans:
        if other := plan.across_fence(tile.kind, form, tile.x, tile.y):
            return Clash(Refusal.FENCE, other)
    return None


def near(tile: Tile, others: Iterable[Tile], reach: int = 0) -> list[Tile]:
    """The others whose boxes are at most so many cells from the tile's."""
    left, top = tile.x - reach, tile.y - reach
    right, bottom = tile.x + tile.width + reach, tile.y + tile.height + reach
    return [
        other
        for other in others
        if other.x <= right
        and other.y <= bottom
        and left <= other.x + other.width
        and top <= other.y + other.height
    ]


@lru_cache(maxsize=2048)
def _plan_of(tile: Tile, rules: CastleRules) -> Plan:
    return Plan((tile,), {}, rules)


def by_name(rooms: tuple[Room, ...]) -> list[Room]:
    """All that can be picked, in the order of the palette."""
    return [*sorted(rooms, key=lambda room: room.name.casefold()), *CORRIDORS]
