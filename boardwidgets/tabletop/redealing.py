"""Dealing again all that a seat has not seen, in the middle of a turn too.

A guess is built from the seat's memory and from the events as it saw them, and from nothing else.
Each unseen piece stays undecided until an event reveals it, so a guess nearly always fits. Then
the rules run on it, and it is kept only if they show the seat the same events again.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from ..core import RuleError, choice, shuffled
from .events import (
    EVERYONE,
    SECRET,
    Answered,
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
from .pieces import Piece
from .turns import Question, Start, Turn, moves_for
from .zones import as_held

MAX_GUESSES = 3000
# What failed guesses have taught may be wrong, so it is forgotten after this many.
_GUESSES_PER_LESSON = 30


class _Miss(BaseException):
    """The guess does not fit what the seat saw."""


class _Unseen:
    """A piece that is still undecided. It will be one from its pool, which others share."""

    __slots__ = ("piece", "pool")

    def __init__(self, pool: list[Piece | _Unseen]) -> None:
        self.pool = pool
        self.piece: Piece | None = None

    def could_be(self, piece: Piece) -> bool:
        return any(_could_be(each, piece) for each in self.pool)

    def become(self, piece: Piece, rng: Random) -> None:
        fitting = [at for at, each in enumerate(self.pool) if _could_be(each, piece)]
        if not fitting:
            raise _Miss
        if isinstance(source := self.pool.pop(choice(fitting, rng)), _Unseen):
            source.become(piece, rng)
        self.piece = piece


def _could_be(entry: Piece | _Unseen, piece: Piece) -> bool:
    return entry is piece if isinstance(entry, Piece) else entry.could_be(piece)


def _decided(entry: Piece | _Unseen, rng: Random, unwanted: Collection[Piece] = ()) -> Piece:
    if isinstance(entry, Piece):
        return entry
    if entry.piece is None:
        pool = entry.pool
        places = [at for at, p in enumerate(pool) if p not in unwanted] if unwanted else None
        entry.piece = _decided(pool.pop(choice(places or range(len(pool)), rng)), rng, unwanted)
    return entry.piece


class _Deal(Follower):
    """Where each piece lay as the turn began, and how each shuffle since has fallen."""

    def __init__(self, memory: Memory, rng: Random) -> None:
        pools: list[list[Piece | _Unseen]] = [list(group) for group in memory.groups]
        self._rng = rng
        self.at_start = {
            number: [each if isinstance(each, Piece) else _Unseen(pools[each]) for each in entries]
            for number, entries in memory.zones
        }
        self.zones = {number: list(entries) for number, entries in self.at_start.items()}

    def mixed(self, entries: list[Any]) -> list[Any]:
        pool = list(entries)
        return [_Unseen(pool) for _ in entries]

    def revealed(self, entries: list[Any], places: Sequence[int], piece: Piece) -> int:
        places = [at for at in places if entries[at].could_be(piece)]
        if not places:
            raise _Miss
        at = choice(places, self._rng)
        entries[at].become(piece, self._rng)
        return at


class _Guess(Turn):
    """A run whose chance and secret answers follow a plan, and which must look as the seat saw."""

    def __init__(
        self, redeal: _Redeal, start: Start, plan: list[list[Piece]], trusts_plan: bool
    ) -> None:
        super().__init__(redeal.game, start)
        self._redeal, self._plan, self._trusts_plan = redeal, plan, trusts_plan
        self._claimed: set[int] = set()

    def record(self, event: Event) -> None:
        seen = seen_by(event, self._redeal.seat)
        if self.is_open and seen != self._seen(type(event)):
            raise _Miss
        super().record(event)

    def shuffled(self, pieces: Sequence[Piece], count: int) -> Sequence[int]:
        seen = self._seen(Shuffled, Moved)
        wanted = self._plan[len(self.events)] or seen.pieces
        left: list[Piece | None] = list(pieces)
        places = []
        for piece in wanted:
            if piece not in left or piece is None:
                break
            places.append(left.index(piece))
            left[places[-1]] = None
        # The plan is out if a rival's answer has moved another piece. The deal may yet fit.
        rest = shuffled([at for at, piece in enumerate(left) if piece], self._redeal.rng)
        self.outcomes.append(tuple(places + rest)[:count])
        return self.outcomes[-1]  # type: ignore[no-any-return]

    def rolled(self, sides: int) -> int:
        self.outcomes.append(number := self._seen(Rolled).number)
        return number  # type: ignore[no-any-return]

    def answer(self, seat: int, verb: str, options: Sequence[Any], optional: bool) -> Any:
        redeal, moves = self._redeal, moves_for(verb, options, optional)
        if len(self.events) == len(redeal.seen):
            if seat == redeal.seat and list(moves) != redeal.moves:
                raise _Miss
            self.pause(Question(seat, verb, moves))
        offered = list(moves.values())
        if not (fitting := self._fitting(seat, offered)):
            # As when a seat did not follow suit: it cannot have held what it was offered here.
            pieces = [option for option in offered if isinstance(option, Piece)]
            redeal.unwanted.setdefault(seat, set()).update(pieces)
            raise _Miss
        answer = choice(fitting, redeal.rng)
        self.outcomes.append(self.stored(answer))
        return answer

    def _fitting(self, seat: int, offered: list[Any]) -> list[Any]:
        """The answers that the seat may have given here."""
        redeal, now = self._redeal, len(self.events)
        heard = redeal.unsealed.get(now, self._seen(Answered).answer)
        if heard is not SECRET:
            return [option for option in offered if self.stored(option) == heard]
        moved = redeal.moved_in.get(now)
        if moved is not None and None not in redeal.seen[moved].pieces:
            return [option for option in offered if option in self._plan[moved]]
        planned = self._next_to_leave(seat) if moved is None else self._plan[moved]
        return [option for option in offered if self._trusts_plan and option in planned] or offered

    def _next_to_leave(self, seat: int) -> list[Piece]:
        """A piece that is laid on an area, or shown, is not marked as the one that was chosen."""
        for at in range(len(self.events), len(self._plan)):
            event = self._redeal.seen[at]
            is_own = isinstance(event, Moved | Shown) and event[0].owner in (seat, None)
            if is_own and len(self._plan[at]) == 1 and at not in self._claimed:
                self._claimed.add(at)
                return self._plan[at]
        return []

    def as_turn(self) -> Turn:
        """This run as a plain one, which holds nothing of how it was guessed."""
        del self._redeal, self._plan, self._trusts_plan, self._claimed
        self.__class__ = Turn  # type: ignore[assignment]
        return self

    def _seen(self, *kinds: type) -> Any:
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
        open_only = zip(start.zones, start.contents, strict=True)
        contents = tuple([() if not zone or zone.is_hidden else held for zone, held in open_only])
        self._start = start._replace(contents=contents, memories=Memories(0, {}))
        #: By the number of an answer's event: the event that moved its piece, or its told answer.
        self.moved_in = {
            event.chosen_in: at for at, event in enumerate(self.seen) if isinstance(event, Moved)
        }
        self.unsealed = _unsealed(self.seen)
        #: The pieces that each seat seems not to hold.
        self.unwanted: dict[int, set[Piece]] = {}

    def turn(self) -> Turn:
        for tries in range(MAX_GUESSES):
            if tries % _GUESSES_PER_LESSON == 0:
                self.unwanted.clear()
            try:
                guess = self._guess(trusts_plan=tries % 4 < 3).run()
            except (_Miss, Exception):
                # The rules may fail on a table that cannot really come about.
                continue
            if guess.question and len(guess.events) == len(self.seen):
                return guess.as_turn()
        raise RuleError(
            f"No deal fits what Seat {self.seat} has seen in this turn, after {MAX_GUESSES:,} "
            "tries, so no bot can play it. Write shorter turns. If a seat chooses among pieces "
            "that lie face down, show them to it first."
        )

    def _guess(self, trusts_plan: bool) -> _Guess:
        rng, start = self.rng, self._start
        deal = _Deal(self._known[self.seat], rng)
        planned = [deal.follow(event) for event in self.seen]
        for zone in filter(None, start.zones if self.unwanted else ()):
            if zone.kind == "hand" and zone.owner in self.unwanted:
                for entry in deal.zones.get(zone.number, ()):
                    _decided(entry, rng, self.unwanted[zone.owner])
        plan = [[_decided(entry, rng) for entry in entries] for entries in planned]
        contents, hands = list(start.contents), []
        for number, entries in deal.at_start.items():
            zone = start.zones[number]
            contents[number] = tuple([_decided(entry, rng) for entry in entries])
            if zone.kind == "hand":
                contents[number] = as_held(zone, contents[number])
                if zone.owner is not None and entries:
                    hands.append(Shown(zone, (zone.owner,), contents[number]))
        # What a rival really remembers would tell the truth. So it knows only its own hand.
        memories = Memories(self.game.players, self._known, hands)
        start = start._replace(contents=tuple(contents), memories=memories)
        return _Guess(self, start, plan, trusts_plan)


def _unsealed(seen: Sequence[Any]) -> dict[int, Any]:
    """The answers to `all_choose` that have been told, by the number of their event."""
    last: dict[int, int] = {}
    told = {}
    for at, event in enumerate(seen):
        if isinstance(event, Answered):
            last[event.seat] = at
        elif isinstance(event, Revealed):
            told[last[event.answered.seat]] = event.answered.answer
    return told


def redealt(turn: Turn, seat: int, rng: Random) -> Turn:
    """A turn that the seat cannot tell from this one."""
    return _Redeal(turn, seat, rng).turn()
