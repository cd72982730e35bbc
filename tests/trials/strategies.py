"""A short strategy for each trial game, to measure the bots against."""

from collections import Counter

from .deduction import DIRECTOR, MIME, STAR, WRESTLER
from .tiles import points


def buyer(extra=None, most=1):
    """For either Moonbase: buy money, then homes, and up to `most` copies of one extra card."""

    def bot(state, rng):
        moves, cards = state.legal_moves(), {card.name: card for card in state.game.cards}
        named = {move: cards[name] for move in moves if (name := move.split()[-1]) in cards}
        verb = moves[0].split()[0]
        if verb == "play":
            return max(named, key=lambda move: named[move].actions)
        if verb == "discard" and moves[-1] in named:  # A Meteor leaves no way to decline.
            return min(moves, key=lambda move: named[move].coins + named[move].cards)
        if verb != "buy":
            return next((move for move in moves if move.endswith("Pod")), moves[-1])
        left, mine = towers_left_and_own_cards(state)
        wants = ["Tower"] + ["Dome"] * (left <= 4) + ["Pod"] * (left <= 2) + ["Crystal"]
        wants += [extra] * (mine.count(extra) < most) + ["Ore"]
        return next((f"buy {want}" for want in wants if f"buy {want}" in moves), moves[-1])

    bot.name = f"Money and {most} {extra}" if extra else "Money"
    return bot


def towers_left_and_own_cards(state):
    if hasattr(state, "mats"):
        return state.supply[5], state.mats[state.player].all()
    me = state.me
    mine = [card.name for card in (*me.deck, *me.hand, *me.played, *me.discards)]
    return state.table.supply.count("Tower"), mine


def counter(state, rng):
    """For Backstage: keep the higher card, count cards for the Critic, and use what was seen."""
    me, hand = state.player, state.hands[state.player]
    others = [card for seat, held in enumerate(state.hands) if seat != me for card in held]
    unseen = Counter([*state.deck, *state.burnt, *others])

    def rate(move):
        keep = sum(hand) - move.card
        known = state.hands[move.target][0] if (me, move.target) in state.knows else None
        if move.card == STAR or (move.card == DIRECTOR and move.target == me):
            return -99
        if move.guess and known:
            return 50 if known == move.guess else -5
        if move.guess:
            return unseen[move.guess] + move.guess / 20
        if move.card == WRESTLER and move.target is not None:
            return (40 if keep > known else -40) if known else (keep - 4.5) * 2
        if move.card == DIRECTOR and known == STAR:
            return 50
        return 4 if move.card == MIME else -move.card / 2

    moves = state.legal_moves()
    rng.shuffle(moves)
    return max(moves, key=rate)


def gardener(state, rng):
    """For Gardens: lay for the most points, and choose the domino that would score most now."""

    def worth_of_laying(move):
        garden = state.laid(move)
        return points(garden), -max(max(map(abs, cell)) for cell, _ in garden[-2:])

    def worth_of_choosing(move):
        then = state.replace(line=((move[1], state.player),))
        return max((points(then.laid(m)) for m in then.legal_moves() if m[0] == "lay"), default=0)

    moves = state.legal_moves()
    if moves[0][0] == "discard":
        return moves[0]
    return max(moves, key=worth_of_laying if moves[0][0] == "lay" else worth_of_choosing)
