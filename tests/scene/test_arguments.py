import inspect
import re
from dataclasses import dataclass

import numpy as np
import pytest

from boardwidgets import Game
from boardwidgets.scene import Card, Circle, Grid, Group, Path, Polygon, Rect, Row, Text

TRIANGLE = [(0, 0), (9, 0), (0, 9)]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Polygon(TRIANGLE, move=3), "Group(Polygon(...), move=3)"),
        (lambda: Circle(0, 0, 5, piece="sun"), "Group(Circle(...), piece='sun')"),
        (lambda: Text(0, 0, "x", opacity=0.5), "Group(Text(...), opacity=0.5)"),
        (lambda: Grid([[1]], title="board"), "Group(Grid(...), title='board')"),
        (lambda: Card(1, color="red"), "Card takes no color. A colour is given as fill."),
        (lambda: Text("x", 10, 10), "Text's x is a number, not 'x'. Write Text(x, y, text)"),
        (lambda: Text("x"), "Write Text(x, y, text)"),
        (lambda: Text(0, 0, "x", 20), "Give all else by name"),
        (lambda: Rect(0, 0, 9, 9, "red"), "Rect's radius is a number, not 'red'"),
        (lambda: Circle((0, 0), 5), "Write Circle(x, y, radius)"),
        (lambda: Card(10, 10, "A"), "Write Card(label, x, y)"),
        (lambda: Group(0, 0, [Card()]), "Write Group(shapes, x, y)"),
        (lambda: Row(Card(1), Card(2)), "Write Row(items, x, y)"),
        (lambda: Polygon(*TRIANGLE), "Write Polygon(points, closed)"),
        (lambda: Polygon([0, 0, 9, 9]), "one list of (x, y) points"),
        (lambda: Polygon(TRIANGLE, "red"), "closed is True or False"),
        (lambda: Path("M0 0", "red"), "and then a Box"),
    ],
)
def test_a_wrong_call_says_what_to_write(call, words):
    with pytest.raises(TypeError, match=re.escape(words)):
        call()


def test_numbers_of_any_kind_and_the_signature_are_kept():
    assert Rect(np.int64(1), np.float32(2), 3, 4, None).svg() == Rect(1, 2, 3, 4).svg()
    assert Polygon(np.array(TRIANGLE)).svg() == Polygon(TRIANGLE).svg()
    assert list(inspect.signature(Text).parameters)[:3] == ["x", "y", "text"]


def test_an_error_in_the_users_function_is_left_alone():
    with pytest.raises(TypeError, match="lambda"):
        Grid([[1]], fill=lambda cell: "red")


@dataclass(frozen=True)
class Walled(Game):
    walls: tuple = ()


def test_a_rule_that_holds_shapes_still_loads():
    game = Walled(walls=(Rect(0, 0, 9, 1), Polygon(tuple(TRIANGLE))))
    assert Walled.from_rules(game.to_rules()) == game
