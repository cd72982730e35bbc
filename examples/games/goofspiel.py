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

    seen_by_all = "hands points prize later_prizes"
    seen_by_owner = "bids"
    moves_seen_by_all = False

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
        """Without this, a bot in a later seat would know the earlier bids."""
        chance = bw.Chance(rng)
        bids = tuple(
            bid if bidder == seat else chance.choice(self.hands[bidder])
            for bidder, bid in enumerate(self.bids)
        )
        return super().redeal(seat, rng).replace(bids=bids)

    def describe(self, move, viewer=None):
        if self.next_player == 0:
            return f"The bids were {', '.join(map(str, (*self.bids, move)))}."
        return super().describe(move, viewer)
