"""What a seat knows, as a key under which the search can find a position again."""

from collections.abc import Hashable
from dataclasses import fields
from itertools import islice
from random import Random

from ..core import State, features_of
from ..core.keys import frozen


class Information:
    """The information sets of one game, for a search from `root`."""

    def __init__(self, root: State) -> None:
        self._root, self._redeals = root, features_of(root).redeal
        self._names: dict[type[State], list[str]] = {}

    def key(self, state: State, seat: int) -> Hashable:
        """Equal for positions that the seat cannot tell apart, by whatever moves they came."""
        if self._redeals:
            # A redeal forgets what the seat cannot see, so one fixed redeal stands for them all.
            state = state.redeal(seat, Random(0))
        cls = type(state)
        if cls not in self._names:
            self._names[cls] = [f.name for f in fields(cls) if f.name not in ("game", "luck")]
        key: tuple[object, ...] = (cls, *[getattr(state, name) for name in self._names[cls]])
        try:
            hash(key)
        except TypeError:
            return frozen(key)
        return key

    def is_common(self) -> bool:
        """Whether all seats know the same, now and a move later, as when only a deck is hidden."""
        seats = range(self._root.game.players)
        return not self._redeals or all(
            len({self.key(state, seat) for seat in seats}) == 1
            for state in (self._root, *_two_successors(self._root))
            if not state.is_over
        )

    def has_sealed_moves(self) -> bool:
        """Whether, in the coming round, a seat cannot see what the seat before it chose."""
        state = self._root
        for _ in range(state.game.players if self._redeals else 0):
            state, *others = _two_successors(state)
            if (seat := state.player) is None:
                break
            if any(
                other.player == seat and self.key(other, seat) == self.key(state, seat)
                for other in others
            ):
                return True
        return False


def _two_successors(state: State) -> list[State]:
    """The positions after the first two legal moves, or after the only one."""
    return [state.advance(move) for move in islice(state.legal_moves(), 2)]
