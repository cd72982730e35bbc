"""A table, with its session and its players' boards."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import count
from queue import SimpleQueue
from threading import Thread, Timer
from typing import TYPE_CHECKING, Any

from ...board.frames import ONLOOKER, error_in_words, json_number
from ...board.presenter import PREVIEWS, Coach, Presenter, all_but
from ...board.session import Cursor, Session
from ...bots.simple import BotLike, name_of
from ...core import PlayError, State
from ...matches import Match
from ...matches.referee import HUMAN, Referee, game_error
from .saving import NotSaved, Rating, SavedGame

if TYPE_CHECKING:
    from .pages import GameResult, Message, SeatNews, TableNews, TablePage
    from .seating import Seating

# A presenter at the end of a socket.

_board_ids = count()


class SeatCoach(Coach):
    """Shows one seat's view, and allows only a move at the end of the game so far."""

    withheld = all_but("move", PREVIEWS)
    keeps_step = True

    def __init__(self, seat: int) -> None:
        self.seat = seat

    def offers_moves(self, place: Cursor) -> bool:
        return place.is_end


class RemoteBoard:
    """One viewer's board. It outlives a connection, so a phone that wakes needs no new drawings."""

    def __init__(self, session: Session, viewer: int) -> None:
        self.presenter = Presenter(session, coach=SeatCoach(viewer), streamed=True)
        self.presenter.on_change = self._send_changes
        self._page: TablePage | None = None
        #: Which board the page was last given, and the number of its last message about it.
        self._board = self._number = 0

    def connect(self, page: TablePage, game: int) -> None:
        """Send the whole board, at the end of the game so far."""
        presenter, self._page = self.presenter, None
        presenter.receive({"step": presenter.session.latest.step, "selection": None})
        self._page, self._board, self._number = page, next(_board_ids), 0
        frames = {"_frames": presenter.frames.packed(), "_recent": presenter.frames.unsent()}
        page.send({"board": {"id": self._board, "game": game, "values": presenter.values | frames}})

    def disconnect(self) -> None:
        self._page = None

    def receive(self, message: Message) -> None:
        # A click on an earlier board would name its position by other indexes.
        if message["board"] == self._board:
            self._number = message["number"]
            self.presenter.receive(message["changes"])

    def _send_changes(self, changes: dict[str, Any]) -> None:
        if self._page is None:
            return
        # The page drops inputs that answer an old message, so every update holds them all.
        inputs = self.presenter.inputs
        update = {
            "number": self._number,
            "inputs": inputs,
            "changes": {name: value for name, value in changes.items() if name not in inputs},
            "batch": self.presenter.frames.unsent(),
            "last": self.presenter.session.latest.step,
        }
        self._page.send({"update": update})


# A session in which a move counts once it is saved, and no bot holds the others up.


class HostedSession(Session):
    """Only the table's thread calls it. A bot thinks on another, so it can be left behind."""

    referee: Referee

    def __init__(self, match: Match, referee: Referee, hosted: HostedTable) -> None:
        super().__init__(Cursor(match, len(match.moves)), referee)
        self._hosted, self._is_abandoned = hosted, False

    def abandon(self) -> None:
        """Ignore the bot that is thinking."""
        self._is_abandoned = True

    def play(self, place: Cursor, move: Any, *, replies: bool = True) -> None:
        # The game's own words, in an error or a refusal, might speak of a rival's cards.
        try:
            is_legal = move in map(str, place.state.legal_moves())
        except Exception as error:
            raise game_error(error, place.state.player, place.step, place.match.seed) from error
        if not is_legal:
            raise ValueError("That is not a legal move.")
        super().play(place, move, replies=replies)

    def go(self, place: Cursor) -> None:
        if place.node is not self.latest.node:
            self._hosted.save_move(place.match)
        # Nobody may undo.
        self.past.clear()
        super().go(place)

    def let_bots_reply(self, place: Cursor) -> None:
        self.is_thinking = self.awaits_bot(place)
        try:
            self.go(place)
        except Exception:
            self.is_thinking = False
            raise
        if self.is_thinking:
            Thread(target=self._think, args=[place], name="boardwidgets bot", daemon=True).start()

    def _think(self, place: Cursor) -> None:
        try:
            move, state = next(self.referee.run(place.state, place.step))
        except Exception as error:
            self._hosted.post(partial(self._stop, error))
        else:
            self._hosted.post(partial(self._reply, move, state))

    def _reply(self, move: Any, state: State) -> None:
        if not self._is_abandoned:
            self.let_bots_reply(self.latest.after(move, state))

    def _stop(self, error: Exception) -> None:
        if not self._is_abandoned:
            self.is_thinking = False
            self.go(self.latest)
            raise error


# One table. All its work is done on a thread of its own, so a failing game stops only that.

#: How soon a deal or a bot's move that could not be saved is tried again.
RETRY_SECONDS = 1.0

Job = Callable[[], None]


class HostedTable:
    """Other threads only `post` jobs, `close` it, and read `news`, `error` and the properties."""

    def __init__(self, seating: Seating, number: int) -> None:
        self.number, self._seating = number, seating
        self.error: Exception | None = None
        self._game = SavedGame(seating, number)
        self._bots = deepcopy(seating.plan.variant_at(number).seats)
        self._seats = seating.saved.seats[number]
        self._session: HostedSession | None = None
        #: Whether the session is of other seats, or of another game.
        self._is_stale = True
        self._pages: list[TablePage] = []
        #: By seat. Onlookers each have their own.
        self._boards: dict[int | TablePage, RemoteBoard] = {}
        self._wanting_again: set[int] = set()
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self.news = self._news()
        self.post(self.reseat)
        Thread(target=self._work, name=f"boardwidgets table {number}", daemon=True).start()

    @property
    def backlog(self) -> int:
        return self._jobs.qsize()

    @property
    def seconds_waited(self) -> float:
        return time.monotonic() - self._game.since

    @property
    def results(self) -> list[GameResult]:
        return list(self._game.results.values())

    def post(self, job: Job) -> None:
        self._jobs.put(job)

    def close(self) -> None:
        """Wait for a write that is under way, and wake the thread so that it ends."""
        with self._game.writing:
            self.post(lambda: None)

    # Jobs.

    def reseat(self) -> None:
        """Follow the seating, and deal if all are ready. After a failure it can be done again."""
        game, before = self._game, self._seats
        self._seats = self._seating.saved.seats[self.number]
        for page in list(self._pages):
            if page.seat != ONLOOKER and page.token != self._seats[page.seat].token:
                self._dismiss(page, "Your teacher has freed this seat.")
        for seat, (was, now) in enumerate(zip(before, self._seats, strict=True)):
            self._is_stale |= was != now
            if was.token != now.token:
                self._wanting_again.discard(seat)
            if was != now and seat == self.news["player"]:
                game.start_clock()
        if game.match is None:
            game.resume()
        if self._is_ready_to_deal():
            game.deal(self._names())
            self._wanting_again.clear()
            self._is_stale = True
        if game.match and self._is_stale:
            self._open_session(game.match)

    def enter(self, page: TablePage) -> None:
        for other in list(self._pages):
            if other.seat == page.seat != ONLOOKER:
                self._dismiss(other, "This seat is now open on another page.")
        self._pages.append(page)
        self._show_board(page)

    def leave(self, page: TablePage) -> None:
        if page not in self._pages:
            return
        self._pages.remove(page)
        if board := self._boards.get(page.seat):
            board.disconnect()
        if own := self._boards.pop(page, None):
            own.presenter.close()

    def receive(self, page: TablePage, message: Message) -> None:
        if page not in self._pages:
            return
        match message["kind"]:
            case "board" if board := self._boards.get(page.seat) or self._boards.get(page):
                board.receive(message)
            case "rate":
                self._rate(page, message)
            # A message may have waited for the connection until the next game began.
            case "again" if message["game"] == self._game.notes.game and self._game.is_over:
                self._wanting_again.add(page.seat)
                self.post(self.reseat)

    def save_move(self, match: Match) -> None:
        self._game.save_move(match)
        self.error = None

    # The table's own thread.

    def _work(self) -> None:
        while True:
            job = self._jobs.get()
            if self._seating.is_closed:
                return
            try:
                job()
            except Exception as error:
                self.error = error
                if isinstance(error, NotSaved | OSError):
                    retry = Timer(RETRY_SECONDS, self.post, [job])
                    retry.daemon = True
                    retry.start()
            failures = (board.presenter.error for board in self._boards.values())
            self.error = self.error or next(filter(_is_fault, failures), None)
            self._tell_pages()

    def _rate(self, page: TablePage, message: Message) -> None:
        """The page sends a rating again until it is answered."""
        name = self._seats[page.seat].name
        rating = Rating(page.seat, name, message["rating"], message["comment"])
        try:
            self._game.rate(message["game"], rating)
        except NotSaved as error:
            self.error = error
            page.send({"refusal": str(error)})
        except ValueError as error:
            page.send({"answered": message["id"], "refusal": str(error)})
        else:
            self.error = None if isinstance(self.error, NotSaved) else self.error
            page.send({"answered": message["id"]})

    def _is_ready_to_deal(self) -> bool:
        if self._game.match is None:
            return not any(seat.is_free for seat in self._seats)
        people = [seat for seat, player in enumerate(self._players()) if player == HUMAN]
        wanting = {seat for seat in range(len(self._seats)) if self._wants_again(seat)}
        return bool(wanting) and wanting.issuperset(people)

    def _has_played(self, seat: int) -> bool:
        """False if the game is over, and the seat has been freed or has changed hands since."""
        match, name = self._game.match, self._seats[seat].name or f"Bot {seat}"
        return not (match and self._game.is_over) or match.names[seat] == name

    def _wants_again(self, seat: int) -> bool:
        """Whoever sits down at a finished game has come for the next one."""
        _, name, stand_in = self._seats[seat]
        is_new = bool(name) and not stand_in and not self._has_played(seat)
        return is_new or seat in self._wanting_again

    def _open_session(self, match: Match) -> None:
        """Frames hold the players' names, so each change of seats starts the boards again."""
        referee = Referee(self._players(), match.game.players, match.seed)
        match = replace(match, seats=referee.seats)
        if not self._game.is_over and (names := tuple(self._names(match))) != match.names:
            match = self._game.rename(match, names)
        if self._session:
            self._session.abandon()
        self._session, self._boards = HostedSession(match, referee, self), {}
        self._is_stale, self.error = False, None
        self._session.let_bots_reply(self._session.latest)
        for page in self._pages:
            self._show_board(page)

    def _show_board(self, page: TablePage) -> None:
        if self._session and not self._is_stale:
            key = page if page.seat == ONLOOKER else page.seat
            if key not in self._boards:
                self._boards[key] = RemoteBoard(self._session, page.seat)
            self._boards[key].connect(page, self._game.notes.game)

    def _dismiss(self, page: TablePage, reason: str) -> None:
        page.connection.dismiss(reason)
        self.leave(page)

    def _players(self) -> list[BotLike]:
        return [seat.stand_in or bot for seat, bot in zip(self._seats, self._bots, strict=True)]

    def _names(self, match: Match | None = None) -> list[str]:
        """A seat that was freed keeps its name in the match, until someone else plays there."""
        return [
            seat.name or (match.names[at] if match and seat.is_free else f"Bot {at}")
            for at, seat in enumerate(self._seats)
        ]

    def _tell_pages(self) -> None:
        self.news = self._news()
        for page in self._pages:
            own = (
                {"rating": each.rating, "comment": each.comment}
                for each in self._game.notes.ratings
                if (each.seat, each.name) == (page.seat, self._seats[page.seat].name)
            )
            you = None if page.seat == ONLOOKER else {"seat": page.seat, "rated": next(own, None)}
            page.tell({"table": self.news, "you": you})

    def _news(self) -> TableNews:
        place = self._session.latest if self._session else None
        seats = [self._seat_news(seat) for seat in range(len(self._seats))]
        # The boards report a game that cannot give its scores.
        with suppress(Exception):
            scores, winners = (place.state.scores(), place.match.winners()) if place else ((), ())
            for seat, score in enumerate(scores):
                if seats[seat]["has_played"]:
                    seats[seat]["score"], seats[seat]["wins"] = json_number(score), seat in winners
        return {
            "title": self._seating.plan.variant_at(self.number).title,
            "number": self.number,
            "game": self._game.notes.game,
            "seats": seats,
            "step": place.step if place else None,
            "player": None if not place or place.state.is_over else int(place.state.player or 0),
            "error": self._error_in_words(),
        }

    def _seat_news(self, seat: int) -> SeatNews:
        player = self._players()[seat]
        return {
            "name": self._seats[seat].name,
            "bot": None if player == HUMAN else name_of(player),
            "for_person": self._seats[seat].token is not None,
            "connected": any(page.seat == seat for page in self._pages),
            "has_played": self._has_played(seat),
            "wants_again": self._wants_again(seat),
            "score": None,
            "wins": False,
        }

    def _error_in_words(self) -> str:
        """The error's own words may hold the seed, a card or a path."""
        if isinstance(self.error, PlayError):
            return error_in_words(self.error, ONLOOKER, self._names(self._game.match), "")
        if isinstance(self.error, NotSaved):
            return "The game cannot be saved."
        return f"This table has stopped with {type(self.error).__name__}." if self.error else ""


def _is_fault(error: Exception | None) -> bool:
    """Whether it is more than the refusal of a click."""
    return isinstance(error, PlayError | NotSaved)
