"""Whether a review finds a planted placement, and how often noise passes for a mistake.

`python -m tests.benchmarks.reviews [PLANTS [FIRST_SEED]]`. The exit status is 1 on a missed target.

A plant is a random placement that adds 8 points fewer to the castle than greedy's would. Some only
put the points off: a room that is left open is completed later, often for more. So each plant that
a review misses is played to the end many times, to see what it really lost.
"""

import sys
import time
from itertools import count, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from scipy import stats

import boardwidgets as bw
from tests.analysis.test_review import Doors, played
from tests.benchmarks.report import Figure

PLANTS, FIRST_SEED, POINTS = 20, 1000, 8
GAMES_TO_THE_END = 60
NOISY_REVIEWS = 200
GREEDY = bw.bots.Greedy()


class Plant(NamedTuple):
    match: bw.Match
    step: int
    #: What greedy would have played.
    sound: str

    @property
    def seat(self):
        return self.match.states[self.step].player


def plant(bot, seed):
    """A whole game with one plant, or `None` if no placement of this game can lose so much."""
    match, rng = bw.play(bw.Castles(players=2 + seed % 3), bot, seed=seed), Random(seed)
    for step, state in rng.sample(list(enumerate(match.states)), len(match.states)):
        if state.phase != "place" or state.is_over:
            continue
        sound = GREEDY(state, rng)
        scores = {m: state.advance(m).castles[state.player].score for m in state.legal_moves()}
        if poor := [move for move in scores if scores[move] <= scores[sound] - POINTS]:
            move = rng.choice(poor)
            rest = bw.play(state.advance(move), bot, seed=seed)
            moves = [*match.moves[:step], move, *rest.moves]
            return Plant(played(match.states[0], moves), step, str(sound))
    return None


def loss_at_the_end(match, step, sound):
    """The lead that the plant lost in greedy games, on each of many deals."""
    state, seat = match.states[step], match.states[step].player

    def lead(move, seed):
        start = state.redeal(seat, Random(seed)).play(move)
        scores = list((start if start.is_over else bw.play(start, "greedy", seed)).scores())
        return scores.pop(seat) - fmean(scores)

    return [lead(sound, seed) - lead(match.moves[step], seed) for seed in range(GAMES_TO_THE_END)]


def planted(bot, plants, first_seed):
    missed, seconds = [], []
    for each in islice(filter(None, (plant(bot, seed) for seed in count(first_seed))), plants):
        start = time.process_time()
        table = bw.review(each.match, each.seat, progress=False).table
        seconds.append(time.process_time() - start)
        if each.step not in list(table["step"]):
            missed.append(loss_at_the_end(*each))
    losses = ", ".join(f"{fmean(loss):.1f} ± {2 * stats.sem(loss):.1f}" for loss in missed)
    detail = f"found {plants - len(missed)} of {plants}; the others lost {losses or 'nothing'}"
    costly = sum(fmean(loss) >= POINTS for loss in missed)
    yield Figure(f"Missed plants that lost {POINTS}, {bot} seat", costly, "", most=0, detail=detail)
    detail = f"{fmean(seconds):.1f} s on average"
    yield Figure(f"Slowest Castles review, {bot} seat", max(seconds), "s", most=60, detail=detail)


def figures(plants=PLANTS, first_seed=FIRST_SEED):
    yield from planted("greedy", plants, first_seed)
    # Here the plant must be found among many other mistakes.
    yield from planted("random", plants // 4, first_seed)
    # All doors are alike, so no decision is a mistake.
    matches = (bw.play(Doors(rounds=12), "random", seed) for seed in range(NOISY_REVIEWS))
    alarms = [len(bw.review(m, seed=m.seed, progress=False).table) > 0 for m in matches]
    yield Figure("Reviews that call noise a mistake", 100 * fmean(alarms), "%", most=5)


if __name__ == "__main__":
    met = True
    for figure in figures(*map(int, sys.argv[1:])):
        print(figure, flush=True)
        met &= figure.met
    sys.exit(not met)
