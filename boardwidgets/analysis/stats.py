"""Means, their differences and their intervals. docs/analyses.md gives the formulas.

The seed is the unit of sampling. An estimate keeps how far each seed pulls it, so a difference
of two allows for all that they share: seats of one game, or variants on the same deal.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from .arguments import FEWEST_SEEDS

Array = NDArray[Any]

ALPHA = 0.05
_ROUNDING = 1e-9


@lru_cache(maxsize=64)
def critical(tests: int = 1) -> float:
    """How many standard errors make a finding, when it is picked from `tests` candidates."""
    return NormalDist().inv_cdf(1 - ALPHA / (2 * max(tests, 1)))


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    #: Each seed's part of the error. They add up to 0.
    pulls: Array
    #: How many seeds have a say in it.
    seeds: int

    def __sub__(self, other: Estimate) -> Estimate:
        seeds = min(self.seeds, other.seeds)
        return Estimate(self.value - other.value, self.pulls - other.pulls, seeds)

    def __mul__(self, other: Estimate) -> Estimate:
        pulls = self.pulls * other.value + other.pulls * self.value
        return Estimate(self.value * other.value, pulls, min(self.seeds, other.seeds))

    @property
    def error(self) -> float:
        """The standard error."""
        if self.seeds < 2:
            return math.nan
        return math.sqrt(float(self.pulls @ self.pulls) * self.seeds / (self.seeds - 1))

    @property
    def interval(self) -> tuple[float, float, float]:
        """The value, and the ends of Student's 95% interval."""
        reach = float(stdtrit(max(self.seeds - 1, 1), 1 - ALPHA / 2)) * self.error
        return self.value, self.value - reach, self.value + reach

    @property
    def share(self) -> tuple[float, float, float]:
        """For a value from 0 to 1: it, and Wilson's 95% interval at the effective sample size."""
        if not self.seeds:
            return math.nan, math.nan, math.nan
        p, z = min(max(self.value, 0.0), 1.0), critical()
        varies = self.error > _ROUNDING and 0 < p < 1
        n = p * (1 - p) / self.error**2 if varies else self.seeds
        middle = p + z * z / (2 * n)
        reach = z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))
        low, high = ((middle + side * reach) / (1 + z * z / n) for side in (-1, 1))
        return p, min(max(low, 0.0), p), max(min(high, 1.0), p)

    @property
    def z(self) -> float:
        """Its distance from 0, in the standard errors that it would have if the truth were 0.

        So a handful of games that happen to agree do not pass for certainty.
        """
        if self.seeds < FEWEST_SEEDS or not abs(self.value) > _ROUNDING:
            return 0.0
        return self.value / math.sqrt(float(self.pulls @ self.pulls) + self.value**2 / self.seeds)

    def is_clear(self, tests: int = 1) -> bool:
        """Whether it differs from 0, allowing for `tests` looks at the data."""
        return abs(self.z) > critical(tests)


@dataclass(frozen=True, eq=False)
class Rows:
    """Which seed each row of some data comes from, as a number below `count`."""

    seeds: Array
    count: int

    @classmethod
    def of(cls, seeds: list[int]) -> Rows:
        numbers: dict[int, int] = {}
        rows = [numbers.setdefault(seed, len(numbers)) for seed in seeds]
        return cls(np.array(rows, dtype=int), len(numbers))

    def __getitem__(self, chosen: ArrayLike) -> Rows:
        return Rows(self.seeds[np.asarray(chosen)], self.count)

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
