"""A deck-builder with an attack. Its cards are the rows of moonbase.csv."""

from collections import Counter
from pathlib import Path

import boardwidgets as bw
from boardwidgets.tabletop import Deck, Hand, Pile, Tabletop, read_pieces


class Moonbase(Tabletop):
    """Play one action, buy one card with the money in your hand, and draw five new cards. What you
    buy joins your deck. The game ends when the Towers, or any three kinds of card, are sold out,
    or after the last round. The best homes win. A tie goes to whoever had fewer turns."""

    players: int = 2
    rounds: int = 40
    cards: tuple = read_pieces(Path(__file__).with_name("moonbase.csv"))

    def prepare(self, table):
        table.supply, table.scrap = Pile(self.cards), Pile()
        card = {card.name: card for card in self.cards}
        for seat in table.seats:
            seat.hand, seat.played, seat.discards = Hand(), Pile(), Pile()
            seat.deck = Deck([card["Ice"]] * 7 + [card["Pod"]] * 3, refill=seat.discards)
            seat.deck.deal(seat.hand, 5)

    def turn(self, table, me):
        me.actions, me.buys, me.coins = 1, 1, 0
        while me.actions and (actions := [card for card in me.hand if card.kind == "action"]):
            if not (card := me.choose("play", actions, optional=True)):
                break
            me.hand.move(card, me.played)
            me.actions += card.actions - 1
            me.buys, me.coins = me.buys + card.buys, me.coins + card.coins
            me.deck.deal(me.hand, card.cards)
            self.use(table, me, card.name)
        money = [card for card in me.hand if card.kind == "money"]
        for card in money:
            me.hand.move(card, me.played)
        me.coins += sum(card.coins for card in money)
        while me.buys and (card := self.take(table, me, "buy", me.coins, optional=True)):
            me.buys, me.coins = me.buys - 1, me.coins - card.cost
        me.hand.move_all(me.discards)
        me.played.move_all(me.discards)
        me.deck.deal(me.hand, 5)
        sold_out = set(self.cards) - set(table.supply)
        is_last = table.turn + 1 == self.rounds * self.players
        if is_last or len(sold_out) >= 3 or "Tower" not in table.supply:
            ranks = {seat: (seat.points, seat > me) for seat in table.seats}
            table.end([seat for seat in ranks if ranks[seat] == max(ranks.values())])

    def use(self, table, me, name):
        if name == "Scanner":
            before = len(me.hand)
            while self.give_up(me, "discard", me.discards, optional=True):
                pass
            me.deck.deal(me.hand, before - len(me.hand))
        elif name == "Airlock":
            for _ in range(4):
                if not self.give_up(me, "scrap", table.scrap, optional=True):
                    break
        elif name == "Recycler" and (card := self.give_up(me, "scrap", table.scrap)):
            self.take(table, me, "gain", card.cost + 2)
        elif name == "Meteor":
            for rival in me.rivals:
                if "Shield" in rival.hand:
                    rival.hand.show(piece=rival.hand[rival.hand.index("Shield")])
                while len(rival.hand) > 3 and "Shield" not in rival.hand:
                    self.give_up(rival, "discard", rival.discards)

    def give_up(self, seat, verb, pile, optional=False):
        if card := seat.choose(verb, seat.hand, optional):
            seat.hand.move(card, pile)
        return card

    def take(self, table, me, verb, coins, optional=False):
        if card := me.choose(verb, [card for card in table.supply if card.cost <= coins], optional):
            table.supply.move(card, me.discards)
        return card

    def points(self, table, seat):
        for card, count in Counter([*seat.deck, *seat.hand, *seat.played, *seat.discards]).items():
            if card.points:
                yield bw.Line(card.name, f"{card} × {count}", card.points * count)
