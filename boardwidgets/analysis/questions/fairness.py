"""Is it fair?"""

from collections import Counter

import numpy as np
from pandas import DataFrame

from ..plotting import charts
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis
from ..stats import Array, critical_z
from ..wording import Interval, allowing, listed, percent, with_range
from .sample import Sample

_COLUMNS = ("seat", "win", "low", "high", "score", "score_low", "score_high", "clear")
# A bot counts as evenly seated if it has one seat more often than another only this seldom.
_GAMES_PER_EXTRA_SEATING = 50


def seat_advantage(sample: Sample) -> Analysis:
    if sample.players == 1:
        raise ValueError("A game for one player has one seat, so no seat can have an advantage.")
    seats = range(sample.players)
    wins = [sample.clusters.mean(sample.wins[:, seat]).wilson_interval for seat in seats]
    scores = [sample.clusters.mean(sample.scores[:, seat]).t_interval for seat in seats]
    clear = _permutation_z(sample) > critical_z(_tests(sample))
    rows = [(seat, *wins[seat], *scores[seat], clear[seat]) for seat in seats]
    even = float(sample.wins.mean())
    plot = ForestPlot(
        f"{type(sample.game).__name__}: wins by seat",
        "Share of wins, with 95% interval",
        [f"Seat {seat}" for seat in seats],
        wins,
        percent,
        even,
        f"even: {percent(even)}",
        [charts.colour_of_seat(seat) for seat in seats],
    )
    finding = _finding(sample, wins, clear, even)
    size = (charts.SIZE[0], height_for(sample.players, each=0.7))
    return Analysis(DataFrame(rows, columns=_COLUMNS), finding, {"wins": plot}, size)


def _tests(sample: Sample) -> int:
    # Two seats mirror each other, and so are one test.
    return sample.players if sample.players > 2 else 1


def _permutation_z(sample: Sample) -> Array:
    """How far each seat's wins are from even, in the spread that shuffling the seats would give."""
    wins = np.column_stack([sample.clusters.totals(column) for column in sample.wins.T])
    excess = wins - wins.mean(axis=1, keepdims=True)
    spread = np.sqrt((excess**2).mean(axis=1).sum())
    # Half a win is the continuity correction, for counting in whole wins.
    beyond: Array = np.maximum(np.abs(excess.sum(axis=0)) - 0.5, 0)
    return beyond / spread if spread > 0 else beyond


def _finding(sample: Sample, wins: list[Interval], clear: Array, even: float) -> str:
    if not sample.is_contest:
        return (
            f"In all {len(sample):,} games the seats won, lost or tied together, "
            "so wins cannot tell them apart."
        )
    if not clear.any():
        low, high = min(interval[1] for interval in wins), max(interval[2] for interval in wins)
        return (
            f"These {sample.games} cannot tell the seats apart{allowing(_tests(sample))}: "
            f"their true shares of the wins may lie from {percent(low)} to {percent(high)}, "
            f"and {percent(even)} is even."
        )
    odd = sorted(np.flatnonzero(clear), key=lambda seat: -wins[seat][0])
    told = listed([f"seat {seat} wins {with_range(wins[seat], percent)}" for seat in odd], 4)
    facts = f"in {sample.games}, {told}, where {percent(even)} is even"
    if _evenly_seated(sample):
        return f"The seats are unequal: {facts}."
    return f"The seats had unlike players, so the cause may be either: {facts}."


def _evenly_seated(sample: Sample) -> bool:
    counts = [Counter(column) for column in sample.bots.T]
    return all(
        np.ptp([count[bot] for count in counts]) <= max(1, len(sample) // _GAMES_PER_EXTRA_SEATING)
        for bot in set(sample.bots.flat)
    )
