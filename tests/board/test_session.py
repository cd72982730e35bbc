"""Who may see and do what, as a session changes."""

from dataclasses import replace

import pytest

import boardwidgets as bw
from boardwidgets.board.presenter import Presenter
from boardwidgets.board.session import open_session
from boardwidgets.matches import records
from boardwidgets.matches.records import from_record, to_record
from tests.board import wire
from tests.board.small import Heap, HeapState, short_wolves, take_one


@pytest.fixture
def shared():
    """Two people at one screen. In these games each of the first turns is one move."""
    return wire.present(bw.Wolves(players=2), "human", seed=7)


def move(presenter, choice=0):
    presenter.receive(wire.uncover(presenter.values))
    status = wire.click(presenter, "move", str(presenter.place.state.legal_moves()[choice]))
    # A page passes the screen on once it has shown the move.
    if status["next_viewer"] is not None:
        presenter.receive({"viewer": status["next_viewer"]})
    return presenter.values["_status"]


def finished(seats):
    presenter = wire.present(short_wolves(2), seats, seed=7)
    while not presenter.place.state.is_over:
        move(presenter)
    return presenter


def test_two_presenters_share_a_session_and_no_hand():
    session = open_session(bw.Wolves(players=2), "human", seed=7)
    first, second = Presenter(session, viewer=0), Presenter(session, viewer=1)
    assert second.values["_status"]["choices"] is None
    move(first)
    assert (second.values["step"], second.viewer, first.viewer) == (1, 1, 0)
    assert (first.values["_status"]["choices"], second.place.state.player) == (None, 1)
    first.receive({"step": 0})
    assert second.values["step"] == 1
    assert move(second)["error"] == ""
    assert wire.frames(first.values)[-1]["panels"] != wire.frames(second.values)[-1]["panels"]


@pytest.mark.parametrize("way_back", ["main line", "delete"])
def test_leaving_a_variation_passes_the_screen(shared, way_back):
    move(shared)
    shared.receive({"step": 0})
    move(shared, 1)
    shared.receive(wire.uncover(shared.values))
    assert shared.viewer == 1
    if way_back == "delete":
        wire.click(shared, "delete")
    else:
        shared.receive({"_line": 0, "step": 0})
    assert (shared.place.state.player, shared.viewer) == (0, 0)
    assert wire.is_covered(shared.values)
    assert move(shared, 2)["error"] == ""


def test_the_cover_comes_back_for_someone_who_lifted_it_before(shared):
    for _ in range(3):
        move(shared)
    shared.receive({"step": 2})
    wire.click(shared, "undo")
    assert (shared.viewer, wire.is_covered(shared.values)) == (0, True)


def test_no_move_is_offered_or_taken_under_the_cover(shared):
    assert shared.values["_status"]["choices"] is None
    assert (
        "not your" in wire.click(shared, "move", str(shared.place.state.legal_moves()[0]))["error"]
    )


def test_undo_and_comments_work_while_the_page_is_behind():
    presenter = wire.present(Heap(), ["human", take_one], seed=1)
    undo, comment = (wire.request(presenter.values, kind, "Hm.") for kind in ("undo", "comment"))
    presenter.play("take 2")
    presenter.receive(comment)
    assert (presenter.place.match.comments, presenter.values["step"]) == ({0: "Hm."}, 2)
    presenter.receive(undo)
    assert (presenter.place.match.comments, presenter.values["_status"]["error"]) == ({}, "")


def test_a_late_click_deletes_no_other_line():
    presenter = wire.present(bw.play(Heap(), take_one, seed=1).play("take 2", 0))
    late = wire.request(presenter.values, "delete")
    presenter.play("take 3")
    presenter.receive(late)
    assert len(presenter.place.match.variations) == 3


@pytest.mark.parametrize("seats", [["human", "greedy"], "human"])
@pytest.mark.parametrize("viewer", [0, 1, None])
def test_a_look_round_a_finished_game_ends_with_an_undo(seats, viewer):
    presenter = finished(seats)
    presenter.receive({"viewer": viewer})
    assert (presenter.viewer, wire.is_covered(presenter.values)) == (viewer, False)
    wire.click(presenter, "undo")
    assert presenter.viewer == presenter.place.state.player
    assert move(presenter)["error"] == ""


def test_showing_a_finished_game_changes_nothing():
    match = finished(["human", "greedy"]).place.match
    other = next(m for m in match.states[6].legal_moves() if m != match.moves[6])
    record = from_record(to_record(match.play(other, 6)))
    presenter = wire.present(record)
    assert (presenter.place.match, presenter.values["_status"]["bot"]) == (record, "stopped")
    wire.click(presenter, "resume")
    assert presenter.place.state.player == 0


@pytest.mark.parametrize(("bot", "moves"), [("search", 2), ("search(playouts=10000)", 1)])
def test_only_a_quick_bot_of_a_record_moves_before_the_board_shows(bot, moves):
    match = wire.present(Heap(), "human", seed=1).place.match.play("take 1")
    assert len(wire.present(replace(match, seats=("human", bot))).place.match.moves) == moves


def saved(presenter):
    return from_record(to_record(presenter.place.match), Heap)


def begun(*moves):
    presenter = wire.present(Heap(), ["human", take_one], seed=1)
    for each in moves:
        presenter.play(each)
    return saved(presenter)


@pytest.mark.parametrize(
    ("moves", "seats", "credited"),
    [
        ([], None, ("human", "search(playouts=16)")),
        (["take 1"], None, ("human", "take_one+search(playouts=16)")),
        (["take 1"], ["human", take_one], ("human", "take_one")),
        (["take 1"], ["random", "human"], ("human+random", "take_one+human")),
    ],
)
def test_a_seat_is_credited_to_all_who_moved_for_it(moves, seats, credited):
    presenter = wire.present(begun(*moves), seats)
    while not presenter.place.state.is_over:
        presenter.play("take 1")
    assert saved(presenter).seats == credited


def test_a_game_with_a_stand_in_goes_on_after_a_second_save():
    presenter = wire.present(begun("take 1"))
    presenter.play("take 1")
    again = wire.present(saved(presenter))
    again.play("take 1")
    assert again.place.match.seats == ("human", "take_one+search(playouts=16)")
    assert len(again.place.match.moves) == 6


def test_who_tries_another_move_is_credited_only_if_that_becomes_the_game():
    presenter = wire.present(bw.play(Heap(), take_one, seed=1), ["human", "random"], step=0)
    presenter.play("take 3")
    assert saved(presenter).seats == ("take_one", "take_one")
    assert saved(presenter).follow(0).delete().seats == ("take_one+human", "take_one+random")


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_LINES", 3), ("MAX_MOVES", 12), ("MAX_BYTES", 900)]
)
def test_a_board_takes_no_move_that_it_could_not_save(monkeypatch, limit, value):
    monkeypatch.setattr(records, limit, value)
    presenter = wire.present(bw.play(Heap(), take_one, seed=1))
    for step in range(8):
        presenter.receive({"_line": 0, "step": step})
        before = presenter.place.match
        if error := wire.click(presenter, "move", "take 2")["error"]:
            break
    assert "could not be saved" in error
    assert step > 0
    assert presenter.place.match == before
    records.to_text(before)


def test_a_board_takes_no_comment_that_it_could_not_save():
    presenter = wire.present(bw.play(Heap(), take_one, seed=1))
    assert "could not be saved" in wire.click(presenter, "comment", "x" * 5_000_000)["error"]
    assert presenter.place.match.comments == {}


def test_a_finished_variation_uncovers_nothing_while_the_game_is_on():
    presenter = wire.present(short_wolves(2), "human", seed=7)
    move(presenter)
    presenter.receive({"step": 0})
    move(presenter, 1)
    while not presenter.place.state.is_over:
        move(presenter)
    for step in (1, 0):
        presenter.receive({"step": step})
        assert presenter.values["_outline"]["cover"]
    assert (presenter.viewer, wire.is_covered(presenter.values)) == (0, True)


def test_a_move_that_is_tried_after_the_end_does_not_cover_the_finished_game():
    presenter = finished("human")
    presenter.receive({"step": 0})
    move(presenter, 1)
    assert wire.is_covered(presenter.values)
    presenter.receive({"_line": 0, "step": 0})
    assert not wire.is_covered(presenter.values)


def test_a_game_that_hides_something_only_in_its_drawing_is_covered():
    class Hiding(HeapState):
        def draw(self, viewer):
            return bw.scene.Text(0, 0, str(self.left) if viewer in (None, 0) else "?")

    assert wire.is_covered(wire.present(Hiding(Heap(), 9, (0, 0)), "human").values)
    assert not wire.is_covered(wire.present(Heap(), "human").values)
