"""The docs site, built with warnings as errors and opened with no network."""

import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from anywidget import AnyWidget
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets import tabletop
from boardwidgets.games import castles, wolves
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


def test_a_figure_spells_out_its_sum_and_follows_its_dial(page, site):
    page.goto((site / "castles.html").as_uri())
    page.locator(".bw-embed").nth(1).scroll_into_view_if_needed()
    figure = page.locator(".bw-board", has_text="rooms.study.value")
    lines = figure.locator(".bw-dial-news > *")
    expect(lines).to_have_text(["Study +4", "Parlor +4", "Study: connected to the Parlor +1"])
    figure.get_by_role("radio", name="3").click()
    expect(lines).to_have_text(["Study: connected to the Parlor +1 → +3"])
    expect(figure.locator(".bw-score")).to_have_text("9 11")


def test_the_reference_has_every_public_name_and_nothing_of_ipywidgets(site):
    html = "".join(path.read_text(encoding="utf-8") for path in site.glob("reference*.html"))
    anchors = set(re.findall(r' id="(boardwidgets[^"]*)"', html))
    for module in (bw, bw.bots, bw.scene, bw.testing, tabletop, castles, wolves):
        for name in set(module.__all__) - {"bots", "scene", "testing"}:
            assert {f"{module.__name__}.{name}", f"boardwidgets.{name}"} & anchors
    assert [name for name in dir(AnyWidget) if f"boardwidgets.Board.{name}" in anchors] == ["close"]


@pytest.mark.parametrize("game", [bw.Castles, bw.Wolves])
def test_the_reference_has_every_rule_with_its_default(page, site, game):
    page.goto((site / f"reference-{game.__name__.lower()}.html").as_uri())
    rows = [row.locator("code").all_inner_texts() for row in page.locator("tbody tr").all()]
    listed = {rule: eval(default, {"ROOMS": castles.ROOMS}) for rule, default, *_ in rows}
    assert listed == {rule.name: getattr(game(), rule.name) for rule in fields(game)}
