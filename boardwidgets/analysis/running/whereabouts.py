"""Lets a run find out what its workers are playing, even one that is stuck in a bot.

Each batch keeps its latest turn in a small file, which is mapped to memory to make that cheap.
"""

import mmap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ...matches.interrupts import Turn, listening, turn_in_words

_FILE_BYTES = 512


@contextmanager
def watching_workers() -> Iterator[str]:
    """A folder for `leaving_turns`. An interrupt gets a note on the earliest unfinished batch."""
    with TemporaryDirectory(prefix="boardwidgets-", ignore_cleanup_errors=True) as folder:
        try:
            yield folder
        except KeyboardInterrupt as stop:
            if words := _earliest_turn(Path(folder)):
                stop.add_note(words)
            raise


@contextmanager
def leaving_turns(folder: str, batch: int) -> Iterator[None]:
    """In a worker, keep the file of the batch that begins with this task."""
    path = Path(folder, str(batch))
    with ExitStack() as stack:
        # A worker on another machine has no such folder.
        with suppress(OSError):
            path.write_bytes(bytes(_FILE_BYTES))
            with path.open("r+b") as file:
                memory = stack.enter_context(mmap.mmap(file.fileno(), _FILE_BYTES))

            def leave(turn: Turn) -> None:
                words = turn_in_words(turn).encode()[: _FILE_BYTES - 1] + b"\0"
                memory[: len(words)] = words

            stack.enter_context(listening(leave))
        yield
    with suppress(OSError):
        path.unlink()


def _earliest_turn(folder: Path) -> str:
    for path in sorted(folder.iterdir(), key=lambda path: int(path.name)):
        with suppress(OSError):  # Its batch has just finished.
            if words := path.read_bytes().partition(b"\0")[0]:
                return words.decode(errors="replace")
    return ""
