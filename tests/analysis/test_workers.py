"""Workers run the code that the user's Python has, on any backend."""

import importlib
import io
import sys
from contextlib import redirect_stdout

import joblib
import pytest
from ipykernel.iostream import OutStream

import boardwidgets as bw
from boardwidgets.analysis.workers import status_stream
from tests.analysis.tiny import Dice, study_of

FILES = {
    "my_numbers": "NUMBER = 1\n",
    "my_late": "def extra():\n    return 0\n",
    "my_parts/coins": """
from enum import Enum
from functools import lru_cache

class Coin(Enum):
    GOLD = ("gold", 1)

    def __init__(self, metal, worth):
        self.worth = worth

FACTOR = None

@lru_cache(maxsize=4)
def prepare():
    global FACTOR
    FACTOR = 1
""",
    "my_game": """
from dataclasses import dataclass
import boardwidgets as bw
import my_parts.coins

@dataclass(frozen=True)
class Say(bw.Game):
    players: int = 1

    def setup(self, chance):
        return Said(self, my_parts.coins.Coin.GOLD)

@dataclass(frozen=True)
class Said(bw.State):
    coin: object
    number: int = 0

    def legal_moves(self):
        return range(100)

    def apply(self, move, chance):
        return self.replace(number=move, player=None)

    def scores(self):
        from my_parts.coins import Coin
        assert self.coin is Coin.GOLD
        my_parts.coins.prepare()
        return [self.number * self.coin.worth * my_parts.coins.FACTOR]
""",
    "my_bot": """
import my_numbers

def bot(state, rng):
    import my_late
    return my_numbers.NUMBER + my_late.extra()
""",
}


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / "my_parts").mkdir()
        for name, text in FILES.items():
            (folder / f"{name}.py").write_text(text)

    def edit(self, name, old, new):
        (self.folder / f"{name}.py").write_text(FILES[name].replace(old, new))

    def scores(self, jobs=2):
        game, bot = importlib.import_module("my_game").Say(), importlib.import_module("my_bot").bot
        return set(study_of(game, bot, games=4, jobs=jobs).results["score"])


@pytest.fixture
def project(tmp_path, monkeypatch):
    made = Project(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    importlib.import_module("my_late")
    yield made
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]


@pytest.mark.filterwarnings("error:Your modules")
@pytest.mark.parametrize(
    ("name", "old", "new", "score"),
    [
        ("my_bot", "return ", "return 10 + ", 11),
        ("my_game", "number=move", "number=move + 20", 21),
        ("my_numbers", "1", "30", 30),
        ("my_late", "0", "40", 41),
    ],
)
def test_an_edit_counts_after_a_reload_and_not_before(project, name, old, new, score):
    assert project.scores() == {1}
    project.edit(name, old, new)
    assert project.scores() == {1}
    importlib.reload(sys.modules[name])
    assert project.scores() == project.scores(jobs=1) == {score}


def test_a_global_that_is_set_from_a_cell_reaches_the_workers(project):
    importlib.import_module("my_numbers").NUMBER = 7
    assert project.scores() == {7}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_module_that_cannot_be_copied_is_imported_with_a_warning(project):
    project.edit("my_numbers", "1", "5\nimport threading\nLOCK = threading.Lock()")
    # These workers are new, so they have the project on their path.
    with joblib.parallel_config("multiprocessing"), pytest.warns(match="lock.*the files"):
        assert project.scores() == {5}


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("backend", ["multiprocessing", "threading", "sequential"])
def test_every_backend_gives_the_same_games(backend):
    bots = ["random", lambda state, rng: "take 1"]
    modules = dict(sys.modules)
    with joblib.parallel_config(backend):
        study = study_of(Dice(best=2), bots, games=50, jobs=2)
    assert study.results.equals(study_of(Dice(best=2), bots, games=50).results)
    assert modules.items() <= sys.modules.items()


def test_progress_is_plain_output_only_in_a_notebook(capsys):
    class Cell(io.StringIO):
        __module__ = OutStream.__module__

    with redirect_stdout(Cell()) as cell:
        bw.simulate(Dice(), "random", games=3)
        with redirect_stdout(io.StringIO()):
            assert status_stream() is sys.stderr
    assert "3/3" in cell.getvalue()
    assert capsys.readouterr().err == ""
