"""Where a tile may go: the four rules of placing.

This is the hot path. Bit masks sift all of a room's spots at once, and the exact geometry decides
the few that lie by a curve, a cut corner, a fence or the way out.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ..tiles.geometry import Cell, Form, contact
from ..tiles.poses import Facing, Opening, Pose
from ..tiles.rooms import Room
from ..tiles.tile import Tile, form_of, openings
from .grid import Box, Grid, grid_round
from .listing import Placements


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
