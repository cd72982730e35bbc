import json

import pytest

import boardwidgets as bw
from boardwidgets.matches.records import from_record
from tests.board import wire
from tests.board.small import Heap, take_one


@pytest.fixture
def seated():
    return wire.present(Heap(), ["human", take_one], seed=4)


@pytest.fixture
def replay():
    return wire.present(bw.play(Heap(stones=5), take_one, seed=4))


def moves(presenter):
    return list(presenter.place.match.moves)


def test_bots_move_until_a_human_is_to():
    presenter = wire.present(Heap(players=3), [take_one, take_one, "human"], seed=4)
    assert (presenter.values["step"], presenter.values["viewer"]) == (2, 2)
    wire.click(presenter, "move", "take 3")
    assert moves(presenter) == ["take 1", "take 1", "take 3", "take 1", "take 1"]


def test_a_board_of_bots_plays_the_game_that_play_does():
    game = bw.Wolves(players=2)
    presenter = wire.present(game, ["greedy", "random"], seed=9)
    assert presenter.place.match == bw.play(game, ["greedy", "random"], seed=9)


def test_the_move_is_shown_before_the_bot_thinks(seated):
    sent = []
    seated.on_change = lambda changes: sent.append(
        (seated.values["step"], seated.values["_status"]["bot"])
    )
    seated.play("take 2")
    assert sent == [(1, "thinking"), (2, None)]


def test_a_click_on_an_earlier_position_is_dropped(seated):
    late = wire.request(seated.values, "move", "take 3")
    seated.play("take 1")
    seated.receive(late)
    assert moves(seated) == ["take 1", "take 1"]
    assert "earlier position" in seated.values["_status"]["error"]


def test_an_event_acts_once_even_on_the_same_position(seated):
    click = wire.request(seated.values, "move", "take 3")
    seated.receive(click)
    seated.receive({"step": 0, **click})
    assert seated.values["step"] == 0


def test_an_illegal_move_changes_nothing(seated):
    assert "take 4" in wire.click(seated, "move", "take 4")["error"]
    assert moves(seated) == []
    assert not seated.values["_status"]["undo"]


def test_the_page_cannot_move_for_a_bot(seated):
    seated.play("take 1")
    seated.receive({"step": 1})
    assert seated.values["_status"]["choices"] is None
    assert wire.click(seated, "move", "take 3")["error"] == "It is not your move."


def test_the_same_move_again_follows_the_replies_already_made(seated):
    seated.play("take 2")
    seated.receive({"step": 0})
    seated.play("take 2")
    assert (seated.values["step"], len(seated.place.match.variations)) == (2, 1)


def test_undo_takes_back_a_move_with_its_replies(seated):
    seated.play("take 2")
    seated.play("take 3")
    assert wire.click(seated, "undo")["redo"]
    assert (moves(seated), seated.values["step"]) == (["take 2", "take 1"], 2)
    wire.click(seated, "redo")
    assert moves(seated) == ["take 2", "take 1", "take 3", "take 1"]


def test_a_variation_is_made_commented_promoted_and_deleted(replay):
    replay.receive({"step": 2})
    wire.click(replay, "move", "take 3")
    wire.click(replay, "comment", "Bold.")
    match = replay.place.match
    assert [len(line.moves) for line in match.variations] == [5, 3]
    assert match.comments == {3: "Bold."}
    wire.click(replay, "promote")
    assert [len(line.moves) for line in replay.place.match.variations] == [3, 5]
    replay.receive({"_line": 1, "step": 4})
    wire.click(replay, "delete")
    assert (moves(replay), replay.values["step"]) == (["take 1", "take 1", "take 3"], 2)
    wire.click(replay, "undo")
    assert (len(moves(replay)), replay.values["step"]) == (5, 4)


def test_a_hint_is_the_bots_move_and_is_not_made(seated):
    assert wire.click(seated, "hint")["hint"] == "take 3"
    assert moves(seated) == []
    assert "hint" not in wire.click(seated, "move", "take 1")


def test_a_failing_bot_loses_no_move_and_can_try_again():
    answers = iter([None, "take 2"])
    presenter = wire.present(Heap(), ["human", lambda *_: next(answers).lower()], seed=987654321)
    offer = wire.click(presenter, "move", "take 3")
    assert (moves(presenter), offer["bot"]) == (["take 3"], "stopped")
    assert "Seat 1" in offer["error"] and "AttributeError" in offer["error"]
    assert "987654321" in str(presenter.error) and "987654321" not in offer["error"]
    assert wire.click(presenter, "resume")["error"] == ""
    assert moves(presenter) == ["take 3", "take 2"]


def test_the_record_leaves_on_request_and_resumes_with_its_seats():
    presenter = wire.present(bw.Wolves(players=2), ["random", "human"], seed=987654321)
    presenter.play(presenter.place.state.legal_moves()[0])
    record = json.loads(wire.click(presenter, "download")["download"]["text"])
    assert "download" not in wire.click(presenter, "saved")
    resumed = wire.present(from_record(record))
    assert resumed.place.match == presenter.place.match
    assert (resumed.values["step"], resumed.viewer) == (presenter.values["step"], 1)
    resumed.play(resumed.place.state.legal_moves()[0])
    assert resumed.place.state.player == 1


def test_a_record_with_a_bot_of_ones_own_says_who_stands_in(seated):
    resumed = wire.present(seated.place.match)
    assert "'take_one'" in resumed.values["_status"]["error"]
    assert wire.present(seated.place.match, ["human", take_one]).values["_status"]["error"] == ""


def test_the_viewer_follows_the_human_to_move():
    presenter = wire.present(bw.Wolves(players=2), "human", seed=2)
    presenter.receive({"selection": "a card"})
    assert (presenter.viewer, presenter.values["_outline"]["cover"]) == (0, True)
    while presenter.place.state.player == 0:
        presenter.play(presenter.place.state.legal_moves()[0])
    assert (presenter.values["viewer"], presenter.values["selection"]) == (1, None)


def test_a_game_without_secrets_needs_no_cover():
    assert not wire.present(Heap(), "human").values["_outline"]["cover"]


def test_a_step_out_of_range_from_the_page_is_corrected(replay):
    sent = []
    replay.on_change = sent.append
    replay.receive({"step": 99})
    assert sent[0]["step"] == 5


def test_a_click_is_answered_before_the_frames_are_packed_again():
    match = bw.play(bw.Castles(players=2), seed=1)
    presenter = wire.present(match.states[0])
    sent = []
    presenter.on_change = sent.append
    for move in match.moves:
        wire.click(presenter, "move", str(move))
    packed = [changes for changes in sent if "_frames" in changes]
    assert packed
    assert not any("step" in changes for changes in packed)
    assert wire.frames(presenter.values) == wire.frames(wire.present(match).values)
