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

from ..core import Game, brief, check_seed, unknown
from ..core.errors import UnknownRule
from ..scene.themes import seat_colour
from . import charts
from .arguments import Bots, game_only, named_bots
from .fairness import seat_wins
from .plots import Analysis, ForestPlot, Panel, error_bars, height_for
from .runner import Schedule, first_seed
from .sample import Sample, WhoPlayed
from .stats import DIGITS, Estimate, measured_from, misses
from .study import Study, play_paired
from .wording import Interval, listed, number, percent, percent_change, shorten, signed, with_range

# What is measured in each variant of a game, and how it changes from one to another.

_COLUMNS = ("measure", "value", "low", "high", "change", "change_low", "change_high", "clear")


class Measure(NamedTuple):
    panel: str
    name: str
    #: Whose wins these are.
    who: str = ""
    seat: int | None = None


#: For each measure, its estimate in each variant.
Estimates = dict[Measure, list[Estimate]]


def measure_all(played: dict[str, Study]) -> Estimates:
    samples = [Sample(games) for games in played.values()]
    found = {Measure("score", "score"): [s.clusters.mean(s.scores) for s in samples]}
    if any(sample.is_contest for sample in samples):
        for seat in range(min(sample.players for sample in samples)):
            measure = Measure("wins", f"seat {seat} wins", f"Seat {seat}", seat)
            found[measure] = [s.clusters.share(s.wins[:, seat]) for s in samples]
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


def panels_of(found: Iterable[Measure]) -> list[str]:
    return list(dict.fromkeys(measure.panel for measure in found))


def count_tests(found: Estimates) -> int:
    return sum(len(estimates) - 1 for estimates in found.values())


def table_of(column: str, keys: Sequence[Any], found: Estimates, base: int) -> DataFrame:
    rows = []
    for index, key in enumerate(keys):
        for measure, estimates in found.items():
            change = estimates[index] - estimates[base]
            tested = (0.0, 0.0, 0.0) if index == base else change.interval(count_tests(found))
            rows.append((key, measure.name, *estimates[index].interval(), *tested, misses(tested)))
    return DataFrame(rows, columns=[column, *_COLUMNS])


def clear_changes(found: Estimates, index: int, base: int) -> dict[Measure, Estimate]:
    changes = {measure: estimates[index] - estimates[base] for measure, estimates in found.items()}
    return {measure: each for measure, each in changes.items() if each.is_clear(count_tests(found))}


_MAX_VARIANTS = 50
# With a longer one, the variants are numbered.
_MAX_NAME, _MAX_VALUE_NAME = 40, 30
_TITLES = {"score": "Mean score", "wins": "Wins", "margin": "Winning margin", "turns": "Turns"}


@dataclass(eq=False, repr=False)
class Comparison(Analysis):
    #: Each variant's games, by its name.
    studies: dict[str, Study] = field(default_factory=dict)


class Settings(NamedTuple):
    """The values of a rule that are tried."""

    values: list[Any]
    #: The game with each value, by a name such as `goal=30`.
    games: dict[str, Game]
    #: Where each stands on a plot's axis: its number, or else a label.
    places: list[Any]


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
    return comparison(*_play(_named(variants), bots, games, check_seed(seed), jobs, progress))


def comparison(played: dict[str, Study], who_played: WhoPlayed) -> Comparison:
    """How variants differ from the first. Each has games on the same seeds, in the same order."""
    names, found = list(played), measure_all(played)
    panels = {panel: _changes_plot(panel, names, found) for panel in panels_of(found)}
    rows = max(len(plot.names) for plot in panels.values())
    size = (5.8, height_for(rows, each=0.35, minimum=2.8))
    finding = finding_of(played, who_played, differences(names, found, 0))
    return Comparison(table_of("variant", names, found, 0), finding, panels, size, played)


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
    tried, named, places = settings_of(game, rule, values)
    variants = list(named.values())
    played, who_played = _play(named, bots, games, check_seed(seed), jobs, progress)
    found, base = measure_all(played), variants.index(game) if game in variants else 0
    samples = {name: Sample(games) for name, games in played.items()}
    evens = [sample.even for sample in samples.values()]
    panels: dict[str, Panel] = {
        panel: partial(_plot_changes_along, panel, rule, places, found, evens, base)
        for panel in panels_of(found)
    }
    finding = finding_of(played, who_played, trend(samples, found, base))
    table = table_of("setting", tried, found, base)
    return Comparison(table, finding, panels, (5.8, 3.6), played)


def settings_of(game: Game, rule: str, values: Iterable[Any]) -> Settings:
    """The game with each value of one rule."""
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
    places = tried if all(type(value) in (int, float) for value in tried) else labels
    return Settings(tried, named, places)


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
) -> tuple[dict[str, Study], WhoPlayed]:
    schedules = {
        name: Schedule(game, named_bots(bots, game.players), first_seed(seed))
        for name, game in named.items()
    }
    played = play_paired(schedules, games, seed, jobs, progress)
    who_played = [WhoPlayed.of(each.game.start(0), each.bots) for each in schedules.values()]
    # The variants may be games of different classes, of which only some give an estimate.
    return played, max(who_played, key=lambda each: (each.saw_secrets, each.unguided))


def _changes_plot(panel: str, names: list[str], found: Estimates) -> ForestPlot:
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
        f"Change from {shorten(names[0])}\n"
        + ("(in percentage points)" if shares else f"(which gives {number(start)})"),
        labels,
        [
            (found[measure][index] - found[measure][0]).interval(count_tests(found))
            for measure, index in rows
        ],
        percent_change if shares else signed,
        0,
        colours=[_colour(measure) for measure, _ in rows],
    )


def _colour(measure: Measure) -> str:
    if measure.seat is not None:
        return seat_colour(measure.seat)
    return charts.MUTED if measure.who else charts.MAIN


def _plot_changes_along(
    panel: str,
    rule: str,
    places: list[Any],
    found: Estimates,
    evens: list[float],
    base: int,
    ax: Axes,
) -> None:
    """A sweep's panel. The interval of a clear change misses the dotted line of the base."""
    intervals = {}
    for measure, estimates in found.items():
        if measure.panel == panel:
            start = estimates[base]
            intervals[measure] = [measured_from(start, e, count_tests(found)) for e in estimates]
            ax.axhline(start.value, color=charts.paint(ax, _colour(measure)), linestyle=":", lw=1)
    plot_along(places, intervals, evens, ax)
    label = f"{rule}\n(95% intervals of the change from {shorten(places[base], 12)})"
    charts.label_axes(ax, _TITLES[panel], label)


def plot_along(
    places: list[Any], intervals: dict[Measure, list[Interval]], evens: list[float], ax: Axes
) -> None:
    """Some measures of one panel, against the values of a rule."""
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
    if measures[0].panel == "wins":
        charts.percent_ticks(ax.yaxis)
    if len(names) > 1:
        charts.legend(ax, handles, names)


# The words for how variants of a game differ.

_MAX_EFFECTS = 3
_NAME_LENGTH = 40
_PHRASES = {"score": "the mean score", "margin": "the winning margin", "turns": "the length"}


def finding_of(played: dict[str, Study], who_played: WhoPlayed, found: str) -> str:
    first, *others = (games._games for games in played.values())
    if all(games == first for games in others):
        found = f"every game went exactly alike in all {len(played)} variants."
    return f"On the same {len(first):,} seeds, played by {who_played}, {found}{who_played.caveat}"


def differences(names: list[str], found: Estimates, base: int, only: str = "") -> str:
    """How the variants differ from the base, in all panels or `only` in one."""
    names = [shorten(name, _NAME_LENGTH) for name in names]
    clear = [clear_changes(found, index, base) for index in range(len(names))]
    clear = [{m: each for m, each in row.items() if only in ("", m.panel)} for row in clear]
    if not any(clear):
        rivals = listed(names[:base] + names[base + 1 :], link="or")
        return (
            f"the data cannot tell {rivals} from {names[base]} "
            f"in {listed(panels_of(found), 4, 'or')}."
        )
    clearest = max(
        range(len(names)), key=lambda at: sum(each.clarity**2 for each in clear[at].values())
    )
    changes = clear[clearest]
    # One seat's gain is the others' loss, so each panel speaks once.
    told = [
        max(
            (m for m in changes if m.panel == panel),
            key=lambda m: round(changes[m].clarity, DIGITS),
        )
        for panel in panels_of(changes)
    ][:_MAX_EFFECTS]
    effects = listed(
        [_effect(measure, changes[measure].interval(count_tests(found))) for measure in told]
    )
    which = " differs most clearly, and" if len(names) > 2 else ""
    return f"{names[clearest]}{which} changes {effects}, against {names[base]}."


def trend(samples: dict[str, Sample], found: Estimates, base: int) -> str:
    """What a sweep shows. If the rule moves wins between the seats, the fairest value leads."""
    names = list(samples)
    changed = [measure for at in range(len(names)) for measure in clear_changes(found, at, base)]
    same_seats = len({sample.players for sample in samples.values()}) == 1
    if same_seats and any(measure.seat is not None for measure in changed):
        return f"{_fairest(samples)}; {differences(names, found, base, only='wins')}"
    return differences(names, found, base)


def _fairest(samples: dict[str, Sample]) -> str:
    def farthest(name: str) -> float:
        return float(np.abs(samples[name].wins.mean(axis=0) - samples[name].even).max())

    name = min(samples, key=farthest)
    wins = seat_wins(samples[name])
    seat = max(range(len(wins)), key=lambda seat: wins[seat][0])
    still = "still " if misses(wins[seat], samples[name].even) else ""
    return (
        f"the seats are closest to even at {shorten(name, _NAME_LENGTH)}, "
        f"where seat {seat} {still}wins {with_range(wins[seat], percent)}"
    )


def _effect(measure: Measure, change: Interval) -> str:
    if measure.who:
        what = measure.name.replace(" wins", "’s wins")
        return f"{what} by {with_range(change, percent_change, 'percentage points')}"
    unit = "turns" if measure.panel == "turns" else ""
    return f"{_PHRASES[measure.panel]} by {with_range(change, signed, unit)}"
