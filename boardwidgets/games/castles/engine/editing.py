"""The sandbox's moves: which are legal, and what each does."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..building.refitting import Gap
from ..building.site import Site
from ..model.moves import AnyMove, Move
from ..model.rules import MAX_TILES
from ..tiles.rooms import CORRIDORS, Room
from ..tiles.tile import Placement, Tile

TAKE_BACK, PUT_DOWN, PUT_BACK = Move("take", "back"), Move("put", "down"), Move("put", "back")
#: The verbs of the moves that name a tile on the table.
EDITS = ("lift", "turn", "replace", "remove")


class Lift(NamedTuple):
    """A tile that is off the table for now, with the site's rooms as they were."""

    tile: Tile
    rooms: tuple[Tile, ...]


@dataclass(frozen=True, eq=False)
class Editor:
    """A site, and what is in hand.

    A room is picked if only `chosen` is set, is being replaced if only `lift` is, and is being
    moved if both are.
    """

    site: Site
    chosen: str | None = None
    lift: Lift | None = None
    for_puzzle: bool = False

    @property
    def is_replacing(self) -> bool:
        return self.lift is not None and self.chosen is None

    @property
    def must_place(self) -> bool:
        return self.for_puzzle and bool(self.spots)

    @cached_property
    def at_rest(self) -> Site:
        """The site with a lifted tile back where it was."""
        return self.site.rebuilt(self.lift.rooms) if self.lift else self.site

    @cached_property
    def tiles(self) -> dict[str, Tile]:
        """The tiles that can be edited, by id."""
        return {tile.id: tile for tile in self.site.rooms}

    @cached_property
    def spots(self) -> list[Placement]:
        return self.site.placements(self.chosen) if self.chosen else []

    @cached_property
    def heat(self) -> dict[Placement, int]:
        """The net change at each spot. A moved room loses what it scored in its old place."""
        lost = self.at_rest.castle.score - self.site.castle.score
        return {at: self.site.points(at) - lost for at in self.spots}

    @cached_property
    def replacements(self) -> dict[str, Tile]:
        """Each room that fits in place of the one being replaced, as it would lie."""
        if self.lift is None or not self.is_replacing:
            return {}
        gap, old = Gap(self.at_rest, self.lift.tile), self.lift.tile.kind
        tiles = (gap.filled(room) for room in by_name(self.site.castle.table.rooms) if room != old)
        return {tile.room: tile for tile in tiles if tile}

    @cached_property
    def building_moves(self) -> tuple[AnyMove, ...]:
        """The legal moves that name no tile on the table."""
        if self.is_replacing:
            return (PUT_BACK, *(Move("swap", room) for room in self.replacements))
        if self.must_place:
            return tuple(self.spots)
        moves: list[AnyMove] = [*self.spots]
        if self.lift:
            moves.append(PUT_BACK)
        else:
            moves += [TAKE_BACK] * (len(self.site.castle.tiles) > 1)
            moves += [PUT_DOWN] * (self.chosen is not None)
        if len(self.at_rest.rooms) < MAX_TILES:
            moves += [Move("pick", room.id) for room in by_name(self.site.castle.table.rooms)]
        return tuple(moves)

    @cached_property
    def edits(self) -> tuple[Move, ...]:
        """The other legal moves. They need an empty hand."""
        if self.chosen or self.lift:
            return ()
        return tuple(
            Move(verb, tile.id)
            for tile in self.site.rooms
            for verb in EDITS
            if verb != "turn" or Gap(self.site, tile).turned()
        )

    def after(self, move: AnyMove) -> Editor:
        """What a legal move leads to."""
        site = self.site
        if isinstance(move, Placement):
            return Editor(site.placed(move))
        if move == TAKE_BACK:
            last = site.castle.tiles[-1]
            return Editor(_changed(site, last), last.room)
        if move.verb in ("put", "pick"):
            return Editor(self.at_rest, move.what if move.verb == "pick" else None)
        if self.lift:
            return Editor(_changed(self.at_rest, self.lift.tile, self.replacements[move.what]))
        tile = self.tiles[move.what]
        if move.verb == "turn":
            return Editor(_changed(site, tile, Gap(site, tile).turned()))
        if move.verb == "remove":
            return Editor(_changed(site, tile))
        chosen = tile.room if move.verb == "lift" else None
        return Editor(_changed(site, tile), chosen, Lift(tile, site.rooms))


def by_name(rooms: tuple[Room, ...]) -> list[Room]:
    """All that can be picked, in the order of the palette."""
    return [*sorted(rooms, key=lambda room: room.name.casefold()), *CORRIDORS]


def _changed(site: Site, old: Tile, new: Tile | None = None) -> Site:
    """The site without a tile, or with another at the same place in the order of building."""
    return site.rebuilt(filter(None, (new if tile == old else tile for tile in site.rooms)))
