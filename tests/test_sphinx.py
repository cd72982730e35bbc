import os
import time

import pytest

import boardwidgets as bw
from tests.sites import build, write
from tests.view.exports import contents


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

           castle = bw.Castle()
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
