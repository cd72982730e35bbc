"""Running a turn that is written as a plain function.

A position is the table as it was when the turn began, and the answers and chance since then. For
each move the turn runs again from its start, until it asks a question that has no answer yet.
"""

from __future__ import annotations

import linecache
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Self

from ..core import Chance, Line, RuleError, brief, unknown
from .areas import Area, Cell, Placement
from .events import (
    Answered,
    Asked,
    Began,
    Changed,
    Dropped,
    Ended,
    Event,
    Scored,
    Shown,
    ZoneInfo,
)
from .memory import Memories
from .pieces import RUNNING, Piece, in_order, told_apart
from .table import Seat, Table
from .zones import Deck, Hand, Pile, Stack, Zone

if TYPE_CHECKING:
    from .game import Tabletop

#: A turn that goes past any of these is taken never to end.
MAX_STEPS = 200_000
MAX_QUESTIONS = 300
MAX_SILENT_TURNS = 1000

_ZONES: dict[str, type[Zone]] = {"deck": Deck, "hand": Hand, "pile": Pile, "area": Area}
_PLAIN = frozenset({type(None), bool, int, float, str, Piece, Placement})
_ENDLESS = "The turn never ends. Does something in its loop make the loop stop?"
_PACKAGE = str(Path(__file__).parents[1])


class Start(NamedTuple):
    """The table as a turn begins."""

    turn: int
    #: Whose turn it is. `None` while the game is prepared.
    seat: int | None
    #: By number. The place of a zone that has left the table holds `None`.
    zones: tuple[Any, ...]
    contents: tuple[tuple[Any, ...], ...]
    #: Pairs of `(owner, name)` and a value. The table's owner is `None`.
    values: tuple[tuple[tuple[int | None, str], Any], ...]
    #: For each seat, its reasons for points, each with how often and for how many in all.
    scored: tuple[tuple[tuple[str, int, float], ...], ...]
    #: Every piece that has been face down. To choose one is a secret.
    hidden: frozenset[Piece]
    memories: Memories


class Link(NamedTuple):
    """Stands for a seat, a zone or a cell in a stored value, since each run has its own."""

    kind: str
    number: int
    cell: tuple[int, ...] = ()


class Question(NamedTuple):
    seat: int
    verb: str
    #: Each move's text, with its option. Declining is `None`.
    options: dict[str, Any]


class Stop(BaseException):
    """Leaves the rules at a question or at the end. `except Exception` does not catch it."""


class Turn:
    """One run of one turn. Once it has stopped it never changes, and can only be read.

    `outcomes` are the answers and the chance so far. `past` is what the run before this one did.
    """

    def __init__(
        self,
        game: Tabletop,
        start: Start,
        outcomes: Sequence[Any] = (),
        past: Sequence[Event] = (),
        chance: Chance | None = None,
    ) -> None:
        self.game, self.start = game, start
        self.zones: list[ZoneInfo] = list(start.zones)
        self.contents = list(start.contents)
        self.values = dict(start.values)
        self.scored, self.hidden = start.scored, start.hidden
        self.table = Table(self)
        self.seats = tuple([Seat(self, seat) for seat in range(game.players)])
        self.events: list[Any] = []
        self.outcomes: list[Any] = []
        self.question: Question | None = None
        self.ending: Ended | None = None
        self.next_seat: int | None = None
        #: For the log: the events of each turn since the last move, with its first new one.
        self.news: list[tuple[list[Event], int]] = []
        #: The last answer, and the zones that the rules have read since.
        self.answered: Answered | None = None
        self.looked_at: set[int] = set()
        self.last_read: int | None = None
        self.is_open = False
        self._given, self._past, self._chance = outcomes, past, chance
        self._handles: dict[int, Any] = {}
        self._chosen: dict[Piece, int] = {}
        self._steps = self._questions = 0
        self._has_new_zones = self._is_counting = False

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Turn) and self.outcomes == other.outcomes
        return is_alike and self.start == other.start  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.start, *self.outcomes))

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_again, (self.game, self.start, self.outcomes), {"news": self.news}

    # Running.

    def run(self) -> Self:
        """Run the rules as far as the next question, or to the end of the turn."""
        running, self.is_open = RUNNING.set(self), True
        try:
            self._call_the_rules()
        except Stop:
            pass
        except Exception as error:
            # Once a bare `except:` has swallowed a question, what follows does not count.
            if self.is_open:
                raise at_the_rules_line(error) from error.__cause__
        finally:
            RUNNING.reset(running)
            self.is_open = False
            # The position may be handed to a bot, and is kept for as long as its match.
            self._given, self._past, self._chance = (), (), None
        return self

    def _call_the_rules(self) -> None:
        seat = self.start.seat
        if seat is None:
            returned = self.game.prepare(self.table)
        else:
            self.record(Began(seat))
            returned = self.game.turn(self.table, self.seats[seat])
        self._check_open()
        if len(self.events) < len(self._past):
            self.differs(None)
        if returned is None:
            order = self.seats if seat is None else self.seats[seat + 1 :] + self.seats[: seat + 1]
            returned = next((each for each in order if not each.out), None)
            if returned is None:
                self.end(None)
        elif isinstance(returned, bool) or returned not in self.seats:
            raise TypeError(
                f"{'prepare' if seat is None else 'turn'} returned {brief(returned)}. It may "
                "return the seat that goes next, or nothing. To end the game, call table.end()."
            )
        self.next_seat = int(returned)
        if self._has_new_zones:
            self._drop_loose_zones()

    def next_start(self) -> Start:
        """The table for the turn after this one, which has run to its end."""
        start = self.start
        return Start(
            start.turn + (start.seat is not None),
            self.next_seat,
            tuple(self.zones),
            tuple(self.contents),
            tuple(self.values.items()),
            self.scored,
            self.hidden,
            start.memories.after(self.events),
        )

    def record(self, event: Event) -> None:
        """Every change to the table is recorded before it is made."""
        if not self.is_open:
            self._check_open()
        at = len(self.events)
        if at < len(self._past):
            if event != self._past[at]:
                self.differs(event)
        elif at > MAX_STEPS:
            raise RuleError(_ENDLESS)
        self.events.append(event)

    def differs(self, event: Event | None) -> None:
        raise RuleError(
            "The turn did something else when it ran again with the same choices. It runs again "
            "for each move, so it must not use random, the clock, a global variable that changes "
            "or the order of a set. Use table.roll(), a Deck, and values on the table."
        )

    def tick(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS and self.is_open:
            raise RuleError(_ENDLESS)

    def end(self, winners: tuple[int, ...] | None) -> NoReturn:
        self.record(ending := Ended(winners))
        self.ending = ending
        self._stop()

    def _stop(self) -> NoReturn:
        self.is_open = False
        raise Stop

    def _check_open(self) -> None:
        if RUNNING.get() is not self:
            raise RuntimeError(self.stale("This table"))
        if self._is_counting:
            raise RuntimeError("points may only read the table. Change it in turn.")
        if not self.is_open:
            raise Stop

    def stale(self, what: object) -> str:
        return (
            f"{what} can only be read here. Change the table only in prepare and turn, and keep "
            "zones and seats on the table, not on the game or in a global variable."
        )

    # Chance.

    def shuffled(self, pieces: Sequence[Piece], count: int) -> Sequence[int]:
        """So many of the pieces' places, at random."""
        if (places := self._next_given()) is None:
            places = self._dice().shuffled(range(len(pieces)))[:count]
        elif len(self.events) >= len(self._past) and not _are_places(places, count, len(pieces)):
            self.differs(None)
        self.outcomes.append(places)
        return places  # type: ignore[no-any-return]

    def rolled(self, sides: int) -> int:
        if not hasattr(sides, "__index__"):
            raise TypeError(f"roll takes the number of sides, not {brief(sides)}.")
        if (number := self._next_given()) is None:
            number = self._dice().roll(sides)
        elif type(number) is not int or not 1 <= number <= sides:
            self.differs(None)
        self.outcomes.append(number)
        return number  # type: ignore[no-any-return]

    def _next_given(self) -> Any:
        if not self.is_open:
            self._check_open()
        at = len(self.outcomes)
        return self._given[at] if at < len(self._given) else None

    def _dice(self) -> Chance:
        if self._chance is None:
            self.differs(None)
        assert self._chance is not None
        return self._chance

    # Questions.

    def ask(self, seat: int, verb: str, options: Any, optional: bool, sealed: bool = False) -> Any:
        """The seat's answer. If it has given none yet, the run stops here."""
        if type(options) in (Deck, Hand) and not options._info.is_open_to(seat):
            options.show(seat)
        listed = _listed(verb, options)
        if not listed and not optional:
            return None
        self._questions += 1
        if self._questions > MAX_QUESTIONS:
            raise RuleError(f"The turn never ends: it has asked {MAX_QUESTIONS} questions.")
        self.record(Asked(seat, verb))
        answer = self.answer(seat, verb, listed, optional)
        is_secret = sealed or self._is_secret(answer, options)
        if type(answer) is Piece:
            self._chosen[answer] = len(self.events)
        self.record(answered := Answered(seat, verb, self.outcomes[-1], is_secret))
        self.answered = answered
        self.looked_at.clear()
        return answer

    def answer(self, seat: int, verb: str, options: Sequence[Any], optional: bool) -> Any:
        at = len(self.outcomes)
        if at >= len(self._given):
            self.pause(Question(seat, verb, moves_for(verb, options, optional)))
        answer = self.live(self._given[at])
        if not (optional if answer is None else answer in options):
            self.differs(None)
        self.outcomes.append(self._given[at])
        return answer

    def pause(self, question: Question) -> NoReturn:
        self.question = question
        self._stop()

    def unsealed(self, answer: Any, options: Any) -> Answered:
        """The last answer, as it would be if it had not been sealed."""
        assert self.answered is not None
        return self.answered._replace(is_secret=self._is_secret(answer, options))

    def choice_of(self, piece: object) -> int | None:
        """The number of the event in which this piece was chosen, if it has not moved since."""
        return self._chosen.pop(piece, None) if type(piece) is Piece else None

    def _is_secret(self, answer: Any, options: Any) -> bool:
        """A piece that may have come from a hand is named only when it comes into view."""
        if type(answer) is Piece:
            return type(options) is not Pile and answer in self.hidden
        return isinstance(answer, tuple) and any(self._is_secret(part, ()) for part in answer)

    # Zones.

    def free_number(self) -> int:
        return self.zones.index(None) if None in self.zones else len(self.zones)  # type: ignore[arg-type]

    def add(self, zone: Zone, info: ZoneInfo, pieces: tuple[Piece, ...]) -> None:
        self.zones[info.number : info.number + 1] = [info]
        self.contents[info.number : info.number + 1] = [pieces]
        self._handles[info.number], self._has_new_zones = zone, True

    def zone(self, number: int) -> Any:
        if number not in self._handles:
            self._handles[number] = _ZONES[self.zones[number].kind]._of(self, number)
        return self._handles[number]

    def read(self, number: int) -> tuple[Any, ...]:
        self.tick()
        if self.is_open or self._is_counting:
            self.looked_at.add(number)
            self.last_read = number
        return self.contents[number]

    def hide(self, pieces: Sequence[Piece]) -> None:
        if not self.hidden.issuperset(pieces):
            self.hidden = self.hidden.union(pieces)

    def all_pieces(self) -> tuple[Piece, ...]:
        """Each piece, and each square of a tile, that is known to be in the game."""
        found = set(self.hidden)
        for info, held in zip(self.zones, self.contents, strict=True):
            if info and not info.is_hidden:
                found.update(each.piece if info.kind == "area" else each for each in held)
        return in_order(found | {square for piece in found for _, square in piece.cells if square})

    def holder_of(self, piece: Piece) -> Stack | None:
        """The zone that a piece is placed from, if none is named."""
        seat = self.answered.seat if self.answered else self.start.seat
        own = [z for z in self.zones if z and z.owner == seat and z.kind in ("hand", "pile")]
        shared = [z for z in self.zones if z and z.owner is None and z.kind == "pile"]
        holders = (self.zone(zone.number) for zone in own + shared)
        return next((zone for zone in holders if piece in zone), None)

    def _find_homes(self) -> None:
        """Give each zone its owner and its name. It keeps them for as long as they hold it."""
        homes: dict[int, list[tuple[int | None, str]]] = {}
        for (owner, name), value in self.values.items():
            for at, number in enumerate(_zones_in(value)):
                label = name if type(value) is Link else f"{name} {at + 1}"
                homes.setdefault(number, []).append((owner, label))
        for number, places in homes.items():
            info = self.zones[number]
            if (info.owner, info.name) not in places:
                owner, name = places[0]
                self.zones[number] = moved = info._replace(owner=owner, name=name)
                held = self.contents[number]
                if held and info.kind == "hand" and owner not in (None, info.owner):
                    self.record(Shown(moved, (owner,), held))

    def _drop_loose_zones(self) -> None:
        kept = {number for value in self.values.values() for number in _zones_in(value)}
        kept |= {self.zones[number].refill for number in kept}  # type: ignore[misc]
        for info in self.zones:
            if info and info.number not in kept:
                self.record(Dropped(info))
                self.zones[info.number], self.contents[info.number] = None, ()  # type: ignore[call-overload]

    # Values.

    def value(self, owner: int | None, name: str) -> Any:
        try:
            return self.live(self.values[owner, name])
        except KeyError:
            raise AttributeError(self._absence(owner, name)) from None

    def put(self, owner: int | None, name: str, value: Any) -> None:
        stored, before = self.stored(value, name), self.values.get((owner, name))
        self.record(Changed(owner, name, stored, before))
        self.values[owner, name] = stored
        if type(stored) not in _PLAIN or type(before) not in _PLAIN:
            self._has_new_zones = True
            self._find_homes()

    def stored(self, value: Any, name: str = "An option") -> Any:
        """The value in a form that belongs to no run."""
        if type(value) in _PLAIN:
            return value
        if isinstance(value, Seat):
            return Link("seat", value.number)
        if isinstance(value, Zone):
            if value._turn is not self:
                raise RuntimeError(self.stale(f"This {type(value).__name__}"))
            return Link("zone", value._number)
        if isinstance(value, Cell):
            return Link("cell", value._area, tuple(value))
        if isinstance(value, tuple):
            return tuple([self.stored(item, name) for item in value])
        if type(value).__module__ == "numpy" and not value.shape:
            return value.item()
        advice = "Use numbers, text, pieces, seats, zones and tuples of these."
        if isinstance(value, list | set | dict):
            advice = "Use a Pile for pieces, a value on each seat, or a tuple: tuple(...)."
        raise TypeError(f"{name} cannot be a {type(value).__name__}. {advice}")

    def live(self, value: Any) -> Any:
        """Undo `stored`."""
        if type(value) is Link:
            if value.kind == "cell":
                return Cell(value.cell, value.number)
            return self.zone(value.number) if value.kind == "zone" else self.seats[value.number]
        return tuple([self.live(item) for item in value]) if type(value) is tuple else value

    def seat_numbers(self, seats: Any, method: str) -> tuple[int, ...]:
        listed = list(seats) if isinstance(seats, Iterable) else [seats]
        if not all(seat in self.seats and not isinstance(seat, bool) for seat in listed):
            raise TypeError(f"{method} takes a seat or a list of seats, not {brief(seats)}.")
        return tuple(sorted({int(seat) for seat in listed}))

    def _absence(self, owner: int | None, name: str) -> str:
        holder = self.table if owner is None else self.seats[owner]
        who = "The table" if owner is None else str(holder)
        if any(other == name for _, other in self.values) and (None, name) not in self.values:
            return f"{who} has no {name}, but a seat has."
        if (None, name) in self.values:
            return f"{who} has no {name}, but the table has: table.{name}."
        names = [other for holds, other in self.values if holds == owner]
        names += [other for other in dir(type(holder)) if not other.startswith("_")]
        return f"{who} has no {name}. {unknown('name', name, names)} Or set it in prepare."

    # Points.

    def score(self, scored: Scored) -> None:
        self.record(scored)
        seat, points, reason = scored
        reasons = {text: (times, total) for text, times, total in self.scored[seat]}
        times, total = reasons.get(reason, (0, 0))
        reasons[reason] = times + 1, total + points
        own = tuple([(text, *sums) for text, sums in reasons.items()])
        self.scored = (*self.scored[:seat], own, *self.scored[seat + 1 :])

    def ledger(self, seat: int) -> Iterator[Line]:
        """What the seat has scored, and then what `points` gives it, secrets included."""
        for reason, times, points in self.scored[seat]:
            yield Line(reason, reason if times == 1 else f"{reason} × {times}", points)
        # Inside `points`, a seat's points are only those that it has scored.
        if self._is_counting:
            return
        running, was_open = RUNNING.set(self), self.is_open
        self._is_counting, self.is_open = True, False
        try:
            for line in self.game.points(self.table, self.seats[seat]) or ():
                if not isinstance(line, Line):
                    raise TypeError(
                        f"points gave {brief(line)}. It yields bw.Line(source, label, points)."
                    )
                yield line
        except Exception as error:
            raise at_the_rules_line(error) from error.__cause__
        finally:
            self._is_counting, self.is_open = False, was_open
            RUNNING.reset(running)

    def copy(self) -> Turn:
        """The table as it lies now, for counting points on. Threads may share a position."""
        copy = Turn(self.game, self.start)
        copy.zones, copy.contents, copy.values = self.zones, list(self.contents), self.values
        copy.scored, copy.hidden, copy.ending = self.scored, self.hidden, self.ending
        return copy


def play_on(
    game: Tabletop, start: Start, outcomes: Sequence[Any], past: Sequence[Event], chance: Chance
) -> Turn:
    """Run turns until one asks a question or ends the game."""
    turn = Turn(game, start, outcomes, past, chance).run()
    news = [(turn.events, len(past))]
    while turn.question is None and turn.ending is None:
        if len(news) > MAX_SILENT_TURNS:
            raise RuleError(
                f"The game never ends: no seat has had anything to choose for "
                f"{MAX_SILENT_TURNS:,} turns. Call table.end() in turn, as when the deck is empty."
            )
        turn = Turn(turn.game, turn.next_start(), chance=chance).run()
        news.append((turn.events, 0))
    turn.news = news
    return turn


def moves_for(verb: str, options: Sequence[Any], optional: bool) -> dict[str, Any]:
    """Each different option, under the text of its move."""
    # A supply may hold hundreds of equal pieces in a row.
    try:
        different = dict.fromkeys([option for option, _ in groupby(options)])
    except TypeError:
        raise TypeError(f"An option to {verb} cannot be a list or a dict. Use a tuple.") from None
    moves = {f"{verb} {_in_words(option)}".strip(): option for option in different}
    if len(moves) < len(different):
        names = told_apart(piece for option in different for piece in _pieces_in(option))
        moves = {f"{verb} {_in_words(option, names)}".strip(): option for option in different}
        if len(moves) < len(different):
            raise ValueError(f"Two options to {verb} are different, but are written alike.")
    if None in different:
        raise TypeError("None cannot be an option. To let the seat decline, pass optional=True.")
    return moves | {f"do not {verb}": None} if optional else moves


def _in_words(option: Any, names: dict[Piece, str] | None = None) -> str:
    if type(option) is Piece:
        return names[option] if names else option.name
    if isinstance(option, Placement):
        return f"{names[option.piece]} {option}" if names else str(option)
    if type(option) is tuple:
        is_pair = len(option) == 2 and all(type(part) is int for part in option)
        return ("," if is_pair else " ").join(_in_words(part, names) for part in option)
    return " ".join(str(option).split())


def _pieces_in(option: Any) -> list[Piece]:
    if isinstance(option, tuple):
        return [piece for part in option for piece in _pieces_in(part)]
    return [option] if isinstance(option, Piece) else []


def _listed(verb: Any, options: Any) -> Sequence[Any]:
    if not isinstance(verb, str) or not verb.strip():
        raise TypeError(
            f'choose takes a verb first, as in choose("play", hand), not {brief(verb)}.'
        )
    if isinstance(options, str) or not hasattr(options, "__iter__"):
        raise TypeError(f"The options to {verb} are a list or a zone, not {brief(options)}.")
    # A set of words has another order in each run of Python.
    return sorted(options, key=repr) if isinstance(options, set | frozenset) else tuple(options)


def _zones_in(value: Any) -> list[int]:
    if type(value) is Link:
        return [value.number] if value.kind == "zone" else []
    return [number for item in value for number in _zones_in(item)] if type(value) is tuple else []


def _are_places(places: Any, count: int, size: int) -> bool:
    return isinstance(places, tuple) and len(set(places) & set(range(size))) == len(places) == count


def _run_again(game: Tabletop, start: Start, outcomes: Sequence[Any]) -> Turn:
    return Turn(game, start, outcomes).run()


def at_the_rules_line(error: Exception) -> Exception:
    """The error, with a traceback that ends in the game's own code, and a note of that line."""
    last: TracebackType | None = None
    frame = error.__traceback__
    while frame:
        if not frame.tb_frame.f_code.co_filename.startswith(_PACKAGE):
            last = frame
        frame = frame.tb_next
    if last and not hasattr(error, "__notes__"):
        last.tb_next, code = None, last.tb_frame.f_code
        source = linecache.getline(code.co_filename, last.tb_lineno).strip()
        error.add_note(f"In {code.co_name}, line {last.tb_lineno}: {source}".rstrip(": "))
    return error
