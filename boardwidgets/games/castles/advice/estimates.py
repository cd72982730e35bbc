"""A guess at each seat's final score."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from boardwidgets.core import add_up

from ..model.pieces import Reward
from ..tiles.rooms import shape_of
from .appraisal import TURN, Appraisal
from .ratings import rate_moves
from .situation import situation_of

if TYPE_CHECKING:
    from ..rules import CastlesState


# Weights from fitting the estimate to the final scores of greedy games.
MONEY_WEIGHT = 0.6
CARDS_WEIGHT = 0.8


def estimate(state: CastlesState, seat: int) -> float:
    """The seat's likely final score."""
    score = state.scores()[seat]
    if state.is_over:
        return score
    game, money = state.game, state.money[seat]
    own = Appraisal(situation_of(state), seat, state.bonus[seat])
    cards = sorted(map(own.card, own.cards), reverse=True)
    stacks = Counter(shape_of(tile.kind) for tile in own.castle.tiles[1:])
    value = score + own.prospects.value + money / game.marks_per_point
    value += MONEY_WEIGHT * (own.spending_power(money) - own.spending_power(game.starting_money))
    value += CARDS_WEIGHT * add_up(cards[: game.bonus_cards_kept] if state.round == 0 else cards)
    value += add_up(map(own.favour, state.favours))
    emptied = add_up(tiles * own.runs_out(stack) for stack, tiles in stacks.items())
    value += game.empty_stack_points * emptied
    value += TURN * (own.rounds + _still_to_buy(state, seat))
    return value + _under_way(state, own) if seat == state.player else value


def _still_to_buy(state: CastlesState, seat: int) -> bool:
    """Whether the seat has a choice to buy or pass ahead of it in this round."""
    if state.phase in ("discard", "price"):
        return state.phase == "price"
    if seat == state.player:
        return state.phase == "buy" and not state.food_turn
    order = [(other - state.builder - 1) % state.game.players for other in (state._seat, seat)]
    return order[0] < order[1]


def _under_way(state: CastlesState, own: Appraisal) -> float:
    """The tile in hand and the rewards that are still to be taken."""
    value = add_up(_reward(own, reward) for reward in state.pending)
    if state.phase in ("place", "keep", "choose", "take"):
        return value + max(rate_moves(state))
    if state.phase == "buy" and state.food_turn:
        return value + own.prospects.prizes["food"]
    return value + (_reward(own, state.reward) if state.reward else 0)


def _reward(own: Appraisal, reward: Reward) -> float:
    shared_by = own.game.downstairs_per_reward if reward.type == "downstairs" else 1
    return own.prospects.prizes[reward.type] * shared_by
