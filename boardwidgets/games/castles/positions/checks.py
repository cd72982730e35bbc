"""Whether a position that was set up or loaded holds together."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from boardwidgets.core import IllegalMove, RuleError, unknown
from boardwidgets.core.chance import LUCK_LIMIT
from boardwidgets.core.schema import read_argument, whole

from ..building.layout import Layout, layout_of
from ..engine.dealing import stack_height
from ..engine.legal import prices_in_use
from ..model.goals import BONUS_CARDS, FAVOURS
from ..model.pieces import CORRIDOR_STACKS, EXTRA, PHASES, POINT_REWARDS, REWARD_PHASES, corridor_id
from ..model.position import P, Position, layout_at, mover
from ..model.rules import components
from ..tiles.rooms import SIZES, as_text, shape_of
from ..tiles.tile import Placement

_REWARD_OF_PHASE = {phase: kind for kind, phase in REWARD_PHASES.items()} | {"lay": "sleeping"}


def check(state: P) -> P:
    """The state, or a RuleError that names its first fault."""
    _check_numbers(state)
    _check_rooms(state)
    _check_cards(state)
    _check_market(state)
    _check_turn(state)
    if not state.is_over and not state.legal_moves():
        raise RuleError(f"Seat {state.player} must {PHASES[state.phase]}, but has no legal move.")
    return state


def build(castle: Layout, placements: Iterable[Placement]) -> Layout:
    """The castle with these tiles added, or a RuleError for the first that breaks a rule."""
    owner = "The castle" if castle.seat is None else f"Seat {castle.seat}'s castle"
    for count, placement in enumerate(placements, 1):
        try:
            castle = castle.place(*placement)
        except IllegalMove as error:
            raise RuleError(f"{owner}, tile {count}: {error}") from None
    return castle


def number(name: str, value: Any, minimum: int = 0, maximum: int = LUCK_LIMIT - 1) -> int:
    return read_argument(whole(minimum, maximum), value, name)


def known(kind: str, names: Iterable[Any], valid: Collection[Any]) -> None:
    for name in names:
        if not isinstance(name, str | int) or name not in valid:
            raise RuleError(unknown(kind, as_text(name), map(str, valid)))


def _need(holds: object, fault: str) -> None:
    if not holds:
        raise RuleError(fault)


def _once(kind: str, names: Iterable[object]) -> None:
    for name, count in Counter(names).items():
        _need(count == 1, f"There is only one {kind} {name!r}, but it is here {count} times.")


def _check_numbers(state: Position) -> None:
    game = state.game
    known("phase", [state.phase], PHASES)
    for name in ("castles", "money", "earned", "bonus"):
        seats = len(getattr(state, name))
        _need(seats == game.players, f"{name} has {seats} seats, not {game.players}.")
    _need(state.is_over == (state.phase == "over"), "player is None only when the game is over.")
    number("player", mover(state), 0, game.players - 1)
    number("builder", state.builder, 0, game.players - 1)
    number("round", state.round, *((0, 0) if state.phase == "discard" else (1, game.max_rounds)))
    number("lays_left", state.lays_left, int(state.phase == "lay"), game.sleeping_rooms)
    number("corridors_taken", state.corridors_taken, 0, game.corridors_per_turn)
    for card in (*state.laid, *state.bonus_deck):
        number("The seat that knows a card", card.seat or 0, 0, game.players - 1)


def _check_rooms(state: Position) -> None:
    table, corridors = components(state.game).table, components(state.game).corridors
    built = [tile.kind for castle in state.castles for tile in layout_of(castle).tiles]
    unbuilt = [offer.room for offer in state.market] + [room.id for room in state.laid]
    unbuilt += [state.hand] if state.hand is not None and state.hand not in CORRIDOR_STACKS else []
    for piles in (state.stacks, state.boxed):
        for size, pile in zip(SIZES, piles, strict=True):
            known(f"room of size {size}", pile, table.by_size[size])
            unbuilt += pile
    known("market room", unbuilt, dict.fromkeys(room.id for room in table.rooms) | corridors)
    _once("room", unbuilt + [room.id for room in built if room.in_market])
    for stack in CORRIDOR_STACKS:
        limit = stack_height(state.game, stack)
        used = sum(shape_of(room) == stack for room in built) + (state.hand == stack)
        left = state.stack_counts[stack]
        total = used + left + sum(state.room(room).id == stack for room in unbuilt)
        _need(total <= limit, f"The game has {limit} {stack} tiles, but the position has {total}.")
        for place in range(1, left + 1):
            room = corridor_id(stack, place)
            _need(room not in unbuilt, f"{room} is still in its stack, which has {left} tiles.")


def _check_cards(state: Position) -> None:
    known("favour", state.favours, FAVOURS)
    _once("favour", state.favours)
    both = {"completed", "incomplete"} <= set(state.favours)
    _need(not both, "The favours 'completed' and 'incomplete' never lie out together.")
    cards = [*(c for hand in state.bonus for c in hand), *state.drawn]
    cards += [card.id for card in state.bonus_deck]
    known("bonus card", cards, BONUS_CARDS)
    _once("bonus card", cards)
    wanted = len(BONUS_CARDS)
    _need(len(cards) == wanted, f"There are {wanted} bonus cards, not {len(cards)}.")
    known("size of room card", state.cards + state.cards_aside, SIZES)
    for size, count in Counter(state.cards + state.cards_aside).items():
        maximum = state.game.cards_per_size
        _need(count <= maximum, f"There are only {maximum} room cards of size {size}, not {count}.")


def _check_market(state: Position) -> None:
    slots, rooms = components(state.game).prices, len(state.market)
    _need(rooms <= len(slots), f"The market holds at most {len(slots)} rooms, not {rooms}.")
    prices = [offer.price for offer in state.market if offer.price is not None]
    for price in prices:
        allowed = prices_in_use(state) if state.phase == "price" else slots
        _need(price in allowed, f"{price} is not a price in use: {', '.join(map(str, allowed))}.")
    _once("price", prices)
    if state.phase == "price":
        _need(state.player == state.builder, "Only the master builder sets prices.")
    elif state.phase == "discard":
        _need(not prices, "No room has a price until the bonus cards are chosen.")
    else:
        _need(len(prices) == rooms, "Each room in the market needs a price.")


def _check_turn(state: Position) -> None:
    phase = state.phase
    for name, its_phase in (("hand", "place"), ("looking", "lay"), ("drawn", "keep")):
        held = getattr(state, name) not in (None, ())
        _need(held == (phase == its_phase), f"{name} is set in phase {its_phase!r}, and no other.")
    stacks = (*SIZES, *CORRIDOR_STACKS) if state.game.sleeping_lays_corridors else SIZES
    known("stack", [] if state.looking is None else [state.looking], stacks)
    taking = state.reward.type if state.reward else None
    _need(taking == _REWARD_OF_PHASE.get(phase), f"The reward does not fit the phase {phase!r}.")
    known("pending reward", [r.type for r in state.pending], ("food", *REWARD_PHASES))
    rewards = [(mover(state), r) for r in (*state.pending, state.reward) if r]
    for seat, earned in enumerate(state.earned):
        known("reward in points", [r.type for r, _ in earned if r != EXTRA], POINT_REWARDS)
        _once("reward for tile", [reward.tile for reward, _ in earned])
        rewards += [(seat, reward) for reward, _ in earned]
    for seat, reward in rewards:
        number("A reward's tile", reward.tile, 0, len(layout_at(state, seat).tiles) - 1)
    if phase == "discard":
        short = any(len(h) <= state.game.bonus_cards_kept for h in state.bonus[mover(state) :])
        _need(not short, "A seat that is still to discard has too few bonus cards.")
