"""A board's output under a page builder."""

import pytest

import boardwidgets as bw


def output(board):
    return board._repr_mimebundle_()[0]


@pytest.mark.parametrize("name", ["BOARDWIDGETS_EXPORT", "QUARTO_FIG_FORMAT"])
def test_a_page_builder_gets_the_export_and_no_widget(monkeypatch, name):
    board = bw.Board(bw.play(bw.Wolves(players=2), "random", seed=1))
    monkeypatch.setenv(name, "0")
    assert "application/vnd.jupyter.widget-view+json" in output(board)
    monkeypatch.setenv(name, "1")
    assert set(output(board)) == {"text/html", "image/png", "text/plain"}
    assert board.to_html(snippet=True) in output(board)["text/html"]


def test_an_unfinished_game_is_playable(monkeypatch):
    monkeypatch.setenv("BOARDWIDGETS_EXPORT", "1")
    board = bw.Board(bw.Wolves(players=2), seed=1)
    assert board.to_html(snippet=True, playable=True) in output(board)["text/html"]


def test_a_game_that_cannot_travel_is_a_replay(monkeypatch):
    class Local(bw.Wolves):
        pass

    monkeypatch.setenv("BOARDWIDGETS_EXPORT", "1")
    board = bw.Board(Local(players=2), seed=1)
    with pytest.warns(UserWarning, match="cannot be played on the page.*Local"):
        assert board.to_html(snippet=True) in output(board)["text/html"]
