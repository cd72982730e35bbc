"""One house as a tower, standing on the origin, and its scoring marks."""

from functools import lru_cache
from typing import NamedTuple

from boardwidgets.core import counted, signed
from boardwidgets.scene import Group, Path, Polygon, Rect, Shape, Text, seat_colour

from ..engine.scoring import Award, Verdict, awards, line_for
from ..model.pieces import WHITE, Floor, House, house_id, pig_id, value_name, wolf_id
from ..model.rules import Rules
from ..text.sentences import house_name
from .figures import PAINTS, VALUE_DROP, crown, emblem, figure, windows

# The height of a roof with its chimney, and without.
_ROOF, _RIDGE = 50, 45
#: The room that a roof and its signs need above the top floor.
HEADROOM = _ROOF + 36


class FloorSize(NamedTuple):
    """The size of a floor, and the height of one below the ground."""

    width: float
    height: float
    basement_height: float


class Tower(NamedTuple):
    """All that a house's picture depends on. `extra` is the floors that its top card adds."""

    verdict: Verdict
    floor_size: FloorSize
    extra: int
    #: Whether those floors count only at the end.
    only_at_end: bool

    @property
    def roof_base(self) -> float:
        return -(floors_above_ground(self.verdict.house) + self.extra) * self.floor_size.height


def floors_above_ground(house: House) -> int:
    return sum(floor.played_as > 0 for floor in house.floors)


@lru_cache(maxsize=512)
def draw_tower(tower: Tower) -> Group:
    verdict, (width, height, basement_height) = tower.verdict, tower.floor_size
    house, up = verdict.house, floors_above_ground(verdict.house)
    down = len(house.floors) - up
    # The whole outline takes clicks, the gaps in its scaffolding too.
    reach = -tower.roof_base + _ROOF
    shapes: list[Shape] = [Rect(-width / 2, -reach, width, reach, fill="paper", opacity=0)]
    for level, floor in enumerate(house.floors, -down):
        if level < 0:
            drawn = _floor(floor, width, basement_height)
            shapes.append(Group(drawn, 0, (-level - 0.5) * basement_height))
        else:
            sway = 0 if verdict.stands else (-1) ** level * 2
            drawn = _floor(floor, width, height)
            shapes.append(Group(drawn, sway, -(level + 0.5) * height, turn=sway * 40 / width))
    added = _added_floor(width, height, tower.only_at_end)
    shapes += [Group(added, 0, -(level + 0.5) * height) for level in range(up, up + tower.extra)]
    roof = _roof(house.colour or WHITE, width, not house.wolves and house.pig is None)
    shapes.append(Group(roof, 0, tower.roof_base, turn=0 if verdict.stands else -240 / width))
    shapes += _residents(tower)
    sign = _sign(house.colour or WHITE, verdict.height, verdict.stands, verdict.tallest)
    shapes.append(Group(sign, 0, tower.roof_base - _ROOF - 9))
    return Group(shapes, piece=house_id(verdict.plot), title=_summary(verdict))


def _summary(verdict: Verdict) -> str:
    house = verdict.house
    fate = "is the tallest" if verdict.tallest else "stands" if verdict.stands else "falls"
    name, floors = house_name(house, verdict.plot), ", ".join(map(str, house.floors))
    return f"The {name}, {counted(verdict.height, 'floor')} high, {fate} as things are: {floors}"


@lru_cache(maxsize=512)
def _floor(floor: Floor, width: float, height: float) -> Group:
    paint, ink = PAINTS[floor.colour]
    value = value_name(floor.played_as)
    left, size = -width / 2, min(height * 0.72, width * 0.235, 20)
    shadow = height / 9  # Of the floor above.
    shapes: list[Shape] = [
        Rect(left, -height / 2, width, height, 1.5, fill=paint, stroke="black"),
        Rect(left, -height / 2, width, shadow, fill="black", opacity=0.14),
        Text(left + 2 + size * 0.75, 0, value, size=size, fill=ink, bold=True),
    ]
    taken = size * 1.5 + 4
    if floor.played_as > 0 and floor.played_as != floor.number:
        # The printed number is struck out beside the one that counts.
        x = left + taken + size * 0.1
        shapes.append(Text(x, 0, floor.number, size=size * 0.62, fill=ink))
        shapes.append(Path(f"M{x - 4:.1f} 3l8-6", stroke=ink, stroke_width=0.8))
        taken += size * 0.6
    pane = (left + taken, shadow + 1 - height / 2, width - taken - 2, height * 8 / 9 - 2.5)
    return Group([shapes, windows(floor.colour, floor.number, *pane, rows=2)])


@lru_cache(maxsize=64)
def _added_floor(width: float, height: float, only_at_end: bool) -> Group:
    """Scaffolding for the floors of a 7, and an outline for those that count only at the end."""
    x, y = width / 2 - 3, height / 2
    if only_at_end:
        outline = Rect(-x, -y, 2 * x, height, fill="paper", stroke="ink", dash=3, opacity=0.7)
        return Group([outline, Text(0, 0, "+1 at end", size=min(width / 6, height * 0.6, 12))])
    braces = f"M{-x:g} {-y:g}V{y:g}L0 {-y:g}L{x:g} {y:g}V{-y:g}L0 {y:g}zH{x:g}M0 {-y:g}V{y:g}"
    return Group([Path(braces, stroke="muted", stroke_width=2)])


@lru_cache(maxsize=64)
def _roof(colour: str, width: float, empty: bool) -> Group:
    paint, ink = PAINTS[colour]
    base, ridge = width / 2 + 4, width / 2 - 10
    outline = [(-base, 0), (-ridge, -_RIDGE), (ridge, -_RIDGE), (base, 0)]
    tiles = ""
    for y in (-36, -27, -18, -9):
        half = base + (base - ridge) * y / _RIDGE
        across = round(half / 5)
        tiles += f"M{-half:.1f} {y}" + f"q{half / across:.2f} 6 {2 * half / across:.2f} 0" * across
    return Group(
        [
            Rect(ridge - 3, -_ROOF, 8, 26, fill="brown", stroke="black"),
            Polygon(outline, fill=paint),
            Polygon(outline, fill="black", opacity=0.2),
            Path(tiles, stroke="black", opacity=0.25),
            Polygon(outline, stroke="black", stroke_width=1.2),
            _roof_window(colour, paint, ink) if empty else None,
        ]
    )


def _roof_window(colour: str, paint: str, ink: str) -> Group:
    frame = Path("M-12-6V-22A12 12 0 0 1 12-22V-6z", fill=paint, stroke="black")
    return Group([frame, Group(emblem(colour, ink), 0, -19, scale=0.85)])


def _window_of(tower: Tower, index: int) -> tuple[float, float, float]:
    """Where a resident's head looks out of the roof, and its scale. A pig comes after wolves."""
    house = tower.verdict.house
    residents = len(house.wolves) + (house.pig is not None)
    step = min((tower.floor_size.width + 4) / residents, 32)
    scale = min(step / 28, 1)
    return (index - (residents - 1) / 2) * step, tower.roof_base - (VALUE_DROP + 7) * scale, scale


def _residents(tower: Tower) -> list[Shape]:
    house, plot = tower.verdict.house, tower.verdict.plot
    living = [
        (figure(value, owner), wolf_id(plot, index), f"A wolf of seat {owner}, worth {value}")
        for index, (owner, value) in enumerate(house.wolves)
    ]
    if house.pig is not None:
        living.append((figure(house.pig), pig_id(plot), f"A pig, worth {house.pig}"))
    shapes: list[Shape] = []
    for index, (drawn, piece, title) in enumerate(living):
        x, y, scale = _window_of(tower, index)
        shapes.append(Group([_WINDOW, drawn], x, y, scale=scale, piece=piece, title=title))
    return shapes


_WINDOW = Group(Path("M-13 24V-2A13 13 0 0 1 13-2V24z", fill="black", opacity=0.6))


@lru_cache(maxsize=256)
def _sign(colour: str, height: int, stands: bool, tallest: bool) -> Group:
    """The house's colour and height, under a crown or a warning."""
    ink = "ink" if stands else "loss"
    half = 19 if height < 10 else 24
    return Group(
        [
            Group(crown(), 0, -15) if tallest else None,
            None if stands else Text(0, -17, "falls", size=12, fill=ink, bold=True, halo="paper"),
            Rect(-half, -9, 2 * half, 18, 9, fill="paper", stroke=ink, dash=0 if stands else 3),
            Group(emblem(colour, "ink"), 11 - half, 0, scale=0.58),
            Text(7, 0, height, size=14, fill=ink, bold=True),
        ]
    )


@lru_cache(maxsize=512)
def draw_marks(game: Rules, tower: Tower) -> Group:
    """The points of each ledger line, on the part of the tower that earns them."""
    return Group(_mark(tower, award) for award in awards(game, tower.verdict))


def _mark(tower: Tower, award: Award) -> Group:
    house, (width, height, _) = tower.verdict.house, tower.floor_size
    x, y = width / 2 - 12, 0.0
    if award.source in ("wolf", "pig"):
        x, y, scale = _window_of(tower, award.wolf if award.source == "wolf" else len(house.wolves))
        y += VALUE_DROP * scale
    elif award.source == "tallest":
        x, y = 23, tower.roof_base - _ROOF - 26
    elif award.source == "top card":
        y = -(floors_above_ground(house) - 0.5) * height - 3
    return Group(
        _points_tag(award.points, award.seat), x, y, line=line_for(tower.verdict, award).id
    )


@lru_cache(maxsize=128)
def _points_tag(points: int, seat: int) -> Group:
    half = 12 if abs(points) < 10 else 16
    paint = seat_colour(seat)
    tag = Rect(-half, -8, 2 * half, 16, 8, fill=paint, stroke="paper", stroke_width=1.5)
    return Group([tag, Text(0, 0, signed(points), size=12, fill="paper", bold=True)])
