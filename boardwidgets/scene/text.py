"""Breaking text of any script into lines, and fitting those into a box."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from .shapes import Box, Group, Text, text_width

_PITCH = 1.2
#: A word is broken only if it would otherwise be smaller than this.
_MIN_WHOLE_WORD_SIZE = 5

# Not every space, since a no-break space holds two words together.
_SPACES = re.compile(r"[^\S\xa0\u202f]+")
# Chinese and Japanese have no spaces, and break anywhere. Thai and Lao have few, and break where a
# vowel shows that a syllable starts or ends.
_BREAKS_BEFORE = re.compile("[\u2e80-\u9fff\uff00-\uffefเ-ไເ-ໄ]")
_BREAKS_AFTER = re.compile("[\u2e80-\u9fff\uff00-\uffef\u200bะำๆະຳ]")
# What joins the next letter: a zero-width joiner, a virama, and a vowel that is written first.
_JOINS_NEXT = re.compile("[\u200d\u094d\u09cd\u0acd\u0c4d\u0ccd\u0d4d\u1039\u17d2เ-ไເ-ໄ]")
# What joins the letter before: a joiner, a skin tone, a flag's tag, and a vowel of Thai or Lao.
_JOINS_LAST = re.compile("[\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007fะาำๆະາຳー]")
_RANK = re.compile(r" \d{1,2}$")
_HALF_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]")


def letters(text: str) -> list[str]:
    """The text in the parts that a reader takes for one letter, such as an emoji or a syllable."""
    found: list[str] = []
    for sign in text:
        last = found[-1] if found else ""
        if last and (
            unicodedata.category(sign).startswith("M")
            or _JOINS_LAST.match(sign)
            or _JOINS_NEXT.match(last[-1])
            or (_HALF_FLAG.match(sign) and _HALF_FLAG.fullmatch(last))
        ):
            found[-1] += sign
        else:
            found.append(sign)
    return found


@lru_cache(maxsize=1024)
def _words(paragraph: str) -> list[str]:
    """The parts between which a line may break. One that follows a space starts with it."""
    words = []
    for spaced in filter(None, _SPACES.split(paragraph)):
        words.append(" ")
        last = ""
        for letter in letters(spaced):
            if last and _may_break(last, letter):
                words.append("")
            words[-1] += letter
            last = letter
    return words


def _may_break(before: str, after: str) -> bool:
    opens, closes = unicodedata.category(before[0]), unicodedata.category(after[0])
    if opens in ("Ps", "Pi") or closes in ("Pe", "Pf", "Po"):
        return False
    return bool(_BREAKS_AFTER.search(before) or _BREAKS_BEFORE.match(after))


def wrapped(text: str, width: float, size: float, bold: bool) -> list[str]:
    """Lines no wider than `width`. A longer word is broken."""
    return [
        line for paragraph in text.splitlines() for line in _lines(paragraph, width / size, bold)
    ]


def _lines(paragraph: str, ems: float, bold: bool) -> Iterator[str]:
    # SVG sets each line from left to right, which would put a full stop at the wrong end.
    directions = map(unicodedata.bidirectional, paragraph)
    is_from_right = next((way for way in directions if way in ("L", "R", "AL")), "L") != "L"
    form = "\N{RIGHT-TO-LEFT EMBEDDING}{}\N{POP DIRECTIONAL FORMATTING}" if is_from_right else "{}"
    line, room = "", ems
    for word in _words(paragraph):
        if line and (width := text_width(word, 1, bold)) <= room:
            line, room = line + word, room - width
            continue
        for at, letter in enumerate(letters(word.removeprefix(" "))):
            width = text_width(letter, 1, bold)
            if line and (at == 0 or width > room):
                yield form.format(line)
                line, room = "", ems
            line, room = line + letter, room - width
    yield form.format(line)


@lru_cache(maxsize=1024)
def size_that_fits(
    text: str, width: float, height: float, size: float, bold: bool = False
) -> float:
    """The largest size, up to this one, at which the wrapped text fits a box."""
    width, height = max(width, 1), max(height, 1)
    words = (word.strip() for paragraph in text.splitlines() for word in _words(paragraph))
    longest = max([0.1, *(text_width(word, 1, bold) for word in words)])
    size = min(size, max((width - 0.01) / longest, _MIN_WHOLE_WORD_SIZE))
    # No larger size has room, even with every line full.
    size = min(size, math.sqrt(width * height / _PITCH / max(text_width(text, 1, bold), 0.1)))
    while len(wrapped(text, width, size, bold)) * size * _PITCH > height:
        size = (math.ceil(4 * size) - 1) / 4 if size > 2 else 0.9 * size
    return size


def block(text: str, box: Box, size: float, ink: str, bold: bool = False) -> Group:
    """The text in centred lines, in the middle of a box."""
    lines = wrapped(text, box.width, size, bold)
    x, top = box.x + box.width / 2, box.y + (box.height - (len(lines) - 1) * size * _PITCH) / 2
    return Group(
        Text(x, top + row * size * _PITCH, line, size=size, fill=ink, bold=bold)
        for row, line in enumerate(lines)
    )


def clipped(text: str, width: float, height: float, size: float) -> str:
    """As many lines of the text as fit a box at this size, with a sign if some are left out."""
    lines, rows = wrapped(text, width, size, False), max(int(height / (_PITCH * size)), 1)
    if len(lines) > rows:
        kept = letters(lines[rows - 1])
        while kept and text_width("".join(kept) + "…", size) > width:
            kept = kept[:-1]
        lines[rows - 1 :] = ["".join(kept) + "…"]
    return "\n".join(lines)


def cut(name: str, width: float, size: float, rows: int, bold: bool = True) -> str:
    """A name in at most so many lines. A line that is too long is cut, and gets a dot."""

    def short(line: str) -> str:
        # A card's rank matters more than the end of its suit's name.
        rank = found[0] if (found := _RANK.search(line)) else ""
        kept, end = letters(line.removesuffix(rank))[: int(3 * width / size)], rank
        while len(kept) > 1 and text_width("".join(kept) + end, size, bold) > width:
            kept, end = kept[:-1], "." + rank.strip()
        return "".join(kept) + end

    lines: list[str] = []
    for word in _words(" ".join(name.split())):
        if lines and (len(lines) == rows or text_width(lines[-1] + word, size, bold) <= width):
            lines[-1] += word
        else:
            lines.append(word.lstrip())
    return "\n".join(map(short, lines))
