"""The fields of a position. The engine, text, advice and drawing are functions of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeVar

from boardwidgets.core import State

from ..building.layout import BareCastle, Layout, layout_of
from ..tiles.rooms import SIZES, Room
from .goals import BonusCard, Favour
from .pieces import FaceDown, Offer, Reward
from .rules import Rules, components


@dataclass(frozen=True, kw_only=True, repr=False)
class Position(State):
    """The fields of `CastlesState`."""

    game: Rules
    #: What `player` is to decide, such as "price", "buy" or "place". It is "over" at the end.
    phase: str
    #: From 1. It is 0 while the first bonus cards are chosen.
    round: int = 0
    builder: int = 0

    # What everyone sees.
    castles: tuple[BareCastle, ...]
    money: tuple[int, ...]
    #: Dearest first, once all rooms have a price.
    market: tuple[Offer, ...] = ()
    hallways: int
    stairs: int
    favours: tuple[str, ...]
    #: For each seat, the rewards for downstairs rooms that it took as points, and any `EXTRA`.
    earned: tuple[tuple[tuple[Reward, int], ...], ...]

    # The turn under way.
    #: The tile to be placed. A hallway may be placed as `hallway_down`.
    hand: str | None = None
    #: The reward being taken, and those still to come.
    reward: Reward | None = None
    pending: tuple[Reward, ...] = ()
    #: The stack being looked through, as in `stack_counts`, and how many more rooms may leave it.
    looking: int | str | None = None
    lays_left: int = 0
    corridors_taken: int = 0
    food_turn: bool = False
    #: Whether `downstairs_once_a_turn` allows this turn no more downstairs rewards.
    downstairs_used: bool = False

    # Secrets. Every pile has its top first.
    #: Each seat's bonus cards, and those that `player` has drawn to keep one.
    bonus: tuple[tuple[str, ...], ...]
    drawn: tuple[str, ...] = ()
    bonus_deck: tuple[FaceDown, ...]
    #: The rooms lying on the deck of room cards. Their sizes are no secret.
    laid: tuple[FaceDown, ...] = ()
    cards: tuple[int, ...]
    cards_aside: tuple[int, ...]
    #: For each size, the rooms in its stack and those that stayed in the box.
    stacks: tuple[tuple[str, ...], ...]
    boxed: tuple[tuple[str, ...], ...]

    counts_turns: ClassVar[bool] = True

    def room(self, room: str) -> Room:
        """The row of the room table with this id."""
        return components(self.game).find(room)

    @property
    def is_last_round(self) -> bool:
        return not self.cards or self.round >= self.game.max_rounds

    @property
    def stack_counts(self) -> dict[int | str, int]:
        """The tiles left in each stack: the ten sizes, then "hallway" and "stairs"."""
        counts: dict[int | str, int] = dict(zip(SIZES, map(len, self.stacks), strict=True))
        counts["hallway"], counts["stairs"] = self.hallways, self.stairs
        return counts

    def stack(self, size: int) -> tuple[str, ...]:
        """The rooms in a stack, which are a secret."""
        return self.stacks[SIZES.index(size)]

    def bonus_cards(self, seat: int) -> tuple[BonusCard, ...]:
        """A seat's bonus cards, which are its secret until the end."""
        return tuple(components(self.game).bonus_cards[card] for card in self.bonus[seat])

    @cached_property
    def favour_standings(self) -> tuple[Favour, ...]:
        """As with `scores`, `CastlesState` gets these from the scorer."""
        raise NotImplementedError


#: For a function that gives back the class of position that it was given.
P = TypeVar("P", bound=Position)


def mover(state: Position) -> int:
    """`state.player`, for code that runs only before the end."""
    return state.player or 0


def layout_at(state: Position, seat: int) -> Layout:
    return layout_of(state.castles[seat])


def own_layout(state: Position) -> Layout:
    """The castle of the seat to decide."""
    return layout_of(state.castles[state.player or 0])


def looked_through(state: Position) -> tuple[str, ...]:
    """The rooms that the seat to decide is looking through, sorted. Only that seat sees them."""
    if isinstance(state.looking, str):
        return (state.looking,) if state.stack_counts[state.looking] else ()
    return () if state.looking is None else tuple(sorted(state.stack(state.looking)))


def shows_money(state: Position, seat: int, viewer: int | None) -> bool:
    return state.game.money_is_public or viewer in (None, seat) or state.is_over
