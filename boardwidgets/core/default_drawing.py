"""The drawing of a game that has none: its fields, written out."""

from __future__ import annotations

import dataclasses
import math
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..scene import Panel, Scene, Text
from .errors import brief, unknown

if TYPE_CHECKING:
    from .state import State

_ROW_HEIGHT = 24
_LABEL_WIDTH = 150
# The panel grows in steps, so that it does not change size at every move.
_WIDTH_STEP = 160
_MIN_ROWS = 6
_MAX_ROWS_PER_FIELD = 8
_LETTERS_PER_ROW = 52
_HOW_TO_DECLARE = (
    "",
    "To show open fields, name them in the state:",
    'seen_by_all = "pot points"',
    "If each seat sees only its own item:",
    'seen_by_owner = "hands"',
)


def draw_fields(state: State, viewer: int | None) -> Scene:
    """One row for each field. A seat gets `?` for all that is not declared open to it."""
    rows = list(fields_seen(state, viewer).items())
    if viewer is not None and state.seen_by_all is None and state.seen_by_owner is None:
        rows += [("", line) for line in _HOW_TO_DECLARE]
    shapes = []
    row = 0
    for name, shown in rows:
        label = name.replace("_", " ")
        shapes.append(Text(0, row * _ROW_HEIGHT, label, fill="muted", anchor="end", size=15))
        lines = textwrap.wrap(
            shown, _LETTERS_PER_ROW, max_lines=_MAX_ROWS_PER_FIELD, placeholder=" …"
        )
        for line in lines or [""]:
            fill = "ink" if name else "muted"
            shapes.append(Text(14, row * _ROW_HEIGHT, line, fill=fill, anchor="start", size=16))
            row += 1
    height = max(row + 1, _MIN_ROWS) * _ROW_HEIGHT
    right = max((text.bounds().x + text.bounds().width for text in shapes), default=1)
    width = _LABEL_WIDTH + _WIDTH_STEP * math.ceil(right / _WIDTH_STEP)
    return Scene(Panel("table", shapes, box=(-_LABEL_WIDTH, -_ROW_HEIGHT, width, height)))


def fields_seen(state: State, viewer: int | None) -> dict[str, str]:
    """Each of the game's own fields, written out as the viewer may see it."""
    names = [field.name for field in dataclasses.fields(state)]
    names = [name for name in names if name not in ("game", "player", "turn", "luck")]
    public = names if state.seen_by_all is True else declared(state.seen_by_all)
    owned = declared(state.seen_by_owner)
    for name in (*public, *owned):
        if name not in names:
            raise ValueError(unknown("field in seen_by_all or seen_by_owner:", name, names))
    seen = dict.fromkeys(names, "?")
    for name in names:
        if viewer is not None and name in owned:
            seen[name] = _own_item(state, name, viewer)
        elif viewer is None or name in public:
            seen[name] = _written(getattr(state, name))
    return seen


def declared(names: bool | str | Iterable[str] | None) -> list[str]:
    """The words of a declaration, which is a text such as "pot points" or a tuple of texts."""
    if names is None or isinstance(names, bool):
        return []
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def _own_item(state: State, name: str, viewer: int) -> str:
    items = getattr(state, name)
    if not isinstance(items, tuple | list) or len(items) > state.game.players:
        raise ValueError(
            f"seen_by_owner names {name}, so it must be a tuple with an item for each seat, not "
            f"{brief(items)}."
        )
    return _written([item if seat == viewer else "?" for seat, item in enumerate(items)])


def _written(value: Any, nested: bool = False) -> str:
    if type(value) in (tuple, list):
        items = ", ".join(_written(item, nested=True) for item in value)
        return f"({items})" if nested or not value else items
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(str, value))) + "}"
    return "–" if value is None else str(value)
