"""A room outside a castle: as a notebook shows it, and as a tile to cut out."""

from boardwidgets.scene import (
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

from ..text.words import room_words
from ..tiles.geometry import Form
from ..tiles.rooms import CORRIDORS, FOYER, Room, pose_of, room_faults
from .floor_plan import room_face
from .labels import label, label_space
from .shells import CELL, shell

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
