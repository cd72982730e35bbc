"""The turns of a match, each of which may take several moves."""

from collections.abc import Sequence

from ..core import State


def turn_steps(states: Sequence[State]) -> list[int]:
    """The steps that open a turn, and the last step. The item at `n` comes after `n` turns."""
    last = len(states) - 1
    opening = (step for step in range(1, last) if states[step].turn != states[step - 1].turn)
    return sorted({0, *opening, last})
