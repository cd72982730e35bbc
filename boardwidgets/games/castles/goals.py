"""What is scored at the end: the king's favours and the bonus cards. The box's own come last."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from boardwidgets.core import counted
from boardwidgets.core.expansions import Part
from boardwidgets.core.schema import list_of, read_argument, whole

from .effects import MAX_MARKS, POINTS
from .rooms import CORRIDOR_STACKS, LARGE, ROUND, SIZES, SMALL, SQUARE, TYPES, Room, Tile, shape_of

if TYPE_CHECKING:
    from .building import Castle
    from .rules import Castles

PLACES = ("first", "second", "third", "fourth")


class Counted(NamedTuple):
    """How much a seat has for a goal, and the tiles that a board lights for it."""

    amount: float
    tiles: Sequence[Tile] = ()

    @property
    def pieces(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([tile.id for tile in self.tiles]))


@dataclass(frozen=True, repr=False)
class Goal(Part):
    """`count(castle)` or `count(castle, money)` gives a number, or a list of tiles to count."""

    count: Callable[..., Any]
    #: Its name in moves and positions. "Furthest east" has the id "furthest_east".
    id: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_function("count", *("castle", "money")[: 1 + self._uses_money])
        words = re.findall(r"\w+", str(self.id or self.name).casefold())
        if not words:
            raise self._fault("needs a letter or a digit in its name.")
        object.__setattr__(self, "id", "_".join(words))

    @cached_property
    def _uses_money(self) -> bool:
        # A parameter with a default, as in `lambda castle, kind=kind: ...`, is not the money.
        with suppress(TypeError, ValueError):
            parameters = inspect.signature(self.count).parameters.values()
            return sum(each.default is each.empty for each in parameters) == 2
        return False

    def _counted(self, castle: Castle, money: int) -> Counted:
        given = self._call(self.count, *(castle, money)[: 1 + self._uses_money])
        if isinstance(given, Counted):
            return given
        if isinstance(given, list | tuple) and all(isinstance(tile, Tile) for tile in given):
            return Counted(len(given), given)
        return Counted(self._number(lambda: given))


@dataclass(frozen=True, repr=False)
class Favour(Goal):
    """An open goal. At the end, the seats score by their rank in what `count` gives.

    >>> east = Favour("Furthest east", lambda castle: max(tile.x for tile in castle.tiles))

    `count` is a function of a castle, or of a castle and its owner's money. It gives a number, or
    a list of tiles to count. `points` is a number for the first place alone, or a list from the
    first place down. Without it, the favour has the game's `favour_points`.
    """

    points: int | Sequence[int] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        name = f"{self!r}.points"
        if isinstance(self.points, tuple):
            places = list_of(POINTS, max_length=len(PLACES))
            object.__setattr__(self, "points", read_argument(places, list(self.points), name))
        elif self.points is not None:
            object.__setattr__(self, "points", read_argument(POINTS, self.points, name))

    def _places(self, rules: Castles) -> tuple[int, ...]:
        """The points for each of the four places."""
        if self.points is None:
            return rules.favour_points
        given = [self.points] if isinstance(self.points, int) else self.points
        return (*given, *[0] * (len(PLACES) - len(given)))

    def _shares(self, counts: Sequence[float], rules: Castles) -> tuple[int, ...]:
        """Each seat's points, given how much each has."""
        points, places = [], self._places(rules)
        for count in counts:
            ahead = sum(other > count for other in counts)
            tied = counts.count(count) if rules.favour_ties_share else 1
            # What can be negative is no number of things, so it has no minimum.
            is_enough = math.ceil(count) >= rules.favour_minimum or min(counts) < 0
            points.append(sum(places[ahead : ahead + tied]) // tied if is_enough else 0)
        return tuple(points)


@dataclass(frozen=True, repr=False)
class BonusCard(Goal):
    """A secret goal. At the end, it is worth `points` for each full `per` of what `count` gives.

    >>> north = BonusCard("North wing", lambda castle: [t for t in castle.tiles if t.y < 0], 2)

    `count` is as for a `Favour`. `thing` says what one of them is called, such as "room".
    """

    points: int = 1
    per: int = 1
    thing: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, reader in (("points", POINTS), ("per", whole(1, MAX_MARKS))):
            value = read_argument(reader, getattr(self, name), f"{self!r}.{name}")
            object.__setattr__(self, name, value)
        object.__setattr__(self, "thing", " ".join(str(self.thing).split()))

    def _score(self, count: float) -> int:
        return int(count / self.per) * self.points

    @property
    def _rule(self) -> str:
        """Such as "2 points for each living tile"."""
        points = counted(self.points, "point")
        if not self.thing:
            return f"{self.name}: {points} {self._rate}"
        if self.per == 1:
            return f"{points} for each {self.thing}"
        return f"{points} for every {self.per:,} {self.thing}s"

    @property
    def _rate(self) -> str:
        return "each" if self.per == 1 else f"for every {self.per:,}"

    def _sum(self, count: float) -> str:
        """Such as "3 living tiles, at 2 points each"."""
        one = self.thing
        many = one.replace(" of ", "s of ") if " of " in one else one.removesuffix("s") + "s"
        has = counted(round(count, 2), one, many) if one else f"{self.name}: {amount_words(count)}"
        return f"{has}, at {counted(self.points, 'point')} {self._rate}"


def amount_words(amount: float) -> str:
    """Such as "15,000", "−3" or "0.33"."""
    return f"{round(amount, 2):,}".replace("-", "−")


# The goals in the box.


class EachRoom(NamedTuple):
    """A count to which a room adds the same wherever it lies, so a bot need not try each spot."""

    adds: Callable[[Room], int]

    def __call__(self, castle: Castle) -> Counted:
        amounts = [self.adds(tile.kind) for tile in castle.tiles]
        return Counted(sum(amounts), tuple(compress(castle.tiles, amounts)))


class OneOfEach(NamedTuple):
    """How many of some kinds of room a castle has."""

    kinds: tuple[EachRoom, ...]

    def __call__(self, castle: Castle) -> Counted:
        found = [kind(castle).tiles for kind in self.kinds]
        tiles = {id(tile) for own in found for tile in own}
        return Counted(sum(map(bool, found)), [t for t in castle.tiles if id(t) in tiles])


class SetCard(BonusCard):
    """A card for one of everything."""

    @property
    def _rule(self) -> str:
        return f"{counted(self.points, 'point')} for {self.thing}"

    def _sum(self, count: float) -> str:
        return f"{self._rule}, with {count} of the {self.per}"


SIZE_IDS = tuple(f"size_{size}" for size in SIZES)
FAVOURS = (
    *TYPES,
    *(f"{kind}_area" for kind in TYPES),
    *("money", "entrances", "completed", "incomplete", "small", "large", "square", "round"),
)
BONUS_CARDS = (
    *(*TYPES, *SIZE_IDS, "all_sizes", "all_types", "stairs", "hallway", "square", "round"),
    *("entrances", "completed", "money"),
)


@lru_cache(maxsize=8)
def _counts(all_types: bool, all_sizes: bool, all_doors: bool) -> dict[str, tuple[str, Any]]:
    """For each id, the thing that is counted and its function. The flags let corridors count."""

    def of_type(kind: str, by_area: bool = False) -> EachRoom:
        return EachRoom(
            lambda room: (
                room.type == kind
                and (room.in_market or all_types)
                and (room.size if by_area else 1)
            )
        )

    def of_size(*sizes: int) -> EachRoom:
        return EachRoom(lambda room: room.size in sizes and (room.in_market or all_sizes))

    def of_shape(*shapes: int | str) -> EachRoom:
        return EachRoom(lambda room: shape_of(room) in shapes)

    def entrances(castle: Castle) -> list[Tile]:
        tiles = [castle.tiles[castle._plan.unconnected[door]] for door in castle._plan.entrances()]
        return [tile for tile in tiles if all_doors or shape_of(tile.kind) not in CORRIDOR_STACKS]

    def completed(castle: Castle, wanted: bool = True) -> list[Tile]:
        pairs = zip(castle.tiles, castle._doors_left, strict=True)
        return [t for t, left in pairs if (not left) == wanted and (t.kind.in_market or all_types)]

    return {
        **{kind: (f"{kind} tile", of_type(kind)) for kind in TYPES},
        **{f"{kind}_area": (f"{kind} area", of_type(kind, by_area=True)) for kind in TYPES},
        **{f"size_{size}": (f"room of size {size}", of_size(size)) for size in SIZES},
        "small": ("small room", of_size(*range(SMALL[0], LARGE[0]))),
        "large": ("large room", of_size(*LARGE)),
        "square": ("square room", of_shape(*SQUARE)),
        "round": ("round room", of_shape(*ROUND)),
        "stairs": ("stairs", of_shape("stairs")),
        "hallway": ("hallway", of_shape("hallway")),
        "all_sizes": ("all ten sizes", OneOfEach(tuple(map(of_size, SIZES)))),
        "all_types": ("all eight types", OneOfEach(tuple(map(of_type, TYPES)))),
        "entrances": ("external entrance", entrances),
        "completed": ("completed tile", completed),
        "incomplete": ("incomplete tile", lambda castle: completed(castle, False)),
        "money": ("mark", lambda castle, money: Counted(money)),
    }


# Each record that is opened makes a game, and most of them have the same goals.
@lru_cache(maxsize=256)
def _favour(goal: str, thing: str, count: Any) -> Favour:
    most = "money" if goal == "money" else thing if goal.endswith("_area") else f"{thing}s"
    return Favour(f"Most {most}", count, id=goal)


@lru_cache(maxsize=256)
def _card(goal: str, thing: str, count: Any, points: int, per: int) -> BonusCard:
    kind = SetCard if isinstance(count, OneOfEach) else BonusCard
    return kind(goal, count, points, per, thing=thing)


def box_goals(rules: Castles) -> list[Goal]:
    """The 24 favours and the 27 bonus cards, as these rules count and score them."""
    counts = _counts(
        rules.type_goals_count_corridors,
        rules.size_goals_count_corridors,
        rules.entrance_goals_count_corridors,
    )
    points = rules.type_card_points + rules.size_card_points
    rates = {
        **{goal: (each, 1) for goal, each in zip(TYPES + SIZE_IDS, points, strict=True)},
        "all_sizes": (rules.all_sizes_card_points, len(SIZES)),
        "all_types": (rules.all_types_card_points, len(TYPES)),
        "stairs": (rules.stairs_card_points, 1),
        "hallway": (rules.hallway_card_points, 1),
        "square": (rules.square_card_points, 1),
        "round": (rules.round_card_points, 1),
        "entrances": (1, rules.entrances_card_per_point),
        "completed": (1, rules.completed_card_per_point),
        "money": (1, rules.money_card_per_point),
    }
    favours = [_favour(goal, *counts[goal]) for goal in FAVOURS]
    return [*favours, *[_card(goal, *counts[goal], *rates[goal]) for goal in BONUS_CARDS]]
