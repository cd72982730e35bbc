"""Opening a hall, and closing it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...analysis.arguments import check_count
from ...board.export import is_building_page
from ...bots.simple import BotLike
from ...core import Game, brief, check_seed, counted
from ...core.files import FilePath, move_file
from .results import Playtest
from .saving import record_files
from .seating import MAX_PORT, Plan, Seating, has_other_code, make_plan, read_hall_file

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LIBRARIES = ("filelock", "segno", "tornado")
_LOCK_NAME = ".hall.lock"

#: By folder. A cell that is run again has lost its hall, but must still close it.
_open_halls: dict[Path, Hall] = {}


class Hall(Playtest):
    """Tables that are open for play. Make one with `bw.host`.

    In a notebook it shows the join link and every table, live.
    """

    _seating: Seating

    def __init__(
        self, plan: Plan, folder: Path, seed: int | None, address: str, port: int | None
    ) -> None:
        # Late, since it needs the extra.
        from .server import Server, address_of, listen

        super().__init__(folder, {variant.name: variant.game for variant in plan.variants})
        self._listens_on = address
        if folder in _open_halls and not _open_halls[folder]._seating.has_folder():
            _open_halls[folder].close()
        # All that can fail comes first, so that a call that fails leaves the old hall working.
        old = _open_halls.get(folder)
        with ExitStack() as closing:
            self._lock: BaseFileLock = _take_lock(folder, old._lock if old else None)
            closing.callback(self._lock.release)
            is_edited = read_hall_file(folder, plan, seed)[1] or has_other_code(folder, plan)
            with old._making_way(closing) if old else nullcontext():
                # Read again, since someone may have sat down while the games were replayed.
                saved, _ = read_hall_file(folder, plan, seed)
                sockets = listen(address, saved.port if port is None else port)
                for each in sockets:
                    closing.callback(each.close)
                bound, port = sockets[0].getsockname()[:2]
                saved, self._old_folder = saved._replace(port=port), None
                if is_edited and record_files(folder):
                    # The players have seen the old deals.
                    saved = saved._replace(seed=check_seed(seed))
                    # It goes beside the folder, since a study would read one inside.
                    names = (folder.with_name(f"{folder.name}-old-{n}") for n in count(1))
                    self._old_folder = next(name for name in names if not name.exists())
                    self._old_folder.mkdir(0o700)
                self._seating = Seating(folder, plan, saved, address_of(address, bound, port))
            if old:
                old.close()
            if self._old_folder:
                for path in record_files(folder):
                    move_file(path, self._old_folder / path.name)
            self._server = Server(self._seating)
            closing.callback(self._server.close)
            closing.callback(self._seating.close)
            self._seating.open_tables()
            self._server.accept_on(sockets)
            self._closing = closing.pop_all()
        _open_halls[folder] = self

    @contextmanager
    def _making_way(self, new_hall: ExitStack) -> Iterator[None]:
        """Free the port, and hold the seats still. If the new hall fails, this one goes on."""
        from .server import listen

        self._server.accept_on([])
        try:
            with self._seating.lock:
                yield
        except BaseException:
            new_hall.close()
            self._server.accept_on(listen(self._listens_on, self._seating.address.port))
            raise

    @property
    def links(self) -> list[list[str | None]]:
        """Each seat's own address, as `links[table][seat]`. A bot has `None`."""
        rows = enumerate(self._seating.saved.seats)
        return [[self._seating.link(at, seat) for seat in range(len(row))] for at, row in rows]

    @property
    def join_link(self) -> str:
        """The address for a whole class. Whoever opens it gets the next free seat."""
        return self._seating.address.link(self._seating.saved.join_code)

    @property
    def teacher_link(self) -> str:
        """The address of what a notebook shows. It gives every seat's link, so keep it secret."""
        return self._seating.address.link(self._seating.saved.desk_token)

    @property
    def waiting(self) -> list[str]:
        """The names of those who wait for a seat, in the order in which they came."""
        return list(self._seating.saved.waiting.values())

    @property
    def errors(self) -> dict[int, Exception]:
        """What has stopped each table that is stopped, by its number."""
        found = {table.number: table.error for table in self._seating.tables}
        return {number: error for number, error in found.items() if error}

    def add_table(self) -> int:
        """Open one more table, seat those who wait, and give the table's number."""
        return self._seating.add_table()

    def give_to_bot(self, table: int, seat: int, bot: str | None = "greedy") -> None:
        """Let the bot of this name play a seat from now on. `None` gives the seat back."""
        self._seating.give_to_bot(*self._seating.check_seat(table, seat), bot)

    def close(self) -> None:
        """Stop serving. The same call of `bw.host` takes every table up again."""
        self._closing.close()
        if _open_halls.get(self.records) is self:
            del _open_halls[self.records]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from .pages import Desk

        if is_building_page() or self._seating.is_closed:
            return {"text/plain": repr(self)}, {}
        self._server.desk = self._server.desk or Desk(self._seating)
        data, metadata = self._server.desk._repr_mimebundle_(**options) or ({}, {})
        # This is what a saved notebook holds, so it has no link.
        return {**data, "text/plain": repr(self)}, metadata

    def __repr__(self) -> str:
        seating = self._seating
        state = "closed" if seating.is_closed else "open"
        return f"<Hall of {seating.plan.title}: {counted(len(seating.tables), 'table')}, {state}>"


def host(
    game: Game | Mapping[str, Game],
    seats: BotLike | Sequence[BotLike] = "human",
    tables: int | None = None,
    *,
    records: FilePath | None = None,
    address: str = "127.0.0.1",
    port: int | None = None,
    seed: int | None = None,
) -> Hall:
    """Open tables at which people play in their browsers, and print who can reach them.

    The same call takes every table up again, with the same links.

    Args:
        game: A game, or a dict from names to variants, which are spread over the tables.
        seats: `"human"` or a bot, for each seat of a table.
        tables: How many. By default, one for each variant. A folder that has more keeps them.
        records: The folder in which each move is saved. By default, one in `playtests/`.
        address: Where to listen. `"0.0.0.0"` opens the tables to the network.
        port: By default the one that the folder had before, or else a free one.
        seed: The seed of all deals. Whoever guesses it knows the cards, so leave it out in class.
    """
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise ModuleNotFoundError(
            f"Tables need {' and '.join(missing)}. Run: pip install {' '.join(missing)}"
        )
    plan = make_plan(game, seats, tables)
    if not isinstance(address, str) or not address:
        raise ValueError(f"address is text such as '0.0.0.0', not {brief(address)}.")
    if port is not None:
        port = check_count("port", port, 0, MAX_PORT)
    if seed is not None:
        seed = check_seed(seed)
    asked = Path(plan.default_folder() if records is None else records)
    folder = asked.expanduser().resolve()
    if folder.is_file():
        raise NotADirectoryError(f"records is a folder, but {asked} is a file.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    has_games = bool(record_files(folder))
    hall = Hall(plan, folder, seed, address, port)
    print(hall._seating.address.notice)
    if hall._old_folder:
        print(f"The game has changed, so its old games were moved to {hall._old_folder}.")
    elif has_games:
        print(f"The games in {asked} go on. To start again, give another folder for the records.")
    return hall


def _take_lock(folder: Path, held: BaseFileLock | None) -> BaseFileLock:
    """It counts its holders, so a hall can pass it on to the next without letting go."""
    from filelock import FileLock, Timeout

    lock = held or FileLock(folder / _LOCK_NAME, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise OSError(
            f"Another kernel or terminal is hosting {folder}. Close that hall first."
        ) from None
    return lock
