"""A slide scales its content, so the screen's pixels are not the board's."""

import pytest

import boardwidgets as bw
from tests.browser import hands, legibility
from tests.browser.live import Live

ON_A_SLIDE = "main {width: 850px; --bw-height: 480px; transform: scale(1.5); transform-origin: 0 0}"


def on_a_slide(page, board):
    live = Live(page, board)
    page.add_style_tag(content=ON_A_SLIDE)
    return live.element


def test_marks_keep_clear_of_names(page):
    page.emulate_media(reduced_motion="reduce")
    match = bw.play(bw.Castles(players=2), "greedy", seed=7)
    board = on_a_slide(page, bw.Board(match, steps=(60, 61), overlay="all"))
    board.press("End")
    assert legibility.faults_now(board) == []
    assert board.locator(".bw-badge").count() > 3


def test_a_dragged_card_stays_under_the_pointer(page):
    board = on_a_slide(page, bw.Board(bw.Wolves(players=2), seed=7))
    assert legibility.faults_now(board) == []
    x, y = hands.middle(board.locator(".bw-movable").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 300, y - 150, steps=3)
    copy = board.locator(".bw-floating > g")
    assert hands.middle(copy) == pytest.approx((x + 300, y - 150), abs=3)


def test_a_board_takes_the_width_that_an_hbox_has_to_spare(page):
    board = Live(page, bw.Board(bw.Wolves())).element
    page.add_style_tag(content="body {display: flex} body::after {content: ''; flex: 0 0 300px}")
    assert board.bounding_box()["width"] == 1280 - 300


@pytest.mark.parametrize("height", [5000, 450], ids=["VS Code", "Colab"])
def test_a_board_in_the_frame_of_an_output_fits_the_window(page, height):
    page.set_content(f"<iframe style='width: 1000px; height: {height}px'></iframe>")
    board = Live(page, bw.Board(bw.Wolves()), page.frames[1]).element
    board.evaluate("board => board.ownerDocument.body.removeAttribute('style')")
    # The host's own bars take about 200 of the window's 720 pixels.
    assert 460 < board.bounding_box()["height"] <= 520
