"""Is it fair?"""

from collections import Counter
from itertools import islice

import numpy as np
from pandas import DataFrame

from ..bots.simple import Greedy
from ..core import PlayError, RecordError, features_of
from ..scene.themes import seat_colour
from . import charts
from .plots import Analysis, ForestPlot, height_for
from .sample import Sample
from .stats import Array, misses
from .wording import Interval, listed, percent, with_range

_COLUMNS = ("seat", "win", "low", "high", "score", "score_low", "score_high", "clear")
# A bot counts as evenly seated if it has one seat more often than another only this seldom.
_GAMES_PER_EXTRA_SEATING = 50
# How many games are replayed to see how the bot chose in each seat.
_GAMES_WATCHED = 10


def seat_advantage(sample: Sample) -> Analysis:
    if sample.players == 1:
        raise ValueError("A game for one player has one seat, so no seat can have an advantage.")
    seats = range(sample.players)
    wins, even = seat_wins(sample), sample.even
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
    return Analysis(DataFrame(rows, columns=_COLUMNS), finding, {"wins": plot}, size)


def seat_wins(sample: Sample, looks: int = 1) -> list[Interval]:
    """Each seat's share of the wins. The intervals hold together, at so many looks at the games."""
    tests = looks * seat_tests(sample)
    return [sample.clusters.share(column).interval(tests) for column in sample.wins.T]


def seat_tests(sample: Sample) -> int:
    # Partners are one test, and so are two teams, which mirror each other.
    return sample.teams.count if sample.teams.count > 2 else 1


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
    return "The cause may be the bot, and not the game." if sample.who_played.unguided else ""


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
