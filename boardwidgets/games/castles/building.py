"""A castle: the tiles that one player has built, and what they score."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce, wraps
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from boardwidgets.core import IllegalMove, Line, RuleError, brief
from boardwidgets.core.chance import LUCK_LIMIT
from boardwidgets.core.schema import Reader, boolean, list_of, read_argument, row, text, whole
from boardwidgets.scene import Scene
from boardwidgets.scene.picture import to_html, to_png, to_svg

from .placing import NO_DOOR, CastleRules, Plan, Refusal, clash, refused_spots, why_nowhere
from .rooms import (
    EFFECTS,
    FOYER,
    MAX_POINTS,
    MAX_TILES,
    ROOMS,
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


# The sources of a castle's ledger lines. A line's pieces are (scorer, counted) for the three
# effects, and (scorer,) for the others.
ROOM = "rooms"
CONNECTED = "connections"
ADJACENT = "shared walls"
EACH = "whole castle"
LIVING = "living rewards"
ACTIVITY = "activity rewards"
COMPLETION = (LIVING, ACTIVITY)
CASTLE_SOURCES = (ROOM, CONNECTED, ADJACENT, EACH, LIVING, ACTIVITY)

EFFECT_SOURCES = (CONNECTED, ADJACENT, EACH)
_SOURCE_OF_EFFECT = dict(zip(EFFECTS, EFFECT_SOURCES, strict=True))
_LABELS = {
    ROOM: "{0}",
    CONNECTED: "{0}: connected to the {1}",
    ADJACENT: "{0}: shares a wall with the {1}",
    EACH: "{0}: counts the {1}",
    LIVING: "{0}: completed, so scored again",
    ACTIVITY: "{0}: completed",
}


class Award(NamedTuple):
    """Points that one tile scores for another, or for itself. Tiles are named by their index."""

    source: str
    scorer: int
    counted: int
    points: int


def wall_tiles(possible: list[Award]) -> list[int]:
    """The old tiles with which a shared wall would earn one of `Castle._possible_awards`."""
    return [min(scorer, counted) for source, scorer, counted, _ in possible if source == ADJACENT]


def worth_of(index: int, awards: Sequence[Award]) -> int:
    """What a tile has scored by its points and its effect."""
    return sum([a.points for a in awards if a.scorer == index and a.source not in COMPLETION])


# Each castle of a match repeats the lines of the one before.
@lru_cache(maxsize=2048)
def _line(source: str, points: int, scorer: str, name: str, counted: str, its_name: str) -> Line:
    is_itself = source == EACH and scorer == counted
    label = f"{name}: counts itself" if is_itself else _LABELS[source].format(name, its_name)
    return Line(source, label, points, (scorer, counted) if source in EFFECT_SOURCES else (scorer,))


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
    _awards: tuple[Award, ...] = ()
    #: How many unconnected doors each tile has.
    _doors_left: tuple[int, ...] = (len(FOYER.doors),)
    #: The tiles that the last tile completed, perhaps with itself.
    _just_completed: Sequence[int] = ()
    _answers: dict[object, Any]

    def __init__(
        self,
        rooms: Iterable[Room] = ROOMS,
        *,
        activity_points: int = 5,
        stairs_connect_to_stairs: bool = False,
        touch_across_levels: bool = True,
    ) -> None:
        rules = CastleRules(
            read_argument(whole(0, MAX_POINTS), activity_points, "activity_points"),
            read_argument(boolean, stairs_connect_to_stairs, "stairs_connect_to_stairs"),
            read_argument(boolean, touch_across_levels, "touch_across_levels"),
        )
        vars(self).update(vars(castle_of(room_table(rooms), rules)))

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
        room, plan = self._table.by_id[at.room], self._plan
        name = tile_id(room, self._seat, [tile.room for tile in plan.tiles].count(room.id))
        tile = lay(room, at.x, at.y, at.turns, name)
        links = plan.links(room, tile._pose, at.x, at.y)
        unconnected, left = (
            plan.unconnected.copy(),
            [*self._doors_left, len(room.doors) - len(links)],
        )
        for own, met in zip(openings(tile), meetings(tile), strict=True):
            if unconnected.get(met) in links:
                left[unconnected.pop(met)] -= 1
            else:
                unconnected[own] = len(plan.tiles)
        awards, completed = self._outcome_at(at)
        after = _blank(
            self._table, self._seat, Plan((*plan.tiles, tile), unconnected, plan.rules, plan)
        )
        after._awards, after._doors_left = (*self._awards, *awards), tuple(left)
        after._just_completed = completed
        return after

    # What a new tile scores. Totals, ledgers, previews and bots all come here.

    def _possible_awards(self, room: Room) -> list[Award]:
        """What the room would score if it were connected to every tile, and touched them all."""
        rooms = [tile.kind for tile in self.tiles]
        new = len(rooms)
        awards = [Award(ROOM, new, new, room.points)] if room.points else []
        if room.effect:
            for index, counted in enumerate((*rooms, room) if room.effect == "each" else rooms):
                if counted.type in room.targets:
                    awards.append(Award(_SOURCE_OF_EFFECT[room.effect], new, index, room.value))
        for index, old in enumerate(rooms):
            if room.type in old.targets:
                awards.append(Award(_SOURCE_OF_EFFECT[old.effect], index, new, old.value))
        return awards

    def _outcome(
        self, room: Room, possible: list[Award], joined: Sequence[int], touched: Sequence[int]
    ) -> tuple[list[Award], list[int]]:
        """What a placement scores and completes. `joined` has a tile's index for each doorway."""
        plan, awards = self._plan, []
        for award in possible:
            source, scorer, counted, _ = award
            old = counted if counted < scorer else scorer
            if source in (ROOM, EACH) or old in (joined if source == CONNECTED else touched):
                awards.append(award)
        done = sorted({i for i in joined if self._doors_left[i] == joined.count(i)})
        if len(joined) == len(room.doors):
            done.append(len(plan.tiles))
        for index in done:
            kind = room.type if index == len(plan.tiles) else plan.tiles[index].kind.type
            if kind == "living" and (worth := worth_of(index, (*self._awards, *awards))):
                awards.append(Award(LIVING, index, index, worth))
            elif kind == "activity" and plan.rules.activity_points:
                awards.append(Award(ACTIVITY, index, index, plan.rules.activity_points))
        return awards, done

    def _outcome_at(self, at: Placement) -> tuple[list[Award], list[int]]:
        room, plan = self._table.by_id[at.room], self._plan
        pose, possible = pose_of(room, at.turns), self._possible_awards(room)
        touched = plan.touched(wall_tiles(possible), room, pose.form, at.x, at.y)
        return self._outcome(room, possible, plan.links(room, pose, at.x, at.y), touched)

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

        game = CastleSandbox(1, self.rooms, *self._plan.rules)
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
    plan = Plan((foyer,), dict.fromkeys(openings(foyer), 0), rules)
    return reduce(Castle._extended, built, _blank(table, seat, plan))


def _blank(table: RoomTable, seat: int | None, plan: Plan) -> Castle:
    castle = object.__new__(Castle)
    castle._table, castle._seat, castle._plan, castle._answers = table, seat, plan, {}
    return castle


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
