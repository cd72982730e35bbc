"""The ways in which a tile can lie on the table."""

from dataclasses import dataclass
from typing import NamedTuple

from .geometry import SIDES, STEPS, Form, door_cell, form, turn_cell

# A door as the cell in front of it and the way it faces: (x, y, side, level). The hot path makes
# these as keys, and a plain tuple is ten times as fast to make as a named one.
Opening = tuple[int, int, str, str]
Facing = tuple[str, str]  # a door's side and level

OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}


@dataclass(frozen=True, eq=False)
class Pose:
    """A tile's outline, fence and doors after some turns, with its box at the origin."""

    turns: int
    form: Form
    openings: tuple[Opening, ...]
    # For each door: how a door must face to meet it, and the cell that holds it.
    meetings: tuple[tuple[Facing, int, int], ...]


class Poses(NamedTuple):
    # For 0 to 3 turns. Turns that give the same outline, doors and fence share one pose.
    turned: tuple[Pose, ...]
    distinct: tuple[Pose, ...]
    levels: tuple[str, ...]  # of each door: "up" or "down"


def poses(shape: int | str, doors: tuple[str, ...], levels: tuple[str, ...], fenced: bool) -> Poses:
    turned: list[Pose] = []
    distinct: dict[object, Pose] = {}
    for turns in range(4):
        pose = _pose(shape, doors, levels, fenced, turns)
        looks = (pose.form.cells, pose.form.fence_side, frozenset(pose.openings))
        turned.append(distinct.setdefault(looks, pose))
    return Poses(tuple(turned), tuple(distinct.values()), levels)


def _pose(
    shape: int | str, doors: tuple[str, ...], levels: tuple[str, ...], fenced: bool, turns: int
) -> Pose:
    openings, meetings = [], []
    for door, level in zip(doors, levels, strict=True):
        cell = door_cell(shape, door[0], int(door[1:]))
        if cell is None:
            raise ValueError(f"The shape {shape} has no wall for the door {door}.")
        x, y = turn_cell(shape, cell, turns)
        side = SIDES[(SIDES.index(door[0]) + turns) % 4]
        dx, dy = STEPS[side]
        openings.append((x + dx, y + dy, side, level))
        meetings.append(((OPPOSITE[side], level), x, y))
    return Pose(turns, form(shape, turns, fenced), tuple(openings), tuple(meetings))
