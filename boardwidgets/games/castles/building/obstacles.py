"""Why a tile may not go somewhere, for many spots at once."""

from collections.abc import Sequence
from enum import StrEnum

from ..tiles.geometry import Cell, Form
from ..tiles.poses import Pose
from ..tiles.rooms import Room, pose_of
from ..tiles.tile import Placement
from .plan import Plan, Refusal

# The rarest comes first, since it is the hardest to see for oneself.
_WOULD = {
    Refusal.NO_ENTRANCE: "close the castle's last entrance",
    Refusal.FENCE: "touch a fence",
    Refusal.OVERLAP: "overlap another tile",
}


class Mismatch(StrEnum):
    """Why a tile has no connection."""

    NO_DOOR = "no door meets a door"
    DOWNSTAIRS = "that door is downstairs"
    UPSTAIRS = "that door is upstairs"
    STAIRS = "stairs may not lead to stairs"


def refused_placements(plan: Plan, room: Room) -> dict[Placement, Refusal]:
    """The placements at which doors would meet but a rule forbids it, with that rule."""
    return {
        at: reason
        for at in plan.aligned(room)
        if (reason := plan.refusal(room, pose_of(room, at.turns), at.x, at.y))
    }


def near_misses(plan: Plan, room: Room, pose: Pose) -> dict[Cell, Mismatch]:
    """The spots at which a door faces a door that it cannot connect to, and nothing overlaps."""
    misses = {}
    for x, y, side, level in plan.unconnected:
        for (facing, own_level), dx, dy in pose.meetings:
            if facing != side or (own_level == level and room.id != "stairs"):
                continue
            if plan.refusal(room, pose, x - dx, y - dy) is Refusal.NO_CONNECTION:
                other_level = Mismatch.DOWNSTAIRS if level == "down" else Mismatch.UPSTAIRS
                misses[x - dx, y - dy] = Mismatch.STAIRS if own_level == level else other_level
    return misses


def overlapping_spots(plan: Plan, form: Form) -> int:
    """The spots at which a form would cut into a tile, as cells of the plan's grid."""
    grid, sure, possible = plan.grid, 0, 0
    for x, y in form.cells:
        possible |= (taken := grid.moved(plan.taken, (-x, -y)))
        sure |= taken if (x, y) in form.solid else grid.moved(plan.solid, (-x, -y))
    # Two tiles can share a cell that neither fills.
    for x, y in grid.cells(possible ^ sure):
        if plan.overlapped(form, x, y):
            sure |= grid.cell(x, y)
    return sure


def why_nowhere(plan: Plan, faces: Sequence[Room]) -> str:
    """Why a tile has no legal placement with any of its faces up."""
    broken = {rule for room in faces for rule in refused_placements(plan, room).values()}
    if broken:
        return "it would " + " or ".join(words for rule, words in _WOULD.items() if rule in broken)
    levels = {level for room in faces for level in room._poses.levels}
    doors = [door for door in plan.unconnected if door[3] in levels]
    where = "" if len(levels) > 1 else " downstairs" if "down" in levels else " upstairs"
    if not doors:
        return f"the castle has no free door{where}"
    if any(not plan.taken & plan.grid.cell(x, y) for x, y, _, _ in doors):
        # Any other tile could be turned to meet such a door.
        return f"only stairs have a free door, and {Mismatch.STAIRS}"
    return f"every free door{where} is blocked by a tile"
