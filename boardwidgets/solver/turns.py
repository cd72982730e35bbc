"""Finding out whether the rules read `turn`, by handing them one that has no value."""

from typing import Any, NoReturn


class TurnWasRead(BaseException):
    """Not an `Exception`, so that it passes through whatever a game's own code catches."""


class UnknownTurn:
    """Some turn, plus a known number. It can be counted on, and any other use raises."""

    __slots__ = ("later",)

    def __init__(self, later: int = 0) -> None:
        self.later = later

    def __add__(self, turns: object) -> "UnknownTurn":
        if not isinstance(turns, int):
            raise TurnWasRead
        return UnknownTurn(self.later + turns) if turns else self

    __radd__ = __add__

    # `State.advance` compares the turns before and after a move, which needs no value.

    def __eq__(self, other: object) -> bool:
        return self.later == _later(other)

    def __le__(self, other: object) -> bool:
        return self.later <= _later(other)

    def _read(self, *_: Any) -> NoReturn:
        raise TurnWasRead

    # Any operator that is missing here raises a TypeError, which tells as much.
    __bool__ = __hash__ = __index__ = __repr__ = __format__ = __lt__ = __gt__ = __ge__ = _read
    __sub__ = __rsub__ = __mul__ = __rmul__ = __mod__ = __floordiv__ = _read


def _later(turn: object) -> int:
    if not isinstance(turn, UnknownTurn):
        raise TurnWasRead
    return turn.later
