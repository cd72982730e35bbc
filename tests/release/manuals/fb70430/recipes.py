from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Card, Column, Die, Grid, HexGrid, Row, Token, Track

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
class Mine(bw.Game):
    """Dig for gold, or leave with your bag. If a number comes up twice, you lose the bag."""

    trips: int = 4

    def setup(self, chance):
        return Shaft(self, (0,) * self.players)


@dataclass(frozen=True)
class Shaft(bw.State):
    gold: tuple
    bag: tuple = ()
    die: int | None = None  # the last roll

    def legal_moves(self):
        return ["dig", "leave"] if self.bag else ["dig"]

    def apply(self, move, chance):
        die = chance.roll() if move == "dig" else None
        if die and die not in self.bag:
            return self.replace(bag=(*self.bag, die), die=die)
        gold = list(self.gold)
        gold[self.player] += 0 if die else sum(self.bag)
        over = self.turn + 1 == self.game.trips * self.game.players
        player = None if over else self.next_player
        return self.replace(gold=tuple(gold), bag=(), die=die, player=player)

    def scores(self):
        return self.gold

    def estimate(self, seat):
        return self.gold[seat] + sum(self.bag) * (seat == self.player)

    def describe(self, move, viewer=None):
        if move == "leave":
            return f"Seat {self.player} leaves with {sum(self.bag)} gold."
        after = self.advance(move)
        return f"Seat {self.player} rolls {after.die}{'' if after.bag else ', and loses the bag'}."

    def draw(self, viewer=None):
        buttons = [Card(move.title(), height=48, move=move) for move in ("dig", "leave")]
        return Column([["Bag:", *(Die(die, fill="yellow") for die in self.bag)], buttons])

@dataclass(frozen=True)
class Bouquet(bw.Game):
    """Keep a flower, and pass your hand on. Two of a colour score 4, three score 9, and so on."""

    players: int = 3
    cards: int = 6

    def setup(self, chance):
        n = self.cards
        deck = chance.shuffled(["red", "yellow", "blue", "pink"] * n * self.players)
        hands = tuple(tuple(sorted(deck[n * seat : n * seat + n])) for seat in range(self.players))
        return Draft(self, hands, deck[n * self.players :], ((),) * self.players)


@dataclass(frozen=True)
class Draft(bw.State):
    hands: tuple
    deck: tuple
    kept: tuple

    def legal_moves(self):
        return sorted(set(self.hands[self.player]))

    def apply(self, move, chance):
        me, hands, kept = self.player, list(self.hands), list(self.kept)
        at = hands[me].index(move)
        hands[me], kept[me] = hands[me][:at] + hands[me][at + 1 :], (*kept[me], move)
        if self.next_player == 0:
            hands = [hands[-1], *hands[:-1]]
        player = self.next_player if any(hands) else None
        return self.replace(hands=tuple(hands), kept=tuple(kept), player=player)

    def scores(self):
        return [sum(kept.count(colour) ** 2 for colour in set(kept)) for kept in self.kept]

    def unseen(self, seat):
        """The seats whose hands this seat has not yet held."""
        n, passes = self.game.players, len(self.kept[-1])
        return [] if seat is None else [other for other in range(n) if (other - seat) % n > passes]

    def redeal(self, seat, rng):
        unseen, hands = self.unseen(seat), list(self.hands)
        deck, *dealt = bw.Chance(rng).mix(self.deck, *(hands[other] for other in unseen))
        for other, hand in zip(unseen, dealt, strict=True):
            hands[other] = tuple(sorted(hand))
        return super().redeal(seat, rng).replace(hands=tuple(hands), deck=deck)

    def draw(self, viewer=None):
        rows = []
        for seat, hand in enumerate(self.hands):
            shown = seat not in self.unseen(viewer)
            moves = hand if shown and seat == self.player else [None] * len(hand)
            cards = [
                Card(c, fill=c, face_up=shown, move=m) for c, m in zip(hand, moves, strict=True)
            ]
            rows.append([Token(seat=seat), *cards, *(Token(c[0], fill=c) for c in self.kept[seat])])
        return Column(rows)

STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


@dataclass(frozen=True)
class Meadow(bw.Game):
    """Put a sheep on an empty cell. It scores the grass of each empty cell beside it."""

    radius: int = 2
    sheep: int = 4

    def setup(self, chance):
        span = range(-self.radius, self.radius + 1)
        cells = [(q, r) for r in span for q in span if q + r in span]
        return Pasture(self, tuple((cell, chance.roll(4)) for cell in cells))


@dataclass(frozen=True)
class Pasture(bw.State):
    grass: tuple  # each empty cell, with its grass
    flock: tuple = ()  # each sheep's cell, with its seat

    def legal_moves(self):
        return [cell for cell, _ in self.grass]

    def apply(self, move, chance):
        grass = tuple((cell, amount) for cell, amount in self.grass if cell != move)
        flock = (*self.flock, (move, self.player))
        over = not grass or len(flock) == self.game.sheep * self.game.players
        return self.replace(grass=grass, flock=flock, player=None if over else self.next_player)

    def scores(self):
        grass, points = dict(self.grass), [0] * self.game.players
        for (q, r), seat in self.flock:
            points[seat] += sum(grass.get((q + dq, r + dr), 0) for dq, dr in STEPS)
        return points

    def draw(self, viewer=None):
        cells = dict(self.grass) | {cell: Token(seat=seat) for cell, seat in self.flock}
        return HexGrid(cells, fill="green", move=lambda q, r: (q, r))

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

from dataclasses import dataclass

import boardwidgets as bw


@dataclass(frozen=True)
class Goofspiel(bw.Game):
    """All bid a card in secret for each prize. The highest card wins it, unless there is a tie."""

    players: int = 3
    cards: int = 6

    def setup(self, chance):
        suit = frozenset(range(1, self.cards + 1))
        prize = chance.choice(suit)
        return Bids(self, (suit,) * self.players, (0,) * self.players, prize, suit - {prize})


@dataclass(frozen=True)
class Bids(bw.State):
    hands: tuple  # a card stays in its hand until all bids are shown
    points: tuple
    prize: int
    later_prizes: frozenset
    bids: tuple = ()

    def legal_moves(self):
        return sorted(self.hands[self.player])

    def apply(self, move, chance):
        bids = (*self.bids, move)
        if len(bids) < self.game.players:
            return self.replace(bids=bids, player=self.next_player)
        points = list(self.points)
        if bids.count(max(bids)) == 1:
            points[bids.index(max(bids))] += self.prize
        hands = tuple(hand - {bid} for hand, bid in zip(self.hands, bids, strict=True))
        after = self.replace(hands=hands, points=tuple(points), bids=())
        if not self.later_prizes:
            return after.replace(player=None)
        prize = chance.choice(self.later_prizes)
        return after.replace(prize=prize, later_prizes=self.later_prizes - {prize}, player=0)

    def scores(self):
        return self.points

    def redeal(self, seat, rng):
        """The one method beyond the four. Without it, a later seat would see the earlier bids."""
        chance = bw.Chance(rng)
        bids = tuple(
            bid if bidder == seat else chance.choice(self.hands[bidder])
            for bidder, bid in enumerate(self.bids)
        )
        return super().redeal(seat, rng).replace(bids=bids)
