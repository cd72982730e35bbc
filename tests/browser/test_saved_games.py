"""The games that a browser keeps. This Python stands in for Pyodide, which is slow to load."""

import json
import runpy
from pathlib import Path

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.board.takeover import Takeover
from tests.board.exports import unpacked
from tests.browser.pages import open_page
from tests.browser.serving import serve
from tests.browser.test_pyodide import downloaded, play_a_hint, press, take_over

WORKER = """Worker = class {
    async postMessage(data) {
        this.game ??= data.game;
        if (typeof data !== "string") return;
        for (const reply of await askPython(this.game, data)) this.onmessage({ data: { reply } });
    }
    terminate() {}
}"""
#: The storage of a browser in which release 0.2.0 saved a game on each of `released_boards`.
RELEASED = json.loads(Path(__file__).with_name("saved_by_0.2.0.json").read_text(encoding="utf-8"))
LOW_TIDE = runpy.run_path(str(Path(__file__).parents[2] / "examples/low_tide.py"))["LowTide"]


def wolves(seed=1, **rules):
    return bw.play(bw.Wolves(players=2, **rules), "random", seed=seed)


def released_boards():
    """By the old id, each board and the class that opens its records."""
    return {
        "e0f71ed02069dc6c": (bw.Board(wolves(), step=2), None),
        "07a07312aad578dd": (bw.Board(wolves(), viewer=1, steps=(2, 4)), None),
        "4d4487675b71fc3c": (bw.Board(bw.Castle().sandbox()), None),
        "b9c20091cefb30a3": (bw.Board(LOW_TIDE(), seed=7), LOW_TIDE),
        "c472ef10ec8aa69a": (bw.Board(bw.Castles(players=2), seed=7), None),
    }


@pytest.fixture
def visit(browser, tmp_path):
    """Opens an address of the site in a new tab."""
    engines, replies = {}, []

    def ask_python(source, game, request):
        if "start" in json.loads(request):
            engines[source["page"]] = Takeover(game, replies.append)
        replies.clear()
        engines[source["page"]].receive(request)
        return list(replies)

    with serve(tmp_path) as site, open_page(browser, reduced_motion="reduce") as first:
        first.context.expose_binding("askPython", ask_python)
        first.context.add_init_script(WORKER)

        def visit(address):
            tab = first.context.new_page()
            tab.goto(site.url + address)
            return tab

        yield visit


def publish(folder, *boards):
    html = "".join(board.to_html(playable=True, snippet=True) for board in boards)
    (folder / "index.html").write_text(html, encoding="ascii")


def play(tab, moves):
    """Make some moves, and return the match that the board then holds."""
    for _ in range(moves):
        play_a_hint(tab)
    return downloaded(tab)


def test_no_tab_overwrites_another_at_any_address_of_the_page(visit, tmp_path):
    publish(tmp_path, bw.Board(wolves(), steps=(0, 2)))
    older = visit("/")
    take_over(older)
    begun = play(older, 1)
    newer = visit("/index.html")
    take_over(newer, "Back to your game")
    assert play(newer, 0) == begun
    longer, shorter = play(newer, 3), play(older, 1)
    expect(older.locator(".bw-news")).to_contain_text("saved as a second game")

    third = visit("/?h=word#part")
    expect(third.locator(".bw-news")).to_have_text("You have 2 games.")
    take_over(third, "Back to your game")
    assert play(third, 0) == longer
    press(third, "Back to the replay")
    third.get_by_label("Your saved games").select_option(index=1)
    take_over(third, "Back to your game")
    assert play(third, 0) == shorter

    # The reader agrees to replace a game, but another tab goes on with it meanwhile.
    press(third, "Back to the replay")
    press(third, "Play from here")
    play(older, 1)
    take_over(third, "Start a new game")
    assert third.evaluate("localStorage.length") == 2


def test_games_that_a_release_saved_are_offered_by_their_own_boards(visit, tmp_path):
    released = released_boards()
    others = [wolves(seed=2), wolves(only_house_stands=False)]
    strangers = [*map(bw.Board, others), bw.Board(others[0], viewer=1, steps=(2, 4))]
    publish(tmp_path, *(board for board, _ in released.values()), *strangers)
    tab = visit("/")
    damaged = {"boardwidgets / a 0": "{", "boardwidgets / b 0": '{"record": "?"}'}
    tab.evaluate("saved => { Object.assign(localStorage, saved) }", damaged | RELEASED)
    tab.reload()
    offers = [f"You have a game from step {step}." for step in (2, 2, 0, 0, 0)]
    expect(tab.locator(".bw-news")).to_have_text([*offers, "", "", ""])
    for place, (old_id, (_, game)) in enumerate(released.items()):
        (start,) = [json.loads(text) for key, text in RELEASED.items() if old_id in key]
        board = tab.locator(".bw-embed").nth(place)
        take_over(board, "Back to your game")
        with tab.expect_download() as download:
            press(board, "Download the record")
        moves = [str(move) for move in bw.load(download.value.path(), game).moves]
        assert moves == unpacked(start["record"])["moves"] != []
