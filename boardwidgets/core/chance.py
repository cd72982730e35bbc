"""All chance. Only `Random.random` is called, since Python keeps only its sequence."""

import operator
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random, SystemRandom
from typing import Any, TypeVar

from .errors import brief

T = TypeVar("T")

# JavaScript holds whole numbers exactly up to here.
LUCK_LIMIT = 2**53
_MAX_SEED_DIGITS = 100
_SEED_LIMIT = 10**_MAX_SEED_DIGITS


def check_seed(seed: Any) -> int:
    """The seed as an `int`; a fresh one for `None`."""
    if seed is None:
        return SystemRandom().randrange(LUCK_LIMIT)
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise TypeError(f"A seed is a whole number, not {brief(seed)}.")
    if abs(seed) >= _SEED_LIMIT:
        raise ValueError(f"A seed has at most {_MAX_SEED_DIGITS} digits.")
    return operator.index(seed)


def stream(seed: int | None, purpose: str) -> Random:
    """A generator for one purpose, independent of the seed's other streams."""
    return Random(f"{seed}/{purpose}")


def draw_luck(rng: Random) -> int:
    """A number from which more chance can be drawn later."""
    return int(rng.random() * LUCK_LIMIT)


def choice(items: Sequence[T], rng: Random) -> T:
    """One of the items, each as likely as the next."""
    return items[int(rng.random() * len(items))]


def weighted_place(weights: Iterable[float], rng: Random) -> int:
    """The place of one of the weights, each as likely as its size."""
    totals = list(accumulate(weights))
    return bisect(totals, rng.random() * totals[-1])


def shuffled(items: Iterable[T], rng: Random) -> list[T]:
    """The items in a random order, by the Fisher-Yates shuffle."""
    pile, random = list(items), rng.random
    for last in range(len(pile) - 1, 0, -1):
        other = int(random() * (last + 1))
        pile[last], pile[other] = pile[other], pile[last]
    return pile


class Script:
    """Stands in for a state's luck, and decides each draw, so that a solver can try them all."""

    def roll(self, sides: int) -> int:
        raise NotImplementedError

    def choice(self, pile: list[T]) -> T:
        raise NotImplementedError

    def shuffled(self, pile: list[T]) -> list[T]:
        raise NotImplementedError


class Chance:
    """The dice and shuffles that a game is handed in `setup` and `apply`.

    In `redeal`, make one from the generator: `Chance(rng)`.
    """

    __slots__ = ("_source",)

    def __init__(self, source: int | Random | Script) -> None:
        self._source: Any = source

    @property
    def _rng(self) -> Random:
        # Most moves need no chance, and seeding takes longer than they do.
        if isinstance(self._source, int):
            self._source = Random(self._source)
        rng: Random = self._source
        return rng

    def roll(self, sides: int = 6) -> int:
        """A number from 1 to `sides`."""
        if sides < 1:
            raise ValueError(f"A die needs at least one side, not {sides}.")
        if isinstance(self._source, Script):
            return self._source.roll(sides)
        return 1 + int(self._rng.random() * sides)

    def choice(self, items: Iterable[T]) -> T:
        """One of the items."""
        pile = _in_order(items)
        if not pile:
            raise ValueError("There is nothing to choose from.")
        if isinstance(self._source, Script):
            return self._source.choice(pile)
        return choice(pile, self._rng)

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        """The items in a random order."""
        if isinstance(self._source, Script):
            return tuple(self._source.shuffled(_in_order(items)))
        return tuple(shuffled(_in_order(items), self._rng))

    def mix(self, *piles: Iterable[T]) -> tuple[tuple[T, ...], ...]:
        """Shuffle the piles together, and deal them back at the same sizes.

        The result does not depend on which pile held what, so a `redeal` built on it forgets.
        """
        held = [tuple(pile) for pile in piles]
        cards = iter(self.shuffled(sorted((card for pile in held for card in pile), key=repr)))
        return tuple(tuple(next(cards) for _ in pile) for pile in held)


def next_luck(chance: Chance) -> int | None:
    """New luck for the next state, or `None` if nothing was rolled or shuffled."""
    return draw_luck(chance._source) if isinstance(chance._source, Random) else None


def _in_order(items: Iterable[T]) -> list[T]:
    return sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)


# Arithmetic that gives the same digits in every version of Python.


def add_up(numbers: Iterable[float]) -> float:
    """The numbers added from left to right. Use it in place of `sum` for all that bots compare.

    From Python 3.12, `sum` makes up for the rounding of floats. That can change the last digit,
    so a tie between moves, and so a seeded game.
    """
    total: float = 0
    for number in numbers:
        total += number
    return total
