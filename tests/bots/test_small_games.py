"""The rules of the five small games in examples/games."""

import pytest

from examples.games.connect_four import ConnectFour
from examples.games.goofspiel import Goofspiel
from examples.games.nim import Nim
from examples.games.noughts_and_crosses import NoughtsAndCrosses
from examples.games.pig import Pig


def after(state, moves):
    for move in moves:
        state = state.play(move)
    return state


@pytest.mark.parametrize(
    ("game", "moves", "winners"),
    [
        (NoughtsAndCrosses(), "03142", (0,)),
        (NoughtsAndCrosses(), "021486", (1,)),
        (NoughtsAndCrosses(), "012435768", (0, 1)),
        (Nim(stones=5), "131", (0,)),
        (ConnectFour(), "0101010", (0,)),
        (ConnectFour(), "60616352", (1,)),
        (ConnectFour(), "01123223633", (0,)),
        (ConnectFour(), "65543443033", (0,)),
        (ConnectFour(width=2, height=2), "0011", (0, 1)),
    ],
)
def test_a_game_ends_at_its_last_move(game, moves, winners):
    end = after(game.start(0), moves)
    assert end.is_over
    assert end.winners() == winners


def test_pig_banks_a_pot_or_loses_it():
    state = Pig(head_start=4).start(0).replace(pot=9)
    assert state.play("hold").scores() == (9, 4)
    rolled = [state.replace(luck=luck).play("roll") for luck in range(60)]
    assert {(s.pot, s.player) for s in rolled} == {(0, 1), *((pot, 0) for pot in range(11, 16))}
    assert state.replace(pot=30).play("hold").is_over


def test_goofspiel_pays_the_highest_bid_unless_it_is_tied():
    state = Goofspiel().start(0)
    assert after(state, "251").scores() == (0, state.prize, 0)
    assert after(state, "551").scores() == (0, 0, 0)
    assert after(state, "251").legal_moves() == [1, 3, 4, 5, 6]
