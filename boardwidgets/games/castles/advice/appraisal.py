"""What tiles, money, goals and rewards are worth to one seat, in points. For bots only."""

import math
from functools import lru_cache
from typing import NamedTuple

from boardwidgets.core import add_up

from ..engine.counting import tally_of
from ..model.components import Components
from ..model.goals import SETS, BonusCard
from ..model.moves import faces
from ..tiles.rooms import SIZES, TYPES, shape_of
from .prospects import LONG_GAME, TYPE_BUILT, Horizon, prospects
from .sites import spot_values
from .situation import Situation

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
