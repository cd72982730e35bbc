"""Dealing again all that a seat has not seen, in the middle of a turn too.

A guess is built from the seat's memory and from the events as it saw them, and from nothing else.
Each unseen piece stays undecided until an event reveals it, so the first guess nearly always fits.
Then the rules run on it, and it is kept only if they show the seat the same events again. If they
do not, as when a rival did not follow suit, it is mended one unseen piece at a time.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import fsum, inf
from random import Random
from typing import Any, TypeVar

from ..core import RuleError, choice, shuffled
from ..core.chance import weighted_place
from .events import (
    EVERYONE,
    SECRET,
    Answered,
    Asked,
    Event,
    Moved,
    Revealed,
    Rolled,
    Shown,
    Shuffled,
    all_seen_by,
    seen_by,
)
from .memory import Follower, Memories, Memory
from .options import moves_for, pieces_in
from .pieces import Piece
from .turns import Start, Turn
from .zones import as_held

MAX_GUESSES = 12_000
#: Mending may lead to a dead end, so after this many guesses that gain nothing, all is dealt again.
_PATIENCE = 60
#: Patience grows over this many guesses, for turns that need much mending. Then it falls back,
#: since mending cannot change which unseen piece an event has revealed, and only a new deal can.
_PATIENT_GUESSES = 6000

T = TypeVar("T")


class _Miss(BaseException):
    """The guess does not fit. The texts may name pieces that it should lose, and should gain."""

    def __init__(self, distance: float = inf, got: str = "", wanted: str = "") -> None:
        self.distance, self.got, self.wanted = distance, got, wanted


def _missed(got: Sequence[str], wanted: Sequence[str]) -> _Miss:
    """The nearer two lists of words are in their words, order and numbers, the smaller the miss."""
    ours, theirs = Counter(got), Counter(wanted)
    distance: float = (ours - theirs).total() + (theirs - ours).total()
    for one, other in zip(got, wanted, strict=False):
        gap = float(one != other)
        with suppress(ValueError):
            gap = abs(float(one) - float(other))
        distance += 0.1 * gap / (1 + gap)
    return _Miss(distance, " ".join(got), " ".join(wanted))


class _Unseen:
    """A piece that was mixed with its fellows. Each takes its source from the pool of them all."""

    __slots__ = ("fellows", "is_pinned", "pool", "source")

    def __init__(self, pool: list[Any], fellows: list[_Unseen]) -> None:
        self.pool, self.fellows = pool, fellows
        self.source: Any = None
        #: Whether an event has revealed it.
        self.is_pinned = False

    def become(self, piece: Piece, rng: Random) -> None:
        at = weighted_place(_chances(self.pool, piece, {}), rng)
        self.source, self.is_pinned = self.pool.pop(at), True
        if type(self.source) is _Unseen:
            self.source.become(piece, rng)


def _chances(entries: Sequence[Any], piece: Piece, of_pools: dict[int, float]) -> list[float]:
    """How likely each entry is to be the piece. Fellows share a pool, so it is counted once."""
    for each in entries:
        if type(each) is _Unseen and id(each.pool) not in of_pools:
            of_pools[id(each.pool)] = fsum(_chances(each.pool, piece, of_pools)) / len(each.pool)
    return [of_pools[id(each.pool)] if type(each) is _Unseen else each is piece for each in entries]


def _piece(entry: Any) -> Piece:
    while type(entry) is _Unseen:
        entry = entry.source
    return entry  # type: ignore[no-any-return]


def _free(entries: Iterable[Any]) -> list[_Unseen]:
    return [each for each in entries if type(each) is _Unseen and not each.is_pinned]


class _Deal(Follower):
    """Where each piece lay as the turn began, and how each shuffle and secret answer has fallen."""

    def __init__(self, memory: Memory, seen: Sequence[Event], rng: Random) -> None:
        self._rng = rng
        self._mixes: list[list[_Unseen]] = []
        groups = [iter(self.mixed(list(group))) for group in memory.groups]
        self.at_start = {
            number: [each if isinstance(each, Piece) else next(groups[each]) for each in entries]
            for number, entries in memory.zones
        }
        self.zones = {number: list(entries) for number, entries in self.at_start.items()}
        #: By the number of an event: the zones before it, and what it shuffled, moved or showed.
        self.before: list[dict[int, list[Any]]] = []
        self.plan: list[list[Any]] = []
        for event in seen:
            self.before.append(dict(self.zones))
            self.plan.append(self.follow(event))
        for fellows in filter(None, self._mixes):
            for entry, source in zip(_free(fellows), shuffled(fellows[0].pool, rng), strict=True):
                entry.source = source
        #: For each secret answer, a number that picks it. Below 1, it keeps to the plan if it can.
        self.picks: dict[int, float] = {}

    def mixed(self, entries: list[Any]) -> list[Any]:
        pool, fellows = list(entries), list[_Unseen]()
        fellows += [_Unseen(pool, fellows) for _ in pool]
        self._mixes.append(fellows)
        return list(fellows)

    def revealed(self, entries: list[Any], places: Sequence[int], piece: Piece) -> int:
        chances = _chances([entries[at] for at in places], piece, {})
        if not any(chances):
            raise _Miss
        at = places[weighted_place(chances, self._rng)]
        entries[at].become(piece, self._rng)
        return at

    def mend(self, miss: _Miss, suspects: Sequence[Sequence[Any]]) -> Callable[[], None]:
        """Change a secret answer, or one of the entries that the rules read. Gives the undoing."""
        rng, free = self._rng, [each for each in map(_free, suspects) if each]
        if self.picks and (not free or rng.random() < 0.3):
            at = choice(list(self.picks), rng)
            before, self.picks[at] = self.picks[at], 2 * rng.random()
            return lambda: self.picks.update({at: before})
        # What was read last is the likeliest cause.
        while len(free) > 1 and rng.random() < 0.5:
            free.pop()
        if not free:
            return lambda: None

        def gain(entry: _Unseen) -> int:
            name = _piece(entry).name
            return (name in miss.wanted) - (name in miss.got)

        link = entry = self._mostly_best(free[-1], lambda each: -gain(each))
        pairs = []
        while type(link) is _Unseen:
            pairs += [(link, f) for f in _free(link.fellows) if _piece(f) is not _piece(entry)]
            link = link.source
        one, other = self._mostly_best(pairs or [(entry, entry)], lambda pair: gain(pair[1]))

        def swap() -> None:
            one.source, other.source = other.source, one.source

        swap()
        return swap

    def _mostly_best(self, items: Sequence[T], worth: Callable[[T], int]) -> T:
        if self._rng.random() < 0.75:
            best = max(map(worth, items))
            items = [item for item in items if worth(item) == best]
        return choice(items, self._rng)


class _Guess(Turn):
    """A run whose chance and secret answers follow a deal, and which must look as the seat saw."""

    def __init__(self, redeal: _Redeal, start: Start, deal: _Deal) -> None:
        super().__init__(redeal.game, start)
        self._redeal, self._deal = redeal, deal
        self._claimed: set[int] = set()
        #: The entries that the rules have read, in order.
        self.suspects: list[Sequence[Any]] = []

    def as_turn(self) -> Turn:
        """This run as a plain one, which holds nothing of how it was guessed."""
        del self._redeal, self._deal, self._claimed, self.suspects
        self.__class__ = Turn  # type: ignore[assignment]
        return self

    def read(self, number: int) -> tuple[Any, ...]:
        before = self._deal.before
        if len(self.events) < len(before) and number in before[len(self.events)]:
            self.suspects.append(before[len(self.events)][number])
        return super().read(number)

    def record(self, event: Event) -> None:
        if self.is_open:
            seen, got = self._next_seen(type(event)), seen_by(event, self._redeal.seat)
            if got != seen:
                raise _missed(*(re.findall(r"[\w-]+(?:\.\d+)?", repr(e)) for e in (got, seen)))
            if type(event) is Moved:
                self.suspects.append(self._deal.plan[len(self.events)])
        super().record(event)

    def shuffled(self, pieces: Sequence[Piece], count: int) -> Sequence[int]:
        seen = self._next_seen(Shuffled, Moved)
        left: list[Piece | None] = list(pieces)
        places = []
        for piece in map(_piece, self._deal.plan[len(self.events)] or seen.pieces):
            if piece not in left or piece is None:
                break
            places.append(left.index(piece))
            left[places[-1]] = None
        # The plan is out if a rival's answer has moved another piece. The deal may yet fit.
        rest = shuffled([at for at, piece in enumerate(left) if piece], self._redeal.rng)
        self.outcomes.append(tuple(places + rest)[:count])
        return self.outcomes[-1]  # type: ignore[no-any-return]

    def rolled(self, sides: int) -> int:
        self.outcomes.append(number := self._next_seen(Rolled).number)
        return number  # type: ignore[no-any-return]

    def answer(self, seat: int, verb: str, options: Sequence[Any], optional: bool) -> Any:
        redeal, moves = self._redeal, moves_for(self, verb, options, optional)
        self.record_changes()
        if redeal.seen[len(self.events) : len(self.events) + 1] != [Asked(seat, verb)]:
            # The seat had nothing to choose here, so it should have fewer options.
            raise _Miss(len(moves), " ".join(moves))
        self.record(Asked(seat, verb))
        if len(self.events) == len(redeal.seen):
            if seat == redeal.seat and list(moves) != redeal.moves:
                raise _missed(list(moves), redeal.moves)
            self.pause(seat, verb, moves)
        self.outcomes.append(answer := self._given_here(seat, moves))
        return self.option(answer, options, optional)

    def _given_here(self, seat: int, moves: dict[str, Any]) -> Any:
        """An answer that the seat may have given."""
        redeal, now, offered = self._redeal, len(self.events), list(moves.values())
        heard = redeal.unsealed.get(now, self._next_seen(Answered).answer)
        if heard is not SECRET:
            if heard not in offered:
                raise _Miss(-len(moves), wanted=repr(heard))
            return offered[offered.index(heard)]
        moved = redeal.moved_by.get(now, [])
        if known := Counter(piece for each in moved for piece in each.pieces):
            offered = [option for option in offered if Counter(pieces_in(option)) >= known]
            if not offered and moved[0].source.is_hidden:
                # As when a seat did not follow suit: it cannot have held what it was offered.
                raise _Miss(len(moves), " ".join(moves))
            if not offered:
                raise _Miss(-len(moves))
            if len(offered) == 1:
                return offered[0]
        pick = self._deal.picks.setdefault(now, redeal.rng.random())
        leaving = self._next_to_leave(seat, max(len(pieces_in(each)) for each in offered))
        planned = Counter(leaving) + known
        likely = [each for each in offered if planned and Counter(pieces_in(each)) == planned]
        offered = likely if likely and pick < 1 else offered
        return offered[int(pick % 1 * len(offered))]

    def _next_to_leave(self, seat: int, count: int) -> list[Piece]:
        """The pieces that the plan next moves or shows for this seat, one at a time."""
        found: list[Piece] = []
        for at in range(len(self.events), len(self._deal.plan)):
            event, entries = self._redeal.seen[at], self._deal.plan[at]
            if isinstance(event, Moved):
                owners = event.source.owner, event.target.owner
                is_own = event.is_picked and event.chosen_in is None and seat in owners
            else:
                is_own = isinstance(event, Shown) and event.zone.owner == seat
            if is_own and len(entries) == 1 and len(found) < count and at not in self._claimed:
                self._claimed.add(at)
                found.append(_piece(entries[0]))
        return found

    def _next_seen(self, *kinds: type) -> Any:
        if self._changed:
            self.record_changes()
        seen, at = self._redeal.seen, len(self.events)
        if at >= len(seen) or type(seen[at]) not in kinds:
            raise _Miss
        return seen[at]


class _Redeal:
    """All that a seat knows of a turn, and the guesses that it makes from that."""

    def __init__(self, turn: Turn, seat: int, rng: Random) -> None:
        self.game, self.seat, self.rng = turn.game, seat, rng
        self.seen: list[Any] = all_seen_by(turn.events, seat)
        question, start = turn.question, turn.start
        self.moves = list(question.options) if question and question.seat == seat else []
        self._known = {viewer: start.memories.of(viewer) for viewer in (seat, EVERYONE)}
        self._start = start
        #: By the number of an answer's event: the moves of its pieces, and its told answer.
        self.moved_by: dict[int | None, list[Moved]] = {}
        self.unsealed: dict[int, Any] = {}
        last_answers = {}
        for at, event in enumerate(self.seen):
            if type(event) is Moved:
                self.moved_by.setdefault(event.chosen_in, []).append(event)
            elif type(event) is Answered:
                last_answers[event.seat] = at
            elif type(event) is Revealed:
                self.unsealed[last_answers[event.answered.seat]] = event.answered.answer

    def turn(self) -> Turn:
        tries = 0
        while tries < MAX_GUESSES:
            tries += 1
            try:
                deal = _Deal(self._known[self.seat], self.seen, self.rng)
            except _Miss:
                continue
            guess, miss = self._tried(deal)
            in_vain = 0
            while miss and in_vain < _patience(tries) and tries < MAX_GUESSES:
                undo = deal.mend(miss, guess.suspects)
                other, other_miss = self._tried(deal)
                best, mended = _nearness(guess, miss), _nearness(other, other_miss)
                tries, in_vain = tries + 1, 0 if mended > best else in_vain + 1
                if mended >= best:
                    guess, miss = other, other_miss
                else:
                    undo()
            if miss is None:
                return guess.as_turn()
        raise RuleError(
            f"No deal fits what Seat {self.seat} has seen in this turn, after {MAX_GUESSES:,} "
            "tries, so no bot can play it. Write a shorter turn. If the rules tell of pieces that "
            "lie face down, show those first."
        )

    def _tried(self, deal: _Deal) -> tuple[_Guess, _Miss | None]:
        start, hands = self._start, []
        # The deal has every deck and hand, so nothing that lay face down is kept.
        contents = list(start.contents)
        for number, entries in deal.at_start.items():
            zone = start.zones[number]
            contents[number] = tuple(map(_piece, entries))
            if zone.kind == "hand":
                contents[number] = as_held(zone, contents[number])
                if zone.owner is not None and entries:
                    hands.append(Shown(zone, (zone.owner,), contents[number]))
        # What a rival really remembers would tell the truth. So it knows only its own hand.
        memories = Memories(self.game.players, self._known, hands)
        guess = _Guess(self, start._replace(contents=tuple(contents), memories=memories), deal)
        try:
            return guess, None if guess.run().question else _Miss()
        except _Miss as miss:
            return guess, miss
        except Exception:
            # The rules may fail on a table that cannot really come about.
            return guess, _Miss()


def _patience(tries: int) -> int:
    return _PATIENCE + (tries // 10 if tries < _PATIENT_GUESSES else 0)


def _nearness(guess: _Guess, miss: _Miss | None) -> tuple[float, float]:
    return (inf, 0) if miss is None else (len(guess.events), -miss.distance)


def redealt(turn: Turn, seat: int, rng: Random) -> Turn:
    """A turn that the seat cannot tell from this one."""
    return _Redeal(turn, seat, rng).turn() if turn.hidden or turn.is_private else turn
