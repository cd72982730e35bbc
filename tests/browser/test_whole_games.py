"""A whole game of each kind is played with the mouse, on a small board."""

from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import hands
from tests.browser.live import Live
from tests.browser.pages import stop_painting
from tests.sweeps import swept


@pytest.mark.parametrize(
    "game",
    [bw.Castles(players=2, max_rounds=4), swept(bw.Castles(players=2)), bw.Wolves()],
    ids=["short castles", "castles", "wolves"],
)
def test_a_whole_game_is_played_with_the_mouse(page, game):
    page.set_viewport_size({"width": 700, "height": 560})
    page.emulate_media(reduced_motion="reduce")
    live = Live(page, bw.Board(game, seed=7))
    stop_painting(page)
    board, element = live.board, live.element
    while not board.state.is_over:
        step, move = board.step, str(bw.bots.Greedy()(board.state, Random(1)))
        element.press("End")
        hands.at_step(element, step)
        hands.make(element, live.choices, move)
        expect(element).not_to_have_attribute("data-step", str(step))
        assert str(board.match.moves[step]) == move
    element.press("End")
    expect(element.locator(".bw-said")).to_contain_text("win")
