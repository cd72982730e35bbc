from playwright.sync_api import expect

import boardwidgets as bw
from tests.board.test_forecasts import Orchard
from tests.board.test_reviews import finished_board
from tests.browser.live import Live
from tests.browser.test_puzzles import press


def test_a_student_reviews_a_finished_game(browser):
    page = browser.new_page(reduced_motion="reduce")
    board = finished_board()
    board.viewer = 0
    Live(page, board)
    coach = page.locator(".bw-coach")
    press(page, "Review this game")
    expect(coach).to_contain_text("Mistake 1 of 2")
    expect(page.locator(".bw-flag")).to_have_count(2)
    press(page, "2")
    expect(coach).to_contain_text("Better. The forecast is that it gains 100% of the win.")
    press(page, "Next", "Show me")
    expect(coach).to_contain_text("A better move.")
    assert list(board.match.moves) == [1, 3, 2]
    press(page, "Why?")
    expect(page.locator(".bw-comparison")).to_contain_text("100% of the win0% of the win")
    press(page, "Future 2")
    future = page.locator(".bw-futures .bw-board")
    expect(future).to_contain_text("One possible future: Move of the game")
    page.keyboard.press("End")
    expect(future).to_contain_text("Seat 1 wins")
    assert (board.step, list(board.match.moves)) == (3, [1, 3, 2])
    press(page, "Close", "Done")
    expect(coach).to_be_hidden()
    page.close()


def test_the_best_moves_are_listed_and_numbered_and_any_can_be_played(page):
    board = bw.Board(bw.Wolves(players=2), "human", seed=1, viewer=0)
    Live(page, board)
    press(page, "Hint")
    options = page.locator(".bw-forecast")
    expect(options).to_have_count(3)
    assert set(page.locator("g.bw-rank").all_text_contents()) == {"1", "2", "3"}
    options.nth(2).click()
    expect(options.nth(2)).to_have_attribute("aria-pressed", "true")
    move = options.nth(2).get_attribute("data-forecast")
    page.locator("button.bw-hinted").click()
    expect(page.locator(".bw-rank")).to_have_count(0)
    assert list(map(str, board.match.moves)) == [move]


def test_a_click_goes_through_while_forecasts_are_made(page, monkeypatch):
    monkeypatch.setattr("boardwidgets.board.choices._TRIALS", 10**9)
    monkeypatch.setattr("boardwidgets.board.choices._SECONDS", 10**9)
    board = bw.Board(Orchard(), "human")
    Live(page, board)
    press(page, "Hint")
    expect(page.locator(".bw-forecasts")).to_contain_text("Looking ahead")
    press(page, "sell")
    expect(page.locator(".bw-forecasts")).to_be_hidden()
    assert (board.match.moves, board.error) == (("sell",), None)
