"""A position: the engine contract, with a default for all that can have one."""

from __future__ import annotations

import dataclasses
import dis
import inspect
import math
import operator
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from random import Random
from types import CodeType
from typing import Any, ClassVar, NamedTuple, Self

from ..scene import Controls, Panel, Scene, Shape, Text
from ..scene.picture import to_html, to_png, to_svg
from .chance import Chance, add_up, draw_luck, next_luck, stream
from .data import encode
from .errors import IllegalMove, brief, nearest, unknown
from .game import Game, check_field_names
from .ledger import Line

# Far above any margin of points, so that a bot never trades a win for points.
_WIN = 1e6
# Every move makes a state, so these are looked up once.
_new, _set = object.__new__, object.__setattr__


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
    #: Set this if `draw(-1)` shows what all seats see. Otherwise their drawings are compared.
    draws_for_onlookers: ClassVar[bool] = False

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
        return self._replaced(changes)

    def _replaced(self, changes: dict[str, Any]) -> Self:
        names = _plain_fields(type(self))  # type: ignore[arg-type]
        if names is None:
            return dataclasses.replace(self, **changes)
        values = self.__dict__ | changes
        if len(values) != len(names):
            if not names.issuperset(changes):
                return dataclasses.replace(self, **changes)
            # Cached properties belong to the old position.
            values = {name: value for name, value in values.items() if name in names}
        copy = _new(type(self))
        _set(copy, "__dict__", values)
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

    def to_observation(self, seat: int | None, rng: Random) -> dict[str, Any]:
        """What `bw.learn` reads: a redeal's fields and scores, or for `None` the bare fields.

        A game may give other values, but only from what the seat knows.
        """
        state = self if seat is None else self.redeal(seat, rng)
        names = [f.name for f in dataclasses.fields(state) if f.name not in ("game", "luck")]
        observation = {name: getattr(state, name) for name in names}
        return observation if seat is None else observation | {"scores": tuple(state.scores())}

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

    def _repr_html_(self) -> str:
        return to_html(self._repr_svg_())

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data, which `game.from_data` turns back."""
        names = (field.name for field in dataclasses.fields(self) if field.name != "game")
        return {name: encode(getattr(self, name)) for name in names}


class Stepwise(State):
    """A position of a turn that is played question by question. It tells a board how to ask."""

    def is_pause(self) -> bool:
        """Whether it is there to be looked at, even between two moves of bots."""
        raise NotImplementedError

    def has_nothing_to_choose(self) -> bool:
        """Whether the one move is to decline, which is done for a person."""
        raise NotImplementedError

    def has_private_view(self) -> bool:
        """Whether some seat sees what another may not, so that a shared screen needs a cover."""
        raise NotImplementedError

    def hidden_from(self, seat: int) -> list[str]:
        """The names of the places that the seat cannot see into, as the game's author gave them."""
        raise NotImplementedError

    def can_take_back(self) -> bool:
        """Whether the seat to decide made the last move too, and has learnt nothing from it."""
        raise NotImplementedError


def is_idle(state: State) -> bool:
    """Whether the seat is asked only so that the others cannot tell that it has no choice."""
    return isinstance(state, Stepwise) and state.has_nothing_to_choose()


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


class Ending(NamedTuple):
    scores: tuple[float, ...]
    winners: tuple[int, ...]


def ending(state: State) -> Ending:
    """The scores and winners of a last state, as plain numbers."""
    players = state.game.players
    scores = tuple(int(s) if hasattr(s, "__index__") else float(s) for s in state.scores())
    if len(scores) != players or not all(map(math.isfinite, scores)):
        raise ValueError(f"scores() must give {players} finite numbers, not {brief(scores)}")
    winners = tuple(sorted(set(map(operator.index, state.winners()))))
    if not all(0 <= seat < players for seat in winners):
        raise ValueError(f"winners() must give seats, not {brief(winners)}")
    return Ending(scores, winners)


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


# What a game offers beyond its rules. A game declares each by writing the method for it.


class Features(NamedTuple):
    """Which of the contract's defaults a game has replaced."""

    #: Something may be hidden from a seat: the game has `redeal`, or shows seats different things.
    secrets: bool
    #: `State.redeal`: it can deal again what a seat cannot see.
    redeal: bool
    #: `State.estimate`: it can guess the final scores.
    estimate: bool
    #: `State.rate_moves`: it can tell good moves from bad without making them.
    ratings: bool
    #: `State.draw`: it has a drawing of its own.
    drawing: bool
    #: `Game.part_uses`: it lists the cards or tiles that each seat had.
    parts: bool


def features_of(state: State) -> Features:
    """What the game of this state offers."""
    # Not cached, since a notebook's cell may give a class a method after it was first used.
    cls = type(state)
    return Features(
        secrets=has_secrets(state),
        redeal=cls.redeal is not State.redeal,
        estimate=cls.estimate is not State.estimate,
        ratings=cls.rate_moves is not State.rate_moves,
        drawing=cls.draw is not State.draw,
        parts=type(state.game).part_uses is not Game.part_uses,
    )


def lists_components(game: Game) -> bool:
    """Whether the game has written `Game.paper_components`. Printing needs no state."""
    return type(game).paper_components is not Game.paper_components


# A position that is safe to hand to one seat, as data.


def without_secrets(state: State, viewer: int | None, holder: str) -> State:
    """The position with all that the viewer cannot see dealt again. `holder` will be given it."""
    features = features_of(state)
    if viewer is not None and features.secrets and not features.redeal:
        raise ValueError(
            f"{type(state).__name__} may hide things from seat {viewer}, but has no redeal method, "
            f"so {holder} would give them away. Write redeal(self, seat, rng). If nothing is "
            "hidden, set seen_by_all = True in the class."
        )
    # Nothing of the match goes into this generator. With the same one for every position,
    # neighbours are alike and pack well.
    rng = stream(0, "export")
    seat = viewer if viewer is not None else state.player or 0
    return state.redeal(seat, rng).replace(luck=draw_luck(rng))


# The drawing of a game that has none: its fields, written out.

_ROW_HEIGHT = 24
_LABEL_WIDTH = 150
# The panel grows in steps, so that it does not change size at every move.
_WIDTH_STEP = 160
_MIN_ROWS = 6
_MAX_ROWS_PER_FIELD = 8
_LETTERS_PER_ROW = 52
_HOW_TO_DECLARE = (
    "",
    "To show open fields, name them in the state:",
    'seen_by_all = "pot points"',
    "If each seat sees only its own item:",
    'seen_by_owner = "hands"',
)


def draw_fields(state: State, viewer: int | None) -> Scene:
    """One row for each field. A seat gets `?` for all that is not declared open to it."""
    rows = list(fields_seen(state, viewer).items())
    if viewer is not None and state.seen_by_all is None and state.seen_by_owner is None:
        rows += [("", line) for line in _HOW_TO_DECLARE]
    shapes = []
    row = 0
    for name, shown in rows:
        label = name.replace("_", " ")
        shapes.append(Text(0, row * _ROW_HEIGHT, label, fill="muted", anchor="end", size=15))
        lines = textwrap.wrap(
            shown, _LETTERS_PER_ROW, max_lines=_MAX_ROWS_PER_FIELD, placeholder=" …"
        )
        for line in lines or [""]:
            fill = "ink" if name else "muted"
            shapes.append(Text(14, row * _ROW_HEIGHT, line, fill=fill, anchor="start", size=16))
            row += 1
    height = max(row + 1, _MIN_ROWS) * _ROW_HEIGHT
    right = max((text.bounds().x + text.bounds().width for text in shapes), default=1)
    width = _LABEL_WIDTH + _WIDTH_STEP * math.ceil(right / _WIDTH_STEP)
    return Scene(Panel("table", shapes, box=(-_LABEL_WIDTH, -_ROW_HEIGHT, width, height)))


def fields_seen(state: State, viewer: int | None) -> dict[str, str]:
    """Each of the game's own fields, written out as the viewer may see it."""
    names = [field.name for field in dataclasses.fields(state)]
    names = [name for name in names if name not in ("game", "player", "turn", "luck")]
    public = names if state.seen_by_all is True else declared(state.seen_by_all)
    owned = declared(state.seen_by_owner)
    for name in (*public, *owned):
        if name not in names:
            raise ValueError(unknown("field in seen_by_all or seen_by_owner:", name, names))
    seen = dict.fromkeys(names, "?")
    for name in names:
        if viewer is not None and name in owned:
            seen[name] = _own_item(state, name, viewer)
        elif viewer is None or name in public:
            seen[name] = _written(getattr(state, name))
    return seen


def declared(names: bool | str | Iterable[str] | None) -> list[str]:
    """The words of a declaration, which is a text such as "pot points" or a tuple of texts."""
    if names is None or isinstance(names, bool):
        return []
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def _own_item(state: State, name: str, viewer: int) -> str:
    items = getattr(state, name)
    if not isinstance(items, tuple | list) or len(items) > state.game.players:
        raise ValueError(
            f"seen_by_owner names {name}, so it must be a tuple with an item for each seat, not "
            f"{brief(items)}."
        )
    return _written([item if seat == viewer else "?" for seat, item in enumerate(items)])


def _written(value: Any, nested: bool = False) -> str:
    if type(value) in (tuple, list):
        items = ", ".join(_written(item, nested=True) for item in value)
        return f"({items})" if nested or not value else items
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(str, value))) + "}"
    return "–" if value is None else str(value)
