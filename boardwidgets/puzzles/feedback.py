"""What an attempt scored, and why. Only scores and ledgers are read, and they hold no secret."""

from dataclasses import dataclass

from ..core import Line, State, signed
from .attempts import Attempt

RIGHT, WRONG = "Right.", "Not the answer."

_MAX_LINES = 8
_DIGITS = 6


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `Puzzle.check` gives. It is true if the try was right."""

    right: bool
    #: What the try scored and why, or why it could not be judged.
    feedback: str
    #: The moves that were judged, as the game spells them.
    moves: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return f"<{self.feedback}>"


def quoted(attempt: Attempt) -> str:
    return ", then ".join(f"“{move}”" for move in attempt.moves)


def scored(attempt: Attempt) -> str:
    """The end of a sentence on the moves, such as: scores +5: Parlor +3; a door +2."""
    start, end, seat = attempt.start, attempt.state, attempt.seat
    changes = [round(b - a, _DIGITS) for a, b in zip(start.scores(), end.scores(), strict=True)]
    words = f"scores {signed(changes[seat]) if changes[seat] else 'no points'}"
    if type(start).ledger is not State.ledger and (lines := _changed_lines(attempt)):
        listed = [f"{line.label} {signed(line.points)}" for line in lines]
        if len(listed) > _MAX_LINES:
            listed[_MAX_LINES:] = [f"and {len(listed) - _MAX_LINES} more"]
        words += f": {'; '.join(listed)}"
    words += "."
    for other, change in enumerate(changes):
        if change and other != seat:
            words += f" Seat {other} gets {signed(change)}."
    if end.is_over:
        win = "a win" if len(end.winners()) == 1 else "a shared win"
        words += f" The game ends in {win if seat in end.winners() else 'a loss'}."
    return words


def _changed_lines(attempt: Attempt) -> list[Line]:
    """Each line of the solver's ledger that is new, changed or gone, with the difference."""
    changes: dict[str, Line] = {}
    for line in attempt.start.ledger(attempt.seat):
        known = changes[line.id].points if line.id in changes else 0
        changes[line.id] = Line("", f"{line.label} (no longer)", known - line.points)
    for line in attempt.state.ledger(attempt.seat):
        known = changes[line.id].points if line.id in changes else 0
        changes[line.id] = Line("", line.label, known + line.points)
    return [line for line in changes.values() if round(line.points, _DIGITS)]
