"""Cards as they lie in a hand or on a pile, each from its top left corner."""

from functools import cache, lru_cache
from typing import NamedTuple

from boardwidgets.core import counted, signed
from boardwidgets.scene import Circle, Group, Path, Rect, Shape, Text

from ..engine.houses import one_floor_house
from ..model.pieces import Card, value_name
from ..model.rules import Rules
from ..text.sentences import full_value_name
from .figures import PAINTS, emblem, passing_arrow, pig_head, windows, wolf_head

WIDTH, HEIGHT, CORNER = 66, 88, 6
SMALL_WIDTH, SMALL_HEIGHT = 36, 48
PIG_WIDTH, PIG_HEIGHT = 46, 62


class Powers(NamedTuple):
    """What is special about a card: as its bottom edge prints it, and in full."""

    label: str
    meaning: str


def powers(game: Rules, card: Card) -> Powers:
    short, full = [], []
    for value in game.values(card.number)[1:]:
        short.append(f"or {value_name(value)}")
        full.append(f"may be played as {full_value_name(value)}")
    alone = one_floor_house(card, card.number)
    if (height := game.height(alone, at_end=True)) > 1:
        short.append(f"{height} high")
        when = "" if game.height(alone) == height else " at the end"
        full.append(f"on top, {counted(height, 'floor')} high{when}")
    if points := game.top_points(alone):
        short.append(signed(points))
        full.append(f"on top at the end, {signed(points)} points")
    return Powers(" ".join(short), "; ".join(full))


@lru_cache(maxsize=256)
def face(card: Card, label: str) -> Group:
    paint, ink = PAINTS[card.colour]
    shapes: list[Shape] = [
        Rect(0, 0, WIDTH, HEIGHT, CORNER, fill=paint, stroke="black", stroke_width=1.2),
        Text(6, 15, card.number, size=22, fill=ink, bold=True, anchor="start"),
        Group(emblem(card.colour, ink), WIDTH - 14, 15, scale=0.8),
        Path(f"M5 30H{WIDTH - 5}", stroke=ink, opacity=0.5),
        windows(card.colour, card.number, 6, 33, WIDTH - 12, 34 if label else 48, 3),
    ]
    if label:
        shapes.append(Rect(3, 69, WIDTH - 6, 16, 4, fill="black"))
        size = 12 if len(label) < 8 else 10.5
        shapes.append(Text(WIDTH / 2, 77, label, size=size, fill="white", bold=True))
    return Group(shapes)


@lru_cache(maxsize=128)
def small_face(card: Card) -> Group:
    paint, ink = PAINTS[card.colour]
    return Group(
        [
            Rect(0, 0, SMALL_WIDTH, SMALL_HEIGHT, 4, fill=paint, stroke="black"),
            Text(SMALL_WIDTH / 2, 15, card.number, size=20, fill=ink, bold=True),
            Group(emblem(card.colour, ink), SMALL_WIDTH / 2, 36, scale=0.7),
        ]
    )


@cache
def back() -> Group:
    """A paw print on blue."""
    pad = "M33 43C40 43 47 54 43 58C40 61 37 58 33 58S26 61 23 58C19 54 26 43 33 43z"
    toes = ((20, 42), (28, 33), (38, 33), (46, 42))
    return Group(
        [
            Rect(0, 0, WIDTH, HEIGHT, CORNER, fill="blue", stroke="black", stroke_width=1.5),
            Rect(5, 5, WIDTH - 10, HEIGHT - 10, 3, stroke="white", stroke_width=1.5),
            Path(pad, fill="white"),
            [Circle(x, y, 4.4, fill="white") for x, y in toes],
        ]
    )


@cache
def pig_card(pig: str | None) -> Group:
    """A pig card, drawn small. `None` is one still in the deck."""
    middle, frame = PIG_WIDTH / 2, (0, 0, PIG_WIDTH, PIG_HEIGHT, 5)
    if pig is None:
        outline = Rect(*frame, fill="paper", stroke="muted", dash=3)
        head = Group(pig_head(), middle, 24, scale=1.1, opacity=0.35)
        return Group([outline, head, Text(middle, 49, "?", size=15, fill="muted", bold=True)])
    sign: Shape = Text(middle, 49, pig.title(), size=10.5, bold=True)
    if pig in ("left", "right"):
        arrow = Group(passing_arrow(pig), middle, 42, scale=0.85)
        sign = Group([arrow, Text(middle, 54, pig, size=12, bold=True)])
    elif pig == "wolves":
        sign = Group([Group(wolf_head(seat), 12 + 22 * seat, 51, scale=0.65) for seat in (0, 1)])
    card = Rect(*frame, fill="pink", stroke="black")
    return Group([card, Group(pig_head(), middle, 21, scale=1.15), sign])
