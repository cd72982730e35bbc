"""Shuffling and dealing: the set-up, filling the market, and dealing the secrets again."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from functools import lru_cache
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from boardwidgets.core import Chance, draw_luck, shuffled

from ..model.goals import BONUS_CARDS, FAVOURS
from ..model.pieces import FaceDown, Offer
from ..tiles.rooms import SIZES, SMALL

if TYPE_CHECKING:
    from ..rules import Castles, CastlesState


_State = TypeVar("_State", bound="CastlesState")


def stack_height(rules: Castles, stack: int | str) -> int:
    """How many tiles a stack starts with, if the table has that many."""
    if isinstance(stack, str):
        return (rules.hallways if stack == "hallway" else rules.stairs)[rules.players - 1]
    return (rules.small_stack if stack in SMALL else rules.large_stack)[rules.players - 1]


def deal(rules: Castles, chance: Chance) -> dict[str, Any]:
    """The fields of a state in which the box has just been laid out."""
    seats, column = range(rules.players), rules.players - 1
    # The goals are shuffled first, so that variants of the rooms keep them for each seed.
    bonus = iter(chance.shuffled(BONUS_CARDS))
    favours = chance.shuffled(FAVOURS)
    # These two opposites never lie out together.
    later = max("completed", "incomplete", key=favours.index)
    cards = chance.shuffled(SIZES * rules.cards_per_size)
    by_size = rules._components.table.by_size
    piles = [(chance.shuffled(by_size[s]), stack_height(rules, s)) for s in SIZES]
    return {
        "castles": tuple(map(rules._components.foyer, seats)),
        "money": (rules.starting_money,) * rules.players,
        "earned": ((),) * rules.players,
        "favours": tuple(f for f in favours if f != later)[: rules.favours[column]],
        "bonus": tuple(tuple(sorted(islice(bonus, rules.bonus_cards_dealt))) for _ in seats),
        "bonus_deck": tuple(map(FaceDown, bonus)),
        "cards": cards[: rules.room_cards[column]],
        "cards_aside": cards[rules.room_cards[column] :],
        "stacks": tuple(pile[:height] for pile, height in piles),
        "boxed": tuple(tuple(sorted(pile[height:])) for pile, height in piles),
        "hallways": stack_height(rules, "hallway"),
        "stairs": stack_height(rules, "stairs"),
    }


def fill_market(state: _State, market: list[Offer], chance: Chance) -> _State:
    """Add rooms to these offers: first those on the deck, then by room cards."""
    stalls = len(state.game._components.prices)
    free = stalls - len(market)
    market = market + [Offer(room.id) for room in state.laid[:free]]
    stacks, cards, drawn = list(state.stacks), state.cards + state.cards_aside, 0
    deck = _room_cards(cards, state.game, chance)
    while len(market) < stalls and (drawn < len(cards) or _draws_again(state.game, stacks)):
        index = SIZES.index(next(deck))
        drawn += 1
        if stacks[index]:
            market.append(Offer(stacks[index][0]))
            stacks[index] = stacks[index][1:]
    return state.replace(
        market=tuple(market),
        laid=state.laid[free:],
        stacks=tuple(stacks),
        cards=state.cards[drawn:],
        cards_aside=cards[max(drawn, len(state.cards)) :],
    )


def _room_cards(unused: tuple[int, ...], rules: Castles, chance: Chance) -> Iterator[int]:
    """The cards in the order drawn. When they run out, all are shuffled."""
    yield from unused
    while True:
        yield from chance.shuffled(SIZES * rules.cards_per_size)


def _draws_again(rules: Castles, stacks: list[tuple[str, ...]]) -> bool:
    return rules.last_market_reshuffles and any(stacks)


def redeal(state: CastlesState, seat: int, rng: Random) -> dict[str, Any]:
    """The fields that a seat cannot see, dealt again.

    Each pool of hidden things is sorted before its shuffle, so the old deal leaves no trace.
    """
    cards = tuple(shuffled(sorted(state.cards + state.cards_aside), rng))
    return {
        "cards": cards[: len(state.cards)],
        "cards_aside": cards[len(state.cards) :],
        "luck": draw_luck(rng),
        **_redeal_rooms(state, seat, rng),
        **_redeal_bonus(state, seat, rng),
    }


def _redeal_rooms(state: CastlesState, seat: int, rng: Random) -> dict[str, Any]:
    rooms = state.game._components.table.by_id
    stacks, boxed, laid = list(state.stacks), list(state.boxed), list(state.laid)
    on_deck: dict[int, list[int]] = {}
    for i, room in enumerate(laid):
        if room.seat != seat and room.id in rooms:  # A hallway or stairs is no secret.
            on_deck.setdefault(rooms[room.id].size, []).append(i)
    for index, size in enumerate(SIZES):
        unseen = () if state.looking == size and state.player == seat else stacks[index]
        places, pool = on_deck.get(size, ()), [*unseen, *boxed[index]]
        for i in places:
            pool.append(laid[i].id)
        pool = shuffled(sorted(pool), rng)
        for i in places:
            laid[i] = FaceDown(pool.pop(), laid[i].seat)
        # A seat that looks through a stack learns its rooms, but not their order.
        stacks[index] = tuple(pool[: len(unseen)] or shuffled(sorted(stacks[index]), rng))
        boxed[index] = tuple(sorted(pool[len(unseen) :]))
    return {"stacks": tuple(stacks), "boxed": tuple(boxed), "laid": tuple(laid)}


def _redeal_bonus(state: CastlesState, seat: int, rng: Random) -> dict[str, Any]:
    sees_drawn = state.player == seat
    hidden = [card.id for card in state.bonus_deck if card.seat != seat]
    # The final scoring shows every hand.
    shown = [other == seat or state.is_over for other in range(len(state.bonus))]
    hands = list(zip(state.bonus, shown, strict=True))
    hidden += [card for hand, seen in hands if not seen for card in hand]
    hidden += () if sees_drawn else state.drawn
    pool = iter(shuffled(sorted(hidden), rng))
    return {
        "bonus": tuple(hand if seen else _hand(pool, hand) for hand, seen in hands),
        "drawn": state.drawn if sees_drawn else _hand(pool, state.drawn),
        "bonus_deck": tuple(
            [c if c.seat == seat else _face_down(next(pool), c.seat) for c in state.bonus_deck]
        ),
    }


# A bot gets a new deal for each move, and looking a card up is faster than making it.
_face_down = lru_cache(maxsize=256)(FaceDown)


def _hand(pool: Iterator[str], old: Sized) -> tuple[str, ...]:
    return tuple(sorted(islice(pool, len(old))))
