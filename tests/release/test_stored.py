"""What a release stored opens whole. Commit 10ebd98 wrote stored/, and read it as contents.json."""

import json
from pathlib import Path

import pytest

import boardwidgets as bw
from examples.low_tide import LowTide
from tests.release.games import Tricks

STORED = Path(__file__).with_name("stored")
OWN_GAMES = {"low-tide": LowTide, "tricks": Tricks}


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


def contents(path):
    """All that a user can read from a stored file, as JSON data."""
    game = OWN_GAMES.get(path.name.partition(".")[0])
    if path.name.endswith(".match.json"):
        found = match_contents(bw.load(path, game))
    elif path.name.endswith(".study.json"):
        study = bw.load_study(path, game)
        found = [study.seed, study.results.to_csv(lineterminator="\n")]
        found += [match_contents(study.match(len(study) - 1))]
    else:
        found = bw.rooms_table(bw.read_rooms(path)).to_csv(lineterminator="\n")
    return json.loads(json.dumps(found))


def released():
    return json.loads(Path(__file__).with_name("contents.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.*")), ids=lambda path: path.name)
def test_a_released_file_opens_whole(path):
    assert contents(path) == released()[path.name]


@pytest.mark.parametrize("path", sorted(STORED.glob("*.match.json")), ids=lambda path: path.name)
def test_a_released_record_can_be_shown_and_saved_again(path, tmp_path):
    match = bw.load(path, OWN_GAMES.get(path.name.partition(".")[0]))
    bw.Board(match, steps=(0, 1)).close()
    match.save(tmp_path / path.name)
    assert contents(tmp_path / path.name) == released()[path.name]
