"""Rooms at a small size, with their words beneath them: for the market and the palette."""

from functools import lru_cache

from boardwidgets.scene import Box, Group, Rect

from ..text.words import room_words
from ..tiles.rooms import Room, pose_of
from .icons import icon
from .labels import effect_row, label_space, points_disc
from .lettering import fit
from .shells import CELL, shell

WIDTH, HEIGHT = 90, 110
_SCALE = 0.265
_SIGNS = 0.75


@lru_cache(maxsize=1024)
def thumbnail(room: Room) -> Group:
    """The room's outline, doors and mark, about its middle."""
    form = pose_of(room, 0).form
    x, y, width, height = label_space(form)
    thin = min(form.width, form.height) == 1
    mark = None if thin else icon(room.type, x + width / 2, y + height / 2, min(height - 6, 72))
    across, down = form.width * CELL * _SCALE, form.height * CELL * _SCALE
    return Group([shell(room, 0), mark], round(-across / 2), round(-down / 2), scale=_SCALE)


@lru_cache(maxsize=1024)
def room_card(room: Room) -> Group:
    """A card of `WIDTH` by `HEIGHT` from the origin."""
    inner = WIDTH - 4
    rows = effect_row(room.effect, room.value, room.targets, inner / _SIGNS)
    pitch = 15 if len(rows) < 3 else 11
    top = HEIGHT - 3 - pitch * len(rows)
    space = Box(2, 60, inner, top - 60)
    name = fit(room.name, space.width, space.height, 13)
    if name.size < 12:
        name = fit(room.name, space.width, space.height, 12, bold=False)
    return Group(
        [
            Rect(0, 0, WIDTH, HEIGHT, 5, fill="table", stroke="faint"),
            Group(thumbnail(room), WIDTH / 2, 33),
            Group(points_disc(room.points), 11, 12, scale=0.9),
            name.at(WIDTH / 2, space.y + space.height / 2),
            [
                Group(row, WIDTH / 2, top + pitch * (number + 0.5), scale=_SIGNS * pitch / 15)
                for number, row in enumerate(rows)
            ],
        ],
        title=room_words(room),
    )
