"""The small values that a state is made of."""

from typing import NamedTuple

from ..tiles.rooms import TYPES

MAX_PLAYERS = 4
MAX_MARKS = 10**9
MAX_CARDS = 1000

# What the seat to decide is doing, by phase.
PHASES = {
    "discard": "put a bonus card under the deck",
    "price": "put a room under a price",
    "buy": "buy a tile or pass",
    "place": "place the tile in hand",
    "reward": "say which reward comes next",
    "choose": "choose a reward for its downstairs rooms",
    "look": "pick a stack to look through",
    "lay": "lay a room on the deck or be done",
    "keep": "keep one of the bonus cards drawn",
    "take": "take a free hallway or stairs, or decline",
    "over": "do nothing more",
}
CORRIDOR_STACKS = ("hallway", "stairs")
# The rewards that downstairs rooms give a choice of, and those of them that are points.
CHOICES = tuple(kind for kind in TYPES if kind != "downstairs")
POINT_REWARDS = ("living", "activity")
# The phase in which each reward that needs a decision begins.
REWARD_PHASES = {"sleeping": "look", "utility": "keep", "corridor": "take", "downstairs": "choose"}


class Offer(NamedTuple):
    """A room in the market, its price unless it has none yet, and the marks lying on it."""

    room: str
    price: int | None = None
    marks: int = 0


class Reward(NamedTuple):
    """A reward, by its type of room, and the index of the completed tile that earned it."""

    type: str
    tile: int


class FaceDown(NamedTuple):
    """A face-down room or bonus card, and the seat that put it there and so knows it, if any."""

    id: str
    seat: int | None = None


#: Points that were given by hand, when a position was set up. They are shown on the foyer.
EXTRA = Reward("extra", 0)


def corridor_id(stack: str, left: int) -> str:
    """The id on the deck and in the market of the top tile of so many, such as "hallway-7"."""
    return f"{stack}-{left}"
