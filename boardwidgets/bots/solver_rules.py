"""A game as the solver asks it: every draw of chance, what endings are worth, and refusals."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from math import factorial, isfinite, prod
from operator import attrgetter
from pickle import dumps
from random import Random
from typing import Any, NamedTuple, NoReturn, TypeVar

from ..core import Chance, Game, State, brief
from ..core.chance import Script
from ..core.data import frozen
from ..core.teams import teams_of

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

T = TypeVar("T")

#: For one move or one setup. Six dice have 46,656.
MAX_RESULTS = 50_000
# A die that is rolled again on every 6 has no last result. Runs this unlikely are left out, since
# all of them together are less than the rounding of the answer.
_NEGLIGIBLE = 1e-18


class TooManyResults(BaseException):
    """Not an `Exception`, so that it passes through whatever a game's own code catches."""


class _Negligible(BaseException):
    pass


@dataclass(slots=True)
class _Draw:
    """One draw of a run: which of its options is being tried."""

    options: int
    taken: int = 0


class EveryDraw(Script):
    """Walks the tree of draws depth first, as an odometer counts."""

    def __init__(self) -> None:
        self._draws: list[_Draw] | None = None
        self._made = 0
        self._probability = 1.0

    def results(self, rule: Callable[[Any], T], argument: Any) -> Iterator[tuple[float, T]]:
        """Each result of a rule that draws from this script, after its probability."""
        draws: list[_Draw] = []
        for _ in range(MAX_RESULTS):
            self._draws, self._made, self._probability = draws, 0, 1.0
            try:
                result = rule(argument)
            except _Negligible:
                self._draws = None
            else:
                self._draws = None
                yield self._probability, result
            while draws and draws[-1].taken + 1 == draws[-1].options:
                draws.pop()
            if not draws:
                return
            draws[-1].taken += 1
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
        if self._draws is None:
            raise Unsolvable(OUTSIDE_CHANCE)
        if self._probability < _NEGLIGIBLE:
            raise _Negligible
        if self._made == len(self._draws):
            if options > MAX_RESULTS:
                raise TooManyResults
            self._draws.append(_Draw(options))
        draw = self._draws[self._made]
        if draw.options != options:
            raise Unsolvable(OUTSIDE_CHANCE)
        self._made += 1
        return draw.taken

    def __deepcopy__(self, _: object) -> "EveryDraw":
        return self

    def _used_as_a_number(self, *_: Any) -> NoReturn:
        raise Unsolvable(OUTSIDE_CHANCE)

    __index__ = __str__ = __format__ = __add__ = __radd__ = __mul__ = __rmul__ = _used_as_a_number
    __mod__ = __floordiv__ = __truediv__ = __and__ = __xor__ = __rshift__ = _used_as_a_number


def key_of(value: Any) -> Hashable:
    """`frozen`, with the likes of a NumPy array compared as bytes. They are never loaded."""
    return frozen(value, dumps)


# How games end, and what each ending is worth.

#: Values are seat 0's share of the win, so seat 0 raises them and seat 1 lowers them.
WIN, DRAW, LOSS = 1.0, 0.5, 0.0


class Ending(NamedTuple):
    winners: frozenset[int]
    scores: tuple[float, ...]

    @classmethod
    def of(cls, state: State) -> "Ending":
        winners, scores = frozenset(state.winners()), tuple(map(float, state.scores()))
        players = state.game.players
        if len(scores) != players or not all(map(isfinite, scores)):
            raise ValueError(f"scores() must give {players} finite numbers, not {brief(scores)}.")
        if not winners <= set(range(players)):
            raise ValueError(f"winners() must give seats, not {brief(state.winners())}.")
        return cls(winners, scores)


class Goal(NamedTuple):
    """What best play is after."""

    #: 0 to play for the win. For one player who cannot lose, 1 for a high score and -1 for a low.
    sign: int
    #: The value of play that never ends.
    endless: float

    @classmethod
    def of(cls, game: Game, endings: Collection[Ending]) -> "Goal":
        if game.players == 2:
            if teams_of(game, (ending.winners for ending in endings)).count == 1:
                raise Unsolvable(PARTNERS)
            return cls(0, DRAW)
        if not endings or not all(ending.winners for ending in endings):
            return cls(0, LOSS)
        sign = -1 if game.lowest_wins else 1
        worst = min(sign * ending.scores[0] for ending in endings)
        # Worse than any ending, so that never to finish is no way to avoid a bad score.
        return cls(sign, 0.0 if worst > 0 else worst - 1)

    def value(self, ending: Ending) -> float:
        if self.sign:
            return self.sign * ending.scores[0]
        if len(ending.scores) == 2 and len(ending.winners) != 1:
            return DRAW
        return WIN if 0 in ending.winners else LOSS


# A game's rules as the solver asks them: all that a move can lead to, and which states are one.

#: The positions that chance can give, by key, each with its probability.
Results = dict[Hashable, tuple[float, State]]

# How many real deals must be among those that were listed.
_SEEDS_CHECKED = 20
_UNKNOWN_TURN = UnknownTurn()


class Rules:
    """Until `reads_turn` is set, any method may raise `TurnWasRead`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.reads_turn = False
        #: Whether chance was seen to decide anything.
        self.has_chance = False
        #: How many times a move was made.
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

    def sample(self, position: State, luck: int = 0) -> State:
        """A real state that the position stands for."""
        return position.replace(luck=luck, turn=position.turn if self.reads_turn else 0)

    def starts(self) -> Results:
        """Every deal."""
        real = [self.key(self.game.start(seed)) for seed in range(_SEEDS_CHECKED)]
        if type(self.game).start is not Game.start and len(set(real)) == 1:
            return {real[0]: (1.0, self.game.start(0))}
        if type(self.game).setup is Game.setup:
            raise Unsolvable(TOO_MANY_DEALS)
        try:
            found = self._merged(self.game.setup, Chance(self._script))
        except TooManyResults:
            raise Unsolvable(TOO_MANY_DEALS) from None
        if real[0] != self.key(self.game.start(0)) or not all(key in found for key in real):
            raise Unsolvable(OUTSIDE_CHANCE)
        return found

    def moves(self, position: State) -> Sequence[Any]:
        if position.player not in range(self.game.players):
            raise ValueError(f"player is {brief(position.player)}, which is not a seat.")
        moves = list(position.legal_moves())
        if not moves:
            raise ValueError("There is no legal move. To end the game, set player=None.")
        return moves

    def results(self, position: State, move: Any) -> Results:
        """All that the move can lead to."""

        def apply(move: Any) -> State:
            return position.apply(move, Chance(self._script))

        # All that `advance` adds to `apply` is to keep `luck` and count `turn`.
        plain = not self.reads_turn and type(position).advance is State.advance
        try:
            return self._merged(apply if plain else position.advance, move)
        except TooManyResults:
            raise Unsolvable(TOO_MANY_DRAWS.format(move=brief(str(move)))) from None
        except TypeError as error:
            # As from `random.Random(self.luck)`.
            if "seed" in str(error).lower():
                raise Unsolvable(OUTSIDE_CHANCE) from error
            raise

    def _merged(self, rule: Any, argument: Any) -> Results:
        found: Results = {}
        for probability, state in self._script.results(rule, argument):
            if not isinstance(state, State):
                raise TypeError(f"apply must return the next state, not {brief(state)}.")
            self.steps += 1
            key = self.key(state)
            found[key] = (probability + found[key][0] if key in found else probability), state
        self.has_chance |= len(found) > 1
        return found

    def check_open(self, state: State, rng: Random) -> None:
        """Refuse a state in which `redeal` changes anything. One that hides nothing is fine."""
        for seat in range(self.game.players):
            redealt = state.redeal(seat, rng)
            if self.key(redealt) != self.key(state):
                raise Unsolvable(SECRETS.format(fields=changed(contents(state), redealt)))

    def blame_turn(self, position: State) -> None:
        """After an error: raise `TurnWasRead`, unless the position fails with a real turn too."""
        if self.reads_turn:
            return
        real = position.replace(turn=0)
        if real.is_over:
            Ending.of(real)
        else:
            for move in self.moves(real):
                self.results(real, move)
        raise TurnWasRead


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
