"""The sentences that a board says."""

import re
from collections.abc import Sequence
from contextlib import suppress

from boardwidgets.core import PlayError, State
from boardwidgets.matches.tree import Node
from boardwidgets.scene.names import named as named

SENTENCE_END = re.compile(r"(?<=[.!?])\s")


def move_in_words(node: Node, names: Sequence[str]) -> str | None:
    """How the mover's log begins on the move that led here, if the game has words of its own."""
    if node.parent and type(state := node.parent.state).describe is not State.describe:
        # If the game fails here, drawing the position has reported that.
        with suppress(Exception):
            sentence = SENTENCE_END.split(state.describe(node.move, state.player))[0]
            return named(sentence, names) + "." * (not sentence.endswith((".", "!", "?")))
    return None


def result(state: State, names: Sequence[str]) -> str:
    """Who won a game that is over."""
    winners = [names[seat] for seat in state.winners()]
    if not winners:
        return "Nobody wins."
    if len(names) == 1:
        return f"The final score is {state.scores()[0]:g}."
    if len(winners) == 1:
        return f"{winners[0]} wins."
    return f"{', '.join(winners[:-1])} and {winners[-1]} share the win."


def error_in_words(
    error: BaseException, viewer: int | None, names: Sequence[str], advice: str
) -> str:
    """An error as the page may show it: never with the seed, or with a rival's cards."""
    if not isinstance(error, PlayError):
        return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    cause = error.__cause__ or error
    who = f"The bot of {names[error.seat or 0]}" if error.blame == "bot" else "The game"
    detail = f": {cause}" if viewer is None and cause is not error else ""
    return (
        f"{who} failed at move {error.step + 1} with {type(cause).__name__}{detail}. "
        f"No move is lost. {advice}"
    ).rstrip()
