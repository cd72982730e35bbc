"""Whether `study.parts()` finds the cards that are planted in the trial games.

`python -m tests.benchmarks.plants [BOT]`. The exit status is 1 if a target is missed.
"""

import sys
import time

import boardwidgets as bw
from tests.benchmarks.report import Figure
from tests.trials.plants import GAMES

SEEDS, STUDY = range(1, 6), 200


def measure(name, game, bot):
    tables, seconds = [], 0
    for seed in SEEDS:
        study = bw.simulate(game, bot, STUDY, seed, progress=False)
        start = time.process_time()
        tables.append(study.parts(progress=False).table)
        seconds += (time.process_time() - start) / len(SEEDS)
    tops = [table["part"][0] for table in tables if table["clear"][0]]
    duds = sum(len(table.query("part == 'Dud' and clear and worth > 0")) for table in tables)
    detail = f"{study!r}, {seconds:.0f} s for parts(), on top: {' '.join(tops)}"
    yield Figure(f"{name}: it ranks top", tops.count("Dragon"), "seeds", len(SEEDS), detail=detail)
    yield Figure(f"{name}: Dud is strong", duds, "seeds", most=0)


if __name__ == "__main__":
    met = True
    for name, game in GAMES.items():
        for figure in measure(name, game, sys.argv[1] if sys.argv[1:] else None):
            print(figure, flush=True)
            met &= figure.met
    sys.exit(not met)
