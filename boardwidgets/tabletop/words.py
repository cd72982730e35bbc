"""The log: events in whole sentences. It is given only what its viewer saw."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..core import capitalised, counted, listed
from .areas import Placement
from .events import (
    GO_ON,
    SECRET,
    Answered,
    Changed,
    Moved,
    Placed,
    Revealed,
    Rolled,
    Said,
    Scored,
    Shown,
    Shuffled,
    Swapped,
    ZoneInfo,
)
from .turns import Link
from .zones import zone_in_words


def sentences(events: Sequence[Any], first: int, noun: str) -> Iterator[str]:
    """What happened in one turn, from the event of this number on. `noun` is "card" or "tile"."""
    new = list(enumerate(events))[first:]
    # An answer and the move of its piece make one sentence.
    moves = {event.chosen_in: event for _, event in new if isinstance(event, Moved)}
    told = {at for at, event in new if isinstance(event, Answered) and at in moves}
    changes = {(e.owner, e.name): at for at, e in new if isinstance(e, Changed)}
    before = {(e.owner, e.name): e.before for _, e in reversed(new) if isinstance(e, Changed)}
    for at, event in new:
        following = events[at + 1] if at + 1 < len(events) else None
        match event:
            case Answered():
                yield _answer(event, moves.get(at), noun)
            case Revealed(answered) if answered.answer is not SECRET:
                yield _answer(answered, None, noun)
            case Moved() if event.chosen_in not in told and event.target.kind != "area":
                yield _move(event, isinstance(following, Shuffled), noun)
            case Shuffled(zone) if not isinstance(events[at - 1], Moved) and zone.name:
                yield f"{_start(zone)} is {'shuffled' if event.by_chance else 'sorted'}."
            case Swapped(there, back):
                yield f"{_start(there.source)} is swapped with {zone_in_words(back.source)}."
            case Shown():
                yield _showing(event, noun)
            case Placed(area, placement):
                cell = f"{placement.x},{placement.y}"
                yield f"{placement.piece} now lies at {cell} in {zone_in_words(area)}."
            case Changed(owner, name) if changes[owner, name] == at:
                yield _change(event._replace(before=before[owner, name]))
            case Scored(seat, points, reason):
                verb = "scores" if points > 0 else "loses"
                yield f"Seat {seat} {verb} {counted(abs(points), 'point')} for {reason}."
            case Rolled(sides, number):
                yield (
                    f"The die shows {number}."
                    if sides == 6
                    else f"A die of {sides} shows {number}."
                )
            case Said(text):
                yield text if text.endswith((".", "!", "?")) else f"{text}."


def value_in_words(value: Any) -> str:
    """A stored value or answer."""
    if isinstance(value, Link):
        if value.kind == "cell":
            return ",".join(map(str, value.cell))
        return f"Seat {value.number}" if value.kind == "seat" else "a pile"
    if isinstance(value, Placement):
        return str(value.piece)
    if isinstance(value, tuple):
        return ", ".join(map(value_in_words, value)) or "none"
    return "none" if value is None else str(value)


def pieces_in_words(pieces: Sequence[Any], noun: str) -> str:
    """Such as "Spy", "Pepper ×2 and Spy", or "3 cards" for those that are not seen."""
    if None in pieces:
        return f"a {noun}" if len(pieces) == 1 else counted(len(pieces), noun)
    counts = Counter(piece.name for piece in pieces)
    return listed([name if count == 1 else f"{name} ×{count}" for name, count in counts.items()])


def _start(zone: ZoneInfo) -> str:
    return capitalised(zone_in_words(zone))


def _does(verb: str) -> str:
    """The verb after "Seat 0": "plays", "passes", "tries out"."""
    first, space, rest = verb.strip().partition(" ")
    if re.search("(s|sh|ch|x|z|o)$", first):
        first += "e"
    return re.sub("(?<=[^aeiou])y$", "ie", first) + "s" + space + rest


def _answer(answered: Answered, moved: Moved | None, noun: str) -> str:
    seat, verb, answer, _ = answered
    if verb == GO_ON:
        return ""
    if answer is None:
        return f"Seat {seat} does not {verb}."
    if moved:
        source, target = moved.source.owner, moved.target.owner
        whose = "" if source in (seat, None) else f" from Seat {source}"
        whose += "" if target in (seat, None) else f" to Seat {target}"
        return f"Seat {seat} {_does(verb)} {pieces_in_words(moved.pieces, noun)}{whose}."
    if answer is SECRET:
        return f"Seat {seat} {_does(verb)} in secret."
    return f"Seat {seat} {_does(verb)} {value_in_words(answer)}".strip() + "."


def _move(moved: Moved, is_shuffled_in: bool, noun: str) -> str:
    source, target, pieces = moved.source, moved.target, pieces_in_words(moved.pieces, noun)
    if is_shuffled_in and target.kind == "deck":
        return f"{_start(source)} is shuffled into {zone_in_words(target)}."
    if source.kind == "deck" and target.kind == "hand" and target.owner is not None:
        where = "" if source.name == "deck" else f" from {zone_in_words(source)}"
        return f"Seat {target.owner} draws {pieces}{where}."
    go = "goes" if len(moved.pieces) == 1 else "go"
    return f"{capitalised(pieces)} {go} from {zone_in_words(source)} to {zone_in_words(target)}."


def _showing(shown: Shown, noun: str) -> str:
    zone, seats, pieces, _ = shown
    what = f"{pieces_in_words(pieces, noun)} in {zone_in_words(zone)}"
    if seats is None:
        return f"Everyone sees {what}."
    if seats == (zone.owner,) or not seats:
        return ""
    who = listed(f"Seat {seat}" for seat in seats)
    return f"{who} {'sees' if len(seats) == 1 else 'see'} {what}."


def _change(changed: Changed) -> str:
    owner, name, value, before = changed
    name = name.replace("_", " ")
    if value == before or (not value and not before) or _holds_a_zone(value):
        return ""
    if owner is not None and isinstance(value, bool):
        return f"Seat {owner} is {'' if value else 'no longer '}{name}."
    is_count = name.endswith("s") and isinstance(value, int | float)
    if owner is not None and is_count:
        return f"Seat {owner} has {counted(value, name.removesuffix('s'), name)}."
    whose = "The" if owner is None else f"Seat {owner}'s"
    return f"{whose} {name} {'are' if is_count else 'is'} now {value_in_words(value)}."


def _holds_a_zone(value: Any) -> bool:
    if isinstance(value, Link):
        return value.kind == "zone"
    return type(value) is tuple and any(map(_holds_a_zone, value))
