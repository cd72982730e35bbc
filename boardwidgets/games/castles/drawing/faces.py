"""A room with all that is printed on it: in a castle, in a tray, and on its own."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from boardwidgets.core import signed
from boardwidgets.games.common import figure
from boardwidgets.scene import (
    Box,
    Circle,
    Column,
    Component,
    Group,
    Paragraph,
    Rect,
    Scene,
    Shape,
    Text,
)
from boardwidgets.scene.picture import to_svg
from boardwidgets.scene.shapes import Detail

from ..geometry import Form, Point
from ..rooms import CORRIDORS, EFFECTS, FOYER, Room, lay, needs_expansion, pose_of, room_faults
from ..words import room_words
from .art import (
    CELL,
    WALL,
    Lettering,
    chip,
    disc,
    ems,
    fit,
    icon,
    one_line,
    outline,
    shell,
    tick,
    tray_size,
)

# What is printed on a tile. From near it is the name and signs, then the name, then the type.

# A name alone goes right up to the walls. With the signs, it leaves room for the scoring marks.
_NAME_MARGIN, _NEAR_MARGIN, _ROOMY_MARGIN = WALL + 0.5, 10, 15
# A castle looks calm if its names have few sizes. Only a name that fits none is smaller.
_LARGE, _MEDIUM, _SMALL = 29, 18, 15

# The signs at scale 1: the side of one, the width of three, and the size of their figures.
_SIGN, _HEAD, _FIGURES = 22, 64, 15
_CHIP = 19
_SCALES = (1.4, 0.99, 0.82, 0.7, 0.55)
# A board shows the signs from 10 px, and the name must then be 12.
_NAME_TO_FIGURES = 1.21
_MIN_ICON, _MAX_ICON, _MAX_FAR_ICON = 16, 36, 64
_BADGE_SPACE = 30


class Label(NamedTuple):
    """A label in its tile's box, and the places on it that the overlay needs."""

    group: Group
    #: It holds the name at every zoom.
    name: Box
    #: It holds the signs too.
    printed: Box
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
    space, sign = label_space(form), _type_sign(room.type, completed)
    if min(form.width, form.height) == 1:
        near, middle, name = _corridor(room, form, completed)
        size: float = _SIGN + 4
    else:
        near, (middle, name) = _near(room, space, completed), _name_alone(room, form, sign)
        size = min(space.width, space.height, _MAX_FAR_ICON)
    far = Group(sign, *middle_of(space), scale=size / 20)
    both = Box.holding([near.name, name])
    # The badge for a room's own points stands above the name, or else on the printed points.
    above = middle_of(both)[0], both.y - _BADGE_SPACE / 2
    has_space = form.radius > 2 or both.y - space.y >= _BADGE_SPACE - _NEAR_MARGIN
    points = above if has_space else near.points
    printed = Box.holding([both, near.printed])
    group = Detail(near.group.shapes, middle, far)
    return Label(group, both, printed, points, near.tick, near.scale)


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


def middle_of(box: Box) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def _about(middle: Point, width: float, height: float) -> Box:
    return Box(middle[0] - width / 2, middle[1] - height / 2, width, height)


def _name(room: Room, width: float, height: float) -> Lettering:
    """Its name in the largest of the usual sizes that fits."""
    largest = int(fit(room.name, width, height, _LARGE).size)
    size = next((size for size in (_LARGE, _MEDIUM, _SMALL) if size <= largest), largest)
    return fit(room.name, width, height, size)


def _name_alone(room: Room, form: Form, sign: Group) -> tuple[list[Shape], Box]:
    """The name as large as it fits, and its box. The type's sign has any room that is left."""
    spaces = _name_spaces(form)
    fits = [(_name(room, s.width, s.height), s) for s in spaces]
    name, space = max(fits, key=lambda found: found[0].size)
    length, depth, turn = space.width, space.height, 0
    # A name runs up a tall room only if that makes it larger.
    if depth > length and (upright := _name(room, depth, length)).size > name.size:
        name, length, depth, turn = upright, depth, length, -90
    if len(form.parts) > 1:
        # The sign has the foot of an L, which the name leaves free.
        cells = [((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in form.cells]
        foot = Box.around((x, y) for x, y in cells if not 0 < y - space.y < space.height)
        shapes, box = _written(name, middle_of(space))
        return [*shapes, Group(sign, *middle_of(foot), scale=_MAX_ICON / 20)], box
    # Along the name and across it: where the name stands, and where the sign does.
    beside, below = min(length - name.width - 6, depth), depth - name.height - 2
    size = min(max(beside, below), _MAX_ICON)
    if form.radius and size < _MAX_ICON:
        # The name needs the widest part of a circle, which leaves room beneath it.
        radius = form.radius * CELL
        size = min(radius - _NAME_MARGIN - name.height / 2, _MAX_ICON)
        shapes, box = _written(name, (radius, radius))
        down = radius + (name.height + size) / 2
        return [*shapes, Group(sign, radius, down, scale=size / _SIGN)], box
    if size < _MIN_ICON:
        return _written(name, middle_of(space), turn)
    if below >= size:
        name_at, sign_at = (0.0, -size / 2 - 1), (0.0, name.height / 2 + 1)
    else:
        name_at, sign_at = (size / 2 + 3, 0.0), (-name.width / 2 - 3, 0.0)
    shapes, box = _written(name, _beside(space, name_at, turn), turn)
    return [*shapes, Group(sign, *_beside(space, sign_at, turn), scale=size / _SIGN)], box


def _corridor(room: Room, form: Form, completed: bool) -> tuple[Label, list[Shape], Box]:
    """The label from near, and the name alone with its box. Both run along the corridor."""
    space = Box(0, 0, form.width * CELL, form.height * CELL)
    turn = -90 * (form.height > form.width)
    # A hallway's floor and doors tell which level it is on.
    lines = (room.name.removeprefix("Downstairs "),)
    name = Lettering(lines, _MEDIUM)
    shapes, box = _written(name, middle_of(space), turn)
    kind, points = (_beside(space, (way * (name.width / 2 + 13), 0), turn) for way in (-1, 1))
    shapes += [Group(_type_sign(room.type, completed), *kind, scale=0.9)]
    group = Group([shapes, Group(points_disc(room.points), *points)])
    near = Label(group, box, box, points, kind, 1)

    name = Lettering(lines, _LARGE)
    shapes, _ = _written(name, _beside(space, (0, -1.5), turn), turn)
    if completed and room.id != "stairs":
        shapes.append(Group(tick(), *_beside(space, (name.width / 2 + 20, 0), turn)))
    sides = (name.width, CELL - 2 * WALL)
    return near, shapes, _about(middle_of(space), *(reversed(sides) if turn else sides))


def _beside(space: Box, step: Point, turn: int) -> Point:
    """The point that is a step along and across a line of text from the middle of a space."""
    (x, y), (along, across) = middle_of(space), step
    return (x + across, y - along) if turn else (x + along, y + across)


def _written(name: Lettering, middle: Point, turn: int = 0) -> tuple[list[Shape], Box]:
    if turn:
        return [Group(name.at(0, 0), *middle, turn=turn)], _about(middle, name.height, name.width)
    return [*name.at(*middle)], _about(middle, name.width, name.height)


def _near(room: Room, space: Box, completed: bool) -> Label:
    """The name and the signs, which are as large as they can be while the name is larger still."""
    whole = _lead(room.value) + _CHIP * len(room.targets) if room.effect else 0
    roomiest = _name(room, space.width, space.height).size
    for scale in _SCALES:
        needed = _NAME_TO_FIGURES * _FIGURES * scale
        if scale > _SCALES[-1] and (needed > roomiest or _HEAD * scale > space.width + 4):
            continue
        width = space.width / scale
        # How wide the effect is, if it stands beside the points and not below them.
        beside = whole if whole + _HEAD + 8 <= width else 0
        rows = _effect_rows(room.effect, room.value, room.targets, min(whole, width))
        depth = _SIGN * scale * (1 if beside else 1 + len(rows))
        name = _name(room, space.width, space.height - depth)
        if (height := name.height + depth) <= space.height and name.size >= needed:
            break
    x, top = space.x + space.width / 2, space.y + (space.height - height) / 2
    y = round(top + name.height + _SIGN * scale / 2 + 1)
    # The tick comes last, since the seal that covers it reaches to the right.
    effect = beside and beside + 8
    left = -(_SIGN * (2 + completed) + effect) / 2
    points, seal = left + 1.5 * _SIGN, -left - _SIGN / 2
    signs = [
        Group(_type_sign(room.type, False), left + _SIGN / 2),
        Group(points_disc(room.points), points),
        Group(tick(), seal) if completed else None,
    ]
    for number, row in enumerate(rows, 1):
        place = (points + (_SIGN + effect) / 2, 0) if beside else (0, number * _SIGN)
        signs.append(Group(row, *place))
    shapes, box = _written(name, (x, top + name.height / 2))
    shapes.append(Group(signs, x, y, scale=scale))
    across = max(name.width, scale * max(-2 * left, min(whole, width)))
    printed = _about(middle_of(space), across, height)
    return Label(Group(shapes), box, printed, (x + points * scale, y), (x + seal * scale, y), scale)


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
        icon(_effect_sign(effect), left + lead - 11, 0, 18),
        _chips(beside, left + lead),
    ]
    rows = -(-len(below) // max(1, int(width // _CHIP)))
    across = -(-len(below) // rows) if rows else 1
    rest = (below[start : start + across] for start in range(0, len(below), across))
    return [Group(first), *(Group(_chips(row, -_CHIP * len(row) / 2)) for row in rest)]


def _effect_sign(effect: str) -> str:
    return effect if effect in EFFECTS else "star"


def points_disc(points: int) -> Group:
    return disc(figure(points), "paper", "ink", "ink")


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
    return Group([icon(kind, -2, -1.5, 16), Group(tick(), 6.5, 6, scale=0.5)])


# Rooms at a small size, for the trays and the palette.

#: A row of a tray. It fits the narrowest column, and a phone has two side by side.
ROW_WIDTH, ROW_HEIGHT = 183, 37

_THUMBNAIL_SCALE = 0.265
# A small room is drawn no larger than this, so that sizes can still be compared.
_MAX_PICTURE_SCALE = 0.25
_PICTURE = 31
_MAX_LARGE_DOTS = 6
_DOOR_DOT, _DOOR_FILLS = 2.4, {"up": "white", "down": "black"}
_ROW_FIGURES, _ROW_CHIP = 12, 15


@lru_cache(maxsize=1024)
def picture(room: Room) -> Group:
    """Its thumbnail, made to fit the square at the start of a row."""
    form = pose_of(room, 0).form
    fitting = _PICTURE / max(form.width, form.height) / CELL
    middle = _PICTURE / 2 + 2
    return thumbnail(room, round(min(fitting, _MAX_PICTURE_SCALE), 3), middle, middle + 1)


def thumbnail(room: Room, scale: float = _THUMBNAIL_SCALE, x: float = 0, y: float = 0) -> Group:
    """The room's outline, doors and type, about (x, y)."""
    form = pose_of(room, 0).form
    space, is_thin = label_space(form), min(form.width, form.height) == 1
    mark = None if is_thin else icon(room.type, *middle_of(space), min(space.height, 100))
    left, top = x - form.width * CELL * scale / 2, y - form.height * CELL * scale / 2
    # At this size a gap in the wall could not be seen. A dark dot is a door downstairs.
    dot: dict[str, Any] = {"stroke": "black", "stroke_width": round(0.8 / scale, 1)}
    radius = round(_DOOR_DOT / scale / (2 if len(room.doors) > _MAX_LARGE_DOTS else 1))
    doors = [
        Circle(door.x * CELL, door.y * CELL, radius, fill=_DOOR_FILLS[door.level], **dot)
        for door in lay(room).doors
    ]
    return Group([shell(room, 0), mark, doors], round(left), round(top), scale=scale)


@lru_cache(maxsize=1024)
def room_row(room: Room, width: float) -> Group:
    """The room's picture, and beside it the name above the points and the effect."""
    left = _PICTURE + 5
    space = width - left - 2
    size = tray_size(room.name, space, 13, bold=False)
    shapes = [
        picture(room),
        Group(one_line(room.name, space, size), left, 9.5),
        Group(_signs(room, space), left, 27),
    ]
    return Group(shapes)


def _signs(room: Room, width: float) -> Group:
    points, effect, value, targets = room.points, room.effect, room.value, room.targets
    shapes: list[Shape] = [Group(points_disc(points), 8, scale=0.8)]
    x = 20.0
    if not 0 <= points <= 9:
        # More than one figure would be too small on a disc.
        shapes = [Text(0, 0, signed(points), size=_ROW_FIGURES, bold=True, anchor="start")]
        x = ems(signed(points), True) * _ROW_FIGURES + 6
    if effect:
        shapes.append(Text(x, 0, signed(value), size=_ROW_FIGURES, bold=True, anchor="start"))
        x += ems(signed(value), True) * _ROW_FIGURES + 17
        pitch = min(_ROW_CHIP, (width - x) / max(len(targets), 1))
        shapes.append(icon(_effect_sign(effect), x - 7.5, 0, 13))
        shapes += [chip(t, x + pitch * (i + 0.5), 0, pitch - 1) for i, t in enumerate(targets)]
    return Group(shapes)


# A room outside a castle: as a notebook shows it, and as a tile to cut out.

_CAPTION_WIDTH = 7 * CELL
_SIZE_FIGURES = 26


def room_picture(room: Room) -> str:
    """The room and what is printed on it, or all that is wrong with it, as SVG."""
    rows: list[Shape]
    if room not in (FOYER, *CORRIDORS) and room_faults(room, None):
        faults = room_faults(room)
        lines = ["This room has faults:", *(f"{column}: {text}" for column, text in faults)]
        rows = [Paragraph("\n".join(lines), width=2 * _CAPTION_WIDTH, fill="loss")]
    else:
        needs = " Its type or effect needs an expansion." * needs_expansion(room)
        rows = [room_face(room, 0), Paragraph(room_words(room) + needs, width=_CAPTION_WIDTH)]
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
    # The back has no outline, which would show it if a printer shifts the backs a little.
    mirrored = replace(form, corners=tuple((form.width - x, y) for x, y in form.corners))
    back = Group([extent, outline(mirrored, 0, 0, CELL, fill="grey"), size])
    return Component(front, back, width=form.width * cell)
