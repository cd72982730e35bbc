"""Running a turn that is written as a plain function.

A position is the table as it was when the turn began, and the answers and chance since then. For
each move the turn runs again from its start, until it asks a question that has no answer yet.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Self
from weakref import WeakKeyDictionary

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
from .mistakes import ENDLESS, Fault, at_the_rules_line, check_source, counting_lines
from .options import Link, in_words, listed_options, moves_for, pieces_in, show_options, zones_in
from .pieces import RUNNING, Piece, in_order, place_of
from .table import Seat, Table
from .zones import Deck, Hand, Pile, Slice, Stack, Zone

if TYPE_CHECKING:
    from .game import Tabletop

#: A turn that goes past any of these is taken never to end.
MAX_STEPS = 200_000
MAX_QUESTIONS = 300
MAX_SILENT_TURNS = 1000

_ZONES: dict[str, type[Zone]] = {"deck": Deck, "hand": Hand, "pile": Pile, "area": Area}
_PLAIN = frozenset({type(None), bool, int, float, str, Piece, Placement})
#: A piece that moves after one of these choices is not the one chosen, though it may be equal.
_KEEPING = ("keep", "hold", "save")

#: The first runs of each class are watched for mistakes, which makes them slow.
_WATCHED_RUNS = 24
_runs_watched: WeakKeyDictionary[type, int] = WeakKeyDictionary()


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


class Question(NamedTuple):
    seat: int
    verb: str
    #: Each move's text, with its option as it is stored. Declining is `None`.
    options: dict[str, Any]


class Stop(BaseException):
    """Leaves the rules at a question or at the end. `except Exception` does not catch it."""


class Turn:
    """One run of one turn. Once it has stopped it never changes, and can only be read.

    `outcomes` are the answers and the chance so far. `past` is the run before this one.
    """

    def __init__(
        self,
        game: Tabletop,
        start: Start,
        outcomes: Sequence[Any] = (),
        past: Turn | None = None,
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
        #: The most pieces that the rules have read in each zone, and how many they dealt unseen.
        self.read_sizes: dict[int, int] = {}
        self.dealt_face_down = 0
        #: The places that were looked up by number, each with its zone and what that held then.
        self.pointed: list[tuple[int, tuple[Piece, ...], int]] = []
        self.is_open = self.has_told_the_turn = False
        #: Whether a seat has been asked something that the others may not see.
        self.is_private = False
        self._given, self._chance = outcomes, chance
        self._past: Sequence[Event] = past.events if past else ()
        #: Every value that was set, and what those that are not yet recorded held before.
        self._written: list[Any] = []
        self._past_written: Sequence[Any] = past._written if past else ()
        self._changed: dict[tuple[int | None, str], Any] = {}
        self._handles: dict[int, Any] = {}
        self._chosen: list[tuple[Piece, int, int, set[int]]] = []
        self._steps = self._questions = self.outcomes_at_answer = 0
        self._has_new_zones = self._is_counting = False

    # The turn's number is left to the position, so that a solver can do without it.

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Turn) and self.outcomes == other.outcomes
        return is_alike and self.start[1:] == other.start[1:]  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.start[1:], *self.outcomes))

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
        except Fault as fault:
            failure = RuleError(*fault.args).with_traceback(fault.__traceback__)
            raise at_the_rules_line(failure) from None
        except Exception as error:
            # Once a bare `except:` has swallowed a question, what follows does not count.
            if self.is_open:
                raise at_the_rules_line(error) from error.__cause__
        finally:
            RUNNING.reset(running)
            self.is_open = False
            # The position may be handed to a bot, and is kept for as long as its match.
            self._given = self._past = self._past_written = ()
            self._chance = None
            # These refer back to the run, which would leave it to the slow garbage collector.
            del self.table
            self.seats, self._handles = (), {}
        return self

    def _call_the_rules(self) -> None:
        seat = self.start.seat
        if seat is None:
            returned = self.game.prepare(self.table)
        else:
            self.record(Began(seat))
            returned = self.game.turn(self.table, self.seats[seat])
        self.check_open()
        self.record_changes()
        if returned is None:
            order = self.seats if seat is None else self.seats[seat + 1 :] + self.seats[: seat + 1]
            for returned in order:
                if not returned.out:
                    break
            else:
                self.end(None)
        elif isinstance(returned, bool) or returned not in self.seats:
            raise TypeError(
                f"{'prepare' if seat is None else 'turn'} returned {brief(returned)}. It may "
                "return the seat that goes next, or nothing. To end the game, call table.end()."
            )
        self.next_seat = int(returned)
        if self._has_new_zones:
            self._drop_loose_zones()
        if len(self.events) < len(self._past):
            self.differs()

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
            self.check_open()
        if self._changed:
            self.record_changes()
        at = len(self.events)
        if at < len(self._past):
            if event != self._past[at]:
                self.differs()
        elif at > MAX_STEPS:
            raise Fault(ENDLESS)
        self.events.append(event)

    def record_changes(self) -> None:
        changed, self._changed = self._changed, {}
        for (owner, name), before in changed.items():
            if (value := self.values[owner, name]) != before:
                self.record(Changed(owner, name, value, before))

    def differs(self) -> NoReturn:
        raise Fault(
            "The turn did something else when it ran again with the same choices. It runs again "
            "for each move, so it must not use random, the clock, a global variable that changes "
            "or the order of a set. Use table.roll(), a Deck, and values on the table."
        )

    def tick(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS and self.is_open:
            raise Fault(ENDLESS)

    def end(self, winners: tuple[int, ...] | None) -> NoReturn:
        self.record(ending := Ended(winners))
        self.ending = ending
        self._stop()

    def _stop(self) -> NoReturn:
        self.is_open = False
        raise Stop

    def check_open(self) -> None:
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
            self.differs()
        self.outcomes.append(places)
        return places  # type: ignore[no-any-return]

    def rolled(self, sides: int) -> int:
        if not hasattr(sides, "__index__"):
            raise TypeError(f"roll takes the number of sides, not {brief(sides)}.")
        if (number := self._next_given()) is None:
            number = self._dice().roll(sides)
        elif type(number) is not int or not 1 <= number <= sides:
            self.differs()
        self.outcomes.append(number)
        return number

    def _next_given(self) -> Any:
        if not self.is_open:
            self.check_open()
        at = len(self.outcomes)
        return self._given[at] if at < len(self._given) else None

    def _dice(self) -> Chance:
        if self._chance is None:
            self.differs()
        return self._chance

    # Questions.

    def ask(self, seat: int, verb: str, options: Any, optional: bool, sealed: bool = False) -> Any:
        """The seat's answer. If it has given none yet, the run stops here."""
        kind = type(options)
        if kind in (Deck, Hand, Slice):
            show_options(options, seat)
        listed = listed_options(verb, options)
        if not listed and not optional:
            self.tick()
            return None
        self._questions += 1
        if self._questions > MAX_QUESTIONS:
            raise Fault(f"The turn never ends: it has asked {MAX_QUESTIONS} questions.")
        are_secret = kind is not Pile and self._may_lie_face_down(listed)
        self.is_private |= sealed or are_secret
        answer = self.answer(seat, verb, listed, optional)
        pieces = pieces_in(answer)
        is_secret = are_secret and not self.hidden.isdisjoint(pieces)
        if pieces and not (is_secret and verb.lower().startswith(_KEEPING)):
            self._chosen += [(piece, len(self.events), seat, self.looked_at) for piece in pieces]
        called = in_words(self, answer) if isinstance(answer, (Zone, Cell)) else ""
        #: The last answer, as it is told once it is no longer sealed.
        self.unsealed = answered = Answered(seat, verb, self.outcomes[-1], is_secret, False, called)
        self.answered = answered._replace(is_secret=True, is_sealed=True) if sealed else answered
        self.record(self.answered)
        self.looked_at, self.outcomes_at_answer = set(), len(self.outcomes)
        return answer

    def answer(self, seat: int, verb: str, options: Sequence[Any], optional: bool) -> Any:
        self.record(Asked(seat, verb))
        at = len(self.outcomes)
        if at >= len(self._given):
            self.pause(seat, verb, moves_for(self, verb, options, optional))
        self.outcomes.append(self._given[at])
        return self.option(self._given[at], options, optional)

    def option(self, answer: Any, options: Sequence[Any], optional: bool) -> Any:
        """The one of the options that a stored answer stands for."""
        if answer is None and optional:
            return None
        try:
            if type(answer) is Piece:
                return options[place_of(answer, options)]
            return options[options.index(self.live(answer))]
        except ValueError:
            self.differs()

    def pause(self, seat: int, verb: str, moves: dict[str, Any]) -> NoReturn:
        self.question = Question(seat, verb, moves)
        self._stop()

    def _may_lie_face_down(self, options: Sequence[Any]) -> bool:
        """Whether pieces among the options may have come from a deck or a hand.

        It goes by what the rules have read, and never by which pieces lay there, which is secret.
        """
        if not (self.read_sizes or self.dealt_face_down) or not any(map(pieces_in, options)):
            return False
        zones = self.zones
        for number in self.looked_at:
            if zones[number].is_hidden:
                return True
        if not self.dealt_face_down and not any(zones[n].is_hidden for n in self.read_sizes):
            return False
        # More kinds than the rules can have taken from the table are a list of their own.
        kinds = set(pieces_in(tuple(options)))
        return len(kinds) <= self.dealt_face_down + sum(self.read_sizes.values())

    def choice_of(self, piece: Piece, source: ZoneInfo, target: ZoneInfo) -> int | None:
        """The number of the event in which this piece was chosen, if it has not moved since."""
        found = None
        for choice in self._chosen:
            if choice[0] is piece:
                if choice[2] in (source.owner, target.owner):
                    found = choice
                    break
                if source.number in choice[3]:
                    found = found or choice
        if found:
            self._chosen.remove(found)
        return found[1] if found else None

    # Zones.

    def free_number(self) -> int:
        return self.zones.index(None) if None in self.zones else len(self.zones)  # type: ignore[arg-type]

    def add(self, zone: Zone, info: ZoneInfo, pieces: tuple[Piece, ...]) -> None:
        self.zones[info.number : info.number + 1] = [info]
        self.contents[info.number : info.number + 1] = [pieces]
        self._handles[info.number], self._has_new_zones = zone, True

    def zone(self, number: int) -> Any:
        if (zone := self._handles.get(number)) is None:
            zone = self._handles[number] = _ZONES[self.zones[number].kind]._of(self, number)
        return zone

    def read(self, number: int) -> tuple[Any, ...]:
        """What lies in a zone, for the rules to look at."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            self.tick()
        held = self.contents[number]
        if self.is_open or self._is_counting:
            self.looked_at.add(number)
            self.last_read = number
            if self.read_sizes.get(number, -1) < len(held):
                self.read_sizes[number] = len(held)
        return held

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
        for number, held, at in self.pointed[-1:]:
            if held is self.contents[number] and held[at] is piece:
                return self.zone(number)  # type: ignore[no-any-return]
        seat = self.answered.seat if self.answered else self.start.seat
        own = [z for z in self.zones if z and z.owner == seat and z.kind in ("hand", "pile")]
        shared = [z for z in self.zones if z and z.owner is None and z.kind == "pile"]
        holders = (self.zone(zone.number) for zone in own + shared)
        return next((zone for zone in holders if piece in zone), None)

    def _find_homes(self) -> None:
        """Give each zone its owner and its name. It keeps them for as long as they hold it."""
        homes: dict[int, list[tuple[int | None, str]]] = {}
        for (owner, name), value in self.values.items():
            for at, number in enumerate(zones_in(value)):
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
        kept = {number for value in self.values.values() for number in zones_in(value)}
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
            raise AttributeError(self.absence(owner, name)) from None

    def put(self, owner: int | None, name: str, value: Any) -> None:
        if not self.is_open:
            self.check_open()
        key, at = (owner, name), len(self._written)
        stored = value if type(value) in _PLAIN else self.stored(value, name)
        before = self.values.get(key)
        if at < len(self._past_written) and stored != self._past_written[at]:
            self.differs()
        if at > MAX_STEPS:
            raise Fault(ENDLESS)
        self._written.append(stored)
        self._changed.setdefault(key, before)
        self.values[key] = stored
        is_plain = type(stored) in _PLAIN and type(before) in _PLAIN
        if not is_plain and zones_in((stored, before)):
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
            advice = "Use a Pile or a Hand for pieces, a value on each seat, or a tuple."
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

    def absence(self, owner: int | None, name: str) -> str:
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

    def scored_lines(self, seat: int) -> list[Line]:
        return [
            Line(reason, reason if times == 1 else f"{reason} × {times}", points)
            for reason, times, points in self.scored[seat]
        ]

    def points(self, seat: int) -> Iterator[Line]:
        """What the game's `points` gives the seat, secrets included."""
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
        copy.zones, copy.contents, copy.values = self.zones, self.contents, self.values
        copy.scored, copy.hidden, copy.ending = self.scored, self.hidden, self.ending
        return copy


def play_on(
    game: Tabletop, start: Start, outcomes: Sequence[Any], past: Turn | None, chance: Chance
) -> Turn:
    """Run turns until one asks a question or ends the game."""
    run = Turn.run if _runs_watched.get(type(game), 0) >= _WATCHED_RUNS else _run_watched
    turn = run(Turn(game, start, outcomes, past, chance))
    news = [(turn.events, len(past.events) if past else 0)]
    while turn.question is None and turn.ending is None:
        if len(news) > MAX_SILENT_TURNS:
            raise RuleError(
                f"The game never ends: no seat has had anything to choose for "
                f"{MAX_SILENT_TURNS:,} turns. Call table.end() in turn, as when the deck is empty."
            )
        turn = run(Turn(game, turn.next_start(), (), None, chance))
        news.append((turn.events, 0))
    turn.news = news
    return turn


def _run_watched(turn: Turn) -> Turn:
    """Run with a limit of lines, and then once more to see that the same happens."""
    cls = type(turn.game)
    if cls not in _runs_watched:
        check_source(cls)
    with counting_lines():
        turn.run()
    Turn(turn.game, turn.start, turn.outcomes, turn).run()
    _runs_watched[cls] = _runs_watched.get(cls, 0) + 1
    return turn


def _are_places(places: Any, count: int, size: int) -> bool:
    return isinstance(places, tuple) and len(set(places) & set(range(size))) == len(places) == count


def _run_again(game: Tabletop, start: Start, outcomes: Sequence[Any]) -> Turn:
    return Turn(game, start, outcomes).run()
