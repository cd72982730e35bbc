"""The game that is on at one table, with its notes, always as it is on disk."""

import time
from dataclasses import replace
from threading import Lock
from typing import Any

from ..bots.base import name_of
from ..core import RecordError
from ..core.files import write_atomically
from ..core.formats import rule_differences
from ..matches import Match
from ..matches.match import tree_of
from ..matches.playing import begin
from ..matches.records import from_record
from . import notes
from .notes import Decision, Leaver, Notes, Rating
from .seating import Seating

_DIGITS_OF_SECONDS = 3


class NotSaved(ValueError):
    """A player reads this. Its cause, which names a path, is for the teacher."""


class SavedGame:
    def __init__(self, seating: Seating, table: int) -> None:
        self._seating, self._variant = seating, seating.plan.variant_at(table)
        #: `None` until the first game begins.
        self.match: Match | None = None
        self.notes = Notes(self._variant.name, table, 0)
        #: When the seat to move was asked to.
        self.since = time.monotonic()
        self._rules: dict[str, Any] = {}
        self._writing, self._is_closed = Lock(), False

    @property
    def is_over(self) -> bool:
        return self.match is not None and tree_of(self.match).end.state.is_over

    def take_up(self) -> None:
        """Go on with the last game that the folder holds for this table, if there is one."""
        path, game = notes.newest_record(self._seating.folder, self.notes.table), self._variant.game
        if path is None:
            return
        try:
            record, noted = notes.read(path)
            match = from_record(record, game)
            if differences := rule_differences(match.game, game):
                raise RecordError(f"The record has other rules: {differences}.")
            if noted.file_name != path.name:
                raise RecordError(f"The record was written as {noted.file_name}.")
        except RecordError as error:
            advice = "Move the file away. Or, if the game has changed, give another folder."
            raise RecordError(f"{path}: {error} {advice}") from error.__cause__
        self.match, self.notes, self._rules = match, noted, match.game.to_rules()
        self.since = time.monotonic()

    def deal(self, names: list[str]) -> None:
        """Begin the table's next game."""
        table, number = self.notes.table, self.notes.game + (self.match is not None)
        match = begin(self._variant.game, (), self._seating.seed_of(table, number), names)
        self._rules = match.game.to_rules()
        self._save(match, Notes(self._variant.name, table, number))
        self.since = time.monotonic()

    def keep(self, match: Match) -> None:
        """Save the match after one more move, or after a change of mind about this turn."""
        end, noted, now = tree_of(match).end, self.notes, time.monotonic()
        if end.parent is None or end.step == len(noted.decisions):
            self._save(match, noted)
            return
        seat = int(end.parent.state.player or 0)
        decision = Decision(seat, match.seats[seat], round(now - self.since, _DIGITS_OF_SECONDS))
        self._save(match, noted._replace(decisions=(*noted.decisions, decision)))
        self.since = now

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

    def rate(self, rating: Rating) -> None:
        """Note a rating, in place of any earlier one by that player."""
        if self.match is None or not self.is_over:
            raise ValueError("A game can be rated when it is over.")
        player = rating.seat, rating.name
        others = [each for each in self.notes.ratings if (each.seat, each.name) != player]
        self._save(self.match, self.notes._replace(ratings=(*others, rating)))

    def close(self) -> None:
        """Write no more, since another hall may take the folder over."""
        with self._writing:
            self._is_closed = True

    def _save(self, match: Match, noted: Notes) -> None:
        try:
            text = notes.to_text(replace(match, seats=self._who_played(noted)), self._rules, noted)
            with self._writing:
                if self._is_closed:
                    raise OSError("The hall is closed.")
                write_atomically(self._seating.folder / noted.file_name, text)
        except (OSError, RecordError) as error:
            raise NotSaved("That could not be saved, so it does not count.") from error
        self.match, self.notes = match, noted

    def _who_played(self, noted: Notes) -> tuple[str, ...]:
        """The seats for the record. One in which a person and a bot moved is "human+greedy"."""
        seats = []
        for seat, planned in enumerate(map(name_of, self._variant.seats)):
            movers = {each.by for each in noted.decisions if each.seat == seat} or {planned}
            seats.append("+".join(sorted(movers, key=lambda by: (by != planned, by))))
        return tuple(seats)
