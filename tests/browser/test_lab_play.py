"""Taking a seat, in a real JupyterLab."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser import axe, hands, hosts
from tests.browser.hands import at_step, press
from tests.browser.pages import open_page

PRELUDE = """
from random import Random
from tests.view.small import DrawnHeap, Heap, take_one

def choice():
    return str(bw.bots.Greedy()(board.state, Random(1)))

def play_until(verb):
    while not choice().startswith(verb):
        board.play(choice())
"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    screen = {"viewport": {"width": 1280, "height": 1000}, "has_touch": True}
    with (
        open_page(browser, strict=False, **screen) as page,
        hosts.jupyter(page, tmp_path_factory.mktemp("lab")) as lab,
    ):
        lab.execute(PRELUDE)
        yield lab


def caught_up(lab, board):
    """Skip the replies, and wait until the page shows the kernel's position."""
    step = lab.ask("board.step")
    board.press("End")
    at_step(board, step)
    return step


def castles_at(lab, verb):
    lab.execute(f"board = bw.Board(bw.Castles(players=2), seed=7); play_until({verb!r})")
    board = lab.show("board")
    return board, caught_up(lab, board)


@pytest.mark.parametrize("game", ["bw.Castles(players=2)", "bw.Wolves(players=3)"])
def test_a_game_is_begun_with_the_mouse(lab, game):
    board = lab.show(f"bw.Board({game}, seed=7)")
    for _ in range(4):
        step = caught_up(lab, board)
        move, moves = lab.ask("choice(), board._status['choices']")
        hands.make(board, moves, move)
        expect(board).not_to_have_attribute("data-step", str(step))
        assert lab.ask(f"str(board.match.moves[{step}])") == move


@pytest.mark.parametrize("game", ["bw.Castles(players=2)", "bw.Wolves(players=2)"])
def test_moves_are_made_with_the_keyboard_alone(lab, game):
    board = lab.show(f"bw.Board({game}, seats='human', viewer=None, seed=7)")
    keyboard = lab.page.keyboard
    board.focus()
    for _ in range(30):
        keyboard.press("Tab")
        if board.locator(".bw-target:focus").count():
            break
    for step in range(14):
        at_step(board, step)
        # A piece, where it goes, and how: the focus is taken to each in turn.
        for _ in range(3):
            keyboard.press("Enter")
            if lab.ask("board.step") > step:
                break
    at_step(board, 14)


def test_the_ghost_shows_points_and_says_why_a_spot_is_refused(lab):
    lab.execute("castle = bw.Castle().place('study', 3, 0).place('shed', 3, 3, 3)")
    board = lab.show("bw.Board(castle.sandbox())")
    board.get_by_role("searchbox").fill("parlor")
    expect(board.locator(".bw-palette .bw-row:visible")).to_have_count(1)
    board.locator(".bw-palette .bw-row:visible").click()
    at_step(board, 1)
    placing = lab.ask("board._status['choices']['placing']")
    spots = placing["spots"]
    lab.page.mouse.move(
        *hands.on_screen(
            board, placing, next(s for s in spots if s["move"] == "place parlor 6,0 r0")
        )
    )
    # The Parlor's 4, and 1 for the Study.
    expect(board.locator(".bw-ghost > text")).to_have_text("+5")
    refused = next(spot for spot in spots if spot["note"] == "Nothing may touch a fence.")
    lab.page.mouse.move(*hands.on_screen(board, placing, refused))
    expect(board.locator(".bw-prompt")).to_contain_text("Nothing may touch a fence")
    lab.page.mouse.down()
    lab.page.mouse.up()
    assert lab.ask("board.step") == 1
    hands.place(board, placing, "place parlor 6,0 r0")
    at_step(board, 2)
    assert lab.ask("board.state.castle == castle.place('parlor', 6, 0)")
    expect(board.locator(".bw-ledger")).to_contain_text("Parlor")


def test_a_finger_prices_and_places(lab):
    board, step = castles_at(lab, "price")
    target = lab.ask("board._status['choices']['targets'][3]")
    hands.piece(board, target["piece"]).tap()
    lab.page.touchscreen.tap(*hands.middle(hands.piece(board, target["onto"])))
    at_step(board, step + 1)
    assert lab.ask("str(board.match.moves[-1])") == target["move"]
    board, step = castles_at(lab, "place")
    placing = lab.ask("board._status['choices']['placing']")
    point = hands.on_screen(board, placing, [spot for spot in placing["spots"] if spot["move"]][-1])
    lab.page.touchscreen.tap(*point)
    shown = board.locator(".bw-ghost[data-spot]").get_attribute("data-spot")
    assert lab.ask("board.step") == step
    board.get_by_role("button", name="Place", exact=True).tap()
    expect(board).not_to_have_attribute("data-step", str(step))
    assert lab.ask(f"str(board.match.moves[{step}])") == shown


@pytest.mark.parametrize("verb", ["discard", "price", "place"])
def test_axe_finds_no_serious_fault_in_play(lab, verb):
    board, _ = castles_at(lab, verb)
    assert axe.serious_faults(board) == []


def test_a_hint_is_shown_and_can_be_played(lab):
    board = lab.show("bw.Board(DrawnHeap(), ['human', take_one])")
    press(board, "Hint")
    expect(board.locator(".bw-drawing .bw-hinted")).to_have_attribute("data-move", "take 3")
    press(board, "Hint: take 3")
    at_step(board, 2)
    assert lab.ask("board.match.moves") == ("take 3", "take 1")


def test_replies_are_shown_one_by_one_and_thinking_is_shown(lab):
    lab.execute("import time\ndef slow(state, rng):\n    time.sleep(1.5)\n    return 'take 1'")
    board = lab.show("bw.Board(Heap(players=4), ['human', slow, take_one, take_one])")
    board.evaluate(
        """board => new MutationObserver(() => (board.seen ??= []).push(board.dataset.step))
            .observe(board, {attributeFilter: ["data-step"]})"""
    )
    press(board, "take 2")
    expect(board.locator(".bw-prompt")).to_contain_text("Seat 1 is thinking")
    at_step(board, 4)
    assert board.evaluate("board => board.seen") == ["1", "2", "3", "4"]


def test_a_cover_hides_the_hand_between_two_people(lab):
    board = lab.show("bw.Board(bw.Wolves(players=2), 'human', seed=7, names=['A', 'B'])")
    press(board, "Show the table to A")
    expect(board.locator(".bw-movable")).to_have_count(5)
    move, moves = lab.ask("choice(), board._status['choices']")
    hands.make(board, moves, move)
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    expect(board.locator(".bw-panel")).to_have_count(0)
    expect(board.locator(".bw-moving")).to_contain_text("B")
    press(board, "Show the table to B")
    expect(board.locator(".bw-movable")).to_have_count(5)
    expect(board).to_be_focused()


def test_undo_works_under_the_cover_and_covers_again(lab):
    board = lab.show("bw.Board(bw.Wolves(players=2), 'human', seed=7, names=['A', 'B'])")
    press(board, "Show the table to A")
    lab.execute("board.play(choice())")
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to B")
    press(board, "Undo")
    expect(board.locator(".bw-cover")).to_contain_text("Pass the screen to A")
    assert lab.ask("board.match.moves, board.error") == ((), None)


def test_undo_works_while_replies_are_shown(lab):
    board = lab.show("bw.Board(Heap(players=4), ['human', *[take_one] * 3])")
    press(board, "take 2")
    at_step(board, 1)
    press(board, "Undo")
    at_step(board, 0)
    assert lab.ask("board.match.moves, board.error") == ((), None)


def test_a_player_who_looks_as_a_bot_can_sit_down_again(lab):
    board = lab.show("bw.Board(Heap(), ['human', take_one], viewer=1)")
    press(board, "Play as Seat 0")
    press(board, "take 2")
    at_step(board, 2)


def test_a_game_without_targets_gets_a_list_to_search(lab):
    board = lab.show("bw.Board(Heap(stones=40, most=30), 'human')")
    board.get_by_role("searchbox").fill("17")
    board.locator(".bw-palette .bw-row:visible").click()
    at_step(board, 1)
    assert lab.ask("board.state.left") == 23


def test_a_double_click_makes_one_move(lab):
    board = lab.show("bw.Board(DrawnHeap(), 'human')")
    board.locator("[data-move='take 1']").dblclick(delay=120)
    at_step(board, 1)
    assert lab.ask("board.match.moves") == ("take 1",)


def test_clicks_while_the_kernel_is_busy_never_land_on_a_later_position(lab):
    board = lab.show("bw.Board(Heap(), 'human')")
    lab.start("import time; time.sleep(2); board.play('take 1')")
    for _ in range(3):
        press(board, "take 3")
    expect(board.get_by_role("alert")).to_contain_text("earlier position")
    assert lab.ask("board.match.moves") == ("take 1",)


def test_an_error_shows_on_the_board_and_loses_no_move(lab):
    board = lab.show("bw.Board(Heap(), ['human', lambda state, rng: 1 / 0])")
    press(board, "take 2")
    expect(board.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    at_step(board, 1)


def test_variations_are_made_entered_commented_promoted_and_deleted(lab):
    board = lab.show("bw.Board(bw.play(Heap(), take_one, seed=1), step=2)")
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
    assert lab.ask("board.match.moves, board.match.comments") == (
        ("take 1", "take 1", "take 3"),
        {3: "</b> & more"},
    )
    board.press("Control+z")
    expect(board.locator(".bw-branch")).to_have_count(1)
    press(board, "Redo")
    expect(board.locator(".bw-branch")).to_have_count(0)


def test_one_click_downloads_the_record(lab):
    board = lab.show("bw.Board(bw.Wolves(), seed=2**70 + 1)")
    with lab.page.expect_download() as download:
        press(board, "Download the record")
    assert json.loads(download.value.path().read_bytes())["seed"] == 2**70 + 1
    assert "download" not in lab.ask("board._status")


def test_a_reloaded_page_shows_the_same_game_and_outlives_its_kernel(lab):
    board = lab.show("bw.Board(Heap(), ['human', take_one])")
    press(board, "take 2")
    at_step(board, 2)
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_for_kernel()
    at_step(board, 2)
    press(board, "take 3")
    at_step(board, 4)
    lab.shut_down_kernel()
    board.press("Home")
    board.press("ArrowRight")
    at_step(board, 1)
    board.press("End")
    press(board, "take 1")
    expect(board.locator(".bw-prompt")).to_contain_text("Waiting for Python")
    expect(board.get_by_role("alert")).to_be_empty()
