from dataclasses import dataclass

import boardwidgets as bw


@dataclass(frozen=True)
class Nim(bw.Game):
    """Take a few stones from the heap. Whoever takes the last stone wins."""

    stones: int = 21
    max_take: int = 3

    def setup(self, chance):
        return Heap(self, self.stones)


@dataclass(frozen=True)
class Heap(bw.State):
    stones: int
    winner: int | None = None

    def legal_moves(self):
        return list(range(1, min(self.game.max_take, self.stones) + 1))

    def apply(self, move, chance):
        if move == self.stones:
            return self.replace(stones=0, winner=self.player, player=None)
        return self.replace(stones=self.stones - move, player=self.next_player)

    def scores(self):
        return [int(seat == self.winner) for seat in range(self.game.players)]
