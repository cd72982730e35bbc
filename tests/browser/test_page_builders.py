"""Sphinx, myst-nb, nbconvert, and the recipes of the manual as they stand there."""

import re
import runpy
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import hosts
from tests.browser.pages import open_page
from tests.sites import NOTEBOOK_CELL, build, executed, notebook, write

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "embedding.md").read_text(encoding="utf-8")
NOTEBOOKS = {"extensions": ["myst_nb", "boardwidgets.sphinx"], "nb_execution_timeout": 120}


def recipe(heading, language):
    return re.search(rf"## {heading}\n.*?```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def match(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    match = bw.play(bw.Wolves(players=2), "random", seed=1, names=["</script>", "*Zoë*"])
    match.save("match.json")
    return match


@pytest.fixture(scope="module")
def saved():
    slider = "import ipywidgets\nipywidgets.IntSlider()"
    return executed(NOTEBOOK_CELL, slider)


@pytest.fixture(scope="module")
def notebooks(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    stateless = deepcopy(saved)
    del stateless.metadata["widgets"]
    nbformat.write(saved, folder / "saved.ipynb")
    nbformat.write(stateless, folder / "stateless.ipynb")
    nbformat.write(notebook(NOTEBOOK_CELL), folder / "fresh.ipynb")
    write(folder, {"index.md": "# Notes\n```{toctree}\nsaved\nstateless\nfresh\n```"})
    assert build(folder, **NOTEBOOKS) == ""
    return folder


@pytest.fixture(scope="module")
def browser(notebooks, browser):
    """The notebooks come first, since Playwright's event loop would be in a kernel's way."""
    return browser


def steps_on(board, step):
    expect(board).to_have_attribute("data-step", str(step))
    board.press("Shift+ArrowLeft")
    expect(board).to_have_attribute("data-step", str(step - 1))


def shows_the_picture(page, selector):
    picture = page.locator(selector)
    expect(picture).to_be_visible()
    expect(picture).to_have_js_property("naturalWidth", 720)


def test_the_plain_html_recipe(page, match, tmp_path):
    write(tmp_path, {"recipe.py": recipe("Plain HTML", "python")})
    runpy.run_path("recipe.py")
    page.goto((tmp_path / "index.html").as_uri())
    boards = page.locator(".bw-board")
    expect(boards).to_have_count(2)
    steps_on(boards.last, len(match.moves))
    assert boards.last.bounding_box()["height"] == 560


@pytest.mark.parametrize("name", ["saved", "fresh"])
def test_a_notebook_in_sphinx_gets_a_replay(page, notebooks, name):
    page.goto((notebooks / f"_build/html/{name}.html").as_uri())
    steps_on(page.locator(".bw-board"), 3)
    expect(page.locator(".cell_output img")).to_be_hidden()


def test_a_notebook_with_no_state_gets_the_picture(page, notebooks):
    page.goto((notebooks / "_build/html/stateless.html").as_uri())
    shows_the_picture(page, ".cell_output img")


def test_other_widgets_stay_live_only_if_asked(notebooks, saved, tmp_path):
    assert "IntSlider(value=0)" in (notebooks / "_build/html/saved.html").read_text("utf-8")
    nbformat.write(saved, tmp_path / "index.ipynb")
    assert build(tmp_path, boardwidgets_other_widgets=True, **NOTEBOOKS) == ""
    html = (tmp_path / "_build/html/index.html").read_text("utf-8")
    assert html.count("widget-view+json") == html.count('class="bw-embed"') == 1
    assert "widget-state+json" in html
    assert html.count("_frames") == 1


@pytest.mark.parametrize("name", ["stateless", "saved"])
def test_nbconvert_shows_the_picture(browser, notebooks, tmp_path, name):
    flags = re.findall(r"--ClearMetadata\S+", MANUAL) if name == "saved" else []
    command = [sys.executable, "-m", "nbconvert", "--to", "html", "--output-dir", tmp_path, *flags]
    subprocess.run([*command, notebooks / f"{name}.ipynb"], check=True)
    # nbconvert's own template asks for MathJax and the like, which are dropped.
    with open_page(browser, strict=False) as page:
        page.goto((tmp_path / f"{name}.html").as_uri())
        shows_the_picture(page, ".jp-OutputArea img")


def test_an_untrusted_notebook_shows_the_picture(browser, notebooks, tmp_path):
    with open_page(browser, strict=False) as page, hosts.jupyter(page, tmp_path) as lab:
        for name in ("saved.ipynb", "stateless.ipynb"):
            (tmp_path / name).write_bytes((notebooks / name).read_bytes())
            lab.command("docmanager:open", path=name, kernelPreference={"shouldStart": False})
            shows_the_picture(page, ".jp-OutputArea img:visible")
            expect(page.locator(".jp-OutputArea:visible").first).not_to_contain_text("rror")
            # Closing it by the command may ask whether to save.
            page.evaluate("jupyterapp.shell.currentWidget.dispose()")
