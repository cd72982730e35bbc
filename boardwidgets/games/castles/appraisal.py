"""What castles, tiles, money and goals are worth to one seat, in points. For bots only."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import add_up

from .building import Award, Castle, wall_tiles, worth_of
from .geometry import STEPS, Cell, Pose
from .pieces import SETS, BonusCard, Components, faces
from .placing import stencil, stencils
from .rooms import FOYER, MAX_DOORS, TYPES, Room, lay, shape_of
from .scoring import tallies

if TYPE_CHECKING:
    from .rules import CastlesState


# What a castle may still earn. The weights are rough guesses.

DOOR_USED = 0.65  # the chance that a given door is connected, in a long game
DOOR_SUITED = 0.3  # the chance that its neighbour is of a given wanted type
TYPE_BUILT = 0.14  # tiles of one type built in a round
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


class SpotValues(NamedTuple):
    """For each placement: its value before goals, the tiles it completes, the entrances it adds."""

    values: list[float]
    completes: list[int]
    entrances: list[int]


def _way_to(x: int, y: int, side: str) -> list[Cell]:
    """The two cells in front of a door."""
    return [(x, y), (x + STEPS[side][0], y + STEPS[side][1])]


@lru_cache(maxsize=4096)
def _stencils(pose: Pose, stride: int) -> tuple[int, int, list[tuple[int, bool]]]:
    """Its cells, those with the cells by its fence, and each door's way and whether it is up."""
    cells, _, by_fence = stencils(pose.form, stride)
    ways = [
        (stencil(_way_to(x, y, side), stride), level == "up") for x, y, side, level in pose.openings
    ]
    return cells, cells | by_fence, ways


class Prospects:
    """One castle's free doors, and what its tiles may still earn in the rounds to come."""

    def __init__(self, castle: Castle, box: Components, rounds: int) -> None:
        self.castle, self._rounds = castle, rounds
        self._time = time = min(1.0, rounds / LONG_GAME)
        game, plan = box.rules, castle._plan
        per_mark = 1 / game.marks_per_point + FIRST_MARK * time / LATE_MARKS
        #: What completing each type of room is worth.
        self.prizes = prizes = {
            "living": 0.0,  # It depends on the room.
            "activity": float(game.activity_points),
            "sleeping": LOOK * time * bool(game.sleeping_rooms),
            "outdoor": game.outdoor_money * per_mark,
            "utility": BONUS_CARD * bool(game.utility_cards),
            "food": FOOD_TURN,
            "corridor": FREE_CORRIDOR * bool(game.corridors_per_turn),
        }
        prizes["downstairs"] = (max(prizes.values()) + FREE_CHOICE) / game.downstairs_per_reward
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
        kinds, left = [tile.kind for tile in castle.tiles], castle._doors_left
        self._potentials = {
            index: self.potential(kinds[index], worth, left[index], free.by_tile[index])
            for index, worth in self._worths.items()
        }
        self._access_now = self.access(free.upstairs, free.total - free.upstairs)
        #: What the castle's doors and effects are likely to bring yet.
        self.value = self._access_now + add_up(self._potentials.values())
        self.value += add_up(map(self.growth, kinds))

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
        return room.value * len(room.targets) * TYPE_BUILT * self._rounds

    def access(self, upstairs: int, downstairs: int) -> float:
        """What it is worth to have so many free doors to build on."""
        cramped = FEW_DOORS_COST[upstairs] if upstairs < len(FEW_DOORS_COST) else 0.0
        return self._time * (WAY_DOWN * (downstairs > 0) - cramped)

    def spot_values(self, room: Room, step: int) -> SpotValues:
        """Those of all the castle's placements of the room, in order; or of one in every few."""
        if (room.id, step) not in self._spot_values:
            self._spot_values[room.id, step] = self._survey(room, step)
        return self._spot_values[room.id, step]

    def _doors_under(self, cells: int) -> Doors:
        """The free doors that a tile on these cells would use or block."""
        if (doors := self._under.get(cells := cells & self._ways)) is None:
            doors = Doors({}, 0, 0)
            for way, index, is_upstairs in self._doors:
                if way & cells:
                    doors.by_tile[index] = doors.by_tile.get(index, 0) + 1
                    doors.total += 1
                    doors.upstairs += is_upstairs
            self._under[cells] = doors
        return doors

    def _survey(self, room: Room, step: int) -> SpotValues:
        """A bot spends most of its time here."""
        plan, possible = self.castle._plan, self.castle._possible_awards(room)
        among, listed = wall_tiles(possible), 0
        values, completes, entrances = found = SpotValues([], [], [])
        origin, stride = plan.grid.shift(0, 0), plan.grid.stride
        # Many spots meet the castle in the same way, and so do the same to it.
        scores: dict[object, _Scored] = {}
        changes: dict[object, tuple[float, int, int]] = {}
        for pose in room._poses:
            if not (spots := plan.spots(room, pose)):
                continue
            form, (cells, barred, ways) = pose.form, _stencils(pose, stride)
            centred_x, centred_y = _FOYER_X - form.width / 2, _FOYER_Y - form.height / 2
            for x, y in spots[-listed % step :: step]:
                shift = origin + y * stride + x
                joined = plan.links(room, pose, x, y)
                touched = plan.touched(among, room, form, x, y) if among else ()
                in_the_way, free, upstairs = self._barred >> shift, 0, 0
                for way, is_upstairs in ways:
                    if not way & in_the_way:
                        free += 1
                        upstairs += is_upstairs
                lost = self._doors_under(barred << shift)
                if not (change := changes.get(key := (joined, touched, lost, free, upstairs))):
                    if not (scored := scores.get(key[:2])):
                        scored = scores[key[:2]] = self._score(room, possible, joined, touched)
                    change = changes[key] = self._change(room, scored, joined, lost, free, upstairs)
                walls = (cells & self._rim >> shift).bit_count()
                across, down = ACROSS_COST * abs(x - centred_x), DOWN_COST * abs(y - centred_y)
                values.append(change[0] + (SHARED_WALL * walls - across - down))
                completes.append(change[1])
                entrances.append(change[2])
            listed += len(spots)
        return found

    def _score(self, room: Room, possible: list[Award], joined: Tiles, touched: Tiles) -> _Scored:
        awards, done = self.castle._outcome(room, possible, joined, touched)
        tiles, value = self.castle._plan.tiles, self.growth(room)
        gains: dict[int, int] = {}
        for _, scorer, _, points in awards:
            value += points
            gains[scorer] = gains.get(scorer, 0) + points
        for index in done:
            kind = room.type if index == len(tiles) else tiles[index].kind.type
            value += self.prizes[kind] if kind != "activity" else 0
        return value, len(done), gains

    def _change(
        self, room: Room, scored: _Scored, joined: Tiles, lost: Doors, free: int, upstairs: int
    ) -> tuple[float, int, int]:
        """The tile takes the `lost` doors, and brings `free` of its own, so many `upstairs`."""
        (value, completes, gains), tiles, had = scored, self.castle._plan.tiles, self.free
        for index, count in lost.by_tile.items():
            worth = self._worths[index] + gains.get(index, 0)
            left = self.castle._doors_left[index] - joined.count(index)
            value += self.potential(tiles[index].kind, worth, left, had.by_tile[index] - count)
            value -= self._potentials[index]
        value += self.potential(room, gains.get(len(tiles), 0), len(room.doors) - len(joined), free)
        upstairs += had.upstairs - lost.upstairs
        value += self.access(upstairs, had.total - lost.total + free - upstairs) - self._access_now
        return value, completes, free * room.in_market - lost.total


# A castle is appraised for each decision, and changes only once in a round.
_prospects = lru_cache(maxsize=64)(Prospects)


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


# How much a goal's count is changed by one tile, and by one round.
_USUAL_PACE, _USUAL_AREA = (1.0, TYPE_BUILT), 300.0
_PACE = {
    **{f"{kind}_area": (_USUAL_AREA, _USUAL_AREA * TYPE_BUILT) for kind in TYPES},
    **dict.fromkeys((*SETS["all_sizes"], "stairs", "hallway"), (1.0, 0.1)),
    **dict.fromkeys(("small", "large", "completed", "incomplete"), (1.3, 0.5)),
    **dict.fromkeys(("square", "round"), (1.0, 0.2)),
    "entrances": (2.0, 0.4),
    "money": (8000.0, 0.0),
}


def _likely(lead: float) -> float:
    """A chance that rises smoothly with a lead, from a half at none."""
    return 0.5 + math.tanh(lead) / 2


class Appraisal:
    """One seat's view of values. It reads no secret but the bonus `cards` that it is given."""

    def __init__(self, state: CastlesState, seat: int, cards: tuple[str, ...] = ()):
        self.state, self.seat, self.game = state, seat, state.game
        game, self._components = state.game, state.game._components
        stalls = len(self._components.prices)
        drawn = stalls if game.unsold_rooms_leave[game.players - 1] else min(game.players, stalls)
        # The first market is still to be played while the bonus cards are chosen.
        deck = len(state.cards) + (0 if state.round else len(state.market))
        #: About how many rounds come after this one.
        self.rounds = min(math.ceil(deck / drawn), game.max_rounds - state.round)
        self._tallies = tallies(state)
        self.prospects = _prospects(state.castles[seat], self._components, self.rounds)
        self.cards = [self._components.bonus_cards[card] for card in cards]
        self._gains: dict[tuple[str, int], float] = {}
        self._purse = PURSE * min(self.rounds, LONG_GAME)
        self._goals = {*state.favours, *cards}
        self._per_completion = self._gain("completed", 1) + self._gain("incomplete", -1)
        self._per_entrance = self._gain("entrances", 1)
        goals_per_mark = self._gain("money", MONEY_STEP) / MONEY_STEP
        self._per_mark = 1 / self.game.marks_per_point + goals_per_mark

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
        to_come = _PACE.get(card.id, _USUAL_PACE)[1] * self.rounds * CARD_FOCUS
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
        state = self.state
        if isinstance(stack, str):
            left = state.hallways if stack == "hallway" else state.stairs
            # Half of this round is left.
            demand = CORRIDORS_USED * self.game.players * (self.rounds + 0.5)
        else:
            left, unseen = len(state.stack(stack)), state.cards + state.cards_aside
            drawn = min(1, (len(state.cards) + 1) / len(unseen)) if state.cards else 0
            demand = unseen.count(stack) * drawn
        if left <= taken or not demand:
            return float(left <= taken)
        return _likely((demand - left + taken + DEMAND_MARGIN) / math.sqrt(VARIANCE * demand))

    def _by_spot(self, room: str, step: int = 1) -> list[float]:
        """The part of each placement's value that depends on the place."""
        found = self.prospects.spot_values(self._components.table.by_id[room], step)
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
            if goal in self.state.favours:
                gain += self.favour(goal, more) - self.favour(goal)
            self._gains[goal, more] = gain
        return gain

    def _set(self, card: BonusCard, have: int) -> float:
        """A card for one of everything: each thing still lacking has to turn up in time."""
        return card.points * math.pow(1 - math.exp(-SET_PACE * self.rounds), card.per - have)
