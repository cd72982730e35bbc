"""The king's favours and the bonus cards."""

from typing import NamedTuple

from ..tiles.rooms import SIZES, TYPES

# What each goal counts, by its id, in words. Favours and bonus cards share these ids.
COUNTED = {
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
            return f"{points} for {COUNTED[self.id]}"
        if self.per == 1:
            return f"{points} for each {COUNTED[self.id]}"
        return f"{points} for every {self.per:,} {COUNTED[self.id]}s"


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
    return f"Most {COUNTED[favour]}{'' if favour.endswith('_area') else 's'}"
