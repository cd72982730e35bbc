"""The rule that stands in the way of a move, in words."""

import re

from boardwidgets.core import counted

from ..engine.houses import free_colours, tallest_without_pig, wolf_capacity
from ..model.pieces import LETTERS, WHITE, Card, House, read_value, value_name
from ..model.position import Position, street

_CARD = r"(?P<colour>[a-z]{1,20}) (?P<number>\d{1,3})"
_FLOOR = rf"{_CARD}(?: as (?P<value>B?\d{{1,3}}))?"
_HOUSE = r"house (?P<house>[A-Z])"
#: Each kind of move: its pattern, an example, and the steps at which it can be made.
_FORMS = {
    "start": (_FLOOR, "start red 9 as 5", ("act",)),
    "build": (rf"{_FLOOR} (?P<side>on|under) {_HOUSE}", "build red 7 on house A", ("act",)),
    "discard": (_CARD, "discard red 7", ("act", "shed")),
    "pass": (_CARD, "pass red 7", ("pass",)),
    "wolf": (rf"(?P<wolf>\d{{1,3}}) to {_HOUSE}", "wolf 5 to house D", ("wolf",)),
    "no": ("wolf", "no wolf", ("wolf",)),
    "pig": (f"to {_HOUSE}", "pig to house A", ("token",)),
}
_WHAT_TO_DO = {
    "act": "build with a card or discard one",
    "shed": "discard down to the hand size",
    "pass": "pick a card to pass",
    "wolf": "move a wolf in, or play 'no wolf'",
    "token": "choose a house for the pig",
}


def why_not(state: Position, text: str) -> str | None:
    """The rule that refuses a move's text."""
    if not state.agenda:
        return "the game is over"
    kind, seat, _ = state.agenda[0]
    verb, _, rest = " ".join(text.split()).partition(" ")
    pattern, example, steps = _FORMS.get(verb, ("", "", ()))
    if kind not in steps:
        return f"seat {seat} must now {_WHAT_TO_DO[kind]}"
    found = re.fullmatch(pattern, rest, re.ASCII)
    if not found:
        return f"such a move is written like {example!r}"
    parts = found.groupdict()
    plot = None
    if letter := parts.get("house"):
        plot = LETTERS.find(letter)
        if all(plot != built for _, built, _ in street(state)):
            return f"there is no house {letter}"
        if verb == "pig":
            return against_pig(state, plot)
        if verb == "wolf":
            return against_wolf(state, int(parts["wolf"])) or against_moving_in(state, plot)
    if verb == "no":
        return None
    card = Card(parts["colour"], int(parts["number"]))
    if card not in state.hands[seat]:
        return f"seat {seat} does not hold the {card}"
    if verb in ("pass", "discard"):
        return f"the {card} is already being passed" if card in state.passing else None
    value = read_value(parts["value"] or parts["number"])
    return _against_building(state, card, value, plot, under=parts.get("side") == "under")


def _against_building(
    state: Position, card: Card, value: int, plot: int | None, under: bool
) -> str | None:
    """Why a card may not go on or under a house, or with no `plot`, start one."""
    game, seat = state.game, state.agenda[0].seat
    if value not in (values := game.values(card.number)):
        return f"the {card} can only be played as {' or '.join(map(value_name, values))}"
    house = None
    if plot is None:
        if len(state.houses[seat]) == game.max_houses:
            return f"a player has at most {counted(game.max_houses, 'house')}"
    elif plot // game.max_houses != seat:
        return f"house {LETTERS[plot]} is another player's, and you build only on your own"
    else:
        house = state.house_at(plot)
    if house and house.colour:
        if card.colour not in (house.colour, WHITE):
            return f"a {house.colour} house takes only {house.colour} and white cards"
    elif card.colour not in (WHITE, *free_colours(state, seat)):
        return f"a player has at most {counted(game.houses_per_colour, f'{card.colour} house')}"
    return _against_value(house, value, under) if house else None


def _against_value(house: House, value: int, under: bool) -> str | None:
    bottom, top = house.floors[0].played_as, house.floors[-1].played_as
    name = value_name(value)
    if not under and value <= top:
        return f"values must rise, and {name} is not higher than the {value_name(top)} on top"
    if under and value > 0:
        return "only a basement may go beneath a house"
    if under and value >= bottom:
        lowest = value_name(bottom)
        return f"values must rise, and {name} is not lower than the {lowest} at the bottom"
    return None


def against_wolf(state: Position, value: int) -> str | None:
    """Why the seat to decide may not move a wolf of this value."""
    waiting = state.waiting[state.agenda[0].seat]
    if value not in waiting:
        return f"no wolf {value} is waiting"
    return None if state.game.any_wolf or value == waiting[0] else "the lowest wolf moves in first"


def against_moving_in(state: Position, plot: int) -> str | None:
    """Why a wolf of the seat to decide may not move into this house."""
    if plot // state.game.max_houses == state.player:
        return "a wolf moves only into another player's house"
    house = state.house_at(plot)
    if len(house.wolves) >= (room := wolf_capacity(state.game, house)):
        return f"house {LETTERS[plot]} is full: it holds {counted(room, 'wolf', 'wolves')}"
    return None


def against_pig(state: Position, plot: int) -> str | None:
    """Why the pig token may not move into this house."""
    if plot in tallest_without_pig(state):
        return None
    if state.house_at(plot).pig is not None:
        return f"house {LETTERS[plot]} already has a pig"
    return "the pig moves into the tallest house that has no pig"


def what_fits(state: Position, house: House | None) -> str:
    """What the seat to decide may build on its house, or with `None`, start one with."""
    game, colours = state.game, free_colours(state, state.agenda[0].seat)
    if house and house.colour:
        colours = (house.colour,)
    cards = f"a {', '.join(colours)} or {WHITE} card" if colours else f"a {WHITE} card"
    if house is None:
        return f"your next house starts with {cards}"
    bottom, top = house.floors[0].played_as, house.floors[-1].played_as
    beneath = f", or as a basement below {value_name(bottom)}" if bottom > -game.basements else ""
    return f"this house takes {cards} above {value_name(top)}{beneath * bool(game.basements)}"
