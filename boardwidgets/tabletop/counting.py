"""Counting the points of a position: with its secrets, or by what everyone knows.

Bots count after each move that they try, and a move leaves most seats as they were. So a count
notes all that `points` has read, and serves again wherever those things are the same.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from ..core import Line, add_up
from .areas import Placement
from .events import EVERYONE, Ended, Event, Moved, Revealed, Shown, Swapped
from .memory import Memories
from .pieces import Piece
from .turns import Turn


class Count(NamedTuple):
    """The lines that `points` gave a seat, and what they followed from."""

    lines: list[Line]
    #: The zones whose pieces it looked at, each with how many lines it had given by then.
    looked_at: dict[int, int]
    #: What must be the same, whatever it read.
    frame: tuple[Any, ...]
    values: dict[Any, Any]
    contents: dict[int, Any]

    def holds_for(self, now: Turn, contents: Any) -> bool:
        is_alike = all(now.values[key] is value for key, value in self.values.items())
        return is_alike and all(contents[zone] == held for zone, held in self.contents.items())


class _Noted(dict[Any, Any]):
    """Stands in for a list or a dict, and holds only what has been looked up in that."""

    def __init__(self, source: Any) -> None:
        self._source = source

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, self._source[key])

    def __iter__(self) -> Iterator[Any]:
        yield from self._source

    def __contains__(self, key: object) -> bool:
        return key in self._source

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self._source else default


#: For each seat, the last few counts. No position holds them, since they tell of secrets.
_recent: dict[int, tuple[Count, ...]] = {}
#: For each new game, since a notebook may have changed a global variable that `points` reads.
forget_counts = _recent.clear


def count_of(now: Turn, seat: int, contents: Any) -> Count:
    """What `points` gives the seat if the zones hold these pieces."""
    frame, recent = (now.game, now.zones, [*now.values], now.ending), _recent.get(seat, ())
    for count in recent:
        if count.frame == frame and count.holds_for(now, contents):
            break
    else:
        table: Any = now.copy()
        table.values, table.contents, table.scored = map(_Noted, (now.values, contents, now.scored))
        lines, looked_at = list[Line](), dict[int, int]()
        for line in table.points(seat):
            looked_at = dict.fromkeys(table.looked_at, len(lines)) | looked_at
            lines.append(line)
        looked_at = dict.fromkeys(table.looked_at, len(lines)) | looked_at
        values, held = dict(table.values.items()), dict(table.contents.items())
        count = Count(lines, looked_at, frame, values, held)
        # These two change with nearly every move.
        if table.scored or table.has_told_the_turn:
            return count
    _recent[seat] = (count, *[other for other in recent[:3] if other is not count])
    return count


class OpenTable:
    """The zones as everyone knows them: the pieces that are unseen lie in a fixed order."""

    def __init__(self, now: Turn, memories: Memories) -> None:
        self._now, self._memories = now, memories

    def __getitem__(self, number: int) -> tuple[Any, ...]:
        zone = self._now.zones[number]
        return self._face_down[number] if zone and zone.is_hidden else self._now.contents[number]

    @cached_property
    def _face_down(self) -> dict[int, tuple[Piece, ...]]:
        memory = self._memories.of(EVERYONE)
        groups = [iter(group) for group in memory.groups]
        return {
            number: tuple([next(groups[each]) if type(each) is int else each for each in entries])  # type: ignore[misc]
            for number, entries in memory.zones
        }

    def points(self, seat: int) -> list[Line]:
        """The lines of `points` that are sure.

        All are, if it reads the whole of a group that one seat holds, as in a deck-builder.
        """
        count, zones = count_of(self._now, seat, self), self._now.zones
        if not any(zones[number].is_hidden for number in count.looked_at):
            return count.lines
        memory = self._memories.of(EVERYONE)
        unseen = {
            number: groups
            for number, entries in memory.zones
            if number in count.looked_at and (groups := [e for e in entries if type(e) is int])
        }
        places = Counter([group for groups in unseen.values() for group in groups])
        is_whole = all(size == len(memory.groups[group]) for group, size in places.items())
        if is_whole and len({zones[number].owner for number in unseen}) <= 1:
            return count.lines
        return count.lines[: min(count.looked_at[number] for number in unseen)]


def sure_gain(now: Turn, placement: Placement) -> float:
    """The points that this answer is sure to bring to the seat that is asked."""
    assert now.question is not None
    seat = now.question.seat

    def total(turn: Turn) -> float:
        table = OpenTable(turn, turn.start.memories.after(turn.events))
        return add_up(line.points for line in [*turn.scored_lines(seat), *table.points(seat)])

    after = _Preview(now.game, now.start, [*now.outcomes, placement], now).run()
    return total(after) - total(now)


class _Preview(Turn):
    """After its last answer, it stops at the first thing that chance or a secret decides."""

    def read(self, number: int) -> tuple[Any, ...]:
        is_new = self.is_open and self.answered and len(self.events) > len(self._past)
        if is_new and self.answered and not self.zones[number].is_open_to(self.answered.seat):
            self._stop()
        return super().read(number)

    def record(self, event: Event) -> None:
        seat = self.answered.seat if self.answered else None
        is_drawn = isinstance(event, Moved) and not event.source.is_open_to(seat)
        is_secret = is_drawn or isinstance(event, Shown | Swapped | Ended | Revealed)
        if is_secret and len(self.events) > len(self._past):
            self._stop()
        super().record(event)

    def _dice(self) -> NoReturn:
        self._stop()
