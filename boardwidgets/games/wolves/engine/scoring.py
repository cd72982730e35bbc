"""The pigs' inspection: the one scorer behind the totals, the ledger and the marks."""

from collections.abc import Iterator
from typing import NamedTuple

from boardwidgets.core import Line

from ..model.pieces import LETTERS, House, house_id, pig_id, wolf_id
from ..model.position import Position, street
from ..model.rules import Rules


class Verdict(NamedTuple):
    """What the pigs would say of one house."""

    owner: int
    plot: int
    house: House
    height: int
    stands: bool
    tallest: bool


class Award(NamedTuple):
    """Points for a seat from one house. If a wolf earns them, `wolf` is its index there."""

    seat: int
    source: str
    points: int
    wolf: int = 0


def inspect(state: Position) -> list[Verdict]:
    """The verdict on each house, along the street."""
    game = state.game
    measured = [(owner, plot, h, game.height(h, at_end=True)) for owner, plot, h in street(state)]
    by_colour: dict[str | None, list[int]] = {}
    for _, _, house, height in measured:
        by_colour.setdefault(house.colour, []).append(height)
    verdicts = []
    for owner, plot, house, height in measured:
        heights = by_colour[house.colour]
        alone = heights.count(height) == 1
        if house.colour is None:
            stands = False
        elif len(heights) == 1:
            stands = game.only_house_stands
        else:
            stands = height > min(heights) or not (alone or game.tied_shortest_fall)
        tallest = stands and alone and height == max(heights)
        verdicts.append(Verdict(owner, plot, house, height, stands, tallest))
    return verdicts


def awards(game: Rules, verdict: Verdict) -> Iterator[Award]:
    """All the points that one house gives or costs."""
    owner, _, house, _, stands, tallest = verdict
    if stands:
        yield Award(owner, "standing house", game.standing_points)
        if points := game.top_points(house):
            yield Award(owner, "top card", points)
    else:
        yield Award(owner, "fallen house", game.fallen_points)
    if tallest:
        yield Award(owner, "tallest", game.tallest_points)
    if house.pig is not None:
        yield Award(owner, "pig", house.pig if stands else game.fallen_pig_points)
    for index, wolf in enumerate(house.wolves):
        yield Award(wolf.owner, "wolf", wolf.value if stands else game.fallen_wolf_points, index)


def scores(state: Position, source: str | None = None) -> tuple[int, ...]:
    """Each seat's points: all of them, or those from one source."""
    totals = [0] * state.game.players
    for verdict in inspect(state):
        for award in awards(state.game, verdict):
            if source is None or source == award.source:
                totals[award.seat] += award.points
    return tuple(totals)


def winners(state: Position) -> tuple[int, ...]:
    # The totals come from the method, which a variant of the game may override.
    totals = state.scores()
    leaders = [seat for seat, total in enumerate(totals) if total == max(totals)]
    if len(leaders) > 1:
        totals = scores(state, "wolf")
    return tuple(seat for seat in leaders if totals[seat] == max(totals[s] for s in leaders))


def line_for(verdict: Verdict, award: Award) -> Line:
    """The award as a line of the ledger."""
    house = verdict.house
    name = f"{house.colour or 'all-white'} house {LETTERS[verdict.plot]}"
    pieces: tuple[str, ...] = (house_id(verdict.plot),)
    falling = "" if verdict.stands else ", which falls"
    if award.source == "wolf":
        label = f"Wolf {house.wolves[award.wolf].value} in {name}{falling}"
        pieces += (wolf_id(verdict.plot, award.wolf),)
    elif award.source == "pig":
        label = f"Pig {house.pig} in {name}{falling}"
        pieces += (pig_id(verdict.plot),)
    elif award.source == "top card":
        label = f"The {house.floors[-1].number} on top of {name}"
    else:
        verb = {"standing house": "stands", "fallen house": "falls", "tallest": "is the tallest"}
        label = f"{name[0].upper()}{name[1:]} {verb[award.source]}"
    return Line(award.source, label, award.points, pieces)


def ledger(state: Position, seat: int) -> tuple[Line, ...]:
    """A seat's lines: its own houses, and then its wolves."""
    lines = [
        line_for(verdict, award)
        for verdict in inspect(state)
        for award in awards(state.game, verdict)
        if award.seat == seat
    ]
    return tuple(sorted(lines, key=lambda line: line.source == "wolf"))
