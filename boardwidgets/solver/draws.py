"""All that chance can give, found by running the rules once for each way that the draws can go."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import factorial, prod
from pickle import dumps
from typing import Any, NoReturn, TypeVar

from ..core.chance import Script
from ..core.keys import frozen
from .refusals import OUTSIDE_CHANCE, Unsolvable

T = TypeVar("T")

#: For one move or one setup. Six dice have 46,656.
MAX_RESULTS = 50_000
# A die that is rolled again on every 6 has no last result. Runs this unlikely are left out, since
# all of them together are less than the rounding of the answer.
_NEGLIGIBLE = 1e-18


class TooManyResults(BaseException):
    """Not an `Exception`, so that it passes through whatever a game's own code catches."""


class _Negligible(BaseException):
    pass


@dataclass(slots=True)
class _Draw:
    """One draw of a run: which of its options is being tried."""

    options: int
    taken: int = 0


class EveryDraw(Script):
    """Walks the tree of draws depth first, as an odometer counts."""

    def __init__(self) -> None:
        self._draws: list[_Draw] | None = None
        self._made = 0
        self._probability = 1.0

    def results(self, rule: Callable[[Any], T], argument: Any) -> Iterator[tuple[float, T]]:
        """Each result of a rule that draws from this script, after its probability."""
        draws: list[_Draw] = []
        for _ in range(MAX_RESULTS):
            self._draws, self._made, self._probability = draws, 0, 1.0
            try:
                result = rule(argument)
            except _Negligible:
                self._draws = None
            else:
                self._draws = None
                yield self._probability, result
            while draws and draws[-1].taken + 1 == draws[-1].options:
                draws.pop()
            if not draws:
                return
            draws[-1].taken += 1
        raise TooManyResults

    def roll(self, sides: int) -> int:
        if sides != int(sides):
            raise ValueError(f"A die has a whole number of sides, not {sides}.")
        taken = self._next(sides)
        self._probability /= sides
        return 1 + taken

    def choice(self, pile: list[T]) -> T:
        return pile[self._place([key_of(item) for item in pile])]

    def shuffled(self, pile: list[T]) -> list[T]:
        left, kinds = list(pile), [key_of(item) for item in pile]
        if factorial(len(pile)) // prod(map(factorial, Counter(kinds).values())) > MAX_RESULTS:
            raise TooManyResults
        order = []
        while left:
            place = self._place(kinds)
            del kinds[place]
            order.append(left.pop(place))
        return order

    def _place(self, kinds: Sequence[Hashable]) -> int:
        """Draw from a pile. Equal cards are one option, which is so much more likely."""
        counts = Counter(kinds)
        kind = list(counts)[self._next(len(counts))]
        self._probability *= counts[kind] / len(kinds)
        return kinds.index(kind)

    def _next(self, options: int) -> int:
        if self._draws is None:
            raise Unsolvable(OUTSIDE_CHANCE)
        if self._probability < _NEGLIGIBLE:
            raise _Negligible
        if self._made == len(self._draws):
            if options > MAX_RESULTS:
                raise TooManyResults
            self._draws.append(_Draw(options))
        draw = self._draws[self._made]
        if draw.options != options:
            raise Unsolvable(OUTSIDE_CHANCE)
        self._made += 1
        return draw.taken

    def __deepcopy__(self, _: object) -> "EveryDraw":
        return self

    def _used_as_a_number(self, *_: Any) -> NoReturn:
        raise Unsolvable(OUTSIDE_CHANCE)

    __index__ = __str__ = __format__ = __add__ = __radd__ = __mul__ = __rmul__ = _used_as_a_number
    __mod__ = __floordiv__ = __truediv__ = __and__ = __xor__ = __rshift__ = _used_as_a_number


def key_of(value: Any) -> Hashable:
    """`frozen`, with the likes of a NumPy array compared as bytes. They are never loaded."""
    return frozen(value, dumps)
