"""Playing on from a position, with all that is hidden dealt again (determinization)."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from ...bots.base import BotLike, name_of
from ...core import State, stream
from .outcomes import Ending
from .schedules import GameInPlay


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
        game = GameInPlay(state, (name_of(self.bot),) * players, seed)
        game.play([deepcopy(self.bot)] * players)
        return game.ending()
