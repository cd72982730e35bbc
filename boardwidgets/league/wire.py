"""What passes between a tournament and an entry's process.

Requests are pickles. Replies are lines of JSON, since unpickling one could run the entry's code.
"""

import io
import json
import pickle
from functools import cache
from typing import Any, NamedTuple

from ..core import Game, State, schema
from ..core.sending import Parcel, packed

MAX_REPLY_BYTES = 200_000
MAX_MOVE_LENGTH = 10_000
_MAX_LINE = 10**9

# By identity. Each is kept with its object, so that no other can take the id.
_Pickles = dict[int, tuple[object, bytes]]


class Setup(NamedTuple):
    """The first request. None of the entry's code has run when it is answered."""

    #: The game, with copies of the user's modules that it needs.
    game: Parcel
    max_memory: int


class Load(NamedTuple):
    path: str
    #: What errors call the file, in place of its path.
    file: str


class Ask(NamedTuple):
    #: From `Packer.pack`.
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


class Packer:
    """Pickles positions quickly. The game, and each class from a notebook, is pickled only once."""

    def __init__(self, game: Game) -> None:
        with packed(game) as parcel:
            self.game = parcel
        self._pickles: _Pickles = {id(game): (game, _with_code(game))}

    def pack(self, state: State) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, self._pickles).dump(state)
        except (pickle.PicklingError, AttributeError, TypeError):
            # It holds something, such as a lambda, that only cloudpickle can send.
            return _with_code(state)
        return file.getvalue()


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, pickles: _Pickles) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._pickles = pickles

    def reducer_override(self, value: Any) -> Any:
        if id(value) not in self._pickles:
            if getattr(value, "__module__", None) != "__main__" or not callable(value):
                return NotImplemented
            if not isinstance(value, type):
                raise pickle.PicklingError("A notebook's function cannot be sent by name.")
            self._pickles[id(value)] = value, _with_code(value)
        return _load_once, (self._pickles[id(value)][1],)


def _with_code(value: object) -> bytes:
    """A pickle that holds any code from a notebook's cells, and names the rest."""
    with packed(value) as parcel:
        if parcel.with_names is None:
            raise pickle.PicklingError(f"A {type(value).__name__} cannot be sent to an entry.")
        return parcel.with_names


@cache
def _load_once(data: bytes) -> Any:
    return pickle.loads(data)
