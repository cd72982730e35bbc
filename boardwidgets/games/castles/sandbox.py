"""Editing a castle freely: a game for one that never ends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

from boardwidgets.core import (
    Chance,
    Game,
    IllegalMove,
    Line,
    RecordError,
    RuleError,
    State,
    check_seat,
)
from boardwidgets.scene import Controls, Scene, Shape, Target

from .building.layout import castle_of, layout_of
from .building.site import Site
from .castle import Castle
from .drawing.sandbox_controls import palette, sandbox_controls
from .drawing.sandbox_help import sandbox_help
from .drawing.sandbox_table import draw_sandbox
from .engine.editing import TAKE_BACK, Editor, Lift
from .model.moves import AnyMove, as_listed
from .positions.sandboxes import editor_data, read_editor, read_fields
from .text.editing import refusal, sentence
from .tiles.rooms import ROOMS, Room
from .tiles.tile import Placement, Tile

# A turn ends with each change to the table. Taking a room in hand is a part of the next.
_ENDS_A_TURN = ("turn", "remove", "swap")


@dataclass(frozen=True)
class CastleSandbox(Game):
    """The rules of a castle alone. `Castle.sandbox()` makes one."""

    players: int = 1
    rooms: tuple[Room, ...] = ROOMS
    activity_points: int = 5
    stairs_connect_to_stairs: bool = False
    touch_across_levels: bool = True
    #: No spot shows what it would score, and a room in hand must be placed. A puzzle sets this.
    for_puzzle: bool = False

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
        return Castle(
            self.rooms,
            activity_points=self.activity_points,
            stairs_connect_to_stairs=self.stairs_connect_to_stairs,
            touch_across_levels=self.touch_across_levels,
        )

    @cached_property
    def palette(self) -> tuple[Target, ...]:
        """A way to pick each room."""
        return palette(self.rooms)

    def setup(self, chance: Chance) -> SandboxState:
        return SandboxState(self, self.foyer)

    def how_to_play(self) -> Mapping[str, Iterable[str | tuple[Shape, str]]]:
        return sandbox_help(layout_of(self.foyer).plan.rules, for_puzzle=self.for_puzzle)

    def from_data(self, data: Any) -> SandboxState:
        values = read_fields(data)
        try:
            editor = read_editor(layout_of(self.foyer), values)
        except (IllegalMove, RuleError) as error:
            raise RecordError(f"The sandbox is refused. {error}") from None
        return _state(self, editor, values["turn"], values["luck"])


@dataclass(frozen=True, repr=False)
class SandboxState(State):
    """A castle, the tiles that are cut off from it, and the room in hand, if any."""

    game: CastleSandbox
    castle: Castle
    chosen: str | None = None
    cut_off: tuple[Tile, ...] = field(default=(), kw_only=True)
    _lift: Lift | None = field(default=None, kw_only=True)

    counts_turns: ClassVar[bool] = True

    def __repr__(self) -> str:
        site = self._editor.at_rest
        cut_off = [tuple(tile.placement) for tile in site.cut_off]
        code = f"{castle_of(Castle, site.castle)!r}.sandbox({f'{cut_off=}' if cut_off else ''})"
        if self._lift:
            return f"{code}.play('{'lift' if self.chosen else 'replace'} {self._lift.tile.id}')"
        return f"{code}.play('pick {self.chosen}')" if self.chosen else code

    @cached_property
    def _editor(self) -> Editor:
        site = Site(layout_of(self.castle), self.cut_off)
        return Editor(site, self.chosen, self._lift, self.game.for_puzzle)

    @property
    def castles(self) -> tuple[Castle]:
        return (self.castle,)

    @property
    def heat(self) -> dict[Placement, int]:
        """How the score would change at each legal spot. For a move, it is the net change."""
        return self._editor.heat

    @property
    def _is_halfway(self) -> bool:
        return self._lift is not None

    def legal_moves(self) -> tuple[Any, ...]:
        return (*self._editor.building_moves, *self._editor.edits)

    def apply(self, move: AnyMove, chance: Chance) -> SandboxState:
        ends_turn = isinstance(move, Placement) or move == TAKE_BACK or move.verb in _ENDS_A_TURN
        return _state(self.game, self._editor.after(move), self.turn + ends_turn, self.luck)

    def find_move(self, move: Any) -> Any:
        # To list the edits, every tile must be tried at each turn. Most moves can do without.
        building = self._editor.building_moves
        move = as_listed(move, building, layout_of(self.castle).table)
        text = str(move)
        found = next((legal for legal in building if str(legal) == text), None)
        return found or super().find_move(move)

    def why_not(self, move: str) -> str | None:
        text = " ".join(str(move).split())
        return None if text in map(str, self.legal_moves()) else refusal(self._editor, text)

    def rate_moves(self) -> list[float]:
        # A hint is about the room in hand. To rate each edit, the castle would be built again.
        editor = self._editor
        ratings: list[float] = [editor.after(m).site.castle.score for m in editor.building_moves]
        return ratings + [min(ratings, default=0) - 1] * len(editor.edits)

    def scores(self) -> tuple[int]:
        return (self.castle.score,)

    def ledger(self, seat: int) -> tuple[Line, ...]:
        return self.castles[check_seat(self.game, seat)].ledger

    def describe(self, move: Any, viewer: int | None = None) -> str:
        return sentence(self._editor, self.find_move(move))

    def draw(self, viewer: int | None = None) -> Scene:
        return draw_sandbox(self._editor)

    def controls(self) -> Controls:
        return sandbox_controls(self._editor)

    def to_data(self) -> dict[str, Any]:
        return editor_data(self._editor) | {"turn": self.turn, "luck": self.luck}

    def _without_clues(self) -> SandboxState:
        """A puzzle starts from this, since the heat map would tell its answer."""
        return replace(self, game=replace(self.game, for_puzzle=True))


def _state(game: CastleSandbox, editor: Editor, turn: int, luck: int) -> SandboxState:
    castle, cut_off = castle_of(Castle, editor.site.castle), editor.site.cut_off
    return SandboxState(
        game, castle, editor.chosen, cut_off=cut_off, _lift=editor.lift, turn=turn, luck=luck
    )
