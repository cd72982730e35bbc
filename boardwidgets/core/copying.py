"""A state should never change. One that holds lists still can, so a user's bot gets a copy."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import fields
from types import MappingProxyType
from typing import Any, TypeVar

from .data import contents

T = TypeVar("T")


def private_copy(state: T) -> T:
    """A state that shares nothing mutable with this one. An immutable one is its own copy."""
    # The states of our own games are immutable, and large.
    if type(state).__module__.startswith("boardwidgets."):
        return state
    values = (*vars(state).values(), *(contents(state) if hasattr(state, "__slots__") else ()))
    if _is_fixed(values):
        return state
    # Sharing the rest is faster, and keeps pieces that are compared with `is`.
    return deepcopy(state, {id(part): part for part in _fixed_parts(values, set())})


def mutable_fields(holder: Any) -> list[str]:
    """The fields of a state or a game that hold a list, a dict, a set or the like, at any depth."""
    return [field.name for field in fields(holder) if not _is_fixed(getattr(holder, field.name))]


def _is_fixed(value: object) -> bool:
    """Python refuses a hash to what is mutable, and to each tuple or dataclass that holds it."""
    try:
        hash(value)
    except TypeError:
        return isinstance(value, MappingProxyType)
    return True


def _fixed_parts(value: object, visited: set[int]) -> Iterator[object]:
    if _is_fixed(value):
        yield value
    elif id(value) not in visited:
        visited.add(id(value))
        for part in contents(value):
            yield from _fixed_parts(part, visited)
