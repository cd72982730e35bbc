"""Where each token leads, and what a page may ask for there."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..view.presenter.onlooker import ONLOOKER
from . import messages
from .lobby import Lobby
from .messages import Guest, Message

#: How many messages may wait for a table whose game hangs.
MAX_BACKLOG = 1000


class Visit:
    """One page's stay in the hall. No game's code runs in these methods."""

    kinds: messages.Kinds

    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        self.lobby, self.guest = lobby, guest
        self._last_news: Message = {}

    def begin(self) -> None:
        self.refresh()

    def end(self) -> None:
        """The connection has closed."""

    def refresh(self) -> None:
        """Tell the page what has changed in the hall. This is called often."""
        if (news := self.news()) != self._last_news:
            self._last_news = news
            self.guest.send(news)

    def news(self) -> Message:
        return {}

    def receive(self, data: Any) -> None:
        try:
            self.act(messages.read(data, self.kinds))
        except ValueError as error:
            self.guest.send({"refusal": str(error)})
        except OSError as error:
            self.guest.send({"refusal": f"That could not be saved: {error.strerror}."})

    def act(self, message: Message) -> None:
        raise NotImplementedError


class Joining(Visit):
    """By the code on the projector. A page gets one seat."""

    kinds = messages.JOINING
    _token: str | None = None

    def news(self) -> Message:
        free = sum(chair.is_free for chairs in self.lobby.seating.chairs for chair in chairs)
        return {"door": {"title": self.lobby.seating.plan.title, "free": free}}

    def act(self, message: Message) -> None:
        self._token = self._token or self.lobby.join(message["name"])
        self.guest.send({"token": self._token})


class Sitting(Visit):
    """In a seat, or beside the table as `ONLOOKER`."""

    def __init__(self, lobby: Lobby, guest: Guest, table: int, seat: int) -> None:
        super().__init__(lobby, guest)
        self.kinds = messages.WATCHING if seat == ONLOOKER else messages.PLAYING
        self._table, self._seat = lobby.tables[table], seat
        self._link = self._seats_link()

    def begin(self) -> None:
        self._table.post(partial(self._table.enter, self.guest, self._seat))

    def end(self) -> None:
        self._table.post(partial(self._table.leave, self.guest))

    def act(self, message: Message) -> None:
        table = self._table
        if self._link != self._seats_link():
            raise ValueError("This seat is no longer yours.")
        if table.backlog > MAX_BACKLOG:
            raise ValueError("This table does not answer. Tell your teacher.")
        match message["kind"]:
            case "name":
                self.lobby.sit(table.number, self._seat, message["name"])
            case "back":
                self.lobby.give_to_bot(table.number, self._seat, None)
            case kind:
                if kind == "again":
                    # Or the bot that stood in would play the next game too.
                    self.lobby.give_to_bot(table.number, self._seat, None)
                table.post(partial(table.receive, self.guest, message))

    def _seats_link(self) -> str | None:
        return None if self._seat == ONLOOKER else self.lobby.link(self._table.number, self._seat)


class Teaching(Visit):
    """At the teacher's desk. It holds a seat's link only while the teacher asks to see it."""

    kinds = messages.TEACHING
    _shown: Message | None = None

    def news(self) -> Message:
        return {"desk": {**self.lobby.overview(), "shown": self._shown}}

    def act(self, message: Message) -> None:
        lobby, self._shown = self.lobby, None
        if message["kind"] != "hide":
            table, seat = lobby.check_seat(message["table"], message["seat"])
            match message["kind"]:
                case "link" if link := lobby.link(table, seat):
                    self._shown = {"table": table, "seat": seat, **lobby.invitation(link)}
                case "bot":
                    lobby.give_to_bot(table, seat, "greedy")
                case "back":
                    lobby.give_to_bot(table, seat, None)
                case "free":
                    lobby.free(table, seat)
        self.refresh()


def door_of(token: str, lobby: Lobby) -> Callable[[Guest], Visit] | None:
    """What makes the visit that a token allows."""
    seating = lobby.seating
    if token == seating.join_code:
        return partial(Joining, lobby)
    if token == seating.desk_token:
        return partial(Teaching, lobby)
    for table, chairs in enumerate(seating.chairs):
        seats = {chair.token: seat for seat, chair in enumerate(chairs)}
        seats[seating.watch_tokens[table]] = ONLOOKER
        if token in seats:
            return partial(Sitting, lobby, table=table, seat=seats[token])
    return None
