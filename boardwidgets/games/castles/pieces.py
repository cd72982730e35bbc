"""What is in the box: the pieces and the moves, and how the box is dealt."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count, islice
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from boardwidgets.core import Chance, draw_luck, shuffled

from .building import Castle, castle_of, room_parts
from .effects import rewards_of
from .goals import BONUS_CARDS, FAVOURS, BonusCard, Favour, Goal, box_goals
from .placing import CastleRules
from .rooms import (
    CORRIDOR_STACKS,
    SIZES,
    SMALL,
    TYPES,
    Placement,
    Room,
    RoomTable,
    needs_expansion,
    pose_of,
    table_of,
)

if TYPE_CHECKING:
    from .rules import Castles, CastlesState


MAX_PLAYERS = 4
MAX_CARDS = 1000

# What the seat to decide is doing, by phase.
PHASES = {
    "discard": "put a bonus card under the deck",
    "price": "put a room under a price",
    "buy": "buy a tile or pass",
    "place": "place the tile in hand",
    "reward": "say which reward comes next",
    "choose": "choose a reward for its downstairs rooms",
    "look": "pick a stack to look through",
    "lay": "lay a room on the deck or be done",
    "keep": "keep one of the bonus cards drawn",
    "take": "take a free hallway or stairs, or decline",
    "over": "do nothing more",
}
# The rewards that downstairs rooms give a choice of.
CHOICES = tuple(kind for kind in TYPES if kind != "downstairs")
# The phase in which each reward that needs a decision begins.
REWARD_PHASES = {"sleeping": "look", "utility": "keep", "corridor": "take", "downstairs": "choose"}


class Offer(NamedTuple):
    """A room in the market, its price unless it has none yet, and the marks lying on it."""

    room: str
    price: int | None = None
    marks: int = 0


class Claim(NamedTuple):
    """One of the box's rewards, by its type, and the index of the completed tile that earned it."""

    type: str
    tile: int


class FaceDown(NamedTuple):
    """A face-down room or bonus card, and the seat that put it there and so knows it, if any."""

    id: str
    seat: int | None = None


#: Points that were given by hand, when a position was set up. They are shown on the foyer.
EXTRA = Claim("extra", 0)


def corridor_id(stack: str, left: int) -> str:
    """The id on the deck and in the market of the top tile of so many, such as "hallway-7"."""
    return f"{stack}-{left}"


# The moves, and how they are spelt.


class Move(NamedTuple):
    """Any move but a placement: `Move("price", "parlor", 8000)` is `price parlor 8000`."""

    verb: str
    what: str = ""
    price: int | None = None

    def __str__(self) -> str:
        text = f"{self.verb} {self.what}" if self.what else self.verb
        return text if self.price is None else f"{text} {self.price}"


AnyMove = Move | Placement

PASS, DONE, DECLINE = Move("pass"), Move("done"), Move("decline")
# The sandbox has these, and the verbs in `EDITS`, which name a tile on the table.
TAKE_BACK, PUT_DOWN, PUT_BACK = Move("take", "back"), Move("put", "down"), Move("put", "back")
EDITS = ("lift", "turn", "replace", "remove")

_NUMBER = r"(-?[0-9]{1,9})"
_PLACEMENT = re.compile(rf"place (\S+) {_NUMBER} ?, ?{_NUMBER}(?: r{_NUMBER})?")


def faces(room: str) -> tuple[str, ...]:
    """The ids as which a bought tile can be placed."""
    return ("hallway", "hallway_down") if room == "hallway" else (room,)


def read_stack(name: str) -> int | str:
    """The stack that a `look` move names: a size, "hallway" or "stairs"."""
    return int(name) if name.isdigit() else name


def read_placement(text: str) -> Placement | None:
    """The placement that a text spells, legal or not."""
    found = _PLACEMENT.fullmatch(" ".join(text.split()))
    return Placement(found[1], int(found[2]), int(found[3]), int(found[4] or 0)) if found else None


def as_listed(move: object, legal: Iterable[AnyMove], table: RoomTable) -> object:
    """The legal placement that lays a tile just as this move does. Else the move as it is."""
    spelt = read_placement(str(move))
    if spelt is None or spelt.room not in table.by_id:
        return move
    usual = spelt._replace(turns=pose_of(table.by_id[spelt.room], spelt.turns).turns)
    return next((listed for listed in legal if listed == usual), move)


class Components:
    """What a game's rules put in the box. It equals only itself, so it is a quick cache key."""

    def __init__(self, rules: Castles) -> None:
        self.rules, self.table = rules, table_of(rules.rooms)
        #: The prices for this number of players.
        self.prices = rules.prices[rules.players - 1]
        #: The hallways and stairs that the sleeping reward can bring to the market.
        self.corridors = {
            corridor_id(stack, left): self.table.by_id[stack]
            for stack in CORRIDOR_STACKS
            for left in range(1, stack_height(rules, stack) + 1)
            if rules.sleeping_lays_corridors
        }
        self.by_id = self.table.by_id | self.corridors
        goals = [*box_goals(rules), *rules.expansion]
        self.favours = {goal.id: goal for goal in goals if isinstance(goal, Favour)}
        self.bonus_cards = {goal.id: goal for goal in goals if isinstance(goal, BonusCard)}
        #: The favours of the expansion. They lie out in every game.
        self.own_favours = tuple(self.favours)[len(FAVOURS) :]
        self.own_goals = {part.id for part in rules.expansion if isinstance(part, Goal)}
        self.money_goals = {g.id for g in goals if isinstance(g, Goal) and g._uses_money}
        #: By type of room.
        self.rewards = rewards_of(rules.expansion, rules.activity_points, rules.outdoor_money)
        #: The rewards that downstairs rooms give a choice of.
        self.choices = {kind: self.rewards[kind][0] for kind in CHOICES}
        own = CastleRules(*[getattr(rules, name) for name in CastleRules._fields])
        self.castle_rules = own._replace(expansion=room_parts(rules.expansion))

    def find(self, room: str) -> Room:
        """The row of the room table for an id, those of `corridors` included."""
        is_corridor = isinstance(room, str) and room in self.corridors
        return self.corridors[room] if is_corridor else self.table.find(room)

    def foyer(self, seat: int) -> Castle:
        return castle_of(self.table, self.castle_rules, seat)

    def favours_out(self) -> int:
        return self.rules.favours[self.rules.players - 1] + len(self.own_favours)


# Shuffling and dealing: the set-up, filling the market, and dealing the secrets again.

_State = TypeVar("_State", bound="CastlesState")


def stack_height(rules: Castles, stack: int | str) -> int:
    """How many tiles a stack starts with, if the table has that many."""
    if isinstance(stack, str):
        return (rules.hallways if stack == "hallway" else rules.stairs)[rules.players - 1]
    return (rules.small_stack if stack in SMALL else rules.large_stack)[rules.players - 1]


def deal(rules: Castles, chance: Chance) -> dict[str, Any]:
    """The fields of a state in which the box has just been laid out."""
    box, seats, column = rules._components, range(rules.players), rules.players - 1
    # The goals are shuffled first, so that variants of the rooms keep them for each seed.
    deck = list(chance.shuffled(BONUS_CARDS))
    favours = chance.shuffled(FAVOURS)
    # These two opposites never lie out together.
    later = max("completed", "incomplete", key=favours.index)
    drawn = [favour for favour in favours if favour != later][: rules.favours[column]]
    cards = chance.shuffled(SIZES * rules.cards_per_size)
    piles = [(chance.shuffled(box.table.by_size[s]), stack_height(rules, s)) for s in SIZES]
    if rules.expansion:
        _deal_own_cards(rules, deck, chance)
        # A room that needs the expansion tops its stack, and a card of its size tops the deck.
        own = {room.id: room.size for room in rules.rooms if needs_expansion(room)}
        piles = [
            (tuple(sorted(pile, key=lambda r: r not in own)), height) for pile, height in piles
        ]
        first = sorted({cards.index(size) for size in own.values()})
        cards = tuple([cards[i] for i in sorted(range(len(cards)), key=lambda i: i not in first)])
    bonus = iter(deck)
    return {
        "castles": tuple(map(box.foyer, seats)),
        "money": (rules.starting_money,) * rules.players,
        "earned": ((),) * rules.players,
        "favours": (*box.own_favours, *drawn),
        "bonus": tuple(tuple(sorted(islice(bonus, rules.bonus_cards_dealt))) for _ in seats),
        "bonus_deck": tuple(map(FaceDown, bonus)),
        "cards": cards[: rules.room_cards[column]],
        "cards_aside": cards[rules.room_cards[column] :],
        "stacks": tuple(pile[:height] for pile, height in piles),
        "boxed": tuple(tuple(sorted(pile[height:])) for pile, height in piles),
        "hallways": stack_height(rules, "hallway"),
        "stairs": stack_height(rules, "stairs"),
    }


def _deal_own_cards(rules: Castles, deck: list[str], chance: Chance) -> None:
    """Put an expansion's bonus cards among the first hands. The cards there go under the deck."""
    own = list(rules._components.bonus_cards)[len(BONUS_CARDS) :]
    places = chance.shuffled(range(max(rules.bonus_cards_dealt * rules.players, len(own))))
    deck += own
    for index, place in enumerate(places[: len(own)]):
        old = deck.index(own[index])
        deck[old], deck[place] = deck[place], deck[old]


def fill_market(state: _State, market: list[Offer], chance: Chance) -> _State:
    """Add rooms to these offers: first those on the deck, then by room cards."""
    game, stalls = state.game, len(state.game._components.prices)
    free = stalls - len(market)
    market = market + [Offer(room.id) for room in state.laid[:free]]
    stacks, cards, drawn = list(state.stacks), state.cards + state.cards_aside, 0
    # When the cards run out, all are shuffled and drawn again.
    reshuffles, full_deck = game.last_market_reshuffles, SIZES * game.cards_per_size
    deck = chain(cards, (card for _ in count() for card in chance.shuffled(full_deck)))
    while len(market) < stalls and (drawn < len(cards) or (reshuffles and any(stacks))):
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
    # The final scoring shows every hand. The cards drawn are one more hand, which `player` sees.
    seen = [other == seat or state.is_over for other in range(len(state.bonus))]
    hands = [*zip(state.bonus, seen, strict=True), (state.drawn, state.player == seat)]
    hidden = [card.id for card in state.bonus_deck if card.seat != seat]
    hidden += [card for hand, is_seen in hands if not is_seen for card in hand]
    pool = iter(shuffled(sorted(hidden), rng))
    *bonus, drawn = [h if is_seen else tuple(sorted(islice(pool, len(h)))) for h, is_seen in hands]
    deck = [c if c.seat == seat else _face_down(next(pool), c.seat) for c in state.bonus_deck]
    return {"bonus": tuple(bonus), "drawn": drawn, "bonus_deck": tuple(deck)}


# A bot gets a new deal for each move, and looking a card up is faster than making it.
_face_down = lru_cache(maxsize=256)(FaceDown)
