"""The key to the symbols on the table."""

from boardwidgets.scene import Group, Rect, Shape

from ..model.pieces import COLOURS, Floor
from ..model.rules import Rules
from ..text.verdicts import listed
from .figures import emblem, figure
from .towers import added_floors, points_tag, sign, storey

_WIDTH, _FLOOR_HEIGHT = 48, 20


def key(game: Rules) -> list[tuple[Shape, str]]:
    emblems = [Group(emblem(c, "ink"), 14 * at, scale=0.65) for at, c in enumerate(COLOURS)]
    rows: list[tuple[Shape, str]] = [
        (_framed(emblems, -7, -8, 56, 16), f"{listed(COLOURS).capitalize()}."),
        (sign("green", 4, stands=True, tallest=False), "A green house that is 4 floors high."),
        (
            _framed([sign("green", 5, stands=True, tallest=True)], -22, -26, 44, 37),
            "The tallest of its colour.",
        ),
        (sign("green", 3, stands=False, tallest=False), "It would fall if the game ended now."),
        (added_floors(1, _WIDTH, _FLOOR_HEIGHT, False), "A floor that the top card adds."),
        (added_floors(1, _WIDTH, _FLOOR_HEIGHT, True), "The same, but only at the end."),
        (_figure(figure(4, 1)), "A wolf worth 4, in the colour of Seat 1, who sent it."),
        (_figure(figure(3)), "A pig worth 3."),
        (points_tag(4, 0), "Points, in the colour of the player who gets them."),
    ]
    if len(values := game.values(9)) > 1:
        floor = storey(Floor("red", 9, values[1]), _WIDTH, _FLOOR_HEIGHT)
        rows.append((floor, f"A 9 that was played as {values[1]}."))
    return rows


def _figure(drawn: Group) -> Group:
    return _framed([drawn], -15, -19, 30, 47)


def _framed(shapes: list[Group], x: float, y: float, width: float, height: float) -> Group:
    """Paths have no size of their own."""
    return Group([Rect(x, y, width, height, fill="none"), shapes])
