from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Card, Column, Die, Grid, Row, Token, Track

@dataclass(frozen=True)
class Auction(bw.Game):
    players: int = 3
    coins: int = 10
    lots: int = 4

    def setup(self, chance):
        return Bidding(self, (self.coins,) * self.players, (0,) * self.players, chance.roll())


@dataclass(frozen=True)
class Bidding(bw.State):
    coins: tuple
    points: tuple
    prize: int
    sold: int = 0
    bids: tuple = ()

    def legal_moves(self):
        return list(range(self.coins[self.player] + 1))

    def apply(self, move, chance):
        bids = (*self.bids, move)
        if len(bids) < self.game.players:
            return self.replace(bids=bids, player=self.next_player)
        # All pay what they bid, and each of the highest bidders gets the prize.
        won = [self.prize * (bid == max(bids)) for bid in bids]
        return self.replace(
            coins=tuple(held - bid for held, bid in zip(self.coins, bids, strict=True)),
            points=tuple(map(sum, zip(self.points, won, strict=True))),
            prize=chance.roll(),
            sold=self.sold + 1,
            bids=(),
            player=0 if self.sold + 1 < self.game.lots else None,
        )

    def scores(self):
        return self.points

    def redeal(self, seat, rng):
        chance = bw.Chance(rng)
        bids = tuple(
            bid if bidder == seat else chance.choice(range(self.coins[bidder] + 1))
            for bidder, bid in enumerate(self.bids)
        )
        return super().redeal(seat, rng).replace(bids=bids)

    def describe(self, move, viewer=None):
        if self.next_player == 0:
            return f"The bids were {', '.join(map(str, (*self.bids, move)))}."
        amount = move if viewer in (None, self.player) else "in secret"
        return f"Seat {self.player} bids {amount}."

    def draw(self, viewer=None):
        bids = [Card(bid, face_up=viewer in (None, seat)) for seat, bid in enumerate(self.bids)]
        purses = [[Token(seat=seat), f"Coins: {coins}"] for seat, coins in enumerate(self.coins)]
        return Column([[Card(self.prize, note="prize", fill="yellow"), *bids], *purses])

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

    def draw(self, viewer=None):
        size = self.game.size
        cells = [None if seat is None else Token("AB"[seat % 2], seat=seat) for seat in self.owners]
        rows = [cells[start : start + size] for start in range(0, size**2, size)]
        return Grid(rows, move=lambda row, column: row * size + column)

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

    def draw(self, viewer=None):
        rows = [[Token(seat=seat), *holes] for seat, holes in enumerate(self.strokes)]
        return Column([Die(self.die, move="keep"), Grid(rows)])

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

    def draw(self, viewer=None):
        sea = Track(self.game.distance + 1, fill=lambda at: "brown" if at == self.rowed else "blue")
        return Column([sea, Row([Die(self.die), f"Water: {self.water} of {self.game.sinks_at}"])])
