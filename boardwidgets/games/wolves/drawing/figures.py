"""The wolves, pigs and emblems. Each is drawn about the origin, about 24 units across."""

from functools import cache, lru_cache

from boardwidgets.scene import Circle, Group, Path, Rect, Shape, Text, seat_colour
from boardwidgets.scene.groups import Detail

#: Text of this size can still be read when the whole street is as narrow as a phone.
LARGE_TEXT = 18

#: For each colour of card: its paint, and what can be read on that.
PAINTS = {
    "red": ("red", "ink"),
    "green": ("green", "ink"),
    "yellow": ("gold", "black"),
    "white": ("white", "black"),
}

# A pig is the same pink by day and by night, like a wooden piece.
_SKIN, _SNOUT = "#f9c6d0", "#ee8fa6"

_EMBLEMS = {
    "red": "M0 9C-14-1-8-12 0-5C8-12 14-1 0 9z",
    "green": "M0-10 6-2H3L9 6H2V10H-2V6H-9L-3-2H-6z",
    "yellow": "M0-10 2.9-3.4 10-2.7 4.7 2.1 6.2 9 0 5.4-6.2 9-4.7 2.1-10-2.7-2.9-3.4z",
    "white": "M0-10 8 0 0 10-8 0zM0-4.5-3.6 0 0 4.5 3.6 0z",
}

# What tells one seat's wolves from another's, apart from their colour.
_OUTFITS: tuple[tuple[Shape, ...], ...] = (
    (),
    (
        Circle(-4.8, -2, 4, stroke="black", stroke_width=1.3),
        Circle(4.8, -2, 4, stroke="black", stroke_width=1.3),
    ),
    (Path("M-7.5-9.5C-7-18 7-18 7.5-9.5H10V-7H-10V-9.5z", fill="gold", stroke="black"),),
    (
        Path("M0-11-8-16V-6zM0-11 8-16V-6z", fill="gold", stroke="black"),
        Circle(0, -11, 2.2, fill="white", stroke="black"),
    ),
)


@lru_cache(maxsize=64)
def emblem(colour: str, fill: str) -> Group:
    """The mark of a colour: a heart, a fir, a star or a diamond."""
    return Group(Path(_EMBLEMS[colour], fill=fill))


@cache
def wolf_head(seat: int) -> Group:
    fur = (
        "M-11-17-3.5-9.5Q0-10.5 3.5-9.5L11-17Q13-9 10.5-4L14 2 10.5 2.5 12 6"
        "Q6 11 0 11T-12 6L-10.5 2.5-14 2-10.5-4Q-13-9-11-17z"
    )
    return Group(
        [
            Path(fur, fill=seat_colour(seat), stroke="black"),
            Path("M-9.8-13.5-6-9-9.5-7zM9.8-13.5 6-9 9.5-7z", fill=_SKIN),
            Path("M0-1C3-1 3 2 8 4Q6 10 0 10T-8 4C-3 2-3-1 0-1z", fill="white"),
            Circle(-4.8, -2.2, 2.6, fill="white"),
            Circle(4.8, -2.2, 2.6, fill="white"),
            Circle(-4.3, -2, 1.5, fill="black"),
            Circle(4.3, -2, 1.5, fill="black"),
            Path("M-2.6 2Q0 .6 2.6 2Q2 4.8 0 4.8T-2.6 2z", fill="black"),
            Path("M-3.6 6Q-1.6 8 0 5Q1.6 8 3.6 6", stroke="black", stroke_width=0.8),
            _OUTFITS[seat],
        ]
    )


@cache
def pig_head() -> Group:
    return Group(
        [
            Path(
                "M-11-4Q-14-10-11-15Q-5-14-3-9zM11-4Q14-10 11-15Q5-14 3-9z",
                fill=_SNOUT,
                stroke="black",
            ),
            Path("M0-11C16-11 17 11 0 11S-16-11 0-11z", fill=_SKIN, stroke="black"),
            Rect(-5.5, -0.8, 11, 7.6, 3.8, fill=_SNOUT, stroke="black", stroke_width=0.8),
            Path("M-2 1.8V4.2M2 1.8V4.2", stroke="black", stroke_width=1.4),
            Circle(-5.2, -3.6, 1.5, fill="black"),
            Circle(5.2, -3.6, 1.5, fill="black"),
        ]
    )


def _head(seat: int | None) -> Group:
    return pig_head() if seat is None else wolf_head(seat)


def _placard(value: int, seat: int | None, y: float, size: float) -> list[Shape]:
    """A value, held up in two paws."""
    paws, half = _SKIN if seat is None else seat_colour(seat), size / 2
    return [
        Rect(-half, y - half + 1, size, size - 2, 3, fill="white", stroke="black"),
        *(Circle(x, y - 2, 2.4, fill=paws, stroke="black") for x in (-half - 1, half + 1)),
        Text(0, y, value, size=size if value < 10 else size * 0.7, fill="black", bold=True),
    ]


@lru_cache(maxsize=128)
def figure(value: int, seat: int | None = None) -> Group:
    """A seat's wolf, or with no seat a pig, with its value beneath its head."""
    return Group([_head(seat), _placard(value, seat, 18, LARGE_TEXT)])


@lru_cache(maxsize=256)
def resident(value: int, seat: int | None, width: float) -> Group:
    """A wolf or a pig in a window of this width, whose sill is at the origin."""
    half, size = width / 2, min(width - 3, LARGE_TEXT)
    window = f"M{-half:.1f} 0V-23A{half:.1f} 12 0 0 1 {half:.1f}-23V0z"
    return Group(
        [
            Path(window, fill="black", opacity=0.6),
            Group(_head(seat), 0, -size - 4, scale=min(width / 28, 0.88)),
            Detail(_placard(value, seat, 1 - size / 2, size)),
        ]
    )


@cache
def crown() -> Group:
    return Group(Path("M-9 6-11-5-5-1 0-8 5-1 11-5 9 6z", fill="gold", stroke="black"))


@cache
def seat_disc(seat: int) -> Group:
    disc = Circle(0, 0, 12, fill=seat_colour(seat))
    return Group([disc, Text(0, 0, seat, size=15, fill="paper", bold=True)])


def windows(
    colour: str, number: int, x: float, y: float, width: float, height: float, rows: int
) -> Path:
    """As many windows as the number, centred in a box, in at most so many rows."""
    rows = min(rows, max(1, round((number * height / width * 1.3) ** 0.5)))
    across = -(-number // rows)
    rows = -(-number // across)
    step_y = min(height / rows, 20)
    step_x = min(width / across, step_y)
    wide, tall = step_x * 0.68, min(step_y * 0.76, step_x * 1.2)
    panes = []
    for index in range(number):
        row, column = divmod(index, across)
        in_row = min(across, number - row * across)
        left = x + width / 2 + (column - (in_row - 1) / 2) * step_x - wide / 2
        top = y + height / 2 + (row - (rows - 1) / 2) * step_y - tall / 2
        panes.append(f"M{left:.1f} {top:.1f}h{wide:.1f}v{tall:.1f}h-{wide:.1f}z")
    glass = "blue" if colour == "white" else "white"
    return Path("".join(panes), fill=glass, stroke="black", stroke_width=0.6)
