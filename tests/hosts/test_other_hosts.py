"""A board opens, steps and takes a move in each host that the docs name."""

from functools import partial

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.board import wire
from tests.browser import hands, hosts, jupyter_keys
from tests.browser.pages import open_page

BOARD = 'bw.Board(bw.Wolves(players=2), seats=["greedy", "human"], seed=7)'

MARIMO = f"""
import marimo

app = marimo.App(width="full")

@app.cell
def _():
    import boardwidgets as bw
    import marimo as mo
    board = mo.ui.anywidget({BOARD})
    board
    return board, mo

@app.cell
def _(board, mo):
    mo.md(f"Python is at step {{board.step}}.")
    return
"""


@pytest.fixture
def page(browser):
    with open_page(browser, strict=False, viewport={"width": 1280, "height": 1000}) as page:
        yield page


def step_and_move(page):
    board = page.locator(".bw-board")
    expect(board).to_have_attribute("data-step", "1", timeout=90_000)
    board.press("ArrowLeft")
    hands.at_step(board, 0)
    board.press("ArrowRight")
    moves = wire.present(bw.Wolves(players=2), ["greedy", "human"], seed=7).values["_status"][
        "choices"
    ]
    hands.make(board, moves, moves["targets"][0]["move"])
    hands.press(board, "Log")
    expect(board.locator(".bw-log")).to_contain_text("You start house")
    return board


def test_notebook_7(page, tmp_path):
    with hosts.jupyter(page, tmp_path, app="notebook") as notebook:
        notebook.show(BOARD)
        step_and_move(page)
        assert notebook.ask("board.step") > 1
        jupyter_keys.check_plain_keys_leave_the_cell_alone_and_saving_works(notebook)


def test_voila(page, tmp_path):
    hosts.write_notebook(tmp_path / "board.ipynb", f"import boardwidgets as bw\n{BOARD}")
    options = ["--no-browser", "--Voila.ip=127.0.0.1", "--port={port}"]
    with hosts.serve(tmp_path, "voila", "board.ipynb", *options) as address:
        hosts.load_board(page, partial(page.goto, address))
        step_and_move(page)


def test_marimo(page, tmp_path):
    (tmp_path / "app.py").write_text(MARIMO, encoding="utf-8")
    options = ["--headless", "--no-token", "--host=127.0.0.1", "--port={port}"]
    with hosts.serve(tmp_path, "marimo", "run", "app.py", *options) as address:
        page.goto(address)
        step_and_move(page).press("Home")
        expect(page.get_by_text("Python is at step 0.")).to_be_visible()
