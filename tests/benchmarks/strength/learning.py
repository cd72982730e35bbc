"""What bw.learn reaches with its default budget, and the search with its bot as a guide."""

import statistics
import time

import boardwidgets as bw
from examples.games.bakery import Bakery
from examples.games.forecast import Forecast
from examples.games.moonbase import Moonbase
from examples.games.nightfall import Nightfall
from examples.games.pig import Pig
from examples.games.reef import Reef
from tests.trials import deckbuilder, deduction, strategies, tiles

from .contests import SMALL_BUDGET, contest
from .measuring import Finding

PERFECT = "perfect"

#: The game, the rivals, the share of the wins to reach, and how many games measure it.
TARGETS = {
    "deckbuilder": (deckbuilder.Moonbase(), strategies.buyer(), 0.65, 1000),
    "deduction": (deduction.Backstage(players=2), strategies.counter, 0.50, 600),
    "tiles": (tiles.Gardens(), strategies.gardener, 0.25, 200),
    "pig": (Pig(), PERFECT, 0.45, 4000),
    "moonbase": (Moonbase(), SMALL_BUDGET, 0.65, 200),
    "nightfall": (Nightfall(), SMALL_BUDGET, 2 / 3, 200),
    "forecast": (Forecast(), SMALL_BUDGET, 2 / 4, 200),
    "bakery": (Bakery(), SMALL_BUDGET, 2 / 3, 200),
    "reef": (Reef(), SMALL_BUDGET, 2 / 3, 200),
}


def learned(game, options):
    """The bot. Its own games come from other streams than the contests' deals."""
    return bw.learn(game, seed=options.seed, progress=False).bot


def reaches(game, rivals, target, games, options):
    start = time.process_time()
    bot = learned(game, options)
    cost = f"learned from {bot.games} games in {time.process_time() - start:.0f} CPU s"
    if rivals == PERFECT:
        rivals = bw.solve(game, progress=False).bot
    shares, _, text = contest(game, bot, rivals, options, games)
    yield Finding(f"{text}, {cost}", f"{target:.0%}", statistics.fmean(shares) >= target)


def guided_search(game, options):
    return bw.bots.Search(guide=learned(game, options))


def guided_wolves(options):
    game = bw.Wolves(players=3)
    shares, _, text = contest(game, guided_search(game, options), "greedy", options, 200)
    yield Finding(text, "65%", statistics.fmean(shares) >= 0.65)
