"""What a hall notes of a game. It is a section of the record, so one write saves both."""

import re
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ..core import RecordError, schema
from ..core.files import move_file
from ..core.formats import RECORD, read_file
from ..core.schema import fields, list_of, number, optional, row, text, whole
from ..matches import records

VERSION = 2
MAX_RATING = 5

_SECTION = "playtest"
_FILE_NAME = re.compile(r"table-([0-9]+)-game-([0-9]+)\.json")


class Decision(NamedTuple):
    seat: int
    #: `"human"`, or the bot's name.
    by: str
    #: `None` if the hall was closed while the seat thought.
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

    def with_rating(self, rating: Rating) -> "Notes":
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


def make_old_folder(folder: Path) -> Path:
    """A new folder for the games of an earlier version. A study would read one inside `folder`."""
    names = (folder.with_name(f"{folder.name}-old-{number}") for number in count(1))
    old = next(name for name in names if not name.exists())
    old.mkdir(0o700)
    return old


def move_records(folder: Path, old: Path) -> None:
    for path in record_files(folder):
        move_file(path, old / path.name)
