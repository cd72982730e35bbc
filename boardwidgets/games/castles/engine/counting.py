"""How much each seat has of what the favours and bonus cards count."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..castle import Castle, per_castle
from ..model.components import Components
from ..model.goals import COUNTED, SETS
from ..model.pieces import CORRIDOR_STACKS
from ..tiles.rooms import shape_of
from ..tiles.tile import Tile

if TYPE_CHECKING:
    from ..rules import CastlesState


def tally(state: CastlesState, seat: int) -> dict[str, int]:
    """How much a seat has of the thing that each goal counts, by the goal's id."""
    return tally_of(state.castles[seat], state.money[seat], state.game._components)


def tally_of(castle: Castle, money: int, box: Components) -> dict[str, int]:
    return {**_castle_tally(castle, box), "money": money}


def tallies(state: CastlesState) -> list[dict[str, int]]:
    return [tally(state, seat) for seat in range(state.game.players)]


@per_castle
def _castle_tally(castle: Castle, box: Components) -> dict[str, int]:
    counts, by_room = dict.fromkeys(COUNTED, 0), box.goal_counts
    for tile in castle.tiles:
        for goal, more in by_room[tile.room].items():
            counts[goal] += more
    for goal in ("entrances", "completed", "incomplete"):
        counts[goal] = len(_counted_tiles(goal, castle, box))
    for goal, members in SETS.items():
        counts[goal] = sum([counts[member] > 0 for member in members])
    return counts


def _counted_tiles(goal: str, castle: Castle, box: Components) -> list[Tile]:
    """The tiles that a goal counts. For entrances, a tile is there once for each."""
    if goal == "entrances":
        tiles = [castle.tiles[castle._plan.unconnected[door]] for door in castle._plan.entrances()]
        all_count = box.rules.entrance_goals_count_corridors
        return [t for t in tiles if all_count or shape_of(t.kind) not in CORRIDOR_STACKS]
    if goal in ("completed", "incomplete"):
        pairs = zip(castle.tiles, castle._doors_left, strict=True)
        tiles = [tile for tile, left in pairs if (left == 0) == (goal == "completed")]
        return [t for t in tiles if t.kind.in_market or box.rules.type_goals_count_corridors]
    members, by_room = set(SETS.get(goal, (goal,))), box.goal_counts
    return [tile for tile in castle.tiles if members & by_room[tile.room].keys()]


@per_castle
def counted_pieces(castle: Castle, goal: str, box: Components) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tile.id for tile in _counted_tiles(goal, castle, box)))
