"""Starting Python processes, and making sure that they end."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Lock
from typing import IO, cast

import psutil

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


class Reaper:
    """Starts and ends children. If this Python is killed, a process of the reaper's ends them."""

    def __init__(self) -> None:
        self._helper = Child(__name__)
        self._lock = Lock()
        self._is_closed = False

    def start(self, module: str) -> Child:
        with self._lock:
            if self._is_closed:
                raise RuntimeError("The tournament is over.")
            child = Child(module)
            self._helper.send(b"%d\n" % child.process.pid)
        return child

    def end(self, child: Child) -> int:
        """Kill the child's family, and give its exit code."""
        kill_family(child.process.pid)
        with self._lock:
            if not self._is_closed:
                self._helper.send(b"%d\n" % -child.process.pid)
        return child.wait()

    def close(self) -> None:
        """Kill all that is left."""
        with self._lock:
            self._is_closed = True
        self._helper.wait()
        self._helper.stderr.close()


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
