"""Greedy breaks ties with `==`, so seeded games depend on the last digit of every rating."""

import builtins

import pytest

import boardwidgets as bw
from boardwidgets.core import add_up, outlook


def name(game):
    return f"{type(game).__name__} for {game.players}"


def advice(game, seed=1):
    """Each move of a greedy game, with the ratings and the estimates before it."""
    match = bw.play(game, "greedy", seed=seed)
    for state, move in zip(match.states, match.moves, strict=False):
        yield state.legal_moves().index(move)
        yield from state.rate_moves()
        yield from map(state.estimate, range(game.players))
        yield outlook(state, state.player)


def test_adding_up_rounds_at_each_step():
    assert add_up([0.1] * 10) == 0.9999999999999999
    assert add_up([1e16, 1.0, -1e16]) == 0
    assert add_up([10**20, 1]) == 10**20 + 1


@pytest.mark.parametrize("game", [bw.Castles(players=2), bw.Wolves(players=3)], ids=name)
def test_advice_gives_no_float_to_sum(game, monkeypatch):
    """Its result would differ from Python 3.12 on, which a test on 3.11 cannot otherwise see."""

    def whole_sum(numbers, start=0, plain=sum):
        total = plain(numbers, start)
        assert not isinstance(total, float), "Use add_up for floats."
        return total

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "sum", whole_sum)
        numbers = list(advice(game))
    assert any(isinstance(number, float) for number in numbers)
