"""The hall's own file: who sits where, and the tokens that let them in."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..core import Game, RecordError, brief, check_seed, schema
from ..core.formats import HALL, read_file, rule_differences
from ..core.schema import dict_of, fields, list_of, optional, text, whole
from ..games import built_in_games
from ..matches.records import from_record, read_game
from ..matches.table import HUMAN
from .notes import read_noted, record_files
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


class Seat(NamedTuple):
    #: `None` for a bot's seat.
    token: str | None
    #: Empty until someone has sat down.
    name: str = ""
    #: The bot that has taken the seat over.
    stand_in: str | None = None

    @property
    def is_free(self) -> bool:
        return self.token is not None and not self.name and self.stand_in is None


class HallFile(NamedTuple):
    """All that the hall's file holds, besides the plan."""

    #: The seed of every deal.
    seed: int
    port: int
    join_code: str
    desk_token: str
    #: By table.
    watch_tokens: tuple[str, ...]
    seats: tuple[tuple[Seat, ...], ...]
    #: By a browser's cookie: the token of its seat, or the name with which it waits for one.
    browsers: dict[str, str]
    waiting: dict[str, str]

    def with_tables(self, plan: Plan, count: int) -> "HallFile":
        """With at least so many tables."""
        added = [
            tuple(Seat(new_token() if s == HUMAN else None) for s in plan.variant_at(table).seats)
            for table in range(len(self.seats), count)
        ]
        watch_tokens = (*self.watch_tokens, *(new_token() for _ in added))
        return self._replace(seats=(*self.seats, *added), watch_tokens=watch_tokens)

    def fits(self, plan: Plan) -> bool:
        return len(self.watch_tokens) == len(self.seats) and all(
            [seat.token is not None for seat in row]
            == [seat == HUMAN for seat in plan.variant_at(table).seats]
            for table, row in enumerate(self.seats)
        )

    def to_data(self, plan: Plan) -> dict[str, Any]:
        data = {"format": HALL.tag, "version": VERSION, **self._asdict()}
        data["chairs"] = [[seat._asdict() for seat in row] for row in data.pop("seats")]
        data["variants"] = [v.to_data() | {"defaults": v.default_rules()} for v in plan.variants]
        return data


_SEAT = fields({"token": optional(text), "name": text, "stand_in": optional(text)})
_VARIANT = fields(
    {
        "name": text,
        "game": text,
        "rules": schema.any_object,
        "seats": list_of(text),
        "defaults": list_of(text),
    },
    defaults={"defaults": ()},
)
_FILE = fields(
    {
        "seed": whole(),
        "port": whole(0, MAX_PORT),
        "join_code": text,
        "desk_token": text,
        "watch_tokens": list_of(text),
        "chairs": list_of(list_of(lambda data: Seat(**_SEAT(data)))),
        "browsers": dict_of(text),
        "waiting": dict_of(text),
        "variants": list_of(_VARIANT),
    },
    defaults={"browsers": {}, "waiting": {}},
    ignore_others=True,
)


def read_hall_file(folder: Path, plan: Plan, seed: int | None) -> tuple[HallFile, bool]:
    """What the folder holds for this plan, and whether the game's default rules have been edited.

    A folder that holds another playtest is refused.
    """
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    new = HallFile(check_seed(seed), 0, code, new_token(), (), (), {}, {})
    path, files = folder / FILE_NAME, record_files(folder)
    if not path.exists():
        # A copy of a folder often lacks its hidden files.
        _refuse(folder, _difference_of_records(files, plan))
        return new.with_tables(plan, max(plan.tables, max(files.values(), default=0) + 1)), False
    try:
        data = read_file(path, HALL, _MAX_BYTES)
        schema.check_version(data, VERSION, "hall")
        stored = schema.read(_FILE, data, "hall")
        variants, seats = stored.pop("variants"), stored.pop("chairs")
        found = HallFile(**stored, seats=seats)
        had, asked = [each["name"] for each in variants], [each.name for each in plan.variants]
        _refuse(folder, f"it is of {brief(had)}, not {brief(asked)}" if had != asked else "")
        pairs = list(zip(variants, plan.variants, strict=True))
        unedited = [pair for pair in pairs if not _has_new_defaults(*pair)]
        for pair in unedited:
            _refuse(folder, _variant_difference(*pair))
        _refuse(folder, "it has another seed" if seed not in (None, found.seed) else "")
        is_edited = len(unedited) < len(pairs)
        if not found.fits(plan):
            if not is_edited:
                raise RecordError("The hall is damaged: its chairs do not fit its tables.")
            found = found._replace(seats=(), watch_tokens=())
    except RecordError as error:
        advice = "If you delete this file, the games go on with new links."
        raise RecordError(f"{path}: {error} {advice}") from None
    return found.with_tables(plan, plan.tables), is_edited


def has_other_code(folder: Path, plan: Plan) -> bool:
    """Whether a game in the folder does not replay, or ends otherwise, with today's code."""
    for path, table in record_files(folder).items():
        game = plan.variant_at(table).game
        if type(game) in built_in_games().values():
            continue
        try:
            record = read_noted(path).record
        except (RecordError, OSError):
            continue  # A damaged record stops only its own table.
        try:
            from_record(record, game)
        except RecordError as error:
            if error.__cause__ is None:
                return True
            # The code has a fault. The games can go on when it is mended.
            advice = "Mend the game, or give another folder for the records."
            raise RecordError(f"{path}: {error} {advice}") from error.__cause__
    return False


def _refuse(folder: Path, difference: str) -> None:
    if difference:
        raise ValueError(
            f"{folder} holds another playtest: {difference}. Nothing was changed. "
            "Make the same call as before, or give another folder for the records."
        )


def _has_new_defaults(stored: dict[str, Any], variant: Variant) -> bool:
    """Whether the rules differ although the call is the same."""
    rules, defaults = variant.game.to_rules(), variant.default_rules()
    changed = [name for name, value in stored["rules"].items() if rules.get(name, ...) != value]
    return (
        stored["game"] == type(variant.game).__name__
        and type(variant.game) not in built_in_games().values()
        and bool(changed)
        and all(n in stored["defaults"] and (n in defaults or n not in rules) for n in changed)
    )


def _difference_of_records(files: dict[Path, int], plan: Plan) -> str:
    for table, path in {table: path for path, table in files.items()}.items():
        # A damaged record stops only its own table.
        with suppress(RecordError, OSError):
            if difference := _game_difference(read_noted(path).record, plan.variant_at(table).game):
                return difference
    return ""


def _game_difference(stored: dict[str, Any], game: Game) -> str:
    if stored.get("game") != type(game).__name__:
        return f"it is of {stored.get('game')}, not {type(game).__name__}"
    return rule_differences(read_game(stored, game, "hall"), game)


def _variant_difference(stored: dict[str, Any], variant: Variant) -> str:
    had, asked = list(stored["seats"]), variant.to_data()["seats"]
    seats = f"seats is {brief(had)}, not {brief(asked)}" if had != asked else ""
    return _game_difference(stored, variant.game) or seats
