"""What each seat remembers of the pieces that lie face down.

A viewer knows each such piece, or only its group: the pieces that it was last mixed with. The
viewer always knows which pieces make up a group. So you know your own deck, but not its order.
A memory follows from the events as the viewer saw them, and never looks at the true table.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .events import EVERYONE, Dropped, Event, Made, Moved, Shown, Shuffled, Swapped, seen_by
from .pieces import Piece, in_order

_FOLLOWED = frozenset({Made, Dropped, Shuffled, Moved, Swapped, Shown})


class Memory(NamedTuple):
    """What one viewer knows."""

    #: Each deck's and hand's number, with a piece or a group's number for each piece in it.
    zones: tuple[tuple[int, tuple[Piece | int, ...]], ...] = ()
    #: A group may be larger than its places, if some of it has left the game unseen.
    groups: tuple[tuple[Piece, ...], ...] = ()

    def fits(self, hidden: Mapping[int, Sequence[Piece]]) -> bool:
        """Whether it can be a memory of decks and hands that hold these pieces."""
        sizes = {number: len(entries) for number, entries in self.zones}
        if sizes != {number: len(held) for number, held in hidden.items()}:
            return False
        left = Counter(piece for held in hidden.values() for piece in held)
        for number, entries in self.zones:
            known = Counter(entry for entry in entries if isinstance(entry, Piece))
            if not known <= Counter(hidden[number]):
                return False
            left -= known
        return left <= Counter(piece for group in self.groups for piece in group)

    def likely_in(self, zone: int) -> dict[Piece, float]:
        """How many of each piece the viewer expects a deck or a hand to hold."""
        likely: dict[Piece, float] = {}
        entries = dict(self.zones)[zone]
        for entry in dict.fromkeys(entries):
            group = (entry,) if isinstance(entry, Piece) else self.groups[entry]
            places = entries.count(entry)
            for piece, copies in _copies(group):
                likely[piece] = likely.get(piece, 0) + places * copies / len(group)
        return likely


@lru_cache(maxsize=256)
def _copies(group: tuple[Piece, ...]) -> list[tuple[Piece, int]]:
    return list(Counter(group).items())


class Follower:
    """Follows the pieces of decks and hands through the events that one viewer sees.

    A subclass says what stands for a piece that is not known, by `mixed` and `revealed`.
    """

    zones: dict[int, list[Any]]

    def mixed(self, entries: list[Any]) -> list[Any]:
        """As many entries, of which nobody can say which is which."""
        raise NotImplementedError

    def revealed(self, entries: list[Any], places: Sequence[int], piece: Piece) -> int:
        """Learn that the piece is one of the unknown entries at these places. Gives its place."""
        raise NotImplementedError

    def follow(self, event: Event) -> list[Any]:
        """Gives the entries that were shuffled, moved or shown."""
        match event:
            case Made(zone, pieces) if zone.is_hidden:
                self.zones[zone.number] = self.mixed(list(pieces))
            case Dropped(zone):
                self.zones.pop(zone.number, None)
            case Shuffled(zone) if zone.is_hidden:
                self.zones[zone.number] = self.mixed(self.zones[zone.number])
                return list(self.zones[zone.number])
            case Moved():
                return self._put(event, self._take(event))
            case Swapped(there, back):
                ours, theirs = self._take(there), self._take(back)
                self._put(there, ours)
                self._put(back, theirs)
            case Shown(zone, _, pieces, places) if None not in pieces:
                self._see(self.zones[zone.number], pieces, places)
                return list(pieces)
        return []

    def _take(self, moved: Moved) -> list[Any]:
        source, target, pieces, places = moved[:4]
        if not source.is_hidden or not pieces:
            return list(pieces)
        entries: list[Any] = self.zones[source.number]
        if pieces[0] is not None:
            places = self._see(entries, pieces, places)
        elif source.kind == "hand":
            # Unless a whole hand is passed on, nobody else can say which pieces have gone.
            if len(pieces) < len(entries) or target.kind != "hand":
                entries = self.mixed(entries)
            places = tuple(range(len(pieces)))
        rest = self.zones[source.number] = list(entries)
        for at in sorted(places, reverse=True):
            del rest[at]
        return [entries[at] for at in places]

    def _put(self, moved: Moved, entries: list[Any]) -> list[Any]:
        if moved.target.is_hidden:
            self.zones[moved.target.number] = entries + self.zones[moved.target.number]
        return entries

    def _see(
        self, entries: list[Any], pieces: Sequence[Piece], places: Sequence[int]
    ) -> tuple[int, ...]:
        """Know these pieces: at these places of a deck, or anywhere in a hand."""
        found: list[int] = []
        for index, piece in enumerate(pieces):
            among = places[index : index + 1] or [a for a in range(len(entries)) if a not in found]
            # Of two equal pieces in a hand, it is always the known one that is played.
            for at in among:
                if entries[at] is piece:
                    break
            else:
                unknown = [at for at in among if type(entries[at]) is not Piece]
                at = self.revealed(entries, unknown, piece)
                entries[at] = piece
            found.append(at)
        return tuple(found)


class _Recall(Follower):
    """A memory while it changes."""

    def __init__(self, memory: Memory, viewer: int) -> None:
        self.zones = {number: list(entries) for number, entries in memory.zones}
        self._groups = [list(group) for group in memory.groups]
        self._viewer = viewer

    def notice(self, event: Event) -> None:
        self.follow(seen_by(event, self._viewer))
        if self._viewer == EVERYONE:
            self._keep_up_with_seats(event)

    def _put(self, moved: Moved, entries: list[Any]) -> list[Any]:
        super()._put(moved, entries)
        if moved.target.kind == "hand":
            # A hand does not keep the order in which its pieces came.
            held = self.zones[moved.target.number]
            known = in_order([each for each in held if type(each) is Piece])
            held[:] = [*known, *[each for each in held if type(each) is int]]
        return entries

    def _keep_up_with_seats(self, event: Event) -> None:
        """A seat that sees into a hand may join its groups, so everyone must join them too.

        Otherwise that seat's redeal could break what everyone knows.
        """
        for part in event if type(event) is Swapped else [event]:
            if type(part) is Shown and part.seats is not None:
                hand = part.zone
            elif type(part) is Moved and part.source.kind == "hand":
                hand = part.target
            else:
                continue
            if hand.kind == "hand":
                self._joined([each for each in self.zones[hand.number] if type(each) is int])

    def mixed(self, entries: list[Any]) -> list[Any]:
        group = self._joined([each for each in entries if type(each) is int])
        self._groups[group] += [each for each in entries if type(each) is Piece]
        return [group] * len(entries)

    def revealed(self, entries: list[Any], places: Sequence[int], piece: Piece) -> int:
        # Nobody can say which of several groups the piece came from.
        groups = [n for n in {entries[at] for at in places} if piece in self._groups[n]]
        likely = [at for at in places if entries[at] in groups]
        if not likely:
            # A redeal was made by a seat that had joined two groups, which this viewer kept apart.
            groups = [entries[places[0]], *(n for n, g in enumerate(self._groups) if piece in g)]
        self._groups[groups[0] if len(groups) == 1 else self._joined(groups)].remove(piece)
        return (likely or places)[0]

    def _joined(self, groups: list[int]) -> int:
        """The number of one group that holds all of these."""
        if not groups:
            self._groups.append([])
            return len(self._groups) - 1
        first, *others = sorted(set(groups))
        for other in others:
            self._groups[first] += self._groups[other]
            self._groups[other] = []
            for entries in self.zones.values():
                entries[:] = [first if each == other else each for each in entries]
        return first

    def memory(self) -> Memory:
        numbers: dict[int, int] = {}
        zones = []
        for zone, entries in sorted(self.zones.items()):
            held = [e if type(e) is Piece else numbers.setdefault(e, len(numbers)) for e in entries]
            zones.append((zone, tuple(held)))
        return Memory(tuple(zones), tuple([in_order(self._groups[old]) for old in numbers]))


def _after(memory: Memory, events: Iterable[Event], viewer: int) -> Memory:
    followed = [event for event in events if type(event) in _FOLLOWED]
    if not followed:
        return memory
    recall = _Recall(memory, viewer)
    for event in followed:
        recall.notice(event)
    return recall.memory()


class Memories:
    """The memory of each seat and of `EVERYONE`. Each is worked out only if it is asked for."""

    def __init__(
        self,
        players: int,
        known: Mapping[int, Memory],
        events: Sequence[Event] = (),
        earlier: Memories | None = None,
    ) -> None:
        """With no `earlier`, a seat that is not `known` knows what everyone does, and `events`."""
        self._players, self._known = players, dict(known)
        self._events, self._earlier = events, earlier

    def after(self, events: Sequence[Event]) -> Memories:
        return Memories(self._players, {}, events, self)

    def of(self, viewer: int) -> Memory:
        if viewer not in self._known:
            # A loop and not a recursion, since a game may have thousands of turns.
            missed, memories = [], self
            while viewer not in memories._known:
                missed.append(memories)
                if memories._earlier is None:
                    break
                memories = memories._earlier
            memory = memories._known.get(viewer) or memories._known[EVERYONE]
            if self._earlier is not None and len(missed) > 1:
                # The next move of this turn starts from there too.
                earlier = (event for each in reversed(missed[1:]) for event in each._events)
                memory = self._earlier._known[viewer] = _after(memory, earlier, viewer)
            self._known[viewer] = _after(memory, self._events, viewer)
        return self._known[viewer]

    def all(self) -> dict[int, Memory]:
        return {viewer: self.of(viewer) for viewer in (EVERYONE, *range(self._players))}

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Memories) and self.all() == other.all())

    def __hash__(self) -> int:
        # Positions seldom differ in their memories alone, and working them out is slow.
        return 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Memories, (self._players, self.all())
