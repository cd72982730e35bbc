"""What depends on the host or on a real kernel, in one JupyterLab, since it is slow to start."""

import json

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import axe, hands, hosts, jupyter_keys, legibility
from tests.browser.hands import at_step, press
from tests.browser.pages import open_page
from tests.sweeps import swept

MATCH = bw.play(bw.Castles(players=3), "greedy", seed=7)
LAST = len(MATCH.moves)
TURN_STARTS = [i for i in range(1, LAST) if MATCH.states[i].turn != MATCH.states[i - 1].turn]
SCREEN = {"width": 1280, "height": 1000}

PRELUDE = """
import time
from random import Random
from tests.board.small import DrawnHeap, Heap, take_one

match = bw.play(bw.Castles(players=3), "greedy", seed=7)
wolves = bw.play(bw.Wolves(players=4), "greedy", seed=7)

def choice():
    return str(bw.bots.Greedy()(board.state, Random(1)))

def play_until(verb):
    while not choice().startswith(verb):
        board.play(choice())

def slow(state, rng):
    time.sleep(2)
    return "take 1"
"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with (
        open_page(browser, strict=False, viewport=SCREEN) as page,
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


def test_jupyter_leaves_the_cell_alone_and_still_saves(lab):
    jupyter_keys.check_plain_keys_leave_the_cell_alone_and_saving_works(lab)


def test_keys_step_by_turn_and_by_move_and_python_follows(lab):
    board = lab.show("bw.Board(match)")
    turn = TURN_STARTS
    for key, step in [
        *[("ArrowRight", start) for start in turn[:5]],
        ("Shift+ArrowLeft", turn[4] - 1),
        ("ArrowLeft", turn[3]),
        ("Shift+ArrowRight", turn[3] + 1),
        ("End", LAST),
        ("ArrowRight", LAST),
        ("Home", 0),
    ]:
        board.press(key)
        at_step(board, step)
        assert lab.ask("board.step") == step
    lab.execute("board.step = 40")
    at_step(board, 40)
    expect(board.locator(".bw-score")).to_have_text([str(s) for s in MATCH.states[40].scores()])
    expect(board.get_by_role("status")).to_contain_text(MATCH.states[39].describe(MATCH.moves[39]))


def test_buttons_timeline_log_and_autoplay_need_no_kernel(lab):
    board = lab.show("bw.Board(match)")
    lab.start("time.sleep(4)")
    press(board, "Forward a turn")
    at_step(board, TURN_STARTS[0])
    lab.page.mouse.click(*hands.middle(board.locator(".bw-timeline")))
    assert abs(int(board.get_attribute("data-step")) - LAST / 2) <= 1
    press(board, "Log")
    board.locator(".bw-log .bw-row").nth(TURN_STARTS[6]).click()
    at_step(board, TURN_STARTS[6])
    press(board, "Autoplay")
    at_step(board, TURN_STARTS[8])
    press(board, "Autoplay")
    expect(board.get_by_role("button", name="Autoplay")).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize(
    ("theme", "name"), [("dark", "JupyterLab Dark"), ("light", "JupyterLab Light")]
)
def test_the_theme_follows_the_host_and_axe_finds_no_serious_fault(lab, theme, name):
    board = lab.show("bw.Board(match, step=-1)")
    lab.command("apputils:change-theme", theme=name)
    expect(board).to_have_attribute("data-theme", theme)
    expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
    assert axe.serious_faults(board) == []
    board = lab.show("bw.Board(wolves, step=40)")
    press(board, "Log")
    assert axe.serious_faults(board) == []


OVERFLOW = (
    "board => [board.scrollWidth - board.clientWidth, board.scrollHeight - board.clientHeight]"
)


@pytest.mark.parametrize("source", ["match", "wolves"])
def test_it_fits_every_width_and_a_projector(lab, source):
    board = lab.show(f"bw.Board({source}, step=-9)")
    for width in (360, 700, 1000, 1600):
        lab.page.set_viewport_size({"width": width + 200, "height": 1000})
        board.evaluate(f"board => board.style.width = '{width}px'")
        assert legibility.faults_now(board) == []
        assert board.evaluate(OVERFLOW) == [0, 0]
        assert board.locator(".bw-main").bounding_box()["height"] > 250
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    press(board, "Full screen")
    lab.page.wait_for_function("document.fullscreenElement")
    assert board.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    assert board.evaluate(OVERFLOW) == [0, 0]
    board.press("f")
    lab.page.wait_for_function("!document.fullscreenElement")
    lab.page.set_viewport_size(SCREEN)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), swept(1366, 650)])
def test_a_whole_board_fits_a_small_laptop_beside_the_file_browser(lab, width, height):
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.page.mouse.move(0, 0)  # An earlier test may have left it over a piece.
    lab.command("application:set-mode", mode="multiple-document")
    lab.page.evaluate("jupyterapp.shell.expandLeft()")
    lab.execute("short = bw.play(bw.Castles(players=4, max_rounds=4), 'greedy', seed=7)")
    board = lab.show("bw.Board(short)")
    visible, shown = (
        lab.page.locator(".jp-WindowedPanel-outer").bounding_box(),
        board.bounding_box(),
    )
    assert visible["y"] <= shown["y"] + 1
    assert shown["y"] + shown["height"] <= visible["y"] + visible["height"] + 1
    short = bw.play(bw.Castles(players=4, max_rounds=4), "greedy", seed=7)
    assert legibility.faults_of_match(board, short) == []
    for source in (
        "match, step=-9",
        "wolves, step=-9",
        "bw.Wolves(), seed=1",
        "bw.Castles(), seed=1",
    ):
        assert legibility.faults_now(lab.show(f"bw.Board({source})")) == [], source
    lab.command("application:set-mode", mode="single-document")
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    lab.page.set_viewport_size(SCREEN)


def test_two_views_of_one_board_move_together_and_another_board_does_not(lab):
    lab.run("board = bw.Board(match); display(board, board, bw.Board(wolves, step=5))")
    boards = lab.page.locator(".bw-board")
    expect(boards).to_have_count(3)
    boards.nth(1).press("End")
    at_step(boards.nth(0), LAST)
    at_step(boards.nth(2), 5)


def test_reduced_motion_is_respected(lab):
    board = lab.show("bw.Board(Heap(), ['human', slow])")
    press(board, "take 1")
    expect(board.locator(".bw-prompt")).to_contain_text("thinking")
    moving = "board => board.getAnimations({subtree: true}).length"
    assert board.evaluate(moving) > 0
    lab.page.emulate_media(reduced_motion="reduce")
    assert board.evaluate(moving) == 0
    lab.page.emulate_media(reduced_motion="no-preference")


@pytest.mark.parametrize(
    "source",
    ["match.states[60]", "match.states[60].castles[0]", "wolves.states[30]", "match.plot_scores()"],
)
def test_a_result_draws_itself_exactly_once(lab, source):
    lab.run(source)
    expect(lab.page.locator(".jp-OutputArea img")).to_have_count(1)


def test_a_held_key_loses_no_step_to_the_kernels_echo(lab):
    board = lab.show("bw.Board(match)")
    board.evaluate(
        """async board => {
            for (let i = 0; i < 60; i++) {
                await new Promise(requestAnimationFrame);
                const press = new KeyboardEvent("keydown", {key: "ArrowRight", shiftKey: true});
                board.dispatchEvent(press);
            }
        }"""
    )
    assert lab.ask("board.step") == 60
    at_step(board, 60)


@pytest.mark.parametrize("game", ["bw.Castles(players=2)", "bw.Wolves(players=3)"])
def test_a_game_is_begun_with_the_mouse(lab, game):
    board = lab.show(f"bw.Board({game}, seed=7)")
    for _ in range(4):
        step = caught_up(lab, board)
        move, moves = lab.ask("choice(), board._status['choices']")
        hands.make(board, moves, move)
        expect(board).not_to_have_attribute("data-step", str(step))
        assert lab.ask(f"str(board.match.moves[{step}])") == move


@pytest.mark.parametrize("game", ["bw.Castles(players=2)", swept("bw.Wolves(players=2)")])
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


@pytest.mark.parametrize("verb", ["discard", "price", "place"])
def test_axe_finds_no_serious_fault_in_play(lab, verb):
    board, _ = castles_at(lab, verb)
    assert axe.serious_faults(board) == []


def test_replies_are_shown_one_by_one_and_thinking_is_shown(lab):
    board = lab.show("bw.Board(Heap(players=4), ['human', slow, take_one, take_one])")
    board.evaluate(
        """board => new MutationObserver(() => (board.seen ??= []).push(board.dataset.step))
            .observe(board, {attributeFilter: ["data-step"]})"""
    )
    press(board, "take 2")
    expect(board.locator(".bw-prompt")).to_contain_text("Seat 1 is thinking")
    at_step(board, 4)
    assert board.evaluate("board => board.seen") == ["1", "2", "3", "4"]


def test_a_double_click_makes_one_move(lab):
    board = lab.show("bw.Board(DrawnHeap(), 'human')")
    board.locator("[data-move='take 1']").dblclick(delay=120)
    at_step(board, 1)
    assert lab.ask("board.match.moves") == ("take 1",)


def test_clicks_while_the_kernel_is_busy_never_land_on_a_later_position(lab):
    board = lab.show("bw.Board(Heap(), 'human')")
    lab.start("time.sleep(2); board.play('take 1')")
    for _ in range(3):
        press(board, "take 3")
    expect(board.get_by_role("alert")).to_contain_text("earlier position")
    assert lab.ask("board.match.moves") == ("take 1",)


def test_one_click_downloads_the_record(lab):
    board = lab.show("bw.Board(bw.Wolves(), seed=2**70 + 1)")
    with lab.page.expect_download() as download:
        press(board, "Download the record")
    assert json.loads(download.value.path().read_bytes())["seed"] == 2**70 + 1
    assert "download" not in lab.ask("board._status")


def test_a_reloaded_page_shows_the_same_game_and_outlives_its_kernel(lab):
    """This comes last, since it ends the kernel."""
    # After a reload JupyterLab waits only 4 s for all the widgets, the earlier tests' included.
    lab.execute("import ipywidgets; ipywidgets.Widget.close_all()")
    board = lab.show("bw.Board(Heap(), ['human', take_one])")
    press(board, "take 2")
    at_step(board, 2)
    lab.command("docmanager:save")
    hosts.load_board(lab.page, lab.page.reload)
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
