"""Opening a hall, and closing it."""

from __future__ import annotations

import errno
import socket
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..analysis.arguments import check_count
from ..bots.base import BotLike
from ..core import Game, brief
from ..core.files import FilePath
from ..view.export.builders import is_building_page
from .interpreter import Tuning
from .network import reach_of
from .notes import newest_record
from .plan import Plan, make_plan
from .results import Playtest
from .seating import MAX_PORT, open_seating

if TYPE_CHECKING:
    from .desk import Desk

_LIBRARIES = ("filelock", "segno", "tornado")
_LOCK_NAME = ".hall.lock"

#: By folder. A cell that is run again has lost its hall, but must still close it.
_open_halls: dict[Path, Hall] = {}
_tuning = Tuning()


class Hall(Playtest):
    """Tables that are open for play. Make one with `bw.host`.

    In a notebook it shows the join link and every table, live.
    """

    def __init__(
        self, plan: Plan, folder: Path, seed: int | None, address: str, port: int | None
    ) -> None:
        # Late, since they need the extra.
        from .lobby import Lobby
        from .server import Server

        super().__init__(folder, {variant.name: variant.game for variant in plan.variants})
        self._desk: Desk | None = None
        with ExitStack() as closing:
            _lock(folder, closing)
            closing.enter_context(_tuning)
            seating = open_seating(folder, plan, seed)
            sockets = _listen(address, seating.port if port is None else port)
            for each in sockets:
                closing.callback(each.close)
            bound, seating.port = sockets[0].getsockname()[:2]
            seating.save()
            self._lobby = Lobby(seating, reach_of(address, bound, seating.port))
            closing.callback(self._lobby.close)
            self._server = Server(self._lobby, sockets)
            closing.callback(self._server.close)
            self._closing = closing.pop_all()
        _open_halls[folder] = self

    @property
    def links(self) -> list[list[str | None]]:
        """Each seat's own address, as `links[table][seat]`. A bot has `None`."""
        chairs = enumerate(self._lobby.seating.chairs)
        return [[self._lobby.link(at, seat) for seat in range(len(row))] for at, row in chairs]

    @property
    def join_link(self) -> str:
        """The address for a whole class. Whoever opens it gets the next free seat."""
        return self._lobby.reach.link(self._lobby.seating.join_code)

    @property
    def teacher_link(self) -> str:
        """The address of what a notebook shows. It gives every seat's link, so keep it secret."""
        return self._lobby.reach.link(self._lobby.seating.desk_token)

    @property
    def errors(self) -> dict[int, Exception]:
        """What has stopped each table that is stopped, by its number."""
        found = {table.number: table.error for table in self._lobby.tables}
        return {number: error for number, error in found.items() if error}

    def give_to_bot(self, table: int, seat: int, bot: str | None = "greedy") -> None:
        """Let the bot of this name play a seat from now on. `None` gives the seat back."""
        self._lobby.give_to_bot(*self._lobby.check_seat(table, seat), bot)

    def close(self) -> None:
        """Stop serving. The same call of `bw.host` takes every table up again."""
        self._closing.close()
        if _open_halls.get(self.records) is self:
            del _open_halls[self.records]
        if self._desk:
            self._desk.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from .desk import Desk

        if is_building_page():
            # A page is public, and the links are secret.
            return {"text/plain": repr(self)}, {}
        if self._desk is None:
            self._desk = Desk(self._lobby)
            self._server.refreshers.append(self._desk.refresh)
        data, metadata = self._desk._repr_mimebundle_(**options) or ({}, {})
        # This is what a saved notebook holds, so it has no link.
        return {**data, "text/plain": repr(self)}, metadata

    def __repr__(self) -> str:
        plan, state = self._lobby.seating.plan, "closed" if self._lobby.is_closed else "open"
        return f"<Hall of {plan.title}: {plan.tables} table{'s' * (plan.tables != 1)}, {state}>"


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
        tables: How many. By default, one for each variant.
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
    asked = Path(plan.default_folder() if records is None else records)
    folder = asked.expanduser().resolve()
    if folder.is_file():
        raise NotADirectoryError(f"records is a folder, but {asked} is a file.")
    # A call that does not fit the folder leaves its hall open.
    open_seating(folder, plan, seed)
    if folder in _open_halls:
        _open_halls[folder].close()
    folder.mkdir(parents=True, exist_ok=True)
    has_games = any(newest_record(folder, table) for table in range(plan.tables))
    hall = Hall(plan, folder, seed, address, port)
    print(hall._lobby.reach.notice)
    if has_games:
        # Nothing else would show that a game's code has changed since they were played.
        print(f"The games in {asked} go on. To start again, give another folder for the records.")
    return hall


def _lock(folder: Path, closing: ExitStack) -> None:
    from filelock import FileLock, Timeout

    try:
        closing.enter_context(FileLock(folder / _LOCK_NAME, timeout=0, thread_local=False))
    except Timeout:
        raise OSError(
            f"Another kernel or terminal is hosting {folder}. Close that hall first."
        ) from None


def _listen(address: str, port: int) -> list[socket.socket]:
    from tornado.netutil import bind_sockets

    try:
        return bind_sockets(port, address)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = (
                "Close the hall or the program that has it. "
                "Or give another port, which changes the links: 0 takes a free one."
            )
            raise OSError(f"Port {port} is in use. {advice}") from None
        raise OSError(f"Cannot listen on {brief(address)}: {error.strerror or error}.") from None
