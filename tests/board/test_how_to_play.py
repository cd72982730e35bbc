"""A game's own text for the "?" page, and games that get it wrong."""

from dataclasses import make_dataclass

import pytest

import boardwidgets as bw
from boardwidgets.board.choices import help_sections


def game_with(fields=(), **members):
    members = {"__doc__": "Take turns.", **members}
    return make_dataclass("Mine", fields, bases=(bw.Game,), namespace=members, frozen=True)()


def texts(game):
    return [row["text"] for section in help_sections(game, ["Ada"]) for row in section["rows"]]


def test_a_blank_line_starts_a_paragraph_and_seats_get_their_names():
    game = game_with(how_to_play="Seat 0\n    starts.\n\nRoll.")
    assert texts(game) == ["Ada starts.", "Roll."]


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (lambda self: 1 / 0, "ZeroDivisionError"),
        (lambda self, language: "", "missing 1 required"),
        (lambda self: None, "It must give a text.* not None"),
        (lambda self: {"Goal": {"Win": "soon"}}, "It must give a text.* not {'Win'"),
        (lambda self: [(bw.scene.Circle(0, 0, 5, fill="rde"), "Red")], "Unknown colour 'rde'"),
    ],
)
def test_a_fault_is_named_in_a_warning_and_on_the_page(method, cause):
    with pytest.warns(UserWarning, match=f"Mine.how_to_play failed.*{cause}") as caught:
        shown = texts(game_with(how_to_play=method))
    assert shown == [str(caught[0].message)]
