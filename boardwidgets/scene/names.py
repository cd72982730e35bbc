"""Seats' names in place of "Seat 0", kept from breaking the line that they stand in."""

import re
import unicodedata
from collections.abc import Sequence

from .shapes import text_width

_SEAT = re.compile(r"\b[Ss]eat (\d{1,3})\b")
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = ("R", "AL", "AN")


def named(text: object, names: Sequence[str]) -> str:
    """The text with each "Seat 0" replaced by that seat's name."""

    def name(found: re.Match[str]) -> str:
        seat = int(found[1])
        return names[seat] if seat < len(names) and names[seat] != f"Seat {seat}" else found[0]

    return _SEAT.sub(name, str(text))


def fitted(name: str, ems: float) -> str:
    """A name on one line, cut to about this width, that leaves the order of other words alone."""
    name = " ".join(_DIRECTION_CONTROLS.sub("", name).split())
    if text_width(name, 1) > ems:
        kept = ""
        while text_width(name[: len(kept) + 1] + "…", 1) <= ems:
            kept = name[: len(kept) + 1]
        name = kept.rstrip() + "…"
    if any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in name):
        return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
    return name
