"""Parts for a table of cards: hands, piles, and the marks that tie points to them."""

from collections.abc import Iterable
from functools import lru_cache

from .shapes import Badge, Group, Rect, Shape, Text, explained, text_width
from .themes import seat_colour

_COUNT_SIZE = 11
# A stack looks thicker from each of these counts on.
_LAYERS = (2, 6, 16)
_LAYER_STEP = 1.3


@explained
class Fan(Group):
    """A hand of cards in a row. They overlap as much as they must to fit the `width`."""

    def __init__(
        self, cards: Iterable[Shape], x: float = 0, y: float = 0, *, width: float = 320
    ) -> None:
        held = list(cards)
        each = max((card.bounds().width for card in held), default=0)
        step = min(each + 3, max(width - each, 0) / max(len(held) - 1, 1))
        super().__init__([Group(card, at * step) for at, card in enumerate(held)], x, y)


@explained
class Stack(Group):
    """A pile: its top card, on as many as `count` says. With none, only its outline is left."""

    def __init__(
        self, top: Shape, count: int, x: float = 0, y: float = 0, *, is_flat: bool = False
    ) -> None:
        left, upper, width, height = box = top.bounds()
        corner = min(width, height) / 10
        if not count:
            super().__init__(Rect(*box, corner, stroke="muted", dash=3), x, y)
            return
        layer = Rect(*box, corner, fill="paper", stroke="muted")
        depths = range(sum(count >= least for least in _LAYERS if not is_flat), 0, -1)
        layers = [Group(layer, depth * _LAYER_STEP, depth * _LAYER_STEP) for depth in depths]
        number = Group(count_tag(count), left + width + 3, upper + height + 3)
        super().__init__([layers, top, number], x, y)


@lru_cache(maxsize=256)
def count_tag(count: int) -> Group:
    """How many there are, on a tag whose bottom right corner is the origin."""
    width = max(text_width(str(count), _COUNT_SIZE, bold=True) + 5, 14)
    tag = Rect(-width, -14, width, 14, 7, fill="ink", stroke="paper")
    return Group([tag, Text(-width / 2, -7, count, size=_COUNT_SIZE, fill="paper", bold=True)])


@explained
class Mark(Group):
    """The points of the ledger line with this id, in a seat's colour, about `(x, y)`."""

    def __init__(self, line: str, points: float, x: float = 0, y: float = 0, *, seat: int) -> None:
        super().__init__(Badge(points_tag(points, seat), x, y), line=line)


@lru_cache(maxsize=256)
def points_tag(points: float, seat: int) -> Group:
    words = f"{points:+g}".replace("-", "−")
    half = 5 + 4 * len(words)
    tag = Rect(-half, -9, 2 * half, 18, 9, fill=seat_colour(seat), stroke="paper", stroke_width=1.5)
    return Group([tag, Text(0, 0, words, size=13, fill="paper", bold=True)])
