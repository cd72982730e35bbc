"""What passes between a tournament and an entry's process.

Requests are pickles. Replies are lines of JSON, since unpickling one could run the entry's code.
"""

import json
from typing import NamedTuple

from ..core import schema
from ..core.sending import Packed

MAX_REPLY_BYTES = 200_000
MAX_MOVE_LENGTH = 10_000
_MAX_LINE = 10**9


class Setup(NamedTuple):
    """The first request. None of the entry's code has run when it is answered."""

    #: The game, with copies of the user's modules that it needs.
    game: Packed
    #: From `PositionPacker.primer`.
    primer: bytes
    max_memory: int


class Load(NamedTuple):
    path: str
    #: What errors call the file, in place of its path.
    file: str


class Ask(NamedTuple):
    #: From `PositionPacker.pack`.
    position: bytes
    seed: int
    #: Whether it has printed all that will be kept.
    mute: bool


class Reply(NamedTuple):
    #: A move's text. For `Setup`, the process id.
    text: str = ""
    error: str = ""
    #: Of the error. For `Load`, where the bot's function begins.
    line: int | None = None
    #: The processor time that it took.
    seconds: float = 0
    out_of_memory: bool = False

    def encode(self) -> bytes:
        return json.dumps(self).encode() + b"\n"


_REPLY = schema.row(
    Reply,
    schema.text,
    schema.text,
    schema.optional(schema.whole(0, _MAX_LINE)),
    schema.number,
    schema.boolean,
)


def read_reply(line: bytes) -> Reply | None:
    """The reply, or `None` if the line is anything else."""
    try:
        return _REPLY(json.loads(line))
    except (ValueError, RecursionError, schema.Invalid):
        return None
