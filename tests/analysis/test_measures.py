"""A designer's own measures, and who beats whom in a tournament."""

from dataclasses import dataclass

import pytest
from scipy.stats import binomtest

import boardwidgets as bw

from .tiny import QUIET, Dice, Team, study_of


def first_roll(match):
    return match.states[1].rolled[0]


def test_a_measure_of_a_match_is_its_mean_with_an_interval():
    study = study_of(Dice(), games=300)
    rolls = [match.scores()[0] for match in study.matches()]
    found = study.measure(
        roll=first_roll,
        six=lambda match: first_roll(match) == 6,
        high=lambda match: first_roll(match) if first_roll(match) > 4 else None,
    )
    table = found.table.set_index("measure")
    assert table.value["roll"] == pytest.approx(sum(rolls) / 300)
    exact = binomtest(rolls.count(6), 300).proportion_ci()
    assert (table.low["six"], table.high["six"]) == pytest.approx(exact)
    for name, truth in {"roll": 3.5, "high": 5.5}.items():
        assert table.low[name] < truth < table.high[name] < table.low[name] + 0.5
    assert f"“six” is true in {rolls.count(6) / 3:.1f}".removesuffix(".0") in found.finding
    assert f"counting the {sum(roll > 4 for roll in rolls)} games" in found.finding
    assert found.panels == ("roll", "six", "high") and found.plot()


def test_a_curve_follows_the_winners_and_the_rest():
    found = study_of(Dice(rounds=5)).measure(
        points=lambda state, seat: state.scores()[seat], made=lambda state, seat: state.made
    )
    points, made = (found.table[found.table.measure == name] for name in ("points", "made"))
    # A game has ten turns, and so each tenth is one roll.
    assert list(made.value) == list(range(11)) and not made.clear.any()
    assert points.low.iloc[-1] < 17.5 < points.high.iloc[-1]
    assert not points.clear.iloc[0] and points.clear.iloc[-1] and points.gap.iloc[-1] > 3
    assert "“made” goes from 0 to 10.0, and the data cannot tell the winners" in found.finding
    assert found.plot()


def test_a_curve_of_a_game_that_all_win_has_one_line():
    found = study_of(Team(goal=0)).measure(points=lambda state, seat: state.scores()[seat])
    assert "winners" not in found.finding and len(found.plot().lines) == 1


@pytest.mark.parametrize(
    ("measures", "message"),
    [
        ({}, "Name a measure"),
        ({"game": 5}, "game= is no option"),
        ({"x": lambda: 1}, "takes other arguments"),
        ({"x": lambda match: match.scores()}, "must give one finite number"),
        ({"x": lambda state, seat: "3"}, "must give one finite number"),
        ({"x": lambda match: None}, "gave no number in any game"),
    ],
)
def test_a_bad_measure_is_named(measures, message):
    with pytest.raises((TypeError, ValueError), match=message):
        study_of(Dice(), games=6).measure(**measures)


def test_comparisons_take_the_same_measures():
    measures = {"roll": first_roll, "big": lambda match: first_roll(match) > 6}
    compared = bw.compare([Dice(), Dice(sides=12)], "random", 200, **QUIET, **measures)
    swept = bw.sweep(Dice(), "sides", [6, 12], "random", 200, **QUIET, **measures)
    for found in (compared, swept):
        table = found.table.groupby("measure").last()
        assert table.change_low["roll"] < 3 < table.change_high["roll"] and table.clear["roll"]
        assert table.change_low["big"] < 0.5 < table.change_high["big"]
        assert "“roll” by +" in found.finding and "percentage points" in found.finding
        assert found.plot()


def test_a_failing_measure_loses_no_games():
    with pytest.raises(ZeroDivisionError) as caught:
        bw.compare([Dice(), Dice(sides=8)], "random", 6, **QUIET, x=lambda match: 1 / 0)
    assert [len(study) for study in caught.value.studies.values()] == [6, 6]
    with pytest.raises(ValueError, match="Every comparison measures turns"):
        bw.compare([Dice(), Dice(sides=8)], "random", turns=first_roll)


# How often the first beats the second. A pebble is a worse rock.
ODDS = {
    ("rock", "scissors"): 1.0,
    ("scissors", "paper"): 0.75,
    ("paper", "rock"): 0.75,
    ("rock", "pebble"): 0.9,
    ("paper", "pebble"): 0.95,
    ("pebble", "scissors"): 0.7,
}
SIGNS = ("rock", "paper", "scissors", "pebble")


@dataclass(frozen=True)
class Hands(bw.Game):
    def setup(self, chance):
        return Showing(self)


@dataclass(frozen=True)
class Showing(bw.State):
    shown: tuple = ()
    winner: int | None = None

    def legal_moves(self):
        return SIGNS

    def apply(self, move, chance):
        shown = (*self.shown, move)
        if len(shown) == 1:
            return self.replace(shown=shown, player=1)
        odds = ODDS.get(shown) or 1 - ODDS[shown[::-1]]
        return self.replace(winner=int(chance.roll(100) > 100 * odds), player=None)

    def scores(self):
        return [int(seat == self.winner) for seat in range(2)]


def always(move):
    return lambda state, rng: move


def test_matchups_recover_the_mix_of_a_weighted_rock_paper_scissors():
    bots = {sign: always(sign) for sign in SIGNS}
    found = bw.tournament(Hands(), bots, 4000, **QUIET).matchups
    # Each sign's weight is the edge between the other two: 0.25, 0.5 and 0.25.
    mix = {"rock": 0.25, "paper": 0.5, "scissors": 0.25, "pebble": 0}
    assert found.mix == pytest.approx(mix, abs=0.04)
    assert found.dominated == {"pebble": "rock"}
    ring = next(cycle for cycle in found.cycles if "pebble" not in cycle)
    assert "rock scissors paper" in " ".join(ring * 2)
    table = found.table.set_index(["bot", "rival"])
    for pair, odds in ODDS.items():
        assert table.low[pair] <= odds <= table.high[pair] and table.clear[pair]
    assert "Dominated: pebble (by rock)." in found.finding and found.plot()


def test_equal_bots_have_no_cycle_and_none_is_dominated():
    found = bw.tournament(Dice(), {name: always("take 0") for name in "abcd"}, **QUIET).matchups
    assert not (found.dominated or found.cycles or found.table.clear.any())


def test_matchups_of_three_seats_have_no_mix():
    bots = {f"plus {n}": always(f"take {n}") for n in (0, 10, 20, 30)}
    found = bw.tournament(Dice(players=3, best=30), bots, **QUIET).matchups
    assert found.mix is None and not found.cycles
    assert found.table.set_index(["bot", "rival"]).win["plus 20", "plus 10"] == 1
