"""Numbers and lists, as findings write them."""

import math
from collections.abc import Callable, Sequence

from .. import core

#: A value, and the low and high ends of its 95% interval.
Interval = tuple[float, float, float]
Style = Callable[[float], str]

NAME_LENGTH, _QUOTE_LENGTH = 26, 48
# A gap so small is only rounding.
_UNSEEN = 1e-9


def number(value: float) -> str:
    if math.isnan(value):
        return "?"
    size = abs(value)
    digits = 0 if size >= 1000 or size < 0.0005 else 1 if size >= 1 else 2 if size >= 0.01 else 3
    text = f"{size:,.{digits}f}"
    return f"−{text}" if value < 0 and text != "0" else text


def percent(value: float) -> str:
    if math.isnan(value):
        return "?"
    return f"{round(100 * value, 1) + 0:g}%".replace("-", "−")


def signed(value: float) -> str:
    text = number(value)
    return f"+{text}" if value > 0 and text != "0" else text


def percent_change(value: float) -> str:
    """A difference of two shares, in percentage points."""
    return signed(100 * value)


def with_range(interval: Interval, style: Style = number, unit: str = "") -> str:
    """A value with its interval, if it has any width: `4.1 points (3.9 to 4.3)`."""
    value, low, high = map(style, interval)
    told = f"{value} {unit}".rstrip()
    return told if interval[2] - interval[1] < _UNSEEN else f"{told} ({low} to {high})"


def shorten(name: object, length: int = NAME_LENGTH) -> str:
    """A name on one line, cut in the middle if it would crowd out the rest."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    tail = length // 3
    return text if len(text) <= length else f"{text[: length - tail - 1]}…{text[-tail:]}"


def quoted(name: object) -> str:
    return f"“{shorten(name, _QUOTE_LENGTH)}”"


def listed(items: Sequence[str], limit: int = 3, link: str = "and") -> str:
    """`a, b and c`, or `a, b, c and 2 more`."""
    shown = list(items) if len(items) <= limit else [*items[:limit], f"{len(items) - limit} more"]
    return core.listed(shown, link)
