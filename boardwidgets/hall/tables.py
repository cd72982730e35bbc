"""One table. All its work is done on a thread of its own, so a failing game stops only that."""

import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from queue import SimpleQueue
from threading import Thread

from ..bots.base import BotLike, name_of
from ..core import PlayError
from ..matches import Match
from ..matches.table import HUMAN, Table
from ..view.presenter.onlooker import ONLOOKER
from ..view.presenter.parts import plain
from ..view.presenter.words import complaint
from .feeds import Feed
from .games import NotSaved, SavedGame
from .messages import Guest, Message, SeatNews, TableNews
from .notes import Rating
from .seating import Chair, Seating
from .sessions import HostedSession

Job = Callable[[], None]


class HostedTable:
    """Other threads only `post` jobs, `close` it, and read `news`, `error` and the properties."""

    def __init__(self, seating: Seating, number: int) -> None:
        self.number, self._seating = number, seating
        self.error: Exception | None = None
        self._game, self._is_taken_up = SavedGame(seating, number), False
        self._bots = deepcopy(seating.plan.variant_at(number).seats)
        self._chairs = seating.chairs[number]
        self._session: HostedSession | None = None
        #: Each guest's seat, or `ONLOOKER`, and what each was last told of the table.
        self._guests: dict[Guest, int] = {}
        self._told: dict[Guest, Message] = {}
        #: By seat. Onlookers each have their own.
        self._feeds: dict[int | Guest, Feed] = {}
        self._wanting_again: set[int] = set()
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._is_closed = False
        self.news = self._news()
        self.post(self.reseat)
        Thread(target=self._work, name=f"boardwidgets table {number}", daemon=True).start()

    @property
    def backlog(self) -> int:
        return self._jobs.qsize()

    @property
    def seconds_waited(self) -> float:
        return time.monotonic() - self._game.since

    def post(self, job: Job) -> None:
        self._jobs.put(job)

    def close(self) -> None:
        self._is_closed = True
        self._game.close()
        self.post(lambda: None)

    # Jobs.

    def reseat(self) -> None:
        """Follow the seating. The game begins when no seat is free."""
        before, self._chairs = self._chairs, self._seating.chairs[self.number]
        if self._session and self._chairs == before:
            return
        for guest, seat in list(self._guests.items()):
            if seat != ONLOOKER and before[seat].token != self._chairs[seat].token:
                self._dismiss(guest, "Your teacher has freed this seat.")
        for seat, (was, chair) in enumerate(zip(before, self._chairs, strict=True)):
            if was.token != chair.token:
                self._wanting_again.discard(seat)
            # Whoever sits down at a finished game has come for the next one.
            if self._game.is_over and chair.name not in ("", was.name) and not chair.stand_in:
                self._wanting_again.add(seat)
        if not self._is_taken_up:
            self._game.take_up()
            self._is_taken_up = True
        if self._game.match is None and not any(chair.is_free for chair in self._chairs):
            self._game.deal(self._names())
        self._deal_if_wanted()
        self._open_session()

    def enter(self, guest: Guest, seat: int) -> None:
        for other, taken in list(self._guests.items()):
            if taken == seat != ONLOOKER:
                self._dismiss(other, "This seat is now open on another page.")
        self._guests[guest] = seat
        self._show_board(guest)

    def leave(self, guest: Guest) -> None:
        if guest not in self._guests:
            return
        if feed := self._feeds.get(self._feed_key(guest)):
            feed.disconnect()
        if own := self._feeds.pop(guest, None):
            own.presenter.close()
        del self._guests[guest]
        self._told.pop(guest, None)

    def receive(self, guest: Guest, message: Message) -> None:
        if guest not in self._guests:
            return
        seat = self._guests[guest]
        try:
            match message["kind"]:
                case "board" if feed := self._feeds.get(self._feed_key(guest)):
                    feed.receive(message)
                case "rate":
                    name = self._chairs[seat].name
                    self._game.rate(Rating(seat, name, message["rating"], message["comment"]))
                case "again" if self._game.is_over:
                    self._wanting_again.add(seat)
                    if self._deal_if_wanted():
                        self._open_session()
        except ValueError as error:
            guest.send({"refusal": str(error)})
            if isinstance(error, NotSaved):
                raise

    def keep(self, match: Match) -> None:
        self._game.keep(match)
        self.error = None

    # The table's own thread.

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            if self._is_closed:
                return
            try:
                job()
            except Exception as error:
                self.error = error
            failures = (feed.presenter.error for feed in self._feeds.values())
            self.error = self.error or next(filter(_is_fault, failures), None)
            self._tell_guests()

    def _deal_if_wanted(self) -> bool:
        people = {seat for seat, player in enumerate(self._players()) if player == HUMAN}
        is_wanted = bool(self._wanting_again) and people <= self._wanting_again
        if is_wanted:
            self._game.deal(self._names())
            self._wanting_again.clear()
        return is_wanted

    def _open_session(self) -> None:
        """Frames hold the players' names, so each change of seats starts the boards again."""
        match = self._game.match
        if match is None:
            return
        table = Table(self._players(), match.game.players, match.seed)
        match = replace(match, seats=table.seats)
        if not self._game.is_over and (names := tuple(self._names(match))) != match.names:
            match = self._game.rename(match, names)
        if self._session:
            self._session.abandon()
        self._session, self._feeds, self.error = HostedSession(match, table, self), {}, None
        self._session.let_bots_reply(self._session.latest)
        for guest in self._guests:
            self._show_board(guest)

    def _show_board(self, guest: Guest) -> None:
        if self._session:
            key = self._feed_key(guest)
            if key not in self._feeds:
                self._feeds[key] = Feed(self._session, self._guests[guest])
            self._feeds[key].connect(guest)

    def _feed_key(self, guest: Guest) -> int | Guest:
        seat = self._guests[guest]
        return guest if seat == ONLOOKER else seat

    def _dismiss(self, guest: Guest, reason: str) -> None:
        guest.dismiss(reason)
        self.leave(guest)

    def _players(self) -> list[BotLike]:
        return [chair.stand_in or bot for chair, bot in zip(self._chairs, self._bots, strict=True)]

    def _names(self, match: Match | None = None) -> list[str]:
        """A seat that was freed keeps its name in the match, until someone else sits down."""
        return [
            chair.name or (match.names[seat] if match else f"Bot {seat}")
            for seat, chair in enumerate(self._chairs)
        ]

    def _tell_guests(self) -> None:
        self.news = self._news()
        for guest, seat in self._guests.items():
            own = (
                {"rating": each.rating, "comment": each.comment}
                for each in self._game.notes.ratings
                if (each.seat, each.name) == (seat, self._chairs[seat].name)
            )
            you = None if seat == ONLOOKER else {"seat": seat, "rated": next(own, None)}
            message = {"table": self.news, "you": you}
            if self._told.get(guest) != message:
                self._told[guest] = message
                guest.send(message)

    def _news(self) -> TableNews:
        place = self._session.latest if self._session else None
        seats = [self._seat_news(seat, chair) for seat, chair in enumerate(self._chairs)]
        # The boards report a game that cannot give its scores.
        with suppress(Exception):
            for seat, score in enumerate(place.state.scores() if place else ()):
                seats[seat]["score"] = plain(score)
            for seat in place.match.winners() if place else ():
                seats[seat]["wins"] = True
        return {
            "title": type(self._seating.plan.variant_at(self.number).game).__name__,
            "number": self.number,
            "game": self._game.notes.game,
            "seats": seats,
            "step": place.step if place else None,
            "player": None if not place or place.state.is_over else int(place.state.player or 0),
            "error": self._error_in_words(),
        }

    def _seat_news(self, seat: int, chair: Chair) -> SeatNews:
        player = self._players()[seat]
        return {
            "name": chair.name,
            "bot": None if player == HUMAN else name_of(player),
            "for_person": chair.token is not None,
            "connected": seat in self._guests.values(),
            "wants_again": seat in self._wanting_again,
            "score": None,
            "wins": False,
        }

    def _error_in_words(self) -> str:
        """The error's own words may hold the seed, a card or a path."""
        if isinstance(self.error, PlayError):
            return complaint(self.error, ONLOOKER, self._names(self._game.match), "")
        if isinstance(self.error, NotSaved):
            return "The game cannot be saved."
        return f"This table has stopped with {type(self.error).__name__}." if self.error else ""


def _is_fault(error: Exception | None) -> bool:
    """Whether it is more than the refusal of a click."""
    return isinstance(error, PlayError | NotSaved)
