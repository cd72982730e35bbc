"""The king's favours and the bonus cards, and what they count."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..castle import Castle
from ..tiles.rooms import LARGE, ROUND, SIZES, SMALL, SQUARE, TYPES, Room
from ..tiles.tile import Tile

if TYPE_CHECKING:
    from .rules import Rules

# What each goal counts, by its id, in words. Favours and bonus cards share these ids.
_COUNTED = {
    **{kind: f"{kind} tile" for kind in TYPES},
    **{f"{kind}_area": f"{kind} area" for kind in TYPES},
    **{f"size_{size}": f"room of size {size}" for size in SIZES},
    "money": "mark",
    "entrances": "external entrance",
    "completed": "completed tile",
    "incomplete": "incomplete tile",
    "small": "small room",
    "large": "large room",
    "square": "square room",
    "round": "round room",
    "stairs": "stairs",
    "hallway": "hallway",
    "all_sizes": "all ten sizes",
    "all_types": "all eight types",
}
FAVOURS = (
    *TYPES,
    *(f"{kind}_area" for kind in TYPES),
    *("money", "entrances", "completed", "incomplete", "small", "large", "square", "round"),
)
BONUS_CARDS = (
    *TYPES,
    *(f"size_{size}" for size in SIZES),
    *("all_sizes", "all_types", "stairs", "hallway", "square", "round"),
    *("entrances", "completed", "money"),
)
SETS = {"all_sizes": tuple(f"size_{size}" for size in SIZES), "all_types": TYPES}


class BonusCard(NamedTuple):
    """It is worth `points` for each full `per` of the thing that it counts."""

    id: str
    points: int
    per: int = 1

    def score(self, count: int) -> int:
        return count // self.per * self.points

    @property
    def text(self) -> str:
        """Such as "2 points for each living tile"."""
        points = f"{self.points} point{'' if self.points == 1 else 's'}"
        if self.id in SETS:
            return f"{points} for {_COUNTED[self.id]}"
        if self.per == 1:
            return f"{points} for each {_COUNTED[self.id]}"
        return f"{points} for every {self.per:,} {_COUNTED[self.id]}s"


class Favour(NamedTuple):
    """A favour as it stands: what each seat has, and would score if the game ended now."""

    id: str
    text: str
    counts: tuple[int, ...]
    points: tuple[int, ...]


def favour_text(favour: str) -> str:
    """Such as "Most round rooms"."""
    if favour == "money":
        return "Most money"
    return f"Most {_COUNTED[favour]}{'' if favour.endswith('_area') else 's'}"


def bonus_cards(rules: Rules) -> dict[str, BonusCard]:
    """The 27 cards by id, at the values that these rules give them."""
    cards = [
        *map(BonusCard, TYPES, rules.type_card_points),
        *map(BonusCard, SETS["all_sizes"], rules.size_card_points),
        BonusCard("all_sizes", rules.all_sizes_card_points, len(SIZES)),
        BonusCard("all_types", rules.all_types_card_points, len(TYPES)),
        BonusCard("stairs", rules.stairs_card_points),
        BonusCard("hallway", rules.hallway_card_points),
        BonusCard("square", rules.square_card_points),
        BonusCard("round", rules.round_card_points),
        BonusCard("entrances", 1, rules.entrances_card_per_point),
        BonusCard("completed", 1, rules.completed_card_per_point),
        BonusCard("money", 1, rules.money_card_per_point),
    ]
    return {card.id: card for card in cards}


def room_counts(room: Room, rules: Rules) -> dict[str, int]:
    """What a tile adds to goals wherever it lies."""
    counts: dict[str, int] = {}
    if room.in_market or rules.type_goals_count_corridors:
        counts |= {room.type: 1, f"{room.type}_area": room.size}
    if room.in_market or rules.size_goals_count_corridors:
        if room.size in SIZES:
            counts[f"size_{room.size}"] = 1
        if room.size >= SMALL[0]:
            counts["large" if room.size in LARGE else "small"] = 1
    if room._shape in SQUARE:
        counts["square"] = 1
    elif room._shape in ROUND:
        counts["round"] = 1
    elif room._shape in ("hallway", "stairs"):
        counts[str(room._shape)] = 1
    return counts


def tally(castle: Castle, money: int, rules: Rules) -> dict[str, int]:
    """How much a player has of the thing that each goal counts."""
    key = (
        rules.size_goals_count_corridors,
        rules.type_goals_count_corridors,
        rules.entrance_goals_count_corridors,
    )
    if key not in castle._memo:
        castle._memo[key] = _castle_tally(castle, rules)
    return {**castle._memo[key], "money": money}


def _castle_tally(castle: Castle, rules: Rules) -> dict[str, int]:
    counts = dict.fromkeys(_COUNTED, 0)
    for tile in castle.tiles:
        for goal, more in rules._goal_counts[tile.room].items():
            counts[goal] += more
    counts["entrances"] = len(_entrance_tiles(castle, rules))
    counts["completed"] = len(_counted(castle.completed, rules))
    counts["incomplete"] = len(_counted(castle.tiles, rules)) - counts["completed"]
    for goal, members in SETS.items():
        counts[goal] = sum([counts[member] > 0 for member in members])
    return counts


def counted_pieces(goal: str, castle: Castle, rules: Rules) -> tuple[str, ...]:
    """The ids of the tiles that a goal counts."""
    if goal == "entrances":
        tiles = _entrance_tiles(castle, rules)
    elif goal in ("completed", "incomplete"):
        done = {tile.id for tile in castle.completed}
        tiles = [
            t for t in _counted(castle.tiles, rules) if (t.id in done) == (goal == "completed")
        ]
    else:
        members = set(SETS.get(goal, (goal,)))
        tiles = [tile for tile in castle.tiles if members & rules._goal_counts[tile.room].keys()]
    return tuple(dict.fromkeys(tile.id for tile in tiles))


def favour_points(counts: Sequence[int], rules: Rules) -> tuple[int, ...]:
    """Each seat's points from a favour, given how much each has."""
    points = []
    for count in counts:
        ahead = sum(other > count for other in counts)
        tied = counts.count(count) if rules.favour_ties_share else 1
        share = sum(rules.favour_points[ahead : ahead + tied]) // tied
        points.append(share if count >= rules.favour_minimum else 0)
    return tuple(points)


def _counted(tiles: Sequence[Tile], rules: Rules) -> list[Tile]:
    return [tile for tile in tiles if tile.kind.in_market or rules.type_goals_count_corridors]


def _entrance_tiles(castle: Castle, rules: Rules) -> list[Tile]:
    """The tile of each external entrance that goals count."""
    tiles = [castle.tiles[castle._plan.loose[door]] for door in castle._plan.entrances()]
    if rules.entrance_goals_count_corridors:
        return tiles
    return [tile for tile in tiles if tile.kind._shape not in ("hallway", "stairs")]
