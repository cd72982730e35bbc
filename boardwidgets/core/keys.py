"""Dictionary keys for positions that hold lists or dicts."""

from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any


def frozen(value: Any, stand_in: Callable[[Any], Hashable] = lambda _: object()) -> Hashable:
    """A key that is equal only for equal values.

    `stand_in` gives the key of any other unhashable part, such as a NumPy array. By default, such
    a part is equal to nothing.
    """
    if isinstance(value, set):
        return frozenset(value)
    kind: Any = type(value)
    if isinstance(value, list | tuple):
        parts = value
    elif isinstance(value, dict):
        parts = list(value.items())
    elif is_dataclass(value) and not isinstance(value, type):
        parts = [getattr(value, field.name) for field in fields(value)]
    else:
        return kind, value if isinstance(value, Hashable) else stand_in(value)
    return kind, *[frozen(part, stand_in) for part in parts]
