"""The analyses that play games of their own."""

import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import boardwidgets as bw
from tests.analysis.tiny import QUIET, Dice, Golf, Team, modest


def test_the_same_seeds_show_a_small_change_through_much_luck():
    comparison = bw.compare(
        [Dice(sides=100), Dice(sides=100, head_start=1)], "greedy", games=20, **QUIET
    )
    row = comparison.table.query("variant == 'head_start=1' and measure == 'score'").iloc[0]
    assert 0 < row["change_low"] < row["change"] == pytest.approx(0.5)
    assert row["change"] < row["change_high"] < 0.7
    assert row["high"] - row["low"] > 10
    assert "head_start=1 changes the mean score by +0.50" in comparison.finding
    first, second = (study.results["seed"] for study in comparison.studies.values())
    assert first.equals(second)


def test_paired_intervals_cover_the_truth():
    covered = 0
    for seed in range(40):
        table = bw.compare([Dice(), Dice(sides=8)], "random", 20, seed, progress=False).table
        row = table.query("measure == 'score'").iloc[1]
        covered += row["change_low"] <= 1 <= row["change_high"]
    assert covered >= 38


def test_a_rule_that_changes_nothing_is_said_to():
    finding = bw.compare({"a": Dice(), "b": Dice(best=1)}, modest, 10, **QUIET).finding
    assert "exactly alike" in finding


def test_a_sweep_measures_from_the_games_own_value():
    sweep = bw.sweep(Dice(rounds=2), "rounds", np.arange(1, 4), "greedy", games=12, **QUIET)
    turns = sweep.table.query("measure == 'turns'")[["setting", "value", "change"]]
    assert turns.values.tolist() == [[1, 2, -2], [2, 4, 0], [3, 6, 2]]


def test_a_team_is_measured_by_the_games_it_wins():
    table = bw.sweep(Team(), "goal", [2, 13], "greedy", games=20, **QUIET).table
    assert table.query("measure == 'games won'")["value"].tolist() == [1, 0]


@pytest.mark.parametrize("forbid", ["take 3", ["take  3"], lambda state, move: move == "take 3"])
def test_restricted_play_prices_an_option(forbid):
    game = Dice(players=3, sides=1, best=3)
    row = bw.restricted_play(game, forbid, "greedy", games=12, **QUIET).table.iloc[0]
    assert [row["win"], row["change"], row["score_change"]] == pytest.approx([0, -1 / 3, -1])
    assert row["clear"]


def test_a_ban_matches_whole_words_and_may_not_matter():
    finding = bw.restricted_play(Dice(best=10), "take 1", "greedy", games=12, **QUIET).finding
    assert "changed none of 12 games" in finding


def test_a_bot_of_ones_own_can_be_restricted_and_always_has_a_move():
    bans = {"least": "take 0", "all": "take"}
    table = bw.restricted_play(Dice(players=1, best=1), bans, modest, 12, **QUIET).table
    assert table["score_change"].tolist() == pytest.approx([1, 0])


def test_a_game_of_pure_luck_and_one_of_pure_skill():
    luck = bw.skill_or_luck(Dice(), luck_bot="greedy", games=30, **QUIET)
    assert luck.luck == pytest.approx((1, 1, 1)) and not luck.table["clear"].any()
    assert "cannot tell greedy from random" in luck.finding
    rungs = [label.get_text() for label in luck.plot(Figure().add_subplot()).get_yticklabels()]
    assert rungs == ["greedy v random", "perfect v greedy"]
    skill = bw.skill_or_luck(
        Dice(sides=1, best=9), ["random", "greedy"], 400, luck_bot="greedy", **QUIET
    )
    # Random ties with greedy one time in ten.
    assert skill.table["low"][0] < 0.95 < skill.table["high"][0]
    assert skill.luck[1] == 0 and skill.luck[2] < 0.2


def test_the_seeds_share_is_the_share_of_variance():
    # A die from 1 to 6 and a random bonus from 0 to 5 vary equally.
    ladder = bw.skill_or_luck(Dice(1, best=5), [modest, "greedy"], 500, luck_bot="random", **QUIET)
    assert ladder.luck[1] < 0.5 < ladder.luck[2] < 0.6
    assert ladder.table["score_change"][0] == pytest.approx(5)


def test_a_small_sample_never_rules_luck_out():
    game, bots = Dice(sides=1, best=9), ["random", "greedy"]
    for seed in range(30):
        luck = bw.skill_or_luck(game, bots, 10, seed, luck_bot="random", progress=False).luck
        assert luck[2] > 0.1


def taking(bonus):
    return lambda state, rng: f"take {bonus}"


@pytest.mark.parametrize(
    ("game", "order"),
    [
        (Dice(players=2, best=9), "cba"),
        (Dice(players=4, best=9), "cba"),
        (Golf(players=3, best=9), "abc"),
        (Golf(players=1, best=9), "abc"),
        (Team(best=9), "cba"),
    ],
)
def test_a_tournament_ranks_its_bots(game, order):
    ranking = bw.tournament(game, {"a": taking(0), "b": taking(3), "c": taking(6)}, **QUIET)
    assert "".join(ranking.table["bot"]) == order and ranking.table["rank"].tolist() == [1, 2, 3]
    assert "clearly ahead" in ranking.finding
    assert set(ranking.study.results.value_counts(["bot", "seat"])) == {100}


def test_equal_bots_are_not_told_apart():
    bots = dict.fromkeys("abcdefgh", "random")
    assert "cannot tell" in bw.tournament(Dice(), bots, 240, **QUIET).finding


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bot_that_fails_forfeits_and_the_rest_go_on(jobs):
    bots = {
        "sound": "random",
        "raises": lambda state, rng: 1 / 0,
        "cheats": taking(99),
        "quits": lambda state, rng: sys.exit(),
    }
    ranking = bw.tournament(Dice(), bots, 24, jobs=jobs, **QUIET)
    assert len(ranking.study) == len(ranking.forfeits) == 24
    assert ranking.table.iloc[0][["bot", "win", "forfeits"]].tolist() == ["sound", 1, 0]
    causes = {"raises": "ZeroDivisionError", "cheats": "illegal", "quits": "exit()"}
    for row in ranking.forfeits.itertuples():
        assert causes[row.bot] in row.reason
        match = ranking.study.match(row.game)
        assert (match.seed, match.states[-1].player) == (row.seed, row.seat)


def test_failing_does_not_hide_a_bad_game_from_a_solo_ranking():
    def picky(state, rng):
        return "take 0" if state.made == 0 or state.rolled[0] > 3 else None

    table = bw.tournament(Dice(1, rounds=2), [picky, modest], 400, **QUIET).table
    assert table["bot"].tolist() == ["modest", "picky"]


def test_chances_follow_the_dice():
    match = next(
        match
        for seed in range(99)
        if (match := bw.play(Dice(), "random", seed)).scores()[0] == 2 < match.scores()[1]
    )
    chances = bw.win_chances(match, "greedy", playouts=400, **QUIET)
    # A 2 beats a 1 and ties with a 2.
    assert chances.by_step[0] == pytest.approx((0.5, 0.5), abs=0.06)
    assert chances.by_step[1] == pytest.approx((0.25, 0.75), abs=0.06)
    assert chances.by_step[2] == (0, 1) and chances.match is match
    assert "rise in Seat 1’s chance" in chances.finding
    assert list(bw.win_chances(match, "greedy", positions=2, **QUIET).by_step) == [0, 2]
    assert bw.win_chances(match, "greedy", playouts=400, jobs=2, **QUIET).by_step == chances.by_step


def test_a_team_has_one_chance():
    chances = bw.win_chances(bw.play(Team(), "random", 1), "greedy", playouts=400, **QUIET)
    assert chances.by_step[0] == pytest.approx((15 / 36, 15 / 36), abs=0.06)


@pytest.mark.parametrize(("game", "order"), [(Dice(best=2), "210"), (Golf(1, best=2), "012")])
def test_moves_are_ranked(game, order):
    ranking = bw.rank_moves(game.start(1), "random", playouts=150, **QUIET)
    assert ranking.table["move"].tolist() == [f"take {bonus}" for bonus in order]
    assert ranking.finding.endswith(", clearly ahead.")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bw.compare(Dice(), Dice()), TypeError, "list of games"),
        (lambda: bw.compare([Dice()]), ValueError, "2 to 50 variants"),
        (lambda: bw.compare([Dice(), Golf()], games=5), ValueError, "from 6"),
        (lambda: bw.sweep(Dice(), "side", [1, 2]), bw.RuleError, "Did you mean 'sides'"),
        (lambda: bw.sweep(Dice(), "sides", 4), TypeError, "list of values"),
        (lambda: bw.sweep(Dice(), "sides", [4, 4]), ValueError, "4 twice"),
        (lambda: bw.sweep(Dice(), "sides", [4, "x"]), bw.RuleError, "whole number"),
        (
            lambda: bw.restricted_play(Dice(), "tkae", "greedy", games=6),
            ValueError,
            "Did you mean 'take'",
        ),
        (lambda: bw.restricted_play(Dice(), 3), TypeError, "first words"),
        (lambda: bw.skill_or_luck(Dice(), ["random"]), ValueError, "at least 2 bots"),
        (lambda: bw.tournament(Dice(), "greedy"), TypeError, "list of bots"),
        (lambda: bw.tournament(Dice(), ["greedy", "greedy"]), ValueError, "twice"),
        (lambda: bw.win_chances(Dice()), TypeError, "takes a match"),
        (lambda: bw.win_chances(bw.play(Dice()), viewer=2), ValueError, "viewer"),
        (lambda: bw.rank_moves(bw.play(Dice())), TypeError, "takes a state"),
        (lambda: bw.rank_moves(bw.play(Dice()).states[-1]), ValueError, "is over"),
        (lambda: bw.rank_moves(Dice().start(), moves=["take 5"]), bw.IllegalMove, "take 0"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
