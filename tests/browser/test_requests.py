"""No click and no typed comment is lost, and a busy kernel is mentioned only when it matters."""

from playwright.sync_api import expect

import boardwidgets as bw
from tests.board.small import Heap, short_wolves, take_one
from tests.browser.hands import at_step, press
from tests.browser.live import Live

LONG_WAIT_MS = 10_000


class Busy(Live):
    """Between `hold` and `release`, the page's changes pile up as they do in ipywidgets."""

    held = None

    def hold(self):
        self.held = {}

    def release(self):
        self.page.wait_for_timeout(20)
        changes, self.held = self.held, None
        self.board.set_state(changes)
        self.push()

    def _answer(self, changes):
        if self.held is None:
            return super()._answer(changes)
        self.held.update(changes)
        return "{}"


def replay(page):
    live = Busy(page, bw.Board(bw.play(Heap(), take_one, seed=1), step=2))
    press(live.element, "Log")
    return live, live.element, live.element.get_by_role("textbox")


def downloaded(download):
    return bw.load(download.value.path(), Heap)


def comments_become(board, *texts):
    expect(board.locator(".bw-log .bw-comment")).to_have_text(list(texts))


def test_a_comment_is_kept_on_stepping_changing_tab_and_downloading(page):
    live, board, field = replay(page)
    field.fill("two")
    press(board, "Forward a move")
    expect(field).to_have_value("")
    field.fill("three")
    # A slow click, during which the log must hold still.
    board.locator(".bw-log .bw-row").nth(5).click(delay=200)
    at_step(board, 5)
    field.fill("five")
    press(board, "Ledger")
    press(board, "Log")
    press(board, "Forward a move")
    field.fill("six")
    with page.expect_download() as download:
        press(board, "Download the record")
    assert downloaded(download).comments == {2: "two", 3: "three", 5: "five", 6: "six"}
    assert live.board.error is None


def test_undo_takes_back_a_typed_comment_and_redo_restores_it(page):
    _, board, field = replay(page)
    field.fill("Hm.")
    board.get_by_label("Undo").click(force=True)
    expect(board.get_by_label("Redo")).to_have_attribute("aria-disabled", "false")
    press(board, "Redo")
    comments_become(board, "Hm.")


def test_a_comment_stays_with_its_position_while_the_game_goes_on(page):
    live = Live(page, bw.Board(short_wolves(2), "human", seed=7, viewer=0))
    press(live.element, "Log")
    live.element.get_by_role("textbox").fill("A good")
    live.board.play(live.board.state.legal_moves()[0])
    live.board.viewer = 1
    live.push()
    at_step(live.element, 1)
    page.keyboard.type(" hand\n")
    comments_become(live.element, "A good hand")
    assert live.board.match.comments == {0: "A good hand"}


def test_comments_wait_for_a_busy_kernel_even_on_another_line(page):
    live, board, field = replay(page)
    press(board, "Try another move")
    press(board, "take 3")
    at_step(board, 3)
    live.hold()
    field.fill("Bold.")
    press(board, "Main line: Seat 0: take 1")
    field.fill("Timid.")
    press(board, "Forward a move")
    press(board, "Back a move")
    expect(field).to_have_value("Timid.")
    live.release()
    comments_become(board, "Timid.")
    main, variation = live.board.match.variations
    assert (main.comments, variation.comments) == ({3: "Timid."}, {3: "Bold."})
    assert live.board.match.moves == main.moves


def test_a_comment_on_a_position_that_is_gone_is_given_back(page):
    live = Live(page, bw.Board(Heap(), "human"))
    press(live.element, "take 1")
    at_step(live.element, 1)
    press(live.element, "Log")
    live.element.get_by_role("textbox").fill("Too few.")
    live.board.undo()
    live.push()
    page.keyboard.press("Enter")
    expect(live.element.get_by_role("alert")).to_contain_text("Too few.")


def test_clicks_queue_except_a_second_move_on_one_position(page):
    live = Busy(page, bw.Board(Heap(), "human"))
    live.hold()
    for name in ["take 2", "take 3", "Undo", "Redo", "More", "Download the record"]:
        live.element.get_by_role("button", name=name).click(force=True)
    with page.expect_download() as download:
        live.release()
    assert downloaded(download).moves == ("take 2",)
    expect(live.element.get_by_role("alert")).to_be_empty()


def test_only_someone_who_waits_is_told_and_a_lost_click_is_sent_again(page):
    page.clock.install()
    live, board, _ = replay(page)
    prompt = board.locator(".bw-prompt")
    live.hold()
    press(board, "Forward a move")
    page.clock.run_for(LONG_WAIT_MS)
    assert prompt.text_content() == ""
    press(board, "Try another move")
    page.clock.run_for(LONG_WAIT_MS)
    expect(prompt).to_contain_text("Waiting for Python")
    expect(board.get_by_role("alert")).to_be_empty()
    live.release()
    expect(prompt).not_to_contain_text("Waiting")

    live.hold()
    press(board, "take 3")
    page.clock.run_for(LONG_WAIT_MS)
    expect(prompt).to_contain_text("Waiting for Python")
    live.held = None
    press(board, "take 3")
    at_step(board, 4)


def test_an_error_can_be_closed_and_shows_again_when_it_happens_again(page):
    board = Live(page, bw.Board(Heap(), ["human", lambda state, rng: 1 / 0])).element
    alert = board.get_by_role("alert")
    press(board, "take 2")
    expect(alert).to_contain_text("ZeroDivisionError")
    press(board, "Close this message")
    expect(alert).to_be_empty()
    expect(board).to_be_focused()
    press(board, "Let it move")
    expect(alert).to_contain_text("ZeroDivisionError")
    page.keyboard.press("Escape")
    expect(alert).to_be_empty()
