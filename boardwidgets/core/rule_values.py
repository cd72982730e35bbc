"""The value of a rule: within its range, and in a form that can be hashed and stored."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import Field, field, is_dataclass
from enum import Enum
from itertools import count
from typing import Any, TypeVar

from .data import SCALARS
from .errors import RuleError, brief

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
    return field(default=default, metadata={_RANGE: (minimum, maximum)})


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
