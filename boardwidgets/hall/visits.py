"""Where each link leads, and what a page may ask for there."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import segno

from ..view.presenter.onlooker import ONLOOKER
from .lobby import Seating
from .messages import JOINING, PLAYING, TEACHING, WATCHING, Connection, Kinds, Message, read_message
from .seating import Seat, new_token

#: How many messages may wait for a table whose game hangs.
MAX_BACKLOG = 1000


class Page:
    """One open page. No game's code runs in these methods."""

    kinds: Kinds

    def __init__(self, seating: Seating, connection: Connection, browser: str = "") -> None:
        #: `browser` is the page's cookie, if it has one.
        self.seating, self.connection, self.browser = seating, connection, browser
        self.send = connection.send
        self.last_news: Message = {}

    def begin(self) -> None:
        self.refresh()

    def end(self) -> None:
        """The connection has closed."""

    def refresh(self) -> None:
        """Tell the page what has changed in the hall. This is called often."""

    def tell(self, news: Message) -> None:
        if news != self.last_news:
            self.last_news = news
            self.send(news)

    def receive(self, data: Any) -> None:
        try:
            self.act(read_message(data, self.kinds))
        except ValueError as error:
            self.send({"refusal": str(error)})
        except OSError as error:
            self.send({"refusal": f"That could not be saved: {error.strerror}."})

    def act(self, message: Message) -> None:
        raise NotImplementedError


class JoinPage(Page):
    """By the code on the projector. It waits there until it is sent the token of its seat."""

    kinds = JOINING

    def begin(self) -> None:
        self.browser = self.browser or new_token()
        self.seating.at_door.append(self.browser)
        self.refresh()

    def end(self) -> None:
        self.seating.at_door.remove(self.browser)

    def refresh(self) -> None:
        seating = self.seating
        if self.browser in seating.saved.waiting:
            # If the seat cannot be saved, the next refresh tries again.
            with suppress(OSError, ValueError):
                seating.seat_those_waiting()
        if token := seating.token_of(self.browser):
            self.tell({"token": token})
            return
        waiting = seating.saved.waiting
        door = {
            "title": seating.plan.title,
            "free": sum(seat.is_free for row in seating.saved.seats for seat in row),
            "name": waiting.get(self.browser, ""),
            "place": list(waiting).index(self.browser) + 1 if self.browser in waiting else None,
        }
        self.tell({"door": door})

    def act(self, message: Message) -> None:
        self.seating.join(self.browser, message["name"])
        self.last_news = {}
        self.refresh()


class TablePage(Page):
    """In a seat, or beside the table as `ONLOOKER`."""

    def __init__(self, *arguments: Any, table: int, seat: int, token: str) -> None:
        super().__init__(*arguments)
        self.kinds = WATCHING if seat == ONLOOKER else PLAYING
        self._table, self.seat, self.token = self.seating.tables[table], seat, token

    def begin(self) -> None:
        self._table.post(partial(self._table.enter, self))
        # A browser that was given the link of a taken seat must not join for a second one.
        if self.seat != ONLOOKER and (name := self._own_seat().name):
            with suppress(OSError, ValueError):
                self.seating.sit(self._table.number, self.seat, name, self.browser)

    def end(self) -> None:
        self._table.post(partial(self._table.leave, self))

    def act(self, message: Message) -> None:
        table, kind = self._table, message["kind"]
        if self.seat != ONLOOKER and self.token != self._own_seat().token:
            raise ValueError("This seat is no longer yours.")
        if table.backlog > MAX_BACKLOG:
            raise ValueError("This table does not answer. Tell your teacher.")
        if kind == "name":
            self.seating.sit(table.number, self.seat, message["name"], self.browser)
        elif kind in ("back", "again"):
            # Or the bot that stood in would play the next game too.
            self.seating.give_to_bot(table.number, self.seat, None)
        if kind not in ("name", "back"):
            table.post(partial(table.receive, self, message))

    def _own_seat(self) -> Seat:
        return self.seating.saved.seats[self._table.number][self.seat]


class DeskPage(Page):
    """The teacher's. It may be on a projector, so it holds a seat's link only on request."""

    kinds = TEACHING
    _shown: Message | None = None

    def refresh(self) -> None:
        seating, has_variants = self.seating, len(self.seating.plan.variants) > 1
        tables = [
            {
                **table.news,
                "variant": seating.plan.variant_at(table.number).name if has_variants else "",
                "minutes": int(table.seconds_waited // 60),
                "watch": seating.address.link(seating.saved.watch_tokens[table.number]),
            }
            for table in seating.tables
        ]
        waiting = [
            {"name": name, "connected": browser in seating.at_door}
            for browser, name in seating.saved.waiting.items()
        ]
        desk = {
            "title": seating.plan.title,
            "notice": seating.address.notice,
            "join": self._invitation(seating.address.link(seating.saved.join_code)),
            "tables": tables,
            "waiting": waiting,
            "closed": seating.is_closed,
            "shown": self._shown,
        }
        self.tell({"desk": desk})

    def act(self, message: Message) -> None:
        seating, self._shown = self.seating, None
        if message["kind"] == "add":
            seating.add_table()
        elif message["kind"] != "hide":
            table, seat = seating.check_seat(message["table"], message["seat"])
            match message["kind"]:
                case "link" if link := seating.link(table, seat):
                    self._shown = {"table": table, "seat": seat, **self._invitation(link)}
                case "bot":
                    seating.give_to_bot(table, seat, "greedy")
                case "back":
                    seating.give_to_bot(table, seat, None)
                case "free":
                    seating.free(table, seat)
        self.refresh()

    def _invitation(self, link: str) -> Message:
        return {"link": link, "code": None if self.seating.address.is_loopback else _qr_code(link)}


@lru_cache(maxsize=16)
def _qr_code(link: str) -> str:
    return segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)


def token_in(path: str, seating: Seating) -> str:
    """The token that was meant by a link, as people type it or copy it from a sentence."""
    code = re.sub(r"[\W_]", "", path).lower()
    return code if code == seating.saved.join_code else re.sub(r"[^\w-]", "", path)


def page_for(token: str, seating: Seating) -> Callable[[Connection, str], Page] | None:
    """What makes the page that a token allows, from its connection and its cookie."""
    with seating.lock:
        saved = seating.saved
    if token == saved.join_code:
        return partial(JoinPage, seating)
    if token == saved.desk_token:
        return partial(DeskPage, seating)
    for table, row in enumerate(saved.seats):
        seats = {seat.token: at for at, seat in enumerate(row)}
        seats[saved.watch_tokens[table]] = ONLOOKER
        if token in seats:
            return partial(TablePage, seating, table=table, seat=seats[token], token=token)
    return None
