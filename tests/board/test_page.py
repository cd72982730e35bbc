import json
import runpy
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from textwrap import dedent

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import boardwidgets as bw
from boardwidgets.board.playable import PYODIDE_URL
from boardwidgets.board.takeover import opening
from boardwidgets.scene import Text
from tests.board.exports import contents

ROOT = Path(__file__).parents[2]
SEED = 918273645546372819
GAMES = [bw.Castles(players=3), bw.Wolves(players=3)]


def name_of(game):
    return type(game).__name__


@pytest.fixture(scope="module")
def match():
    return bw.play(bw.Castles(players=4), "greedy", seed=SEED)


@pytest.fixture(scope="module")
def board(match):
    return bw.Board(match, step=30)


def test_a_four_player_game_fits_with_its_picture(board, tmp_path):
    assert board.to_html(tmp_path / "match.html", step=-1) is None
    written = (tmp_path / "match.html").read_bytes()
    assert len(written) <= 450_000
    assert written.isascii()
    assert b'src="data:image/svg+xml,' in written
    assert len(board.to_html(step=-1, playable=True, viewer=0)) <= 450_000


def test_keywords_change_the_export_and_not_the_board(board):
    held = contents(board.to_html(step=12, steps=(10, 20), viewer=2, overlay="all"))
    assert (held["step"], held["viewer"], held["overlay"]) == (12, 2, "all")
    assert (held["_outline"]["first"], len(held["frames"])) == (10, 11)
    assert (board.step, board.viewer, board.overlay) == (30, None, "last")
    assert contents(board.to_html(steps=(25, 35)))["step"] == 30
    assert contents(board.to_html(steps=(40, 45)))["step"] == 40


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"step": 9999}, "The steps are 0 to"),
        ({"steps": (5, 2)}, "ends before it begins"),
        ({"steps": (5, 9), "step": 2}, "The steps on show are 5 to 9"),
        ({"viewer": 4}, "a seat from 0 to 3"),
        ({"overlay": "al"}, "Did you mean 'all'"),
        ({"playable": True, "pyodide_url": None}, "pyodide_url is the address"),
    ],
)
def test_a_bad_keyword_leaves_the_file_alone(board, tmp_path, keywords, words):
    path = tmp_path / "old.html"
    path.write_bytes(b"old")
    with pytest.raises((ValueError, IndexError), match=words):
        board.to_html(path, **keywords)
    assert path.read_bytes() == b"old"


def test_an_export_cannot_reach_before_the_stretch_of_its_board(match):
    with pytest.raises(IndexError, match="begins at step 10"):
        bw.Board(match, steps=(10, 20)).to_html(steps=(5, 15))


def test_a_move_that_was_undone_is_not_sent():
    board = bw.Board(bw.Castle().sandbox())
    board.play("pick study")
    board.undo()
    assert len(contents(board.to_html())["frames"]) == 1


def test_no_bot_plays_beyond_a_stretch():
    board = bw.Board(bw.Wolves(players=3), seats=["greedy", "greedy", "human"], seed=1)
    assert len(contents(board.to_html(steps=(0, 1)))["frames"]) == 2


@pytest.mark.parametrize("game", GAMES, ids=name_of)
@pytest.mark.parametrize("playable", [False, True])
def test_a_viewers_export_is_the_same_whatever_the_secrets(game, playable):
    states = bw.play(game, "greedy", seed=SEED).states
    for state in states[: len(states) - 1 : len(states) // 4]:
        redealt = state.redeal(1, Random(5))
        assert redealt != state
        ours, theirs = (
            bw.Board(start, seed=seed, viewer=1).to_html(playable=playable)
            for start, seed in ((state, SEED), (redealt, 3))
        )
        assert ours == theirs


@pytest.mark.parametrize("game", GAMES, ids=name_of)
def test_a_viewer_can_take_over_at_every_step_and_sees_the_same(game):
    match = bw.play(game, "greedy", seed=SEED)
    held = contents(bw.Board(match, viewer=1).to_html(playable=True))
    assert str(SEED) not in json.dumps(held)
    assert set(held["game"]) == {"class", "source", "rules", "names", "first", "positions", "lines"}
    real_luck = {state.luck for state in match.states}
    for step, real in enumerate(match.states[:-1]):
        (state,) = opening(held["game"], 0, step).states
        assert state.luck not in real_luck
        assert state.redeal(1, Random(0)) == real.redeal(1, Random(0))


def test_a_playable_stretch_does_not_tell_what_comes_next(match):
    def export(start):
        return bw.Board(start, steps=(0, 0)).to_html(playable=True)

    state = match.states[30]
    other_future = state.replace(cards=state.cards[::-1], luck=1)
    assert export(state) == export(other_future)
    held = contents(bw.Board(match, steps=(30, 34)).to_html(playable=True))
    assert len(held["game"]["positions"]) == len(held["frames"]) == 5
    assert str(SEED) not in json.dumps(held)


def test_with_nothing_hidden_the_reader_gets_the_true_position(match):
    branched = match.play(next(m for m in match.states[0].legal_moves() if m != match.moves[0]), 0)
    game = contents(bw.Board(branched).to_html(playable=True))["game"]
    assert opening(game, 0, 40).states == match.states[:41]
    assert opening(game, 1, 1).states == branched.states


def test_custom_rooms_travel():
    rooms = [replace(r, points=9) if r.id == "study" else r for r in bw.Castles().rooms]
    html = bw.Board(bw.Castle(rooms).sandbox()).to_html(playable=True)
    assert opening(contents(html)["game"], 0, 0).game.rooms == bw.Castle(rooms).rooms


def test_the_default_pyodide_is_the_one_that_is_tested():
    package = json.loads((ROOT / "js/package.json").read_text(encoding="utf-8"))
    assert f"/v{package['devDependencies']['pyodide']}/" in PYODIDE_URL


RACE = """
    from dataclasses import dataclass
    from enum import Enum
    from typing import ClassVar, NamedTuple
    import math
    import numpy as np
    import boardwidgets as bw

    class Pace(Enum):
        WALK = 1
        RUN = 2

    class Stride(NamedTuple):
        pace: Pace
        def __str__(self):
            return self.pace.name.lower()

    STRIDES = []
    for pace in Pace:
        STRIDES.append(Stride(pace))
    double = lambda n: math.floor(2 * n)

    @dataclass(frozen=True)
    class Road(bw.State):
        at: int = 0
        signs: ClassVar[dict] = {stride: 1 for stride in STRIDES}
        def legal_moves(self):
            return STRIDES
        def apply(self, move, chance):
            seed = self.at + double(move.pace.value)
            return self.replace(at=seed, player=None if seed > 9 else self.next_player)
        def scores(self):
            return [self.at, 0]

    @dataclass(frozen=True)
    class Race(bw.Game):
        def setup(self, chance):
            return Road(self)

    seed = 5550123
    board = bw.Board(bw.play(Race(), "random", seed=seed), viewer=0)
"""


def from_file(text, folder):
    (folder / "race.py").write_text(text, encoding="utf-8")
    return runpy.run_path(str(folder / "race.py"))["board"]


@pytest.fixture
def from_cells(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def run(text, _):
        shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
        for cell in ["class Pace: 'an older one'", *text.split("\n\n")]:
            shell.run_cell(cell, store_history=True).raise_error()
        return shell.user_ns["board"]

    return run


@pytest.mark.parametrize("in_notebook", [False, True])
def test_an_own_game_travels_without_the_code_around_it(in_notebook, from_cells, tmp_path):
    board = (from_cells if in_notebook else from_file)(dedent(RACE), tmp_path)
    game = contents(board.to_html(playable=True))["game"]
    assert "5550123" not in game["source"]
    assert "numpy" not in game["source"]
    assert opening(game, 0, 0).states[0].play("run").play("walk").at == 6


def test_an_own_game_that_needs_a_library_is_refused(tmp_path):
    board = from_file(dedent(RACE).replace("math.floor(2 * n)", "int(np.abs(2 * n))"), tmp_path)
    with pytest.raises(ValueError, match="Race cannot be made playable: it needs the module numpy"):
        board.to_html(playable=True)
    assert contents(board.to_html())["frames"]


def test_an_own_game_with_no_source_is_refused(tmp_path):
    board = from_file(dedent(RACE), tmp_path)
    (tmp_path / "race.py").unlink()
    with pytest.raises(ValueError, match="the source of Race cannot be found"):
        board.to_html(playable=True)


@dataclass(frozen=True)
class Fist(bw.State):
    coin: int = 0

    def legal_moves(self):
        return ["guess"]

    def scores(self):
        return [0, 0]

    def draw(self, viewer=None):
        return Text(0, 0, str(self.coin) if viewer is None else "?")


@dataclass(frozen=True)
class Guess(bw.Game):
    def setup(self, chance):
        return Fist(self, chance.roll())


def test_a_game_that_hides_but_cannot_redeal_is_not_given_away():
    with pytest.raises(ValueError, match="has no redeal method"):
        bw.Board(Guess().start(1), viewer=0).to_html(playable=True)
