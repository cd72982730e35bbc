"""A redeal is built from what a seat knows, and from nothing else."""

import pickle
from itertools import combinations
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.tabletop import Piece, redealing
from tests.tabletop.games import Caravan, Jumble, WholeTricks, scene


def top_three(table, me, left, right):
    table.deck.move(me.choose("take", table.deck[:3]), me.hand)


def listed_top(table, me, left, right):
    table.deck.move(me.choose("take", list(table.deck)[:3]), me.hand)


def filtered_hand(table, me, left, right):
    if card := me.choose("take", [card for card in left.hand if card.rank], optional=True):
        left.hand.move(card, me.hand)


def blind(table, me, left, right):
    left.hand.move(left.hand[me.choose("take", range(len(left.hand)))], me.hand)
    right.hand.deal(me.hand)


def bluff(table, me, left, right):
    card = me.choose("hide", me.hand)
    claim = me.choose("claim", list("abc"))
    left.choose("doubt", ["yes"], optional=True)
    table.say(f"It was {card}")
    me.score(card.suit == claim, "the truth")


def draft(table, me, left, right):
    for seat, card in zip(table.seats, table.all_choose("pick", lambda s: s.hand), strict=True):
        seat.hand.move(card, table.pile if seat.number else table.bet)
    me.hand, left.hand, right.hand = left.hand, right.hand, me.hand


def discard_two(table, me, left, right):
    for card in left.choose("discard", combinations(left.hand, 2)):
        left.hand.move(card, table.pile)


def showdown(table, me, left, right):
    for seat in table.seats:
        for card in seat.hand:
            seat.coins += card.rank


ACTS = [top_three, listed_top, filtered_hand, blind, bluff, draft, discard_two, showdown]
JUMBLES = [Jumble(plan=n, copies=1 + n % 3 * 2, turns=5) for n in range(9)]
GAMES = [Caravan(), WholeTricks(), *map(scene, ACTS), *JUMBLES]


@pytest.mark.parametrize("seed", range(len(GAMES)))
def test_a_redeal_forgets_the_true_table_and_keeps_the_moves(seed):
    game = GAMES[seed]
    for step, state in enumerate(bw.play(game, "random", seed=seed).states[:-1]):
        for seat in {step % game.players, state.player}:
            dealt = state.redeal(seat, Random(step))
            assert dealt.redeal(seat, Random(0)) == state.redeal(seat, Random(0))
            assert seat != state.player or dealt.legal_moves() == state.legal_moves()
    assert game.from_data(state.to_data()) == state


class Swapping(bw.Chance):
    """Shuffles as the seed does, but two places of the first deck change their pieces."""

    def __init__(self, seed, one, other):
        super().__init__(Random(seed))
        self.places = one, other

    def shuffled(self, items):
        order = list(super().shuffled(items))
        if len(order) == 20:
            one, other = self.places
            order[one], order[other] = order[other], order[one]
        return tuple(order)


def has_seen(state, seat, pieces):
    """By the bare facts: a piece is seen in a pile, in one's hand, or when it is shown."""
    for event in state.events():
        for part in event if type(event).__name__ == "Swapped" else [event]:
            if not pieces & set(getattr(part, "pieces", ())):
                continue
            zones = [getattr(part, name, None) for name in ("source", "target", "zone")]
            for zone in filter(None, zones):
                if zone.kind == "pile" or (zone.kind, zone.owner) == ("hand", seat):
                    return True
            if seat in (getattr(part, "seats", ()) or ()) or getattr(part, "seats", ()) is None:
                return True
    return False


def views(state, seat):
    dealt = pickle.loads(pickle.dumps(state.redeal(seat, Random(0))))
    moves = state.legal_moves() if state.player == seat else state.player
    return state.to_svg(seat), moves, state.scores(), state.ledger(seat), dealt.to_data()


def test_no_view_depends_on_a_piece_that_its_seat_has_not_seen():
    compared = 0
    for seed in range(12):
        game, rng, seat = Jumble(plan=seed, turns=2), Random(seed), seed % 3
        one, other = rng.sample(range(20), 2)
        a, b = game.setup(Swapping(seed, one, one)), game.setup(Swapping(seed, one, other))
        cards = sorted(Piece(f"card{n}x") for n in range(20))
        chance = bw.Chance(Random(seed))
        chance.shuffled(range(10))
        order = chance.shuffled(range(20))
        pair = [cards[order[one]], cards[order[other]]]
        while not a.is_over and not any(has_seen(state, seat, set(pair)) for state in (a, b)):
            assert views(a, seat) == views(b, seat)
            compared += 1
            move, piece = rng.choice(list(a.options.items()))
            if piece in pair:
                piece = pair[piece is pair[0]]
            twins = [text for text, option in b.options.items() if option == piece]
            # A deal from a sorted hand takes another card, so the two games may part ways.
            if not twins:
                break
            told = a.describe(move, seat), b.describe(twins[0], seat)
            a, b = a.play(move), b.play(twins[0])
            tables = [[set(z) - set(pair) for z in s._now.contents] for s in (a, b)]
            if tables[0] != tables[1]:
                break
            assert told[0] == told[1] or any(has_seen(s, seat, set(pair)) for s in (a, b))
    assert compared > 20


def test_a_guess_among_the_rules_own_pieces_is_told_to_all():
    def guess(table, me, left, right):
        me.hand.move(me.choose("play", me.hand), table.pile)
        me.choose("guess", [Piece(f"{s}{r}x", suit=s, rank=r) for s in "abc" for r in range(4)])

    state = scene(guess).start(0)
    assert state.play(state.legal_moves()[0]).describe("guess a1x", 2) == "Seat 0 guesses a1x."


def test_a_redeal_that_nothing_fits_advises_a_shorter_turn(monkeypatch):
    monkeypatch.setattr(redealing, "MAX_GUESSES", 50)
    state = scene(lambda table, *_: table.say(hash(tuple(table.deck)))).start(0)
    with pytest.raises(bw.RuleError, match="shorter turn"):
        state.redeal(0, Random(0))


def test_a_redealt_table_can_be_played_on_and_dealt_again_for_another_seat():
    for plan in range(50, 56):
        game = Jumble(plan=plan, copies=5, turns=4)
        for step, state in enumerate(bw.play(game, "random", seed=plan).states[:-1:4]):
            dealt = state.redeal(step % 3, Random(step))
            again = dealt.advance(dealt.legal_moves()[0]).redeal((step + 1) % 3, Random(1))
            assert len(again.to_data()["memories"]) == 4
            assert again.to_svg(0)
