"""Advice reuses earlier work. That must never show in its answers."""

from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import advice
from boardwidgets.games.castles.appraisal import prospects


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
    advice._market.cache_clear()
    prospects.cache_clear()
    assert after == changed.rate_moves() != before


def test_the_market_is_appraised_once_for_all_its_prices(pricing):
    advice._market.cache_clear()
    state = pricing
    while state.phase == "price":
        state.redeal(state.player, Random(state.turn + len(state.legal_moves()))).rate_moves()
        state = state.play(state.legal_moves()[0])
    calls = advice._market.cache_info()
    assert (calls.misses, calls.hits) == (1, len(pricing.market) - 1)


@pytest.mark.parametrize("step", [1, 3, 7])
def test_placements_by_turns_are_those_of_the_list(pricing, step):
    castle = pricing.castles[0]
    for room in ("hallway", "stairs", pricing.market[0].room):
        listed = castle._plan.placements(pricing.room(room))
        grouped = [(room, x, y, turns) for turns, spots in listed.by_turns(step) for x, y in spots]
        assert grouped == list(listed)[::step] != []
