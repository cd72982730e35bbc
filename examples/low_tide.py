from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Card, Column, Component, Die, Paragraph, Row, Token, Track


@dataclass(frozen=True)
class LowTide(bw.Game):
    """Each day, wade out along the sandbar by one of two dice, or dig and stop for the day.
    The bar stays dry up to the sum of everyone's secret tide cards. Dry divers score their
    distance, and the furthest gets a bonus. After the last day, the highest score wins."""

    players: int = 3
    days: int = 4
    bonus: int = 3

    def setup(self, chance):
        deck = chance.shuffled([1, 2, 3, 4, 5, 6] * (self.players * self.days // 6 + 1))
        return Beach(self, deck, dice=(chance.roll(), chance.roll())).new_day()

    def paper_components(self):  # only for bw.print_and_play
        start, back = self.start(0), Card(face_up=False)
        cards = [Component(Card(n, fill="teal"), back) for n in sorted(start.cards + start.deck)]
        bar = Component(Track(6 * self.players + 1, per_row=7, fill="yellow"), width=190)
        return [cards, bar, [Token(seat=seat, scale=0.6) for seat in range(self.players)]]


@dataclass(frozen=True)
class Beach(bw.State):
    deck: tuple
    dice: tuple
    cards: tuple = ()  # each seat's secret tide card
    places: tuple = ()  # how far out each seat stands
    digging: frozenset = frozenset()  # the seats that have stopped
    past: tuple = ()  # the cards and places of each earlier day

    def new_day(self):
        n = self.game.players
        fresh = self.replace(places=(0,) * n, digging=frozenset(), player=len(self.past) % n)
        return fresh.replace(cards=self.deck[:n], deck=self.deck[n:])

    def legal_moves(self):
        room = 6 * self.game.players - self.places[self.player]
        return ["dig"] + [f"wade {die}" for die in sorted(set(self.dice)) if die <= room]

    def apply(self, move, chance):
        me, n, places = self.player, self.game.players, list(self.places)
        digging = self.digging | {me} if move == "dig" else self.digging
        places[me] += 0 if move == "dig" else int(move.split()[1])
        after = self.replace(places=tuple(places), dice=(chance.roll(), chance.roll()))
        waiting = [seat % n for seat in range(me + 1, me + n + 1) if seat % n not in digging]
        if waiting:
            return after.replace(digging=digging, player=waiting[0])
        after = after.replace(past=(*self.past, (self.cards, after.places)))
        return after.new_day() if len(after.past) < self.game.days else after.replace(player=None)

    def haul(self, seat, cards, places):
        dry = [place for place in places if 0 < place <= sum(cards)]
        mine = places[seat]
        return mine + self.game.bonus * (mine == max(dry)) if mine in dry else 0

    def scores(self):
        return [sum(self.haul(seat, *day) for day in self.past) for seat in range(len(self.cards))]

    def redeal(self, seat, rng):
        others, deck = bw.Chance(rng).mix(self.cards[:seat] + self.cards[seat + 1 :], self.deck)
        cards = (*others[:seat], self.cards[seat], *others[seat:])
        return super().redeal(seat, rng).replace(cards=cards, deck=deck)

    def draw(self, viewer=None):
        seats = range(self.game.players)
        seen = {seat: self.cards[seat] for seat in seats if viewer in (None, seat)}

        def sand(space):  # dry for sure, wet for sure, or in doubt
            beyond, unseen = space - sum(seen.values()), len(seats) - len(seen)
            return "yellow" if beyond <= unseen else "blue" if beyond > 6 * unseen else "grey"

        cards = [Card(seen.get(seat), fill="teal", face_up=seat in seen) for seat in seats]
        hands = [Column([cards[s], [Token(seat=s), "digs" * (s in self.digging)]]) for s in seats]
        dice = [Die(die, move=f"wade {die}", piece=f"die {die}") for die in self.dice]
        moves = Column([dice, Card("Dig", fill="brown", height=48, move="dig")])
        track = Track(6 * self.game.players + 1, positions=self.places, per_row=7, fill=sand)
        tides = ", ".join("+".join(map(str, cards)) for cards, _ in self.past) or "none"
        return Column(
            [track, Row([*hands, moves]), Paragraph(f"Tides so far: {tides}.", width=400)]
        )

    def describe(self, move, viewer=None):
        if move != "dig":
            return f"Seat {self.player} wades {move.split()[1]} further out."
        turns = len(self.digging) == self.game.players - 1
        tide = f" The sea comes in beyond {sum(self.cards)}." if turns else ""
        return f"Seat {self.player} digs at {self.places[self.player]}.{tide}"

    def ledger(self, seat):
        texts = [f"dug at {places[seat]}, dry up to {sum(cards)}" for cards, places in self.past]
        hauls = [self.haul(seat, *day) for day in self.past]
        return [bw.Line("pearls", f"Day {i + 1}: {text}", hauls[i]) for i, text in enumerate(texts)]

    def estimate(self, seat):
        return self.scores()[seat] + self.haul(seat, self.cards, self.places)
