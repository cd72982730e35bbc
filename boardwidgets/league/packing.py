"""Pickling a position for every move, quickly.

Most of a position is the same in every game: the rules, the classes and the cards. These are sent
once, as a primer. Later pickles begin with the primer's memo, and so refer to them by number.
"""

import io
import pickle
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from ..core import State
from ..core.sending import packed

# The last protocol that writes out each place in the memo, and so can go on from another's memo.
_PROTOCOL = 3


class Packer:
    def __init__(self, sample: State) -> None:
        """The sample is sent to the entries, so it must not be from a game that they play."""
        with packed(sample.game) as parcel:
            self.game = parcel
        self.primer, self._primed = _dump([type(sample), *vars(sample).values()], None)

    def pack(self, state: State) -> bytes:
        return _dump(state, self._primed)[0]


class Unpacker:
    def __init__(self, primer: bytes) -> None:
        self._primed = pickle.Unpickler(io.BytesIO(primer))
        self._primed.load()

    def unpack(self, position: bytes) -> Any:
        unpickler = pickle.Unpickler(io.BytesIO(position))
        unpickler.memo = self._primed.memo
        return unpickler.load()


class _Pickler(pickle.Pickler):
    #: The pickles of classes from a notebook, which are slow to make.
    classes: dict[type, bytes]

    def reducer_override(self, value: Any) -> Any:
        # The entry's process cannot import what a notebook's cell defined.
        if isinstance(value, type | FunctionType) and value.__module__ == "__main__":
            if isinstance(value, FunctionType):
                raise pickle.PicklingError("It cannot be sent by name.")
            if value not in self.classes:
                self.classes[value] = _with_code(value)
            return _load_class, (self.classes[value],)
        return NotImplemented


class _Pickled(NamedTuple):
    """Arrives as the value that it holds."""

    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)


def _dump(value: object, primed: _Pickler | None) -> tuple[bytes, _Pickler]:
    """A pickle, and the pickler that has its memo."""
    file = io.BytesIO()
    pickler = _Pickler(file, _PROTOCOL, fix_imports=False)
    pickler.classes = primed.classes if primed else {}
    if primed:
        pickler.memo = primed.memo
    try:
        pickler.dump(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        # It holds something, such as a lambda, that only cloudpickle can send.
        return _dump(_Pickled(_with_code(value)), None)
    return file.getvalue(), pickler


def _with_code(value: object) -> bytes:
    """A pickle that holds any code from a notebook's cells, and names the rest."""
    with packed(value) as parcel:
        if parcel.with_names is None:
            raise pickle.PicklingError(f"A {type(value).__name__} cannot be sent to an entry.")
        return parcel.with_names


@cache
def _load_class(data: bytes) -> Any:
    return pickle.loads(data)
