"""Three ways to win: as a team, with the lowest score, and all together."""

from dataclasses import dataclass

import boardwidgets as bw


@dataclass(frozen=True)
class Neighbours(bw.Game):
    players: int = 4
    size: int = 4

    def setup(self, chance):
        return Street(self, (None,) * self.size**2)


@dataclass(frozen=True)
class Street(bw.State):
    owners: tuple

    def legal_moves(self):
        return [cell for cell, owner in enumerate(self.owners) if owner is None]

    def apply(self, move, chance):
        owners = (*self.owners[:move], self.player, *self.owners[move + 1 :])
        return self.replace(owners=owners, player=self.next_player if None in owners else None)

    def scores(self):
        size = self.game.size
        taken = [(cell, seat) for cell, seat in enumerate(self.owners) if seat is not None]
        teams = {divmod(cell, size): seat % 2 for cell, seat in taken}
        pairs = [0, 0]
        for (row, column), team in teams.items():
            pairs[team] += [teams.get((row + 1, column)), teams.get((row, column + 1))].count(team)
        return [pairs[seat % 2] for seat in range(self.game.players)]


@dataclass(frozen=True)
class Golf(bw.Game):
    holes: int = 5
    lowest_wins = True

    def setup(self, chance):
        return Course(self, chance.roll(), ((),) * self.players)


@dataclass(frozen=True)
class Course(bw.State):
    die: int
    strokes: tuple

    def legal_moves(self):
        return ["keep", "roll"]

    def apply(self, move, chance):
        strokes = list(self.strokes)
        strokes[self.player] += (self.die if move == "keep" else chance.roll(),)
        player = self.next_player if len(strokes[-1]) < self.game.holes else None
        return self.replace(strokes=tuple(strokes), die=chance.roll(), player=player)

    def scores(self):
        return [sum(holes) for holes in self.strokes]


@dataclass(frozen=True)
class Lifeboat(bw.Game):
    distance: int = 19
    sinks_at: int = 8

    def setup(self, chance):
        return Boat(self, chance.roll())


@dataclass(frozen=True)
class Boat(bw.State):
    die: int
    rowed: int = 0
    water: int = 0

    def legal_moves(self):
        return ["row", "bail"]

    def apply(self, move, chance):
        rowed = self.rowed + self.die * (move == "row")
        water = max(self.water - self.die * (move == "bail"), 0) + chance.roll(3)
        over = rowed >= self.game.distance or water >= self.game.sinks_at
        player = None if over else self.next_player
        return self.replace(rowed=rowed, water=water, die=chance.roll(), player=player)

    def scores(self):
        return [self.rowed] * self.game.players

    def winners(self):
        return list(range(self.game.players)) if self.rowed >= self.game.distance else []
