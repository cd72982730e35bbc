"""Fitting a label into a box."""

from functools import lru_cache

from .groups import Group
from .shapes import Shape, Text, text_width

LINE_SPACING = 1.3
_MIN_TEXT_SIZE = 8


def fitted(
    item: object,
    x: float,
    y: float,
    width: float,
    height: float,
    size: float,
    *,
    bold: bool = True,
    ink: str = "ink",
) -> Group:
    """The item in the middle of a box, made smaller if it would not fit."""
    if item is None or item == "":
        return Group((), x, y)
    room = max(width - 8, 1)
    if not isinstance(item, Shape):
        item = _label(str(item), room, height, size, bold, ink)
    box = item.bounds()
    scale = min(1, (room + 1) / max(box.width, 1), max(height - 4, 1) / max(box.height, 1))
    left = x + width / 2 - scale * (box.x + box.width / 2)
    top = y + height / 2 - scale * (box.y + box.height / 2)
    return Group(item, left, top, scale=scale)


@lru_cache(maxsize=1024)
def _label(text: str, width: float, height: float, size: float, bold: bool, ink: str) -> Group:
    """Centred lines, as large as fit. A word is broken only if it would be too small to read."""
    longest = max((text_width(word, 1, bold) for word in text.split()), default=1)
    size = max(min(size, (width - 0.01) / longest), min(size, _MIN_TEXT_SIZE))
    lines = wrapped(text, width, size, bold)
    while len(lines) * size * LINE_SPACING > height and size > _MIN_TEXT_SIZE:
        size -= 1
        lines = wrapped(text, width, size, bold)
    return Group(
        Text(0, row * size * 1.15, line, size=size, fill=ink, bold=bold)
        for row, line in enumerate(lines)
    )


def wrapped(text: str, width: float, size: float, bold: bool) -> list[str]:
    """Lines no wider than `width`. A longer word is broken, as Chinese has no spaces."""
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", size, bold) <= width:
                line += f" {word}"
                continue
            lines += [line] if line else []
            line = ""
            for letter in word:
                if line and text_width(line + letter, size, bold) > width:
                    lines.append(line)
                    line = ""
                line += letter
        lines.append(line)
    return lines
