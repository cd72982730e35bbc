"""The intervals and tests, on samples drawn many times from a known truth."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import boardwidgets as bw
from boardwidgets.analysis.runner import PlayedGame
from boardwidgets.analysis.stats import Clusters
from tests.analysis.tiny import Dice


def covers(span, truth):
    return span[1] <= truth <= span[2]


def rows_of(count):
    return Clusters.of(list(range(count)))


@pytest.mark.parametrize(("wins", "games"), [(0, 30), (1, 6), (300, 1000), (100_000, 100_000)])
def test_whole_wins_give_the_exact_binomial_interval(wins, games):
    for tests in (1, 4):
        exact = stats.binomtest(wins, games).proportion_ci(1 - 0.05 / tests)
        share = rows_of(games).share(np.arange(games) < wins)
        assert share.interval(tests)[1:] == pytest.approx(tuple(exact))


def test_a_better_result_never_lowers_the_interval():
    highs = [rows_of(30).share([win] + [0] * 29).interval()[2] for win in (0, 0.01, 0.25, 0.5, 1)]
    assert highs == sorted(highs) and highs[0] == pytest.approx(1 - 0.025 ** (1 / 30))


@pytest.mark.parametrize("kind", ["share", "mean"])
@pytest.mark.parametrize("seeds", [6, 30, 1000])
def test_a_difference_among_ties_is_clear_only_if_the_sign_test_agrees(kind, seeds):
    estimate = getattr(rows_of(seeds), kind)
    for better, worse in product(range(1, 25), range(6)):
        if better + worse <= seeds:
            each = np.repeat([1, -1, 0], [better, worse, seeds - better - worse])
            is_clear = (estimate(each > 0) - estimate(each < 0)).is_clear()
            exact = stats.binomtest(better, better + worse).pvalue
            assert exact < 0.05 if is_clear else exact > 0.025


@pytest.mark.parametrize("sign", [1, -1])
def test_differences_that_all_agree_leave_room_on_both_sides(sign):
    """40 equal results may have missed a rare one of −4, or of 8. Its chance is at most `rare`."""
    rare, deals = 1 - 0.025 ** (1 / 40), rows_of(40)
    interval = (deals.mean([4 * sign] * 40) - deals.mean([0] * 40)).interval()
    assert sorted(sign * end for end in interval) == pytest.approx([4 - 8 * rare, 4, 4 + 4 * rare])


def test_a_mean_of_many_scores_has_nearly_students_interval():
    values = np.random.default_rng(0).normal(50, 10, 5000)
    student = stats.ttest_1samp(values, 0).confidence_interval()
    _, low, high = rows_of(5000).mean(values).interval()
    assert 1 <= (high - low) / (student.high - student.low) < 1.05


def test_seats_that_share_a_games_luck_count_as_one_sample():
    rng, rows = np.random.default_rng(1), Clusters.of(list(range(30)))
    tables = rng.normal(0, 5, (2000, 30, 1)) + rng.normal(0, 1, (2000, 30, 4))
    assert 0.95 < np.mean([covers(rows.mean(table).interval(), 0) for table in tables]) < 0.985


def test_games_on_one_seed_count_as_one_sample():
    values = np.array([3, 1, 4, 1, 5, 9])
    once, thrice = Clusters.of(list(range(6))), Clusters.of(list(range(6)) * 3)
    assert thrice.mean(np.tile(values, 3)).interval() == pytest.approx(once.mean(values).interval())


@pytest.mark.parametrize("games", [6, 15, 30])
@pytest.mark.parametrize("values", [(0, 0.25, 1), (0, 0.5, 1), (-1, 0, 1)])
def test_shares_and_their_differences_cover_the_truth_on_small_lumpy_samples(values, games):
    """Every possible sample is weighed by its exact chance."""
    rows, spans = rows_of(games), []
    samples = [(a, b, games - a - b) for a in range(games + 1) for b in range(games + 1 - a)]
    for counts in samples:
        each = np.repeat(values, counts)
        share = (
            rows.share(each) if min(values) == 0 else rows.share(each > 0) - rows.share(each < 0)
        )
        spans.append(share.interval())
    _, lows, highs = np.transpose(spans)
    for first, second in product([0.01, 0.05, 0.15, 0.3, 0.45, 0.7, 0.9], repeat=2):
        if first + second < 1:
            odds = first, second, 1 - first - second
            chances, truth = stats.multinomial.pmf(samples, games, odds), np.dot(values, odds)
            assert chances[(lows <= truth) & (truth <= highs)].sum() >= 0.95


@pytest.mark.parametrize(("players", "games"), [(2, 8), (4, 12), (6, 90)])
def test_a_fair_game_is_called_unfair_about_one_time_in_twenty_at_most(players, games):
    rng, called = np.random.default_rng(3), 0
    for _ in range(300):
        outcomes = [
            PlayedGame(seed, ("bot",) * players, (0,) * players, (winner,), 1, b"")
            for seed, winner in enumerate(rng.integers(players, size=games))
        ]
        called += "unequal" in bw.Study(Dice(players), outcomes).seat_advantage().finding
    # Without the allowance for six seats, it would be about 60.
    assert called <= 21
