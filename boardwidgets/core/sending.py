"""Sending a game to another process, as a pickle with a copy of the user's modules.

If the process imported them, it would run an older version after a reload, and a newer one after an
edit. A pickle holds the value, and then the attributes of each module and enum member in it. No
pickle is ever stored.
"""

import io
import os
import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import EnumType
from functools import cached_property, lru_cache
from importlib import invalidate_caches
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple
from uuid import UUID, uuid4
from weakref import WeakKeyDictionary

import cloudpickle

from .loading import CACHED_FUNCTION, empty_module, own_modules
from .state import State

# Copies of modules travel with every batch of games, so large tables are better imported.
_MAX_MODULE_BYTES = 20_000_000
_MADE_BY_IMPORT = ("__builtins__", "__loader__", "__spec__")
# The last protocol that writes out each place in the memo, and so can go on from another's memo.
_MEMO_PROTOCOL = 3


class Unpacked(NamedTuple):
    value: Any
    #: Why the user's modules were imported from their files and not copied, if they were.
    why_imported: str = ""


@dataclass(frozen=True)
class Packed:
    """A value, pickled with copies of the user's modules and with their names, where possible."""

    with_copies: bytes = field(compare=False, repr=False)
    with_names: bytes = field(compare=False, repr=False)
    why_no_copies: str
    id: UUID = field(default_factory=uuid4)

    def unpack(self) -> Unpacked:
        process, value = _packed_here.get(self, (None, None))
        if process == os.getpid():
            # A thread has the value itself, and must leave the modules alone.
            return Unpacked(value)
        with _UNPACKING:
            return _unpack(self)


#: Each value with the number of its process, since a fork inherits these.
_packed_here = WeakKeyDictionary[Packed, tuple[int, Any]]()
_UNPACKING = threading.Lock()


def pack(value: object, *, whole_modules: bool = True) -> Packed:
    """Keep the result for as long as others may unpack it. Raises `PicklingError`.

    Without `whole_modules`, a function brings only the globals that it names, and so opens faster.
    """
    with_copies, with_names, why = b"", b"", ""
    try:
        with_copies = _dump(value, own_modules(), whole_modules)
    except pickle.PicklingError as error:
        why = str(error)
    try:
        with_names = _dump(value, {}, whole_modules)
    except pickle.PicklingError:
        if not with_copies:
            raise
    if with_names and len(with_copies) - len(with_names) > _MAX_MODULE_BYTES:
        with_copies, why = b"", f"they hold over {_MAX_MODULE_BYTES:,} bytes"
    packed = Packed(with_copies, with_names, why)
    _packed_here[packed] = os.getpid(), value
    return packed


class _GlobalsOf(NamedTuple):
    """Stands for a module's globals, so that its copy and its functions share them."""

    module: ModuleType

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (self.module,)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(
        self,
        file: io.BytesIO,
        protocol: int | None,
        modules: Mapping[str, ModuleType] = {},
        whole: bool = False,
    ) -> None:
        super().__init__(file, protocol)
        if whole:
            self.globals_ref.update({id(vars(each)): _GlobalsOf(each) for each in modules.values()})
        self._modules, self._whole = modules, whole
        #: The modules and enum members whose attributes must follow, by identity.
        self.to_fill: dict[int, Any] = {}

    def dump(self, value: object) -> None:
        try:
            super().dump(value)
        except Exception as cause:
            raise pickle.PicklingError(f"{type(cause).__name__}: {cause}") from cause

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and self._modules.get(value.__name__) is value:
            self._include(value.__name__)
            return empty_module, (value.__name__, vars(value).get("__file__"))
        if isinstance(value, CodeType):
            # A function may import a module when it is called, or reach it through its package.
            names = set(value.co_names)
            self._include(*(name for name in self._modules if _is_named(name, names)))
        # One holds a lock and the other is stored by name, so neither would arrive.
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, CACHED_FUNCTION) and self._is_copied(value):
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
    pickler, filled = _Pickler(file, None, modules, whole), set[int]()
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


@lru_cache(maxsize=1)
def _unpack(packed: Packed) -> Unpacked:
    """Once in each process, so that the user's caches last from one batch to the next."""
    why = packed.why_no_copies
    if packed.with_copies:
        try:
            return Unpacked(_load(packed.with_copies))
        except Exception as error:
            if not packed.with_names:
                raise
            why = str(error)
    return Unpacked(_load(packed.with_names), why)


def _load(data: bytes) -> Any:
    for name in own_modules():
        del sys.modules[name]
    invalidate_caches()
    file = io.BytesIO(data)
    unpickler = pickle.Unpickler(file)
    value = unpickler.load()
    while file.tell() < len(data):
        for holder, attributes in unpickler.load():
            vars(holder).update(attributes)
    for name, module in own_modules().items():
        package, _, last = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).setdefault(last, module)
    return value


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class PositionPacker:
    """Pickles a position for every move of a league, quickly.

    Most of a position is the same in every game: the rules, the classes and the cards. These are
    sent once, as a primer. Later pickles begin with the primer's memo, and refer to them by number.
    """

    def __init__(self, sample: State) -> None:
        """The sample is sent to the entries, so it must not be from a game that they play."""
        self.game = pack(sample.game)
        file = io.BytesIO()
        self._primed = _Pickler(file, _MEMO_PROTOCOL)
        self._primed.dump([type(sample), *vars(sample).values()])
        self.primer = file.getvalue()

    def pack(self, state: State) -> bytes:
        try:
            return self._dump(state, _QuickPickler)
        except (pickle.PicklingError, AttributeError, TypeError):
            # It holds code, such as a lambda, that is not in the primer.
            return self._dump(state, _Pickler)

    def _dump(self, state: State, kind: type[pickle.Pickler]) -> bytes:
        file = io.BytesIO()
        pickler = kind(file, _MEMO_PROTOCOL)
        pickler.memo = self._primed.memo
        pickler.dump(state)
        return file.getvalue()


class _QuickPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and value.__module__ == "__main__":
            raise pickle.PicklingError("An entry cannot import what a notebook's cell defined.")
        return NotImplemented


class PositionUnpacker:
    def __init__(self, primer: bytes) -> None:
        self._primed = pickle.Unpickler(io.BytesIO(primer))
        self._primed.load()

    def unpack(self, position: bytes) -> Any:
        unpickler = pickle.Unpickler(io.BytesIO(position))
        unpickler.memo = self._primed.memo
        return unpickler.load()
