"""Positions that do not come from play: set up by hand, dealt again or stored, and their checks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from itertools import islice, pairwise
from random import Random
from typing import TYPE_CHECKING, Any

from ...core import Chance, RuleError, brief, check_seed, draw_luck, schema, stream
from ...core.chance import LUCK_LIMIT
from ...core.classes import decode_fields
from ...core.data import encode
from ...core.schema import Reader, list_of, optional, whole
from ..common import (
    BySeat,
    by_seat,
    check_known,
    check_number,
    check_once,
    is_flat,
    reading_position,
    require,
)
from .expansions import Pig, Power
from .pieces import (
    AUTOMATIC,
    COLOURS,
    DECISIONS,
    HOUSE_COLOURS,
    LETTERS,
    MAX_HAND,
    PIGS,
    WHITE,
    Card,
    Floor,
    House,
    Step,
    Wolf,
    all_cards,
    in_order,
    new_turn,
    read_value,
    value_name,
)

if TYPE_CHECKING:
    from .rules import Wolves, WolvesState

# Whether a game can be played with these rules. Each number's range stands beside its rule.

_MAX_WOLVES = 5


def check_box(game: Wolves) -> None:
    """Refuse rules whose pigs, tokens, wolves and cards do not fit together."""
    for name in ("wolves", "pig_tokens"):
        values = getattr(game, name)
        require(is_flat(values), f"{name} is a list of whole numbers, not {brief(values)}.")
    pigs, tokens, wolves = game.pigs, game.pig_tokens, len(game.wolves)
    has_own_pig = any(isinstance(part, Pig) for part in game.expansion)
    if not isinstance(pigs, tuple) or not (pigs or has_own_pig):
        raise RuleError(f"pigs is a list of names from {list(PIGS)}, not {brief(pigs)}.")
    check_known("pig", pigs, PIGS)
    check_once("pig", pigs)
    require(
        len(tokens) == len(pigs),
        f"pig_tokens needs a value for each of the {len(pigs)} pigs, not {brief(tokens)}.",
    )
    require(wolves <= _MAX_WOLVES, f"wolves holds at most {_MAX_WOLVES} values, not {wolves}.")
    cards = len(all_cards(game.highest_card))
    require(
        game.players * game.hand_size + game.bottom_cards <= cards,
        f"{cards} cards are too few for {game.players} hands of {game.hand_size} and "
        f"{game.bottom_cards} bottom_cards. Lower one of those, or raise highest_card.",
    )
    taken = {*PIGS, "standing_house", "top_card", "fallen_house", "tallest", "pig", "wolf"}
    for part in game.expansion:
        require(part.id not in taken, f"The name of {part!r} is taken. Give it another.")
        taken.add(part.id)
        if isinstance(part, Power):
            highest, depth = game.highest_card, -(part.played_as or 0)
            require(part.number <= highest, f"{part!r} needs highest_card={part.number} or more.")
            require(depth <= game.basements, f"{part!r} needs basements={depth} or more.")


# Setting a position up by hand.


def set_up(
    game: Wolves,
    *,
    hands: BySeat[Any] | None = None,
    houses: BySeat[Any] | None = None,
    player: int | None = 0,
    discards: str | Sequence[Card | str] = "",
    deck: str | Sequence[Card | str] = "",
    cards_left: int | None = None,
    pigs: Sequence[str] | None = None,
    turns_left: int | None = None,
    seed: int = 0,
) -> WolvesState:
    """A position set up by hand, at the start of `player`'s turn. `None` ends the game.

    `hands` and `houses` have an entry for each seat, or are dicts from some of the seats. A
    hand is written `"red 4 7, white 2"`. Houses are written from the bottom, with `/` between
    them: `"red B2 4 9 as 5, pig 3 / green 6, wolf 5 of seat 1"`.

    Hands that are not given are dealt from `seed`. `deck` is the top of the deck, such as
    `"red 3, pig left"`. The other cards lie beneath it, or with `cards_left`, so many floor
    cards are in the deck and the rest are discarded. `pigs` names the pig cards drawn so far,
    and `turns_left` counts the turns after this one, once all are drawn.
    """
    seats, max_turns = range(game.players), game.final_turns * game.players
    if player is not None:
        player = check_number("player", player, 0, game.players - 1)
    if turns_left is not None:
        turns_left = check_number("turns_left", turns_left, 0, max_turns)
    built = tuple(map(_read_houses, map(by_seat("houses", houses, game.players).get, seats)))
    standing = [house for owned in built for house in owned]
    held = {
        s: _read_cards(h) for s, h in by_seat("hands", hands, game.players).items() if h is not None
    }
    top, discarded = _read_deck(deck, game._pigs), _read_cards(discards)

    drawn = _pigs_drawn(game, pigs, standing, top, ended=player is None or turns_left is not None)
    if turns_left is None and len(drawn) == len(game._pigs):
        turns_left = 0 if player is None else max(max_turns - 1, 0)
    size = game.hand_size
    for pig in drawn[: len(game._pigs) - 1]:
        size = game._pigs[pig].hand_size or size
    housed = sum(house.pig is not None for house in standing)

    on_top = [card for card in top if isinstance(card, Card)]
    named = [*on_top, *discarded, *(floor.card for house in standing for floor in house.floors)]
    named += [card for hand in held.values() for card in hand]
    _check_each_card(game, named)
    chance = Chance(stream(check_seed(seed), "position"))
    pool = iter(chance.shuffled([c for c in all_cards(game.highest_card) if c not in named]))
    for seat in seats:
        if seat not in held:
            held[seat] = tuple(islice(pool, size))
            # Hands only run short once nobody draws.
            is_whole = len(held[seat]) == size or turns_left is not None
            require(is_whole, f"Too few cards are left to deal seat {seat} a hand. Name its cards.")
    rest = list(pool)
    beneath = len(rest)
    if cards_left is not None:
        fewest = len(on_top)
        beneath = check_number("cards_left", cards_left, fewest, fewest + len(rest)) - fewest
    unseen = [pig for pig in game._pigs if pig not in drawn and pig not in top]

    state = game.state_class(
        game,
        player=player,
        hands=in_order(held[seat] for seat in seats),
        houses=built,
        waiting=tuple(
            tuple((Counter(game.wolves) - _housed(s, standing)).elements()) for s in seats
        ),
        deck=top + game._deck(rest[:beneath], unseen, chance),
        discards=(*rest[beneath:], *discarded),
        pigs=drawn,
        tokens=game._tokens[len(drawn) if game.homeless_token_leaves else housed :],
        hand_size=size,
        active=player or 0,
        agenda=() if player is None else new_turn(player),
        turns_left=turns_left,
        passed=((),) * game.players,
    )
    return _checked(state)


def _read_houses(given: object) -> tuple[House, ...]:
    if isinstance(given, str):
        given = given.strip().removesuffix("/").split("/") if given.strip() else []
    elif isinstance(given, House):
        given = [given]
    elif given is None:
        given = []
    if not isinstance(given, list | tuple):
        raise RuleError(f"A seat's houses are written 'red 4 7 / green 2', not {brief(given)}.")
    require(len(given) <= len(LETTERS), f"{len(given)} houses are more than the street has plots.")
    return tuple(map(_read_house, given))


def _pigs_drawn(
    game: Wolves, pigs: object, houses: list[House], top: tuple[Card | str, ...], ended: bool
) -> tuple[str, ...]:
    """The pigs as given, or else as few as the tokens in the houses need."""
    if pigs is None:
        housed = Counter(house.pig for house in houses if house.pig is not None)
        for count in range(len(game._pigs)):
            if not ended and housed <= Counter(game._tokens[:count]):
                return tuple(pig for pig in game._pigs if pig not in top)[:count]
        return tuple(game._pigs)
    if not isinstance(pigs, list | tuple):
        raise RuleError(f"pigs is a list of the pig cards drawn so far, not {brief(pigs)}.")
    check_known("pig", pigs, game._pigs)
    return tuple(pigs)


def _housed(seat: int, houses: list[House]) -> Counter[int]:
    """The values of the seat's wolves that have moved in."""
    return Counter(wolf.value for house in houses for wolf in house.wolves if wolf.owner == seat)


def redeal(state: WolvesState, seat: int, rng: Random) -> dict[str, Any]:
    """The fields that a seat cannot see, dealt again: other hands, the deck and rivals' picks."""
    game, chance = state.game, Chance(rng)
    known = [state.known_cards(seat, holder) for holder in range(game.players)]
    hidden = set(state.deck).union(*state.hands).difference(*known)
    pool = iter(chance.shuffled([c for c in all_cards(game.highest_card) if c in hidden]))
    hands = in_order(
        [*kept, *islice(pool, len(hand) - len(kept))]
        for kept, hand in zip(known, state.hands, strict=True)
    )
    passing: list[Card] = []
    for holder, hand in enumerate(state.hands if state.passing else ()):
        picked = [card for card in hand if card in state.passing]
        passing += picked if holder == seat else chance.shuffled(hands[holder])[: len(picked)]
    return {
        "luck": draw_luck(rng),
        "hands": hands,
        "deck": game._deck(list(pool), [p for p in game._pigs if p not in state.pigs], chance),
        "passing": tuple(sorted(passing)),
        # What the others passed is a secret too, unless it came to this seat.
        "passed": tuple(
            cards if giver == seat else tuple([card for card in cards if card in hands[seat]])
            for giver, cards in enumerate(state.passed)
        ),
    }


# A position as readable JSON data, and back.

_VERSION = 1
_MAX_ITEMS, _MAX_STEPS = 200, 2000
#: These are stored only if they hold something.
_OF_EFFECTS = {"answers": (), "earned": ()}


def to_data(state: WolvesState) -> dict[str, Any]:
    """Cards and houses are written as text. Any fields that a subclass adds are stored too."""
    written = {
        "agenda": [list(step[:3] if step.plot is None else step) for step in state.agenda],
        "hands": [_pile_text(hand) for hand in state.hands],
        "houses": [[_house_text(house) for house in owned] for owned in state.houses],
        "deck": _pile_text(state.deck),
        "discards": _pile_text(state.discards),
        "passing": _pile_text(state.passing),
        "passed": [_pile_text(cards) for cards in state.passed],
    }
    left_out = ("game", *written, *(name for name in _OF_EFFECTS if not getattr(state, name)))
    others = [field.name for field in fields(state) if field.name not in left_out]
    return {
        "version": _VERSION,
        **{name: encode(getattr(state, name)) for name in others},
        **written,
    }


@reading_position()
def from_data(game: Wolves, data: Any) -> WolvesState:
    schema.check_version(data, _VERSION, "position")
    players, start, text = game.players, game.start(0), schema.text
    seat, number = whole(0, players - 1), whole(0, LUCK_LIMIT)
    hand, values = _sorted(_read_cards), _sorted(list_of(number, max_length=_MAX_ITEMS))
    step, power = schema.row(Step, text, seat, text), schema.row(Step, text, seat, text, number)
    earned = schema.row(lambda *row: row, seat, text, whole(-LUCK_LIMIT, LUCK_LIMIT))
    readers: dict[str, Reader[Any]] = {
        "player": optional(seat),
        "turn": number,
        "active": seat,
        "turns_left": optional(number),
        "agenda": list_of(
            lambda row: power(row) if type(row) is list and row[:1] == ["power"] else step(row),
            max_length=_MAX_STEPS,
        ),
        "hands": list_of(hand, length=players),
        "houses": list_of(list_of(_read_house, max_length=_MAX_ITEMS), length=players),
        "waiting": list_of(values, length=players),
        "deck": lambda given: _read_deck(given, game._pigs),
        "discards": _read_cards,
        "pigs": list_of(text, max_length=_MAX_ITEMS),
        "tokens": values,
        "hand_size": number,
        "passing": hand,
        "passed": list_of(hand, length=players),
        "luck": number,
        "answers": list_of(text, max_length=_MAX_ITEMS),
        "earned": list_of(earned, max_length=_MAX_ITEMS),
    }
    added = {
        name: value for name, value in to_data(start).items() if name not in ("version", *readers)
    }
    every_field = {"version": number, **readers, **dict.fromkeys(added, schema.anything)}
    stored = schema.read(schema.fields(every_field, defaults=added | _OF_EFFECTS), data, "position")
    own = decode_fields({name: stored[name] for name in added}, type(start), start)
    return _checked(start.replace(**{name: stored[name] for name in readers}, **own))


def _sorted(reader: Reader[tuple[Any, ...]]) -> Reader[tuple[Any, ...]]:
    return lambda data: tuple(sorted(reader(data)))


# Cards and houses as text. A colour holds until the next is named, as in
# "red B2 4 9 as 5, white 11, wolf 3 of seat 1, pig 4".

_ITEM = re.compile(
    r"""[\s,]*(?:
        wolf\s+(?P<wolf>\d{1,3})\s+of\s+(?:seat\s+)?(?P<owner>\d{1,3})
      | pig\s+(?P<pig>(?u:\w{1,80}))
      | (?P<number>b?\d{1,3})(?:\s+as\s+(?P<value>b?\d{1,3}))?
      | (?P<colour>[a-z]+)
    )(?![^\s,])""",
    re.VERBOSE | re.ASCII,
)
#: Well above the text of a whole deck.
_MAX_LENGTH = 4000
#: What writing out a piece raises if its fields are wrong. It is then refused for not being text.
_WRONG_TYPES = (AttributeError, TypeError, ValueError)


def _house_text(house: House) -> str:
    """What `_read_house` reads."""
    wolves = [f"wolf {wolf.value} of seat {wolf.owner}" for wolf in house.wolves]
    pig = [] if house.pig is None else [f"pig {house.pig}"]
    return ", ".join([*map(str, house.floors), *wolves, *pig])


def _pile_text(cards: Iterable[Card | str]) -> str:
    """What `_read_deck` reads."""
    return ", ".join(f"pig {card}" if isinstance(card, str) else str(card) for card in cards)


def _read_house(given: object) -> House:
    """A house, from its floors bottom first, and its wolves and pig."""
    written = given
    if isinstance(given, House):
        with suppress(*_WRONG_TYPES):
            written = _house_text(given)
    text = _text(written)
    items = list(_items(text))
    floors = tuple(item for item in items if isinstance(item, Floor))
    pigs = [item for item in items if isinstance(item, str)]
    if not floors:
        raise RuleError(f"A house needs a floor, as in 'red 4 7', but {brief(text)} has none.")
    if len(pigs) > 1 or not all(pig.isascii() and pig.isdigit() for pig in pigs):
        raise RuleError(f"A house holds one pig token, as in 'pig 4', unlike {brief(text)}.")
    colour = next((floor.colour for floor in floors if floor.colour != WHITE), None)
    if isinstance(given, House) and given.colour != colour:
        raise RuleError(f"The colour of {brief(text)} is {colour!r}, not {brief(given.colour)}.")
    wolves = tuple(item for item in items if isinstance(item, Wolf))
    return House(colour, floors, wolves, int(pigs[0]) if pigs else None)


def _read_deck(given: object, pigs: Collection[str] = PIGS) -> tuple[Card | str, ...]:
    """Floor cards and pig cards, such as `red 4, pig left`."""
    cards: list[Card | str] = []
    for item in _items(_text(given, pigs)):
        if isinstance(item, str):
            check_known("pig", [item], pigs)
            cards.append(item)
        elif isinstance(item, Floor) and item.played_as == item.number:
            cards.append(item.card)
        else:
            raise RuleError(f"Wolves, basements and 'as' belong in houses, not in {brief(given)}.")
    return tuple(cards)


def _read_cards(given: object) -> tuple[Card, ...]:
    """Floor cards, such as `red 4 7, white 2`."""
    deck = _read_deck(given)
    cards = tuple(card for card in deck if isinstance(card, Card))
    if cards != deck:
        raise RuleError(f"A pig card can only lie in the deck, not in {brief(given)}.")
    return cards


def _text(given: object, pigs: Collection[str] = ()) -> str:
    items = [given] if isinstance(given, Card) else given
    if isinstance(items, list | tuple) and all(isinstance(i, str | Card | Floor) for i in items):
        with suppress(*_WRONG_TYPES):
            # A longer list is too long in any case, so its end is not written out.
            given = ", ".join(f"pig {i}" if i in pigs else str(i) for i in items[:_MAX_LENGTH])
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
            check_known("colour", [found["colour"]], COLOURS)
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


# Whether a position is one that the rules allow.

#: The steps that need a certain other step later in the turn.
_FOLLOWED_BY = {"pass": "arrive", "effect": "draw", "power": "draw"}


def _checked(state: WolvesState) -> WolvesState:
    """The position, unless it breaks a rule. `RuleError` then says which."""
    for seat, owned in enumerate(state.houses):
        _check_houses(state.game, seat, owned)
    houses = [house for owned in state.houses for house in owned]
    _check_cards(state, houses)
    for seat, waiting in enumerate(state.waiting):
        own, box = sorted([*waiting, *_housed(seat, houses).elements()]), list(state.game.wolves)
        require(own == box, f"Seat {seat}'s wolves are worth {box}, but it has {brief(own)}.")
    names = [part.name for part in state.game._effects.values()]
    check_known("source of points", [name for _, name, _ in state.earned], names)
    check_once("total for", [(seat, name) for seat, name, _ in state.earned])
    _check_pigs(state, houses)
    _check_agenda(state)
    return state


def _check_each_card(game: Wolves, cards: list[Card]) -> None:
    """Each of the cards exists, and is used once."""
    for card in cards:
        known = 1 <= card.number <= game.highest_card
        require(known, f"There is no {card}: the cards run from 1 to {game.highest_card}.")
    check_once("card", map(str, cards))


def _check_houses(game: Wolves, seat: int, houses: tuple[House, ...]) -> None:
    limit = game.max_houses
    require(len(houses) <= limit, f"Seat {seat} has {len(houses)} houses, and may have {limit}.")
    for colour in HOUSE_COLOURS:
        count, limit = sum(house.colour == colour for house in houses), game.houses_per_colour
        require(count <= limit, f"Seat {seat} has {count} {colour} houses, and may have {limit}.")
    for house in houses:
        where = f"Seat {seat}'s house {brief(_house_text(house))}"
        for floor in house.floors:
            value = value_name(floor.played_as)
            allowed = floor.played_as in game.values(floor.number)
            require(allowed, f"{where}: the {floor.card} cannot be played as {value}.")
            fits = floor.colour in (house.colour, WHITE)
            require(fits, f"{where}: a {floor.colour} card cannot go in a {house.colour} house.")
        for lower, upper in pairwise(house.floors):
            rises = lower.played_as < upper.played_as
            require(rises, f"{where}: values must rise, but the {upper} is on the {lower}.")
        room = game.wolf_capacity(house)
        require(len(house.wolves) <= room, f"{where} has too many wolves: it holds {room}.")
        for wolf in house.wolves:
            rival = wolf.owner != seat and wolf.owner < game.players
            require(rival, f"{where}: a wolf must belong to another of the {game.players} seats.")


def _check_cards(state: WolvesState, houses: list[House]) -> None:
    game = state.game
    held = [card for hand in state.hands for card in hand]
    built = [floor.card for house in houses for floor in house.floors]
    cards = [*held, *built, *state.discards, *(c for c in state.deck if isinstance(c, Card))]
    _check_each_card(game, cards)
    for card in all_cards(game.highest_card):
        require(card in cards, f"The {card} is missing from the position.")
    require(max(map(len, state.hands)) <= MAX_HAND, "A hand holds too many cards.")
    sizes = (game.hand_size, *(pig.hand_size for pig in game._pigs.values()))
    require(state.hand_size in sizes, f"The hand size cannot be {state.hand_size}.")
    require(Counter(state.passing) <= Counter(held), "Only a card in a hand is passed, once.")
    for passed in state.passed:
        require(set(passed) <= set(cards) - set(state.deck), "A passed card must have been dealt.")


def _check_pigs(state: WolvesState, houses: list[House]) -> None:
    game, deck = state.game, state.deck
    unseen = [card for card in deck if isinstance(card, str)]
    require(
        sorted([*state.pigs, *unseen]) == sorted(game._pigs),
        f"The pigs are {list(game._pigs)}, but {brief(list(state.pigs))} are drawn "
        f"and {brief(unseen)} are in the deck.",
    )
    bottom = min(game.bottom_cards, len(deck) - len(unseen))
    for pig in unseen:
        beneath = sum(isinstance(card, Card) for card in deck[deck.index(pig) :])
        require(
            beneath <= bottom if pig == unseen[-1] else beneath >= bottom,
            f"The last pig, and no other, lies among the last {game.bottom_cards + 1} cards, "
            f"but pig {pig!r} has {beneath} floor cards beneath it.",
        )
    housed = [house.pig for house in houses if house.pig is not None]
    due = len(unseen) + sum(step.kind in ("effect", "token") for step in state.agenda)
    used = len(game._tokens) - len(state.tokens)
    require(
        state.tokens == game._tokens[used:]
        and (len(state.tokens) == due if game.homeless_token_leaves else len(state.tokens) >= due)
        and Counter(housed) <= Counter(game._tokens[:used]),
        f"The pig tokens {list(game._tokens)} move in lowest first, one for each pig. With "
        f"{len(state.pigs)} drawn, {brief(housed)} cannot be in houses "
        f"and {brief(list(state.tokens))} left.",
    )


def _check_agenda(state: WolvesState) -> None:
    game, agenda = state.game, state.agenda
    for index, step in enumerate(agenda):
        later = [other.kind for other in agenda[index + 1 :]]
        needs = _FOLLOWED_BY.get(step.kind)
        require(
            step.kind in (*DECISIONS, *AUTOMATIC)
            and _has_cause(state, step)
            and (not needs or needs in later),
            f"The step {brief(step.kind)} cannot come at this point of a turn.",
        )
    all_drawn = len(state.pigs) == len(game._pigs)
    ending = all_drawn and not any(s.kind == "effect" and s.cause == state.pigs[-1] for s in agenda)
    limit = game.final_turns * game.players
    require(
        ending == (state.turns_left is not None) and (state.turns_left or 0) <= limit,
        f"turns_left is from 0 to {limit} once the last pig is drawn, and None until then.",
    )
    if state.player is None:
        require(not agenda and state.turns_left == 0, "The game is over, but turns are left.")
        return
    require(agenda and agenda[-1] == Step("draw", state.active), "A turn must end with its draw.")
    kind, seat, _, _ = agenda[0]
    require(
        seat == state.player and not state.plays_itself(),
        f"Seat {state.player} is to move, but has no card to play and nothing to decide.",
    )
    require(kind == "pass" or not state.passing, "A card is being passed, but no pig asks for it.")
    if kind == "choose":
        question = agenda[1].kind in ("effect", "power") and state._question
        require(question and question.seat == seat, f"No effect asks seat {seat} to choose.")
    require(kind == "choose" or not state.answers, "There are answers, but no effect asks.")


def _has_cause(state: WolvesState, step: Step) -> bool:
    game = state.game
    is_power = step.cause in game._effects and step.cause not in game._pigs
    if step.kind == "power":
        return is_power and step.plot in [plot for _, plot, _ in state.street()]
    if step.kind in ("pass", "arrive"):
        return step.cause in ("left", "right") and bool(game.expansion or step.cause in state.pigs)
    if not step.cause:
        return step.kind in ("act", "wolf", "draw")
    return step.cause in state.pigs or (is_power and step.kind not in ("effect", "token"))
