"""Means, their differences and their intervals. docs/analyses.md gives the formulas.

Errors are cluster-robust, and a cluster is a seed. An estimate keeps each seed's influence, so a
difference of two allows for all that they share: seats of one game, or variants on one deal.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from .arguments import MIN_SEEDS
from .wording import Interval

Array = NDArray[Any]

ALPHA = 0.05
#: Values that agree to so many decimal places differ only by rounding.
DIGITS = 9
_ROUNDING = 10**-DIGITS


@cache
def critical_z(tests: int = 1) -> float:
    """How many standard errors make a finding, with Bonferroni's correction for `tests` tests."""
    return NormalDist().inv_cdf(1 - ALPHA / (2 * max(tests, 1)))


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    #: The influence function: each seed's part of the error. The parts add up to 0.
    influence: Array
    #: How many seeds have a say in it.
    seeds: int

    def __sub__(self, other: Estimate) -> Estimate:
        seeds = min(self.seeds, other.seeds)
        return Estimate(self.value - other.value, self.influence - other.influence, seeds)

    def __abs__(self) -> Estimate:
        return Estimate(-self.value, -self.influence, self.seeds) if self.value < 0 else self

    def __mul__(self, other: Estimate) -> Estimate:
        influence = self.influence * other.value + other.influence * self.value
        return Estimate(self.value * other.value, influence, min(self.seeds, other.seeds))

    @property
    def standard_error(self) -> float:
        if self.seeds < 2:
            return math.nan
        return math.sqrt(float(self.influence @ self.influence) * self.seeds / (self.seeds - 1))

    @property
    def t_interval(self) -> Interval:
        """The value, and the ends of Student's 95% interval."""
        half_width = float(stdtrit(max(self.seeds - 1, 1), 1 - ALPHA / 2)) * self.standard_error
        return self.value, self.value - half_width, self.value + half_width

    @property
    def wilson_interval(self) -> Interval:
        """For a value from 0 to 1: it, and Wilson's 95% interval at the effective sample size."""
        if not self.seeds:
            return math.nan, math.nan, math.nan
        p, z = min(max(self.value, 0.0), 1.0), critical_z()
        varies = self.standard_error > _ROUNDING and 0 < p < 1
        n = p * (1 - p) / self.standard_error**2 if varies else self.seeds
        middle = p + z * z / (2 * n)
        half_width = z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n))
        low, high = ((middle + side * half_width) / (1 + z * z / n) for side in (-1, 1))
        return p, min(max(low, 0.0), p), max(min(high, 1.0), p)

    @property
    def z(self) -> float:
        """The score test: its distance from 0, in the standard errors that a true 0 would have.

        So a handful of games that happen to agree do not pass for certainty.
        """
        if self.seeds < MIN_SEEDS or not abs(self.value) > _ROUNDING:
            return 0.0
        return self.value / math.sqrt(
            float(self.influence @ self.influence) + self.value**2 / self.seeds
        )

    def is_clear(self, tests: int = 1) -> bool:
        """Whether it differs from 0, allowing for `tests` looks at the data."""
        return abs(self.z) > critical_z(tests)


def not_clearly_behind(order: Sequence[str], estimates: Mapping[str, Estimate]) -> list[str]:
    """Those of a ranking that the data cannot tell from its leader."""
    leads = {name: estimates[order[0]] - estimates[name] for name in order[1:]}
    # Rank verification. A leader must pass every one of these tests, which is so hard to do by
    # luck that they need no correction, however many there are.
    if all(lead.is_clear() for lead in leads.values()):
        return []
    # Ruling out only some rivals is a choice among the tests, and does need it.
    return [name for name, lead in leads.items() if not lead.is_clear(len(leads))]


@dataclass(frozen=True, eq=False)
class Clusters:
    """Which seed each row of some data comes from, as a number below `count`."""

    seeds: Array
    count: int

    @classmethod
    def of(cls, seeds: list[int]) -> Clusters:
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
