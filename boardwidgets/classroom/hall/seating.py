"""Who sits where: what a call asks for, the file that holds it, and its changes."""

from __future__ import annotations

import errno
import json
import secrets
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

from ...analysis.arguments import check_bot, check_count, game_only
from ...board.choices import help_sections
from ...board.frames import ONLOOKER, rounded, scene_for
from ...bots.search import resolve
from ...bots.simple import BotLike, name_of
from ...core import Game, RecordError, brief, check_seed, schema, stream
from ...core.chance import draw_luck
from ...core.expansions import RULE, MissingParts, parts_of
from ...core.files import HALL, read_file, rule_differences, write_atomically
from ...core.game import defaults_of
from ...core.ledger import spaced
from ...core.schema import dict_of, fields, list_of, optional, text, whole
from ...games import built_in_games, runs_only_our_code
from ...matches import play
from ...matches.records import from_record, read_game, to_record
from ...matches.referee import HUMAN, Referee, seat_list
from .saving import NotedRecord, read_noted, record_files
from .tables import HostedTable

if TYPE_CHECKING:
    from ...board.protocol import HelpSection, Picture
    from .pages import Guide
    from .server import Address

# What a call of `host` asks for: which game each table plays, and who sits there.

MAX_TABLES = 100


class Variant(NamedTuple):
    name: str
    game: Game
    seats: list[BotLike]

    @property
    def title(self) -> str:
        return spaced(type(self.game).__name__)

    def to_data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "game": type(self.game).__name__,
            "rules": self.game.to_rules(),
            "seats": [name_of(seat) for seat in self.seats],
        }

    def default_rules(self) -> list[str]:
        """The rules that the call leaves to the game's code."""
        defaults = defaults_of(self.game)
        return [name for name, value in defaults.items() if getattr(self.game, name) == value]


class Plan(NamedTuple):
    """The variants take turns round the tables. Each run of them shares its deals."""

    variants: list[Variant]
    tables: int

    def variant_at(self, table: int) -> Variant:
        return self.variants[table % len(self.variants)]

    @property
    def title(self) -> str:
        return " and ".join(dict.fromkeys(each.title for each in self.variants))

    def guide(self) -> Guide:
        """What people read while they wait. It holds only what is true of every variant."""
        first, *others = games = [variant.game for variant in self.variants]
        helps = [help_sections(game, ()) for game in games]
        rows = [[row for section in sections for row in section["rows"]] for sections in helps]
        common: list[HelpSection] = [
            {"heading": section["heading"], "rows": kept}
            for section in helps[0]
            if (kept := [row for row in section["rows"] if all(row in each for each in rows)])
        ]
        is_one_game = all(type(game) is type(first) for game in others)
        return {"picture": _poster(first) if is_one_game else None, "rules": common}

    def default_folder(self) -> Path:
        """The same for the same call, and another one when a rule is changed."""
        asked = json.dumps([self.tables, *(variant.to_data() for variant in self.variants)])
        game = type(self.variants[0].game).__name__
        return Path("playtests", f"{game}-{zlib.crc32(asked.encode()):08x}")


def _poster(game: Game) -> Picture | None:
    """The table of another deal, as someone with no seat sees it."""
    # A game that fails is reported by its table.
    with suppress(Exception):
        state = game.start(0)
        if runs_only_our_code(game):
            # These start with a bare table, and their moves are safe to run here.
            states = play(game, "random", seed=0).states
            state = states[len(states) * 2 // 3]
        panel = next(p for p in scene_for(state, ONLOOKER).panels if p.place in ("main", "seat"))
        return {"svg": panel.group.svg(), "box": rounded(panel.box)}
    return None


def make_plan(game: Any, seats: Any, tables: Any) -> Plan:
    named = game if isinstance(game, Mapping) else {type(game).__name__: game}
    if not named:
        raise ValueError("The dict of variants is empty. Give it a name and a game for each.")
    variants = [_variant(str(name), game_only(each), seats) for name, each in named.items()]
    count = check_count("tables", len(variants) if tables is None else tables, 1, MAX_TABLES)
    if count < len(variants):
        raise ValueError(f"{len(variants)} variants need {len(variants)} tables, not {count}.")
    return Plan(variants, count)


def _variant(name: str, game: Game, seats: Any) -> Variant:
    listed = seat_list(seats, game.players)
    if not Referee(listed, game.players, None).humans:
        raise ValueError(f"seats has no {HUMAN!r}. To let bots play alone, use bw.simulate.")
    # Each table copies its bots, so one that cannot be copied must fail here.
    return Variant(name, game, deepcopy([s if s == HUMAN else check_bot(s) for s in listed]))


# The hall's own file: who sits where, and the tokens that let them in.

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

    def with_tables(self, plan: Plan, count: int) -> HallFile:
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
        for table, last in {table: file for file, table in files.items()}.items():
            # A damaged record stops only its own table.
            with suppress(RecordError, OSError):
                game = plan.variant_at(table).game
                _refuse(folder, _game_difference(read_noted(last).record, game))
        return new.with_tables(plan, max(plan.tables, max(files.values(), default=0) + 1)), False
    try:
        data = read_file(path, HALL, _MAX_BYTES)
        schema.check_version(data, VERSION, "hall")
        stored = schema.read(_FILE, data, "hall")
        variants, seats = stored.pop("variants"), stored.pop("chairs")
        found = HallFile(**stored, seats=seats)
        had, asked = [each["name"] for each in variants], [each.name for each in plan.variants]
        _refuse(folder, f"it is of {brief(had)}, not {brief(asked)}" if had != asked else "")
        is_edited = False
        for was, variant in zip(variants, plan.variants, strict=True):
            if _has_new_defaults(was, variant):
                is_edited = True
                continue
            _refuse(folder, _game_difference(was, variant.game))
            had, asked = list(was["seats"]), variant.to_data()["seats"]
            _refuse(folder, f"seats is {brief(had)}, not {brief(asked)}" if had != asked else "")
        _refuse(folder, "it has another seed" if seed not in (None, found.seed) else "")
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
    completed = {}
    for path, table in record_files(folder).items():
        game = plan.variant_at(table).game
        if runs_only_our_code(game):
            continue
        try:
            record, notes = read_noted(path)
        except (RecordError, OSError):
            continue  # A damaged record stops only its own table.
        try:
            match = from_record(record, game)
        except RecordError as error:
            if error.__cause__ is None:
                return True
            # The code has a fault. The games can go on when it is mended.
            advice = "Mend the game, or give another folder for the records."
            raise RecordError(f"{path}: {error} {advice}") from error.__cause__
        if "result" not in record and match.states[-1].is_over:
            completed[path] = NotedRecord(record | to_record(match), notes)
    # An older release noted no result. With one, the next edit of the game is noticed.
    for path, noted in completed.items():
        with suppress(OSError):
            write_atomically(path, noted.to_text(indent=1), private=True)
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


def _game_difference(stored: dict[str, Any], game: Game) -> str:
    if stored.get("game") != type(game).__name__:
        return f"it is of {stored.get('game')}, not {type(game).__name__}"
    try:
        return rule_differences(read_game(stored, game, "hall"), game)
    except MissingParts:
        return f"its expansion is {brief(stored['rules'][RULE], 200)}, not {list(parts_of(game))}"


# Who sits where in an open hall. Every change is on disk before it counts.

#: How many browsers the hall remembers, in seats and waiting for one.
MAX_BROWSERS = 1000


class Seating:
    """Any thread may call these methods. No game's code runs in them."""

    def __init__(self, folder: Path, plan: Plan, saved: HallFile, address: Address) -> None:
        self.folder, self.plan, self.saved, self.address = folder, plan, saved, address
        self.guide = plan.guide()
        self.tables: list[HostedTable] = []
        #: The browsers that have the join link open.
        self.at_door: list[str] = []
        self.is_closed = False
        #: Whoever reads a seat and then changes it holds this.
        self.lock = RLock()
        #: It is in the hall's file for as long as the folder is this hall's.
        self._signature = new_token()
        self._write(saved)

    def open_tables(self) -> None:
        for number in range(len(self.tables), len(self.saved.seats)):
            self.tables.append(HostedTable(self, number))

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
        for table in self.tables:
            table.close()

    def has_folder(self) -> bool:
        """A folder can be deleted or moved, lock and all, and another hall made in its place."""
        try:
            with self.lock:
                return self._signature.encode() in (self.folder / FILE_NAME).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return False

    def check_folder(self) -> None:
        """Call this before each write."""
        if self.is_closed or not self.has_folder():
            fault = "The hall is closed, or its folder was moved or deleted. Call bw.host again"
            raise OSError(errno.ENOENT, fault)

    def seed_of(self, table: int, game: int) -> int:
        group = table // len(self.plan.variants)
        return draw_luck(stream(self.saved.seed, f"group {group}, game {game}"))

    def link(self, table: int, seat: int) -> str | None:
        token = self.saved.seats[table][seat].token
        return token and self.address.link(token)

    def check_seat(self, table: Any, seat: Any) -> tuple[int, int]:
        table = check_count("table", table, 0, len(self.tables) - 1)
        return table, check_count("seat", seat, 0, len(self.saved.seats[table]) - 1)

    def token_of(self, browser: str) -> str | None:
        """The token of the seat that this browser has."""
        token = self.saved.browsers.get(browser)
        return token if any(seat.token == token for seat in chain(*self.saved.seats)) else None

    # What the players do.

    def join(self, browser: str, name: str) -> None:
        """Wait for the next free seat. A browser gets only one, or it would see two hands."""
        with self.lock:
            if self.token_of(browser):
                return
            # It may be someone who has lost their page, and would hold up a second table.
            _check_unused(name, (seat.name for seat in chain(*self.saved.seats)), "has a seat")
            others = {b: n for b, n in self.saved.waiting.items() if b != browser}
            _check_unused(name, (others.get(each, "") for each in self.at_door), "is waiting")
            # Whoever comes back in another browser keeps their place.
            waiting = {
                browser if _plain(other) == _plain(name) else each: other
                for each, other in self.saved.waiting.items()
            }
            self._change(waiting=_newest(waiting | {browser: name}))
            self.seat_those_waiting()

    def seat_those_waiting(self) -> None:
        """Fill the tables one by one. Those whose page is away keep their place in the queue."""
        with self.lock:
            present = [browser for browser in self.saved.waiting if browser in self.at_door]
            free = (
                (table.number, seat)
                for table in self.tables
                for seat, news in enumerate(table.news["seats"])
                # Someone who came by the seat's own link may be typing a name.
                if self.saved.seats[table.number][seat].is_free and not news["connected"]
            )
            for browser, (table, seat) in zip(present, free, strict=False):
                self.sit(table, seat, self.saved.waiting[browser], browser)

    def sit(self, table: int, seat: int, name: str, browser: str) -> None:
        """Give a seat its name, and remember the browser that has it."""
        with self.lock:
            row = self.saved.seats[table]
            if not row[seat].name:
                _check_unused(name, (each.name for each in row), "has a seat")
            elif row[seat].name != name:
                raise ValueError("This seat has a name already.")
            browsers = self.saved.browsers | ({browser: row[seat].token} if browser else {})
            waiting = {b: n for b, n in self.saved.waiting.items() if b != browser}
            self._change_seat(
                table, seat, {"name": name}, browsers=_newest(browsers), waiting=waiting
            )

    # What the teacher does.

    def add_table(self) -> int:
        with self.lock:
            number = len(self.tables)
            if number >= MAX_TABLES:
                raise ValueError(f"A hall has at most {MAX_TABLES} tables.")
            self._change(**self.saved.with_tables(self.plan, number + 1)._asdict())
            self.open_tables()
            self.seat_those_waiting()
            return number

    def give_to_bot(self, table: int, seat: int, bot: str | None) -> None:
        if not isinstance(bot, str | None):
            raise TypeError(f"bot is a bot's name, such as 'greedy', or None, not {brief(bot)}.")
        if bot is not None:
            resolve(bot)
        self._change_seat(table, seat, {"stand_in": bot})

    def free(self, table: int, seat: int) -> None:
        """Open a person's seat to someone else. Its old link stops working."""
        if self.saved.seats[table][seat].token is None:
            raise ValueError("That is a bot's seat.")
        self._change_seat(table, seat, {"token": new_token(), "name": "", "stand_in": None})

    def _change_seat(self, table: int, seat: int, changes: dict[str, Any], **others: Any) -> None:
        with self.lock:
            seats = [list(row) for row in self.saved.seats]
            seats[table][seat] = seats[table][seat]._replace(**changes)
            self._change(seats=tuple(map(tuple, seats)), **others)
        self.tables[table].post(self.tables[table].reseat)

    def _change(self, **changes: Any) -> None:
        if self.is_closed:
            raise ValueError("The hall is closed.")
        if (changed := self.saved._replace(**changes)) != self.saved:
            self.check_folder()
            self._write(changed)

    def _write(self, saved: HallFile) -> None:
        data = saved.to_data(self.plan) | {"signature": self._signature}
        write_atomically(self.folder / FILE_NAME, json.dumps(data) + "\n", private=True)
        self.saved = saved


def _newest(by_browser: dict[str, Any]) -> dict[str, Any]:
    return dict(list(by_browser.items())[-MAX_BROWSERS:])


def _plain(name: str) -> str:
    """The same for all the ways in which keyboards write one name."""
    letters = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    return "".join(c for c in letters if c.isprintable() and c not in " \N{VARIATION SELECTOR-16}")


def _check_unused(name: str, others: Iterable[str], what: str) -> None:
    if _plain(name) in map(_plain, others):
        raise ValueError(
            f"{name} {what} already. If that is you, ask your teacher. "
            "If not, add a letter to your name."
        )
