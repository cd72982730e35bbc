"""The pieces that a game lists, at their true size. Lengths are in millimetres."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from ..core import brief
from ..scene import Component, Shape

MAX_PIECES = 2000
#: Scissors cannot do much with less.
MIN_SIDE = 3


class Piece(NamedTuple):
    """One thing to cut out."""

    #: The place of its component in the game's list, from 1, for messages.
    number: int
    front: Shape
    back: Shape | None
    width: float
    height: float
    #: Whether it needs space all round, and cannot share a cut with the next piece.
    apart: bool = False


def pieces_of(listed: object) -> list[Piece]:
    """A piece for each copy of each component."""
    pieces: list[Piece] = []
    for number, component in enumerate(_components(listed), 1):
        if max(number, len(pieces) + component.copies) > MAX_PIECES:
            raise ValueError(f"There are too many pieces to print: the maximum is {MAX_PIECES:,}.")
        pieces += [_measured(number, component)] * component.copies
    return pieces


def _components(listed: object) -> Iterator[Component]:
    if isinstance(listed, Component):
        yield listed
    elif isinstance(listed, Shape):
        yield Component(listed)
    elif isinstance(listed, Iterable) and not isinstance(listed, str | bytes | Mapping):
        for item in listed:
            yield from _components(item)
    else:
        raise TypeError(
            "paper_components must give a list of shapes and components, such as "
            f"[Token(), Component(Card(1), copies=4)]. It gave {brief(listed)}."
        )


def _measured(number: int, component: Component) -> Piece:
    for side, shape in (("front", component.front), ("back", component.back)):
        if shape is not None and not all(0 < length < inf for length in shape.bounds()[2:]):
            raise ValueError(
                f"The {side} of component {number} has no size. Is it empty, or a Path with no box?"
            )
    box = component.front.bounds()
    scale = 1 if component.width is None else float(component.width) / box.width
    # Rounded, so that pieces of one size are seen to be so.
    width, height = round(box.width * scale, 2), round(box.height * scale, 2)
    if not min(width, height) >= MIN_SIDE:
        raise ValueError(
            f"Component {number} is {width:g} × {height:g} mm, and the minimum is {MIN_SIDE} mm "
            "each way. Give it a size in millimetres: Component(shape, width=40)."
        )
    return Piece(number, component.front, component.back, width, height)


def has_backs(pieces: Sequence[Piece]) -> bool:
    return any(piece.back is not None for piece in pieces)
