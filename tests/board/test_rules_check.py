"""A playable export has the rules of its match, or is refused."""

import linecache
import runpy
import sys
from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import CastlesState
from boardwidgets.games.wolves import WolvesState

CLIMB = """
from dataclasses import dataclass
import boardwidgets as bw

TOP = 4

@dataclass(frozen=True)
class Ladder(bw.State):
    rung: int = 0
    prize = 6
    def legal_moves(self):
        return ["up", "wait"]
    def apply(self, move, chance):
        rung = self.rung + (move == "up")
        return self.replace(rung=rung, player=None if rung == TOP else self.next_player)
    def scores(self):
        return [self.prize if self.is_over else 0, 1]

@dataclass(frozen=True)
class Climb(bw.Game):
    def setup(self, chance):
        return Ladder(self)
"""
EXPORTS = [{}, {"viewer": 1}, {"steps": (0, 1)}]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "climb.py").write_text(CLIMB, encoding="utf-8")
    return tmp_path / "climb.py"


@pytest.fixture
def game(file):
    return runpy.run_path(str(file))["Climb"]()


def climbed(game):
    return bw.play(game, lambda state, rng: "up", seed=1)


def refusal(board, **keywords):
    with pytest.raises(ValueError, match="other rules than the match") as error:
        board.to_html(playable=True, **keywords)
    assert "restart Python and play the match again" in str(error.value)
    return str(error.value)


def edit(file, old, new):
    file.write_text(CLIMB.replace(old, new), encoding="utf-8")
    linecache.checkcache(str(file))


@pytest.mark.parametrize("keywords", EXPORTS, ids=str)
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("prize = 6", "prize = 60", "At step 4, the score is [6, 1] here, but [60, 1] in the page"),
        ('"wait"]', '"rest"]', "At step 0, the move 'rest' is legal only in the page"),
        ("self.rung + (", "self.rung - (", "At step 1, the position's rung is 1 here, but -1"),
        ("self.rung + (", "self.step + (", "At step 1, a move fails only in the page, with Attr"),
    ],
)
def test_a_file_that_was_edited_after_its_import_is_refused(game, file, old, new, words, keywords):
    board = bw.Board(climbed(game))
    edit(file, old, new)
    assert words in refusal(board, **keywords)


def test_an_edit_that_changes_no_rule_is_allowed(game, file):
    board = bw.Board(climbed(game))
    edit(file, "prize = 6", "prize = 2 * 3")
    assert board.to_html(playable=True)


def test_a_constant_that_was_changed_after_the_match_is_refused(game):
    board = bw.Board(climbed(game), steps=(0, 1))
    type(game).setup.__globals__["TOP"] = 5
    assert "At step 4, the score is [6, 1] here, but [0, 1]" in refusal(board)


def test_a_replaced_method_is_refused_before_any_move_is_made(game):
    start = game.start(1)
    type(start).winners = lambda state: [1]
    words = "played on from step 0, the list of winners is [1] here, but [0] in the page"
    assert words in refusal(bw.Board(start))


@pytest.mark.parametrize("keywords", EXPORTS, ids=str)
def test_a_replaced_method_of_a_built_in_game_is_refused(monkeypatch, keywords):
    board = bw.Board(bw.Wolves(players=2).start(1))
    board.play(board.state.legal_moves()[0])
    monkeypatch.setattr(WolvesState, "scores", lambda state: (7, 7))
    assert "At step 0, the score is [7, 7] here, but [0, 0]" in refusal(board, **keywords)


def test_a_replaced_function_of_a_built_in_game_is_refused(monkeypatch):
    monkeypatch.setattr(CastlesState, "scores", lambda state: (7, 7))
    assert "is [7, 7] here, but [0, 1]" in refusal(bw.Board(bw.Castles(players=2).start(1)))


@dataclass(frozen=True)
class Pair(bw.Wolves):
    players: int = 2


def test_a_subclass_of_a_built_in_game_travels_and_leaves_this_python_as_it_was():
    bw.Board(Pair().start(1)).to_html()
    finders, names, ours = list(sys.meta_path), set(vars(bw)), modules_of_the_package()
    assert bw.Board(Pair().start(1)).to_html(playable=True)
    assert (sys.meta_path, modules_of_the_package()) == (finders, ours)
    assert set(vars(bw)) == names
    # No earlier export has left anything either.
    assert not [name for name in ours if name.startswith("boardwidgets._as_")]
    assert not [finder for finder in finders if "boardwidgets" in finder.__module__]
    assert type(Pair().start(1)) is type(bw.Wolves().start(1))


def modules_of_the_package():
    return {name: each for name, each in sys.modules.items() if name.startswith("boardwidgets")}
