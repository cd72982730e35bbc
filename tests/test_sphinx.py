import os
import shutil
import time
from pathlib import Path

import nbformat
import pytest
from sphinx.cmd.build import build_main

import boardwidgets as bw
from boardwidgets.core.loading import game_from_file
from tests.board.exports import contents
from tests.sites import build, notebook, write


def save(folder, seed=1):
    match = bw.play(bw.Wolves(players=2), "random", seed=seed, names=[f"Deal {seed}", "Rival"])
    match.save(folder / "match.json")


def built(folder, name="html/index.html"):
    return (folder / "_build" / name).read_text(encoding="utf-8")


def test_options_and_one_script_for_all_boards(tmp_path):
    save(tmp_path)
    index = """
        .. board:: match.json
           :step: 6
           :steps: 4 9
           :viewer: 1
           :overlay: all
           :height: 500

        .. board::
           :code:

           castle = bw.Castle()  # <mine>
           castle.place("study", 3, 0)
    """
    write(tmp_path, {"index.rst": index, "plain.rst": ":orphan:\n\nNo board."})
    assert build(tmp_path) == ""
    html = built(tmp_path)
    held = contents(html)
    assert (held["step"], held["viewer"], held["overlay"], len(held["frames"])) == (6, 1, "all", 6)
    assert html.count('class="bw-embed"') == 2
    assert html.count("boardwidgets.js") == 1
    assert "--bw-height:500px" in html
    assert html.index("# &lt;mine&gt;") < html.rindex('class="bw-embed"')
    assert "boardwidgets-engine.js" not in html
    assert "boardwidgets.js" not in built(tmp_path, "html/plain.html")


def test_a_game_written_in_the_directive_is_playable(tmp_path):
    index = """
        .. board::
           :playable:

           class Wait(bw.State):
               def legal_moves(self):
                   return ["wait"]
               def scores(self):
                   return [0, 0]

           class Patience(bw.Game):
               def setup(self, chance):
                   return Wait(self)

           bw.Board(Patience().start(1))
    """
    write(tmp_path, {"index.rst": index})
    assert build(tmp_path) == ""
    assert "class Wait" in contents(built(tmp_path))["game"]["source"]


@pytest.mark.parametrize(("builder", "folder"), [("latex", "."), ("epub", "_images")])
def test_other_builders_get_the_picture(tmp_path, builder, folder):
    save(tmp_path)
    write(tmp_path, {"index.rst": "Title\n=====\n\n.. board:: match.json"})
    assert "board" not in build(tmp_path, builder, project="book", version="1", copyright="x")
    (picture,) = (tmp_path / "_build" / builder / folder).glob("board-*.png")
    text = built(tmp_path, "latex/book.tex" if builder == "latex" else "epub/index.xhtml")
    assert picture.stem in text
    assert "bw-embed" not in text


def test_each_bad_directive_is_a_warning_with_its_place(tmp_path):
    save(tmp_path)
    faults = {
        " missing.json": "missing.json: No such file",
        " index.rst": "The file is damaged",
        " match.json\n   :step: 9999": "The steps are 0 to",
        " match.json\n   :overlay: al": "Did you mean 'all'",
        " match.json\n   :steps: 3": "invalid option value",
        "": "either a record's path or some Python",
        "\n\n   x = 1\n   1 / 0": "ZeroDivisionError in line 2",
        "\n\n   x = (": "SyntaxError in line 1",
        "\n\n   x = 1": "The last line must be what to show",
        "\n\n   42": "A board shows a match, a game or a state, not 42",
    }
    text, expected = "", []
    for rest, words in faults.items():
        expected.append((text.count("\n") + 1, words))
        text += f".. board::{rest}\n\n"
    write(tmp_path, {"index.rst": text + ".. board:: match.json"})
    warnings = build(tmp_path).split("index.rst:")
    for line, words in expected:
        at = next(i for i, warning in enumerate(warnings) if warning.startswith(f"{line}: "))
        assert words in "".join(warnings[at : at + 2])
    assert built(tmp_path).count('class="bw-embed"') == 1


@pytest.mark.parametrize("source", [" match.json", "\n\n   bw.load('match.json')"])
def test_a_changed_record_is_built_again(tmp_path, source):
    write(tmp_path, {"index.rst": f".. board::{source}"})
    for seed in (1, 2):
        save(tmp_path, seed)
        os.utime(tmp_path / "match.json", (time.time() + 5,) * 2)
        assert build(tmp_path) == ""
        assert contents(built(tmp_path))["_outline"]["names"][0] == f"Deal {seed}"


def test_each_page_gets_the_game_beside_it_as_it_is_now(tmp_path):
    nim = (Path(__file__).parents[1] / "examples/games/nim.py").read_text(encoding="utf-8")
    page = ":orphan:\n\n.. board::\n   :playable:\n\n   from nim import Nim\n   Nim().start(1)"
    for name, size in (("a", 5), ("b", 6)):
        files = {"nim.py": "from heap import SIZE\n" + nim.replace("= 21", "= SIZE")}
        write(tmp_path / name, {**files, "heap.py": f"SIZE = {size}", "page.rst": page})
    with game_from_file(str(tmp_path / "a/nim.py")) as game:
        bw.play(game(), "random", seed=1).save(tmp_path / "nim.json")
    write(tmp_path, {"index.rst": ".. board:: nim.json\n   :game: a/nim.py\n   :playable:"})

    def stones(name):
        return contents(built(tmp_path, f"html/{name}.html"))["game"]["record"]["rules"]["stones"]

    assert build(tmp_path) == ""
    assert [stones(name) for name in ("a/page", "b/page", "index")] == [5, 6, 5]
    write(tmp_path, {"b/heap.py": "SIZE = 7"})
    os.utime(tmp_path / "b/heap.py", (time.time() + 5,) * 2)
    assert build(tmp_path) == ""
    assert stones("b/page") == 7


def test_an_exported_board_in_a_notebook_shares_the_sites_scripts(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDWIDGETS_EXPORT", "1")
    data, _ = bw.Board(bw.Wolves(players=2), seed=1)._repr_mimebundle_()
    saved = notebook("board")
    saved.cells[1].outputs = [nbformat.v4.new_output("display_data", data)]
    nbformat.write(saved, tmp_path / "index.ipynb")
    extensions = ["myst_nb", "boardwidgets.sphinx"]
    assert build(tmp_path, extensions=extensions, boardwidgets_pyodide_url="py") == ""
    html = built(tmp_path)
    held = contents(html)
    assert (held["viewer"], held["play"]["pyodide"], "engine" in held["play"]) == (0, "py/", False)
    assert "boardwidgets-engine.js" in html
    assert "attachShadow" not in html


SECRETS = {
    "index.rst": """
        Start
        =====

        .. note::

           .. board::
              :viewer: 0
              :steps: 0 1

              bw.play(bw.Wolves(2), "random", seed=987654321)

        .. include:: part.rst

        .. board:: _static/secret.json
           :steps: 0 0

        .. board:: _static/open.json
           :steps: 0 0

        `Get it <_static/open.json>`_
    """,
    "part.rst": """
        .. board::

           state = bw.Wolves(2).start(3)
           bw.Puzzle(state, "Go.", [str(state.legal_moves()[0])], explanation="987654321").handout()
    """,
    "draft.rst": "..\n   .. board::\n\n      bw.Wolves().start(987654321)",
    "broken.md": "```{board}\n:setp: 1\n\nbw.Wolves().start(987654321) / 0\n```",
    "plain.rst": "No boards.",
    "conf.py": """
        extensions = ["myst_nb", "boardwidgets.sphinx"]
        html_static_path = ["_static"]
        nb_execution_mode = "off"
    """,
}


@pytest.mark.parametrize("builder", ["html", "json"])
def test_a_site_holds_only_what_its_pages_show(tmp_path, builder):
    docs, site = tmp_path / "docs", tmp_path / "site"
    write(docs, {**SECRETS, "_static/own.json": "{}"})
    write(site, {"_sources/index.rst.txt": "987654321", ".doctrees/index.doctree": "987654321"})
    for name, seed in (("secret", 987654321), ("open", 1)):
        bw.play(bw.Wolves(players=2), "random", seed=seed).save(docs / f"_static/{name}.json")
    lesson = notebook("import boardwidgets as bw\nbw.Wolves().start(987654321)")
    lesson.cells[1].metadata.tags = ["remove-input"]
    nbformat.write(lesson, docs / "lesson.ipynb")
    assert build_main(["-Q", "-b", builder, str(docs), str(site)]) == 0
    files = [path for path in site.rglob("*") if path.is_file()]
    assert [path for path in files if b"987654321" in path.read_bytes()] == []
    assert [path.name for path in (site / "_sources").iterdir()] == ["plain.rst.txt"]
    assert (site / "_static/own.json").exists()
    if builder == "html":
        assert (site / "_static/open.json").exists()
        html = (site / "index.html").read_text(encoding="utf-8")
        assert (html.count("data-board="), "_sources" in html) == (4, False)


def test_a_page_is_read_again_only_after_the_site_is_deleted(tmp_path):
    page = (
        ".. board::\n\n   with open('runs', 'a') as file: file.write('x')\n   bw.Wolves(2).start(1)"
    )
    write(tmp_path / "docs", {"conf.py": 'extensions = ["boardwidgets.sphinx"]', "index.rst": page})

    def runs_after_a_build():
        assert build_main(["-Q", str(tmp_path / "docs"), str(tmp_path / "site")]) == 0
        return len((tmp_path / "docs/runs").read_text(encoding="utf-8"))

    assert [runs_after_a_build(), runs_after_a_build()] == [1, 1]
    shutil.rmtree(tmp_path / "site")
    assert runs_after_a_build() == 2
