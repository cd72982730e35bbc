"""How good each place for a tile looks, in points. For bots only.

A bot spends most of its time here. Many places differ only in where they lie, so what a tile does
to the castle is worked out once for all the places in which it meets the castle in the same way.
"""

from typing import NamedTuple

from ..building.awards import wall_tiles
from ..tiles.geometry import Cell
from ..tiles.poses import Pose
from ..tiles.rooms import FOYER, Room, pose_of
from ..tiles.tile import lay
from .prospects import Doors, Prospects

SHARED_WALL = 0.05  # for each cell along which a tile lies against the castle
# The cost of each cell between a tile and the foyer: tables and screens are wide.
ACROSS_COST, DOWN_COST = 0.02, 0.12
_FOYER_X, _FOYER_Y = lay(FOYER).centre

Tiles = tuple[int, ...]  # by their indices


class SpotValues(NamedTuple):
    """For each placement: its value before goals, the tiles it completes, the entrances it adds."""

    values: list[float]
    completes: list[int]
    entrances: list[int]


# What a placement scores, how many tiles it completes, and the points that go to each tile.
_Scored = tuple[float, int, dict[int, int]]
# What a placement does to the castle, wherever it lies: an item of each list of `SpotValues`.
_Change = tuple[float, int, int]


def spot_values(prospects: Prospects, room: Room, step: int = 1) -> SpotValues:
    """Those of all the castle's placements of the room, in order; or of one in every few."""
    found: SpotValues | None = prospects.cache.get(key := (room.id, step))
    if found is None:
        survey = _Survey(prospects, room)
        for turns, spots in prospects.castle._plan.placements(room).by_turns(step):
            survey.add(pose_of(room, turns), spots)
        found = prospects.cache[key] = survey.found
    return found


class _Survey:
    """The values of the spots for one room in one castle."""

    def __init__(self, prospects: Prospects, room: Room) -> None:
        self.castle, self.prospects, self.room = prospects.castle, prospects, room
        self._possible = self.castle._possible_awards(room)
        self._wall_tiles = wall_tiles(self._possible)
        self.found = SpotValues([], [], [])
        self._scores: dict[tuple[Tiles, Tiles], _Scored] = {}
        self._changes: dict[tuple[Tiles, Tiles, Doors, int, int], _Change] = {}

    def add(self, pose: Pose, spots: list[Cell]) -> None:
        """Add the spots at which the room lies in this pose."""
        prospects, room, form, among = self.prospects, self.room, pose.form, self._wall_tiles
        plan = self.castle._plan
        cells, barred, approaches = plan.grid.stencil(pose)
        half_width, half_height = form.width / 2, form.height / 2
        values, completes, entrances = self.found
        origin, stride = plan.grid.shift(0, 0), plan.grid.stride
        for x, y in spots:
            shift = origin + y * stride + x
            joined = tuple(plan.links(room, pose, x, y).values())
            touched = plan.touched(among, room, form, x, y) if among else ()
            in_the_way, free, upstairs = prospects.barred >> shift, 0, 0
            for space, up in approaches:
                if not space & in_the_way:
                    free += 1
                    upstairs += up
            meeting = (joined, touched, prospects.doors_under(barred << shift), free, upstairs)
            if (change := self._changes.get(meeting)) is None:
                change = self._changes[meeting] = self._change(*meeting)
            value, done, doors = change

            walls = (cells & prospects.rim >> shift).bit_count()
            across = ACROSS_COST * abs(x + half_width - _FOYER_X)
            down = DOWN_COST * abs(y + half_height - _FOYER_Y)
            values.append(value + (SHARED_WALL * walls - across - down))
            completes.append(done)
            entrances.append(doors)

    def _change(
        self, joined: Tiles, touched: Tiles, lost: Doors, free: int, upstairs: int
    ) -> _Change:
        """`free` counts the new tile's own free doors, and `upstairs` those of them upstairs."""
        castle, prospects, room = self.castle, self.prospects, self.room
        if (scored := self._scores.get((joined, touched))) is None:
            scored = self._scores[joined, touched] = self._score(joined, touched)
        value, completes, gains = scored
        tiles, had = castle.tiles, prospects.free
        upstairs += had.upstairs - lost.upstairs
        for index, count in lost.by_tile.items():
            worth = prospects.worths[index] + gains.get(index, 0)
            left = castle._doors_left[index] - joined.count(index)
            value += prospects.potential(tiles[index].kind, worth, left, had.by_tile[index] - count)
            value -= prospects.potentials[index]
        worth = gains.get(len(tiles), 0)
        value += prospects.potential(room, worth, len(room.doors) - len(joined), free)
        downstairs = had.count - lost.count + free - upstairs
        value += prospects.access(upstairs, downstairs) - prospects.access_now
        return value, completes, free * room.in_market - lost.count

    def _score(self, joined: Tiles, touched: Tiles) -> _Scored:
        tiles, room = self.castle.tiles, self.room
        awards, done = self.castle._outcome(room, self._possible, joined, touched)
        value = self.prospects.growth(room)
        gains: dict[int, int] = {}
        for _, scorer, _, points in awards:
            value += points
            gains[scorer] = gains.get(scorer, 0) + points
        for index in done:
            kind = room.type if index == len(tiles) else tiles[index].kind.type
            value += self.prospects.prizes[kind] if kind != "activity" else 0
        return value, len(done), gains
