"""A pick that is made in secret must be dealt again by `redeal`, as a hidden card is.

Nothing declares a pick secret, so we look for signs: the drawing hides it, or the log does, or its
field has a name such as `bids`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..core import State, features_of
from ..core.data import fields_of
from .differences import differing
from .leaks import declares_moves, determinize, observation, viewers
from .random_games import Sample, Step, move_texts
from .report import Fault

_DRAWINGS_PER_KIND = 3
_PICK_NAME = re.compile(
    r"(^|_)(picks?|picked|bids?|choices?|chosen|votes?|orders|sealed|secrets?|hidden)($|_)"
)
_FIX = (
    "in redeal, replace each rival's pick with one that the rival might have made, from "
    "bw.Chance(rng).choice(...). The recipe for sealed bids shows how."
)


class _Alternative(NamedTuple):
    """Another move at a step, as a seat that did not make it would know it."""

    step: Step
    seat: int
    move: object
    after: State
    #: The fields that `redeal` leaves as they are, and that tell the two moves apart.
    kept: tuple[str, ...]


def picks_are_redealt(sample: Sample) -> None:
    """`redeal` does not hand a bot a move that a person in its seat may not see."""
    first = sample.playouts[0][0].state
    alternatives = list(_alternatives(sample))
    telling = [each for each in alternatives if each.kept]
    if features_of(first).drawing:
        # A sentence of the game's own says what is public. The default one may say nothing.
        doubtful = _check_drawing(telling) if type(first).describe is State.describe else set()
    else:
        if declares_moves(first):
            _check_log([each for each in alternatives if _log_hides(each)])
        # The last pick of a round may be public, and the others secret.
        hidden = {name for each in alternatives for name in _redealt(each.step.after, each.seat)}
        doubtful = {name for each in telling for name in each.kept} - hidden
    sample.notes += [
        f"redeal leaves {name} as it was, so every bot knows it. If it is a "
        f"secret until all have chosen, then {_FIX}"
        for name in sorted(filter(_PICK_NAME.search, doubtful))
    ]


def _alternatives(sample: Sample) -> Iterator[_Alternative]:
    first, *others = (steps[0].data for steps in sample.playouts)
    dealt = {name for start in others for name in first if start[name] != first[name]}
    for step in sample.some_steps():
        moves = step.state.legal_moves()
        move = moves[move_texts(step.state).index(str(step.move)) - 1]
        after = step.state.advance(move)
        if after == step.after or after.is_over or step.after.is_over:
            continue
        for seat in viewers(step):
            if seat != step.state.player:
                kept = _fields(determinize(step.after, seat), determinize(after, seat))
                kept &= _fields(step.after, after)
                kept -= _redealt(step.after, seat) | _redealt(after, seat) | dealt
                yield _Alternative(step, seat, move, after, tuple(sorted(kept)))


def _fields(one: State, other: State) -> set[str]:
    parts = differing(fields_of(one) or {}, fields_of(other) or {})
    return {part.partition("[")[0] for part in parts}


def _redealt(state: State, seat: int) -> set[str]:
    return _fields(state, determinize(state, seat))


def _check_drawing(alternatives: list[_Alternative]) -> set[str]:
    """Raise if a kept field is drawn for its owner alone. Give those that are drawn for nobody."""
    unseen, tried = set[str](), Counter[object]()
    for each in alternatives:
        tried[each.seat, each.kept] += 1
        if tried[each.seat, each.kept] > _DRAWINGS_PER_KIND:
            continue
        if observation(each.step.after, each.seat) != observation(each.after, each.seat):
            continue
        for name in each.kept:
            if _is_drawn_for_mover(each, name):
                raise _fault(each, name, "drawing")
            unseen.add(name)
    return unseen


def _is_drawn_for_mover(alternative: _Alternative, name: str) -> bool:
    real, mover = alternative.step.after, alternative.step.state.player
    try:
        mixed = real.replace(**{name: getattr(alternative.after, name)})
        return any(mixed.to_svg(viewer) != real.to_svg(viewer) for viewer in (mover, None))
    except Exception:
        # No game reaches such a mixture, so it need not be able to draw it.
        return False


def _log_hides(alternative: _Alternative) -> bool:
    state, moves = alternative.step.state, (alternative.step.move, alternative.move)
    told, known = (
        {state.describe(move, viewer) for move in moves} for viewer in (alternative.seat, None)
    )
    return len(told) < len(known)


def _check_log(alternatives: list[_Alternative]) -> None:
    """Raise if `redeal` never hides what the log does. The last pick may show in its results."""
    if alternatives and all(each.kept for each in alternatives):
        plainest = min(alternatives, key=lambda each: len(each.kept))
        raise _fault(plainest, ", ".join(plainest.kept), "log")


def _fault(alternative: _Alternative, names: str, hider: str) -> Fault:
    return Fault(
        f"redeal leaves {names} as it was, though the {hider} hides it from seat "
        f"{alternative.seat} (after {alternative.step.where}). A bot in that seat can cheat.",
        _FIX,
    )
