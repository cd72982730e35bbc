"""Cards as they lie in a hand or on a pile, each from its top left corner."""

from functools import cache, lru_cache

from boardwidgets.scene import Circle, Group, Path, Rect, Shape, Text

from ..model.pieces import Card
from .figures import PAINTS, emblem, windows

WIDTH, HEIGHT, CORNER = 48, 58, 5
SMALL_WIDTH, SMALL_HEIGHT = 29, 38
#: The smallest text in a tray.
SMALL_TEXT = 11
# The height of the row with the number, and of each power's row.
_HEAD, _POWER_ROW = 24, 13


@lru_cache(maxsize=256)
def face(card: Card, labels: tuple[str, ...]) -> Group:
    """A floor card, with a row at the bottom for each of its powers."""
    paint, ink = PAINTS[card.colour]
    foot = HEIGHT - 2 - _POWER_ROW * len(labels)
    shapes: list[Shape] = [
        Rect(0, 0, WIDTH, HEIGHT, CORNER, fill=paint, stroke="black", stroke_width=1.2),
        Text(3, 13, card.number, size=20, fill=ink, bold=True, anchor="start"),
        Group(emblem(card.colour, ink), WIDTH - 9.5, 13, scale=0.65),
    ]
    if len(labels) < 2:
        shapes.append(windows(card.colour, card.number, 4, _HEAD, WIDTH - 8, foot - _HEAD - 2, 3))
    if labels:
        shapes.append(Rect(2, foot, WIDTH - 4, _POWER_ROW * len(labels), 3, fill="black"))
    for row, label in enumerate(labels):
        y = foot + (row + 0.5) * _POWER_ROW
        shapes.append(Text(WIDTH / 2, y, label, size=SMALL_TEXT, fill="white", bold=True))
    return Group(shapes)


@lru_cache(maxsize=128)
def small_face(card: Card) -> Group:
    paint, ink = PAINTS[card.colour]
    return Group(
        [
            Rect(0, 0, SMALL_WIDTH, SMALL_HEIGHT, 4, fill=paint, stroke="black"),
            Text(SMALL_WIDTH / 2, 12, card.number, size=16, fill=ink, bold=True),
            Group(emblem(card.colour, ink), SMALL_WIDTH / 2, 29, scale=0.6),
        ]
    )


@cache
def small_back() -> Group:
    """A paw print on blue."""
    pad = "M0-1C7-1 14 10 10 14C7 17 4 14 0 14S-7 17-10 14C-14 10-7-1 0-1z"
    toes = ((-13, -2), (-5, -11), (5, -11), (13, -2))
    paw = [Path(pad, fill="white"), [Circle(x, y, 4.4, fill="white") for x, y in toes]]
    return Group(
        [
            Rect(0, 0, SMALL_WIDTH, SMALL_HEIGHT, 4, fill="blue", stroke="black"),
            Group(paw, SMALL_WIDTH / 2, SMALL_HEIGHT / 2, scale=0.55),
        ]
    )
