"""A presenter at the end of a socket."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Any

from ..view.presenter.coach import PREVIEWS, Coach, all_but
from ..view.presenter.presenter import Presenter
from ..view.protocol import INPUTS
from ..view.session.opening import Opening
from ..view.session.session import Place, Session

if TYPE_CHECKING:
    from .messages import Message
    from .visits import TablePage

_board_ids = count()


class SeatCoach(Coach):
    """Shows one seat's view, and allows only a move at the end of the game so far."""

    withheld = all_but("move", PREVIEWS)
    keeps_step = True

    def __init__(self, seat: int) -> None:
        self.seat = seat

    def offers_moves(self, place: Place) -> bool:
        return place.is_end


class RemoteBoard:
    """One viewer's board. It outlives a connection, so a phone that wakes needs no new drawings."""

    def __init__(self, session: Session, viewer: int) -> None:
        self.presenter = Presenter(Opening(session), coach=SeatCoach(viewer), streamed=True)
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
        values = self.presenter.values
        # The page drops inputs that answer an old message, so every update holds them all.
        inputs = {name: values[name] for name in INPUTS if name in values}
        update = {
            "number": self._number,
            "inputs": inputs,
            "changes": {name: value for name, value in changes.items() if name not in inputs},
            "batch": self.presenter.frames.unsent(),
            "last": self.presenter.session.latest.step,
        }
        self._page.send({"update": update})
