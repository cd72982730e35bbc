"""Dials in a page with no Python, and in one with it."""

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.board import export
from tests.board.test_dials import HEAP, STREET, WOLVES, Shop, played
from tests.browser.axe import serious_faults
from tests.browser.live import Live
from tests.browser.pages import open_page
from tests.browser.test_export import show


def test_an_export_scores_again_by_touch_and_by_keys(browser, tmp_path):
    html = bw.Board(bw.Wolves(players=2).position(houses=STREET), dials=WOLVES).to_html()
    phone = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "color_scheme": "dark"}
    with open_page(browser, **phone) as page:
        board = show(page, tmp_path, html)
        scores, old = board.locator(".bw-score"), board.locator(".bw-score s")
        expect(scores).to_have_text(["4", "−2"])
        last = board.get_by_role("radio", name="4", exact=True)
        place = last.bounding_box()
        last.tap()
        expect(scores).to_have_text(["4 10", "−2"])
        expect(old).to_have_text(["4"])
        expect(board.locator(".bw-dial-news")).to_contain_text("−2 → +4")
        expect(board.locator(".bw-main [data-line].bw-lit")).to_have_count(1)
        assert last.bounding_box() == place
        assert not serious_faults(board)
        for key in ("ArrowLeft", "Tab", "End"):
            page.keyboard.press(key)
        expect(scores).to_have_text(["4 13", "−2 3"])
        expect(old).to_have_text(["4", "−2"])


def test_a_changed_card_is_lit_but_not_its_zone(page, tmp_path):
    board = bw.Board(played(Shop()), dials={"cards.Imp.cost": [3]})
    board = show(page, tmp_path, board.to_html())
    board.get_by_role("radio", name="3").click()
    lit = board.locator(".bw-main [data-piece].bw-lit")
    expect(lit).to_have_count(1)
    expect(lit).to_contain_text("Imp")
    expect(lit).not_to_contain_text("Dragon")


@pytest.mark.parametrize("has_python", [True, False])
def test_the_step_comes_back_after_a_turn_that_stops_the_moves(page, tmp_path, has_python):
    # With Python there are too many combinations to draw at once.
    stones = range(9, 200 if has_python else 12)
    source = bw.Board(HEAP, step=3, dials={"most": range(1, 10), "stones": stones})
    live = Live(page, source) if has_python else None
    board = live.element if live else show(page, tmp_path, source.to_html())
    board.get_by_role("slider", name="most").press("ArrowLeft")
    expect(board).to_have_attribute("data-step", "2")
    expect(board.locator(".bw-dial-news")).to_contain_text("legal only up to step 2 of 4")
    if live:
        assert (live.settled().dials, source.step) == ({"most": 2, "stones": 9}, 3)
    board.get_by_role("button", name="Back to 3").click()
    expect(board).to_have_attribute("data-step", "3")


def test_a_saved_board_has_the_settings_that_were_tried(page, tmp_path):
    source = bw.Board(HEAP, dials={"most": [2, 3, 4], "stones": range(9, 200)})
    source.dials = {"most": 2}
    saved = export.opening_tags(source.get_state())
    board = show(page, tmp_path, f"{saved}</div><script>{export.shared_script()}</script>")
    expect(board).to_have_attribute("data-step", "2")
    board.get_by_role("radio", name="3").click()
    expect(board).to_have_attribute("data-step", "4")
    board.get_by_role("radio", name="4").click()
    expect(board.locator(".bw-dial-news")).to_have_text("This setting was not saved with the page.")
