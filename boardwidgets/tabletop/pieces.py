"""Cards and tiles. A piece is a value: two copies of a card are one and the same object."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from itertools import repeat
from operator import attrgetter, indexOf, is_
from threading import Lock
from typing import TYPE_CHECKING, Any, NoReturn
from weakref import WeakValueDictionary

from ..core import brief

if TYPE_CHECKING:
    from .turns import Turn

#: The turn whose rules are running. A new zone joins it.
RUNNING: ContextVar[Turn | None] = ContextVar("turn", default=None)

_MADE: WeakValueDictionary[str, Piece] = WeakValueDictionary()
_MAKING = Lock()
_DEFAULTS = {
    "text": "",
    "cost": 0,
    "points": 0,
    "colour": None,
    "image": None,
    "cells": (((0, 0), None),),
}


class Piece:
    """A card or a tile, with any values of your own: `Piece("Spy", cost=2, suit="red")`.

    `text`, `cost`, `points`, `colour` and `image` are drawn. A pawn or a worker has an `owner`.
    A tile of several squares has `cells`: a row of pieces, a dict from `(x, y)` to a piece, or just
    the `(x, y)` that it covers. A piece never changes, and equal pieces cannot be told apart.
    """

    # Each piece has its hash as a ready function, which is much quicker than a method.
    __slots__ = ("__dict__", "__hash__", "__weakref__")

    name: str
    text: str
    cost: Any
    points: Any
    colour: str | None
    image: str | None
    cells: tuple[tuple[tuple[int, int], Piece | None], ...]

    _values: dict[str, Any]
    _order: str

    def __new__(cls, /, name: object, **values: Any) -> Piece:
        name = " ".join(str(name).split())
        if not name:
            raise ValueError("A piece needs a name.")
        if "cells" in values:
            values["cells"] = _squares(values["cells"])
        if values.get("owner") is not None:
            values["owner"] = _seat_number(values["owner"])
        values = {key: _plain(name, key, value) for key, value in values.items()}
        key = repr((name, sorted(values.items())))
        with _MAKING:
            if (piece := _MADE.get(key)) is None:
                piece = _MADE[key] = super().__new__(cls)
                # "Ship 2" comes before "Ship 10".
                order = re.sub(r"\d+", lambda digits: digits[0].zfill(9), f"{name}\0{key}")
                # The hash is the same in every run of Python, so a set of pieces has one order.
                object.__setattr__(piece, "__hash__", zlib.crc32(key.encode()).__index__)
                vars(piece).update(
                    _DEFAULTS | values, name=name, _values=values, _order=order + key
                )
        return piece

    @property
    def owner(self) -> Any:
        """The seat that it belongs to, or `None`. Outside a turn, this is the seat's number."""
        number, turn = self._values.get("owner"), RUNNING.get()
        return number if number is None or turn is None else turn.seats[number]

    def replace(self, **changes: Any) -> Piece:
        """A piece like this one, with some other values."""
        return Piece(**self._asdict() | changes)

    def _asdict(self) -> dict[str, Any]:
        """The name and the values that were given. Records store a piece by this."""
        return {"name": self.name, **self._values}

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"A piece never changes, so its {name} cannot be set. Keep what changes on the table "
            "or on a seat, or move the piece to another pile."
        )

    def __lt__(self, other: Piece) -> bool:
        return self._order < other._order if isinstance(other, Piece) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self._asdict(),)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        values = "".join(f", {key}={value!r}" for key, value in sorted(self._values.items()))
        return f"Piece({self.name!r}{values})"


def in_order(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """The pieces sorted by name, so that their order tells nothing of where each came from."""
    return tuple(sorted(pieces, key=_ORDER))


def place_of(piece: Piece, among: Iterable[object]) -> int:
    """Where the piece first lies. This is several times as quick as `index`."""
    return indexOf(map(is_, among, repeat(piece)), True)


def told_apart(pieces: Iterable[Piece]) -> dict[Piece, str]:
    """A name for each piece. Those that share a name say how they differ: "Ship (colour red)"."""
    by_name: dict[str, list[Piece]] = {}
    for piece in dict.fromkeys(pieces):
        by_name.setdefault(piece.name, []).append(piece)
    names = {}
    for name, alike in by_name.items():
        keys = sorted({key for piece in alike for key in piece._values})
        keys = [key for key in keys if len({repr(each._values.get(key)) for each in alike}) > 1]
        for piece in alike:
            how = ", ".join(_value_in_words(piece, key) for key in keys)
            names[piece] = f"{name} ({how})" if how else name
    return names


_ORDER = attrgetter("_order")


def _value_in_words(piece: Piece, key: str) -> str:
    value = piece._values.get(key)
    if value is None:
        return f"no {key}"
    if key == "owner":
        return f"of Seat {value}"
    if key == "cells":
        return " ".join(f"{square or 'square'} at {x},{y}" for (x, y), square in value)
    return f"{key} {value}"


def _rebuilt(values: dict[str, Any]) -> Piece:
    return Piece(**values)


def _seat_number(owner: Any) -> int:
    if not hasattr(owner, "__index__"):
        raise TypeError(f"A piece's owner is a seat, not {brief(owner)}.")
    return int(owner)


def _plain(name: str, key: str, value: Any) -> Any:
    if key.startswith("_"):
        raise TypeError(f"The name of a piece's value cannot start with _, as {key!r} does.")
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(_plain(name, key, item) for item in value)
    if value is None or type(value) in (bool, int, float, str, Piece):
        return value
    raise TypeError(
        f"The {key} of {name!r} is {brief(value)}. A piece holds numbers, text, other pieces and "
        "tuples of these."
    )


def _squares(cells: Any) -> list[tuple[tuple[int, int], Piece | None]]:
    """Each cell that a tile covers, with the square that lies there if it has one of its own."""
    squares: list[tuple[tuple[int, int], Piece | None]] = []
    for at, cell in enumerate(cells.items() if isinstance(cells, Mapping) else cells):
        match cell:
            case Piece():
                squares.append(((at, 0), cell))
            case (int(x), int(y)):
                squares.append(((x, y), None))
            case ((int(x), int(y)), Piece() | None as square):
                squares.append(((x, y), square))
            case _:
                raise TypeError(f"A tile's cells are pieces or pairs (x, y), not {brief(cell)}.")
    if not squares or len(dict(squares)) < len(squares):
        raise ValueError("A tile covers at least one cell, and each cell once.")
    return squares
