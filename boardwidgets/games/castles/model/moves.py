"""The moves, and how they are spelt."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..tiles.room_table import RoomTable
from ..tiles.rooms import pose_of
from ..tiles.tile import Placement


class Move(NamedTuple):
    """Any move but a placement: `Move("price", "parlor", 8000)` is `price parlor 8000`."""

    verb: str
    what: str = ""
    price: int | None = None

    def __str__(self) -> str:
        text = f"{self.verb} {self.what}" if self.what else self.verb
        return text if self.price is None else f"{text} {self.price}"


AnyMove = Move | Placement

PASS, DONE, DECLINE = Move("pass"), Move("done"), Move("decline")
# The sandbox has these, and the verbs in `EDITS`, which name a tile on the table.
TAKE_BACK, PUT_DOWN, PUT_BACK = Move("take", "back"), Move("put", "down"), Move("put", "back")
EDITS = ("lift", "turn", "replace", "remove")

_NUMBER = r"(-?[0-9]{1,9})"
_PLACEMENT = re.compile(rf"place (\S+) {_NUMBER} ?, ?{_NUMBER}(?: r{_NUMBER})?")


def faces(room: str) -> tuple[str, ...]:
    """The ids as which a bought tile can be placed."""
    return ("hallway", "hallway_down") if room == "hallway" else (room,)


def read_stack(name: str) -> int | str:
    """The stack that a `look` move names: a size, "hallway" or "stairs"."""
    return int(name) if name.isdigit() else name


def read_placement(text: str) -> Placement | None:
    """The placement that a text spells, legal or not."""
    found = _PLACEMENT.fullmatch(" ".join(text.split()))
    return Placement(found[1], int(found[2]), int(found[3]), int(found[4] or 0)) if found else None


def as_listed(move: object, legal: Iterable[AnyMove], table: RoomTable) -> object:
    """The legal placement that lays a tile just as this move does. Else the move as it is."""
    spelt = read_placement(str(move))
    if spelt is None or spelt.room not in table.by_id:
        return move
    usual = spelt._replace(turns=pose_of(table.by_id[spelt.room], spelt.turns).turns)
    return next((listed for listed in legal if listed == usual), move)
