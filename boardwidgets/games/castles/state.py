"""A position in a game of Castles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Self

from boardwidgets.core import Chance, Line, check_seat, check_viewer
from boardwidgets.scene import Controls, Scene

from .advice import estimates, ratings
from .castle import Castle
from .drawing import controls, table
from .engine import dealing, legal, scoring, turns
from .model.goals import Favour
from .model.moves import AnyMove, as_listed
from .model.pieces import PHASES
from .model.position import Position
from .model.rules import components
from .positions import storage
from .text import refusals, sentences

if TYPE_CHECKING:
    from .game import Castles


@dataclass(frozen=True, kw_only=True, repr=False)
class CastlesState(Position):
    """A position. Get one from `Castles.start`, `Castles.position` or a move."""

    game: Castles
    castles: tuple[Castle, ...]

    def __repr__(self) -> str:
        doing = "over" if self.is_over else f"seat {self.player} to {PHASES[self.phase]}"
        return f"<Castles, round {self.round}, {doing}, scores {list(self.scores())}>"

    def legal_moves(self) -> Sequence[AnyMove]:
        # By hand, since cached_property takes a lock on Python 3.11.
        listed: Sequence[AnyMove] | None = self.__dict__.get("_moves")
        if listed is None:
            listed = self.__dict__["_moves"] = legal.legal_moves(self)
        return listed

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        # Random games need this shortcut, for the usual case that only the moves are cached.
        values = self.__dict__ | changes
        values.pop("_moves", None)
        if len(values) != _FIELD_COUNT:
            return super().replace(**changes)
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", values)
        return copy

    def apply(self, move: AnyMove, chance: Chance) -> CastlesState:
        return turns.apply(self, move, chance)

    def find_move(self, move: Any) -> Any:
        if self.hand:
            move = as_listed(move, self.legal_moves(), components(self.game).table)
        return super().find_move(move)

    def why_not(self, move: str) -> str | None:
        return refusals.why_not(self, str(move))

    def describe(self, move: Any, viewer: int | None = None) -> str:
        return sentences.describe(self, self.find_move(move), check_viewer(self.game, viewer))

    def scores(self) -> tuple[int, ...]:
        return self._final_scores if self.is_over else scoring.scores(self)

    @cached_property
    def _final_scores(self) -> tuple[int, ...]:
        return scoring.scores(self)

    @cached_property
    def favour_standings(self) -> tuple[Favour, ...]:
        return scoring.favour_standings(self)

    def ledger(self, seat: int) -> tuple[Line, ...]:
        return scoring.ledger(self, check_seat(self.game, seat))

    def winners(self) -> tuple[int, ...]:
        return scoring.winners(self)

    def estimate(self, seat: int) -> float:
        return estimates.estimate(self, check_seat(self.game, seat))

    def rate_moves(self) -> list[float]:
        return ratings.rate_moves(self)

    def draw(self, viewer: int | None = None) -> Scene:
        return table.draw(self, check_viewer(self.game, viewer))

    def controls(self) -> Controls:
        return controls.controls(self)

    def redeal(self, seat: int, rng: Random) -> CastlesState:
        return dealing.redeal(self, check_seat(self.game, seat), rng)

    def to_data(self) -> dict[str, Any]:
        return storage.to_data(self)


_FIELD_COUNT = len(fields(CastlesState))
