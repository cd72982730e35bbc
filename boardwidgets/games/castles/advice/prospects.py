"""What a castle may still earn. For bots only.

Values are in points. The weights are rough guesses.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

from boardwidgets.core import add_up

from ..building.awards import worth_of
from ..castle import Castle
from ..tiles.rooms import MAX_DOORS, TYPES, Room

DOOR_USED = 0.65  # the chance that a given door is connected, in a long game
DOOR_SUITED = 0.3  # the chance that its neighbour is of a given wanted type
TYPE_BUILT = 0.14  # tiles of one type built in a round
LONG_GAME = 4  # with this many rounds to come, what pays off later has its full value
FEW_DOORS_COST = (16.0, 5.0, 1.5, 0.4)  # for having only 0, 1, 2 or 3 free upstairs doors
WAY_DOWN = 2.0  # the worth of a free downstairs door


class Horizon(NamedTuple):
    """The rounds to come after this one, and what completing each type of room is worth."""

    rounds: int
    prizes: tuple[float, ...]


@dataclass(eq=False, slots=True)
class Doors:
    """Some of a castle's free doors, which are unconnected and have space to build on.

    It is equal only to itself, so it is a quick cache key.
    """

    #: How many each tile has, by its index, if it has any.
    by_tile: dict[int, int]
    count: int
    upstairs: int


@lru_cache(maxsize=256)
def _odds(rounds: int) -> tuple[float, ...]:
    """The chance to complete a tile, by its number of unconnected doors."""
    return (0.0, *(DOOR_USED**n * rounds / (rounds + n) for n in range(1, MAX_DOORS + 1)))


# A castle is appraised for each decision, and changes only once in a round.
@lru_cache(maxsize=64)
def prospects(castle: Castle, horizon: Horizon) -> Prospects:
    return Prospects(castle, horizon)


class Prospects:
    """One castle's free doors, and what its tiles may still earn."""

    def __init__(self, castle: Castle, horizon: Horizon) -> None:
        self.castle, self.horizon = castle, horizon
        self.prizes = dict(zip(TYPES, horizon.prizes, strict=True))
        self._odds = _odds(horizon.rounds)
        self._time = min(1.0, horizon.rounds / LONG_GAME)
        plan = castle._plan
        #: The cells where nothing can be built, and those beside a tile.
        self.barred, self.rim = plan.taken | plan.by_fences, plan.grid.beside(plan.taken)
        # Each free door: the space before it, its tile, and whether it is upstairs.
        self._doors = [
            (space, index, level == "up")
            for (x, y, side, level), index in plan.unconnected.items()
            if not (space := plan.grid.approach(x, y, side)) & self.barred
        ]
        self._spaces = reduce(or_, [space for space, _, _ in self._doors], 0)
        self._under: dict[int, Doors] = {}
        self.free = free = self.doors_under(self._spaces)
        # For each tile that has a free door: what it has scored, and what it may still earn.
        self.worths = {index: worth_of(index, castle._awards) for index in sorted(free.by_tile)}
        kinds, left = [tile.kind for tile in castle.tiles], castle._doors_left
        self.potentials = {
            index: self.potential(kinds[index], worth, left[index], free.by_tile[index])
            for index, worth in self.worths.items()
        }
        self.access_now = self.access(free.upstairs, free.count - free.upstairs)
        #: What the castle's doors and effects are likely to bring yet.
        self.value = self.access_now + add_up(self.potentials.values())
        self.value += add_up(map(self.growth, kinds))
        #: Answers that have been worked out from it, one or two for each room.
        self.cache: dict[object, Any] = {}

    @property
    def leads_down(self) -> bool:
        return self.free.count > self.free.upstairs

    def doors_under(self, cells: int) -> Doors:
        """The free doors that a tile on these cells would use or block."""
        doors = self._under.get(cells := cells & self._spaces)
        if doors is None:
            doors = Doors({}, 0, 0)
            for space, index, upstairs in self._doors:
                if space & cells:
                    doors.by_tile[index] = doors.by_tile.get(index, 0) + 1
                    doors.count += 1
                    doors.upstairs += upstairs
            self._under[cells] = doors
        return doors

    def potential(self, room: Room, worth: int, left: int, free: int) -> float:
        """What a tile with this many unconnected doors, and so many of them free, may earn."""
        if not free:
            return 0.0
        bonus = 0.0
        if room.effect == "connected":
            bonus = free * room.value * min(1.0, DOOR_SUITED * len(room.targets)) * self._odds[1]
        if free < left:
            return bonus
        prize = worth + bonus if room.type == "living" else self.prizes[room.type]
        return bonus + prize * self._odds[left]

    def growth(self, room: Room) -> float:
        """What a room that counts the whole castle earns from tiles still to come."""
        if room.effect != "each":
            return 0.0
        return room.value * len(room.targets) * TYPE_BUILT * self.horizon.rounds

    def access(self, upstairs: int, downstairs: int) -> float:
        """What it is worth to have so many free doors to build on."""
        cramped = FEW_DOORS_COST[upstairs] if upstairs < len(FEW_DOORS_COST) else 0.0
        return self._time * (WAY_DOWN * (downstairs > 0) - cramped)
