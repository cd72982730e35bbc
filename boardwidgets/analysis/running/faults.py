"""What went wrong in a bot, and where in its source."""

import traceback
from random import Random
from typing import Any, NamedTuple, Self

from ...core import State
from ...core.errors import shortened

MAX_REASON = 1000


class BotFailure(NamedTuple):
    """As text: `ada.py, line 3: ZeroDivisionError: division by zero`."""

    error: str
    file: str = ""
    line: int | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.error}" if place else self.error


class BotFailed(Exception):
    """An isolated bot gave no move, through its own fault."""

    def __init__(self, fault: BotFailure) -> None:
        super().__init__(fault)
        self.fault = fault


class IsolatedBot:
    """A bot whose code runs in another process. It answers with a move's text, or `BotFailed`."""

    file: str
    #: Where its function begins.
    line: int | None = None

    def __call__(self, state: State, rng: Random) -> str:
        raise NotImplementedError

    def __deepcopy__(self, memo: Any) -> Self:
        # One process plays all its games.
        return self


def described(error: BaseException) -> str:
    """An exception in words, even if its own `__str__` fails."""
    if isinstance(error, SystemExit):
        return "It called exit()."
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    return shortened(f"{type(error).__name__}: {message}".removesuffix(": "), MAX_REASON)


def line_in(file: str, error: BaseException) -> int | None:
    """The last line of this file that ran before the exception."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno or None
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else None
