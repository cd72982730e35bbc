"""Dealing the cards: at the start, and again for a seat that may not see them."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any

from boardwidgets.core import Chance, draw_luck

from ..model.pieces import Card, all_cards
from ..model.position import NEW_TURN, P, Position
from ..model.rules import Rules


def deal(game: Rules, chance: Chance) -> dict[str, Any]:
    """The fields of a game's first position."""
    cards = chance.shuffled(all_cards(game.highest_card))
    size, dealt = game.hand_size, game.hand_size * game.players
    return {
        "hands": tuple([tuple(sorted(cards[at : at + size])) for at in range(0, dealt, size)]),
        "houses": ((),) * game.players,
        "waiting": (game.wolves,) * game.players,
        "deck": make_deck(cards[dealt:], game.pigs, game.bottom_cards, chance),
        "tokens": game.pig_tokens,
        "hand_size": size,
        "agenda": NEW_TURN[0],
        "passed": ((),) * game.players,
    }


def make_deck(
    cards: Sequence[Card], pigs: Sequence[str], bottom_cards: int, chance: Chance
) -> tuple[Card | str, ...]:
    """A deck, top first, from shuffled cards: one pig among the bottom cards, the others above."""
    deck: list[Card | str] = list(cards)
    if pigs:
        last, *others = chance.shuffled(pigs)
        above = max(len(cards) - bottom_cards, 0)
        deck.insert(above + chance.roll(len(cards) - above + 1) - 1, last)
        for placed, pig in enumerate(others):
            deck.insert(chance.roll(above + placed + 1) - 1, pig)
    return tuple(deck)


def known_cards(state: Position, seat: int, holder: int) -> list[Card]:
    """The cards in `holder`'s hand that `seat` knows of.

    A passed card can only ever come straight back, so whoever passed it never loses track of it.
    """
    hand = state.hands[holder]
    return list(hand) if holder == seat else [card for card in state.passed[seat] if card in hand]


def redeal(state: P, seat: int, rng: Random) -> P:
    """A determinization: each secret from `seat` is dealt again, from what that seat knows."""
    game, chance = state.game, Chance(rng)
    known = [known_cards(state, seat, holder) for holder in range(game.players)]
    hidden = set(state.deck).union(*state.hands).difference(*known)
    pool = iter(chance.shuffled([card for card in all_cards(game.highest_card) if card in hidden]))
    hands = tuple(
        tuple(sorted([*kept, *islice(pool, len(hand) - len(kept))]))
        for kept, hand in zip(known, state.hands, strict=True)
    )
    pigs = [pig for pig in game.pigs if pig not in state.pigs]
    passing: list[Card] = []
    if state.passing:
        for holder, hand in enumerate(state.hands):
            chosen = [card for card in hand if card in state.passing]
            passing += chosen if holder == seat else chance.shuffled(hands[holder])[: len(chosen)]
    return state.replace(
        luck=draw_luck(rng),
        hands=hands,
        deck=make_deck(list(pool), pigs, game.bottom_cards, chance),
        passing=tuple(sorted(passing)),
        # What the others passed is a secret too, unless it came to this seat.
        passed=tuple(
            cards if giver == seat else tuple(card for card in cards if card in hands[seat])
            for giver, cards in enumerate(state.passed)
        ),
    )
