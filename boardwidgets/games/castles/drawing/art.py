"""What all the drawing is made of: ids, fitted text, small signs, and a tile's walls."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from boardwidgets.scene import Box, Circle, Group, Path, Polygon, Rect, Shape, Text, seat_colour
from boardwidgets.scene.shapes import number, text_width
from boardwidgets.scene.text import letters

from ..geometry import STEPS, Form, Point, form
from ..rooms import Door, Room, colour_of, form_of, lay

# The ids that tie what is drawn to the controls and the ledger. A room's id is its own.


def castle_id(seat: int) -> str:
    return f"castle{seat}"


def price_id(marks: int) -> str:
    return f"price-{marks}"


def stack_id(name: int | str) -> str:
    return f"stack-{name}"


def choice_id(name: str) -> str:
    """A bonus card or a reward that is on offer."""
    return f"choice-{name}"


# Fitting text into a space.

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
    if ems(text) * size > width / _NARROWEST + 1:
        while ems(text + "…") * size > width / _NARROWEST:
            text = text[:-1]
        text += "…"
    return _Condensed(0, 0, text, width, size=size, anchor="start")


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
            left = -1  # Even a letter of no width starts a line.
            for letter in letters(word):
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


def in_thousands(amount: int) -> str:
    """Such as "500", "2k" or "12.5k"."""
    rounded = float(f"{amount:.3g}")
    power = min((len(str(int(rounded))) - 1) // 3, len(_THOUSANDS) - 1)
    return f"{rounded / 1000**power:g}{_THOUSANDS[power]}"


# The marks of the room types and effects, and other small signs. Each is 20 units across.

_PATHS = {
    # An armchair, two notes, the moon, a fir, a key, a fork and knife, an arch and steps.
    "living": "M-6-2v-3q0-3 3-3h6q3 0 3 3v3q-2 1-2 3h-8q0-2-2-3z"
    "M-9.5 1a2 2 0 0 1 4 0v1.5h11v-1.5a2 2 0 0 1 4 0l-1.5 6h-1v2h-2v-2h-10v2h-2v-2h-1z",
    "activity": "M-4-7l12-2.5v13.5a3.3 2.8 0 1 1-2-2.5v-6.5l-8 1.7v9.3a3.3 2.8 0 1 1-2-2.5z",
    "sleeping": "M1-9a9 9 0 1 0 8 12a7.5 7.5 0 0 1-8-12z",
    "outdoor": "M0-10l5.5 7.5h-2.5l5.5 8h-7v4h-3v-4h-7l5.5-8h-2.5z",
    "utility": "M-10 0a5 5 0 0 1 9.7-1.5h10.3v7h-2.5v-4h-1.5v3h-2.5v-3h-3.8"
    "a5 5 0 0 1-9.7-1.5zm3 0a2 2 0 0 0 4 0a2 2 0 0 0-4 0z",
    "food": "M-8-9h1.6v5h1.3v-5h1.6v5h1.3v-5h1.6v6q0 2.5-2.4 3v9h-2.6v-9"
    "q-2.4-.5-2.4-3zM7-9v18h-2.6v-7h-2.4q0-9 5-11z",
    "corridor": "M-8 9v-10a8 8 0 0 1 16 0v10h-4v-10a4 4 0 0 0-8 0v10z",
    "downstairs": "M-9-8h5v4.2h4.4v4.2h4.3v4.2h4.3v3.9h-18z",
    # A way through, a brick wall and a whole castle.
    "connected": "M-1.5-9h3v4.5h-3zm0 13.5h3v4.5h-3zM-9 0l5-4.5v3.2h8v-3.2l5 4.5"
    "l-5 4.5v-3.2h-8v3.2z",
    "adjacent": "M-8-7h7.4v4h-7.4zm8.6 0h7.4v4h-7.4zM-8-2h3.2v4h-3.2zm4.4 0h7.2v4"
    "h-7.2zm8.4 0h3.2v4h-3.2zM-8 3h7.4v4h-7.4zm8.6 0h7.4v4h-7.4z",
    "each": "M-8-8h3.6v3h2.6v-3h3.6v3h2.6v-3h3.6v6l-2 2v8h-3.7v-4a2.3 2.3 0 0 0"
    "-4.6 0v4h-3.7v-8l-2-2z",
    "star": "M0-10l2.9 6.3l6.9.8l-5.1 4.7l1.4 6.8l-6.1-3.4l-6.1 3.4l1.4-6.8l-5.1-4.7l6.9-.8z",
    "crown": "M-8 7l-1.5-12l5.5 4.5l4-7.5l4 7.5l5.5-4.5l-1.5 12z",
    "tick": "M-7 1l2.4-2.4l3 3l6.4-7l2.5 2.3l-8.8 9.6z",
}


@cache
def _icon(name: str, fill: str) -> Group:
    if name not in _PATHS:  # A new type of room has its first letter.
        return Group(Text(0, 0, name[0].upper(), size=20, bold=True, fill=fill))
    return Group(Path(_PATHS[name], fill=fill))


@lru_cache(maxsize=2048)
def icon(name: str, x: float, y: float, size: float = 20, fill: str = "ink") -> Group:
    """The sign of a type, an effect, "crown" or "tick", about its middle."""
    return Group(_icon(name, fill), x, y, scale=size / 20)


@cache
def _chip(kind: str) -> Group:
    square = Rect(-10, -10, 20, 20, 4, fill=colour_of(kind), stroke="ink")
    return Group([square, icon(kind, 0, 0, 15.5)])


@lru_cache(maxsize=1024)
def chip(kind: str, x: float, y: float, size: float = 20) -> Group:
    """A type's mark on a square of its colour."""
    return Group(_chip(kind), x, y, scale=size / 20)


@lru_cache(maxsize=512)
def disc(text: str, fill: str, ink: str, rim: str | None = None) -> Group:
    """A number on a disc at the origin, in smaller figures if it is long."""
    size = shrunk(text, 16.5, 14)
    face = Circle(0, 0, 10, fill=fill, stroke=rim)
    return Group([face, Text(0, 0, text, size=size, fill=ink, bold=True)])


def outline(shape: Form, x: float, y: float, cell: float, **style: Any) -> Shape:
    """A form with the corner of its box at (x, y), and cells of this size."""
    if radius := shape.radius * cell:
        return Circle(x + radius, y + radius, radius, **style)
    return Polygon([(x + dx * cell, y + dy * cell) for dx, dy in shape.corners], **style)


def silhouette(size: int, x: float, y: float, cell: float = 3.4) -> Shape:
    """The outline of the rooms of one size, about its middle."""
    shape = form(size, 0, False)
    left, top = x - shape.width * cell / 2, y - shape.height * cell / 2
    return outline(shape, left, top, cell, fill="muted")


@cache
def tick() -> Group:
    """The sign of a completed room."""
    return Group([Circle(0, 0, 9, fill="gold", stroke="black"), icon("tick", 0, 0, 15, "black")])


@lru_cache(maxsize=128)
def seat_disc(seat: int, x: float, y: float, size: float) -> Group:
    return Group(disc(str(seat), seat_colour(seat), "paper"), x, y, scale=size / 20)


# A tile's floor, walls, doors and fence, with the corner of its box at the origin.

#: The side of a cell.
CELL = 40

#: A tile's walls lie within its outline, so a door that faces a wall opens only its own half.
#: Doors stay within the walls, and the floor is left to the name.
WALL = 5
DOOR = 24
_SPIKE = 10


def floor_colour(room: Room) -> str:
    return "slate" if room.id == "hallway_down" else colour_of(room.type)


@lru_cache(maxsize=1024)
def shell(room: Room, turns: int, fence_inside: bool = False) -> Group:
    """On paper the fence is inside the walls, or it would be cut off."""
    tile = lay(room, turns=turns)
    steps = _steps(tile.turns) if room.id == "stairs" else None
    walls = _walls(form_of(tile), floor_colour(room), fence_inside)
    return Group([walls, steps, _doors(tile.doors)])


@lru_cache(maxsize=2048)
def doorway(door: Door, inside: str, outside: str) -> Group:
    """An open door, laid over the two shut ones, between floors of these colours."""
    opening = _opening(inside, outside, door.level)
    return Group(opening, door.x * CELL, door.y * CELL, turn=90 * "NESW".index(door.side))


@lru_cache(maxsize=256)
def _opening(inside: str, outside: str, level: str) -> Group:
    half, depth = DOOR / 2 + 0.5, WALL + 0.5
    bars = Path(f"M{-half} 0H{half}", stroke="ink", stroke_width=3, dash=3.6)
    beyond = Rect(-half, -depth, 2 * half, depth + 1, fill=outside)
    within = Rect(-half, 0, 2 * half, depth, fill=inside)
    return Group([beyond, within, bars if level == "down" else None])


@lru_cache(maxsize=256)
def _walls(form: Form, fill: str, fence_inside: bool) -> Group:
    style: dict[str, Any] = {"fill": fill, "stroke": "ink", "stroke_width": WALL}
    middle, corners = form.radius * CELL, _inset(form.corners)
    wall = (
        Circle(middle, middle, middle - WALL / 2, **style) if middle else Polygon(corners, **style)
    )
    return Group([wall, _fence(form.fence, fence_inside) if form.fence else None])


def _inset(corners: tuple[Point, ...]) -> list[Point]:
    """The middle line of the walls."""
    points = []
    for index, (x, y) in enumerate(corners):
        ax, ay = _inward(corners[index - 1], (x, y))
        bx, by = _inward((x, y), corners[(index + 1) % len(corners)])
        reach = WALL / 2 / (1 + ax * bx + ay * by)
        across, down = (ax + bx) * reach, (ay + by) * reach
        points.append((round(x * CELL + across, 1), round(y * CELL + down, 1)))
    return points


def _inward(start: Point, end: Point) -> Point:
    """The unit step into a tile from a wall that runs clockwise."""
    length = math.dist(start, end)
    return (start[1] - end[1]) / length, (end[0] - start[0]) / length


def _fence(line: tuple[Point, ...], inside: bool) -> Path:
    """Spikes. Nothing may touch a fence, so those that point outward cover no neighbour."""
    spikes = ""
    # How far into the tile the spikes start, and how far they go from there.
    base, reach = (WALL - 1, _SPIKE * 0.7) if inside else (1, -_SPIKE)
    for start, end in pairwise(line):
        count = max(1, round(math.dist(start, end) * CELL / 11))
        dx, dy = ((end[axis] - start[axis]) * CELL / count for axis in (0, 1))
        nx, ny = _inward(start, end)
        up = f" {number(dx / 2 + reach * nx)} {number(dy / 2 + reach * ny)}"
        down = f" {number(dx / 2 - reach * nx)} {number(dy / 2 - reach * ny)}"
        corner = f"{start[0] * CELL + base * nx:.0f} {start[1] * CELL + base * ny:.0f}"
        spikes += f"M{corner}l{(up + down) * count}z"
    box = Box.around((x * CELL, y * CELL) for x, y in line)
    return Path(spikes, box if inside else box.padded(_SPIKE), fill="ink")


def _doors(doors: tuple[Door, ...]) -> Group:
    """Shut doors: pale gaps in the wall, which have bars downstairs.

    Each is a thick line inside the middle of the wall, so the floor stays the largest shape.
    """
    gaps = {"up": "", "down": ""}
    depth = WALL / 2 + 0.6
    for door in doors:
        dx, dy = STEPS[door.side]
        x, y = door.x * CELL - dx * depth, door.y * CELL - dy * depth
        start = f"{x:g} {y - DOOR / 2:g}v" if dx else f"{x - DOOR / 2:g} {y:g}h"
        gaps[door.level] += f"M{start}{DOOR}"
    return Group(
        Path(data, stroke="paper", stroke_width=WALL - 0.6, dash=DOOR / 5 * (level == "down"))
        for level, data in gaps.items()
        if data
    )


def _steps(turns: int) -> Group:
    """Treads that darken toward the downstairs door. They are faint, since the name is on them."""
    treads = "".join(f"M{x} -15v30" for x in range(-44, 45, 11))
    flight = [
        Rect(-55, -15, 33, 30, fill="slate"),
        Rect(-22, -15, 33, 30, fill="slate", opacity=0.5),
        Path(treads, stroke="ink", stroke_width=1.5, opacity=0.2),
    ]
    x, y = (0.5, 1.5) if turns % 2 else (1.5, 0.5)
    return Group(flight, x * CELL, y * CELL, turn=90 * turns)
