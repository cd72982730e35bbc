"""The program of an entry's process: it loads one file, and answers each position with a move.

Requests are pickled tuples, which `main` reads in turn. Replies are lines of JSON, since unpickling
one could run the entry's code.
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
from typing import IO, NamedTuple, NoReturn

from ...analysis.runner import described
from ...core.errors import line_in
from ...core.schema import Invalid, boolean, number, optional, row, text, whole
from ...core.sending import PositionUnpacker
from .processes import kill_family

MAX_REPLY_BYTES = 200_000
_MAX_MOVE_LENGTH = 10_000
_MAX_LINE = 10**9
_STDIN, _STDOUT, _STDERR = 0, 1, 2
# Given up when memory runs out, to leave room for saying so.
_SPARE_BYTES = 4_000_000
_NUMPY_SEEDS = 2**32
_ENTRY_VARIABLE = "BOARDWIDGETS_ENTRY"

_entry = ModuleType("entry")


class Reply(NamedTuple):
    #: A move's text. In the first reply, the process id.
    text: str = ""
    error: str = ""
    #: Of the error. After loading, where the bot's function begins.
    line: int | None = None
    #: The processor time that it took.
    seconds: float = 0
    out_of_memory: bool = False


_REPLY = row(Reply, text, text, optional(whole(0, _MAX_LINE)), number, boolean)


def read_reply(line: bytes) -> Reply | None:
    """The reply, or `None` if the line is anything else."""
    try:
        return _REPLY(json.loads(line))
    except (ValueError, RecursionError, Invalid):
        return None


def _timed(work: Callable[[], Reply], file: str, spare: bytearray) -> Reply:
    """Run some of the entry's code. `file` is what errors call it, in place of its path."""
    began = time.process_time()
    try:
        reply = work()
    except MemoryError as error:
        spare.clear()
        reply = Reply(line=line_in(file, error), out_of_memory=True)
    except BaseException as error:
        reply = Reply(error=described(error), line=line_in(file, error))
    return reply._replace(seconds=time.process_time() - began)


def _load(path: str, file: str) -> Reply:
    _entry.__file__, sys.modules["entry"] = path, _entry
    source = Path(path).read_bytes()
    # Some Windows tools write UTF-16. Python works out any other encoding for itself.
    is_wide = source[:2] in (b"\xff\xfe", b"\xfe\xff")
    exec(compile(source.decode("utf-16") if is_wide else source, file, "exec"), vars(_entry))
    bot = vars(_entry).get("bot")
    if not callable(bot) or isinstance(bot, type):
        return Reply(error="It has no function bot. Write: def bot(state, rng):")
    code = getattr(bot, "__code__", None)
    return Reply(line=code.co_firstlineno if code and code.co_filename == file else None)


def _move(unpacker: PositionUnpacker, position: bytes, seed: int) -> Reply:
    state = unpacker.unpack(position)
    move = _entry.bot(state, random.Random(seed))
    if move is None and "None" not in map(str, state.legal_moves()):
        return Reply(error="It returned None, an illegal move. Is a return missing?")
    return Reply(str(move)[:_MAX_MOVE_LENGTH])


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
    """Send the stack in place of a reply after a crash, `os._exit`, or a clock's signal."""
    faulthandler.enable(replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, replies, all_threads=False, chain=True)
    exit_now = vars(os)["_exit"]

    def exit_with_stack(status: int) -> NoReturn:
        faulthandler.dump_traceback(replies, all_threads=False)
        raise SystemExit(exit_now(status))

    vars(os)["_exit"] = exit_with_stack


def _limit_memory(max_bytes: int) -> None:
    # Only Linux holds a process to this. Elsewhere the clock's watch must do.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def main() -> None:
    requests, replies = _take_pipes()
    _leave_stack_on_death(replies)

    def send(reply: Reply) -> None:
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()

    game, primer, max_memory = pickle.load(requests)
    game.unpack()
    _limit_memory(max_memory)
    unpacker, spare = PositionUnpacker(primer), bytearray(_SPARE_BYTES)
    with suppress(EOFError, OSError):
        # None of the entry's code has run yet, so this number can be trusted.
        send(Reply(str(os.getpid())))
        path, file = pickle.load(requests)
        _allow_pools(path)
        _seed_globals(0)
        send(_timed(partial(_load, path, file), file, spare))
        while True:
            position, seed, has_printed_enough = pickle.load(requests)
            if has_printed_enough:
                _discard(_STDOUT, _STDERR)
            _seed_globals(seed + 1)
            send(_timed(partial(_move, unpacker, position, seed), file, spare))
    kill_family(os.getpid())


if __name__ == "__mp_main__":
    _load(os.environ[_ENTRY_VARIABLE], Path(os.environ[_ENTRY_VARIABLE]).name)
