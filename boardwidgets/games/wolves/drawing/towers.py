"""One house as a tower, and its scoring marks."""

from functools import lru_cache
from typing import NamedTuple

from boardwidgets.core import signed
from boardwidgets.scene import Group, Path, Polygon, Rect, Shape, Text, seat_colour
from boardwidgets.scene.groups import Badge, Detail

from ..engine.houses import one_floor_house
from ..engine.scoring import Award, Verdict, awards, line_for
from ..model.pieces import WHITE, Floor, House, house_id, pig_id, value_name, wolf_id
from ..model.rules import Rules
from ..text.sentences import house_name
from .figures import LARGE_TEXT, PAINTS, crown, emblem, resident, windows

#: The height of a floor below the ground.
BASEMENT = 17
# The heights of a roof, of the sign above it, and of the crown or the warning above that.
_ROOF, _SIGN, _CROWN = 36, 20, 16
#: The room that these need above the top floor.
HEADROOM = _ROOF + _SIGN + _CROWN
_MAX_RESIDENT_WIDTH = 28
_SMALL_TEXT = 11


class Site(NamedTuple):
    """Where a tower stands, and the size of its floors."""

    x: float
    ground: float
    width: float
    floor_height: float


def _floors_above_ground(house: House) -> int:
    return sum(floor.played_as > 0 for floor in house.floors)


def _top_alone(house: House) -> House:
    top = house.floors[-1]
    return one_floor_house(top.card, top.played_as)


@lru_cache(maxsize=512)
def floors_drawn(game: Rules, house: House) -> int:
    """The floors above the ground, with those that the top card adds."""
    built = _floors_above_ground(house)
    return built and built + max(game.height(_top_alone(house), at_end=True) - 1, 0)


@lru_cache(maxsize=512)
def draw_tower(game: Rules, verdict: Verdict, site: Site) -> Group:
    house, width, height = verdict.house, site.width, site.floor_height
    colour, leans = house.colour or WHITE, not verdict.stands
    up, levels = _floors_above_ground(house), floors_drawn(game, house)
    down, eaves = len(house.floors) - up, -levels * height
    reach = _ROOF + _SIGN - eaves
    # Unpainted, it is what a board outlines.
    shapes: list[Shape] = [
        Rect(-width / 2 - 2, -reach, width + 4, reach + down * BASEMENT, 6, fill="none")
    ]
    for level, floor in enumerate(house.floors, -down):
        shapes.append(_floor_at(floor, level, width, height, leans and level >= 0))
    if levels > up:
        only_at_end = game.height(_top_alone(house)) <= levels - up
        added = added_floors(levels - up, width, height, only_at_end)
        shapes.append(Group(added, 0, -up * height))
    is_empty = not house.wolves and house.pig is None
    shapes.append(Group(_roof(colour, width, is_empty), 0, eaves, turn=-300 / width * leans))
    shapes += _residents(verdict, width, eaves)
    board = sign(colour, verdict.height, verdict.stands, verdict.tallest)
    shapes.append(Group(board, 0, eaves - _ROOF - _SIGN / 2))
    fate = "is the tallest" if verdict.tallest else "stands" if verdict.stands else "falls"
    title = f"The {house_name(house, verdict.plot)} {fate}"
    return Group(shapes, site.x, site.ground, piece=house_id(verdict.plot), title=title)


@lru_cache(maxsize=1024)
def _floor_at(floor: Floor, level: int, width: float, height: float, leans: bool) -> Group:
    """Level 0 stands on the ground."""
    height = BASEMENT if level < 0 else height
    sway = (-1) ** level * 2 if leans else 0
    return Group(
        storey(floor, width, height), sway, -(level + 0.5) * height, turn=sway * 60 / width
    )


@lru_cache(maxsize=512)
def storey(floor: Floor, width: float, height: float) -> Group:
    """One floor about the origin, with its value on the left and its windows on the right."""
    paint, ink = PAINTS[floor.colour]
    left, size = -width / 2, min(height + 2, LARGE_TEXT)
    taken = size * 1.4 + 3
    value = Text(left + taken / 2, 0, value_name(floor.played_as), size=size, fill=ink, bold=True)
    wall = Rect(left, -height / 2, width, height, 1.5, fill=paint, stroke="black")
    beside = left + taken, 2 - height / 2, width - taken - 2, max(height - 4, 1)
    panes = windows(floor.colour, floor.number, *beside, rows=3)
    if floor.played_as in (floor.number, -floor.number) or size < LARGE_TEXT:
        return Group([wall, panes, Detail(value)])
    # Where it can be read, the printed number is struck out beside the one that counts.
    x = taken / 2 - 2
    printed = Text(x, 0, floor.number, size=_SMALL_TEXT, fill=ink)
    stroke = Path(f"M{x - 6:.1f} 4l12-8", stroke=ink, stroke_width=0.8)
    return Group([wall, Detail([value, printed, stroke], [value, panes], panes)])


@lru_cache(maxsize=64)
def added_floors(count: int, width: float, height: float, only_at_end: bool) -> Group:
    """Scaffolding for the floors of a 7, and an outline for those that count only at the end."""
    x, top = width / 2 - 3, -count * height
    if only_at_end:
        outline = Rect(-x, top, 2 * x, -top, fill="paper", stroke="ink", dash=3, opacity=0.7)
        words = Text(0, top / 2, "at end", size=_SMALL_TEXT) if -top >= _SMALL_TEXT else None
        return Group([outline, words and Detail(words)])
    braces = "".join(
        f"M{-x:g} {y:g}v{height:g}L0 {y:g}l{x:g} {height:g}V{y:g}l{-x:g} {height:g}zH{x:g}"
        for y in (top + level * height for level in range(count))
    )
    air = Rect(-x, top, 2 * x, -top, fill="paper", opacity=0.3)
    return Group([air, Path(braces, stroke="muted", stroke_width=2)])


@lru_cache(maxsize=64)
def _roof(colour: str, width: float, is_empty: bool) -> Group:
    paint, ink = PAINTS[colour]
    base, ridge, top = width / 2 + 3, width / 2 - 8, 4 - _ROOF
    outline = [(-base, 0), (-ridge, top), (ridge, top), (base, 0)]
    tiles = ""
    for y in (-24, -16, -8):
        half = base - (base - ridge) * y / top
        across = round(half / 5)
        tiles += f"M{-half:.1f} {y}" + f"q{half / across:.2f} 6 {2 * half / across:.2f} 0" * across
    window = Path("M-10-4V-17A10 10 0 0 1 10-17V-4z", fill=paint, stroke="black")
    return Group(
        [
            Rect(ridge - 1, 1 - _ROOF, 7, 22, fill="brown", stroke="black"),
            Polygon(outline, fill=paint),
            Polygon(outline, fill="black", opacity=0.2),
            Path(tiles, stroke="black", opacity=0.25),
            Polygon(outline, stroke="black", stroke_width=1.2),
            [window, Group(emblem(colour, ink), 0, -15, scale=0.7)] if is_empty else None,
        ]
    )


def _place_in_roof(house: House, width: float, index: int) -> tuple[float, float]:
    """The middle of a resident's place, and its width. A pig comes after the wolves."""
    count = len(house.wolves) + (house.pig is not None)
    step = min((width + 6) / count, _MAX_RESIDENT_WIDTH)
    return (index - (count - 1) / 2) * step, step


def _residents(verdict: Verdict, width: float, eaves: float) -> list[Group]:
    house, plot = verdict.house, verdict.plot
    living: list[tuple[str, int | None, int]] = [
        (wolf_id(plot, index), owner, value) for index, (owner, value) in enumerate(house.wolves)
    ]
    if house.pig is not None:
        living.append((pig_id(plot), None, house.pig))
    shapes = []
    for index, (piece, seat, value) in enumerate(living):
        x, room = _place_in_roof(house, width, index)
        shapes.append(Group(resident(value, seat, room), x, eaves, piece=piece))
    return shapes


@lru_cache(maxsize=256)
def sign(colour: str, height: int, stands: bool, tallest: bool) -> Group:
    """The house's colour and height, under a crown or a warning."""
    ink = "ink" if stands else "loss"
    half, above = 20 if height < 10 else 26, -(_SIGN + _CROWN) / 2
    texts = [Text(8, 0, height, size=LARGE_TEXT, fill=ink, bold=True)]
    if not stands:
        texts.append(
            Text(0, above - 1, "falls", size=LARGE_TEXT, fill=ink, bold=True, halo="paper")
        )
    dash = 0 if stands else 3
    return Group(
        [
            Group(crown(), 0, above + 2) if tallest else None,
            Rect(
                -half, -_SIGN / 2, 2 * half, _SIGN, _SIGN / 2, fill="paper", stroke=ink, dash=dash
            ),
            Group(emblem(colour, "ink"), 11 - half, 0, scale=0.62),
            Detail(texts),
        ]
    )


@lru_cache(maxsize=512)
def draw_marks(game: Rules, verdict: Verdict, site: Site) -> Group:
    """The points of each ledger line, by the part of the tower that earns them."""
    eaves = -floors_drawn(game, verdict.house) * site.floor_height
    marks = [_mark(verdict, award, site, eaves) for award in awards(game, verdict)]
    return Group(marks, site.x, site.ground)


def _mark(verdict: Verdict, award: Award, site: Site, eaves: float) -> Group:
    house = verdict.house
    x, y = site.width / 2 - 8, 0.0
    if award.source in ("wolf", "pig"):
        index = award.wolf if award.source == "wolf" else len(house.wolves)
        middle, room = _place_in_roof(house, site.width, index)
        x, y = middle + room / 2 + 6, eaves - 8
    elif award.source == "tallest":
        x, y = 24, eaves - HEADROOM + _CROWN / 2
    elif award.source == "top card":
        y = -(_floors_above_ground(house) - 0.5) * site.floor_height
    return _badge(line_for(verdict, award).id, award.points, award.seat, x, y)


@lru_cache(maxsize=1024)
def _badge(line: str, points: int, seat: int, x: float, y: float) -> Group:
    return Group(Badge(points_tag(points, seat), x, y), line=line)


@lru_cache(maxsize=128)
def points_tag(points: int, seat: int) -> Group:
    half = 13 if abs(points) < 10 else 17
    paint = seat_colour(seat)
    tag = Rect(-half, -9, 2 * half, 18, 9, fill=paint, stroke="paper", stroke_width=1.5)
    return Group([tag, Text(0, 0, signed(points), size=13, fill="paper", bold=True)])
