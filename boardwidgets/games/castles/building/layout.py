"""One castle's tiles and points, under the public `Castle`."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from boardwidgets.core import IllegalMove, Line, brief

from ..tiles.poses import Pose
from ..tiles.room_table import RoomTable
from ..tiles.rooms import FOYER, Room, pose_of
from ..tiles.tile import Door, Placement, Tile, lay, openings
from . import obstacles
from .awards import (
    Award,
    completion_award,
    placing_awards,
    possible_awards,
    to_line,
    wall_tiles,
    worth_of,
)
from .plan import CastleRules, Plan, Refusal


@dataclass(eq=False, slots=True)
class Layout:
    """It never changes once it is made. It is equal only to itself, so it is a quick cache key."""

    table: RoomTable
    #: Whose it is, if it stands in a game.
    seat: int | None
    tiles: tuple[Tile, ...]
    plan: Plan
    #: How many unconnected doors each tile has.
    doors_left: tuple[int, ...]
    awards: tuple[Award, ...] = ()
    #: The tiles that the last tile completed, perhaps with itself.
    just_completed: Sequence[int] = ()
    #: Answers that have been worked out for it, a few for each room.
    cache: dict[object, Any] = field(default_factory=dict)

    @property
    def score(self) -> int:
        return sum([award.points for award in self.awards])

    @property
    def ledger(self) -> tuple[Line, ...]:
        lines: tuple[Line, ...] | None = self.cache.get("ledger")
        if lines is None:
            lines = self.cache["ledger"] = tuple(to_line(a, self.tiles) for a in self.awards)
        return lines

    @property
    def area(self) -> int:
        return sum(tile.kind.size for tile in self.tiles)

    @property
    def completed(self) -> tuple[Tile, ...]:
        return tuple(t for t, left in zip(self.tiles, self.doors_left, strict=True) if not left)

    @property
    def built(self) -> list[Placement]:
        """The placements that made it from the foyer."""
        return [tile.placement for tile in self.tiles[1:]]

    def doors(self, tile: Tile) -> tuple[Door, ...]:
        pairs = zip(tile.doors, openings(tile), strict=True)
        return tuple(door._replace(connected=at not in self.plan.unconnected) for door, at in pairs)

    def buildable(self, room: str | Room) -> Room:
        kind = self.table.find(room)
        if kind is FOYER:
            raise IllegalMove("A castle has one foyer, and starts with it.")
        return kind

    def refused_placements(self, room: Room) -> dict[Placement, Refusal]:
        return obstacles.refused_placements(self.plan, room)

    def why_nowhere(self, *faces: str | Room) -> str:
        """Why a tile has no legal placement, such as "it would touch a fence"."""
        return obstacles.why_nowhere(self.plan, [self.buildable(room) for room in faces])

    def place(self, room: str | Room, x: int, y: int, turns: int = 0) -> Layout:
        """The layout with one more tile, or IllegalMove with the rule that forbids it."""
        return self.extended(self._checked(room, x, y, turns, advise=True))

    def points(self, room: str | Room, x: int, y: int, turns: int = 0) -> int:
        """What a placement would add to the score, or IllegalMove."""
        name, x, y, turns = self._checked(room, x, y, turns)
        kind = self.table.by_id[name]
        pose = pose_of(kind, turns)
        awards, _ = self._outcome_at(kind, pose, x, y, self.plan.links(kind, pose, x, y))
        return sum(award.points for award in awards)

    def extended(self, placement: Placement) -> Layout:
        """The layout after a placement that is known to be legal."""
        name, x, y, turns = placement
        room, plan = self.table.by_id[name], self.plan
        pose = pose_of(room, turns)
        links = plan.links(room, pose, x, y)
        unconnected = plan.unconnected.copy()
        left = [*self.doors_left, len(room.doors) - len(links)]
        for number, index in links.items():
            (side, level), dx, dy = pose.meetings[number]
            del unconnected[x + dx, y + dy, side, level]
            left[index] -= 1
        for number, (dx, dy, side, level) in enumerate(pose.openings):
            if number not in links:
                unconnected[x + dx, y + dy, side, level] = len(self.tiles)
        tiles = (*self.tiles, lay(room, x, y, turns, _piece_id(room, self.seat, self.tiles)))
        after = Plan(tiles, unconnected, plan.rules, plan)
        awards, done = self._outcome_at(room, pose, x, y, links)
        return Layout(self.table, self.seat, tiles, after, (*left,), (*self.awards, *awards), done)

    def possible_awards(self, room: Room) -> list[Award]:
        """What the room would score if it were connected to every tile, and touched them all."""
        return possible_awards([tile.kind for tile in self.tiles], room)

    def outcome(
        self, room: Room, possible: list[Award], joined: Sequence[int], touched: Sequence[int]
    ) -> tuple[list[Award], list[int]]:
        """What a placement scores and completes. `joined` has a tile's index for each doorway."""
        new, plan = len(self.tiles), self.plan
        awards = placing_awards(possible, joined, touched)
        done = sorted({i for i in joined if self.doors_left[i] == joined.count(i)})
        if len(joined) == len(room.doors):
            done.append(new)
        for index in done:
            kind = room if index == new else self.tiles[index].kind
            worth = worth_of(index, (*self.awards, *awards)) if kind.type == "living" else 0
            awards += completion_award(kind, index, worth, plan.rules.activity_points)
        return awards, done

    def _outcome_at(
        self, room: Room, pose: Pose, x: int, y: int, links: dict[int, int]
    ) -> tuple[list[Award], list[int]]:
        possible = self.possible_awards(room)
        touched = self.plan.touched(wall_tiles(possible), room, pose.form, x, y)
        return self.outcome(room, possible, [*links.values()], touched)

    def _checked(
        self, room: str | Room, x: int, y: int, turns: int, advise: bool = False
    ) -> Placement:
        kind = self.buildable(room)
        x, y, turns = _whole("x", x), _whole("y", y), _whole("turns", turns)
        pose = pose_of(kind, turns)
        if reason := self.plan.refusal(kind, pose, x, y):
            where = f"{brief(x)},{brief(y)} r{brief(turns)}"
            why = self._explain(reason, kind, pose, x, y)
            message = f"The {kind.name} cannot go at {where}: {reason} ({why})."
            if advise and (spots := self.plan.placements(kind)):
                near = min(
                    spots, key=lambda p: (abs(p.x - x) + abs(p.y - y), p.turns != pose.turns)
                )
                message += f" It fits at {near.x}, {near.y}, turns={near.turns}."
            elif advise:
                message += f" It fits nowhere: {self.why_nowhere(kind)}."
            raise IllegalMove(message)
        return Placement(kind.id, x, y, turns)

    def _explain(self, reason: Refusal, room: Room, pose: Pose, x: int, y: int) -> str:
        form = pose.form
        if reason is Refusal.OVERLAP and (tile := self.plan.overlapped(form, x, y)):
            return f"it cuts into the {tile.kind.name}"
        if reason is Refusal.FENCE and (tile := self.plan.across_fence(room, form, x, y)):
            return f"one lies between it and the {tile.kind.name}"
        if reason is Refusal.NO_ENTRANCE:
            return "no door would lead out of the castle"
        return obstacles.near_misses(self.plan, room, pose).get((x, y), obstacles.Mismatch.NO_DOOR)


def foyer_alone(table: RoomTable, rules: CastleRules, seat: int | None = None) -> Layout:
    tiles = (lay(FOYER, id=_piece_id(FOYER, seat, ())),)
    plan = Plan(tiles, dict.fromkeys(openings(tiles[0]), 0), rules)
    return Layout(table, seat, tiles, plan, (len(FOYER.doors),))


def numbered_id(room: str, copies: int) -> str:
    """The id of a tile that comes after so many copies of its room."""
    return f"{room}-{copies + 1}" if copies else room


def _piece_id(room: Room, seat: int | None, tiles: Sequence[Tile]) -> str:
    """An id that no other tile has, in this castle or in a rival's."""
    name = numbered_id(room.id, [tile.room for tile in tiles].count(room.id))
    return name if room.in_market or seat is None else f"seat{seat}-{name}"


def _whole(name: str, number: Any) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise IllegalMove(f"{name} must be a whole number, not {brief(number)}.")
    return operator.index(number)


class BareCastle:
    """What a position knows of `Castle`, which stands above the drawing: that it has a layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout


C = TypeVar("C", bound=BareCastle)


def layout_of(castle: BareCastle) -> Layout:
    return castle._layout


def castle_of(cls: type[C], layout: Layout) -> C:
    castle = object.__new__(cls)
    castle._layout = layout
    return castle
