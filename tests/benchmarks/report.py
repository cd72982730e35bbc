"""A measured figure beside its target."""

from math import inf
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    least: float = -inf
    most: float = inf
    detail: str = ""

    @property
    def met(self):
        return self.least <= self.value <= self.most

    def __str__(self):
        target = f"at least {self.least:.3g}" if self.most == inf else f"at most {self.most:g}"
        verdict = "met" if self.met else "MISSED"
        if (self.least, self.most) == (-inf, inf):
            target, verdict = "no target", ""
        measured = f"{self.value:.3g} {self.unit}"
        return f"{self.what:<52}{measured:>10}   {target:<14}{verdict:<8}{self.detail}"
