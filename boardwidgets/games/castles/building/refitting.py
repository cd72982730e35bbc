"""Where a tile of a site comes to lie when it is turned, or another room takes its place."""

import math

from ..tiles.geometry import LONGEST
from ..tiles.poses import Opening
from ..tiles.rooms import Room, pose_of
from ..tiles.tile import Tile, lay, openings
from .site import Site, clash, near


class Gap:
    """The place of one tile of a site, as if that tile were gone."""

    def __init__(self, site: Site, tile: Tile) -> None:
        self._tile, self._rules = tile, site.castle._plan.rules
        others = (other for other in (*site.castle.tiles, *site.cut_off) if other != tile)
        self._around = near(tile, others, LONGEST)
        # The oldest neighbour's door comes first: it is the way in from the foyer.
        met = _doors_met(tile)
        self._doorways = [
            door for other in near(tile, self._around) for door in openings(other) if door in met
        ]

    def turned(self) -> Tile | None:
        """The tile at its next turn that has space: on one of its doorways, or about its middle."""
        room, turns = self._tile.kind, self._tile.turns
        for more in (1, 2, 3):
            if pose_of(room, turns + more).turns == turns:
                break
            on_doorways = sorted(self._on_doorways(room, turns + more), key=self._misfit)
            if tile := self._first_free([*on_doorways, self._in_middle(room, turns + more)]):
                return tile
        return None

    def filled(self, room: Room) -> Tile | None:
        """Another room in its place. It keeps a doorway of the old one, if that had any."""
        turns = [pose.turns for pose in room._poses.distinct]
        if not self._doorways:
            return self._first_free([self._in_middle(room, each) for each in turns])
        tiles = (tile for each in turns for tile in self._on_doorways(room, each))
        return self._first_free(sorted(tiles, key=self._misfit))

    def _on_doorways(self, room: Room, turns: int) -> list[Tile]:
        return [
            lay(room, x - dx, y - dy, turns)
            for x, y, side, level in self._doorways
            for facing, dx, dy in pose_of(room, turns).meetings
            if facing == (side, level)
        ]

    def _in_middle(self, room: Room, turns: int) -> Tile:
        old, form = self._tile, pose_of(room, turns).form
        # Half a cell is rounded toward zero, so that four turns bring a tile back.
        dx, dy = int((old.width - form.width) / 2), int((old.height - form.height) / 2)
        return lay(room, old.x + dx, old.y + dy, turns)

    def _misfit(self, tile: Tile) -> tuple[bool, int, float]:
        """Best is to keep the way in, then to keep many doorways, then to move little."""
        met = _doors_met(tile)
        lost = [door not in met for door in self._doorways]
        return lost[0], sum(lost), math.dist(tile.centre, self._tile.centre)

    def _first_free(self, tiles: list[Tile]) -> Tile | None:
        return next((tile for tile in tiles if not clash(tile, self._around, self._rules)), None)


def _doors_met(tile: Tile) -> set[Opening]:
    """The doors of other tiles that would meet this one's."""
    meetings = pose_of(tile.kind, tile.turns).meetings
    return {(tile.x + dx, tile.y + dy, side, level) for (side, level), dx, dy in meetings}
