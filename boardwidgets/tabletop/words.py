"""The log: events in whole sentences. It is given only what its viewer saw."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise, takewhile
from typing import Any

from ..core import capitalised, counted, listed
from ..scene.names import third_person
from .areas import Placement
from .events import (
    SECRET,
    Answered,
    Began,
    Changed,
    Made,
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
from .options import PREPOSITIONS, Link, pieces_in, without_preposition, zones_in
from .pieces import Piece
from .zones import is_done_with, zone_in_words

#: More kinds of piece than this are only counted, if all could see them before.
_MAX_KINDS = 4
#: Names of things that a seat counts, though they have no plural.
_AMOUNTS = "clay energy flour food gold grain health iron mana money ore stone water wheat wood"
#: Names of values on the table that count the time.
_TIMES = "age day era month night phase round season week year"
_CLAUSE = re.compile(r"(Seat \d+) ((?!does not)[a-z]+s\b[^.:!?“]*)\.")
_SHARED = re.compile(r"(Seat \d+) (discard|draw|get|lose|score)s ((?:(?!, | and |their)[^.])*)\.")


def sentences(
    events: Sequence[Any], first: int, noun: str, names: Mapping[Piece, str] = {}
) -> Iterator[str]:
    """What happened in one turn, from the event of this number on.

    `noun` is "card" or "tile". `names` tells apart the pieces that share a name.
    """
    log = _Log(events, first, noun, names)
    told = [log.sentence(at) for at in range(first, len(events)) if at not in log.told]
    for text, same in groupby(filter(None, told)):
        times = len(list(same))
        often = "twice" if times == 2 else f"{times} times"
        yield text if times == 1 else f"{text[:-1]} {often}{text[-1]}"


def paragraph(told: Sequence[str]) -> str:
    """The sentences, joined where one seat does several things, or several seats the same."""
    # The first stands alone, since a review quotes it as the move.
    joined, deeds = list(told[:1]), []
    for text, after in pairwise([*_shared(told[1:]), ""]):
        clause, following = _CLAUSE.fullmatch(text), _CLAUSE.fullmatch(after)
        if not clause:
            joined.append(text)
            continue
        deeds.append(clause[2])
        # A list ends a sentence, or nobody could tell where it stops.
        if not following or following[1] != clause[1] or " and " in text:
            joined.append(f"{clause[1]} {listed(deeds)}.")
            deeds = []
    return " ".join(joined)


def _shared(told: Sequence[str]) -> Iterator[str]:
    """One sentence for the seats that do the same, such as drawing a card."""
    for deed, run in groupby(told, lambda text: (m := _SHARED.fullmatch(text)) and m.group(2, 3)):
        texts = list(run)
        seats = {" ".join(text.split()[:2]): None for text in texts}
        if deed and len(seats) == len(texts) > 1:
            texts = [f"{listed(seats)} each {' '.join(deed)}."]
        yield from texts


class _Log:
    """An answer, the move of its piece and where that is laid make one sentence."""

    def __init__(
        self, events: Sequence[Any], first: int, noun: str, names: Mapping[Piece, str]
    ) -> None:
        self._events, self._first, self._noun, self._names = events, first, noun, names
        #: The numbers of the events that an earlier sentence has told.
        self.told: set[int] = set()

    def sentence(self, at: int) -> str:
        match event := self._events[at]:
            case Answered(is_sealed=True):
                what = "" if event.answer is SECRET else self._answer(event, at)
                verb = _does(without_preposition(event.verb))
                return f"{what[:-1] or f'Seat {event.seat} {verb}'} in secret."
            case Answered():
                return self._answer(event, at)
            case Revealed(answered):
                earlier = enumerate(self._events[:at])
                own = (n for n, e in earlier if isinstance(e, Answered) and e.seat == answered.seat)
                return self._answer(answered, max(own, default=at), at)
            case Moved() if event.target.kind != "area" or event.source.kind == "area":
                return self._move(at)
            case Shuffled(zone) if isinstance(self._events[at - 1], Made):
                return "A new deck is shuffled."
            case Shuffled(zone):
                return f"{_subject(zone)} {'shuffled' if event.by_chance else 'sorted'}."
            case Swapped(there, back):
                ours, theirs = there.source, back.source
                if ours.name == theirs.name == "hand" and None not in (ours.owner, theirs.owner):
                    return f"Seat {ours.owner} swaps hands with Seat {theirs.owner}."
                return f"{_subject(ours)} swapped with {zone_in_words(theirs)}."
            case Shown():
                return self._showing(event)
            case Placed(area, way):
                where = f"{_cell(way)} in {zone_in_words(area)}"
                return f"{self._pieces([way.piece])} is placed at {where}."
            case Changed():
                return self._change(at)
            case Scored(seat, points, reason):
                verb = "scores" if points > 0 else "loses"
                return f"Seat {seat} {verb} {counted(abs(points), 'point')} for {reason}."
            case Rolled(sides, number):
                return f"The die{'' if sides == 6 else f' of {sides} sides'} shows {number}."
            case Said(text) if text.strip():
                return text if text.endswith((".", "!", "?")) else f"{text}."
        return ""

    def _next(self, at: int) -> Any:
        return self._events[at + 1] if at + 1 < len(self._events) else None

    def _pieces(self, pieces: Sequence[Any]) -> str:
        return pieces_in_words(pieces, self._noun, self._names)

    # Answers.

    def _answer(self, answered: Answered, at: int, now: int | None = None) -> str:
        seat, verb, answer = answered[:3]
        who, alone = f"Seat {seat}", without_preposition(verb)
        if answer == "":
            return ""
        if not re.fullmatch(r"[A-Za-z][^?:.]*", verb):
            what = "in secret" if answer is SECRET else self._option(answered)
            return f"{who} answers “{verb}”{' ' if answer is SECRET else ': '}{what}."
        if answer is None or answer is False or answer == "no":
            earlier = (e for e in self._events[:at] if isinstance(e, Answered) and not e.is_sealed)
            if answer is None and any(e[:2] == (seat, verb) and e.answer for e in earlier):
                return f"{who} {_does(alone)} no more."
            return f"{who} does not {alone[0].lower()}{alone[1:]}."
        if answer is True or answer in ("yes", verb):
            return f"{who} {_does(alone)}."
        what = self._laid(answered, at) or self._chosen(answered, at, now or at)
        has_object = re.search(r" (an?|the|your|one) ", verb)
        if has_object and not verb.endswith(tuple(f" {word}" for word in PREPOSITIONS)):
            return f"{who} {_does(verb)}{'' if answer is SECRET else f': {what}'}."
        return f"{who} {_does(verb)} {what}."

    def _laid(self, answered: Answered, at: int) -> str:
        """A chosen place, with the piece that is laid there at once."""
        answer, later = answered.answer, at + 1 + isinstance(self._next(at), Moved)
        placed = self._next(later - 1)
        if not isinstance(placed, Placed):
            return ""
        way = placed.placement
        if answer != way and getattr(answer, "cell", answer) != (way.x, way.y):
            return ""
        self.told.update(range(at + 1, later + 1))
        piece = self._pieces([way.piece])
        if answered.called not in ("", _cell(way)):
            return f"{answered.called} with {piece}"
        if without_preposition(answered.verb) != answered.verb:
            return f"{_cell(way)} with {piece}"
        return f"{piece} at {_cell(way)}"

    def _chosen(self, answered: Answered, at: int, now: int) -> str:
        """The answer, and whose its pieces were and are if they have moved."""
        later = enumerate(self._events[now + 1 :], now + 1)
        moves = {n: e for n, e in later if isinstance(e, Moved) and e.chosen_in == at}
        after = self._next(at)
        if answered.answer is SECRET and isinstance(after, Moved) and after.is_picked:
            is_own = answered.seat in (after.source.owner, after.target.owner)
            moves = moves or ({at + 1: after} if is_own and None in after.pieces else {})
        if not moves:
            return self._option(answered)
        self.told.update(moves)
        first, *_ = moves.values()
        words = self._pieces([piece for moved in moves.values() for piece in moved.pieces])
        if type(answered.answer) is tuple:
            words = self._option(answered)
        if first.source.owner not in (answered.seat, None):
            words += f" from Seat {first.source.owner}"
        if first.target.owner not in (answered.seat, None, first.source.owner):
            words += f" to Seat {first.target.owner}"
        return words + "".join(_depth(moved.places, moved.source) for moved in moves.values())

    def _option(self, answered: Answered) -> str:
        answer = answered.answer
        if answer is SECRET:
            return f"a {self._noun}"
        pieces = pieces_in(answer)
        if pieces and (type(answer) is Piece or len(pieces) == len(answer)):
            return self._pieces(pieces)
        words = answered.called or value_in_words(answer)
        if isinstance(answer, Placement):
            return f"{words} at {_cell(answer)}"
        is_place = re.fullmatch(r"-?\d+,-?\d+", answered.called)
        needs_at = is_place and without_preposition(answered.verb) == answered.verb
        return f"the cell {words}" if needs_at else words

    # What the rules did by themselves.

    def _move(self, at: int) -> str:
        source, target, pieces, places = self._events[at][:4]
        if isinstance(placed := self._next(at), Placed) and target.kind == "area":
            self.told.add(at + 1)
            return f"{self._pieces(pieces)} moves to {_cell(placed.placement)}."
        if len(back := list(takewhile(_goes_home, self._events[at:]))) > 1:
            self.told.update(range(at, at + len(back)))
            return f"{len(back)} pieces go home from {zone_in_words(source)}."
        while isinstance(more := self._next(at), Moved) and at + 1 not in self.told:
            is_alike = more.target == target and (None in more.pieces) == (None in pieces)
            is_own = source.owner is not None and more.source.owner == source.owner
            is_own = is_own and "deck" not in (source.kind, more.source.kind)
            if not is_alike or not (more.source == source or is_own) or more.places[:1] > (0,):
                break
            at, pieces = at + 1, pieces + more.pieces
            source = more.source if more.source.is_hidden else source
            self.told.add(at)
        if isinstance(mix := self._next(at), Shuffled) and mix.zone == target and mix.by_chance:
            self.told.add(at + 1)
            if source.kind == "pile" and not self._events[at].is_picked:
                pieces = (None,) * len(pieces)
            if target.owner is not None and target.owner == source.owner:
                where = _zone(target, target.owner)
                return f"Seat {target.owner} shuffles {self._pieces(pieces)} into {where}."
            what, are = capitalised(self._pieces(pieces)), "is" if len(pieces) == 1 else "are"
            return f"{what} {are} shuffled into {zone_in_words(target)}."
        is_cleared = len(pieces) > 2 and is_done_with(target)
        is_many = (is_cleared or len(set(pieces)) > _MAX_KINDS) and not source.is_hidden
        what = counted(len(pieces), self._noun) if is_many else self._pieces(pieces)
        what += _depth(places, source)
        return _moving(what, len(pieces), source, target)

    def _showing(self, shown: Shown) -> str:
        zone, seats, pieces, places = shown
        what = self._pieces(pieces) + _depth(places, zone)
        where = f"{'on' if zone.kind == 'deck' else 'in'} {zone_in_words(zone)}"
        if seats is None and zone.owner is not None and zone.kind == "hand":
            return f"Seat {zone.owner} shows {what}."
        if seats is None:
            return f"Everyone sees {what} {where}."
        if zone.kind == "hand" and seats == (zone.owner,):
            return f"Seat {zone.owner} now holds {what}."
        if not seats:
            return ""
        who = listed(f"Seat {seat}" for seat in seats)
        where = f" {where}" if zone.name else ""
        return f"{who} {'sees' if len(seats) == 1 else 'see'} {what}{where}."

    def _change(self, at: int) -> str:
        owner, name, value, before = self._events[at]
        if self._is_routine(at):
            return ""
        if _is_count(self._events[at]):
            return self._counts(at, owner)
        answers = (e.answered if isinstance(e, Revealed) else e for e in self._events[:at])
        is_told = any(isinstance(e, Answered) and e[:3] == (owner, name, value) for e in answers)
        if is_told or zones_in(value) or (not before and value in (None, False, ())):
            return ""
        name = name.replace("_", " ")
        if owner is None and name in _TIMES.split() and type(value) is int and value - 1 == before:
            return f"{capitalised(name)} {value} begins."
        if owner is not None and name == "out":
            return f"Seat {owner} is {'out' if value else 'back in'}."
        if owner is not None and isinstance(value, bool):
            return f"Seat {owner} is {'' if value else 'no longer '}{name}."
        if isinstance(value, bool):
            return f"{capitalised(name)} is now {'on' if value else 'off'}."
        if value is None:
            return f"{'There is' if owner is None else f'Seat {owner} has'} no {name}."
        whose = "The" if owner is None else f"Seat {owner}'s"
        return f"{whose} {name} {'are' if _is_plural(name) else 'is'} now {value_in_words(value)}."

    def _is_routine(self, at: int) -> bool:
        """Whether a value is only reset: for several seats at once, or in each turn."""
        owner, name, value, _ = self._events[at]
        if owner is None:
            return False
        opening = list(takewhile(lambda e: isinstance(e, Began | Changed), self._events))
        is_reset = opening[:1] == [Began(owner)] and any(e[:2] == (owner, name) for e in opening)
        is_first_one = at < len(opening) and value == 1 and value is not True
        if is_reset and name != "out" and (is_first_one or not value):
            return True
        changes = (e for e in self._events[self._first :] if isinstance(e, Changed))
        return not value and any(e[1:3] == (name, value) and e.owner != owner for e in changes)

    def _counts(self, at: int, owner: int) -> str:
        """All that a seat counts, in one sentence at the last change."""
        events = self._events
        own = [
            n
            for n in range(self._first, len(events))
            if _is_count(events[n]) and events[n].owner == owner
        ]
        before = {events[n].name: events[n].before or 0 for n in reversed(own)}
        last = {events[n].name: n for n in own}
        told = {name: n for name, n in last.items() if not self._is_routine(n)}
        counts = {name: events[n].value for name, n in told.items()}
        words = [_count(n, name) for name, n in counts.items() if n != before[name]]
        return f"Seat {owner} has {listed(words)}." if words and at == max(told.values()) else ""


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


def pieces_in_words(pieces: Sequence[Any], noun: str, names: Mapping[Piece, str] = {}) -> str:
    """Such as "Spy", "Pepper ×2 and Spy", or "3 cards" for those that are not seen."""
    if None in pieces:
        return f"a {noun}" if len(pieces) == 1 else counted(len(pieces), noun)
    counts = Counter(names.get(piece, piece.name) for piece in pieces)
    return listed([name if count == 1 else f"{name} ×{count}" for name, count in counts.items()])


def _moving(what: str, count: int, source: ZoneInfo, target: ZoneInfo) -> str:
    giver, taker = source.owner, target.owner
    if taker is not None and source.kind == "deck" and target.kind == "hand":
        is_usual = source.name == "deck" and giver in (None, taker)
        return f"Seat {taker} draws {what}{'' if is_usual else f' from {_zone(source, taker)}'}."
    if taker is not None and giver != taker:
        whose = f"Seat {giver}" if giver is not None else zone_in_words(source)
        return f"Seat {taker} gets {what} from {whose}."
    if giver is None:
        go, to = "goes" if count == 1 else "go", zone_in_words(target)
        to = f"to {to}" if target.name else "aside"
        return f"{capitalised(what)} {go} from {zone_in_words(source)} {to}."
    whence = f" from {_zone(source, giver)}" if source.kind == "deck" else ""
    if "discard" in target.name:
        return f"Seat {giver} discards {what}{whence}."
    if target.name == "played":
        return f"Seat {giver} lays down {what}{whence}."
    where = f"{'on' if target.kind == 'deck' else 'in'} {_zone(target, giver)}"
    return f"Seat {giver} puts {what}{whence} {where if target.name else 'aside'}."


def _goes_home(event: Any) -> bool:
    """Whether a pawn leaves an area for its owner."""
    leaves = isinstance(event, Moved) and event.source.kind == "area"
    return leaves and event.pieces[0].owner == event.target.owner is not None


def _zone(zone: ZoneInfo, seat: int) -> str:
    """A zone, in a sentence about this seat."""
    return zone_in_words(zone).replace(f"Seat {seat}'s", "their")


def _subject(zone: ZoneInfo) -> str:
    return f"{capitalised(zone_in_words(zone))} {'are' if _is_plural(zone.name) else 'is'}"


def _cell(way: Placement) -> str:
    return f"{way.x},{way.y}"


def _depth(places: Sequence[int], zone: ZoneInfo) -> str:
    """Everyone sees where in a deck a piece lies, so the log says it unless that is the top."""
    if zone.kind != "deck" or tuple(places) == tuple(range(len(places))):
        return ""
    return f" (number {listed(place + 1 for place in places)} from the top)"


def _does(verb: str) -> str:
    """The verb after "Seat 0": "plays", "passes", "tries out"."""
    first, space, rest = verb.strip().partition(" ")
    return third_person(first.lower()) + space + re.sub(r"\byour\b", "their", rest)


def _is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith(("ss", "us"))


def _is_count(event: Any) -> bool:
    is_own = isinstance(event, Changed) and event.owner is not None
    return (
        is_own
        and type(event.value) in (int, float)
        and (_is_plural(event.name) or event.name in _AMOUNTS.split())
    )


def _count(number: float, name: str) -> str:
    """Such as "3 coins" or "1 berry"."""
    one = re.sub("(?<=[^aeiou]{2})ies$", "y", name)
    one = re.sub("((?<=sh)|(?<=ch)|(?<=x)|(?<=ss))es$|s$", "", one)
    return counted(number, one.replace("_", " "), name.replace("_", " "))
