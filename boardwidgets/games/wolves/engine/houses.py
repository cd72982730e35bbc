"""The rules of houses: which colours they take, and which have room for a wolf or a pig."""

from functools import cache

from ..model.moves import Move
from ..model.pieces import B3, HOUSE_COLOURS, WHITE, Card, Floor, House
from ..model.position import Position, street
from ..model.rules import Rules


@cache
def colours_left(built: tuple[str | None, ...], houses_per_colour: int) -> tuple[str, ...]:
    """The colours that a new or all-white house may take, beside houses of these colours."""
    return tuple(colour for colour in HOUSE_COLOURS if built.count(colour) < houses_per_colour)


def free_colours(state: Position, seat: int) -> tuple[str, ...]:
    """The colours that are left to a seat."""
    built = tuple([house.colour for house in state.houses[seat]])
    return colours_left(built, state.game.houses_per_colour)


def next_plot(state: Position, seat: int) -> int:
    """Where the seat's next house would be started."""
    return seat * state.game.max_houses + len(state.houses[seat])


def wolf_capacity(game: Rules, house: House) -> int:
    """How many wolves the house holds. A basement never takes room away."""
    bottom = house.floors[0].played_as
    if bottom == B3 or (bottom < 0 and game.any_basement_makes_room):
        return max(game.wolves_with_b3, game.wolves_per_house)
    return game.wolves_per_house


def vacancies(state: Position, seat: int, enough: int = 0) -> list[int]:
    """The plots where a wolf of this seat may move in: all, or the first `enough`."""
    # For the benchmark, this does without `street`, and asks `wolf_capacity` only if it must.
    game, plots = state.game, []
    for owner, owned in enumerate(state.houses):
        if owner != seat:
            plot = owner * game.max_houses
            for house in owned:
                inside = len(house.wolves)
                if inside < game.wolves_per_house or inside < wolf_capacity(game, house):
                    plots.append(plot)
                    if len(plots) == enough:
                        return plots
                plot += 1
    return plots


def tallest_without_pig(state: Position) -> list[int]:
    """The plots of the houses that tie for the next pig token."""
    plots: list[int] = []
    tallest = 0
    for _, plot, house in street(state):
        if house.pig is None and (height := state.game.height(house)) >= tallest:
            plots = [*plots, plot] if height == tallest else [plot]
            tallest = height
    return plots


def built_on(house: House | None, move: Move) -> House:
    """The house after a move that starts it or adds a floor to it."""
    alone = one_floor_house(move.card, move.value)
    if house is None:
        return alone
    colour, floors, wolves, pig = house
    floors = floors + alone.floors if move.kind == "top" else alone.floors + floors
    return House(colour or alone.colour, floors, wolves, pig)


@cache
def one_floor_house(card: Card, value: int) -> House:
    return House(None if card.colour == WHITE else card.colour, (Floor(*card, value),))
