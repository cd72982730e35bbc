"""Whether a position that was set up or loaded holds together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from boardwidgets.core import RuleError, brief, unknown
from boardwidgets.core.chance import LUCK_LIMIT

from ..engine.dealing import stack_height
from ..model.goals import BONUS_CARDS, FAVOURS
from ..model.pieces import CORRIDOR_STACKS, PHASES
from ..tiles.rooms import MAX_ROOMS, SIZES

if TYPE_CHECKING:
    from ..state import CastlesState

MAX_TILES = MAX_ROOMS + 200

_REWARD_OF_PHASE = {
    "choose": "downstairs",
    "look": "sleeping",
    "lay": "sleeping",
    "keep": "utility",
    "take": "corridor",
}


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


def number(name: str, value: Any, least: int = 0, most: int = LUCK_LIMIT - 1) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        bounds = f"from {least} to {most}" if most < LUCK_LIMIT - 1 else f"of {least} or more"
        raise RuleError(f"{name} takes a whole number {bounds}, not {brief(value)}.")
    return int(value)


def known(kind: str, names: Iterable[Any], valid: Collection[Any]) -> None:
    for name in names:
        if not isinstance(name, str | int) or name not in valid:
            raise RuleError(unknown(kind, name, map(str, valid)))


def _need(holds: object, fault: str) -> None:
    if not holds:
        raise RuleError(fault)


def _once(kind: str, names: Iterable[object]) -> None:
    for name, count in Counter(names).items():
        _need(
            count == 1, f"There is only one {kind} {name!r}, but the position has it {count} times."
        )


def _check_numbers(state: CastlesState) -> None:
    game = state.game
    known("phase", [state.phase], PHASES)
    for name in ("castles", "money", "earned", "bonus"):
        seats = len(getattr(state, name))
        _need(seats == game.players, f"{name} has {seats} seats, not {game.players}.")
    _need(state.is_over == (state.phase == "over"), "player is None only when the game is over.")
    number("player", state._seat, 0, game.players - 1)
    number("builder", state.builder, 0, game.players - 1)
    number("round", state.round, *((0, 0) if state.phase == "discard" else (1, game.max_rounds)))
    number("lays_left", state.lays_left, int(state.phase == "lay"), game.sleeping_rooms)
    number("corridors_taken", state.corridors_taken, 0, game.corridors_per_turn)
    number("turn", state.turn)
    number("luck", state.luck)
    for money in state.money:
        number("money", money)
    for buried in (*state.laid, *state.bonus_deck):
        number("The seat that knows a card", buried.seat or 0, 0, game.players - 1)


def _check_rooms(state: CastlesState) -> None:
    table = state.game._table
    built = [tile.kind for castle in state.castles for tile in castle.tiles]
    loose = [offer.room for offer in state.market] + [room.id for room in state.laid]
    loose += [state.hand] if state.hand is not None and state.hand not in CORRIDOR_STACKS else []
    for name, piles in (("stacks", state.stacks), ("boxed", state.boxed)):
        _need(len(piles) == len(SIZES), f"{name} needs a pile for each of the ten sizes.")
        for size, pile in zip(SIZES, piles, strict=True):
            known(f"room of size {size}", pile, table.by_size[size])
            loose += pile
    known("market room", loose, {room.id: room for room in table.rooms})
    _once("room", loose + [room.id for room in built if room.in_market])
    for stack in CORRIDOR_STACKS:
        left, most = state.stack_counts[stack], stack_height(state.game, stack)
        used = sum(room._shape == stack for room in built) + (state.hand == stack)
        total = used + number(f"The {stack} stack", left)
        _need(total <= most, f"The game has {most} {stack} tiles, but the position has {total}.")


def _check_cards(state: CastlesState) -> None:
    known("favour", state.favours, FAVOURS)
    _once("favour", state.favours)
    both = {"completed", "incomplete"} <= set(state.favours)
    _need(not both, "The favours 'completed' and 'incomplete' never lie out together.")
    cards = [*(c for hand in state.bonus for c in hand), *state.drawn]
    cards += [card.id for card in state.bonus_deck]
    known("bonus card", cards, BONUS_CARDS)
    _once("bonus card", cards)
    _need(
        len(cards) == len(BONUS_CARDS),
        f"There are {len(BONUS_CARDS)} bonus cards, not {len(cards)}.",
    )
    known("size of room card", state.cards + state.cards_aside, SIZES)
    for size, count in Counter(state.cards + state.cards_aside).items():
        most = state.game.cards_per_size
        _need(count <= most, f"There are only {most} room cards of size {size}, not {count}.")


def _check_market(state: CastlesState) -> None:
    slots, rooms = state.game._price_list, len(state.market)
    _need(rooms <= len(slots), f"The market holds at most {len(slots)} rooms, not {rooms}.")
    prices = [offer.price for offer in state.market if offer.price is not None]
    for price in prices:
        allowed = state._prices_in_use if state.phase == "price" else slots
        _need(price in allowed, f"{price} is not a price in use: {', '.join(map(str, allowed))}.")
    _once("price", prices)
    for offer in state.market:
        number("The marks on a room", offer.marks)
    _need(state.phase == "price" or len(prices) == rooms, "Each room in the market needs a price.")
    if state.phase == "price":
        _need(state.player == state.builder, "Only the master builder sets prices.")


def _check_turn(state: CastlesState) -> None:
    phase = state.phase
    for name, its_phase in (("hand", "place"), ("looking", "lay"), ("drawn", "keep")):
        held = getattr(state, name) not in (None, ())
        _need(
            held == (phase == its_phase),
            f"{name} is set when, and only when, the phase is {its_phase!r}.",
        )
    known("stack", [] if state.looking is None else [state.looking], SIZES)
    taking = state.reward.type if state.reward else None
    _need(taking == _REWARD_OF_PHASE.get(phase), f"The reward does not fit the phase {phase!r}.")
    known("pending reward", [r.type for r in state.pending], ("food", *_REWARD_OF_PHASE.values()))
    rewards = [(state._seat, r) for r in (*state.pending, state.reward) if r]
    for seat, earned in enumerate(state.earned):
        known("reward in points", [reward.type for reward, _ in earned], ("living", "activity"))
        _once("reward for tile", [reward.tile for reward, _ in earned])
        rewards += [(seat, reward) for reward, _ in earned]
        for _, points in earned:
            number("A reward", points, -(10**9), 10**9)
    for seat, reward in rewards:
        number("A reward's tile", reward.tile, 0, len(state.castles[seat].tiles) - 1)
    if phase == "discard":
        short = any(len(h) <= state.game.bonus_cards_kept for h in state.bonus[state._seat :])
        _need(not short, "A seat that is still to discard has too few bonus cards.")
