"""The pictures that the table is made of. They know nothing of a position."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ...core import listed
from ...scene import Circle, Group, Path, Polygon, Rect, Shape, Text, seat_colour
from ...scene.piles import points_tag
from ...scene.shapes import Detail
from .pieces import COLOURS, Card, Floor, value_name

if TYPE_CHECKING:
    from .rules import Wolves

#: Text of this size can be read when the street is as narrow as a phone. The rules need all of it.
LARGE_TEXT = 18
#: The smallest text on a card or in a tray.
SMALL_TEXT = 11

#: For each colour of card: its paint, and what can be read on that.
PAINTS = {
    "red": ("red", "ink"),
    "green": ("green", "ink"),
    "yellow": ("gold", "black"),
    "white": ("white", "black"),
}

# The wolves, pigs and emblems. Each is drawn about the origin, about 24 units across.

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
    placard = _placard(value, seat, 1 - size / 2, size)
    window = f"M{-half:.1f} 0V-23A{half:.1f} 12 0 0 1 {half:.1f}-23V0z"
    return Group(
        [
            Path(window, fill="black", opacity=0.6),
            Group(_head(seat), 0, -size - 4, scale=min(width / 28, 0.88)),
            placard if size == LARGE_TEXT and value < 10 else Detail(placard),
        ]
    )


@cache
def crown() -> Group:
    return Group(Path("M-9 6-11-5-5-1 0-8 5-1 11-5 9 6z", fill="gold", stroke="black"))


@cache
def seat_disc(seat: int) -> Group:
    disc = Circle(0, 0, 12, fill=seat_colour(seat))
    return Group([disc, Text(0, 0, seat, size=15, fill="paper", bold=True)])


def windows(colour: str, number: int, box: tuple[float, float, float, float]) -> Path:
    """As many windows as the number, centred in a box."""
    glass = "blue" if colour == "white" else "white"
    return Path(_panes(number, *box), fill=glass, stroke="black", stroke_width=0.6)


@lru_cache(maxsize=256)
def _panes(number: int, x: float, y: float, width: float, height: float) -> str:
    rows = min(3, max(1, round((number * height / width * 1.3) ** 0.5)))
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
    return "".join(panes)


# Cards as they lie in a hand or on a pile, each from its top left corner.

CARD_WIDTH = 48
CARD_HEIGHT = 58
CARD_CORNER = 5
SMALL_WIDTH = 29
SMALL_HEIGHT = 38
# The height of the row with the number, and of each power's row.
_HEAD, _POWER_ROW = 24, 13


@lru_cache(maxsize=256)
def face(card: Card, labels: tuple[str, ...]) -> Group:
    """A floor card, with a row at the bottom for each of its powers."""
    paint, ink = PAINTS[card.colour]
    foot = CARD_HEIGHT - 2 - _POWER_ROW * len(labels)
    shapes: list[Shape] = [
        Rect(
            0, 0, CARD_WIDTH, CARD_HEIGHT, CARD_CORNER, fill=paint, stroke="black", stroke_width=1.2
        ),
        Text(3, 13, card.number, size=20, fill=ink, bold=True, anchor="start"),
        Group(emblem(card.colour, ink), CARD_WIDTH - 9.5, 13, scale=0.65),
    ]
    if len(labels) < 2:
        shapes.append(
            windows(card.colour, card.number, (4, _HEAD, CARD_WIDTH - 8, foot - _HEAD - 2))
        )
    if labels:
        shapes.append(Rect(2, foot, CARD_WIDTH - 4, _POWER_ROW * len(labels), 3, fill="black"))
    for row, label in enumerate(labels):
        y = foot + (row + 0.5) * _POWER_ROW
        shapes.append(Text(CARD_WIDTH / 2, y, label, size=SMALL_TEXT, fill="white", bold=True))
    return Group(shapes)


@lru_cache(maxsize=128)
def small_face(card: Card) -> Group:
    paint, ink = PAINTS[card.colour]
    return Group(
        [
            Rect(0, 0, SMALL_WIDTH, SMALL_HEIGHT, 4, fill=paint, stroke="black"),
            Text(SMALL_WIDTH / 2, 12, card.number, size=16, fill=ink, bold=True),
            Group(emblem(card.colour, ink), SMALL_WIDTH / 2, 29, scale=0.6),
        ]
    )


@cache
def small_back() -> Group:
    """A paw print on blue."""
    pad = "M0-1C7-1 14 10 10 14C7 17 4 14 0 14S-7 17-10 14C-14 10-7-1 0-1z"
    toes = ((-13, -2), (-5, -11), (5, -11), (13, -2))
    paw = [Path(pad, fill="white"), [Circle(x, y, 4.4, fill="white") for x, y in toes]]
    return Group(
        [
            Rect(0, 0, SMALL_WIDTH, SMALL_HEIGHT, 4, fill="blue", stroke="black"),
            Group(paw, SMALL_WIDTH / 2, SMALL_HEIGHT / 2, scale=0.55),
        ]
    )


@cache
def passing_tag(seat: int) -> Group:
    """The tag on a card that is being passed to this seat."""
    tag = Rect(-20, -11, 40, 22, 11, fill="paper", stroke="ink")
    return Group([tag, Text(-9, 0, "to", size=12), Group(seat_disc(seat), 9, 0, scale=0.8)])


# The parts of a tower.

#: The height of a floor below the ground.
BASEMENT = 17
# The heights of a roof, of the sign above it, and of the crown or the warning above that.
ROOF, SIGN, CROWN = 36, 20, 16
#: The room that these need above the top floor.
HEADROOM = ROOF + SIGN + CROWN


@lru_cache(maxsize=1024)
def floor_at(
    floor: Floor, base: float, width: float, height: float, sway: float, is_top: bool
) -> Group:
    """`base` is how far it stands above the ground."""
    return Group(
        storey(floor, width, height, is_top), sway, -base - height / 2, turn=sway * 60 / width
    )


@lru_cache(maxsize=512)
def storey(floor: Floor, width: float, height: float, is_top: bool = False) -> Group:
    """One floor about the origin, with its value on the left and its windows on the right."""
    paint, ink = PAINTS[floor.colour]
    left, size = -width / 2, min(height + 2, LARGE_TEXT)
    taken = size * 1.4 + 3
    value = Text(left + taken / 2, 0, value_name(floor.played_as), size=size, fill=ink, bold=True)
    wall = Rect(left, -height / 2, width, height, 1.5, fill=paint, stroke="black")
    beside = left + taken, 2 - height / 2, width - taken - 2, max(height - 4, 1)
    panes = windows(floor.colour, floor.number, beside)
    if floor.played_as in (floor.number, -floor.number) or size < LARGE_TEXT:
        return Group([wall, panes, value if is_top else Detail(value)])
    # Where it can be read, the printed number is struck out beside the one that counts.
    x = taken / 2 - 2
    printed = Text(x, 0, floor.number, size=SMALL_TEXT, fill=ink)
    stroke = Path(f"M{x - 6:.1f} 4l12-8", stroke=ink, stroke_width=0.8)
    return Group([wall, value if is_top else Detail(value), Detail([printed, stroke], panes)])


@lru_cache(maxsize=64)
def added_floors(count: int, width: float, height: float, only_at_end: bool) -> Group:
    """Scaffolding for the floors of a 7, and an outline for those that count only at the end."""
    x, top = width / 2 - 3, -count * height
    if only_at_end:
        outline = Rect(-x, top, 2 * x, -top, fill="paper", stroke="ink", dash=3, opacity=0.7)
        words = Text(0, top / 2, "at end", size=SMALL_TEXT) if -top >= SMALL_TEXT else None
        return Group([outline, words and Detail(words)])
    braces = "".join(
        f"M{-x:g} {y:g}v{height:g}L0 {y:g}l{x:g} {height:g}V{y:g}l{-x:g} {height:g}zH{x:g}"
        for y in (top + level * height for level in range(count))
    )
    air = Rect(-x, top, 2 * x, -top, fill="paper", opacity=0.3)
    return Group([air, Path(braces, stroke="muted", stroke_width=2)])


@lru_cache(maxsize=64)
def roof(colour: str, width: float, is_empty: bool) -> Group:
    paint, ink = PAINTS[colour]
    base, ridge, top = width / 2 + 3, width / 2 - 8, 4 - ROOF
    outline = [(-base, 0), (-ridge, top), (ridge, top), (base, 0)]
    tiles = ""
    for y in (-24, -16, -8):
        half = base - (base - ridge) * y / top
        across = round(half / 5)
        tiles += f"M{-half:.1f} {y}" + f"q{half / across:.2f} 6 {2 * half / across:.2f} 0" * across
    window = Path("M-10-4V-17A10 10 0 0 1 10-17V-4z", fill=paint, stroke="black")
    return Group(
        [
            Rect(ridge - 1, 1 - ROOF, 7, 22, fill="brown", stroke="black"),
            Polygon(outline, fill=paint),
            Polygon(outline, fill="black", opacity=0.2),
            Path(tiles, stroke="black", opacity=0.25),
            Polygon(outline, stroke="black", stroke_width=1.2),
            [window, Group(emblem(colour, ink), 0, -15, scale=0.7)] if is_empty else None,
        ]
    )


@lru_cache(maxsize=256)
def sign(colour: str, height: int, stands: bool, tallest: bool) -> Group:
    """The house's colour and height, under a crown or a warning."""
    ink = "ink" if stands else "loss"
    half, above = 20 if height < 10 else 26, -(SIGN + CROWN) / 2
    texts = [Text(8, 0, height, size=LARGE_TEXT, fill=ink, bold=True)]
    if not stands:
        texts.append(
            Text(0, above - 1, "falls", size=LARGE_TEXT, fill=ink, bold=True, halo="paper")
        )
    dash = 0 if stands else 3
    return Group(
        [
            Group(crown(), 0, above + 2) if tallest else None,
            Rect(-half, -SIGN / 2, 2 * half, SIGN, SIGN / 2, fill="paper", stroke=ink, dash=dash),
            Group(emblem(colour, "ink"), 11 - half, 0, scale=0.62),
            texts,
        ]
    )


@lru_cache(maxsize=16)
def empty_plot(width: float) -> Group:
    """The outline of the next house to be started."""
    x = width / 2
    outline = f"M{-x:g} 0V-30L{10 - x:g}-54H{x - 10:g}L{x:g}-30V0z"
    return Group(
        [
            Path(outline, fill="paper", stroke="muted", stroke_width=1.5, dash=4, opacity=0.7),
            Path("M-7-24H7M0-31V-17", stroke="muted", stroke_width=2.5),
        ]
    )


# The scenery. It is day in the light theme, and night in the dark.

BUSH = Group(
    [
        Path(
            "M-17 0a8 8 0 0 1 3-14a11 11 0 0 1 20-2a9 9 0 0 1 10 16z", fill="green", stroke="muted"
        ),
        [Circle(x, y, 2, fill="pink") for x, y in ((-10, -7), (-2, -15), (3, -6), (11, -10))],
    ]
)
_CLOUD = Group(
    Path("M0 0a11 11 0 0 1 3-21a17 17 0 0 1 32-5a13 13 0 0 1 19 10a8 8 0 0 1 1 16z", fill="white")
)
_FIR = Group(Path("M0-44 9-27H5L14-12H8L17 4H-17L-8-12H-14L-5-27H-9z", fill="teal"))

#: How far the scenery runs past the street's box, to fill a panel of any shape.
_BLEED = 520
_ROAD_LINE = 26

# Where each lies: its part of the way across, its height, and its scale.
_CLOUDS = ((0.06, 58, 1.1), (0.3, 40, 0.75), (0.53, 72, 0.95), (0.84, 70, 0.8))
_FIRS = (
    (0.03, 76, 0.8), (0.06, 84, 1), (0.24, 88, 0.9), (0.27, 80, 0.6), (0.42, 50, 1),
    (0.45, 46, 0.7), (0.67, 98, 0.7), (0.7, 104, 1), (0.93, 98, 0.9), (0.965, 82, 0.7),
)  # fmt: skip


@lru_cache(maxsize=16)
def landscape(width: float, ground: float, kerb: float) -> Group:
    """Sky and hills above `ground`, earth from there to the `kerb`, and then the road."""
    # Hills, firs and clouds come again on each side of the street.
    view = _view(width, ground)
    pebbles = "".join(
        f"M{n * 37 - _BLEED} {ground + 10 + n * 23 % (kerb - ground - 14):g}h5"
        for n in range(round((width + 2 * _BLEED) / 37))
    )
    line = f"M{-_BLEED} {kerb + 2 * _ROAD_LINE:g}H{width + _BLEED:g}"
    return Group(
        [
            Path(_band(width, -_BLEED, ground), fill="blue", opacity=0.45),
            Circle(0.93 * width, 42, 30, fill="gold", opacity=0.2),
            Circle(0.93 * width, 42, 21, fill="gold", opacity=0.8),
            [Group(view, side * width) for side in (-1, 0, 1)],
            Path(_band(width, ground, kerb), fill="brown"),
            Path(pebbles, stroke="black", stroke_width=2, opacity=0.15),
            Path(_band(width, ground - 1, ground + 4), fill="green"),
            Path(_band(width, kerb, kerb + _BLEED), fill="grey"),
            Path(line, stroke="white", stroke_width=3, dash=_ROAD_LINE, opacity=0.7),
        ]
    )


def _band(width: float, top: float, bottom: float) -> str:
    return f"M{-_BLEED} {top:g}H{width + _BLEED:g}V{bottom:g}H{-_BLEED}z"


def _view(width: float, ground: float) -> Group:
    """Clouds and hills, which end as high as they begin."""
    w = width / 100
    far = f"M0 {ground}v-70q{14 * w:g}-60 {30 * w:g}-10t{35 * w:g}-15t{35 * w:g} 25V{ground}z"
    near = f"M0 {ground}v-24q{20 * w:g} 22 {42 * w:g}-14t{58 * w:g} 14V{ground}z"
    firs = [Group(_FIR, width * x, ground - y, scale=size) for x, y, size in _FIRS]
    return Group(
        [
            Group([Group(_CLOUD, width * x, y, scale=size) for x, y, size in _CLOUDS], opacity=0.5),
            Group([Path(far, fill="teal"), firs], opacity=0.5),
            Path(near, fill="green", opacity=0.45),
        ]
    )


# The key to the symbols on the table.

_KEY_WIDTH, _KEY_FLOOR = 48, 20


def key(game: Wolves) -> list[tuple[Shape, str]]:
    emblems = [Group(emblem(c, "ink"), 14 * at, scale=0.65) for at, c in enumerate(COLOURS)]
    rows: list[tuple[Shape, str]] = [
        (_framed(emblems, -7, -8, 56, 16), f"{listed(COLOURS).capitalize()}."),
        (sign("green", 4, stands=True, tallest=False), "A green house that is 4 floors high."),
        (
            _framed([sign("green", 5, stands=True, tallest=True)], -22, -26, 44, 37),
            "The tallest of its colour.",
        ),
        (sign("green", 3, stands=False, tallest=False), "It would fall if the game ended now."),
        (added_floors(1, _KEY_WIDTH, _KEY_FLOOR, False), "A floor that the top card adds."),
        (added_floors(1, _KEY_WIDTH, _KEY_FLOOR, True), "The same, but only at the end."),
        (_figure(figure(4, 1)), "A wolf worth 4, in the colour of Seat 1, who sent it."),
        (_figure(figure(3)), "A pig worth 3."),
        (points_tag(4, 0), "Points, in the colour of the player who gets them."),
    ]
    if len(values := game.values(9)) > 1:
        floor = storey(Floor("red", 9, values[1]), _KEY_WIDTH, _KEY_FLOOR)
        rows.append((floor, f"A 9 that was played as {values[1]}."))
    return rows


def _figure(drawn: Group) -> Group:
    return _framed([drawn], -15, -19, 30, 47)


def _framed(shapes: list[Group], x: float, y: float, width: float, height: float) -> Group:
    """Paths have no size of their own."""
    return Group([Rect(x, y, width, height, fill="none"), shapes])
