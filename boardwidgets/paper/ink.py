"""The colours of a drawing on paper, and whether they can be told apart in grey."""

import re
from collections.abc import Iterable

from ..scene import Shape
from ..scene.themes import write_out
from .pieces import Piece

_COLOUR = re.compile(r"(?:fill|stroke)='#(\w+)'")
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


def _grey(digits: str) -> float:
    channels = bytes.fromhex(digits if len(digits) == 6 else "".join(2 * d for d in digits))
    return sum(share * channel for share, channel in zip(_LUMA, channels, strict=True))
