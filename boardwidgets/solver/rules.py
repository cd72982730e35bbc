"""A game's rules as the solver asks them: all that a move can lead to, and which states are one."""

from collections.abc import Hashable, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from random import Random
from typing import Any

from ..core import Chance, Game, State, brief
from . import refusals
from .draws import EveryDraw, TooManyResults, key_of
from .endings import Ending
from .refusals import Unsolvable
from .turns import TurnWasRead, UnknownTurn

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
            raise Unsolvable(refusals.TOO_MANY_DEALS)
        try:
            found = self._merged(self.game.setup, Chance(self._script))
        except TooManyResults:
            raise Unsolvable(refusals.TOO_MANY_DEALS) from None
        if real[0] != self.key(self.game.start(0)) or not all(key in found for key in real):
            raise Unsolvable(refusals.OUTSIDE_CHANCE)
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
            raise Unsolvable(refusals.TOO_MANY_DRAWS.format(move=brief(str(move)))) from None
        except TypeError as error:
            # As from `random.Random(self.luck)`.
            if "seed" in str(error).lower():
                raise Unsolvable(refusals.OUTSIDE_CHANCE) from error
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
                raise Unsolvable(refusals.SECRETS.format(fields=changed(contents(state), redealt)))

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
