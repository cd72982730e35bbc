"""Sending games and bots to other processes. No pickle is ever stored or read from a file.

A worker that imported a user's module would run another version of it than the user's own Python:
an older one after a reload, and a newer one after an edit. So it gets a copy of the module.
"""

import io
import os
import pickle
import sys
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import EnumType
from functools import cache, cached_property, lru_cache
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

# Copies of modules travel with every batch of games, so large tables are better imported.
_MAX_MODULE_BYTES = 20_000_000
_NEVER_COPIED = ("boardwidgets", "__main__", "__mp_main__")
_MADE_BY_IMPORT = ("__builtins__", "__loader__", "__spec__")
_STANDARD_LIBRARY = Path(os.__file__).parent
_CACHED_FUNCTION = type(cache(len))

_PYTHON = uuid.uuid4()
_UNPACKING = threading.Lock()
_being_sent: dict[uuid.UUID, Any] = {}


class Unpacked(NamedTuple):
    value: Any
    #: Why the user's modules were imported from their files and not copied, if they were.
    why_imported: str = ""


@dataclass(frozen=True)
class Parcel:
    """A value, pickled with copies of the user's modules and with their names, where possible."""

    id: uuid.UUID
    sender: tuple[uuid.UUID, int]
    with_copies: bytes | None = field(compare=False, repr=False)
    with_names: bytes | None = field(compare=False, repr=False)
    why_no_copies: str

    def unpack(self) -> Unpacked:
        if self.sender == _this_process():
            # A thread has the value itself, and must leave the modules alone.
            return Unpacked(_being_sent[self.id])
        with _UNPACKING:
            return _unpack(self)


@contextmanager
def packed(value: object, *, whole_modules: bool = True) -> Iterator[Parcel]:
    """A parcel to send during the block. Raises `PicklingError` if there can be none.

    Without `whole_modules`, a function brings only the globals that it names, and so opens faster.
    """
    with_copies = with_names = None
    why = ""
    try:
        with_copies = _dump(value, _own_modules(), whole_modules)
    except Exception as error:
        why = str(error)
    try:
        with_names = _dump(value, {}, whole_modules)
    except Exception as cause:
        if not with_copies:
            raise pickle.PicklingError(f"{type(cause).__name__}: {cause}") from cause
    if with_copies and with_names and len(with_copies) - len(with_names) > _MAX_MODULE_BYTES:
        with_copies, why = None, f"they hold over {_MAX_MODULE_BYTES:,} bytes"
    parcel = Parcel(uuid.uuid4(), _this_process(), with_copies, with_names, why)
    _being_sent[parcel.id] = value
    try:
        yield parcel
    finally:
        del _being_sent[parcel.id]


def _this_process() -> tuple[uuid.UUID, int]:
    # A fork has the same `_PYTHON`, and a process on another machine may have the same number.
    return _PYTHON, os.getpid()


# Which modules are the user's.


def _own_modules() -> dict[str, ModuleType]:
    """The modules in this Python that are plain source, and belong to no installed library."""
    files = {
        name: str(vars(module).get("__file__"))
        for name, module in sys.modules.copy().items()
        if type(module) is ModuleType and vars(module).get("__name__") == name
    }
    suffixes = tuple(EXTENSION_SUFFIXES)
    compiled = {name.partition(".")[0] for name, file in files.items() if file.endswith(suffixes)}
    left_out = compiled.union(_NEVER_COPIED)
    own = {
        name
        for name, file in files.items()
        if file.endswith(".py")
        and name.partition(".")[0] not in left_out
        and not _is_installed(name, file)
    }
    # A package may be a folder with no file of its own.
    packages = {name.rsplit(".", up)[0] for name in own for up in range(name.count(".") + 1)}
    return {name: sys.modules[name] for name in packages & files.keys()}


@cache
def _is_installed(name: str, file: str) -> bool:
    path = Path(file)
    depth = name.count(".") + (path.name == "__init__.py")
    return depth >= len(path.parents) or _holds_libraries(path.parents[depth])


@cache
def _holds_libraries(folder: Path) -> bool:
    return (
        folder.is_relative_to(_STANDARD_LIBRARY)
        or not {"site-packages", "dist-packages"}.isdisjoint(folder.parts)
        or any(folder.glob("*.dist-info"))
    )


# Packing. A pickle holds the value, and then the attributes of each module and enum member in it.


class _Globals(NamedTuple):
    """Stands for a module's globals, so that its copy and its functions share them."""

    module: ModuleType

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (self.module,)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, modules: Mapping[str, ModuleType], whole: bool) -> None:
        super().__init__(file)
        if whole:
            self.globals_ref.update({id(vars(each)): _Globals(each) for each in modules.values()})
        self._modules, self._whole = modules, whole
        #: The modules and enum members whose attributes must follow, by identity.
        self.to_fill: dict[int, Any] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and self._modules.get(value.__name__) is value:
            self._include(value.__name__)
            return _empty_module, (value.__name__, vars(value).get("__file__"))
        if isinstance(value, CodeType):
            # A function may import a module when it is called, or reach it through its package.
            names = set(value.co_names)
            self._include(*(name for name in self._modules if _is_named(name, names)))
        # One holds a lock and the other is stored by name, so neither would arrive.
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, _CACHED_FUNCTION) and self._is_copied(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, EnumType) and self._is_copied(value):
            members: Mapping[str, Any] = value.__members__
            self.to_fill.update({id(each): each for each in members.values()})
        if isinstance(value, type | FunctionType) and self._whole:
            self._include(str(value.__module__))
        return super().reducer_override(value)

    def _is_copied(self, value: Any) -> bool:
        return value.__module__ == "__main__" or value.__module__ in self._modules

    def _include(self, *names: str) -> None:
        for name in self._modules.keys() & names:
            self.to_fill[id(self._modules[name])] = self._modules[name]
            self._include(name.rpartition(".")[0])


def _dump(value: object, modules: Mapping[str, ModuleType], whole: bool) -> bytes:
    new = [modules[name] for name in modules.keys() - cloudpickle.list_registry_pickle_by_value()]
    file = io.BytesIO()
    pickler, filled = _Pickler(file, modules, whole), set[int]()
    for module in new:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler.dump(value)
        while waiting := [each for key, each in pickler.to_fill.items() if key not in filled]:
            filled.update(map(id, waiting))
            pickler.dump([(each, _attributes(each)) for each in waiting])
    finally:
        for module in new:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def _is_named(module: str, names: set[str]) -> bool:
    return module in names or module.rpartition(".")[2] in names


def _attributes(holder: object) -> dict[str, Any]:
    if isinstance(holder, ModuleType) and not vars(holder).get("__file__"):
        # A mere folder. Each module in it comes only if it is used.
        return {"__path__": list(vars(holder).get("__path__", ()))}
    return {name: value for name, value in vars(holder).items() if name not in _MADE_BY_IMPORT}


# Unpacking.


@lru_cache(maxsize=1)
def _unpack(parcel: Parcel) -> Unpacked:
    """Once in each process, so that the user's caches last from one batch to the next."""
    why = parcel.why_no_copies
    if parcel.with_copies:
        try:
            return Unpacked(_load(parcel.with_copies))
        except Exception as error:
            if not parcel.with_names:
                raise
            why = str(error)
    return Unpacked(_load(parcel.with_names or b""), why)


def _load(data: bytes) -> Any:
    for name in _own_modules():
        del sys.modules[name]
    invalidate_caches()
    file = io.BytesIO(data)
    unpickler = pickle.Unpickler(file)
    value = unpickler.load()
    while file.tell() < len(data):
        for holder, attributes in unpickler.load():
            vars(holder).update(attributes)
    for name, module in _own_modules().items():
        package, _, last = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).setdefault(last, module)
    return value


def _empty_module(name: str, file: str | None) -> ModuleType:
    spec = spec_from_file_location(name, file) if file else None
    sys.modules[name] = module_from_spec(spec) if spec else ModuleType(name)
    return sys.modules[name]


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
