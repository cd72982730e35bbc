"""What the game tells bots and studies: a forecast of the inspection, and ratings of moves.

The forecast goes by how far each house can still grow. Its weights are fitted by least squares to
the final scores of games between greedy bots.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import exp, hypot, sqrt, tanh
from typing import TYPE_CHECKING, Any

from ...core import add_up, outlook
from ...core.expansions import PartError
from ..common import without
from .expansions import Pig, Power, awards_of
from .pieces import EMPTY_PLOT, WHITE, Card, House, Move, Step, Wolf, built_on, spelled

if TYPE_CHECKING:
    from .rules import Wolves, WolvesState

# The floors that a house can expect from each card in hand, and from each draw.
_FLOORS_PER_CARD = 0.89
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
# Not fitted: the most points of a new power that its owner will cover, and how many choices of one
# effect are looked through.
_MOST_COVERED = 4
_CHOICES_AHEAD = 2


@dataclass(slots=True)
class FutureHouse:
    """A house as it may end. `house` is `None` for one that has yet to be started."""

    owner: int
    plot: int
    colour: str
    house: House | None
    #: The chance that it ends as a house of this colour.
    chance: float
    #: The floors that it can expect from its owner's hand, and to gain in all.
    in_hand: float
    growth: float
    height: float
    top_points: float
    #: Its share of the pig tokens to come is in proportion to this.
    pig_weight: float


class Forecast:
    """How each house may end. `acting` is a seat whose present action counts as taken."""

    def __init__(self, state: WolvesState, acting: int | None = None) -> None:
        self.state, self.game = state, state.game
        self._new_powers = _cards_with_points(self.game)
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
        free = list(self.state.free_colours(seat))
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
            if own != colour and own != WHITE:
                continue
            if card.number > top or depth < card.number <= self.game.basements:
                floors += _FLOORS_PER_CARD if own == colour else _FLOORS_PER_WHITE_CARD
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
        if points > _MOST_COVERED and house and house.floors[-1].number in self._new_powers:
            on_top = 0  # Its owner will leave this card on top.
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
        return FutureHouse(
            seat, plot, colour, house, chance, in_hand, growth, height, top_points, weight
        )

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

    def kept_worth(self, seat: int) -> float:
        """What the seat's cards with new powers may score, if each waits to go on top last."""
        total = 0.0
        for card in self.state.hands[seat]:
            if card.number in self._new_powers:
                own = [self._topped(old, card) for old in self.futures if old.owner == seat]
                total += max(own, default=0)
        return total * min(self.turns[seat], 1)

    def _topped(self, old: FutureHouse, card: Card) -> float:
        """What the card may score on this house, once the lower cards in hand are built."""
        seat, house = old.owner, old.house or EMPTY_PLOT
        is_too_low = house.floors and house.floors[-1].played_as >= card.number
        if is_too_low or card.colour not in (old.colour, WHITE):
            return 0
        topped = built_on(house._replace(colour=old.colour), spelled("top", card, card.number))
        new = self.future(seat, old.plot, old.colour, topped, 0)
        lower = [other for other in self.state.hands[seat] if other.number < card.number]
        new.height += min(self.floors_from(lower, old.colour, old.house), self.turns[seat] - 1)
        return new.top_points * self.odds(new)[0] if new.top_points > _MOST_COVERED else 0

    def wolf_worth(self, value: int, stands: float) -> float:
        """What a wolf can expect in a house with this chance of standing."""
        return stands * value + (1 - stands) * self.game.fallen_wolf_points

    def vacancies(self, seat: int) -> tuple[float, dict[int, float]]:
        """How many of the seat's wolves can expect room in a house that stands.

        Also gives, by plot, the chance of standing of each rival's house that has room now.
        """
        safe_room, stands_at = 0.0, {}
        for future in self.futures:
            if future.owner != seat:
                house, room = future.house, self.game.wolves_per_house
                if house:
                    room = self.game.wolf_capacity(house) - len(house.wolves)
                if room > 0:
                    stands, _ = self.odds(future)
                    safe_room += room * stands
                    if house:
                        stands_at[future.plot] = stands
        return safe_room, stands_at


def waiting_worth(wolves: tuple[int, ...], turns: float, room: float) -> float:
    """What waiting wolves can expect, given their owner's turns and the safe room left."""
    total = 0.0
    for rank, value in enumerate(reversed(wolves)):
        if turns > rank:
            in_time = tanh(_WOLF_RATE_PER_TURN * (turns - rank))
            total += value * in_time * tanh(_WOLF_RATE_PER_VACANCY * room / (rank + 1))
    return _WOLF_VALUE_SHARE * total


def _actions_left(state: WolvesState) -> list[float]:
    """How many more times each seat can expect to build or discard."""
    game, players = state.game, state.game.players
    turns: float | None = state.turns_left
    if turns is None:
        cards = len(state.deck) - (len(game._pigs) - len(state.pigs))
        # On average, the last pig lies halfway down the bottom cards.
        drawn = cards - min(cards, game.bottom_cards) / 2
        turns = drawn + game.final_turns * game.players
    rounds, rest = divmod(turns, players)
    actions = [
        rounds + min(max(rest - (seat - state.active - 1) % players, 0), 1)
        for seat in range(players)
    ]
    for step in state.agenda:
        if step.kind == "act":
            actions[step.seat] += 1
    return actions


# What an expansion adds. Its functions cannot be forecast, so they are tried on the table as it is.


def _cards_with_points(game: Wolves) -> list[int]:
    powers = (part for part in game.expansion if isinstance(part, Power))
    return [power.number for power in powers if power.points and not callable(power.points)]


def _added_points(state: WolvesState) -> list[float]:
    """For each seat: what effects have given, and what new scorings and pigs would give now."""
    game = state.game
    totals = [0.0] * game.players
    for seat, _, points in state.earned:
        totals[seat] += points
    for award in awards_of(game._added_scorings, state):
        totals[award.seat] += award.points
    for part in game.expansion:
        if isinstance(part, Pig) and part.id not in state.pigs:
            # Any seat may draw it, and it has no effect if it comes last.
            share = (1 - 1 / (len(game._pigs) - len(state.pigs))) / game.players
            for drawer in range(game.players) if share else ():
                for seat, _, points in _earned_by(part, state, drawer):
                    totals[seat] += share * points
    return totals


def _earned_by(pig: Pig, state: WolvesState, drawer: int) -> tuple[tuple[int, str, int], ...]:
    """What the pig would give if it were drawn now, with the first option of each choice."""
    agenda = (Step("effect", drawer, pig.id), Step("draw", drawer))
    state = state.replace(agenda=agenda, player=drawer, pigs=(pig.id,), answers=(), earned=())
    # The pig may never meet this table, so a failure here is no fault.
    with suppress(PartError):
        return _after_effects(state, 0).earned
    return ()


def _after_effects(state: WolvesState, ahead: int) -> WolvesState:
    """The table once the effects at hand are over. So many choices are made well."""
    while state.agenda[0].kind in ("effect", "power", "choose"):
        kind, seat, _, _ = state.agenda[0]
        if kind != "choose":
            state = state.after_step()
        elif not ahead:
            state = state.after_move(state.legal_moves()[0])
        else:
            ends = [_after_effects(state.after_move(m), ahead - 1) for m in state.legal_moves()]
            return max(ends, key=lambda end: outlook(end, seat))
    return state


def _added_lead(state: WolvesState, seat: int) -> float:
    """As in `outlook`, the rivals count by half."""
    points = _added_points(state)
    return points[seat] - (add_up(points) - points[seat]) / (2 * (len(points) - 1))


def _added_gains(state: WolvesState, seat: int, moves: list[Move]) -> Iterator[float]:
    """What each move gains by the expansion, with the worth of the cards that it keeps."""
    before = _added_lead(state, seat)
    for move in moves:
        after = state.after_move(move)
        gain = _added_lead(after, seat) - before
        if _cards_with_points(state.game):
            gain += Forecast(after).kept_worth(seat)
        if after.agenda[0].kind == "power":
            gain += outlook(_after_effects(after, _CHOICES_AHEAD), seat) - outlook(after, seat)
        yield gain


# What bots and studies ask for.


def estimate(state: WolvesState, seat: int) -> float:
    """What the seat's houses, its housed wolves and its waiting ones are forecast to earn."""
    if state.is_over:
        return state.scores()[seat]
    forecast, total = Forecast(state), 0.0
    if state.game.expansion:
        total = _added_points(state)[seat] + forecast.kept_worth(seat)
    for future in forecast.futures:
        if future.owner == seat:
            total += forecast.worth(future, future)
        elif future.house:
            for owner, value in future.house.wolves:
                if owner == seat:
                    stands, _ = forecast.odds(future)
                    total += forecast.wolf_worth(value, stands)
    if wolves := state.waiting[seat]:
        owed = sum(step.kind == "wolf" and step.seat == seat for step in state.agenda)
        room, _ = forecast.vacancies(seat)
        total += waiting_worth(wolves, forecast.turns[seat] + owed, room)
    return total


def rate_moves(state: WolvesState) -> list[float]:
    """The change that each legal move makes to what the seat to decide can expect."""
    if state.is_over:
        return []
    kind, seat, _, _ = state.agenda[0]
    moves = state.legal_moves()
    if kind == "choose":
        ends = [_after_effects(state.after_move(move), _CHOICES_AHEAD - 1) for move in moves]
        return [outlook(end, seat) for end in ends]
    ratings = _forecast_gains(Forecast(state, seat if kind == "act" else None), moves)
    if state.game.expansion and kind in ("act", "token"):
        return [a + b for a, b in zip(ratings, _added_gains(state, seat, moves), strict=True)]
    return ratings


def _forecast_gains(forecast: Forecast, moves: list[Move]) -> list[float]:
    kind, seat, _, _ = forecast.state.agenda[0]
    if kind == "token":
        return [_rate_token(forecast, seat, move.plot) for move in moves]
    if kind == "wolf":
        gains = _wolf_gains(forecast, seat)
        return [gains.get((move.value, move.plot), 0.0) for move in moves]
    builder = _Builder(forecast, seat)
    # A discard is worth the best wolf that it lets in.
    wolf = max([0.0, *_wolf_gains(forecast, seat).values()]) if kind == "act" else 0.0
    return [
        wolf - builder.loss(move.card) if move.kind in ("discard", "pass") else builder.gain(move)
        for move in moves
    ]


def _rate_token(forecast: Forecast, seat: int, plot: int) -> float:
    future = next(future for future in forecast.futures if future.plot == plot)
    stands, _ = forecast.odds(future)
    points = stands * forecast.state.tokens[0] + (1 - stands) * forecast.game.fallen_pig_points
    return points if future.owner == seat else -points / forecast.game.players


def _wolf_gains(forecast: Forecast, seat: int) -> dict[tuple[int, int], float]:
    """By a wolf's value and a plot: how much better it is to move in than to wait."""
    state = forecast.state
    wolves, turns = state.waiting[seat], forecast.turns[seat]
    if not wolves:
        return {}
    room, stands_at = forecast.vacancies(seat)
    waiting = waiting_worth(wolves, turns, room)
    gains = {}
    for index, value in enumerate(wolves if forecast.game.any_wolf else wolves[:1]):
        rest = waiting_worth(wolves[:index] + wolves[index + 1 :], turns, max(room - 1, 0))
        for plot, stands in stands_at.items():
            gains[value, plot] = forecast.wolf_worth(value, stands) + rest - waiting
    if forecast.game.expansion:
        before = _added_lead(state, seat)
        for value, plot in gains:
            after = state._move_wolf_in(Wolf(seat, value), plot)
            gains[value, plot] += _added_lead(after, seat) - before
    return gains


class _Builder:
    """What one seat's houses gain and lose by each card that leaves its hand."""

    def __init__(self, forecast: Forecast, seat: int) -> None:
        self.forecast, self.seat, self.hand = forecast, seat, forecast.state.hands[seat]
        self.own = {future.plot: future for future in forecast.futures if future.owner == seat}
        self.worths = {plot: forecast.worth(old, old) for plot, old in self.own.items()}
        #: By card: each plot whose house it fits, and what that house would miss it by.
        self.misses: dict[Card, list[tuple[int, float]]] = {card: [] for card in self.hand}
        for plot, old in self.own.items():
            if old.in_hand and (worth := self._floor_worth(old)):
                for card in self.hand:
                    if share := forecast.floors_from((card,), old.colour, old.house):
                        self.misses[card].append((plot, share * worth))

    def _floor_worth(self, old: FutureHouse) -> float:
        """What each floor that is expected from the hand is worth to a house."""
        fewer = max(old.in_hand - _FLOORS_PER_CARD, 0)
        poorer = self.forecast.future(self.seat, old.plot, old.colour, old.house, fewer)
        return max(self.worths[old.plot] - self.forecast.worth(poorer, old), 0) / _FLOORS_PER_CARD

    def loss(self, card: Card, apart_from: int | None = None) -> float:
        """What the houses that the card fits would miss it by."""
        lost = 0.0
        for plot, missed in self.misses[card]:
            if plot != apart_from:
                lost += missed
        return lost

    def gain(self, move: Move) -> float:
        """What a build adds. A white card that starts a house takes the best of the colours."""
        if move.kind != "start":
            return self._gain_at(self.own[move.plot], move)
        empty = [old for old in self.own.values() if old.house is None]
        sites = [old for old in empty if move.card.colour in (old.colour, WHITE)] or empty[:1]
        if not sites:
            return float(self.forecast.game.fallen_points)
        return max([self._gain_at(old, move) for old in sites])

    def _gain_at(self, old: FutureHouse, move: Move) -> float:
        forecast, house = self.forecast, built_on(old.house or EMPTY_PLOT, move)
        colour = house.colour or old.colour
        in_hand = forecast.floors_from(without(self.hand, move.card), colour, house)
        new = forecast.future(self.seat, old.plot, colour, house, in_hand)
        gained = forecast.worth(new, old) - self.worths[old.plot]
        return gained - self.loss(move.card, old.plot)


def part_uses(states: Sequence[WolvesState]) -> Iterator[dict[str, Any]]:
    """A card counts for its first holder. Chance chose that seat, whereas a seat chooses a pass."""
    holders: dict[Card, int] = {}
    for state in states:
        for seat, hand in enumerate(state.hands):
            for card in hand:
                holders.setdefault(card, seat)
    for card, seat in holders.items():
        yield {"seat": seat, "part": str(card), "kind": card.colour, **card._asdict()}
