"""What does this rule do? Variants of a game, on the same seeds."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..core import Game, brief, check_seed, counted
from ..core.expansions import RULE, names_of, parts_of
from ..core.game import with_value
from ..scene.themes import seat_colour
from . import charts
from .arguments import MIN_SEEDS, Bots, check_count, game_only, named_bots
from .default_bot import default_bots
from .measures import Functions, check_functions, read
from .plots import Analysis, ForestPlot, error_bars, height_for
from .runner import Schedule, first_seed
from .sample import Sample, WhoPlayed
from .stats import DIGITS, Array, Estimate, measured_from, misses
from .study import Study, play_paired
from .wording import (
    Interval,
    listed,
    number,
    percent,
    percent_change,
    quoted,
    shorten,
    signed,
    with_range,
)
from .workers import attach

_COLUMNS = ("measure", "value", "low", "high", "change", "change_low", "change_high", "clear")
_MAX_VARIANTS, _MAX_EFFECTS = 50, 3
# With a longer one, the variants are numbered.
MAX_NAME, _MAX_VALUE_NAME = 40, 30
_TITLES = {"score": "Mean score", "wins": "Wins", "margin": "Winning margin", "turns": "Turns"}
_PHRASES = {"score": "the mean score", "margin": "the winning margin", "turns": "the length"}


@dataclass(eq=False, repr=False)
class Comparison(Analysis):
    #: Each variant's games, by its name.
    studies: dict[str, Study] = field(default_factory=dict)


class Settings(NamedTuple):
    """The values of a rule that are tried."""

    rule: str
    values: list[Any]
    #: The game with each value, by a name such as `goal=30`.
    games: dict[str, Game]
    #: Where each stands on a plot's axis: its number, or else a label.
    places: list[Any]


def compare(
    variants: Mapping[str, Game] | Sequence[Game],
    bots: Bots | None = None,
    games: int = 500,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
    **measures: Callable[..., Any],
) -> Comparison:
    """Play each variant on the same seeds, and measure how it differs from the first.

    `variants` is a list of games, or a dict from names to games. `measures` are your own, as
    `study.measure` takes them.
    """
    seed = check_seed(seed)
    _check_measures(measures)
    named = _named(variants)
    schedules = schedules_of(next(iter(named.values())), named, bots, games, seed, jobs, progress)
    studies = play_paired(schedules, games, seed, jobs, progress)
    return comparison(studies, who_plays(studies), measures)


def comparison(studies: dict[str, Study], who_played: WhoPlayed, own: Functions) -> Comparison:
    """How variants differ from the first. Each has games on the same seeds, in the same order."""
    changes = _Changes(studies, 0, own)
    panels = {panel: _changes_plot(changes, panel) for panel in changes.panels}
    rows = max(len(plot.names) for plot in panels.values())
    size = (5.8, height_for(rows, each=0.35, minimum=2.8))
    finding = _finding(changes, who_played, _differences(changes))
    return Comparison(changes.table("variant", changes.names), finding, panels, size, studies)


def sweep(
    game: Game,
    rule: str,
    values: Iterable[Any],
    bots: Bots | None = None,
    games: int = 300,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
    **measures: Callable[..., Any],
) -> Comparison:
    """Try each value of one rule, or of a piece, as in `"cards.Dragon.cost"`, on the same seeds.

    Changes are measured from the game's own value if it is among them, and else from the first.
    `measures` are your own, as `study.measure` takes them.
    """
    _check_measures(measures)
    settings, seed = settings_of(game, rule, values), check_seed(seed)
    variants = list(settings.games.values())
    schedules = schedules_of(game, settings.games, bots, games, seed, jobs, progress)
    studies = play_paired(schedules, games, seed, jobs, progress)
    changes = _Changes(studies, variants.index(game) if game in variants else 0, measures)
    panels = {panel: partial(_plot_sweep, settings, changes, panel) for panel in changes.panels}
    finding = _finding(changes, who_plays(studies), _trend(changes))
    table = changes.table("setting", settings.values)
    return Comparison(table, finding, panels, (5.8, 3.6), studies)


def settings_of(game: Game, rule: str, values: Iterable[Any]) -> Settings:
    """The game with each value of one rule."""
    game = game_only(game)
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"values is a list of values for {rule}, not {brief(values)}.")
    given = islice(values, _MAX_VARIANTS + 1)
    # NumPy's numbers would bring their type's name into the labels.
    tried = [value.item() if isinstance(value, np.generic) else value for value in given]
    _check_variant_count(len(tried))
    variants = [with_value(game, rule, value) for value in tried]
    for index, variant in enumerate(variants):
        if variant in variants[:index]:
            raise ValueError(f"values holds {brief(tried[index])} twice.")
    labels = [_label(variant, rule, value) for variant, value in zip(variants, tried, strict=True)]
    if max(map(len, labels)) > _MAX_VALUE_NAME or len(set(labels)) < len(labels):
        labels = [f"values[{index}]" for index in range(len(tried))]
    named = {f"{rule}={label}": variant for label, variant in zip(labels, variants, strict=True)}
    places = tried if all(type(value) in (int, float) for value in tried) else labels
    return Settings(rule, tried, named, places)


def _label(game: Game, rule: str, value: object) -> str:
    """A rule's value, as the name of a variant shows it."""
    if rule != RULE or not game._part_kinds:
        return repr(value)
    names = names_of(parts := parts_of(game))
    return names if len(names) <= _MAX_VALUE_NAME else counted(len(parts), "part")


def _check_measures(functions: Functions) -> None:
    check_functions(functions)
    if taken := [name for name in functions if name in _TITLES]:
        raise ValueError(f"Every comparison measures {taken[0]}. Give your measure another name.")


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
        names = [
            ", ".join(f"{r}={_label(game, r, getattr(game, r))}" for r in varied) for game in games
        ]
    if len(set(names)) < len(names) or max(map(len, names)) > MAX_NAME:
        names = [f"variant {index}" for index in range(len(games))]
    return dict(zip(names, games, strict=True))


def schedules_of(
    game: Game,
    variants: dict[str, Game],
    bots: Bots | None,
    games: int,
    seed: int,
    jobs: int | None,
    progress: bool,
) -> dict[str, Schedule]:
    """With no `bots`, the default bot of `game` plays, as adapted to each variant."""
    seated: Sequence[Bots]
    if bots is None:
        games = check_count("games", games, MIN_SEEDS)
        seated = default_bots(game, list(variants.values()), games, jobs, progress)
    else:
        seated = [bots] * len(variants)
    return {
        name: Schedule(variant, named_bots(each, variant.players), first_seed(seed))
        for (name, variant), each in zip(variants.items(), seated, strict=True)
    }


def who_plays(studies: dict[str, Study]) -> WhoPlayed:
    """The players of the first variant that leaves something to warn of, or else of the last."""
    for name, study in studies.items():
        found = Sample(study).who_played
        if found.caveat:
            where = f"with {shorten(name, MAX_NAME)}, "
            return found._replace(doubt=found.doubt and where + found.doubt)
    return found


# What is measured in each variant, and how it changes from one to another.


class Measure(NamedTuple):
    panel: str
    name: str
    #: Whose wins these are.
    who: str = ""
    seat: int | None = None
    #: Whether it is a designer's own measure of how often something is true.
    is_own_share: bool = False

    @property
    def is_share(self) -> bool:
        return self.is_own_share or self.panel == "wins"

    @property
    def title(self) -> str:
        return _TITLES.get(self.panel) or shorten(self.panel)

    @classmethod
    def of_seat(cls, seat: int) -> "Measure":
        return cls("wins", f"seat {seat} wins", f"Seat {seat}", seat)


def _measure(samples: list[Sample]) -> dict[Measure, list[Estimate]]:
    """For each measure, its estimate in each variant."""
    found = {Measure("score", "score"): [s.clusters.mean(s.scores) for s in samples]}
    if any(sample.is_contest for sample in samples):
        for seat in range(min(sample.players for sample in samples)):
            found[Measure.of_seat(seat)] = [s.clusters.share(s.wins[:, seat]) for s in samples]
        bots = list(dict.fromkeys(samples[0].bots[0]))
        for bot in bots if len(bots) > 1 else ():
            shares = [s.clusters.share(s.wins, s.bots == bot) for s in samples]
            found[Measure("wins", f"{bot} wins", bot)] = shares
        found[Measure("margin", "margin")] = [s.clusters.mean(s.margins) for s in samples]
    elif any(s.teams.count < s.players or not s.wins.all() for s in samples):
        won = [s.clusters.share(s.wins.any(axis=1)) for s in samples]
        found[Measure("wins", "games won", "Games won")] = won
    found[Measure("turns", "turns")] = [s.clusters.mean(s.turns) for s in samples]
    return found


def _measure_own(samples: list[Sample], functions: Functions) -> dict[Measure, list[Estimate]]:
    """A curve counts as its mean over the game and the seats."""
    variants, found = [read(sample, functions) for sample in samples], {}
    for name in functions:
        is_share = all(readings[name].is_share for readings in variants)
        found[Measure(name, name, is_own_share=is_share)] = [each[name].mean() for each in variants]
    return found


class _Changes:
    """How each variant differs from the one at the place `base`."""

    def __init__(self, studies: dict[str, Study], base: int, own: Functions) -> None:
        self.studies, self.names, self.base = studies, list(studies), base
        self.samples = [Sample(study) for study in studies.values()]
        try:
            self.estimates = _measure_own(self.samples, own) | _measure(self.samples)
        except Exception as error:
            attach(error, "studies", studies, len(self.samples[0]), "seed")
            raise
        self.panels = list(dict.fromkeys(measure.panel for measure in self.estimates))
        self.tests = len(self.estimates) * (len(studies) - 1)

    def of(self, measure: Measure, variant: int) -> Estimate:
        return self.estimates[measure][variant] - self.estimates[measure][self.base]

    def interval(self, measure: Measure, variant: int) -> Interval:
        if variant == self.base:
            return 0.0, 0.0, 0.0
        return self.of(measure, variant).interval(self.tests)

    def clear(self, variant: int) -> list[Measure]:
        return [measure for measure in self.estimates if misses(self.interval(measure, variant))]

    def table(self, column: str, keys: Sequence[Any]) -> DataFrame:
        rows = []
        for at, key in enumerate(keys):
            for measure, estimates in self.estimates.items():
                change = self.interval(measure, at)
                rows.append((key, measure.name, *estimates[at].interval(), *change, misses(change)))
        return DataFrame(rows, columns=[column, *_COLUMNS])


def _changes_plot(changes: _Changes, panel: str) -> ForestPlot:
    names, measures = changes.names, [each for each in changes.estimates if each.panel == panel]
    rows = [(measure, index) for index in range(1, len(names)) for measure in measures]
    labels = [
        ", ".join(filter(None, [names[i] if len(names) > 2 or not m.who else "", m.who]))
        for m, i in rows
    ]
    start = changes.estimates[measures[0]][0].value
    shares = measures[0].is_share
    return ForestPlot(
        measures[0].title,
        f"Change from {shorten(names[0])}\n"
        + ("(in percentage points)" if shares else f"(which gives {number(start)})"),
        labels,
        [changes.interval(*row) for row in rows],
        percent_change if shares else signed,
        0,
        colours=[_colour(measure) for measure, _ in rows],
    )


def _colour(measure: Measure) -> str:
    if measure.seat is not None:
        return seat_colour(measure.seat)
    return charts.MUTED if measure.who else charts.MAIN


def _plot_sweep(settings: Settings, changes: _Changes, panel: str, ax: Axes) -> None:
    """The interval of a clear change misses the dotted line of the base."""
    intervals = {}
    for measure, estimates in changes.estimates.items():
        if measure.panel == panel:
            start = estimates[changes.base]
            intervals[measure] = [measured_from(start, each, changes.tests) for each in estimates]
            ax.axhline(start.value, color=charts.paint(ax, _colour(measure)), linestyle=":", lw=1)
    plot_along(settings.places, intervals, [sample.even for sample in changes.samples], ax)
    base = shorten(settings.places[changes.base], 12)
    label = f"{settings.rule}\n(95% intervals of the change from {base})"
    charts.label_axes(ax, next(iter(intervals)).title, label)


def plot_along(
    places: list[Any], intervals: dict[Measure, list[Interval]], evens: list[float], ax: Axes
) -> Array:
    """Some measures of one panel, against the values of a rule. Returns where each value is."""
    measures = list(intervals)
    numeric = not isinstance(places[0], str)
    x = np.array(places if numeric else range(len(places)), dtype=float)
    order, handles = np.argsort(x), list[Any]()
    for index, measure in enumerate(measures):
        values, arms = error_bars([intervals[measure][at] for at in order])
        # Side by side, so that one interval does not hide another.
        aside = (index - (len(measures) - 1) / 2) * np.ptp(x) / 60
        style = charts.marker(index) + "-" * numeric
        paint = charts.paint(ax, _colour(measure))
        handles.append(ax.errorbar(x[order] + aside, values, arms, fmt=style, color=paint, lw=2))
    names = [measure.who for measure in measures]
    if any(measure.seat is not None for measure in measures):
        # An even share depends on the number of seats, which may be the rule that varies.
        muted, shares = charts.paint(ax, charts.MUTED), np.array(evens)[order]
        if np.allclose(shares, shares[0]):
            handles.append(ax.axhline(shares[0], color=muted, linestyle="--", zorder=1))
        else:
            handles += ax.plot(x[order], shares, color=muted, linestyle="--", zorder=1)
        names.append("even")
    if not numeric:
        slant = {"rotation": 25, "ha": "right"} if sum(map(len, places)) > 28 else {}
        charts.name_ticks(ax.xaxis, places, 20, **slant)
        ax.margins(x=0.15)
    elif len(x) <= 6 and np.diff(x[order]).min() >= np.ptp(x) / 6:
        ax.set_xticks(x)
    elif (x == x.round()).all():
        charts.whole_ticks(ax.xaxis)
    if measures[0].is_share:
        charts.percent_ticks(ax.yaxis)
    if len(names) > 1:
        charts.legend(ax, handles, names)
    return x


def _finding(changes: _Changes, who_played: WhoPlayed, found: str) -> str:
    studies = changes.studies
    first, *others = (study._games for study in studies.values())
    if all(games == first for games in others) and not any(map(changes.clear, range(len(studies)))):
        found = f"every game went exactly alike in all {len(studies)} variants."
    return f"On the same {len(first):,} seeds, played by {who_played}, {found}{who_played.caveat}"


def _differences(changes: _Changes, only: str = "") -> str:
    """How the variants differ from the base, in all panels or `only` in one."""
    names, base = [shorten(name, MAX_NAME) for name in changes.names], changes.base
    clarities = [
        {m: changes.of(m, at).clarity for m in changes.clear(at) if only in ("", m.panel)}
        for at in range(len(names))
    ]
    if not any(clarities):
        rivals = listed(names[:base] + names[base + 1 :], link="or")
        panels = listed(changes.panels, 4, "or")
        return f"the data cannot tell {rivals} from {names[base]} in {panels}."
    clearest = max(range(len(names)), key=lambda at: sum(c**2 for c in clarities[at].values()))
    clarity, effects = clarities[clearest], []
    for _, measures in groupby(clarity, lambda measure: measure.panel):
        # One seat's gain is the others' loss, so each panel speaks once.
        told = max(measures, key=lambda measure: round(clarity[measure], DIGITS))
        effects.append(_effect(told, changes.interval(told, clearest)))
    which = " differs most clearly, and" if len(names) > 2 else ""
    return (
        f"{names[clearest]}{which} changes {listed(effects[:_MAX_EFFECTS])}, against {names[base]}."
    )


def _trend(changes: _Changes) -> str:
    """What a sweep shows. If the rule moves wins between the seats, the fairest value leads."""
    samples = changes.samples
    moves_wins = any(m.seat is not None for at in range(len(samples)) for m in changes.clear(at))
    if not moves_wins or len({sample.players for sample in samples}) > 1:
        return _differences(changes)
    fairest = np.argmin([np.abs(each.wins.mean(axis=0) - each.even).max() for each in samples])
    wins = samples[fairest].seat_wins()
    seat = max(range(len(wins)), key=lambda seat: wins[seat][0])
    still = "still " if misses(wins[seat], samples[fairest].even) else ""
    return (
        f"the seats are closest to even at {shorten(changes.names[fairest], MAX_NAME)}, where seat "
        f"{seat} {still}wins {with_range(wins[seat], percent)}; {_differences(changes, 'wins')}"
    )


def _effect(measure: Measure, change: Interval) -> str:
    what = _PHRASES.get(measure.panel) or quoted(measure.name)
    if measure.who:
        what = measure.name.replace(" wins", "’s wins")
    if measure.is_share:
        return f"{what} by {with_range(change, percent_change, 'percentage points')}"
    unit = "turns" if measure.panel == "turns" else ""
    return f"{what} by {with_range(change, signed, unit)}"
