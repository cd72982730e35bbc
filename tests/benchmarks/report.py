"""A measured figure beside its target."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None
    detail: str = ""

    @property
    def met(self):
        return self.value >= self.least if self.most is None else self.value <= self.most

    def __str__(self):
        target = f"at least {self.least:.3g}" if self.most is None else f"at most {self.most:g}"
        verdict = "met" if self.met else "MISSED"
        measured = f"{self.value:.3g} {self.unit}"
        return f"{self.what:<52}{measured:>10}   {target:<14}{verdict:<8}{self.detail}"
