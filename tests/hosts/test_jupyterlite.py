"""The course as a static site, built by the recipe in the docs."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import hands, hosts
from tests.browser.pages import open_page
from tests.browser.serving import serve
from tests.hosts import offline_pyodide
from tests.hosts.test_other_hosts import BOARD, step_and_move

_SECTION = (hosts.ROOT / "docs/hosts.md").read_text("utf-8").split("\n## JupyterLite")[1]
COLLECT, ADD_CELL, BUILD = re.findall(r"```\w+\n(.*?)```", _SECTION, re.S)


def shell(lines, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for line in lines:
        command = [hosts.ROOT if word == "." else word for word in shlex.split(line)]
        subprocess.run(command, cwd=folder, env={**os.environ, "PATH": path}, check=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lite")
    # The first line installs what `make hosts` has installed.
    shell(COLLECT.splitlines()[1:], folder)
    subprocess.run([sys.executable, "-c", ADD_CELL], cwd=folder, check=True)
    offline_pyodide.add_to(folder / "lite")
    settings = {"jupyter-config-data": {"exposeAppInBrowser": True}}
    (folder / "lite/jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")
    shell(BUILD.splitlines(), folder)
    with serve(folder / "lite/_output") as server:
        yield server


@pytest.fixture(scope="module")
def lite(browser, site):
    """The tour, after its first cell."""
    with open_page(browser, strict=False, viewport={"width": 1280, "height": 1000}) as page:
        page.goto(f"{site.url}/lab/index.html?path=01-tour.ipynb")
        notebook = hosts.Notebook(page)
        notebook.wait_for_kernel()
        first_cell = page.locator(".jp-Cell .cm-content").first.inner_text()
        notebook.run(f"{first_cell}\nimport boardwidgets as bw")
        yield notebook


def printed(lite, code):
    lite.run(code)
    return "".join(output["text"] for output in lite.outputs()).strip()


def test_a_replay_ends_as_it_does_here(lite):
    match = bw.play(bw.Castles(players=2), "greedy", seed=7)
    board = lite.show('bw.Board(bw.play(bw.Castles(players=2), "greedy", seed=7))')
    board.press("End")
    hands.at_step(board, len(match.moves))
    expect(board.locator(".bw-score")).to_have_text([str(n) for n in match.states[-1].scores()])
    assert any("image/svg+xml" in output["data"] for output in lite.outputs())


def test_a_move_is_answered(lite):
    lite.show(BOARD)
    step_and_move(lite.page)
    assert printed(lite, "import sys; print(sys.platform, board.step > 1)") == "emscripten True"


def test_none_travels_both_ways(lite):
    board = lite.show('bw.Board(bw.play(bw.Wolves(), seed=7), selection="score-0")')
    expect(board.locator(".bw-card")).to_be_visible()
    board.press("Escape")
    expect(board.locator(".bw-card")).to_be_hidden()
    assert printed(lite, "print(board.selection, board.error)") == "None None"
    board = lite.show("board; board.selection = 'score-1'")
    expect(board.locator(".bw-card")).to_be_visible()
    lite.start("board.selection = None")
    expect(board.locator(".bw-card")).to_be_hidden()


def test_all_cores_are_one_and_nothing_warns_of_threads(lite):
    code = "from boardwidgets.analysis.workers import run\n"
    shown = printed(lite, code + "print(run(lambda n: n * n, 4, -1, True, keep=('done', list)))")
    assert shown.endswith("[0, 1, 4, 9]")
    assert "Warning" not in shown
