"""The game that is on at one table, with its notes, always as it is on disk."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from threading import Lock
from typing import TYPE_CHECKING, Any

from ..bots.base import name_of
from ..core import RecordError
from ..core.files import write_atomically
from ..core.formats import rule_differences
from ..matches import Match, records
from ..matches.match import tree_of
from ..matches.playing import begin
from .notes import Decision, Leaver, NotedRecord, Notes, Rating, read_noted, record_files

if TYPE_CHECKING:
    from .lobby import Seating

_DIGITS_OF_SECONDS = 3


class NotSaved(ValueError):
    """A player reads this. Its cause, which names a path, is for the teacher."""


class SavedGame:
    def __init__(self, seating: Seating, table: int) -> None:
        self._seating, self._variant = seating, seating.plan.variant_at(table)
        #: `None` until the first game begins.
        self.match: Match | None = None
        self.notes = Notes(self._variant.name, table, 0)
        self._rules: dict[str, Any] = {}
        #: Whoever closes the hall waits for this, so that no write is under way.
        self.writing = Lock()
        self.start_clock()

    @property
    def is_over(self) -> bool:
        return self.match is not None and tree_of(self.match).end.state.is_over

    def start_clock(self) -> None:
        """Time the decision of the seat to move from now."""
        self.since, self._is_timed = time.monotonic(), True

    def resume(self) -> None:
        """Go on with the last game that the folder holds for this table, if there is one."""
        files = record_files(self._seating.folder)
        paths = [path for path, table in files.items() if table == self.notes.table]
        if not paths:
            return
        for path in paths:
            # A record holds the seed, and a copy or an older hall may have left it open to all.
            with suppress(OSError):
                path.chmod(path.stat().st_mode & 0o700)
        path, game = paths[-1], self._variant.game
        try:
            record, noted = read_noted(path)
            match = records.from_record(record, game)
            if differences := rule_differences(match.game, game):
                raise RecordError(f"The record has other rules: {differences}.")
            if noted.file_name != path.name:
                raise RecordError(f"The record was written as {noted.file_name}.")
        except RecordError as error:
            raise RecordError(f"{path}: {error} Move the file away.") from error.__cause__
        self.match, self.notes, self._rules = match, noted, match.game.to_rules()
        self._is_timed = False

    def deal(self, names: list[str]) -> None:
        """Begin the table's next game."""
        table, number = self.notes.table, self.notes.game + (self.match is not None)
        match = begin(self._variant.game, (), self._seating.seed_of(table, number), names)
        self._rules = match.game.to_rules()
        self._save(match, Notes(self._variant.name, table, number))
        self.start_clock()

    def save_move(self, match: Match) -> None:
        """Save the match after one more move, or after a change of mind about this turn."""
        end, decisions = tree_of(match).end, self.notes.decisions
        assert self.match and end.parent
        seat = int(end.parent.state.player or 0)
        seconds = time.monotonic() - self.since if self._is_timed else None
        if end.step == len(decisions):
            # The change takes more time for the last move, which is the one that was chosen.
            *kept, last = _follow_moves(decisions, self.match, match)
            seconds = None if seconds is None or last.seconds is None else seconds + last.seconds
            decisions = tuple(kept)
        decision = Decision(seat, match.seats[seat], seconds and round(seconds, _DIGITS_OF_SECONDS))
        self._save(match, self.notes._replace(decisions=(*decisions, decision)))
        self.start_clock()

    def rename(self, match: Match, names: tuple[str, ...]) -> Match:
        """Save the match with these names. Its moves so far stay with those who made them."""
        leavers = (
            Leaver(seat, name, len(match.moves))
            for seat, name in enumerate(match.names)
            if name != names[seat]
        )
        match = replace(match, names=names)
        self._save(match, self.notes._replace(leavers=(*self.notes.leavers, *leavers)))
        return match

    def rate(self, game: int, rating: Rating) -> None:
        """Note a rating of this game or of an earlier one."""
        if game >= self.notes.game + self.is_over:
            raise ValueError("A game can be rated when it is over.")
        path = self._seating.folder / self.notes._replace(game=game).file_name
        try:
            self._seating.check_folder()
            if not path.exists():
                raise ValueError("That game's record is gone, so it cannot be rated.")
            record, noted = read_noted(path)
            if record["names"][rating.seat] != rating.name:
                raise ValueError("Only its players can rate a game.")
            noted = noted.with_rating(rating)
            self._write(NotedRecord(record, noted), is_over=True)
        except (OSError, RecordError) as error:
            raise NotSaved("Your rating cannot be saved yet.") from error
        if game == self.notes.game:
            self.notes = noted

    def _save(self, match: Match, noted: Notes) -> None:
        try:
            record = records.to_record(replace(match, seats=self._who_played(noted)), self._rules)
            self._write(NotedRecord(record, noted), tree_of(match).end.state.is_over)
        except (OSError, RecordError) as error:
            raise NotSaved("That could not be saved, so it does not count.") from error
        self.match, self.notes = match, noted

    def _write(self, noted: NotedRecord, is_over: bool) -> None:
        # Indents take several times as long to write, so they wait until the game is over.
        text = noted.to_text(1 if is_over else None)
        with self.writing:
            self._seating.check_folder()
            write_atomically(self._seating.folder / noted.notes.file_name, text, private=True)

    def _who_played(self, noted: Notes) -> tuple[str, ...]:
        """The seats for the record. One in which a person and a bot moved is "human+greedy"."""
        seats = []
        for seat, planned in enumerate(map(name_of, self._variant.seats)):
            movers = {each.by for each in noted.decisions if each.seat == seat} or {planned}
            seats.append("+".join(sorted(movers, key=lambda by: (by != planned, by))))
        return tuple(seats)


def _follow_moves(decisions: tuple[Decision, ...], before: Match, after: Match) -> list[Decision]:
    """The decisions in the order of a revised turn.

    A move keeps its decision. A new one, such as a room's new price, takes that of the old move
    that begins with the same words.
    """
    first = tree_of(after).fork(tree_of(before).end)
    left = list(zip(before.moves[first:], decisions[first:], strict=True))
    ordered = list(decisions[:first])
    for move in after.moves[first:]:
        shared = [_shared_words(str(old), str(move)) for old, _ in left]
        ordered.append(left.pop(shared.index(max(shared)))[1])
    return ordered


def _shared_words(text: str, other: str) -> int:
    pairs = zip(text.split(), other.split(), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
