"""Timing a bot, and reporting a rate with its interval."""

import math
import statistics
import time
from typing import NamedTuple

from scipy import stats

from boardwidgets.bots.search import resolve
from boardwidgets.bots.simple import BuiltIn


class Finding(NamedTuple):
    text: str
    target: str
    met: bool

    def __str__(self):
        return f"{self.text}; target {self.target} {'met' if self.met else 'MISSED'}"


class Timed(BuiltIn):
    """A bot that counts its CPU time, and the moves at which it had a choice."""

    def __init__(self, name):
        self.bot, self.seconds, self.moves = resolve(name), 0.0, 0

    def choose(self, state, moves, rng):
        start = time.process_time()
        move = self.bot.choose(state, moves, rng)
        self.seconds += time.process_time() - start
        self.moves += len(moves) > 1
        return move


def pace(*timed):
    """The mean CPU time a move of some timed bots, in words."""
    seconds, moves = sum(bot.seconds for bot in timed), sum(bot.moves for bot in timed)
    return f"{1000 * seconds / moves:.3g} CPU ms a move"


def share(seat, winners):
    """The seat's part of a win."""
    return 1 / len(winners) if seat in winners else 0


def interval(shares, games):
    """Wilson's 95% interval, for as many independent games as the deals' spread is worth."""
    mean, spread = statistics.fmean(shares), statistics.variance(shares)
    worth = len(shares) * mean * (1 - mean) / spread if spread else len(shares)
    count = min(worth, games)
    z2 = stats.t.ppf(0.975, len(shares) - 1) ** 2
    middle = (mean + z2 / (2 * count)) / (1 + z2 / count)
    half = math.sqrt(z2 * (mean * (1 - mean) + z2 / (4 * count)) / count) / (1 + z2 / count)
    return middle - half, middle + half


def rate(shares, games):
    """A share of the wins and its interval, in words."""
    low, high = interval(shares, games)
    return f"{statistics.fmean(shares):.1%} of {games} games (95% interval {low:.1%} to {high:.1%})"
