"""All that can happen in a turn, and how much of it each seat sees.

The log, each seat's memory and its redeals are worked out from `seen_by` and from nothing else.
So this is the one place that decides what is secret.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .pieces import Piece

if TYPE_CHECKING:
    from .areas import Placement

#: In place of a seat: someone who sees only what every seat sees.
EVERYONE = -1

#: In place of an answer that a viewer may not know.
SECRET = ...

#: The verb of the one answer to `table.pause`.
GO_ON = "go on"

#: Pieces, with `None` for each that the viewer does not see.
Pieces = tuple[Any, ...]


class ZoneInfo(NamedTuple):
    """All that is known of a zone, apart from its pieces. None of it is secret."""

    number: int
    kind: Literal["deck", "hand", "pile", "area"]
    #: The seat that holds the zone, and its name there. A zone in a local variable has neither.
    owner: int | None = None
    name: str = ""
    #: For a deck, the number or the name of the pile that refills it.
    refill: int | str | None = None
    #: For a hand, the order that `sort` gave it.
    order: tuple[Piece, ...] = ()
    #: For an area, its width and height if it has an edge.
    size: tuple[int, int] | None = None
    hex: bool = False

    @property
    def is_hidden(self) -> bool:
        return self.kind in ("deck", "hand")

    def is_open_to(self, viewer: int | None) -> bool:
        """Whether the viewer sees the faces of its pieces. `None` sees everything."""
        is_own_hand = self.kind == "hand" and self.owner == viewer
        return viewer is None or is_own_hand or not self.is_hidden


class Began(NamedTuple):
    seat: int


class Made(NamedTuple):
    """A new zone. Everyone knows which pieces go into it."""

    zone: ZoneInfo
    pieces: Pieces


class Dropped(NamedTuple):
    """A zone has left the table, as when a new round gets a new deck."""

    zone: ZoneInfo


class Shuffled(NamedTuple):
    zone: ZoneInfo
    pieces: Pieces
    #: `False` if the zone was sorted.
    by_chance: bool = True


class Moved(NamedTuple):
    source: ZoneInfo
    target: ZoneInfo
    pieces: Pieces
    #: Where in a deck they lay. As at a real table, everyone sees that.
    places: tuple[int, ...] = ()
    #: The number of the event in which a seat chose this piece, if one did.
    chosen_in: int | None = None
    #: Whether the rules named the piece, and did not deal it.
    is_picked: bool = False


class Swapped(NamedTuple):
    there: Moved
    back: Moved


class Shown(NamedTuple):
    zone: ZoneInfo
    #: `None` is everyone.
    seats: tuple[int, ...] | None
    pieces: Pieces
    places: tuple[int, ...] = ()


class Placed(NamedTuple):
    """A piece lies on an area. If it came from a zone, a `Moved` came first."""

    area: ZoneInfo
    placement: Placement


class Changed(NamedTuple):
    """A value on a seat, or on the table if there is no `owner`.

    Changes in a row count as one, or a sum over a hand would tell each of its pieces.
    """

    owner: int | None
    name: str
    value: Any
    before: Any


class Scored(NamedTuple):
    seat: int
    points: float
    reason: str


class Rolled(NamedTuple):
    sides: int
    number: int


class Said(NamedTuple):
    text: str


class Asked(NamedTuple):
    seat: int
    verb: str


class Answered(NamedTuple):
    seat: int
    verb: str
    #: `None` if the seat declined.
    answer: Any
    #: Whether only this seat knows the answer.
    is_secret: bool
    #: Whether it is secret only until all have chosen.
    is_sealed: bool = False
    #: For a zone or a cell, what it was called then.
    called: str = ""


class Revealed(NamedTuple):
    """An answer to `all_choose`, told once all have chosen."""

    answered: Answered


class Ended(NamedTuple):
    winners: tuple[int, ...] | None


Event = (
    Began | Made | Dropped | Shuffled | Moved | Swapped | Shown | Placed
    | Changed | Scored | Rolled | Said | Asked | Answered | Revealed | Ended
)  # fmt: skip


def seen_by(event: Any, viewer: int | None) -> Any:
    """The event without all that the viewer does not see of it."""
    hide = _HIDERS.get(type(event))
    return event if hide is None or viewer is None else hide(event, viewer)


def all_seen_by(events: Iterable[Event], viewer: int | None) -> list[Event]:
    return [seen_by(event, viewer) for event in events]


def _face_down(event: Shuffled | Shown, is_seen: bool) -> Event:
    return event if is_seen else event._replace(pieces=(None,) * len(event.pieces))


def _moved(event: Moved, viewer: int) -> Any:
    source, target, pieces, places, _, is_picked = event
    if source.is_open_to(viewer) or target.is_open_to(viewer):
        return event
    # Which choice it matches would tell whether two secret choices were equal.
    return Moved(source, target, (None,) * len(pieces), places, None, is_picked)


def _shown(event: Shown, viewer: int) -> Event:
    is_seen = event.seats is None or viewer in event.seats or event.zone.is_open_to(viewer)
    return _face_down(event, is_seen)


def _answered(event: Answered, viewer: int) -> Any:
    is_hidden = event.is_secret and viewer != event.seat
    return event._replace(answer=SECRET, called="") if is_hidden else event


_HIDERS: dict[type, Callable[[Any, int], Event]] = {
    Shuffled: lambda event, viewer: _face_down(event, event.zone.is_open_to(viewer)),
    Moved: _moved,
    Swapped: lambda event, viewer: Swapped(_moved(event.there, viewer), _moved(event.back, viewer)),
    Shown: _shown,
    Answered: _answered,
    Revealed: lambda event, viewer: Revealed(_answered(event.answered, viewer)),
}
