"""A deck-builder, written with the four methods. Its cards come from cards.csv."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

import boardwidgets as bw
from boardwidgets.scene import Card, Column, Paragraph, Row, Token

FILLS = {"money": "yellow", "home": "green", "action": "blue"}


@dataclass(frozen=True)
class Kind:
    name: str
    kind: str
    cost: int
    copies: int = 10
    coins: int = 0
    points: int = 0
    cards: int = 0
    actions: int = 0
    buys: int = 0
    effect: str = ""
    text: str = ""

    def rules(self):
        plus = [
            f"+{getattr(self, k)} {k}"
            for k in ("cards", "actions", "buys", "coins", "points")
            if getattr(self, k)
        ]
        return ", ".join([*plus, self.text] if self.text else plus)


def read_cards(path):
    table = pd.read_csv(path).fillna({"effect": "", "text": ""}).fillna(0).convert_dtypes()
    return tuple(Kind(**row) for row in table.to_dict("records"))


def put(items, index, value):
    return (*items[:index], value, *items[index + 1 :])


def without(items, item):
    at = items.index(item)
    return items[:at] + items[at + 1 :]


@dataclass(frozen=True)
class Moonbase(bw.Game):
    """Play one action, then buy one card with the coins in your hand, and draw five new cards. The
    game ends when the Towers, or any three piles, run out. The most points win."""

    players: int = 2
    cards: tuple[Kind, ...] = read_cards(Path(__file__).with_name("cards.csv"))
    hand_size: int = 5
    first_ice: int = 7
    first_pods: int = 3
    max_rounds: int = 40

    @cached_property
    def card(self):
        return {card.name: card for card in self.cards}

    def with_card(self, name, **changes):
        """The same game, with one card changed."""
        return replace(
            self, cards=tuple(replace(c, **changes) if c.name == name else c for c in self.cards)
        )

    def setup(self, chance):
        start = ["Ice"] * self.first_ice + ["Pod"] * self.first_pods
        mats = tuple(
            Mat(chance.shuffled(start)).draw(self.hand_size, chance) for _ in range(self.players)
        )
        return Table(self, mats, tuple(card.copies for card in self.cards)).begin(0)

    def part_uses(self, states, moves):
        for state, move in zip(states, moves, strict=False):
            if move.startswith("buy "):
                card = self.card[move[4:]]
                yield {
                    "seat": state.player,
                    "part": card.name,
                    "price": card.cost,
                    "points": card.points,
                }


@dataclass(frozen=True)
class Mat:
    """One player's cards."""

    deck: tuple
    hand: tuple = ()
    discard: tuple = ()
    played: tuple = ()

    def draw(self, count, chance):
        deck, discard = self.deck, self.discard
        if len(deck) < count:
            deck, discard = deck + chance.shuffled(discard), ()
        return Mat(deck[count:], tuple(sorted(self.hand + deck[:count])), discard, self.played)

    def all(self):
        return self.deck + self.hand + self.discard + self.played


@dataclass(frozen=True)
class Table(bw.State):
    mats: tuple[Mat, ...]
    supply: tuple
    active: int = 0  # whose turn it is; an attack makes another seat the player
    phase: str = "action"
    actions: int = 1
    buys: int = 1
    coins: int = 0
    count: int = 0  # the cards discarded or scrapped so far, or the most that a gain may cost
    turns: int = 0

    def change(self, seat, **piles):
        return self.replace(mats=put(self.mats, seat, replace(self.mats[seat], **piles)))

    def take(self, seat, count, chance):
        return self.replace(mats=put(self.mats, seat, self.mats[seat].draw(count, chance)))

    def gain(self, name):
        at, me = [c.name for c in self.game.cards].index(name), self.active
        s = self.replace(supply=put(self.supply, at, self.supply[at] - 1))
        return s.change(me, discard=(*self.mats[me].discard, name))

    def begin(self, seat):
        return self.replace(active=seat, actions=1, buys=1, coins=0).resume()

    def resume(self):
        """Back to the actions, or on to buying if none can be played."""
        s = self.replace(player=self.active, phase="action", count=0)
        return s if s.actions and s.in_hand("action") else s.to_buying()

    def to_buying(self):
        coins = sum(self.game.card[c].coins for c in self.in_hand("money"))
        return self.replace(phase="buy", coins=self.coins + coins)

    def in_hand(self, kind):
        return [c for c in self.mats[self.player].hand if self.game.card[c].kind == kind]

    def attack(self, after):
        """Ask the next rival after this seat who still has to discard."""
        seat = (after + 1) % self.game.players
        if seat == self.active:
            return self.resume()
        hand = self.mats[seat].hand
        if len(hand) <= 3 or any(self.game.card[c].effect == "shield" for c in hand):
            return self.attack(seat)
        return self.replace(player=seat, phase="meteor")

    def affordable(self, most):
        return [
            c.name
            for c, left in zip(self.game.cards, self.supply, strict=True)
            if left and c.cost <= most
        ]

    def legal_moves(self):
        hand = sorted(set(self.mats[self.player].hand))
        match self.phase:
            case "action":
                return [f"play {c}" for c in sorted(set(self.in_hand("action")))] + ["no action"]
            case "buy":
                return [f"buy {c}" for c in self.affordable(self.coins)] + ["end turn"]
            case "scanner":
                return [f"discard {c}" for c in hand] + ["done"]
            case "airlock":
                return [f"scrap {c}" for c in hand] + ["done"]
            case "recycler":
                return [f"scrap {c}" for c in hand]
            case "gain":
                return [f"gain {c}" for c in self.affordable(self.count)] or ["done"]
            case "meteor":
                return [f"discard {c}" for c in hand]

    def apply(self, move, chance):
        me, mat = self.player, self.mats[self.player]
        verb, _, name = move.partition(" ")
        if move == "no action":
            return self.to_buying()
        if move == "end turn":
            return self.clean_up(chance)
        if move == "done":
            return self.take(me, self.count * (self.phase == "scanner"), chance).resume()
        card = self.game.card[name]
        if verb == "buy":
            s = self.gain(name).replace(coins=self.coins - card.cost, buys=self.buys - 1)
            return s if s.buys else s.clean_up(chance)
        if verb == "gain":
            return self.gain(name).resume()
        s = self.change(me, hand=without(mat.hand, name))
        if verb == "play":
            s = s.change(me, played=(*mat.played, name)).take(me, card.cards, chance)
            s = s.replace(
                actions=s.actions - 1 + card.actions,
                buys=s.buys + card.buys,
                coins=s.coins + card.coins,
            )
            if card.effect == "meteor":
                return s.attack(me)
            if card.effect in ("scanner", "airlock", "recycler") and s.mats[me].hand:
                return s.replace(phase=card.effect)
            return s.resume()
        if verb == "discard":
            s = s.change(me, discard=(*mat.discard, name))
            return s.attack(me - 1) if self.phase == "meteor" else s.replace(count=s.count + 1)
        if self.phase == "recycler":
            return s.replace(phase="gain", count=card.cost + 2)
        return s.replace(count=s.count + 1) if s.count < 3 else s.resume()

    def clean_up(self, chance):
        me, mat = self.active, self.mats[self.active]
        s = self.change(me, hand=(), played=(), discard=mat.discard + mat.hand + mat.played)
        s = s.take(me, self.game.hand_size, chance).replace(turns=self.turns + 1)
        over = s.supply.count(0) >= 3 or "Tower" not in s.affordable(99)
        if over or s.turns >= self.game.max_rounds * self.game.players:
            return s.replace(player=None)
        return s.begin((me + 1) % self.game.players)

    def scores(self):
        return [sum(self.game.card[c].points for c in mat.all()) for mat in self.mats]

    def winners(self):
        """A tie goes to the seat that had fewer turns."""
        ranks = [(score, seat > self.active) for seat, score in enumerate(self.scores())]
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def ledger(self, seat):
        counts = Counter(self.mats[seat].all())
        return [
            bw.Line(
                c.name,
                f"{counts[c.name]} × {c.name}",
                counts[c.name] * c.points,
                (f"pile {c.name}",),
            )
            for c in self.game.cards
            if c.points and counts[c.name]
        ]

    def redeal(self, seat, rng):
        chance, mats = bw.Chance(rng), []
        for s, mat in enumerate(self.mats):
            if s == seat:
                mats.append(replace(mat, deck=chance.shuffled(sorted(mat.deck))))
            else:
                deck, hand = chance.mix(mat.deck, mat.hand)
                mats.append(replace(mat, deck=deck, hand=tuple(sorted(hand))))
        return super().redeal(seat, rng).replace(mats=tuple(mats))

    def describe(self, move, viewer=None):
        verb, _, name = move.partition(" ")
        fixed = {"no action": "plays no action", "end turn": "ends the turn", "done": "is done"}
        return f"Seat {self.player} {fixed.get(move) or verb + 's ' + name}."

    def draw(self, viewer=None):
        def face(name, corner="", **more):
            card = self.game.card[name]
            return Card(
                name,
                note=corner + card.rules(),
                fill=FILLS[card.kind],
                width=92,
                height=110,
                **more,
            )

        buy = "gain" if self.phase == "gain" else "buy"
        use = {"action": "play", "airlock": "scrap", "recycler": "scrap"}.get(self.phase, "discard")
        piles = [
            face(
                c.name, f"${c.cost}, {left} left. ", move=f"{buy} {c.name}", piece=f"pile {c.name}"
            )
            for c, left in zip(self.game.cards, self.supply, strict=True)
        ]
        rows = [piles[i : i + 8] for i in range(0, len(piles), 8)]
        for s, mat in enumerate(self.mats):
            hand = [
                face(c, move=f"{use} {c}" if s == self.player else None)
                if viewer in (None, s)
                else Card(face_up=False, width=40, height=60)
                for c in mat.hand
            ]
            counts = [Card(len(mat.deck), note="deck"), Card(len(mat.discard), note="discards")]
            rows.append(
                [
                    Token(seat=s),
                    *counts,
                    Row(hand, gap=3),
                    Row([face(c) for c in mat.played], gap=-30),
                ]
            )
            pile = ", ".join(f"{n} {c}" for c, n in sorted(Counter(mat.discard).items()))
            rows.append(Paragraph(f"Discards: {pile or 'none'}", width=800))
        status = (
            f"{self.phase.title()}: {self.actions} actions, {self.buys} buys, {self.coins} coins"
        )
        return Column([*rows, Paragraph(status, width=600)])
