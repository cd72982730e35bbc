import subprocess
import sys
import threading
from dataclasses import dataclass

import joblib
import pandas as pd
import pytest

import boardwidgets as bw
from tests.analysis.tiny import QUIET, Dice, Golf, Rolling, Team, modest, study_of

GAME = Dice(players=3, best=2, rounds=2)


class Counting:
    """Its moves depend on how many it has made."""

    def __init__(self):
        self.made = 0

    def __call__(self, state, rng):
        self.made += 1
        return f"take {self.made % 3}"


def test_results_have_a_row_for_each_game_and_seat():
    results = study_of(Dice(players=3, sides=1, head_start=2), games=2).results
    assert results[["game", "seat", "bot", "score", "win", "turns"]].values.tolist() == [
        [game, seat, "random", score, win, 3]
        for game in (0, 1)
        for seat, score, win in ((0, 3, 1), (1, 1, 0), (2, 1, 0))
    ]


@pytest.mark.parametrize(
    ("game", "wins"),
    [
        (Dice(players=3, sides=1, head_start=-1), [0, 0.5, 0.5]),
        (Golf(sides=1, head_start=1), [0, 1]),
        (Team(sides=1), [0, 0]),
        (Dice(players=1), [1]),
    ],
)
def test_winners_share_the_win(game, wins):
    assert study_of(game, games=1).results["win"].tolist() == wins


def test_unlike_bots_take_each_seat_equally_often_and_in_every_order():
    results = study_of(GAME, ["greedy", "random", modest], games=60).results
    assert (pd.crosstab(results["bot"], results["seat"]) == 20).all(axis=None)
    assert results.groupby("game")["bot"].agg(tuple).nunique() == 6


def test_unlike_bots_never_share_a_name():
    bots = [lambda state, rng: "take 0", lambda state, rng: "take 1", "random"]
    assert set(study_of(GAME, bots, games=1).results["bot"]) == {
        "<lambda>",
        "<lambda> #2",
        "random",
    }


def test_a_game_comes_back_as_play_gives_it():
    study = study_of(GAME, ["greedy", "random", "random"], games=9)
    rows = study.results.query("game == 7")
    assert study.match(rows["game"].iloc[0]) == bw.play(GAME, [*rows["bot"]], rows["seed"].iloc[0])
    assert study.match(-2).scores() == rows["score"].tolist()
    with pytest.raises(IndexError, match="games 0 to 8"):
        study.match(9)


def test_neighbouring_seeds_share_no_game_and_a_fresh_seed_repeats():
    first, second = study_of(GAME, games=50, seed=1), study_of(GAME, games=50, seed=2)
    assert not set(first.results["seed"]) & set(second.results["seed"])
    fresh = study_of(GAME, games=5, seed=None)
    assert fresh.results.equals(study_of(GAME, games=5, seed=fresh.seed).results)


def test_jobs_never_change_the_results_even_for_a_bot_that_remembers():
    bots = [Counting(), "random", lambda state, rng: rng.choice(state.legal_moves())]
    alone, together = (study_of(GAME, bots, games=90, jobs=jobs) for jobs in (1, 2))
    assert alone.results.equals(together.results)
    assert alone.match(89) == together.match(89)
    assert bots[0].made == 0


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_plays_the_games():
    distributed = pytest.importorskip("distributed")

    @dataclass(frozen=True)
    class Local(Dice):
        """It cannot be imported, like a class in a notebook."""

    def on_a_worker(state, rng):
        from distributed import get_worker

        get_worker()
        return rng.choice(state.legal_moves())

    def here(state, rng):
        return rng.choice(state.legal_moves())

    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        study = study_of(Local(best=3), on_a_worker, games=40)
    assert study.results["score"].equals(study_of(Local(best=3), here, games=40).results["score"])


CELL = """
from dataclasses import dataclass
from functools import cache, cached_property
import boardwidgets as bw

@cache
def triangle(n):
    return n and n + triangle(n - 1)

@dataclass(frozen=True)
class Throw(bw.Game):
    def setup(self, chance):
        return Thrown(self, (chance.roll(), chance.roll()))

@dataclass(frozen=True)
class Thrown(bw.State):
    dice: tuple

    @cached_property
    def points(self):
        return [triangle(die) for die in self.dice]

    def legal_moves(self):
        return ["stop"]

    def apply(self, move, chance):
        return self.replace(player=None)

    def scores(self):
        return self.points

one, two = (bw.simulate(Throw(), "random", games=20, seed=1, jobs=n).results for n in (1, 2))
assert one.equals(two) and set(two.score) <= {1, 3, 6, 10, 15, 21}
"""


def test_a_cells_game_with_caches_reaches_the_workers():
    done = subprocess.run([sys.executable, "-c", CELL], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_workers_need_no_heavy_library():
    code = (
        "import sys, boardwidgets as bw\n"
        "from boardwidgets.analysis import runner, workers\n"
        "bw.simulate(bw.Wolves(), 'random', 1)\n"
        "print({'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"
    assert "1/1" in done.stderr


def stopping_at(scores, error):
    def bot(state, rng):
        if state.rolled == scores:
            raise error
        return "take 0"

    return bot


def first_with_a_twenty(game):
    """The first game in which seat 0 rolls 20, and the results before it."""
    results = study_of(game, modest, games=200).results
    index = results.query("seat == 0 and score == 20")["game"].iloc[0]
    assert index > 0
    return index, results[results["game"] < index].drop(columns="bot")


def test_an_interrupt_keeps_the_finished_games(capsys):
    game = Dice(sides=20)
    index, before = first_with_a_twenty(game)
    study = study_of(game, stopping_at((20, 0), KeyboardInterrupt))
    assert study.results.drop(columns="bot").equals(before)
    assert f"{index} games" in repr(study) and "interrupted" in repr(study)
    assert "Interrupted" in capsys.readouterr().err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failing_bot_is_named_with_its_seed_and_no_game_is_lost(jobs):
    game = Dice(sides=20)
    _, before = first_with_a_twenty(game)
    with pytest.raises(bw.PlayError, match="ZeroDivisionError") as caught:
        study_of(game, stopping_at((20, 0), ZeroDivisionError), jobs=jobs)
    assert caught.value.study.results.drop(columns="bot").equals(before)
    assert bw.play(game, modest, caught.value.seed).scores()[0] == 20


def test_a_score_that_is_no_number_is_blamed_on_the_game(monkeypatch):
    monkeypatch.setattr(Rolling, "scores", lambda state: [float("nan"), 1])
    with pytest.raises(bw.PlayError, match="2 finite numbers"):
        study_of(Dice())


class Locked(Counting):
    def __init__(self):
        self.lock = threading.Lock()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": Dice}, TypeError, "is a class"),
        ({"game": GAME.start(1)}, TypeError, "not a state"),
        ({"bots": "gredy"}, ValueError, "'greedy'"),
        ({"bots": "human"}, ValueError, "Only bots"),
        ({"bots": ["random"]}, ValueError, "3 seats"),
        ({"bots": {1: "random", 2: "random", 3: "random"}}, TypeError, "name is text"),
        ({"bots": 1000}, TypeError, "list of bots"),
        ({"games": 0}, ValueError, "from 1 to 1,000,000"),
        ({"games": 1e3}, TypeError, "whole number"),
        ({"jobs": 0}, ValueError, "number of processes"),
        ({"jobs": "all"}, TypeError, "number of processes"),
        ({"seed": "x"}, TypeError, "seed"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        bw.simulate(**{"game": GAME, **QUIET, **arguments})


def test_a_bot_that_cannot_be_copied_is_named():
    with pytest.raises(TypeError, match="cannot be copied"):
        bw.simulate(GAME, Locked(), **QUIET)
