"""What a hall notes of a game. It is a section of the record, so one write saves both."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from ..core import RecordError, schema
from ..core.formats import RECORD, read_file
from ..core.schema import fields, list_of, optional, row, text, whole
from ..matches import Match, records
from ..matches.match import tree_of

VERSION = 1
MAX_RATING = 5

_SECTION = "playtest"
_FILE_NAME = re.compile(r"table-([0-9]+)-game-([0-9]+)\.json")


class Decision(NamedTuple):
    seat: int
    #: `"human"`, or the bot's name.
    by: str
    seconds: float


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


class NotedRecord(NamedTuple):
    """A record whose moves have not been replayed."""

    record: dict[str, Any]
    notes: Notes

    def name_at(self, seat: int, step: int) -> str:
        """Who had the seat when this move was made."""
        left = (each.name for each in self.notes.leavers if each.seat == seat and step < each.step)
        return next(left, str(self.record["names"][seat]))


def to_text(match: Match, rules: dict[str, Any], notes: Notes) -> str:
    """Indents take several times as long to write, so they wait until the game is over."""
    record = records.to_record(match, rules) | {_SECTION: {"version": VERSION, **notes._asdict()}}
    return records.text_of(record, 1 if tree_of(match).end.state.is_over else None)


def read(path: Path) -> NotedRecord:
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
        "decisions": list_of(row(Decision, seat, text, schema.number), length=len(moves)),
        "ratings": list_of(row(Rating, seat, text, optional(whole(1, MAX_RATING)), text)),
        "leavers": list_of(row(Leaver, seat, text, whole(0))),
    }
    reader = fields(section, defaults={"leavers": ()}, ignore_others=True)
    found = schema.read(reader, record[_SECTION], _SECTION)
    return NotedRecord(record, Notes(**found))


def newest_record(folder: Path, table: int) -> Path | None:
    """The file of the last game that was begun at a table."""
    found = (_FILE_NAME.fullmatch(path.name) for path in folder.glob("table-*"))
    games = {int(name[2]): name[0] for name in found if name and int(name[1]) == table}
    return folder / games[max(games)] if games else None
