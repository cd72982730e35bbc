"""What tiles, money, goals and rewards are worth to one seat, in points. For bots only."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..engine.legal import faces
from ..model.goals import SETS, BonusCard
from ..tiles.rooms import SIZES, TYPES
from .prospects import TYPE_BUILT, Horizon, Site, prospects

if TYPE_CHECKING:
    from ..state import CastlesState

TURN = 7.4  # what a turn brings, on average, beyond its cost
# What some rewards are worth.
FOOD_TURN = 5.0
BONUS_CARD = 5.5
FREE_CORRIDOR = 1.5
LOOK = 1.0
SPENDING = 0.0009  # for a first mark that can still be spent
PURSE = 6000  # the marks that are worth keeping for each turn to come, up to a few

# For a goal: how much one tile changes its count, and how much a round does.
_PACE = {
    **{f"{kind}_area": (300.0, 300 * TYPE_BUILT) for kind in TYPES},
    **dict.fromkeys((*SETS["all_sizes"], "stairs", "hallway"), (1.0, 0.1)),
    **dict.fromkeys(("small", "large", "completed", "incomplete"), (1.3, 0.5)),
    **dict.fromkeys(("square", "round"), (1.0, 0.2)),
    "entrances": (2.0, 0.4),
    "money": (8000.0, 0.0),
}


def rounds_left(state: CastlesState) -> int:
    """About how many rounds come after this one."""
    game = state.game
    cleared = game.unsold_rooms_leave[game.players - 1]
    drawn = len(game._price_list) if cleared else min(game.players, len(game._price_list))
    return min(math.ceil(len(state.cards) / drawn), game.max_rounds - state.round)


def horizon_of(state: CastlesState) -> Horizon:
    game, rounds = state.game, rounds_left(state)
    time = min(1.0, rounds / 4)
    prizes = {
        "living": 0.0,  # It depends on the room.
        "activity": float(game.activity_points),
        "sleeping": LOOK * time * bool(game.sleeping_rooms),
        "outdoor": game.outdoor_money * (1 / game.marks_per_point + SPENDING * time / 3),
        "utility": BONUS_CARD * bool(game.utility_cards),
        "food": FOOD_TURN,
        "corridor": FREE_CORRIDOR * bool(game.corridors_per_turn),
    }
    prizes["downstairs"] = (max(prizes.values()) + 1) / game.downstairs_per_reward
    return Horizon(rounds, tuple([prizes[kind] for kind in TYPES]))


def _likely(lead: float) -> float:
    """A chance that rises smoothly with a lead, from a half at none."""
    return 0.5 + math.tanh(lead) / 2


class Appraisal:
    """One seat's view of values. A rival's bonus cards are unknown: leave `cards` false."""

    def __init__(self, state: CastlesState, seat: int, horizon: Horizon, cards: bool = True):
        self.state, self.seat, self.rounds = state, seat, horizon.rounds
        self.castle = state.castles[seat]
        self.prospects = prospects(self.castle, horizon)
        self.cards = state.bonus_cards(seat) if cards else ()
        self._goals = {*state.favours, *(card.id for card in self.cards)}
        self._per_completion = self._gain("completed", 1) + self._gain("incomplete", -1)
        self._per_entrance = self._gain("entrances", 1)
        self._per_mark = 1 / state.game.marks_per_point + self._gain("money", 5000) / 5000

    def money(self, marks: float) -> float:
        """Money scores at the end. Until then it buys rooms, the first marks most of all."""
        return marks * self._per_mark + self.spending_power(marks)

    def spending_power(self, marks: float) -> float:
        purse = PURSE * min(self.rounds, 4)
        return SPENDING * purse * (1 - math.exp(-max(marks, 0) / purse)) if purse else 0.0

    def placements(self, room: str, step: int = 1) -> list[float]:
        """The value of each placement of a tile in hand, in the order of the legal moves."""
        values = []
        for face in faces(room):
            anywhere = self._anywhere(face)
            sites = self.prospects.sites(self.castle, self.state.game._table.by_id[face], step)
            values += [anywhere + value for value in self._with_goals(sites)]
        return values

    def tile(self, room: str) -> float:
        """The value of a tile in its best place; minus infinity if it has none."""
        # A hallway has very many places, much alike, so a sample will do.
        return max(self.placements(room, 3 if room == "hallway" else 1), default=-math.inf)

    def card(self, card: BonusCard) -> float:
        """What a bonus card is likely to score."""
        count = self.state._tallies[self.seat][card.id]
        if card.id in SETS:
            return self._set(card, count)
        to_come = _PACE.get(card.id, (1.0, TYPE_BUILT))[1] * self.rounds * 1.2
        return (count + to_come) * card.points / card.per if self.rounds else card.score(count)

    def favour(self, favour: str, more: float = 0) -> float:
        """What a favour is likely to score, if the seat had so much more of its thing."""
        counts = [tally[favour] for tally in self.state._tallies]
        ours = counts.pop(self.seat) + more
        step, pace = _PACE.get(favour, (1.0, TYPE_BUILT))
        spread = step * math.sqrt(0.3 + 0.3 * self.rounds)
        place = sum([_likely((theirs - ours) / spread) for theirs in counts])
        table, above = (*self.state.game.favour_points, 0), int(place)
        points = table[above] + (table[above + 1] - table[above]) * (place - above)
        return points if ours > 0 else points * (1 - math.exp(-pace / step * self.rounds))

    def runs_out(self, stack: int | str, taken: int = 0) -> float:
        """The chance that a stack ends empty, if so many more tiles leave it now."""
        state = self.state
        if isinstance(stack, str):
            left = state.hallways if stack == "hallway" else state.stairs
            demand = 0.13 * state.game.players * (self.rounds + 0.5)
        else:
            left, deck = len(state.stacks[SIZES.index(stack)]), state.cards + state.cards_aside
            demand = (
                deck.count(stack) * min(1, (len(state.cards) + 1) / len(deck)) if state.cards else 0
            )
        if left <= taken or not demand:
            return float(left <= taken)
        return _likely((demand - left + taken + 0.3) / math.sqrt(0.3 * demand))

    def _with_goals(self, sites: Iterable[Site]) -> list[float]:
        completion, entrance = self._per_completion, self._per_entrance
        return [value + done * completion + doors * entrance for value, done, doors in sites]

    def _anywhere(self, room: str) -> float:
        """What a tile adds to the final scoring, wherever it goes."""
        game = self.state.game
        counts, shape = game._goal_counts[room], game._table.by_id[room]._shape
        value = game.empty_stack_points * self.runs_out(shape) + self._gain("incomplete", 1)
        for goal, more in counts.items():
            if goal in self._goals:
                value += self._gain(goal, more)
        for card in self.cards:
            if card.id in SETS:
                tally = self.state._tallies[self.seat]
                if any(goal in counts and not tally[goal] for goal in SETS[card.id]):
                    value += self._set(card, tally[card.id] + 1) - self._set(card, tally[card.id])
        return value

    def _gain(self, goal: str, more: int) -> float:
        """What so much more of a goal's thing adds to the seat's cards and favours."""
        if goal not in self._goals:
            return 0.0
        gain = sum([card.points * more / card.per for card in self.cards if card.id == goal])
        if goal in self.state.favours:
            gain += self.favour(goal, more) - self.favour(goal)
        return gain

    def _set(self, card: BonusCard, have: int) -> float:
        """A card for one of everything: each thing still lacking has to turn up in time."""
        return card.points * math.pow(1 - math.exp(-0.2 * self.rounds), card.per - have)
