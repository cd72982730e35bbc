"""Runs the measurements. The exit status is 1 if a target is missed."""

import argparse
from functools import partial

import boardwidgets as bw

from . import contests, known_answers, learning, open_spiel_mcts

CASTLES, WOLVES = bw.Castles(players=2), bw.Wolves(players=3)
PARTS = {
    "noughts": known_answers.noughts,
    "nim": known_answers.nim,
    "pig": known_answers.pig,
    "goofspiel": known_answers.goofspiel,
    "connect-four": open_spiel_mcts.connect_four,
    "small-budget": contests.small_budget,
    "castles-greedy": partial(contests.reaches, CASTLES, "greedy", "random", 0.95),
    "wolves-greedy": partial(contests.reaches, WOLVES, "greedy", "random", 0.90),
    "castles-search": partial(contests.reaches, CASTLES, "search", "greedy", 0.85),
    "wolves-search": partial(contests.reaches, WOLVES, "search", "greedy", 0.65),
    **{f"learn-{name}": partial(learning.reaches, *row) for name, row in learning.TARGETS.items()},
    "wolves-guided": learning.guided_wolves,
    "connect-four-guided": partial(open_spiel_mcts.connect_four, bot=learning.guided_search),
}


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--games", type=int, help="for each part, in place of its own number")
    parser.add_argument("--seed", type=int, default=0, help="of the first deal")
    parser.add_argument("--jobs", type=int, default=1, help="for the contests between our bots")
    options = parser.parse_args(arguments)
    if options.games is not None and options.games < 2:
        parser.error("an interval needs at least 2 games")
    missed = False
    for part in options.only:
        for finding in PARTS[part](options):
            print(finding, flush=True)
            missed |= not finding.met
    return int(missed)
