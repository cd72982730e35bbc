"""A room with all that is printed on it: in a castle, in a tray, and on its own."""

from functools import cache, lru_cache
from typing import NamedTuple

from boardwidgets.core import signed
from boardwidgets.scene import (
    Box,
    Circle,
    Column,
    Component,
    Group,
    Paragraph,
    Polygon,
    Rect,
    Scene,
    Shape,
    Text,
)
from boardwidgets.scene.picture import to_svg
from boardwidgets.scene.shapes import Detail

from ..geometry import Form, Point
from ..rooms import CORRIDORS, FOYER, Room, pose_of, room_faults
from ..words import room_words
from .art import CELL, WALL, Lettering, chip, disc, ems, fit, icon, one_line, shell, tray_size

# What is printed on a tile. From near it is the name and signs, then the name, then the type.

# A name alone goes right up to the walls. With the signs, it leaves room for the scoring marks.
_NAME_MARGIN, _NEAR_MARGIN, _ROOMY_MARGIN = WALL + 0.5, 10, 15
_MAX_NAME, _MAX_NEAR_NAME = 34, 30
_CORRIDOR_NAME, _NEAR_CORRIDOR_NAME = 30, 19
# A name runs up a tall room only if it is small across it, and turning makes it this much larger.
_SMALL_NAME, _TURNING_GAIN = 27, 1.2

# The signs at scale 1: the side of one, the width of three, and the size of their figures.
_SIGN, _HEAD, _FIGURES = 22, 64, 15
_CHIP = 19
_SCALES = (1.6, 1.4, 1.2, 1.0, 0.85, 0.7, 0.55)
# A board shows the signs from 10 px, and the name must then be 12.
_NAME_TO_FIGURES = 1.21
_MIN_ICON, _MAX_ICON, _MAX_FAR_ICON = 16, 36, 64
_BADGE_SPACE = 30


class Label(NamedTuple):
    """A label in its tile's box, and the places on it that the overlay needs."""

    group: Group
    #: It holds the name at every zoom.
    name: Box
    points: Point
    tick: Point
    scale: float


class _Near(NamedTuple):
    shapes: list[Shape]
    name: Box
    points: Point
    tick: Point
    scale: float


@lru_cache(maxsize=1024)
def room_face(room: Room, turns: int) -> Group:
    """A turned room with all that is printed on it, at the origin."""
    return Group([shell(room, turns), label(room, turns).group])


def label(room: Room, turns: int, completed: bool = False) -> Label:
    return _label(room, pose_of(room, turns).form, completed)


@lru_cache(maxsize=1024)
def _label(room: Room, form: Form, completed: bool) -> Label:
    is_corridor = min(form.width, form.height) == 1
    near = (_near_corridor if is_corridor else _near)(room, form, completed)
    middle, name = (_corridor_name if is_corridor else _name_alone)(room, form, completed)
    space = label_space(form)
    size = _SIGN + 4 if is_corridor else min(space.width, space.height, _MAX_FAR_ICON)
    far = Group(_type_sign(room.type, completed), *_middle(space), scale=size / 20)
    both = Box.around([*near.name.corners(), *name.corners()])
    # The badge for a room's own points stands above the name, or else on the printed points.
    above = _middle(both)[0], both.y - _BADGE_SPACE / 2
    has_space = form.radius > 2 or both.y - space.y >= _BADGE_SPACE - _NEAR_MARGIN
    points = above if has_space else near.points
    return Label(Detail(near.shapes, middle, far), both, points, near.tick, near.scale)


def label_space(form: Form) -> Box:
    """The rectangle within an outline that the name and signs may fill."""
    width, height = form.width * CELL, form.height * CELL
    if form.radius:
        return Box(0.14 * width, 0.19 * height, 0.72 * width, 0.62 * height)
    space = _name_spaces(form)[0]
    is_roomy = len(form.corners) == 4 and min(width, height) > 2 * CELL
    return space.padded(_NAME_MARGIN - (_ROOMY_MARGIN if is_roomy else _NEAR_MARGIN))


@lru_cache(maxsize=128)
def _name_spaces(form: Form) -> list[Box]:
    """The rectangles within an outline that a name may fill, the best for signs first."""
    width, height = form.width * CELL, form.height * CELL
    if form.radius:
        across = width - 2 * _NAME_MARGIN
        sides = ((0.8, 0.6), (0.86, 0.5), (0.95, 0.3))
        return [_about((width / 2, height / 2), across * w, across * h) for w, h in sides]
    if len(form.parts) > 1:
        arms = (Box.around((x * CELL, y * CELL) for x, y in part) for part in form.parts)
        return [max(arms, key=lambda arm: arm.width).padded(-_NAME_MARGIN)]
    if len(form.corners) == 4:
        return [Box(0, 0, width, height).padded(-_NAME_MARGIN)]
    # An octagon: its corners are cut off by a cell.
    insets = ((CELL / 2 - 1, CELL / 2 - 1), (4, CELL - 6))
    boxes = (Box(x, y, width - 2 * x, height - 2 * y) for x, y in insets)
    return [box.padded(-_NAME_MARGIN) for box in boxes]


def _middle(box: Box) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def _about(middle: Point, width: float, height: float) -> Box:
    return Box(middle[0] - width / 2, middle[1] - height / 2, width, height)


def _name_alone(room: Room, form: Form, completed: bool) -> tuple[list[Shape], Box]:
    """The name as large as it fits, and its box. The type's sign has any room that is left."""
    spaces = _name_spaces(form)
    fits = [(fit(room.name, s.width, s.height, _MAX_NAME), s) for s in spaces]
    name, space = max(fits, key=lambda found: found[0].size)
    length, depth, turn = space.width, space.height, 0
    if depth > length and name.size < _SMALL_NAME:
        upright = fit(room.name, depth, length, _MAX_NAME)
        if upright.size >= _TURNING_GAIN * name.size:
            name, length, depth, turn = upright, depth, length, -90
    if len(form.parts) > 1:
        shapes, box = _written(name, _middle(space))
        foot = Group(_type_sign(room.type, completed), *_foot(form), scale=_MAX_ICON / 20)
        return [*shapes, foot], box
    # Along the name and across it: where the name stands, and where the sign does.
    beside, below = min(length - name.width - 6, depth), depth - name.height - 2
    size = min(max(beside, below), _MAX_ICON)
    if form.radius and size < _MAX_ICON:
        return _in_circle(name, _type_sign(room.type, completed), form.radius * CELL)
    if size < _MIN_ICON:
        return _written(name, _middle(space), turn)
    if below >= size:
        name_at, sign_at = (0.0, -size / 2 - 1), (0.0, name.height / 2 + 1)
    else:
        name_at, sign_at = (size / 2 + 3, 0.0), (-name.width / 2 - 3, 0.0)
    shapes, box = _written(name, _beside(space, name_at, turn), turn)
    sign = Group(
        _type_sign(room.type, completed), *_beside(space, sign_at, turn), scale=size / _SIGN
    )
    return [*shapes, sign], box


def _foot(form: Form) -> Point:
    """The middle of the part of an L that its name leaves free."""
    name = _name_spaces(form)[0]
    middles = [((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in form.cells]
    return _middle(Box.around((x, y) for x, y in middles if not 0 < y - name.y < name.height))


def _in_circle(name: Lettering, sign: Group, radius: float) -> tuple[list[Shape], Box]:
    """The name needs the widest part of a circle, which leaves room beneath it."""
    shapes, box = _written(name, (radius, radius))
    size = min(radius - _NAME_MARGIN - name.height / 2, _MAX_ICON)
    shapes.append(Group(sign, radius, radius + (name.height + size) / 2, scale=size / _SIGN))
    return shapes, box


def _corridor_name(room: Room, form: Form, completed: bool) -> tuple[list[Shape], Box]:
    """Hallways and stairs are a cell wide, so their names run along them."""
    space, turn = _along(form)
    name = Lettering((_short_name(room),), _CORRIDOR_NAME)
    shapes, _ = _written(name, _beside(space, (0, -1.5), turn), turn)
    sides = (name.width, CELL - 2 * WALL)
    if completed and room.id != "stairs":
        shapes.append(Group(_tick(), *_beside(space, (name.width / 2 + 20, 0), turn)))
    return shapes, _about(_middle(space), *(reversed(sides) if turn else sides))


def _near_corridor(room: Room, form: Form, completed: bool) -> _Near:
    space, turn = _along(form)
    name = Lettering((_short_name(room),), _NEAR_CORRIDOR_NAME)
    shapes, box = _written(name, _middle(space), turn)
    kind, points = (_beside(space, (way * (name.width / 2 + 13), 0), turn) for way in (-1, 1))
    shapes += [Group(_type_sign(room.type, completed), *kind, scale=0.9)]
    shapes += [Group(points_disc(room.points), *points)]
    return _Near(shapes, box, points, kind, 1)


def _short_name(room: Room) -> str:
    """A hallway's floor and doors tell which level it is on."""
    return room.name.removeprefix("Downstairs ")


def _along(form: Form) -> tuple[Box, int]:
    """A corridor's box, and the turn of text that runs along it."""
    return Box(0, 0, form.width * CELL, form.height * CELL), -90 * (form.height > form.width)


def _beside(space: Box, step: Point, turn: int) -> Point:
    """The point that is a step along and across a line of text from the middle of a space."""
    (x, y), (along, across) = _middle(space), step
    return (x + across, y - along) if turn else (x + along, y + across)


def _written(name: Lettering, middle: Point, turn: int = 0) -> tuple[list[Shape], Box]:
    if turn:
        return [Group(name.at(0, 0), *middle, turn=turn)], _about(middle, name.height, name.width)
    return [*name.at(*middle)], _about(middle, name.width, name.height)


class _Layout(NamedTuple):
    name: Lettering
    scale: float
    rows: list[Group]
    #: How wide the effect is, if it stands beside the points and not below them.
    beside: float
    height: float


@lru_cache(maxsize=1024)
def _layout(room: Room, space: Box) -> _Layout:
    """The signs are as large as they can be while the name is larger still."""
    whole = _lead(room.value) + _CHIP * len(room.targets) if room.effect else 0
    roomiest = fit(room.name, space.width, space.height, _MAX_NEAR_NAME).size
    for scale in _SCALES:
        needed = _NAME_TO_FIGURES * _FIGURES * scale
        if scale > _SCALES[-1] and (needed > roomiest or _HEAD * scale > space.width + 4):
            continue
        width = space.width / scale
        beside = whole if whole + _HEAD + 8 <= width else 0
        rows = _effect_rows(room.effect, room.value, room.targets, min(whole, width))
        signs = _SIGN * scale * (1 if beside else 1 + len(rows))
        name = fit(room.name, space.width, space.height - signs, _MAX_NEAR_NAME)
        if name.height + signs <= space.height and name.size >= needed:
            break
    return _Layout(name, scale, rows, beside, name.height + signs)


def _near(room: Room, form: Form, completed: bool) -> _Near:
    space = label_space(form)
    name, scale, rows, beside, height = _layout(room, space)
    x, top = space.x + space.width / 2, space.y + (space.height - height) / 2
    y = round(top + name.height + _SIGN * scale / 2 + 1)
    # The tick comes last, since the seal that covers it reaches to the right.
    effect = beside and beside + 8
    left = -(_SIGN * (2 + completed) + effect) / 2
    points, tick = left + 1.5 * _SIGN, -left - _SIGN / 2
    signs = [
        Group(_type_sign(room.type, False), left + _SIGN / 2),
        Group(points_disc(room.points), points),
        Group(_tick(), tick) if completed else None,
    ]
    for number, row in enumerate(rows, 1):
        place = (points + (_SIGN + effect) / 2, 0) if beside else (0, number * _SIGN)
        signs.append(Group(row, *place))
    shapes, box = _written(name, (x, top + name.height / 2))
    shapes.append(Group(signs, x, y, scale=scale))
    return _Near(shapes, box, (x + points * scale, y), (x + tick * scale, y), scale)


@lru_cache(maxsize=1024)
def _effect_rows(effect: str, value: int, targets: tuple[str, ...], width: float) -> list[Group]:
    """An effect in signs, such as "+2", a way through and a type, as rows about the origin."""
    if not effect:
        return []
    lead = _lead(value)
    together = lead + _CHIP * len(targets) <= width
    beside, below = (targets, ()) if together else ((), targets)
    left = -(lead + _CHIP * len(beside)) / 2
    first = [
        Text(left + (lead - 21) / 2 - 1, 0, signed(value), size=_FIGURES, bold=True),
        icon(effect, left + lead - 11, 0, 18),
        _chips(beside, left + lead),
    ]
    rows = -(-len(below) // max(1, int(width // _CHIP)))
    across = -(-len(below) // rows) if rows else 1
    rest = (below[start : start + across] for start in range(0, len(below), across))
    return [Group(first), *(Group(_chips(row, -_CHIP * len(row) / 2)) for row in rest)]


def points_disc(points: int) -> Group:
    return disc(str(points).replace("-", "−"), "paper", "ink", "ink")


def _lead(value: int) -> int:
    """The width of an effect's value and sign."""
    return round(ems(signed(value), True) * _FIGURES) + 23


def _chips(kinds: tuple[str, ...], left: float) -> list[Group]:
    return [chip(kind, left + _CHIP * (i + 0.5), 0, _CHIP - 2) for i, kind in enumerate(kinds)]


@cache
def _type_sign(kind: str, completed: bool) -> Group:
    """A completed room has a tick on the corner of its sign."""
    if not completed:
        return icon(kind, 0, 0, 19)
    return Group([icon(kind, -2, -1.5, 16), Group(_tick(), 6.5, 6, scale=0.5)])


@cache
def _tick() -> Group:
    return Group([Circle(0, 0, 9, fill="gold", stroke="black"), icon("tick", 0, 0, 15, "black")])


# Rooms at a small size, for the trays and the palette.

#: A row of a tray. It fits the narrowest column, and a phone has two side by side.
ROW_WIDTH, ROW_HEIGHT = 183, 37

_THUMBNAIL_SCALE = 0.265
# A small room is drawn no larger than this, so that sizes can still be compared.
_MAX_PICTURE_SCALE = 0.25
_PICTURE = 31
_ROW_FIGURES, _ROW_CHIP = 12, 15


@lru_cache(maxsize=1024)
def thumbnail(room: Room) -> Group:
    """The room's outline, doors and type, about its middle."""
    return _scaled(room, _THUMBNAIL_SCALE)


@lru_cache(maxsize=1024)
def picture(room: Room) -> Group:
    """The same, made to fit the square at the start of a row."""
    form = pose_of(room, 0).form
    fitting = _PICTURE / max(form.width, form.height) / CELL
    middle = _PICTURE / 2 + 2
    return _scaled(room, round(min(fitting, _MAX_PICTURE_SCALE), 3), middle, middle + 1)


def _scaled(room: Room, scale: float, x: float = 0, y: float = 0) -> Group:
    form = pose_of(room, 0).form
    across, down = form.width * CELL * scale, form.height * CELL * scale
    return Group(_outline_and_type(room), round(x - across / 2), round(y - down / 2), scale=scale)


@lru_cache(maxsize=1024)
def _outline_and_type(room: Room) -> Group:
    form = pose_of(room, 0).form
    x, y, width, height = label_space(form)
    thin = min(form.width, form.height) == 1
    mark = None if thin else icon(room.type, x + width / 2, y + height / 2, min(height, 100))
    return Group([shell(room, 0), mark])


@lru_cache(maxsize=1024)
def room_row(room: Room, width: float) -> Group:
    """The room's picture, and beside it the name above the points and the effect."""
    left = _PICTURE + 5
    space = width - left - 2
    size = tray_size(room.name, space, 13, bold=False)
    shapes = [
        picture(room),
        Group(one_line(room.name, space, size), left, 9.5),
        Group(_signs(room.points, room.effect, room.value, room.targets, space), left, 27),
    ]
    return Group(shapes)


@lru_cache(maxsize=1024)
def _signs(points: int, effect: str, value: int, targets: tuple[str, ...], width: float) -> Group:
    shapes: list[Shape] = [Group(points_disc(points), 8, scale=0.8)]
    x = 20.0
    if not 0 <= points <= 9:
        # More than one figure would be too small on a disc.
        shapes = [Text(0, 0, signed(points), size=_ROW_FIGURES, bold=True, anchor="start")]
        x = ems(signed(points), True) * _ROW_FIGURES + 6
    if effect:
        shapes.append(Text(x, 0, signed(value), size=_ROW_FIGURES, bold=True, anchor="start"))
        x += ems(signed(value), True) * _ROW_FIGURES + 17
        pitch = min(_ROW_CHIP, (width - x) / len(targets))
        shapes.append(icon(effect, x - 7.5, 0, 13))
        shapes += [chip(t, x + pitch * (i + 0.5), 0, pitch - 1) for i, t in enumerate(targets)]
    return Group(shapes)


# A room outside a castle: as a notebook shows it, and as a tile to cut out.

_CAPTION_WIDTH = 7 * CELL
_SIZE_FIGURES = 26


def room_picture(room: Room) -> str:
    """The room and what is printed on it, or all that is wrong with it, as SVG."""
    rows: list[Shape]
    if room not in (FOYER, *CORRIDORS) and (faults := room_faults(room)):
        lines = ["This room has faults:", *(f"{column}: {text}" for column, text in faults)]
        rows = [Paragraph("\n".join(lines), width=2 * _CAPTION_WIDTH, fill="loss")]
    else:
        rows = [room_face(room, 0), Paragraph(room_words(room), width=_CAPTION_WIDTH)]
    return to_svg(Scene(Column(rows, align="middle")))


def cut_out(room: Room, cell: float) -> Component:
    """The tile, with cells of so many millimetres. Its back shows its size, which is its stack."""
    form = pose_of(room).form
    # The walls' middle line is all that counts for their bounds, so this gives the true size.
    extent = Rect(0, 0, form.width * CELL, form.height * CELL, fill="none")
    front = Group([extent, shell(room, 0, fence_inside=True), label(room, 0).group])
    space = label_space(form)
    x, y = extent.width - space.x - space.width / 2, space.y + space.height / 2
    size = Text(x, y, room.size, size=_SIZE_FIGURES, bold=True)
    return Component(front, Group([extent, _from_behind(form), size]), width=form.width * cell)


def _from_behind(form: Form) -> Shape:
    """It has no outline, which would show it if a printer shifts the backs a little."""
    if form.radius:
        radius = form.radius * CELL
        return Circle(radius, radius, radius, fill="grey")
    return Polygon([((form.width - x) * CELL, y * CELL) for x, y in form.corners], fill="grey")
