"""Setting a position up by hand. Whatever is not given is filled in from the rules and a seed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from boardwidgets.core import Chance, RuleError, brief, check_seed, stream, unknown
from boardwidgets.core.schema import optional, read_argument, whole

from ..engine.dealing import make_deck
from ..model.pieces import LETTERS, Card, House, all_cards
from ..model.position import NEW_TURN, P
from ..model.rules import Rules, hand_sizes, turns_after_last_pig
from .checks import check, check_once, require
from .notation import read_cards, read_deck, read_house

#: Something for each seat: a list, or a dict from only some of the seats.
BySeat = Sequence[Any] | Mapping[int, Any] | None


def set_up(
    start: P,
    seed: int,
    *,
    hands: BySeat,
    houses: BySeat,
    player: int | None,
    discards: object,
    deck: object,
    cards_left: int | None,
    pigs: Sequence[str] | None,
    turns_left: int | None,
) -> P:
    """The start of a game, changed as `Wolves.position` describes."""
    game = start.game
    player = read_argument(optional(whole(0, game.players - 1)), player, "player")
    max_turns = turns_after_last_pig(game)
    turns_left = read_argument(optional(whole(0, max_turns)), turns_left, "turns_left")
    built = tuple(map(_read_houses, _by_seat("houses", houses, game.players)))
    standing = [house for owned in built for house in owned]
    top, discarded = read_deck(deck), read_cards(discards)
    drawn = _pigs_drawn(game, pigs, standing, top, ended=player is None or turns_left is not None)
    if turns_left is None and len(drawn) == len(game.pigs):
        turns_left = 0 if player is None else max(max_turns - 1, 0)
    size = game.hand_size
    for pig in drawn[: len(game.pigs) - 1]:
        size = hand_sizes(game).get(pig, size)

    given = [h if h is None else read_cards(h) for h in _by_seat("hands", hands, game.players)]
    on_top = [card for card in top if isinstance(card, Card)]
    named = [*on_top, *discarded, *(floor.card for house in standing for floor in house.floors)]
    named += [card for hand in given for card in hand or ()]
    check_once(game, named)
    chance = Chance(stream(check_seed(seed), "position"))
    pool = iter(chance.shuffled([c for c in all_cards(game.highest_card) if c not in named]))
    dealt = tuple(tuple(sorted(islice(pool, size) if h is None else h)) for h in given)
    for seat, hand in enumerate(dealt):
        # Hands only run short once nobody draws.
        is_whole = given[seat] is not None or len(hand) == size or turns_left is not None
        require(is_whole, f"Too few cards are left to deal seat {seat} a hand. Name its cards.")
    rest = list(pool)
    beneath = len(rest)
    if cards_left is not None:
        possible = whole(len(on_top), len(on_top) + len(rest))
        beneath = read_argument(possible, cards_left, "cards_left") - len(on_top)
    unseen = [pig for pig in game.pigs if pig not in drawn and pig not in top]
    housed = sum(house.pig is not None for house in standing)

    state = start.replace(
        player=player,
        hands=dealt,
        houses=built,
        waiting=tuple(_waiting(game, seat, standing) for seat in range(game.players)),
        deck=top + make_deck(rest[:beneath], unseen, game.bottom_cards, chance),
        discards=(*rest[beneath:], *discarded),
        pigs=drawn,
        tokens=game.pig_tokens[len(drawn) if game.homeless_token_leaves else housed :],
        hand_size=size,
        active=player or 0,
        agenda=() if player is None else NEW_TURN[player],
        turns_left=turns_left,
    )
    return check(state)


def _by_seat(name: str, given: object, players: int) -> list[Any]:
    if given is None:
        given = {}
    if isinstance(given, Mapping):
        for seat in given:
            read_argument(whole(0, players - 1), seat, f"A seat in {name}")
        return [given.get(seat) for seat in range(players)]
    if not isinstance(given, list | tuple) or len(given) != players:
        raise RuleError(
            f"{name} is a list with an entry for each of the {players} seats, "
            f"or a dict such as {{0: 'red 4 7'}}, not {brief(given)}."
        )
    return list(given)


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
    return tuple(map(read_house, given))


def _pigs_drawn(
    game: Rules, pigs: object, houses: list[House], top: tuple[Card | str, ...], ended: bool
) -> tuple[str, ...]:
    """The pigs as given, or else as few as the tokens in the houses need."""
    if pigs is None:
        housed = Counter(house.pig for house in houses if house.pig is not None)
        for count in range(len(game.pigs)):
            if not ended and housed <= Counter(game.pig_tokens[:count]):
                return tuple(pig for pig in game.pigs if pig not in top)[:count]
        return game.pigs
    if not isinstance(pigs, list | tuple):
        raise RuleError(f"pigs is a list of the pig cards drawn so far, not {brief(pigs)}.")
    for pig in pigs:
        if not isinstance(pig, str) or pig not in game.pigs:
            raise RuleError(unknown("pig", pig, game.pigs))
    return tuple(pigs)


def _waiting(game: Rules, seat: int, houses: list[House]) -> tuple[int, ...]:
    housed = Counter(wolf.value for house in houses for wolf in house.wolves if wolf.owner == seat)
    return tuple((Counter(game.wolves) - housed).elements())
