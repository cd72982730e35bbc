"""All that an appraisal may know of a position. For bots only."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from ..castle import Castle
from ..model.components import Components

if TYPE_CHECKING:
    from ..rules import CastlesState


class Situation(NamedTuple):
    """It holds no secret and no price, so it stays the same while the builder sets the prices.

    What is worked out from it alone can safely be cached by it.
    """

    components: Components
    castles: tuple[Castle, ...]
    money: tuple[int, ...]
    favours: tuple[str, ...]
    #: About how many rounds come after this one.
    rounds: int
    #: The tiles left in the stack of each size, and of hallways and stairs.
    stacks: tuple[int, ...]
    hallways: int
    stairs: int
    #: The room cards that have not been drawn, sorted, and how many of them are in the deck.
    unseen_cards: tuple[int, ...]
    deck: int


def situation_of(state: CastlesState) -> Situation:
    return Situation(
        state.game._components,
        state.castles,
        state.money,
        state.favours,
        _rounds_left(state),
        tuple(map(len, state.stacks)),
        state.hallways,
        state.stairs,
        tuple(sorted(state.cards + state.cards_aside)),
        len(state.cards),
    )


def _rounds_left(state: CastlesState) -> int:
    game, stalls = state.game, len(state.game._components.prices)
    drawn = stalls if game.unsold_rooms_leave[game.players - 1] else min(game.players, stalls)
    # The first market is still to be played while the bonus cards are chosen.
    cards = len(state.cards) + (0 if state.round else len(state.market))
    return min(math.ceil(cards / drawn), game.max_rounds - state.round)
