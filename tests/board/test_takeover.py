"""The reader's own game, as the page's worker drives it."""

import bz2
import json
import subprocess
import sys
from base64 import b64decode

import pytest

import boardwidgets as bw
from boardwidgets.board.takeover import opening
from tests.board.exports import Page, contents, unpacked
from tests.sites import write


@pytest.fixture(scope="module")
def match():
    return bw.play(bw.Wolves(players=3), "random", seed=918273645)


@pytest.fixture(scope="module")
def stretch(match):
    return contents(bw.Board(match, steps=(10, 12)).to_html(playable=True))


@pytest.mark.parametrize("seat", range(3))
def test_any_seat_of_a_stretch_keeps_the_hand_on_show(match, stretch, seat):
    real, start = match.states[10], Page(stretch["play"], step=10, seat=seat).match().states[0]
    assert start.hands[seat] == real.hands[seat]
    assert start.deck != real.deck


def test_any_seat_of_a_stretch_keeps_its_bonus_cards():
    state = bw.Castles(players=3).start(1)
    game = contents(bw.Board(state, steps=(0, 0)).to_html(playable=True))["game"]
    for seat in range(3):
        assert opening(game, 0, 0, seat).states[0].bonus[seat] == state.bonus[seat]


@pytest.mark.parametrize("seat", [1, None])
def test_a_saved_game_goes_on_where_it_was_left(stretch, seat):
    page = Page(stretch["play"], step=10, seat=seat)
    assert page.record is None
    page.move()
    page.move()
    page.click("undo")
    again = Page(stretch["play"], step=10, seat=seat, record=page.record)
    assert again.match() == page.match()
    assert (again.values["step"], again.values["viewer"]) == (page.values["step"], seat)
    again.move()
    assert len(unpacked(again.record)["moves"]) > len(page.match().moves)


def test_other_rules_give_a_board_another_id():
    def id_of(game):
        return contents(bw.Board(game.start(1)).to_html(playable=True))["play"]["id"]

    assert (
        id_of(bw.Wolves(2)) == id_of(bw.Wolves(2)) != id_of(bw.Wolves(2, only_house_stands=False))
    )


PLAY_ALONE = """
import importlib, json, sys
sys.path.insert(0, ".")
main, game = json.load(sys.stdin)
start = {"line": 0, "step": 0, "seat": 1, "bot": "greedy", "overlay": "last"}
takeover = importlib.import_module(main).Takeover(game, print)
takeover.receive(json.dumps({"number": 1, "start": start}))
"""


@pytest.mark.parametrize(("game", "other"), [(bw.Wolves, "castles"), (bw.Castles, "wolves")])
def test_the_engine_runs_on_the_standard_library_without_the_other_game(game, other, tmp_path):
    play = contents(bw.Board(game(players=2).start(1)).to_html(playable=True))["play"]
    engine = json.loads(bz2.decompress(b64decode(play["engine"])))
    assert not [path for path in engine["files"] if other in path or "learner" in path]
    write(tmp_path, engine["files"])
    command = [sys.executable, "-I", "-S", "-c", PLAY_ALONE]
    given = json.dumps([engine["main"], play["game"]])
    replies = subprocess.check_output(command, input=given, cwd=tmp_path, text=True).splitlines()
    status = [json.loads(reply)["changes"].get("_status") for reply in replies][-1]
    assert status["choices"] and not status["error"]
