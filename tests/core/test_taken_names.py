"""A field with a name that the contract uses is named, and stops no game that works."""

import pytest

import boardwidgets as bw
from boardwidgets.testing import hash_order
from tests.testing.manual import run_cell

CELL = """
from dataclasses import dataclass
import boardwidgets as bw

@dataclass(frozen=True)
class Count(bw.Game):
    def setup(self, chance):
        return Counted(self, {start})

@dataclass(frozen=True, {options})
class Counted(bw.State):
    {fields}

    def legal_moves(self):
        return [1, 2]

    def apply(self, move, chance):
        left = self.left - move
        return self.replace(left=left, player=self.next_player if left > 0 else None, {change})

    def scores(self):
        return [self.left, -0.5]
"""


def game(fields, start="left=9", change="", options=""):
    cell = CELL.format(fields=fields, start=start, change=change, options=options)
    return run_cell(cell)["Count"]()


@pytest.fixture(autouse=True)
def one_python(monkeypatch):
    monkeypatch.setattr(hash_order, "_BUDGETS", ())


@pytest.mark.parametrize("name", ["scores", "legal_moves", "apply", "advance", "replace"])
def test_a_field_that_hides_what_play_needs_is_refused_at_once(name):
    with pytest.raises(TypeError, match=f"field called {name}, .* a method of that name"):
        game(f"left: int; {name}: tuple = ()")


@pytest.mark.parametrize(
    ("fields", "start", "name"),
    [
        ("left: int; turn: int", "9, 0", "turn"),
        ("left: int; turn: int = 0", "left=9", "turn"),
        ("left: int; player: int", "9, 0", "player"),
        ("draw: tuple; left: int", "(), 9", "draw"),
        ("left: tuple = (); turn: int = 0", "(1, 2)", "turn"),
        ("left: int = 9; turn: str = 'X'", "", "turn"),
        ("left: int = 9; luck: int = 3", "", "luck"),
    ],
)
def test_a_game_that_cannot_start_names_the_field(fields, start, name):
    with pytest.raises(bw.PlayError, match=f"Counted has a field called {name}, but every state"):
        bw.play(game(fields, start))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("fields", "change", "options"),
    [
        ("left: int; player: int = 0; turn: int = 0", "", "kw_only=True"),
        ("left: int; turn: int = 0", "", "kw_only=True, slots=True"),
        ("left: int = 9; turn: int = 0", "turn=self.turn + 1", ""),
        ("left: int; next_player: int = 1", "next_player=1 - self.next_player", ""),
    ],
)
def test_a_harmless_name_still_plays_and_passes(fields, change, options):
    count = game(fields, change=change, options=options)
    states = bw.play(count, lambda state, rng: 2).states
    assert [(state.player, state.turn) for state in states[:3]] == [(0, 0), (1, 1), (0, 2)]
    assert bw.testing.check_game(count, games=2).games == 2


def test_a_field_that_hides_the_drawing_plays_and_is_named_where_it_fails():
    with pytest.warns(match="field called draw"):
        count = game("left: int; draw: tuple = ()")
    match = bw.play(count, seed=1)
    with pytest.raises(bw.PlayError, match="field called draw"):
        bw.Board(match)
    with pytest.raises(bw.testing.ContractError, match="field called draw"):
        bw.testing.check_game(count)


def test_a_turn_that_means_whose_turn_is_not_overwritten_in_silence():
    count = game("left: int = 9; turn: int = 0", change="turn=1 - self.turn")
    with pytest.warns(match="For whose turn it is, use player"):
        bw.play(count, seed=1)
        with pytest.raises(bw.testing.ContractError, match="gives turn=0, which then becomes 2"):
            bw.testing.check_game(count)


def test_a_rule_called_start_is_refused():
    cell = CELL.replace("    def setup", "    start: int = 3\n    def setup")
    with pytest.raises(bw.RuleError, match="rule called start"):
        run_cell(cell.format(fields="left: int", start="9", change="", options=""))["Count"]()
