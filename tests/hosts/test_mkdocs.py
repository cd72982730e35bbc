"""The MkDocs recipe of docs/embedding.md, as it stands there."""

import subprocess
import sys

from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser.pages import open_page
from tests.browser.serving import serve
from tests.browser.test_page_builders import recipe, steps_on
from tests.sites import write


def test_the_mkdocs_recipe(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    match = bw.play(bw.Wolves(players=2), "random", seed=1, names=["</script>", "*Zoë*"])
    match.save("match.json")
    files = {
        "boards.py": recipe("MkDocs", "python"),
        "mkdocs.yml": recipe("MkDocs", "yaml") + "theme: {name: mkdocs, highlightjs: false}\n",
        "docs/index.md": "# Two boards\n\n!board ../match.json 9\n\n!board ../match.json\n\nEnd.",
    }
    write(tmp_path, files)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], check=True)
    with open_page(browser) as page, serve(tmp_path / "site") as server:
        page.goto(server.url)
        boards = page.locator(".bw-board")
        expect(boards).to_have_count(2)
        steps_on(boards.first, 9)
        expect(boards.first.locator(".bw-who > span")).to_have_text(list(match.names))
