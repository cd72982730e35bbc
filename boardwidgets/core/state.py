"""A position: the engine contract, with a default for all that can have one."""

from __future__ import annotations

import dataclasses
import dis
import inspect
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from random import Random
from types import CodeType
from typing import Any, ClassVar, Self

from ..scene import Controls, Panel, Scene, Shape
from ..scene.picture import to_png, to_svg
from .arithmetic import add_up
from .chance import Chance, draw_luck, next_luck
from .data import encode
from .default_drawing import declared, draw_fields
from .errors import IllegalMove, brief, nearest
from .game import Game, check_field_names
from .ledger import Line

# Far above any margin of points, so that a bot never trades a win for points.
_WIN = 1e6


@dataclass(frozen=True)
class State:
    """Subclass this as a frozen dataclass, and write `legal_moves`, `apply` and `scores`."""

    game: Any = field(repr=False)
    _: KW_ONLY
    #: The seat to decide. `None` ends the game.
    player: int | None = 0
    turn: int = 0
    #: Where chance still to come is drawn from. No seat sees it.
    luck: int = field(default=0, repr=False)

    #: Set this if `apply` counts `turn` itself. Otherwise it rises when `player` changes.
    counts_turns: ClassVar[bool] = False

    #: In a game with secrets, the fields that the default drawing shows to every seat, as in
    #: `"pot points"`. `True` says that nothing is hidden.
    seen_by_all: ClassVar[bool | str | Sequence[str] | None] = None
    #: The fields with an item for each seat, of which the default drawing shows a seat its own.
    seen_by_owner: ClassVar[str | Sequence[str] | None] = None
    #: In a game with secrets, the moves that the default log tells to every seat: `True` for all,
    #: or their first words, as in `"take pass"`.
    moves_seen_by_all: ClassVar[bool | str | Sequence[str] | None] = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        check_field_names(cls, State)

    # What each game writes.

    def legal_moves(self) -> Sequence[Any]:
        """The moves of the seat to decide, in a fixed order. Each has a text of its own."""
        raise NotImplementedError(f"{type(self).__name__} needs a method legal_moves(self).")

    def apply(self, move: Any, chance: Chance) -> Self:
        """The state after a move that is known to be legal. Take all chance from `chance`."""
        message = f"{type(self).__name__} needs a method apply(self, move, chance)."
        if type(self).play is not State.play:
            message += " Write it in place of play, which checks the move and then calls apply."
        raise NotImplementedError(message)

    def scores(self) -> Sequence[float]:
        """A number for each seat, with no secret counted before the end."""
        raise NotImplementedError(f"{type(self).__name__} needs a method scores(self).")

    # Moving.

    @property
    def is_over(self) -> bool:
        return self.player is None

    def play(self, move: Any) -> Self:
        """The next state, after a move or its text. Raises `IllegalMove`, naming the rule."""
        return self.advance(self.find_move(move))

    def find_move(self, move: Any) -> Any:
        """The legal move that this move or text stands for."""
        if self.player is None:
            raise IllegalMove(f"Cannot play {brief(str(move))}: the game is over.")
        moves = self.legal_moves()
        for legal in moves:
            if legal is move:
                return legal
        texts = {str(legal): legal for legal in moves}
        text = str(move)
        for spelling in (text, " ".join(text.split())):
            if spelling in texts:
                return texts[spelling]
        reason = self.why_not(text) or f"it is not a legal move for seat {self.player}"
        raise IllegalMove(
            f"Cannot play {brief(text)}: {reason.rstrip('.')}"
            f"{'' if reason.endswith('?') else '.'} "
            f"The nearest legal move is {nearest(text, texts)!r}."
        )

    def why_not(self, move: str) -> str | None:
        """The rule that refuses this text, in words, if the game can tell."""
        return None

    def advance(self, move: Any) -> Self:
        """`play` without the check, for a move taken from `legal_moves()`."""
        chance = Chance(self.luck)
        after = self.apply(move, chance)
        if not isinstance(after, State):
            raise TypeError(f"apply must return the next state, not {brief(after)}.")
        if (luck := next_luck(chance)) is None:
            # A state built from nothing, not by `replace`, must not lose the seed.
            luck = self.luck
        turn = after.turn
        if not self.counts_turns and turn <= self.turn:
            turn = self.turn + (after.player != self.player or self.game.players == 1)
        if luck != after.luck or turn != after.turn:
            return after.replace(luck=luck, turn=turn)
        return after

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed: `dataclasses.replace`, but several times as fast."""
        names = _plain_fields(type(self))  # type: ignore[arg-type]
        if names is None:
            return dataclasses.replace(self, **changes)
        values = self.__dict__ | changes
        if len(values) != len(names):
            if not names.issuperset(changes):
                return dataclasses.replace(self, **changes)
            # Cached properties belong to the old position.
            values = {name: value for name, value in values.items() if name in names}
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", values)
        return copy

    @property
    def next_player(self) -> int:
        """The seat after the one to decide."""
        return int(((self.player or 0) + 1) % self.game.players)

    # Scoring.

    def winners(self) -> Sequence[int]:
        """The seats with the best score. A co-operative game may return none."""
        scores = self.scores()
        if isinstance(scores, dict):
            raise TypeError("scores must return a list in the order of the seats, not a dict.")
        best = min(scores) if self.game.lowest_wins else max(scores)
        return tuple(seat for seat, score in enumerate(scores) if score == best)

    def ledger(self, seat: int) -> Sequence[Line]:
        """The lines that add up to the seat's score."""
        return (Line("score", "Score", self.scores()[seat]),)

    # Secrets.

    def redeal(self, seat: int, rng: Random) -> Self:
        """The same position with all that `seat` cannot see dealt again: a determinization.

        This default renews the chance still to come. A game with hidden cards extends it.
        """
        return self.replace(luck=draw_luck(rng))

    def describe(self, move: Any, viewer: int | None = None) -> str:
        """The sentence on a move from this state that `viewer` may read.

        A board replaces "Seat 0" and the like with the seats' names. This default names the move.
        In a game with secrets, a rival is told only the moves in `moves_seen_by_all`.
        """
        told = self.moves_seen_by_all
        is_open = told is True or str(move).partition(" ")[0] in declared(told)
        if is_open or viewer in (None, self.player) or not has_secrets(self):
            return f"Seat {self.player}: {move}."
        sentence = f"Seat {self.player} moves in secret."
        if told is None and self.turn < self.game.players:
            sentence += " If all moves are open, set moves_seen_by_all = True in the state."
        return sentence

    # Advice for bots.

    def estimate(self, seat: int) -> float:
        """A guess at the seat's final score."""
        return self.scores()[seat]

    def rate_moves(self) -> Sequence[float]:
        """How good each legal move looks for the seat to decide. Higher is better."""
        seat = self.player or 0
        return [outlook(self.advance(move), seat) for move in self.legal_moves()]

    # Showing and storing.

    def draw(self, viewer: int | None = None) -> Scene | Panel | Shape | Iterable[object]:
        """The scene, or just the shapes, that `viewer` sees. `None` sees everything."""
        return draw_fields(self, viewer if has_secrets(self) else None)

    def controls(self) -> Controls:
        """How the seat to decide makes its moves on the table."""
        return Controls()

    def to_svg(
        self, viewer: int | None = None, *, theme: str = "light", overlay: bool = False
    ) -> str:
        """The position as an SVG document, with every scoring mark if `overlay` is true."""
        scene = Scene.of(self.draw(check_viewer(self.game, viewer)))
        return to_svg(scene, theme, marks=None if overlay else ())

    def to_png(
        self,
        viewer: int | None = None,
        *,
        theme: str = "light",
        overlay: bool = False,
        width: int = 1920,
    ) -> bytes:
        """The picture of `to_svg`, as a PNG."""
        return to_png(self.to_svg(viewer, theme=theme, overlay=overlay), width)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data, which `game.from_data` turns back."""
        names = (field.name for field in dataclasses.fields(self) if field.name != "game")
        return {name: encode(getattr(self, name)) for name in names}


def outlook(state: State, seat: int) -> float:
    """How well a seat stands, for bots. Higher is better, whichever score wins."""
    players = state.game.players
    over = state.player is None
    guesses = state.scores() if over else [state.estimate(other) for other in range(players)]
    # Rivals count by half, so that a score shared with partners is still worth raising.
    lead = guesses[seat] - (add_up(guesses) - guesses[seat]) / (2 * max(players - 1, 1))
    if state.game.lowest_wins:
        lead = -lead
    if over:
        winners = state.winners()
        lead += _WIN / len(winners) if seat in winners else -_WIN
    return lead


def check_viewer(game: Game, viewer: Any) -> int | None:
    """The viewer, if it is a seat of this game or `None`."""
    if viewer is None:
        return None
    if isinstance(viewer, bool) or viewer not in range(game.players):
        raise ValueError(
            f"viewer is a seat from 0 to {game.players - 1} or None, not {brief(viewer)}."
        )
    return int(viewer)


def has_secrets(state: State) -> bool:
    """Whether the game may ever keep something from a seat. In doubt, it does.

    The answer comes from the class and not from the position, since a secret may come late.
    """
    cls = type(state)
    if cls.redeal is not State.redeal or cls.seen_by_owner:
        return True
    if cls.seen_by_all is not None:
        return cls.seen_by_all is not True
    if cls.moves_seen_by_all not in (None, True):
        return True
    return any(
        _reads_argument(getattr(inspect.unwrap(vars(base)[name]), "__code__", None), viewer)
        for base in cls.__mro__
        for name, viewer in (("draw", 1), ("describe", 2))
        if base is not State and name in vars(base)
    )


@lru_cache(maxsize=256)
def _reads_argument(code: CodeType | None, place: int) -> bool:
    """Whether a method may use this argument, other than to hand it on through `super()`."""
    if code is None or place >= code.co_argcount or code.co_varnames[place] in code.co_cellvars:
        return True
    last_name, hands_on = "", False
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:
            # From Python 3.13, one instruction may load two variables.
            loaded = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            if code.co_varnames[place] in loaded and not hands_on:
                return True
        else:
            hands_on = last_name == "super" and step.argval == code.co_name
            last_name = step.argval if step.opcode in dis.hasname else last_name
    return False


@lru_cache(maxsize=256)
def _plain_fields(cls: type[State]) -> frozenset[str] | None:
    """The field names, if copying `__dict__` is all that making an instance takes."""
    fields = dataclasses.fields(cls)
    is_special = hasattr(cls, "__post_init__") or hasattr(cls, "__slots__")
    if is_special or not all(field.init for field in fields):
        return None
    return frozenset(field.name for field in fields)
