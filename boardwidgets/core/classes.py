"""Which classes a stored rule or position may build. docs/records.md gives the rule."""

import dataclasses
import gc
import sys
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from inspect import isclass, iscode, isfunction, ismodule, isroutine
from types import CodeType, NoneType, SimpleNamespace
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ..scene import Circle, Path, Polygon, Rect, Shape, Text
from .data import SCALARS, classes_held, contents, decode

# Where a property, a static method or a decorator keeps its function.
_WRAPPED = ("fget", "func", "__func__", "__wrapped__")
# How the code is named that `dataclass` and `namedtuple` write.
_GENERATED = ("__create_fn__", "<lambda>")


def decode_fields(data: Mapping[str, Any], owner: type, known: object) -> dict[str, Any]:
    """The fields of a game or a state. `known` is its default rules, or its start."""
    return {name: decode(value, _Allowed(owner, name, known)) for name, value in data.items()}


class _Allowed(dict[str, type]):
    """The classes that one field may hold, by name. Each is looked for when the data names it."""

    def __init__(self, owner: type, field: str, known: object) -> None:
        self._owner, self._field, self._known = owner, field, known

    def __missing__(self, name: str) -> type:
        held = set(filter(_is_storable, classes_held(self._known)))
        scope = ChainMap(*_namespaces(self._owner))
        nearby = [item for item in scope.values() if _is_storable(item)]
        latest = {(cls.__module__, cls.__name__): cls for cls in (*nearby, *held)}
        declared = _declared(_hint(self._owner, self._field, scope), scope, latest)
        for cls in (*filter(_is_storable, declared), *held):
            if cls.__name__ == name:
                return self.setdefault(name, cls)
        # Annotations are often loose or wrong, so two of three other signs will do.
        for cls in nearby:
            if cls.__name__ == name:
                loose, inert = Any in declared, _runs_no_code(cls)
                if (loose and inert) or (
                    (loose or inert) and cls in _used_by([self._owner, *held])
                ):
                    return self.setdefault(name, cls)
        raise KeyError(name)


def _is_storable(item: object) -> bool:
    return isclass(item) and (
        dataclasses.is_dataclass(item) or issubclass(item, Enum) or hasattr(item, "_asdict")
    )


def _is_library(item: object) -> bool:
    package = str(getattr(item, "__module__", "")).partition(".")[0]
    return package in sys.stdlib_module_names


def _namespaces(cls: type) -> list[dict[str, Any]]:
    """The globals among which a class and its bases were written."""
    bases = [base for base in cls.__mro__ if not base.__module__.startswith(f"{__package__}.")]
    # A file that was run by its path leaves no module, but its functions keep their globals.
    found = [f.__globals__ for base in bases for f in vars(base).values() if isfunction(f)]
    return found + [getattr(sys.modules.get(base.__module__), "__dict__", {}) for base in bases]


def _annotations(cls: type) -> dict[str, Any]:
    if dataclasses.is_dataclass(cls):
        return {field.name: field.type for field in dataclasses.fields(cls)}
    written = ChainMap(*(getattr(base, "__annotations__", {}) for base in cls.__mro__))
    return {name: written.get(name, Any) for name in getattr(cls, "_fields", ())}


def _hint(cls: type, field: str, scope: Mapping[str, Any]) -> Any:
    """A field's annotation with its strings evaluated, or `Any` if they cannot be."""
    alone = SimpleNamespace(__annotations__={field: _annotations(cls).get(field)})
    try:
        return get_type_hints(alone, {}, {**scope, **ChainMap(*_namespaces(cls))})[field]
    except Exception:
        return Any


def _declared(
    hint: Any, scope: Mapping[str, Any], latest: dict[tuple[str, str], type]
) -> list[Any]:
    """The classes that a hint leads to, by fields and subclasses, with `Any` if it is loose."""
    found, waiting = [], [hint]
    while waiting:
        hint = waiting.pop()
        if isclass(hint):
            # When a cell is run again, older annotations still hold the class that it replaced.
            hint = latest.get((hint.__module__, hint.__name__), hint)
        if hint in found or hint in (*SCALARS, ...):
            continue
        found.append(hint)
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Literal:
            waiting += map(type, arguments)
        elif arguments:
            waiting += [*arguments, NoneType if _is_library(origin) else origin]
        elif isclass(hint) and not _is_library(hint) and not getattr(hint, "_is_protocol", False):
            waiting += type.__subclasses__(hint)
            waiting += [_hint(hint, field, scope) for field in _annotations(hint)]
            waiting += [Any] * issubclass(hint, dict)
        else:  # A NewType, a `type` alias, or something loose such as a bare tuple.
            waiting.append(getattr(hint, "__supertype__", getattr(hint, "__value__", Any)))
    return found


def _used_by(classes: Iterable[type]) -> set[type]:
    """The classes that these classes' methods name, directly or through functions and constants."""
    seen: dict[int, Any] = {}
    waiting: list[Any] = list(classes)
    while waiting:
        item = waiting.pop()
        if type(item) in SCALARS or id(item) in seen:
            continue
        seen[id(item)] = item
        if isclass(item):
            if not _is_library(item) and not item.__module__.startswith("boardwidgets."):
                waiting += [*item.__bases__, *vars(item).values()]
        elif isfunction(item):
            names = set(_names_in(item.__code__))
            named = [item.__globals__[name] for name in names & item.__globals__.keys()]
            modules = [vars(module) for module in named if ismodule(module)]
            waiting += named + [
                module[name] for module in modules for name in names & module.keys()
            ]
            waiting += [item.__defaults__, *gc.get_referents(*item.__closure__ or ())]
        elif not ismodule(item):
            wrapped = filter(isroutine, (getattr(item, name, None) for name in _WRAPPED))
            waiting += [type(item), *contents(item), *wrapped]
    # Shapes are named in order to draw a state, and not to be held in one.
    return {item for item in seen.values() if isclass(item) and not issubclass(item, Shape)}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(iscode, code.co_consts):
        yield from _names_in(inner)


def _runs_no_code(cls: Any) -> bool:
    """Whether building one does no more than keep its fields."""
    # These shapes only check their arguments first.
    if issubclass(cls, Enum) or cls in (Circle, Path, Polygon, Rect, Text):
        return True
    methods = [getattr(cls, name) for name in ("__new__", "__init__", "__setattr__")]
    names = [method.__code__.co_qualname for method in methods if isfunction(method)]
    return all(name.startswith(_GENERATED) for name in names) and not hasattr(cls, "__post_init__")
