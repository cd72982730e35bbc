"""Whether a position that was set up or loaded is one that the rules allow."""

from collections import Counter
from itertools import pairwise

from boardwidgets.core import RuleError, brief

from ..engine.houses import wolf_capacity
from ..engine.turns import needs_decision
from ..model.pieces import HOUSE_COLOURS, WHITE, Card, House, all_cards, value_name
from ..model.position import STEP_KINDS, P, Position, Step
from ..model.rules import Rules, hand_sizes, turns_after_last_pig
from .notation import house_text

_MAX_HAND = 20
#: The steps that need a certain other step later in the turn.
_FOLLOWED_BY = {"pass": "arrive", "extra card": "token", "effect": "draw"}


def check(state: P) -> P:
    """The position, unless it breaks a rule. `RuleError` then says which."""
    for seat, owned in enumerate(state.houses):
        _check_houses(state.game, seat, owned)
    houses = [house for owned in state.houses for house in owned]
    _check_cards(state, houses)
    _check_wolves(state, houses)
    _check_pigs(state, houses)
    _check_agenda(state)
    return state


def require(holds: object, message: str) -> None:
    if not holds:
        raise RuleError(message)


def check_once(game: Rules, cards: list[Card]) -> None:
    """Each of the cards exists, and is used once."""
    for card, count in Counter(cards).items():
        known = 1 <= card.number <= game.highest_card
        require(known, f"There is no {card}: the cards run from 1 to {game.highest_card}.")
        require(count == 1, f"There is one {card}, but the position uses it {count} times.")


def _check_houses(game: Rules, seat: int, houses: tuple[House, ...]) -> None:
    limit = game.max_houses
    require(len(houses) <= limit, f"Seat {seat} has {len(houses)} houses, and may have {limit}.")
    for colour in HOUSE_COLOURS:
        count, limit = sum(house.colour == colour for house in houses), game.houses_per_colour
        require(count <= limit, f"Seat {seat} has {count} {colour} houses, and may have {limit}.")
    for house in houses:
        where = f"Seat {seat}'s house {brief(house_text(house))}"
        for floor in house.floors:
            value = value_name(floor.played_as)
            allowed = floor.played_as in game.values(floor.number)
            require(allowed, f"{where}: the {floor.card} cannot be played as {value}.")
            fits = floor.colour in (house.colour, WHITE)
            require(fits, f"{where}: a {floor.colour} card cannot go in a {house.colour} house.")
        for lower, upper in pairwise(house.floors):
            rises = lower.played_as < upper.played_as
            require(rises, f"{where}: values must rise, but the {upper} is on the {lower}.")
        room = wolf_capacity(game, house)
        require(len(house.wolves) <= room, f"{where} has too many wolves: it holds {room}.")
        for wolf in house.wolves:
            rival = wolf.owner != seat and wolf.owner < game.players
            require(rival, f"{where}: a wolf must belong to another of the {game.players} seats.")


def _check_cards(state: Position, houses: list[House]) -> None:
    game = state.game
    held = [card for hand in state.hands for card in hand]
    built = [floor.card for house in houses for floor in house.floors]
    cards = [*held, *built, *state.discards, *(c for c in state.deck if isinstance(c, Card))]
    check_once(game, cards)
    for card in all_cards(game.highest_card):
        require(card in cards, f"The {card} is missing from the position.")
    require(max(map(len, state.hands)) <= _MAX_HAND, "A hand holds too many cards.")
    sizes = (game.hand_size, *hand_sizes(game).values())
    require(state.hand_size in sizes, f"The hand size cannot be {state.hand_size}.")
    require(Counter(state.passing) <= Counter(held), "Only a card in a hand is passed, once.")
    for passed in state.passed:
        require(set(passed) <= set(cards) - set(state.deck), "A passed card must have been dealt.")


def _check_wolves(state: Position, houses: list[House]) -> None:
    game = state.game
    housed = [wolf for house in houses for wolf in house.wolves]
    for seat, waiting in enumerate(state.waiting):
        own = sorted([*waiting, *(wolf.value for wolf in housed if wolf.owner == seat)])
        worth = f"Seat {seat}'s wolves are worth {list(game.wolves)}"
        require(own == list(game.wolves), f"{worth}, but the position has {brief(own)}.")


def _check_pigs(state: Position, houses: list[House]) -> None:
    game, deck = state.game, state.deck
    unseen = [card for card in deck if isinstance(card, str)]
    require(
        sorted([*state.pigs, *unseen]) == sorted(game.pigs),
        f"The pigs are {list(game.pigs)}, but {brief(list(state.pigs))} are drawn "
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
    used = len(game.pig_tokens) - len(state.tokens)
    require(
        state.tokens == game.pig_tokens[used:]
        and (len(state.tokens) == due if game.homeless_token_leaves else len(state.tokens) >= due)
        and Counter(housed) <= Counter(game.pig_tokens[:used]),
        f"The pig tokens {list(game.pig_tokens)} move in lowest first, one for each pig. With "
        f"{len(state.pigs)} drawn, {brief(housed)} cannot be in houses "
        f"and {brief(list(state.tokens))} left.",
    )


def _check_agenda(state: Position) -> None:
    game, agenda = state.game, state.agenda
    for index, step in enumerate(agenda):
        later = [other.kind for other in agenda[index + 1 :]]
        caused = step.pig in state.pigs or (not step.pig and step.kind in ("act", "wolf", "draw"))
        needs = _FOLLOWED_BY.get(step.kind)
        require(
            step.kind in STEP_KINDS and caused and (not needs or needs in later),
            f"The step {brief(step.kind)} cannot come at this point of a turn.",
        )
    all_drawn = len(state.pigs) == len(game.pigs)
    ending = all_drawn and not any(s.kind == "effect" and s.pig == state.pigs[-1] for s in agenda)
    limit = turns_after_last_pig(game)
    require(
        ending == (state.turns_left is not None) and (state.turns_left or 0) <= limit,
        f"turns_left is from 0 to {limit} once the last pig is drawn, and None until then.",
    )
    if state.player is None:
        require(not agenda and state.turns_left == 0, "The game is over, but turns are left.")
        return
    require(agenda and agenda[-1] == Step("draw", state.active), "A turn must end with its draw.")
    kind, seat, _ = agenda[0]
    require(
        seat == state.player and needs_decision(state, kind, seat),
        f"Seat {state.player} is to move, but has no card to play and nothing to decide.",
    )
    require(kind == "pass" or not state.passing, "A card is being passed, but no pig asks for it.")
