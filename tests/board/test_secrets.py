"""What a board really sends must not depend on anything that its viewer cannot see."""

import json
from random import Random

import pytest

import boardwidgets as bw
from tests.board import wire
from tests.board.exports import contents
from tests.board.small import short_wolves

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


@pytest.mark.parametrize("line", [0, 1])
def test_a_variation_shows_no_card_to_a_viewer_who_did_not_play_it(line):
    match = bw.play(short_wolves(2), "greedy", seed=SEED)
    step = next(at for at, state in enumerate(match.states) if state.player == 1)
    others = [move for move in match.states[step].legal_moves() if move != match.moves[step]]

    def board(move, viewer):
        tried = match.play(move, step).comment(f"What of {move}?").follow(line)
        return bw.Board(tried, viewer=viewer, step=step + 1)

    assert sent(board(others[0], 0)) == sent(board(others[-1], 0))
    assert sent(board(others[0], None)) != sent(board(others[-1], None))
    plain = bw.Board(match, step=step + 1).to_html(viewer=0)
    assert board(others[0], None).to_html(viewer=0) == plain
    assert len(board(others[0], 0).match.variations) == 2


def test_a_viewer_sees_their_own_tries_and_a_line_that_becomes_the_game():
    state = short_wolves(2).start(SEED)
    board = bw.Board(state, viewer=0)
    for move in state.legal_moves()[:2]:
        board.step = 0
        board.play(move)

    def is_shown():
        return wire.frames(board.get_state())[-1]["panels"] == wire.drawings(
            board.state, 0, board._presenter.names
        )

    assert is_shown()
    board.play(board.state.legal_moves()[0])
    assert not is_shown()
    board.set_state(wire.request(board.get_state(), "promote"))
    assert is_shown()


def test_a_person_who_takes_a_seat_sees_only_the_variations_that_they_play():
    match = bw.play(short_wolves(2), "greedy", seed=SEED)
    other = next(move for move in match.states[0].legal_moves() if move != match.moves[0])
    board = bw.Board(match.play(other, 0).follow(0), ["human", "greedy"], step=0)
    assert wire.frames(board.get_state(), 1)[1]["sentence"] == "A hidden move."
    board.play(other)
    assert wire.frames(board.get_state())[-1]["panels"] == wire.drawings(
        board.state, 0, board._presenter.names
    )
    assert len(contents(board.to_html())["_outline"]["lines"]) == 2
    assert len(contents(board.to_html(viewer=1))["_outline"]["lines"]) == 1
