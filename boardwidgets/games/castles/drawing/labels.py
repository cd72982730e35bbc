"""What is printed on a tile, always upright: its name, mark, points and effect."""

from functools import cache, lru_cache
from typing import NamedTuple

from boardwidgets.core import signed
from boardwidgets.scene import Box, Circle, Group, Shape, Text
from boardwidgets.scene.shapes import text_width

from ..tiles.geometry import Form, Point
from ..tiles.rooms import Room, pose_of
from .icons import chip, disc, icon
from .lettering import Lettering, fit
from .shells import CELL

# Marks of the overlay lie on the walls, so a label keeps this far from them.
_MARGIN = 10
_ROW = 22
_CHIP = 19
_HEAD = 64
_LARGEST_NAME = 26
_SCALES = (1.7, 1.5, 1.3, 1.15, 1.0, 0.85, 0.7, 0.55)


class Label(NamedTuple):
    """A label in its tile's box, and the places on it that the overlay needs."""

    group: Group
    box: Box
    name: Box
    points: Point
    tick: Point
    scale: float


@lru_cache(maxsize=1024)
def label(room: Room, turns: int, completed: bool = False) -> Label:
    form = pose_of(room, turns).form
    if min(form.width, form.height) == 1:
        return _corridor_label(room, form.width * CELL, form.height * CELL, completed)
    return _label(room, label_space(form), completed)


@lru_cache(maxsize=1024)
def effect_row(effect: str, value: int, targets: tuple[str, ...], width: float) -> list[Group]:
    """An effect in signs, such as "+2", a way through and a mark, as rows about the origin."""
    if not effect:
        return []
    amount = signed(value)
    lead = _lead(value)
    together = lead + _CHIP * len(targets) <= width
    beside, below = (targets, ()) if together else ((), targets)
    left = -(lead + _CHIP * len(beside)) / 2
    first = [
        Text(left + (lead - 21) / 2 - 1, 0, amount, size=15, bold=True),
        icon(effect, left + lead - 11, 0, 18),
        _chips(beside, left + lead),
    ]
    rows = -(-len(below) // max(1, int(width // _CHIP)))
    across = -(-len(below) // rows) if rows else 1
    rest = (below[start : start + across] for start in range(0, len(below), across))
    return [Group(first), *(Group(_chips(row, -_CHIP * len(row) / 2)) for row in rest)]


def effect_width(room: Room) -> float:
    """The width of the room's effect in one row."""
    if not room.effect:
        return 0
    return _lead(room.value) + _CHIP * len(room.targets)


def points_disc(points: int) -> Group:
    return disc(str(points).replace("-", "−"), "paper", "ink", "ink")


def _lead(value: int) -> int:
    """The width of an effect's value and sign."""
    return round(text_width(signed(value), 15, bold=True)) + 23


def _chips(kinds: tuple[str, ...], left: float) -> list[Group]:
    return [chip(kind, left + _CHIP * (i + 0.5), 0, _CHIP - 2) for i, kind in enumerate(kinds)]


def label_space(form: Form) -> Box:
    """The rectangle within an outline that the label may fill."""
    width, height = form.width * CELL, form.height * CELL
    if form.radius:
        return Box(0.14 * width, 0.19 * height, 0.72 * width, 0.62 * height)
    if len(form.parts) > 1:
        arms = (Box.around((x * CELL, y * CELL) for x, y in part) for part in form.parts)
        return max(arms, key=lambda arm: arm.width).padded(-_MARGIN)
    if len(form.corners) == 4:
        return Box(0, 0, width, height).padded(-_MARGIN - 4 * (min(width, height) > 2 * CELL))
    if width == height:
        return Box(0, 0, width, height).padded(-0.6 * CELL)
    across, down = (0.8 * CELL, 0.4 * CELL) if width > height else (0.4 * CELL, 0.8 * CELL)
    return Box(across, down, width - 2 * across, height - 2 * down)


class _Layout(NamedTuple):
    name: Lettering
    scale: float
    rows: list[Group]
    #: How wide the effect is, if it stands beside the points and not below them.
    beside: float
    height: float


@lru_cache(maxsize=1024)
def _layout(room: Room, space: Box) -> _Layout:
    """The signs are as large as they can be without making the name small beside them."""
    whole = effect_width(room)
    roomiest = fit(room.name, space.width, space.height, _LARGEST_NAME).size
    for scale in (scale for scale in _SCALES if _HEAD * scale <= space.width + 4):
        width = space.width / scale
        beside = whole if whole + _HEAD + 8 <= width else 0
        rows = effect_row(room.effect, room.value, room.targets, min(whole, width))
        signs = _ROW * scale * (1 if beside else 1 + len(rows))
        name = fit(room.name, space.width, space.height - signs, _LARGEST_NAME)
        if name.size < 12:
            name = fit(room.name, space.width + 4, space.height - signs, 13, bold=False)
        if name.height + signs <= space.height and name.size >= min(14 * scale, roomiest):
            break
    return _Layout(name, scale, rows, beside, name.height + signs)


@lru_cache(maxsize=1024)
def _label(room: Room, space: Box, completed: bool) -> Label:
    name, scale, rows, beside, height = _layout(room, space)
    x, top = space.x + space.width / 2, space.y + (space.height - height) / 2
    y = round(top + name.height + _ROW * scale / 2 + 1)
    head = [_mark(room.type)]
    head += [points_disc(room.points)] * room.in_market + [_tick()] * completed
    left = -(_ROW * len(head) + (beside and beside + 8)) / 2
    signs = [Group(sign, left + _ROW * (place + 0.5)) for place, sign in enumerate(head)]
    for number, row in enumerate(rows, 1):
        signs.append(Group(row, -left - beside / 2) if beside else Group(row, 0, number * _ROW))
    written = _name(name, x, top + name.height / 2)
    return Label(
        Group([written, Group(signs, x, y, scale=scale)]),
        box=Box(space.x, top, space.width, height),
        name=written.bounds(),
        points=(x + (left + 1.5 * _ROW) * scale, y),
        tick=(x + (left + (len(head) - 0.5) * _ROW) * scale, y),
        scale=scale,
    )


@lru_cache(maxsize=1024)
def _name(name: Lettering, x: float, y: float) -> Group:
    return Group(name.at(x, y))


@cache
def _mark(kind: str) -> Group:
    return icon(kind, 0, 0, 19)


@cache
def _tick() -> Group:
    return Group([Circle(0, 0, 9, fill="gold", stroke="black"), icon("tick", 0, 0, 15, "black")])


def _corridor_label(room: Room, width: float, height: float, completed: bool) -> Label:
    """Hallways and stairs are a cell wide, so most have room for their mark alone."""
    x, y = width / 2, height / 2
    tick = (x + 26, y) if width > height else (x, y + 26)
    shapes: list[Shape] = [chip(room.type, x, y)]
    if room.id != "stairs" and width > height:
        shapes = [icon(room.type, x - 48, y, 18), Text(x + 6, y, "Hallway", size=17, bold=True)]
        tick = (x + 62, y)
    box = Group(shapes[-1]).bounds()
    return Label(
        Group([shapes, Group(_tick(), *tick) if completed else None]), box, box, tick, tick, 1
    )
