"""Whatever a seat is not shown, `redeal` must deal again.

A redeal that changes too little looks lawful by itself. So we look for two positions of one
information set: both can really happen, and a seat is shown just the same in each. If `redeal`
tells them apart, it hands a bot something that a person in that seat cannot know. A count that
nobody draws, or a hand that follows from one's own, is the same in both, and raises no alarm.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from ..core import Chance, Game, State, features_of, shuffled
from ..core.data import fields_of
from ..core.default_drawing import declared
from .differences import differences, differing
from .leaks import (
    declares_fields,
    determinize,
    observation,
    possible_transitions,
    redeal_forgets,
    secrets,
    viewers,
)
from .random_games import Checkup, Step
from .report import Breach

_MAX_DEALS = 240
_SEEDS = 8
_DRAWINGS_PER_KIND = 4
_SECRET_NAME = re.compile(r"(^|_)(hands?|decks?|secrets?|hidden)($|_)")
_PICK_NAME = re.compile(
    r"(^|_)(picks?|picked|bids?|choices?|chosen|votes?|orders|sealed|secrets?|hidden)($|_)"
)
_PICK_FIX = (
    "replace each rival's secret pick with one that the rival might have made, from "
    "bw.Chance(rng).choice(...). The recipe for sealed bids shows how."
)


class _OneNumberChanged(Random):
    """A generator that differs from its seed's in one number, so a shuffle moves a few cards."""

    def __init__(self, seed: int, changed: int | None = None) -> None:
        super().__init__(seed)
        self.drawn, self.changed = 0, changed

    def random(self) -> float:
        value = super().random()
        self.drawn += 1
        return (value + 0.5) % 1 if self.drawn - 1 == self.changed else value


class _DrawingBudget:
    """Drawing is slow, so each kind of difference between two states gets only a few."""

    def __init__(self) -> None:
        self._taken = Counter[object]()

    def allow(self, one: State, other: State, seat: int) -> bool:
        parts = differing(fields_of(one) or {}, fields_of(other) or {})
        self._taken[seat, *parts] += 1
        return one != other and self._taken[seat, *parts] <= _DRAWINGS_PER_KIND


def redeal_covers_the_unseen(checkup: Checkup) -> None:
    """Positions of one information set, at the deal or after a move, are redealt alike."""
    # Only a redeal that forgets can be compared so.
    redeal_forgets(checkup)
    first = checkup.playouts[0][0].state
    features = features_of(first)
    # Until the game says what is open, the default drawing shows all or nothing.
    draws = features.drawing or declares_fields(first)
    _check_dealt_names(checkup, draws)
    _note_pick_names(checkup)
    if draws:
        _check_deals(checkup)
        _check_moves(checkup, checkup.some_steps())
    elif features.secrets and not features.redeal:
        _check_moves(checkup, checkup.steps(), only_other_moves=True)


def _check_deals(checkup: Checkup) -> None:
    checkup.where = "at the start"
    budget = _DrawingBudget()
    for first, others in _deals(checkup):
        for seat in viewers(checkup.playouts[0][0]):
            seen, knowledge = observation(first, seat), determinize(first, seat)
            for other in others:
                if (
                    budget.allow(knowledge, determinize(other, seat), seat)
                    and observation(other, seat) == seen
                ):
                    raise _cheating(first, other, seat, "at the start")


def _deals(checkup: Checkup) -> Iterator[tuple[State, list[State]]]:
    """Starts, each with others that differ from it a little."""
    game = checkup.game
    if type(game).setup is Game.setup:
        first, *others = (playout[0].state for playout in checkup.playouts)
        yield first, others
        return
    left = _MAX_DEALS
    for seed in range(checkup.seed, checkup.seed + _SEEDS):
        rng = _OneNumberChanged(seed)
        first = game.setup(Chance(rng))
        places = shuffled(range(rng.drawn), checkup.rng("deals"))[:left]
        others = [game.setup(Chance(_OneNumberChanged(seed, place))) for place in places]
        yield first, others
        left -= len(others)
        if left <= 0:
            return


def _check_moves(checkup: Checkup, steps: Iterable[Step], only_other_moves: bool = False) -> None:
    """With no drawing to go by, only another move that the log hides is known to be unseen."""
    rng, budget = checkup.rng("moves"), _DrawingBudget()
    for step in steps:
        if step.after.is_over:
            continue
        for seat in viewers(step):
            real, *others = possible_transitions(step, seat, rng)
            knowledge = determinize(real.after, seat)
            for move, after, sentence in others:
                if after.is_over or sentence != real.sentence:
                    continue
                if only_other_moves and move == real.move:
                    continue
                if not budget.allow(knowledge, determinize(after, seat), seat):
                    continue
                if observation(after, seat) == observation(real.after, seat):
                    raise _cheating(real.after, after, seat, f"after {step.where}")


def _cheating(one: State, other: State, seat: int, where: str) -> Breach:
    dealt, other_dealt = determinize(one, seat).to_data(), determinize(other, seat).to_data()
    # What is dealt from the cards left over differs too, but is not the cause.
    changed = differing(one.to_data(), dealt)
    names = [name for name in differing(dealt, other_dealt) if name not in changed]
    named = ", ".join(names) or f"part of {differences(dealt, other_dealt)}"
    return Breach(
        f"redeal leaves {named} as it was, though seat {seat} cannot see it ({where}). A bot in "
        "that seat can cheat.",
        "in redeal, shuffle together all that the seat cannot see, with "
        f"bw.Chance(rng).mix(pile, pile, ...), and {_PICK_FIX} If the seat may know it, show it in "
        "draw or describe, or declare it in seen_by_all or moves_seen_by_all.",
    )


def _check_dealt_names(checkup: Checkup, draws: bool) -> None:
    """A game that hides nothing is lawful, so only its names can tell that it meant to."""
    starts = [playout[0].data for playout in checkup.playouts]
    hidden = secrets(checkup)
    for name in filter(_SECRET_NAME.search, starts[0]):
        dealt = [start[name] for start in starts]
        if all(value == dealt[0] for value in dealt):
            continue
        if any(part.partition("[")[0] == name for part in hidden):
            continue
        wrong = f"redeal leaves {name} as it was, so every seat and bot knows it."
        if not draws and _could_be_hidden(checkup, name):
            raise Breach(
                wrong,
                "write redeal, and shuffle what a seat cannot see with bw.Chance(rng).mix(pile, "
                "pile, ...). If it is meant to lie open, name it in seen_by_all, or show it in a "
                "draw of your own.",
            )
        checkup.notes.append(f"{wrong} If it is a secret, deal it again there.")


def _note_pick_names(checkup: Checkup) -> None:
    """Note a field such as `bids` that moves fill and `redeal` leaves, unless it is shown."""
    first = checkup.playouts[0][0]
    if features_of(first.state).drawing or checkup.game.players == 1:
        return
    # The seat that picks first may never have a rival's pick to guess at.
    settled = {part.partition("[")[0] for seat in (0, 1) for part in secrets(checkup, seat)}
    settled |= set(declared(first.state.seen_by_all))
    for name in filter(_PICK_NAME.search, first.data):
        changes = any(step.data[name] != first.data[name] for step in checkup.playouts[0])
        if changes and name not in settled and first.state.seen_by_all is not True:
            checkup.notes.append(
                f"redeal leaves {name} as it was, so every bot knows it. If it is a secret until "
                f"all have chosen, then in redeal, {_PICK_FIX}"
            )


def _could_be_hidden(checkup: Checkup, name: str) -> bool:
    """False if all the cards are dealt to two seats, so that each can tell what the other holds."""
    piles = [playout[0].data[name] for playout in checkup.playouts]
    if checkup.game.players != 2 or not all(
        isinstance(pair, list) and len(pair) == 2 and all(isinstance(p, list) for p in pair)
        for pair in piles
    ):
        return checkup.game.players > 1 or "hand" not in name
    return len({tuple(sorted(map(repr, ours + theirs))) for ours, theirs in piles}) > 1
