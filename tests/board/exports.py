"""Reading back what an export holds."""

import json
import re
import zlib
from base64 import b64decode

from boardwidgets.board.takeover import Takeover
from boardwidgets.matches.records import from_record
from tests.board.wire import offered, request


def unpacked(text):
    return json.loads(zlib.decompress(b64decode(text)))


def contents(html):
    """The data of the first board in some HTML, with the frames and the game unpacked."""
    data = json.loads(re.search(r"data-board='(.*?)'", html)[1])
    values, play = data["values"], data["play"]
    frames = unpacked(values["_frames"])["frames"] + values["_recent"]["frames"]
    return {**values, "frames": frames, "play": play, "game": play and unpacked(play["game"])}


class Page:
    """Drives the reader's game as a page and its worker do."""

    def __init__(self, play, **start):
        self.values, self.record = {}, None
        self._takeover = Takeover(play["game"], self._take)
        self._send(start={"line": 0, "bot": "random", "overlay": "last", **start})

    def click(self, kind, text=""):
        self._send(changes=request(self.values, kind, text))

    def move(self):
        self.click("move", min(offered(self.values["_status"])))

    def match(self, game=None):
        self.click("download")
        return from_record(json.loads(self.values["_status"]["download"]["text"]), game)

    def _send(self, **command):
        self._takeover.receive(json.dumps({"number": 1, **command}))

    def _take(self, text):
        reply = json.loads(text)
        self.values |= reply["changes"] | reply["inputs"]
        self.record = reply["record"] or self.record
