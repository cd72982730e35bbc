"""Advice reuses earlier work. That must never show in its answers."""

from dataclasses import replace
from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import advice


@pytest.fixture(scope="module")
def pricing():
    """A builder about to set the first price of round 4."""
    match = bw.play(bw.Castles(players=3, max_rounds=8), "greedy", seed=2)
    return next(state for state in match.states if state.round == 4)


CHANGES = {
    "money": lambda s: {"money": (3000, 3000, 3000)},
    "bonus cards": lambda s: {"bonus": s.bonus[1:] + s.bonus[:1]},
    "favours": lambda s: {"favours": ("entrances", "completed", "square")},
    "marks": lambda s: {"market": tuple(o._replace(marks=o.marks + 5000) for o in s.market)},
    "stacks": lambda s: {"stacks": tuple(stack[:1] for stack in s.stacks)},
    "deck": lambda s: {"cards": s.cards[:2], "cards_aside": s.cards[2:] + s.cards_aside},
    "round": lambda s: {"round": 8},
}


@pytest.mark.parametrize("change", CHANGES)
def test_prices_are_rated_again_when_the_position_differs(pricing, change):
    before = pricing.rate_moves()
    changed = pricing.replace(**CHANGES[change](pricing))
    after = changed.rate_moves()
    # A game that is made afresh shares no earlier work.
    assert after == changed.replace(game=replace(changed.game)).rate_moves() != before


def test_the_market_is_appraised_once_for_all_its_prices(pricing, monkeypatch):
    seats, appraise = [], advice.Appraisal
    monkeypatch.setattr(
        advice, "Appraisal", lambda *given: seats.append(given[1]) or appraise(*given)
    )
    state = pricing.replace(game=replace(pricing.game))
    while state.phase == "price":
        state.redeal(state.player, Random(state.turn + len(state.legal_moves()))).rate_moves()
        state = state.play(state.legal_moves()[0])
    assert sorted(seats) == [0, 1, 2]


@pytest.mark.parametrize("step", [3, 7])
def test_a_sample_of_the_spots_has_their_values(pricing, step):
    prospects = advice.Appraisal(pricing, 0).prospects
    for room in map(pricing.room, ("hallway", "stairs", pricing.market[0].room)):
        every = prospects.spot_values(room, 1)
        assert prospects.spot_values(room, step) == every[::step] != []
