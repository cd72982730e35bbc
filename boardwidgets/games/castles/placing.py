"""Where a tile may go, and why it may not go elsewhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, overload

from .geometry import LONGEST, SIDES, STEPS, Cell, Facing, Form, Opening, Pose, contact
from .rooms import HALLWAY, HALLWAY_DOWN, STAIRS, Placement, Room, Tile, form_of, openings, pose_of

# Sets of cells as the bits of an integer, row after row, so that one shift moves them all.

Box = tuple[int, int, int, int]  # left, top, right, bottom

_APPROACH = 2  # the cells in a row that make the way to a door
# Space round a castle for a new tile and the way to its doors.
_MARGIN = LONGEST + _APPROACH
_MIN_GROWTH = 8


class Stencil(NamedTuple):
    """A pose in a grid's top left corner. `Grid.shift` tells how far to move it from there."""

    cells: int
    #: Its cells and those beside its fence.
    barred: int
    #: For each door: the way to it, and whether it is upstairs.
    approaches: tuple[tuple[int, bool], ...]


def grid_round(box: Box) -> Grid:
    left, top, right, bottom = box
    across, down = _growth(right - left), _growth(bottom - top)
    left, top = left - left % across, top - top % down
    return _grid((left, top, right + -right % across, bottom + -bottom % down))


def _growth(length: int) -> int:
    """A grid grows by many cells at a time, so that most castles share their parent's."""
    return max(_MIN_GROWTH, (1 << length.bit_length()) // _MIN_GROWTH)


@lru_cache(maxsize=1024)
def _grid(box: Box) -> Grid:
    return Grid(box)


def _mask(cells: Iterable[Cell], stride: int) -> int:
    return sum(1 << (y + _APPROACH) * stride + x + _APPROACH for x, y in cells)


@lru_cache(maxsize=1024)
def _masks(form: Form, stride: int) -> tuple[int, int, int]:
    return _mask(form.cells, stride), _mask(form.solid, stride), _mask(form.fence_cells, stride)


@lru_cache(maxsize=4096)
def _stencil(pose: Pose, stride: int) -> Stencil:
    cells, _, by_fence = _masks(pose.form, stride)
    approaches = []
    for x, y, side, level in pose.openings:
        dx, dy = STEPS[side]
        approaches.append((_mask([(x, y), (x + dx, y + dy)], stride), level == "up"))
    return Stencil(cells, cells | by_fence, tuple(approaches))


@lru_cache(maxsize=1024)
def _smear(width: int, height: int, stride: int) -> list[int]:
    """The few shifts that together smear a bit over a box."""
    shifts = []
    for length, step in ((width, 1), (height, stride)):
        done = 1
        while done < length:
            shifts.append(min(done, length - done) * step)
            done *= 2
    return shifts


class Grid:
    """A box with a margin. The cell (x, y) is bit `origin + y * stride + x`."""

    def __init__(self, box: Box) -> None:
        self.box = left, top, right, bottom = box
        self.left, self.top = left - _MARGIN, top - _MARGIN
        self.stride = stride = right + _MARGIN - self.left
        self.origin = -self.top * stride - self.left
        self._all = (1 << (bottom + _MARGIN - self.top) * stride) - 1
        self._column = self._all // ((1 << stride) - 1)
        rows = self._column & (1 << (bottom - top) * stride) - 1
        self._margin = self._all ^ rows * ((1 << right - left) - 1) * self.cell(left, top)

    def cell(self, x: int, y: int) -> int:
        return 1 << self.origin + y * self.stride + x

    def masks(self, form: Form, x: int, y: int) -> tuple[int, int, int]:
        """The cells, the solid cells and the fence cells of a form in or by the box."""
        cells, solid, by_fence = _masks(form, self.stride)
        at = self.shift(x, y)
        return cells << at, solid << at, by_fence and by_fence << at

    def stencil(self, pose: Pose) -> Stencil:
        return _stencil(pose, self.stride)

    def shift(self, x: int, y: int) -> int:
        """The shift that brings a stencil's box to (x, y)."""
        return self.origin + (y - _APPROACH) * self.stride + x - _APPROACH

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

    def spread(self, cells: int, width: int, height: int) -> int:
        """The top left cells of the boxes of this size that hold one of these cells."""
        for by in _smear(width, height, self.stride):
            cells |= cells >> by
        return cells

    def approach(self, x: int, y: int, side: str) -> int:
        """The cell (x, y), and the next toward this side."""
        dx, dy = STEPS[side]
        at = self.origin + y * self.stride + x
        return 1 << at | 1 << at + dy * self.stride + dx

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


# A list of placements that makes its items only when they are asked for.

# A room's id, its turns, and the top left cells of its box.
Group = tuple[str, int, int]


class Placements(Sequence[Placement]):
    """It behaves as a tuple. A random player wants one of a hundred, and pays for just that."""

    __slots__ = ("_all", "_grid", "_groups")

    def __init__(self, grid: Grid, groups: Sequence[Group]) -> None:
        self._grid, self._groups = grid, groups
        self._all: tuple[Placement, ...] | None = None

    def __len__(self) -> int:
        return sum([cells.bit_count() for _, _, cells in self._groups])

    @overload
    def __getitem__(self, index: int) -> Placement: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Placement, ...]: ...
    def __getitem__(self, index: int | slice) -> Placement | tuple[Placement, ...]:
        if self._all is None and type(index) is int and index >= 0:
            rest = index
            for room, turns, cells in self._groups:
                if rest < cells.bit_count():
                    for _ in range(rest):
                        cells &= cells - 1
                    return Placement(room, *self._grid.cells(cells & -cells)[0], turns)
                rest -= cells.bit_count()
        return self._listed()[index]

    def __iter__(self) -> Iterator[Placement]:
        return iter(self._listed())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placements | tuple | list) and self._listed() == tuple(other)

    def __hash__(self) -> int:
        return hash(self._listed())

    def __repr__(self) -> str:
        return repr(self._listed())

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._listed(),)

    def by_turns(self, step: int = 1) -> Iterator[tuple[int, list[Cell]]]:
        """What `self[::step]` holds for one room, as each number of turns with its spots."""
        before = 0
        for _, turns, at in self._groups:
            spots = self._grid.cells(at)
            yield turns, spots[-before % step :: step]
            before += len(spots)

    def _listed(self) -> tuple[Placement, ...]:
        if self._all is None:
            cells = self._grid.cells
            self._all = tuple(
                [
                    Placement(room, x, y, turns)
                    for room, turns, at in self._groups
                    for x, y in cells(at)
                ]
            )
        return self._all


# Where a tile may go: the four rules of placing.
# This is the hot path. Bit masks sift all of a room's spots at once, and the exact geometry decides
# the few that lie by a curve, a cut corner, a fence or the way out.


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
        last = tiles[-1]
        x0, y0, x1, y1 = box = (last.x, last.y, last.x + last.width, last.y + last.height)
        self.boxes: list[Box] = [*before.boxes, box] if before else [box]
        self._fenced: tuple[int, ...] = before._fenced if before else ()  # by their indices
        if form_of(last).fence:
            self._fenced += (len(tiles) - 1,)
        left, top, right, bottom = before.grid.box if before else box
        self.grid: Grid
        # The cells that tiles cover in part, those they cover wholly, and those beside a fence.
        self.taken: int = 0
        self.solid: int = 0
        self.by_fences: int = 0
        # The free cells in front of doors, and those of them that stairs may not use.
        self._fronts: dict[Facing, int] = {}
        self._not_for_stairs: dict[Facing, int] = {}
        if before and left <= x0 and top <= y0 and x1 <= right and y1 <= bottom:
            self.grid = before.grid
            self.taken, self.solid, self.by_fences = before.taken, before.solid, before.by_fences
            self._fronts = before._fronts.copy()
            self._not_for_stairs = before._not_for_stairs.copy()
            self._add((last,), [door for door in openings(last) if door in unconnected])
        else:
            self.grid = grid_round((min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)))
            self._add(tiles, unconnected)
        # Known free lines from a door to the edge. A tile that spares one leaves an entrance.
        known = before._ways_out if before and before.grid is self.grid else ()
        self._ways_out: list[int] = [way for way in known if not way & self.taken]
        if not self._ways_out and (way := self._straight_way_out(self.taken)):
            self._ways_out.append(way)
        self._way_out = self._ways_out[0] if self._ways_out else 0
        # A tile that keeps off the solid cells and off these is sure to break no rule.
        self._risky = self.taken ^ self.solid | self.by_fences | self._way_out
        self._spreads: dict[Cell, tuple[int, int]] = {}
        self._fits: dict[str, bool] = {}

    def aligned(self, room: Room) -> Placements:
        """Each placement in which a door meets a door that has a free cell in front."""
        poses = room._poses.distinct
        return Placements(self.grid, [(room.id, p.turns, self._meeting(room, p)) for p in poses])

    def placements(self, *rooms: Room) -> Placements:
        """The legal placements of each room, by turns, then row, then column."""
        groups = [
            (room.id, pose.turns, spots)
            for room in rooms
            for pose in room._poses.distinct
            if (spots := self._legal_spots(room, pose))
        ]
        return Placements(self.grid, groups)

    def fits(self, room: Room) -> bool:
        """Whether a room has a legal placement."""
        if (fits := self._fits.get(room.id)) is None:
            poses = room._poses.distinct
            # A spot that is surely legal is much quicker to find than one in doubt.
            fits = any(self._sift(room, pose)[0] for pose in poses)
            fits = self._fits[room.id] = fits or any(self._legal_spots(room, p) for p in poses)
        return fits

    def refusal(self, room: Room, pose: Pose, x: int, y: int) -> Refusal | None:
        """The first rule that a placement breaks, or None."""
        if self.links(room, pose, x, y):
            return self._aligned_refusal(room, pose, x, y)
        return Refusal.OVERLAP if self.overlapped(pose.form, x, y) else Refusal.NO_CONNECTION

    def links(self, room: Room, pose: Pose, x: int, y: int) -> dict[int, int]:
        """For each door of the room that would connect, by its number, the tile that it meets."""
        unconnected = self.unconnected
        links = {}
        for number, ((side, level), dx, dy) in enumerate(pose.meetings):
            door = (x + dx, y + dy, side, level)
            if door in unconnected and (room.id != "stairs" or self._takes_stairs(door)):
                links[number] = unconnected[door]
        return links

    def overlapped(self, form: Form, x: int, y: int) -> Tile | None:
        """A tile that the form would cut into."""
        right, bottom = x + form.width, y + form.height
        for tile, (x0, y0, x1, y1) in zip(self.tiles, self.boxes, strict=True):
            boxes_overlap = x < x1 and x0 < right and y < y1 and y0 < bottom
            if boxes_overlap and contact(form_of(tile), form, x - x0, y - y0).overlap:
                return tile
        return None

    def across_fence(self, room: Room, form: Form, x: int, y: int) -> Tile | None:
        """A tile that the room would touch where either has a fence."""
        among = range(len(self.tiles)) if form.fence else self._fenced
        for index in self.touched(among, room, form, x, y):
            tile = self.tiles[index]
            if contact(form_of(tile), form, x - tile.x, y - tile.y).fenced:
                return tile
        return None

    def touched(
        self, among: Iterable[int], room: Room, form: Form, x: int, y: int
    ) -> tuple[int, ...]:
        """Of the tiles at these indices, those that the room would touch."""
        right, bottom, found = x + form.width, y + form.height, []
        for index in among:
            x0, y0, x1, y1 = self.boxes[index]
            if x <= x1 and y <= y1 and x0 <= right and y0 <= bottom:
                tile = self.tiles[index]
                level = self.rules.touch_across_levels or _share_a_level(room, tile.kind)
                if level and contact(form_of(tile), form, x - x0, y - y0).walls:
                    found.append(index)
        return tuple(found)

    def entrances(self) -> list[Opening]:
        """The doors that are external entrances."""
        outside, cell = self.grid.outside(self.taken), self.grid.cell
        return [door for door in self.unconnected if outside & cell(door[0], door[1])]

    def _add(self, tiles: Iterable[Tile], doors: Iterable[Opening]) -> None:
        grid, fronts = self.grid, self._fronts
        for tile in tiles:
            cells, solid, by_fence = grid.masks(form_of(tile), tile.x, tile.y)
            self.taken |= cells
            self.solid |= solid
            self.by_fences |= by_fence
        for door in doors:
            front, facing = 1 << grid.origin + door[1] * grid.stride + door[0], door[2:]
            fronts[facing] = fronts.get(facing, 0) | front
            if not self._takes_stairs(door):
                self._not_for_stairs[facing] = self._not_for_stairs.get(facing, 0) | front
        for facing, cells in fronts.items():
            fronts[facing] = cells ^ cells & self.taken

    def _takes_stairs(self, door: Opening) -> bool:
        owner = self.tiles[self.unconnected[door]]
        return owner.room != "stairs" or self.rules.stairs_connect_to_stairs

    def _meeting(self, room: Room, pose: Pose) -> int:
        """The spots at which doors meet, each as the top left cell of the room's box."""
        fronts, stride, spots = self._fronts, self.grid.stride, 0
        if room.id == "stairs" and self._not_for_stairs:
            fronts = {f: cells & ~self._not_for_stairs.get(f, 0) for f, cells in fronts.items()}
        for facing, x, y in pose.meetings:
            if cells := fronts.get(facing):
                spots |= cells >> y * stride + x
        return spots

    def _legal_spots(self, room: Room, pose: Pose) -> int:
        legal, doubtful = self._sift(room, pose)
        for x, y in self.grid.cells(doubtful) if doubtful else ():
            if not self._aligned_refusal(room, pose, x, y):
                legal |= self.grid.cell(x, y)
        return legal

    def _sift(self, room: Room, pose: Pose) -> tuple[int, int]:
        """Of the spots at which doors meet: those surely legal, and those in doubt."""
        spots, form = self._meeting(room, pose), pose.form
        if not spots or not self._way_out:
            return 0, spots
        grid, blocked, risky = self.grid, 0, 0
        for x, y, width, height in form.blocks:
            both = self._spreads.get((width, height))
            if both is None:
                spread = grid.spread
                both = spread(self.solid, width, height), spread(self._risky, width, height)
                self._spreads[width, height] = both
            offset = y * grid.stride + x
            blocked |= both[0] >> offset
            risky |= both[1] >> offset
        spots ^= spots & blocked
        if form.fence_side:
            dx, dy = form.fence_side
            risky |= grid.moved(blocked | risky, (-dx, -dy))
        doubtful = spots & risky
        return spots ^ doubtful, doubtful

    def _aligned_refusal(self, room: Room, pose: Pose, x: int, y: int) -> Refusal | None:
        grid, form = self.grid, pose.form
        cells, solid, by_fence = grid.masks(form, x, y)
        both = cells & self.taken
        if both and (both & self.solid or both & solid or self.overlapped(form, x, y)):
            return Refusal.OVERLAP
        by_a_fence = cells & self.by_fences or by_fence & self.taken
        if by_a_fence and self.across_fence(room, form, x, y):
            return Refusal.FENCE
        taken = self.taken | cells
        for way in self._ways_out:
            if not way & cells:
                return None
        if way := self._straight_way_out(taken):
            self._ways_out.append(way)
            return None
        fronts = [grid.cell(x + dx, y + dy) for dx, dy, _, _ in pose.openings]
        outside = grid.outside(taken)
        leads_out = any(outside & front for front in (*fronts, *self._fronts.values()))
        return None if leads_out else Refusal.NO_ENTRANCE

    def _straight_way_out(self, taken: int) -> int:
        """A free line from a door to the edge, which makes that door an entrance; or 0."""
        for x, y, side, _ in self.unconnected:
            way = self.grid.line(x, y, side)
            if not way & taken:
                return way
        return 0


def _share_a_level(room: Room, other: Room) -> bool:
    return not set(room._poses.levels).isdisjoint(other._poses.levels)


# Why a tile may not go somewhere, for many spots at once.

# The rarest comes first, since it is the hardest to see for oneself.
_WOULD = {
    Refusal.NO_ENTRANCE: "close the castle's last entrance",
    Refusal.FENCE: "touch a fence",
    Refusal.OVERLAP: "overlap another tile",
}


class Mismatch(StrEnum):
    """Why a tile has no connection."""

    NO_DOOR = "no door meets a door"
    DOWNSTAIRS = "that door is downstairs"
    UPSTAIRS = "that door is upstairs"
    STAIRS = "stairs may not lead to stairs"


def refused_placements(plan: Plan, room: Room) -> dict[Placement, Refusal]:
    """The placements at which doors would meet but a rule forbids it, with that rule."""
    return {
        at: reason
        for at in plan.aligned(room)
        if (reason := plan.refusal(room, pose_of(room, at.turns), at.x, at.y))
    }


def near_misses(plan: Plan, room: Room, pose: Pose) -> dict[Cell, Mismatch]:
    """The spots at which a door faces a door that it cannot connect to, and nothing overlaps."""
    misses = {}
    for x, y, side, level in plan.unconnected:
        for (facing, own_level), dx, dy in pose.meetings:
            if facing != side or (own_level == level and room.id != "stairs"):
                continue
            if plan.refusal(room, pose, x - dx, y - dy) is Refusal.NO_CONNECTION:
                other_level = Mismatch.DOWNSTAIRS if level == "down" else Mismatch.UPSTAIRS
                misses[x - dx, y - dy] = Mismatch.STAIRS if own_level == level else other_level
    return misses


def overlapping_spots(plan: Plan, form: Form) -> int:
    """The spots at which a form would cut into a tile, as cells of the plan's grid."""
    grid, sure, possible = plan.grid, 0, 0
    for x, y in form.cells:
        possible |= (taken := grid.moved(plan.taken, (-x, -y)))
        sure |= taken if (x, y) in form.solid else grid.moved(plan.solid, (-x, -y))
    # Two tiles can share a cell that neither fills.
    for x, y in grid.cells(possible ^ sure):
        if plan.overlapped(form, x, y):
            sure |= grid.cell(x, y)
    return sure


def why_nowhere(plan: Plan, faces: Sequence[Room]) -> str:
    """Why a tile has no legal placement with any of its faces up."""
    broken = {rule for room in faces for rule in refused_placements(plan, room).values()}
    if broken:
        return "it would " + " or ".join(words for rule, words in _WOULD.items() if rule in broken)
    levels = {level for room in faces for level in room._poses.levels}
    doors = [door for door in plan.unconnected if door[3] in levels]
    where = "" if len(levels) > 1 else " downstairs" if "down" in levels else " upstairs"
    if not doors:
        return f"the castle has no free door{where}"
    if any(not plan.taken & plan.grid.cell(x, y) for x, y, _, _ in doors):
        # Any other tile could be turned to meet such a door.
        return f"only stairs have a free door, and {Mismatch.STAIRS}"
    return f"every free door{where} is blocked by a tile"


# Doors that no tile can ever be connected to.

# At each of its doors, every tile needs the space of one of these three.
_SQUARE = Room("square", "", 100, "living", 0, doors=tuple(s + i for s in SIDES for i in "01"))
_SMALLEST = {
    side: [
        (pose.form, dx, dy)
        for room in (STAIRS, _SQUARE, HALLWAY)
        for pose in room._poses.distinct
        for (meets, _), dx, dy in pose.meetings
        if meets == side
    ]
    for side in SIDES
}


def is_dead_end(plan: Plan, door: Opening) -> bool:
    """Whether walls and fences leave no space for a tile in front of an unconnected door."""
    x, y, side, level = door
    if plan.taken & plan.grid.cell(x, y):
        return True
    on_its_level = HALLWAY if level == "up" else HALLWAY_DOWN
    for form, dx, dy in _SMALLEST[side]:
        cells, _, _ = plan.grid.masks(form, x - dx, y - dy)
        fenced = cells & plan.by_fences and plan.across_fence(on_its_level, form, x - dx, y - dy)
        if not cells & plan.taken and not fenced:
            return False
    return True
