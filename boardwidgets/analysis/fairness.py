"""Is it fair, and which value of a rule makes the seats most even?"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..bots.simple import Greedy
from ..bots.solver import Perfect
from ..core import Game, PlayError, RecordError, check_seed, features_of
from ..scene.themes import seat_colour
from . import charts
from .arguments import MIN_SEEDS, Bots, check_count
from .plots import Analysis, ForestPlot, height_for
from .runner import Schedule
from .sample import Sample
from .stats import DIGITS, Array, Estimate, misses
from .study import Study, play_paired
from .variants import MAX_NAME, Comparison, Measure, Settings, plot_along, schedules_of, settings_of
from .wording import Interval, listed, percent, shorten, with_range

_SEAT_COLUMNS = ("seat", "win", "low", "high", "score", "score_low", "score_high", "clear")
# A bot counts as evenly seated if it has one seat more often than another only this seldom.
_GAMES_PER_EXTRA_SEATING = 50
# How many games are replayed to see how the bot chose in each seat.
_GAMES_WATCHED = 10


def seat_advantage(sample: Sample) -> Analysis:
    if sample.players == 1:
        raise ValueError("A game for one player has one seat, so no seat can have an advantage.")
    seats = range(sample.players)
    wins, even = sample.seat_wins(), sample.even
    clear = np.array([misses(interval, even) for interval in wins])
    scores = [sample.clusters.mean(sample.scores[:, seat]).interval() for seat in seats]
    rows = [(seat, *wins[seat], *scores[seat], clear[seat]) for seat in seats]
    plot = ForestPlot(
        f"{type(sample.game).__name__}: wins by seat",
        "Share of wins, with 95% interval",
        [f"Seat {seat}" for seat in seats],
        wins,
        percent,
        even,
        f"even: {percent(even)}",
        [seat_colour(seat) for seat in seats],
    )
    finding = _finding(sample, wins, clear) + sample.who_played.caveat
    size = (charts.SIZE[0], height_for(sample.players, each=0.7))
    return Analysis(DataFrame(rows, columns=_SEAT_COLUMNS), finding, {"wins": plot}, size)


def _finding(sample: Sample, wins: list[Interval], clear: Array) -> str:
    if not sample.is_contest:
        return (
            f"{sample.opening}, the seats always won, lost or tied together, "
            "so wins cannot tell them apart."
        )
    even = f"{percent(sample.even)} is even"
    if not clear.any():
        low, high = min(interval[1] for interval in wins), max(interval[2] for interval in wins)
        return (
            f"{sample.opening}, the data cannot tell the seats apart: their true shares of the "
            f"wins may lie from {percent(low)} to {percent(high)}, and {even}."
        )
    odd = sorted(np.flatnonzero(clear), key=lambda seat: -wins[seat][0])
    # The best and the worst are enough to hear. The plot has them all.
    ends = dict.fromkeys([odd[0], odd[-1]])
    told = listed([f"seat {seat} wins {with_range(wins[seat], percent)}" for seat in ends])
    facts = f"{told}, where {even}"
    if cause := _other_cause(sample):
        return f"{sample.opening}, {facts}. {cause}"
    return (
        f"The seats are unequal: in {sample.games}, {facts}. "
        f"This holds when played by {sample.who_played}, and may not for others."
    )


def _other_cause(sample: Sample) -> str:
    """A sentence on what, other than the rules, may have set the seats apart."""
    if not _evenly_seated(sample):
        return "The seats had unlike players, so the cause may be either."
    if guessing := _guessing_seats(sample):
        seats = f"seat{'s' * (len(guessing) > 1)} {listed([str(seat) for seat in guessing])}"
        return f"The cause may be the bot: it rates all moves alike in {seats} only."
    is_doubtful = sample.who_played.unguided or sample.who_played.doubt
    return "The cause may be the bot, and not the game." if is_doubtful else ""


def _guessing_seats(sample: Sample) -> list[int]:
    """The seats in which greedy always moved at random, if in other seats it did not.

    With sealed bids, only the last bid changes a score, so only the last seat has a plan.
    """
    if Greedy().name not in sample.who_played.names or features_of(sample.game.start(0)).ratings:
        return []
    choosing, preferring = set(), set()
    try:
        for match in islice(sample.matches(), _GAMES_WATCHED):
            for state in match.states[:-1]:
                if state.player is None or state.player in preferring:
                    continue
                if len(state.legal_moves()) > 1 and match.seats[state.player] == Greedy().name:
                    choosing.add(state.player)
                    if len(set(state.rate_moves())) > 1:
                        preferring.add(state.player)
    except (RecordError, PlayError):
        # The wins still stand, even if the game's code has changed since.
        return []
    return sorted(choosing - preferring) if preferring else []


def _evenly_seated(sample: Sample) -> bool:
    counts = [Counter(column) for column in sample.bots.T]
    return all(
        np.ptp([count[bot] for count in counts]) <= max(1, len(sample) // _GAMES_PER_EXTRA_SEATING)
        for bot in set(sample.bots.flat)
    )


# A race between the values of a rule: one that is clearly less even than another stops playing.
# Every test and interval allows for all the looks that the race takes at its games (Bonferroni), so
# it holds whenever a value stops.

# Each round doubles the games. More looks would stop sooner, but widen every interval.
_MAX_LOOKS, _MIN_FIRST_ROUND = 4, 40
_BALANCE_COLUMNS = ("setting", "seat", "win", "low", "high", "games", "close")
_MAX_LISTED = 5
# An exact share is hardly ever just even.
_EVEN_ENOUGH = 0.02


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
    bots: Bots | None = None,
    games: int = 2000,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Balance:
    """Find the value of one rule or piece at which the seats' shares of the wins are most even.

    All values play on the same seeds. The close ones play `games` of them, and any other stops as
    soon as it is clearly less even.
    """
    settings, seed = settings_of(game, rule, values), check_seed(seed)
    if any(variant.players == 1 for variant in settings.games.values()):
        raise ValueError("A game for one player has no seats to balance. Try bw.sweep.")
    schedules = schedules_of(game, settings.games, bots, games, seed, jobs, progress)
    totals = [check_count("games", games, MIN_SEEDS)]
    while len(totals) < _MAX_LOOKS and totals[0] // 2 >= _MIN_FIRST_ROUND:
        totals.insert(0, totals[0] // 2)
    exact = _exact_wins(schedules) if bots is None else {}
    totals = totals[:1] if exact else totals
    close, tests = list(schedules), len(totals) * (len(schedules) - 1)
    studies: dict[str, Study] = {}
    for total in totals:
        playing = {name: schedules[name] for name in close}
        studies = play_paired(playing, total, seed, jobs, progress, studies)
        close = _still_close({name: Sample(studies[name]) for name in close}, tests)
        if studies[close[0]].interrupted:
            break

    samples = {name: Sample(study) for name, study in studies.items()}
    wins = exact or {name: sample.seat_wins(len(totals)) for name, sample in samples.items()}
    if exact:
        gaps = {name: round(abs(seats[0][0] - 0.5), DIGITS) for name, seats in exact.items()}
        close = [name for name, gap in gaps.items() if gap == min(gaps.values())]
    value_of, best = dict(zip(samples, settings.values, strict=True)), close[0]
    rows = [
        (value_of[name], seat, *win, len(samples[name]), name in close)
        for name in samples
        for seat, win in enumerate(wins[name])
    ]
    verdict = "the seats always won, lost or tied together, so there is nothing to balance."
    if any(sample.is_contest for sample in samples.values()):
        verdict = _verdict(samples, wins, close, bool(exact))
        verdict += ("" if exact else _rivals(settings, close)) + _edge(settings, best)
    opening = "With perfect play" if exact else samples[best].opening
    return Balance(
        DataFrame(rows, columns=_BALANCE_COLUMNS),
        f"{opening}, {verdict}{samples[best].who_played.caveat}",
        {"wins": partial(_plot_balance, settings, samples, wins, close)},
        studies=studies,
        value=value_of[best],
        close=tuple(value for name, value in value_of.items() if name in close),
    )


def _exact_wins(schedules: dict[str, Schedule]) -> dict[str, list[Interval]]:
    """Each seat's share of the wins, if every value is solved. Games would only add noise."""
    wins = {}
    for name, schedule in schedules.items():
        _, bot = schedule.bots[0]
        if not isinstance(bot, Perfect) or (solver := bot.solver_of(schedule.game)).has_no_winner:
            return {}
        first = sum(start.probability * start.value for start in solver.starts())
        wins[name] = [(share, share, share) for share in (first, 1 - first)]
    return wins


def _still_close(samples: dict[str, Sample], tests: int) -> list[str]:
    """Those that are not clearly less even than any other, on the same seeds. The best is first."""
    gaps = {name: _gaps_to_even(sample) for name, sample in samples.items()}
    order = sorted(gaps, key=lambda name: max(gap.value for gap in gaps[name]))

    def is_behind(name: str, rival: str) -> bool:
        all_tests = tests * samples[name].seat_tests
        return any(_is_beyond(gap, gaps[rival], all_tests) for gap in gaps[name])

    return [
        name
        for place, name in enumerate(order)
        if not any(is_behind(name, rival) for rival in order[:place])
    ]


def _gaps_to_even(sample: Sample) -> list[Estimate]:
    """How far each seat's share of the wins is from an even share."""
    excess = sample.wins - sample.wins.mean(axis=1, keepdims=True)
    return [abs(sample.clusters.mean(column)) for column in excess.T]


def _is_beyond(gap: Estimate, others: list[Estimate], tests: int) -> bool:
    """Whether a gap is clearly wider than each of the others, on whichever side they truly lie."""
    margins = (gap - side for other in others for side in (other, -other))
    return all(margin.value > 0 and margin.is_clear(tests) for margin in margins)


def _verdict(
    samples: dict[str, Sample], wins: dict[str, list[Interval]], close: list[str], is_exact: bool
) -> str:
    best, shares, name = samples[close[0]], wins[close[0]], shorten(close[0], MAX_NAME)
    if not best.is_contest:
        return f"the seats are even at {name}, but only because no seat ever beat another."
    seat = max(range(best.players), key=lambda s: round(abs(shares[s][0] - best.even), DIGITS))
    told = f"seat {seat} wins {with_range(shares[seat], percent)}, and {percent(best.even)} is even"
    is_uneven = all(any(misses(win, samples[each].even) for win in wins[each]) for each in close)
    if abs(shares[seat][0] - best.even) > _EVEN_ENOUGH if is_exact else is_uneven:
        return f"no value makes the seats even. The nearest is {name}, where {told}."
    return f"the seats are most even at {name}, where {told}."


def _rivals(settings: Settings, close: list[str]) -> str:
    if len(close) == 1:
        return " Every other value is clearly less even."
    if len(close) == len(settings.games) > 2:
        return " The data cannot tell any other value from it: play more games."
    others = [name.partition("=")[2] for name in settings.games if name in close[1:]]
    return f" The data cannot tell it from {listed(others, _MAX_LISTED, 'or')}."


def _edge(settings: Settings, best: str) -> str:
    places = settings.places
    place = places[list(settings.games).index(best)]
    if isinstance(place, str) or min(places) < place < max(places):
        return ""
    side = "lower" if place == min(places) else "higher"
    return f" It is at the edge of the range, so a {side} value may be better."


def _plot_balance(
    settings: Settings,
    samples: dict[str, Sample],
    wins: dict[str, list[Interval]],
    close: list[str],
    ax: Axes,
) -> None:
    """A sweep's plot of the wins, with a band behind the close values."""
    seats = range(min(sample.players for sample in samples.values()))
    by_seat = {Measure.of_seat(seat): [row[seat] for row in wins.values()] for seat in seats}
    x = plot_along(settings.places, by_seat, [sample.even for sample in samples.values()], ax)
    half, paint = np.diff(np.sort(x)).min() / 2, charts.paint(ax, charts.FAINT)
    for name in close:
        place, strength = x[list(samples).index(name)], 0.35 if name == close[0] else 0.14
        ax.axvspan(place - half, place + half, color=paint, alpha=strength, lw=0, zorder=0)
    label = settings.rule + " (shaded: the best, and those too close to call)" * (len(close) > 1)
    charts.label_axes(ax, f"Most even: {shorten(close[0], MAX_NAME)}", label, "Share of wins")
