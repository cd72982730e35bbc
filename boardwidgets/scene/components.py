"""A drawing as a thing to print and cut out."""

from dataclasses import KW_ONLY, dataclass
from math import inf
from numbers import Integral, Real

from .arguments import explained
from .shapes import Shape


@explained
@dataclass(frozen=True)
class Component:
    """A card, a token or a board, for `Game.paper_components`.

    One unit of `front` is printed as a millimetre, so a `Card` is 64 by 88 mm. With `width`, it is
    scaled to be that many millimetres wide. `back` is scaled to fit behind it.
    """

    front: Shape
    back: Shape | None = None
    _: KW_ONLY
    copies: int = 1
    width: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.front, Shape):
            raise TypeError(f"A front is one shape, such as a Card, not {self.front!r:.60}.")
        if not isinstance(self.back, Shape | None):
            raise TypeError(
                f"A back is one shape, such as Card(face_up=False), not {self.back!r:.60}. "
                "Give copies and width by name."
            )
        copies: object = self.copies
        if not isinstance(copies, Integral) or self.copies < 0:
            raise ValueError(f"copies is a whole number from 0, not {self.copies!r:.60}.")
        width: object = self.width
        if width is not None and not (isinstance(width, Real) and 0 < float(width) < inf):
            raise ValueError(f"width is a number of millimetres above 0, not {width!r:.60}.")
