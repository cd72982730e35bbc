"""The three kinds of rule that an expansion can add. The box's own, in rules.py, are of these too.

Their functions are shown only what everyone sees, so none of them can give a secret away.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ...core import brief
from ...core.expansions import Part
from ..common import check_known, check_number, with_item
from .pieces import B3, LETTERS, WHITE, Award, House, Seat, Step, Verdict

if TYPE_CHECKING:
    from .rules import WolvesState

MAX_POINTS = 9999
_MAX_ACTIONS, _MAX_OPTIONS, _MAX_LABEL = 100, 50, 60


class WolvesPart(Part):
    @property
    def id(self) -> str:
        """Its name as one word, as a position writes it: `big_bad_pig`."""
        return re.sub(r"\W+", "_", self.name.lower())

    def _check_numbers(self, **ranges: tuple[int, int]) -> None:
        for name, bounds in ranges.items():
            value = check_number(f"{name} of {self!r}", getattr(self, name), *bounds)
            object.__setattr__(self, name, value)

    def _check_points(self, points: object, *arguments: str) -> None:
        if callable(points):
            self._check_function("points", *arguments)
        else:
            self._check_numbers(points=(-MAX_POINTS, MAX_POINTS))


@dataclass(frozen=True, repr=False)
class Pig(WolvesPart):
    """A pig card for the deck. Unless it is the last to be drawn, `effect(table)` takes place."""

    effect: Callable[[Table], object]
    _: KW_ONLY
    #: The value of the pig token that comes with it.
    token: int = 4
    #: The hand size from then on, if it changes.
    hand_size: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_function("effect", "table")
        self._check_numbers(token=(0, 99))
        if self.hand_size is not None:
            self._check_numbers(hand_size=(1, 10))


@dataclass(frozen=True, repr=False)
class Power(WolvesPart):
    """A power for the cards of one number, beside any that they have."""

    number: int
    #: `effect(table)` takes place when the card is built.
    effect: Callable[[Table], object] | None = None
    _: KW_ONLY
    #: What it scores on top of a standing house: a number, or a function of the house.
    points: int | Callable[[Verdict], int] = 0
    #: How many floors it counts as on top of a house, and whether only at the inspection.
    height: int = 1
    only_at_end: bool = False
    #: Another value that it may be played as. A basement is below zero.
    played_as: int | None = None
    #: How many wolves its house holds. With `played_as`, it must be played so.
    room: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.effect is not None:
            self._check_function("effect", "table")
        self._check_points(self.points, "house")
        self._check_numbers(number=(1, 20), height=(1, 6), room=(0, 3))
        if self.played_as is not None:
            self._check_numbers(played_as=(B3, 20))
        if self.played_as == 0:
            raise self._fault("has played_as=0, but no card is played as 0.")

    def _on_top(self, house: Verdict) -> int:
        """What the function `points` gives for a house, if this card tops it and it stands."""
        is_on_top = house.stands and house.floors[-1].number == self.number
        return self._whole(self.points, house) if is_on_top and callable(self.points) else 0

    def _is_in(self, house: House) -> bool:
        played = (floor.played_as for floor in house.floors if floor.number == self.number)
        return any(self.played_as in (None, value) for value in played)


_ARGUMENTS = {"house": ("house",), "wolf": ("wolf", "house"), "seat": ("seat",)}
#: A thing that may score: the seat, the plot and the wolf of its award, and what functions get.
Scorable = tuple[int, int | None, int | None, tuple[Any, ...]]


@dataclass(frozen=True, repr=False)
class Scoring(WolvesPart):
    """Points at the inspection, `per` "house" for its owner, "wolf" for its sender, or "seat".

    `points` is a number or a function. It counts only where the function `when` is true.
    """

    points: int | Callable[..., int]
    _: KW_ONLY
    when: Callable[..., object] | None = None
    per: str = "house"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_known("value of per:", [self.per], _ARGUMENTS)
        self._check_points(self.points, *_ARGUMENTS[self.per])
        if self.when is not None:
            self._check_function("when", *_ARGUMENTS[self.per])

    def _awards(self, things: list[Scorable]) -> list[Award]:
        """An award of no points is listed only if `when` picked it out."""
        when, given, awards = self.when, self.points, []
        for seat, plot, wolf, arguments in things:
            if when is None or when(*arguments):
                points = self._whole(given, *arguments) if callable(given) else given
                if points or when:
                    awards.append(Award(seat, self.name, points, plot, wolf))
        return awards


def awards_of(scorings: Sequence[Scoring], state: WolvesState) -> list[Award]:
    """All that these give for the table as it is."""
    things = {per: _scorables(per, state) for per in {scoring.per for scoring in scorings}}
    return [award for each in scorings for award in each._call(each._awards, things[each.per])]


def _scorables(per: str, state: WolvesState) -> list[Scorable]:
    street = state.verdicts
    if per == "house":
        return [(house.owner, house.plot, None, (house,)) for house in street]
    if per == "wolf":
        living = [(house, *each) for house in street for each in enumerate(house.wolves)]
        return [(wolf.owner, house.plot, at, (wolf, house)) for house, at, wolf in living]
    seats = [
        Seat(seat, tuple([house for house in street if house.owner == seat]), waiting, street)
        for seat, waiting in enumerate(state.waiting)
    ]
    return [(seat.number, None, None, (seat,)) for seat in seats]


# What an effect can see and do.


class Question(NamedTuple):
    """A choice that an effect waits for. The options are keyed by their labels."""

    seat: int
    prompt: str
    options: dict[str, Any]


class _Unanswered(BaseException):
    """It stops an effect at its question, and `except Exception` cannot catch it."""


class _SeatNumber(int):
    """One of `table.seats`. As an option of a choice, it is shown as a seat."""


class Table:
    """What an effect is handed. Where a seat is left out, it is `table.seat`.

    Points and houses change at once. What is done with hands follows the effect, in its order.
    """

    def __init__(self, state: WolvesState, step: Step) -> None:
        """Run the effect of this step, until it ends or meets a question with no answer yet."""
        self.game = game = state.game
        #: The seat that drew the pig, or built the card.
        self.seat = step.seat
        first = step.seat + (step.kind == "effect" and not game.effects_start_with_drawer)
        #: Every seat, in the order in which an effect goes round.
        self.seats = tuple(map(_SeatNumber, [*range(first, game.players), *range(first)]))
        self._state, self._step, self._answers = state, step, list(state.answers)
        self._steps: list[Step] = []
        self._question: Question | None = None
        self._actions = 0
        self._part = part = game._effects[step.cause]
        assert part.effect
        with suppress(_Unanswered):
            given = part._call(part.effect, self)
            # A lambda may give a list of the `None`s that its actions gave.
            if any(given) if isinstance(given, list | tuple) else given:
                raise part._fault(
                    f"gave {brief(given)}, but an effect gives nothing. It acts on the table, "
                    "as in table.score(3)."
                )

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"The table shows no hand or deck, and has no {name}", obj=self)

    @property
    def houses(self) -> tuple[Verdict, ...]:
        """Every house of the street, as an inspection would find it now."""
        return self._state.verdicts

    @property
    def house(self) -> Verdict | None:
        """For a power, the house that the card was built in."""
        return next((house for house in self.houses if house.plot == self._step.plot), None)

    def choose(self, options: Iterable[Any], prompt: str = "", seat: int | None = None) -> Any:
        """What the seat picks, in the open, from houses, seats, texts or numbers, or `None`."""
        seat = self._acting(seat)
        if isinstance(options, str | Verdict) or not isinstance(prompt, str):
            raise TypeError('Choose from a list, as in table.choose(["red", "green"], "Which?")')
        given = list(islice(options, _MAX_OPTIONS + 1))
        if len(given) > _MAX_OPTIONS:
            raise ValueError(f"A choice has at most {_MAX_OPTIONS} options")
        if isinstance(options, set | frozenset):
            given.sort(key=_label)
        labelled = {_label(option): option for option in given}
        if len(labelled) < 2:
            return next(iter(labelled.values()), None)
        if not self._answers:
            self._question = self._question or Question(seat, prompt, labelled)
            raise _Unanswered
        if (answer := self._answers.pop(0)) not in labelled:
            raise ValueError(f"{answer!r} was chosen, and is no option now. Does it use random?")
        return labelled[answer]

    def score(self, points: int, seat: int | None = None) -> None:
        """The seat gets these points, and keeps them whatever falls."""
        seat, name = self._acting(seat), self._part.name
        earned = {(s, source): total for s, source, total in self._state.earned}
        points = check_number("points", points, -MAX_POINTS, MAX_POINTS)
        earned[seat, name] = earned.get((seat, name), 0) + points
        rows = sorted((*key, total) for key, total in earned.items() if total)
        self._state = self._state.replace(earned=tuple(rows))

    def blow(self, house: Verdict | None) -> None:
        """The top card of the house is discarded, unless it is the only one."""
        if (plot := self._plot(house)) is not None:
            old = self._state.house_at(plot)
            if floors := old.floors[:-1]:
                colour = old.colour if any(floor.colour != WHITE for floor in floors) else None
                discards = (*self._state.discards, old.floors[-1].card)
                self._state = self._state.replace(discards=discards)
                new = old._replace(colour=colour, floors=floors)
                self._rebuild(plot, new, self.game.wolf_capacity(new))

    def evict(self, house: Verdict | None) -> None:
        """The wolves in the house go back to their owners, and wait again."""
        if (plot := self._plot(house)) is not None:
            self._rebuild(plot, self._state.house_at(plot), 0)

    def play(self, seat: int | None = None) -> None:
        """The seat builds with a card or discards one, as on its turn."""
        self._add("act", seat)

    def send_wolf(self, seat: int | None = None) -> None:
        """The seat may move a wolf in."""
        self._add("wolf", seat)

    def draw(self, seat: int | None = None) -> None:
        """The seat draws one card."""
        sets_hand_size = isinstance(self._part, Pig) and self._part.hand_size
        if Step("draw", self._acting(seat)) in self._state.agenda and not sets_hand_size:
            # Otherwise this card would only take the place of one that the seat has yet to draw.
            self._add("draw", seat)
        self._add("extra card", seat)

    def discard(self, seat: int | None = None) -> None:
        """The seat discards a card of its choice, and moves no wolf for it."""
        self._add("drop", seat)

    def discard_down(self, seat: int | None = None) -> None:
        """The seat discards until it holds no more than the hand size."""
        self._add("shed", seat)

    def pass_cards(self, side: str, cards: int = 1) -> None:
        """Everyone picks cards in secret, and all go to the "left" or the "right" at once."""
        check_known("side", [side], ("left", "right"))
        picks = range(check_number("cards", cards, 0, 5))
        self._steps += [Step("pass", int(seat), side) for seat in self.seats for _ in picks]
        self._steps.append(Step("arrive", self._acting(None), side))

    def _acting(self, seat: int | None) -> int:
        self._actions += 1
        if self._actions + len(self._steps) > 2 * _MAX_ACTIONS:
            raise ValueError(f"An effect may do at most {_MAX_ACTIONS} things. Does its loop end?")
        last = self.game.players - 1
        return self.seat if seat is None else check_number("seat", seat, 0, last)

    def _add(self, kind: str, seat: int | None) -> None:
        self._steps.append(Step(kind, self._acting(seat), self._step.cause))

    def _plot(self, house: Verdict | None) -> int | None:
        self._acting(None)
        if house is not None and not isinstance(house, Verdict):
            raise TypeError(f"It takes one of table.houses, not {brief(house)}")
        return None if house is None else house.plot

    def _rebuild(self, plot: int, house: House, room: int) -> None:
        """The wolves that came last leave, if there is no room for them."""
        waiting = self._state.waiting
        for owner, value in house.wolves[room:]:
            waiting = with_item(waiting, owner, tuple(sorted([*waiting[owner], value])))
        houses = self._state._houses_with(plot, house._replace(wolves=house.wolves[:room]))
        self._state = self._state.replace(houses=houses, waiting=waiting)


def _label(option: object) -> str:
    if isinstance(option, Verdict):
        return f"house {LETTERS[option.plot]}"
    if isinstance(option, _SeatNumber):
        return f"Seat {option}"
    label = " ".join(str(option).split())
    if not (isinstance(option, str | int) and label.isprintable() and 0 < len(label) <= _MAX_LABEL):
        raise TypeError(
            f"An option is a house, a whole number or a short text, not {brief(option)}"
        )
    return label
