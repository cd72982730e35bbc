"""Cards and houses as text, for set-up positions and stored ones.

A colour holds until the next is named: `red B2 4 9 as 5, white 11, wolf 3 of seat 1, pig 4`.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from boardwidgets.core import RuleError, brief, unknown

from ..model.pieces import COLOURS, PIGS, WHITE, Card, Floor, House, Wolf, read_value

_ITEM = re.compile(
    r"""[\s,]*(?:
        wolf\s+(?P<wolf>\d{1,3})\s+of\s+(?:seat\s+)?(?P<owner>\d{1,3})
      | pig\s+(?P<pig>\w{1,20})
      | (?P<number>b?\d{1,3})(?:\s+as\s+(?P<value>b?\d{1,3}))?
      | (?P<colour>[a-z]+)
    )(?![^\s,])""",
    re.VERBOSE | re.ASCII,
)
#: Well above the text of a whole deck.
_MAX_LENGTH = 2000
#: What writing out a piece raises if its fields are wrong. It is then refused for not being text.
_WRONG_TYPES = (AttributeError, TypeError, ValueError)


def house_text(house: House) -> str:
    """What `read_house` reads."""
    wolves = [f"wolf {wolf.value} of seat {wolf.owner}" for wolf in house.wolves]
    pig = [] if house.pig is None else [f"pig {house.pig}"]
    return ", ".join([*map(str, house.floors), *wolves, *pig])


def pile_text(cards: Iterable[Card | str]) -> str:
    """What `read_deck` reads."""
    return ", ".join(f"pig {card}" if isinstance(card, str) else str(card) for card in cards)


def read_house(given: object) -> House:
    """A house, from its floors bottom first, and its wolves and pig."""
    written = given
    if isinstance(given, House):
        with suppress(*_WRONG_TYPES):
            written = house_text(given)
    text = _text(written)
    items = list(_items(text))
    floors = tuple(item for item in items if isinstance(item, Floor))
    pigs = [item for item in items if isinstance(item, str)]
    if not floors:
        raise RuleError(f"A house needs a floor, as in 'red 4 7', but {brief(text)} has none.")
    if len(pigs) > 1 or not all(pig.isdigit() for pig in pigs):
        raise RuleError(f"A house holds one pig token, as in 'pig 4', unlike {brief(text)}.")
    colour = next((floor.colour for floor in floors if floor.colour != WHITE), None)
    if isinstance(given, House) and given.colour != colour:
        raise RuleError(f"The colour of {brief(text)} is {colour!r}, not {brief(given.colour)}.")
    return House(
        colour,
        floors,
        tuple(item for item in items if isinstance(item, Wolf)),
        int(pigs[0]) if pigs else None,
    )


def read_deck(given: object) -> tuple[Card | str, ...]:
    """Floor cards and pig cards, such as `red 4, pig left`."""
    cards: list[Card | str] = []
    for item in _items(_text(given)):
        if isinstance(item, str):
            if item not in PIGS:
                raise RuleError(unknown("pig", item, PIGS))
            cards.append(item)
        elif isinstance(item, Floor) and item.played_as == item.number:
            cards.append(item.card)
        else:
            raise RuleError(f"Wolves, basements and 'as' belong in houses, not in {brief(given)}.")
    return tuple(cards)


def read_cards(given: object) -> tuple[Card, ...]:
    """Floor cards, such as `red 4 7, white 2`."""
    deck = read_deck(given)
    cards = tuple(card for card in deck if isinstance(card, Card))
    if cards != deck:
        raise RuleError(f"A pig card can only lie in the deck, not in {brief(given)}.")
    return cards


def _text(given: object) -> str:
    items = [given] if isinstance(given, Card) else given
    if isinstance(items, list | tuple) and all(isinstance(i, str | Card | Floor) for i in items):
        with suppress(*_WRONG_TYPES):
            # A longer list is too long in any case, so its end is not written out.
            given = ", ".join(f"pig {i}" if i in PIGS else str(i) for i in items[:_MAX_LENGTH])
    if not isinstance(given, str):
        raise RuleError(f"Cards are written as text, as in 'red 4 7, white 2', not {brief(given)}.")
    if len(given) > _MAX_LENGTH:
        raise RuleError(f"{brief(given)} is too long to be a list of cards.")
    return given


def _items(text: str) -> Iterator[Floor | Wolf | str]:
    """The floors, wolves and pigs that the text names."""
    rest, colour, has_number = text.lower().rstrip(", \t\r\n"), None, True
    while rest:
        found = _ITEM.match(rest)
        if not found or found["colour"] in ("wolf", "pig", "as"):
            raise RuleError(
                f"Cannot read {brief(rest.strip(', '), 30)} in {brief(text)}. Write a card as "
                "'red 7' or 'red 9 as 5', a wolf as 'wolf 3 of seat 1', and a pig as 'pig 4'."
            )
        rest = rest[found.end() :]
        if found["colour"]:
            if found["colour"] not in COLOURS:
                raise RuleError(unknown("colour", found["colour"], COLOURS))
            if not has_number:
                break
            colour, has_number = found["colour"], False
        elif found["wolf"]:
            yield Wolf(int(found["owner"]), int(found["wolf"]))
        elif found["pig"]:
            yield found["pig"]
        elif colour is None:
            raise RuleError(f"{brief(text)} must start with a colour, as in 'red 4 7'.")
        else:
            number = read_value(found["number"])
            yield Floor(colour, abs(number), read_value(found["value"] or found["number"]))
            has_number = True
    if not has_number:
        raise RuleError(f"{colour!r} needs a number after it in {brief(text)}.")
