"""Where a tile may go, and why it may not go elsewhere.

Bots spend most of their time here. Bit masks sift all of a room's spots at once, and the exact
geometry decides the few that lie by a curve, a cut corner, a fence, stairs or the way out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cached_property, lru_cache
from sys import intern
from typing import Any, NamedTuple

from .effects import Effect, Reward
from .geometry import LONGEST, SIDES, Cell, Form, Opening, Pose, contact, form
from .rooms import HALLWAY, HALLWAY_DOWN, STAIRS, Placement, Room, Tile, form_of, openings

# Space round a castle for a new tile, and for two cells in front of its doors.
_REACH = 2
_MARGIN = LONGEST + _REACH
_MIN_GROWTH = 8
# Every tile fits in this square.
_LARGEST = replace(form(100, 0, False), blocks=((0, 0, LONGEST, LONGEST),))


class Grid:
    """A box round some tiles, in which a set of cells is an integer with a bit for each.

    The bits run row after row, so one shift moves all the cells of a set.
    """

    def __init__(self, tiles: Iterable[Tile]) -> None:
        lefts, tops, rights, bottoms = zip(*[tile._box for tile in tiles], strict=True)
        left, right = _widened(min(lefts), max(rights))
        top, bottom = _widened(min(tops), max(bottoms))
        self._box = left, top, right, bottom
        self.left, self.top = left - _MARGIN, top - _MARGIN
        self.stride = stride = right + _MARGIN - self.left
        self.origin = -self.top * stride - self.left
        self._all = (1 << (bottom + _MARGIN - self.top) * stride) - 1
        self._column = self._all // ((1 << stride) - 1)
        rows = self._column & (1 << (bottom - top) * stride) - 1
        self._margin = self._all ^ rows * ((1 << right - left) - 1) * self.cell(left, top)

    def holds(self, tile: Tile) -> bool:
        (left, top, right, bottom), (x0, y0, x1, y1) = self._box, tile._box
        return left <= x0 and top <= y0 and x1 <= right and y1 <= bottom

    def shift(self, x: int, y: int) -> int:
        """The shift that brings a `stencil` to (x, y)."""
        return self.origin + (y - _REACH) * self.stride + x - _REACH

    def masks(self, form: Form, x: int, y: int) -> tuple[int, int, int]:
        """The cells, the solid cells and the fence cells of a form in or by the box."""
        (cells, solid, by_fence), at = stencils(form, self.stride), self.shift(x, y)
        return cells << at, solid << at, by_fence << at

    def cell(self, x: int, y: int) -> int:
        return 1 << self.origin + y * self.stride + x

    def cells(self, bits: int) -> list[Cell]:
        """The cells of a set, by row, then column."""
        stride, left, top, cells = self.stride, self.left, self.top, []
        while bits:
            at = bits.bit_length() - 1
            bits ^= 1 << at
            cells.append((left + at % stride, top + at // stride))
        cells.reverse()
        return cells

    def moved(self, cells: int, step: Cell) -> int:
        by = step[1] * self.stride + step[0]
        return cells << by if by > 0 else cells >> -by

    def beside(self, cells: int) -> int:
        return cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def line(self, x: int, y: int, side: str) -> int:
        """The cells from (x, y) to the edge on this side."""
        at, column = self.origin + y * self.stride + x, x - self.left
        if side == "N":
            return self._column << column & (2 << at) - 1
        if side == "S":
            return self._column << at
        if side == "W":
            return (2 << column) - 1 << at - column
        return (1 << self.stride - column) - 1 << at

    def outside(self, taken: int) -> int:
        """The free cells from which free cells lead to the edge.

        One tile may stick out of the box: alone, it can close off no cell of the margin.
        """
        free = self._all & ~taken
        reached, before = free & self._margin, 0
        while reached != before:
            before = reached
            reached |= self.beside(reached) & free
        return reached

    def covering(self, cells: int, form: Form) -> int:
        """The spots at which the form would lie on one of these cells, at least in part."""
        spots = 0
        for corner, shifts in _smears(form, self.stride):
            block = cells >> corner
            for by in shifts:
                block |= block >> by
            spots |= block
        return spots


@lru_cache(maxsize=1024)
def _smears(form: Form, stride: int) -> list[tuple[int, list[int]]]:
    """For each block of a form: its corner, and shifts that double a cell until it is the block."""

    def shifts(length: int, unit: int) -> list[int]:
        return [min(done, length - done) * unit for done in (1, 2, 4) if done < length]

    return [(y * stride + x, shifts(w, 1) + shifts(h, stride)) for x, y, w, h in form.blocks]


def _widened(low: int, high: int) -> tuple[int, int]:
    """A grid grows by many cells at a time, so that most castles share their parent's."""
    step = max(_MIN_GROWTH, (1 << (high - low).bit_length()) // _MIN_GROWTH)
    return low - low % step, high + -high % step


def stencil(cells: Iterable[Cell], stride: int) -> int:
    """The cells of a tile at the origin, or near it, as bits in the top left corner of a grid."""
    return sum(1 << (y + _REACH) * stride + x + _REACH for x, y in cells)


@lru_cache(maxsize=1024)
def stencils(form: Form, stride: int) -> list[int]:
    return [stencil(cells, stride) for cells in (form.cells, form.solid, form.fence_cells)]


class Placements(Sequence[Placement]):
    """It behaves as a tuple. A random player wants one of a hundred, and pays for just that."""

    def __init__(self, grid: Grid, groups: Sequence[tuple[str, int, int]]) -> None:
        """Each group is a room's id, its turns, and its spots as cells of the grid."""
        self._grid, self._groups = grid, groups

    @cached_property
    def _all(self) -> tuple[Placement, ...]:
        groups, cells = self._groups, self._grid.cells
        return tuple([Placement(r, x, y, turns) for r, turns, at in groups for x, y in cells(at)])

    def __len__(self) -> int:
        return sum([spots.bit_count() for _, _, spots in self._groups])

    def __getitem__(self, index: Any) -> Any:
        if type(rest := index) is int and "_all" not in vars(self):
            for room, turns, spots in self._groups:
                if 0 <= rest < spots.bit_count():
                    for _ in range(rest):
                        spots &= spots - 1  # This clears the lowest bit.
                    return Placement(room, *self._grid.cells(spots & -spots)[0], turns)
                rest -= spots.bit_count()
        return self._all[index]

    def __iter__(self) -> Iterator[Placement]:
        return iter(self._all)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placements | tuple | list) and self._all == tuple(other)

    def __hash__(self) -> int:
        return hash(self._all)

    def __repr__(self) -> str:
        return repr(self._all)


class Refusal(StrEnum):
    """The rules of placing, in the order in which they are tried."""

    OVERLAP = "overlap"
    NO_CONNECTION = "no connection"
    FENCE = "fence"
    NO_ENTRANCE = "no external entrance"


class CastleRules(NamedTuple):
    """The rules that bear on a castle alone. `Castles` has a field for each."""

    activity_points: int = 5
    stairs_connect_to_stairs: bool = False
    touch_across_levels: bool = True
    expansion: tuple[Effect | Reward, ...] = ()

    def can_touch(self, room: Room, other: Room) -> bool:
        return self.touch_across_levels or not set(room._levels).isdisjoint(other._levels)


class Clash(NamedTuple):
    """Why a tile cannot lie where it is, and the tile that is in its way."""

    rule: Refusal
    other: Tile

    def __str__(self) -> str:
        how = "it cuts into" if self.rule is Refusal.OVERLAP else "one lies between it and"
        return f"{self.rule} ({how} the {self.other.kind.name})"


def clash(
    tiles: Iterable[Tile], rules: CastleRules, room: Room, pose: Pose, x: int, y: int
) -> Clash | None:
    """The first of the tiles that the room would overlap, or else touch across a fence."""
    form, fenced = pose.form, None
    right, bottom = x + form.width, y + form.height
    for tile in tiles:
        x0, y0, x1, y1 = tile._box
        # Boxes that only touch matter if there is a fence.
        reach = 1 if form.fence or tile._pose.form.fence else 0
        if x - reach < x1 and y - reach < y1 and x0 - reach < right and y0 - reach < bottom:
            met = contact(tile._pose.form, form, x - x0, y - y0)
            if met.overlap:
                return Clash(Refusal.OVERLAP, tile)
            if met.fenced and not fenced and rules.can_touch(room, tile.kind):
                fenced = Clash(Refusal.FENCE, tile)
    return fenced


#: The side and the level of a door, such as "Nup". A text is the quickest key.
Facing = str


@lru_cache(maxsize=4096)
def _meetings(pose: Pose, stride: int) -> list[tuple[int, Facing]]:
    """For each door: how many bits its cell is from the corner, and the door that it needs."""
    return [(y * stride + x, intern(side + level)) for x, y, side, level in pose.meetings]


class Plan:
    """A castle's tiles and unconnected doors, laid out for quick questions."""

    def __init__(
        self,
        tiles: tuple[Tile, ...],
        unconnected: dict[Opening, int],
        rules: CastleRules,
        before: Plan | None = None,
    ) -> None:
        """`unconnected` has each door with its tile's index. `before` lacks the last tile."""
        self.tiles, self.unconnected, self.rules = tiles, unconnected, rules
        self.grid: Grid = before.grid if before and before.grid.holds(tiles[-1]) else Grid(tiles)
        # The cells that tiles cover in part, those they cover wholly, and those beside a fence.
        self.taken: int = 0
        self.solid: int = 0
        self.by_fences: int = 0
        if before and before.grid is self.grid:
            self.taken, self.solid, self.by_fences = before.taken, before.solid, before.by_fences
            tiles = tiles[-1:]
        for tile in tiles:
            cells, solid, by_fence = self.grid.masks(form_of(tile), tile.x, tile.y)
            self.taken |= cells
            self.solid |= solid
            self.by_fences |= by_fence
        self._fits: dict[str, bool] = {}
        self._spots: dict[Pose, int] = {}
        self._obstacles: dict[Form, tuple[int, int]] = {}

    def spots(self, room: Room, pose: Pose) -> list[Cell]:
        """Where the top left corner of the room's box may go, by row, then column."""
        return self.grid.cells(self._legal(room, pose))

    def linked_spots(self, room: Room) -> list[tuple[Pose, list[tuple[int, tuple[int, ...]]]]]:
        """For each pose that fits, its `spots` as bits of the grid, each with its `links`."""
        doors, stride, poses = self._doors, self.grid.stride, []
        for pose in room._poses:
            if legal := self._legal(room, pose):
                found: dict[int, tuple[int, ...]] = {}
                for offset, facing in _meetings(pose, stride):
                    for cell, index in doors.get(facing, ()):
                        if legal >> (at := cell - offset) & 1:
                            found[at] = (*found[at], index) if at in found else (index,)
                if room.id == "stairs":
                    found = {at: self._for_stairs(links) for at, links in found.items()}
                poses.append((pose, sorted(found.items())))
        return poses

    def placements(self, *rooms: Room) -> Placements:
        """The legal placements of each room, by turns, then row, then column."""
        groups = [(r.id, pose.turns, self._legal(r, pose)) for r in rooms for pose in r._poses]
        return Placements(self.grid, groups)

    def fits(self, room: Room) -> bool:
        if room.id not in self._fits:
            # A spot that is known, or surely legal, is much quicker to find than one in doubt.
            self._fits[room.id] = (
                any(map(self._spots.get, room._poses))
                or any(self._sift(room, pose)[0] for pose in room._poses)
                or any(self._legal(room, pose) for pose in room._poses)
            )
        return self._fits[room.id]

    def refusal(self, room: Room, pose: Pose, x: int, y: int) -> Refusal | None:
        """The first rule that a placement breaks, or None."""
        if not self.links(room, pose, x, y):
            found = clash(self.tiles, self.rules, room, pose, x, y)
            overlaps = found and found.rule is Refusal.OVERLAP
            return Refusal.OVERLAP if overlaps else Refusal.NO_CONNECTION
        return self._refusal_at_door(room, pose, x, y)

    def _refusal_at_door(self, room: Room, pose: Pose, x: int, y: int) -> Refusal | None:
        grid = self.grid
        cells, solid, by_fence = grid.masks(pose.form, x, y)
        if cells & self.solid or solid & self.taken:
            return Refusal.OVERLAP
        may_clash = (cells | by_fence) & self.taken or cells & self.by_fences
        if may_clash and (found := clash(self.tiles, self.rules, room, pose, x, y)):
            return found.rule
        if any(self._ways_out(self.taken | cells)):
            return None
        fronts = [grid.cell(x + dx, y + dy) for dx, dy, _, _ in pose.openings]
        outside = grid.outside(self.taken | cells)
        leads_out = any(outside & front for front in (*fronts, *self._fronts.values()))
        return None if leads_out else Refusal.NO_ENTRANCE

    def links(self, room: Room, pose: Pose, x: int, y: int) -> tuple[int, ...]:
        """For each door of the room that would connect, the index of the tile that it meets."""
        links: tuple[int, ...] = ()
        for dx, dy, side, level in pose.meetings:
            if (index := self.unconnected.get((x + dx, y + dy, side, level))) is not None:
                links += (index,)
        return self._for_stairs(links) if room.id == "stairs" else links

    def _for_stairs(self, links: tuple[int, ...]) -> tuple[int, ...]:
        """Those of some stairs' links that the rules allow."""
        allowed = self.rules.stairs_connect_to_stairs
        return tuple([index for index in links if allowed or self.tiles[index].room != "stairs"])

    def touched(
        self, among: Iterable[int], room: Room, form: Form, x: int, y: int
    ) -> tuple[int, ...]:
        """Of the tiles at these indices, those that the room would touch."""
        right, bottom, found = x + form.width, y + form.height, []
        for index in among:
            tile = self.tiles[index]
            x0, y0, x1, y1 = tile._box
            if x <= x1 and y <= y1 and x0 <= right and y0 <= bottom:
                met = contact(tile._pose.form, form, x - x0, y - y0)
                if met.walls and self.rules.can_touch(room, tile.kind):
                    found.append(index)
        return tuple(found)

    def is_taken(self, x: int, y: int) -> bool:
        return bool(self.taken & self.grid.cell(x, y))

    def entrances(self) -> list[Opening]:
        """The doors that are external entrances."""
        outside, cell = self.grid.outside(self.taken), self.grid.cell
        return [door for door in self.unconnected if outside & cell(door[0], door[1])]

    @cached_property
    def _doors(self) -> dict[Facing, list[tuple[int, int]]]:
        """For each unconnected door, the bit of the cell in front of it, and its tile."""
        doors: dict[Facing, list[tuple[int, int]]] = {}
        origin, stride = self.grid.origin, self.grid.stride
        for (x, y, side, level), index in self.unconnected.items():
            doors.setdefault(intern(side + level), []).append((origin + y * stride + x, index))
        return doors

    @cached_property
    def _fronts(self) -> dict[Facing, int]:
        """The free cells in front of doors."""
        fronts, free = dict.fromkeys(self._doors, 0), ~self.taken
        for facing, doors in self._doors.items():
            for cell, _ in doors:
                fronts[facing] |= 1 << cell & free
        return fronts

    @cached_property
    def _before_stairs(self) -> int:
        """The cells in front of the doors of its stairs."""
        doors = [door for tile in self.tiles if tile.room == "stairs" for door in openings(tile)]
        return sum({self.grid.cell(x, y) for x, y, _, _ in doors})

    def _ways_out(self, taken: int) -> Iterator[int]:
        """The free lines from a door to the edge. Each makes its door an entrance."""
        # The newest doors are the likeliest to be on the outside.
        for x, y, side, _ in reversed(self.unconnected):
            if not (line := self.grid.line(x, y, side)) & taken:
                yield line

    @cached_property
    def _closing(self) -> int:
        """The spots at which the largest tile would reach every way out. -1 has every bit set."""
        spots = -1
        for line in self._ways_out(self.taken):
            if not (spots := spots & self.grid.covering(line, _LARGEST)):
                break
        return spots

    def _legal(self, room: Room, pose: Pose) -> int:
        """The legal spots, as a set of the grid's cells."""
        if (legal := self._spots.get(pose)) is None:
            legal, doubtful = self._sift(room, pose)
            # Only stairs can meet a door and yet not connect.
            refusal = self.refusal if room.id == "stairs" else self._refusal_at_door
            for x, y in self.grid.cells(doubtful) if doubtful else ():
                if not refusal(room, pose, x, y):
                    legal |= self.grid.cell(x, y)
            self._spots[pose] = legal
        return legal

    def _sift(self, room: Room, pose: Pose) -> tuple[int, int]:
        """Of the spots at which doors meet: those surely legal, and those in doubt."""
        grid, form, fronts, spots = self.grid, pose.form, self._fronts, 0
        for offset, facing in _meetings(pose, grid.stride):
            if facing in fronts:
                spots |= fronts[facing] >> offset
        if not spots:
            return 0, 0
        if form not in self._obstacles:
            # A tile that meets a door, and is neither blocked nor at risk, breaks no rule.
            is_solid = len(form.solid) == len(form.cells)
            blocked = grid.covering(self.taken if is_solid else self.solid, form)
            near = self.by_fences if is_solid else self.taken | self.by_fences
            risky = grid.covering(near, form) if near else 0
            if form.fence_side:
                dx, dy = form.fence_side
                risky |= grid.moved(blocked | risky, (-dx, -dy))
            self._obstacles[form] = blocked, risky | self._closing
        blocked, risky = self._obstacles[form]
        spots ^= spots & blocked
        if room.id == "stairs" and self._before_stairs:  # They may not lead to other stairs.
            risky |= grid.covering(self._before_stairs, form)
        return spots ^ spots & risky, spots & risky


# Why a tile may not go somewhere, for many spots at once.

NO_DOOR = "no door meets a door"
_NO_STAIRS = "stairs may not lead to stairs"
# The rarest comes first, since it is the hardest to see for oneself.
_WOULD = {
    Refusal.NO_ENTRANCE: "close the castle's last entrance",
    Refusal.FENCE: "touch a fence",
    Refusal.OVERLAP: "overlap another tile",
}


def refused_spots(plan: Plan, room: Room, pose: Pose) -> dict[Cell, str]:
    """The spots at which a door faces a door in vain.

    Each has its `Refusal` if the doors would connect, and otherwise the words for why they do not.
    """
    refused: dict[Cell, str] = {}
    legal = set(plan.spots(room, pose))
    for x, y, side, level in plan.unconnected:
        for dx, dy, facing, own_level in () if plan.is_taken(x, y) else pose.meetings:
            if facing != side or (at := (x - dx, y - dy)) in legal:
                continue
            reason = plan.refusal(room, pose, *at)
            if reason is Refusal.NO_CONNECTION:
                refused[at] = _NO_STAIRS if own_level == level else f"that door is {level}stairs"
            elif reason and plan.links(room, pose, *at):
                refused[at] = reason
    return refused


def overlapping_spots(plan: Plan, room: Room, pose: Pose) -> int:
    """The spots at which a room would cut into a tile, as cells of the plan's grid."""
    grid, form = plan.grid, pose.form
    spots = grid.covering(plan.solid, form)
    for x, y in form.solid:
        spots |= grid.moved(plan.taken, (-x, -y))
    # Two tiles can share a cell that neither fills.
    for x, y in grid.cells(grid.covering(plan.taken, form) ^ spots):
        if plan.refusal(room, pose, x, y) is Refusal.OVERLAP:
            spots |= grid.cell(x, y)
    return spots


def why_nowhere(plan: Plan, faces: Sequence[Room]) -> str:
    """Why a tile has no legal placement with any of its faces up."""
    broken = {
        why for r in faces for pose in r._poses for why in refused_spots(plan, r, pose).values()
    }
    if would := [words for rule, words in _WOULD.items() if rule in broken]:
        return f"it would {' or '.join(would)}"
    levels = {level for room in faces for level in room._levels}
    doors = [door for door in plan.unconnected if door[3] in levels]
    where = "" if len(levels) > 1 else " downstairs" if "down" in levels else " upstairs"
    if not doors:
        return f"the castle has no free door{where}"
    if any(not plan.is_taken(x, y) for x, y, _, _ in doors):
        # Any other tile could be turned to meet such a door.
        return f"only stairs have a free door, and {_NO_STAIRS}"
    return f"every free door{where} is blocked by a tile"


# At each of its doors, every tile needs the space of a square, a hallway or stairs.
_SQUARE = Room("square", "", 100, "living", 0, doors=tuple(s + i for s in SIDES for i in "01"))
_SMALLEST = {
    side: [
        (pose, dx, dy)
        for pose in (*STAIRS._poses, *_SQUARE._poses, *HALLWAY._poses)
        for dx, dy, facing, _ in pose.meetings
        if facing == side
    ]
    for side in SIDES
}


def is_dead_end(plan: Plan, door: Opening) -> bool:
    """Whether walls and fences leave no space for any tile in front of an unconnected door."""
    x, y, side, level = door
    if plan.is_taken(x, y):
        return True
    on_its_level = HALLWAY if level == "up" else HALLWAY_DOWN
    for pose, dx, dy in _SMALLEST[side]:
        cells, _, _ = plan.grid.masks(pose.form, x - dx, y - dy)
        at = on_its_level, pose, x - dx, y - dy
        fenced = cells & plan.by_fences and clash(plan.tiles, plan.rules, *at)
        if not cells & plan.taken and not fenced:
            return False
    return True
