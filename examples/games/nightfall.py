"""Deduction, with knock-outs, over several rounds."""

from boardwidgets.tabletop import Deck, Hand, Piece, Pile, Tabletop

ANIMALS = (
    *[Piece("Mouse", points=1, image="🐭", colour="grey", text="See the deck's top card.")] * 4,
    *[Piece("Owl", points=2, image="🦉", colour="purple", text="See a rival's animal.")] * 4,
    *[Piece("Hedgehog", points=2, image="🦔", colour="green", text="Be safe for a turn.")] * 3,
    *[Piece("Fox", points=3, image="🦊", colour="orange", text="Swap animals with a rival.")] * 3,
    *[Piece("Wolf", points=4, image="🐺", colour="blue", text="Catch a rival's Mouse or Fox.")] * 2,
    Piece("Bear", points=6, image="🐻", colour="brown", text="Does nothing, but scores well."),
)


class Nightfall(Tabletop):
    """You hide one animal. On your turn you may first pounce on a rival, and name theirs. If you
    are right, you score 2 and they are out for the night. If not, you lose 1 and show your animal.
    Then draw a second animal, and play one of the two for its power.

    Dawn comes when one card or one player is left. All who are still in score the animal that
    they hide. The highest score after the last night wins."""

    players: int = 3
    nights: int = 4
    reward: int = 2
    animals: tuple = ANIMALS

    def prepare(self, table):
        table.night = 0
        table.deck, table.seen = Deck(), Pile(self.animals)
        for seat in table.seats:
            seat.hand = Hand()
        self.dusk(table)

    def dusk(self, table):
        table.night += 1
        table.seen.move_all(table.deck)
        table.deck.shuffle()
        for seat in table.seats:
            seat.out = seat.safe = False
            table.deck.deal(seat.hand)

    def turn(self, table, me):
        me.safe = False
        rival = me.choose("pounce on", self.prey(me), optional=True)
        if rival:
            guess = me.choose("name", [animal.name for animal in self.animals])
            if guess in rival.hand:
                self.catch(table, me, rival)
            else:
                me.score(-1, "a miss")
                me.hand.show()
        if me.rivals:
            table.deck.deal(me.hand)
            self.play(table, me, me.choose("play", me.hand))
        if len(table.deck) <= 1 or not me.rivals:
            self.dawn(table)

    def prey(self, me):
        return [rival for rival in me.rivals if not rival.safe]

    def play(self, table, me, animal):
        me.hand.move(animal, table.seen)
        if animal.name == "Mouse":
            table.deck.show(me, table.deck[0])
        elif animal.name == "Hedgehog":
            me.safe = True
        elif animal.name != "Bear" and self.prey(me):
            rival = me.choose("visit", self.prey(me))
            if animal.name == "Owl":
                rival.hand.show(me)
            elif animal.name == "Fox":
                me.hand.swap(rival.hand)
            elif "Mouse" in rival.hand or "Fox" in rival.hand:
                self.catch(table, me, rival)

    def catch(self, table, me, rival):
        rival.hand.move_all(table.seen)
        rival.out = True
        me.score(self.reward, "a catch")

    def dawn(self, table):
        for seat in table.seats:
            for animal in seat.hand.deal(table.seen):
                seat.score(animal.points, f"hiding the {animal}")
        table.pause(f"Night {table.night} is over.")
        if table.night == self.nights:
            table.end()
        self.dusk(table)
