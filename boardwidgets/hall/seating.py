"""Who sits where, and the tokens that let them in. Every change is on disk before it counts."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import RLock
from typing import Any

from ..core import Game, RecordError, brief, check_seed, schema, stream
from ..core.chance import draw_luck
from ..core.files import write_atomically
from ..core.formats import HALL, read_file, rule_differences
from ..core.schema import fields, list_of, optional, text, whole
from ..matches.records import read_game
from ..matches.table import HUMAN
from . import notes
from .plan import Plan, Variant

VERSION = 1
#: Hidden, so that `load_study` passes it over.
FILE_NAME = ".hall.json"
MAX_PORT = 65_535

_MAX_BYTES = 50_000_000
_TOKEN_BYTES = 16
# The join code may be typed from a projector, so no two of its letters look alike. It has 59 bits.
_CODE_LETTERS, _CODE_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 12


def new_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


@dataclass(frozen=True)
class Chair:
    #: `None` for a bot's seat.
    token: str | None
    #: Empty until someone has sat down.
    name: str = ""
    #: The bot that has taken the seat over.
    stand_in: str | None = None

    @property
    def is_free(self) -> bool:
        return self.token is not None and not self.name and self.stand_in is None


@dataclass
class Seating:
    """All that the hall's file holds, besides the plan."""

    #: The seed of every deal.
    seed: int
    port: int
    join_code: str
    desk_token: str
    #: By table.
    watch_tokens: tuple[str, ...]
    chairs: tuple[tuple[Chair, ...], ...]
    plan: Plan
    folder: Path
    #: Whoever reads a chair and then changes it holds this.
    lock: RLock = field(default_factory=RLock)

    def seed_of(self, table: int, game: int) -> int:
        return draw_luck(stream(self.seed, f"group {self.plan.group_of(table)}, game {game}"))

    def change(self, table: int, seat: int, **changes: Any) -> None:
        with self.lock:
            chairs = [list(row) for row in self.chairs]
            chairs[table][seat] = replace(chairs[table][seat], **changes)
            changed = replace(self, chairs=tuple(map(tuple, chairs)))
            changed.save()
            self.chairs = changed.chairs

    def save(self) -> None:
        data = {
            "format": HALL.tag,
            "version": VERSION,
            "variants": [variant.to_data() for variant in self.plan.variants],
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
            "chairs": [[vars(chair) for chair in row] for row in self.chairs],
        }
        write_atomically(self.folder / FILE_NAME, json.dumps(data) + "\n", private=True)


_PLAIN_FIELDS: dict[str, schema.Reader[Any]] = {
    "seed": whole(),
    "port": whole(0, MAX_PORT),
    "join_code": text,
    "desk_token": text,
    "watch_tokens": list_of(text),
}
_CHAIR = fields({"token": optional(text), "name": text, "stand_in": optional(text)})
_VARIANT = fields({"name": text, "game": text, "rules": schema.any_object, "seats": list_of(text)})
_FILE = fields(
    {
        **_PLAIN_FIELDS,
        "variants": list_of(_VARIANT),
        "chairs": list_of(list_of(lambda data: Chair(**_CHAIR(data)))),
    },
    ignore_others=True,
)


def open_seating(folder: Path, plan: Plan, seed: int | None) -> Seating:
    """The seating that the folder holds, if it is of this plan, or else a new one."""
    path = folder / FILE_NAME
    if not path.exists():
        # A copy of a folder often lacks its hidden files.
        _refuse(folder, _difference_of_records(folder, plan))
        return _new_seating(folder, plan, check_seed(seed))
    try:
        data = read_file(path, HALL, _MAX_BYTES)
        schema.check_version(data, VERSION, "hall")
        stored = schema.read(_FILE, data, "hall")
        difference = _difference(stored.pop("variants"), len(stored["chairs"]), plan)
        seating = Seating(**stored, plan=plan, folder=folder)
        if not difference and not _fits(seating):
            raise RecordError("The hall is damaged: its chairs do not fit its tables.")
    except RecordError as error:
        advice = "If you delete this file, the games go on with new links."
        raise RecordError(f"{path}: {error} {advice}") from None
    if not difference and seed is not None and check_seed(seed) != seating.seed:
        difference = "it has another seed"
    _refuse(folder, difference)
    return seating


def _refuse(folder: Path, difference: str) -> None:
    if difference:
        raise ValueError(
            f"{folder} holds another playtest: {difference}. Nothing was changed. "
            "Make the same call as before, or give another folder for the records."
        )


def _new_seating(folder: Path, plan: Plan, seed: int) -> Seating:
    chairs = tuple(
        tuple(Chair(new_token() if s == HUMAN else None) for s in plan.variant_at(table).seats)
        for table in range(plan.tables)
    )
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    return Seating(
        seed, 0, code, new_token(), tuple(new_token() for _ in chairs), chairs, plan, folder
    )


def _fits(seating: Seating) -> bool:
    return len(seating.watch_tokens) == len(seating.chairs) and all(
        [chair.token is not None for chair in row]
        == [seat == HUMAN for seat in seating.plan.variant_at(table).seats]
        for table, row in enumerate(seating.chairs)
    )


def _difference(stored: tuple[dict[str, Any], ...], tables: int, plan: Plan) -> str:
    had, asked = [each["name"] for each in stored], [each.name for each in plan.variants]
    if had != asked:
        return f"it is of {brief(had)}, not {brief(asked)}"
    if tables != plan.tables:
        return f"tables is {tables}, not {plan.tables}"
    return next(filter(None, map(_variant_difference, stored, plan.variants)), "")


def _difference_of_records(folder: Path, plan: Plan) -> str:
    for table in range(plan.tables):
        if path := notes.newest_record(folder, table):
            # A damaged record stops only its own table.
            with suppress(RecordError, OSError):
                record = notes.read(path).record
                if difference := _game_difference(record, plan.variant_at(table).game):
                    return difference
    return ""


def _game_difference(stored: dict[str, Any], game: Game) -> str:
    if stored.get("game") != type(game).__name__:
        return f"it is of {stored.get('game')}, not {type(game).__name__}"
    return rule_differences(read_game(stored, game, "hall"), game)


def _variant_difference(stored: dict[str, Any], variant: Variant) -> str:
    asked = variant.to_data()
    if difference := _game_difference(stored, variant.game):
        return difference
    if list(stored["seats"]) != asked["seats"]:
        return f"seats is {brief(list(stored['seats']))}, not {brief(asked['seats'])}"
    return ""
