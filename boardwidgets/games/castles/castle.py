"""A castle: the tiles that one player has built, and what they score."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from boardwidgets.core import IllegalMove, Line, RuleError
from boardwidgets.scene import Scene, picture

from .building.awards import (
    Award,
    completion_award,
    effects_between,
    placing_awards,
    to_line,
    worth_of,
)
from .building.plan import FENCE, NO_CONNECTION, OVERLAP, CastleRules, Plan
from .tiles.poses import Pose
from .tiles.room_table import RoomTable, room_table, rooms_code
from .tiles.rooms import FOYER, MAX_POINTS, ROOMS, Room
from .tiles.tile import Door, Placement, Tile

if TYPE_CHECKING:
    from .sandbox import SandboxState


class Castle:
    """An immutable castle. `Castle()` is the foyer alone, and `place` gives a larger one.

    >>> Castle().place("study", 3, 0).place("parlor", 6, 0).score
    9

    Two castles are equal if they have the same rules and the same tiles in the same order. Whose
    they are does not count, though it shows in the ids of the foyer, hallways and stairs.
    """

    # Private to the engine, whose other modules read some of these.
    _setup: tuple[RoomTable, CastleRules]
    _seat: int | None
    _tiles: tuple[Tile, ...]
    _plan: Plan
    _missing: tuple[int, ...]  # how many unconnected doors each tile has
    _awards: tuple[Award, ...]
    _done: list[int]  # the tiles that the last tile completed, perhaps with itself
    _memo: dict[object, Any]  # answers that the engine has worked out, a few for each room

    def __init__(
        self,
        rooms: Iterable[Room] = ROOMS,
        *,
        activity_points: int = 5,
        stairs_connect_to_stairs: bool = False,
        touch_across_levels: bool = True,
    ) -> None:
        if type(activity_points) is not int or not 0 <= activity_points <= MAX_POINTS:
            wanted = f"a whole number from 0 to {MAX_POINTS}"
            raise RuleError(f"activity_points must be {wanted}, not {activity_points!r}.")
        rules = CastleRules(activity_points, stairs_connect_to_stairs, touch_across_levels)
        for name, value in zip(rules._fields[1:], rules[1:], strict=True):
            if not isinstance(value, bool):
                raise RuleError(f"{name} must be True or False, not {value!r}.")
        self._lay_foyer((room_table(rooms), rules), None)

    @property
    def rooms(self) -> tuple[Room, ...]:
        """The market rooms that it can be built from."""
        return self._setup[0].rooms

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """In the order built, the foyer first."""
        return self._tiles

    @property
    def score(self) -> int:
        return sum([award[3] for award in self._awards])

    @property
    def ledger(self) -> tuple[Line, ...]:
        """Where each point came from, in the order scored. A line keeps its place for good."""
        return tuple(to_line(award, self._tiles) for award in self._awards)

    @property
    def external_entrances(self) -> int:
        return len(self._plan.entrances())

    @property
    def area(self) -> int:
        return sum(tile.kind.size for tile in self._tiles)

    @property
    def completed(self) -> tuple[Tile, ...]:
        """The tiles whose doors are all connected."""
        return tuple(t for t, left in zip(self._tiles, self._missing, strict=True) if not left)

    def _worth(self, index: int) -> int:
        """What the tile at this index has scored by its points and its effect."""
        return worth_of(index, self._awards)

    def room(self, room: str | Room) -> Room:
        """The row of the room table with this id; the foyer, hallways and stairs have one too."""
        return self._setup[0].find(room)

    def doors(self, tile: Tile) -> tuple[Door, ...]:
        """The doors of one of its tiles, each marked as connected or not."""
        pairs = zip(tile.doors, tile._openings, strict=True)
        return tuple(
            door._replace(connected=opening not in self._plan.loose) for door, opening in pairs
        )

    def place(self, room: str | Room, x: int, y: int, turns: int = 0) -> Castle:
        """The castle with one more tile, or IllegalMove with the rule that forbids it."""
        return self._with(*self._legal(room, x, y, turns, advise=True))

    def placements(self, room: str | Room) -> tuple[Placement, ...]:
        """Every legal placement of a room, each outline with its doors and fence once."""
        return tuple(self._plan.placements(self._buildable(room)))

    def _place_listed(self, placement: Placement) -> Castle:
        """`place` without the check, for one of `placements`."""
        room, x, y, turns = placement
        kind = self._setup[0].by_id[room]
        return self._with(kind, kind._poses.turned[turns], x, y)

    def _refused_placements(self, room: str | Room) -> dict[Placement, str]:
        """The placements at which doors would meet but a rule forbids it, with that rule."""
        kind = self._buildable(room)
        return {
            at: reason
            for at in self._plan.aligned(kind)
            if (reason := self._plan.refusal(kind, kind._poses.turned[at.turns], at.x, at.y))
        }

    def points(self, room: str | Room, x: int, y: int, turns: int = 0) -> int:
        """What a legal placement would add to the score."""
        kind, pose, x, y = self._legal(room, x, y, turns)
        hosts = [self._plan.loose[door] for door in self._plan.links(kind, pose, x, y).values()]
        return sum(award[3] for award in self._outcome(kind, pose, x, y, hosts)[0])

    def preview(self, room: str | Room, x: int, y: int, turns: int = 0) -> tuple[Line, ...]:
        """The lines that a legal placement would add to the ledger."""
        after = self.place(room, x, y, turns)
        return tuple(to_line(a, after._tiles) for a in after._awards[len(self._awards) :])

    def first(self, tiles: int) -> Castle:
        """The castle as it stood with this many tiles, the foyer included."""
        return _rebuild(
            self._setup, self._seat, [t.placement for t in self._tiles[1:][: max(tiles - 1, 0)]]
        )

    def sandbox(self) -> SandboxState:
        """A position in which to build on it freely: `bw.Board(castle.sandbox())`."""
        from .sandbox import CastleSandbox, SandboxState

        game = CastleSandbox(1, self.rooms, *self._setup[1])
        built = [tile.placement for tile in self._tiles[1:]]
        return SandboxState(game, _rebuild(self._setup, None, built))

    def draw(self) -> Scene:
        """Its floor plan, with its score."""
        from .drawing import draw_castle

        return draw_castle(self)

    def to_svg(self, *, theme: str = "light", overlay: bool = True) -> str:
        """Its floor plan as an SVG document, with every scoring mark if `overlay` is true."""
        return picture.to_svg(self.draw(), theme, marks=None if overlay else ())

    def to_png(self, *, theme: str = "light", overlay: bool = True, width: int = 1920) -> bytes:
        """The picture of `to_svg`, as a PNG."""
        return picture.to_png(self.to_svg(theme=theme, overlay=overlay), width)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Castle):
            return NotImplemented
        return self._tiles == other._tiles and self._setup == other._setup

    def __hash__(self) -> int:
        return hash(self._tiles)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self._setup, self._seat, [tile.placement for tile in self._tiles[1:]])

    def __repr__(self) -> str:
        defaults = CastleRules._field_defaults
        keywords = [f"{k}={v}" for k, v in self._setup[1]._asdict().items() if v != defaults[k]]
        if self.rooms != ROOMS:
            keywords.insert(0, f"rooms={rooms_code(self.rooms)}")
        steps = (
            f".place({t.room!r}, {t.x}, {t.y}{f', turns={t.turns}' if t.turns else ''})"
            for t in self._tiles[1:]
        )
        return f"bw.Castle({', '.join(keywords)}){''.join(steps)}"

    def _lay_foyer(self, setup: tuple[RoomTable, CastleRules], seat: int | None) -> None:
        self._setup, self._seat, self._tiles = setup, seat, ()
        foyer = Tile._of(FOYER, id=self._piece_id(FOYER))
        self._tiles, self._missing, self._awards = (foyer,), (len(FOYER.doors),), ()
        self._plan = Plan(self._tiles, dict.fromkeys(foyer._openings, 0), setup[1])
        self._done, self._memo = [], {}

    def _seated(self, seat: int) -> Castle:
        """The same castle, with piece ids that no other seat's castle has."""
        return _rebuild(self._setup, seat, [tile.placement for tile in self._tiles[1:]])

    def _piece_id(self, room: Room) -> str:
        copies = [tile.room for tile in self._tiles].count(room.id)
        name = f"{room.id}-{copies + 1}" if copies else room.id
        return name if room.in_market or self._seat is None else f"seat{self._seat}-{name}"

    def _buildable(self, room: str | Room) -> Room:
        kind = self._setup[0].find(room)
        if kind is FOYER:
            raise IllegalMove("A castle has one foyer, and starts with it.")
        return kind

    def _legal(
        self, room: str | Room, x: int, y: int, turns: int, advise: bool = False
    ) -> tuple[Room, Pose, int, int]:
        kind = self._buildable(room)
        x, y, turns = _whole("x", x), _whole("y", y), _whole("turns", turns)
        pose = kind._poses.turned[turns % 4]
        if reason := self._plan.refusal(kind, pose, x, y):
            why = self._explain(reason, kind, pose, x, y)
            message = f"The {kind.name} cannot go at {x},{y} r{turns}: {reason} ({why})."
            if advise and (spots := self.placements(kind)):
                near = min(
                    spots, key=lambda p: (abs(p.x - x) + abs(p.y - y), p.turns != pose.turns)
                )
                message += f" It fits at {near.x}, {near.y}, turns={near.turns}."
            raise IllegalMove(message)
        return kind, pose, x, y

    def _explain(self, reason: str, room: Room, pose: Pose, x: int, y: int) -> str:
        if reason == OVERLAP and (tile := self._plan.overlapped(pose.form, x, y)):
            return f"it cuts into the {tile.kind.name}"
        if reason == FENCE and (tile := self._plan.across_fence(room, pose.form, x, y)):
            return f"one lies between it and the {tile.kind.name}"
        if reason != NO_CONNECTION:
            return "no door would lead out of the castle"
        if room.id == "stairs" and not self._setup[1].stairs_connect_to_stairs:
            return "no door of it meets a door on the same level, other than of stairs"
        return "no door of it meets a door on the same level"

    def _effects(self, room: Room) -> list[Award]:
        effects: list[Award] | None = self._memo.get(("effects", room.id))
        if effects is None:
            effects = effects_between([tile.kind for tile in self._tiles], room)
            self._memo["effects", room.id] = effects
        return effects

    def _outcome(
        self, room: Room, pose: Pose, x: int, y: int, hosts: list[int]
    ) -> tuple[list[Award], list[int]]:
        """What a placement scores and completes. `hosts` has a tile's index for each doorway."""
        new, plan, form = len(self._tiles), self._plan, pose.form
        awards = placing_awards(
            room, new, self._effects(room), hosts, lambda i: plan.touches(i, room, form, x, y)
        )
        done = sorted({i for i in hosts if self._missing[i] == hosts.count(i)})
        if len(hosts) == len(room.doors):
            done.append(new)
        for index in done:
            kind = room if index == new else self._tiles[index].kind
            worth = worth_of(index, (*self._awards, *awards)) if kind.type == "living" else 0
            awards += completion_award(kind, index, worth, self._setup[1].activity_points)
        return awards, done

    def _with(self, room: Room, pose: Pose, x: int, y: int) -> Castle:
        """The castle after a placement that is known to be legal."""
        links = self._plan.links(room, pose, x, y)
        loose, missing = self._plan.loose.copy(), [*self._missing, len(room.doors) - len(links)]
        hosts = [loose.pop(door) for door in links.values()]
        for index in hosts:
            missing[index] -= 1
        for number, (dx, dy, side, level) in enumerate(pose.openings):
            if number not in links:
                loose[x + dx, y + dy, side, level] = len(self._tiles)
        after = object.__new__(Castle)
        after._setup, after._seat, after._memo = self._setup, self._seat, {}
        tile = Tile(room.id, x, y, pose.turns, self._piece_id(room), room, pose)
        after._tiles, after._missing = (*self._tiles, tile), tuple(missing)
        after._plan = Plan(after._tiles, loose, self._setup[1], self._plan)
        awards, after._done = self._outcome(room, pose, x, y, hosts)
        after._awards = (*self._awards, *awards)
        return after


def _rebuild(
    setup: tuple[RoomTable, CastleRules], seat: int | None, placements: Iterable[Placement]
) -> Castle:
    castle = object.__new__(Castle)
    castle._lay_foyer(setup, seat)
    for placement in placements:
        castle = castle.place(*placement)
    return castle


def _whole(name: str, number: Any) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise IllegalMove(f"{name} must be a whole number, not {number!r}.")
    return operator.index(number)
