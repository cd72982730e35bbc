"""What a castle may still earn, and how good each place for a tile looks. For bots only.

Values are in points. The weights are rough guesses.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from boardwidgets.core import add_up

from ..building.awards import worth_of
from ..building.layout import Layout
from ..tiles.rooms import FOYER, MAX_DOORS, TYPES, Room, pose_of
from ..tiles.tile import Placement, lay

DOOR_USED = 0.65  # the chance that a given door is connected, in a long game
DOOR_SUITED = 0.3  # the chance that its neighbour is of a given wanted type
TYPE_BUILT = 0.14  # tiles of one type built in a round
LONG_GAME = 4  # with this many rounds to come, what pays off later has its full value
FEW_DOORS_COST = (16.0, 5.0, 1.5, 0.4)  # for having only 0, 1, 2 or 3 free upstairs doors
WAY_DOWN = 2.0  # the worth of a free downstairs door
SHARED_WALL = 0.05  # for each cell along which a tile lies against the castle
# The cost of each cell between a tile and the foyer: tables and screens are wide.
ACROSS_COST, DOWN_COST = 0.02, 0.12
_FOYER_X, _FOYER_Y = lay(FOYER).centre


class Horizon(NamedTuple):
    """The rounds to come after this one, and what completing each type of room is worth."""

    rounds: int
    prizes: tuple[float, ...]


class Site(NamedTuple):
    """A placement's value before goals, the tiles it completes, and the entrances it adds."""

    value: float
    completes: int
    entrances: int


@lru_cache(maxsize=256)
def _odds(rounds: int) -> tuple[float, ...]:
    """The chance to complete a tile, by its number of unconnected doors."""
    return (0.0, *(DOOR_USED**n * rounds / (rounds + n) for n in range(1, MAX_DOORS + 1)))


def prospects(castle: Layout, horizon: Horizon) -> Prospects:
    found: Prospects | None = castle.cache.get("prospects")
    if found is None or found.horizon != horizon:
        found = castle.cache["prospects"] = Prospects(castle, horizon)
    return found


class Prospects:
    """One castle's outlook. It is kept on the castle, so it holds no reference back to it."""

    def __init__(self, castle: Layout, horizon: Horizon) -> None:
        self.horizon = horizon
        self.prizes = dict(zip(TYPES, horizon.prizes, strict=True))
        self._odds = _odds(horizon.rounds)
        self._time = min(1.0, horizon.rounds / LONG_GAME)
        self._sites: dict[tuple[str, int], list[Site]] = {}
        plan = castle.plan
        self._barred, self._rim = plan.taken | plan.by_fences, plan.grid.beside(plan.taken)
        # Each door with space to build before it: that space, its tile, and whether it is upstairs.
        self._doors = [
            (space, plan.unconnected[door], door[3] == "up")
            for door in plan.unconnected
            if not (space := plan.grid.approach(*door[:3])) & self._barred
        ]
        self._free = [0] * len(castle.tiles)
        for _, index, _ in self._doors:
            self._free[index] += 1
        self._upstairs = sum([up for _, _, up in self._doors])
        self._worths = [worth_of(i, castle.awards) if n else 0 for i, n in enumerate(self._free)]
        tiles = zip(castle.tiles, self._worths, castle.doors_left, self._free, strict=True)
        self._potentials = [self._potential(tile.kind, *numbers) for tile, *numbers in tiles]
        self._access_now = self._access(self._upstairs, len(self._doors) - self._upstairs)
        #: What the castle's doors and effects are likely to bring yet.
        self.value = self._access_now + add_up(self._potentials)
        self.value += add_up([self._growth(tile.kind) for tile in castle.tiles])

    @property
    def leads_down(self) -> bool:
        return len(self._doors) > self._upstairs

    def sites(self, castle: Layout, room: Room, step: int = 1) -> list[Site]:
        """One for each of the castle's placements of the room, in order; or for every few."""
        key = (room.id, step)
        if key not in self._sites:
            placements = castle.plan.placements(room)[::step]
            self._sites[key] = [self._site(castle, room, placement) for placement in placements]
        return self._sites[key]

    def _site(self, castle: Layout, room: Room, placement: Placement) -> Site:
        _, x, y, turns = placement
        plan, pose, new = castle.plan, pose_of(room, turns), len(castle.tiles)
        links = plan.links(room, pose, x, y)
        joined = [plan.unconnected[door] for door in links.values()]
        awards, done = castle.outcome(room, pose, x, y, joined)
        value, gains = self._growth(room), {new: 0}
        for award in awards:
            value += award.points
            gains[award.scorer] = gains.get(award.scorer, 0) + award.points
        for index in done:
            kind = room.type if index == new else castle.tiles[index].kind.type
            value += self.prizes[kind] if kind != "activity" else 0

        # The old doors that it uses or blocks.
        cells, _, by_fence = plan.grid.masks(pose.form, x, y)
        barred, upstairs, total = cells | by_fence, self._upstairs, len(self._doors)
        lost: dict[int, int] = {}
        for space, index, up in self._doors:
            if space & barred:
                lost[index] = lost.get(index, 0) + 1
                upstairs -= up
                total -= 1
        for index, count in lost.items():
            worth = self._worths[index] + gains.get(index, 0)
            left, free = castle.doors_left[index] - joined.count(index), self._free[index] - count
            value += self._potential(castle.tiles[index].kind, worth, left, free)
            value -= self._potentials[index]

        # Its own doors.
        free = 0
        for dx, dy, side, level in pose.openings:
            if not plan.grid.approach(x + dx, y + dy, side) & self._barred:
                free += 1
                upstairs += level == "up"
        value += self._potential(room, gains[new], len(room.doors) - len(links), free)
        value += self._access(upstairs, total + free - upstairs) - self._access_now

        across = ACROSS_COST * abs(x + pose.form.width / 2 - _FOYER_X)
        down = DOWN_COST * abs(y + pose.form.height / 2 - _FOYER_Y)
        value += SHARED_WALL * (cells & self._rim).bit_count() - across - down
        entrances = free * room.in_market - sum(lost.values())
        return Site(value, len(done), entrances)

    def _potential(self, room: Room, worth: int, left: int, free: int) -> float:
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

    def _growth(self, room: Room) -> float:
        """What a room that counts the whole castle earns from tiles still to come."""
        if room.effect != "each":
            return 0.0
        return room.value * len(room.targets) * TYPE_BUILT * self.horizon.rounds

    def _access(self, upstairs: int, downstairs: int) -> float:
        """What it is worth to have so many free doors to build on."""
        cramped = FEW_DOORS_COST[upstairs] if upstairs < len(FEW_DOORS_COST) else 0.0
        return self._time * (WAY_DOWN * (downstairs > 0) - cramped)
