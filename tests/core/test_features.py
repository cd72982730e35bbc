from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.core import check_seat, features_of
from boardwidgets.core.state import Features
from tests.core.toys import Heap, Nim, Stash

NONE = Features(*[False] * len(Features._fields))


def test_a_game_offers_what_it_has_a_method_for():
    assert features_of(Nim().start(0)) == NONE
    assert features_of(Stash().start(0)) == NONE._replace(secrets=True, redeal=True, drawing=True)
    assert all(features_of(bw.Castles().start(0)))
    assert list(Nim().part_uses([], [])) == []


def test_a_method_that_a_later_cell_adds_counts():
    @dataclass(frozen=True)
    class Later(Heap):
        pass

    state = Later(Nim(), 3)
    assert features_of(state) == NONE
    Later.estimate = lambda self, seat: 0
    assert features_of(state) == NONE._replace(estimate=True)


@pytest.mark.parametrize("seat", [-1, 2, None, "0", 0.5])
def test_a_seat_must_be_at_the_table(seat):
    assert check_seat(Nim(), 1) == 1
    with pytest.raises(ValueError, match="The seats are 0 to 1"):
        check_seat(Nim(), seat)
