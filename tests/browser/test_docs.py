"""The docs site, built with warnings as errors and opened with no network."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser.serving import serve

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs") / "html"
    # Running the notebooks is left to `make docs`.
    settings = ["-D", "boardwidgets_pyodide_url=../pyodide", "-D", "nb_execution_mode=off"]
    command = [sys.executable, "-m", "sphinx", "-W", "--keep-going", "-q", *settings, DOCS, folder]
    subprocess.run(command, check=True)
    return folder


def test_the_first_page_has_a_live_board(page, site):
    page.goto((site / "index.html").as_uri())
    board = page.locator(".bw-board")
    expect(board).to_have_attribute("data-step", "77")
    board.press("Home")
    expect(board).to_have_attribute("data-step", "0")


def test_the_reader_plays_on_the_sites_shared_engine(page, site):
    with serve(site.parent) as server:
        page.goto(f"{server.url}/html/embedding.html")
        page.get_by_role("button", name="Play from here").click()
        expect(page.locator(".bw-news")).to_contain_text("dealt again", timeout=90_000)
        expect(page.get_by_role("button", name="Hint", exact=True)).to_be_visible()


def test_the_reference_has_every_public_name(page, site):
    page.goto((site / "reference.html").as_uri())
    anchors = set(page.locator("[id]").evaluate_all("all => all.map((el) => el.id)"))
    for module in (bw, bw.bots, bw.scene, bw.testing):
        for name in module.__all__:
            full = f"{module.__name__}.{name}"
            assert full in anchors or f"module-{full}" in anchors
