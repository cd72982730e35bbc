"""What a price usually buys: the least-squares line of points on price."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..stats import DIGITS, Array, Clusters, Estimate

# With fewer parts, the others lie on some line whichever one is left out.
_MIN_PARTS = 5
# A part is an outlier if the others, without it, keep less than this share of the scatter.
_MAX_SCATTER_LEFT = 0.2


@dataclass(frozen=True, eq=False)
class Purchases:
    """A row for each use of a part that has both a price and points."""

    clusters: Clusters
    price: Array
    points: Array
    #: The number of its group of peers. The groups' lines share a slope, but not a height.
    peers: Array
    #: Each part's rows.
    rows: Mapping[str, Array]

    @cached_property
    def surpluses(self) -> dict[str, Estimate]:
        """Each part's mean points above the line. Empty if prices do not vary, so there is none."""
        if not self.rows or not self._slope(self.fitted).seeds:
            return {}
        return {part: self._surplus(part, self.fitted) for part in self.rows}

    @cached_property
    def fitted(self) -> Array:
        """The rows that the line goes through: all but those of a part that is far off the rest.

        Such a part would pull the line towards itself, and make well priced parts seem off.
        """
        everything = self._without(None)
        if len(self.rows) < _MIN_PARTS:
            return everything
        scatters = {part: self._scatter(self._without(part)) for part in self.rows}
        part = min(scatters, key=lambda part: scatters[part])
        others = self._without(part)
        is_outlier = scatters[part] < _MAX_SCATTER_LEFT * self._scatter(everything)
        if is_outlier and self._surplus(part, others).is_clear(len(self.rows)):
            return others
        return everything

    def _without(self, part: str | None) -> Array:
        fitted = np.ones(len(self.price), dtype=bool)
        if part is not None:
            fitted[self.rows[part]] = False
        return fitted

    def _centred(self, values: Array, fitted: Array) -> Array:
        """Each value less the mean of its peers; 0 for the rows that are not fitted."""
        means = np.bincount(self.peers, values * fitted) / np.bincount(self.peers, fitted).clip(1)
        centred = values - means[self.peers]
        # Equal values must give exactly 0, or rounding errors would have a slope.
        return np.where(fitted & (centred.round(DIGITS) != 0), centred, 0.0)

    def _slope(self, fitted: Array) -> Estimate:
        x, y = self._centred(self.price, fitted), self._centred(self.points, fitted)
        return self.clusters.ratio(x * y, x * x)

    def _surplus(self, part: str, fitted: Array) -> Estimate:
        rows = self.rows[part]
        peers = fitted & (self.peers == self.peers[rows[0]])
        points, price = (
            self.clusters[rows].mean(values[rows]) - self.clusters.mean(values, peers)
            for values in (self.points, self.price)
        )
        return points - self._slope(fitted) * price

    def _scatter(self, fitted: Array) -> float:
        """The sum of squares of the parts' mean distances from the line."""
        slope = self._slope(fitted)
        if not slope.seeds:
            return np.inf
        off = self._centred(self.points, fitted) - slope.value * self._centred(self.price, fitted)
        return float(sum(off[rows].sum() ** 2 / len(rows) for rows in self.rows.values()))
