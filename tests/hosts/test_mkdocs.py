"""The plugin in real MkDocs and Material, and the hook that the first release's manual gave."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

import boardwidgets as bw
from tests.browser import hosts
from tests.browser.serving import serve
from tests.browser.test_page_builders import recipe, steps_on
from tests.sites import write

NIM = (Path(__file__).parents[2] / "examples/games/nim.py").read_text(encoding="utf-8")
NAMES = ["</script>'", "*Zoë* &amp;"]
HOOK = r"""
import re
from pathlib import Path

import boardwidgets as bw


def on_page_content(html, page, **_):
    def board(found):
        match = bw.load(Path(page.file.abs_src_path).parent / found[1])
        return bw.Board(match, step=int(found[2] or 0)).to_html(snippet=True)

    return re.sub(r"<p>!board (\S+)(?: (-?\d+))?</p>", board, html)
"""
MATERIAL = """
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - {scheme: default, toggle: {icon: material/brightness-7, name: Go dark}}
    - {scheme: slate, toggle: {icon: material/brightness-4, name: Go light}}
markdown_extensions: [admonition, pymdownx.superfences]
hooks: [boards.py]
"""
PAGES = {
    "boards.py": HOOK,
    "docs/index.md": "# Start\n\nNo board.",
    "docs/games/nim.py": NIM,
    "docs/games/play.md": """
        # Play

        !!! note

            ```{board}
            :playable:

            from nim import Nim
            Nim().start(1)
            ```

        ```{board} /match.json
        :step: 9
        ```
    """,
    "docs/hook.md": "# Hook\n\n!board match.json 9\n\n!board match.json\n\nEnd.",
}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, PAGES)
    bw.play(bw.Wolves(players=2), "random", seed=1, names=NAMES).save(tmp_path / "docs/match.json")
    return tmp_path


def build(folder, settings):
    plugin = "- boardwidgets: {pyodide_url: /pyodide/}"
    write(
        folder,
        {"mkdocs.yml": recipe("MkDocs", "yaml").replace("- boardwidgets", plugin) + settings},
    )
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], cwd=folder, check=True
    )
    index = json.loads((folder / "site/search/search_index.json").read_text(encoding="utf-8"))
    return {entry["location"]: entry["text"] for entry in index["docs"]}


def test_the_default_theme(page, folder):
    index = build(folder, "theme: {name: mkdocs, highlightjs: false}\nhooks: [boards.py]\n")
    assert len(index["games/play/"]) < 100
    assert "Zo\\u00eb" not in index["hook/"]
    assert not (folder / "site/match.json").exists()
    with serve(folder / "site") as server:
        for path, which in (("hook", 0), ("games/play", 1)):
            page.goto(f"{server.url}/{path}/")
            board = page.locator(".bw-board").nth(which)
            expect(page.locator(".bw-board")).to_have_count(2)
            steps_on(board, 9)
            expect(board.locator(".bw-who > span")).to_have_text(NAMES)


def listeners_on_window(page):
    tools = page.context.new_cdp_session(page)
    window = tools.send("Runtime.evaluate", {"expression": "window"})["result"]["objectId"]
    found = tools.send("DOMDebugger.getEventListeners", {"objectId": window})["listeners"]
    return sum(each["type"] == "keydown" and each["useCapture"] for each in found)


def test_material_with_instant_navigation(page, folder):
    boards = page.locator(".bw-board")

    def visit(name, count):
        page.locator(".md-nav--primary").get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(name)
        expect(boards).to_have_count(count)

    with serve(folder / "site") as server:
        nav = "nav: [index.md, games/play.md, hook.md]\n"
        index = build(folder, f"site_url: {server.url}/\n{nav}{MATERIAL}")
        assert max(map(len, index.values())) < 100
        page.goto(server.url, wait_until="networkidle")
        page.evaluate("window.neverReloaded = true")
        at_first = listeners_on_window(page)

        visit("Play", 2)
        assert listeners_on_window(page) == at_first + 2
        steps_on(boards.last, 9)
        boards.last.press("n")
        with page.expect_worker() as started:
            page.get_by_role("button", name="Play from here").click()
        expect(page.locator(".bw-news")).to_contain_text("Your game", timeout=90_000)
        page.get_by_title("Go dark").click()
        expect(boards.last).to_have_attribute("data-theme", "dark")

        with started.value.expect_event("close"):
            visit("Hook", 2)
        steps_on(boards.first, 9)
        visit("Play", 2)
        visit("Start", 0)
        assert listeners_on_window(page) == at_first
        assert page.evaluate("window.neverReloaded")


def test_serve_sees_a_changed_game_and_a_record_outside_the_docs(page, folder):
    def save(name):
        bw.play(bw.Wolves(players=2), "random", seed=1, names=[name, "B"]).save(folder / "out.json")

    save("Before")
    index = "```{board} ../out.json\n```"
    write(folder, {"mkdocs.yml": recipe("MkDocs", "yaml"), "docs/index.md": index})
    with hosts.serve(folder, "mkdocs", "serve", "--livereload", "-a", "127.0.0.1:{port}") as url:

        def wait_for(path, words):
            for _ in range(120):
                with urlopen(f"{url}/{path}") as reply:
                    if words in reply.read().decode():
                        return
                page.wait_for_timeout(250)
            pytest.fail(f"{path} never had {words}")

        wait_for("", "Before has")
        save("After")
        wait_for("", "After has")
        write(folder, {"docs/games/nim.py": NIM.replace("Nim", "Sticks") + "\nNim = Sticks\n"})
        wait_for("games/play/", "Sticks at step 0")
