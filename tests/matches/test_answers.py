import sys
from types import ModuleType

import pytest

import boardwidgets as bw
from boardwidgets.matches import answers
from examples.games.pig import Pig
from tests.matches.puzzle_positions import BEST, Stall, nim, played, stall

START = Stall().start(1)


def test_a_right_answer_in_any_order_and_spelling():
    verdict = stall().check(["take  plum", " take pear"])
    assert verdict
    assert verdict.feedback == (
        "Right. “take plum”, then “take pear” scores +12: A pear +4; A plum +8. The dearest two."
    )


def test_a_wrong_answer_says_what_it_scored_and_no_more():
    verdict = stall().check(["take fig", "take apple"])
    assert not verdict
    assert repr(verdict) == (
        "<Not the answer. “take fig”, then “take apple” scores +3: A apple +1; A fig +2.>"
    )


@pytest.mark.parametrize("first", ["take pear", "take fig"])
def test_half_a_try_does_not_tell_whether_it_began_well(first):
    assert stall().check(first).feedback == f"The turn is not finished after “{first}”."


@pytest.mark.parametrize(
    "bad",
    ["take", None, ..., [], (), {}, [[2]], 9, [2, 1], "no.json", "\0.json", "x" * 5000 + ".json"],
)
def test_a_bad_answer_is_false(bad):
    verdict = nim().check(bad)
    assert not verdict
    assert verdict.feedback


def test_an_answer_that_stops_early_is_right_however_the_turn_goes_on():
    puzzle = bw.Puzzle(START, "Start well.", answers=["take plum", "take pear"])
    assert puzzle.check("take plum")
    assert puzzle.check(["take pear", "take apple"])
    assert not puzzle.check(["take apple", "take plum"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "either answers= or goal="),
        ({"answers": []}, "needs a right answer"),
        ({"answers": [[]]}, "needs a move"),
        ({"answers": ["take pea"]}, "nearest legal move is 'take pear'"),
        ({"answers": [[*BEST, "take fig"]]}, "the turn ends with 'take plum'"),
        ({"answers": ["take fig"] * 5001}, "too long"),
        ({"goal": lambda after: after.scores()[0] > 12}, "no turn reaches the goal"),
    ],
)
def test_a_puzzle_with_no_right_answer_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        bw.Puzzle(START, "Try.", **options)


def test_a_goal_is_listed_as_the_shortest_answers_that_cannot_miss():
    # Only a turn with the plum scores 9 or more.
    puzzle = bw.Puzzle(START, "Score 9.", goal=lambda after: after.scores()[0] >= 9)
    assert set(puzzle.answers) == {("take plum",)} | {
        (f"take {fruit}", "take plum") for fruit in ("apple", "fig", "pear")
    }


def test_a_goal_with_too_many_turns_judges_but_cannot_be_saved(monkeypatch, tmp_path):
    monkeypatch.setattr(answers, "MAX_SEARCHED_MOVES", 2)
    puzzle = bw.Puzzle(START, "Score 10.", goal=lambda after: after.scores()[0] >= 10)
    assert puzzle.check(BEST)
    assert puzzle.check(["take plum", "take fig"])
    assert not puzzle.check(["take plum", "take apple"])
    with pytest.raises(ValueError, match="too many turns to list"):
        puzzle.save(tmp_path / "puzzle.json")
    with pytest.raises(ValueError, match="too many to try them all"):
        bw.Puzzle(START, "Score 13.", goal=lambda after: after.scores()[0] >= 13)


def test_the_first_finished_try_counts():
    wrong = ["take fig", "take apple"]
    assert stall().check(played(START, BEST, wrong))
    assert stall().check(played(START, ["take apple"], BEST))
    assert not stall().check(played(START, wrong, BEST))


def test_a_match_may_pass_through_the_position_but_must_hold_it(tmp_path):
    longer = played(nim(7).state, [1, 2, 3])
    puzzle = bw.Puzzle(longer.states[1], "Win.", [2])
    longer.save(tmp_path / "answer.json")
    assert puzzle.check(longer)
    assert puzzle.check(tmp_path / "answer.json")
    assert puzzle.check(str(tmp_path / "answer.json"))
    assert "not of this puzzle" in nim(10).check(played(nim(6).state, [2])).feedback


def test_an_answer_that_needs_luck_makes_no_handout():
    lucky = next(s for s in map(Pig().start, range(9)) if s.play("roll").pot)
    with pytest.raises(ValueError, match="depends on chance"):
        bw.Puzzle(lucky, "Bank something.", [["roll", "hold"]]).handout()


CELL = """
from dataclasses import dataclass
from enum import Enum
import boardwidgets as bw

Club = Enum("Club", "wood iron")

@dataclass(frozen=True)
class Golf(bw.Game):
    club: Club = Club.iron

    def setup(self, chance):
        return Hole(self, self.club)

@dataclass(frozen=True)
class Hole(bw.State):
    club: Club
    strokes: int = 0

    def legal_moves(self):
        return ["putt", "roll"] if self.club is Club.iron else ["roll"]

    def apply(self, move, chance):
        return Hole(self.game, Club.wood, 3 if move == "putt" else chance.roll(), player=None)

    def scores(self):
        return [self.strokes, 0]
"""


@pytest.fixture
def notebook(monkeypatch):
    module = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", module)
    exec(CELL, vars(module))
    return module


def test_running_the_games_cell_again_changes_no_verdict(notebook, tmp_path):
    puzzle = bw.Puzzle(notebook.Golf().start(1), "Be safe.", ["putt"])
    before = played(puzzle.handout().state, ["putt"])
    before.save(tmp_path / "ada.json")
    exec(CELL, vars(notebook))
    board = bw.Board(puzzle.handout())
    board.play("putt")
    assert all(map(puzzle.check, ["putt", before, board, tmp_path / "ada.json"]))
    assert not puzzle.check("roll")
    assert bw.mark(puzzle, tmp_path).score.tolist() == [1]


def test_a_goal_on_a_roll_is_marked_as_the_student_saw_it_or_makes_no_handout(notebook, tmp_path):
    refused = 0
    for seed in range(8):
        start = notebook.Golf().start(seed)
        puzzle = bw.Puzzle(start, "Take 3 at most.", goal=lambda after: after.strokes <= 3)
        dealt = bw.Puzzle(start, "Go.", ["putt"]).handout().state
        seen = dealt.play("roll").strokes
        verdict = puzzle.check(played(dealt, ["roll"]))
        assert verdict.right == (seen <= 3) and f"scores +{seen}" in verdict.feedback
        puzzle.save(tmp_path / "key.json")
        loaded = bw.load_puzzle(tmp_path / "key.json", notebook.Golf)
        if (start.play("roll").strokes <= 3) == (seen <= 3):
            assert loaded.check(played(loaded.handout().state, ["roll"])).right == (seen <= 3)
            continue
        refused += 1
        for key in (puzzle, loaded):
            with pytest.raises(ValueError, match="goal depends on chance"):
                key.handout()
    assert 0 < refused < 8
