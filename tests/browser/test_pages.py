"""The league's pages and a hand-in, on a phone and in the dark."""

import io

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

import boardwidgets as bw
from boardwidgets.cli import main
from tests.analysis.tiny import Dice, study_of
from tests.browser.pages import open_page

PHONE = {"width": 360, "height": 740}


def lightness(element):
    return np.median(Image.open(io.BytesIO(element.screenshot())).convert("L")) / 255


def test_a_leagues_pages_fit_a_phone(browser, tmp_path):
    def fails(state, rng):
        raise KeyError("long_" * 30)

    bots = {"Name" * 20: fails, "chance": "random"}
    bw.tournament(Dice(), bots, 6, 1, 1, progress=False).report(tmp_path)
    with open_page(browser, viewport=PHONE) as page:
        for path in tmp_path.iterdir():
            page.goto(path.as_uri())
            expect(page.locator(".chart").first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_hand_ins_plot_follows_the_reader_and_prints_light(browser, tmp_path, scheme):
    plot = new_output(
        "display_data", study_of(Dice(), games=9).seat_advantage()._repr_mimebundle_()
    )
    nbformat.write(new_notebook(cells=[new_code_cell(outputs=[plot])]), tmp_path / "work.ipynb")
    assert main(["export", str(tmp_path / "work.ipynb")]) == 0
    with open_page(browser, color_scheme=scheme) as page:
        page.goto((tmp_path / "work.html").as_uri())
        for element in (page.locator("img"), page):
            assert lightness(element) == pytest.approx(float(scheme == "light"), abs=0.1)
        page.emulate_media(media="print")
        assert lightness(page.locator("img")) == 1
