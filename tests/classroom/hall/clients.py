"""Pages of a hall, as plain sockets."""

import json
import zlib
from base64 import b64decode
from itertools import count

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.board import wire

PATIENCE = 60


def socket_of(link):
    return link.replace("http://", "ws://") + "/socket"


class Client:
    """Keeps what a page would show, and in `heard` all that it was sent."""

    def __init__(self, link, browser=None, **options):
        if browser:
            options["additional_headers"] = {"Cookie": f"boardwidgets-browser={browser}"}
        options |= {"proxy": None, "max_size": None, "max_queue": None}
        self._connecting = connect(socket_of(link), **options)
        self.socket = self._connecting.__enter__()
        self.heard, self.last, self.values = [], {}, None
        self._numbers = count(1)

    def close(self):
        self._connecting.__exit__(None, None, None)

    @property
    def table(self):
        return self.last.get("table")

    @property
    def status(self):
        return self.values["_status"]

    @property
    def moves(self):
        return sorted(wire.offered(self.status)) if self.values and self.status["choices"] else []

    def send(self, kind, **fields):
        """As a page does, it names the game that it last heard of."""
        if kind in ("rate", "again"):
            fields.setdefault("game", self.table["game"] if self.table else 0)
        if kind == "rate":
            fields.setdefault("id", "")
        self.socket.send(json.dumps({"kind": kind, **fields}))

    def until(self, condition):
        while not condition(self):
            self._take(json.loads(self.socket.recv(PATIENCE)))
        return self

    def next(self, field):
        """The field, from the next message that has it."""
        self.last.pop(field, None)
        return self.until(lambda _: field in self.last).last[field]

    def at_step(self, step):
        return self.until(lambda _: self.values and self.table and self.table["step"] == step)

    def closing(self):
        """The code and the reason with which the hall ends the connection."""
        try:
            self.until(lambda _: False)
        except ConnectionClosed as closed:
            return closed.rcvd and (closed.rcvd.code, closed.rcvd.reason)

    def change(self, **changes):
        """Set some of the board's values, and wait for the answer."""
        number = next(self._numbers)
        self.send("board", board=self.last["board"]["id"], number=number, changes=changes)
        self.until(lambda _: self.last.get("update", {}).get("number") == number)
        return self.status

    def click(self, kind, text=""):
        return self.change(**wire.request(self.values, kind, text))

    def _take(self, message):
        self.heard.append(message)
        self.last |= message
        if "board" in message:
            self.values = json.loads(json.dumps(message["board"]["values"]))
        if update := message.get("update"):
            self.values |= update["inputs"] | update["changes"]
            recent = self.values["_recent"]
            recent["frames"] += update["batch"]["frames"]
            for kind, parts in update["batch"]["parts"].items():
                recent["parts"][kind] += parts


def in_plain_text(messages):
    """All that some messages hold, with their frames unpacked."""
    packed = [each["board"]["values"]["_frames"] for each in messages if "board" in each]
    return json.dumps(messages) + "".join(zlib.decompress(b64decode(p)).decode() for p in packed)


def play_out(players):
    """Each makes its first move, until the game is over."""
    while (seat := players[0].table["player"]) is not None:
        step = players[0].table["step"]
        mover = players[seat].until(lambda player: player.moves)
        mover.click("move", mover.moves[0])
        for player in players:
            player.at_step(step + 1)
