"""The hall on the network: its page, its sockets and their limits, on a thread of their own."""

import asyncio
import json
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import split_host_and_port
from tornado.ioloop import PeriodicCallback
from tornado.iostream import IOStream
from tornado.web import Application, Finish, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..view.export.assets import HEAD_TAGS, script, style
from ..view.presenter.parts import plain
from .lobby import Lobby
from .messages import Message
from .visits import Visit, door_of

MAX_MESSAGE_BYTES = 8192
#: A page may send so many messages at once, and then so many each second.
MAX_BURST, MAX_RATE = 200, 30
#: How many pages may use one link at a time. The join link has as many more as there are seats.
MAX_PAGES_PER_LINK = 8
#: A browser opens a few connections to load a page.
CONNECTIONS_PER_SEAT, SPARE_CONNECTIONS = 4, 100
#: What may wait for a page that has stopped reading.
MAX_UNSENT_BYTES = 8_000_000

#: The page does not connect again after this close code.
_DISMISSED = 4000
_TRY_LATER = 1013
_REFRESH_MS = 500
#: A page cannot see pings, so it learns from empty messages that the connection still works.
_HEARTBEAT_MS = 4000
_PING_SECONDS = _IDLE_SECONDS = 20
_CLOSING_SECONDS = 5
_UNKNOWN_LINK = "This link leads to no seat. Ask your teacher for a new one."
_FULL = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\nToo many connections.\n"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "connect-src ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_PAGE = f"""\
<!doctype html>
<html lang="en">
{HEAD_TAGS}
<link rel="stylesheet" href="/hall.css">
<title>Playtest</title>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="module" src="/hall.js"></script>
</body>
</html>
"""


class Server:
    def __init__(self, lobby: Lobby, sockets: list[socket.socket]) -> None:
        self.lobby = lobby
        self.pages: set[_Page] = set()
        #: Each is called often, on the server's thread.
        self.refreshers: list[Callable[[], None]] = []
        self.seats = sum(c.token is not None for row in lobby.seating.chairs for c in row)
        self._started, self._stopping = Event(), asyncio.Event()
        self._thread = Thread(
            target=lambda: asyncio.run(self._serve(sockets)), name="boardwidgets hall", daemon=True
        )
        self._thread.start()
        self._started.wait()

    def soon(self, call: Callable[..., object], *arguments: object) -> None:
        """Make a call on the server's thread, unless that has ended."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(call, *arguments)

    def close(self) -> None:
        self.soon(self._stopping.set)
        self._thread.join(_CLOSING_SECONDS)

    async def _serve(self, sockets: list[socket.socket]) -> None:
        self._loop = asyncio.get_running_loop()
        self._started.set()
        routes: list[Any] = [
            (r"/([\w-]+)/socket", _Page, {"server": self}),
            (r"/(.*)", _Files, {"server": self}),
        ]
        application = Application(
            routes,
            compress_response=True,
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            websocket_ping_interval=_PING_SECONDS,
            # A log of requests would print tokens.
            log_function=lambda handler: None,
        )
        listener = _Listener(application, SPARE_CONNECTIONS + CONNECTIONS_PER_SEAT * self.seats)
        listener.add_sockets(sockets)
        PeriodicCallback(self._refresh, _REFRESH_MS).start()
        PeriodicCallback(self._beat, _HEARTBEAT_MS).start()
        await self._stopping.wait()
        listener.stop()
        for page in list(self.pages):
            page.close(_TRY_LATER, "The hall is closed.")
        for stream in listener.streams:
            stream.close()
        await listener.close_all_connections()

    def _refresh(self) -> None:
        for refresh in [*self.refreshers, *(page.visit.refresh for page in self.pages)]:
            refresh()

    def _beat(self) -> None:
        for page in self.pages:
            page.send({})


class _Listener(HTTPServer):
    def initialize(self, application: Application, max_streams: int) -> None:  # type: ignore[override]
        super().initialize(
            application,
            max_body_size=MAX_MESSAGE_BYTES,
            idle_connection_timeout=_IDLE_SECONDS,
            body_timeout=_IDLE_SECONDS,
        )
        self.streams: set[IOStream] = set()
        self.max_streams = max_streams
        _allow_open_files(2 * max_streams)

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self.streams = {each for each in self.streams if not each.closed()}
        if len(self.streams) < self.max_streams:
            self.streams.add(stream)
            super().handle_stream(stream, address)
            return
        with suppress(OSError):
            stream.socket.send(_FULL)
        stream.close()


def _allow_open_files(count: int) -> None:
    """A Mac's terminal allows 256, and the sockets must leave some for the records."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        allowed, maximum = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count, maximum))


class _Guarded(RequestHandler):
    def initialize(self, server: Server) -> None:
        self.server = server

    def prepare(self) -> None:
        """Another site's name that was made to point here is refused: DNS rebinding."""
        connection: Any = self.request.connection
        if connection.stream.closed():
            # The page has left already. An error here would print its token in the notebook.
            raise Finish
        own = (
            "localhost",
            self.server.lobby.reach.host.lower(),
            connection.stream.socket.getsockname()[0],
        )
        if split_host_and_port(self.request.host.lower())[0].strip("[]") not in own:
            self.refuse(403, "The hall does not answer to this host name. Use its link as it is.")

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        # A phone shows plain text too small to read.
        raise Finish(f'<meta name="viewport" content="width=device-width"><p>{reason}')


class _Files(_Guarded):
    def get(self, name: str) -> None:
        self.set_header("Content-Security-Policy", _POLICY.format(host=self.request.host))
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-cache")
        if name == "hall.js":
            self.set_header("Content-Type", "text/javascript")
            self.write(script("hall"))
        elif name == "hall.css":
            self.set_header("Content-Type", "text/css")
            self.write(style("hall"))
        # The teacher's page takes its token out of the address bar.
        elif not name or door_of(name, self.server.lobby):
            self.write(_PAGE)
        else:
            self.refuse(404, _UNKNOWN_LINK)


class _Page(_Guarded, WebSocketHandler):
    """A guest. Tornado refuses a socket whose Origin is not its Host."""

    visit: Visit

    def open(self, *path: str, **_: str) -> None:
        server, (self.token,) = self.server, path
        self._allowance, self._heard_at, self._unsent = float(MAX_BURST), time.monotonic(), 0
        door = door_of(self.token, server.lobby)
        if door is None:
            self.close(_DISMISSED, _UNKNOWN_LINK)
            return
        is_join = self.token == server.lobby.seating.join_code
        limit = MAX_PAGES_PER_LINK + is_join * server.seats
        if sum(page.token == self.token for page in server.pages) >= limit:
            self.close(_TRY_LATER, "Too many pages have this link open.")
            return
        self.set_nodelay(True)
        self.visit = door(self)
        server.pages.add(self)
        self.visit.begin()

    def on_message(self, message: str | bytes) -> None:
        if self not in self.server.pages:
            return
        now = time.monotonic()
        self._allowance = min(MAX_BURST, self._allowance + (now - self._heard_at) * MAX_RATE) - 1
        self._heard_at = now
        if self._allowance < 0:
            self._end(_DISMISSED, f"Too many messages: the limit is {MAX_RATE} a second.")
            return
        try:
            data = json.loads(message)
        except (ValueError, RecursionError):
            self.send({"refusal": "That was refused: it is not JSON."})
            return
        self.visit.receive(data)

    def on_close(self) -> None:
        if self in self.server.pages:
            self.server.pages.remove(self)
            self.visit.end()

    def send(self, message: Message) -> None:
        self.server.soon(self._write, json.dumps(message, separators=(",", ":"), default=plain))

    def dismiss(self, reason: str) -> None:
        self.server.soon(self._end, _DISMISSED, reason)

    def _end(self, code: int, reason: str) -> None:
        self.on_close()
        self.close(code, reason)

    def _write(self, text: str) -> None:
        def sent(writing: "asyncio.Future[None]") -> None:
            self._unsent -= len(text)
            # Reading the outcome keeps a lost connection out of the notebook's output.
            _ = writing.cancelled() or writing.exception()

        if self._unsent > MAX_UNSENT_BYTES:
            self._end(_TRY_LATER, "The connection is too slow.")
            return
        self._unsent += len(text)
        with suppress(WebSocketClosedError):
            self.write_message(text).add_done_callback(sent)
