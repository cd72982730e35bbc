"""The teacher's desk in a notebook. It is the page that a terminal's user opens, as a widget."""

from threading import RLock

import anywidget
import traitlets

from ..view.export.assets import script, style
from .lobby import Seating
from .visits import DeskPage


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
