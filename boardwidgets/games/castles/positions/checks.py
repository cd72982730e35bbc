"""Whether a position that was set up or loaded holds together."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from boardwidgets.core import RuleError
from boardwidgets.games.common import check_known, check_number, check_once, require

from ..engine.dealing import stack_height
from ..model.goals import BONUS_CARDS, FAVOURS
from ..model.pieces import CORRIDOR_STACKS, EXTRA, PHASES, POINT_REWARDS, REWARD_PHASES, corridor_id
from ..tiles.rooms import SIZES, shape_of

if TYPE_CHECKING:
    from ..rules import CastlesState


_REWARD_OF_PHASE = {phase: kind for kind, phase in REWARD_PHASES.items()} | {"lay": "sleeping"}


def check(state: CastlesState) -> CastlesState:
    """The state, or a RuleError that names its first fault."""
    _check_numbers(state)
    _check_rooms(state)
    _check_cards(state)
    _check_market(state)
    _check_turn(state)
    if not state.is_over and not state.legal_moves():
        raise RuleError(f"Seat {state.player} must {PHASES[state.phase]}, but has no legal move.")
    return state


def _check_numbers(state: CastlesState) -> None:
    game = state.game
    check_known("phase", [state.phase], PHASES)
    for name in ("castles", "money", "earned", "bonus"):
        seats = len(getattr(state, name))
        require(seats == game.players, f"{name} has {seats} seats, not {game.players}.")
    require(state.is_over == (state.phase == "over"), "player is None only when the game is over.")
    check_number("player", state._seat, 0, game.players - 1)
    check_number("builder", state.builder, 0, game.players - 1)
    check_number(
        "round", state.round, *((0, 0) if state.phase == "discard" else (1, game.max_rounds))
    )
    check_number("lays_left", state.lays_left, int(state.phase == "lay"), game.sleeping_rooms)
    check_number("corridors_taken", state.corridors_taken, 0, game.corridors_per_turn)
    for card in (*state.laid, *state.bonus_deck):
        check_number("The seat that knows a card", card.seat or 0, 0, game.players - 1)


def _check_rooms(state: CastlesState) -> None:
    table, corridors = state.game._components.table, state.game._components.corridors
    built = [tile.kind for castle in state.castles for tile in castle.tiles]
    unbuilt = [offer.room for offer in state.market] + [room.id for room in state.laid]
    unbuilt += [state.hand] if state.hand is not None and state.hand not in CORRIDOR_STACKS else []
    for piles in (state.stacks, state.boxed):
        for size, pile in zip(SIZES, piles, strict=True):
            check_known(f"room of size {size}", pile, table.by_size[size])
            unbuilt += pile
    check_known("market room", unbuilt, dict.fromkeys(room.id for room in table.rooms) | corridors)
    check_once("room", unbuilt + [room.id for room in built if room.in_market])
    for stack in CORRIDOR_STACKS:
        limit = stack_height(state.game, stack)
        used = sum(shape_of(room) == stack for room in built) + (state.hand == stack)
        left = state.stack_counts[stack]
        total = used + left + sum(state.room(room).id == stack for room in unbuilt)
        require(
            total <= limit, f"The game has {limit} {stack} tiles, but the position has {total}."
        )
        for place in range(1, left + 1):
            room = corridor_id(stack, place)
            require(room not in unbuilt, f"{room} is still in its stack, which has {left} tiles.")


def _check_cards(state: CastlesState) -> None:
    check_known("favour", state.favours, FAVOURS)
    check_once("favour", state.favours)
    both = {"completed", "incomplete"} <= set(state.favours)
    require(not both, "The favours 'completed' and 'incomplete' never lie out together.")
    cards = [*(c for hand in state.bonus for c in hand), *state.drawn]
    cards += [card.id for card in state.bonus_deck]
    check_known("bonus card", cards, BONUS_CARDS)
    check_once("bonus card", cards)
    wanted = len(BONUS_CARDS)
    require(len(cards) == wanted, f"There are {wanted} bonus cards, not {len(cards)}.")
    check_known("size of room card", state.cards + state.cards_aside, SIZES)
    for size, count in Counter(state.cards + state.cards_aside).items():
        maximum = state.game.cards_per_size
        require(
            count <= maximum, f"There are only {maximum} room cards of size {size}, not {count}."
        )


def _check_market(state: CastlesState) -> None:
    slots, rooms = state.game._components.prices, len(state.market)
    require(rooms <= len(slots), f"The market holds at most {len(slots)} rooms, not {rooms}.")
    prices = [offer.price for offer in state.market if offer.price is not None]
    for price in prices:
        allowed = state._prices_in_use() if state.phase == "price" else slots
        require(price in allowed, f"{price} is not a price in use: {', '.join(map(str, allowed))}.")
    check_once("price", prices)
    if state.phase == "price":
        require(state.player == state.builder, "Only the master builder sets prices.")
    elif state.phase == "discard":
        require(not prices, "No room has a price until the bonus cards are chosen.")
    else:
        require(len(prices) == rooms, "Each room in the market needs a price.")


def _check_turn(state: CastlesState) -> None:
    phase = state.phase
    for name, its_phase in (("hand", "place"), ("looking", "lay"), ("drawn", "keep")):
        held = getattr(state, name) not in (None, ())
        require(
            held == (phase == its_phase), f"{name} is set in phase {its_phase!r}, and no other."
        )
    stacks = (*SIZES, *CORRIDOR_STACKS) if state.game.sleeping_lays_corridors else SIZES
    check_known("stack", [] if state.looking is None else [state.looking], stacks)
    taking = state.reward.type if state.reward else None
    require(taking == _REWARD_OF_PHASE.get(phase), f"The reward does not fit the phase {phase!r}.")
    check_known("pending reward", [r.type for r in state.pending], ("food", *REWARD_PHASES))
    rewards = [(state._seat, r) for r in (*state.pending, state.reward) if r]
    for seat, earned in enumerate(state.earned):
        check_known("reward in points", [r.type for r, _ in earned if r != EXTRA], POINT_REWARDS)
        check_once("reward for tile", [reward.tile for reward, _ in earned])
        rewards += [(seat, reward) for reward, _ in earned]
    for seat, reward in rewards:
        check_number("A reward's tile", reward.tile, 0, len(state.castles[seat].tiles) - 1)
    if phase == "discard":
        short = any(len(h) <= state.game.bonus_cards_kept for h in state.bonus[state._seat :])
        require(not short, "A seat that is still to discard has too few bonus cards.")
