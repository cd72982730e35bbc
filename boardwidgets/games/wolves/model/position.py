"""The bare position: what lies where, and what is left of the turn."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple, TypeVar

from boardwidgets.core import State

from .pieces import Card, House
from .rules import MAX_PLAYERS, Rules


class Step(NamedTuple):
    """Something still to happen in this turn, and the pig card that caused it, if one did."""

    kind: str
    seat: int
    pig: str = ""


#: A seat decides at the first five: it builds or discards, moves a wolf in, passes a card,
#: discards down to the hand size, or breaks a tie for the pig token. The rest play themselves.
STEP_KINDS = ("act", "wolf", "pass", "shed", "token", "draw", "extra card", "effect", "arrive")
#: The agenda with which each seat's turn opens.
NEW_TURN = [(Step("act", seat), Step("draw", seat)) for seat in range(MAX_PLAYERS)]


@dataclass(frozen=True)
class Position(State):
    """The fields of a state. The engine, text, advice and drawing are functions of these."""

    game: Rules = field(repr=False)
    _: KW_ONLY
    hands: tuple[tuple[Card, ...], ...]
    houses: tuple[tuple[House, ...], ...]
    #: The values of each seat's wolves that have not moved in yet.
    waiting: tuple[tuple[int, ...], ...]
    #: Floor cards and the names of pigs, top first.
    deck: tuple[Card | str, ...]
    discards: tuple[Card, ...] = ()
    #: The pig cards that have been drawn, in order.
    pigs: tuple[str, ...] = ()
    #: The pig tokens that are left, lowest first.
    tokens: tuple[int, ...]
    hand_size: int
    #: Whose turn it is. A pig can make another seat the `player` for a while.
    active: int = 0
    #: What is left of this turn. The first step is the decision at hand.
    agenda: tuple[Step, ...]
    #: The turns to come after this one, once the last pig has been drawn.
    turns_left: int | None = None
    #: The cards chosen for passing. They stay in their hands until all have chosen.
    passing: tuple[Card, ...] = ()
    #: The cards that each seat has passed, and so can follow.
    passed: tuple[tuple[Card, ...], ...]

    counts_turns: ClassVar[bool] = True

    def house_at(self, plot: int) -> House:
        """The house that a move's `plot` names: 0 is house A."""
        seat, index = divmod(plot, self.game.max_houses)
        return self.houses[seat][index]


def street(state: Position) -> Iterator[tuple[int, int, House]]:
    """Each house with its owner and its plot, which counts along the whole street from 0."""
    for seat, owned in enumerate(state.houses):
        for plot, house in enumerate(owned, seat * state.game.max_houses):
            yield seat, plot, house


#: For a function that gives back the class of position that it is given.
P = TypeVar("P", bound=Position)
