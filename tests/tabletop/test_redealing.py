"""A redeal whose first guesses cannot be mended."""

from random import Random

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
