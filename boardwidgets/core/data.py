"""The values that rules and states hold: as JSON data, as keys and as copies."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import fields, is_dataclass
from enum import Enum
from types import MappingProxyType, NoneType
from typing import Any, TypeVar

from .errors import RecordError, brief

# Plain JSON data for the values that rules and states hold.
# A tuple is a JSON list. Any other container is an object that names its `type`. A class is looked
# up among those that the caller offers, and never imported.

SCALARS = frozenset({NoneType, bool, int, float, str})

_COLLECTIONS = {"list": list, "set": set, "frozenset": frozenset}


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or a named tuple, and `None` for anything else."""
    if is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in fields(value) if f.init}
    if hasattr(type(value), "_asdict"):
        return dict(value._asdict())
    return None


def encode(value: Any) -> Any:
    """The value as JSON data."""
    kind = type(value).__name__
    if isinstance(value, Enum):
        return {"type": kind, "name": value.name}
    if isinstance(value, float) and not math.isfinite(value):
        return {"type": "float", "name": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if (held := fields_of(value)) is not None:
        return {"type": kind, "fields": {name: encode(item) for name, item in held.items()}}
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    if isinstance(value, Mapping):
        return {"type": "dict", "items": [encode(pair) for pair in value.items()]}
    if kind in _COLLECTIONS:
        items = value if isinstance(value, list) else sorted(value, key=repr)
        return {"type": kind, "items": [encode(item) for item in items]}
    raise TypeError(
        f"{brief(value)} cannot be stored. Use numbers, text, tuples, frozensets, enums, "
        "named tuples and frozen dataclasses."
    )


def decode(data: Any, classes: Mapping[str, Any]) -> Any:
    """Undo `encode`."""
    try:
        return _decoded(data, classes)
    except RecursionError:
        raise RecordError("The data is nested too deeply.") from None


def _decoded(data: Any, classes: Mapping[str, Any]) -> Any:
    if isinstance(data, list):
        return tuple([v if type(v) in SCALARS else _decoded(v, classes) for v in data])
    if not isinstance(data, dict):
        return data
    refusal = "is not a value that this game holds."
    try:
        match data:
            case {"type": kind, "items": list(items)}:
                return {**_COLLECTIONS, "dict": dict}[kind](_decoded(items, classes))
            case {"type": "float", "name": str(name)}:
                return float(name)
            case {"type": kind, "name": name}:
                return classes[kind].__members__[name]
            case {"type": kind, "fields": dict(fields)} if not issubclass(classes[kind], Enum):
                return classes[kind](**{key: _decoded(v, classes) for key, v in fields.items()})
    except (RecordError, RecursionError):
        raise
    except Exception as error:  # The class may be the user's, and raise anything.
        if isinstance(error, KeyError) and error.args == (data["type"],):
            refusal += " If it should be, name its class in the annotation of the field."
        raise RecordError(f"{brief(data)} {refusal}") from error
    raise RecordError(f"{brief(data)} {refusal}")


def contents(value: Any) -> Iterable[Any]:
    """What a container, a dataclass or a named tuple holds, one level down."""
    if (fields := fields_of(value)) is not None:
        return fields.values()
    if isinstance(value, Mapping):
        return [*value, *value.values()]
    return value if isinstance(value, tuple | list | set | frozenset) else ()


def classes_held(value: Any) -> Iterator[type]:
    """The class of a value, and of all that it holds."""
    yield type(value)
    for item in contents(value):
        yield from classes_held(item)


# Dictionary keys for positions that hold lists or dicts.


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


# A state should never change. One that holds lists still can, so a user's bot gets a copy.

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
