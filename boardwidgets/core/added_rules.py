"""Rules that a game gained after some of its records were saved."""

from dataclasses import field, fields
from typing import Any

from .rule_values import T

_BEFORE, _CORRECTION = "boardwidgets.before", "boardwidgets.correction"


def added_rule(default: T, *, before: T, correction: bool = False) -> T:
    """A rule field that older files lack. They get `before`, and new games get `default`.

    Write it as the field's default: `storms: int = bw.added_rule(2, before=0)`. A `correction`
    only fixes a mistake, so games with either value count as having the same rules in a study.
    """
    metadata = {_BEFORE: before, _CORRECTION: correction}
    return field(default=default, kw_only=True, metadata=metadata)


def values_before(game: Any) -> dict[str, Any]:
    """For each added rule of a game or its class, the value for a file that lacks it."""
    return {f.name: f.metadata[_BEFORE] for f in fields(game) if _BEFORE in f.metadata}


def corrections(game: Any) -> list[str]:
    """The names of the added rules that only fix a mistake."""
    return [f.name for f in fields(game) if f.metadata.get(_CORRECTION)]
