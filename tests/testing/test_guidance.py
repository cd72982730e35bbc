"""The note on a greedy bot that has nothing to go by."""

import re

import pytest

import boardwidgets as bw
from boardwidgets.testing import hash_order
from examples.games.pig import Pig
from tests.core.toys import Guess, Nim


@pytest.fixture(autouse=True)
def one_python(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())


def notes(game):
    return bw.testing.check_game(game, games=3).notes


def test_greedy_loses_at_pig_and_the_note_says_what_to_do():
    (note,) = notes(Pig())
    assert 15 < int(re.search(r"it won (\d+)%", note)[1]) < 32
    assert "Write estimate" in note and "search" in note


def test_calling_a_coin_alone_is_no_better_than_random():
    (note,) = notes(Guess(tosses=3))
    assert "no better than random" in note


@pytest.mark.parametrize("game", [Nim(), Nim(players=4), Nim(most=1), Nim(players=1)], ids=repr)
def test_no_note_where_greedy_is_better_or_no_move_matters(game):
    assert notes(game) == ()
