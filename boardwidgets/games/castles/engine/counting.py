"""How much each seat has of what the favours and bonus cards count."""

from ..building.layout import Layout
from ..model.goals import COUNTED, SETS
from ..model.pieces import CORRIDOR_STACKS
from ..model.position import Position, layout_at
from ..model.rules import Rules, components
from ..tiles.rooms import shape_of
from ..tiles.tile import Tile


def tally(state: Position, seat: int) -> dict[str, int]:
    """How much a seat has of the thing that each goal counts, by the goal's id."""
    return tally_of(layout_at(state, seat), state.money[seat], state.game)


def tally_of(castle: Layout, money: int, rules: Rules) -> dict[str, int]:
    key = components(rules)
    if key not in castle.cache:
        castle.cache[key] = _castle_tally(castle, rules)
    return {**castle.cache[key], "money": money}


def tallies(state: Position) -> list[dict[str, int]]:
    return [tally(state, seat) for seat in range(state.game.players)]


def _castle_tally(castle: Layout, rules: Rules) -> dict[str, int]:
    counts, by_room = dict.fromkeys(COUNTED, 0), components(rules).goal_counts
    for tile in castle.tiles:
        for goal, more in by_room[tile.room].items():
            counts[goal] += more
    for goal in ("entrances", "completed", "incomplete"):
        counts[goal] = len(_counted_tiles(goal, castle, rules))
    for goal, members in SETS.items():
        counts[goal] = sum([counts[member] > 0 for member in members])
    return counts


def _counted_tiles(goal: str, castle: Layout, rules: Rules) -> list[Tile]:
    """The tiles that a goal counts. For entrances, a tile is there once for each."""
    if goal == "entrances":
        tiles = [castle.tiles[castle.plan.unconnected[door]] for door in castle.plan.entrances()]
        all_count = rules.entrance_goals_count_corridors
        return [t for t in tiles if all_count or shape_of(t.kind) not in CORRIDOR_STACKS]
    if goal in ("completed", "incomplete"):
        pairs = zip(castle.tiles, castle.doors_left, strict=True)
        tiles = [tile for tile, left in pairs if (left == 0) == (goal == "completed")]
        return [t for t in tiles if t.kind.in_market or rules.type_goals_count_corridors]
    members, by_room = set(SETS.get(goal, (goal,))), components(rules).goal_counts
    return [tile for tile in castle.tiles if members & by_room[tile.room].keys()]


def counted_pieces(goal: str, castle: Layout, rules: Rules) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tile.id for tile in _counted_tiles(goal, castle, rules)))
