import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser.live import Live
from tests.matches.puzzle_positions import BEST, stall


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()
        # The second half of a double click makes no move.
        page.wait_for_timeout(50)


@pytest.mark.parametrize("host", ["live", "static"])
def test_a_student_tries_fails_and_solves(browser, host):
    page = browser.new_page(reduced_motion="reduce")
    board = bw.Board(stall(hint="<b>Size</b>"))
    if host == "live":
        Live(page, board)
    else:
        page.set_content(board.to_html())
        expect(page.locator(".bw-notice")).to_contain_text("the answer is in its source")
    reply = page.locator(".bw-reply")
    press(page, "Hint")
    expect(reply).to_have_text("Hint: <b>Size</b>")
    press(page, "take fig", "take apple")
    expect(reply).to_contain_text("Not the answer. “take fig”, then “take apple” scores +3")
    press(page, "Back a move (Shift ←)", "take plum")
    expect(reply).to_contain_text("scores +10")
    press(page, "Try again", *reversed(BEST))
    expect(reply).to_contain_text("Right.")
    press(page, "Try again", "Show me")
    expect(reply).to_contain_text("The answer: “take pear”, then “take plum”")
    expect(page.get_by_label("Viewer")).to_be_hidden()
    page.close()


def test_a_handout_saves_an_answer(browser):
    page = browser.new_page(reduced_motion="reduce")
    Live(page, bw.Board(stall().handout()))
    press(page, *BEST)
    page.keyboard.press("ArrowLeft")
    with page.expect_download() as download:
        press(page, "Save it")
    saved = f"Saved. Hand in {download.value.suggested_filename}"
    expect(page.locator(".bw-reply")).to_contain_text(saved)
    assert stall().check(download.value.path())
    page.close()
