"""The hall on the network."""

import asyncio
import errno
import json
import re
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from threading import Event, Thread
from typing import Any, NamedTuple

import psutil
from tornado.httpserver import HTTPServer
from tornado.httputil import split_host_and_port
from tornado.ioloop import PeriodicCallback
from tornado.iostream import IOStream
from tornado.log import app_log
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ...board.export import HEAD_TAGS, script, style
from ...board.frames import json_number
from ...core import brief
from .pages import Desk, Message, Page, page_for, token_in
from .seating import Seating, new_token

# Where a hall listens, and who can reach it there.

# Phones are not on the adapters of containers, virtual machines and VPNs.
_VIRTUAL = re.compile(
    r"^(br-|bridge|veth|virbr|vbox|tun|utun|tap|wg|zt|ppp)|docker|virtual|vmnet|vmware|host-only"
    r"|vpn|tailscale|zerotier|hamachi|wireguard|nordlynx|warp|bluetooth|loopback",
    re.IGNORECASE,
)
#: Windows may give VirtualBox's adapter a name like any other, such as "Ethernet 2".
_VIRTUALBOX_ADDRESS = "192.168.56.1"
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless", re.IGNORECASE)
#: Browsers refuse these ports, which belong to other services. The Fetch standard lists them.
_BLOCKED_PORTS = {
    *(1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95),
    *(101, 102, 103, 104, 109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179),
    *(389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587),
    *(601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061),
    *(6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080),
}


class Address(NamedTuple):
    #: What stands in the links.
    host: str
    port: int
    is_loopback: bool
    #: This computer's other addresses, if the hall listens on them too.
    others: tuple[str, ...] = ()

    def link(self, token: str) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}/{token}"

    @property
    def notice(self) -> str:
        if self.is_loopback:
            return (
                "Only this computer can reach the tables. To open them to the room, pass "
                'address="0.0.0.0", or --address 0.0.0.0 in a terminal.'
            )
        advice = f" If phones cannot, give another address: {', '.join(self.others)}."
        return (
            f"Anyone on this network can reach {self.link('')}, and needs a link to get in."
            f"{advice if self.others else ''} The connection is not encrypted."
        )


def listen(address: str, port: int) -> list[socket.socket]:
    """Sockets on a port that browsers will open. 0 takes a free one."""
    if port in _BLOCKED_PORTS:
        raise ValueError(f"Browsers refuse port {port}. Give another port: 0 takes a free one.")
    try:
        # The links name an address of IPv4, so "::" must listen there too.
        sockets = bind_sockets(port, None if address == "::" else address)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = (
                "Close the hall or the program that has it. "
                "Or give another port, which changes the links: 0 takes a free one."
            )
            raise OSError(f"Port {port} is in use. {advice}") from None
        raise OSError(f"Cannot listen on {brief(address)}: {error.strerror or error}.") from None
    if sockets[0].getsockname()[1] not in _BLOCKED_PORTS:
        return sockets
    for each in sockets:
        each.close()
    return listen(address, 0)


def address_of(asked: str, bound: str, port: int) -> Address:
    """For a hall that was `asked` to listen on an address, and whose socket is `bound` to an IP."""
    if not ip_address(bound).is_unspecified:
        return Address(asked, port, ip_address(bound).is_loopback)
    host, *others = _own_addresses() or ["127.0.0.1"]
    return Address(host, port, False, tuple(others))


def _own_addresses() -> list[str]:
    """This computer's addresses on networks, with the likeliest for a classroom first."""

    def rank(found: tuple[str, str]) -> tuple[bool, bool]:
        name, address = found
        is_virtual = bool(_VIRTUAL.search(name)) or address == _VIRTUALBOX_ADDRESS
        return is_virtual, not _WIRELESS.search(name)

    is_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in is_up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    return [address for _, address in sorted(found, key=rank)]


# The hall's page, its sockets and their limits, on a thread of their own.

MAX_MESSAGE_BYTES = 8192
#: A page may send so many messages at once, and then so many each second.
MAX_BURST, MAX_RATE = 200, 30
#: How many pages may use one link at a time.
MAX_PAGES_PER_LINK = 8
#: A browser opens a few connections to load a page.
CONNECTIONS_PER_SEAT, SPARE_CONNECTIONS = 4, 100
#: Windows can watch 512 sockets, and the server stops if it is given more.
MAX_CONNECTIONS_ON_WINDOWS = 500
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
#: It tells one browser from another, so that each gets one seat.
_COOKIE = "boardwidgets-browser"
_COOKIE_DAYS, _MAX_COOKIE_LENGTH = 365, 32
_UNKNOWN_LINK = "This link leads to no seat. Ask your teacher for a new one."
_FULL = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\nToo many connections.\n"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_PAGE = f"""\
<!doctype html>
<html lang="en">
{HEAD_TAGS}
<link rel="stylesheet" href="/hall.css">
<title>Playtest</title>
<body>
<p id="advice">Loading… This page needs JavaScript, and on an iPhone iOS 16.4 or later.</p>
<script type="module" src="/hall.js"></script>
</body>
</html>
"""


class Server:
    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.connections: set[_Connection] = set()
        self.streams: set[IOStream] = set()
        #: The hall's widget, once a notebook has shown it.
        self.desk: Desk | None = None
        self._listeners: list[_Listener] = []
        self._started, self._stopping = Event(), asyncio.Event()
        self._thread = Thread(
            target=lambda: asyncio.run(self._serve()), name="boardwidgets hall", daemon=True
        )
        self._thread.start()
        self._started.wait()

    @property
    def max_connections(self) -> int:
        seats = sum(seat.token is not None for row in self.seating.saved.seats for seat in row)
        wanted = SPARE_CONNECTIONS + CONNECTIONS_PER_SEAT * seats
        if sys.platform == "win32":
            return min(wanted, MAX_CONNECTIONS_ON_WINDOWS)
        import resource

        # Each connection is an open file, and they must leave some for the records.
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return wanted if files == resource.RLIM_INFINITY else min(wanted, files * 3 // 4)

    def soon(self, call: Callable[..., object], *arguments: object) -> None:
        """Make a call on the server's thread, unless that has ended."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(call, *arguments)

    def accept_on(self, sockets: list[socket.socket]) -> None:
        """Close the sockets that were listening, and use these. Open pages stay connected."""

        async def change() -> None:
            for listener in self._listeners:
                listener.stop()
            self._listeners.append(_Listener(self))
            self._listeners[-1].add_sockets(sockets)

        asyncio.run_coroutine_threadsafe(change(), self._loop).result()

    def close(self) -> None:
        self.soon(self._stopping.set)
        self._thread.join(_CLOSING_SECONDS)
        if self.desk:
            self.desk.refresh()

    async def _serve(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._started.set()
        PeriodicCallback(self._refresh, _REFRESH_MS).start()
        PeriodicCallback(self._beat, _HEARTBEAT_MS).start()
        await self._stopping.wait()
        for listener in self._listeners:
            listener.stop()
        for connection in list(self.connections):
            connection.close(_TRY_LATER, "The hall is closed.")
        for stream in self.streams:
            stream.close()
        for listener in self._listeners:
            await listener.close_all_connections()

    def _refresh(self) -> None:
        for connection in self.connections:
            connection.page.refresh()
        if self.desk:
            self.desk.refresh()

    def _beat(self) -> None:
        for connection in self.connections:
            connection.send({})
        if self.desk:
            # A new view cannot ask for the news while the kernel is busy.
            self.desk.refresh(even_if_told=True)


class _Listener(HTTPServer):
    def initialize(self, server: Server) -> None:  # type: ignore[override]
        self._server = server
        routes: list[Any] = [
            (r"/([\w-]+)/socket", _Connection, {"server": server}),
            (r"/(.*)", _Files, {"server": server}),
        ]
        application = Application(
            routes,
            compress_response=True,
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            websocket_ping_interval=_PING_SECONDS,
            # A log of requests would print tokens.
            log_function=lambda handler: None,
        )
        super().initialize(
            application,
            max_body_size=MAX_MESSAGE_BYTES,
            idle_connection_timeout=_IDLE_SECONDS,
            body_timeout=_IDLE_SECONDS,
        )

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        server = self._server
        server.streams = {each for each in server.streams if not each.closed()}
        if len(server.streams) < server.max_connections:
            server.streams.add(stream)
            super().handle_stream(stream, address)
            return
        with suppress(OSError):
            stream.socket.send(_FULL)
        stream.close()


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
            self.server.seating.address.host.lower(),
            connection.stream.socket.getsockname()[0],
        )
        if split_host_and_port(self.request.host.lower())[0].strip("[]") not in own:
            self.refuse(403, "The hall does not answer to this host name. Use its link as it is.")

    def log_exception(self, *error: Any) -> None:
        """Tornado's own words would print the request, with its token, in the notebook."""
        if not isinstance(error[1], HTTPError):
            app_log.error("A hall failed to answer a page.", exc_info=error)

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        # A phone shows plain text too small to read.
        raise Finish(f'<meta name="viewport" content="width=device-width"><p>{reason}')


class _Files(_Guarded):
    def get(self, name: str) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-cache")
        # A page that has loaded then takes up only one of the connections.
        self.set_header("Connection", "close")
        seating = self.server.seating
        if name == "hall.js":
            self.set_header("Content-Type", "text/javascript")
            self.write(script("hall"))
        elif name == "hall.css":
            self.set_header("Content-Type", "text/css")
            self.write(style("hall"))
        # The teacher's page takes its token out of the address bar, and so has no name.
        elif name and not page_for(token_in(name, seating), seating):
            self.refuse(404, _UNKNOWN_LINK)
        elif name != token_in(name, seating):
            self.redirect(f"/{token_in(name, seating)}")
        else:
            if not self.get_cookie(_COOKIE):
                options: dict[str, Any] = {"httponly": True, "samesite": "Lax"}
                self.set_cookie(_COOKIE, new_token(), expires_days=_COOKIE_DAYS, **options)
            self.write(_PAGE)


class _Connection(_Guarded, WebSocketHandler):
    """Tornado refuses a socket whose Origin is not its Host."""

    page: Page

    def open(self, *path: str, **_: str) -> None:
        server, seating = self.server, self.server.seating
        self.token = token_in(path[0], seating)
        self._allowance, self._heard_at, self._unsent = float(MAX_BURST), time.monotonic(), 0
        make_page = page_for(self.token, seating)
        if make_page is None:
            self.close(_DISMISSED, _UNKNOWN_LINK)
            return
        # Any number of people may wait at the join link.
        pages = sum(each.token == self.token for each in server.connections)
        if self.token != seating.saved.join_code and pages >= MAX_PAGES_PER_LINK:
            self.close(_TRY_LATER, "Too many pages have this link open.")
            return
        self.set_nodelay(True)
        self.page = make_page(self, (self.get_cookie(_COOKIE) or "")[:_MAX_COOKIE_LENGTH])
        server.connections.add(self)
        self.page.begin()

    def on_message(self, message: str | bytes) -> None:
        if self not in self.server.connections:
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
        self.page.receive(data)

    def on_close(self) -> None:
        if self in self.server.connections:
            self.server.connections.remove(self)
            self.page.end()

    def send(self, message: Message) -> None:
        self.server.soon(
            self._write, json.dumps(message, separators=(",", ":"), default=json_number)
        )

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
