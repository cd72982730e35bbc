"""The final score that a seat can expect."""

from ..model.position import Position
from .forecast import Forecast, waiting_worth


def estimate(state: Position, seat: int) -> float:
    """What the seat's houses, its housed wolves and its waiting ones are forecast to earn."""
    if state.is_over:
        return state.scores()[seat]
    forecast, total = Forecast(state), 0.0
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
