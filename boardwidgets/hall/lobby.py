"""Who sits where in an open hall. Every change is on disk before it counts."""

from __future__ import annotations

import errno
import json
import unicodedata
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from ..analysis.arguments import check_count
from ..bots.names import resolve
from ..core import brief, stream
from ..core.chance import draw_luck
from ..core.files import write_atomically
from .plan import MAX_TABLES, Plan
from .seating import FILE_NAME, HallFile, new_token
from .tables import HostedTable

if TYPE_CHECKING:
    from .network import Address

#: How many browsers the hall remembers, in seats and waiting for one.
MAX_BROWSERS = 1000


class Seating:
    """Any thread may call these methods. No game's code runs in them."""

    def __init__(self, folder: Path, plan: Plan, saved: HallFile, address: Address) -> None:
        self.folder, self.plan, self.saved, self.address = folder, plan, saved, address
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
