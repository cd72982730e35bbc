"""A designer's own measures: a number about a match, or a curve over the game for each seat."""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..core import brief, counted
from ..matches import Match
from . import charts
from .plots import Analysis, Histogram, Panel, plot_band
from .sample import Sample
from .stats import Array, Clusters, Estimate
from .wording import Interval, Style, number, percent, quoted, shorten, with_range

#: By name, a function of a match, or of a state and a seat.
Functions = Mapping[str, Callable[..., Any]]

# A curve is read at the start, and after each tenth of the turns.
_STAGES = np.arange(11) / 10
_KINDS = "a function of a match, or of a state and a seat"


class Readings(NamedTuple):
    """What one function gave in the games of a sample."""

    clusters: Clusters
    #: By game, and for a curve also by stage and seat. NaN stands for `None`.
    values: Array
    #: Whether it gave nothing but `True` and `False`.
    is_share: bool

    @property
    def style(self) -> Style:
        return percent if self.is_share else number

    def mean(self, stage: int | None = None, seats: Any = True) -> Estimate:
        """Over all that was read, or over some seats at one stage."""
        values = self.values if stage is None else self.values[:, stage]
        values = values.reshape(len(values), -1)
        mean = self.clusters.share if self.is_share else self.clusters.mean
        return mean(np.nan_to_num(values), ~np.isnan(values) & seats)


def check_functions(functions: Functions) -> None:
    for name, function in functions.items():
        _is_curve(name, function)


def _is_curve(name: str, function: Any) -> bool:
    if not callable(function):
        raise TypeError(f"{name}= is no option, so it must be {_KINDS}, not {brief(function)}.")
    for arguments in (["match"], ["state", "seat"]):
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            continue
        return len(arguments) == 2
    raise TypeError(f"The measure {name} must be {_KINDS}, but it takes other arguments.")


def read(sample: Sample, functions: Functions) -> dict[str, Readings]:
    """Replay the games once, and call every function on each."""
    curves = {name: _is_curve(name, function) for name, function in functions.items()}
    given: dict[str, list[Any]] = {name: [] for name in functions}
    for match in sample.matches() if functions else ():
        for name, function in functions.items():
            try:
                given[name].append(_curve(function, match) if curves[name] else function(match))
            except Exception as error:
                error.add_note(f"The measure {name} failed in the game with seed {match.seed}.")
                raise
    readings = {}
    for name, found in given.items():
        flat = [each for game in found for row in game for each in row] if curves[name] else found
        known = [value for value in flat if value is not None]
        for value in known:
            if not isinstance(value, Real | np.bool_) or math.isinf(value):
                raise TypeError(
                    f"The measure {name} must give one finite number, True, False or None, "
                    f"not {brief(value)}."
                )
        is_share = all(isinstance(value, bool | np.bool_) for value in known)
        readings[name] = Readings(sample.clusters, np.array(found, dtype=float), is_share)
    return readings


def _curve(function: Callable[..., Any], match: Match) -> list[list[Any]]:
    steps = charts.turn_steps(match.states)
    states = [match.states[steps[round(stage * (len(steps) - 1))]] for stage in _STAGES]
    return [[function(state, seat) for seat in range(match.game.players)] for state in states]


def measure(sample: Sample, functions: Functions) -> Analysis:
    if not functions:
        raise TypeError("Name a measure, as in study.measure(moves=lambda m: len(m.moves)).")
    rows: list[dict[str, Any]] = []
    facts, panels = [], dict[str, Panel]()
    for name, readings in read(sample, functions).items():
        if np.isnan(readings.values).all():
            raise ValueError(f"The measure {name} gave no number in any game. Does it return one?")
        if readings.values.ndim == 1:
            found, fact, panels[name] = _of_matches(name, readings)
        else:
            found, fact, panels[name] = _of_seats(name, readings, sample.wins > 0)
        rows += found
        facts.append(f"{quoted(name)} {fact}")
    finding = f"{sample.opening}, {'; '.join(facts)}.{sample.who_played.caveat}"
    return Analysis(DataFrame(rows), finding, panels, (6.2, 3.8))


def _columns(interval: Interval, name: str = "") -> dict[str, float]:
    names = (name, f"{name}_low", f"{name}_high") if name else ("value", "low", "high")
    return dict(zip(names, interval, strict=True))


def _of_matches(name: str, readings: Readings) -> tuple[list[dict[str, Any]], str, Panel]:
    mean, known = readings.mean().interval(), readings.values[~np.isnan(readings.values)]
    fact = f"{'is true in' if readings.is_share else 'averages'} {with_range(mean, readings.style)}"
    if len(known) < len(readings.values):
        fact += f", counting the {counted(len(known), 'game')} in which it has a value"
    label = "0 for false, 1 for true" if readings.is_share else "Value in one game"
    return [{"measure": name, **_columns(mean)}], fact, Histogram(shorten(name), label, known)


def _of_seats(name: str, readings: Readings, won: Array) -> tuple[list[dict[str, Any]], str, Panel]:
    rows, gaps = [], {}
    curves: dict[str, list[Interval]] = {"Winners": [], "The rest": []}
    for at, stage in enumerate(_STAGES):
        winners, rest = readings.mean(at, won), readings.mean(at, ~won)
        gap = winners - rest
        row = {"measure": name, **_columns(readings.mean(at).interval()), "stage": stage}
        row |= _columns(winners.interval(), "winners") | _columns(rest.interval(), "rest")
        row |= _columns(gap.interval(len(_STAGES)), "gap") | {"clear": gap.is_clear(len(_STAGES))}
        rows.append(row)
        curves["Winners"].append(winners.interval())
        curves["The rest"].append(rest.interval())
        if row["clear"]:
            gaps[stage] = row
    style = readings.style
    fact = f"goes from {style(rows[0]['value'])} to {style(rows[-1]['value'])}"
    if won.all() or not won.any():
        curves = {"All seats": [(row["value"], row["low"], row["high"]) for row in rows]}
    elif not gaps:
        fact += ", and the data cannot tell the winners from the rest"
    else:
        widest = max(gaps.values(), key=lambda row: abs(row["gap"]))
        fact += (
            f", the winners first differ clearly from the rest at {percent(min(gaps))} of the "
            f"game, and they differ most at {percent(widest['stage'])}, "
            f"with {style(widest['winners'])} against {style(widest['rest'])}"
        )
    return rows, fact, partial(_plot_curves, name, curves, readings.is_share)


def _plot_curves(name: str, curves: dict[str, list[Interval]], is_share: bool, ax: Axes) -> None:
    lines = [plot_band(ax, _STAGES, curve, at) for at, curve in enumerate(curves.values())]
    charts.label_axes(ax, shorten(name), "Share of the game played", "Mean, with 95% band")
    charts.percent_ticks(ax.xaxis)
    if is_share:
        charts.percent_ticks(ax.yaxis)
    charts.legend(ax, lines, list(curves))
