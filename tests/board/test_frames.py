import json
import re
from dataclasses import dataclass

import pytest

import boardwidgets as bw
from boardwidgets.board.export import script, style
from boardwidgets.tabletop import Tabletop
from tests.board import wire
from tests.board.small import DrawnHeap, Heap, HeapState, take_one


class Countdown(Tabletop):
    def turn(self, table, me):
        me.choose("say", ["tick", "tock"])
        if table.turn == 3 * self.players - 1:
            table.end()

    def is_last_round(self, table):
        return table.turn >= 2 * self.players


GAMES = [bw.Castles(players=3), bw.Wolves(players=3), Heap(), DrawnHeap()]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: type(game).__name__)
def test_each_frame_holds_what_its_state_draws_and_scores(game):
    match = bw.play(game, "greedy", seed=3)
    frames = wire.frames(wire.present(match).values)
    assert len(frames) == len(match.states)
    for frame, state in zip(frames, match.states, strict=True):
        assert frame["panels"] == wire.drawings(state)
        assert frame["scores"] == list(state.scores())
        assert [sum(line["points"] for line in lines) for lines in frame["ledgers"]] == frame[
            "scores"
        ]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: type(game).__name__)
def test_the_page_is_statused_exactly_the_legal_moves(game):
    match = bw.play(game, "random", seed=5)
    presenter = wire.present(match)
    for step, state in enumerate(match.states[:-1]):
        presenter.receive({"step": step})
        assert wire.offered(presenter.values["_status"]) == set(map(str, state.legal_moves()))


def test_a_fragment_is_sent_once():
    values = wire.unpacked(wire.present(bw.play(bw.Castles(players=2), seed=1)).values)
    entries = [json.dumps(entry) for entry in values["_frames"]["parts"]["groups"]]
    assert len(set(entries)) == len(entries) > 100


def test_new_frames_travel_apart_from_the_old():
    match = bw.play(bw.Castles(players=2), seed=1)
    presenter = wire.present(match, step=40)
    sent = []
    presenter.on_change = sent.append
    presenter.play(next(m for m in match.states[40].legal_moves() if m != match.moves[40]))
    assert not any("_frames" in changes for changes in sent)
    assert len(presenter.values["_recent"]["frames"]) == 1


def test_a_game_played_live_shows_what_its_replay_shows():
    match = bw.play(bw.Castles(players=2), seed=1)
    presenter = wire.present(match.states[0])
    for move in match.moves:
        presenter.play(move)
    assert wire.frames(presenter.values) == wire.frames(wire.present(match).values)


def test_sentences_use_the_seats_names():
    match = bw.play(Heap(stones=3), take_one, seed=0, names=["Seat 1", r"三隻\1"])
    frames = wire.frames(wire.present(match).values)
    assert [frame["sentence"] for frame in frames[1:3]] == ["Seat 1: take 1.", r"三隻\1: take 1."]
    assert frames[-1]["ending"] == {"result": "Seat 1 wins.", "winners": [0]}


def test_a_stretch_sends_nothing_outside_it():
    match = bw.play(Heap(), take_one, seed=0).comment("early", 1).comment("here", 3).comment("late")
    match = match.play("take 2", step=1).follow(0).play("take 3", step=3).follow(0)
    values = wire.present(match, steps=(2, 4)).values
    assert values["step"] == 2
    assert [frame["scores"] for frame in wire.frames(values)] == [[1, 1], [2, 1], [2, 2]]
    assert [frame["scores"] for frame in wire.frames(values, 1)] == [[1, 1], [2, 1], [2, 4]]
    assert len(wire.unpacked(values)["_frames"]["frames"]) == 4
    assert list(values["_outline"]["comments"].values()) == ["here"]


@dataclass(frozen=True)
class Smudged(Heap):
    def setup(self, chance):
        return SmudgedState(self, self.stones, (0, 0))


class SmudgedState(HeapState):
    def draw(self, viewer):
        return bw.scene.Text(0, 0, 1 / (self.left - 7))


def test_a_move_stands_even_if_its_position_cannot_be_drawn():
    presenter = wire.present(Smudged().start(1))
    offer = wire.click(presenter, "move", "take 2")
    assert presenter.place.match.moves == ("take 2",)
    assert "ZeroDivisionError" in offer["error"]
    assert isinstance(presenter.error.__cause__, ZeroDivisionError)
    with pytest.raises(bw.PlayError, match="draw"):
        wire.present(presenter.place.match)


def test_the_script_is_small_and_the_style_touches_only_boards():
    assert len(script().encode()) <= 120_000
    rules = [rule.split("{")[-2] for rule in style().split("}") if "{" in rule]
    assert len(rules) > 50
    selectors = [rule for rule in rules if not re.fullmatch(r"((\d+%|to),?)+", rule)]  # Keyframes
    assert [rule for rule in selectors if ".bw-" not in rule or ":has(" in rule] == []


def last_round(game):
    """The states of a match, each with whether its frame announces the last round."""
    match = bw.play(game, "random", seed=2)
    frames = wire.frames(wire.present(match).values)
    return [(s, f.get("last_round", False)) for s, f in zip(match.states, frames, strict=True)]


@pytest.mark.parametrize("game", [bw.Wolves(players=3), Countdown(players=3)], ids=repr)
def test_the_last_round_is_the_last_turn_of_each_seat(game):
    *playing, (end, after_the_end) = last_round(game)
    turns = sorted({state.turn for state, _ in playing})
    assert sorted({state.turn for state, is_last in playing if is_last}) == turns[-3:]
    assert end.is_over and not after_the_end
