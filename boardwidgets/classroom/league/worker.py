"""The program of an entry's process: it loads one file, and answers each position with a move.

Requests are pickles. Replies are lines of JSON, since unpickling one could run the entry's code.
"""

import faulthandler
import json
import multiprocessing
import os
import pickle
import random
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NamedTuple, NoReturn

from ...analysis.runner import described, line_in
from ...core import schema
from ...core.sending import Packed, PositionUnpacker
from .processes import kill_family

MAX_REPLY_BYTES = 200_000
_MAX_MOVE_LENGTH = 10_000
_MAX_LINE = 10**9
_STDIN, _STDOUT, _STDERR = 0, 1, 2
# Given up when memory runs out, to leave room for saying so.
_SPARE_BYTES = 4_000_000
_NUMPY_SEEDS = 2**32
_ENTRY_VARIABLE = "BOARDWIDGETS_ENTRY"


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


class Worker:
    def __init__(self, unpacker: PositionUnpacker) -> None:
        self._unpacker = unpacker
        self._file = ""
        self._bot: Any = None
        self._spare = bytearray(_SPARE_BYTES)

    def answer(self, request: Load | Ask) -> Reply:
        if isinstance(request, Load):
            self._file = request.file
            _seed_globals(0)
            return self._timed(partial(self._load, request.path))
        if request.mute:
            _discard(_STDOUT, _STDERR)
        _seed_globals(request.seed + 1)
        return self._timed(partial(self._move, request))

    def _timed(self, work: Callable[[], Reply]) -> Reply:
        began = time.process_time()
        try:
            reply = work()
        except MemoryError as error:
            self._spare.clear()
            reply = Reply(line=line_in(self._file, error), out_of_memory=True)
        except BaseException as error:
            reply = Reply(error=described(error), line=line_in(self._file, error))
        return reply._replace(seconds=time.process_time() - began)

    def _load(self, path: str) -> Reply:
        _allow_pools(path)
        self._bot = vars(_run_entry(path, self._file)).get("bot")
        if not callable(self._bot) or isinstance(self._bot, type):
            return Reply(error="It has no function bot. Write: def bot(state, rng):")
        code = getattr(self._bot, "__code__", None)
        return Reply(line=code.co_firstlineno if code and code.co_filename == self._file else None)

    def _move(self, request: Ask) -> Reply:
        state = self._unpacker.unpack(request.position)
        move = self._bot(state, random.Random(request.seed))
        if move is None and "None" not in map(str, state.legal_moves()):
            return Reply(error="It returned None, an illegal move. Is a return missing?")
        return Reply(str(move)[:_MAX_MOVE_LENGTH])


def _run_entry(path: str, file: str) -> ModuleType:
    module = sys.modules["entry"] = ModuleType("entry")
    module.__file__ = path
    exec(compile(_source(path), file, "exec"), vars(module))
    return module


def _allow_pools(path: str) -> None:
    """Let the processes of a `multiprocessing.Pool` find the entry's functions."""
    if sys.platform == "linux":
        # From Python 3.14 on, the default starts a new Python, which can take a whole move's time.
        multiprocessing.set_start_method("fork", force=True)
        # The entry may still choose for itself.
        choose = partial(multiprocessing.set_start_method, force=True)
        vars(multiprocessing)["set_start_method"] = choose
    # A new Python first runs the main module, as `__mp_main__`. See the end of this file.
    sys.modules["__main__"].__spec__ = __spec__
    os.environ[_ENTRY_VARIABLE] = path


def _source(path: str) -> str | bytes:
    content = Path(path).read_bytes()
    # Some Windows tools write UTF-16. Python works out any other encoding for itself.
    return content.decode("utf-16") if content[:2] in (b"\xff\xfe", b"\xfe\xff") else content


def _seed_globals(seed: int) -> None:
    """So that a game repeats even if the bot ignores its `rng`."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % _NUMPY_SEEDS)


def _discard(*descriptors: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nothing, descriptor)
    os.close(nothing)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the requests and replies out of reach of `input`, `print` and the entry's children."""
    requests, replies = os.fdopen(os.dup(_STDIN), "rb"), os.fdopen(os.dup(_STDOUT), "wb")
    _discard(_STDIN)
    os.dup2(_STDERR, _STDOUT)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=partial(_discard, requests.fileno(), replies.fileno()))
    return requests, replies


def _leave_stack_on_death(replies: IO[bytes]) -> None:
    """Send the stack in place of a reply after a crash, `os._exit`, or the timekeeper's signal."""
    faulthandler.enable(replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, replies, all_threads=False, chain=True)
    exit_now = vars(os)["_exit"]

    def exit_with_stack(status: int) -> NoReturn:
        faulthandler.dump_traceback(replies, all_threads=False)
        raise SystemExit(exit_now(status))

    vars(os)["_exit"] = exit_with_stack


def _limit_memory(max_bytes: int) -> None:
    # Only Linux holds a process to this. Elsewhere the timekeeper's watch must do.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def main() -> None:
    requests, replies = _take_pipes()
    _leave_stack_on_death(replies)
    setup = pickle.load(requests)
    setup.game.unpack()
    _limit_memory(setup.max_memory)
    worker, reply = Worker(PositionUnpacker(setup.primer)), Reply(str(os.getpid()))
    with suppress(EOFError, OSError):
        while True:
            replies.write(reply.encode())
            replies.flush()
            reply = worker.answer(pickle.load(requests))
    kill_family(os.getpid())


if __name__ == "__mp_main__":
    _run_entry(os.environ[_ENTRY_VARIABLE], Path(os.environ[_ENTRY_VARIABLE]).name)
