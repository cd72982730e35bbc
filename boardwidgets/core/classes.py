"""Which classes a stored rule or position may build. docs/records.md gives the rule."""

import dataclasses
import gc
import sys
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import partial
from inspect import isclass, iscode, isfunction, ismodule, isroutine
from types import CodeType, SimpleNamespace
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
        scope = ChainMap(*_namespaces(self._owner))
        nearby = [item for item in scope.values() if _is_storable(item)]
        held = set(filter(_is_storable, classes_held(self._known)))
        latest = {(cls.__module__, cls.__name__): cls for cls in (*nearby, *held)}
        hint = _hints(self._owner, scope).get(self._field)
        declared = _reached([hint], partial(_declared_by, scope, latest))
        for cls in (*filter(_is_storable, declared), *held):
            if cls.__name__ == name:
                return self.setdefault(name, latest.get((cls.__module__, name), cls))
        # Annotations are often loose or wrong, so two of three other signs will do.
        for cls in (each for each in nearby if each.__name__ == name):
            # Shapes are named in order to draw a state, and not to be held in one.
            used = () if issubclass(cls, Shape) else _reached([self._owner, *held], _used_by)
            if (Any in declared) + _runs_no_code(cls) + any(each is cls for each in used) >= 2:
                return self.setdefault(name, cls)
        raise KeyError(name)


def _reached(starts: list[Any], leads_to: Callable[[Any], Iterable[Any]]) -> list[Any]:
    """The starts, and all that they lead to in any number of steps."""
    found: dict[int, Any] = {}
    while starts:
        item = starts.pop()
        if id(item) not in found and type(item) not in SCALARS:
            found[id(item)] = item
            starts += leads_to(item)
    return list(found.values())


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


def _hints(cls: type, scope: Mapping[str, Any]) -> dict[str, Any]:
    """Each field's annotation with its strings evaluated, or `Any` if they cannot be."""
    written = ChainMap(*(getattr(base, "__annotations__", {}) for base in cls.__mro__))
    hints = {name: written.get(name, Any) for name in getattr(cls, "_fields", ())}
    if dataclasses.is_dataclass(cls):
        hints = {field.name: field.type for field in dataclasses.fields(cls)}
    names = {**scope, **ChainMap(*_namespaces(cls))}
    for name, hint in hints.items():
        try:
            hints |= get_type_hints(SimpleNamespace(__annotations__={name: hint}), {}, names)
        except Exception:
            hints[name] = Any
    return hints


def _declared_by(
    scope: Mapping[str, Any], latest: Mapping[tuple[str, str], type], hint: Any
) -> Iterable[Any]:
    """The hints that one leads to by its parts, fields and subclasses, or `Any` if it is loose."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in (*SCALARS, ...):
        return ()
    if origin is Literal:
        return map(type, arguments)
    if arguments:
        return arguments if _is_library(origin) else [*arguments, origin]
    if isclass(hint) and not _is_library(hint) and not getattr(hint, "_is_protocol", False):
        # When a cell is run again, older annotations still hold the class that it replaced.
        cls = latest.get((hint.__module__, hint.__name__), hint)
        loose = [Any] if issubclass(cls, dict) else []
        return [*type.__subclasses__(cls), *_hints(cls, scope).values(), *loose]
    # A NewType, a `type` alias, or something loose such as a bare tuple.
    return [getattr(hint, "__supertype__", getattr(hint, "__value__", Any))]


def _used_by(item: Any) -> Iterable[Any]:
    """What a class defines, a function names, or a constant holds."""
    if isclass(item):
        is_own = not _is_library(item) and not item.__module__.startswith("boardwidgets.")
        return [*item.__bases__, *vars(item).values()] if is_own else ()
    if isfunction(item):
        names = set(_names_in(item.__code__))
        named = [item.__globals__[name] for name in names & item.__globals__.keys()]
        inside = [vars(m)[name] for m in filter(ismodule, named) for name in names & vars(m).keys()]
        return [*named, *inside, item.__defaults__, *gc.get_referents(*item.__closure__ or ())]
    if ismodule(item):
        return ()
    wrapped = filter(isroutine, (getattr(item, name, None) for name in _WRAPPED))
    return [type(item), *contents(item), *wrapped]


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
