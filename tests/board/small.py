"""Games small enough to follow by hand."""

from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Circle, Group, Text


@dataclass(frozen=True)
class Heap(bw.Game):
    """Take some stones, each worth a point, until none is left. It draws nothing."""

    stones: int = 9
    most: int = 3

    def setup(self, chance):
        return HeapState(self, self.stones, (0,) * self.players)


@dataclass(frozen=True)
class HeapState(bw.State):
    left: int
    taken: tuple

    def legal_moves(self):
        return [f"take {count}" for count in range(1, min(self.game.most, self.left) + 1)]

    def apply(self, move, chance):
        count = int(move.split()[1])
        taken = tuple(n + count * (seat == self.player) for seat, n in enumerate(self.taken))
        left = self.left - count
        return self.replace(left=left, taken=taken, player=self.next_player if left else None)

    def scores(self):
        return self.taken


@dataclass(frozen=True)
class DrawnHeap(Heap):
    """The same, with a stone to click for each move, and a label."""

    label: str = "Stones"

    def setup(self, chance):
        return DrawnHeapState(self, self.stones, (0,) * self.players)


class DrawnHeapState(HeapState):
    def draw(self, viewer):
        stones = [
            Group(Circle(0, 0, 14, fill="teal"), 40 * n, move=f"take {n}")
            for n in range(1, self.left + 1)
        ]
        return [stones, Text(200, 50, self.game.label)]

    def ledger(self, seat):
        return [bw.Line("stones", self.game.label, self.taken[seat])]


def take_one(state, rng):
    return "take 1"


def short_wolves(players):
    """A game with secrets that ends in a dozen turns."""
    return bw.Wolves(players=players, highest_card=5, hand_size=2, bottom_cards=1, final_turns=0)
