"""A review on a board."""

import pytest

import boardwidgets as bw
from boardwidgets.board.export import excerpt
from examples.games.nim import Nim
from tests.matches.puzzle_positions import played

from .wire import click, offered, present

# Whoever leaves a multiple of 4 wins. Seat 0 misses that with 10 stones and with 6.
MOVES = [1, 3, 1, 1, 1, 3]


def finished_board():
    board = bw.Board(Nim(stones=10), ["human", "human"])
    for move in MOVES:
        board.play(move)
    return board


def labels(status):
    return [button["label"] for button in status["coaching"]["buttons"]]


def test_a_review_leads_through_tries_and_better_moves():
    board = bw.Board(bw.review(finished_board().match, progress=False))
    presenter = board._presenter
    status = presenter.values["_status"]
    assert (board.step, board.viewer) == (0, 0)
    assert [mark["step"] for mark in status["coaching"]["marks"]] == [0, 2]
    assert offered(status) == {"1", "2", "3"}

    status = click(presenter, "move", "3")
    assert (status["coaching"]["right"], status["choices"]) == (False, None)
    with pytest.raises(ValueError, match="only at a mistake"):
        board.play(1)
    click(presenter, "coach", "again")
    assert click(presenter, "move", "2")["coaching"]["right"] is True

    assert labels(click(presenter, "coach", "next")) == ["Show me", "Why?", "First"]
    assert (board.step, list(board.match.moves)) == (2, MOVES)
    assert click(presenter, "coach", "show")["coaching"]["verdict"] == "A better move."
    assert [list(line.moves) for line in board.match.variations] == [MOVES, [3], [2], [1, 3, 2]]


def test_a_finished_game_offers_a_review_with_progress_and_no_bot_replies():
    board = bw.Board(Nim(stones=6), ["human", bw.solve(Nim(stones=6), progress=False).bot])
    presenter, told = board._presenter, []
    board.play(1)
    assert presenter.values["_status"]["offer"] is None
    board.play(1)
    game = board.match
    board.observe(lambda change: told.append(change.new["coaching"]), "_status")

    status = click(presenter, "coach", "review")
    progress = [said["task"] for said in told if said and "%" in said["task"][-1]]
    assert (progress[0], progress[-1]) == ("Reviewing… 0%", "Reviewing… 100%")
    assert (board.step, labels(status)) == (0, ["Show me", "Why?", "Done"])
    status = click(presenter, "move", "2")
    assert (board.match.moves, status["bot"], status["coaching"]["right"]) == ((2,), None, True)

    status = click(presenter, "coach", "done")
    assert (board.match.moves, board.state.is_over) == (game.moves, True)
    assert (status["coaching"], status["offer"]["name"]) == (None, "review")


def test_the_view_stays_with_the_reviewed_seat_on_a_shared_screen():
    board = finished_board()
    presenter = board._presenter
    board.viewer = 0
    click(presenter, "coach", "review")
    click(presenter, "move", "2")
    assert (board.state.player, board.viewer) == (1, 0)


def test_nothing_is_offered_without_a_reviewer():
    presenter = present(finished_board().match, step=-1)
    assert presenter.values["_status"]["offer"] is None
    assert click(presenter, "coach", "review")["error"]


@pytest.mark.parametrize("options", [{"viewer": 1}, {"seats": "human"}, {"steps": (0, 1)}])
def test_options_that_do_not_suit_a_review_are_refused(options):
    with pytest.raises(ValueError, match="A review"):
        bw.Board(bw.review(finished_board().match, progress=False), **options)


def test_a_mistake_is_told_in_the_games_words_and_exported_only_for_its_seat():
    match = played(bw.Wolves().start(1), ["discard white 11"]).comment("Hm.", 0)
    review = bw.review(match, progress=False, playouts=12)
    presenter = bw.Board(review, names=["Ada", "Bo", "Cy"])._presenter
    said = presenter.values["_status"]["coaching"]
    assert said["task"] == "Mistake 1 of 1: Ada discards the white 11. Try another move."

    game, better = excerpt(presenter).place.match.variations
    (mistake,) = review.mistakes
    assert game.comments == {0: f"Hm. Mistake 1 of 1: the next move. Forecast: {said['words']}"}
    assert mistake.cost in said["words"]
    assert (str(better.moves[0]), better.comments[1]) == (mistake.better, "A better move.")
    # The better move names a card of Ada's hand.
    (only,) = excerpt(presenter, viewer=1).place.match.variations
    assert only.comments == {0: "Hm."}
