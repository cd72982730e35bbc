"""Small tabletop games for the tests."""

from random import Random

from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop


class Caravan(Tabletop):
    """Draw a card, and play one. Spices score, a Spy looks at a hand, and a Thief takes a card."""

    players: int = 3
    cards: tuple = (
        *[Piece("Pepper", points=1)] * 8,
        *[Piece("Saffron", points=3)] * 4,
        *[Piece("Spy", points=0, text="Look at a hand.")] * 3,
        *[Piece("Thief", points=0, text="A rival gives you a card.")] * 3,
    )

    def prepare(self, table):
        table.deck = Deck(self.cards)
        for seat in table.seats:
            seat.hand, seat.stall = Hand(), Pile()
            table.deck.deal(seat.hand, 2)

    def turn(self, table, me):
        table.deck.deal(me.hand)
        card = me.choose("play", me.hand)
        me.hand.move(card, me.stall)
        me.score(card.points, card.name)
        if card.name == "Spy":
            me.choose("watch", me.rivals).hand.show(me)
        if card.name == "Thief":
            rival = me.choose("rob", me.rivals)
            if rival.hand:
                rival.hand.move(rival.choose("give", rival.hand), me.hand)
        if not table.deck:
            table.end()


class WholeTricks(Tabletop):
    """A trick is one turn, so a redeal must keep each seat short of the suits that it skipped."""

    players: int = 4

    def prepare(self, table):
        table.deck = Deck(Piece(f"{s}{r}", suit=s, rank=r) for s in "abcd" for r in range(13))
        table.trick, table.taken = Pile(), Pile()
        for seat in table.seats:
            seat.hand = Hand()
            table.deck.deal(seat.hand, 13)

    def turn(self, table, me):
        order = (me, *me.rivals)
        for seat in order:
            suited = [
                card for card in seat.hand if table.trick and card.suit == table.trick[0].suit
            ]
            seat.hand.move(seat.choose("play", suited or seat.hand), table.trick)
        ranks = [card.rank * (card.suit == table.trick[0].suit) for card in table.trick]
        winner = order[ranks.index(max(ranks))]
        winner.score(1, "Trick")
        table.trick.move_all(table.taken)
        if not me.hand:
            table.end()
        return winner


class Jumble(Tabletop):
    """Every kind of change between every kind of zone, in an order that `plan` decides."""

    players: int = 3
    plan: int = 0
    copies: int = 1
    turns: int = 8

    def prepare(self, table):
        cards = [Piece(f"card{n // self.copies}x") for n in range(30)]
        table.pile, table.spare = Pile(), Deck(cards[20:])
        table.deck = Deck(cards[:20], refill=table.pile)
        for seat in table.seats:
            seat.hand, seat.stash, seat.stall = Hand(), Deck(), Pile()
            table.deck.deal(seat.hand, 2)
            table.spare.deal(seat.hand)

    def turn(self, table, me):
        plan = public_plan(self.plan, table.turn)
        for _ in range(4):
            seat, other = plan.sample(table.seats, 2)
            zones = [table.pile, table.deck, table.spare, seat.stash, seat.stall]
            source, target = plan.sample([*zones, *[seat.hand, other.hand] * 3], 2)
            match plan.randrange(12):
                case 0 | 1 | 2:
                    source.deal(target, plan.randint(1, 3))
                case 3 | 4:
                    if card := seat.choose("move", seat.hand, optional=plan.random() < 0.5):
                        seat.hand.move(card, target)
                case 5:
                    source.move_all(target)
                case 6:
                    source.swap(target)
                case 7:
                    source.shuffle()
                case 8:
                    source.show(plan.choice([None, seat]))
                case 9:
                    if card := seat.choose("take", source):
                        source.move(card, target)
                case 10:
                    picks = table.all_choose("pick", lambda each: each.hand)
                    for each, card in zip(table.seats, picks, strict=True):
                        if card:
                            each.hand.move(card, each.stash)
                case 11:
                    seat.hand, other.hand = other.hand, seat.hand
            me.choose("say", ["this", "that"])
        if table.turn + 1 == self.turns:
            table.end()


def public_plan(plan, turn):
    """The same each time that a turn runs, and no secret."""
    return Random(f"{plan} {turn}")


class Scene(Tabletop):
    """Each seat has four of 24 cards, and each turn is the function `act`."""

    players: int = 3

    def prepare(self, table):
        table.deck = Deck(
            Piece(f"{s}{r}x", suit=s, rank=r) for s in "abc" for r in range(4) for _ in range(2)
        )
        table.pile, table.bet = Pile(), Deck()
        for seat in table.seats:
            seat.hand, seat.coins = Hand(), 0
            table.deck.deal(seat.hand, 4)

    def turn(self, table, me):
        self.act(table, me, *me.rivals)
        me.choose("say", ["done"])
        if table.turn == 1:
            table.end()


def scene(act):
    return type("Acted", (Scene,), {"act": staticmethod(act)})()
