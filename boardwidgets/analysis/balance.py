"""Which value of a rule makes the seats most even?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from pandas import DataFrame

from ..core import Game, check_seed
from . import charts
from .arguments import MIN_SEEDS, Bots, check_count, named_bots
from .fairness import seat_tests, seat_wins
from .plots import Panel
from .runner import Schedule, first_seed
from .sample import Sample, WhoPlayed
from .stats import DIGITS, Estimate, misses
from .study import Study, play_paired
from .variants import Comparison, Measure, Settings, plot_along, settings_of
from .wording import Interval, listed, percent, shorten, with_range

# A race between variants of a game: one that is clearly less even than another stops playing.
# Every test and interval allows for all the looks that the race takes at its games (Bonferroni), so
# it holds whenever a variant stops.

# Each round doubles the games. More looks would stop sooner, but widen every interval.
_MAX_LOOKS, _MIN_FIRST_ROUND = 4, 40


@dataclass(frozen=True)
class Race:
    """How a race ended. The variants are known by their names."""

    studies: dict[str, Study]
    #: Those that were not ruled out, the most even first.
    close: list[str]
    looks: int


def run_race(
    schedules: Mapping[str, Schedule], games: int, seed: int, jobs: int | None, progress: bool
) -> Race:
    """Play up to `games` seeds of each. An error carries the games so far, as `studies`."""
    totals = [games >> halvings for halvings in range(1, _MAX_LOOKS)]
    totals = [*reversed([total for total in totals if total >= _MIN_FIRST_ROUND]), games]
    close, tests = list(schedules), len(totals) * (len(schedules) - 1)
    studies: dict[str, Study] = {}
    for total in totals:
        playing = {name: schedules[name] for name in close}
        studies = play_paired(playing, total, seed, jobs, progress, studies)
        close = _still_close({name: Sample(studies[name]) for name in close}, tests)
        if studies[close[0]].interrupted:
            break
    return Race(studies, close, len(totals))


def excesses(sample: Sample) -> list[Estimate]:
    """How far each seat's share of the wins is above an even share."""
    excess = sample.wins - sample.wins.mean(axis=1, keepdims=True)
    return [sample.clusters.mean(column) for column in excess.T]


def _still_close(samples: dict[str, Sample], tests: int) -> list[str]:
    """Those that are not clearly less even than any other, on the same seeds. The best is first."""
    found = {name: excesses(sample) for name, sample in samples.items()}
    order = sorted(found, key=lambda name: max(abs(excess.value) for excess in found[name]))

    def is_behind(name: str, rival: str) -> bool:
        all_tests = tests * seat_tests(samples[name])
        return any(_is_beyond(abs(excess), found[rival], all_tests) for excess in found[name])

    return [
        name
        for place, name in enumerate(order)
        if not any(is_behind(name, rival) for rival in order[:place])
    ]


def _is_beyond(gap: Estimate, others: list[Estimate], tests: int) -> bool:
    """Whether a gap is clearly wider than each of the others, on whichever side they truly lie."""
    margins = (gap - side for other in others for side in (other, -other))
    return all(margin.value > 0 and margin.is_clear(tests) for margin in margins)


_COLUMNS = ("setting", "seat", "win", "low", "high", "games", "close")
_MAX_LISTED, _NAME_LENGTH = 5, 40


@dataclass(eq=False, repr=False)
class Balance(Comparison):
    #: The value at which the seats were most even.
    value: Any = field(kw_only=True)
    #: The values that the data cannot tell from it, with itself, in the order given.
    close: tuple[Any, ...] = field(kw_only=True)


def balance(
    game: Game,
    rule: str,
    values: Iterable[Any],
    bots: Bots = "greedy",
    games: int = 2000,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Balance:
    """Find the value of one rule at which the seats' shares of the wins are most even.

    All values play on the same seeds. The close ones play `games` of them, and any other stops as
    soon as it is clearly less even.
    """
    settings, seed = settings_of(game, rule, values), check_seed(seed)
    if any(variant.players == 1 for variant in settings.games.values()):
        raise ValueError("A game for one player has no seats to balance. Try bw.sweep.")
    schedules = {
        name: Schedule(variant, named_bots(bots, variant.players), first_seed(seed))
        for name, variant in settings.games.items()
    }
    race = run_race(schedules, check_count("games", games, MIN_SEEDS), seed, jobs, progress)
    samples = {name: Sample(played) for name, played in race.studies.items()}
    value_of, best = dict(zip(samples, settings.values, strict=True)), race.close[0]
    wins = {name: seat_wins(sample, race.looks) for name, sample in samples.items()}
    rows = [
        (value_of[name], seat, *win, len(samples[name]), name in race.close)
        for name in samples
        for seat, win in enumerate(wins[name])
    ]
    found = {
        Measure("wins", f"seat {seat} wins", f"Seat {seat}", seat): [w[seat] for w in wins.values()]
        for seat in range(min(sample.players for sample in samples.values()))
    }
    who_played = WhoPlayed.of(schedules[best].game.start(0), schedules[best].bots)
    finding = f"In {samples[best].games} played by {who_played}, "
    finding += _verdict(rule, settings, race, samples) + who_played.caveat
    panels: dict[str, Panel] = {"wins": partial(_plot, rule, settings, race, samples, found)}
    return Balance(
        DataFrame(rows, columns=_COLUMNS),
        finding,
        panels,
        studies=race.studies,
        value=value_of[best],
        close=tuple(value for name, value in value_of.items() if name in race.close),
    )


def _verdict(rule: str, settings: Settings, race: Race, samples: dict[str, Sample]) -> str:
    if not any(sample.is_contest for sample in samples.values()):
        return "the seats always won, lost or tied together, so there is nothing to balance."
    best = race.close[0]
    sample, name = samples[best], shorten(best, _NAME_LENGTH)
    shares = seat_wins(sample, race.looks)
    seat = max(range(sample.players), key=lambda s: round(abs(shares[s][0] - sample.even), DIGITS))
    wins = (
        f"seat {seat} wins {with_range(shares[seat], percent)}, and {percent(sample.even)} is even"
    )
    if not sample.is_contest:
        told = f"the seats are even at {name}, but only because no seat ever beat another."
    elif all(_is_uneven(samples[each], race.looks) for each in race.close):
        told = f"no value makes the seats even. The nearest is {name}, where {wins}."
    else:
        told = f"the seats are most even at {name}, where {wins}."
    return told + _rivals(rule, settings, race) + _edge(settings, best)


def _is_uneven(sample: Sample, looks: int) -> bool:
    return any(misses(share, sample.even) for share in seat_wins(sample, looks))


def _rivals(rule: str, settings: Settings, race: Race) -> str:
    others = [name.removeprefix(f"{rule}=") for name in settings.games if name in race.close[1:]]
    if not others:
        return " Every other value is clearly less even."
    if len(race.close) == len(settings.games) > 2:
        return " The data cannot tell any other value from it: play more games."
    return f" The data cannot tell it from {listed(others, _MAX_LISTED, 'or')}."


def _edge(settings: Settings, best: str) -> str:
    places = settings.places
    place = places[list(settings.games).index(best)]
    if isinstance(place, str) or min(places) < place < max(places):
        return ""
    side = "lower" if place == min(places) else "higher"
    return f" It is at the edge of the range, so a {side} value may be better."


def _plot(
    rule: str,
    settings: Settings,
    race: Race,
    samples: dict[str, Sample],
    found: dict[Measure, list[Interval]],
    ax: Axes,
) -> None:
    """A sweep's plot of the wins, with a band behind the close values."""
    evens = [sample.even for sample in samples.values()]
    plot_along(settings.places, found, evens, ax)
    numeric = not isinstance(settings.places[0], str)
    places = dict(zip(samples, settings.places if numeric else range(len(samples)), strict=True))
    ordered = sorted(places.values())
    half = min(high - low for low, high in pairwise(ordered)) / 2
    paint = charts.paint(ax, charts.FAINT)
    for name in race.close:
        strength = 0.35 if name == race.close[0] else 0.14
        place = places[name]
        ax.axvspan(place - half, place + half, color=paint, alpha=strength, lw=0, zorder=0)
    best = shorten(race.close[0], _NAME_LENGTH)
    shaded = " (shaded: the best, and those too close to call)" * (len(race.close) > 1)
    charts.label_axes(ax, f"Most even: {best}", rule + shaded, "Share of wins")
