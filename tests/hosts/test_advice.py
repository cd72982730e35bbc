"""Each way in which a widget fails to show in JupyterLab leaves one line that says what to do."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.pages import open_page

BOARD = "import boardwidgets as bw\nbw.Board(bw.Wolves(players=2), seed=7)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("advice")


@pytest.fixture(scope="module")
def lab(browser, folder):
    with open_page(browser, strict=False) as page, hosts.jupyter(page, folder) as lab:
        yield lab


def reload(lab, without=None):
    """Open the page again, as if that extension were installed only afterwards."""
    lab.command("notebook:clear-all-cell-outputs")
    lab.command("docmanager:save")
    lab.page.unroute_all()
    if without:
        lab.page.route(f"**/extensions/{without}/**", lambda route: route.abort())
    lab.page.reload()
    lab.wait_for_kernel()


def advice(lab):
    return lab.page.locator(".bw-advice:visible")


def test_without_anywidget_and_after_reloading(lab):
    reload(lab, without="anywidget")
    lab.run(BOARD)
    expect(lab.page.get_by_text("Click to show javascript error")).to_be_visible()
    expect(advice(lab)).to_contain_text("reload the page")

    reload(lab)
    lab.run(BOARD)
    expect(lab.page.locator(".bw-board")).to_be_visible()
    expect(lab.page.locator(".bw-advice")).to_have_css("display", "none")
    assert lab.page.locator(".jp-OutputArea-child").first.bounding_box()["height"] == 0


def test_without_any_widgets(lab):
    reload(lab, without="@jupyter-widgets")
    lab.run(BOARD)
    expect(lab.page.locator(".jp-RenderedImage img")).to_be_visible()
    expect(advice(lab)).to_contain_text("reload the page")


def test_with_a_new_kernel_and_when_untrusted(lab, folder):
    reload(lab)
    lab.run(BOARD)
    lab.command("docmanager:save")
    lab.shut_down_kernel()
    lab.page.reload()
    expect(lab.page.get_by_text("model not found")).to_be_visible(timeout=90_000)
    expect(advice(lab)).to_contain_text("Run its cell again")

    # Any change to the file undoes the signature that makes it trusted.
    notebook = nbformat.read(folder / "test.ipynb", as_version=4)
    notebook.cells[1].source = "# From a classmate"
    nbformat.write(notebook, folder / "test.ipynb")
    lab.page.reload()
    expect(lab.page.locator(".jp-RenderedImage img")).to_be_visible(timeout=90_000)
    expect(advice(lab)).to_contain_text("Run its cell again")


@pytest.mark.parametrize(
    "age", ["delete window.DecompressionStream", "Response.prototype.json = async () => [][0][0]"]
)
def test_when_the_script_fails_at_once_or_later(lab, age):
    reload(lab)
    lab.page.evaluate(f"() => {{ {age} }}")
    lab.run(BOARD)
    expect(lab.page.locator(".bw-failure")).to_contain_text("update your browser")
    expect(lab.page.locator(".bw-advice")).to_have_css("display", "none")
