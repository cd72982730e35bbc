"""A bot cannot change the real game, though its states hold lists."""

from dataclasses import dataclass, field

import pytest

import boardwidgets as bw
from boardwidgets.core.data import private_copy
from boardwidgets.testing import hash_order
from tests.board import wire
from tests.core.toys import Heap, Nim, Stash


@dataclass(frozen=True)
class Bag:
    coins: list


@dataclass(frozen=True)
class Hoard(Nim):
    prices: dict = field(default_factory=lambda: {"coin": 1})

    def setup(self, chance):
        return Hoarded(self, 7, log=[0], deep=((Bag([1]),), {"seen": {2}}))


@dataclass(frozen=True)
class Hoarded(Heap):
    log: list = None
    deep: tuple = ()


def vandal(state, rng):
    state.log.append(9)
    state.deep[0][0].coins.clear()
    state.deep[1]["seen"].add(9)
    state.game.prices["coin"] = 9
    return "take 1"


class Vandal(bw.bots.Random):
    def choose(self, state, moves, rng):
        return vandal(state, rng)


def is_whole(state):
    held = (state.log, state.deep, state.game.prices)
    return held == ([0], ((Bag([1]),), {"seen": {2}}), {"coin": 1})


@pytest.mark.parametrize("bot", [vandal, Vandal()])
def test_a_bot_changes_only_its_copy(bot):
    states = bw.play(Hoard(), bot, seed=1).states
    assert len(states) == 8
    assert all(map(is_whole, states))


def test_a_hint_changes_only_its_copy():
    board = wire.present(Hoard(), ["human", "human"], seed=1, hint=vandal)
    assert wire.click(board, "hint")["hint"] == "take 1"
    assert is_whole(board.place.state)


def test_an_immutable_state_is_not_copied():
    for state in (Stash().start(1), bw.Wolves().start(1)):
        assert private_copy(state) is state


def test_a_copy_keeps_pieces_that_are_compared_by_identity():
    king = object()
    copy = private_copy(Hoard().start(1).replace(log=[king]))
    assert copy.log[0] is king


def test_the_check_notes_each_mutable_field(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())
    (note,) = bw.testing.check_game(Hoard(), games=2).notes
    assert "there is one in log, deep, game.prices." in note
