"""The drawing of a game that has none: its fields, written out."""

from __future__ import annotations

import dataclasses
import math
import textwrap
from typing import TYPE_CHECKING, Any

from ..scene import Panel, Scene, Text
from .chance import stream

if TYPE_CHECKING:
    from .state import State

_REDEALS = 24
_ROW_HEIGHT = 24
_LABEL_WIDTH = 150
# The panel grows in steps, so that it does not change size at every move.
_WIDTH_STEP = 160
_MIN_ROWS = 6
_MAX_ROWS_PER_FIELD = 8
_LETTERS_PER_ROW = 52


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
        shapes.append(Text(0, row * _ROW_HEIGHT, label, fill="muted", anchor="end", size=15))
        lines = textwrap.wrap(
            shown, _LETTERS_PER_ROW, max_lines=_MAX_ROWS_PER_FIELD, placeholder=" …"
        )
        for line in lines or [""]:
            shapes.append(Text(14, row * _ROW_HEIGHT, line, anchor="start", size=16))
            row += 1
    height = max(row + 1, _MIN_ROWS) * _ROW_HEIGHT
    right = max((text.bounds().x + text.bounds().width for text in shapes), default=1)
    width = _LABEL_WIDTH + _WIDTH_STEP * math.ceil(right / _WIDTH_STEP)
    return Scene(Panel("table", shapes, box=(-_LABEL_WIDTH, -_ROW_HEIGHT, width, height)))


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
