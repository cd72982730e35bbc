"""Tiny games whose answers can be worked out by hand."""

from dataclasses import dataclass
from typing import ClassVar

import boardwidgets as bw


@dataclass(frozen=True)
class Dice(bw.Game):
    """In turn, each seat rolls a die and adds a bonus of its choice, from 0 to `best`."""

    sides: int = 6
    best: int = 0
    rounds: int = 1
    head_start: int = 0

    def setup(self, chance):
        nothing = (0,) * self.players
        return Rolling(self, nothing, nothing)


@dataclass(frozen=True)
class Rolling(bw.State):
    rolled: tuple
    taken: tuple
    made: int = 0

    def legal_moves(self):
        return [f"take {bonus}" for bonus in range(self.game.best + 1)]

    def apply(self, move, chance):
        def plus(row, points):
            return tuple(n + points * (seat == self.player) for seat, n in enumerate(row))

        over = self.made + 1 == self.game.rounds * self.game.players
        return self.replace(
            rolled=plus(self.rolled, chance.roll(self.game.sides)),
            taken=plus(self.taken, int(move.split()[1])),
            made=self.made + 1,
            player=None if over else self.next_player,
        )

    def ledger(self, seat):
        return [
            bw.Line("dice", "Dice", self.rolled[seat]),
            bw.Line("bonus", "Bonus", self.taken[seat]),
            bw.Line("start", "Head start", self.game.head_start * (seat == 0)),
        ]

    def scores(self):
        scores = [a + b for a, b in zip(self.rolled, self.taken, strict=True)]
        scores[0] += self.game.head_start
        return scores


@dataclass(frozen=True)
class Golf(Dice):
    lowest_wins: ClassVar[bool] = True


@dataclass(frozen=True)
class Team(Dice):
    """All win if the seats' points add up to `goal`, and otherwise none does."""

    goal: int = 8

    def setup(self, chance):
        return Pooling(self, (0,) * self.players, (0,) * self.players)


@dataclass(frozen=True)
class Pooling(Rolling):
    def scores(self):
        return [sum(super().scores())] * self.game.players

    def ledger(self, seat):
        return [bw.Line("dice", "Dice", sum(self.rolled)), bw.Line("bonus", "", sum(self.taken))]

    def winners(self):
        return range(self.game.players) if self.scores()[0] >= self.game.goal else ()


def study_of(game, bots="random", games=200, seed=1, **options):
    return bw.simulate(game, bots, games, seed, progress=False, **options)


def modest(state, rng):
    return "take 0"


@dataclass(frozen=True)
class Shop(Dice):
    """A seat that rolls n has the part "item n", which costs n; the 6 scores `extra` on top."""

    extra: int = 0

    def part_uses(self, states, moves):
        for seat, roll in enumerate(states[-1].rolled):
            yield {
                "seat": seat,
                "part": f"item {roll}",
                "kind": "odd" if roll % 2 else "even",
                "price": roll,
                "points": 2 * roll + self.extra * (roll == 6),
                "with": {"odd": 3} if roll == 1 else {},
            }


@dataclass(frozen=True)
class Faces(Dice):
    """The same parts, with neither price nor points."""

    def part_uses(self, states, moves):
        for seat, roll in enumerate(states[-1].rolled):
            yield {"seat": seat, "part": f"face {roll}", "number": roll}


QUIET = {"seed": 1, "progress": False}


@dataclass(frozen=True)
class Toss(bw.Game):
    """Seat 0 calls, a coin is tossed, and seat 0 wins if it called right."""

    def setup(self, chance):
        return Calling(self)


@dataclass(frozen=True)
class Calling(bw.State):
    points: tuple = (0, 0)

    def legal_moves(self):
        return ["heads", "tails"]

    def apply(self, move, chance):
        right = move == chance.choice(["heads", "tails"])
        return self.replace(points=(int(right), int(not right)), player=None)

    def scores(self):
        return self.points


@dataclass(frozen=True)
class Market(Dice):
    """A roll of n buys "card n", which costs n and scores about n. Card 3 costs `markup` more."""

    markup: int = 0

    def part_uses(self, states, moves):
        for seat, roll in enumerate(states[-1].rolled):
            yield {
                "seat": seat,
                "part": f"card {roll}",
                "price": roll + self.markup * (roll == 3),
                "points": roll + states[-1].taken[seat],
            }
