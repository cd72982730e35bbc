"""Building a castle freely: a game for one that never ends."""

from __future__ import annotations

from dataclasses import dataclass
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
    counted,
    schema,
    signed,
    unknown,
)
from boardwidgets.scene import Controls, Scene, Target

from .building.layout import castle_of, layout_of
from .castle import Castle
from .drawing import ids
from .drawing.cards import thumbnail
from .drawing.controls import placing
from .drawing.sandbox_table import draw_sandbox
from .model.moves import AnyMove, Move, as_listed, read_placement
from .positions.checks import MAX_TILES, build
from .positions.storage import COUNT, PLACEMENTS
from .tiles.rooms import CORRIDORS, ROOMS, Room
from .tiles.tile import Placement

VERSION = 1
TAKE_BACK, PUT_DOWN = Move("take", "back"), Move("put", "down")
_FIELDS: dict[str, schema.Reader[Any]] = {
    "castle": schema.anything,
    "chosen": schema.optional(schema.text),
    "turn": COUNT,
    "luck": COUNT,
}


@dataclass(frozen=True)
class CastleSandbox(Game):
    """The rules of a castle alone. `Castle.sandbox()` makes one."""

    players: int = 1
    rooms: tuple[Room, ...] = ROOMS
    activity_points: int = 5
    stairs_connect_to_stairs: bool = False
    touch_across_levels: bool = True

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
        return tuple(
            Target(
                Move("pick", room.id),
                label=f"{room.name}: {room.type}, {counted(room.points, 'point')}",
                icon=thumbnail(room),
                tags=(room.type, f"size {room.size}") if room.in_market else (room.type,),
            )
            for room in (*sorted(self.rooms, key=lambda room: room.name.casefold()), *CORRIDORS)
        )

    def setup(self, chance: Chance) -> SandboxState:
        return SandboxState(self, self.foyer)

    def from_data(self, data: Any) -> SandboxState:
        schema.check_version(data, VERSION, "sandbox")
        values = schema.read(schema.fields(_FIELDS, ignore_others=True), data, "sandbox")
        try:
            built = schema.read_argument(PLACEMENTS, values.pop("castle"), "castle")
            layout = build(layout_of(self.foyer), built)
            if values["chosen"] is not None:
                layout.buildable(values["chosen"])
        except (IllegalMove, RuleError) as error:
            raise RecordError(f"The sandbox is refused. {error}") from None
        return SandboxState(self, castle_of(Castle, layout), **values)


@dataclass(frozen=True, repr=False)
class SandboxState(State):
    """A castle, and the room that is chosen to go on it next, if any."""

    game: CastleSandbox
    castle: Castle
    chosen: str | None = None

    counts_turns: ClassVar[bool] = True

    def __repr__(self) -> str:
        picked = f".play('pick {self.chosen}')" if self.chosen else ""
        return f"{self.castle!r}.sandbox(){picked}"

    @property
    def castles(self) -> tuple[Castle]:
        return (self.castle,)

    @cached_property
    def heat(self) -> dict[Placement, int]:
        """What the chosen room would score at each legal spot."""
        spots = self.castle.placements(self.chosen) if self.chosen else ()
        return {spot: self.castle.points(*spot) for spot in spots}

    def legal_moves(self) -> tuple[Any, ...]:
        spots = self.castle.placements(self.chosen) if self.chosen else ()
        return (*spots, *(target.move for target in self._targets()))

    def _targets(self) -> list[Target]:
        targets = []
        if len(self.castle.tiles) > 1:
            last = self.castle.tiles[-1].kind
            targets.append(Target(TAKE_BACK, ids.TAKE_BACK, label=f"Take back the {last.name}"))
        if self.chosen:
            label = f"Put down the {self._name(self.chosen)}"
            targets.append(Target(PUT_DOWN, ids.PUT_DOWN, label=label))
        if len(self.castle.tiles) <= MAX_TILES:
            targets += self.game.palette
        return targets

    def _name(self, room: str) -> str:
        return self.castle.room(room).name

    def apply(self, move: AnyMove, chance: Chance) -> SandboxState:
        castle, turn = self.castle, self.turn + 1
        if isinstance(move, Placement):
            return self.replace(castle=castle.place(*move), chosen=None, turn=turn)
        if move == TAKE_BACK:
            before = castle.first(len(castle.tiles) - 1)
            return self.replace(castle=before, chosen=castle.tiles[-1].room, turn=turn)
        return self.replace(chosen=None if move == PUT_DOWN else move.what)

    def find_move(self, move: Any) -> Any:
        return super().find_move(as_listed(move, self.legal_moves(), layout_of(self.castle).table))

    def why_not(self, move: str) -> str | None:
        text = " ".join(str(move).split())
        verb, _, what = text.partition(" ")
        if text in map(str, self.legal_moves()):
            return None
        try:
            if verb == "pick":
                layout_of(self.castle).buildable(what)
                return f"a castle holds at most {MAX_TILES:,} tiles besides its foyer"
            if spelt := read_placement(text):
                if spelt.room != self.chosen:
                    return f"pick the {self._name(spelt.room)} first, with 'pick {spelt.room}'"
                self.castle.points(*spelt)
                return None
        except IllegalMove as error:
            return str(error)
        return {
            "place": "this move is written like 'place parlor 6,0 r1'",
            "take": "'take back' needs a tile other than the foyer",
            "put": "'put down' needs a room that is picked",
        }.get(verb) or unknown("move", verb, ("pick", "place", "take back", "put down"))

    def scores(self) -> tuple[int]:
        return (self.castle.score,)

    def ledger(self, seat: int) -> tuple[Line, ...]:
        return self.castles[check_seat(self.game, seat)].ledger

    def describe(self, move: Any, viewer: int | None = None) -> str:
        move = self.find_move(move)
        if isinstance(move, Placement):
            points = signed(self.castle.points(*move))
            return f"Seat 0 places the {self._name(move.room)}: {points}."
        if move == TAKE_BACK:
            return f"Seat 0 takes back the {self.castle.tiles[-1].kind.name}."
        if move == PUT_DOWN:
            return f"Seat 0 puts down the {self._name(self.chosen or '')}."
        return f"Seat 0 picks the {self._name(move.what)}."

    def draw(self, viewer: int | None = None) -> Scene:
        room = self.castle.room(self.chosen) if self.chosen else None
        return draw_sandbox(layout_of(self.castle), room, self.heat)

    def controls(self) -> Controls:
        if not self.chosen:
            return Controls("Pick a room from the list.", self._targets())
        name = self._name(self.chosen)
        prompt = f"Place the {name}. Each number is what it scores with its middle there."
        if not self.heat:
            prompt = f"The {name} fits nowhere: it needs a free door on its level. Pick another."
        spots = placing(layout_of(self.castle), (self.chosen,), ids.castle_panel(0))
        return Controls(prompt, self._targets(), spots)

    def to_data(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "castle": list(map(list, layout_of(self.castle).built)),
            "chosen": self.chosen,
            "turn": self.turn,
            "luck": self.luck,
        }
