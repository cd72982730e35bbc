"""The pieces that a game lists, at their true size and in ink. Lengths are in millimetres."""

import re
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple

from ...core import brief
from ...scene import Component, Shape
from ...scene.cards import channels
from ...scene.themes import write_out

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


# The colours of a drawing on paper, and whether they can be told apart in grey.

_COLOUR = re.compile(r"(?:fill|stroke)='(#\w+)'")
# What only a board uses, and paper does not show.
_UNPRINTED = re.compile(r" data-\w+='[^']*'|<title>[^<]*</title>")
# The share of red, green and blue in a grey (ITU-R BT.601).
_LUMA = (0.299, 0.587, 0.114)
#: Two greys, from 0 to 255, that are closer than this are easily mixed up.
_CLEAR_STEP = 64


def inked(markup: str) -> str:
    """SVG in the light theme. The role `paper` is left white, as the paper is already there."""
    return write_out(markup.replace("='var(--bw-paper)'", "='var(--bw-white)'"), "light")


def grey_warning(pieces: Iterable[Piece]) -> str | None:
    """A warning, if two pieces differ only in colours that look the same in grey."""
    seen: dict[tuple[str, float], dict[tuple[float, ...], int]] = {}
    for piece in pieces:
        drawing, greys = _without_colour(piece.front)
        alike = seen.setdefault((drawing, piece.width), {})
        if greys in alike:
            continue
        for others, number in alike.items():
            if all(abs(a - b) < _CLEAR_STEP for a, b in zip(greys, others, strict=True)):
                return (
                    f"Components {number} and {piece.number} differ only in colour, and look the "
                    "same when printed in grey. Give each a word or a sign of its own."
                )
        alike[greys] = piece.number
    return None


def _without_colour(shape: Shape) -> tuple[str, tuple[float, ...]]:
    markup = _UNPRINTED.sub("", inked(shape.svg()))
    return _COLOUR.sub("#", markup), tuple(map(_grey, _COLOUR.findall(markup)))


def _grey(colour: str) -> float:
    return sum(share * part for share, part in zip(_LUMA, channels(colour), strict=True))
