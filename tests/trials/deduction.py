"""A deduction game of 16 cards, written with the four methods."""

from dataclasses import dataclass

import boardwidgets as bw
from boardwidgets.scene import Card, Column, Paragraph, Row, Token

NAMES = ("", "Critic", "Usher", "Wrestler", "Mime", "Director", "Juggler", "Diva", "Star")
FILLS = ("", "grey", "teal", "brown", "green", "blue", "yellow", "purple", "pink")
TEXTS = (
    "",
    "Name a rival's card",
    "See a rival's card",
    "The lower card is out",
    "Nobody can pick you",
    "A card is replaced",
    "Swap cards",
    "Never stays with a 5 or a 6",
    "If it leaves, so do you",
)
CRITIC, USHER, WRESTLER, MIME, DIRECTOR, JUGGLER, DIVA, STAR = range(1, 9)


def put(items, index, value):
    return (*items[:index], value, *items[index + 1 :])


@dataclass(frozen=True)
class Play:
    card: int
    target: int | None = None
    guess: int | None = None

    def __str__(self):
        on = "" if self.target is None else f" on {self.target}"
        return NAMES[self.card] + on + (f" guess {NAMES[self.guess]}" if self.guess else "")


@dataclass(frozen=True)
class Backstage(bw.Game):
    """Draw a card and play one of your two. The last player in the round, or the highest card
    when the deck runs out, wins a token. The first to the goal wins."""

    players: int = 3
    goal: int = 0  # 0 is the usual goal: 7, 5 or 4 tokens
    copies: tuple = (5, 2, 2, 2, 2, 1, 1, 1)

    def target(self):
        return self.goal or {2: 7, 3: 5, 4: 4}[self.players]

    def setup(self, chance):
        return Stage(self, tokens=()).new_round(0, chance)

    def part_uses(self, states, moves):
        for state, move in zip(states, moves, strict=False):
            yield {"seat": state.player, "part": NAMES[move.card]}


@dataclass(frozen=True)
class Stage(bw.State):
    tokens: tuple  # (seat, reason) for each round won
    deck: tuple = ()
    burnt: tuple = ()  # the card set aside face down
    removed: tuple = ()  # three cards face up, with two players
    hands: tuple = ()  # empty for a seat that is out
    discards: tuple = ()
    safe: frozenset = frozenset()
    knows: frozenset = frozenset()  # (viewer, seat): the viewer has seen that seat's first card
    rounds: int = 0

    def new_round(self, first, chance):
        n = self.game.players
        deck = chance.shuffled([c + 1 for c, k in enumerate(self.game.copies) for _ in range(k)])
        cut = 4 if n == 2 else 1
        hands = tuple((card,) for card in deck[cut : cut + n])
        return self.replace(
            burnt=deck[:1],
            removed=deck[1:cut],
            hands=hands,
            deck=deck[cut + n :],
            discards=((),) * n,
            safe=frozenset(),
            knows=frozenset(),
            rounds=self.rounds + 1,
        ).begin_turn(first)

    def begin_turn(self, seat):
        hands = put(self.hands, seat, self.hands[seat] + self.deck[:1])
        return self.replace(player=seat, hands=hands, deck=self.deck[1:], safe=self.safe - {seat})

    def legal_moves(self):
        me, hand = self.player, self.hands[self.player]
        if DIVA in hand and (JUGGLER in hand or DIRECTOR in hand):
            return [Play(DIVA)]
        rivals = [s for s, h in enumerate(self.hands) if h and s != me and s not in self.safe]
        moves = []
        for card in sorted(set(hand)):
            if card == CRITIC and rivals:
                moves += [Play(card, s, guess) for s in rivals for guess in range(2, 9)]
            elif card in (USHER, WRESTLER, JUGGLER) and rivals:
                moves += [Play(card, s) for s in rivals]
            elif card == DIRECTOR:
                moves += [Play(card, s) for s in [*rivals, me]]
            else:
                moves.append(Play(card))
        return moves

    def forget(self, seat):
        return self.replace(knows=frozenset(k for k in self.knows if k[1] != seat))

    def shed(self, seat):
        """The seat discards its hand. Unless it draws again, it is out."""
        discards = put(self.discards, seat, self.discards[seat] + self.hands[seat])
        return self.replace(discards=discards, hands=put(self.hands, seat, ())).forget(seat)

    def resolve(self, move):
        me, you, hand = self.player, move.target, list(self.hands[self.player])
        s = self.forget(me) if hand[0] == move.card else self
        hand.remove(move.card)
        s = s.replace(
            hands=put(s.hands, me, tuple(hand)),
            discards=put(s.discards, me, (*s.discards[me], move.card)),
        )
        if move.card == STAR:
            return s.shed(me)
        if move.card == MIME:
            return s.replace(safe=s.safe | {me})
        if you is None:
            return s
        mine, yours = s.hands[me][0], s.hands[you][0]
        if move.card == CRITIC:
            return s.shed(you) if yours == move.guess else s
        if move.card == USHER:
            return s.replace(knows=s.knows | {(me, you)})
        if move.card == WRESTLER:
            if mine == yours:
                return s.replace(knows=s.knows | {(me, you), (you, me)})
            winner, loser = (me, you) if mine > yours else (you, me)
            return s.replace(knows=s.knows | {(loser, winner)}).shed(loser)
        if move.card == JUGGLER:
            swap = {me: you, you: me}
            knows = {(v, swap.get(t, t)) for v, t in s.knows} | {(me, you), (you, me)}
            hands = put(put(s.hands, me, (yours,)), you, (mine,))
            return s.replace(hands=hands, knows=frozenset(k for k in knows if k[0] != k[1]))
        s = s.shed(you)  # the Director
        if yours == STAR:
            return s
        if s.deck:
            return s.replace(hands=put(s.hands, you, s.deck[:1]), deck=s.deck[1:])
        return s.replace(hands=put(s.hands, you, s.burnt), burnt=())

    def round_winner(self):
        alive = [s for s, hand in enumerate(self.hands) if hand]
        if len(alive) == 1:
            return alive[0], "last one in"
        if not self.deck:
            return max(alive, key=lambda s: (self.hands[s], sum(self.discards[s]))), "highest card"
        return None

    def apply(self, move, chance):
        s, n = self.resolve(move), self.game.players
        won = s.round_winner()
        if won is None:
            return s.begin_turn(
                next(t % n for t in range(s.player + 1, s.player + n) if s.hands[t % n])
            )
        s = s.replace(tokens=(*s.tokens, won))
        if max(s.scores()) >= self.game.target():
            return s.replace(player=None)
        return s.new_round(won[0], chance)

    def scores(self):
        return [sum(seat == s for s, _ in self.tokens) for seat in range(self.game.players)]

    def ledger(self, seat):
        return [
            bw.Line(why, f"Round {i + 1}: {why}", 1)
            for i, (s, why) in enumerate(self.tokens)
            if s == seat
        ]

    def seen(self, viewer, seat):
        """How many of the seat's cards, from the first, the viewer can see."""
        return (
            len(self.hands[seat]) if viewer in (None, seat) else int((viewer, seat) in self.knows)
        )

    def redeal(self, seat, rng):
        seen = [self.seen(seat, s) for s in range(self.game.players)]
        unseen = [hand[k:] for hand, k in zip(self.hands, seen, strict=True)]
        deck, burnt, *dealt = bw.Chance(rng).mix(self.deck, self.burnt, *unseen)
        hands = tuple(hand[:k] + new for hand, k, new in zip(self.hands, seen, dealt, strict=True))
        return super().redeal(seat, rng).replace(deck=deck, burnt=burnt, hands=hands)

    def describe(self, move, viewer=None):
        me, you, after = self.player, move.target, self.resolve(move)
        text = f"Seat {me} plays the {NAMES[move.card]}"
        text += (
            "."
            if you is None
            else f" on Seat {you}" + (f", and guesses {NAMES[move.guess]}." if move.guess else ".")
        )
        if move.card == USHER and you is not None and viewer in (None, me):
            text += f" It is the {NAMES[self.hands[you][0]]}."
        for s, hand in enumerate(after.hands):
            if self.hands[s] and not hand:
                text += f" Seat {s} is out, with the {NAMES[after.discards[s][-1]]}."
        won = after.round_winner()
        return text + (f" Seat {won[0]} wins the round: {won[1]}." if won else "")

    def draw(self, viewer=None):
        def face(card, **more):
            return Card(
                NAMES[card],
                note=f"{card}: {TEXTS[card]}",
                fill=FILLS[card],
                width=90,
                height=120,
                **more,
            )

        rows = []
        for s, hand in enumerate(self.hands):
            cards = [
                face(c, piece=f"card {s} {i}")
                if i < self.seen(viewer, s)
                else Card(face_up=False, width=90, height=120)
                for i, c in enumerate(hand)
            ]
            pile = [
                Card(c, note=NAMES[c], fill=FILLS[c], width=52, height=66) for c in self.discards[s]
            ]
            status = "out" if not hand else "safe" if s in self.safe else ""
            eyes = ["seen by", *(Token(seat=v, scale=0.6) for v, t in sorted(self.knows) if t == s)]
            who = Column(
                [
                    Token(seat=s, piece=f"seat {s}"),
                    "★" * self.scores()[s],
                    status,
                    eyes if eyes[1:] else "",
                ]
            )
            rows.append([who, *cards, Row(pile, gap=2)])
        top = [
            Card(len(self.deck), note="deck"),
            *(Card(c, note=NAMES[c], fill=FILLS[c]) for c in self.removed),
        ]
        return Column(
            [[*top, Paragraph(f"Round {self.rounds}. First to {self.game.target()}.")], *rows]
        )

    def controls(self):
        me, hand, targets = self.player, self.hands[self.player], []
        for move in self.legal_moves():
            for i in (i for i, card in enumerate(hand) if card == move.card):
                onto = None if move.target is None else f"seat {move.target}"
                label = NAMES[move.guess] if move.guess else None
                targets.append(bw.scene.Target(move, f"card {me} {i}", onto, label=label))
        return bw.scene.Controls("Click a card, and then the player to use it on.", targets)
