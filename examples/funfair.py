from pathlib import Path

from boardwidgets.tabletop import Deck, Pile, Tabletop, read_pieces


class Funfair(Tabletop):
    """Six cards lie in the market. Each turn, take 2 coins, and all that the cards in your fair
    give you. You may then buy one card. Discard the market's oldest card, and fill it up again.
    After the last round, the best score wins."""

    players: int = 2
    rounds: int = 8
    cards: tuple = read_pieces(Path(__file__).with_suffix(".csv"))

    def prepare(self, table):
        table.turns_left = self.rounds * self.players
        table.market = Pile()
        table.discards = Pile()
        table.deck = Deck(self.cards, refill=table.discards)
        table.deck.deal(table.market, 6)
        for seat in table.seats:
            seat.fair = Pile()
            seat.coins = 0

    def turn(self, table, me):
        me.coins += 2
        for card in me.fair:
            me.coins += card.coins
            me.score(card.fame, card.name)
            if card.name == "Seagull":
                for rival in me.rivals:
                    stalls = [other for other in rival.fair if other.kind == "stall"]
                    me.score(len(stalls), "Seagull")

        affordable = [card for card in table.market if card.cost <= me.coins]
        card = me.choose("buy", affordable, optional=True)
        if card:
            me.coins -= card.cost
            me.score(card.points, card.name)
            table.market.move(card, me.fair)

        table.market.move(table.market[0], table.discards)
        table.deck.deal(table.market, 6 - len(table.market))
        table.turns_left -= 1
        if table.turns_left == 0:
            table.end()
