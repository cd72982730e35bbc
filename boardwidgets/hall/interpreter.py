"""Two settings of Python that keep moves quick. They last only while a hall is open."""

import gc
import sys

# After each read or write, a thread waits this long for every bot or cell that is computing.
_SWITCH_SECONDS = 0.001
# A full collection of garbage stops every table for up to half a second. Python's default, 10,
# would start one every few seconds in a full hall.
_PARTIAL_COLLECTIONS_FOR_A_FULL_ONE = 500


class Tuning:
    """Several halls may be open. The first changes the settings, and the last puts them back."""

    def __init__(self) -> None:
        self._halls = 0

    def __enter__(self) -> None:
        if self._halls == 0:
            self._interval, self._thresholds = sys.getswitchinterval(), gc.get_threshold()
            sys.setswitchinterval(_SWITCH_SECONDS)
            gc.set_threshold(*self._thresholds[:2], _PARTIAL_COLLECTIONS_FOR_A_FULL_ONE)
        self._halls += 1

    def __exit__(self, *_: object) -> None:
        self._halls -= 1
        if self._halls == 0:
            sys.setswitchinterval(self._interval)
            gc.set_threshold(*self._thresholds)
