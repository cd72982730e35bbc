"""Naming the parts of a state, from its data, as its author would: `hands[1]`, `deck`."""

from collections.abc import Iterator
from typing import Any

_MAX_NAMED = 4
# A longer list is a deck or a board, and not one item or one pile for each seat.
_MAX_ITEMS, _MAX_PILES = 4, 6


def differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    """The parts in which two states differ, apart from the chance to come."""
    return [
        part
        for name in one
        if name != "luck"
        for part in _differing(name, one[name], other.get(name))
    ]


def differences(one: dict[str, Any], other: dict[str, Any]) -> str:
    """`differing`, in words."""
    parts = differing(one, other) or ["luck"]
    return ", ".join(parts[:_MAX_NAMED]) + (" and more" if len(parts) > _MAX_NAMED else "")


def facts(data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """What is where in the data: each value at its place, and each item as being in its pile."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from facts(value, f"{path}.{key}" if path else key)
    elif isinstance(data, list):
        for index, item in enumerate(data):
            yield path, f"holds {item!r}"
            yield from facts(item, f"{path}[{index}]")
    else:
        yield path, repr(data)


def _differing(name: str, one: Any, other: Any) -> list[str]:
    if one == other:
        return []
    if isinstance(one, list | tuple) and type(other) is type(one) and len(one) == len(other):
        changed = [f"{name}[{i}]" for i, item in enumerate(one) if item != other[i]]
        piles = all(isinstance(item, list | tuple) for item in one)
        if len(changed) < len(one) <= (_MAX_PILES if piles else _MAX_ITEMS):
            return changed
    return [name]
