from dataclasses import dataclass

import boardwidgets as bw


@dataclass(frozen=True)
class Pig(bw.Game):
    """Roll to add to the pot, or hold to bank it. A 1 loses the pot. First to the goal wins."""

    goal: int = 30
    head_start: int = 0  # points for each seat but the first

    def setup(self, chance):
        return Race(self, (0,) + (self.head_start,) * (self.players - 1))


@dataclass(frozen=True)
class Race(bw.State):
    banked: tuple
    pot: int = 0

    def legal_moves(self):
        return ["roll", "hold"]

    def apply(self, move, chance):
        if move == "roll":
            die = chance.roll()
            if die == 1:
                return self.replace(pot=0, player=self.next_player)
            return self.replace(pot=self.pot + die)
        banked = list(self.banked)
        banked[self.player] += self.pot
        won = banked[self.player] >= self.game.goal
        return self.replace(banked=tuple(banked), pot=0, player=None if won else self.next_player)

    def scores(self):
        return self.banked
