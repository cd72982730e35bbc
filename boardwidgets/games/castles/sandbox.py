"""Editing a castle freely: a game for one that never ends."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from boardwidgets.core import Chance, Game, IllegalMove, Line, RuleError, State, check_seat, schema
from boardwidgets.core.expansions import Part
from boardwidgets.core.game import added_rule
from boardwidgets.games.common import check_known, reading_position, require
from boardwidgets.scene import Controls, Scene

from .building import COUNT, PART_KINDS, PLACEMENTS, Castle, build
from .drawing.controls import Rows
from .drawing.sandbox import draw_sandbox, sandbox_controls, sandbox_help
from .editing import Gap, Site, by_name, join, refusal, sentence
from .geometry import LONGEST
from .pieces import EDITS, PUT_BACK, PUT_DOWN, TAKE_BACK, AnyMove, Move, as_listed
from .placing import CastleRules, clash
from .rooms import MAX_TILES, ROOMS, Placement, Room, Tile

_VERSION = 2
# No castle reaches farther from its foyer, in cells.
_MAX_DISTANCE = LONGEST * (MAX_TILES + 1)

_FIELDS = schema.fields(
    {
        "castle": PLACEMENTS,
        "cut_off": schema.anything,
        "chosen": schema.optional(schema.text),
        "lifted": schema.optional(schema.text),
        "turn": COUNT,
        "luck": COUNT,
    },
    # Version 1 has neither.
    defaults={"cut_off": [], "lifted": None},
    ignore_others=True,
)


@dataclass(frozen=True)
class CastleSandbox(Game):
    """The rules of a castle alone. `Castle.sandbox()` makes one."""

    players: int = 1
    rooms: tuple[Room, ...] = ROOMS
    activity_points: int = 5
    stairs_connect_to_stairs: bool = False
    touch_across_levels: bool = True
    #: No spot shows what it would score, and a room in hand must be placed. A puzzle sets this.
    #: It changes no score, so a file that differs in it counts as having the same rules.
    for_puzzle: bool = added_rule(False, before=False, correction=True)
    expansion: tuple[Part, ...] = field(default=(), kw_only=True)
    _part_kinds = PART_KINDS

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.players != 1:
            raise RuleError(f"A sandbox has 1 player, not {self.players}.")
        object.__setattr__(self, "rooms", self.foyer.rooms)

    def __repr__(self) -> str:
        return f"{self.foyer!r}.sandbox().game"

    @cached_property
    def foyer(self) -> Castle:
        """The foyer alone, under these rules."""
        return Castle(self.rooms, **{name: getattr(self, name) for name in CastleRules._fields})

    def setup(self, chance: Chance) -> SandboxState:
        return SandboxState(self, self.foyer)

    def how_to_play(self) -> dict[str, Rows]:
        return sandbox_help(self)

    def from_data(self, data: Any) -> SandboxState:
        schema.check_version(data, _VERSION, "sandbox")
        values = schema.read(_FIELDS, data, "sandbox")
        chosen, lifted = values["chosen"], values["lifted"]
        with reading_position():
            castle = build(self.foyer, values["castle"])
            site = read_site(castle, values["cut_off"])
            state = SandboxState(self, *site, turn=values["turn"], luck=values["luck"])
            if lifted is not None:
                check_known("tile", [lifted], state.editable)
                is_moved = chosen in (None, state.editable[lifted].room)
                require(is_moved, f"The tile {lifted!r} is lifted, so {chosen!r} cannot be picked.")
                return state.advance(Move("lift" if chosen else "replace", lifted))
            return state if chosen is None else state.play(Move("pick", chosen))


class Lifted(NamedTuple):
    """A tile that is off the table for now, with the site's rooms as they were."""

    tile: Tile
    rooms: tuple[Tile, ...]


@dataclass(frozen=True, repr=False)
class SandboxState(State):
    """A castle, the tiles that are cut off from it, and the room in hand, if any.

    A room is picked if only `chosen` is set, is being replaced if only `lifted` is, and is being
    moved if both are.
    """

    game: CastleSandbox
    castle: Castle
    cut_off: tuple[Tile, ...] = ()
    chosen: str | None = None
    lifted: Lifted | None = None

    counts_turns: ClassVar[bool] = True

    @property
    def castles(self) -> tuple[Castle]:
        return (self.castle,)

    @property
    def site(self) -> Site:
        return Site(self.castle, self.cut_off)

    @cached_property
    def at_rest(self) -> Site:
        """The site with a lifted tile back where it was."""
        return self.site.rebuilt(self.lifted.rooms) if self.lifted else self.site

    @cached_property
    def editable(self) -> dict[str, Tile]:
        """Every tile but the foyer, by id."""
        return {tile.id: tile for tile in self.site.rooms}

    @property
    def is_replacing(self) -> bool:
        return self.lifted is not None and self.chosen is None

    @property
    def must_place(self) -> bool:
        return self.game.for_puzzle and bool(self.spots)

    @property
    def _is_halfway(self) -> bool:
        """A board undoes the next move together with the lift."""
        return self.lifted is not None

    @cached_property
    def spots(self) -> list[Placement]:
        return self.site.placements(self.chosen) if self.chosen else []

    @cached_property
    def heat(self) -> dict[Placement, int]:
        """How the score would change at each legal spot. For a move, it is the net change."""
        now, before = self.castle.score, self.at_rest.castle.score
        if self.cut_off:  # The room may join some of them again.
            return {at: self.site.placed(at).castle.score - before for at in self.spots}
        return {at: now + self.castle._points(at) - before for at in self.spots}

    @cached_property
    def replacements(self) -> dict[str, Tile]:
        """Each room that fits in place of the one being replaced, as it would lie."""
        if self.lifted is None or not self.is_replacing:
            return {}
        gap, old = Gap(self.at_rest, self.lifted.tile), self.lifted.tile.kind
        tiles = (gap.filled(room) for room in by_name(self.castle.rooms) if room != old)
        return {tile.room: tile for tile in tiles if tile}

    def legal_moves(self) -> tuple[Any, ...]:
        return (*self.building_moves, *self.edits)

    @cached_property
    def building_moves(self) -> tuple[AnyMove, ...]:
        """The legal moves that name no tile on the table."""
        if self.is_replacing:
            return (PUT_BACK, *(Move("swap", room) for room in self.replacements))
        if self.must_place:
            return tuple(self.spots)
        moves: list[AnyMove] = [*self.spots]
        if self.lifted:
            moves.append(PUT_BACK)
        else:
            moves += [TAKE_BACK] * (len(self.castle.tiles) > 1)
            moves += [PUT_DOWN] * (self.chosen is not None)
        if len(self.at_rest.rooms) < MAX_TILES:
            moves += [Move("pick", room.id) for room in by_name(self.castle.rooms)]
        return tuple(moves)

    @cached_property
    def edits(self) -> tuple[Move, ...]:
        """The other legal moves. They need an empty hand."""
        if self.chosen or self.lifted:
            return ()
        return tuple(
            Move(verb, tile.id)
            for tile in self.site.rooms
            for verb in EDITS
            if verb != "turn" or Gap(self.site, tile).turned()
        )

    def find_move(self, move: Any) -> Any:
        # To list the edits, every tile must be tried at each turn. Most moves can do without.
        move = as_listed(move, self.building_moves, self.castle._table)
        spelt = str(move)
        found = next((legal for legal in self.building_moves if str(legal) == spelt), None)
        return found or super().find_move(move)

    def apply(self, move: AnyMove, chance: Chance) -> Self:
        site = self.site
        if isinstance(move, Placement):
            return self._changed(site.placed(move))
        if move == TAKE_BACK:
            last = self.castle.tiles[-1]
            return self._changed(site.exchanged(last)).replace(chosen=last.room)
        if move.verb in ("put", "pick"):
            return self._holding(self.at_rest, move.what if move.verb == "pick" else None)
        if self.lifted:
            new = self.replacements[move.what]
            return self._changed(self.at_rest.exchanged(self.lifted.tile, new))
        tile = self.editable[move.what]
        if move.verb == "turn":
            return self._changed(site.exchanged(tile, Gap(site, tile).turned()))
        if move.verb == "remove":
            return self._changed(site.exchanged(tile))
        chosen = tile.room if move.verb == "lift" else None
        return self._holding(site.exchanged(tile), chosen, Lifted(tile, site.rooms))

    def _holding(self, site: Site, chosen: str | None, lifted: Lifted | None = None) -> Self:
        return self.replace(castle=site.castle, cut_off=site.cut_off, chosen=chosen, lifted=lifted)

    def _changed(self, site: Site) -> Self:
        """A turn ends with each change to the table. Taking a room in hand is part of the next."""
        return self._holding(site, None).replace(turn=self.turn + 1)

    def scores(self) -> tuple[int]:
        return (self.castle.score,)

    def ledger(self, seat: int) -> tuple[Line, ...]:
        return self.castles[check_seat(self.game, seat)].ledger

    #: A hint makes no forecast, since there is no game to play on.
    _is_endless = True

    def rate_moves(self) -> list[float]:
        # A hint is about the room in hand. To rate each edit, the castle would be built again.
        ratings: list[float] = [self.advance(move).castle.score for move in self.building_moves]
        return ratings + [min(ratings, default=0) - 1] * len(self.edits)

    def why_not(self, move: str) -> str | None:
        spelt = " ".join(str(move).split())
        return None if spelt in map(str, self.legal_moves()) else refusal(self, spelt)

    def describe(self, move: Any, viewer: int | None = None) -> str:
        return sentence(self, self.find_move(move))

    def draw(self, viewer: int | None = None) -> Scene:
        return draw_sandbox(self)

    def controls(self) -> Controls:
        return sandbox_controls(self)

    def to_data(self) -> dict[str, Any]:
        """A lifted tile is stored in its old place, and named."""
        return {
            "version": _VERSION,
            "castle": list(map(list, self.at_rest.castle._built)),
            "chosen": self.chosen,
            "cut_off": [list(tile.placement) for tile in self.at_rest.cut_off],
            "lifted": self.lifted.tile.id if self.lifted else None,
            "turn": self.turn,
            "luck": self.luck,
        }

    def _without_clues(self) -> Self:
        """A puzzle starts from this, since the heat map would tell its answer."""
        return self.replace(game=replace(self.game, for_puzzle=True))

    def __repr__(self) -> str:
        cut_off = [tuple(tile.placement) for tile in self.at_rest.cut_off]
        code = f"{self.at_rest.castle!r}.sandbox({f'{cut_off=}' if cut_off else ''})"
        if self.lifted:
            return f"{code}.play('{'lift' if self.chosen else 'replace'} {self.lifted.tile.id}')"
        return f"{code}.play('pick {self.chosen}')" if self.chosen else code


def read_site(castle: Castle, cut_off: object) -> Site:
    """The castle with more tiles about it. Those that can join it do."""
    if isinstance(cut_off, list | tuple):
        rows = [tile.placement if isinstance(tile, Tile) else tile for tile in cut_off]
        cut_off = [list(row) if isinstance(row, tuple) else row for row in rows]
    placements = schema.read_argument(PLACEMENTS, cut_off, "cut_off")
    tiles = list(castle.tiles)
    for number, at in enumerate(placements, 1):
        try:
            tile = Site(castle).lay(at)
        except IllegalMove as error:
            raise RuleError(f"cut_off, tile {number}: {error}") from None
        fault = f"cut_off, tile {number}: The {tile.kind.name} cannot go at {at.x},{at.y}"
        if len(tiles) > MAX_TILES:
            raise RuleError(f"{fault}: a sandbox holds at most {MAX_TILES:,} tiles.")
        if max(abs(at.x), abs(at.y)) > _MAX_DISTANCE:
            raise RuleError(f"{fault}: the maximum is {_MAX_DISTANCE:,} cells from the foyer.")
        if found := clash(tiles, castle._plan.rules, tile.kind, tile._pose, at.x, at.y):
            raise RuleError(f"{fault}: {found}.")
        tiles.append(tile)
    return join(castle, tiles[len(castle.tiles) :])
