"""Doors that no tile can ever be connected to."""

from ..tiles.geometry import SIDES
from ..tiles.poses import Opening
from ..tiles.rooms import HALLWAY, HALLWAY_DOWN, STAIRS, Room
from .plan import Plan

# At each of its doors, every tile needs the space of one of these three.
_SQUARE = Room("square", "", 100, "living", 0, doors=tuple(s + i for s in SIDES for i in "01"))
_SMALLEST = {
    side: [
        (pose.form, dx, dy)
        for room in (STAIRS, _SQUARE, HALLWAY)
        for pose in room._poses.distinct
        for (meets, _), dx, dy in pose.meetings
        if meets == side
    ]
    for side in SIDES
}


def is_dead_end(plan: Plan, door: Opening) -> bool:
    """Whether walls and fences leave no space for a tile in front of an unconnected door."""
    x, y, side, level = door
    if plan.taken & plan.grid.cell(x, y):
        return True
    on_its_level = HALLWAY if level == "up" else HALLWAY_DOWN
    for form, dx, dy in _SMALLEST[side]:
        cells, _, _ = plan.grid.masks(form, x - dx, y - dy)
        fenced = cells & plan.by_fences and plan.across_fence(on_its_level, form, x - dx, y - dy)
        if not cells & plan.taken and not fenced:
            return False
    return True
