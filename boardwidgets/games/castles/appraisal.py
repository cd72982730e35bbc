"""What castles, tiles, money and goals are worth to one seat, in points. For bots only."""

from __future__ import annotations

import math
from dataclasses import astuple, dataclass
from functools import lru_cache, reduce
from itertools import islice
from operator import or_
from statistics import fmean
from typing import TYPE_CHECKING, Any, cast

from boardwidgets.core import add_up, choice, shuffled, stream

from .building import Award, Castle, Imagined, per_castle, wall_tiles, worth_of
from .effects import Reward
from .geometry import STEPS, Cell, Pose
from .goals import SIZE_IDS, BonusCard, EachRoom, Goal, OneOfEach
from .pieces import Components, faces
from .placing import stencil, stencils
from .rooms import FOYER, HALLWAY, MAX_DOORS, STAIRS, TYPES, Placement, Room, lay, shape_of
from .scoring import tally

if TYPE_CHECKING:
    from .rules import CastlesState


# What a castle may still earn. The weights are rough guesses.

DOOR_USED = 0.65  # the chance that a given door is connected, in a long game
DOOR_SUITED = 0.3  # the chance that its neighbour is of a given wanted type
TYPE_BUILT = 0.14  # tiles of one type built in a round
TILE_ACCEPTED = 0.25  # the chance that the function of a new effect accepts a given tile
LONG_GAME = 4  # with this many rounds to come, what pays off later has its full value
FEW_DOORS_COST = (16.0, 5.0, 1.5, 0.4)  # for having only 0, 1, 2 or 3 free upstairs doors
WAY_DOWN = 2.0  # the worth of a free downstairs door
SHARED_WALL = 0.05  # for each cell along which a tile lies against the castle
# The cost of each cell between a tile and the foyer: tables and screens are wide.
ACROSS_COST, DOWN_COST = 0.02, 0.12
_FOYER_X, _FOYER_Y = lay(FOYER).centre


Tiles = tuple[int, ...]  # by their indices
# A placement's worth at once, how many tiles it completes, and the points that go to each tile.
_Scored = tuple[float, int, dict[int, int]]


# It is equal only to itself, so it is a quick cache key.
@dataclass(eq=False, slots=True)
class Doors:
    """Some of a castle's free doors, which are unconnected and have space to build on."""

    #: How many each tile has, by its index, if it has any.
    by_tile: dict[int, int]
    total: int
    upstairs: int


#: For each placement: its value before goals, the tiles it completes, the entrances it adds.
SpotValues = list[tuple[float, int, int]]


def _way_to(x: int, y: int, side: str) -> list[Cell]:
    """The two cells in front of a door."""
    return [(x, y), (x + STEPS[side][0], y + STEPS[side][1])]


@lru_cache(maxsize=4096)
def _stencils(pose: Pose, stride: int) -> tuple[int, int, list[tuple[int, bool]], float, float]:
    """Its cells, those with the cells by its fence, and each door's way and whether it is up.

    Last comes the spot at which its middle would be the foyer's.
    """
    cells, _, by_fence = stencils(pose.form, stride)
    ways = [
        (stencil(_way_to(x, y, side), stride), level == "up") for x, y, side, level in pose.openings
    ]
    x, y = _FOYER_X - pose.form.width / 2, _FOYER_Y - pose.form.height / 2
    return cells, cells | by_fence, ways, x, y


@dataclass(frozen=True, slots=True)
class Prize:
    """What completing a room is worth."""

    #: How often the room scores again.
    again: int
    #: All the rest, and the part of it that the castle does not score itself.
    whole: float
    unscored: float


@lru_cache(maxsize=64)
def _prizes(box: Components, time: float) -> tuple[float, dict[str, float], dict[str, Prize]]:
    """The worth of a reward's mark, of each claim, and of each type's rewards but for functions."""
    game = box.rules
    per_mark = 1 / game.marks_per_point + FIRST_MARK * time / LATE_MARKS
    claims = {
        "sleeping": LOOK * time * bool(game.sleeping_rooms),
        "utility": BONUS_CARD * bool(game.utility_cards),
        "food": FOOD_TURN,
        "corridor": FREE_CORRIDOR * bool(game.corridors_per_turn),
    }

    def prize(rewards: list[Reward]) -> Prize:
        points = sum([each.points for each in rewards if isinstance(each.points, int)])
        marks = sum([each.marks for each in rewards if isinstance(each.marks, int)])
        unscored = marks * per_mark + add_up([claims.get(each.then, 0) for each in rewards])
        return Prize(sum([each.again for each in rewards]), points + unscored, unscored)

    best = max([prize([reward]).whole for reward in box.choices.values()])
    claims["downstairs"] = (best + FREE_CHOICE) / game.downstairs_per_reward
    return per_mark, claims, {kind: prize(rewards) for kind, rewards in box.rewards.items()}


class Prospects:
    """One castle's free doors, and what its tiles may still earn in the rounds to come."""

    def __init__(self, castle: Castle, box: Components, rounds: int) -> None:
        self.castle, self._rounds = castle, rounds
        self._time = time = min(1.0, rounds / LONG_GAME)
        plan, kinds = castle._plan, [tile.kind for tile in castle.tiles]
        self._kinds = kinds
        self._per_mark, self.prizes, self._by_type = _prizes(box, time)
        # The rewards that are worked out by a function, and what they come to by a room's id.
        every = [part for part in box.rules.expansion if isinstance(part, Reward)]
        self._varying = [each for each in every if callable(each.points) or callable(each.marks)]
        self._by_room: dict[str, Prize] = {}
        for index in range(len(kinds)) if self._varying else ():
            self._work_out(castle, index)
        # The chance to complete a tile, by its number of unconnected doors.
        self._odds = [n and DOOR_USED**n * rounds / (rounds + n) for n in range(MAX_DOORS + 1)]
        # The cells where nothing can be built, and those beside a tile.
        self._barred, self._rim = plan.taken | plan.by_fences, plan.grid.beside(plan.taken)
        # Each free door: the way to it, its tile, and whether it is upstairs.
        self._doors = []
        for (x, y, side, level), index in plan.unconnected.items():
            front = plan.grid.cell(x, y)
            if not (way := front | plan.grid.moved(front, STEPS[side])) & self._barred:
                self._doors.append((way, index, level == "up"))
        self._ways = reduce(or_, [way for way, _, _ in self._doors], 0)
        self._under: dict[int, Doors] = {}
        self._spot_values: dict[tuple[str, int], SpotValues] = {}
        self.free = free = self._doors_under(self._ways)
        # For each tile that has a free door: what it has scored, and what it may still earn.
        self._worths = {index: worth_of(index, castle._awards) for index in sorted(free.by_tile)}
        left = castle._doors_left
        self._potentials = {
            index: self.potential(kinds[index], worth, left[index], free.by_tile[index])
            for index, worth in self._worths.items()
        }
        self._access_now = self.access(free.upstairs, free.total - free.upstairs)
        #: What the castle's doors and effects are likely to bring yet.
        self.value = self._access_now + add_up(self._potentials.values())
        self.value += add_up(map(self.growth, kinds))

    def _work_out(self, castle: Castle, index: int) -> None:
        """Note what a tile's rewards would give if it were completed in this castle."""
        room = castle.tiles[index].kind
        again, whole, unscored = astuple(self._by_type[room.type])
        for reward in [each for each in self._varying if each.type == room.type]:
            marks = self._per_mark * reward._marks(castle, index) * callable(reward.marks)
            whole += marks + reward._points(castle, index) * callable(reward.points)
            unscored += marks
        self._by_room[room.id] = Prize(again, whole, unscored)

    def potential(self, room: Room, worth: int, left: int, free: int) -> float:
        """What a tile with this many unconnected doors, and so many of them free, may earn."""
        if not free:
            return 0.0
        bonus = 0.0
        if room.effect == "connected":
            bonus = free * room.value * min(1.0, DOOR_SUITED * len(room.targets)) * self._odds[1]
        if free < left:
            return bonus
        prize = self._by_room.get(room.id) or self._by_type[room.type]
        return bonus + (prize.whole + prize.again * (worth + bonus)) * self._odds[left]

    def growth(self, room: Room) -> float:
        """What a room that counts the whole castle earns from tiles still to come."""
        effect = self.castle._effects.get(room.effect)
        if effect is None or effect.among in ("connected", "adjacent"):
            return 0.0
        growth = room.value * len(room.targets or TYPES) * TYPE_BUILT * self._rounds
        return growth * TILE_ACCEPTED if effect.counts else growth

    def access(self, upstairs: int, downstairs: int) -> float:
        """What it is worth to have so many free doors to build on."""
        cramped = FEW_DOORS_COST[upstairs] if upstairs < len(FEW_DOORS_COST) else 0.0
        return self._time * (WAY_DOWN * (downstairs > 0) - cramped)

    def spot_values(self, room: Room, step: int) -> SpotValues:
        """Those of all the castle's placements of the room, in order; or of one in every few."""
        if (found := self._spot_values.get(key := (room.id, step))) is None:
            found = self._spot_values[key] = self._survey(room, step)
        return found

    def _doors_under(self, cells: int) -> Doors:
        """The free doors that a tile on these cells would use or block."""
        by_tile: dict[int, int] = {}
        total = upstairs = 0
        for way, index, is_upstairs in self._doors:
            if way & cells:
                by_tile[index] = by_tile.get(index, 0) + 1
                total, upstairs = total + 1, upstairs + is_upstairs
        doors = self._under[cells] = Doors(by_tile, total, upstairs)
        return doors

    def _survey(self, room: Room, step: int) -> SpotValues:
        """A bot spends most of its time here."""
        plan = self.castle._plan
        found: SpotValues = []
        if not (poses := plan.linked_spots(room)):
            return found
        possible, growth = self.castle._possible_awards(room), self.growth(room)
        among, listed = wall_tiles(possible), 0
        # A student's function may tell any two spots apart.
        by_spot = bool(plan.rules.expansion)
        if self._varying:
            self._work_out(Imagined(self.castle, plan.placements(room)[0]), len(plan.tiles))
        grid, rim, closed = plan.grid, self._rim, self._barred
        left, top, stride, reach = grid.left, grid.top, grid.stride, grid.origin - grid.shift(0, 0)
        # Many spots meet the castle in the same way, and so do the same to it.
        scores: dict[object, _Scored] = {}
        changes: dict[object, tuple[float, int, int]] = {}
        for pose, spots in poses:
            cells, barred, ways, centred_x, centred_y = _stencils(pose, stride)
            for bit, joined in spots[-listed % step :: step]:
                x, y, shift = left + bit % stride, top + bit // stride, bit - reach
                touched = plan.touched(among, room, pose.form, x, y) if among else ()
                in_the_way, free, upstairs = closed >> shift, 0, 0
                for way, is_upstairs in ways:
                    if not way & in_the_way:
                        free += 1
                        upstairs += is_upstairs
                under = barred << shift & self._ways
                lost = self._under.get(under) or self._doors_under(under)
                if by_spot:
                    scores, changes = {}, {}
                if not (change := changes.get(key := (joined, touched, lost, free, upstairs))):
                    if not (scored := scores.get((joined, touched))):
                        at = room.id, x, y, pose.turns
                        outcome = self.castle._outcome(room, at, possible, joined, touched)
                        scored = scores[joined, touched] = self._score(room, growth, *outcome)
                    change = changes[key] = self._change(room, scored, joined, lost, free, upstairs)
                walls = (cells & rim >> shift).bit_count()
                across, down = ACROSS_COST * abs(x - centred_x), DOWN_COST * abs(y - centred_y)
                value, completes, entrances = change
                found.append((value + (SHARED_WALL * walls - across - down), completes, entrances))
            listed += len(spots)
        return found

    def _score(self, room: Room, growth: float, awards: list[Award], done: list[int]) -> _Scored:
        kinds, value = self._kinds, growth
        gains: dict[int, int] = {}
        for _, scorer, _, points in awards:
            value += points
            gains[scorer] = gains.get(scorer, 0) + points
        for index in done:
            kind = room if index == len(kinds) else kinds[index]
            value += (self._by_room.get(kind.id) or self._by_type[kind.type]).unscored
        return value, len(done), gains

    def _change(
        self, room: Room, scored: _Scored, joined: Tiles, lost: Doors, free: int, upstairs: int
    ) -> tuple[float, int, int]:
        """The tile takes the `lost` doors, and brings `free` of its own, so many `upstairs`."""
        (value, completes, gains), kinds, had = scored, self._kinds, self.free
        for index, count in lost.by_tile.items():
            worth = self._worths[index] + gains.get(index, 0)
            left = self.castle._doors_left[index] - joined.count(index)
            value += self.potential(kinds[index], worth, left, had.by_tile[index] - count)
            value -= self._potentials[index]
        value += self.potential(room, gains.get(len(kinds), 0), len(room.doors) - len(joined), free)
        upstairs += had.upstairs - lost.upstairs
        value += self.access(upstairs, had.total - lost.total + free - upstairs) - self._access_now
        return value, completes, free * room.in_market - lost.total


# A castle is appraised for each decision, and changes only once in a round.
@lru_cache(maxsize=32)
def _prospects(castle: Castle, box: Components, rounds: int, _key: object) -> Prospects:
    return Prospects(castle, box, rounds)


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
SPOTS_FOLLOWED = 12  # the best spots of a tile in hand, from which a new goal looks one tile on
CARD_FOCUS = 1.2  # how much faster a seat gathers what its own bonus card counts
SET_PACE = 0.2  # how often in a round a given size or type turns up for a set
CORRIDORS_USED = 0.13  # hallways, or stairs, that a seat takes in a round
# The variance of a seat's count for a favour in each round, and of the demand for each tile.
VARIANCE = 0.3
DEMAND_MARGIN = 0.3  # a stack also runs out if the demand just meets it


# How much a goal's count is changed by one tile, and by one round.
_USUAL_PACE, _USUAL_AREA = (1.0, TYPE_BUILT), 300.0
_PACE = {
    **{f"{kind}_area": (_USUAL_AREA, _USUAL_AREA * TYPE_BUILT) for kind in TYPES},
    **dict.fromkeys(SIZE_IDS, (1.0, 0.1)),
    **dict.fromkeys(("small", "large", "completed", "incomplete"), (1.3, 0.5)),
    **dict.fromkeys(("square", "round"), (1.0, 0.2)),
    **dict.fromkeys(("stairs", "hallway"), (1.0, 0.1)),
    "entrances": (2.0, 0.4),
    "money": (8000.0, 0.0),
}
# Gains are added in this order. Another would round them differently, and so change seeded games.
_ORDER = (*TYPES, *_PACE)


SAMPLES, SAMPLE_ROOMS = 8, 10  # the castles on which a new goal is tried, and their rooms


@lru_cache(maxsize=64)
def _measured_pace(goal: Goal, box: Components) -> tuple[float, float]:
    """As in `_PACE`, for an expansion's goal. Its function is tried on castles built at random."""
    rng, money, changes = stream(0, "pace"), box.rules.starting_money, list[float]()
    rooms = iter(shuffled(box.table.rooms, rng))
    for _ in range(SAMPLES):
        castle = box.foyer(0)
        for room in (HALLWAY, STAIRS, *islice(rooms, SAMPLE_ROOMS)):
            if spots := castle._plan.placements(room):
                before, castle = castle, castle._extended(choice(spots, rng))
                changes.append(goal._counted(castle, money)[0] - goal._counted(before, money)[0])
    by_money = goal._counted(castle, money + MONEY_STEP)[0] - goal._counted(castle, money)[0]
    steps = [abs(change) for change in (*changes, by_money) if change]
    return (fmean(steps) if steps else 1.0), fmean(changes)


@per_castle
def _counts_by_spot(castle: Castle, goal: Goal, money: int, room: Room, step: int) -> list[float]:
    spots = castle._plan.placements(room)[::step]
    return [goal._counted(Imagined(castle, at), money).amount for at in spots]


@per_castle
def _lacking(castle: Castle, count: OneOfEach) -> list[EachRoom]:
    return [kind for kind in count.kinds if not kind(castle).amount]


def _likely(lead: float) -> float:
    """A chance that rises smoothly with a lead, from a half at none."""
    return 0.5 + math.tanh(lead) / 2


@lru_cache(maxsize=1024)
def _favour_worth(
    more: float,
    has: float,
    rivals: tuple[float, ...],
    step: float,
    pace: float,
    places: tuple[int, ...],
    rounds: int,
) -> float:
    ours, spread = has + more, step * math.sqrt(VARIANCE + VARIANCE * rounds)
    place = add_up([_likely((theirs - ours) / spread) for theirs in rivals])
    table, above = (*places, 0), int(place)
    points = table[above] + (table[above + 1] - table[above]) * (place - above)
    # A seat that has none scores nothing, unless the favour is for having the least.
    if ours > 0 or min(pace, has, *rivals) < 0:
        return points
    return points * (1 - math.exp(-pace / step * rounds))


@lru_cache(maxsize=256)
def _goals_of(
    box: Components, favours: tuple[str, ...], cards: tuple[str, ...]
) -> tuple[dict[str, Goal], list[tuple[str, EachRoom]], list[Goal]]:
    """A seat's goals, those that a room adds to wherever it lies, and those to try at each spot."""
    # A favour and a card with one id count the same thing.
    goals: dict[str, Goal] = {name: box.favours[name] for name in favours}
    goals |= {name: box.bonus_cards[name] for name in cards}
    counts = {name: goals[name].count for name in _ORDER if name in goals}
    by_room = [(name, count) for name, count in counts.items() if isinstance(count, EachRoom)]
    return goals, by_room, [goal for name, goal in goals.items() if name in box.own_goals]


class Appraisal:
    """One seat's view of values. It reads no secret but the bonus `cards` that it is given."""

    def __init__(self, state: CastlesState, seat: int, cards: tuple[str, ...] = ()):
        self.state, self.seat, self.game = state, seat, state.game
        game, castle = state.game, state.castles[seat]
        self._components = box = game._components
        stalls = len(box.prices)
        drawn = stalls if game.unsold_rooms_leave[game.players - 1] else min(game.players, stalls)
        # The first market is still to be played while the bonus cards are chosen.
        deck = len(state.cards) + (0 if state.round else len(state.market))
        #: About how many rounds come after this one.
        self.rounds = min(math.ceil(deck / drawn), game.max_rounds - state.round)
        self.prospects = _prospects(castle, box, self.rounds, game.expansion and castle._plan)
        self.cards = [box.bonus_cards[card] for card in cards]
        self._gains: dict[tuple[str, float], float] = {}
        self._races: dict[str, tuple[Any, ...]] = {}
        self._unseen = state.cards + state.cards_aside
        self._purse = PURSE * min(self.rounds, LONG_GAME)
        self._goals, self._by_room, self._to_try = _goals_of(box, state.favours, cards)
        self._per_completion = self._gain("completed", 1) + self._gain("incomplete", -1)
        self._per_entrance, self._per_tile = self._gain("entrances", 1), self._gain("incomplete", 1)
        self._per_mark = 1 / game.marks_per_point
        for name in sorted(box.money_goals & self._goals.keys()):
            richer = self._goals[name]._counted(castle, state.money[seat] + MONEY_STEP).amount
            self._per_mark += self._gain(name, richer - self._has(self._goals[name])) / MONEY_STEP

    def money(self, marks: float) -> float:
        """Money scores at the end. Until then it buys rooms, the first marks most of all."""
        return marks * self._per_mark + self.spending_power(marks)

    def cash(self, marks: int, seat: int | None = None) -> float:
        """What so many more marks are worth to this seat, or in its view to another."""
        money = self.state.money[self.seat if seat is None else seat]
        return self.money(money + marks) - self.money(money)

    def spending_power(self, marks: float) -> float:
        purse = self._purse
        return FIRST_MARK * purse * (1 - math.exp(-max(marks, 0) / purse)) if purse else 0.0

    def placements(self, room: str) -> list[float]:
        """The value of each placement of a tile in hand, in the order of the legal moves."""
        values = []
        for face in faces(room):
            anywhere = self._wherever(face)
            values += [anywhere + value for value in self._by_spot(face)]
        if not (self._to_try and self.rounds):
            return values
        # A new goal may be about places, so the best spots must also leave a way to go on.
        spots = self.state.legal_moves()
        best = sorted(range(len(values)), key=lambda index: -values[index])[:SPOTS_FOLLOWED]
        ahead = {index: self._next_gain(cast(Placement, spots[index])) for index in best}
        most = max(ahead.values())
        return [value + ahead.get(index, 0) - most for index, value in enumerate(values)]

    def _next_gain(self, at: Placement) -> float:
        """What the goals of an expansion could gain from the tile after this one."""
        castle, gains = self.state.castles[self.seat]._extended(at), []
        for goal in self._to_try:
            money, now = self.state.money[self.seat], self._has(goal)
            # Stairs stand in for that tile, since they fit at almost every door.
            counts = {*_counts_by_spot(castle, goal, money, STAIRS, 1)}
            here = self._gain(goal.id, goal._counted(castle, money).amount - now)
            gains.append(max([here, *[self._gain(goal.id, n - now) for n in counts]]) - here)
        return add_up(gains)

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
        count = self._has(card)
        if isinstance(card.count, OneOfEach):
            return self._set(card, count)
        to_come = self._pace(card)[1] * self.rounds * CARD_FOCUS
        return (count + to_come) * card.points / card.per if self.rounds else card._score(count)

    def favour(self, name: str, more: float = 0) -> float:
        """What a favour is likely to score, if the seat had so much more of its thing."""
        if name not in self._races:
            favour, seats = self._components.favours[name], range(self.game.players)
            counts = [tally(self.state, seat, favour).amount for seat in seats]
            rest = *self._pace(favour), favour._places(self.game), self.rounds
            self._races[name] = counts.pop(self.seat), tuple(counts), *rest
        return _favour_worth(more, *self._races[name])

    def _has(self, goal: Goal) -> float:
        return tally(self.state, self.seat, goal).amount

    def _pace(self, goal: Goal) -> tuple[float, float]:
        if goal.id in self._components.own_goals:
            return _measured_pace(goal, self._components)
        return _PACE.get(goal.id, _USUAL_PACE)

    def runs_out(self, stack: int | str, taken: int = 0) -> float:
        """The chance that a stack ends empty, if so many more tiles leave it now."""
        state = self.state
        if isinstance(stack, str):
            left = state.hallways if stack == "hallway" else state.stairs
            # Half of this round is left.
            demand = CORRIDORS_USED * self.game.players * (self.rounds + 0.5)
        else:
            left, unseen = len(state.stack(stack)), self._unseen
            drawn = min(1, (len(state.cards) + 1) / len(unseen)) if state.cards else 0
            demand = unseen.count(stack) * drawn
        if left <= taken or not demand:
            return float(left <= taken)
        return _likely((demand - left + taken + DEMAND_MARGIN) / math.sqrt(VARIANCE * demand))

    def _by_spot(self, room: str, step: int = 1) -> list[float]:
        """The part of each placement's value that depends on the place."""
        kind = self._components.table.by_id[room]
        found = self.prospects.spot_values(kind, step)
        completion, entrance = self._per_completion, self._per_entrance
        values = [value + done * completion + doors * entrance for value, done, doors in found]
        for goal in self._to_try:
            money, now = self.state.money[self.seat] * goal._uses_money, self._has(goal)
            counts = _counts_by_spot(self.state.castles[self.seat], goal, money, kind, step)
            pairs = zip(values, counts, strict=True)
            values = [value + self._gain(goal.id, count - now) for value, count in pairs]
        return values

    def _wherever(self, room: str) -> float:
        """What a tile adds to the final scoring, wherever it goes."""
        kind = self._components.table.by_id[room]
        value = self.game.empty_stack_points * self.runs_out(shape_of(kind))
        value += self._per_tile
        for goal, count in self._by_room:
            if more := count.adds(kind):
                value += self._gain(goal, more)
        for card in self.cards:
            if isinstance(card.count, OneOfEach):
                lacking = _lacking(self.state.castles[self.seat], card.count)
                if any(each.adds(kind) for each in lacking):
                    has = card.per - len(lacking)
                    value += self._set(card, has + 1) - self._set(card, has)
        return value

    def _gain(self, goal: str, more: float) -> float:
        """What so much more of a goal's thing adds to the seat's cards and favours."""
        if goal not in self._goals:
            return 0.0
        if (gain := self._gains.get((goal, more))) is None:
            gain = add_up([card.points * more / card.per for card in self.cards if card.id == goal])
            if goal in self.state.favours:
                gain += self.favour(goal, more) - self.favour(goal)
            self._gains[goal, more] = gain
        return gain

    def _set(self, card: BonusCard, have: float) -> float:
        """A card for one of everything: each thing still lacking has to turn up in time."""
        return card.points * math.pow(1 - math.exp(-SET_PACE * self.rounds), card.per - have)
