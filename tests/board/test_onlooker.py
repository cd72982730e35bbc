"""Someone with no seat sees the table, and nothing that a seat keeps from another."""

from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.board.frames import ONLOOKER, scene_for, sentence_for
from boardwidgets.scene.picture import to_svg
from tests.core.toys import Stash


@pytest.mark.parametrize("game", [bw.Castles(players=2), bw.Wolves(), Stash()], ids=type)
def test_the_picture_depends_on_no_seats_secrets(game):
    match = bw.play(game, "random", seed=3)
    state = match.states[len(match.moves) // 2]
    seen = to_svg(scene_for(state, ONLOOKER))
    for seat in range(game.players):
        assert to_svg(scene_for(state.redeal(seat, Random(1)), ONLOOKER)) == seen


def test_what_is_public_is_shown_and_a_hand_is_not():
    state = bw.play(bw.Wolves(), "greedy", seed=3).states[10]
    shown = to_svg(scene_for(state, ONLOOKER))
    assert "data-piece='house-A'" in shown
    cards = [f"data-piece='{card.colour}-{card.number}'" for card in state.hands[0]]
    assert all(card in state.to_svg(0) and card not in shown for card in cards)


def test_a_move_is_told_only_if_all_seats_are_told_the_same():
    state = Stash().start(1)
    bank, _, bury, _ = state.legal_moves()
    assert sentence_for(state, bank, ONLOOKER) == f"Seat 0: {bank}."
    assert sentence_for(state, bury, ONLOOKER) == "Seat 0 moves."
    assert f">{state.play(bank).banked[0]}<" in to_svg(scene_for(state.play(bank), ONLOOKER))
