"""The face and the back of a card: its colour, its picture and its words."""

import math
import re
import zlib
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Unpack

from .parts import Options, fitted, outlined
from .shapes import (
    Box,
    Circle,
    Detail,
    Group,
    Polygon,
    Rect,
    Shape,
    Text,
    escape,
    explained,
    text_width,
)
from .text import block, clipped, cut, letters, size_that_fits
from .themes import ROLES, THEMES, colour

# Colours as people name them, and the ink that can be read on each.

_USUAL_COLOURS = {
    "amber": "#f2b01e", "aqua": "#5fd8e0", "beige": "#e6d8b8", "bronze": "#b8813f",
    "copper": "#c9794a", "coral": "#f5846b", "cream": "#f8efd2", "crimson": "#b81d3c",
    "cyan": "#5fd8e0", "emerald": "#1f9d62", "fuchsia": "#cf3fae", "gray": "grey",
    "indigo": "#45358f", "ivory": "#fbf7e6", "khaki": "#c5b783", "lavender": "#cfc3ee",
    "lilac": "#c9a8d8", "lime": "#a6d944", "magenta": "#cf3fae", "maroon": "#772232",
    "mint": "#aee6c6", "navy": "#21356b", "olive": "#6e7428", "peach": "#f9c9a4",
    "plum": "#7d3f74", "rose": "#eb8fa6", "ruby": "#b01c43", "salmon": "#f39a86",
    "sand": "#e2cb94", "scarlet": "#d12f1f", "silver": "#c3c7cd", "sky": "#9fd2f2",
    "tan": "#d0ae80", "turquoise": "#48cfc2", "violet": "#8a55c9",
}  # fmt: skip
_HEX = re.compile(r"#(?:[0-9a-f]{3}){1,2}")
_SHADE = re.compile(r"(light|dark)[ _-]?(\w+)")
#: The contrast that WCAG asks of small text.
_READABLE = 4.5


def paint_named(name: object) -> str | None:
    """The role or the `#hex` for a colour as people write it, such as "Navy" or "light blue"."""
    name = str(name).strip().lower()
    if name in ROLES or _HEX.fullmatch(name):
        return name
    if (shade := _SHADE.fullmatch(name)) and (base := paint_named(shade[2])):
        # A role's paint is pale in the light theme, and deep in the dark one.
        toward = 255 if shade[1] == "light" else 0
        mixed = ((2 * part + toward) // 3 for part in channels(base, shade[1]))
        return "#" + bytes(mixed).hex()
    return _USUAL_COLOURS.get(name)


@lru_cache(maxsize=256)
def ink_on(paint: str) -> str:
    """What can be read on this paint, in both themes."""

    def contrast(ink: str) -> float:
        pairs = (sorted(_light(each, theme) for each in (ink, paint)) for theme in THEMES)
        return min(lighter / darker for darker, lighter in pairs)

    if not paint or paint_named(paint) != paint or contrast("ink") >= _READABLE:
        return "ink"
    return max(("paper", "white", "#000"), key=contrast)


def channels(paint: str, theme: str = "light") -> bytes:
    """The red, green and blue of a role or a `#hex`."""
    digits = (colour(paint, theme) if paint in ROLES else paint)[1:]
    return bytes.fromhex(digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def _light(paint: str, theme: str) -> float:
    """WCAG's relative luminance, with the 0.05 that its contrast adds."""
    shares = (part / 255 for part in channels(paint, theme))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


# Pictures. SVG files are not among them, since those can hold script and addresses.

MAX_IMAGE_BYTES = 300_000
_MAX_EMOJI = 3
_IMAGE_START = re.compile(
    rb"(?P<png>\x89PNG\r\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)", re.S
)
#: A page has no files, so it is sent what `embedded` gave for each.
SENT_IMAGES: dict[str, str] = {}


def is_emoji(image: object) -> bool:
    """Whether an image is a few signs to write, and not the name of a file."""
    return isinstance(image, str) and "." not in image and len(letters(image)) <= _MAX_EMOJI


def embedded(image: str | PathLike[str]) -> str:
    """A picture file as a `data:` address, or a ValueError that says why it cannot be one."""
    name = str(image)
    if name in SENT_IMAGES:
        return SENT_IMAGES[name]
    if re.match(r"\w\w+:|[/\\]{2}", name):
        raise ValueError(f"{name!r:.80} is an address. Save the picture, and name its file.")
    try:
        if not (path := Path(name).expanduser()).is_file():
            raise ValueError(f"An image is an emoji or a file, and there is no file {name!r:.200}.")
        with path.open("rb") as file:
            content = file.read(MAX_IMAGE_BYTES + 1)
    except (OSError, RuntimeError) as error:
        raise ValueError(f"The picture {name!r:.200} cannot be read: {error}.") from None
    if not (start := _IMAGE_START.match(content)):
        raise ValueError(f"{name!r} is not a PNG, JPEG, GIF or WebP picture. Save it as one.")
    if len(content) > MAX_IMAGE_BYTES:
        raise ValueError(
            f"{name!r} is too large: the limit is {MAX_IMAGE_BYTES:,} bytes. Save it as a JPEG, "
            "about 600 pixels wide."
        )
    return f"data:image/{start.lastgroup};base64,{b64encode(content).decode()}"


@dataclass(frozen=True)
class _Image(Shape):
    """A picture in a square of one unit about the origin."""

    address: str

    def svg(self) -> str:
        return f"<image x='-.5' y='-.5' width='1' height='1' href='{escape(self.address)}'/>"

    def bounds(self) -> Box:
        return Box(-0.5, -0.5, 1, 1)


def picture_of(image: str | PathLike[str], title: str) -> str | Group:
    """An emoji as it is, or a file's picture. With a title, a group is sent to a page only once."""
    return str(image) if is_emoji(image) else Group(_Image(embedded(image)), title=title or " ")


def picture_in(picture: str | Group, box: Box, ink: str) -> Shape:
    """The picture in the middle of a box, as large as fits."""
    x, y = box.x + box.width / 2, box.y + box.height / 2
    if isinstance(picture, Group):
        return Group(picture, x, y, scale=min(box.width, box.height))
    size = min(box.width / len(letters(picture)), box.height) / 1.3
    return Text(x, y, picture, size=size, fill=ink)


def _star(x: float, y: float, size: float, points: int, inner: float) -> list[tuple[float, float]]:
    """The corners of a star. `inner` is how far out its notches lie, as a share of its points."""
    steps = ((math.pi * at / points, size / 2 * inner ** (at % 2)) for at in range(2 * points))
    return [(x + reach * math.sin(angle), y - reach * math.cos(angle)) for angle, reach in steps]


def _emblem(name: str, box: Box, ink: str) -> list[Shape]:
    """For a card with no picture: a star that follows from its name."""
    code, size = zlib.crc32(name.encode(errors="replace")), 0.84 * min(box.width, box.height)
    x, y, points = box.x + box.width / 2, box.y + box.height / 2, (4, 5, 6, 8, 10, 12)[code % 6]
    return [
        Circle(x, y, size / 2, stroke=ink, stroke_width=0.7, opacity=0.5),
        Polygon(_star(x, y, size * 0.9, points, 0.4 + code // 6 % 3 / 8), fill=ink, opacity=0.6),
        Circle(x, y, size / 11, fill="paper"),
    ]


# The face is laid out for a card of this width, and then scaled.

_WIDTH, _MARGIN = 64, 3.5
_TITLE_SIZE, _NOTE_SIZE, _NUMBER_SIZE = 11, 8, 11
#: A title as short as a playing card's rank is written larger.
_MAX_RANK_EMS, _RANK_SIZE = 1.4, 17
#: A note takes room from the picture until it has this size.
_EASY_NOTE_SIZE = 5.5
_LARGE_NOTE_SIZE = 9.5
#: A note that can be this large needs no box of its own, and is read on any board.
_PLAIN_NOTE_SIZE = 10.1
#: The sizes of the title on a card that is too small for its note.
_SMALL_CARD_SIZES = (11, 13, 16, 21)
_MAX_TWO_LINE_SIZE = 13
_MIN_PICTURE = 16


@explained
class Card(Group):
    """A card with a `label`. It may have a `note` with its rules, a `kind`, `cost` and `points`.

    `fill` is a role, a usual name of a colour or a `#hex`. `image` is an emoji or a picture's file.
    A board draws a card large enough to read, unless it `shrinks`. Then its note takes the
    picture's room, until it is too small for words. Face down, a card holds none of these.
    """

    def __init__(
        self,
        label: object = "",
        x: float = 0,
        y: float = 0,
        *,
        note: str = "",
        kind: str = "",
        cost: object = None,
        points: object = None,
        image: str | PathLike[str] | None = None,
        fill: str = "paper",
        face_up: bool = True,
        shrinks: bool = False,
        width: float = 64,
        height: float = 88,
        **options: Unpack[Options],
    ) -> None:
        if not face_up:
            back = [outlined(width, height, "blue"), _back(width, height)]
            super().__init__(back, x, y, **options)
            return
        fill = paint_named(fill) or fill
        ink, scale = ink_on(fill), max(min(width, height), 1) / _WIDTH
        picture = picture_of(image, options.get("title") or str(label)) if image else None
        face = _Face(
            label, note or "", kind, cost, points, picture, ink, width / scale, height / scale
        )
        drawn: Shape | None = None
        if cost is points is picture is None and not kind and not (shrinks and note):
            drawn = _plain_face(label, note, width, height, ink)
        if drawn is None or shrinks:
            first = Group(drawn, scale=1 / scale) if drawn else face.whole()
            drawn = Group(Detail(first, *face.smaller()) if shrinks else first, scale=scale)
        super().__init__([outlined(width, height, fill), drawn], x, y, **options)


def _plain_face(label: object, note: str, width: float, height: float, ink: str) -> Group | None:
    """A large label, and a few words beneath it. `None` if there are more than a few."""
    frame = Rect(3, 3, width - 6, height - 6, 4.5, stroke=ink, opacity=0.25)
    if not note:
        return Group([frame, fitted(label, 0, 0, width, height, 28, ink=ink)])
    if size_that_fits(str(note), width - 8, height * 0.44, 12, False) < _PLAIN_NOTE_SIZE:
        return None
    above = fitted(label, 0, 4, width, height * 0.5, 26, ink=ink)
    beneath = fitted(note, 0, height * 0.5, width, height * 0.47, 12, bold=False, ink=ink)
    return Group([frame, above, beneath])


class _Face(NamedTuple):
    """The title is at the top. The cost, the kind and the points are along the bottom."""

    label: object
    note: str
    kind: str
    cost: object
    points: object
    picture: str | Group | None
    ink: str
    width: float
    height: float

    def whole(self) -> Group:
        is_rank = isinstance(self.label, Shape) or text_width(str(self.label), 1) <= _MAX_RANK_EMS
        note, title_size = str(self.note), _RANK_SIZE if is_rank else _TITLE_SIZE
        top = _MARGIN if self.label in ("", None) else 1.2 * title_size + 6
        body = self._body(top, _NUMBER_SIZE, bool(self.kind))
        across = body.width - 4
        height = body.height if note else 0
        if note:
            shares = (0.4, 0.5, 0.6, 0.7)
            easy = (
                share
                for share in shares
                if size_that_fits(note, across, share * height - 3, _NOTE_SIZE) >= _EASY_NOTE_SIZE
            )
            height *= next(easy, shares[-1] if self.picture else 1)
        title = fitted(self.label, 0, 1.5, self.width, top - 1.5, title_size, ink=self.ink)
        shapes: list[object] = [title]
        if self.kind:
            side = _MARGIN if self.cost is self.points is None else 19
            foot = Box(side, self.height - 15, self.width - 2 * side, 12)
            size = size_that_fits(str(self.kind), foot.width, foot.height, _NOTE_SIZE)
            shapes.append(block(str(self.kind), foot, size, self.ink))
        if height < body.height:
            shapes += self._window(body._replace(height=body.height - height - 1.5 * bool(note)))
        if note:
            box = Box(body.x, body.y + body.height - height, body.width, height)
            shapes += _note(note, box, size_that_fits(note, across, height - 3, _NOTE_SIZE))
        return Group([shapes, self._numbers(_NUMBER_SIZE)])

    def smaller(self) -> Iterator[Group]:
        """The faces for less and less room."""
        if self.note:
            yield from map(self._abridged, (_NOTE_SIZE, _LARGE_NOTE_SIZE))
        name, across = str(self.label), self.width - 2 * _MARGIN
        for size in _SMALL_CARD_SIZES:
            # Plain letters are narrower, so more of a name is left.
            is_bold = text_width(name, size, True) <= across
            lines = cut(name, across, size, 2 if size <= _MAX_TWO_LINE_SIZE else 1, is_bold)
            head = Box(_MARGIN, _MARGIN, across, size * 1.2 * (lines.count("\n") + 1))
            # The numbers lie half over the picture.
            window = self._body(head.y + head.height + 1, size / 2)
            title = block(lines, head, size, self.ink, is_bold)
            has_room = window.height > 1.3 * size + 2
            yield Group([title, self._window(window) if has_room else None, self._numbers(size)])
        yield Group(self._window(Box(0, 0, self.width, self.height).padded(-_MARGIN)))

    def _abridged(self, size: float) -> Group:
        """Its note has this size, and may be cut. The picture gets only the room that is left."""
        title = cut(str(self.label), self.width - 2 * _MARGIN, _TITLE_SIZE, 1)
        head = Box(0, 1.5, self.width, 1.2 * _TITLE_SIZE + 2)
        body = self._body(head.y + head.height, _NUMBER_SIZE)
        note = clipped(str(self.note), body.width - 4, body.height - 3, size)
        height = 1.2 * size * len(note.splitlines()) + 3
        window = body._replace(height=body.height - height - 1)
        box = Box(body.x, body.y + body.height - height, body.width, height)
        return Group(
            [
                block(title, head, _TITLE_SIZE, self.ink, bold=True),
                self._window(window) if window.height >= _MIN_PICTURE - 1 else None,
                _note(note, box, size),
                self._numbers(_NUMBER_SIZE),
            ]
        )

    def _body(self, top: float, number_size: float, has_kind: bool = False) -> Box:
        foot = 0 if self.cost is self.points is None and not has_kind else 1.3 * number_size
        return Box(_MARGIN, top, self.width - 2 * _MARGIN, self.height - top - foot - _MARGIN)

    def _window(self, box: Box) -> list[Shape]:
        glass = Rect(*box, 3, fill="white", opacity=0.3)
        if self.picture is None:
            return [glass, *_emblem(str(self.label), box, self.ink)]
        return [glass, picture_in(self.picture, box.padded(-1), self.ink)]

    def _numbers(self, size: float) -> list[Shape]:
        y, room = self.height - 2 - 0.65 * size, self.width / 2 - 3
        cost = number_tag(self.cost, 2.5, y, size, room, is_cost=True)
        return cost + number_tag(self.points, self.width - 2.5, y, size, room, is_cost=False)


def _note(text: str, box: Box, size: float) -> list[Shape]:
    paper = Rect(*box, 3, fill="paper", stroke="ink", stroke_width=0.4)
    return [paper, block(text, box.padded(-2), size, "ink")]


def number_tag(
    value: object, edge: float, y: float, size: float, room: float, is_cost: bool
) -> list[Shape]:
    """A cost on a gold coin to the right of `edge`, or points on a dark shield to its left."""
    if value is None:
        return []
    words, half = f"{value:g}" if isinstance(value, float) else str(value), 0.65 * size
    words = re.sub("^-", "−", words)
    wide = min(max(2 * half, text_width(words, size, True) + 3), room)
    box = Box(edge if is_cost else edge - wide, y - half, wide, 2 * half)
    size = size_that_fits(words, wide - 1, box.height, size, True)
    if is_cost:
        coin = Rect(*box, half, fill="gold", stroke="black", stroke_width=0.8)
        return [coin, block(words, box, size, "black", bold=True)]
    left, top, waist, tip = box.x, box.y, y + 0.6 * half, y + 1.1 * half
    corners = [(left, top), (edge, top), (edge, waist), (left + wide / 2, tip), (left, waist)]
    shield = Polygon(corners, fill="black", stroke="white", stroke_width=0.7)
    return [shield, block(words, box._replace(y=top - 0.5), size, "white", bold=True)]


@lru_cache(maxsize=16)
def _back(width: float, height: float) -> Group:
    """A compass rose in a double frame."""
    x, y, size = width / 2, height / 2, min(width, height) * 0.62
    inner = Box(0, 0, width, height).padded(-size / 10)
    corners = inner.padded(-size / 5.5).corners()
    return Group(
        [
            Rect(*inner, 4, fill="accent", opacity=0.3),
            Rect(*inner.padded(-size / 20), 2.5, stroke="white", stroke_width=0.7),
            [Polygon(_star(*corner, size / 6, 4, 0.4), fill="white") for corner in corners],
            Circle(x, y, size * 0.36, stroke="white", stroke_width=0.9),
            Polygon(_star(x, y, size * 0.66, 8, 0.45), fill="white", opacity=0.6),
            Polygon(_star(x, y, size, 4, 0.24), fill="white"),
            Circle(x, y, size / 16, fill="gold"),
        ]
    )
