"""Fonts that have every letter of a plot, in each weight that it uses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontEntry, fontManager, get_font
from matplotlib.text import Text

#: It comes with matplotlib.
_DEFAULT = "DejaVu Sans"
_REGULAR, _BOLD = 400, 700
# What a font file that cannot be used may raise.
_UNREADABLE = (OSError, RuntimeError, ValueError)

# These go before any other font that has the letters, since they look best beside DejaVu Sans.
_PREFERRED = (
    "Noto Sans CJK TC",
    "Noto Sans CJK JP",
    "Noto Sans TC",
    "Source Han Sans TC",
    "Microsoft JhengHei",
    "Microsoft YaHei",
    "PingFang TC",
    "Heiti TC",
    "Hiragino Sans",
    "Arial Unicode MS",
)


def set_fonts(texts: Sequence[Text]) -> None:
    """Give the texts the user's fonts, followed by others for the letters that those lack."""
    fonts = [font for family in rcParams["font.family"] if (font := _find(family))]
    missing = frozenset("".join(text.get_text() for text in texts)) - {"\n"}
    # Numbers on the axes are written only when the figure is drawn.
    missing |= frozenset("0123456789−.%")
    for font in fonts:
        missing = _lacking(font, missing)
    if missing:
        fonts += _fallbacks(missing)
    for font in fonts:
        _offer_both_weights(font)
    for text in texts:
        text.set_fontfamily([font.name for font in fonts])


def _find(family: str) -> FontEntry | None:
    """The installed font for a name, or for a kind of font such as "serif"."""
    # Not `findfont`, which logs a warning for a font that is not installed or has no such weight.
    scores = {font: fontManager.score_family([family], font.name) for font in fontManager.ttflist}
    named = [font for font, score in scores.items() if score < 1]
    return min(named, key=lambda font: (scores[font], _oddness(font)), default=None)


def _oddness(font: FontEntry) -> tuple[bool, int]:
    return font.style != "normal", abs(_weight(font) - _REGULAR)


def _weight(font: FontEntry) -> int:
    return font_manager.weight_dict[font.weight] if isinstance(font.weight, str) else font.weight


def _lacking(font: FontEntry, letters: frozenset[str]) -> frozenset[str]:
    with suppress(*_UNREADABLE):
        face = get_font(font.fname)
        return frozenset(letter for letter in letters if not face.get_char_index(ord(letter)))
    return letters


@lru_cache(maxsize=64)
def _fallbacks(missing: frozenset[str]) -> tuple[FontEntry, ...]:
    chosen = []
    for font in _candidates(missing):
        if (left := _lacking(font, missing)) != missing:
            chosen.append(font)
            missing = left
        if not missing:
            break
    return tuple(chosen)


def _candidates(missing: frozenset[str]) -> list[FontEntry]:
    """One font of each family, best first."""
    default = _find(_DEFAULT)
    if default and not _lacking(default, missing):
        return [default]
    _add_new_fonts()
    places = {name: place for place, name in enumerate((_DEFAULT, *_PREFERRED))}
    families: dict[str, FontEntry] = {}
    for font in sorted(fontManager.ttflist, key=_oddness):
        # The Last Resort font has a box for every letter.
        if "lastresort" not in font.name.lower().replace(" ", ""):
            families.setdefault(font.name, font)
    return sorted(
        families.values(), key=lambda font: (places.get(font.name, len(places)), font.name)
    )


@cache
def _add_new_fonts() -> None:
    """matplotlib lists the fonts when it first runs, and never sees one that is installed later."""
    known = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(*_UNREADABLE):
            fontManager.addfont(path)


def _offer_both_weights(font: FontEntry) -> None:
    """Let a font stand in for a weight that it lacks. matplotlib does so too, but warns of it."""
    family = [other for other in fontManager.ttflist if other.name == font.name]
    for weight in (_REGULAR, _BOLD):
        nearest = min(family, key=lambda f: (f.style != "normal", abs(_weight(f) - weight)))
        if _weight(nearest) != weight:
            fontManager.ttflist.append(replace(nearest, weight=weight))
