"""Speed on one core: our games beside python-chess, and tabletop beside the four methods."""

import itertools
import random
import time
from collections import Counter

import chess

import boardwidgets as bw
from examples.games.moonbase import Moonbase
from tests.benchmarks.report import Figure
from tests.trials import deckbuilder

ROUNDS = 8
SECONDS = 0.6


def chess_game(seed):
    board, rng = chess.Board(), random.Random(seed)
    while not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return 1


def greedy_game(game):
    def play(seed):
        bw.play(game, "greedy", seed=seed).winners()
        return 1

    return play


def random_moves(game):
    def play(seed):
        state, rng, moves = game.start(seed), random.Random(seed), 0
        while not state.is_over:
            state, moves = state.play(rng.choice(state.legal_moves())), moves + 1
        state.winners()
        return moves

    return play


def rates(players):
    """What each player counts, in a CPU second. They take turns, so drift touches all alike."""
    games, counted, seconds = Counter(), Counter(), Counter()
    for _, (name, play) in itertools.product(range(ROUNDS), players.items()):
        start = time.process_time()
        while time.process_time() < start + SECONDS:
            counted[name] += play(seed=games[name])
            games[name] += 1
        seconds[name] += time.process_time() - start
    return {name: counted[name] / seconds[name] for name in players}


def beside_chess():
    targets = {bw.Castles(players=3): 0.25, bw.Wolves(players=3): 0.75}
    measured = rates({"chess": chess_game, **{game: greedy_game(game) for game in targets}})
    for game, least in targets.items():
        ours, theirs = measured[game], measured["chess"]
        name = f"Greedy three-player {type(game).__name__}, games beside chess"
        detail = f"{ours:,.1f} and {theirs:,.1f} games a second"
        yield Figure(name, ours / theirs, "×", least, detail=detail)


def beside_the_four_methods():
    games = {"tabletop": Moonbase(), "by hand": deckbuilder.Moonbase()}
    ours, theirs = rates({name: random_moves(game) for name, game in games.items()}).values()
    name = "Tabletop Moonbase, moves beside the hand-written"
    detail = f"{ours:,.0f} and {theirs:,.0f} moves a second"
    return Figure(name, ours / theirs, "×", 1 / 3, detail=detail)


def figures():
    yield from beside_chess()
    yield beside_the_four_methods()
