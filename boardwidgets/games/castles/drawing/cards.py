"""Rooms at a small size, for the trays and the palette."""

from functools import lru_cache

from boardwidgets.core import signed
from boardwidgets.scene import Group, Shape, Text

from ..tiles.rooms import Room, pose_of
from .icons import chip, icon
from .labels import label_space, points_disc
from .lettering import ems, one_line, tray_size
from .shells import CELL, shell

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
