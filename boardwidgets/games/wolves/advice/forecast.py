"""A forecast of the inspection, from how far each house can still grow.

The weights are fitted by least squares to the final scores of games between greedy bots.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, hypot, sqrt, tanh

from boardwidgets.core import add_up

from ..engine.houses import free_colours, wolf_capacity
from ..model.pieces import WHITE, Card, House
from ..model.position import Position
from ..model.rules import turns_after_last_pig

# The floors that a house can expect from each card in hand, and from each draw.
FLOORS_PER_CARD = 0.89
_FLOORS_PER_WHITE_CARD = 0.45
_FLOORS_PER_DRAW = 0.3
_BASEMENTS_PER_DRAW = 0.01
# The floors that one house can expect from each of its owner's turns.
_FLOORS_PER_TURN = 1.04
# How soon growth covers the top card, and what the card that ends on top brings.
_COVERING_RATE = 1.69
_FINAL_TOP_HEIGHT = 0.26
_FINAL_TOP_POINTS = 1.06
# How unsure a race between two houses is, for the growth that they have to come.
_HEIGHT_SPREAD = 0.85
# Not fitted: the first keeps the spread above zero, and the second makes a tie count as a loss.
_MIN_GROWTH = 0.01
_WINNING_LEAD = 0.5
# How soon an empty plot or a white house gets its colour.
_COLOURING_RATE = 0.1
# How surely the pig tokens go to the houses that are tall now, or soon will be.
_PIG_WEIGHT_PER_FLOOR = 1.43
_PIG_GROWTH_SHARE = 0.13
# The part of its value that a waiting wolf earns, given turns and vacancies.
_WOLF_VALUE_SHARE = 0.95
_WOLF_RATE_PER_TURN = 0.19
_WOLF_RATE_PER_VACANCY = 2.04


@dataclass(slots=True)
class FutureHouse:
    """A house as it may end. `house` is `None` for one that has yet to be started."""

    owner: int
    plot: int
    colour: str
    house: House | None
    #: The chance that it ends as a house of this colour.
    chance: float
    #: The floors that it can expect to gain.
    growth: float
    height: float
    top_points: float
    #: Its share of the pig tokens to come is in proportion to this.
    pig_weight: float


class Forecast:
    """How each house may end. `acting` is a seat whose present action counts as taken."""

    def __init__(self, state: Position, acting: int | None = None) -> None:
        self.state, self.game = state, state.game
        self.turns = _actions_left(state)
        if acting is not None:
            self.turns[acting] = max(self.turns[acting] - 1, 0)
        self.futures = [f for seat in range(self.game.players) for f in self._of_seat(seat)]
        self.by_colour: dict[str, list[FutureHouse]] = {}
        self.pig_weight = 0.0
        for future in self.futures:
            self.by_colour.setdefault(future.colour, []).append(future)
            self.pig_weight += future.pig_weight
        self._mean_token = sum(state.tokens) / len(state.tokens) if state.tokens else 0

    def _of_seat(self, seat: int) -> list[FutureHouse]:
        game, houses, hand = self.game, self.state.houses[seat], self.state.hands[seat]
        free = list(free_colours(self.state, seat))
        futures = []
        for index in range(game.max_houses):
            house = houses[index] if index < len(houses) else None
            colour = house.colour if house else None
            if colour is None and free:
                # A white house, which comes before any empty plot, takes its likeliest colour.
                colour = free[0]
                if house:
                    colour = max(free, key=lambda option: self.floors_from(hand, option, house))
                free.remove(colour)
            if colour or house:
                colour, plot = colour or WHITE, seat * game.max_houses + index
                in_hand = self.floors_from(hand, colour, house)
                futures.append(self.future(seat, plot, colour, house, in_hand))
        return futures

    def floors_from(self, cards: Iterable[Card], colour: str, house: House | None) -> float:
        """The floors that the house can expect from these cards in its owner's hand."""
        top = depth = 0
        if house:
            top, depth = house.floors[-1].played_as, -house.floors[0].played_as
        floors = 0.0
        for card in cards:
            own = card.colour
            if own in (colour, WHITE) and (
                card.number > top or depth < card.number <= self.game.basements
            ):
                floors += FLOORS_PER_CARD if own == colour else _FLOORS_PER_WHITE_CARD
        return floors

    def future(
        self, seat: int, plot: int, colour: str, house: House | None, in_hand: float
    ) -> FutureHouse:
        """How the house may end, with `in_hand` floors to come from the hand."""
        game, turns = self.game, self.turns[seat]
        # `room` is the share of the cards that are high enough to go on top.
        room, basements, floors, extra, points = 1.0, game.basements, 0, 0, 0
        if house:
            top, bottom = house.floors[-1].played_as, house.floors[0].played_as
            room -= 1 if top > game.highest_card else top / game.highest_card if top > 0 else 0
            basements += bottom if bottom < 0 else 0
            floors = len(house.floors)
            extra, points = game.height(house, True) - floors, game.top_points(house)
        draws = turns - game.final_turns if turns > game.final_turns else 0
        on_top = in_hand + draws * room * _FLOORS_PER_DRAW
        supply, pace = on_top + draws * basements * _BASEMENTS_PER_DRAW, turns * _FLOORS_PER_TURN
        # A soft minimum: a house needs both the cards and the turns.
        growth = supply * pace / hypot(supply, pace) if pace else 0.0
        covered = tanh(_COVERING_RATE * room * (growth if growth < on_top else on_top))
        height = floors + growth + extra + covered * (_FINAL_TOP_HEIGHT - extra)
        top_points = points + covered * (_FINAL_TOP_POINTS - points)
        coloured = house and house.colour
        chance = 1.0 if coloured else tanh(_COLOURING_RATE * growth * (colour != WHITE))
        weight = 0.0
        if self.state.tokens and not (house and house.pig is not None):
            # A pig token does not count the extra height of a 13 or 14.
            seen = game.height(house) if house and extra else floors
            weight = exp(_PIG_WEIGHT_PER_FLOOR * (seen + _PIG_GROWTH_SHARE * growth))
        return FutureHouse(seat, plot, colour, house, chance, growth, height, top_points, weight)

    def odds(self, future: FutureHouse) -> tuple[float, float]:
        """The chances that the house stands, and that it alone is the tallest."""
        chance, growth, height = future.chance, future.growth, future.height
        beats_none = beats_all = alone = 1.0
        for rival in self.by_colour.get(future.colour, ()):
            if rival.plot != future.plot and (rival.house or rival.owner != future.owner):
                spread = _HEIGHT_SPREAD * sqrt(growth + rival.growth + _MIN_GROWTH)
                beats = 0.5 + 0.5 * tanh((height - rival.height - _WINNING_LEAD) / spread)
                beats_none *= 1 - rival.chance * beats
                beats_all *= 1 - rival.chance * (1 - beats)
                alone *= 1 - rival.chance
        if not self.game.only_house_stands:
            beats_all, alone = beats_all - alone, 0
        return chance * (1 - beats_none + alone), chance * beats_all

    def worth(self, future: FutureHouse, instead_of: FutureHouse) -> float:
        """What its owner can expect of a house, if it took the place of one that is forecast."""
        game, house = self.game, future.house
        stands, tallest = self.odds(future)
        falls = (1 if house else future.chance) - stands
        gain, loss = game.standing_points + future.top_points, float(game.fallen_points)
        if house and house.pig is not None:
            gain, loss = gain + house.pig, loss + game.fallen_pig_points
        elif self._mean_token:
            others = self.pig_weight - instead_of.pig_weight
            chance = 1 - (others / (others + future.pig_weight)) ** len(self.state.tokens)
            gain, loss = gain + chance * self._mean_token, loss + chance * game.fallen_pig_points
        return stands * gain + falls * loss + tallest * game.tallest_points

    def wolf_worth(self, value: int, stands: float) -> float:
        """What a wolf can expect in a house with this chance of standing."""
        return stands * value + (1 - stands) * self.game.fallen_wolf_points

    def vacancies(self, seat: int) -> tuple[float, dict[int, float]]:
        """How many of the seat's wolves can expect room in a house that stands.

        Also gives, by plot, the chance of standing of each rival's house that has room now.
        """
        rooms, stands_at = [], {}
        for future in self.futures:
            if future.owner != seat:
                house, room = future.house, self.game.wolves_per_house
                if house:
                    room = wolf_capacity(self.game, house) - len(house.wolves)
                if room > 0:
                    stands, _ = self.odds(future)
                    rooms.append(room * stands)
                    if house:
                        stands_at[future.plot] = stands
        return add_up(rooms), stands_at


def waiting_worth(wolves: tuple[int, ...], turns: float, room: float) -> float:
    """What waiting wolves can expect, given their owner's turns and the safe room left."""
    return _WOLF_VALUE_SHARE * add_up(
        value
        * tanh(_WOLF_RATE_PER_TURN * max(turns - rank, 0))
        * tanh(_WOLF_RATE_PER_VACANCY * room / (rank + 1))
        for rank, value in enumerate(reversed(wolves))
    )


def _actions_left(state: Position) -> list[float]:
    """How many more times each seat can expect to build or discard."""
    game, players = state.game, state.game.players
    turns: float | None = state.turns_left
    if turns is None:
        cards = len(state.deck) - (len(game.pigs) - len(state.pigs))
        # On average, the last pig lies halfway down the bottom cards.
        drawn = cards - min(cards, game.bottom_cards) / 2
        turns = drawn + turns_after_last_pig(game)
    rounds, rest = divmod(turns, players)
    actions = [
        rounds + min(max(rest - (seat - state.active - 1) % players, 0), 1)
        for seat in range(players)
    ]
    for step in state.agenda:
        if step.kind == "act":
            actions[step.seat] += 1
    return actions
