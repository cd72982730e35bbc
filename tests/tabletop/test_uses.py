"""How the seats of a tabletop game come by their pieces."""

import pytest

from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop
from boardwidgets.tabletop.uses import style_of
from examples.caravan import Caravan
from examples.games.moonbase import Moonbase
from examples.games.nightfall import Nightfall
from tests.testing.manual import recipe

CARDS = [Piece(f"Card {number}") for number in range(40)]


class Sift(Tabletop):
    """Look at three cards and keep one. They come from a hand, but nobody has passed it."""

    def prepare(self, table):
        table.deck, table.used = Deck(CARDS), Pile()
        for seat in table.seats:
            seat.hand = Hand()

    def turn(self, table, me):
        seen = Hand()
        table.deck.deal(seen, 3)
        seen.move(me.choose("take", seen), me.hand)
        seen.move_all(table.used)
        me.hand.move(me.choose("play", me.hand), table.used)
        if table.turn == 8:
            table.end()


class Drawer(Tabletop):
    """Each draws from a deck of their own. Nobody can afford what the market has."""

    for_sale: int = 0

    def prepare(self, table):
        table.market = Pile(CARDS[: self.for_sale])
        for seat in table.seats:
            seat.deck, seat.hand = Deck(CARDS), Hand()

    def turn(self, table, me):
        me.deck.deal(me.hand, me.choose("draw", [1, 2]))
        if table.turn == 8:
            table.end()


@pytest.mark.parametrize(
    ("game", "style"),
    [
        (recipe("Bouquet"), "draft"),
        (recipe("Bouquet", players=2), "draft"),
        (Drawer(), "own decks"),
        *((game, "supply") for game in (Drawer(for_sale=3), Sift(), Caravan(), Moonbase())),
        (Nightfall(), "supply"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_games_style_is_told_from_its_play(game, style):
    assert style_of(game) == style
