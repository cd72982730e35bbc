"""The code on the page for teachers."""

import re
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import boardwidgets as bw

PAGE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
SET, SOLVE, MARK, PLAY, SAVE, REVIEW, STUDY, LEAGUE = re.findall(
    r"```python\n(.*?)```", PAGE, re.DOTALL
)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_handouts_are_answered_and_marked():
    names = {}
    exec(SET, names)
    assert [bw.load_puzzle(path).answers for path in Path("handouts").iterdir()] == [None, None]
    answers = bw.load_puzzle("keys/puzzle-1.json").answers
    for student in ("ada", "bo"):
        exec(SOLVE, names)
        board = names["board"]
        if student == "ada":
            for move in answers[0]:
                board.play(move)
        else:
            right = {answer[0] for answer in answers}
            board.play(next(move for move in board.state.legal_moves() if str(move) not in right))
        Path("answers", student).mkdir(parents=True)
        board.match.save(f"answers/{student}/first.json")
    exec(MARK, names)
    marks = pd.read_csv("marks.csv", index_col="student")
    assert marks["score"].to_dict() == {"ada": 1, "bo": 0}
    assert marks["puzzle-1"]["ada"]


def test_a_students_game_is_reviewed_and_joins_the_classs_study():
    names = {"bw": bw}
    exec(PLAY, names)
    board = names["board"]
    while not board.state.is_over:
        board.play(board.state.legal_moves()[0])
    exec(SAVE, names)
    Path("class").mkdir()
    Path("ada.json").rename("class/ada.json")
    exec(REVIEW, names)
    assert {board.match.states[step].player for step in names["review"].table["step"]} == {0}
    for seed in range(2, 7):
        bw.play(bw.Wolves(players=3), "random", seed=seed).save(f"class/student-{seed}.json")
    exec(STUDY, names)
    assert len(names["study"]) == 6
    assert list(names["study"].results["name"][:3]) == list(board.match.names)


def test_the_league_ranks_each_file_and_reports_a_crash_to_its_author(monkeypatch):
    monkeypatch.setattr(bw, "tournament", partial(bw.tournament, games=12))
    Path("entries").mkdir()
    entries = {
        "ada": "FIRST = 0\ndef bot(state, rng): return state.legal_moves()[FIRST]",
        "bo": "def bot(state, rng): return 1 / 0",
    }
    for name, code in entries.items():
        Path(f"entries/{name}.py").write_text(code, encoding="utf-8")
    names = {"bw": bw}
    exec(LEAGUE, names)
    assert set(pd.read_csv("league.csv")["bot"]) == {"ada", "bo", "greedy"}
    assert set(names["ranking"].forfeits["bot"]) == {"bo"}
    told = {
        page: "ZeroDivisionError" in Path(f"results/{page}.html").read_text(encoding="utf-8")
        for page in ("index", "ada", "bo")
    }
    assert told == {"index": False, "ada": False, "bo": True}
