"""A game whose secrets are easy to search for. Like a first draft in a cell, it draws nothing."""

from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Text


@dataclass(frozen=True)
class Bids(bw.Game):
    """Each seat bids one of its three cards in secret, twice. The bids count at the end."""

    bonus: int = 0

    def setup(self, chance):
        deck = chance.shuffled(f"card{number}x" for number in range(10, 100))
        hands = tuple(deck[3 * seat : 3 * seat + 3] for seat in range(self.players))
        return Bidding(self, hands, ((),) * self.players, deck[3 * self.players :])


@dataclass(frozen=True)
class Bidding(bw.State):
    hands: tuple
    bids: tuple
    deck: tuple

    seen_by_owner = "hands bids"
    moves_seen_by_all = False

    def legal_moves(self):
        return [f"bid {card}" for card in self.hands[self.player]]

    def why_not(self, move):
        return f"the hands are {self.hands}"

    def apply(self, move, chance):
        card, me = move.split()[1], self.player
        hands = tuple(tuple(each for each in hand if each != card) for hand in self.hands)
        bids = tuple((*bid, card) if seat == me else bid for seat, bid in enumerate(self.bids))
        player = self.next_player if len(bids[-1]) < 2 else None
        return self.replace(hands=hands, bids=bids, player=player)

    def scores(self):
        points = [sum(int(card[4:6]) for card in bid) + self.game.bonus for bid in self.bids]
        return [each * self.is_over for each in points]

    def redeal(self, seat, rng):
        own = self.hands[seat] + self.bids[seat]
        unseen = sorted(set(self.deck).union(*self.hands, *self.bids) - set(own))
        deck = iter(bw.Chance(rng).shuffled(unseen))
        hands, bids = (
            tuple(p if at == seat else tuple(next(deck) for _ in p) for at, p in enumerate(piles))
            for piles in (self.hands, self.bids)
        )
        return super().redeal(seat, rng).replace(hands=hands, bids=bids, deck=tuple(deck))


@dataclass(frozen=True)
class DrawnBids(Bids):
    """Only its drawing knows that it has secrets."""

    def setup(self, chance):
        start = super().setup(chance)
        return DrawnBidding(self, start.hands, start.bids, start.deck)


@dataclass(frozen=True)
class DrawnBidding(bw.State):
    hands: tuple
    bids: tuple
    deck: tuple

    legal_moves, apply, scores = Bidding.legal_moves, Bidding.apply, Bidding.scores

    def draw(self, viewer):
        hand = () if viewer is None else self.hands[viewer]
        return [Text(0, 30 * row, card) for row, card in enumerate(("joker", *hand))]


@dataclass(frozen=True)
class BrokenBids(Bids):
    """Its moves fail, with an error that tells all."""

    def setup(self, chance):
        start = super().setup(chance)
        return BrokenBidding(self, start.hands, start.bids, start.deck)


class BrokenBidding(Bidding):
    def apply(self, move, chance):
        raise ValueError(f"no rule for {self.hands}")
