"""The plugin, as far as it needs no browser."""

import json
import py_compile
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

import boardwidgets as bw
from tests.board.exports import contents
from tests.sites import write


@pytest.fixture
def built(tmp_path):
    def built(page, more_settings=""):
        bw.play(bw.Wolves(players=2), "random", seed=1).save(tmp_path / "match.json")
        settings = "site_name: Course\nplugins: [search, boardwidgets]\n" + more_settings
        write(tmp_path, {"mkdocs.yml": settings, "docs/index.md": page})
        build(load_config(str(tmp_path / "mkdocs.yml")))
        return (tmp_path / "site/index.html").read_text(encoding="utf-8")

    return built


def test_options_and_a_quoted_directive(built, tmp_path):
    html = built("""
        ````markdown
        ```{board} quoted.json
        ```
        ````
        ~~~{board} ../match.json
        :steps: 4 9
        :viewer: 1
        :height: 500
        ~~~
        After.
    """)
    held = contents(html)
    assert (held["step"], held["viewer"], len(held["frames"])) == (4, 1, 6)
    assert "{board} quoted.json" in html
    assert "--bw-height:500px" in html
    assert "<p>After.</p>" in html
    picture, script = sorted(path.name for path in (tmp_path / "site/assets").iterdir())
    assert f'src="assets/{picture}"' in html
    assert html.count(f'src="assets/{script}"') == 1


def test_each_bad_directive_is_a_warning_with_its_line(built, caplog):
    faults = {
        " missing.json": "missing.json: No such file",
        " ../match.json\n:stpe: 3": "Did you mean 'step'",
        " ../match.json\n:step: x": "step is a whole number, not 'x'",
        " ../match.json\n:step: 1\n:step: 2": "given twice",
        " ../match.json\n:playable: no": "takes no value",
        " ../match.json\n:height: 0": "a number of pixels",
        "\n:game: nim.py\n\n1": ":game: is for a record",
        "\n:playable:\n\nx = 1\n1 / 0": "ZeroDivisionError in line 2",
    }
    page, lines = "---\ntitle: Faults\n---\n\n", []
    for rest in faults:
        lines.append(page.count("\n") + 1)
        page += f"```{{board}}{rest}\n```\n\n"
    assert "bw-embed" not in built(page)
    warnings = [record.message for record in caplog.records if record.levelname == "WARNING"]
    for warning, line, words in zip(warnings, lines, faults.values(), strict=True):
        assert f"index.md:{line}: " in warning
        assert words in warning


def test_a_site_holds_only_the_files_that_its_pages_link_to(built, tmp_path):
    docs, site = tmp_path / "docs", tmp_path / "site"
    nim = (Path(__file__).parents[1] / "examples/games/nim.py").read_text(encoding="utf-8")
    others = {"pyodide/pyodide-lock.json": "{}", "exercise.py": ""}
    links = (
        "[Get it](../by%20link.json) <a href='https://example.org/course/by-address.json#a'></a>"
    )
    games = {"nim.py": "import heap\n" + nim, "heap.py": ""}
    write(docs, {**others, **games, "more/links.md": links})
    py_compile.compile(docs / "heap.py")
    match = bw.play(bw.Wolves(players=2), "random", seed=1, names=["Ann", "Quillon"])
    for name in ("shown", "unused", "by link", "by-address", "in-nav"):
        match.save(docs / f"{name}.json")
    bw.Puzzle(match.states[0], "Begin.", [str(match.moves[0])]).save(docs / "key.json")
    page = """
        The record is `shown.json`, and `<a href="shown.json">` would link to it.

        ```{board} shown.json
        :viewer: 0
        ```
        ```{board} by link.json
        ```
        ```{board}
        from nim import Nim
        Nim().start(bw.load_puzzle("key" + ".json").state.player)
        ```
        <!--
        ```{board} unused.json
        ```
        -->
    """
    settings = "site_url: https://example.org/course/\nnav: [index.md, Record: in-nav.json]"
    assert built(page, settings).count("data-board=") == 3
    files = [path.relative_to(docs) for path in docs.rglob("*.*")]
    published = {path.as_posix() for path in files if (site / path).exists()}
    assert published == {*others, "by link.json", "by-address.json", "in-nav.json"}
    index = json.loads((site / "search/search_index.json").read_text(encoding="utf-8"))
    assert "The record is" in str(index)
    assert "Quillon" not in str(index)


def test_a_small_board_with_dials(built):
    held = contents(
        built("""
        ```{board} ../match.json
        :small:
        :dials: seven_points = range(-4, 5, 2); pig_tokens = (1, 2, 3)
        ```
        """)
    )
    labels = [dial["labels"] for dial in held["_outline"]["dials"]["dials"]]
    assert labels == [["−4", "−2", "0", "2", "4"], ["3, 4, 5", "1, 2, 3"]]
    assert len(held["_outline"]["dials"]["settings"]) == 10
    assert held["frames"][held["step"]]["ending"]
    assert (held["_help"], len(held["frames"][0]["panels"])) == ([], 1)


def test_the_python_is_shown_only_on_request(built):
    fence = "```{{board}}\n{}\n\nbw.Castle().place('study', 3, 0)  # <mine>\n```"
    assert "mine" not in built(fence.format(":small:"))
    html = built(fence.format(":code:"))
    assert html.index("# &lt;mine&gt;") < html.index('class="bw-embed"')


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (":dials: seven_points", "a dial is a rule and its values"),
        (":dials: seven_points = 1 2", "not 'seven_points = 1 2'"),
        (":dials: seven_points = range(99); standing_points = 1, 2", "at most 100"),
        (":code:", "this one has a record"),
        (":small: markt", "Unknown panel 'markt'"),
    ],
)
def test_a_bad_dial_or_panel_is_a_warning(built, caplog, option, cause):
    built(f"```{{board}} ../match.json\n{option}\n```")
    assert cause in caplog.text
