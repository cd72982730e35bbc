"""One bot among copies of another.

Each deal is played once with the challenger in each seat, so the interval treats a deal's games as
one sample.
"""

import math
import statistics

from joblib import Parallel, delayed

import boardwidgets as bw
from boardwidgets.bots.simple import name_of
from examples.games.connect_four import ConnectFour
from examples.games.goofspiel import Goofspiel
from examples.games.nim import Nim
from examples.games.noughts_and_crosses import NoughtsAndCrosses
from examples.games.pig import Pig
from tests.testing.manual import recipe
from tests.trials.endings import Golf, Neighbours

from .measuring import Finding, Timed, interval, pace, rate, share

SMALL_BUDGET = "search(playouts=16)"


def play_deal(game, challenger, rivals, seed):
    """The challenger's mean share of the win over all seats, and its timer."""
    timed, shares = Timed(challenger), []
    for seat in range(game.players):
        bots = [timed if other == seat else rivals for other in range(game.players)]
        shares.append(share(seat, bw.play(game, bots, seed=seed).winners()))
    return statistics.fmean(shares), timed


def contest(game, challenger, rivals, options, games):
    """Each deal's share, how many games there were, and a line about them."""
    deals = max(math.ceil((options.games or games) / game.players), 2)
    played = Parallel(options.jobs)(
        delayed(play_deal)(game, challenger, rivals, options.seed + n) for n in range(deals)
    )
    shares, timers = zip(*played, strict=True)
    games = deals * game.players
    text = (
        f"{type(game).__name__}, {game.players} players, "
        f"{name_of(challenger)} against {name_of(rivals)}: "
        f"{rate(shares, games)}, {pace(*timers)}"
    )
    return shares, games, text


def reaches(game, challenger, rivals, target, options):
    shares, _, text = contest(game, challenger, rivals, options, games=200)
    yield Finding(text, f"{target:.0%}", statistics.fmean(shares) >= target)


def small_budget(options):
    """A small budget must be clearly better than random, in eight games that give no advice."""
    examples = [NoughtsAndCrosses(), Nim(), ConnectFour(), Pig(), Goofspiel()]
    for game in [*examples, recipe("Auction"), Golf(), Neighbours(players=2)]:
        shares, games, text = contest(game, SMALL_BUDGET, "random", options, games=100)
        low, _ = interval(shares, games)
        yield Finding(text, "an interval above even", low > 1 / game.players)
