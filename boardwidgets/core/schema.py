"""The one validator for stored JSON.

A reader is a function that checks some data and returns its value. Small readers make larger ones:

    card = row(Card, text, whole(1, 14))
    position = fields({"hands": list_of(list_of(card), length=2), "turn": optional(whole(0))})
    values = read(position, data, "position")

`read` raises a `RecordError` that says where the fault is: "The position is damaged: item 1 of
'hands' must be a list, not 7." A reader of your own raises `Invalid`, or is made with `checked`.
"""

import sys
from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from .errors import RecordError, RuleError, brief

T = TypeVar("T")
Reader = Callable[[Any], T]


class Invalid(Exception):
    """A value is wrong. Each reader that holds the value adds its place to `path`."""

    def __init__(self, problem: str, *path: str) -> None:
        self.problem, self.path = problem, list(path)

    def __str__(self) -> str:
        return f"{' of '.join(self.path) or 'it'} {self.problem}"


def read(reader: Reader[T], data: Any, what: str) -> T:
    """The value of the data of a "record", a "study" or a "position"."""
    try:
        return reader(data)
    except Invalid as fault:
        raise RecordError(f"The {what} is damaged: {fault}.") from None


def read_argument(reader: Reader[T], value: Any, name: str) -> T:
    """As `read`, for what a program passed: "player must be ..." is a `RuleError`."""
    try:
        return _at(name, reader, value)
    except Invalid as fault:
        raise RuleError(f"{fault}.") from None


def check_version(data: Any, newest: int, what: str) -> None:
    """Refuse an unknown `version`. Call it before `read`, since a newer format has other fields."""
    version = read(fields({"version": whole(1)}, ignore_others=True), data, what)["version"]
    if version > newest:
        raise RecordError(
            f"The {what} comes from a newer version of boardwidgets: it has format version "
            f"{brief(version)}, and versions up to {newest} can be read. Upgrade boardwidgets."
        )


def checked(reader: Reader[T], test: Callable[[T], object], wanted: str) -> Reader[T]:
    """What `reader` gives, if it passes the test. `wanted` ends the words "it must be"."""

    def read_checked(data: Any) -> T:
        if not test(value := reader(data)):
            raise _must_be(wanted, data)
        return value

    return read_checked


def anything(data: Any) -> Any:
    """Data that is checked elsewhere."""
    return data


def _exactly(kind: type[T], wanted: str) -> Reader[T]:
    return checked(anything, lambda data: type(data) is kind, wanted)


text = _exactly(str, "text")
boolean = _exactly(bool, "true or false")
any_object: Reader[dict[str, Any]] = checked(anything, lambda d: isinstance(d, dict), "an object")
number: Reader[float] = checked(
    anything, lambda d: type(d) in (int, float) and abs(d) <= sys.float_info.max, "a finite number"
)


def whole(minimum: int | None = None, maximum: int | None = None) -> Reader[int]:
    """A whole number, with both bounds included. `True` is not one."""
    bounds = (f" from {minimum}" if minimum is not None else "") + (
        f" to {maximum:,}" if maximum is not None else "" if minimum is None else " up"
    )

    def read_whole(data: Any) -> int:
        if type(data) is int or (isinstance(data, Integral) and not isinstance(data, bool)):
            value = int(data)
            if (minimum is None or minimum <= value) and (maximum is None or value <= maximum):
                return value
        raise _must_be(f"a whole number{bounds}", data)

    return read_whole


def optional(reader: Reader[T]) -> Reader[T | None]:
    """`None`, or what `reader` takes."""
    return lambda data: None if data is None else reader(data)


def list_of(
    item: Reader[T], *, length: int | None = None, max_length: int | None = None, each: str = "item"
) -> Reader[tuple[T, ...]]:
    """A list, as a tuple. With `each="game"`, a fault is said to be in "game 3"."""

    def read_list(data: Any) -> tuple[T, ...]:
        _check_list(data, length)
        if max_length is not None and len(data) > max_length:
            raise Invalid(f"is too large: the limit is {max_length:,} {each}s")
        values: list[T] = []
        try:
            for value in data:
                values.append(item(value))
        except Invalid as fault:
            fault.path.append(f"{each} {len(values)}")
            raise
        return tuple(values)

    return read_list


def row(make: Callable[..., T], *columns: Reader[Any]) -> Reader[T]:
    """A list with one item for each column, as `make(*items)`."""

    def read_row(data: Any) -> T:
        _check_list(data, len(columns))
        return make(*[_at(f"item {i}", column, data[i]) for i, column in enumerate(columns)])

    return read_row


def fields(
    readers: Mapping[str, Reader[Any]],
    *,
    defaults: Mapping[str, Any] = {},
    ignore_others: bool = False,
) -> Reader[dict[str, Any]]:
    """An object with these fields, as a dict. Only a field with a default may be missing."""
    places = {name: repr(name) for name in readers}

    def read_fields(data: Any) -> dict[str, Any]:
        if not any_object(data).keys() <= readers.keys() and not ignore_others:
            other = next(name for name in data if name not in readers)
            raise Invalid(
                f"has the unknown field {brief(other)}; it has the fields {', '.join(readers)}"
            )
        values = {}
        for name, reader in readers.items():
            if name in data:
                values[name] = _at(places[name], reader, data[name])
            elif name in defaults:
                values[name] = defaults[name]
            else:
                raise Invalid("is missing", places[name])
        return values

    return read_fields


def dict_of(item: Reader[T]) -> Reader[dict[str, T]]:
    """An object with any keys, whose values are of one kind."""
    return lambda data: {key: _at(brief(key), item, data[key]) for key in any_object(data)}


def _at(place: str, reader: Reader[T], data: Any) -> T:
    try:
        return reader(data)
    except Invalid as fault:
        fault.path.append(place)
        raise


def _check_list(data: Any, length: int | None) -> None:
    if type(data) is not list or (length is not None and len(data) != length):
        raise _must_be("a list" if length is None else f"a list of {length}", data)


def _must_be(wanted: str, data: Any) -> Invalid:
    return Invalid(f"must be {wanted}, not {brief(data)}")
