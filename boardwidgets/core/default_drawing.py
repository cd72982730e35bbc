"""The drawing of a game that has none: its fields, written out."""

from __future__ import annotations

import dataclasses
import textwrap
from typing import TYPE_CHECKING, Any

from ..scene import Panel, Scene, Text
from .chance import stream

if TYPE_CHECKING:
    from .state import State

_REDEALS = 24
_ROW = 24
_MOST_ROWS = 8


def draw_fields(state: State, viewer: int | None) -> Scene:
    """One row for each field. Whatever `redeal` can change is a secret, and shows as `?`."""
    others = []
    if viewer is not None:
        # Always the same redeals, of a state that has forgotten its secrets, so none can show.
        rng = stream(0, "plain drawing")
        state = state.redeal(viewer, rng)
        others = [state.redeal(viewer, rng) for _ in range(_REDEALS)]
    shapes = []
    row = 0
    for field in dataclasses.fields(state):
        if field.name in ("game", "player", "turn", "luck"):
            continue
        shown = _public(getattr(state, field.name), [getattr(o, field.name) for o in others])
        label = field.name.replace("_", " ")
        shapes.append(Text(0, row * _ROW, label, fill="muted", anchor="end", size=15))
        for line in textwrap.wrap(shown, 52, max_lines=_MOST_ROWS, placeholder=" …") or [""]:
            shapes.append(Text(14, row * _ROW, line, anchor="start", size=16))
            row += 1
    return Scene(Panel("table", shapes, box=(-150, -_ROW, 640, max(row + 1, 6) * _ROW)))


def _public(value: Any, others: list[Any], nested: bool = False) -> str:
    if type(value) in (tuple, list) and all(
        type(other) is type(value) and len(other) == len(value) for other in others
    ):
        items = (_public(item, [o[i] for o in others], True) for i, item in enumerate(value))
        return f"({', '.join(items)})" if nested or not value else ", ".join(items)
    if any(other != value for other in others):
        return "?"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(str, value))) + "}"
    return "–" if value is None else str(value)
