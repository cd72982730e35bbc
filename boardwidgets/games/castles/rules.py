"""The rules of Castles, to be read from the top.

`Castles` holds the numbers and the house rulings. `CastlesState` is the table at one decision: it
lists the moves and plays one. A state never changes, so playing gives a new one. Where a tile may
go is in placing.py, what it scores in building.py, and the final scoring in scoring.py.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from itertools import compress
from random import Random
from typing import Any, ClassVar, Self, TypeVar, cast

from boardwidgets.core import (
    Chance,
    Game,
    Line,
    State,
    added_rule,
    between,
    check_seat,
    check_viewer,
)
from boardwidgets.core.expansions import Part
from boardwidgets.games.common import with_item, without
from boardwidgets.scene import Controls, Scene

from . import advice, goals, pieces, positions, scoring, words
from .building import PART_KINDS, Castle, checked_box, worth_of
from .drawing.controls import Rows, controls, how_to_play
from .drawing.table import draw
from .effects import MAX_MARKS, MAX_POINTS, Reward
from .pieces import AnyMove, Claim, Components, FaceDown, Move, Offer
from .rooms import (
    HALLWAY,
    HALLWAY_DOWN,
    MAX_CORRIDORS,
    ROOMS,
    SIZES,
    Placement,
    Room,
    rooms_code,
)

T = TypeVar("T")

#: A rule's values for 1, 2, 3 and 4 players. One value given alone stands for all four.
ByPlayers = tuple[int, ...]
FlagByPlayers = tuple[bool, ...]

_PRICES = (15000, 10000, 8000, 6000, 4000)
_DEFAULT_PRICES = ((2000, 4000, 6000), _PRICES, (*_PRICES, 2000), (*_PRICES, 2000, 1000))
# The phase between two rounds, which ends within the same move.
_ROUND_OVER = "round over"
# Looking a move up is several times as fast as making it.
_move = lru_cache(maxsize=4096)(Move)


def _count(default: T, minimum: int = 0) -> T:
    """A rule that is a number of points or of pieces."""
    return between(minimum, MAX_POINTS, default=default)


def _marks(default: T, minimum: int = 0) -> T:
    return between(minimum, MAX_MARKS, default=default)


@dataclass(frozen=True, repr=False)
class Castles(Game):
    """Castles of Mad King Ludwig, for 1 to 4 players. Every rule is a keyword."""

    # ruff: noqa: RUF009 (a range is declared with a call)
    players: int = between(1, pieces.MAX_PLAYERS, default=3)

    # Setting up. docs/castles.md explains each rule.
    rooms: tuple[Room, ...] = ROOMS
    small_stack: ByPlayers = _count((7, 5, 7, 9))
    large_stack: ByPlayers = _count((5, 4, 5, 6))
    hallways: ByPlayers = between(0, MAX_CORRIDORS, default=(7, 5, 7, 9))
    stairs: ByPlayers = between(0, MAX_CORRIDORS, default=(5, 4, 5, 6))
    room_cards: ByPlayers = between(1, pieces.MAX_CARDS, default=(33, 22, 33, 44))
    cards_per_size: int = between(1, pieces.MAX_CARDS, default=5)
    favours: ByPlayers = between(0, len(goals.FAVOURS) - 1, default=(0, 2, 3, 4))
    starting_scores: tuple[int, ...] = _count((0, 1, 2, 3), minimum=-MAX_POINTS)
    starting_money: int = _marks(15000)
    bonus_cards_dealt: int = _count(3)
    bonus_cards_kept: int = _count(2)
    market_before_discard: bool = added_rule(True, before=False, correction=True)

    # A round.
    prices: tuple[tuple[int, ...], ...] = _marks(_DEFAULT_PRICES)
    builder_sets_prices: FlagByPlayers = (False, True, True, True)
    unsold_rooms_leave: FlagByPlayers = (True, False, False, False)
    unsold_marks: int = _marks(1000)
    dearest_prices_stay_empty: bool = True
    marks_help_to_pay: bool = True
    corridor_price: int = _marks(3000)
    pass_money: int = _marks(5000)
    last_market_reshuffles: bool = added_rule(True, before=False, correction=True)
    max_rounds: int = between(1, 200, default=60)
    money_is_public: bool = True

    # Placing.
    stairs_connect_to_stairs: bool = False
    touch_across_levels: bool = True

    # Rewards.
    activity_points: int = _count(5)
    outdoor_money: int = _marks(10000)
    sleeping_rooms: int = _count(2)
    utility_cards: int = between(0, len(goals.BONUS_CARDS), default=2)
    corridors_per_turn: int = _count(1)
    downstairs_per_reward: int = _count(2, minimum=1)
    choose_reward_order: bool = True
    food_turn_comes_last: bool = True
    food_turn_pays_builder: bool = True
    downstairs_corridor_counts: bool = True
    downstairs_once_a_turn: bool = False
    sleeping_lays_corridors: bool = False

    # Final scoring.
    favour_points: tuple[int, ...] = _count((8, 4, 2, 1))
    favour_ties_share: bool = True
    favour_minimum: int = _count(1)
    type_card_points: tuple[int, ...] = _count((2, 2, 3, 2, 2, 3, 1, 2))
    size_card_points: tuple[int, ...] = _count((2, 2, 2, 2, 2, 3, 3, 3, 3, 3))
    all_sizes_card_points: int = _count(8)
    all_types_card_points: int = _count(7)
    stairs_card_points: int = _count(2)
    hallway_card_points: int = _count(1)
    square_card_points: int = _count(1)
    round_card_points: int = _count(1)
    entrances_card_per_point: int = _count(2, minimum=1)
    completed_card_per_point: int = _count(2, minimum=1)
    money_card_per_point: int = _marks(5000, minimum=1)
    size_goals_count_corridors: bool = False
    type_goals_count_corridors: bool = True
    entrance_goals_count_corridors: bool = False
    empty_stack_points: int = _count(2)
    marks_per_point: int = _marks(10000, minimum=1)
    tie_breaks: tuple[str, ...] = ("area", "money")

    #: Favours, bonus cards, effects and rewards of your own. docs/expansions.md explains them.
    expansion: tuple[Part, ...] = field(default=(), kw_only=True)
    _part_kinds = PART_KINDS

    def __post_init__(self) -> None:
        object.__setattr__(self, "rooms", checked_box(self.rooms, self.expansion)[0].rooms)
        super().__post_init__()
        for name in BY_PLAYERS:
            object.__setattr__(self, name, positions.for_each_count(name, getattr(self, name)))
        positions.check_rules(self)

    def __getstate__(self) -> dict[str, Any]:
        # The box's goals hold functions, which a plain pickle cannot take.
        return {name: value for name, value in vars(self).items() if name != "_components"}

    def setup(self, chance: Chance) -> CastlesState:
        state = CastlesState(game=self, phase="discard", **pieces.deal(self, chance))
        if self.bonus_cards_dealt == self.bonus_cards_kept:
            return state._begin_round(chance)
        return pieces.fill_market(state, [], chance) if self.market_before_discard else state

    def start(self, seed: int | None = None) -> CastlesState:
        return cast(CastlesState, super().start(seed))

    position = positions.set_up

    def part_uses(self, states: Sequence[Any], moves: Sequence[Any]) -> Iterator[dict[str, Any]]:
        """Each room that was bought in a match, for `study.parts()`."""
        return advice.part_uses(states, moves)

    def how_to_play(self) -> dict[str, Rows]:
        """The rules in short, with this game's own numbers, for the board's "?"."""
        return how_to_play(self)

    def to_rules(self) -> dict[str, Any]:
        rules = super().to_rules()
        del rules["rooms"]  # The long table goes last.
        return rules | {"rooms": [room.to_data() for room in self.rooms]}

    @classmethod
    def from_rules(cls, rules: Mapping[str, Any]) -> Self:
        if isinstance(rules, Mapping) and "rooms" in rules:
            rules = {**rules, "rooms": positions.read_rooms(rules["rooms"])}
        return super().from_rules(rules)

    def from_data(self, data: Any) -> CastlesState:
        return positions.read_position(self, data)

    def __repr__(self) -> str:
        changed = [
            f"{f.name}={rooms_code(value) if f.name == 'rooms' else repr(value)}"
            for f in fields(self)
            if (value := getattr(self, f.name)) != f.default or f.name == "players"
        ]
        return f"bw.{type(self).__name__}({', '.join(changed)})"

    @cached_property
    def _components(self) -> Components:
        return Components(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class CastlesState(State):
    """A position. Get one from `Castles.start`, `Castles.position` or a move."""

    game: Castles
    #: What `player` is to decide, such as "price", "buy" or "place". It is "over" at the end.
    phase: str
    #: From 1. It is 0 while the first bonus cards are chosen.
    round: int = 0
    builder: int = 0

    # What everyone sees.
    castles: tuple[Castle, ...]
    money: tuple[int, ...]
    #: Dearest first, once all rooms have a price.
    market: tuple[Offer, ...] = ()
    hallways: int
    stairs: int
    favours: tuple[str, ...]
    #: For each seat, the rewards for downstairs rooms that it took as points, and any `EXTRA`.
    earned: tuple[tuple[tuple[Claim, int], ...], ...]

    # The turn under way.
    #: The tile to be placed. A hallway may be placed as `hallway_down`.
    hand: str | None = None
    #: The reward being taken, and those still to come.
    reward: Claim | None = None
    pending: tuple[Claim, ...] = ()
    #: The stack being looked through, as in `stack_counts`, and how many more rooms may leave it.
    looking: int | str | None = None
    lays_left: int = 0
    corridors_taken: int = 0
    food_turn: bool = False
    #: Whether `downstairs_once_a_turn` allows this turn no more downstairs rewards.
    downstairs_used: bool = False

    # Secrets. Every pile has its top first.
    #: Each seat's bonus cards, and those that `player` has drawn to keep one.
    bonus: tuple[tuple[str, ...], ...]
    drawn: tuple[str, ...] = ()
    bonus_deck: tuple[FaceDown, ...]
    #: The rooms lying on the deck of room cards. Their sizes are no secret.
    laid: tuple[FaceDown, ...] = ()
    cards: tuple[int, ...]
    cards_aside: tuple[int, ...]
    #: For each size, the rooms in its stack and those that stayed in the box.
    stacks: tuple[tuple[str, ...], ...]
    boxed: tuple[tuple[str, ...], ...]

    counts_turns: ClassVar[bool] = True

    # What is on the table.

    def room(self, room: str) -> Room:
        """The row of the room table with this id."""
        return self.game._components.find(room)

    @property
    def is_last_round(self) -> bool:
        return not self.cards or self.round >= self.game.max_rounds

    @property
    def stack_counts(self) -> dict[int | str, int]:
        """The tiles left in each stack: the ten sizes, then "hallway" and "stairs"."""
        counts: dict[int | str, int] = dict(zip(SIZES, map(len, self.stacks), strict=True))
        counts["hallway"], counts["stairs"] = self.hallways, self.stairs
        return counts

    def stack(self, size: int) -> tuple[str, ...]:
        """The rooms in a stack, which are a secret."""
        return self.stacks[SIZES.index(size)]

    def bonus_cards(self, seat: int) -> tuple[scoring.HeldCard, ...]:
        """A seat's bonus cards, which are its secret until the end."""
        return scoring.held_cards(self, seat)

    @property
    def _seat(self) -> int:
        """`player`, for code that runs only before the end."""
        return self.player or 0

    @property
    def _castle(self) -> Castle:
        """The castle of the seat to decide."""
        return self.castles[self.player or 0]

    def _looked_through(self) -> tuple[str, ...]:
        """The rooms that the seat to decide is looking through, sorted. Only it sees them."""
        if isinstance(self.looking, str):
            return (self.looking,) if self.stack_counts[self.looking] else ()
        return () if self.looking is None else tuple(sorted(self.stack(self.looking)))

    def _shows_money(self, seat: int, viewer: int | None) -> bool:
        return self.game.money_is_public or viewer in (None, seat) or self.is_over

    # Which moves are legal.

    def legal_moves(self) -> Sequence[AnyMove]:
        return self._moves

    @cached_property
    def _moves(self) -> Sequence[AnyMove]:
        game = self.game
        match self.phase:
            case "discard":
                return tuple(Move("discard", card) for card in self.bonus[self._seat])
            case "price":
                prices = self._free_prices()
                rooms = [offer.room for offer in self.market if offer.price is None]
                return tuple([_move("price", room, price) for room in rooms for price in prices])
            case "buy":
                money, helps = self.money[self._seat], game.marks_help_to_pay
                rooms = [o.room for o in self.market if money + o.marks * helps >= (o.price or 0)]
                if money >= game.corridor_price:
                    rooms += self._corridors_left()
                return (*[_move("buy", room) for room in self._fitting(rooms)], pieces.PASS)
            case "place":
                return self._castle._plan.placements(*map(self.room, pieces.faces(self.hand or "")))
            case "reward":
                return tuple(Move("reward", kind) for kind in self._next_rewards())
            case "choose":
                claims = filter(self._can_use, map(self._chosen, pieces.CHOICES))
                return tuple(Move("choose", claim.type) for claim in claims)
            case "look":
                return tuple(Move("look", str(stack)) for stack in self._stacks_to_look_at())
            case "lay":
                return (*(Move("lay", room) for room in self._looked_through()), pieces.DONE)
            case "keep":
                return tuple(Move("keep", card) for card in self.drawn)
            case "take":
                rooms = self._fitting(self._corridors_left())
                return (*(Move("take", room) for room in rooms), pieces.DECLINE)
        return ()

    def find_move(self, move: Any) -> Any:
        if self.hand:
            move = pieces.as_listed(move, self.legal_moves(), self.game._components.table)
        return super().find_move(move)

    def _prices_in_use(self) -> tuple[int, ...]:
        """The prices that the rooms in the market may be given, in the order of the rules."""
        prices = self.game._components.prices
        if len(self.market) == len(prices) or not self.game.dearest_prices_stay_empty:
            return prices
        cheapest = sorted(prices)[: len(self.market)]
        return tuple(price for price in prices if price in cheapest)

    def _free_prices(self) -> list[int]:
        taken = {offer.price for offer in self.market}
        return [price for price in self._prices_in_use() if price not in taken]

    def _corridors_left(self) -> list[str]:
        return ["hallway"] * (self.hallways > 0) + ["stairs"] * (self.stairs > 0)

    def _stacks_to_look_at(self) -> list[int | str]:
        corridors = self._corridors_left() if self.game.sleeping_lays_corridors else []
        return [*compress(SIZES, self.stacks), *corridors]

    def _fitting(self, rooms: list[str]) -> list[str]:
        """Those of these tiles that the seat to decide could place."""
        fits, kinds = self._castle._plan.fits, self.game._components.by_id
        return [r for r in rooms if fits(kinds[r]) or (kinds[r] is HALLWAY and fits(HALLWAY_DOWN))]

    # What a move does.

    def apply(self, move: AnyMove, chance: Chance) -> Self:
        state = self._place(move) if isinstance(move, Placement) else self._make(move, chance)
        return state._begin_round(chance) if state.phase == _ROUND_OVER else state

    def _make(self, move: Move, chance: Chance) -> Self:
        match move.verb:
            case "discard":
                return self._discard(move.what)
            case "price":
                return self._price(move.what, move.price)
            case "buy":
                return self._buy(move.what)
            case "pass":
                return self._paid(self.game.pass_money)._carry_on()
            case "reward":
                return self._next_reward(move.what)
            case "choose":
                return self._choose(move.what)
            case "look":
                stack = pieces.read_stack(move.what)
                return self.replace(phase="lay", looking=stack, lays_left=self.game.sleeping_rooms)
            case "lay":
                return self._lay(move.what, chance)
            case "done":
                return self._close_stack(chance)
            case "keep":
                return self._keep(move.what)
            case "take":
                counts = self.reward is not None and self._is_limited(self.reward)
                taken = self.corridors_taken + counts
                return self._in_hand(move.what, corridors_taken=taken, reward=None)
            case "decline":
                others = tuple(reward for reward in self.pending if reward.type != "corridor")
                return self.replace(pending=others)._carry_on()
        raise ValueError(f"{move} is not a move of this game.")

    # Rounds and turns.

    def _discard(self, card: str) -> Self:
        hand = without(self.bonus[self._seat], card)
        deck = (*self.bonus_deck, FaceDown(card, self._seat))
        state = self.replace(bonus=with_item(self.bonus, self._seat, hand), bonus_deck=deck)
        if len(hand) > self.game.bonus_cards_kept:
            return state
        state = state.replace(turn=self.turn + 1, player=self.next_player)
        return state if state.player else state.replace(phase=_ROUND_OVER)

    def _begin_round(self, chance: Chance) -> Self:
        """Top up the market, and hand it to the master builder."""
        game, market = self.game, list(self.market)
        if self.round:  # The rooms of the first market have not been on sale yet.
            kept = () if game.unsold_rooms_leave[game.players - 1] else market
            market = [Offer(o.room, None, o.marks + game.unsold_marks) for o in kept]
        state = pieces.fill_market(self, market, chance)
        state = state.replace(round=self.round + 1, phase="price", player=self.builder)
        if state.market and game.builder_sets_prices[game.players - 1]:
            return state
        return state._open_market()

    def _price(self, room: str, price: int | None) -> Self:
        market = [Offer(room, price, o.marks) if o.room == room else o for o in self.market]
        state = self.replace(market=tuple(market))
        if None in [offer.price for offer in market]:
            return state
        return state.replace(turn=self.turn + 1)._open_market()

    def _open_market(self) -> Self:
        """Start the buying. Rooms that have no price yet take the free prices in order."""
        free = iter(self._free_prices())
        market = [o._replace(price=next(free, None)) if o.price is None else o for o in self.market]
        first = (self.builder + 1) % self.game.players
        dearest_first = sorted(market, key=lambda offer: -(offer.price or 0))
        return self.replace(phase="buy", player=first, market=tuple(dearest_first))

    def _begin_turn(self, **changes: object) -> Self:
        return self.replace(
            phase="buy", turn=self.turn + 1, corridors_taken=0, downstairs_used=False, **changes
        )

    def _end_turn(self) -> Self:
        state = self._begin_turn(player=self.next_player, food_turn=False, reward=None)
        if self.player != self.builder:
            return state
        if self.is_last_round:
            return state.replace(phase="over", player=None)
        return state.replace(phase=_ROUND_OVER, builder=state.player)

    # Buying and placing.

    def _offer(self, room: str) -> Offer:
        """The terms on which a tile is for sale."""
        for offer in self.market:
            if offer.room == room:
                return offer
        return Offer(room, self.game.corridor_price)

    def _payee(self) -> int | None:
        """The seat that is paid for a purchase now, or None for the bank."""
        free_of_builder = self.food_turn and not self.game.food_turn_pays_builder
        return None if self.player == self.builder or free_of_builder else self.builder

    def _paid(self, marks: int) -> Self:
        return self.replace(money=with_item(self.money, self._seat, self.money[self._seat] + marks))

    def _buy(self, room: str) -> Self:
        offer, money = self._offer(room), list(self.money)
        price = offer.price or 0
        money[self._seat] += offer.marks - price
        if (seller := self._payee()) is not None:
            money[seller] += price
        market = tuple([other for other in self.market if other is not offer])
        return self._in_hand(room, money=tuple(money), market=market)

    def _in_hand(self, room: str, **changes: object) -> Self:
        return self._taken_from(room, phase="place", hand=self.room(room).id, **changes)

    def _taken_from(self, stack: str, **changes: object) -> Self:
        """With these changes, and a tile less if `stack` names the hallways or the stairs."""
        hallways, stairs = self.hallways - (stack == "hallway"), self.stairs - (stack == "stairs")
        return self.replace(hallways=hallways, stairs=stairs, **changes)

    def _place(self, placement: Placement) -> Self:
        castle = self._castle._extended(placement)
        claims = self._new_claims(castle)
        state = self.replace(
            castles=with_item(self.castles, self._seat, castle),
            hand=None,
            pending=(*self.pending, *claims),
        )
        if self.game.downstairs_once_a_turn and any(c.type == "downstairs" for c in claims):
            state = state.replace(downstairs_used=True)
        # The castle has scored the rewards' points, and marks need no decision.
        if marks := sum([reward._marks(castle, i) for reward, i in self._new_rewards(castle)]):
            state = state._paid(marks)
        return state._carry_on()

    # Rewards.

    def _new_rewards(self, castle: Castle) -> list[tuple[Reward, int]]:
        """The rewards of the tiles that the castle's last tile completed, each with its tile."""
        rewards, tiles = self.game._components.rewards, castle.tiles
        return [
            (r, index) for index in castle._just_completed for r in rewards[tiles[index].kind.type]
        ]

    def _new_claims(self, castle: Castle) -> list[Claim]:
        """What those rewards give besides points and marks."""
        done = [
            Claim(reward.then, index) for reward, index in self._new_rewards(castle) if reward.then
        ]
        below = [claim for claim in done if claim.type == "downstairs"]
        if not below:
            return done
        due = self._new_downstairs_rewards(castle)
        if self.game.downstairs_once_a_turn:
            due = 0 if self.downstairs_used else min(due, 1)
        # The player picks the order, so the reward goes to the room best worth scoring again.
        rewarded = sorted(below, key=lambda reward: -worth_of(reward.tile, castle._awards))[:due]
        return [reward for reward in done if reward not in below or reward in rewarded]

    def _new_downstairs_rewards(self, castle: Castle) -> int:
        """How many the castle's last tile earns, if a turn has no limit."""
        now = sum(tile.kind.type == "downstairs" for tile in castle.completed)
        new = sum(castle.tiles[i].kind.type == "downstairs" for i in castle._just_completed)
        per_reward = self.game.downstairs_per_reward
        return now // per_reward - (now - new) // per_reward

    def _carry_on(self) -> Self:
        """Go on to the next reward, or else end the turn."""
        if not self.pending:
            return self._end_turn()
        state = self.replace(pending=tuple(filter(self._can_use, self.pending)), reward=None)
        kinds = state._next_rewards()
        if len(kinds) > 1:
            return state.replace(phase="reward")
        return state._next_reward(kinds[0]) if kinds else state._end_turn()

    def _can_use(self, reward: Claim) -> bool:
        """Whether a reward has anything to give just now."""
        game = self.game
        if reward.type == "corridor":
            used_up = self.corridors_taken >= game.corridors_per_turn and self._is_limited(reward)
            return not used_up and bool(self._fitting(self._corridors_left()))
        if reward.type == "sleeping":
            return game.sleeping_rooms > 0 and bool(self._stacks_to_look_at())
        if reward.type == "utility":
            return game.utility_cards > 0 and bool(self.bonus_deck)
        return True

    def _is_limited(self, reward: Claim) -> bool:
        """Whether a corridor reward falls under the limit for one turn."""
        earner = self._castle.tiles[reward.tile].kind
        return earner.type != "downstairs" or self.game.downstairs_corridor_counts

    def _next_rewards(self) -> list[str]:
        """The types of pending reward that may come next."""
        kinds = list(dict.fromkeys(reward.type for reward in self.pending))
        if self.game.food_turn_comes_last and len(kinds) > 1 and "food" in kinds:
            kinds.remove("food")
        return kinds if self.game.choose_reward_order else kinds[:1]

    def _next_reward(self, kind: str) -> Self:
        reward = next(reward for reward in self.pending if reward.type == kind)
        return self.replace(pending=without(self.pending, reward))._give(reward)

    def _give(self, reward: Claim) -> Self:
        if reward.type == "food":
            return self._begin_turn(food_turn=True)
        state = self.replace(phase=pieces.REWARD_PHASES[reward.type], reward=reward)
        if reward.type != "utility":
            return state
        count = self.game.utility_cards
        drawn = tuple(sorted(card.id for card in self.bonus_deck[:count]))
        return state.replace(drawn=drawn, bonus_deck=self.bonus_deck[count:])

    def _chosen(self, kind: str) -> Claim:
        """The reward of this type, in place of the downstairs reward that is being taken."""
        return Claim(kind, self.reward.tile if self.reward else 0)

    def _choice_points(self, kind: str) -> int:
        """What choosing this reward for the downstairs room scores at once."""
        reward, tile = self.game._components.choices[kind], self._chosen(kind).tile
        again = worth_of(tile, self._castle._awards) if reward.again else 0
        return reward._points(self._castle, tile) + again

    def _choose(self, kind: str) -> Self:
        claim, reward = self._chosen(kind), self.game._components.choices[kind]
        if reward._scores:
            earned = (*self.earned[self._seat], (claim, self._choice_points(kind)))
            return self.replace(earned=with_item(self.earned, self._seat, earned))._carry_on()
        if not reward.then:
            return self._paid(reward._marks(self._castle, claim.tile))._carry_on()
        if reward.then == "food":
            return self.replace(pending=(*self.pending, claim))._carry_on()
        return self._give(claim)

    def _lay(self, room: str, chance: Chance) -> Self:
        if isinstance(self.looking, str):
            room, state = pieces.corridor_id(room, self.stack_counts[room]), self._taken_from(room)
        else:
            index = SIZES.index(self.looking)
            stack = without(self.stacks[index], room)
            state = self.replace(stacks=with_item(self.stacks, index, stack))
        laid = (FaceDown(room, self._seat), *self.laid)
        state = state.replace(laid=laid, lays_left=self.lays_left - 1)
        return state if state.lays_left and state._looked_through() else state._close_stack(chance)

    def _close_stack(self, chance: Chance) -> Self:
        stacks = self.stacks
        if isinstance(self.looking, int):
            shuffled = chance.shuffled(self._looked_through())
            stacks = with_item(stacks, SIZES.index(self.looking), shuffled)
        return self.replace(stacks=stacks, looking=None, lays_left=0)._carry_on()

    def _keep(self, card: str) -> Self:
        seat = self._seat
        bonus = with_item(self.bonus, seat, tuple(sorted((*self.bonus[seat], card))))
        deck = (*self.bonus_deck, *(FaceDown(other, seat) for other in without(self.drawn, card)))
        return self.replace(bonus=bonus, bonus_deck=deck, drawn=())._carry_on()

    # Scoring.

    def scores(self) -> tuple[int, ...]:
        return tuple([scoring.score(self, seat) for seat in range(self.game.players)])

    def ledger(self, seat: int) -> tuple[Line, ...]:
        seat = check_seat(self.game, seat)
        final = self._final_lines[seat] if self.is_over else ()
        return (*scoring.track_lines(self, seat), *final)

    @cached_property
    def _final_lines(self) -> list[list[Line]]:
        return [scoring.final_lines(self, seat) for seat in range(self.game.players)]

    @cached_property
    def favour_standings(self) -> tuple[scoring.Standing, ...]:
        """Each favour, with what the seats have and would score if the game ended now."""
        return scoring.favour_standings(self)

    def winners(self) -> tuple[int, ...]:
        measures = [scoring.tie_measures(self)[name] for name in self.game.tie_breaks]
        ranks = list(zip(self.scores(), *measures, strict=True))
        return tuple(seat for seat, rank in enumerate(ranks) if rank == max(ranks))

    # Secrets, words, advice, the drawing and storage are in the other files.

    def redeal(self, seat: int, rng: Random) -> Self:
        return self.replace(**pieces.redeal(self, check_seat(self.game, seat), rng))

    def why_not(self, move: str) -> str | None:
        return words.why_not(self, str(move))

    def describe(self, move: Any, viewer: int | None = None) -> str:
        return words.describe(self, self.find_move(move), check_viewer(self.game, viewer))

    def estimate(self, seat: int) -> float:
        return advice.estimate(self, check_seat(self.game, seat))

    def rate_moves(self) -> list[float]:
        return advice.rate_moves(self)

    def draw(self, viewer: int | None = None) -> Scene:
        return draw(self, check_viewer(self.game, viewer))

    def controls(self) -> Controls:
        return controls(self)

    def to_data(self) -> dict[str, Any]:
        return positions.position_data(self)

    _banked_again = positions.earned_again

    def __repr__(self) -> str:
        doing = "over" if self.is_over else f"seat {self.player} to {pieces.PHASES[self.phase]}"
        return f"<Castles, round {self.round}, {doing}, scores {list(self.scores())}>"


#: The rules that hold a value for each number of players.
BY_PLAYERS = ("prices", *(f.name for f in fields(Castles) if str(f.type).endswith("ByPlayers")))
