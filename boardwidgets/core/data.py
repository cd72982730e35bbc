"""Plain JSON data for the values that rules and states hold.

A tuple is a JSON list. Any other container is an object that names its `type`. A class is looked
up among those that the caller offers, and never imported.
"""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from types import NoneType
from typing import Any

from .errors import RecordError, brief

SCALARS = frozenset({NoneType, bool, int, float, str})

_COLLECTIONS = {"list": list, "set": set, "frozenset": frozenset}


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or a named tuple, and `None` for anything else."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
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
    if (fields := fields_of(value)) is not None:
        return {"type": kind, "fields": {name: encode(item) for name, item in fields.items()}}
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
