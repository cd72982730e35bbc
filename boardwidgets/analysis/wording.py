"""Numbers and lists, as findings write them."""

import math
from collections.abc import Callable, Sequence

#: A value, and the low and high ends of its 95% interval.
Interval = tuple[float, float, float]
Style = Callable[[float], str]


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
    """A value with its interval: `4.1 points (3.9 to 4.3)`."""
    value, low, high = map(style, interval)
    return f"{value}{' ' if unit else ''}{unit} ({low} to {high})"


def allowing(tests: int) -> str:
    """Why a finding can be "cannot tell" although one interval misses the line."""
    return f", allowing for {tests:,} comparisons" if tests > 1 else ""


def listed(items: Sequence[str], limit: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 2 more`."""
    shown = list(items) if len(items) <= limit else [*items[:limit], f"{len(items) - limit} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
