"""The pages that a hall's links lead to, and the messages that they send and get."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from threading import RLock
from typing import TYPE_CHECKING, Any, Protocol, TypedDict

import anywidget
import segno
import traitlets

from ...board.export import script, style
from ...board.frames import ONLOOKER
from ...core import schema
from ...core.schema import checked, fields, optional, text, whole
from . import saving
from .seating import new_token

if TYPE_CHECKING:
    from ...board.protocol import HelpSection, Picture
    from .seating import Seat, Seating

# What a hall and a page send each other. js/src/hall/news.ts is written from these types.

MAX_NAME_LENGTH = 24
MAX_COMMENT_LENGTH = 1000
MAX_RATING = saving.MAX_RATING

_CONTROL_CATEGORIES = ("Cc", "Cs")
#: Letters, numbers, punctuation and symbols.
_VISIBLE_CATEGORIES = "LNPS"
_DIRECTION_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

Message = dict[str, Any]


class Connection(Protocol):
    """The way to one open page. Any thread may call these."""

    def send(self, message: Message) -> None: ...

    def dismiss(self, reason: str) -> None:
        """End the connection, so that the page shows the reason and does not try again."""


class SeatNews(TypedDict):
    #: Empty while the seat is free.
    name: str
    #: The bot that plays here now, and whether the seat is meant for a person.
    bot: str | None
    for_person: bool
    connected: bool
    #: False if the game is over, and the seat has been freed or has changed hands since.
    has_played: bool
    wants_again: bool
    score: float | None
    wins: bool


class TableNews(TypedDict):
    """What anyone may know of a table."""

    title: str
    number: int
    game: int
    seats: list[SeatNews]
    #: `None` until the game begins.
    step: int | None
    player: int | None
    error: str


class GameResult(TypedDict):
    game: int
    names: list[str]
    scores: list[float]
    winners: list[int]
    #: Without their authors, since the desk may be on a projector.
    ratings: list[int]
    comments: list[str]


class TableAtDesk(TableNews):
    #: Of the games that are over.
    results: list[GameResult]
    variant: str
    #: How long the seat to move has taken so far.
    minutes: int
    watch: str


class Guide(TypedDict):
    picture: Picture | None
    rules: list[HelpSection]


class JoinNews(TypedDict):
    title: str
    free: int
    #: The name with which this browser waits for a seat, and its place in the queue from 1.
    name: str
    place: int | None


class Invitation(TypedDict):
    link: str
    #: The address of its QR code's picture, unless only this computer can follow the link.
    code: str | None


class SeatInvitation(Invitation):
    table: int
    seat: int


class Waiting(TypedDict):
    name: str
    connected: bool


class DeskNews(TypedDict):
    title: str
    notice: str
    join: Invitation
    tables: list[TableAtDesk]
    waiting: list[Waiting]
    closed: bool
    #: The seat whose link the teacher has asked for.
    shown: SeatInvitation | None


def _line(max_length: int) -> schema.Reader[str]:
    """Text on one line, with nothing in it that could disturb the words around it."""

    def is_kept(letter: str) -> bool:
        is_control = unicodedata.category(letter) in _CONTROL_CATEGORIES
        return not is_control and unicodedata.bidirectional(letter) not in _DIRECTION_OVERRIDES

    def cleaned(data: Any) -> str:
        words = unicodedata.normalize("NFC", text(data)).split()
        return "".join(filter(is_kept, " ".join(words))).strip()

    return checked(cleaned, lambda line: len(line) <= max_length, f"at most {max_length} letters")


def _is_visible(name: str) -> bool:
    return any(unicodedata.category(letter)[0] in _VISIBLE_CATEGORIES for letter in name)


_INPUTS: dict[str, schema.Reader[Any]] = {
    "step": whole(0),
    "_line": whole(0, 0),
    "overlay": text,
    "selection": optional(text),
    "viewer": optional(whole()),
    "_request": optional(fields(dict.fromkeys(("id", "at", "kind", "text"), text))),
}


def _changes(data: Any) -> Message:
    given = schema.any_object(data)
    return fields({name: reader for name, reader in _INPUTS.items() if name in given})(given)


#: The fields of each kind of message that a page may send.
Kinds = Mapping[str, Mapping[str, schema.Reader[Any]]]

_NAME = checked(_line(MAX_NAME_LENGTH), _is_visible, "at least one letter")

JOINING: Kinds = {"name": {"name": _NAME}}
WATCHING: Kinds = {"board": {"board": whole(), "number": whole(), "changes": _changes}}
PLAYING: Kinds = {
    **JOINING,
    **WATCHING,
    "rate": {
        "id": text,
        "game": whole(0),
        "rating": optional(whole(1, MAX_RATING)),
        "comment": _line(MAX_COMMENT_LENGTH),
    },
    "again": {"game": whole(0)},
    "back": {},
}
TEACHING: Kinds = {
    **{kind: {"table": whole(0), "seat": whole(0)} for kind in ("link", "bot", "back", "free")},
    "hide": {},
    "add": {},
}


def read_message(data: Any, kinds: Kinds) -> Message:
    """The message, if it is of one of these kinds. Raises `ValueError` if not."""
    kind = checked(text, kinds.__contains__, f"one of {', '.join(kinds)}")
    try:
        known = fields({"kind": kind}, ignore_others=True)(data)["kind"]
        return fields({"kind": text, **kinds[known]})(data)
    except schema.Invalid as fault:
        raise ValueError(f"That was refused: {fault}.") from None


# Where each link leads, and what a page may ask for there.

#: How many messages may wait for a table whose game hangs.
_MAX_BACKLOG = 1000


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
        self.send({"guide": self.seating.guide})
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
        door: JoinNews = {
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
        if self._table.news["step"] is None:
            self.send({"guide": self.seating.guide})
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
        if table.backlog > _MAX_BACKLOG:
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
    _shown: SeatInvitation | None = None

    def refresh(self) -> None:
        seating, has_variants = self.seating, len(self.seating.plan.variants) > 1
        tables: list[TableAtDesk] = [
            {
                **table.news,
                "variant": seating.plan.variant_at(table.number).name if has_variants else "",
                "results": table.results,
                "minutes": int(table.seconds_waited // 60),
                "watch": seating.address.link(seating.saved.watch_tokens[table.number]),
            }
            for table in seating.tables
        ]
        waiting: list[Waiting] = [
            {"name": name, "connected": browser in seating.at_door}
            for browser, name in seating.saved.waiting.items()
        ]
        desk: DeskNews = {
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

    def _invitation(self, link: str) -> Invitation:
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


# The teacher's desk in a notebook. It is the page that a terminal's user opens, as a widget.


class Desk(anywidget.AnyWidget):
    """The news holds links, so it travels in messages. A trait would be saved with the notebook."""

    _esm = script("desk")
    _css = style("desk")

    #: The page's last message. It has an id, so that no two are equal. A new view sends no message.
    _request = traitlets.Dict().tag(sync=True, echo_update=False)

    def __init__(self, seating: Seating) -> None:
        super().__init__()
        # The server's thread brings the news, and the kernel's brings the clicks.
        self._lock = RLock()
        self._page = DeskPage(seating, self)

    def refresh(self, *, even_if_told: bool = False) -> None:
        with self._lock:
            if even_if_told:
                self._page.last_news = {}
            self._page.refresh()

    def dismiss(self, reason: str) -> None:
        self.send({"refusal": reason})

    @traitlets.observe("_request")
    def _tell_hall(self, change: traitlets.Bunch) -> None:
        with self._lock:
            if change.new.get("message"):
                self._page.receive(change.new["message"])
            else:
                self.refresh(even_if_told=True)
