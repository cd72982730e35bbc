"""Quarto and Jupyter Book 2, on the recipes of docs/embedding.md as they stand there."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from boardwidgets.board.playable import PYODIDE_URL
from tests.browser import hands, legibility
from tests.browser.pages import open_page
from tests.browser.serving import PYODIDE, serve
from tests.sites import write

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/embedding.md").read_text(encoding="utf-8")
DOCUMENT = re.search(r"## Quarto\n.*?````markdown\n(.*?)````", MANUAL, re.DOTALL)[1]
BOOK_COMMAND = re.search(r"\$ (\S+ jupyter book .*)", MANUAL)[1]
TOOLS = ROOT / ".venv/builders"
NAMES = ["{{< meta title >}}", "<table>```"]
PLAY = f"""
## Play

```{{python}}
bw.Board(bw.Wolves(players=2), seed=7, names={NAMES})
```
"""


def run(folder, *command):
    """With Quarto, and the newer Node.js that Jupyter Book needs."""
    if not TOOLS.exists():
        create = ["micromamba", "create", "-qy", "-p", TOOLS, "-c", "conda-forge"]
        subprocess.run([*create, "quarto", "nodejs>=22"], check=True)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {**os.environ, "PATH": path, "QUARTO_PYTHON": sys.executable}
    subprocess.run(["micromamba", "run", "-p", TOOLS, *command], cwd=folder, env=env, check=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quarto")
    write(folder, {"notes.qmd": DOCUMENT + PLAY})
    run(folder, "quarto", "render", "notes.qmd", "--quiet")
    with serve(folder) as server:
        server.folder = folder
        yield server


@pytest.fixture
def page(browser):
    # Quarto asks a CDN for RequireJS on any page with HTML output, and throws without it.
    with open_page(browser, strict=False, reduced_motion="reduce") as page:
        yield page


def test_a_page_is_live_and_follows_the_theme(page, site):
    page.goto(f"{site.url}/notes.html")
    board = page.locator(".bw-board").first
    board.press("Shift+ArrowRight")
    hands.at_step(board, 121)
    expect(board).to_have_attribute("data-theme", "light")
    page.locator(".quarto-color-scheme-toggle").click()
    expect(board).to_have_attribute("data-theme", "dark")
    expect(page.locator(".bw-board").last.locator(".bw-who > span")).to_have_text(NAMES)


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_a_board_fits_its_slide_and_keeps_its_keys(page, site, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(f"{site.url}/slides.html#/1")
    board = page.locator("section.present .bw-board")
    expect(board).to_be_in_viewport(ratio=1)
    expect(page.locator("section.present img:visible")).to_have_count(0)
    board.get_by_role("button", name="all", exact=True).click()
    board.press("Shift+ArrowRight")
    hands.at_step(board, 121)
    assert legibility.faults_now(board) == []
    page.locator("section.present h2").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("section.present h2")).to_have_text("Play")


def test_a_game_is_played_on_a_slide(page, site):
    page.route(
        f"{PYODIDE_URL}*", lambda route: route.fulfill(path=PYODIDE / Path(route.request.url).name)
    )
    page.goto(f"{site.url}/slides.html#/2")
    board = page.locator("section.present .bw-board")
    hands.press(board, "Play from here")
    board.locator(".bw-target").first.click(timeout=120_000)
    board.locator(".bw-main .bw-target").first.click()
    expect(board).not_to_have_attribute("data-step", "0")


def test_a_pdf_has_a_picture_of_each_board(site):
    pdf = (site.folder / "notes.pdf").read_bytes()
    pictures = re.findall(
        rb"/Width 1920\b(?:(?!stream).)*?/ColorSpace\s*(?!\s|/DeviceGray)", pdf, re.S
    )
    assert len(pictures) == 2


def test_a_book_gets_the_export(page, tmp_path):
    cell = re.search(r"```\{python\}\n(.*?)```", DOCUMENT, re.DOTALL)[1]
    kernel = "kernelspec: {name: python3, display_name: Python}"
    files = {
        # The real theme is a download from GitHub, so the test stops at what is handed to it.
        "myst.yml": "version: 1\nproject: {}\nsite: {template: ./theme}",
        "theme/template.yml": "jtex: v1",
        "config/jupyter_server_config.json": '{"ServerApp": {"allow_root": true}}',
        "index.md": f"---\n{kernel}\n---\n# Notes\n```{{code-cell}} python\n{cell}```",
    }
    write(tmp_path, files)
    run(
        tmp_path,
        "env",
        f"JUPYTER_CONFIG_DIR={tmp_path / 'config'}",
        *shlex.split(BOOK_COMMAND.replace("--html", "--site")),
    )
    content = json.loads((tmp_path / "_build/site/content/index.json").read_text("utf-8"))
    (output,) = outputs_in(content["mdast"])
    assert set(output) == {"text/html", "image/png", "text/plain"}
    html = tmp_path / "_build/site/public" / Path(output["text/html"]["path"]).name
    page.goto(html.as_uri())
    hands.at_step(page.locator(".bw-board"), 120)


def outputs_in(node):
    own = [node["jupyter_data"]["data"]] if "jupyter_data" in node else []
    return own + [found for child in node.get("children", ()) for found in outputs_in(child)]
