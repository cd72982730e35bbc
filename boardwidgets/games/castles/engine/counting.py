"""How much each seat has of what the favours and bonus cards count."""

from collections.abc import Sequence

from ..building.layout import Layout
from ..model.goals import COUNTED, SETS
from ..model.pieces import CORRIDOR_STACKS
from ..model.position import Position, layout_at
from ..model.rules import Rules, components
from ..tiles.rooms import shape_of
from ..tiles.tile import Tile


def tally(state: Position, seat: int) -> dict[str, int]:
    """How much a seat has of the thing that each goal counts, by the goal's id."""
    castle, key = layout_at(state, seat), components(state.game)
    if key not in castle.cache:
        castle.cache[key] = _castle_tally(castle, state.game)
    return {**castle.cache[key], "money": state.money[seat]}


def tallies(state: Position) -> list[dict[str, int]]:
    return [tally(state, seat) for seat in range(state.game.players)]


def _castle_tally(castle: Layout, rules: Rules) -> dict[str, int]:
    counts, by_room = dict.fromkeys(COUNTED, 0), components(rules).goal_counts
    for tile in castle.tiles:
        for goal, more in by_room[tile.room].items():
            counts[goal] += more
    counts["entrances"] = len(_entrance_tiles(castle, rules))
    counts["completed"] = len(_counted(castle.completed, rules))
    counts["incomplete"] = len(_counted(castle.tiles, rules)) - counts["completed"]
    for goal, members in SETS.items():
        counts[goal] = sum([counts[member] > 0 for member in members])
    return counts


def counted_pieces(goal: str, castle: Layout, rules: Rules) -> tuple[str, ...]:
    """The ids of the tiles that a goal counts."""
    if goal == "entrances":
        tiles = _entrance_tiles(castle, rules)
    elif goal in ("completed", "incomplete"):
        done = {tile.id for tile in castle.completed}
        tiles = [
            t for t in _counted(castle.tiles, rules) if (t.id in done) == (goal == "completed")
        ]
    else:
        members, by_room = set(SETS.get(goal, (goal,))), components(rules).goal_counts
        tiles = [tile for tile in castle.tiles if members & by_room[tile.room].keys()]
    return tuple(dict.fromkeys(tile.id for tile in tiles))


def _counted(tiles: Sequence[Tile], rules: Rules) -> list[Tile]:
    return [tile for tile in tiles if tile.kind.in_market or rules.type_goals_count_corridors]


def _entrance_tiles(castle: Layout, rules: Rules) -> list[Tile]:
    """The tile of each external entrance that goals count."""
    tiles = [castle.tiles[castle.plan.unconnected[door]] for door in castle.plan.entrances()]
    if rules.entrance_goals_count_corridors:
        return tiles
    return [tile for tile in tiles if shape_of(tile.kind) not in CORRIDOR_STACKS]
