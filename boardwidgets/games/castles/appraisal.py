"""What castles, tiles, money and goals are worth to one seat, in points. For bots only."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING, Any, NamedTuple

from boardwidgets.core import add_up

from .building import Castle, wall_tiles, worth_of
from .geometry import Cell, Pose
from .pieces import SETS, BonusCard, Components, faces
from .rooms import FOYER, MAX_DOORS, SIZES, TYPES, Room, lay, pose_of, shape_of
from .scoring import tally_of

if TYPE_CHECKING:
    from .rules import CastlesState


# All that an appraisal may know of a position.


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


# What a castle may still earn.
# Values are in points. The weights are rough guesses.

DOOR_USED = 0.65  # the chance that a given door is connected, in a long game
DOOR_SUITED = 0.3  # the chance that its neighbour is of a given wanted type
TYPE_BUILT = 0.14  # tiles of one type built in a round
LONG_GAME = 4  # with this many rounds to come, what pays off later has its full value
FEW_DOORS_COST = (16.0, 5.0, 1.5, 0.4)  # for having only 0, 1, 2 or 3 free upstairs doors
WAY_DOWN = 2.0  # the worth of a free downstairs door


class Horizon(NamedTuple):
    """The rounds to come after this one, and what completing each type of room is worth."""

    rounds: int
    prizes: tuple[float, ...]


@dataclass(eq=False, slots=True)
class Doors:
    """Some of a castle's free doors, which are unconnected and have space to build on.

    It is equal only to itself, so it is a quick cache key.
    """

    #: How many each tile has, by its index, if it has any.
    by_tile: dict[int, int]
    count: int
    upstairs: int


@lru_cache(maxsize=256)
def _odds(rounds: int) -> tuple[float, ...]:
    """The chance to complete a tile, by its number of unconnected doors."""
    return (0.0, *(DOOR_USED**n * rounds / (rounds + n) for n in range(1, MAX_DOORS + 1)))


# A castle is appraised for each decision, and changes only once in a round.
@lru_cache(maxsize=64)
def prospects(castle: Castle, horizon: Horizon) -> Prospects:
    return Prospects(castle, horizon)


class Prospects:
    """One castle's free doors, and what its tiles may still earn."""

    def __init__(self, castle: Castle, horizon: Horizon) -> None:
        self.castle, self.horizon = castle, horizon
        self.prizes = dict(zip(TYPES, horizon.prizes, strict=True))
        self._odds = _odds(horizon.rounds)
        self._time = min(1.0, horizon.rounds / LONG_GAME)
        plan = castle._plan
        #: The cells where nothing can be built, and those beside a tile.
        self.barred, self.rim = plan.taken | plan.by_fences, plan.grid.beside(plan.taken)
        # Each free door: the space before it, its tile, and whether it is upstairs.
        self._doors = [
            (space, index, level == "up")
            for (x, y, side, level), index in plan.unconnected.items()
            if not (space := plan.grid.approach(x, y, side)) & self.barred
        ]
        self._spaces = reduce(or_, [space for space, _, _ in self._doors], 0)
        self._under: dict[int, Doors] = {}
        self.free = free = self.doors_under(self._spaces)
        # For each tile that has a free door: what it has scored, and what it may still earn.
        self.worths = {index: worth_of(index, castle._awards) for index in sorted(free.by_tile)}
        kinds, left = [tile.kind for tile in castle.tiles], castle._doors_left
        self.potentials = {
            index: self.potential(kinds[index], worth, left[index], free.by_tile[index])
            for index, worth in self.worths.items()
        }
        self.access_now = self.access(free.upstairs, free.count - free.upstairs)
        #: What the castle's doors and effects are likely to bring yet.
        self.value = self.access_now + add_up(self.potentials.values())
        self.value += add_up(map(self.growth, kinds))
        #: Answers that have been worked out from it, one or two for each room.
        self.cache: dict[object, Any] = {}

    @property
    def leads_down(self) -> bool:
        return self.free.count > self.free.upstairs

    def doors_under(self, cells: int) -> Doors:
        """The free doors that a tile on these cells would use or block."""
        doors = self._under.get(cells := cells & self._spaces)
        if doors is None:
            doors = Doors({}, 0, 0)
            for space, index, upstairs in self._doors:
                if space & cells:
                    doors.by_tile[index] = doors.by_tile.get(index, 0) + 1
                    doors.count += 1
                    doors.upstairs += upstairs
            self._under[cells] = doors
        return doors

    def potential(self, room: Room, worth: int, left: int, free: int) -> float:
        """What a tile with this many unconnected doors, and so many of them free, may earn."""
        if not free:
            return 0.0
        bonus = 0.0
        if room.effect == "connected":
            bonus = free * room.value * min(1.0, DOOR_SUITED * len(room.targets)) * self._odds[1]
        if free < left:
            return bonus
        prize = worth + bonus if room.type == "living" else self.prizes[room.type]
        return bonus + prize * self._odds[left]

    def growth(self, room: Room) -> float:
        """What a room that counts the whole castle earns from tiles still to come."""
        if room.effect != "each":
            return 0.0
        return room.value * len(room.targets) * TYPE_BUILT * self.horizon.rounds

    def access(self, upstairs: int, downstairs: int) -> float:
        """What it is worth to have so many free doors to build on."""
        cramped = FEW_DOORS_COST[upstairs] if upstairs < len(FEW_DOORS_COST) else 0.0
        return self._time * (WAY_DOWN * (downstairs > 0) - cramped)


# How good each place for a tile looks, in points.
# A bot spends most of its time here. Many places differ only in where they lie, so what a tile does
# to the castle is worked out once for all the places in which it meets the castle in the same way.

SHARED_WALL = 0.05  # for each cell along which a tile lies against the castle
# The cost of each cell between a tile and the foyer: tables and screens are wide.
ACROSS_COST, DOWN_COST = 0.02, 0.12
_FOYER_X, _FOYER_Y = lay(FOYER).centre

Tiles = tuple[int, ...]  # by their indices


class SpotValues(NamedTuple):
    """For each placement: its value before goals, the tiles it completes, the entrances it adds."""

    values: list[float]
    completes: list[int]
    entrances: list[int]


# What a placement scores, how many tiles it completes, and the points that go to each tile.
_Scored = tuple[float, int, dict[int, int]]
# What a placement does to the castle, wherever it lies: an item of each list of `SpotValues`.
_Change = tuple[float, int, int]


def spot_values(prospects: Prospects, room: Room, step: int = 1) -> SpotValues:
    """Those of all the castle's placements of the room, in order; or of one in every few."""
    found: SpotValues | None = prospects.cache.get(key := (room.id, step))
    if found is None:
        survey = _Survey(prospects, room)
        for turns, spots in prospects.castle._plan.placements(room).by_turns(step):
            survey.add(pose_of(room, turns), spots)
        found = prospects.cache[key] = survey.found
    return found


class _Survey:
    """The values of the spots for one room in one castle."""

    def __init__(self, prospects: Prospects, room: Room) -> None:
        self.castle, self.prospects, self.room = prospects.castle, prospects, room
        self._possible = self.castle._possible_awards(room)
        self._wall_tiles = wall_tiles(self._possible)
        self.found = SpotValues([], [], [])
        self._scores: dict[tuple[Tiles, Tiles], _Scored] = {}
        self._changes: dict[tuple[Tiles, Tiles, Doors, int, int], _Change] = {}

    def add(self, pose: Pose, spots: list[Cell]) -> None:
        """Add the spots at which the room lies in this pose."""
        prospects, room, form, among = self.prospects, self.room, pose.form, self._wall_tiles
        plan = self.castle._plan
        cells, barred, approaches = plan.grid.stencil(pose)
        half_width, half_height = form.width / 2, form.height / 2
        values, completes, entrances = self.found
        origin, stride = plan.grid.shift(0, 0), plan.grid.stride
        for x, y in spots:
            shift = origin + y * stride + x
            joined = tuple(plan.links(room, pose, x, y).values())
            touched = plan.touched(among, room, form, x, y) if among else ()
            in_the_way, free, upstairs = prospects.barred >> shift, 0, 0
            for space, up in approaches:
                if not space & in_the_way:
                    free += 1
                    upstairs += up
            meeting = (joined, touched, prospects.doors_under(barred << shift), free, upstairs)
            if (change := self._changes.get(meeting)) is None:
                change = self._changes[meeting] = self._change(*meeting)
            value, done, doors = change

            walls = (cells & prospects.rim >> shift).bit_count()
            across = ACROSS_COST * abs(x + half_width - _FOYER_X)
            down = DOWN_COST * abs(y + half_height - _FOYER_Y)
            values.append(value + (SHARED_WALL * walls - across - down))
            completes.append(done)
            entrances.append(doors)

    def _change(
        self, joined: Tiles, touched: Tiles, lost: Doors, free: int, upstairs: int
    ) -> _Change:
        """`free` counts the new tile's own free doors, and `upstairs` those of them upstairs."""
        castle, prospects, room = self.castle, self.prospects, self.room
        if (scored := self._scores.get((joined, touched))) is None:
            scored = self._scores[joined, touched] = self._score(joined, touched)
        value, completes, gains = scored
        tiles, had = castle.tiles, prospects.free
        upstairs += had.upstairs - lost.upstairs
        for index, count in lost.by_tile.items():
            worth = prospects.worths[index] + gains.get(index, 0)
            left = castle._doors_left[index] - joined.count(index)
            value += prospects.potential(tiles[index].kind, worth, left, had.by_tile[index] - count)
            value -= prospects.potentials[index]
        worth = gains.get(len(tiles), 0)
        value += prospects.potential(room, worth, len(room.doors) - len(joined), free)
        downstairs = had.count - lost.count + free - upstairs
        value += prospects.access(upstairs, downstairs) - prospects.access_now
        return value, completes, free * room.in_market - lost.count

    def _score(self, joined: Tiles, touched: Tiles) -> _Scored:
        tiles, room = self.castle.tiles, self.room
        awards, done = self.castle._outcome(room, self._possible, joined, touched)
        value = self.prospects.growth(room)
        gains: dict[int, int] = {}
        for _, scorer, _, points in awards:
            value += points
            gains[scorer] = gains.get(scorer, 0) + points
        for index in done:
            kind = room.type if index == len(tiles) else tiles[index].kind.type
            value += self.prospects.prizes[kind] if kind != "activity" else 0
        return value, len(done), gains


# What tiles, money, goals and rewards are worth to one seat, in points.

TURN = 7.4  # what a turn brings, on average, beyond its cost
# What some rewards are worth.
FOOD_TURN = 5.0
BONUS_CARD = 5.5
FREE_CORRIDOR = 1.5
LOOK = 1.0
FREE_CHOICE = 1  # added to the best of the rewards, for being able to choose
FIRST_MARK = 0.0009  # the worth of a first mark that can still be spent
LATE_MARKS = 3  # a reward's marks come on top of others, so they buy this many times less
PURSE = 6000  # the marks that are worth keeping for each round to come
MONEY_STEP = 5000  # the sum by which the goals' gain from a mark is measured
HALLWAY_SAMPLE = 3  # a hallway has very many places, much alike, so one in this many will do
CARD_FOCUS = 1.2  # how much faster a seat gathers what its own bonus card counts
SET_PACE = 0.2  # how often in a round a given size or type turns up for a set
CORRIDORS_USED = 0.13  # hallways, or stairs, that a seat takes in a round
# The variance of a seat's count for a favour in each round, and of the demand for each tile.
VARIANCE = 0.3
DEMAND_MARGIN = 0.3  # a stack also runs out if the demand just meets it


class _Pace(NamedTuple):
    """How much a goal's count is changed by one tile, and by one round."""

    tile: float = 1.0
    round: float = TYPE_BUILT


_USUAL_PACE, _USUAL_AREA = _Pace(), 300.0
_PACE = {
    **{f"{kind}_area": _Pace(_USUAL_AREA, _USUAL_AREA * TYPE_BUILT) for kind in TYPES},
    **dict.fromkeys((*SETS["all_sizes"], "stairs", "hallway"), _Pace(round=0.1)),
    **dict.fromkeys(("small", "large", "completed", "incomplete"), _Pace(tile=1.3, round=0.5)),
    **dict.fromkeys(("square", "round"), _Pace(round=0.2)),
    "entrances": _Pace(tile=2.0, round=0.4),
    "money": _Pace(tile=8000.0, round=0.0),
}


@lru_cache(maxsize=64)
def _horizon(components: Components, rounds: int) -> Horizon:
    game = components.rules
    time = min(1.0, rounds / LONG_GAME)
    prizes = {
        "living": 0.0,  # It depends on the room.
        "activity": float(game.activity_points),
        "sleeping": LOOK * time * bool(game.sleeping_rooms),
        "outdoor": game.outdoor_money * (1 / game.marks_per_point + FIRST_MARK * time / LATE_MARKS),
        "utility": BONUS_CARD * bool(game.utility_cards),
        "food": FOOD_TURN,
        "corridor": FREE_CORRIDOR * bool(game.corridors_per_turn),
    }
    prizes["downstairs"] = (max(prizes.values()) + FREE_CHOICE) / game.downstairs_per_reward
    return Horizon(rounds, tuple([prizes[kind] for kind in TYPES]))


def _likely(lead: float) -> float:
    """A chance that rises smoothly with a lead, from a half at none."""
    return 0.5 + math.tanh(lead) / 2


class Appraisal:
    """One seat's view of values. A rival's bonus cards are unknown: give it no `cards`."""

    def __init__(self, situation: Situation, seat: int, cards: tuple[str, ...] = ()):
        self.situation, self.seat, self.rounds = situation, seat, situation.rounds
        self._components, self.game = situation.components, situation.components.rules
        self.castle = situation.castles[seat]
        estates = zip(situation.castles, situation.money, strict=True)
        self._tallies = [tally_of(castle, money, self._components) for castle, money in estates]
        self.prospects = prospects(self.castle, _horizon(self._components, self.rounds))
        self.cards = [self._components.bonus_cards[card] for card in cards]
        self._gains: dict[tuple[str, int], float] = {}
        self._purse = PURSE * min(self.rounds, LONG_GAME)
        self._goals = {*situation.favours, *cards}
        self._per_completion = self._gain("completed", 1) + self._gain("incomplete", -1)
        self._per_entrance = self._gain("entrances", 1)
        goals_per_mark = self._gain("money", MONEY_STEP) / MONEY_STEP
        self._per_mark = 1 / self.game.marks_per_point + goals_per_mark

    def money(self, marks: float) -> float:
        """Money scores at the end. Until then it buys rooms, the first marks most of all."""
        return marks * self._per_mark + self.spending_power(marks)

    def spending_power(self, marks: float) -> float:
        purse = self._purse
        return FIRST_MARK * purse * (1 - math.exp(-max(marks, 0) / purse)) if purse else 0.0

    def placements(self, room: str) -> list[float]:
        """The value of each placement of a tile in hand, in the order of the legal moves."""
        values = []
        for face in faces(room):
            anywhere = self._wherever(face)
            values += [anywhere + value for value in self._by_spot(face)]
        return values

    def tile(self, room: str) -> float:
        """The value of a tile in its best place; minus infinity if it has none."""
        room = self._components.by_id[room].id
        step, best = HALLWAY_SAMPLE if room == "hallway" else 1, -math.inf
        for face in faces(room):
            if values := self._by_spot(face, step):
                best = max(best, self._wherever(face) + max(values))
        return best

    def card(self, card: BonusCard) -> float:
        """What a bonus card is likely to score."""
        count = self._tallies[self.seat][card.id]
        if card.id in SETS:
            return self._set(card, count)
        to_come = _PACE.get(card.id, _USUAL_PACE).round * self.rounds * CARD_FOCUS
        return (count + to_come) * card.points / card.per if self.rounds else card.score(count)

    def favour(self, favour: str, more: float = 0) -> float:
        """What a favour is likely to score, if the seat had so much more of its thing."""
        counts = [has[favour] for has in self._tallies]
        ours = counts.pop(self.seat) + more
        step, pace = _PACE.get(favour, _USUAL_PACE)
        spread = step * math.sqrt(VARIANCE + VARIANCE * self.rounds)
        place = add_up([_likely((theirs - ours) / spread) for theirs in counts])
        table, above = (*self.game.favour_points, 0), int(place)
        points = table[above] + (table[above + 1] - table[above]) * (place - above)
        return points if ours > 0 else points * (1 - math.exp(-pace / step * self.rounds))

    def runs_out(self, stack: int | str, taken: int = 0) -> float:
        """The chance that a stack ends empty, if so many more tiles leave it now."""
        now = self.situation
        if isinstance(stack, str):
            left = now.hallways if stack == "hallway" else now.stairs
            # Half of this round is left.
            demand = CORRIDORS_USED * self.game.players * (self.rounds + 0.5)
        else:
            left = now.stacks[SIZES.index(stack)]
            drawn = min(1, (now.deck + 1) / len(now.unseen_cards)) if now.deck else 0
            demand = now.unseen_cards.count(stack) * drawn
        if left <= taken or not demand:
            return float(left <= taken)
        return _likely((demand - left + taken + DEMAND_MARGIN) / math.sqrt(VARIANCE * demand))

    def _by_spot(self, room: str, step: int = 1) -> list[float]:
        """The part of each placement's value that depends on the place."""
        found = spot_values(self.prospects, self._components.table.by_id[room], step)
        completion, entrance = self._per_completion, self._per_entrance
        if not completion and not entrance:
            return found.values
        each = zip(*found, strict=True)
        return [value + done * completion + doors * entrance for value, done, doors in each]

    def _wherever(self, room: str) -> float:
        """What a tile adds to the final scoring, wherever it goes."""
        counts = self._components.goal_counts[room]
        shape = shape_of(self._components.table.by_id[room])
        value = self.game.empty_stack_points * self.runs_out(shape)
        value += self._gain("incomplete", 1)
        for goal, more in counts.items():
            if goal in self._goals:
                value += self._gain(goal, more)
        for card in self.cards:
            if card.id in SETS:
                has = self._tallies[self.seat]
                if any(goal in counts and not has[goal] for goal in SETS[card.id]):
                    value += self._set(card, has[card.id] + 1) - self._set(card, has[card.id])
        return value

    def _gain(self, goal: str, more: int) -> float:
        """What so much more of a goal's thing adds to the seat's cards and favours."""
        if goal not in self._goals:
            return 0.0
        if (gain := self._gains.get((goal, more))) is None:
            gain = add_up([card.points * more / card.per for card in self.cards if card.id == goal])
            if goal in self.situation.favours:
                gain += self.favour(goal, more) - self.favour(goal)
            self._gains[goal, more] = gain
        return gain

    def _set(self, card: BonusCard, have: int) -> float:
        """A card for one of everything: each thing still lacking has to turn up in time."""
        return card.points * math.pow(1 - math.exp(-SET_PACE * self.rounds), card.per - have)
