"""What a review tells a board. The board needs none of the libraries that found it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from .match import Match

#: Is told what share of the work is done.
Report = Callable[[float], object]


class Mistake(NamedTuple):
    #: The index of the position in `match.states`, and of the move in `match.moves`.
    step: int
    move: str
    better: str
    #: The loss in words: "7.9 points (6.8 to 9.0)".
    cost: str


class Retry(NamedTuple):
    """The verdict on another try at a decision."""

    #: `None` if the playouts cannot tell.
    right: bool | None
    feedback: str


@runtime_checkable
class Reviewed(Protocol):
    match: Match
    seat: int
    mistakes: Sequence[Mistake]

    def check(self, step: int, move: Any) -> Retry: ...


#: Reviews one seat of a match.
Reviewer = Callable[[Match, int, Report], Reviewed]
