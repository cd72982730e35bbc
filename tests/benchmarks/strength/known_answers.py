"""The search on small games whose best play, or whose fairness, is known."""

import math
import statistics
from random import Random

from scipy import stats

import boardwidgets as bw
from examples.games.goofspiel import Goofspiel
from examples.games.nim import Nim
from examples.games.noughts_and_crosses import NoughtsAndCrosses
from examples.games.pig import Pig

from .exact import OptimalPig, perfect_noughts
from .measuring import Finding, Timed, pace, rate, share

PIG_TARGET = 0.35
# The first seat's chance at Pig to 30, if both play their best.
PIG_FIRST_SEAT = 0.5679
SIGNIFICANCE = 0.05


def matches_against(rival, game, timed, options, games):
    """Each match with our seat in it. We take the two seats in turn."""
    for n in range(options.games or games):
        bots = [rival, timed] if n % 2 else [timed, rival]
        yield bw.play(game, bots, seed=options.seed + n), n % 2


def noughts(options):
    timed = Timed("search")
    played = matches_against(perfect_noughts, NoughtsAndCrosses(), timed, options, games=200)
    lost = [seat not in match.winners() for match, seat in played]
    text = f"Noughts and crosses against perfect play: {sum(lost)} losses in {len(lost)} games"
    yield Finding(f"{text}, {pace(timed)}", "0", not any(lost))


def nim(options):
    """The one winning move leaves a multiple of four."""
    timed, heaps = Timed("search"), [stones for stones in range(2, 22) if stones % 4]
    tries = [heaps[n % len(heaps)] for n in range(options.games or 10 * len(heaps))]
    found = [
        timed(Nim(stones=stones).start(0), Random(options.seed + n)) == stones % 4
        for n, stones in enumerate(tries)
    ]
    text = f"Nim, up to 21 stones: the winning move in {sum(found)} of {len(found)} positions"
    yield Finding(f"{text}, {pace(timed)}", "all", all(found))


def pig(options):
    """Against best play, our chance is an even half less what our own moves give away.

    Counting that, in place of the wins, has the same mean without the luck of the dice.
    """
    game, timed, chances = Pig(), Timed("search"), []
    optimal = OptimalPig(game.goal)
    assert round(optimal.chance(0, 0, 0), 4) == PIG_FIRST_SEAT
    for match, seat in matches_against(optimal, game, timed, options, games=200):
        steps = zip(match.states, match.moves, strict=False)
        ours = [(optimal.chances(state), move) for state, move in steps if state.player == seat]
        chances.append(0.5 - sum(max(after.values()) - after[move] for after, move in ours))
    mean, games = statistics.fmean(chances), len(chances)
    half = stats.t.ppf(0.975, games - 1) * statistics.stdev(chances) / math.sqrt(games)
    yield Finding(
        f"Pig to {game.goal} against optimal play, without the dice's luck: {mean:.1%} over "
        f"{games} games (95% interval {mean - half:.1%} to {mean + half:.1%}), {pace(timed)}",
        f"{PIG_TARGET:.0%}",
        mean >= PIG_TARGET,
    )


def goofspiel(options):
    """The game is symmetric, so any edge for a seat is the bot's doing."""
    game, timed, games = Goofspiel(), Timed("search"), options.games or 300
    seats = range(game.players)
    winners = [bw.play(game, timed, seed=options.seed + n).winners() for n in range(games)]
    shares = [[share(seat, won) for won in winners] for seat in seats]
    p = stats.chisquare([sum(wins) for wins in shares]).pvalue
    rates = "; ".join(f"seat {seat}: {rate(shares[seat], games)}" for seat in seats)
    text = f"Goofspiel, one bot in all seats: {rates}; p = {p:.2f}, {pace(timed)}"
    yield Finding(text, "even", p > SIGNIFICANCE)
