"""What a board really sends must not depend on anything that its viewer cannot see."""

import json
from random import Random

import pytest

import boardwidgets as bw
from tests.view import wire

SEED = 918273645546
GAMES = pytest.mark.parametrize(
    "game", [bw.Castles(players=3), bw.Wolves(players=3)], ids=["castles", "wolves"]
)


def sent(board):
    """All that the browser and a saved notebook get, less the widget's own random ids."""
    state = {name: value for name, value in board.get_state().items() if name != "layout"}
    del state["_anywidget_id"]
    shown = board._repr_mimebundle_()[0]
    del shown["application/vnd.jupyter.widget-view+json"]
    return json.dumps([wire.unpacked(state), shown])


@GAMES
def test_positions_that_differ_only_in_secrets_are_sent_alike(game):
    match = bw.play(game, "greedy", seed=SEED)
    for step in range(1, len(match.moves), len(match.moves) // 5):
        state, viewer = match.states[step], step % 3
        other = state.redeal(viewer, Random(step))
        assert sent(bw.Board(state, viewer=viewer)) == sent(bw.Board(other, viewer=viewer))
    # The comparison can fail: a viewer who sees all is sent the difference.
    state = match.states[1]
    assert sent(bw.Board(state)) != sent(bw.Board(state.redeal(0, Random(1))))


@GAMES
def test_no_frame_of_a_replay_depends_on_a_secret(game):
    match = bw.play(game, "greedy", seed=SEED)
    frames = wire.frames(bw.Board(match, viewer=1).get_state())
    rng = Random(0)
    # The end turns the bonus cards face up.
    for frame, state in zip(frames[:-1], match.states, strict=False):
        (blind,) = wire.frames(wire.present(state.redeal(1, rng), viewer=1).values)
        assert {**frame, "sentence": "", "fresh": [[]] * 3} == blind


@GAMES
def test_a_rivals_secret_choice_is_sent_alike_whatever_it_was(game):
    match = bw.play(game, "greedy", seed=SEED)
    secret = "discard" if isinstance(game, bw.Castles) else "pass"
    step = next(i for i, move in enumerate(match.moves) if str(move).startswith(secret))
    state = match.states[step]
    viewer = (state.player + 2) % 3

    def after(move, viewer):
        board = bw.Board(state, viewer=viewer)
        board.play(move)
        return sent(board)

    first, second = state.legal_moves()[:2]
    assert after(first, viewer) == after(second, viewer)
    assert after(first, state.player) != after(second, state.player)


@GAMES
def test_no_message_of_a_whole_game_holds_the_seed_or_a_bots_moves(game):
    board = bw.Board(game, ["greedy", "human", "greedy"], seed=SEED)
    messages = [board.get_state()]
    board._send = lambda message, buffers=None: messages.append(message["state"])
    rng = Random(1)
    while not board.state.is_over:
        board.set_state(
            wire.request(board.get_state(), "move", str(bw.bots.Greedy()(board.state, rng)))
        )
    for step, state in enumerate(board.match.states[:30]):
        board.step = step
        assert (board.get_state()["_status"]["choices"] is not None) == (state.player == 1)
    text = json.dumps([wire.unpacked(message) for message in messages]) + sent(board)
    assert len(messages) > 30
    assert str(SEED) not in text
    assert not any(str(state.luck) in text for state in board.match.states)


def test_changing_the_viewer_drops_what_the_last_one_saw():
    match = bw.play(bw.Wolves(players=3), "greedy", seed=SEED)
    board = bw.Board(match, step=20)
    board.viewer = 2
    fresh = bw.Board(match, step=20, viewer=2)
    ours, theirs = wire.unpacked(board.get_state()), wire.unpacked(fresh.get_state())
    assert ours["_frames"]["parts"] == theirs["_frames"]["parts"]
    assert not any(ours["_recent"]["parts"].values())
    assert ours["_status"]["choices"] == theirs["_status"]["choices"]
