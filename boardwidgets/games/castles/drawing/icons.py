"""The marks of the room types and effects, and other small signs. Each is 20 units across."""

from functools import cache, lru_cache

from boardwidgets.scene import Circle, Group, Path, Polygon, Rect, Shape, Text, seat_colour

from ..tiles.geometry import form
from ..tiles.rooms import COLOURS
from .lettering import shrunk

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
    "crown": "M-8 7l-1.5-12l5.5 4.5l4-7.5l4 7.5l5.5-4.5l-1.5 12z",
    "tick": "M-7 1l2.4-2.4l3 3l6.4-7l2.5 2.3l-8.8 9.6z",
}


@cache
def _icon(name: str, fill: str) -> Group:
    return Group(Path(_PATHS[name], fill=fill))


@lru_cache(maxsize=2048)
def icon(name: str, x: float, y: float, size: float = 20, fill: str = "ink") -> Group:
    """The sign of a type, an effect, "crown" or "tick", about its middle."""
    return Group(_icon(name, fill), x, y, scale=size / 20)


@cache
def _chip(kind: str) -> Group:
    square = Rect(-10, -10, 20, 20, 4, fill=COLOURS[kind], stroke="ink")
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


def silhouette(size: int, x: float, y: float, cell: float = 3.4) -> Shape:
    """The outline of the rooms of one size, about its middle."""
    shape = form(size, 0, False)
    if shape.radius:
        return Circle(x, y, shape.radius * cell, fill="muted")
    left, top = x - shape.width * cell / 2, y - shape.height * cell / 2
    return Polygon([(left + dx * cell, top + dy * cell) for dx, dy in shape.corners], fill="muted")


@lru_cache(maxsize=128)
def seat_disc(seat: int, x: float, y: float, size: float = 18) -> Group:
    return Group(disc(str(seat), seat_colour(seat), "paper"), x, y, scale=size / 20)
