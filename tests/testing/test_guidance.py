"""The notes on advice that does not help, and on answers that count as turns."""

import re
from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.testing import hash_order
from examples.games.pig import Pig, Race
from tests.core.toys import Guess, Nim


@pytest.fixture(autouse=True)
def one_python(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())


def score_so_far(state, seat):
    return state.scores()[seat]


def notes(game):
    return bw.testing.check_game(game, games=3).notes


def test_an_estimate_that_ignores_the_pot_loses_at_pig_and_the_note_says_so(monkeypatch):
    assert notes(Pig()) == ()
    monkeypatch.setattr(Race, "estimate", score_so_far)
    (note,) = notes(Pig())
    assert 15 < int(re.search(r"it did better in (\d+)%", note)[1]) < 32
    assert "Improve estimate" in note


def test_calling_a_coin_alone_is_no_better_than_random(monkeypatch):
    monkeypatch.setattr(type(Guess().start()), "estimate", score_so_far)
    (note,) = notes(Guess(tosses=3))
    assert "no better than random" in note


@pytest.mark.parametrize("game", [Nim(), Nim(players=4), Nim(most=1), Nim(players=1)], ids=repr)
def test_no_note_where_greedy_is_better_or_no_move_matters(game, monkeypatch):
    monkeypatch.setattr(type(game.start()), "estimate", score_so_far)
    assert notes(game) == ()


@dataclass(frozen=True)
class Raid(bw.Game):
    def setup(self, chance):
        return Raiding(self)


@dataclass(frozen=True)
class Raiding(bw.State):
    """In a turn, a seat may attack. The rival then answers, and the seat goes on."""

    active: int = 0
    rests: int = 0

    def legal_moves(self):
        return ["attack", "rest", "sleep"] if self.player == self.active else ["flee"]

    def apply(self, move, chance):
        if move in ("attack", "flee"):
            return self.replace(player=self.next_player)
        after = self.replace(active=self.next_player, player=self.next_player, rests=self.rests + 1)
        return after.replace(turn=self.turn + 1, player=after.player if self.rests < 9 else None)

    def scores(self):
        return [0, 0]


def test_answers_within_a_turn_are_noted_until_the_game_counts_its_turns(monkeypatch):
    (note,) = notes(Raid())
    assert "active says whose turn" in note and "counts_turns = True" in note
    assert note in bw.simulate(Raid(), "random", 10, 1, progress=False).tension().finding
    monkeypatch.setattr(Raiding, "counts_turns", True)
    assert notes(Raid()) == ()
    assert set(bw.simulate(Raid(), "random", 10, progress=False).results.turns) == {10}
