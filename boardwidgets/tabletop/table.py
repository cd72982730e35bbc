"""The table and the seats, as a game's rules use them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sized
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from ..core import add_up, brief
from .events import GO_ON, Revealed, Rolled, Said, Scored
from .options import Link

if TYPE_CHECKING:
    from .turns import Turn

_INSTEAD = {
    "points": "Use seat.score(points, reason), so that every point has its reason.",
    "score": "Use seat.score(points, reason), so that every point has its reason.",
    "over": "Use table.end().",
    "turn": "It counts the turns. To choose who goes next, return that seat from turn.",
}


class Holder:
    """Holds whatever the rules put on it. The turn keeps the values, and checks each."""

    _turn: Turn
    _owner: int | None
    #: The names that cannot be set.
    _fixed: ClassVar[frozenset[str]]

    def __init_subclass__(cls) -> None:
        cls._fixed = frozenset(vars(cls)) - {"out"}

    def __init__(self, turn: Turn, owner: int | None = None) -> None:
        own = self.__dict__
        own["_turn"], own["_owner"] = turn, owner

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        turn = self._turn
        try:
            value = turn.values[self._owner, name]
        except KeyError:
            # A property comes here too if it fails, as `points` may. Its own error says more.
            if hasattr(type(self), name):
                return object.__getattribute__(self, name)
            raise AttributeError(turn.absence(self._owner, name)) from None
        if type(value) is Link and value.kind == "zone":
            zone = self.__dict__[name] = turn.zone(value.number)
            return zone
        # Each look is counted, so that `while me.coins < 5` cannot run for ever.
        turn.tick()
        return value if type(value) is int else turn.live(value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name[0] == "_" or name in self._fixed:
            advice = _INSTEAD.get(name, "Give your value another name.")
            raise AttributeError(f"{type(self).__name__.lower()}.{name} cannot be set. {advice}")
        self._turn.put(self._owner, name, value)
        self.__dict__.pop(name, None)


class Seat(Holder):
    """One player. Put zones and plain values on it: `seat.hand = Hand()`, `seat.coins = 3`.

    A seat equals its number, so it can be an index.
    """

    _owner: int

    @property
    def number(self) -> int:
        """From 0."""
        return self._owner

    @property
    def out(self) -> bool:
        """Set this to `True`, and the seat gets no turns and is nobody's rival."""
        return bool(self._turn.values.get((self._owner, "out")))

    @property
    def rivals(self) -> tuple[Seat, ...]:
        """The other seats that are still in, starting from its left."""
        seats = self._turn.seats
        others = seats[self._owner + 1 :] + seats[: self._owner]
        return tuple([seat for seat in others if not seat.out])

    @property
    def points(self) -> float:
        """Its score so far, with what the game's `points` gives it."""
        lines = [*self._turn.scored_lines(self._owner), *self._turn.points(self._owner)]
        return add_up(line.points for line in lines)

    def score(self, points: float, reason: object) -> None:
        """Give it points, for a reason that everyone reads. The reason may be a piece."""
        if not isinstance(points, Real) or not math.isfinite(points):
            raise TypeError(f"score takes a number and then a reason, not {brief(points)}.")
        if points:
            plain = int(points) if hasattr(points, "__index__") else float(points)
            self._turn.score(Scored(self._owner, plain, str(reason)))

    def choose(self, verb: str, options: Iterable[Any], optional: bool = False) -> Any:
        """Ask it to pick one of some pieces, seats, zones, placements, cells, numbers or words.

        With no options, this gives `None` and asks nothing. An `optional` choice is always asked,
        and gives `None` if it is declined. To choose from a deck or a rival's hand is to see it.
        """
        return self._turn.ask(self._owner, verb, options, optional)

    def __index__(self) -> int:
        return self._owner

    def __eq__(self, other: object) -> bool:
        return self._owner == (other._owner if isinstance(other, Seat) else other)

    def __lt__(self, other: Seat) -> bool:
        return self._owner < int(other)

    def __hash__(self) -> int:
        return self._owner

    def __repr__(self) -> str:
        return f"Seat {self._owner}"


class Table(Holder):
    """What the seats share. Put zones and plain values on it: `table.deck = Deck(cards)`."""

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Every seat, also those that are out."""
        return self._turn.seats

    @property
    def turn(self) -> int:
        """How many turns have been taken before this one."""
        self._turn.has_told_the_turn = True
        return self._turn.start.turn

    @property
    def over(self) -> bool:
        """Whether the game has ended. `points` can ask, for what scores only then."""
        return self._turn.ending is not None

    def roll(self, sides: int = 6) -> int:
        """A number from 1 to `sides`, which everyone sees."""
        number = self._turn.rolled(sides)
        self._turn.record(Rolled(sides, number))
        return number

    def say(self, text: object) -> None:
        """Write a sentence in the log, for everyone."""
        self._turn.record(Said(str(text)))

    def pause(self, text: object) -> None:
        """Say this, and keep the table on show until the seat whose turn it is goes on."""
        self.say(text)
        self._turn.ask(self._turn.start.seat or 0, GO_ON, [""], optional=False)

    def end(self, winners: Seat | Iterable[Seat] | None = None) -> NoReturn:
        """End the game at once. The best score wins, unless you name one or more winners."""
        turn = self._turn
        turn.end(None if winners is None else turn.seat_numbers(winners, "end"))

    def all_choose(
        self,
        verb: str,
        options_for_seat: Callable[[Seat], Iterable[Any]] | Iterable[Any],
        optional: bool = False,
    ) -> tuple[Any, ...]:
        """Ask every seat at once. Gives an answer for each of `seats`: `None` if it is out.

        Give a function from a seat to its options, or the options that all have.
        """
        turn, answers, told = self._turn, [], []
        shared: Any = options_for_seat
        if not callable(shared) and not isinstance(shared, Sized):
            shared = tuple(shared)
        for seat in self.seats:
            options = () if seat.out else shared(seat) if callable(shared) else shared
            before = turn.answered
            answers.append(turn.ask(seat.number, verb, options, optional and not seat.out, True))
            if turn.answered is not before:
                told.append(turn.unsealed)
        for answered in told:
            turn.record(Revealed(answered))
        return tuple(answers)

    def __repr__(self) -> str:
        return "the table"
