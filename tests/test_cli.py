import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import boardwidgets as bw
from boardwidgets.cli import main
from boardwidgets.core.loading import game_from_file
from tests.board.exports import contents
from tests.sites import write


@pytest.fixture(autouse=True)
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bw.play(bw.Wolves(players=2), "random", seed=1).save("match.json")
    return tmp_path / "match.json"


def run(line):
    try:
        return main(line.split())
    except SystemExit as stop:
        return stop.code


def test_version_and_help(capsys):
    command = [sys.executable, "-m", "boardwidgets", "--version"]
    assert subprocess.check_output(command, text=True) == f"boardwidgets {bw.__version__}\n"
    assert run("--help") == run("export --help") == 0
    assert "--playable" in capsys.readouterr().out


def test_the_command_writes_what_the_board_does(tmp_path):
    assert run("export match.json --step 3") == run("export match.json") == 0
    board = bw.Board(bw.load("match.json"))
    assert (tmp_path / "match.html").read_text(encoding="utf-8") == board.to_html()


def test_options(tmp_path):
    options = "--step -2 --steps 4 9 --viewer 1 --overlay off --playable --snippet --pyodide-url py"
    assert run(f"export match.json -o match.html {options}") == 0
    html = (tmp_path / "match.html").read_text(encoding="utf-8")
    held = contents(html)
    assert html.startswith("<div")
    assert (held["step"], held["viewer"], held["overlay"], len(held["frames"])) == (8, 1, "off", 6)
    assert held["play"]["pyodide"] == "py/"


def test_pictures(tmp_path):
    assert run("export match.json -o a.svg --step 5") == run("export match.json -o a.PNG") == 0
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.svg").read_text("utf-8") == bw.Board(
        bw.load("match.json"), step=5
    ).to_svg()
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "COMMAND"),
        ("export missing.json -o old.html", "missing.json: No such file"),
        ("export cut.json -o old.html", "cut.json: The file is cut off"),
        ("export . -o old.html", ".: "),
        ("export old.html -o old.html", "would replace the record"),
        ("export old.html", "would replace the record"),
        ("export match.json -o nowhere/a.html", "a.html: No such file"),
        ("export match.json -o a.pdf", "must end in .html, .svg or .png"),
        ("export match.json -o a.svg --playable", "not for a picture"),
        ("export match.json -o old.html --step 9999", "The steps are 0 to"),
        ("export match.json -o old.html --viewer 2", "a seat from 0 to 1"),
        ("export match.json -o old.html --viewer me", "a seat's number or 'all'"),
        ("export match.json -o old.html --overlay on", "invalid choice"),
    ],
)
def test_a_fault_is_one_line_and_changes_nothing(line, words, record, tmp_path, capsys):
    (tmp_path / "cut.json").write_bytes(record.read_bytes()[:300])
    (tmp_path / "old.html").write_bytes(b"old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(line) in (1, 2)
    (said,) = capsys.readouterr().err.splitlines()
    assert words in said
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


NIM = (Path(__file__).parents[1] / "examples/games/nim.py").read_text(encoding="utf-8")


@pytest.fixture
def nim(tmp_path):
    """A record of a game whose file needs the file beside it, and holds a second game."""
    variant = "\n\nclass Long(Nim):\n    pass\n"
    rules = "from heap import SIZE\n" + NIM.replace("= 21", "= SIZE") + variant
    write(tmp_path, {"own/nim.py": rules, "own/heap.py": "SIZE = 5"})
    with game_from_file("own/nim.py:Nim") as game:
        match = bw.play(game(), "random", seed=1)
        match.save("nim.json")
    return match


@pytest.mark.parametrize("game", ["own/nim.py", "own/nim.py:Nim"])
def test_a_game_of_ones_own(nim, tmp_path, game):
    assert run(f"export nim.json -o nim.html --playable --game {game}") == 0
    held = contents((tmp_path / "nim.html").read_text(encoding="utf-8"))
    assert len(held["frames"]) == len(nim.states)
    assert "class Heap" in held["game"]["source"]
    assert not {"nim", "heap"} & set(sys.modules)
    assert sorted(path.name for path in (tmp_path / "own").iterdir()) == ["heap.py", "nim.py"]


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("", "give its file: --game your_game.py"),
        ("--game nim", "file.py or file.py:Class, not 'nim'"),
        ("--game missing.py", "missing.py: No such file"),
        ("--game own/heap.py", "heap.py defines no game"),
        ("--game own/nim.py:Heap", "no game called 'Heap'. It has Nim, Long."),
        ("--game own/nim.py:Long", "is of 'Nim', not of 'Long'"),
        ("--game fails.py", "fails.py, line 2: ZeroDivisionError"),
        ("--game cut.py", "cut.py, line 1: SyntaxError"),
    ],
)
def test_a_fault_in_a_game_of_ones_own(nim, tmp_path, game, words, capsys):
    write(tmp_path, {"fails.py": "x = 0\n1 / x", "cut.py": "x = ("})
    assert run(f"export nim.json -o nim.html {game}") == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert words in said
    assert "game=" not in said


def test_a_file_alone_must_hold_one_game(nim, tmp_path):
    with pytest.raises(ValueError, match="several games: Nim, Long"), game_from_file("own/nim.py"):
        pass
    write(tmp_path, {"random.py": NIM})
    with game_from_file("random.py") as game:
        assert game().stones == 21
        assert hasattr(sys.modules["random"], "Random")
