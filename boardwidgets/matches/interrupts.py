"""Saying which bot and which seed were being played when a run was interrupted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: The bot to move, its seat, the moves made so far, and the seed. Bare, as one is made each move.
Turn = tuple[str, int, int, int | None]
Listener = Callable[[Turn], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class LastTurn:
    """Remembers the last turn that it was told of."""

    turn: Turn | None = None

    def keep(self, turn: Turn) -> None:
        self.turn = turn


def tell_turn(turn: Turn) -> None:
    """Tell whoever is listening in this thread that a bot is about to move."""
    if listener := _listener.get():
        listener(turn)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def naming_interrupts() -> Iterator[None]:
    """Add a note on the last turn of the block to a `KeyboardInterrupt`."""
    last = LastTurn()
    try:
        with listening(last.keep):
            yield
    except KeyboardInterrupt as stop:
        if last.turn:
            stop.add_note(turn_in_words(last.turn))
        raise


def turn_in_words(turn: Turn) -> str:
    bot, seat, step, seed = turn
    return f"Bot {bot!r} was playing (seat {seat}, move {step + 1}, seed {seed})."
