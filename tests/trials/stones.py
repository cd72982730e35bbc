"""A large grid, drawn the obvious way. A move changes one cell."""

from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Grid, Token


@dataclass(frozen=True)
class Stones(bw.Game):
    size: int = 19
    length: int = 200

    def setup(self, chance):
        return Field(self, (None,) * self.size**2)


@dataclass(frozen=True)
class Field(bw.State):
    cells: tuple

    def legal_moves(self):
        return [cell for cell, seat in enumerate(self.cells) if seat is None]

    def apply(self, move, chance):
        cells = (*self.cells[:move], self.player, *self.cells[move + 1 :])
        return self.replace(
            cells=cells, player=self.next_player if self.turn + 1 < self.game.length else None
        )

    def scores(self):
        return [self.cells[::3].count(seat) for seat in range(2)]

    def draw(self, viewer=None):
        n = self.game.size
        cells = [None if seat is None else Token(seat=seat) for seat in self.cells]
        return Grid(
            [cells[i : i + n] for i in range(0, n * n, n)],
            move=lambda row, column: row * n + column,
        )
