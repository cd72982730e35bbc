"""Small puzzles whose answers follow from the rules."""

from dataclasses import dataclass

import boardwidgets as bw
from examples.games.nim import Nim

PRICES = {"apple": 1, "fig": 2, "pear": 4, "plum": 8}


@dataclass(frozen=True)
class Stall(bw.Game):
    """Take two fruits in a turn. Each seat also holds a secret number."""

    def setup(self, chance):
        return Baskets(self, ((), ()), chance.shuffled([7001, 7002, 7003, 7004, 7005]))


@dataclass(frozen=True)
class Baskets(bw.State):
    baskets: tuple
    secrets: tuple

    def legal_moves(self):
        return [f"take {fruit}" for fruit in PRICES if fruit not in sum(self.baskets, ())]

    def apply(self, move, chance):
        baskets = list(self.baskets)
        baskets[self.player] = tuple(sorted([*baskets[self.player], move.split()[1]]))
        player = {1: self.player, 2: 1 if self.player == 0 else None}[len(baskets[self.player])]
        return self.replace(baskets=tuple(baskets), player=player)

    def ledger(self, seat):
        return [bw.Line("fruit", f"A {fruit}", PRICES[fruit]) for fruit in self.baskets[seat]]

    def scores(self):
        return [sum(PRICES[fruit] for fruit in basket) for basket in self.baskets]

    def redeal(self, seat, rng):
        (others,) = bw.Chance(rng).mix(self.secrets[:seat] + self.secrets[seat + 1 :])
        secrets = (*others[:seat], self.secrets[seat], *others[seat:])
        return super().redeal(seat, rng).replace(secrets=secrets)

    def draw(self, viewer=None):
        seen = self.secrets if viewer is None else self.secrets[viewer]
        return bw.scene.Text(0, 0, f"{self.baskets} {seen}", size=20)


BEST = ["take pear", "take plum"]


def stall(seed=1, **options):
    options = {"hint": "Go for size.", "explanation": "The dearest two.", **options}
    return bw.Puzzle(Stall().start(seed), "Score the most.", [BEST], **options)


def nim(stones=6):
    """The winner leaves a multiple of four."""
    return bw.Puzzle(Nim(stones=stones).start(0), "Win.", answers=[stones % 4])


def played(state, *lines):
    """A match from this position with these lines, the first as its main line."""
    board = bw.Board(state)
    match = board.match
    board.close()
    for line in lines:
        for step, move in enumerate(line):
            match = match.play(move, step)
    return match
