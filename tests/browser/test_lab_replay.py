"""Replaying a match, in a real JupyterLab."""

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import axe, hands, hosts, legibility
from tests.browser.hands import at_step, press
from tests.browser.pages import open_page

MATCH = bw.play(bw.Castles(players=3), "greedy", seed=7)
LAST = len(MATCH.moves)
TURN_STARTS = [i for i in range(1, LAST) if MATCH.states[i].turn != MATCH.states[i - 1].turn]
SCREEN = {"width": 1280, "height": 1000}


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with (
        open_page(browser, strict=False, viewport=SCREEN) as page,
        hosts.jupyter(page, tmp_path_factory.mktemp("lab")) as lab,
    ):
        lab.execute("match = bw.play(bw.Castles(players=3), 'greedy', seed=7)")
        lab.execute("wolves = bw.play(bw.Wolves(players=4), 'greedy', seed=7)")
        yield lab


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
    lab.start("import time; time.sleep(4)")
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


def test_the_overlay_and_the_ledger_light_each_other(lab):
    lab.execute("castle = bw.Castle().place('study', 3, 0)")
    board = lab.show("bw.Board(castle.sandbox(), overlay='off')")
    lab.execute("board.play('pick parlor'); board.play('place parlor 6,0 r0')")
    at_step(board, 2)
    press(board, "Ledger")
    marks, rows = board.locator(".bw-main .bw-badge"), board.locator(".bw-ledger .bw-row")
    expect(marks).to_have_count(0)
    # The lines are the Study's 4, the Parlor's 4, and the Study's 1 for the Parlor.
    board.locator(".bw-main [data-piece=parlor]").hover()
    expect(board.locator(".bw-ledger .bw-row.bw-lit b")).to_have_text(["+4", "+1"])
    rows.filter(has_text="+1").hover()
    expect(board.locator(".bw-main [data-piece].bw-lit")).to_have_count(2)
    expect(marks).to_have_count(1)
    press(board, "last")
    expect(marks).to_have_count(2)
    lab.execute("board.overlay = 'all'")
    expect(marks).to_have_count(3)
    board.locator(".bw-main [data-piece=study]").click()
    assert lab.ask("board.selection") == "study"


def test_zoom_and_pan(lab):
    board = lab.show("bw.Board(match, step=100)")
    drawing = board.locator(".bw-main .bw-drawing").first

    def box():
        return [float(length) for length in drawing.get_attribute("viewBox").split()]

    whole = box()
    for _ in range(2):
        press(board, "Zoom in")
    zoomed = box()
    assert zoomed[2] < whole[2]
    x, y = hands.middle(drawing)
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + 60, y, steps=3)
    lab.page.mouse.up()
    assert box()[0] < zoomed[0]
    assert lab.ask("board.selection") is None
    board.press("0")
    assert box() == whole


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


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1366, 650)])
def test_a_whole_board_fits_a_small_laptop_beside_the_file_browser(lab, width, height):
    lab.page.set_viewport_size({"width": width, "height": height})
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
    lab.page.set_viewport_size(SCREEN)


def test_two_views_of_one_board_move_together_and_another_board_does_not(lab):
    lab.run("board = bw.Board(match); display(board, board, bw.Board(wolves, step=5))")
    boards = lab.page.locator(".bw-board")
    expect(boards).to_have_count(3)
    boards.nth(1).press("End")
    at_step(boards.nth(0), LAST)
    at_step(boards.nth(2), 5)


def test_names_and_labels_stay_text(lab):
    lab.execute("from tests.view.small import DrawnHeap; odd = '<b>&\"<img src=x>'")
    board = lab.show("bw.Board(bw.play(DrawnHeap(label=odd), names=[odd, '三隻小狼']), step=1)")
    press(board, "Ledger")
    for part in (".bw-chips", ".bw-said", ".bw-ledger", ".bw-main"):
        expect(board.locator(part)).to_contain_text('<b>&"<img src=x>')
    expect(board.locator(".bw-chips")).to_contain_text("三隻小狼")
    expect(board.locator("img")).to_have_count(0)


def test_the_chance_to_win_is_drawn_on_the_timeline(lab):
    lab.execute("from tests.view.small import Heap; short = bw.play(Heap(stones=3), seed=1)")
    board = lab.show("bw.Board(short, step=-1, chances=bw.win_chances(short))")
    expect(board.locator(".bw-counter")).to_contain_text("100% · 0%")
    press(board, "Chance to win")
    expect(board.get_by_role("button", name="Score", exact=True)).to_be_visible()


def test_reduced_motion_is_respected(lab):
    lab.execute("import time\ndef slow(state, rng):\n    time.sleep(2)\n    return 'take 1'")
    lab.execute("from tests.view.small import Heap")
    board = lab.show("bw.Board(Heap(), ['human', slow])")
    press(board, "take 1")
    expect(board.locator(".bw-prompt")).to_contain_text("thinking")
    moving = "board => board.getAnimations({subtree: true}).length"
    assert board.evaluate(moving) > 0
    lab.page.emulate_media(reduced_motion="reduce")
    assert board.evaluate(moving) == 0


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
