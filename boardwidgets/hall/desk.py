"""The teacher's desk in a notebook. It is the page that a terminal's user opens, as a widget."""

from threading import RLock

import anywidget
import traitlets

from ..view.export.assets import script, style
from .lobby import Lobby
from .messages import Message
from .visits import Teaching


class Desk(anywidget.AnyWidget):
    _esm = script("desk")
    _css = style("desk")

    #: The last message of the hall, and of the page. That has an id, so that no two are equal.
    _news = traitlets.Dict().tag(sync=True)
    _request = traitlets.Dict().tag(sync=True, echo_update=False)

    def __init__(self, lobby: Lobby) -> None:
        # The server's thread brings the news, and the kernel's brings the clicks.
        self._lock = RLock()
        self._visit = Teaching(lobby, _Notebook(self))
        self.refresh()
        super().__init__()

    def refresh(self) -> None:
        with self._lock:
            self._visit.refresh()

    @traitlets.observe("_request")
    def _tell_hall(self, change: traitlets.Bunch) -> None:
        with self._lock:
            self._visit.receive(change.new.get("message"))


class _Notebook:
    """The desk as a guest. A widget has a `send` of its own."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def send(self, message: Message) -> None:
        # A view that is made later needs the overview, so a refusal does not replace it.
        self._desk._news = message if "desk" in message else self._desk._news | message

    def dismiss(self, reason: str) -> None:
        self.send({"refusal": reason})
