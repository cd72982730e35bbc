"""The forecast, and greedy play by it."""

from statistics import fmean

import boardwidgets as bw
from boardwidgets.games.wolves import Wolves
from tests.games.wolves.tables import states


def test_greedy_wins_nine_in_ten_against_two_random_bots():
    wins = 0
    for seed in range(120):
        bots = ["greedy" if seat == seed % 3 else "random" for seat in range(3)]
        wins += bw.play(Wolves(players=3), bots, seed=seed).states[-1].winners() == (seed % 3,)
    assert wins >= 108


def test_the_estimate_foresees_the_final_score_better_than_the_score_so_far():
    guessed, counted = [], []
    for seed in range(30):
        game = states(Wolves(players=3), seed, "greedy")
        middle, end = game[len(game) // 2], game[-1]
        for seat, score in enumerate(end.scores()):
            assert end.estimate(seat) == score
            guessed.append(middle.estimate(seat) - score)
            counted.append(middle.scores()[seat] - score)
    assert abs(fmean(guessed)) < 1.5
    assert fmean(map(abs, guessed)) < 0.7 * fmean(map(abs, counted))


def test_a_house_topped_above_the_highest_card_cannot_grow():
    game = Wolves(players=2, nine_as=20, basements=0)
    state = game.position(hands=["green 4", "green 5"], houses=["red 9 as 20", "red 10"])
    assert state.estimate(0) < state.estimate(1)
