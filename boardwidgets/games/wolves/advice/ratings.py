"""Each move's worth, by the forecast, without playing it."""

from ..engine.houses import built_on
from ..model.moves import Move
from ..model.pieces import WHITE, Card
from ..model.position import Position
from .forecast import FLOORS_PER_CARD, Forecast, FutureHouse, waiting_worth


def rate_moves(state: Position) -> list[float]:
    """The change that each legal move makes to what the seat to decide can expect."""
    if not state.agenda:
        return []
    kind, seat, _ = state.agenda[0]
    forecast = Forecast(state, seat if kind == "act" else None)
    moves = state.legal_moves()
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
    wolves, turns = forecast.state.waiting[seat], forecast.turns[seat]
    if not wolves:
        return {}
    room, stands_at = forecast.vacancies(seat)
    waiting = waiting_worth(wolves, turns, room)
    gains = {}
    for index, value in enumerate(wolves if forecast.game.any_wolf else wolves[:1]):
        rest = waiting_worth(wolves[:index] + wolves[index + 1 :], turns, max(room - 1, 0))
        for plot, stands in stands_at.items():
            gains[value, plot] = forecast.wolf_worth(value, stands) + rest - waiting
    return gains


class _Builder:
    """What one seat's houses gain and lose by each card that leaves its hand."""

    def __init__(self, forecast: Forecast, seat: int) -> None:
        self.forecast, self.seat, self.hand = forecast, seat, forecast.state.hands[seat]
        self.own = [future for future in forecast.futures if future.owner == seat]
        self.worths = {old.plot: forecast.worth(old, old) for old in self.own}
        self._floor_worths: dict[int, float] = {}

    def _floor_worth(self, old: FutureHouse) -> float:
        """What each floor that is expected from the hand is worth to a house."""
        if old.plot not in self._floor_worths:
            forecast = self.forecast
            in_hand = forecast.floors_from(self.hand, old.colour, old.house) - FLOORS_PER_CARD
            poorer = forecast.future(self.seat, old.plot, old.colour, old.house, max(in_hand, 0))
            lost = self.worths[old.plot] - forecast.worth(poorer, old)
            self._floor_worths[old.plot] = max(lost, 0) / FLOORS_PER_CARD
        return self._floor_worths[old.plot]

    def loss(self, card: Card, apart_from: int | None = None) -> float:
        """What the houses that the card fits would miss it by."""
        lost, floors_from = 0.0, self.forecast.floors_from
        for old in self.own:
            if old.plot != apart_from and (share := floors_from((card,), old.colour, old.house)):
                lost += share * self._floor_worth(old)
        return lost

    def gain(self, move: Move) -> float:
        """What a build adds. A white card that starts a house takes the best of the colours."""
        if move.kind != "start":
            sites = [old for old in self.own if old.plot == move.plot]
        else:
            empty = [old for old in self.own if old.house is None]
            sites = [old for old in empty if move.card.colour in (old.colour, WHITE)] or empty[:1]
        if not sites:
            return float(self.forecast.game.fallen_points)
        return max(self._gain_at(old, move) for old in sites)

    def _gain_at(self, old: FutureHouse, move: Move) -> float:
        forecast, house = self.forecast, built_on(old.house, move)
        colour, kept = house.colour or old.colour, [card for card in self.hand if card != move.card]
        in_hand = forecast.floors_from(kept, colour, house)
        new = forecast.future(self.seat, old.plot, colour, house, in_hand)
        gained = forecast.worth(new, old) - self.worths[old.plot]
        return gained - self.loss(move.card, old.plot)
