"""Code that changes a board while the board is changing."""

import threading

import ipywidgets
import pytest

import boardwidgets as bw
from tests.board import wire
from tests.board.small import Heap, take_one


@pytest.fixture
def live():
    return bw.Board(Heap(players=4, stones=30), ["human", *[take_one] * 3], seed=1)


@pytest.fixture
def replay():
    return bw.Board(bw.play(Heap(), take_one, seed=1))


def once_at(board, step, act):
    waiting = [act]
    board.observe(lambda change: change.new == step and waiting and waiting.pop()(), "step")


def broken(state, rng):
    raise KeyError("no idea")


@pytest.mark.parametrize("step", [1, 2, 3])
def test_bots_finish_their_replies_though_an_observer_steps_back(live, step):
    once_at(live, step, lambda: setattr(live, "step", 0))
    live.play("take 3")
    assert [state.left for state in live.match.states] == [30, 27, 26, 25, 24]
    assert (live.step, len(live.match.variations)) == (4, 1)


def test_an_observer_may_undo_while_bots_reply(live):
    once_at(live, 2, live.undo)
    live.play("take 3")
    assert (live.match.moves, live.step) == ((), 0)


def test_an_observer_may_move_for_a_bot(live):
    once_at(live, 2, lambda: live.play("take 2"))
    live.play("take 3")
    assert [state.left for state in live.match.states] == [30, 27, 26, 24, 23]


def test_a_link_ends_on_the_step_that_an_observer_set(replay):
    slider = ipywidgets.IntSlider()
    replay.observe(lambda _: setattr(replay, "step", 0), "match")
    ipywidgets.dlink((replay, "step"), (slider, "value"))
    replay.play("take 3")
    assert slider.value == replay.step == 0


def test_an_observer_may_step_away_and_back(replay):
    def look_back():
        replay.step = 0
        replay.step = 1

    once_at(replay, 1, look_back)
    replay.play("take 3")
    assert (replay.step, replay.state.left) == (1, 6)


@pytest.mark.parametrize("step", [4, -6])
def test_play_takes_a_step_that_is_still_held(replay, step):
    with replay.hold_trait_notifications():
        replay.step = step
        replay.play("take 2")
    assert replay.match.moves == (*["take 1"] * 4, "take 2")
    assert (replay.step, replay.state.left) == (5, 3)


def test_a_new_viewer_drops_an_old_selection_but_not_one_that_comes_with_it(replay):
    replay.selection = "old"
    with replay.hold_trait_notifications():
        replay.viewer, replay.selection = 1, "new"
    assert replay.selection == "new"
    replay.viewer = 0
    assert replay.selection is None


def test_a_viewer_that_was_set_lasts_and_a_humans_seat_follows_again():
    board = bw.Board(Heap(), "human", seed=1)
    board.viewer = None
    board.play("take 1")
    assert board.viewer is None
    board.viewer = 1
    board.play("take 1")
    assert board.viewer == 0


def test_undo_leaves_a_bots_failure_behind():
    board = bw.Board(Heap(), ["human", broken], seed=1)
    with pytest.raises(bw.PlayError):
        board.play("take 1")
    assert board.get_state()["_status"]["error"].endswith("raise board.error")
    board.undo()
    assert (board.step, board.error, board.get_state()["_status"]["error"]) == (0, None, "")


def test_only_a_widget_speaks_of_board_error():
    offer = wire.click(wire.present(Heap(), ["human", broken], seed=1), "move", "take 1")
    assert offer["error"].endswith("with KeyError. No move is lost.")


@pytest.mark.parametrize(
    ("call", "moves", "step"),
    [
        (lambda board: board.undo(), (), 0),
        (lambda board: board.play("take 2"), ("take 3", "take 1", "take 2", "take 1"), 4),
        (lambda board: setattr(board, "step", 0), ("take 3", "take 1"), 0),
    ],
    ids=["undo", "play", "step"],
)
def test_a_cell_waits_for_a_click_on_another_thread(call, moves, step):
    thinking, called = threading.Event(), threading.Event()

    def slow(state, rng):
        thinking.set()
        # Without a lock the cell's call would end first, and set this.
        called.wait(0.1)
        return "take 1"

    board = bw.Board(Heap(), ["human", slow], seed=1)
    click = wire.request(board.get_state(), "move", "take 3")
    subshell = threading.Thread(target=board.set_state, args=[click])
    subshell.start()
    thinking.wait()
    call(board)
    called.set()
    subshell.join()
    assert (board.match.moves, board.step) == (moves, step)
