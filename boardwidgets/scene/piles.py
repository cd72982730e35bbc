"""Parts for a table of cards: hands, piles, and the marks that tie points to them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import ClassVar

from .shapes import Badge, Group, Rect, Shape, Text, explained, shared, text_width
from .themes import seat_colour

_COUNT_SIZE = 11
_HANGING = 5.5
# A stack looks thicker from each of these counts on.
_LAYERS = (2, 6, 16)
_LAYER_STEP = 1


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

    #: How far the middle of its count is beneath the top card.
    _drop: ClassVar[float] = 1

    def __init__(self, top: Shape, count: int, x: float = 0, y: float = 0) -> None:
        box = top.bounds()
        corner = min(box.width, box.height) / 10
        if not count:
            super().__init__(Rect(*box, corner, stroke="muted", dash=3), x, y)
            return
        # A board outlines the largest shape, which must be the top card.
        layer = Rect(*box.padded(-0.3), corner, fill="paper", stroke="muted")
        depths = range(sum(count >= least for least in _LAYERS), 0, -1)
        layers = [Group(layer, depth * _LAYER_STEP, depth * _LAYER_STEP) for depth in depths]
        super().__init__([layers, with_count(top, count, self._drop)], x, y)


class SmallStack(Stack):
    """Its count hangs beneath it, since a small card's cost and points fill its bottom edge."""

    _drop = _HANGING


def with_count(shape: Shape, count: int, drop: float = _HANGING) -> Group:
    """The shape, with a number at the middle of its bottom edge."""
    x, y, width, height = shape.bounds()
    return Group([shape, Group(_count_tag(count), x + width / 2, y + height + drop)])


@lru_cache(maxsize=256)
def _count_tag(count: int) -> Group:
    half = max(text_width(str(count), _COUNT_SIZE) / 2 + 2.5, 6.5)
    tag = Rect(-half, -6, 2 * half, 12, 6, fill="paper", stroke="ink", stroke_width=0.7)
    return Group([tag, Text(0, 0, count, size=_COUNT_SIZE, bold=True)])


@shared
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
