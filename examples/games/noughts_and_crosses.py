from dataclasses import dataclass

import boardwidgets as bw

ROWS = [(0, 1, 2), (3, 4, 5), (6, 7, 8)]
COLUMNS = [(0, 3, 6), (1, 4, 7), (2, 5, 8)]
LINES = [*ROWS, *COLUMNS, (0, 4, 8), (2, 4, 6)]


@dataclass(frozen=True)
class NoughtsAndCrosses(bw.Game):
    """Mark an empty cell, from 0 to 8. Three of your marks in a line win."""

    def setup(self, chance):
        return Marks(self, (None,) * 9)


@dataclass(frozen=True)
class Marks(bw.State):
    cells: tuple  # the seat that marked each cell
    winner: int | None = None

    def legal_moves(self):
        return [cell for cell, seat in enumerate(self.cells) if seat is None]

    def apply(self, move, chance):
        me = self.player
        cells = (*self.cells[:move], me, *self.cells[move + 1 :])
        if any(cells[a] == cells[b] == cells[c] == me for a, b, c in LINES):
            return self.replace(cells=cells, winner=me, player=None)
        return self.replace(cells=cells, player=self.next_player if None in cells else None)

    def scores(self):
        return [int(seat == self.winner) for seat in range(self.game.players)]
