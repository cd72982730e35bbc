"""Where points come from."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Line(NamedTuple):
    """Some points: their kind, their reason in words, and the ids of the pieces concerned."""

    source: str
    label: str
    points: float
    pieces: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """What ties the line to its mark on the table: `Group(shapes, line=line.id)`."""
        return f"{self.source}:{'+'.join(self.pieces) or self.label}"


def signed(points: float) -> str:
    """Points as a board prints them: `+2`, `−1`."""
    return f"{points:+g}".replace("-", "−")


def counted(number: float, one: str, many: str | None = None) -> str:
    """Such as "1 point", "5,000 marks" or, given `many`, "2 wolves"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}".replace("-", "−", number < 0)


def listed(items: Iterable[object], link: str = "and") -> str:
    """Such as "3", "3 and 4" or "3, 4 and 5"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {link} {last}" if others else last


def spaced(name: str) -> str:
    """A class's name as words, such as "Low Tide"."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name)


def capitalised(text: str) -> str:
    """The text with a capital first. `str.capitalize` would make all its other letters small."""
    return text[:1].upper() + text[1:]
