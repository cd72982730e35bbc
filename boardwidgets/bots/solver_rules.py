"""A game as the solver sees it: every draw of chance, and every position that it can reach."""

import random
from collections import Counter, deque
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from math import factorial, prod
from operator import attrgetter
from pickle import dumps
from sys import getsizeof
from typing import Any, NoReturn, TypeVar

from ..core import Chance, Game, State, brief, choice, features_of, stream
from ..core.chance import Script
from ..core.data import frozen
from ..core.state import Ending, ending

T = TypeVar("T")

# Why a game cannot be solved, and what to use instead.


class Unsolvable(ValueError):
    """The game is too large to solve, or of the wrong kind."""


_ESTIMATE = 'For an estimate, use bw.simulate(game, "search") or bw.rank_moves(state).'

SECRETS = (
    "This game has secrets: redeal changes {fields}. solve needs a game in which all is seen. "
    f"{_ESTIMATE} If only the order of a deck is hidden, keep the deck sorted, and draw each card "
    "with chance.choice."
)
SHOWN_DIFFERENTLY = (
    "This game seems to have secrets, since it may show the seats different things. solve needs a "
    "game in which all is seen. If nothing is hidden, set seen_by_all = True in the state's class. "
    f"Otherwise write redeal. {_ESTIMATE}"
)
SEATS = (
    "solve takes one player or two rivals, not {players} players: with more, a seat's best move "
    f"depends on whom the others choose to help. Try players=2. {_ESTIMATE}"
)
PARTNERS = (
    "solve takes one player or two rivals, but these seats win or lose together. Write the team "
    f"as one player, with players=1. {_ESTIMATE}"
)
OUTSIDE_CHANCE = (
    "The rules seem to use chance that is not from `chance`, so solve cannot list what may happen. "
    "Use chance.roll, chance.choice and chance.shuffled in setup and apply, and never the random "
    "module or `luck`."
)
NOT_REPEATABLE = (
    f"The same move gave different positions. {OUTSIDE_CHANCE} Also, all that a state holds must "
    "compare by value, as tuples and dataclasses do."
)
CHANGED_IN_PLACE = (
    "The rules change {fields} in place, so solve cannot try a second move from a position. In "
    "apply, copy a list or a dict before you change it."
)
TOO_MANY_DEALS = (
    "There are too many deals to try them all. Solve one of them, with bw.solve(game.start(seed)). "
    f"{_ESTIMATE}"
)
TOO_MANY_DRAWS = (
    "Chance has too many results to try them all, in the move {move}. Roll fewer dice at once, "
    "draw one card with chance.choice in place of a shuffle, or make each reroll a move. "
    f"{_ESTIMATE}"
)
TOO_LARGE = (
    "This game is too large to solve: {why}. Try smaller rules, a limit on any count or history "
    "that can grow for ever, a position near the end with bw.solve(state), or a higher "
    f"max_positions. {_ESTIMATE}"
)


# Finding out whether the rules read `turn`, by handing them one that has no value.


class TurnWasRead(BaseException):
    """Not an `Exception`, so that it passes through whatever a game's own code catches."""


class UnknownTurn:
    """Some turn, plus a known number. It can be counted on, and any other use raises."""

    __slots__ = ("later",)

    def __init__(self, later: int = 0) -> None:
        self.later = later

    def __add__(self, turns: object) -> "UnknownTurn":
        if not isinstance(turns, int):
            raise TurnWasRead
        return UnknownTurn(self.later + turns) if turns else self

    __radd__ = __add__

    # `State.advance` compares the turns before and after a move, which needs no value.

    def __eq__(self, other: object) -> bool:
        return self.later == _later(other)

    def __le__(self, other: object) -> bool:
        return self.later <= _later(other)

    def _read(self, *_: Any) -> NoReturn:
        raise TurnWasRead

    # Any operator that is missing here raises a TypeError, which tells as much.
    __bool__ = __hash__ = __index__ = __repr__ = __format__ = __lt__ = __gt__ = __ge__ = _read
    __sub__ = __rsub__ = __mul__ = __rmul__ = __mod__ = __floordiv__ = _read


def _later(turn: object) -> int:
    if not isinstance(turn, UnknownTurn):
        raise TurnWasRead
    return turn.later


# All that chance can give, found by running the rules once for each way that the draws can go.

#: For one move or one setup. Six dice have 46,656.
MAX_RESULTS = 50_000
# A die that is rolled again on every 6 has no last result. Runs this unlikely are left out, since
# all of them together are less than the rounding of the answer.
_NEGLIGIBLE = 1e-18


class TooManyResults(BaseException):
    """Not an `Exception`, so that it passes through whatever a game's own code catches."""


class _Negligible(BaseException):
    pass


class EveryDraw(Script):
    """Walks the tree of draws depth first, as an odometer counts."""

    def __init__(self) -> None:
        #: For each draw of a run, the option that is being tried, and how many there are.
        self._draws: list[tuple[int, int]] = []
        self._made, self._probability, self._is_running = 0, 1.0, False

    def results(self, rule: Callable[[Chance], T]) -> list[tuple[T, float]]:
        """Each result of a rule, with its probability."""
        found, draws = [], self._draws
        draws.clear()
        for _ in range(MAX_RESULTS):
            self._made, self._probability, self._is_running = 0, 1.0, True
            try:
                found.append((rule(Chance(self)), self._probability))
            except _Negligible:
                pass
            finally:
                self._is_running = False
            while draws:
                taken, options = draws.pop()
                if taken + 1 < options:
                    draws.append((taken + 1, options))
                    break
            else:
                return found
        raise TooManyResults

    def roll(self, sides: int) -> int:
        if sides != int(sides):
            raise ValueError(f"A die has a whole number of sides, not {sides}.")
        taken = self._next(sides)
        self._probability /= sides
        return 1 + taken

    def choice(self, pile: list[T]) -> T:
        return pile[self._place([key_of(item) for item in pile])]

    def shuffled(self, pile: list[T]) -> list[T]:
        left, kinds = list(pile), [key_of(item) for item in pile]
        if factorial(len(pile)) // prod(map(factorial, Counter(kinds).values())) > MAX_RESULTS:
            raise TooManyResults
        order = []
        while left:
            place = self._place(kinds)
            del kinds[place]
            order.append(left.pop(place))
        return order

    def _place(self, kinds: Sequence[Hashable]) -> int:
        """Draw from a pile. Equal cards are one option, which is so much more likely."""
        counts = Counter(kinds)
        kind = list(counts)[self._next(len(counts))]
        self._probability *= counts[kind] / len(kinds)
        return kinds.index(kind)

    def _next(self, options: int) -> int:
        if not self._is_running:
            raise Unsolvable(OUTSIDE_CHANCE)
        if self._probability < _NEGLIGIBLE:
            raise _Negligible
        if self._made == len(self._draws):
            if options > MAX_RESULTS:
                raise TooManyResults
            self._draws.append((0, options))
        taken, options_before = self._draws[self._made]
        if options != options_before:
            raise Unsolvable(OUTSIDE_CHANCE)
        self._made += 1
        return taken

    def __deepcopy__(self, _: object) -> "EveryDraw":
        return self

    def _used_as_a_number(self, *_: Any) -> NoReturn:
        raise Unsolvable(OUTSIDE_CHANCE)

    __index__ = __str__ = __format__ = __add__ = __radd__ = __mul__ = __rmul__ = _used_as_a_number
    __mod__ = __floordiv__ = __truediv__ = __and__ = __xor__ = __rshift__ = _used_as_a_number


def key_of(value: Any) -> Hashable:
    """`frozen`, with the likes of a NumPy array compared as bytes. They are never loaded."""
    return frozen(value, dumps)


# A game's rules as the solver asks them: all that a move can lead to, and which states are one.

#: The positions that chance can give, by key, each with its probability.
Results = dict[Hashable, tuple[float, State]]

# How many real deals must be among those that were listed.
_SEEDS_CHECKED = 20
# How many moves of a random game are searched for secrets, before any other refusal.
_MOVES_FOR_SECRETS = 50
_UNKNOWN_TURN = UnknownTurn()


class Rules:
    """Until `reads_turn` is set, any method may raise `TurnWasRead`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.reads_turn = False
        #: Whether chance was seen to decide anything.
        self.has_chance = False
        #: How many times a move was made, since a graph began to be listed.
        self.steps = 0
        self._script = EveryDraw()

    def key(self, state: State) -> Hashable:
        """Equal for states that differ only in `luck`, and in `turn` unless the rules read it."""
        cls: Any = type(state)
        key = cls, _getter(cls, self.reads_turn)(state)
        if state.game is not self.game and state.game != self.game:
            return key_of((key, state.game))
        try:
            hash(key)
        except TypeError:
            return key_of(key)
        return key

    def position(self, state: State) -> State:
        """The state with stand-ins for what its key leaves out. `results` takes only these."""
        turn = state.turn if self.reads_turn else _UNKNOWN_TURN
        return state.replace(luck=self._script, turn=turn)

    def starts(self) -> Results:
        """Every deal."""
        real = [self.key(self.game.start(seed)) for seed in range(_SEEDS_CHECKED)]
        if type(self.game).start is not Game.start and len(set(real)) == 1:
            return {real[0]: (1.0, self.game.start(0))}
        if type(self.game).setup is Game.setup:
            raise Unsolvable(TOO_MANY_DEALS)
        try:
            found = self._merged(self.game.setup)
        except TooManyResults:
            raise Unsolvable(TOO_MANY_DEALS) from None
        if real[0] != self.key(self.game.start(0)) or not all(key in found for key in real):
            raise Unsolvable(OUTSIDE_CHANCE)
        return found

    def ask(self, question: Callable[[State], T], position: State) -> T:
        """The answer. An error of the game's own gets a note on where it was met."""
        try:
            return question(position)
        except Unsolvable:
            raise
        except Exception as error:
            if not isinstance(position.turn, UnknownTurn):
                error.add_note(f"solve met this in {brief(position, 400)}.")
                raise
        # If it does not fail with a real turn too, then it used the turn.
        self.ask(question, position.replace(turn=0))
        raise TurnWasRead

    def moves(self, position: State) -> Sequence[Any]:
        if position.player not in range(self.game.players):
            raise ValueError(f"player is {brief(position.player)}, which is not a seat.")
        moves = list(position.legal_moves())
        if not moves:
            raise ValueError("There is no legal move. To end the game, set player=None.")
        return moves

    def options(self, position: State) -> list[Results]:
        return [self.results(position, move) for move in self.moves(position)]

    def ending(self, state: State) -> Ending:
        return self.ask(ending, self.position(state))

    def is_sure_win(self, seat: int | None, results: Results) -> bool:
        return all(
            state.player is None and self.ending(state).winners == (seat,)
            for _, state in results.values()
        )

    def results(self, position: State, move: Any) -> Results:
        """All that the move can lead to."""
        try:
            # All that `advance` adds to `apply` is to keep `luck` and count `turn`.
            if self.reads_turn or type(position).advance is not State.advance:
                return self._merged(lambda _: position.advance(move))
            return self._merged(lambda chance: position.apply(move, chance))
        except TooManyResults:
            raise Unsolvable(TOO_MANY_DRAWS.format(move=brief(str(move)))) from None
        except TypeError as error:
            # As from `random.Random(self.luck)`.
            if "seed" in str(error).lower():
                raise Unsolvable(OUTSIDE_CHANCE) from error
            raise

    def _merged(self, rule: Callable[[Chance], State]) -> Results:
        found: Results = {}
        for state, probability in self._script.results(rule):
            if not isinstance(state, State):
                raise TypeError(f"apply must return the next state, not {brief(state)}.")
            self.steps += 1
            key = self.key(state)
            found[key] = (probability + found[key][0] if key in found else probability), state
        self.has_chance |= len(found) > 1
        return found

    def look_for_secrets(self, state: State) -> None:
        """In one random game, since a game with secrets mostly has too many deals as well."""
        rng, features = stream(0, "secrets"), features_of(state)
        if features.secrets and not features.redeal:
            raise Unsolvable(SHOWN_DIFFERENTLY)
        for _ in range(_MOVES_FOR_SECRETS):
            if state.is_over or not features.redeal:
                return
            self.check_open(state, rng)
            state = state.advance(choice(self.moves(state), rng))

    def check_open(self, state: State, rng: random.Random) -> None:
        """Refuse a state in which `redeal` changes anything. One that hides nothing is fine."""
        for seat in range(self.game.players):
            redealt = state.redeal(seat, rng)
            if self.key(redealt) != self.key(state):
                raise Unsolvable(SECRETS.format(fields=changed(contents(state), redealt)))


def contents(state: State) -> dict[str, Hashable]:
    """A key for each field that is part of the position."""
    return {name: key_of(getattr(state, name)) for name in _names(type(state))}


def changed(before: dict[str, Hashable], state: State) -> str:
    """The names of the fields in which the state differs from these `contents`."""
    return ", ".join(name for name, key in contents(state).items() if before.get(name) != key)


def _names(cls: type[State]) -> list[str]:
    return [field.name for field in fields(cls) if field.name not in ("game", "luck", "turn")]


@cache
def _getter(cls: type[State], with_turn: bool) -> "attrgetter[Any]":
    return attrgetter(*_names(cls), *["turn"] * with_turn)


# Listing the positions that a game can reach, breadth first, and the moves between them.

#: What one move can lead to: pairs of a probability and a position's number.
Branches = tuple[tuple[float, int], ...]
#: Is told how many more positions are done.
Report = Callable[[int], object]

#: For each position allowed, how many times a move may be made.
_STEPS_PER_POSITION = 20
# Counted in moves made: how long positions are checked closely.
_CHECKED_STEPS = 3_000
_CHECK_EVERY, _REPORT_EVERY = 97, 100
_CHECKS_OF_THE_FIRST = 8
# In bytes, of one field. A history that never ends would fill the memory before the count is up.
_MAX_GROWTH = 20_000
# Growth is judged after each so many positions, and only where play has so many moves to go.
_JUDGE_EVERY, _MOVES_TO_GO = 1_000, 4


class Graph:
    """Positions by number. One with no moves is an ending, or is among those already `solved`."""

    def __init__(
        self, rules: Rules, solved: Container[Hashable], limit: int, plays_to_win: bool | None
    ) -> None:
        """`plays_to_win` is `None` for one player, until it is known whether they can lose."""
        self.numbers: dict[Hashable, int] = {}
        self.movers: list[int | None] = []
        self.moves: list[tuple[Branches, ...]] = []
        self.endings: dict[int, Ending] = {}
        self._rules, self._solved, self.limit = rules, solved, limit
        self._plays_to_win = plays_to_win
        self._waiting = deque[tuple[int, State]]()
        self._first_sizes: dict[str, int] = {}
        self._rng = stream(0, "redeal")

    def explore(self, starts: Results, report: Report) -> None:
        """Add all that can follow these positions."""
        untouched, done, self._rules.steps = random.getstate(), 0, 0
        self._branches(starts)
        while self._waiting:
            self._expand(*self._waiting.popleft())
            done += 1
            if done % _REPORT_EVERY == 0:
                report(_REPORT_EVERY)
            self._check_size(done, len(starts))
        report(done % _REPORT_EVERY)
        if random.getstate() != untouched:
            raise Unsolvable(OUTSIDE_CHANCE)

    def following(self, number: int) -> Iterator[int]:
        return (other for branches in self.moves[number] for _, other in branches)

    def _expand(self, number: int, position: State) -> None:
        rules = self._rules
        checks = rules.steps < _CHECKED_STEPS or number % _CHECK_EVERY == 0
        before = contents(position) if checks else {}
        options = rules.ask(rules.options, position)
        if checks:
            self._check_closely(position, before, options)
        if type(position).redeal is not State.redeal:
            real = position.replace(luck=0, turn=position.turn if rules.reads_turn else 0)
            rules.check_open(real, self._rng)
        # No move beats a sure win. This keeps a game finite if a player could roll on for ever.
        if self._plays_to_win:
            options = [o for o in options if rules.is_sure_win(position.player, o)][:1] or options
        self.moves[number] = tuple(map(self._branches, options))

    def _branches(self, results: Results) -> Branches:
        numbers = self.numbers
        return tuple(
            [
                (probability, numbers[key] if key in numbers else self._add(key, state))
                for key, (probability, state) in results.items()
            ]
        )

    def _add(self, key: Hashable, state: State) -> int:
        number = self.numbers[key] = len(self.moves)
        self.movers.append(state.player)
        self.moves.append(())
        if key in self._solved:
            return number
        if state.player is None:
            self.endings[number] = self._rules.ending(state)
            if self._plays_to_win is None and not self.endings[number].winners:
                self._plays_to_win = True
        else:
            self._waiting.append((number, self._rules.position(state)))
        return number

    def _check_closely(
        self, position: State, before: dict[str, Hashable], options: list[Results]
    ) -> None:
        """Refuse rules that do not give the same again, and a field that grows without end."""
        if names := changed(before, position):
            raise Unsolvable(CHANGED_IN_PLACE.format(fields=names))
        # Outside chance can give the same twice, and a tiny game has few positions to catch it in.
        for _ in range(_CHECKS_OF_THE_FIRST if self._rules.steps < _CHECKED_STEPS // 10 else 1):
            again = self._rules.options(position)
            if [results.keys() for results in again] != [results.keys() for results in options]:
                raise Unsolvable(NOT_REPEATABLE)
        for name in before:
            size = getsizeof(getattr(position, name))
            if size > self._first_sizes.setdefault(name, size) + _MAX_GROWTH:
                self.refuse(f"`{name}` keeps growing")

    def _check_size(self, done: int, starts: int) -> None:
        """Refuse if, at the rate so far, the positions that already wait would pass a limit."""
        found, waiting, steps = len(self.moves), len(self._waiting), self._rules.steps
        if found > self.limit:
            self.refuse(f"it has more than {self.limit:,} positions")
        is_wide = done % _JUDGE_EVERY == 0 and waiting > self.limit / 4
        if is_wide and found + waiting * (found - starts) / done > self.limit and self._goes_on():
            self.refuse(f"it is on its way to more than {self.limit:,} positions")
        allowed = _STEPS_PER_POSITION * self.limit
        if steps > max(self.limit, _CHECKED_STEPS) and steps + waiting * steps / done > allowed:
            self.refuse(f"its moves and dice have more than {allowed:,} results")

    def _goes_on(self) -> bool:
        """Whether the newest position is far from the end, near which a game stops growing."""
        rules, (_, state) = self._rules, self._waiting[-1]
        for _ in range(_MOVES_TO_GO):
            results = choice(rules.ask(rules.options, rules.position(state)), self._rng)
            _, state = choice(list(results.values()), self._rng)
            if state.is_over:
                return False
        return True

    def refuse(self, why: str) -> NoReturn:
        if self._rules.reads_turn:
            why += ". Its rules read `turn`, so each turn has positions of its own"
        raise Unsolvable(TOO_LARGE.format(why=why))
