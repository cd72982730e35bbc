"""Arithmetic that gives the same digits in every version of Python."""

from collections.abc import Iterable


def add_up(numbers: Iterable[float]) -> float:
    """The numbers added from left to right. Use it in place of `sum` for all that bots compare.

    From Python 3.12, `sum` makes up for the rounding of floats. That can change the last digit,
    so a tie between moves, and so a seeded game.
    """
    total: float = 0
    for number in numbers:
        total += number
    return total
