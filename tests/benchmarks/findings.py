"""How often the findings are right, on games whose answers are known.

`python -m tests.benchmarks.findings [STUDIES]`. The exit status is 1 if a rate misses its target.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

from scipy import stats

import boardwidgets as bw
from tests.analysis.tiny import Dice, Market, Toss, study_of
from tests.benchmarks.report import Figure

STUDIES = 300
# A sound method misses a target by luck only this seldom.
_BAD_LUCK = 0.005


class Trial(NamedTuple):
    what: str
    #: Whether it happens in the study of this seed.
    happens: Callable[[int], bool]
    #: The rate that the method promises: a maximum if below a half, and else a minimum.
    rate: float


def covers(seed):
    seat = study_of(Toss(), games=100, seed=seed).seat_advantage().table.iloc[0]
    return seat["low"] <= 0.5 <= seat["high"]


def unequal(game, games):
    return lambda seed: "unequal" in study_of(game, games=games, seed=seed).seat_advantage().finding


def climbs(game):
    def happens(seed):
        ladder = bw.skill_or_luck(
            game, ["random", "greedy"], 60, seed, luck_bot="greedy", progress=False
        )
        return ladder.table["clear"].any()

    return happens


def leads(game, strong, weak):
    bots = {f"strong {n}": lambda state, rng: f"take {game.best}" for n in range(strong)}
    bots |= {f"weak {n}": "random" for n in range(weak)}

    def happens(seed):
        ranking = bw.tournament(game, bots, 10 * len(bots), seed, progress=False)
        return "clearly ahead" in ranking.finding

    return happens


def parts_say(words, markup):
    game = Market(best=2, markup=markup)
    return lambda seed: words in study_of(game, games=100, seed=seed).parts().finding


TRIALS = [
    Trial("Coin toss: the interval covers even", covers, 0.95),
    Trial("Coin toss: the seats are called unequal", unequal(Toss(), 100), 0.05),
    Trial("Four fair seats are called unequal", unequal(Dice(4), 100), 0.05),
    Trial("A seat that wins 65% is found in 100 games", unequal(Dice(head_start=1), 100), 0.8),
    Trial("Coin toss: one bot is called stronger", climbs(Toss()), 0.05),
    Trial("31 equal bots: one is called the best", leads(Dice(3), 0, 31), 0.05),
    Trial("2 equal leaders of 12: one is called the best", leads(Dice(2, best=5), 2, 10), 0.05),
    Trial("A far stronger bot among 31 is found", leads(Dice(3, 1, best=9), 1, 30), 0.8),
    Trial("Fair cards: one is called off", parts_say("clearly", 0), 0.05),
    Trial("An overpriced card is named", parts_say("weakest is card 3", 2), 0.8),
]


def measure(trial, studies):
    share = 100 * sum(trial.happens(seed) for seed in range(studies)) / studies
    low, high = 100 * stats.binom.ppf([_BAD_LUCK, 1 - _BAD_LUCK], studies, trial.rate) / studies
    target = {"most": round(high, 1)} if trial.rate < 0.5 else {"least": round(low, 1)}
    return Figure(trial.what, share, "%", **target, detail=f"{trial.rate:.0%} in the long run")


if __name__ == "__main__":
    met = True
    for trial in TRIALS:
        print(figure := measure(trial, int(sys.argv[1]) if sys.argv[1:] else STUDIES), flush=True)
        met &= figure.met
    sys.exit(not met)
