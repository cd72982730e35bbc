"""Means, their differences and their intervals. docs/analyses.md gives the formulas.

Errors are cluster-robust, and a cluster is a seed. An estimate keeps each seed's influence, so a
difference of two allows for all that they share: seats of one game, or variants on one deal.
There is no test but the interval: a difference is clear if its interval leaves out 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtrit

from .wording import Interval

Array = NDArray[Any]

ALPHA = 0.05
#: Values that agree to so many decimal places differ only by rounding.
DIGITS = 9
_ROUNDING = 10**-DIGITS


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    #: The influence function: each seed's part of the error. The parts add up to 0.
    influence: Array
    #: How many seeds have a say in it.
    seeds: int
    #: The least and the most that one seed can give, where that is known.
    limits: tuple[float, float] | None = None
    is_difference: bool = False

    def __neg__(self) -> Estimate:
        limits = self.limits and (-self.limits[1], -self.limits[0])
        return replace(self, value=-self.value, influence=-self.influence, limits=limits)

    def __abs__(self) -> Estimate:
        return -self if self.value < 0 else self

    def __sub__(self, other: Estimate) -> Estimate:
        limits = None
        if self.limits and other.limits:
            limits = self.limits[0] - other.limits[1], self.limits[1] - other.limits[0]
        value, influence = self.value - other.value, self.influence - other.influence
        return Estimate(value, influence, min(self.seeds, other.seeds), limits, is_difference=True)

    def __mul__(self, other: Estimate) -> Estimate:
        influence = self.influence * other.value + other.influence * self.value
        return Estimate(self.value * other.value, influence, min(self.seeds, other.seeds))

    def __truediv__(self, by: float) -> Estimate:
        return replace(self, value=self.value / by, influence=self.influence / by, limits=None)

    @property
    def standard_error(self) -> float:
        if self.seeds < 2:
            return math.nan
        return math.sqrt(self._squares * self.seeds / (self.seeds - 1))

    @property
    def clarity(self) -> float:
        """Its distance from 0, in the standard errors that a true 0 would have. It only ranks."""
        if not abs(self.value) > _ROUNDING:
            return 0.0
        return abs(self.value) / math.sqrt(self._squares + self.value**2 / self.seeds)

    def interval(self, tests: int = 1) -> Interval:
        """The value and its 95% interval, widened so that `tests` of them hold together."""
        if self.seeds < (1 if self.limits else 2):
            return self.value, math.nan, math.nan
        tail = ALPHA / (2 * max(tests, 1))
        each = self.value + self.seeds * self.influence
        least, most = self.limits or (float(each.min()), float(each.max()))
        below, above = least, most
        if self.is_difference and not self.limits and each.any():
            # A few differences that all agree could as well have gone the other way, or further.
            usual_size = float(np.square(each).sum() / np.abs(each).sum())
            below = min(least, min(self.value, 0) - usual_size)
            above = max(most, max(self.value, 0) + usual_size)
        low, high = self._bound(below, most, tail), self._bound(above, least, tail)
        if not self.limits:
            # A few seeds may show much less than the whole range, and Student allows for that.
            half_width = float(stdtrit(self.seeds - 1, 1 - tail)) * self.standard_error
            low, high = min(low, self.value - half_width), max(high, self.value + half_width)
        return self.value, min(low, self.value), max(high, self.value)

    def is_clear(self, tests: int = 1) -> bool:
        """Whether its interval leaves out 0."""
        return misses(self.interval(tests))

    @property
    def _squares(self) -> float:
        return float(np.square(self.influence).sum())

    def _bound(self, near: float, far: float, tail: float) -> float:
        """Gaffke's bound on the side of the limit `near`, as if one more seed had given that.

        It is a quantile of the seeds' mean under random weights. A beta distribution with the same
        mean and variance stands in for that, and is exact if each seed gave one of the limits.
        """
        seeds, span = self.seeds, far - near
        if min(abs(span), abs(self.value - near)) < _ROUNDING:
            return self.value
        # On a scale with `near` at 0 and `far` at 1.
        value = (self.value - near) / span
        mean = value * seeds / (seeds + 1)
        variance = (self._squares * (seeds / span) ** 2 + value * mean) / (seeds + 1) / (seeds + 2)
        size = max(mean * (1 - mean) / variance - 1, 1)
        return near + span * float(betaincinv(size * mean, size * (1 - mean), tail))


def misses(interval: Interval, line: float = 0) -> bool:
    """Whether the whole interval is on one side of the line."""
    _, low, high = interval
    return bool(low - line > _ROUNDING or line - high > _ROUNDING)


def measured_from(base: Estimate, other: Estimate, tests: int = 1) -> Interval:
    """`other`, with the interval of its difference from `base`. If that is clear, it misses it."""
    if other is base:
        return base.value, base.value, base.value
    _, low, high = (other - base).interval(tests)
    least, most = other.limits or (-math.inf, math.inf)
    return other.value, max(base.value + low, least), min(base.value + high, most)


def against_leader(
    order: Sequence[str], estimates: Mapping[str, Estimate]
) -> tuple[list[Interval], list[str]]:
    """A ranking as measured from its leader, and those that the data cannot tell from it."""
    leader, rivals = estimates[order[0]], order[1:]
    # Rank verification. A leader must pass every one of these tests, which is so hard to do by
    # luck that they need no correction. Ruling out only some rivals is a choice, and does need it.
    leads = {name: leader - estimates[name] for name in rivals}
    tests = 1 if all(lead.is_clear() for lead in leads.values()) else len(rivals)
    close = [name for name, lead in leads.items() if not lead.is_clear(tests)]
    return [measured_from(leader, estimates[name], tests) for name in order], close


@dataclass(frozen=True, eq=False)
class Clusters:
    """Which seed each row of some data comes from, as a number below `count`."""

    seeds: Array
    count: int

    @classmethod
    def of(cls, seeds: Iterable[int]) -> Clusters:
        numbers: dict[int, int] = {}
        rows = [numbers.setdefault(seed, len(numbers)) for seed in seeds]
        return cls(np.array(rows, dtype=int), len(numbers))

    def __getitem__(self, chosen: ArrayLike) -> Clusters:
        return Clusters(self.seeds[np.asarray(chosen)], self.count)

    def totals(self, values: ArrayLike) -> Array:
        """The sum for each seed. A row may hold several values."""
        table = np.asarray(values, dtype=float)
        return np.bincount(self.seeds, table.sum(axis=1) if table.ndim > 1 else table, self.count)

    def ratio(self, above: ArrayLike, below: ArrayLike) -> Estimate:
        """The sum of `above` over the sum of `below`."""
        tops, bottoms = self.totals(above), self.totals(below)
        whole = bottoms.sum()
        if whole <= 0:
            return Estimate(math.nan, np.zeros(self.count), 0)
        value = float(tops.sum() / whole)
        return Estimate(value, (tops - value * bottoms) / whole, int(np.count_nonzero(bottoms)))

    def mean(self, values: ArrayLike, weights: ArrayLike = 1.0) -> Estimate:
        table = np.asarray(values, dtype=float)
        counts = np.broadcast_to(np.asarray(weights, dtype=float), table.shape)
        return self.ratio(table * counts, counts)

    def share(self, values: ArrayLike, weights: ArrayLike = 1.0) -> Estimate:
        """The mean of values from 0 to 1, such as wins."""
        return replace(self.mean(values, weights), limits=(0, 1))
