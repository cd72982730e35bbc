"""Reading what a game says of its parts, through its method `part_uses`."""

import math
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from ...core import brief, features_of, unknown
from ...scene.themes import ROLES
from .sample import Sample


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Real) and math.isfinite(value)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_points_by_kind(value: Any) -> bool:
    return isinstance(value, Mapping) and all(
        _is_text(kind) and _is_number(points) for kind, points in value.items()
    )


# The keys of a use. docs/analyses.md explains each.
_KEYS = {
    "seat": (_is_number, "a seat"),
    "part": (_is_text, "text"),
    "name": (_is_text, "text"),
    "kind": (_is_text, "text"),
    "peers": (_is_text, "text"),
    "colour": (lambda value: _is_text(value) and value in ROLES, "a role such as 'red'"),
    "number": (_is_number, "a number"),
    "points": (_is_number, "a number"),
    "price": (_is_number, "a number"),
    "with": (_is_points_by_kind, "a dict from kinds to points"),
}


def read_uses(sample: Sample) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Each time that a seat had a part, with the game's row in the sample."""
    name = type(sample.game).__name__
    for row, match in enumerate(sample.matches()):
        if not features_of(match.states[0]).parts:
            raise TypeError(
                f"{name} does not list its parts. Give it a method part_uses(self, states, moves) "
                'that yields a dict such as {"seat": 0, "part": "sword"} for each part a seat had.'
            )
        for use in sample.game.part_uses(match.states, match.moves) or ():
            if fault := _fault(use, sample.players):
                raise ValueError(f"{name}.part_uses gave {brief(use)}. {fault}")
            yield row, use


def _fault(use: Any, players: int) -> str | None:
    if not isinstance(use, Mapping) or "part" not in use or use.get("seat") not in range(players):
        return f"A use is a dict with a 'part', and a 'seat' from 0 to {players - 1}."
    for key, value in use.items():
        if key not in _KEYS:
            return unknown("key", key, _KEYS)
        if not _KEYS[key][0](value):
            return f"{key!r} is {_KEYS[key][1]}, not {brief(value)}."
    return None
