"""Holding an entry's process to its limits of time and memory, from outside it."""

import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread

import psutil

from .processes import kill_family

MAX_MEMORY = 1_000_000_000

_TICK = 0.05
# A process also sleeps while we are slow to read its reply, so a little sleep is free.
_FREE_SLEEP = 0.25
# Only Linux tells a sleeping process from one that waits for a core. Elsewhere, one that gets no
# processor time at all for so long is taken to be asleep.
_MAX_STALL = 10.0
# How long a process gets to say which line it is on.
_LAST_WORDS = 3.0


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


class Referee:
    """A thread that ticks the clocks. Most moves are over before it has looked at them."""

    def __init__(self) -> None:
        self.clocks: set[Clock] = set()
        self._closed = Event()
        self._thread = Thread(target=self._watch, name="referee", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._closed.wait(_TICK):
            for clock in self.clocks.copy():
                with suppress(psutil.Error):  # It has just ended.
                    clock.tick()
