"""A game: its rules, and how it starts."""

from __future__ import annotations

import dataclasses
import inspect
import operator
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, fields, is_dataclass
from enum import Enum
from itertools import count
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from ..scene import Component, Shape
from . import expansions, schema
from .chance import LUCK_LIMIT, Chance, check_seed, draw_luck, stream
from .classes import decode_fields
from .data import SCALARS, encode, fields_of
from .errors import MAX_ERROR_LENGTH, RecordError, RuleError, UnknownRule, brief, unknown

if TYPE_CHECKING:
    from .state import State

# The value of a rule: within its range, and in a form that can be hashed and stored.

T = TypeVar("T")

#: How many items are taken from ranges, generators and the like, which may have no end.
MAX_ITEMS = 1_000_000

_RANGE = "boardwidgets.range"
_SIMPLE = {
    "int": ((), "a whole number"),
    "float": ((int, float), "a number"),
    "bool": ((bool,), "True or False"),
    "str": ((str,), "text"),
}
# Iterable, but with no order, or more than a list of its items.
_NOT_LISTS = (str, bytes, set, frozenset, Mapping, tuple, Enum)


def between(minimum: int, maximum: int, *, default: T) -> T:
    """A rule with a range: `hand_size: int = between(1, 10, default=5)`.

    If the rule holds tuples, the range is that of each number in them. A subclass that gives the
    rule another default keeps its range.
    """
    return dataclasses.field(default=default, metadata={_RANGE: (minimum, maximum)})


def rule_value(game: object, rule: Field[Any]) -> Any:
    """The game's value with its lists as tuples, if it fits the rule's annotation and range."""
    value = _typed(rule, getattr(game, rule.name))
    for cls in type(game).__mro__:
        declared = getattr(cls, "__dataclass_fields__", {}).get(rule.name)
        if declared and _RANGE in declared.metadata:
            return _within(rule, value, *declared.metadata[_RANGE])
    return value


def _within(rule: Field[Any], value: Any, minimum: int, maximum: int) -> Any:
    if isinstance(value, tuple):
        return tuple([_within(rule, item, minimum, maximum) for item in value])
    if hasattr(value, "__index__") and not isinstance(value, bool):
        value = operator.index(value)
    elif not (isinstance(value, float) and "float" in str(rule.type)):
        raise RuleError(f"{rule.name} takes whole numbers, not {brief(value)}.")
    if not minimum <= value <= maximum:
        raise RuleError(f"{rule.name} must be from {minimum:,} to {maximum:,}, not {brief(value)}.")
    return value


def _typed(rule: Field[Any], value: Any) -> Any:
    if type(value) not in SCALARS:
        levels = str(rule.type).lower().count("tuple") or int(type(rule.default) is tuple)
        try:
            value = _as_tuples(rule.name, value, levels, count(1))
        except RecursionError:
            raise RuleError(f"{rule.name} is nested too deeply.") from None
    kind = str(getattr(rule.type, "__name__", rule.type))
    if kind == "int" and hasattr(value, "__index__") and not isinstance(value, bool):
        return operator.index(value)
    if kind in _SIMPLE:
        types, wanted = _SIMPLE[kind]
        if not isinstance(value, types):
            raise RuleError(f"{rule.name} must be {wanted}, not {brief(value)}.")
    return value


def _as_tuples(name: str, value: Any, levels: int, taken: Iterator[int]) -> Any:
    """Lists and arrays always become tuples, and other iterables in the outer `levels`."""
    if type(value) in SCALARS:
        return value
    if type(value) is not tuple and type(value) is not list:
        if type(value).__module__ == "numpy":
            return _as_tuples(name, value.tolist(), levels, taken)
        if levels <= 0 or not _is_list(value):
            return value
        value = _limited(name, value, taken)
    elif SCALARS.issuperset(map(type, value)):
        return tuple(value)
    return tuple([_as_tuples(name, item, levels - 1, taken) for item in value])


def _is_list(value: Any) -> bool:
    return hasattr(type(value), "__iter__") and not (
        isinstance(value, _NOT_LISTS) or is_dataclass(value)
    )


def _limited(name: str, items: Iterable[Any], taken: Iterator[int]) -> Iterator[Any]:
    for item in items:
        if next(taken) > MAX_ITEMS:
            raise RuleError(f"{name} is too long: the limit is {MAX_ITEMS:,} items.")
        yield item


# Rules that a game gained after some of its records were saved.

_BEFORE, _CORRECTION = "boardwidgets.before", "boardwidgets.correction"


def added_rule(default: T, *, before: T, correction: bool = False) -> T:
    """A rule field that older files lack. They get `before`, and new games get `default`.

    Write it as the field's default: `storms: int = bw.added_rule(2, before=0)`. A `correction`
    only fixes a mistake, so games with either value count as having the same rules in a study.
    """
    metadata = {_BEFORE: before, _CORRECTION: correction}
    return dataclasses.field(default=default, kw_only=True, metadata=metadata)


def defaults_of(game: Any) -> dict[str, Any]:
    """The default of each rule of a game or its class."""
    return {
        rule.name: rule.default_factory() if callable(rule.default_factory) else rule.default
        for rule in fields(game)
    }


def corrections(game: Any) -> list[str]:
    """The names of the added rules that only fix a mistake."""
    return [f.name for f in fields(game) if f.metadata.get(_CORRECTION)]


_MAKING_A_STATE = (
    "A state takes the game first, as in MyState(self, ...). Its class needs "
    "@dataclass(frozen=True) above it, and a type for each field, as in `stones: int`."
)

# These belong to the contract, and yet a subclass may declare them again as fields.
_FREE_NAMES = ("game", "players", "lowest_wins", "counts_turns")
_INSTEAD = {
    "player": "It is the seat to decide. Leave it out of your class, and set it with player=.",
    "turn": "It counts the turns, and rises when player changes. For whose turn it is, use "
    "player. For a count of your own, use another name, such as round.",
    "scores": "Call the field points, or the like.",
    **dict.fromkeys(
        ("seen_by_all", "seen_by_owner", "moves_seen_by_all"), "Set it with no type annotation."
    ),
}


@dataclass(frozen=True)
class Game:
    """Subclass this as a frozen dataclass, with a field for each rule, and write `setup`."""

    players: int = between(1, 100, default=2)

    #: Whether the lowest score wins, in place of the highest.
    lowest_wins: ClassVar[bool] = False

    #: A value of each class that stored rules may hold, even if no default does.
    _held_in_rules: ClassVar[tuple[object, ...]] = ()

    #: The kinds of part that its rule `expansion` takes, if it has that rule.
    _part_kinds: ClassVar[tuple[type[expansions.Part], ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        check_field_names(cls, Game)

    def __new__(cls, /, *_: Any, **rules: Any) -> Self:
        names = [field.name for field in dataclasses.fields(cls)]
        for name in rules:
            if name not in names:
                if any(name in getattr(base, "__annotations__", ()) for base in cls.__mro__):
                    raise UnknownRule(
                        f"{name!r} is not a field of {cls.__name__}. "
                        "Is @dataclass(frozen=True) missing above the class?"
                    )
                if isinstance(value := getattr(cls, name, None), int | float | str | tuple):
                    raise UnknownRule(
                        f"{name!r} is not a rule of {cls.__name__}, since it has no type. In the "
                        f"class, write {name}: {type(value).__name__} = {brief(value)}"
                    )
                raise UnknownRule(unknown("rule", name, names))
        _check_defaults(cls, names)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            object.__setattr__(self, field.name, rule_value(self, field))
        if self._part_kinds:
            parts = expansions.checked_parts(expansions.parts_of(self), self._part_kinds)
            object.__setattr__(self, expansions.RULE, parts)

    def setup(self, chance: Chance) -> State:
        """The first state. Take every shuffle and roll from `chance`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method setup(self, chance).")

    def start(self, seed: int | None = None) -> State:
        """The first state of the game with this seed."""
        rng = stream(check_seed(seed), "setup")
        luck = draw_luck(rng)
        try:
            state = self.setup(Chance(rng))
        except TypeError as error:
            if ".__init__()" in str(error):
                error.add_note(_MAKING_A_STATE)
            raise
        if not hasattr(state, "luck"):
            raise TypeError(f"setup must return a bw.State, not {brief(state)}.")
        if not isinstance(state.game, Game):
            raise TypeError(f"The state's game is {brief(state.game)}. {_MAKING_A_STATE}")
        return state.replace(luck=luck)

    def part_uses(self, states: Sequence[Any], moves: Sequence[Any]) -> Iterable[Mapping[str, Any]]:
        """A dict such as `{"seat": 0, "part": "sword"}` for each part that a seat had in a match.

        This default lists none. Write it for a game with cards or tiles, to use `study.parts()`.
        """
        return ()

    def how_to_play(self) -> str | Mapping[str, str | Iterable[str | tuple[Shape, str]]]:
        """What the board's "?" shows: some text, or a dict from headings to text.

        In place of a text, a list gives a row for each item: a text, or a shape and its meaning.
        This default is the class's docstring.
        """
        doc = type(self).__doc__ or ""
        # A dataclass without one gets its signature as a docstring.
        return "" if doc.startswith(f"{type(self).__name__}(") else inspect.cleandoc(doc)

    def paper_components(self) -> Iterable[Shape | Component | Iterable[Shape | Component]]:
        """What `bw.print_and_play` prints: shapes, such as a `Card`, and lists of them.

        Put one in a `bw.scene.Component` to give it a back, copies or a size. This default lists
        none.
        """
        return ()

    def to_rules(self) -> dict[str, Any]:
        """Every rule, as JSON data. The parts of an expansion are only named."""
        rules = {f.name: getattr(self, f.name) for f in dataclasses.fields(self) if f.init}
        parts = rules.pop(expansions.RULE) if self._part_kinds else ()
        named = {expansions.RULE: list(map(expansions.to_data, parts))} if parts else {}
        return named | {name: encode(value) for name, value in rules.items()}

    @classmethod
    def from_rules(cls, rules: Mapping[str, Any]) -> Self:
        """Undo `to_rules`. A missing rule takes its default, or an `added_rule` its `before`."""
        if not isinstance(rules, Mapping) or not all(isinstance(name, str) for name in rules):
            raise RuleError(f"The rules are a dict from to_rules(), not {brief(rules)}.")
        cls.__new__(cls, **rules)  # Refuses an unknown rule before any value is built.
        if cls._part_kinds:
            rules = expansions.with_parts(rules, ())  # Refuses a part that has not been lent.
        known = [*defaults_of(cls).values(), cls._held_in_rules]
        before = {f.name: f.metadata[_BEFORE] for f in fields(cls) if _BEFORE in f.metadata}
        return cls(**before | decode_fields(rules, cls, known))

    def from_data(self, data: Any) -> State:
        """Check data from `state.to_data()`, and turn it back into the state."""
        start = self.start(0)
        names = [field.name for field in dataclasses.fields(start) if field.name != "game"]
        stored = schema.read(schema.fields(dict.fromkeys(names, schema.anything)), data, "position")
        values = decode_fields(stored, type(start), start)
        for name, limit in (("player", self.players), ("turn", LUCK_LIMIT), ("luck", LUCK_LIMIT)):
            value = values[name]
            in_range = type(value) is int and 0 <= value < limit
            if not in_range and (name, value) != ("player", None):
                raise RecordError(f"The position's {name} cannot be {brief(value)}.")
        try:
            state = start.replace(**values)
            scores = [float(score) for score in state.scores()]
            playable = state.is_over or len(state.legal_moves()) > 0
        except Exception as error:
            raise RecordError(
                f"The position breaks the game: {brief(error, MAX_ERROR_LENGTH)}."
            ) from error
        if not playable or len(scores) != self.players:
            raise RecordError("The position needs a legal move, and a score for each seat.")
        return state


def from_rules(game: Game | type[Game], rules: Mapping[str, Any]) -> Game:
    """A game of this class with stored rules. A game also lends the parts of its expansion."""
    parts = expansions.parts_of(game)
    return game.from_rules(expansions.with_parts(rules, parts) if parts else rules)


def with_value(game: Game, name: str, value: Any) -> Game:
    """The game with another value for a rule, or for a piece in one: `"cards.Dragon.cost"`.

    A piece is known by its `id` or its `name`, and all its copies in that rule change.
    """
    rule, dot, path = str(name).partition(".")
    rules = fields_of(game) or {}
    if rule not in rules:
        raise UnknownRule(unknown("rule", rule, rules))
    if dot:
        value = _with_piece_value(rule, rules[rule], path, value)
    return dataclasses.replace(game, **{rule: value})


def _with_piece_value(rule: str, pieces: Any, path: str, value: Any) -> tuple[Any, ...]:
    rows = [fields_of(piece) or {} for piece in pieces] if type(pieces) is tuple else []
    names = [[str(row[key]) for key in ("id", "name") if key in row] for row in rows]
    known = list(dict.fromkeys(each[0] for each in names if each))
    if not known:
        raise UnknownRule(f"{rule} holds no pieces with a name or an id: it is {brief(pieces)}.")
    # A piece's name may have a dot in it, but the name of a value cannot.
    name, dot, key = path.rpartition(".")
    if not dot:
        raise UnknownRule(f"Name a piece and one of its values, as in '{rule}.{known[0]}.cost'.")
    if not (chosen := [at for at, each in enumerate(names) if name in each]):
        raise UnknownRule(unknown(f"piece in {rule}:", name, known))
    # A tabletop piece leaves out a value such as a cost of 0, which others of the rule may have.
    keys = dict.fromkeys(each for row in rows for each in row if hasattr(pieces[chosen[0]], each))
    if key not in keys:
        raise UnknownRule(unknown(f"value of {name}:", key, keys))
    changed = list(pieces)
    for at in chosen:
        if type(getattr(pieces[at], key, None)) in (int, float) and not isinstance(value, Real):
            raise RuleError(f"{rule}.{path} must be a number, not {brief(value)}.")
        changed[at] = type(pieces[at])(**rows[at] | {key: value})
    return tuple(changed)


def check_field_names(cls: type, base: type) -> None:
    """Refuse a new class with a field that would hide a part of the contract."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        # An annotation may name a class that is defined later.
        annotations = get_annotations(cls, format=Format.FORWARDREF)
    else:
        annotations = inspect.get_annotations(cls)
    for name, hint in annotations.items():
        if name in vars(base) and name not in _FREE_NAMES and "ClassVar" not in str(hint):
            raise TypeError(
                f"{cls.__name__} has a field called {name}, but every {base.__name__.lower()} "
                f"already uses that name. {_INSTEAD.get(name, 'Give the field another name.')}"
            )


def check_seat(game: Game, seat: Any) -> int:
    """The seat, if this game has it."""
    if seat not in range(game.players):
        raise ValueError(f"The seats are 0 to {game.players - 1}, not {brief(seat)}.")
    return int(seat)


def _check_defaults(cls: type[Game], names: list[str]) -> None:
    """Refuse a new default for a rule, if it is written so that dataclasses would pass it over."""
    for base in cls.__mro__:
        own = vars(base)
        if not issubclass(base, Game):
            continue
        declared = base.__annotations__ if "__dataclass_fields__" in own else ()
        for name in names:
            if name in own and name not in declared and not hasattr(own[name], "__get__"):
                raise RuleError(
                    f"{base.__name__} sets {name} to {brief(own[name])}, which has no effect. "
                    f"Write `{name}: {type(own[name]).__name__} = {brief(own[name])}`, with "
                    "@dataclass(frozen=True) above the class."
                )
