"""All the rules of Three Little Wolves, to be read from the top.

`Wolves` holds the numbers, deals, and knows the powers of the cards and what a house scores.
`WolvesState` is the table at one decision: it lists the moves, plays one, and inspects the street.
A state never changes, so playing gives a new one. The cards, houses and moves are in pieces.py.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import Any, ClassVar, Self, cast

from ...core import Chance, Game, Line, State, between, check_seat, check_viewer
from ...scene import Controls, Scene, Shape
from ..common import with_item, without
from . import advice, art, drawing, positions, words
from .pieces import (
    B3,
    EMPTY_PLOT,
    HOUSE_COLOURS,
    NO_CARD,
    WHITE,
    Award,
    Card,
    House,
    Move,
    Step,
    Verdict,
    Wolf,
    all_cards,
    built_on,
    in_order,
    new_turn,
    spelled,
)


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
        positions.check_box(self)
        for name in ("wolves", "pig_tokens"):  # Both are kept lowest first.
            object.__setattr__(self, name, tuple(sorted(getattr(self, name))))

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
            deck=self._deck(list(cards), self.pigs, chance),
            tokens=self.pig_tokens,
            hand_size=self.hand_size,
            agenda=new_turn(0),
            passed=((),) * self.players,
        )

    def _deck(
        self, cards: Sequence[Card], pigs: Sequence[str], chance: Chance
    ) -> tuple[Card | str, ...]:
        """The shuffled cards, with one pig among the bottom cards and the others above those."""
        deck: list[Card | str] = list(cards)
        if pigs:
            last, *others = chance.shuffled(pigs)
            above = max(len(cards) - self.bottom_cards, 0)
            deck.insert(above + chance.roll(len(cards) - above + 1) - 1, last)
            for placed, pig in enumerate(others):
                deck.insert(chance.roll(above + placed + 1) - 1, pig)
        return tuple(deck)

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

    def _awards(self, verdict: Verdict) -> Iterator[Award]:
        """All that one house gives or costs. The scores, ledger and marks all come from it."""
        owner, _, house, _, stands, tallest = verdict
        if stands:
            yield Award(owner, "standing house", self.standing_points)
            if points := self.top_points(house):
                yield Award(owner, "top card", points)
        else:
            yield Award(owner, "fallen house", self.fallen_points)
        if tallest:
            yield Award(owner, "tallest", self.tallest_points)
        if house.pig is not None:
            yield Award(owner, "pig", house.pig if stands else self.fallen_pig_points)
        for index, wolf in enumerate(house.wolves):
            yield Award(
                wolf.owner, "wolf", wolf.value if stands else self.fallen_wolf_points, index
            )

    # What follows is not rules, and the other files do the work.

    def start(self, seed: int | None = None) -> WolvesState:
        return cast(WolvesState, super().start(seed))

    position = positions.set_up

    def from_data(self, data: Any) -> WolvesState:
        return positions.from_data(self, data)

    def how_to_play(self) -> Mapping[str, Iterable[str | tuple[Shape, str]]]:
        """The rules in short, with this game's own numbers, and the key to the table."""
        return {**words.rules_in_short(self), "The key": art.key(self)}

    def part_uses(self, states: Sequence[Any], moves: Sequence[Any]) -> Iterator[dict[str, Any]]:
        """Each card that was dealt or drawn in a match, for `study.parts()`."""
        return advice.part_uses(states)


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

    @property
    def is_last_round(self) -> bool:
        return self.turns_left is not None and self.turns_left < self.game.players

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
        step, kind = self.agenda[0], move.kind
        if kind == "wolf":
            return self._move_wolf_in(Wolf(step.seat, move.value), move.plot)
        if kind == "no wolf":
            return self._then()
        if kind == "pass":
            return self._then(passing=tuple(sorted([*self.passing, move.card])))
        if kind == "pig":
            return self._move_pig_in(move.plot)
        seat = step.seat
        hands = with_item(self.hands, seat, without(self.hands[seat], move.card))
        if kind == "discard":
            # A discard earns a wolf's move, unless it only brings the hand down to its size.
            step = step if step.kind == "shed" else Step("wolf", seat)
            return self._then(step, hands=hands, discards=(*self.discards, move.card))
        if kind == "start":
            houses = with_item(self.houses, seat, (*self.houses[seat], built_on(EMPTY_PLOT, move)))
        else:
            houses = self._houses_with(move.plot, built_on(self.house_at(move.plot), move))
        return self._then(hands=hands, houses=houses)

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

    @cached_property
    def _awards(self) -> list[tuple[Verdict, Award]]:
        return [(v, award) for v in self.verdicts for award in self.game._awards(v)]

    def scores(self) -> tuple[int, ...]:
        """The points of an inspection held now."""
        return self.points_from()

    def points_from(self, source: str | None = None) -> tuple[int, ...]:
        """Each seat's points: all of them, or those from one source."""
        totals = [0] * self.game.players
        for _, award in self._awards:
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

    # What follows is not rules, and the other files do the work.

    def redeal(self, seat: int, rng: Random) -> Self:
        return self.replace(**positions.redeal(self, check_seat(self.game, seat), rng))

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
