"""The order of play: what a move changes, and all that follows before the next decision.

A turn is an agenda of steps. A pig puts more steps at its front, so nothing else has to remember
where play was interrupted.
"""

# mypy cannot see that `_Draft` may change the frozen fields. It still checks their types.
# mypy: disable-error-code="misc"

from bisect import insort
from typing import Literal, NamedTuple, TypeVar

from ..model.moves import Move
from ..model.pieces import House, Wolf
from ..model.position import NEW_TURN, P, Position, Step
from ..model.rules import MAX_PLAYERS, hand_sizes, turns_after_last_pig
from .houses import built_on, tallest_without_pig, vacancies

T = TypeVar("T")

_WOLF_STEPS = [(Step("wolf", seat),) for seat in range(MAX_PLAYERS)]


class Event(NamedTuple):
    """Something that followed a move for all to see."""

    kind: Literal["drawn", "effect", "last pig", "arrive", "housed", "homeless"]
    seat: int = 0
    pig: str = ""
    token: int = 0
    plot: int = 0


def apply(state: P, move: Move, events: list[Event] | None = None) -> P:
    """The position at the next decision after a legal move. What followed goes in `events`."""
    draft = object.__new__(_Draft)
    draft.events = [] if events is None else events
    draft.__dict__ = fields = state.__dict__.copy()
    draft.make(move)
    if not draft.end_plain_turn():
        draft.work_through_agenda()
    # The fields are handed over whole, which is much quicker than `replace`.
    after = object.__new__(type(state))
    object.__setattr__(after, "__dict__", fields)
    return after


def needs_decision(state: Position, kind: str, seat: int) -> bool:
    """Whether a step of this kind gives the seat anything to decide."""
    if kind == "act":
        return bool(state.hands[seat])
    if kind == "wolf":
        return bool(state.waiting[seat] and vacancies(state, seat, enough=1))
    if kind == "pass":
        return not set(state.passing).issuperset(state.hands[seat])
    if kind == "shed":
        return len(state.hands[seat]) > state.hand_size
    if kind == "token":
        return len(tallest_without_pig(state)) > 1 and state.game.drawer_breaks_ties
    return False


def recipient(state: Position, seat: int) -> int:
    """Whom the seat is passing to."""
    return _neighbour(seat, state.agenda[0].pig, state.game.players)


def _neighbour(seat: int, side: str, players: int) -> int:
    return (seat + (1 if side == "left" else -1)) % players


def _with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def _without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    rest = list(items)
    rest.remove(item)
    return tuple(rest)


class _Draft(Position):
    """A position that is not frozen, while a move changes it into the next."""

    __slots__ = ("events",)
    __setattr__, __delattr__ = object.__setattr__, object.__delattr__

    events: list[Event]

    def make(self, move: Move) -> None:
        step, self.agenda = self.agenda[0], self.agenda[1:]
        seat, kind, card, plot = step.seat, move.kind, move.card, move.plot
        if kind in {"start", "top", "under", "discard"}:
            self.hands = _with_item(self.hands, seat, _without(self.hands[seat], card))
            if kind == "discard":
                self.discards += (card,)
                if step.kind == "shed":
                    self.agenda = (step, *self.agenda)
                elif self.waiting[seat]:
                    self.agenda = _WOLF_STEPS[seat] + self.agenda
                return
            houses = list(self.houses[seat])
            if kind == "start":
                houses.append(built_on(None, move))
            else:
                index = plot % self.game.max_houses
                houses[index] = built_on(houses[index], move)
            self.houses = _with_item(self.houses, seat, tuple(houses))
        elif kind == "wolf":
            self.waiting = _with_item(self.waiting, seat, _without(self.waiting[seat], move.value))
            colour, floors, wolves, pig = self.house_at(plot)
            self._set_house(plot, House(colour, floors, (*wolves, Wolf(seat, move.value)), pig))
        elif kind == "pass":
            self.passing = tuple(sorted((*self.passing, card)))
        elif kind == "pig":
            self._house_token(plot)

    def end_plain_turn(self) -> bool:
        """End a turn that only has one floor card to draw: a shortcut that the benchmark needs."""
        if len(self.agenda) > 1 or self.turns_left is not None:
            return False
        seat, card, hands = self.active, self.deck[0], list(self.hands)
        following = (seat + 1) % len(hands)
        if isinstance(card, str) or len(hands[seat]) + 1 != self.hand_size or not hands[following]:
            return False
        hand = list(hands[seat])
        insort(hand, card)
        hands[seat] = tuple(hand)
        self.hands, self.deck, self.agenda = tuple(hands), self.deck[1:], NEW_TURN[following]
        self.player = self.active = following
        self.turn += 1
        return True

    def work_through_agenda(self) -> None:
        """Go on until a seat has to decide, or the game is over."""
        while self.agenda or self._next_turn():
            step = self.agenda[0]
            kind, seat = step.kind, step.seat
            if kind != "draw" and needs_decision(self, kind, seat):
                self.player = seat
                return
            self.agenda = self.agenda[1:]
            if kind == "draw":
                short = self.hand_size - len(self.hands[seat])
                if short > 0 and (effect := self._draw(seat, short)):
                    self.agenda = (effect, step, *self.agenda)
            elif kind == "extra card":
                self._draw_extra(seat)
            elif kind == "effect":
                self._begin_effect(seat, step.pig)
            elif kind == "arrive":
                self._pass_cards(step.pig)
            elif kind == "token":
                self._settle_token()
        self.player = None

    def _next_turn(self) -> bool:
        self.turn += 1
        if self.turns_left is not None:
            if not self.turns_left:
                return False
            self.turns_left -= 1
        self.active = active = (self.active + 1) % len(self.hands)
        self.agenda = NEW_TURN[active]
        return True

    def _set_house(self, plot: int, house: House) -> None:
        owner, index = divmod(plot, self.game.max_houses)
        self.houses = _with_item(self.houses, owner, _with_item(self.houses[owner], index, house))

    def _draw(self, seat: int, count: int) -> Step | None:
        """Draw so many cards, or until a pig, which is shown and gives the step for its effect."""
        if self.turns_left is not None:
            return None
        hand, effect = list(self.hands[seat]), None
        for card in self.deck[:count]:
            self.deck = self.deck[1:]
            if isinstance(card, str):
                self.pigs += (card,)
                self.events.append(Event("drawn", seat, card))
                effect = Step("effect", seat, card)
                break
            insort(hand, card)
        self.hands = _with_item(self.hands, seat, tuple(hand))
        return effect

    def _draw_extra(self, seat: int) -> None:
        if not (effect := self._draw(seat, 1)):
            return
        at = 0
        if self.game.pigs_wait:
            # Poki's token, and any pig that is already waiting, come before its drawer's draw.
            at = self.agenda.index(next(s for s in self.agenda if s.kind == "token")) + 1
            while at < len(self.agenda) and self.agenda[at].kind == "effect":
                at += 2  # Past that effect, and the draw that follows it.
        self.agenda = (*self.agenda[:at], effect, Step("draw", seat), *self.agenda[at:])

    def _begin_effect(self, drawer: int, pig: str) -> None:
        game = self.game
        first = drawer if game.effects_start_with_drawer else drawer + 1
        seats = [*range(first, game.players), *range(first)]
        steps = []
        last = self.pigs.index(pig) == len(game.pigs) - 1
        self.events.append(Event("last pig" if last else "effect", drawer, pig))
        if last:
            self.turns_left = turns_after_last_pig(game)
        elif pig == "wolves":
            steps = [Step("wolf", seat, pig) for seat in seats]
        elif pig == "poki":
            self.hand_size = hand_sizes(game)[pig]
            steps = [Step("extra card", s, pig) for s in seats for _ in range(game.poki_cards)]
        elif pig == "smoox":
            self.hand_size = hand_sizes(game)[pig]
            steps = [Step("act", seat, pig) for seat in seats]
            steps += [Step("shed", seat, pig) for seat in seats if game.discard_down]
        else:
            steps = [Step("pass", seat, pig) for seat in seats for _ in range(game.cards_passed)]
            steps.append(Step("arrive", drawer, pig))
        self.agenda = (*steps, Step("token", drawer, pig), *self.agenda)

    def _pass_cards(self, side: str) -> None:
        self.events.append(Event("arrive", pig=side))
        hands, passed = [list(hand) for hand in self.hands], list(self.passed)
        for seat, hand in enumerate(self.hands):
            for card in set(hand).intersection(self.passing):
                hands[seat].remove(card)
                insort(hands[_neighbour(seat, side, len(hands))], card)
                passed[seat] = tuple(sorted({*passed[seat], card}))
        self.hands, self.passed = tuple(map(tuple, hands)), tuple(passed)
        self.passing = ()

    def _settle_token(self) -> None:
        plots = tallest_without_pig(self)
        if len(plots) == 1:
            self._house_token(plots[0])
            return
        self.events.append(Event("homeless", token=self.tokens[0]))
        if self.game.homeless_token_leaves:
            self.tokens = self.tokens[1:]

    def _house_token(self, plot: int) -> None:
        self.events.append(Event("housed", token=self.tokens[0], plot=plot))
        self._set_house(plot, self.house_at(plot)._replace(pig=self.tokens[0]))
        self.tokens = self.tokens[1:]
