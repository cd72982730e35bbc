"""Games of many shapes from one class: the rules are functions that a test hands in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import boardwidgets as bw


def game_of(apply, moves=("go",), at=0, deal=None, players=2, lowest=False, **methods):
    """A game whose state holds `at`. It is defined in a function, as if in a notebook's cell."""

    @dataclass(frozen=True)
    class Spot(bw.State):
        at: Any
        points: tuple = (0,) * players

        def legal_moves(self):
            return moves(self) if isinstance(moves, Callable) else list(moves)

        def scores(self):
            return self.points

        def end(self, *points):
            return self.replace(points=points, player=None)

        def won_by(self, seat):
            return self.end(*(int(each == seat) for each in range(players)))

        def passed(self, at):
            return self.replace(at=at, player=self.next_player)

    for name, method in {"apply": apply, **methods}.items():
        setattr(Spot, name, method)

    @dataclass(frozen=True)
    class Shape(bw.Game):
        lowest_wins = lowest

        def setup(self, chance):
            return Spot(self, deal(chance) if deal else at)

    return Shape(players=players)


def solve(game, **options):
    return bw.solve(game, progress=False, **options)
