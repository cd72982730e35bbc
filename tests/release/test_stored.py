"""What a release stored opens whole. Each release wrote some of stored/, and its contents.json."""

import json
from pathlib import Path

import pytest

import boardwidgets as bw
from boardwidgets.cli import main
from examples.low_tide import LowTide
from tests.release.games import Tricks

STORED = Path(__file__).with_name("stored")
OWN_GAMES = {"low-tide": LowTide, "tricks": Tricks}
RELEASED = json.loads(Path(__file__).with_name("contents.json").read_text(encoding="utf-8"))


def match_contents(match):
    return {
        "seed": match.seed,
        "players": match.game.players,
        "seats": match.seats,
        "names": match.names,
        "moves": len(match.moves),
        "lines": [
            {
                "moves": " / ".join(map(str, line.moves)),
                "scores": " / ".join(" ".join(map(str, state.scores())) for state in line.states),
                "winners": line.winners(),
                "comments": line.comments,
            }
            for line in match.variations
        ],
    }


def puzzle_contents(puzzle):
    return {
        "words": [puzzle.task, puzzle.hint, puzzle.explanation],
        "answers": puzzle.answers and [" / ".join(map(str, moves)) for moves in puzzle.answers],
        "scores": puzzle.state.scores(),
        "moves": " / ".join(map(str, puzzle.state.legal_moves())),
    }


def contents(path):
    """All that a user can read from a stored file, as JSON data."""
    game = OWN_GAMES.get(path.name.partition(".")[0])
    if path.name.endswith(".match.json"):
        found = match_contents(bw.load(path, game))
    elif path.name.endswith(".puzzle.json"):
        found = puzzle_contents(bw.load_puzzle(path, game))
    elif path.name.endswith(".study.json"):
        study = bw.load_study(path, game)
        found = [study.seed, study.results.to_csv(lineterminator="\n")]
        found += [match_contents(study.match(len(study) - 1))]
    else:
        found = bw.rooms_table(bw.read_rooms(path)).to_csv(lineterminator="\n")
    return json.loads(json.dumps(found))


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_file_opens_whole(name):
    assert contents(STORED / name) == RELEASED[name]


@pytest.mark.parametrize("name", [name for name in RELEASED if name.endswith(".match.json")])
def test_a_released_record_can_be_shown_and_saved_again(name, tmp_path):
    match = bw.load(STORED / name, OWN_GAMES.get(name.partition(".")[0]))
    bw.Board(match, steps=(0, 1)).close()
    match.save(tmp_path / name)
    assert contents(tmp_path / name) == RELEASED[name]


@pytest.mark.parametrize("name", ["wolves", "castles", "tricks"])
def test_an_answer_to_a_released_handout_keeps_its_mark(name):
    key = bw.load_puzzle(STORED / f"{name}.key.puzzle.json", OWN_GAMES.get(name))
    assert key.check(STORED / f"{name}.right.match.json")
    assert not key.check(STORED / f"{name}.wrong.match.json")


def test_the_boards_of_a_released_notebook_are_exported(tmp_path):
    main(["export", str(STORED / "hand-in.ipynb"), "--output", str(tmp_path / "hand-in.html")])
    page = (tmp_path / "hand-in.html").read_text(encoding="utf-8")
    saved = json.loads((STORED / "hand-in.ipynb").read_text(encoding="utf-8"))
    [state] = saved["metadata"]["widgets"].values()
    [frames] = [m["state"]["_frames"] for m in state["state"].values() if "_frames" in m["state"]]
    assert frames in page
