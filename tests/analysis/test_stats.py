"""The intervals and tests, on samples drawn many times from a known truth."""

import numpy as np
import pytest
from scipy import stats

import boardwidgets as bw
from boardwidgets.analysis.running.outcomes import Outcome
from boardwidgets.analysis.stats import Clusters
from tests.analysis.tiny import Dice


def covers(span, truth):
    return span[1] <= truth <= span[2]


def test_independent_rows_give_the_textbook_intervals():
    values, rows = np.array([3, 1, 4, 1, 5, 9, 2, 6]), Clusters.of(list(range(8)))
    student = stats.ttest_1samp(values, 0).confidence_interval()
    assert rows.mean(values).t_interval[1:] == pytest.approx(tuple(student))
    paired = stats.ttest_rel(values, values[::-1] * 2).confidence_interval()
    change = rows.mean(values) - rows.mean(values[::-1] * 2)
    assert change.t_interval[1:] == pytest.approx(tuple(paired))
    for wins in (0, 300, 1000):
        wilson = stats.binomtest(wins, 1000).proportion_ci(method="wilson")
        share = Clusters.of(list(range(1000))).mean(np.arange(1000) < wins).wilson_interval
        assert share[1:] == pytest.approx(tuple(wilson), abs=1e-4)


def test_seats_that_share_a_games_luck_count_as_one_sample():
    rng, rows = np.random.default_rng(1), Clusters.of(list(range(30)))
    tables = rng.normal(0, 5, (2000, 30, 1)) + rng.normal(0, 1, (2000, 30, 4))
    assert 0.935 < np.mean([covers(rows.mean(table).t_interval, 0) for table in tables]) < 0.965


def test_games_on_one_seed_count_as_one_sample():
    values = np.array([3, 1, 4, 1, 5, 9])
    once, thrice = Clusters.of(list(range(6))), Clusters.of(list(range(6)) * 3)
    assert thrice.mean(np.tile(values, 3)).t_interval == pytest.approx(once.mean(values).t_interval)


@pytest.mark.parametrize("odds", [(0.9, 0, 0.1), (0.5, 0, 0.5), (0.2, 0.6, 0.2)])
def test_shares_cover_the_truth_with_and_without_ties(odds):
    rng, rows = np.random.default_rng(2), Clusters.of(list(range(80)))
    samples, truth = rng.choice([0, 0.5, 1], (2000, 80), p=odds), odds[1] / 2 + odds[2]
    assert (
        0.93 < np.mean([covers(rows.mean(wins).wilson_interval, truth) for wins in samples]) < 0.975
    )


@pytest.mark.parametrize(("players", "games"), [(2, 8), (4, 12), (6, 90)])
def test_a_fair_game_is_called_unfair_about_one_time_in_twenty_at_most(players, games):
    rng, called = np.random.default_rng(3), 0
    for _ in range(300):
        outcomes = [
            Outcome(seed, ("bot",) * players, (0,) * players, (winner,), 1, b"")
            for seed, winner in enumerate(rng.integers(players, size=games))
        ]
        called += "unequal" in bw.Study(Dice(players), outcomes).seat_advantage().finding
    # Without the allowance for six seats, it would be about 60.
    assert called <= 21
