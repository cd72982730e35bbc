"""A fault part of the way through loses nothing that has finished."""

from dataclasses import dataclass

import pytest

import boardwidgets as bw
from tests.analysis.tiny import QUIET, Dice, Rolling


@dataclass(frozen=True)
class Fragile(Dice):
    """It fails when seat 0 rolls a 20."""

    sides: int = 20
    best: int = 1

    def setup(self, chance):
        return Breaking(self, (0, 0), (0, 0))


@dataclass(frozen=True)
class Breaking(Rolling):
    def apply(self, move, chance):
        after = super().apply(move, chance)
        if after.rolled[0] == 20:
            raise ZeroDivisionError
        return after


RUN = {"games": 400, "seed": 2, "progress": False}


@pytest.mark.parametrize(
    ("call", "names"),
    [
        (lambda: bw.sweep(Fragile(), "sides", [6, 20], "random", **RUN), ["sides=6", "sides=20"]),
        (lambda: bw.compare({"a": Dice(), "b": Fragile()}, "random", **RUN), ["a", "b"]),
        (lambda: bw.restricted_play(Fragile(), "take 1", "random", **RUN), ["free", "no take 1"]),
        (
            lambda: bw.skill_or_luck(Fragile(), ["random"] * 2, luck_bot="random", **RUN),
            ["luck, first play", "luck, second play", "rung 1, challenger", "rung 1, usual"],
        ),
    ],
)
def test_an_error_carries_the_seeds_before_it(call, names):
    sound = bw.simulate(Dice(sides=20), "random", **RUN).results.query("seat == 0")
    seeds = sound["seed"].tolist()[: sound["score"].tolist().index(20)]
    with pytest.raises(bw.PlayError, match=r"\.studies holds") as caught:
        call()
    assert list(caught.value.studies) == names
    for study in caught.value.studies.values():
        assert study.interrupted and study.results["seed"].unique().tolist() == seeds != []


def test_a_misspelt_ban_keeps_the_games_of_the_others():
    with pytest.raises(ValueError, match="Did you mean 'take'") as caught:
        bw.restricted_play(
            Dice(best=1), {"one": "take 1", "typo": "tkae"}, "greedy", games=6, **QUIET
        )
    assert len(caught.value.studies["no one"]) == 6


def test_an_error_in_a_playout_carries_the_analysis_so_far():
    asked = iter(range(20))
    with pytest.raises(bw.PlayError, match=r"\.analysis holds the 10 playouts") as caught:
        # The bot is asked once after each of the two moves.
        bw.rank_moves(Dice(best=1).start(1), lambda *_: f"take {next(asked) * 0}", **QUIET)
    assert "In 10 playouts" in caught.value.analysis.finding


def test_an_illegal_move_is_left_out_and_named():
    ranking = bw.rank_moves(
        Dice(best=2).start(1), "greedy", moves=["take 0", "take 9", "take 2"], **QUIET
    )
    assert ranking.table["move"].tolist() == ["take 2", "take 0"]
    assert "Left out as illegal: “take 9”" in ranking.finding
    assert "not a legal move" in ranking.skipped["take 9"]


@pytest.mark.parametrize(
    ("best", "moves", "words"),
    [
        (0, 8, "“take 0” is the only legal move"),
        (2, ["take 1"], "“take 1” is the only move tried among 3"),
        (2, 8, "does best of the 3 legal moves"),
        (2, 2, "does best of 2 tried among 3 legal moves"),
    ],
)
def test_the_finding_counts_the_moves_in_plain_words(best, moves, words):
    assert words in bw.rank_moves(Dice(best=best).start(1), "greedy", moves=moves, **QUIET).finding
