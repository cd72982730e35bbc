"""A table's games as records, each with the hall's notes on it."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from ...bots.simple import name_of
from ...core import RecordError, schema
from ...core.files import RECORD, read_file, rule_differences, write_atomically
from ...core.schema import fields, list_of, number, optional, row, text, whole
from ...core.state import is_idle
from ...matches import Match, records
from ...matches.match import begin

if TYPE_CHECKING:
    from .pages import GameResult
    from .seating import Seating

# What a hall notes of a game. It is a section of the record, so one write saves both.

VERSION = 2
MAX_RATING = 5

_SECTION = "playtest"
_FILE_NAME = re.compile(r"table-([0-9]+)-game-([0-9]+)\.json")


class Decision(NamedTuple):
    seat: int
    #: `"human"`, or the bot's name.
    by: str
    #: `None` if the hall was closed while the seat thought, or if it had nothing to choose.
    seconds: float | None


class Rating(NamedTuple):
    seat: int
    name: str
    rating: int | None
    comment: str


class Leaver(NamedTuple):
    """Someone whose seat went to another. The record's own names are of those who came last."""

    seat: int
    name: str
    #: How many moves the game had by then.
    step: int


class Notes(NamedTuple):
    variant: str
    table: int
    #: How many games the table played before this one.
    game: int
    #: One for each move.
    decisions: tuple[Decision, ...] = ()
    ratings: tuple[Rating, ...] = ()
    leavers: tuple[Leaver, ...] = ()

    @property
    def file_name(self) -> str:
        return f"table-{self.table:02}-game-{self.game:02}.json"

    def with_rating(self, rating: Rating) -> Notes:
        """It replaces an earlier one by that player. An empty one only removes that."""
        kept = [old for old in self.ratings if (old.seat, old.name) != (rating.seat, rating.name)]
        return self._replace(
            ratings=(*kept, *([rating] if rating.rating or rating.comment else []))
        )


class NotedRecord(NamedTuple):
    """A record whose moves have not been replayed."""

    record: dict[str, Any]
    notes: Notes

    def name_at(self, seat: int, step: int) -> str:
        """Who had the seat when this move was made."""
        left = (each.name for each in self.notes.leavers if each.seat == seat and step < each.step)
        return next(left, str(self.record["names"][seat]))

    def to_text(self, indent: int | None) -> str:
        section = {"version": VERSION, **self.notes._asdict()}
        return records.text_of(self.record | {_SECTION: section}, indent)


def read_noted(path: Path) -> NotedRecord:
    record = read_file(path, RECORD, records.MAX_BYTES)
    if _SECTION not in record:
        raise RecordError("The game was not played at a table of bw.host.")
    schema.check_version(record[_SECTION], VERSION, _SECTION)
    lists = fields({"names": list_of(text), "moves": list_of(text)}, ignore_others=True)
    names, moves = schema.read(lists, record, "record").values()
    seat = whole(0, len(names) - 1)
    section = {
        "variant": text,
        "table": whole(0),
        "game": whole(0),
        "decisions": list_of(row(Decision, seat, text, optional(number)), length=len(moves)),
        "ratings": list_of(row(Rating, seat, text, optional(whole(1, MAX_RATING)), text)),
        "leavers": list_of(row(Leaver, seat, text, whole(0))),
    }
    reader = fields(section, defaults={"leavers": ()}, ignore_others=True)
    found = schema.read(reader, record[_SECTION], _SECTION)
    return NotedRecord(record, Notes(**found))


def record_files(folder: Path) -> dict[Path, int]:
    """Each game's file and its table, from the first game to the last."""
    names = filter(None, (_FILE_NAME.fullmatch(path.name) for path in folder.glob("table-*")))
    return {folder / name[0]: int(name[1]) for name in sorted(names, key=lambda name: int(name[2]))}


# The game that is on at one table, with its notes, always as it is on disk.

_DIGITS_OF_SECONDS = 3
_ENDING = fields({"scores": list_of(number), "winners": list_of(whole(0))}, ignore_others=True)


class NotSaved(ValueError):
    """A player reads this. Its cause, which names a path, is for the teacher."""


class SavedGame:
    def __init__(self, seating: Seating, table: int) -> None:
        self._seating, self._variant = seating, seating.plan.variant_at(table)
        #: `None` until the first game begins.
        self.match: Match | None = None
        self.notes = Notes(self._variant.name, table, 0)
        self._rules: dict[str, Any] = {}
        #: Of the games that are over, by number. Other threads read it, so it is replaced whole.
        self.results: dict[int, GameResult] = {}
        #: Whoever closes the hall waits for this, so that no write is under way.
        self.writing = Lock()
        self.start_clock()

    @property
    def is_over(self) -> bool:
        return self.match is not None and self.match._tree.end.state.is_over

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
            # An earlier game that cannot be read must not stop this one.
            with suppress(OSError, RecordError):
                self._keep_result(read_noted(path))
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
        end, decisions = match._tree.end, self.notes.decisions
        if end.step < len(decisions):
            # A choice was taken back.
            self._save(match, self.notes._replace(decisions=decisions[: end.step]))
            return
        assert self.match and end.parent
        seat = int(end.parent.state.player or 0)
        seconds = time.monotonic() - self.since if self._is_timed else None
        seconds = None if is_idle(end.parent.state) else seconds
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
            self._write(NotedRecord(record, noted), match._tree.end.state.is_over)
        except (OSError, RecordError) as error:
            raise NotSaved("That could not be saved, so it does not count.") from error
        self.match, self.notes = match, noted

    def _write(self, noted: NotedRecord, is_over: bool) -> None:
        # Indents take several times as long to write, so they wait until the game is over.
        text = noted.to_text(1 if is_over else None)
        with self.writing:
            self._seating.check_folder()
            write_atomically(self._seating.folder / noted.notes.file_name, text, private=True)
        self._keep_result(noted)

    def _keep_result(self, noted: NotedRecord) -> None:
        record, notes = noted
        if not record.get("result"):
            return
        ending = schema.read(_ENDING, record["result"], "result")
        result: GameResult = {
            "game": notes.game,
            "names": record["names"],
            "scores": list(ending["scores"]),
            "winners": list(ending["winners"]),
            "ratings": sorted(each.rating for each in notes.ratings if each.rating),
            "comments": sorted(each.comment for each in notes.ratings if each.comment),
        }
        self.results = self.results | {notes.game: result}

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
    first = after._tree.fork(before._tree.end)
    left = list(zip(before.moves[first:], decisions[first:], strict=True))
    ordered = list(decisions[:first])
    for move in after.moves[first:]:
        shared = [_shared_words(str(old), str(move)) for old, _ in left]
        ordered.append(left.pop(shared.index(max(shared)))[1])
    return ordered


def _shared_words(text: str, other: str) -> int:
    pairs = zip(text.split(), other.split(), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
