"""The game."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from boardwidgets.core import Chance, RecordError, RuleError, check_seed

from .advice import parts
from .building.layout import Layout, castle_of
from .castle import Castle
from .drawing.how_to_play import Rows, how_to_play
from .engine import dealing
from .engine.turns import begin_round
from .model.rules import Rules
from .positions import checks, setting_up, storage
from .sandbox import SandboxState
from .state import CastlesState

T = TypeVar("T")
BySeat = Sequence[T] | Mapping[int, T]


@dataclass(frozen=True, repr=False)
class Castles(Rules):
    """Castles of Mad King Ludwig, for 1 to 4 players. Every rule is a keyword."""

    def setup(self, chance: Chance) -> CastlesState:
        state = self._state(phase="discard", **dealing.deal(self, chance))
        if self.bonus_cards_dealt == self.bonus_cards_kept:
            return begin_round(state, chance)
        return dealing.fill_market(state, [], chance) if self.market_before_discard else state

    def start(self, seed: int | None = None) -> CastlesState:
        return cast(CastlesState, super().start(seed))

    def position(
        self,
        *,
        castles: Castle | SandboxState | BySeat[Castle | SandboxState | Sequence[Any]] = (),
        market: Mapping[str, int | tuple[int, int] | None] | Sequence[Any] | None = None,
        money: int | BySeat[int] = (),
        bonus: BySeat[Sequence[str]] = (),
        favours: Sequence[str] | None = None,
        hand: str | None = None,
        player: int | None = None,
        builder: int | None = None,
        round: int = 1,
        stacks: Mapping[int | str, int | Sequence[str]] | None = None,
        cards: int | None = None,
        seed: int = 0,
        downstairs: BySeat[Sequence[str | tuple[str, int]]] = (),
        extra: BySeat[int] = (),
        finished: bool = False,
    ) -> CastlesState:
        """A position set up by hand, and checked. All that is left out is dealt from `seed`.

        >>> game = Castles(players=2)
        >>> game.position(castles=[["study 3,0"]], market={"parlor": 4000}, player=0).scores()
        (4, 1)

        `castles`, `money` and `bonus` are lists from seat 0, or dictionaries by seat. A castle is
        a `Castle` or a list of placements. `market` maps rooms to a price or to (price, marks); a
        list of rooms leaves the pricing to the builder. `hand` is a tile that `player` is about to
        place. `stacks` maps a size, "hallway" or "stairs" to the number of tiles left, or a size to
        its rooms from the top. `cards` is the number of room cards left: 0 ends the game with this
        round.

        `finished=True` gives the final scoring of a table, and deals nothing. It needs `money`.
        `downstairs` has each seat's downstairs rewards that gave points: "activity", the id of a
        room that was scored again, or (id, points). `extra` has any other points, by seat. A castle
        may also be the state of a sandbox.
        """
        seed = check_seed(seed)
        return setting_up.set_up(
            self.start(seed),
            seed,
            castles=castles,
            market=market,
            money=money,
            bonus=bonus,
            favours=favours,
            hand=hand,
            player=player,
            builder=builder,
            round=round,
            stacks=stacks,
            cards=cards,
            downstairs=downstairs,
            extra=extra,
            finished=finished,
        )

    def part_uses(
        self, states: Sequence[CastlesState], moves: Sequence[Any]
    ) -> Iterator[dict[str, Any]]:
        """Each room that was bought in a match, for `study.parts()`."""
        return parts.part_uses(states, moves)

    def how_to_play(self) -> dict[str, Rows]:
        """The rules in short, with this game's own numbers, for the board's "?"."""
        return how_to_play(self)

    def from_data(self, data: Any) -> CastlesState:
        try:
            return checks.check(self._state(**storage.from_data(self, data)))
        except RuleError as error:
            raise RecordError(f"The position is refused. {error}") from error

    def _state(self, castles: Sequence[Layout], **fields: Any) -> CastlesState:
        public = tuple(castle_of(Castle, layout) for layout in castles)
        return CastlesState(game=self, castles=public, **fields)
