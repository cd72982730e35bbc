"""A position as its users meet it."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any

from boardwidgets.core import Chance, Line, check_seat, check_viewer
from boardwidgets.scene import Controls, Scene

from .advice import estimates, ratings
from .drawing import controls, table
from .engine import dealing, legal, scoring, turns
from .model.moves import Move
from .model.position import Position
from .positions import storage
from .text import refusals, sentences

if TYPE_CHECKING:
    from .game import Wolves


@dataclass(frozen=True)
class WolvesState(Position):
    """The table at one decision. Get one from `Wolves.start` or `Wolves.position`."""

    game: Wolves = field(repr=False)

    def legal_moves(self) -> list[Move]:
        return legal.legal_moves(self)

    def apply(self, move: Move, chance: Chance) -> WolvesState:
        return turns.apply(self, move)

    def advance(self, move: Move) -> WolvesState:
        # The deal holds all the chance there is, so the default's bookkeeping can be skipped.
        return turns.apply(self, move)

    def why_not(self, move: str) -> str | None:
        return refusals.why_not(self, str(move))

    def describe(self, move: Move | str, viewer: int | None = None) -> str:
        return sentences.describe(self, self.find_move(move), check_viewer(self.game, viewer))

    def scores(self) -> tuple[int, ...]:
        """The points of an inspection held now."""
        return scoring.scores(self)

    def winners(self) -> tuple[int, ...]:
        """The highest score wins, and a tie goes to the most points from wolves."""
        return scoring.winners(self)

    def ledger(self, seat: int) -> tuple[Line, ...]:
        return scoring.ledger(self, check_seat(self.game, seat))

    def redeal(self, seat: int, rng: Random) -> WolvesState:
        return dealing.redeal(self, check_seat(self.game, seat), rng)

    def estimate(self, seat: int) -> float:
        return estimates.estimate(self, check_seat(self.game, seat))

    def rate_moves(self) -> list[float]:
        return ratings.rate_moves(self)

    def draw(self, viewer: int | None = None) -> Scene:
        return table.draw(self, check_viewer(self.game, viewer))

    def controls(self) -> Controls:
        return controls.controls(self)

    def to_data(self) -> dict[str, Any]:
        return storage.to_data(self)
