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


def greedy_game(game):
    return lambda seed: bw.play(game, "greedy", seed=seed).winners()


def rates(players):
    """Games a CPU second. The players take turns, so that drift touches all alike."""
    games, seconds = Counter(), Counter()
    for _, (name, play) in itertools.product(range(ROUNDS), players.items()):
        start = time.process_time()
        while time.process_time() < start + SECONDS:
            play(seed=games[name])
            games[name] += 1
        seconds[name] += time.process_time() - start
    return {name: games[name] / seconds[name] for name in players}


def figures():
    targets = {bw.Castles(players=3): 0.25, bw.Wolves(players=3): 0.75}
    measured = rates({"chess": chess_game, **{game: greedy_game(game) for game in targets}})
    for game, least in targets.items():
        ours, theirs = measured[game], measured["chess"]
        name = f"Greedy three-player {type(game).__name__}, games beside chess"
        detail = f"{ours:,.1f} and {theirs:,.1f} games a second"
        yield Figure(name, ours / theirs, "×", least, detail=detail)
