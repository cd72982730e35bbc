from playwright.sync_api import expect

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
    expect(coach).to_contain_text("Better. It gains 100% of the win.")
    press(page, "Next", "Show me")
    expect(coach).to_contain_text("A better move.")
    assert list(board.match.moves) == [1, 3, 2]
    press(page, "Done")
    expect(coach).to_be_hidden()
    page.close()
