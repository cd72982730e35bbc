"""Colab cannot be opened by a test. Its package versions can, with Notebook 6 for its widgets."""

import json
import os
import secrets
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.pages import open_page
from tests.hosts.test_other_hosts import BOARD, step_and_move

#: `make hosts` makes it, from colab.txt.
PYTHON = hosts.ROOT / ".venv/colab/bin/python"


def run(*arguments):
    # That Python has only the dependencies, and some tests start another in a folder of their own.
    env = {**os.environ, "PYTHONPATH": str(hosts.ROOT)}
    command = [PYTHON, *arguments]
    done = subprocess.run(command, cwd=hosts.ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_installing_upgrades_nothing():
    report = run("-m", "pip", "install", "--quiet", "--dry-run", "--report=-", ".")
    assert [each["metadata"]["name"] for each in json.loads(report)["install"]] == ["boardwidgets"]


def test_boards_and_encodings_pass_their_own_tests():
    files = ["board/test_board.py", "board/test_observers.py"]
    files += ["games/castles/spreadsheet/test_decoding.py"]
    assert " passed" in run("-m", "pytest", "-q", *(f"tests/{file}" for file in files))


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("colab"), secrets.token_hex(16)
    hosts.write_notebook(folder / "board.ipynb", "import boardwidgets as bw", BOARD)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port={port}"]
    options += [f"--NotebookApp.token={token}"]
    with (
        open_page(browser, strict=False, viewport={"width": 1280, "height": 1000}) as page,
        hosts.serve(folder, "notebook", *options, python=PYTHON) as address,
    ):
        page.goto(f"{address}/notebooks/board.ipynb?token={token}")
        has_widgets = "window.Jupyter?.notebook?.kernel?.widget_manager"
        page.wait_for_function(f"{has_widgets} && Jupyter.notebook.kernel.is_connected()")
        # The widgets' manager starts by asking the kernel, and must have its answer first.
        page.evaluate("Jupyter.notebook.execute_cells([0])")
        page.wait_for_function("Jupyter.notebook.get_cell(0).input_prompt_number > 0")
        page.evaluate("Jupyter.notebook.execute_cells([1])")
        page.locator(".bw-board").wait_for(timeout=90_000)
        yield page


def test_a_board_plays_on_ipywidgets_7_and_keeps_its_picture(page):
    step_and_move(page)
    shown = page.evaluate("Jupyter.notebook.get_cell(1).output_area.toJSON().at(-1).data")
    assert shown["image/png"].startswith("iVBORw0KGgo")


def test_a_board_follows_colabs_theme(page):
    for theme in ("dark", "light"):
        page.evaluate("theme => document.documentElement.setAttribute('theme', theme)", theme)
        expect(page.locator(".bw-board")).to_have_attribute("data-theme", theme)
