"""What does this rule do? Variants of a game, on the same seeds."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ...core import Game, brief, check_seed, unknown
from ...core.errors import UnknownRule
from ..arguments import Bots, game_only, seated_bots
from ..plotting import charts
from ..plotting.plots import ForestPlot, error_bars, height_for
from ..plotting.report import Analysis, Panel
from ..questions.sample import Sample
from ..running.outcomes import PlayedGames
from ..running.schedules import Schedule, first_seed
from ..stats import Estimate
from ..studies.simulation import play_paired
from ..studies.study import Study, as_study
from ..wording import Interval, allowing, listed, number, percent_change, signed, with_range

_MAX_VARIANTS = 50
# With a longer one, the variants are numbered.
_MAX_NAME, _MAX_VALUE_NAME = 40, 30
_COLUMNS = ("measure", "value", "low", "high", "change", "change_low", "change_high", "clear")
_TITLES = {"score": "Mean score", "wins": "Wins", "margin": "Winning margin", "turns": "Turns"}
_PHRASES = {"score": "the mean score", "margin": "the winning margin", "turns": "the length"}


@dataclass(eq=False, repr=False)
class Comparison(Analysis):
    #: Each variant's games, by its name.
    studies: dict[str, Study] = field(default_factory=dict)


class _Measure(NamedTuple):
    panel: str
    name: str
    #: Whose wins these are.
    who: str = ""
    seat: int | None = None


#: For each measure, its estimate in each variant.
_Estimates = dict[_Measure, list[Estimate]]


def compare(
    variants: Mapping[str, Game] | Sequence[Game],
    bots: Bots = "greedy",
    games: int = 500,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Comparison:
    """Play each variant on the same seeds, and measure how it differs from the first.

    `variants` is a list of games, or a dict from names to games.
    """
    played = _play(_named(variants), bots, games, check_seed(seed), jobs, progress)
    names, found = list(played), _measure(played)
    panels = {panel: _changes_plot(panel, names, found) for panel in _panels_of(found)}
    rows = max(len(plot.names) for plot in panels.values())
    size = (5.8, height_for(rows, each=0.35, minimum=2.8))
    table, studies = _table("variant", names, found, 0), _studies(played)
    return Comparison(table, _finding(played, found, 0), panels, size, studies)


def sweep(
    game: Game,
    rule: str,
    values: Iterable[Any],
    bots: Bots = "greedy",
    games: int = 300,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Comparison:
    """Try each value of one rule on the same seeds.

    Changes are measured from the game's own value if it is among them, and else from the first.
    """
    game = game_only(game)
    rules = [field.name for field in dataclasses.fields(game) if field.init]
    if rule not in rules:
        raise UnknownRule(unknown("rule", rule, rules))
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"values is a list of values for {rule}, not {brief(values)}.")
    given = islice(values, _MAX_VARIANTS + 1)
    # NumPy's numbers would bring their type's name into the labels.
    tried = [value.item() if isinstance(value, np.generic) else value for value in given]
    _check_variant_count(len(tried))
    variants = [dataclasses.replace(game, **{rule: value}) for value in tried]
    for index, variant in enumerate(variants):
        if variant in variants[:index]:
            raise ValueError(f"values holds {brief(tried[index])} twice.")
    labels = [repr(value) for value in tried]
    if max(map(len, labels)) > _MAX_VALUE_NAME or len(set(labels)) < len(labels):
        labels = [f"values[{index}]" for index in range(len(tried))]
    named = {f"{rule}={label}": variant for label, variant in zip(labels, variants, strict=True)}
    played = _play(named, bots, games, check_seed(seed), jobs, progress)
    found, base = _measure(played), variants.index(game) if game in variants else 0
    places = tried if all(type(value) in (int, float) for value in tried) else labels
    panels: dict[str, Panel] = {
        panel: partial(_plot_sweep, panel, rule, places, found) for panel in _panels_of(found)
    }
    table = _table("setting", tried, found, base)
    return Comparison(table, _finding(played, found, base), panels, (5.8, 3.4), _studies(played))


def _check_variant_count(count: int) -> None:
    if not 2 <= count <= _MAX_VARIANTS:
        given = "more" if count > _MAX_VARIANTS else count
        raise ValueError(f"A comparison takes 2 to {_MAX_VARIANTS} variants, not {given}.")


def _named(variants: Any) -> dict[str, Game]:
    """The variants by name. Those of a list are named by the rules in which they differ."""
    if isinstance(variants, str) or not isinstance(variants, Mapping | Sequence):
        raise TypeError(
            "variants is a list of games, as in bw.compare([game, variant]), "
            f"or a dict from names to games, not {brief(variants)}."
        )
    _check_variant_count(len(variants))
    if isinstance(variants, Mapping):
        return {str(name): game_only(game) for name, game in variants.items()}
    games = [game_only(game) for game in variants]
    if len({type(game) for game in games}) > 1:
        names = [type(game).__name__ for game in games]
    else:
        rules = [field.name for field in dataclasses.fields(games[0])]
        varied = [r for r in rules if any(getattr(g, r) != getattr(games[0], r) for g in games)]
        names = [", ".join(f"{r}={getattr(game, r)!r}" for r in varied) for game in games]
    if len(set(names)) < len(names) or max(map(len, names)) > _MAX_NAME:
        names = [f"variant {index}" for index in range(len(games))]
    return dict(zip(names, games, strict=True))


def _play(
    named: dict[str, Game], bots: Bots, games: int, seed: int, jobs: int | None, progress: bool
) -> dict[str, PlayedGames]:
    start = first_seed(seed)
    schedules = [Schedule(game, seated_bots(bots, game.players), start) for game in named.values()]
    return dict(zip(named, play_paired(schedules, games, seed, jobs, progress), strict=True))


def _studies(played: dict[str, PlayedGames]) -> dict[str, Study]:
    return {name: as_study(games) for name, games in played.items()}


def _measure(played: dict[str, PlayedGames]) -> _Estimates:
    samples = [Sample(games) for games in played.values()]
    found = {_Measure("score", "score"): [s.clusters.mean(s.scores) for s in samples]}
    if any(sample.is_contest for sample in samples):
        for seat in range(min(sample.players for sample in samples)):
            measure = _Measure("wins", f"seat {seat} wins", f"Seat {seat}", seat)
            found[measure] = [s.clusters.mean(s.wins[:, seat]) for s in samples]
        bots = list(dict.fromkeys(samples[0].bots[0]))
        for bot in bots if len(bots) > 1 else ():
            shares = [s.clusters.mean(s.wins, s.bots == bot) for s in samples]
            found[_Measure("wins", f"{bot} wins", bot)] = shares
        found[_Measure("margin", "margin")] = [s.clusters.mean(s.margins) for s in samples]
    elif not all(sample.wins.all() for sample in samples):
        won = [s.clusters.mean(s.wins.any(axis=1)) for s in samples]
        found[_Measure("wins", "games won", "Games won")] = won
    found[_Measure("turns", "turns")] = [s.clusters.mean(s.turns) for s in samples]
    return found


def _panels_of(found: _Estimates) -> list[str]:
    return list(dict.fromkeys(measure.panel for measure in found))


def _interval(measure: _Measure, estimate: Estimate) -> Interval:
    return estimate.wilson_interval if measure.who else estimate.t_interval


def _tests(found: _Estimates) -> int:
    return sum(len(estimates) - 1 for estimates in found.values())


def _table(column: str, keys: Sequence[Any], found: _Estimates, base: int) -> DataFrame:
    rows = []
    for index, key in enumerate(keys):
        for measure, estimates in found.items():
            change = estimates[index] - estimates[base]
            interval, clear = _interval(measure, estimates[index]), change.is_clear(_tests(found))
            rows.append((key, measure.name, *interval, *change.t_interval, clear))
    return DataFrame(rows, columns=[column, *_COLUMNS])


def _finding(played: dict[str, PlayedGames], found: _Estimates, base: int) -> str:
    names = list(played)
    first, *others = (games.outcomes for games in played.values())
    seeds = f"the same {len(first):,} seeds"
    if all(outcomes == first for outcomes in others):
        return f"On {seeds}, every game went exactly alike in all {len(names)} variants."
    clear = [
        {
            measure: change
            for measure, estimates in found.items()
            if (change := estimates[index] - estimates[base]).is_clear(_tests(found))
        }
        for index in range(len(names))
    ]
    if not any(clear):
        rivals = listed([name for name in names if name != names[base]])
        return (
            f"On {seeds}, the data cannot tell {rivals} from {names[base]} "
            f"in {listed(_panels_of(found), 4)}{allowing(_tests(found))}."
        )
    clearest = np.argmax([sum(change.z**2 for change in changes.values()) for changes in clear])
    effects = listed([_effect(measure, change) for measure, change in clear[clearest].items()])
    which = " differs most clearly, and" if len(names) > 2 else ""
    return f"Against {names[base]} on {seeds}, {names[clearest]}{which} changes {effects}."


def _effect(measure: _Measure, change: Estimate) -> str:
    if measure.who:
        what = measure.name.replace(" wins", "’s wins")
        return f"{what} by {with_range(change.t_interval, percent_change, 'percentage points')}"
    unit = "turns" if measure.panel == "turns" else ""
    return f"{_PHRASES[measure.panel]} by {with_range(change.t_interval, signed, unit)}"


def _changes_plot(panel: str, names: list[str], found: _Estimates) -> ForestPlot:
    measures = [measure for measure in found if measure.panel == panel]
    rows = [(measure, index) for index in range(1, len(names)) for measure in measures]
    labels = [
        ", ".join(filter(None, [names[i] if len(names) > 2 or not m.who else "", m.who]))
        for m, i in rows
    ]
    start = found[measures[0]][0].value
    shares = panel == "wins"
    return ForestPlot(
        _TITLES[panel],
        f"Change from {charts.shorten(names[0])}\n"
        + ("(in percentage points)" if shares else f"(which gives {number(start)})"),
        labels,
        [(found[measure][index] - found[measure][0]).t_interval for measure, index in rows],
        percent_change if shares else signed,
        0,
        colours=[_colour(measure) for measure, _ in rows],
    )


def _colour(measure: _Measure) -> str:
    if measure.seat is not None:
        return charts.colour_of_seat(measure.seat)
    return charts.MUTED if measure.who else charts.MAIN


def _plot_sweep(panel: str, rule: str, places: list[Any], found: _Estimates, ax: Axes) -> None:
    measures = [measure for measure in found if measure.panel == panel]
    numeric = not isinstance(places[0], str)
    x = np.array(places if numeric else range(len(places)), dtype=float)
    order, handles = np.argsort(x), []
    for index, measure in enumerate(measures):
        values, arms = error_bars([_interval(measure, found[measure][at]) for at in order])
        # Side by side, so that one interval does not hide another.
        aside = (index - (len(measures) - 1) / 2) * np.ptp(x) / 60
        style = charts.marker(index) + "-" * numeric
        handles.append(
            ax.errorbar(x[order] + aside, values, arms, fmt=style, color=_colour(measure), lw=2)
        )
    charts.label_axes(ax, _TITLES[panel], rule)
    if not numeric:
        slant = {"rotation": 25, "ha": "right"} if sum(map(len, places)) > 28 else {}
        charts.name_ticks(ax.xaxis, places, 20, **slant)
        ax.margins(x=0.15)
    elif len(x) <= 6 and np.diff(x[order]).min() >= np.ptp(x) / 6:
        ax.set_xticks(x)
    elif (x == x.round()).all():
        charts.whole_ticks(ax.xaxis)
    if panel == "wins":
        charts.percent_ticks(ax.yaxis)
    if len(measures) > 1:
        charts.legend(ax, handles, [measure.who for measure in measures])
