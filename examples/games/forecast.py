"""Trick-taking, with sealed bids."""

from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop

SUITS = {
    "Sun": ("🌞", "yellow"),
    "Rain": ("☔", "blue"),
    "Wind": ("🍃", "green"),
    "Storm": ("⚡", "purple"),
}


def weather(suit, rank):
    image, colour = SUITS[suit]
    text = "Choose the trump suit." if rank == 1 else ""
    return Piece(f"{suit} {rank}", suit=suit, rank=rank, image=image, colour=colour, text=text)


class Forecast(Tabletop):
    """Look at your hand, and forecast in secret how many tricks you will take. Then each plays a
    card in turn, of the suit that was led if they can. The highest trump takes the trick, or else
    the highest card of that suit. The taker leads the next.

    Sun is trump at first, and whoever plays a 1 chooses the trump suit. A trick scores 1, and a
    true forecast 5 more. The highest score after the last week wins."""

    players: int = 4
    weeks: int = 3
    days: int = 7
    bonus: int = 5
    cards: tuple = tuple(weather(suit, rank) for suit in SUITS for rank in range(1, 10))

    def prepare(self, table):
        table.week = 0
        table.deck, table.trick, table.past = Deck(), Pile(), Pile(self.cards)
        for seat in table.seats:
            seat.hand = Hand()
        return self.new_week(table)

    def new_week(self, table):
        table.past.move_all(table.deck)
        table.deck.shuffle()
        table.week += 1
        table.trump = "Sun"
        for seat in table.seats:
            seat.tricks, seat.forecast = 0, None
            table.deck.deal(seat.hand, min(self.days, len(self.cards) // self.players))
        forecasts = table.all_choose("forecast", lambda seat: range(len(seat.hand) + 1))
        for seat in table.seats:
            seat.forecast = forecasts[seat]
        return table.seats[(table.week - 1) % self.players]

    def turn(self, table, me):
        following = [card for card in me.hand if table.trick and card.suit == table.trick[0].suit]
        card = me.choose("play", following or me.hand)
        me.hand.move(card, table.trick)
        if card.rank == 1:
            table.trump = me.choose("call for", SUITS)
        if len(table.trick) < self.players:
            return me.rivals[0]
        taker = self.take_trick(table, me)
        return taker if me.hand else self.end_week(table)

    def take_trick(self, table, last):
        def strength(card):
            return card.suit == table.trump, card.suit == table.trick[0].suit, card.rank

        best = max(table.trick, key=strength)
        taker = [*last.rivals, last][table.trick.index(best)]
        table.pause(f"{taker} takes the trick with {best}.")
        table.trick.move_all(table.past)
        taker.tricks += 1
        taker.score(1, "a trick")
        return taker

    def end_week(self, table):
        for seat in table.seats:
            if seat.tricks == seat.forecast:
                seat.score(self.bonus, "a true forecast")
        if table.week == self.weeks:
            table.end()
        return self.new_week(table)
