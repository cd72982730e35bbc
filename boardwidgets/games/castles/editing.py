"""A castle that is being edited: the rooms that are joined to the foyer, and those cut off.

No two tiles of a site overlap or touch across a fence, joined or not. So only two rules of placing
can keep a tile out of the castle: it needs a connection, and must leave an external entrance.

Both seem to depend on the order of building, but the order need not be searched for. If some rooms
make a castle with an entrance, any connected part of it has one too: the way out through the rooms
that are still missing. So it is enough to keep adding the first tile that the rules allow.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import IllegalMove, counted, signed, unknown

from .building import Castle, castle_of, tile_id
from .geometry import LONGEST
from .pieces import EDITS, PUT_BACK, PUT_DOWN, TAKE_BACK, AnyMove, read_placement
from .placing import Clash, Plan, Refusal, clash
from .rooms import (
    CORRIDORS,
    FOYER,
    MAX_TILES,
    Placement,
    Room,
    Tile,
    lay,
    meetings,
    openings,
    pose_of,
)

if TYPE_CHECKING:
    from .sandbox import SandboxState


class Site(NamedTuple):
    """A legal castle, and the tiles that lie about it but cannot join it."""

    castle: Castle
    cut_off: tuple[Tile, ...] = ()

    @property
    def rooms(self) -> tuple[Tile, ...]:
        """Every tile but the foyer: the castle's in the order built, then those cut off."""
        return (*self.castle.tiles[1:], *self.cut_off)

    def lay(self, at: Placement) -> Tile:
        return lay(self.castle._buildable(at.room), at.x, at.y, at.turns)

    def rebuilt(self, rooms: Iterable[Tile]) -> Site:
        """The site with these tiles in place of its `rooms`."""
        return join(castle_of(self.castle._table, self.castle._plan.rules), rooms)

    def exchanged(self, old: Tile, new: Tile | None = None) -> Site:
        """The site without a tile, or with another at the same place in the order of building."""
        return self.rebuilt(filter(None, (new if tile == old else tile for tile in self.rooms)))

    def ground(self) -> Plan:
        """The space that all its tiles take, cut off or not. It knows no doors."""
        plan = self.castle._plan
        for tile in self.cut_off:
            plan = Plan((*plan.tiles, tile), {}, plan.rules, plan)
        return plan

    def in_the_way(self, at: Placement) -> Clash | None:
        """The cut-off tile that forbids a placement, if there is one."""
        room = self.castle._buildable(at.room)
        return clash(
            self.cut_off, self.castle._plan.rules, room, pose_of(room, at.turns), at.x, at.y
        )

    def placements(self, room: str) -> list[Placement]:
        """Where the castle takes a room, and no cut-off tile is in the way."""
        spots = self.castle._plan.placements(self.castle._buildable(room))
        return [at for at in spots if not self.in_the_way(at)]

    def placed(self, at: Placement) -> Site:
        """The site after one of `placements`. The new tile may be a bridge to cut-off tiles."""
        return join(self.castle._extended(at), self.cut_off)


def join(castle: Castle, tiles: Iterable[Tile]) -> Site:
    """Build on the castle with each of these tiles that can join it, as near in order as can be."""
    waiting = list(tiles)
    while ready := next((tile for tile in waiting if not why_cut_off(castle, tile)), None):
        waiting.remove(ready)
        castle = castle._extended(ready.placement)
    # Copies of a room go on being numbered where the castle's stop.
    copies = Counter(tile.room for tile in castle.tiles)
    cut_off = []
    for tile in waiting:
        name = tile_id(tile.kind, None, copies[tile.room])
        cut_off.append(lay(tile.kind, tile.x, tile.y, tile.turns, name))
        copies[tile.room] += 1
    return Site(castle, tuple(cut_off))


def why_cut_off(castle: Castle, tile: Tile) -> Refusal | None:
    """The rule that keeps a tile of the site out of its castle."""
    at = (tile.kind, pose_of(tile.kind, tile.turns), tile.x, tile.y)
    return castle._plan.refusal(*at) if castle._plan.links(*at) else Refusal.NO_CONNECTION


def by_name(rooms: tuple[Room, ...]) -> list[Room]:
    """All that can be picked, in the order of the palette."""
    return [*sorted(rooms, key=lambda room: room.name.casefold()), *CORRIDORS]


# Where a tile of a site comes to lie when it is turned, or another room takes its place.

# A tile that is farther from the old one cannot touch the new one.
_NEAR = 2 * LONGEST + 1


class Gap:
    """The place of one tile of a site, as if that tile were gone."""

    def __init__(self, site: Site, tile: Tile) -> None:
        self._tile, self._rules = tile, site.castle._plan.rules
        self._around = [
            other
            for other in (*site.castle.tiles, *site.cut_off)
            if abs(other.x - tile.x) <= _NEAR and abs(other.y - tile.y) <= _NEAR and other != tile
        ]
        # The oldest neighbour's door comes first: it is the way in from the foyer.
        met = set(meetings(tile))
        self._doorways = [door for other in self._around for door in openings(other) if door in met]

    def turned(self) -> Tile | None:
        """The tile at its next turn that has space: on one of its doorways, or about its middle."""
        room, turns = self._tile.kind, self._tile.turns
        for more in (1, 2, 3):
            if pose_of(room, turns + more).turns == turns:
                break
            on_doorways = sorted(self._on_doorways(room, turns + more), key=self._misfit)
            if tile := self._first_free([*on_doorways, self._in_middle(room, turns + more)]):
                return tile
        return None

    def filled(self, room: Room) -> Tile | None:
        """Another room in its place. It keeps a doorway of the old one, if that had any."""
        turns = [pose.turns for pose in room._poses]
        if not self._doorways:
            return self._first_free([self._in_middle(room, each) for each in turns])
        tiles = (tile for each in turns for tile in self._on_doorways(room, each))
        return self._first_free(sorted(tiles, key=self._misfit))

    def _on_doorways(self, room: Room, turns: int) -> list[Tile]:
        return [
            lay(room, x - dx, y - dy, turns)
            for x, y, side, level in self._doorways
            for dx, dy, *facing in pose_of(room, turns).meetings
            if facing == [side, level]
        ]

    def _in_middle(self, room: Room, turns: int) -> Tile:
        old, form = self._tile, pose_of(room, turns).form
        # Half a cell is rounded toward zero, so that four turns bring a tile back.
        dx, dy = int((old.width - form.width) / 2), int((old.height - form.height) / 2)
        return lay(room, old.x + dx, old.y + dy, turns)

    def _misfit(self, tile: Tile) -> tuple[bool, int, float]:
        """Best is to keep the way in, then to keep many doorways, then to move little."""
        met = meetings(tile)
        lost = [door not in met for door in self._doorways]
        return lost[0], sum(lost), math.dist(tile.centre, self._tile.centre)

    def _first_free(self, tiles: list[Tile]) -> Tile | None:
        free = (t for t in tiles if not clash(self._around, self._rules, t.kind, t._pose, t.x, t.y))
        return next(free, None)


# The sandbox in words: a sentence for each move, and the rule behind each refusal.

_MOVES = ("pick", "place", "take back", "put down", *EDITS, "swap", "put back")


def sentence(state: SandboxState, move: AnyMove) -> str:
    """What a legal move does. A change in two moves gives its net points with the second."""
    site, lifted = state.at_rest, state.lifted.tile.kind.name if state.lifted else ""
    if move == PUT_BACK:
        return f"Seat 0 puts the {lifted} back."
    if move == PUT_DOWN:
        return f"Seat 0 puts the {_name(state, state.chosen or '')} away."
    if isinstance(move, Placement):
        action = f"{'moves' if lifted else 'places'} the {_name(state, move.room)}"
    elif move.verb == "pick":
        put_back = f"puts the {lifted} back, and " if lifted else ""
        return f"Seat 0 {put_back}picks the {_name(state, move.what)}."
    elif move == TAKE_BACK:
        action = f"takes back the {site.castle.tiles[-1].kind.name}"
    elif move.verb == "swap":
        action = f"replaces the {lifted} with the {_name(state, move.what)}"
    elif move.verb in ("lift", "replace"):
        purpose = "move" if move.verb == "lift" else "replace"
        return f"Seat 0 lifts the {state.editable[move.what].kind.name} to {purpose} it."
    else:
        action = f"{move.verb}s the {state.editable[move.what].kind.name}"
    after = state.advance(move).site
    points = signed(after.castle.score - site.castle.score)
    joins = " No room is cut off now." if site.cut_off else ""
    if cut_off := len(after.cut_off):
        joins = f" {counted(cut_off, 'room is', 'rooms are')} cut off."
    return f"Seat 0 {action}: {points}.{joins}"


def refusal(state: SandboxState, text: str) -> str | None:
    """The rule against a text that is not the text of a legal move."""
    verb, _, what = text.partition(" ")
    try:
        if spelt := read_placement(text):
            return _against_placing(state, spelt)
        if state.must_place and verb != "place":
            return f"in a puzzle, the {_name(state, state.chosen or '')} in hand must be placed"
        if verb in ("pick", "swap"):
            return _against_room(state, verb, state.castle._buildable(what).name)
    except IllegalMove as error:
        return str(error)
    if verb == "place":
        return "this move is written like 'place parlor 6,0 r1'"
    if verb in EDITS:
        return _hand_is_full(state) or _against_editing(state.editable, what)
    if text == str(PUT_BACK):
        return "'put back' needs a room that is lifted"
    if text == str(PUT_DOWN):
        return _hand_is_full(state) or "'put down' needs a room that is picked"
    if text == str(TAKE_BACK):
        held = _hand_is_full(state) if state.lifted else None
        return held or "'take back' needs a tile other than the foyer"
    return unknown("move", text if verb in ("take", "put") else verb, _MOVES)


def _against_placing(state: SandboxState, at: Placement) -> str | None:
    name = _name(state, at.room)
    if at.room != state.chosen:
        held = _hand_is_full(state) if state.lifted else None
        return held or f"pick the {name} first, with 'pick {at.room}'"
    if found := state.site.in_the_way(at):
        return f"The {name} cannot go at {at.x},{at.y} r{at.turns}: {found}, which is cut off."
    state.castle.points(*at)
    return None


def _against_room(state: SandboxState, verb: str, name: str) -> str | None:
    if state.lifted is None or not state.is_replacing:
        if verb == "swap":
            return "'swap' needs a room to replace, as after 'replace study'"
        return f"a castle holds at most {MAX_TILES:,} tiles besides its foyer"
    old = state.lifted.tile.kind.name
    if verb == "pick":
        return _hand_is_full(state)
    if name == old:
        return f"to keep the {old}, play 'put back'"
    return (
        f"in place of the {old}, the {name} would have no connection, "
        "overlap a tile or touch a fence"
    )


def _against_editing(tiles: dict[str, Tile], what: str) -> str:
    if what == FOYER.id:
        return "the foyer stays where it is, since every castle starts from it"
    if what not in tiles:
        return unknown("tile", what, tiles) if tiles else "there is no tile other than the foyer"
    if len((room := tiles[what].kind)._poses) == 1:
        return f"the {room.name} is the same at every turn"
    return f"turned here, the {room.name} would overlap a tile or touch a fence"


def _hand_is_full(state: SandboxState) -> str | None:
    if state.lifted:
        how = "'swap' another room in" if state.is_replacing else "place it"
        return f"the {state.lifted.tile.kind.name} is lifted: first {how}, or play 'put back'"
    if state.chosen:
        return f"the {_name(state, state.chosen)} is picked: first place it, or play 'put down'"
    return None


def _name(state: SandboxState, room: str) -> str:
    return state.castle.room(room).name
