"""Where pieces lie: a deck, a hand or a pile."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ..core import brief
from .events import Made, Moved, Shown, Shuffled, Swapped, ZoneInfo
from .pieces import RUNNING, Piece, in_order, place_of

if TYPE_CHECKING:
    from .turns import Turn

MAX_PIECES = 10_000
_DONE_WITH = frozenset({"trash", "scrap", "waste", "past", "taken", "used", "spent", "compost"})
_PARTICIPLE = re.compile(r"[a-z]{2,}[^e]ed|used|seen|taken|spent|past|won")
_NAME = attrgetter("name")


class Slice(tuple[Piece, ...]):
    """Some of a deck or a hand, such as `deck[:3]`. To choose among them is to see them there."""

    zone: Stack


class Zone:
    """A place for pieces. The turn holds them, and this object is only the way to reach them."""

    __slots__ = ("_number", "_turn")
    _kind: ClassVar[Any]

    def __init__(self, pieces: Iterable[Piece] = (), **details: Any) -> None:
        if (turn := RUNNING.get()) is None:
            raise RuntimeError(
                f"Make a {type(self).__name__} in prepare or in turn, and put it on the table or "
                "on a seat. A rule of the game holds a tuple of pieces."
            )
        if isinstance(pieces, Slice):
            raise ValueError(
                f"These pieces lie in {pieces.zone}, and would be copied. Make an empty "
                f"{type(self).__name__}(), and deal them to it."
            )
        held = _checked(pieces)
        info = ZoneInfo(turn.free_number(), self._kind, **details)
        held = in_order(held) if info.is_hidden else held
        turn.record(Made(info, held))
        self._turn, self._number = turn, info.number
        turn.add(self, info, held)

    @classmethod
    def _of(cls, turn: Turn, number: int) -> Self:
        zone = object.__new__(cls)
        zone._turn, zone._number = turn, number
        return zone

    @property
    def _info(self) -> ZoneInfo:
        return self._turn.zones[self._number]

    def __str__(self) -> str:
        return zone_in_words(self._info)


class Stack(Zone):
    """What a deck, a hand and a pile can all do. Each can be read like a list."""

    __slots__ = ()

    def __len__(self) -> int:
        turn = self._turn
        turn.tick()
        return len(turn.contents[self._number])

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._turn.read(self._number))

    def __getitem__(self, index: Any) -> Any:
        pieces = self._turn.read(self._number)
        try:
            places = range(len(pieces))[index]
        except IndexError:
            raise IndexError(f"{self} has {len(pieces)} pieces, so no piece {index}.") from None
        if self._turn.is_open:
            for at in places[::-1] if type(places) is range else [places]:
                self._turn.pointed.append((self._number, pieces, at))
        if type(places) is not range or not self._info.is_hidden:
            return pieces[index]
        some = Slice(pieces[index])
        some.zone = self
        return some

    def __contains__(self, piece: object) -> bool:
        """Whether it holds the piece, or one of that name."""
        pieces = self._turn.read(self._number)
        return piece in (map(_NAME, pieces) if isinstance(piece, str) else pieces)

    def __reversed__(self) -> Iterator[Piece]:
        return iter(tuple(self)[::-1])

    def count(self, piece: Piece | str) -> int:
        """How many it holds of a piece, or of those with that name."""
        return self._alike(piece).count(piece)

    def index(self, piece: Piece | str) -> int:
        """Where the first such piece lies."""
        return self._alike(piece).index(piece)

    def _alike(self, piece: object) -> Sequence[Any]:
        pieces = self._turn.read(self._number)
        return [each.name for each in pieces] if isinstance(piece, str) else pieces

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, self))})"

    def deal(self, to: Stack, count: int = 1) -> tuple[Piece, ...]:
        """Move pieces from the top, or at random from a hand. Gives them: fewer if it runs out."""
        if not hasattr(count, "__index__"):
            raise TypeError(f"deal takes a number of pieces, not {brief(count)}. Do you mean move?")
        self._check_target(to)
        turn = self._turn
        turn.tick()
        places = self._dealt(min(max(count, 0), len(turn.contents[self._number])))
        if places and self._kind != "pile" and to._kind != "pile":
            turn.looked_at.add(self._number)
            turn.dealt_face_down += len(places)
        return self._send(places, to)

    def move(self, piece: Piece | str, to: Stack) -> None:
        """Move one piece: onto the top of a deck or a pile, or into a hand."""
        self._check_target(to)
        self._send([self._place(piece)], to, is_picked=True)

    def move_all(self, to: Stack) -> None:
        """Move every piece."""
        self._check_target(to)
        count = len(self._turn.contents[self._number])
        # A hand has no order to give to a deck.
        at_random = self._kind == "hand" and to._kind == "deck"
        self._send(self._dealt(count) if at_random else range(count), to)

    def swap(self, other: Stack) -> None:
        """Exchange all pieces with another zone."""
        self._check_target(other)
        if other is not self:
            turn = self._turn
            ours, theirs = turn.contents[self._number], turn.contents[other._number]
            there = Moved(self._info, other._info, ours, self._told(range(len(ours))))
            back = Moved(other._info, self._info, theirs, other._told(range(len(theirs))))
            turn.record(Swapped(there, back))
            turn.contents[self._number] = turn.contents[other._number] = ()
            self._take_from(back.source, theirs)
            other._take_from(there.source, ours)

    def shuffle(self) -> None:
        """Put the pieces in a random order."""
        turn = self._turn
        pieces = turn.contents[self._number]
        self._reorder(tuple([pieces[at] for at in turn.shuffled(pieces, len(pieces))]), True)

    def sort(self, key: Callable[[Piece], Any] | None = None, reverse: bool = False) -> None:
        """Put the pieces in order, as `sorted` does."""
        self._reorder(tuple(sorted(self, key=key, reverse=reverse)), False)

    def show(self, to: Any = None, piece: Piece | str | Iterable[Piece] | None = None) -> None:
        """Show all its pieces, or one or some, to a seat, to several seats or to everyone."""
        turn = self._turn
        pieces = turn.contents[self._number]
        some = [piece] if isinstance(piece, Piece | str) else piece
        places = range(len(pieces)) if some is None else self._places(some)
        shown = tuple([pieces[at] for at in places])
        seats = None if to is None else turn.seat_numbers(to, "show")
        if shown and self._info.is_hidden:
            turn.record(Shown(self._info, seats, shown, self._told(places)))

    def _dealt(self, count: int) -> Sequence[int]:
        """The places of the pieces that a deal takes."""
        raise NotImplementedError

    def _take_from(self, source: ZoneInfo, pieces: tuple[Piece, ...]) -> None:
        if not source.is_hidden:
            self._turn.hide(pieces)
        self._receive(pieces)

    def _receive(self, pieces: tuple[Piece, ...]) -> None:
        raise NotImplementedError

    def _told(self, places: Iterable[int]) -> tuple[int, ...]:
        """The places, if all may know them."""
        return ()

    def _reorder(self, pieces: tuple[Piece, ...], by_chance: bool) -> None:
        self._turn.record(Shuffled(self._info, pieces, by_chance))
        self._turn.contents[self._number] = pieces

    def _places(self, pieces: Iterable[Any]) -> list[int]:
        places: list[int] = []
        for piece in pieces:
            places.append(self._place(piece, places))
        return places

    def _place(self, piece: Any, taken: Sequence[int] = ()) -> int:
        """Where a piece lies. Of equal ones it is the one just looked up, as by `pile[-1]`."""
        held, pointed = self._turn.contents[self._number], self._turn.pointed
        for entry in reversed(pointed):
            if entry[1] is held and held[entry[2]] is piece and entry[2] not in taken:
                pointed.remove(entry)
                return entry[2]
        alike: Sequence[Any] = list(map(_NAME, held)) if isinstance(piece, str) else held
        try:
            at = place_of(piece, held) if type(piece) is Piece else alike.index(piece)
            while at in taken:
                at = alike.index(piece, at + 1)
        except ValueError:
            raise ValueError(self._absence(piece)) from None
        return at

    def _absence(self, piece: object) -> str:
        if piece is None:
            return "There is no piece, only None. choose gives None if there was nothing to choose."
        if not isinstance(piece, Piece | str):
            return f"{brief(piece)} is not a Piece. Take the piece itself from its zone."
        return f"{piece} is not in {self}."

    def _check_target(self, to: object) -> None:
        if not isinstance(to, Stack):
            advice = " Use area.place(piece, where)." if isinstance(to, Zone) else ""
            raise TypeError(f"Pieces go to a Deck, a Hand or a Pile, not to {brief(to)}.{advice}")
        if to._turn is not self._turn:
            raise RuntimeError(self._turn.stale(to))

    def _send(self, places: Sequence[int], to: Zone, is_picked: bool = False) -> tuple[Piece, ...]:
        if not places:
            return ()
        turn, number = self._turn, self._number
        held, source, target = turn.contents[number], turn.zones[number], turn.zones[to._number]
        if len(places) == 1:
            at = places[0]
            pieces, rest = held[at : at + 1], held[:at] + held[at + 1 :]
        elif places == range(len(places)):
            pieces, rest = held[: len(places)], held[len(places) :]
        else:
            pieces = tuple([held[at] for at in places])
            rest = tuple([piece for at, piece in enumerate(held) if at not in places])
        chosen_in = turn.choice_of(pieces[0], source, target) if is_picked else None
        turn.record(Moved(source, target, pieces, self._told(places), chosen_in, is_picked))
        turn.contents[number] = rest
        if isinstance(to, Stack):
            to._take_from(source, pieces)
        return pieces


# Not a base class, since `isinstance` is slow with one that is abstract.
Sequence.register(Stack)


class Deck(Stack):
    """Face down, and shuffled. `deck[0]` is the top.

    `refill` is the pile, or its name, that is shuffled in when a deal finds the deck empty.
    """

    __slots__ = ()
    _kind = "deck"

    def __init__(self, pieces: Iterable[Piece] = (), refill: Stack | str | None = None) -> None:
        if not isinstance(refill, Stack | str | None):
            raise TypeError(f"refill is a Pile or its name, not {brief(refill)}.")
        super().__init__(pieces, refill=refill._number if isinstance(refill, Stack) else refill)
        self._turn.hide(self._turn.contents[self._number])
        if self:
            self.shuffle()

    def deal(self, to: Stack, count: int = 1) -> tuple[Piece, ...]:
        dealt = super().deal(to, count)
        if len(dealt) < count and (pile := self._refill()):
            pile.move_all(self)
            self.shuffle()
            dealt += super().deal(to, count - len(dealt))
        return dealt

    def _refill(self) -> Stack | None:
        turn, info = self._turn, self._info
        if not isinstance(info.refill, str):
            return None if info.refill is None else turn.zone(info.refill)
        holder = info.owner if (info.owner, info.refill) in turn.values else None
        pile = turn.value(holder, info.refill)
        self._check_target(pile)
        return pile  # type: ignore[no-any-return]

    def _dealt(self, count: int) -> Sequence[int]:
        return range(count)

    def _told(self, places: Iterable[int]) -> tuple[int, ...]:
        return tuple(places)

    def _receive(self, pieces: tuple[Piece, ...]) -> None:
        self._turn.contents[self._number] = pieces + self._turn.contents[self._number]


class Hand(Stack):
    """Seen only by the seat that holds it. It is always sorted: by name, unless you `sort` it."""

    __slots__ = ()
    _kind = "hand"

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        super().__init__(pieces)
        self._turn.hide(self._turn.contents[self._number])

    def shuffle(self) -> None:
        """Do nothing, since a hand has no order of its own. `deal` takes from it at random."""

    def sort(self, key: Callable[[Piece], Any] | None = None, reverse: bool = False) -> None:
        """Keep this hand in that order from now on, also as pieces arrive."""
        self._turn.check_open()
        ranks: dict[Piece, Any] = {}
        # Every piece is ranked, or the order would tell what the hand holds.
        for piece in self._turn.all_pieces():
            with suppress(AttributeError):
                ranks[piece] = key(piece) if key else piece
        if key:
            for piece in self:
                key(piece)  # A misspelt value must not pass for a piece of another kind.
        order = tuple(sorted(ranks, key=ranks.__getitem__, reverse=reverse))
        self._turn.zones[self._number] = self._info._replace(order=order)
        self._receive(())

    def _dealt(self, count: int) -> Sequence[int]:
        return self._turn.shuffled(self._turn.contents[self._number], count) if count else ()

    def _receive(self, pieces: tuple[Piece, ...]) -> None:
        turn, number = self._turn, self._number
        turn.contents[number] = as_held(turn.zones[number], turn.contents[number] + pieces)


class Pile(Stack):
    """Face up, in the order put in. `pile[-1]` is the top."""

    __slots__ = ()
    _kind = "pile"

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        super().__init__(pieces)

    def _dealt(self, count: int) -> Sequence[int]:
        top = len(self._turn.contents[self._number]) - 1
        return range(top, top - count, -1)

    def _take_from(self, source: ZoneInfo, pieces: tuple[Piece, ...]) -> None:
        self._turn.contents[self._number] += pieces


def as_held(hand: ZoneInfo, pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """The pieces in the order of this hand."""
    held, order = in_order(pieces), hand.order
    if not order:
        return held
    return tuple(sorted(held, key=lambda p: order.index(p) if p in order else len(order)))


def is_done_with(zone: ZoneInfo) -> bool:
    """Whether its name says that its pieces have left the game."""
    return not _DONE_WITH.isdisjoint(zone.name.split("_"))


def zone_in_words(zone: ZoneInfo) -> str:
    """Such as "the deck" or "Seat 1's hand"."""
    name = zone.name.replace("_", " ") or zone.kind
    # "The played" would lack its noun.
    name += " pile" * (zone.kind == "pile" and bool(_PARTICIPLE.fullmatch(name)))
    return f"the {name}" if zone.owner is None else f"Seat {zone.owner}'s {name}"


def _checked(pieces: Any) -> tuple[Piece, ...]:
    if isinstance(pieces, Piece | str) or not isinstance(pieces, Iterable):
        raise TypeError(f"A zone takes a list of pieces, not {brief(pieces)}.")
    held: list[Piece] = []
    for piece in pieces:
        if not isinstance(piece, Piece):
            raise TypeError(f"A zone holds pieces, such as Piece('Ace'), and not {brief(piece)}.")
        held.append(piece)
        if len(held) > MAX_PIECES:
            raise ValueError(f"A zone holds at most {MAX_PIECES:,} pieces.")
    return tuple(held)
