"""How a piece looks: as a card, as the squares of a tile, or as a pawn."""

import math
import re
import warnings
import zlib
from functools import lru_cache

from ..scene import Box, Card, Circle, Group, Polygon, Rect, Shape, seat_colour
from ..scene.cards import (
    embedded,
    ink_on,
    is_emoji,
    number_tag,
    paint_named,
    picture_in,
    picture_of,
)
from ..scene.shapes import Detail
from ..scene.text import block, clipped, cut, size_that_fits
from .pieces import Piece

_DRAWN = ("name", "text", "cost", "points", "colour", "color", "image", "owner", "cells")
#: Pieces that have no colour share one if they agree in the first of these that they have.
_FAMILIES = ("suit", "kind", "type", "terrain")
_RANKS = ("rank", "number", "value")
_PAINTS = ("orange", "teal", "purple", "yellow", "blue", "green", "pink", "brown", "red")
#: The paint that players expect of some kinds of card and tile.
_EXPECTED = {
    kind: paint
    for paint, kinds in {
        "yellow": "treasure money wheat field desert",
        "green": "victory forest wood grass meadow",
        "blue": "action water lake sea river",
        "red": "attack fire lava",
        "grey": "mountain mine stone rock road",
    }.items()
    for kind in kinds.split()
}
_SUITS = {
    "hearts": ("♥", "red"),
    "diamonds": ("♦", "orange"),
    "clubs": ("♣", "green"),
    "spades": ("♠", "blue"),
}
_SIGN = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")
_WORD = re.compile(r"[^\W\d]+|\d+|[♥♦♣♠]")
#: A square is laid out at this size, and then scaled.
_SIDE = 56
_FEW_LETTERS = 12
#: Rules text has one size on every square, so that neighbours all show it or all lose it.
_RULES_SIZE = 6.9


@lru_cache(maxsize=1024)
def face(piece: Piece | None, shrinks: bool = True) -> Group:
    """The piece as a card of 64 by 88, from its top left corner. `None` gives the back."""
    if piece is None:
        return Card(face_up=False)
    return Card(
        piece.name,
        note=_note(piece),
        kind=_kind(piece),
        cost=_cost(piece),
        points=piece.points or None,
        image=_image(piece),
        fill=paint_of(piece),
        shrinks=shrinks,
        title=_all_words(piece) if shrinks else None,
    )


@lru_cache(maxsize=1024)
def square(piece: Piece, size: float = _SIDE, hex: bool = False) -> Group:
    """One cell of a tile about the origin, `size` across. A piece with an owner is a pawn."""
    if piece.owner is not None:
        return pawn(piece, 0.7 * size)
    paint, image = paint_of(piece), _image(piece)
    ink, side = ink_on(paint), _SIDE * (0.78 if hex else 0.9)
    inner = Box(-side / 2, -side / 2, side, side)
    picture = picture_of(image, piece.name) if image else None
    # The rules need a tile's numbers for longer than its name, which its colour also tells.
    numbers = " ".join(re.findall(r"-?\d+(?:\.\d+)?", " ".join(_values_in_words(piece))))

    def version(name: str, words: str, name_size: float, clips: bool = False) -> list[object]:
        is_rules = bool(piece.text) and words != numbers
        words_size = name_size if words == numbers else _RULES_SIZE if is_rules else 0.7 * name_size
        has_numbers = bool(piece.points or _cost(piece))
        shares = [
            3 * bool(picture),
            (2 + is_rules) * bool(name),
            6 if is_rules else 2 * bool(words) + 3 * (len(words) > _FEW_LETTERS),
        ]
        step = (side - has_numbers * 1.3 * name_size) / max(sum(shares), 1)
        above, middle, below = (
            Box(inner.x, inner.y + step * sum(shares[:row]), side, step * share)
            for row, share in enumerate(shares)
        )
        shapes: list[object] = [picture_in(picture, above.padded(1), ink)] if picture else []
        words = clipped(words, side, below.height, words_size) if clips else words
        for text, box, bold in ((name, middle, True), (words, below, False)):
            if text:
                largest = name_size if bold else words_size
                fitting = size_that_fits(text, side, box.height, largest, bold)
                shapes.append(block(text, box, fitting, ink, bold))
        y, room = side / 2 - 0.65 * name_size, side / (2 if piece.points and _cost(piece) else 1)
        shapes += number_tag(_cost(piece) or None, inner.x, y, name_size, room, is_cost=True)
        return shapes + number_tag(piece.points or None, -inner.x, y, name_size, room, False)

    rest = _all_words(piece).partition("\n")[2]
    versions = [version(piece.name, rest, 12)]
    if piece.text:
        versions.append(version(cut(piece.name, side, 9, rows=1), rest, 9, clips=True))
    for text_size in (12, 17, 24):
        is_told = (picture and text_size > 12) or (numbers and text_size > 17)
        name = "" if is_told else cut(piece.name, side, text_size, rows=1)
        versions.append(version(name, numbers, text_size))
    versions += [[picture_in(picture, inner, ink)]] if picture else []
    shapes = [cell_outline(paint, hex), Detail(*versions)]
    return Group(shapes, scale=size / _SIDE, title=_all_words(piece))


def cell_outline(paint: str, hex: bool, size: float = _SIDE) -> Shape:
    """A square, or a hexagon with a point at the top, about the origin."""
    if not hex:
        return Rect(-size / 2, -size / 2, size, size, size / 14, fill=paint, stroke="black")
    radius, angles = size / math.sqrt(3), (math.pi * corner / 3 for corner in range(6))
    corners = [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]
    return Polygon(corners, fill=paint, stroke="black")


def centre_of(cell: tuple[int, int], size: float, hex: bool) -> tuple[float, float]:
    """Where the middle of a cell lies, if that of (0, 0) is the origin."""
    x, y = cell
    return (size * (x + y / 2), size * y * math.sqrt(3) / 2) if hex else (size * x, size * y)


@lru_cache(maxsize=1024)
def tile(piece: Piece, size: float = _SIDE, hex: bool = False) -> Group:
    """All the squares of a piece, with its cell (0, 0) about the origin."""
    return Group(
        Group(square(part or piece, size, hex), *centre_of(cell, size, hex))
        for cell, part in piece.cells
    )


@lru_cache(maxsize=256)
def pawn(piece: Piece, size: float = 30) -> Group:
    """A disc about the origin in its owner's colour, with that seat's number."""
    seat, image = int(piece.owner or 0), _image(piece)
    paint, middle = seat_colour(seat), Box(-12, -12, 24, 24)
    number = block(str(seat), middle, 20, "paper", bold=True)
    if image:
        sign = picture_in(picture_of(image, piece.name), Box(-8, -13, 16, 16), "paper")
    else:
        name_size = size_that_fits(piece.name, 22, 8, 6, True)
        sign = block(piece.name, Box(-11, -9, 22, 8), name_size, "paper", bold=True)
    shapes = [
        Circle(0, 0, 15, fill=paint, stroke="paper", stroke_width=1.5),
        Circle(0, 0, 13, stroke="paper", stroke_width=0.5, opacity=0.6),
        Detail([sign, block(str(seat), Box(-12, 1, 24, 11), 11, "paper", bold=True)], number),
    ]
    return Group(shapes, scale=size / 30, title=f"Seat {seat}'s {piece.name}")


def paint_of(piece: Piece) -> str:
    """Its colour, or one that it names, or else one that it shares with pieces of its kind."""
    if piece.owner is not None and not _colour(piece):
        return seat_colour(int(piece.owner))
    values = piece._asdict()
    family = str(_colour(piece) or next(filter(None, map(values.get, _FAMILIES)), "")).lower()
    for name in [family] if family else _WORD.findall(piece.name.lower()):
        # A card named Paper or Ink does not ask for that role.
        is_colour = name == family or name not in ("paper", "ink", "table", "gain", "loss")
        if paint := _suit(name)[1] or _EXPECTED.get(name) or (is_colour and paint_named(name)):
            return paint
    kind = family or re.sub(r"\d", "", piece.name)
    return _PAINTS[zlib.crc32(kind.encode(errors="replace")) % len(_PAINTS)]


def _suit(name: str) -> tuple[str, str]:
    """The sign and the paint of a usual suit."""
    return next((suit for key, suit in _SUITS.items() if name in (key, suit[0])), ("", ""))


def _colour(piece: Piece) -> object:
    return piece.colour or piece._asdict().get("color")


def _cost(piece: Piece) -> object:
    """A cost of 0 is shown only if it was given."""
    cost = piece._asdict().get("cost")
    return None if cost in ("", ()) else _written(cost) if isinstance(cost, tuple) else cost


def _image(piece: Piece) -> str | None:
    if not piece.image:
        names = [str(piece._asdict().get("suit")).lower(), *piece.name.lower().split()]
        return next(filter(None, (_suit(name)[0] for name in names)), None)
    try:
        if not is_emoji(str(piece.image)):
            embedded(piece.image)
    except ValueError as error:
        # A record must open on a computer that lacks its pictures.
        warnings.warn(f"{piece.name} is drawn without its picture. {error}", stacklevel=2)
        return None
    return str(piece.image)


def _kind(piece: Piece) -> str:
    values = piece._asdict()
    return str(values.get("kind") or values.get("type") or "")


def _note(piece: Piece) -> str:
    return "\n".join(filter(None, [*_values_in_words(piece), str(piece.text or "")]))


def _all_words(piece: Piece) -> str:
    return "\n".join(filter(None, (piece.name, _kind(piece), _note(piece))))


def _values_in_words(piece: Piece) -> list[str]:
    """The game's own values that nothing else on the piece tells: its words, then its numbers."""
    values = {key: value for key, value in piece._asdict().items() if key not in _DRAWN}
    in_name, in_text = (_WORD.findall(str(each).lower()) for each in (piece.name, piece.text))
    told = [*in_name, piece.name.lower(), _kind(piece).lower(), *([] if piece.image else _SUITS)]
    told += [_EXPECTED.get(piece.name.lower(), "")]
    # Colour never carries a meaning alone, and a card with nothing else may be one of a suit.
    is_bare = not (piece.text or piece.image or any(isinstance(v, str) for v in values.values()))
    if (colour := str(_colour(piece) or "#"))[0] != "#" and (is_bare or not paint_named(colour)):
        values = {"suit": colour} | values
    words, numbers = [], []
    for key, value in values.items():
        label = key.replace("_", " ").strip()
        # Rules text tells the rest, but not a number that it holds in neither digits nor signs.
        may_be_untold = type(value) in (int, float) and not _SIGN.search(str(piece.text))
        if not value or (piece.text and key not in (*_RANKS, "suit") and not may_be_untold):
            continue
        if isinstance(value, str | bool):
            words += [label if value is True else str(value)] * (str(value).lower() not in told)
        elif str(value).lstrip("-") not in (in_name if key in _RANKS else in_text):
            numbers.append(f"{label}\xa0{_written(value)}")
    return [", ".join(part) for part in (words, numbers) if part]


def _written(value: object) -> str:
    return " ".join(map(_written, value)) if isinstance(value, tuple) else str(value)
