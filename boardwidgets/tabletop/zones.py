"""Where pieces lie: a deck, a hand or a pile."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from ..core import brief
from .events import Made, Moved, Shown, Shuffled, Swapped, ZoneInfo
from .pieces import RUNNING, Piece, in_order

if TYPE_CHECKING:
    from .turns import Turn

MAX_PIECES = 10_000

_INSTEAD = {
    **dict.fromkeys(("append", "add", "extend", "insert"), "Use other.move(piece, zone)."),
    **dict.fromkeys(("remove", "discard", "play"), "Use zone.move(piece, to)."),
    **dict.fromkeys(("pop", "draw", "take"), "Use zone.deal(to)."),
    "clear": "Use zone.move_all(to).",
}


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

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        methods = ", ".join(each for each in dir(type(self)) if not each.startswith("_"))
        advice = _INSTEAD.get(name, f"It has {methods}.")
        raise AttributeError(f"A {type(self).__name__} has no {name}. {advice}")


class Stack(Zone):
    """What a deck, a hand and a pile can all do. Each can be read like a list."""

    __slots__ = ()

    def __len__(self) -> int:
        self._turn.tick()
        return len(self._turn.contents[self._number])

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._turn.read(self._number))

    def __getitem__(self, index: Any) -> Any:
        pieces = self._turn.read(self._number)
        try:
            return pieces[index]
        except IndexError:
            raise IndexError(f"{self} has {len(pieces)} pieces, so no piece {index}.") from None

    def __contains__(self, piece: object) -> bool:
        """Whether it holds the piece, or one of that name."""
        return piece in self._alike(piece)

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
        places = self._dealt(min(max(count, 0), len(self._turn.contents[self._number])))
        return self._send(places, to)

    def move(self, piece: Piece, to: Stack) -> None:
        """Move one piece: onto the top of a deck or a pile, or into a hand."""
        self._check_target(to)
        self._send(self._places([piece]), to, self._turn.choice_of(piece))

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
            ours, theirs = turn.read(self._number), turn.read(other._number)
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

    def show(self, to: Any = None, piece: Piece | Iterable[Piece] | None = None) -> None:
        """Show all its pieces, or one or some, to a seat, to several seats or to everyone."""
        turn = self._turn
        pieces = turn.read(self._number)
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
        if self._kind != "pile" and not source.is_hidden:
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
        held, places = list(self._turn.contents[self._number]), []
        for piece in pieces:
            try:
                places.append(held.index(piece))
            except ValueError:
                raise ValueError(self._absence(piece)) from None
            held[places[-1]] = self  # This copy is taken.
        return places

    def _absence(self, piece: object) -> str:
        if piece is None:
            return "There is no piece, only None. choose gives None if there was nothing to choose."
        if not isinstance(piece, Piece):
            return f"{brief(piece)} is not a Piece. Take the piece itself from its zone."
        return f"{piece} is not in {self}."

    def _check_target(self, to: object) -> None:
        if not isinstance(to, Stack):
            advice = " Use area.place(piece, where)." if isinstance(to, Zone) else ""
            raise TypeError(f"Pieces go to a Deck, a Hand or a Pile, not to {brief(to)}.{advice}")
        if to._turn is not self._turn:
            raise RuntimeError(self._turn.stale(to))

    def _send(
        self, places: Sequence[int], to: Zone, chosen_in: int | None = None
    ) -> tuple[Piece, ...]:
        if not places:
            return ()
        turn, number = self._turn, self._number
        held = turn.read(number)
        pieces = tuple(map(held.__getitem__, places))
        source, target = turn.zones[number], turn.zones[to._number]
        turn.record(Moved(source, target, pieces, self._told(places), chosen_in))
        first, last = min(places), max(places)
        if last - first < len(places):
            turn.contents[number] = held[:first] + held[last + 1 :]
        else:
            turn.contents[number] = tuple([p for at, p in enumerate(held) if at not in places])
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

    def _receive(self, pieces: tuple[Piece, ...]) -> None:
        self._turn.contents[self._number] += pieces


def as_held(hand: ZoneInfo, pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """The pieces in the order of this hand."""
    held, order = in_order(pieces), hand.order
    if not order:
        return held
    return tuple(sorted(held, key=lambda p: order.index(p) if p in order else len(order)))


def zone_in_words(zone: ZoneInfo) -> str:
    """Such as "the deck" or "Seat 1's hand"."""
    name = zone.name.replace("_", " ") or zone.kind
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
