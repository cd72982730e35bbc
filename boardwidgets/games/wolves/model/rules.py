"""The rules of Three Little Wolves, a field for each."""

from dataclasses import dataclass, field

from boardwidgets.core import Game, RuleError, brief, unknown

from .pieces import PIGS, House, all_cards

MAX_PLAYERS = 4
MAX_POINTS = 99
_MAX_WOLVES = 5
_RANGES = {
    "players": (2, MAX_PLAYERS),
    "highest_card": (5, 20),
    "hand_size": (1, 10),
    "bottom_cards": (0, 60),
    "final_turns": (0, 10),
    "max_houses": (1, 4),
    "houses_per_colour": (1, 4),
    "basements": (0, 3),
    "basement_height": (0, 3),
    "seven_height": (1, 6),
    "thirteen_height": (1, 6),
    "fourteen_height": (1, 6),
    "nine_as": (1, 20),
    "ten_as": (1, 20),
    "wolves_per_house": (0, 3),
    "wolves_with_b3": (0, 3),
    "cards_passed": (0, 5),
    "poki_cards": (0, 3),
    "poki_hand_size": (1, 10),
    "smoox_hand_size": (1, 10),
}

# The cards that have a power while they are on top, and the rule that sets each power.
_TOP_HEIGHT = {7: "seven_height"}
_TOP_HEIGHT_AT_END = {**_TOP_HEIGHT, 13: "thirteen_height", 14: "fourteen_height"}
_TOP_POINTS = {7: "seven_points", 11: "eleven_points", 12: "twelve_points"}


@dataclass(frozen=True)
class Rules(Game):
    """The numbers and house rulings that the engine plays by."""

    players: int = 3

    # Setting up, and the end.
    highest_card: int = 14
    hand_size: int = 5
    #: The floor cards that are shuffled with the last pig, to make the bottom of the deck.
    bottom_cards: int = 5
    final_turns: int = 2

    # Building.
    max_houses: int = 3
    houses_per_colour: int = 1
    #: The cards from 1 to this may be played as basements.
    basements: int = 3
    basement_height: int = 1
    seven_height: int = 3
    thirteen_height: int = 2
    fourteen_height: int = 2
    nine_as: int = 5
    ten_as: int = 4

    # Wolves.
    wolves: tuple[int, ...] = (3, 4, 5)
    wolves_per_house: int = 1
    wolves_with_b3: int = 2
    #: Whether a B1 or a B2 makes as much room as a B3.
    any_basement_makes_room: bool = field(default=False, kw_only=True)
    #: Otherwise only the lowest waiting wolf may move in.
    any_wolf: bool = True

    # Pigs.
    #: The pig cards in use, from "left", "right", "wolves", "poki" and "smoox".
    pigs: tuple[str, ...] = ("left", "right", "wolves")
    pig_tokens: tuple[int, ...] = (3, 4, 5)
    cards_passed: int = 1
    #: Otherwise a token that several houses tie for is homeless.
    drawer_breaks_ties: bool = True
    #: Otherwise it waits for the next pig.
    homeless_token_leaves: bool = True
    #: Otherwise they start on the drawer's left.
    effects_start_with_drawer: bool = True
    #: Otherwise a pig that is drawn during an effect interrupts it.
    pigs_wait: bool = True
    poki_cards: int = 1
    poki_hand_size: int = 6
    smoox_hand_size: int = 3
    #: Whether Smoox makes everyone discard down to the new hand size.
    discard_down: bool = False

    # The inspection.
    tied_shortest_fall: bool = True
    only_house_stands: bool = True
    standing_points: int = 4
    tallest_points: int = 3
    seven_points: int = -2
    eleven_points: int = 3
    twelve_points: int = 2
    fallen_points: int = -1
    fallen_pig_points: int = -1
    fallen_wolf_points: int = -1

    def __post_init__(self) -> None:
        if type(self.players) is int:  # First, or `Game` would name its own, wider range.
            _check_range("players", self.players, *_RANGES["players"])
        super().__post_init__()
        for name, value in vars(self).items():
            if name in _RANGES or name.endswith("_points"):
                _check_range(name, value, *_RANGES.get(name, (-MAX_POINTS, MAX_POINTS)))
        self._check_pigs()
        for name in ("wolves", "pig_tokens"):
            object.__setattr__(self, name, _checked_values(name, getattr(self, name)))
        if len(self.wolves) > _MAX_WOLVES:
            raise RuleError(f"wolves holds at most {_MAX_WOLVES} values, not {len(self.wolves)}.")
        if len(self.pig_tokens) != len(self.pigs):
            raise RuleError(
                f"pig_tokens needs a value for each of the {len(self.pigs)} pigs, "
                f"not {brief(self.pig_tokens)}."
            )
        cards = len(all_cards(self.highest_card))
        if self.players * self.hand_size + self.bottom_cards > cards:
            raise RuleError(
                f"{cards} cards are too few for {self.players} hands of {self.hand_size} and "
                f"{self.bottom_cards} bottom_cards. Lower one of those, or raise highest_card."
            )

    def _check_pigs(self) -> None:
        if not isinstance(self.pigs, tuple) or not self.pigs:
            raise RuleError(f"pigs is a list of names from {list(PIGS)}, not {brief(self.pigs)}.")
        for pig in self.pigs:
            if not isinstance(pig, str) or pig not in PIGS:
                raise RuleError(unknown("pig", pig, PIGS))
            if self.pigs.count(pig) > 1:
                raise RuleError(f"There is one card of each pig, but pigs names {pig!r} twice.")

    def values(self, number: int) -> tuple[int, ...]:
        """What a card of this number may be played as. A basement is below zero."""
        return values_of(number, self.basements, self.nine_as, self.ten_as)

    def height(self, house: House, at_end: bool = False) -> int:
        """How many floors high the house is: for a pig token, or `at_end` for the inspection."""
        floors = house.floors
        height = len(floors)
        if self.basement_height != 1:
            height += (self.basement_height - 1) * sum(floor.played_as < 0 for floor in floors)
        rule = (_TOP_HEIGHT_AT_END if at_end else _TOP_HEIGHT).get(floors[-1].number)
        return height + (getattr(self, rule) - 1 if rule else 0)

    def top_points(self, house: House) -> int:
        """What the top card adds to the house's points, if it stands."""
        rule = _TOP_POINTS.get(house.floors[-1].number)
        return getattr(self, rule) if rule else 0


def values_of(number: int, basements: int, nine_as: int, ten_as: int) -> tuple[int, ...]:
    """`Rules.values`, from only the rules that it depends on."""
    other = -number if number <= basements else {9: nine_as, 10: ten_as}.get(number, number)
    return (number,) if other == number else (number, other)


def turns_after_last_pig(game: Rules) -> int:
    return game.final_turns * game.players


def hand_sizes(game: Rules) -> dict[str, int]:
    """The pigs that change the hand size, and what each makes it."""
    return {"poki": game.poki_hand_size, "smoox": game.smoox_hand_size}


def _check_range(name: str, value: int, minimum: int, maximum: int) -> None:
    if not minimum <= value <= maximum:
        raise RuleError(f"{name} must be from {minimum} to {maximum}, not {brief(value)}.")


def _checked_values(name: str, values: object) -> tuple[int, ...]:
    """The values of wolves or tokens, lowest first."""
    if not isinstance(values, tuple) or any(type(value) is not int for value in values):
        raise RuleError(f"{name} is a list of whole numbers, not {brief(values)}.")
    for value in values:
        _check_range(f"Each of {name}", value, 0, MAX_POINTS)
    return tuple(sorted(values))
