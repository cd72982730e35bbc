"""Playing on from a position, with all that is hidden dealt again (determinization)."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from ...bots.base import BotLike
from ...core import State, stream
from ...matches.table import Table
from .outcomes import result_of

#: Each seat's score, and the winners.
Ending = tuple[Sequence[float], Sequence[int]]


@dataclass(frozen=True)
class Playouts:
    """Playout `i` from each start. They share a seed, so that their differences are steadier."""

    #: Each a state, and the text of a move to make first, if there is one.
    starts: Sequence[tuple[State, str | None]]
    #: The seats whose knowledge is kept, one after another.
    viewers: Sequence[int]
    bot: BotLike
    first_seed: int

    def __call__(self, index: int) -> list[Ending]:
        seed, viewer = self.first_seed + index, self.viewers[index % len(self.viewers)]
        return [self._play(state, move, viewer, seed) for state, move in self.starts]

    def _play(self, state: State, move: str | None, viewer: int, seed: int) -> Ending:
        players = state.game.players
        if not state.is_over:
            state = state.redeal(viewer, stream(seed, "playout"))
        if move is not None:
            state = state.play(move)
        step = 0
        for _, after in Table(deepcopy(self.bot), players, seed).run(state):
            state, step = after, step + 1
        return result_of(state, step, seed)
