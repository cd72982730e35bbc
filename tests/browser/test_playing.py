"""Taking a seat: the parts that are the same in every host."""

from random import Random

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.board.small import DrawnHeap, Heap, take_one
from tests.browser import hands
from tests.browser.hands import at_step, press
from tests.browser.live import Live
from tests.browser.pages import open_page

TOUCH_SCREEN = {"viewport": {"width": 1140, "height": 720}, "has_touch": True}


@pytest.fixture
def page(browser):
    with open_page(browser, **TOUCH_SCREEN) as page:
        yield page


def choice(board):
    return str(bw.bots.Greedy()(board.state, Random(1)))


def castles_at(page, verb):
    board = bw.Board(bw.Castles(players=2), seed=7)
    while not choice(board).startswith(verb):
        board.play(choice(board))
    return Live(page, board), board.step


def two_people(page):
    return Live(page, bw.Board(bw.Wolves(players=2), "human", seed=7, names=["A", "B"]))


def test_the_ghost_shows_points_and_says_why_a_spot_is_refused(page):
    castle = bw.Castle().place("study", 3, 0).place("shed", 3, 3, 3)
    live = Live(page, bw.Board(castle.sandbox()))
    board = live.element
    board.get_by_role("searchbox").fill("parlor")
    expect(board.locator(".bw-palette .bw-row:visible")).to_have_count(1)
    board.locator(".bw-palette .bw-row:visible").click()
    at_step(board, 1)
    placing = live.choices["placing"]
    allowed = next(spot for spot in placing["spots"] if spot["move"] == "place parlor 6,0 r0")
    page.mouse.move(*hands.on_screen(board, placing, allowed))
    # The Parlor's 4, and 1 for the Study.
    expect(board.locator(".bw-ghost > text")).to_have_text("+5")
    refused = next(s for s in placing["spots"] if s["note"] == "Nothing may touch a fence.")
    page.mouse.move(*hands.on_screen(board, placing, refused))
    expect(board.locator(".bw-prompt")).to_contain_text("Nothing may touch a fence")
    page.mouse.down()
    page.mouse.up()
    assert live.settled().step == 1
    hands.place(board, placing, "place parlor 6,0 r0")
    at_step(board, 2)
    assert live.board.state.castle == castle.place("parlor", 6, 0)
    expect(board.locator(".bw-ledger")).to_contain_text("Parlor")


def test_a_finger_prices(page):
    live, step = castles_at(page, "price")
    target = live.choices["targets"][3]
    hands.piece(live.element, target["piece"]).tap()
    page.touchscreen.tap(*hands.middle(hands.piece(live.element, target["onto"])))
    at_step(live.element, step + 1)
    assert str(live.board.match.moves[-1]) == target["move"]


def test_a_finger_places(page):
    live, step = castles_at(page, "place")
    board, placing = live.element, live.choices["placing"]
    spot = [spot for spot in placing["spots"] if spot["move"]][-1]
    page.touchscreen.tap(*hands.on_screen(board, placing, spot))
    shown = board.locator(".bw-ghost[data-spot]").get_attribute("data-spot")
    assert live.settled().step == step
    board.get_by_role("button", name="Place", exact=True).tap()
    expect(board).not_to_have_attribute("data-step", str(step))
    assert str(live.board.match.moves[step]) == shown


def test_a_hint_is_shown_and_can_be_played(page):
    live = Live(page, bw.Board(DrawnHeap(), ["human", take_one]))
    board = live.element
    press(board, "Hint")
    expect(board.locator(".bw-drawing .bw-hinted")).to_have_attribute("data-move", "take 3")
    press(board, "Hint: take 3")
    at_step(board, 2)
    assert live.board.match.moves == ("take 3", "take 1")


def test_a_cover_hides_the_hand_between_two_people(page):
    live = two_people(page)
    board = live.element
    press(board, "Show the table to A")
    expect(board.locator(".bw-movable")).to_have_count(5)
    hands.make(board, live.choices, choice(live.board))
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    expect(board.locator(".bw-panel")).to_have_count(0)
    expect(board.locator(".bw-moving")).to_contain_text("B")
    press(board, "Show the table to B")
    expect(board.locator(".bw-movable")).to_have_count(5)
    expect(board).to_be_focused()


def test_undo_works_under_the_cover_and_covers_again(page):
    live = two_people(page)
    board = live.element
    press(board, "Show the table to A")
    live.settled().play(choice(live.board))
    live.push()
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    press(board, "Undo")
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to A")
    assert (live.board.match.moves, live.board.error) == ((), None)


def test_undo_works_while_replies_are_shown(page):
    live = Live(page, bw.Board(Heap(players=4), ["human", *[take_one] * 3]))
    press(live.element, "take 2")
    at_step(live.element, 1)
    press(live.element, "Undo")
    at_step(live.element, 0)
    assert (live.board.match.moves, live.board.error) == ((), None)


def test_a_player_who_looks_as_a_bot_can_sit_down_again(page):
    board = Live(page, bw.Board(Heap(), ["human", take_one], viewer=1)).element
    press(board, "Play as Seat 0")
    press(board, "take 2")
    at_step(board, 2)


def test_a_game_without_targets_gets_a_list_to_search(page):
    live = Live(page, bw.Board(Heap(stones=40, most=30), "human"))
    live.element.get_by_role("searchbox").fill("17")
    live.element.locator(".bw-palette .bw-row:visible").click()
    at_step(live.element, 1)
    assert live.board.state.left == 23


def test_an_error_shows_on_the_board_and_loses_no_move(page):
    board = Live(page, bw.Board(Heap(), ["human", lambda state, rng: 1 / 0])).element
    press(board, "take 2")
    expect(board.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    at_step(board, 1)


def test_variations_are_made_entered_commented_promoted_and_deleted(page):
    live = Live(page, bw.Board(bw.play(Heap(), take_one, seed=1), step=2))
    board = live.element
    press(board, "Try another move")
    press(board, "take 3")
    at_step(board, 3)
    board.get_by_role("textbox").fill("</b> & more")
    board.get_by_role("textbox").press("Enter")
    expect(board.locator(".bw-said .bw-comment")).to_have_text("</b> & more")
    press(board, "Main line: Seat 0: take 1")
    expect(board.locator(".bw-counter")).to_contain_text("Step 3 of 9")
    press(board, "Variation 1: Seat 0: take 3")
    press(board, "Promote")
    press(board, "Variation 1: Seat 0: take 1")
    press(board, "Delete")
    expect(board.locator(".bw-branch")).to_have_count(0)
    assert live.settled().match.moves == ("take 1", "take 1", "take 3")
    assert live.board.match.comments == {3: "</b> & more"}
    board.press("Control+z")
    expect(board.locator(".bw-branch")).to_have_count(1)
    press(board, "Redo")
    expect(board.locator(".bw-branch")).to_have_count(0)


@pytest.mark.parametrize("keys", [[], ["Home"]], ids=["skip", "look back first"])
def test_skipping_while_a_bot_thinks_leaves_the_player_in_the_game(page, keys):
    heard = []

    def slow(state, rng):
        if state.player == 2:
            # The page is answered, but what it sends now is heard only after this move.
            live.push()
            live.board.set_state = heard.append
            for key in keys:
                live.element.press(key)
            press(live.element, "Back to the game" if keys else "Skip")
            page.wait_for_timeout(20)
            del live.board.set_state
        return "take 1"

    live = Live(page, bw.Board(Heap(players=3), ["human", slow, slow]))
    live.board.play("take 2")
    for changes in heard:
        live.board.set_state(changes)
    live.push()
    at_step(live.element, 3)
    expect(live.element.locator(".bw-asking")).to_be_visible()
    assert live.settled().step == 3
