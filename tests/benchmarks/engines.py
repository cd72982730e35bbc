"""Games a second on one core, beside python-chess's random playouts."""

import itertools
import random
import time
from collections import Counter

import chess

import boardwidgets as bw
from tests.benchmarks.report import Figure

ROUNDS = 8
SECONDS = 0.6


def chess_game(seed):
    board, rng = chess.Board(), random.Random(seed)
    while not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return len(board.move_stack)


def our_game(game, bot):
    def play(seed):
        match = bw.play(game, bot, seed=seed)
        match.winners()
        return len(match.moves)

    return play


def rates(players):
    """Games and moves a CPU second. The players take turns, so that drift touches all alike."""
    totals = {name: Counter() for name in players}
    seeds = {name: itertools.count() for name in players}
    for _, (name, play) in itertools.product(range(ROUNDS), players.items()):
        start = time.process_time()
        while time.process_time() < start + SECONDS:
            totals[name].update(games=1, moves=play(next(seeds[name])))
        totals[name]["seconds"] += time.process_time() - start
    return {
        name: {unit: total[unit] / total["seconds"] for unit in ("games", "moves")}
        for name, total in totals.items()
    }


def figures():
    contests = {
        "Random four-player Castles": (bw.Castles(players=4), "random", "games", 1),
        "Greedy three-player Castles": (bw.Castles(players=3), "greedy", "games", 0.25),
        "Greedy three-player Wolves": (bw.Wolves(players=3), "greedy", "games", 0.75),
        "Random four-player Wolves": (bw.Wolves(players=4), "random", "moves", 3),
    }
    players = {name: our_game(game, bot) for name, (game, bot, *_) in contests.items()}
    measured = rates({"chess": chess_game, **players})
    for name, (*_, unit, least) in contests.items():
        ours, theirs = measured[name][unit], measured["chess"][unit]
        detail = f"{ours:,.1f} and {theirs:,.1f} {unit} a second"
        yield Figure(f"{name}, {unit} beside chess", ours / theirs, "×", least, detail=detail)
