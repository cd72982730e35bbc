import json
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from examples.caravan import Caravan
from tests.board.exports import Page
from tests.browser import policies
from tests.browser.hands import press
from tests.browser.pages import open_page
from tests.browser.serving import PYODIDE, Handler, serve

SLOW = 180_000


@pytest.fixture
def site(tmp_path):
    with serve(tmp_path) as server:
        yield server


@pytest.fixture
def page(browser):
    with open_page(browser, reduced_motion="reduce") as page:
        yield page


@pytest.fixture(scope="module")
def wolves():
    """A short playable page, whose Pyodide is in the folder `py`."""
    match = bw.play(bw.Wolves(players=2), "random", seed=1)
    return bw.Board(match, steps=(0, 5)).to_html(playable=True, pyodide_url="py")


def take_over(page, button="Play from here"):
    press(page, button)
    expect(page.locator(".bw-news")).to_contain_text("Your game", timeout=SLOW)
    expect(page.locator(".bw-board")).to_have_count(1)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()


def play_a_hint(page):
    """Make the move that the board suggests, wait out the replies, and return its text."""
    page.get_by_role("button", name="Hint", exact=True).click()
    # The forecasts may bring another hint at any moment, so it is read and played in one go.
    move = page.locator("button.bw-hinted").evaluate("el => (el.click(), el.dataset.play)")
    expect(page.locator("button.bw-hinted")).to_have_count(0)
    return move


def downloaded(page, game=None):
    with page.expect_download() as download:
        press(page, "Download the record")
    return bw.load(download.value.path(), game)


def test_a_game_in_the_browser_equals_the_same_game_here(page, site, tmp_path):
    match = bw.play(bw.Castles(players=2), "greedy", seed=7)
    step = [step for step, state in enumerate(match.states) if state.player == 0][-4]
    html = bw.Board(match, step=step).to_html(playable=True, pyodide_url="pyodide")
    policy, complaints = policies.for_play(f"{site.url}/pyodide/"), policies.violations(page)
    (tmp_path / "a.html").write_text(policies.under(policy, html), encoding="ascii")
    page.goto(f"{site.url}/a.html")
    board = page.locator(".bw-board")
    expect(board).to_have_attribute("data-step", str(step))
    assert site.asked == ["/a.html"]
    assert not page.workers

    press(page, "Light or dark")
    press(page, "Full screen")
    take_over(page)
    assert len(page.workers) == 1
    expect(board).to_have_attribute("data-theme", "dark")
    assert page.evaluate("document.fullscreenElement !== null")
    start = bw.Board(match, steps=(step, step)).match
    here = bw.Board(start, seats=["human", "greedy"])
    while not here.state.is_over:
        here.play(play_a_hint(page))
    expect(board).to_have_attribute("data-step", str(here.step))
    assert downloaded(page).states == here.match.states
    assert 1 in {state.player for state in here.match.states[step:]}
    expect(board.locator(".bw-score")).to_have_text([str(score) for score in here.state.scores()])

    page.get_by_role("button", name="Back to the replay").click()
    expect(board).to_have_attribute("data-step", str(step))
    board.press("End")
    expect(board).to_have_attribute("data-step", str(len(match.moves)))
    expect(page.get_by_role("button", name="Play from here")).to_be_disabled()
    page.get_by_role("button", name="Back to your game").click()
    expect(board).to_have_attribute("data-step", str(here.step))
    assert not complaints


def test_a_viewer_plays_an_own_game_on_a_fresh_deal_and_keeps_it(page, site, tmp_path, monkeypatch):
    # Windows' registry can give http.server such types.
    wrong_types = dict.fromkeys([".mjs", ".js", ".wasm"], "text/plain")
    monkeypatch.setattr(Handler, "extensions_map", wrong_types)
    game = runpy.run_path(str(Path(__file__).parents[2] / "examples/low_tide.py"))["LowTide"]
    match = bw.play(game(), "greedy", seed=7)
    board = bw.Board(match, viewer=1, steps=(1, 4))
    board.to_html(tmp_path / "a.html", playable=True, pyodide_url="/pyodide/")
    page.goto(f"{site.url}/a.html")
    take_over(page)
    move = play_a_hint(page)
    expect(page.get_by_role("button", name="Hint", exact=True)).to_be_visible()
    there = downloaded(page, game)
    start, real = there.states[0], match.states[1]
    assert (str(there.moves[0]), there.seats) == (move, ("greedy", "human", "greedy"))
    assert (start.cards[1], start.places) == (real.cards[1], real.places)
    assert start.deck != real.deck

    press(page, "Back to the replay")
    press(page, "Play from here")
    expect(page.locator(".bw-news")).to_have_text("A new game replaces your game from step 1.")
    take_over(page, "Back to your game")
    assert downloaded(page, game) == there
    press(page, "Back to the replay")
    press(page, "Play from here")
    take_over(page, "Start a new game")
    assert page.evaluate("localStorage.length") == 0
    assert downloaded(page, game).states == (start,)
    page.get_by_role("button", name="Hint", exact=True).click()
    expect(page.locator(".bw-forecast")).to_have_count(3)
    press(page, "Why?")
    press(page, "Future 1")
    expect(page.locator(".bw-banner")).to_contain_text("One possible future")
    press(page, "Close")
    page.locator("button.bw-hinted").click()
    expect(page.get_by_role("button", name="Hint", exact=True)).to_be_visible()

    def offers(name, *boards):
        """Whether each board of a page offers a saved game."""
        html = "".join(each.to_html(playable=True, snippet=True) for each in boards)
        (tmp_path / name).write_text(html, encoding="ascii")
        page.goto(f"{site.url}/{name}")
        expect(page.locator(".bw-takeover")).to_have_count(len(boards))
        return [bool(words) for words in page.locator(".bw-news").all_text_contents()]

    # This Python takes the worker's place, which saves loading Pyodide again.
    page.add_init_script("sent = []; Worker = class { postMessage(data) { sent.push(data) } }")
    other_rules = bw.Board(bw.play(game(bonus=4), "greedy", seed=7), viewer=1, steps=(1, 4))
    assert offers("b.html", board) == [False]
    assert offers("a.html", other_rules, board, board) == [False, True, False]
    page.locator(".bw-takeover").nth(1).get_by_text("Back to your game").click()
    setup, request = page.evaluate("sent")
    resumed = Page(setup, **json.loads(request)["start"])
    assert resumed.match(game) == there


def test_a_game_that_gives_no_advice_is_played_against_the_search(page, site, tmp_path):
    board = bw.Board(bw.play(Caravan(players=2), "random", seed=1), viewer=0, steps=(0, 2))
    board.to_html(tmp_path / "a.html", playable=True, pyodide_url="/pyodide/")
    page.goto(f"{site.url}/a.html")
    expect(page.get_by_label("The bots").locator(":checked")).to_have_text("against search bots")
    take_over(page)
    assert downloaded(page, Caravan).seats == ("human", "search(playouts=16)")


def test_the_sandbox_works_from_a_file_with_pyodide_on_a_server(page, site, tmp_path):
    castle = bw.Castle([replace(r, points=9) if r.id == "study" else r for r in bw.Castles().rooms])
    path = tmp_path / "a.html"
    bw.Board(castle.sandbox()).to_html(path, playable=True, pyodide_url=f"{site.url}/pyodide/")
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full') }")
    page.goto(path.as_uri())
    take_over(page)
    page.locator('[data-play="pick study"]').click()
    expect(page.get_by_role("button", name="Place", exact=True)).to_be_visible()
    placed = castle.sandbox().play("pick study").play(play_a_hint(page))
    assert placed.castle.score >= 9
    expect(page.locator(".bw-score")).to_have_text(str(placed.castle.score))

    expect(page.locator(".bw-news")).to_contain_text("This browser cannot save your game")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


FAULTS = {
    "no folder": "Pyodide did not load from http://127.0.0.1",
    "no wasm": "pyodide.asm.wasm gave the status 404",
    "bad wasm": "WebAssembly",
    "policy": "not allowed to start a worker",
    "file": "does not load Pyodide from a file",
}


def test_a_failure_says_why_and_the_replay_goes_on(page, site, tmp_path, wolves):
    path, folder, board = tmp_path / "a.html", tmp_path / "py", page.locator(".bw-board")
    path.write_text(wolves, encoding="ascii")
    page.goto(f"{site.url}/a.html")
    for fault, words in FAULTS.items():
        match fault:
            case "no wasm":
                shutil.copytree(PYODIDE, folder, ignore=shutil.ignore_patterns("*.wasm"))
            case "bad wasm":
                (folder / "pyodide.asm.wasm").write_bytes(b"damaged")
            case "policy":
                path.with_stem("b").write_text(policies.under(policies.REPLAY, wolves), "ascii")
                page.goto(f"{site.url}/b.html")
            case "file":
                page.goto(path.as_uri())
        board.press("Home")
        press(page, "Play from here")
        expect(page.locator(".bw-news")).to_contain_text(words)
        expect(page.get_by_role("button", name="Play from here")).to_be_enabled()
        board.press("End")
        expect(board).to_have_attribute("data-step", "5")


def test_loading_shows_its_progress_and_can_be_cancelled(page, site, tmp_path, wolves):
    (tmp_path / "a.html").write_text(wolves, encoding="ascii")
    shutil.copytree(PYODIDE, tmp_path / "py")
    page.goto(f"{site.url}/a.html")
    # The library never comes, so loading stays under way.
    page.context.route("**/python_stdlib.zip", lambda route: None)
    page.get_by_role("button", name="Play from here").click()
    expect(page.locator(".bw-news")).to_contain_text(" MB")
    with page.workers[0].expect_event("close"):
        page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Play from here")).to_be_visible()
