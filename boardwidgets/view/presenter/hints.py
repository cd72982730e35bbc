"""A suggested move in words. It tells no secret, and nothing that chance will bring."""

from collections.abc import Sequence
from random import Random

from boardwidgets.core import State

from ..protocol import Choices
from .words import SENTENCE_END, named

#: A sentence counts as certain if it is the same in so many redeals.
_REDEALS = 12


def hint_words(state: State, move: str, choices: Choices, names: Sequence[str], rng: Random) -> str:
    """The label of the move's target, or its spot's note, or the game's sentence on it."""
    for target in choices["targets"]:
        if target["move"] == move and target["label"] != move:
            return target["label"]
    for spot in choices["placing"]["spots"] if choices["placing"] else ():
        if spot["move"] == move:
            return f"Put it here ({spot['note']})" if spot["note"] else "Put it here"
    return named(_certain_sentence(state, move, rng) or move, names)


def _certain_sentence(state: State, move: str, rng: Random) -> str | None:
    """The first sentence on a move, unless it depends on what the seat cannot know."""
    if type(state).describe is State.describe:
        return None
    seat, sentences = state.player or 0, set()
    # The true position is never asked, since its sentence may tell how the move turns out.
    for _ in range(_REDEALS):
        guess = state.redeal(seat, rng)
        sentences.add(SENTENCE_END.split(guess.describe(guess.find_move(move), seat))[0])
    return sentences.pop() if len(sentences) == 1 else None
