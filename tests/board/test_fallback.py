"""What a board's output holds besides the widget."""

import sys

import pytest

import boardwidgets as bw
from boardwidgets.board import widget
from tests.board.small import Heap

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def board():
    return bw.Board(bw.Wolves(players=2), seed=1)


def test_where_only_text_shows_it_says_what_to_do(board):
    name, advice = board._repr_mimebundle_()[0]["text/plain"].splitlines()
    assert name == "<Board of Wolves at step 0 of 0>"
    assert "reload the page" in advice


@pytest.mark.parametrize("viewer", [0, None])
@pytest.mark.parametrize("seats", ["human", ["human", "greedy"]])
def test_the_picture_shows_no_hand_since_the_viewer_may_change(seats, viewer):
    def picture(seed, *moves):
        board = bw.Board(bw.Wolves(players=2), seats, seed, viewer=viewer)
        for move in moves:
            board.play(board.state.legal_moves()[move])
        return board._repr_mimebundle_()[0]["image/png"]

    assert picture(7) == picture(8) != picture(8, 0)


def test_without_resvg_the_picture_is_svg(monkeypatch):
    board = bw.Board(Heap(), seed=1)
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    shown = board._repr_mimebundle_()[0]
    assert shown.keys() == {WIDGET, "image/svg+xml", "text/plain"}
    assert shown["image/svg+xml"] == board.to_svg()
    with pytest.raises(ImportError, match="use to_svg"):
        board.to_png()


def test_the_widget_shows_even_if_no_picture_can_be_made(board, monkeypatch):
    monkeypatch.setattr(widget, "public_still", lambda *_, **__: 1 / 0)
    assert board._repr_mimebundle_()[0].keys() == {WIDGET, "text/plain"}


@pytest.mark.parametrize(("notebook", "lines"), [(None, 0), ("lesson.ipynb", 1)])
def test_the_line_is_an_output_only_in_a_notebook_that_is_open(board, monkeypatch, notebook, lines):
    outputs = []
    monkeypatch.setattr(widget, "publish", lambda data, _: outputs.append(data))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    if notebook:
        monkeypatch.setenv("JPY_SESSION_NAME", notebook)
    board._repr_mimebundle_()
    assert len(outputs) == lines
