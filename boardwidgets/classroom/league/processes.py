"""Starting Python processes, holding them to limits of time and memory, and ending them."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Lock, Thread
from typing import IO, cast

import psutil

MAX_MEMORY = 1_000_000_000

_TICK = 0.05
# A process also sleeps while we are slow to read its reply, so a little sleep is free.
_FREE_SLEEP = 0.25
# Only Linux tells a sleeping process from one that waits for a core. Elsewhere, one that gets no
# processor time at all for so long is taken to be asleep.
_MAX_STALL = 10.0
# How long a process gets to say which line it is on.
_LAST_WORDS = 3.0

_ENVIRONMENT = {
    # So that the order of a set repeats.
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONUNBUFFERED": "1",
    "MPLBACKEND": "agg",
    # A thread for each core would use up an entry's time and memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
# Ctrl-C is ours alone, and a notebook with no console must not open a window for each child.
_WINDOWS_FLAGS = sum(
    getattr(subprocess, flag, 0) for flag in ("CREATE_NEW_PROCESS_GROUP", "CREATE_NO_WINDOW")
)


class Child:
    """A new Python that runs a module's `main`, in a process group of its own.

    Unlike multiprocessing's spawn, it does not run the user's script again, or inherit its pipes.
    """

    def __init__(self, module: str) -> None:
        program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=_WINDOWS_FLAGS,
        )
        self.stdin = cast(IO[bytes], self.process.stdin)
        self.stdout = cast(IO[bytes], self.process.stdout)
        self.stderr = cast(IO[bytes], self.process.stderr)

    def send(self, data: bytes) -> None:
        """Write to it. If it has ended, the next read will tell."""
        with suppress(OSError):
            self.stdin.write(data)
            self.stdin.flush()

    def wait(self) -> int:
        """Close its input, and wait for its exit code."""
        with suppress(OSError):
            self.stdin.close()
        code = self.process.wait()
        self.stdout.close()
        return code


def kill_family(pid: int) -> None:
    """End a child, and all the processes that it started."""
    family = []
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        family = [*head.children(recursive=True), head]
    for process in family:
        # A process that is ending its own family must live to signal the group.
        if process.pid != os.getpid():
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        # The group also holds those whose parent has already ended.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


class Supervisor:
    """Starts, times and ends children. If this Python is killed, a process of its own ends them."""

    def __init__(self) -> None:
        #: A thread ticks these. Most moves are over before it has looked at them.
        self.clocks: set[Clock] = set()
        self._reaper = Child(__name__)
        self._lock, self._closed = Lock(), Event()
        Thread(target=self._tick_clocks, name="boardwidgets clocks", daemon=True).start()

    def start(self, module: str) -> Child:
        with self._lock:
            if self._closed.is_set():
                raise RuntimeError("The tournament is over.")
            child = Child(module)
            self._reaper.send(b"%d\n" % child.process.pid)
        return child

    def end(self, child: Child) -> int:
        """Kill the child's family, and give its exit code."""
        kill_family(child.process.pid)
        with self._lock:
            if not self._closed.is_set():
                self._reaper.send(b"%d\n" % -child.process.pid)
        return child.wait()

    def close(self) -> None:
        """Kill all that is left."""
        with self._lock:
            self._closed.set()
        self._reaper.wait()
        self._reaper.stderr.close()

    def _tick_clocks(self) -> None:
        while not self._closed.wait(_TICK):
            for clock in self.clocks.copy():
                with suppress(psutil.Error):  # It has just ended.
                    clock.tick()


def too_slow(seconds: float) -> str:
    return f"It ran out of time: the limit is {seconds:g} s."


def too_large() -> str:
    return f"It ran out of memory: the limit is {MAX_MEMORY // 10**6:,} MB."


@dataclass(eq=False)
class Clock:
    """Times one request. Waiting for a core is not counted, so a busy machine harms nobody."""

    process: psutil.Process
    seconds: float
    #: Why the process was stopped, if it was.
    verdict: str = ""
    _first: float | None = None
    _last: float | None = None
    _asleep: float = 0
    _stalled: float = 0
    _overdue: float = 0

    def tick(self) -> None:
        if self.verdict:
            self._overdue += _TICK
            if self._overdue > _LAST_WORDS:
                kill_family(self.process.pid)
        elif verdict := self._judge():
            self.verdict = verdict
            if sys.platform == "win32":
                kill_family(self.process.pid)
            else:
                self.process.send_signal(signal.SIGUSR1)

    def _judge(self) -> str:
        if self.process.memory_info().rss > MAX_MEMORY:
            return too_large()
        times = self.process.cpu_times()
        used = times.user + times.system
        if self._first is None:
            self._first = used
        if used == self._last:
            self._stalled += _TICK
            if sys.platform == "linux" and self.process.status() == psutil.STATUS_SLEEPING:
                self._asleep += _TICK
        else:
            self._last, self._stalled = used, 0
        # The system counts processor time in steps, which are shorter than a tick.
        spent = used - self._first - _TICK + max(self._asleep - _FREE_SLEEP, 0)
        is_late = spent > self.seconds or self._stalled > self.seconds + _MAX_STALL
        return too_slow(self.seconds) if is_late else ""


def main() -> None:
    """Read a process id as each child starts, and its negative as it ends. Then kill the rest."""
    living = set()
    for pid in map(int, sys.stdin):
        if pid > 0:
            living.add(pid)
        else:
            living.discard(-pid)
    for pid in living:
        kill_family(pid)
