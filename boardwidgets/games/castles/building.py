"""A castle: the tiles that one player has built, and what they score."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache, reduce, wraps
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from boardwidgets.core import IllegalMove, Line, RuleError, brief, unknown
from boardwidgets.core.chance import LUCK_LIMIT
from boardwidgets.core.expansions import Part, checked_parts
from boardwidgets.core.schema import Reader, boolean, list_of, read_argument, row, text, whole
from boardwidgets.scene import Scene
from boardwidgets.scene.picture import to_html, to_png, to_svg

from .effects import (
    ACTIVITY,
    ADJACENT,
    CONNECTED,
    EACH,
    LIVING,
    MAX_POINTS,
    OWN_EFFECT,
    OWN_REWARD,
    ROOM,
    Effect,
    Reward,
    effects_of,
    is_effect,
    is_reward,
    rewards_of,
    worded,
)
from .goals import BonusCard, Favour
from .placing import NO_DOOR, CastleRules, Plan, Refusal, clash, refused_spots, why_nowhere
from .rooms import (
    EFFECTS,
    FOYER,
    MAX_TILES,
    ROOMS,
    TYPES,
    Door,
    Placement,
    Room,
    RoomTable,
    Tile,
    lay,
    meetings,
    openings,
    pose_of,
    room_table,
    rooms_code,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from .sandbox import SandboxState


PART_KINDS = (Favour, BonusCard, Effect, Reward)

_LABELS = {
    ROOM: "{room}",
    CONNECTED: "{room}: connected to {other}",
    ADJACENT: "{room}: shares a wall with {other}",
    EACH: "{room}: counts {other}",
    OWN_EFFECT: "{room}: counts {other}, {name}",
    LIVING: "{room}: completed, so scored again",
    ACTIVITY: "{room}: completed",
    OWN_REWARD: "{room}: completed, so {name}",
}


class Award(NamedTuple):
    """Points that one tile scores for another, or for itself. Tiles are named by their index."""

    source: str
    scorer: int
    counted: int
    points: int


#: A `Placement`, or the same in a plain tuple, which is quicker to make.
Spot = tuple[str, int, int, int]
#: An effect and the old tile that it concerns, then the scorer, the counted tile and the points.
Possible = list[tuple[Effect, int, int, int, int]]


def wall_tiles(possible: Possible) -> list[int]:
    """The old tiles with which a shared wall would earn one of `Castle._possible_awards`."""
    return [old for effect, old, _, _, _ in possible if effect.among == "adjacent"]


def worth_of(index: int, awards: Sequence[Award]) -> int:
    """What a tile has scored by its points and its effect."""
    return sum([a.points for a in awards if a.scorer == index and not is_reward(a.source)])


# Each castle of a match repeats the lines of the one before.
@lru_cache(maxsize=2048)
def _line(source: str, points: int, scorer: str, name: str, counted: str, its_name: str) -> Line:
    other = "itself" if scorer == counted else f"the {its_name}"
    label = worded(_LABELS, source, room=name, other=other)
    return Line(source, label, points, (scorer, counted) if is_effect(source) else (scorer,))


_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")

#: Reads a stored count.
COUNT: Reader[int] = whole(0, LUCK_LIMIT - 1)
_COORDINATE = whole(-(10**9), 10**9)
#: Reads stored placements.
PLACEMENTS = list_of(
    row(Placement, text, _COORDINATE, _COORDINATE, _COORDINATE), max_length=MAX_TILES, each="tile"
)


def per_castle(
    function: Callable[Concatenate[Castle, _Arguments], _Answer],
) -> Callable[Concatenate[Castle, _Arguments], _Answer]:
    """Keep the function's answers on the castle itself, since an equal one may have other ids."""

    @wraps(function)
    def kept(castle: Castle, /, *given: _Arguments.args, **named: _Arguments.kwargs) -> _Answer:
        key = (function, *given, *named.items())
        if key not in castle._answers:
            castle._answers[key] = function(castle, *given, **named)
        return cast(_Answer, castle._answers[key])

    return kept


class Castle:
    """An immutable castle. `Castle()` is the foyer alone, and `place` gives a larger one.

    >>> Castle().place("study", 3, 0).place("parlor", 6, 0).score
    9

    Two castles are equal if they have the same rules and the same tiles in the same order. Whose
    they are does not count, though it shows in the ids of the foyer, hallways and stairs.
    """

    _table: RoomTable
    #: Whose it is, if it stands in a game.
    _seat: int | None
    _plan: Plan
    _effects: dict[str, Effect]
    #: By type of room. A castle scores only their points.
    _rewards: dict[str, list[Reward]]
    _awards: tuple[Award, ...]
    #: How many unconnected doors each tile has.
    _doors_left: tuple[int, ...]
    #: The tiles that the last tile completed, perhaps with itself.
    _just_completed: Sequence[int]
    _answers: dict[object, Any]

    def __init__(
        self,
        rooms: Iterable[Room] = ROOMS,
        *,
        activity_points: int = 5,
        stairs_connect_to_stairs: bool = False,
        touch_across_levels: bool = True,
        expansion: Iterable[Part] = (),
    ) -> None:
        table, parts = checked_box(rooms, expansion)
        rules = CastleRules(
            read_argument(whole(0, MAX_POINTS), activity_points, "activity_points"),
            read_argument(boolean, stairs_connect_to_stairs, "stairs_connect_to_stairs"),
            read_argument(boolean, touch_across_levels, "touch_across_levels"),
            room_parts(parts),
        )
        vars(self).update(vars(castle_of(table, rules)))

    @property
    def rooms(self) -> tuple[Room, ...]:
        """The market rooms that it can be built from."""
        return self._table.rooms

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """In the order built, the foyer first."""
        return self._plan.tiles

    @property
    def score(self) -> int:
        return sum([award.points for award in self._awards])

    @property
    @per_castle
    def ledger(self) -> tuple[Line, ...]:
        """Where each point came from, in the order scored. A line keeps its place for good."""
        names = [(tile.id, tile.kind.name) for tile in self.tiles]
        return tuple([_line(s, n, *names[by], *names[of]) for s, by, of, n in self._awards])

    @property
    def external_entrances(self) -> int:
        return len(self._plan.entrances())

    @property
    def area(self) -> int:
        return sum(tile.kind.size for tile in self.tiles)

    @property
    def completed(self) -> tuple[Tile, ...]:
        """The tiles whose doors are all connected."""
        return tuple(t for t, left in zip(self.tiles, self._doors_left, strict=True) if not left)

    @property
    def _built(self) -> list[Placement]:
        """The placements that made it from the foyer."""
        return [tile.placement for tile in self.tiles[1:]]

    def room(self, room: str | Room) -> Room:
        """The row of the room table with this id; the foyer, hallways and stairs have one too."""
        return self._table.find(room)

    def doors(self, tile: Tile) -> tuple[Door, ...]:
        """The doors of one of its tiles, each marked as connected or not."""
        pairs = zip(tile.doors, openings(tile), strict=True)
        return tuple(
            door._replace(connected=at not in self._plan.unconnected) for door, at in pairs
        )

    def first(self, tiles: int) -> Castle:
        """The castle as it stood with this many tiles, the foyer included."""
        built = self._built[: max(tiles - 1, 0)]
        return castle_of(self._table, self._plan.rules, self._seat, built)

    # Placing.

    def placements(self, room: str | Room) -> tuple[Placement, ...]:
        """Every legal placement of a room, each outline with its doors and fence once."""
        return tuple(self._plan.placements(self._buildable(room)))

    def place(self, room: str | Room, x: int, y: int, turns: int = 0) -> Castle:
        """The castle with one more tile, or IllegalMove with the rule that forbids it."""
        return self._extended(self._checked(room, x, y, turns, advise=True))

    def points(self, room: str | Room, x: int, y: int, turns: int = 0) -> int:
        """What a legal placement would add to the score."""
        return self._points(self._checked(room, x, y, turns))

    def preview(self, room: str | Room, x: int, y: int, turns: int = 0) -> tuple[Line, ...]:
        """The lines that a legal placement would add to the ledger."""
        return self.place(room, x, y, turns).ledger[len(self._awards) :]

    def _buildable(self, room: str | Room) -> Room:
        kind = self._table.find(room)
        if kind is FOYER:
            raise IllegalMove("A castle has one foyer, and starts with it.")
        return kind

    def _checked(
        self, room: str | Room, x: int, y: int, turns: int, advise: bool = False
    ) -> Placement:
        kind, plan = self._buildable(room), self._plan
        x, y, turns = _whole("x", x), _whole("y", y), _whole("turns", turns)
        pose = pose_of(kind, turns)
        if not (reason := plan.refusal(kind, pose, x, y)):
            return Placement(kind.id, x, y, turns)
        if reason is Refusal.NO_CONNECTION:
            why = f"{reason} ({refused_spots(plan, kind, pose).get((x, y), NO_DOOR)})"
        elif reason is Refusal.NO_ENTRANCE:
            why = f"{reason} (no door would lead out of the castle)"
        else:
            why = str(clash(plan.tiles, plan.rules, kind, pose, x, y))
        message = f"The {kind.name} cannot go at {brief(x)},{brief(y)} r{brief(turns)}: {why}."
        if advise and (spots := plan.placements(kind)):
            near = min(spots, key=lambda p: (abs(p.x - x) + abs(p.y - y), p.turns != pose.turns))
            message += f" It fits at {near.x}, {near.y}, turns={near.turns}."
        elif advise:
            message += f" It fits nowhere: {why_nowhere(plan, [kind])}."
        raise IllegalMove(message)

    def _extended(self, at: Placement) -> Castle:
        """The castle after a placement that is known to be legal."""
        return self._with(self._tile(at), *self._outcome_at(at))

    def _tile(self, at: Spot) -> Tile:
        """The tile that a placement would add."""
        room = self._table.by_id[at[0]]
        copies = [tile.room for tile in self.tiles].count(room.id)
        return lay(room, *at[1:], tile_id(room, self._seat, copies))

    def _with(self, tile: Tile, awards: Sequence[Award], completed: Sequence[int]) -> Castle:
        plan = self._plan
        links = plan.links(tile.kind, tile._pose, tile.x, tile.y)
        unconnected = plan.unconnected.copy()
        left = [*self._doors_left, len(tile.kind.doors) - len(links)]
        for own, met in zip(openings(tile), meetings(tile), strict=True):
            if unconnected.get(met) in links:
                left[unconnected.pop(met)] -= 1
            else:
                unconnected[own] = len(plan.tiles)
        after = object.__new__(Castle)
        after._table, after._seat = self._table, self._seat
        after._effects, after._rewards = self._effects, self._rewards
        after._plan = Plan((*plan.tiles, tile), unconnected, plan.rules, plan)
        after._awards, after._doors_left = (*self._awards, *awards), tuple(left)
        after._just_completed, after._answers = completed, {}
        return after

    # What a new tile scores. Totals, ledgers, previews and bots all come here.

    def _possible_awards(self, room: Room) -> Possible:
        """What effects would score with this room, if every tile counted wherever it lay."""
        rooms = [tile.kind for tile in self.tiles]
        new, possible = len(rooms), []
        if room.effect:
            effect = self._effects[room.effect]
            for index, other in enumerate((*rooms, room) if effect.among == "all" else rooms):
                if other.type in room.targets or not room.targets:
                    possible.append((effect, index, new, index, room.value))
        for index, old in enumerate(rooms):
            if room.type in old.targets or (old.effect and not old.targets):
                possible.append((self._effects[old.effect], index, index, new, old.value))
        return possible

    def _outcome(
        self,
        room: Room,
        at: Spot,
        possible: Possible,
        joined: Sequence[int],
        touched: Sequence[int],
    ) -> tuple[list[Award], list[int]]:
        """What a placement scores and completes. `joined` has a tile's index for each doorway."""
        tiles = self._plan.tiles
        new = len(tiles)
        awards = [Award(ROOM, new, new, room.points)] if room.points else []
        for effect, old, scorer, counted, points in possible:
            if effect.among == "connected" and old not in joined:
                continue
            if effect.among == "adjacent" and old not in touched:
                continue
            if effect.counts:
                tiles = tiles if len(tiles) > new else (*tiles, self._tile(at))
                points *= effect._whole(effect.counts, tiles[scorer], tiles[counted])
            if points:
                awards.append(Award(effect._source, scorer, counted, points))
        done: list[int] = []
        for index in sorted(joined):
            if self._doors_left[index] == joined.count(index) and index not in done:
                done.append(index)
        if len(joined) == len(room.doors):
            done.append(new)
        rewards = []
        for index in done:
            for reward in self._rewards[room.type if index == new else tiles[index].kind.type]:
                # Only a function needs the castle as it will be, which is slow to make.
                after = (
                    self._with(self._tile(at), awards, done) if callable(reward.points) else self
                )
                points = reward._points(after, index)
                if reward.again:
                    points += worth_of(index, (*self._awards, *awards))
                if points:
                    rewards.append(Award(reward._source, index, index, points))
        return awards + rewards, done

    def _outcome_at(self, at: Placement) -> tuple[list[Award], list[int]]:
        room, plan = self._table.by_id[at.room], self._plan
        pose, possible = pose_of(room, at.turns), self._possible_awards(room)
        touched = plan.touched(wall_tiles(possible), room, pose.form, at.x, at.y)
        return self._outcome(room, at, possible, plan.links(room, pose, at.x, at.y), touched)

    def _points(self, at: Placement) -> int:
        return sum(award.points for award in self._outcome_at(at)[0])

    # Showing and editing.

    def explain(self) -> DataFrame:
        """A table of its ledger, with a row for each line in the order scored.

        `room` scores the `points`, for the `reason` that its card on a board gives. `other_room`
        is the room that its effect counts, if any. `type` and `other_type` are their types, and
        `piece` and `other_piece` their ids, which tell two hallways apart. `source` is the kind of
        line, `step` the index in `tiles` of the tile that was being placed, and `running_total`
        the score so far.

        >>> table = Castle().place("study", 3, 0).place("parlor", 6, 0).explain()
        >>> table.groupby("room").points.sum().to_dict()
        {'Parlor': 4, 'Study': 5}
        """
        from .words import explain

        return explain(self)

    def plot_adjacency(self, ax: Axes | None = None) -> Axes:
        """Plot it as a graph: each room with all that it scores, its doors and its shared walls."""
        from .drawing.adjacency import plot_adjacency

        return plot_adjacency(self, ax)

    def sandbox(self, *, cut_off: Sequence[Tile | tuple[str, int, int, int]] = ()) -> SandboxState:
        """A position in which to edit it freely: `bw.Board(castle.sandbox())`.

        `cut_off` lays more rooms on the table, each a tile or `(room, x, y, turns)`. They need
        not be connected to anything, and those that can join the castle do.
        """
        from .sandbox import CastleSandbox, SandboxState, read_site

        game = CastleSandbox(1, self.rooms, **self._plan.rules._asdict())
        ownerless = castle_of(self._table, self._plan.rules, None, self._built)
        return SandboxState(game, *read_site(ownerless, cut_off))

    def draw(self) -> Scene:
        """Its floor plan, with its score."""
        from .drawing.floor_plan import draw_castle

        return draw_castle(self)

    def to_svg(self, *, theme: str = "light", overlay: bool = True) -> str:
        """Its floor plan as an SVG document, with every scoring mark if `overlay` is true."""
        return to_svg(self.draw(), theme, marks=None if overlay else ())

    def to_png(self, *, theme: str = "light", overlay: bool = True, width: int = 1920) -> bytes:
        """The picture of `to_svg`, as a PNG."""
        return to_png(self.to_svg(theme=theme, overlay=overlay), width)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        return to_html(self._repr_svg_())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Castle):
            return NotImplemented
        same_box = (self.rooms, self._plan.rules) == (other.rooms, other._plan.rules)
        return same_box and self.tiles == other.tiles

    def __hash__(self) -> int:
        # Castles are often cache keys, and the newest tile tells most of them apart.
        return hash(self._plan.tiles[-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return castle_of, (self._table, self._plan.rules, self._seat, self._built)

    def __repr__(self) -> str:
        rules, defaults = self._plan.rules, CastleRules._field_defaults
        keywords = [f"{k}={v}" for k, v in rules._asdict().items() if v != defaults[k]]
        if self.rooms != ROOMS:
            keywords.insert(0, f"rooms={rooms_code(self.rooms)}")
        steps = (
            f".place({t.room!r}, {t.x}, {t.y}{f', turns={t.turns}' if t.turns else ''})"
            for t in self.tiles[1:]
        )
        return f"bw.Castle({', '.join(keywords)}){''.join(steps)}"


def castle_of(
    table: RoomTable, rules: CastleRules, seat: int | None = None, built: Iterable[Placement] = ()
) -> Castle:
    """The foyer, with placements that are known to be legal."""
    foyer = lay(FOYER, id=tile_id(FOYER, seat, 0))
    castle = object.__new__(Castle)
    castle._table, castle._seat, castle._answers = table, seat, {}
    castle._plan = Plan((foyer,), dict.fromkeys(openings(foyer), 0), rules)
    castle._effects = effects_of(rules.expansion)
    castle._rewards = rewards_of(rules.expansion, rules.activity_points)
    castle._awards, castle._doors_left, castle._just_completed = (), (len(FOYER.doors),), ()
    return reduce(Castle._extended, built, castle)


class Imagined(Castle):
    """A castle with one more tile. Most counts read only tiles, so the rest is made on demand."""

    def __init__(self, before: Castle, at: Placement) -> None:
        self._before, self._at = before, at

    @cached_property
    def tiles(self) -> tuple[Tile, ...]:
        return (*self._before.tiles, self._before._tile(self._at))

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self._before):
            raise AttributeError(f"'Castle' object has no attribute {name!r}")
        vars(self).update(vars(self._before._extended(self._at)))
        return vars(self)[name]


def castles_key(castles: Sequence[Castle], expansion: tuple[Part, ...]) -> Hashable:
    """A cache key for castles. With an expansion, equal castles do not share their answers.

    A student's function may read a variable, which is changed before the next match.
    """
    return (*castles, *map(id, castles)) if expansion else tuple(castles)


def room_parts(expansion: Iterable[Part]) -> tuple[Effect | Reward, ...]:
    """The parts that bear on a castle alone."""
    return tuple([part for part in expansion if isinstance(part, Effect | Reward)])


def checked_expansion(given: Any) -> tuple[Part, ...]:
    given = tuple(given) if isinstance(given, list) else given
    if any(isinstance(item, Room) for item in (given if isinstance(given, tuple) else [given])):
        raise RuleError("A room is no part of expansion=. Add it with rooms=[*ROOMS, room].")
    return checked_parts(given, PART_KINDS)


def checked_box(rooms: Iterable[Room], expansion: Any) -> tuple[RoomTable, tuple[Part, ...]]:
    """The rooms and the parts of an expansion, if each has what it needs of the other."""
    parts = checked_expansion(expansion)
    for part in room_parts(parts):
        if part.name.casefold() in EFFECTS + TYPES:
            raise part._fault("has the name of an effect or a reward in the box. Rename it.")
    table = room_table(rooms, parts)
    types = dict.fromkeys([*TYPES, *[room.type for room in table.rooms]]) if parts else {}
    for part in room_parts(parts):
        if isinstance(part, Effect) and all(room.effect != part.name for room in table.rooms):
            room = f"bw.Room(..., effect={part.name!r}, value=1)"
            raise part._fault(f"is on no room. Add one with rooms=[*ROOMS, {room}].")
        if isinstance(part, Reward) and part.type not in types:
            fault = unknown("type", part.type, types)
            raise part._fault(f"is for no room. {fault} For a new type, add its rooms in rooms=.")
    return table, parts


def build(castle: Castle, placements: Iterable[Placement]) -> Castle:
    """The castle with these tiles added, or a RuleError for the first that breaks a rule."""
    owner = "The castle" if castle._seat is None else f"Seat {castle._seat}'s castle"
    for count, placement in enumerate(placements, 1):
        try:
            castle = castle.place(*placement)
        except IllegalMove as error:
            raise RuleError(f"{owner}, tile {count}: {error}") from None
    return castle


def tile_id(room: Room, seat: int | None, copies: int) -> str:
    """The id of a tile that comes after so many copies of its room. No rival's tile has it."""
    name = f"{room.id}-{copies + 1}" if copies else room.id
    return name if room.in_market or seat is None else f"seat{seat}-{name}"


def _whole(name: str, number: Any) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise IllegalMove(f"{name} must be a whole number, not {brief(number)}.")
    return operator.index(number)


def connections(castle: Castle) -> list[tuple[int, int]]:
    """The pairs of tiles that are connected, by their indices: the older first, and in order."""
    doors = {door: index for index, tile in enumerate(castle.tiles) for door in openings(tile)}
    met = [(door, index) for index, tile in enumerate(castle.tiles) for door in meetings(tile)]
    connected = doors.keys() - castle._plan.unconnected.keys()
    return sorted(
        {(doors[door], new) for door, new in met if door in connected and doors[door] < new}
    )


def completion_steps(castle: Castle) -> dict[int, int]:
    """For a completed tile, the later tile that completed it. One that is missing did so itself."""
    return dict(connections(castle))
