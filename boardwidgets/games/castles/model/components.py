"""What is in the box under a game's rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..building.plan import CastleRules
from ..castle import Castle, castle_of
from ..tiles.room_table import room_table
from ..tiles.rooms import LARGE, ROUND, SIZES, SMALL, SQUARE, TYPES, Room, shape_of
from .goals import SETS, BonusCard
from .pieces import CORRIDOR_STACKS, corridor_id

if TYPE_CHECKING:
    from ..rules import Castles


class Components:
    """A game makes these once. They are equal only to themselves, so they are a quick cache key."""

    def __init__(self, rules: Castles) -> None:
        self.rules, self.table = rules, room_table(rules.rooms)
        #: The prices for this number of players.
        self.prices = rules.prices[rules.players - 1]
        #: The hallways and stairs that the sleeping reward can bring to the market.
        self.corridors = {
            corridor_id(stack, left): self.table.by_id[stack]
            for stack, heights in zip(CORRIDOR_STACKS, (rules.hallways, rules.stairs), strict=True)
            for left in range(1, heights[rules.players - 1] + 1)
            if rules.sleeping_lays_corridors
        }
        self.by_id = self.table.by_id | self.corridors
        self.bonus_cards = _bonus_cards(rules)
        #: For each room's id, what it adds to each goal.
        self.goal_counts = {r.id: _goal_counts(r, rules) for r in self.table.by_id.values()}

    def find(self, room: str) -> Room:
        """The row of the room table for an id, those of `corridors` included."""
        return (self.corridors.get(room) if isinstance(room, str) else None) or self.table.find(
            room
        )

    def foyer(self, seat: int) -> Castle:
        rules = CastleRules(*[getattr(self.rules, name) for name in CastleRules._fields])
        return castle_of(self.table, rules, seat)


def _bonus_cards(rules: Castles) -> dict[str, BonusCard]:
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


def _goal_counts(room: Room, rules: Castles) -> dict[str, int]:
    """What a tile adds to goals wherever it lies."""
    counts: dict[str, int] = {}
    if room.in_market or rules.type_goals_count_corridors:
        counts |= {room.type: 1, f"{room.type}_area": room.size}
    if room.in_market or rules.size_goals_count_corridors:
        if room.size in SIZES:
            counts[f"size_{room.size}"] = 1
        if room.size >= SMALL[0]:
            counts["large" if room.size in LARGE else "small"] = 1
    shape = shape_of(room)
    if shape in SQUARE:
        counts["square"] = 1
    elif shape in ROUND:
        counts["round"] = 1
    elif shape in CORRIDOR_STACKS:
        counts[str(shape)] = 1
    return counts
