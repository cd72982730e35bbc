"""A position as a puzzle poses it."""

from functools import singledispatch

from .state import State


@singledispatch
def posed(state: State) -> State:
    """Usually the position itself. A game whose table would tell the answer registers another."""
    return state
