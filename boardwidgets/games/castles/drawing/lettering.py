"""Fitting text into a space."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from boardwidgets.scene import Box, Text
from boardwidgets.scene.shapes import text_width

LEADING = 1.1
#: In a tray, smaller text than this would make its item wider than the column.
MIN_TRAY_TEXT = 10.1
_SMALLEST = 4
# Below this size a word is broken in two rather than made smaller still.
_SMALLEST_WHOLE = 8
#: How much narrower letters may be drawn before a text is cut short.
_NARROWEST = 0.8
_THOUSANDS = ("", "k", "M", "B")


class Lettering(NamedTuple):
    lines: tuple[str, ...]
    size: float

    @property
    def width(self) -> float:
        return max(map(ems, self.lines)) * self.size

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING

    def at(self, x: float, y: float, anchor: Literal["start", "middle"] = "middle") -> list[Text]:
        """The lines, with `y` at their middle."""
        step = self.size * LEADING
        top = y - (self.height - step) / 2
        return [
            Text(x, round(top + row * step), line, size=self.size, anchor=anchor)
            for row, line in enumerate(self.lines)
        ]


@dataclass(frozen=True)
class _Condensed(Text):
    """A text whose letters are narrowed to a length."""

    length: float = 0

    def svg(self) -> str:
        narrowed = f"<text textLength='{self.length:.0f}' lengthAdjust='spacingAndGlyphs' "
        return super().svg().replace("<text ", narrowed, 1)

    def bounds(self) -> Box:
        return super().bounds()._replace(width=self.length)


def one_line(text: str, width: float, size: float) -> Text:
    """The text from the origin, narrowed if it must be, and only then cut short."""
    if ems(text) * size <= width:
        return Text(0, 0, text, size=size, anchor="start")
    fitting = shortened(text, width / _NARROWEST, size)
    return _Condensed(0, 0, fitting, width, size=size, anchor="start")


@lru_cache(maxsize=4096)
def ems(text: str, bold: bool = False) -> float:
    """The width of the text at size 1."""
    return text_width(text, 1, bold)


@lru_cache(maxsize=2048)
def fit(text: str, width: float, height: float, largest: int) -> Lettering:
    """The text in the largest letters with which it fits."""
    longest = max(map(ems, text.split()), default=1)
    start = min(largest, int(height / LEADING), max(int(width / longest), _SMALLEST_WHOLE))
    for size in range(max(start, _SMALLEST), _SMALLEST - 1, -1):
        found = wrapped(text, width, size)
        if found.height <= height:
            break
    return found


def wrapped(text: str, width: float, size: float) -> Lettering:
    """The text on as many lines as it needs."""
    lines: list[str] = []
    left, room, space = 0.0, width / size, ems(" ")
    for word in text.split():
        if lines and space + ems(word) <= left:
            lines[-1] += " " + word
            left -= space + ems(word)
        elif ems(word) <= room:
            lines.append(word)
            left = room - ems(word)
        else:
            left = 0
            for letter in word:
                if ems(letter) > left:
                    lines.append("")
                    left = room
                lines[-1] += letter
                left -= ems(letter)
    return Lettering(tuple(lines), size)


def shrunk(text: str, width: float, size: float, bold: bool = True) -> float:
    """The size, or a smaller one if that is what it takes to fit the text on one line."""
    return min(size, round(width / max(ems(text, bold), 0.1), 1))


def tray_size(text: str, width: float, size: float, bold: bool = True) -> float:
    """As `shrunk`, but never too small for a tray."""
    return max(shrunk(text, width, size, bold), MIN_TRAY_TEXT)


def shortened(text: str, width: float, size: float) -> str:
    """The text, or as much of its start as fits."""
    if ems(text) * size <= width + 1:
        return text
    while ems(text + "…") * size > width:
        text = text[:-1]
    return text + "…"


def in_thousands(amount: int) -> str:
    """Such as "500", "2k" or "12.5k"."""
    rounded = float(f"{amount:.3g}")
    power = min((len(str(int(rounded))) - 1) // 3, len(_THOUSANDS) - 1)
    return f"{rounded / 1000**power:g}{_THOUSANDS[power]}"
