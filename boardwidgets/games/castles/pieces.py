"""What is in the box: the pieces, the goals and the moves, and how the box is dealt."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count, islice
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from boardwidgets.core import Chance, counted, draw_luck, shuffled

from .building import Castle, castle_of
from .placing import CastleRules
from .rooms import (
    LARGE,
    ROUND,
    SIZES,
    SMALL,
    SQUARE,
    TYPES,
    Placement,
    Room,
    RoomTable,
    pose_of,
    room_table,
    shape_of,
)

if TYPE_CHECKING:
    from .rules import Castles, CastlesState


MAX_PLAYERS = 4
MAX_MARKS = 10**9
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
CORRIDOR_STACKS = ("hallway", "stairs")
# The rewards that downstairs rooms give a choice of, and those of them that are points.
CHOICES = tuple(kind for kind in TYPES if kind != "downstairs")
POINT_REWARDS = ("living", "activity")
# The phase in which each reward that needs a decision begins.
REWARD_PHASES = {"sleeping": "look", "utility": "keep", "corridor": "take", "downstairs": "choose"}


class Offer(NamedTuple):
    """A room in the market, its price unless it has none yet, and the marks lying on it."""

    room: str
    price: int | None = None
    marks: int = 0


class Reward(NamedTuple):
    """A reward, by its type of room, and the index of the completed tile that earned it."""

    type: str
    tile: int


class FaceDown(NamedTuple):
    """A face-down room or bonus card, and the seat that put it there and so knows it, if any."""

    id: str
    seat: int | None = None


#: Points that were given by hand, when a position was set up. They are shown on the foyer.
EXTRA = Reward("extra", 0)


def corridor_id(stack: str, left: int) -> str:
    """The id on the deck and in the market of the top tile of so many, such as "hallway-7"."""
    return f"{stack}-{left}"


# The king's favours and the bonus cards.

# What each goal counts, by its id, in words. Favours and bonus cards share these ids.
COUNTED = {
    **{kind: f"{kind} tile" for kind in TYPES},
    **{f"{kind}_area": f"{kind} area" for kind in TYPES},
    **{f"size_{size}": f"room of size {size}" for size in SIZES},
    "money": "mark",
    "entrances": "external entrance",
    "completed": "completed tile",
    "incomplete": "incomplete tile",
    "small": "small room",
    "large": "large room",
    "square": "square room",
    "round": "round room",
    "stairs": "stairs",
    "hallway": "hallway",
    "all_sizes": "all ten sizes",
    "all_types": "all eight types",
}
FAVOURS = (
    *TYPES,
    *(f"{kind}_area" for kind in TYPES),
    *("money", "entrances", "completed", "incomplete", "small", "large", "square", "round"),
)
BONUS_CARDS = (
    *TYPES,
    *(f"size_{size}" for size in SIZES),
    *("all_sizes", "all_types", "stairs", "hallway", "square", "round"),
    *("entrances", "completed", "money"),
)
SETS = {"all_sizes": tuple(f"size_{size}" for size in SIZES), "all_types": TYPES}


class BonusCard(NamedTuple):
    """It is worth `points` for each full `per` of the thing that it counts."""

    id: str
    points: int
    per: int = 1

    def score(self, count: int) -> int:
        return count // self.per * self.points

    @property
    def text(self) -> str:
        """Such as "2 points for each living tile"."""
        points = counted(self.points, "point")
        if self.id in SETS:
            return f"{points} for {COUNTED[self.id]}"
        if self.per == 1:
            return f"{points} for each {COUNTED[self.id]}"
        return f"{points} for every {self.per:,} {COUNTED[self.id]}s"

    def text_for(self, count: int) -> str:
        """Such as "3 living tiles, at 2 points each"."""
        if self.id in SETS:
            return f"{self.text}, with {count} of the {self.per}"
        rate = "each" if self.per == 1 else f"for every {self.per:,}"
        one = COUNTED[self.id]
        many = one.replace("room of", "rooms of") if " of " in one else one.removesuffix("s") + "s"
        return f"{counted(count, one, many)}, at {counted(self.points, 'point')} {rate}"


class Favour(NamedTuple):
    """A favour as it stands: what each seat has, and would score if the game ended now."""

    id: str
    text: str
    counts: tuple[int, ...]
    points: tuple[int, ...]


def favour_text(favour: str) -> str:
    """Such as "Most round rooms"."""
    if favour == "money":
        return "Most money"
    return f"Most {COUNTED[favour]}{'' if favour.endswith('_area') else 's'}"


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
        self.rules, self.table = rules, room_table(rules.rooms)
        #: The prices for this number of players.
        self.prices = rules.prices[rules.players - 1]
        #: The hallways and stairs that the sleeping reward can bring to the market.
        self.corridors = {
            corridor_id(stack, left): self.table.by_id[stack]
            for stack, heights in zip(CORRIDOR_STACKS, (rules.hallways, rules.stairs), strict=True)
            for left in range(1, heights[rules.players - 1] + 1)
            if rules.sleeping_lays_corridors
        }
        self.by_id = self.table.by_id | self.corridors
        self.bonus_cards = _bonus_cards(rules)
        #: For each room's id, what it adds to each goal.
        self.goal_counts = {r.id: _goal_counts(r, rules) for r in self.table.by_id.values()}

    def find(self, room: str) -> Room:
        """The row of the room table for an id, those of `corridors` included."""
        is_corridor = isinstance(room, str) and room in self.corridors
        return self.corridors[room] if is_corridor else self.table.find(room)

    def foyer(self, seat: int) -> Castle:
        rules = CastleRules(*[getattr(self.rules, name) for name in CastleRules._fields])
        return castle_of(self.table, rules, seat)


def _bonus_cards(rules: Castles) -> dict[str, BonusCard]:
    """The 27 cards by id, at the values that these rules give them."""
    cards = [
        *map(BonusCard, TYPES, rules.type_card_points),
        *map(BonusCard, SETS["all_sizes"], rules.size_card_points),
        BonusCard("all_sizes", rules.all_sizes_card_points, len(SIZES)),
        BonusCard("all_types", rules.all_types_card_points, len(TYPES)),
        BonusCard("stairs", rules.stairs_card_points),
        BonusCard("hallway", rules.hallway_card_points),
        BonusCard("square", rules.square_card_points),
        BonusCard("round", rules.round_card_points),
        BonusCard("entrances", 1, rules.entrances_card_per_point),
        BonusCard("completed", 1, rules.completed_card_per_point),
        BonusCard("money", 1, rules.money_card_per_point),
    ]
    return {card.id: card for card in cards}


def _goal_counts(room: Room, rules: Castles) -> dict[str, int]:
    """What a tile adds to goals wherever it lies."""
    counts: dict[str, int] = {}
    if room.in_market or rules.type_goals_count_corridors:
        counts |= {room.type: 1, f"{room.type}_area": room.size}
    if room.in_market or rules.size_goals_count_corridors:
        if room.size in SIZES:
            counts[f"size_{room.size}"] = 1
        if room.size >= SMALL[0]:
            counts["large" if room.size in LARGE else "small"] = 1
    shape = shape_of(room)
    if shape in SQUARE:
        counts["square"] = 1
    elif shape in ROUND:
        counts["round"] = 1
    elif shape in CORRIDOR_STACKS:
        counts[str(shape)] = 1
    return counts


# Shuffling and dealing: the set-up, filling the market, and dealing the secrets again.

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
