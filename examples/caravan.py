from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop

PEPPER = Piece("Pepper", points=1, image="🌶️", colour="red")
SAFFRON = Piece("Saffron", points=3, image="🌼", colour="yellow")
SPY = Piece("Spy", image="🔍", colour="blue", text="Look at a hand.")
THIEF = Piece("Thief", image="🦝", colour="grey", text="A rival gives you a card.")


class Caravan(Tabletop):
    """Draw a card, and play one. When the deck is empty, the highest score wins."""

    players: int = 3
    cards: tuple = (PEPPER,) * 8 + (SAFFRON,) * 4 + (SPY,) * 3 + (THIEF,) * 3

    def prepare(self, table):
        table.deck = Deck(self.cards)
        for seat in table.seats:
            seat.hand = Hand()
            seat.stall = Pile()
            table.deck.deal(seat.hand, 2)

    def turn(self, table, me):
        table.deck.deal(me.hand)
        card = me.choose("play", me.hand)
        me.hand.move(card, me.stall)
        me.score(card.points, card.name)
        if card == SPY:
            rival = me.choose("watch", me.rivals)
            rival.hand.show(me)
        if card == THIEF:
            rival = me.choose("rob", me.rivals)
            if rival.hand:
                gift = rival.choose("give", rival.hand)
                rival.hand.move(gift, me.hand)
        if not table.deck:
            table.end()
