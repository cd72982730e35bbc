from dataclasses import dataclass

import boardwidgets as bw

DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]


@dataclass(frozen=True)
class ConnectFour(bw.Game):
    """Drop a disc into a column. Four of your discs in a line win."""

    width: int = 7
    height: int = 6
    line: int = 4

    def setup(self, chance):
        return Rack(self, ((),) * self.width)


@dataclass(frozen=True)
class Rack(bw.State):
    columns: tuple  # the seats whose discs are in each column, from the bottom up
    winner: int | None = None

    def legal_moves(self):
        return [x for x, column in enumerate(self.columns) if len(column) < self.game.height]

    def apply(self, move, chance):
        me, x, y = self.player, move, len(self.columns[move])
        columns = (*self.columns[:x], (*self.columns[x], me), *self.columns[x + 1 :])
        for dx, dy in DIRECTIONS:
            if self.run(x, y, dx, dy) + 1 + self.run(x, y, -dx, -dy) >= self.game.line:
                return self.replace(columns=columns, winner=me, player=None)
        full = all(len(column) == self.game.height for column in columns)
        return self.replace(columns=columns, player=None if full else self.next_player)

    def run(self, x, y, dx, dy):
        """How many of the mover's discs follow a cell, in one direction."""
        x, y = x + dx, y + dy
        inside = 0 <= x < self.game.width and 0 <= y < len(self.columns[x])
        return 1 + self.run(x, y, dx, dy) if inside and self.columns[x][y] == self.player else 0

    def scores(self):
        return [int(seat == self.winner) for seat in range(self.game.players)]
