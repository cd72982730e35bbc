"""A castle: the tiles that one player has built, and what they score."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from boardwidgets.core import Line
from boardwidgets.core.schema import boolean, read_argument, whole
from boardwidgets.scene import Scene, picture

from .building.awards import to_line
from .building.layout import BareCastle, Layout, castle_of, foyer_alone, layout_of
from .building.plan import CastleRules
from .drawing.floor_plan import draw_castle
from .positions.sandboxes import read_site
from .text.explanation import Row, explanation
from .tiles.room_table import RoomTable, room_table, rooms_code
from .tiles.rooms import MAX_POINTS, ROOMS, Room
from .tiles.tile import Door, Placement, Tile

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from .sandbox import SandboxState


class Castle(BareCastle):
    """An immutable castle. `Castle()` is the foyer alone, and `place` gives a larger one.

    >>> Castle().place("study", 3, 0).place("parlor", 6, 0).score
    9

    Two castles are equal if they have the same rules and the same tiles in the same order. Whose
    they are does not count, though it shows in the ids of the foyer, hallways and stairs.
    """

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
        super().__init__(foyer_alone(room_table(rooms), rules))

    @property
    def rooms(self) -> tuple[Room, ...]:
        """The market rooms that it can be built from."""
        return layout_of(self).table.rooms

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """In the order built, the foyer first."""
        return layout_of(self).tiles

    @property
    def score(self) -> int:
        return layout_of(self).score

    @property
    def ledger(self) -> tuple[Line, ...]:
        """Where each point came from, in the order scored. A line keeps its place for good."""
        return layout_of(self).ledger

    @property
    def external_entrances(self) -> int:
        return len(layout_of(self).plan.entrances())

    @property
    def area(self) -> int:
        return layout_of(self).area

    @property
    def completed(self) -> tuple[Tile, ...]:
        """The tiles whose doors are all connected."""
        return layout_of(self).completed

    def room(self, room: str | Room) -> Room:
        """The row of the room table with this id; the foyer, hallways and stairs have one too."""
        return layout_of(self).table.find(room)

    def doors(self, tile: Tile) -> tuple[Door, ...]:
        """The doors of one of its tiles, each marked as connected or not."""
        return layout_of(self).doors(tile)

    def place(self, room: str | Room, x: int, y: int, turns: int = 0) -> Castle:
        """The castle with one more tile, or IllegalMove with the rule that forbids it."""
        return castle_of(Castle, layout_of(self).place(room, x, y, turns))

    def placements(self, room: str | Room) -> tuple[Placement, ...]:
        """Every legal placement of a room, each outline with its doors and fence once."""
        layout = layout_of(self)
        return tuple(layout.plan.placements(layout.buildable(room)))

    def points(self, room: str | Room, x: int, y: int, turns: int = 0) -> int:
        """What a legal placement would add to the score."""
        return layout_of(self).points(room, x, y, turns)

    def preview(self, room: str | Room, x: int, y: int, turns: int = 0) -> tuple[Line, ...]:
        """The lines that a legal placement would add to the ledger."""
        after = layout_of(self.place(room, x, y, turns))
        return tuple(to_line(a, after.tiles) for a in after.awards[len(layout_of(self).awards) :])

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
        import pandas as pd

        table = pd.DataFrame(explanation(layout_of(self)), columns=Row._fields)
        return table.astype(dict.fromkeys(("step", "points", "running_total"), "int64"))

    def plot_adjacency(self, ax: Axes | None = None) -> Axes:
        """Plot it as a graph: each room with all that it scores, its doors and its shared walls."""
        from .drawing.adjacency import plot_adjacency

        return plot_adjacency(layout_of(self), ax)

    def first(self, tiles: int) -> Castle:
        """The castle as it stood with this many tiles, the foyer included."""
        own = layout_of(self)
        return _rebuild(own.table, own.plan.rules, own.seat, own.built[: max(tiles - 1, 0)])

    def sandbox(self, *, cut_off: Sequence[Tile | tuple[str, int, int, int]] = ()) -> SandboxState:
        """A position in which to edit it freely: `bw.Board(castle.sandbox())`.

        `cut_off` lays more rooms on the table, each a tile or `(room, x, y, turns)`. They need
        not be connected to anything, and those that can join the castle do.
        """
        from .sandbox import CastleSandbox, SandboxState

        own = layout_of(self)
        game = CastleSandbox(1, self.rooms, *own.plan.rules)
        castle = _rebuild(own.table, own.plan.rules, None, own.built)
        site = read_site(layout_of(castle), cut_off)
        return SandboxState(game, castle_of(Castle, site.castle), cut_off=site.cut_off)

    def draw(self) -> Scene:
        """Its floor plan, with its score."""
        return draw_castle(layout_of(self))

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
        a, b = layout_of(self), layout_of(other)
        return (a.tiles, a.table, a.plan.rules) == (b.tiles, b.table, b.plan.rules)

    def __hash__(self) -> int:
        return hash(self.tiles)

    def __reduce__(self) -> tuple[Any, ...]:
        own = layout_of(self)
        return _rebuild, (own.table, own.plan.rules, own.seat, own.built)

    def __repr__(self) -> str:
        rules, defaults = layout_of(self).plan.rules, CastleRules._field_defaults
        keywords = [f"{k}={v}" for k, v in rules._asdict().items() if v != defaults[k]]
        if self.rooms != ROOMS:
            keywords.insert(0, f"rooms={rooms_code(self.rooms)}")
        steps = (
            f".place({t.room!r}, {t.x}, {t.y}{f', turns={t.turns}' if t.turns else ''})"
            for t in self.tiles[1:]
        )
        return f"bw.Castle({', '.join(keywords)}){''.join(steps)}"


def _rebuild(
    table: RoomTable, rules: CastleRules, seat: int | None, built: list[Placement]
) -> Castle:
    return castle_of(Castle, reduce(Layout.extended, built, foyer_alone(table, rules, seat)))
