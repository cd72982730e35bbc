"""The errors that users meet, and the wording that they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import partial
from traceback import walk_tb

#: How much of the error from a game's own code is quoted in one of ours.
MAX_ERROR_LENGTH = 600

_MAX_NAME_LENGTH = 200
_MAX_CHOICES_LISTED = 8


class IllegalMove(ValueError):
    """The rules do not allow this move. The message names the rule."""


class RuleError(ValueError):
    """A game cannot be made with these rules, or a position cannot be set up so."""


class UnknownRule(RuleError, TypeError):
    """A game has no such rule. Python calls a wrong keyword a `TypeError`, so this is one too."""


class RecordError(ValueError):
    """Stored data is damaged, too large, or from a newer version."""


class PlayError(RuntimeError):
    """A bot or a game failed during play. Its own exception is the `__cause__`.

    `step` counts the moves made before, and `blame` is `"bot"` or `"game"`.
    """

    def __init__(
        self, message: str, seat: int | None, step: int, seed: int | None, blame: str
    ) -> None:
        super().__init__(message, seat, step, seed, blame)
        self.seat, self.step, self.seed, self.blame = seat, step, seed, blame

    def __str__(self) -> str:
        return str(self.args[0])


class IllegalBotMove(PlayError, IllegalMove):
    """A bot chose a move that the rules do not allow."""


def show_briefly(error: Exception) -> None:
    """Have a notebook show only the error's message and notes, which name the line at fault."""
    lines = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
    vars(error)["_render_traceback_"] = partial(list, lines)


def line_in(file: str, error: BaseException) -> int | None:
    """The last line of this file that ran before the exception."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno or None
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


def brief(value: object, max_length: int = 80) -> str:
    """The value's `repr`, cut short enough for a message."""
    try:
        text = repr(value)
    except (RecursionError, ValueError):  # Too deep, or a number with thousands of digits.
        text = f"<{type(value).__name__} too large to show>"
    return shortened(text, max_length)


def shortened(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def nearest(name: object, valid: Iterable[str]) -> str | None:
    """The valid name most like this one."""
    found = get_close_matches(str(name)[:_MAX_NAME_LENGTH].lower(), list(valid), n=1, cutoff=0)
    return found[0] if found else None


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """A message that refuses a name and offers the nearest valid one."""
    names = list(valid)
    message = f"Unknown {kind} {brief(name)}."
    if names:
        message += f" Did you mean {nearest(name, names)!r}?"
    if 1 < len(names) <= _MAX_CHOICES_LISTED:
        message += f" The choices are {', '.join(map(repr, names))}."
    return message
