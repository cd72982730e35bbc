from random import Random

import pytest

import boardwidgets as bw
from boardwidgets.board import export
from boardwidgets.matches import answers
from examples.games.nim import Nim
from tests.matches.puzzle_positions import BEST, Stall, nim, played, stall


def hand_in(path, puzzle, *moves):
    path.parent.mkdir(parents=True, exist_ok=True)
    played(puzzle.handout().state, moves).save(path)


def test_a_real_folder_is_marked(tmp_path):
    fruit, heap = stall(), nim()
    hand_in(tmp_path / "ada/week 1/a.json", fruit, *BEST)
    hand_in(tmp_path / "ada/b.json", heap, 2)
    hand_in(tmp_path / "ada/b (copy).json", heap, 2)
    for take in (1, 2, 3):
        hand_in(tmp_path / f"bo/{take}.json", heap, take)
    hand_in(tmp_path / "bo/.ipynb_checkpoints/a.json", fruit, *BEST)
    hand_in(tmp_path / "cy/last week.json", nim(10), 2)
    (tmp_path / "cy/cut.json").write_bytes((tmp_path / "ada/b.json").read_bytes()[:90])
    (tmp_path / "di").mkdir()
    hand_in(tmp_path / "=1+1.json", heap, 2)
    hand_in(tmp_path / "李\t明.json", heap, 1)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\xff")
    with pytest.warns(UserWarning, match="cy/cut.json: The file is cut off"):
        table = bw.mark({"fruit": fruit, "heap": heap}, tmp_path)
    assert table[["student", "fruit", "heap", "score"]].values.tolist() == [
        ["'=1+1", False, True, 1],
        ["ada", True, True, 2],
        ["bo", False, False, 0],
        ["cy", False, False, 0],
        ["di", False, False, 0],
        ["李\\t明", False, False, 0],
    ]
    unused = [
        "bo/1.json",
        "bo/2.json",
        "bo/3.json",
        "cy/cut.json",
        "cy/last week.json",
        "photo.png",
    ]
    assert list(table.attrs["skipped"]) == unused
    assert "cy/last week.json" in table.notes[3]


def test_a_student_whose_only_file_is_damaged_has_a_row(tmp_path):
    (tmp_path / "ada.JSON").touch()
    with pytest.warns(UserWarning, match="ada.JSON"):
        (row,) = bw.mark(nim(), tmp_path).itertuples()
    assert (row.student, row.score) == ("ada", 0) and "The file is empty" in row.notes


def test_puzzles_that_cannot_mark_are_refused(tmp_path):
    with pytest.raises(ValueError, match="is a handout"):
        bw.mark(nim().handout(), tmp_path)
    with pytest.raises(ValueError, match="same position"):
        bw.mark([nim(), nim()], tmp_path)
    with pytest.raises(NotADirectoryError):
        bw.mark(nim(), tmp_path / "missing")


def test_found_puzzles_of_nim_leave_a_multiple_of_four():
    study = bw.simulate(Nim(), games=6, bots="random", seed=1, jobs=1, progress=False)
    puzzles = bw.find_puzzles(study, count=5)
    assert len({(puzzle.state.stones, puzzle.state.player) for puzzle in puzzles}) == 5
    for puzzle in puzzles:
        assert puzzle.state.stones > 4
        assert puzzle.answers == ((str(puzzle.state.stones % 4),),)


@pytest.mark.parametrize("seed", [1, 7, 22])
def test_found_puzzles_share_no_answer(seed):
    one, other = bw.find_puzzles(bw.play(bw.Wolves(players=3), "random", seed=seed), count=2)
    assert not set(one.answers) & set(other.answers)


def test_the_handout_of_a_long_turn_asks_for_as_many_moves_as_the_answer(tmp_path, monkeypatch):
    # Four first moves, and three second ones after each.
    for module in (answers, export):
        monkeypatch.setattr(module, "MAX_POSITIONS", 15)
    bw.Puzzle(stall().state, "Start well.", ["take plum"]).handout().save(tmp_path / "a.json")
    assert '"practice":' in bw.Board(bw.load_puzzle(tmp_path / "a.json", Stall)).to_html()


def test_finding_too_few_is_said():
    with pytest.warns(UserWarning, match="Found 0 puzzles, not 5"):
        assert bw.find_puzzles(bw.play(Nim(stones=3), seed=1)) == []


def points_of_turns(start, state, moves=()):
    if moves and (state.turn, state.player) != (start.turn, start.player):
        yield list(moves), state.scores()[start.player] - start.scores()[start.player]
        return
    for move in state.legal_moves():
        yield from points_of_turns(start, state.advance(move), (*moves, move))


def test_a_found_puzzle_scores_best_on_another_deal_too():
    match = bw.play(bw.Wolves(), "greedy", seed=3)
    for puzzle in bw.find_puzzles(match, count=3):
        deal = puzzle.state.redeal(puzzle.state.player, Random(5))
        moves, _ = max(points_of_turns(deal, deal), key=lambda turn: turn[1])
        assert puzzle.check(moves[: len(puzzle.answers[0])])
