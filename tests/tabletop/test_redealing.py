"""Which unseen piece a redeal takes a shown one to have been."""

from random import Random

import pytest

from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop

COINS, STONE = [Piece("Gold"), Piece("Silver"), Piece("Tin")], Piece("Stone")


class Purses(Tabletop):
    """Half of the hand is known to be coins. Show every coin in it."""

    def prepare(self, table):
        table.coins, table.mixed = Deck(COINS), Deck(COINS * 2 + [STONE] * 30)
        table.shown, table.seats[0].hand = Pile(), Hand()
        table.coins.deal(table.seats[0].hand, 3)
        table.mixed.deal(table.seats[0].hand, 3)

    def turn(self, table, me):
        for coin in [card for card in me.hand if card in COINS]:
            me.hand.move(coin, table.shown)
        me.choose("say", ["yes", "no"])
        table.end()


def test_the_only_pieces_that_can_have_been_shown_are_found():
    state = next(s for s in map(Purses().start, range(20)) if len(s.table.shown) == 3)
    for seed in range(4):
        assert list(state.redeal(1, Random(seed)).table.seats[0].hand) == [STONE] * 3


class TwoMines(Tabletop):
    """The hand has a card from a rich mine and one from a poor mine. One of the two is played."""

    def prepare(self, table):
        table.rich, table.poor = Deck([COINS[0]] * 9 + [STONE]), Deck([COINS[0]] + [STONE] * 9)
        table.shown, table.seats[0].hand = Pile(), Hand()
        table.rich.deal(table.seats[0].hand)
        table.poor.deal(table.seats[0].hand)

    def turn(self, table, me):
        me.hand.move(me.choose("play", me.hand), table.shown)
        me.choose("say", ["yes", "no"])
        table.end()


def test_a_shown_piece_most_likely_came_from_where_it_is_common():
    """Bayes: both are Gold in 9% of the deals, and a card picked blind is Gold in 50%."""
    starts = map(TwoMines().start, range(20))
    state = next(s for s in starts if "play Gold" in s.legal_moves()).play("play Gold")
    kept = [state.redeal(1, Random(seed)).table.seats[0].hand[0] for seed in range(1000)]
    assert kept.count(COINS[0]) / 1000 == pytest.approx(0.09 / 0.5, abs=0.04)
