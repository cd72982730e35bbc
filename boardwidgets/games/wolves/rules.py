"""All the rules of Three Little Wolves, to be read from the top.

`Wolves` holds the numbers, deals, and lists the pigs, the powers and the ways of scoring.
`WolvesState` is the table at one decision: it lists the moves, plays one, and inspects the street.
A state never changes, so playing gives a new one. The cards, houses and moves are in pieces.py.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import Any, ClassVar, Self, cast

from ...core import Chance, Game, Line, State, between, check_seat, check_viewer, counted
from ...scene import Controls, Scene, Shape
from ..common import with_item, without
from . import advice, art, controls, drawing, positions, words
from .expansions import Pig, Power, Question, Scoring, Table, awards_of
from .pieces import (
    AUTOMATIC,
    B3,
    EMPTY_PLOT,
    MAX_HAND,
    NO_CARD,
    Award,
    Card,
    House,
    Move,
    Step,
    Uses,
    Verdict,
    Wolf,
    all_cards,
    built_on,
    colours_left,
    in_order,
    new_turn,
    places_by_colour,
    spelled,
    uses_of,
    wolf_step,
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

    #: Pigs, powers and ways of scoring of your own.
    expansion: tuple[Pig | Power | Scoring, ...] = field(default=(), kw_only=True)
    _part_kinds = (Pig, Power, Scoring)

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
        hands = in_order(islice(cards, self.hand_size) for _ in range(self.players))
        return self.state_class(
            self,
            hands=hands,
            houses=((),) * self.players,
            waiting=(self.wolves,) * self.players,
            deck=self._deck(list(cards), list(self._pigs), chance),
            tokens=self._tokens,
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

    # The pigs, the powers and the ways of scoring: those of the box, and then the expansion's.

    @cached_property
    def _pigs(self) -> dict[str, Pig]:
        """Those in use, by the ids that stand for them in the deck."""

        def passing(side: str) -> Pig:
            text = f"everyone passes {counted(self.cards_passed, 'card')} to the {side}"
            return Pig(
                f"the pass-{side} pig",
                lambda table: table.pass_cards(side, self.cards_passed),
                text=text,
            )

        def wolves(table: Table) -> None:
            for seat in table.seats:
                table.send_wolf(seat)

        def poki(table: Table) -> None:
            for seat in table.seats:
                for _ in range(self.poki_cards):
                    table.draw(seat)

        def smoox(table: Table) -> None:
            for seat in table.seats:
                table.play(seat)
            for seat in table.seats if self.discard_down else ():
                table.discard_down(seat)

        draws = f"everyone draws {counted(self.poki_cards, 'more card')}"
        plays = "everyone plays without drawing"
        box = {
            "left": passing("left"),
            "right": passing("right"),
            "wolves": Pig("the wolves’ pig", wolves, text="everyone may move a wolf in"),
            "poki": Pig("Poki", poki, hand_size=self.poki_hand_size, text=draws),
            "smoox": Pig("Smoox", smoox, hand_size=self.smoox_hand_size, text=plays),
        }
        added = {part.id: part for part in self.expansion if isinstance(part, Pig)}
        return {name: box[name] for name in self.pigs} | added

    @cached_property
    def _tokens(self) -> tuple[int, ...]:
        added = [part.token for part in self.expansion if isinstance(part, Pig)]
        return tuple(sorted([*self.pig_tokens, *added]))

    @cached_property
    def _powers(self) -> dict[int, list[Power]]:
        """By the number of the card."""
        box = [
            *(Power("basement", n, played_as=-n) for n in range(1, self.basements + 1)),
            Power("seven", 7, height=self.seven_height, points=self.seven_points),
            Power("nine", 9, played_as=self.nine_as),
            Power("ten", 10, played_as=self.ten_as),
            Power("eleven", 11, points=self.eleven_points),
            Power("twelve", 12, points=self.twelve_points),
            Power("thirteen", 13, height=self.thirteen_height, only_at_end=True),
            Power("fourteen", 14, height=self.fourteen_height, only_at_end=True),
        ]
        powers: dict[int, list[Power]] = {}
        for part in (*box, *self.expansion):
            if isinstance(part, Power):
                powers.setdefault(part.number, []).append(part)
        return powers

    @cached_property
    def _scorings(self) -> tuple[Scoring, ...]:
        """The scores, the ledger and the marks all come from these."""

        def pig(house: Verdict) -> int:
            return house.pig or 0 if house.stands else self.fallen_pig_points

        def wolf(wolf: Wolf, house: Verdict) -> int:
            return wolf.value if house.stands else self.fallen_wolf_points

        return (
            Scoring("standing house", self.standing_points, when=lambda house: house.stands),
            Scoring("top card", lambda house: self.top_points(house.house) if house.stands else 0),
            Scoring("fallen house", self.fallen_points, when=lambda house: not house.stands),
            Scoring("tallest", self.tallest_points, when=lambda house: house.tallest),
            Scoring("pig", pig, when=lambda house: house.pig is not None),
            Scoring("wolf", wolf, when=lambda wolf, house: True, per="wolf"),
            *self._added_scorings,
        )

    @cached_property
    def _added_scorings(self) -> tuple[Scoring, ...]:
        """A power's function cannot be printed on its card, so it has a line of its own."""
        powers = [p for p in self.expansion if isinstance(p, Power) and callable(p.points)]
        own = [part for part in self.expansion if isinstance(part, Scoring)]
        return (*(Scoring(power.name, power._on_top) for power in powers), *own)

    @cached_property
    def _effects(self) -> dict[str, Pig | Power]:
        """By id, all that can cause a step."""
        powers = (power for each in self._powers.values() for power in each if power.effect)
        return {**self._pigs, **{power.id: power for power in powers}}

    # What the powers make of a card or a house.

    def values(self, number: int) -> tuple[int, ...]:
        """What a card of this number may be played as. A basement is below zero."""
        others = [power.played_as or number for power in self._powers.get(number, ())]
        return tuple(dict.fromkeys([number, *others]))

    def height(self, house: House, at_end: bool = False) -> int:
        """How many floors high the house is: for a pig token, or `at_end` for the inspection."""
        height = len(house.floors)
        if self.basement_height != 1:
            height += (self.basement_height - 1) * sum(f.played_as < 0 for f in house.floors)
        for power in self._powers.get(house.floors[-1].number, ()):
            if at_end or not power.only_at_end:
                height += power.height - 1
        return height

    def top_points(self, house: House) -> int:
        """The points that are printed on the top card, which count if the house stands."""
        points = 0
        for power in self._powers.get(house.floors[-1].number, ()):
            points += 0 if callable(power.points) else power.points
        return points

    def wolf_capacity(self, house: House) -> int:
        """How many wolves the house holds. A card never takes room away."""
        room, bottom = self.wolves_per_house, house.floors[0].played_as
        if bottom == B3 or (bottom < 0 and self.any_basement_makes_room):
            room = max(room, self.wolves_with_b3)
        for part in self.expansion:
            if isinstance(part, Power) and part.room > room and part._is_in(house):
                room = part.room
        return room

    @cached_property
    def _uses(self) -> dict[Card, Uses]:
        """Spelling the moves out at each turn would take much of the time of a playout."""
        plots = self.players * self.max_houses
        cards = all_cards(self.highest_card)
        return {card: uses_of(card, self.values(card.number), plots) for card in cards}

    # What follows is not rules, and the other files do the work.

    def __getstate__(self) -> dict[str, Any]:
        # What is cached holds local functions, which `pickle` refuses.
        cached = [name for name, each in vars(Wolves).items() if isinstance(each, cached_property)]
        return {name: value for name, value in vars(self).items() if name not in cached}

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
    #: What has been chosen so far, while an effect asks its questions.
    answers: tuple[str, ...] = ()
    #: The points that effects have given: each seat, the name of the part, and the total.
    earned: tuple[tuple[int, str, int], ...] = ()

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

    def free_colours(self, seat: int) -> tuple[str, ...]:
        """The colours that a new or all-white house of this seat may take."""
        built = tuple([house.colour for house in self.houses[seat]])
        return colours_left(built, self.game.houses_per_colour)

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
        """Whom the seat passes to, while everyone passes."""
        return (seat + (1 if self.agenda[0].cause == "left" else -1)) % self.game.players

    @cached_property
    def _question(self) -> Question | None:
        """What the effect that waits behind a choice is asking."""
        return Table(self, self.agenda[1])._question

    # What a seat may do.

    def legal_moves(self) -> list[Move]:
        if self.player is None:
            return []
        kind, seat = self.agenda[0].kind, self.player
        if kind == "act":
            return self._builds_and_discards(seat)
        if kind == "wolf":
            wolves = self.waiting[seat] if self.game.any_wolf else self.waiting[seat][:1]
            choices = product(sorted(set(wolves)), self.vacancies(seat))
            moves = [spelled("wolf", NO_CARD, value, plot) for value, plot in choices]
            return [*moves, spelled("no wolf")]
        if kind == "pass":
            return [spelled("pass", card) for card in self.hands[seat] if card not in self.passing]
        if kind in ("shed", "drop"):
            return [spelled("discard", card) for card in self.hands[seat]]
        if kind == "choose":
            options = self._question.options if self._question else {}
            return [
                Move(f"choose {label}", kind, plot=getattr(option, "plot", -1))
                for label, option in options.items()
            ]
        return [spelled("pig", plot=plot) for plot in self.tallest_without_pig()]

    def _builds_and_discards(self, seat: int) -> list[Move]:
        """Values rise to the top of a house, and only a basement may go beneath."""
        game, houses, moves = self.game, self.houses[seat], []
        built: tuple[str | None, ...] = ()
        ends = []
        for plot, house in enumerate(houses, seat * game.max_houses):
            built += (house.colour,)
            ends.append((plot, house.floors[0].played_as, house.floors[-1].played_as))
        fits, uses = places_by_colour(built, game.houses_per_colour, game.max_houses), game._uses
        for card in self.hands[seat]:
            builds, starts, discard = uses[card]
            indexes, may_start = fits[card.colour]
            for index in indexes:
                plot, bottom, top = ends[index]
                for value, on_top, beneath in builds[plot]:
                    if value > top:
                        moves.append(on_top)
                    elif value < 0 and value < bottom:
                        moves.append(beneath)
            if may_start:
                moves += starts
            moves.append(discard)
        return moves

    def plays_itself(self) -> bool:
        """Whether the step at hand leaves its seat nothing to decide."""
        if (seat := self.player) is None:
            return False
        kind = self.agenda[0].kind
        if kind in ("act", "drop"):
            return not self.hands[seat]
        if kind in AUTOMATIC:
            return True
        if kind == "wolf":
            return not self.waiting[seat] or next(self.vacancies(seat), None) is None
        if kind == "pass":
            return all(card in self.passing for card in self.hands[seat])
        if kind == "shed":
            return len(self.hands[seat]) <= self.hand_size
        if kind == "token":
            return len(self.tallest_without_pig()) < 2 or not self.game.drawer_breaks_ties
        return False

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
        if kind == "choose":
            return self._then(answers=(*self.answers, move.text.removeprefix("choose ")))
        seat = step.seat
        hands = with_item(self.hands, seat, without(self.hands[seat], move.card))
        if kind == "discard":
            # Only a discard in place of building earns a wolf's move. Shedding goes on.
            after = [wolf_step(seat)] if step.kind == "act" else [step] * (step.kind == "shed")
            return self._then(*after, hands=hands, discards=(*self.discards, move.card))
        if kind == "start":
            plot = seat * self.game.max_houses + len(self.houses[seat])
            houses = with_item(self.houses, seat, (*self.houses[seat], built_on(EMPTY_PLOT, move)))
        else:
            plot = move.plot
            houses = self._houses_with(plot, built_on(self.house_at(plot), move))
        after = []
        for power in self.game._powers.get(move.card.number, ()):
            if power.effect:
                after.append(Step("power", seat, power.id, plot))
        return self._then(*after, hands=hands, houses=houses)

    def after_step(self) -> Self:
        """The state right after a step that plays itself."""
        kind, seat = self.agenda[0].kind, self.agenda[0].seat
        if kind == "draw":
            return self._draw_card(seat, self.hand_size - len(self.hands[seat]))
        if kind == "extra card":
            return self._draw_card(seat, min(MAX_HAND - len(self.hands[seat]), 1))
        if kind in ("effect", "power"):
            return self._take_effect()
        if kind == "arrive":
            return self._hand_over()
        if kind == "token":
            return self._settle_token()
        return self._then()

    def _then(self, *steps: Step, **changes: Any) -> Self:
        """Finish the step at hand, with these changes to the table. These steps come next."""
        if agenda := steps + self.agenda[1:]:
            changes["agenda"], changes["player"] = agenda, agenda[0].seat
        elif self.turns_left == 0:
            changes.update(agenda=(), player=None, turn=self.turn + 1)
        else:
            seat = (self.active + 1) % self.game.players
            changes["player"] = changes["active"] = seat
            changes["agenda"], changes["turn"] = new_turn(seat), self.turn + 1
            if self.turns_left:
                changes["turns_left"] = self.turns_left - 1
        return self._replaced(changes)

    def _move_wolf_in(self, wolf: Wolf, plot: int) -> Self:
        (colour, floors, wolves, pig), seat = self.house_at(plot), wolf.owner
        return self._then(
            houses=self._houses_with(plot, House(colour, floors, (*wolves, wolf), pig)),
            waiting=with_item(self.waiting, seat, without(self.waiting[seat], wolf.value)),
        )

    def _draw_card(self, seat: int, wanted: int) -> Self:
        """Draw one of the cards that the seat wants. Nobody draws after the last pig."""
        if wanted <= 0 or self.turns_left is not None or not self.deck:
            return self._then()
        card = self.deck[0]
        if isinstance(card, str):
            return self._show_pig(seat, card)
        hand = self.hands[seat]
        at = bisect(hand, card)
        hands = with_item(self.hands, seat, (*hand[:at], card, *hand[at:]))
        if wanted > 1:
            return self._then(Step("draw", seat), hands=hands, deck=self.deck[1:])
        return self._then(hands=hands, deck=self.deck[1:])

    def _houses_with(self, plot: int, house: House) -> tuple[tuple[House, ...], ...]:
        owner, index = divmod(plot, self.game.max_houses)
        return with_item(self.houses, owner, with_item(self.houses[owner], index, house))

    # The pigs, and the effects that they and the powers have.

    def _show_pig(self, drawer: int, pig: str) -> Self:
        """A pig's effect comes next, and only then does its drawer draw again."""
        kinds, at = [step.kind for step in self.agenda], 1
        if "token" in kinds and self.game.pigs_wait:
            # It waits for that token, and for the effect and the draw of each pig that waits.
            at = kinds.index("token") + 1
            while at < len(kinds) and kinds[at] == "effect":
                at += 2
        steps = (Step("effect", drawer, pig), Step("draw", drawer))
        agenda = self.agenda[:at] + steps + self.agenda[at:]
        return self.replace(agenda=agenda)._then(deck=self.deck[1:], pigs=(*self.pigs, pig))

    def _take_effect(self) -> Self:
        """Every pig ends with its token. The last has no other effect, but starts the end.

        An effect runs again from its start after each answer, and counts once it has them all.
        """
        game, step = self.game, self.agenda[0]
        pig = game._pigs.get(step.cause)
        token = [Step("token", step.seat, step.cause)] if pig else []
        if pig and self.pigs.index(step.cause) == len(game._pigs) - 1:
            return self._then(*token, turns_left=game.final_turns * game.players)
        table = Table(self, step)
        if question := table._question:
            agenda = (Step("choose", question.seat, step.cause), *self.agenda)
            return self.replace(agenda=agenda, player=question.seat)
        size = (pig and pig.hand_size) or self.hand_size
        return cast(Self, table._state)._then(*table._steps, *token, answers=(), hand_size=size)

    def _hand_over(self) -> Self:
        """All the cards that were picked for passing arrive together."""
        hands = [set(hand) - set(self.passing) for hand in self.hands]
        passed = [set(cards) for cards in self.passed]
        for seat, hand in enumerate(self.hands):
            picked = set(hand) & set(self.passing)
            hands[self.recipient(seat)] |= picked
            passed[seat] |= picked
            # The others cannot tell which of the cards that they knew there have moved on.
            for other in set(range(self.game.players)) - {seat, self.recipient(seat)}:
                passed[other] -= set(hand)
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
            verdicts.append(Verdict(*house, owner, plot, height, stands, tallest))
        return tuple(verdicts)

    @cached_property
    def _awards(self) -> tuple[Award, ...]:
        return (*awards_of(self.game._scorings, self), *(Award(*each) for each in self.earned))

    def scores(self) -> tuple[int, ...]:
        """The points of an inspection held now."""
        return self.points_from()

    def points_from(self, source: str | None = None) -> tuple[int, ...]:
        """Each seat's points: all of them, or those from one source."""
        totals = [0] * self.game.players
        for award in self._awards:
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
        """The cards that `seat` knows to be in `holder`'s hand."""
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
        return controls.controls(self)

    def to_data(self) -> dict[str, Any]:
        return positions.to_data(self)
