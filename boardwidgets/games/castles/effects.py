"""What a room does: its effect, and the reward for completing it. The box's own are at the end."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from boardwidgets.core import brief, unknown
from boardwidgets.core.expansions import Part
from boardwidgets.core.schema import boolean, read_argument, whole

if TYPE_CHECKING:
    from .building import Castle
    from .rooms import Tile

MAX_POINTS = 1000
MAX_MARKS = 10**9
POINTS = whole(-MAX_POINTS, MAX_POINTS)

# The sources of a castle's ledger lines. A line's pieces are (scorer, counted) for an effect, and
# (scorer,) for the others. An expansion's source is a word and a name, as in "reward: Feast".
ROOM = "rooms"
CONNECTED = "connections"
ADJACENT = "shared walls"
EACH = "whole castle"
LIVING = "living rewards"
ACTIVITY = "activity rewards"
OWN_EFFECT, OWN_REWARD = "effect", "reward"
_SOURCES = {"connected": CONNECTED, "adjacent": ADJACENT, "each": EACH}
_SOURCES |= {"living": LIVING, "activity": ACTIVITY}

_AMONG = ("others", "connected", "adjacent", "all")
#: The rewards that are more than points or marks, by the type of room that has each in the box.
ACTIONS = ("sleeping", "utility", "food", "corridor")


def is_reward(source: str) -> bool:
    return source in (LIVING, ACTIVITY) or source.startswith(OWN_REWARD)


def is_effect(source: str) -> bool:
    return source != ROOM and not is_reward(source)


def worded(texts: dict[str, str], source: str, **values: str) -> str:
    """The text for a source. Those for an expansion may use the `{name}` of its part."""
    kind, _, name = source.partition(": ")
    return texts[kind].format(name=name, **values)


@dataclass(frozen=True, repr=False)
class Effect(Part):
    """A room with this effect scores its `value` for each tile that `counts(room, other)` accepts.

    >>> row = Effect("in the same row", lambda room, other: room.y == other.y)

    The name ends the sentence "+1 for each room…". `among` says which tiles are tried: all the
    "others", those "connected" or "adjacent" to the room, or "all" with the room itself.
    """

    counts: Callable[[Tile, Tile], Any] | None = None
    among: str = "others"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.counts is not None:
            self._check_function("counts", "room", "other")
        if self.among not in _AMONG:
            raise self._fault(f"has a fault. {unknown('value of among', self.among, _AMONG)}")

    @cached_property
    def _source(self) -> str:
        return _SOURCES.get(self.name, f"{OWN_EFFECT}: {self.name}")


@dataclass(frozen=True, repr=False)
class Reward(Part):
    """Completing a room of this `type` gives this too. The type may be a new one.

    >>> feast = Reward("Feast", "food", points=lambda castle, room: len(castle.tiles))

    `points` and `marks` are numbers, or functions of the castle and the completed tile. `again`
    scores the room again. `then` gives the box's "sleeping", "utility", "food" or "corridor"
    reward.
    """

    type: str
    points: int | Callable[[Castle, Tile], int] | None = None
    _: KW_ONLY
    marks: int | Callable[[Castle, Tile], int] | None = None
    again: bool = False
    then: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        kind: object = self.type
        if not (isinstance(kind, str) and kind.isidentifier() and kind == kind.lower()):
            raise self._fault(
                f"needs a type of room, in one lower-case word such as 'food', not {brief(kind)}."
            )
        for name, reader in (("points", POINTS), ("marks", whole(0, MAX_MARKS))):
            if callable(value := getattr(self, name)):
                self._check_function(name, "castle", "room")
            elif value is not None:
                object.__setattr__(self, name, read_argument(reader, value, f"{self!r}.{name}"))
        read_argument(boolean, self.again, f"{self!r}.again")
        if self.then not in ("", *ACTIONS) and (self.name, self.then) != ("downstairs",) * 2:
            raise self._fault(f"has a fault. {unknown('value of then', self.then, ACTIONS)}")
        if self.points is self.marks is None and not (self.again or self.then):
            raise self._fault("gives nothing. Give it points=, marks=, again=True or then=.")

    @cached_property
    def _source(self) -> str:
        return _SOURCES.get(self.name, f"{OWN_REWARD}: {self.name}")

    @property
    def _scores(self) -> bool:
        return self.again or self.points is not None

    def _points(self, castle: Castle, index: int) -> int:
        """What `points` comes to for one of the castle's tiles."""
        if callable(self.points):
            return self._whole(self.points, castle, castle.tiles[index])
        return self.points or 0

    def _marks(self, castle: Castle, index: int) -> int:
        if not callable(self.marks):
            return self.marks or 0
        if (marks := self._whole(self.marks, castle, castle.tiles[index])) < 0:
            raise self._fault(f"must give 0 or more marks, not {marks:,}.")
        return marks


BOX_EFFECTS = (
    Effect("connected", among="connected"),
    Effect("adjacent", among="adjacent"),
    Effect("each", among="all"),
)


@lru_cache(maxsize=64)
def box_rewards(activity_points: int, outdoor_money: int) -> tuple[Reward, ...]:
    return (
        Reward("living", "living", again=True),
        Reward("activity", "activity", activity_points),
        Reward("sleeping", "sleeping", then="sleeping"),
        Reward("outdoor", "outdoor", marks=outdoor_money),
        Reward("utility", "utility", then="utility"),
        Reward("food", "food", then="food"),
        Reward("corridor", "corridor", then="corridor"),
        Reward("downstairs", "downstairs", then="downstairs"),
    )


def effects_of(expansion: Iterable[Part] = ()) -> dict[str, Effect]:
    """The box's effects and those of an expansion, by name."""
    return {part.name: part for part in (*BOX_EFFECTS, *expansion) if isinstance(part, Effect)}


def rewards_of(
    expansion: Iterable[Part] = (), activity_points: int = 0, outdoor_money: int = 0
) -> dict[str, list[Reward]]:
    """For each type of room, the box's reward and then those of an expansion."""
    rewards: dict[str, list[Reward]] = {}
    for part in (*box_rewards(activity_points, outdoor_money), *expansion):
        if isinstance(part, Reward):
            rewards.setdefault(part.type, []).append(part)
    return rewards
