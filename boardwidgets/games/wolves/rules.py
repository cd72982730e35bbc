"""All the rules of Three Little Wolves, to be read from the top.

First come the pieces and the moves. Then `Wolves` holds the numbers, deals, and knows the powers of
the cards, and `awards` gives the points. `WolvesState` is the table at one decision: it lists the
moves, plays one, and inspects the street. A state never changes, so playing gives a new one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice, product
from random import Random
from typing import Any, ClassVar, NamedTuple, Self, cast

from ...core import Chance, Game, Line, State, between, check_seat, check_viewer, draw_luck
from ...scene import Controls, Scene, Shape
from ..common import BySeat, with_item, without

# The pieces.

WHITE = "white"
HOUSE_COLOURS = ("red", "green", "yellow")
COLOURS = (*HOUSE_COLOURS, WHITE)
#: Houses are lettered along the whole street. A house's place in it is its plot: 0 is house A.
LETTERS = "ABCDEFGHIJKLMNOP"
#: The deepest basement, which makes room for more wolves.
B3 = -3
#: Each pig card, and what a sentence calls it.
PIGS = {
    "left": "the pass-left pig",
    "right": "the pass-right pig",
    "wolves": "the wolves’ pig",
    "poki": "Poki",
    "smoox": "Smoox",
}


class Card(NamedTuple):
    """A floor card."""

    colour: str
    number: int

    def __str__(self) -> str:
        return f"{self.colour} {self.number}"


class Floor(NamedTuple):
    """A card in a house. A basement is played as a value below zero."""

    colour: str
    number: int
    played_as: int

    @property
    def card(self) -> Card:
        return Card(self.colour, self.number)

    def __str__(self) -> str:
        if self.played_as == self.number:
            return str(self.card)
        return f"{self.card} as {words.value_name(self.played_as)}"


class Wolf(NamedTuple):
    """A wolf that has moved in."""

    owner: int
    value: int


class House(NamedTuple):
    """Floors from the bottom, and who lives there. `colour` is `None` while all are white."""

    colour: str | None
    floors: tuple[Floor, ...]
    wolves: tuple[Wolf, ...] = ()
    pig: int | None = None


EMPTY_PLOT = House(None, ())
# This stands in a move that uses no card, so that `move.card` needs no check.
NO_CARD = Card("", 0)


@cache
def all_cards(highest: int) -> tuple[Card, ...]:
    return tuple(sorted(Card(c, number) for c in COLOURS for number in range(1, highest + 1)))


def in_order(piles: Iterable[Iterable[Card]]) -> tuple[tuple[Card, ...], ...]:
    """Each seat's cards, sorted, so that the order of a hand tells nothing."""
    return tuple([tuple(sorted(pile)) for pile in piles])


def built_on(house: House, move: Move) -> House:
    """The house with one more floor. Its first coloured card gives it its colour."""
    colour, floors, wolves, pig = house
    floor = Floor(*move.card, move.value)
    if floor.colour != WHITE:
        colour = floor.colour
    floors = (floor, *floors) if move.kind == "under" else (*floors, floor)
    return House(colour, floors, wolves, pig)


# The moves.


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """One decision. `value` is what the card is played as, or the wolf's worth.

    `plot` counts houses along the street: 0 is house A.
    """

    text: str
    kind: str
    card: Card = NO_CARD
    value: int = 0
    plot: int = -1

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


@cache
def spelled(kind: str, card: Card = NO_CARD, value: int = 0, plot: int = -1) -> Move:
    """A move of one of these kinds, with its text."""
    floor, house = Floor(*card, value), f"house {LETTERS[plot]}"
    texts = {
        "start": f"start {floor}",
        "top": f"build {floor} on {house}",
        "under": f"build {floor} under {house}",
        "discard": f"discard {card}",
        "wolf": f"wolf {value} to {house}",
        "no wolf": "no wolf",
        "pass": f"pass {card}",
        "pig": f"pig to {house}",
    }
    return Move(texts[kind], kind, card, value, plot)


# The game.


@dataclass(frozen=True)
class Wolves(Game):
    """Three Little Wolves, for 2 to 4 players. Every rule is a keyword."""

    players: int = between(2, 4, default=3)

    # Setting up, and the end.
    highest_card: int = between(5, 20, default=14)
    hand_size: int = between(1, 10, default=5)
    #: The floor cards that are shuffled with the last pig, to make the bottom of the deck.
    bottom_cards: int = between(0, 60, default=5)
    final_turns: int = between(0, 10, default=2)

    # Building.
    max_houses: int = between(1, 4, default=3)
    houses_per_colour: int = between(1, 4, default=1)
    #: The cards from 1 to this may be played as basements.
    basements: int = between(0, 3, default=3)
    basement_height: int = between(0, 3, default=1)
    seven_height: int = between(1, 6, default=3)
    thirteen_height: int = between(1, 6, default=2)
    fourteen_height: int = between(1, 6, default=2)
    nine_as: int = between(1, 20, default=5)
    ten_as: int = between(1, 20, default=4)

    # Wolves.
    wolves: tuple[int, ...] = between(0, 99, default=(3, 4, 5))
    wolves_per_house: int = between(0, 3, default=1)
    wolves_with_b3: int = between(0, 3, default=2)
    #: Whether a B1 or a B2 makes as much room as a B3.
    any_basement_makes_room: bool = False
    #: Otherwise only the lowest waiting wolf may move in.
    any_wolf: bool = True

    # Pigs.
    #: The pig cards in use, from "left", "right", "wolves", "poki" and "smoox".
    pigs: tuple[str, ...] = ("left", "right", "wolves")
    pig_tokens: tuple[int, ...] = between(0, 99, default=(3, 4, 5))
    cards_passed: int = between(0, 5, default=1)
    #: Otherwise a token that several houses tie for is homeless.
    drawer_breaks_ties: bool = True
    #: Otherwise it waits for the next pig.
    homeless_token_leaves: bool = True
    #: Otherwise they start on the drawer's left.
    effects_start_with_drawer: bool = True
    #: Otherwise a pig that is drawn during an effect interrupts it.
    pigs_wait: bool = True
    poki_cards: int = between(0, 3, default=1)
    poki_hand_size: int = between(1, 10, default=6)
    smoox_hand_size: int = between(1, 10, default=3)
    #: Whether Smoox makes everyone discard down to the new hand size.
    discard_down: bool = False

    # The inspection.
    tied_shortest_fall: bool = True
    only_house_stands: bool = True
    standing_points: int = between(-99, 99, default=4)
    tallest_points: int = between(-99, 99, default=3)
    seven_points: int = between(-99, 99, default=-2)
    eleven_points: int = between(-99, 99, default=3)
    twelve_points: int = between(-99, 99, default=2)
    fallen_points: int = between(-99, 99, default=-1)
    fallen_pig_points: int = between(-99, 99, default=-1)
    fallen_wolf_points: int = between(-99, 99, default=-1)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("wolves", "pig_tokens"):  # Both are kept lowest first.
            object.__setattr__(self, name, positions.sorted_values(name, getattr(self, name)))
        positions.check_box(self)

    @property
    def state_class(self) -> type[WolvesState]:
        """The class of this game's states. A subclass names its own: `state_class = MyState`."""
        return WolvesState

    def setup(self, chance: Chance) -> WolvesState:
        cards = iter(chance.shuffled(all_cards(self.highest_card)))
        hands = [tuple(sorted(islice(cards, self.hand_size))) for _ in range(self.players)]
        return self.state_class(
            self,
            hands=tuple(hands),
            houses=((),) * self.players,
            waiting=(self.wolves,) * self.players,
            deck=make_deck(self, list(cards), self.pigs, chance),
            tokens=self.pig_tokens,
            hand_size=self.hand_size,
            agenda=new_turn(0),
            passed=((),) * self.players,
        )

    # The powers of the special cards.

    def values(self, number: int) -> tuple[int, ...]:
        """What a card of this number may be played as. A basement is below zero."""
        if number <= self.basements:
            return (number, -number)
        other = self.nine_as if number == 9 else self.ten_as if number == 10 else number
        return (number,) if other == number else (number, other)

    def height(self, house: House, at_end: bool = False) -> int:
        """How many floors high the house is: for a pig token, or `at_end` for the inspection."""
        height, top = len(house.floors), house.floors[-1].number
        if self.basement_height != 1:
            height += (self.basement_height - 1) * sum(f.played_as < 0 for f in house.floors)
        if top == 7:
            return height + self.seven_height - 1
        if top == 13 and at_end:
            return height + self.thirteen_height - 1
        if top == 14 and at_end:
            return height + self.fourteen_height - 1
        return height

    def top_points(self, house: House) -> int:
        """What the top card adds to the house's points, if it stands."""
        top = house.floors[-1].number
        if top == 7:
            return self.seven_points
        return self.eleven_points if top == 11 else self.twelve_points if top == 12 else 0

    def wolf_capacity(self, house: House) -> int:
        """How many wolves the house holds. A basement never takes room away."""
        bottom = house.floors[0].played_as
        if bottom == B3 or (bottom < 0 and self.any_basement_makes_room):
            return max(self.wolves_with_b3, self.wolves_per_house)
        return self.wolves_per_house

    # What follows is not rules, and the other files do the work.

    def start(self, seed: int | None = None) -> WolvesState:
        return cast(WolvesState, super().start(seed))

    def position(
        self,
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
        return positions.set_up(
            self, hands, houses, player, discards, deck, cards_left, pigs, turns_left, seed
        )

    def from_data(self, data: Any) -> WolvesState:
        return positions.from_data(self, data)

    def how_to_play(self) -> Mapping[str, Iterable[str | tuple[Shape, str]]]:
        """The rules in short, with this game's own numbers, and the key to the table."""
        return {**words.rules_in_short(self), "The key": art.key(self)}

    def part_uses(self, states: Sequence[Any], moves: Sequence[Any]) -> Iterator[dict[str, Any]]:
        """Each card that was dealt or drawn in a match, for `study.parts()`."""
        return advice.part_uses(states)


def make_deck(
    game: Wolves, cards: Sequence[Card], pigs: Sequence[str], chance: Chance
) -> tuple[Card | str, ...]:
    """A deck from shuffled cards: one pig among the bottom cards, and the others above those."""
    deck: list[Card | str] = list(cards)
    if pigs:
        last, *others = chance.shuffled(pigs)
        above = max(len(cards) - game.bottom_cards, 0)
        deck.insert(above + chance.roll(len(cards) - above + 1) - 1, last)
        for placed, pig in enumerate(others):
            deck.insert(chance.roll(above + placed + 1) - 1, pig)
    return tuple(deck)


# The points.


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


def awards(game: Wolves, verdict: Verdict) -> Iterator[Award]:
    """All that one house gives or costs. The scores, the ledger and the marks all come from it."""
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


# The course of play.


class Step(NamedTuple):
    """Something still to happen in this turn, and the pig card that caused it, if one did.

    A turn is an agenda of steps. A pig puts more steps at its front, so nothing else has to
    remember where play was interrupted.
    """

    kind: str
    seat: int
    pig: str = ""


#: Each kind of step at which a seat decides, and what it must do.
DECISIONS = {
    "act": "build with a card or discard one",
    "wolf": "move a wolf in, or play 'no wolf'",
    "pass": "pick a card to pass",
    "shed": "discard down to the hand size",
    "token": "choose a house for the pig",
}
#: These steps play themselves: drawing up to the hand size, drawing one card for Poki, starting a
#: pig's effect, and handing over the cards that were picked for passing.
AUTOMATIC = ("draw", "extra card", "effect", "arrive")


@cache
def new_turn(seat: int) -> tuple[Step, ...]:
    return (Step("act", seat), Step("draw", seat))


@dataclass(frozen=True, kw_only=True)
class WolvesState(State):
    """The table at one decision. Get one from `Wolves.start` or `Wolves.position`."""

    game: Wolves = field(repr=False, kw_only=False)
    hands: tuple[tuple[Card, ...], ...]
    houses: tuple[tuple[House, ...], ...]
    #: The values of each seat's wolves that have not moved in yet.
    waiting: tuple[tuple[int, ...], ...]
    #: Floor cards and the names of pigs, top first.
    deck: tuple[Card | str, ...]
    discards: tuple[Card, ...] = ()
    #: The pig cards that have been drawn, in order.
    pigs: tuple[str, ...] = ()
    #: The pig tokens that are left, lowest first.
    tokens: tuple[int, ...]
    hand_size: int
    #: Whose turn it is. A pig can make another seat the `player` for a while.
    active: int = 0
    #: What is left of this turn. The first step is the decision at hand.
    agenda: tuple[Step, ...]
    #: The turns to come after this one, once the last pig has been drawn.
    turns_left: int | None = None
    #: The cards chosen for passing. They stay in their hands until all have chosen.
    passing: tuple[Card, ...] = ()
    #: The cards that each seat has passed, and so can follow.
    passed: tuple[tuple[Card, ...], ...]

    counts_turns: ClassVar[bool] = True

    # Looking at the table.

    def house_at(self, plot: int) -> House:
        """The house that a move's `plot` names: 0 is house A."""
        seat, index = divmod(plot, self.game.max_houses)
        return self.houses[seat][index]

    def street(self) -> Iterator[tuple[int, int, House]]:
        """Each house, after its owner and its plot."""
        for owner, houses in enumerate(self.houses):
            for plot, house in enumerate(houses, owner * self.game.max_houses):
                yield owner, plot, house

    def free_colours(self, seat: int) -> list[str]:
        """The colours that a new or all-white house of this seat may take."""
        built = [house.colour for house in self.houses[seat]]
        return [c for c in HOUSE_COLOURS if built.count(c) < self.game.houses_per_colour]

    def vacancies(self, seat: int) -> Iterator[int]:
        """The plots of the other seats' houses that have room for a wolf."""
        for owner, houses in enumerate(self.houses):
            if owner != seat:
                for index, house in enumerate(houses):
                    if len(house.wolves) < self.game.wolf_capacity(house):
                        yield owner * self.game.max_houses + index

    def tallest_without_pig(self) -> list[int]:
        """The plots of the houses that tie for the next pig token."""
        heights = {plot: self.game.height(h) for _, plot, h in self.street() if h.pig is None}
        tallest = max(heights.values(), default=0)
        return [plot for plot in heights if heights[plot] == tallest]

    def recipient(self, seat: int) -> int:
        """Whom the seat passes to, while a pig has everyone pass."""
        return (seat + (1 if self.agenda[0].pig == "left" else -1)) % self.game.players

    # What a seat may do.

    def legal_moves(self) -> list[Move]:
        if self.player is None:
            return []
        kind, seat, _ = self.agenda[0]
        if kind == "act":
            return self._builds_and_discards(seat)
        if kind == "wolf":
            wolves = self.waiting[seat] if self.game.any_wolf else self.waiting[seat][:1]
            choices = product(sorted(set(wolves)), self.vacancies(seat))
            return [*(spelled("wolf", NO_CARD, *choice) for choice in choices), spelled("no wolf")]
        if kind == "pass":
            return [spelled("pass", card) for card in self.hands[seat] if card not in self.passing]
        if kind == "shed":
            return [spelled("discard", card) for card in self.hands[seat]]
        return [spelled("pig", plot=plot) for plot in self.tallest_without_pig()]

    def _builds_and_discards(self, seat: int) -> list[Move]:
        """Values rise to the top of a house, and only a basement may go beneath. White fits all."""
        game, houses, moves = self.game, self.houses[seat], []
        free = (WHITE, *self.free_colours(seat))
        may_start = free if len(houses) < game.max_houses else ()
        # For each house: its plot, the colours that it takes, and the values at its two ends.
        sites = [
            (plot, (colour, WHITE) if colour else free, floors[0].played_as, floors[-1].played_as)
            for plot, (colour, floors, _, _) in enumerate(houses, seat * game.max_houses)
        ]
        for card in self.hands[seat]:
            colour, values = card.colour, game.values(card.number)
            for plot, colours, bottom, top in sites:
                if colour in colours:
                    for value in values:
                        if value > top:
                            moves.append(spelled("top", card, value, plot))
                        elif value < 0 and value < bottom:
                            moves.append(spelled("under", card, value, plot))
            if colour in may_start:
                for value in values:
                    moves.append(spelled("start", card, value))
            moves.append(spelled("discard", card))
        return moves

    def plays_itself(self) -> bool:
        """Whether the step at hand leaves its seat nothing to decide."""
        if self.player is None:
            return False
        kind, seat, _ = self.agenda[0]
        if kind == "act":
            return not self.hands[seat]
        if kind == "wolf":
            return not self.waiting[seat] or next(self.vacancies(seat), None) is None
        if kind == "pass":
            return all(card in self.passing for card in self.hands[seat])
        if kind == "shed":
            return len(self.hands[seat]) <= self.hand_size
        if kind == "token":
            return len(self.tallest_without_pig()) < 2 or not self.game.drawer_breaks_ties
        return True

    # What a move does, and all that follows before the next decision.

    def apply(self, move: Move, chance: Chance) -> Self:
        state = self.after_move(move)
        while state.plays_itself():
            state = state.after_step()
        return state

    def after_move(self, move: Move) -> Self:
        """The state right after a seat's decision."""
        seat = self.agenda[0].seat
        if move.kind in ("start", "top", "under"):
            return self._build(seat, move)
        if move.kind == "discard":
            return self._discard(seat, move.card)
        if move.kind == "wolf":
            return self._move_wolf_in(Wolf(seat, move.value), move.plot)
        if move.kind == "pass":
            return self._then(passing=tuple(sorted([*self.passing, move.card])))
        if move.kind == "pig":
            return self._move_pig_in(move.plot)
        return self._then()

    def after_step(self) -> Self:
        """The state right after a step that plays itself."""
        kind, seat, pig = self.agenda[0]
        if kind == "draw":
            return self._draw_card(seat, self.hand_size - len(self.hands[seat]))
        if kind == "extra card":
            return self._draw_card(seat, 1)
        if kind == "effect":
            return self._start_effect(seat, pig)
        if kind == "arrive":
            return self._hand_over()
        if kind == "token":
            return self._settle_token()
        return self._then()

    def _then(self, *steps: Step, **changes: Any) -> Self:
        """Finish the step at hand, with these changes to the table. These steps come next."""
        if agenda := steps + self.agenda[1:]:
            return self.replace(agenda=agenda, player=agenda[0].seat, **changes)
        # The turn is over. So is the game, or else the next seat begins.
        if self.turns_left == 0:
            return self.replace(agenda=(), player=None, turn=self.turn + 1, **changes)
        seat = (self.active + 1) % self.game.players
        return self.replace(
            agenda=new_turn(seat),
            player=seat,
            active=seat,
            turn=self.turn + 1,
            turns_left=None if self.turns_left is None else self.turns_left - 1,
            **changes,
        )

    def _build(self, seat: int, move: Move) -> Self:
        if move.kind == "start":
            houses = with_item(self.houses, seat, (*self.houses[seat], built_on(EMPTY_PLOT, move)))
        else:
            houses = self._houses_with(move.plot, built_on(self.house_at(move.plot), move))
        return self._then(hands=self._hands_without(seat, move.card), houses=houses)

    def _discard(self, seat: int, card: Card) -> Self:
        """A discard earns a wolf's move, unless it only brings the hand down to its size."""
        step = self.agenda[0] if self.agenda[0].kind == "shed" else Step("wolf", seat)
        hands = self._hands_without(seat, card)
        return self._then(step, hands=hands, discards=(*self.discards, card))

    def _move_wolf_in(self, wolf: Wolf, plot: int) -> Self:
        house, seat = self.house_at(plot), wolf.owner
        return self._then(
            houses=self._houses_with(plot, house._replace(wolves=(*house.wolves, wolf))),
            waiting=with_item(self.waiting, seat, without(self.waiting[seat], wolf.value)),
        )

    def _draw_card(self, seat: int, wanted: int) -> Self:
        """Draw one of the cards that the seat wants. Nobody draws after the last pig."""
        if wanted <= 0 or self.turns_left is not None or not self.deck:
            return self._then()
        card = self.deck[0]
        if isinstance(card, str):
            return self._show_pig(seat, card)
        hands = with_item(self.hands, seat, tuple(sorted([*self.hands[seat], card])))
        again = [Step("draw", seat)] if wanted > 1 else []
        return self._then(*again, hands=hands, deck=self.deck[1:])

    def _hands_without(self, seat: int, card: Card) -> tuple[tuple[Card, ...], ...]:
        return with_item(self.hands, seat, without(self.hands[seat], card))

    def _houses_with(self, plot: int, house: House) -> tuple[tuple[House, ...], ...]:
        owner, index = divmod(plot, self.game.max_houses)
        return with_item(self.houses, owner, with_item(self.houses[owner], index, house))

    # The pigs.

    def _show_pig(self, drawer: int, pig: str) -> Self:
        """A pig's effect comes next, and only then does its drawer draw again."""
        kinds, at = [step.kind for step in self.agenda], 1
        if kinds[0] == "extra card" and self.game.pigs_wait:
            # It waits for Poki's token, and for the effect and the draw of each pig that waits.
            at = kinds.index("token") + 1
            while at < len(kinds) and kinds[at] == "effect":
                at += 2
        steps = (Step("effect", drawer, pig), Step("draw", drawer))
        agenda = self.agenda[:at] + steps + self.agenda[at:]
        return self.replace(agenda=agenda)._then(deck=self.deck[1:], pigs=(*self.pigs, pig))

    def _start_effect(self, drawer: int, pig: str) -> Self:
        """Every pig ends with its token. The last has no other effect, but starts the end."""
        game, token = self.game, Step("token", drawer, pig)
        first = drawer if game.effects_start_with_drawer else drawer + 1
        seats = [*range(first, game.players), *range(first)]

        def everyone(kind: str, times: int = 1) -> list[Step]:
            return [Step(kind, seat, pig) for seat in seats for _ in range(times)]

        if self.pigs.index(pig) == len(game.pigs) - 1:
            return self._then(token, turns_left=game.final_turns * game.players)
        if pig == "wolves":
            return self._then(*everyone("wolf"), token)
        if pig == "poki":
            draws = everyone("extra card", game.poki_cards)
            return self._then(*draws, token, hand_size=game.poki_hand_size)
        if pig == "smoox":
            sheds = everyone("shed") if game.discard_down else []
            return self._then(*everyone("act"), *sheds, token, hand_size=game.smoox_hand_size)
        return self._then(*everyone("pass", game.cards_passed), Step("arrive", drawer, pig), token)

    def _hand_over(self) -> Self:
        """All the cards that were picked for passing arrive together."""
        hands = [set(hand) - set(self.passing) for hand in self.hands]
        passed = [set(cards) for cards in self.passed]
        for seat, hand in enumerate(self.hands):
            picked = set(hand) & set(self.passing)
            hands[self.recipient(seat)] |= picked
            passed[seat] |= picked
        return self._then(hands=in_order(hands), passed=in_order(passed), passing=())

    def _settle_token(self) -> Self:
        plots = self.tallest_without_pig()
        if len(plots) == 1:
            return self._move_pig_in(plots[0])
        if self.game.homeless_token_leaves:
            return self._then(tokens=self.tokens[1:])
        return self._then()

    def _move_pig_in(self, plot: int) -> Self:
        house = self.house_at(plot)._replace(pig=self.tokens[0])
        return self._then(houses=self._houses_with(plot, house), tokens=self.tokens[1:])

    # The inspection.

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        """The verdict on each house. All-white houses fall, and the shortest of each colour."""
        game, verdicts = self.game, []
        measured = [(o, plot, h, game.height(h, at_end=True)) for o, plot, h in self.street()]
        by_colour: dict[str | None, list[int]] = {}
        for _, _, house, height in measured:
            by_colour.setdefault(house.colour, []).append(height)
        for owner, plot, house, height in measured:
            heights = by_colour[house.colour]
            tied = heights.count(height) > 1
            if house.colour is None:
                stands = False
            elif len(heights) == 1:
                stands = game.only_house_stands
            else:
                stands = height > min(heights) or (tied and not game.tied_shortest_fall)
            tallest = stands and not tied and height == max(heights)
            verdicts.append(Verdict(owner, plot, house, height, stands, tallest))
        return tuple(verdicts)

    def scores(self) -> tuple[int, ...]:
        """The points of an inspection held now."""
        return self.points_from()

    def points_from(self, source: str | None = None) -> tuple[int, ...]:
        """Each seat's points: all of them, or those from one source."""
        totals = [0] * self.game.players
        for verdict in self.verdicts:
            for award in awards(self.game, verdict):
                if source in (None, award.source):
                    totals[award.seat] += award.points
        return tuple(totals)

    def winners(self) -> tuple[int, ...]:
        """The highest score wins, and a tie goes to the most points from wolves."""
        leaders = tuple(super().winners())
        if len(leaders) == 1:
            return leaders
        from_wolves = self.points_from("wolf")
        most = max(from_wolves[seat] for seat in leaders)
        return tuple(seat for seat in leaders if from_wolves[seat] == most)

    # What a seat cannot see.

    def known_cards(self, seat: int, holder: int) -> list[Card]:
        """The cards that `seat` knows to be in `holder`'s hand.

        A passed card can only be passed straight back, so whoever passed it never loses track.
        """
        hand = self.hands[holder]
        return list(hand) if holder == seat else [c for c in self.passed[seat] if c in hand]

    def redeal(self, seat: int, rng: Random) -> Self:
        """The same position, with the other hands, the deck and rivals' picks dealt again."""
        game, chance, seat = self.game, Chance(rng), check_seat(self.game, seat)
        known = [self.known_cards(seat, holder) for holder in range(game.players)]
        hidden = set(self.deck).union(*self.hands).difference(*known)
        pool = iter(chance.shuffled([c for c in all_cards(game.highest_card) if c in hidden]))
        hands = in_order(
            [*kept, *islice(pool, len(hand) - len(kept))]
            for kept, hand in zip(known, self.hands, strict=True)
        )
        passing: list[Card] = []
        for holder, hand in enumerate(self.hands if self.passing else ()):
            picked = [card for card in hand if card in self.passing]
            passing += picked if holder == seat else chance.shuffled(hands[holder])[: len(picked)]
        return self.replace(
            luck=draw_luck(rng),
            hands=hands,
            deck=make_deck(game, list(pool), [p for p in game.pigs if p not in self.pigs], chance),
            passing=tuple(sorted(passing)),
            # What the others passed is a secret too, unless it came to this seat.
            passed=tuple(
                cards if giver == seat else tuple([card for card in cards if card in hands[seat]])
                for giver, cards in enumerate(self.passed)
            ),
        )

    # What follows is not rules, and the other files do the work.

    def describe(self, move: Move | str, viewer: int | None = None) -> str:
        return words.describe(self, self.find_move(move), check_viewer(self.game, viewer))

    def why_not(self, move: str) -> str | None:
        return words.why_not(self, str(move))

    def ledger(self, seat: int) -> tuple[Line, ...]:
        return words.ledger(self, check_seat(self.game, seat))

    def estimate(self, seat: int) -> float:
        return advice.estimate(self, check_seat(self.game, seat))

    def rate_moves(self) -> list[float]:
        return advice.rate_moves(self)

    def draw(self, viewer: int | None = None) -> Scene:
        return drawing.draw(self, check_viewer(self.game, viewer))

    def controls(self) -> Controls:
        return drawing.controls(self)

    def to_data(self) -> dict[str, Any]:
        return positions.to_data(self)


# These files use the names above, so they are imported last.
from . import advice, art, drawing, positions, words  # noqa: E402
