"""The boards that a notebook was saved with, in its outputs or in its widget state."""

import json
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any, NamedTuple

from ..view.export import page

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
#: How the plain text of a board's output starts.
BOARD_REPR = "<Board of "

#: By id. Each has its traits under "state".
Models = Mapping[str, Any]
Output = dict[str, Any]

# JupyterLab may leave out a value that is its default.
_DEFAULTS = {"step": 0, "_line": 0, "overlay": "last"}


class SavedBoard(NamedTuple):
    """A replay. It holds only what Python had sent to the board's viewer."""

    #: From `page.opening_tags`.
    opening_tags: str
    #: What the coach of a puzzle or a review last said, as HTML. A replay has no coach.
    coaching: str


def is_board(state: Mapping[str, Any]) -> bool:
    return all(state.get(name) for name in ("_frames", "_recent", "_outline"))


def is_advice(html: str) -> bool:
    """Whether an output is the line which says that the board after it is not live."""
    return 'class="bw-advice' in html


def saved_models(widgets: Mapping[str, Any], outputs: Iterable[Output]) -> Models:
    """The widgets in a notebook's metadata, with the boards that js/src/notebook.ts has saved."""
    state = widgets.get(WIDGET_STATE, {})
    # Colab leaves out the level that is called "state".
    models = {**state, **state.get("state", {})}
    by_layout = {
        model["state"].get("layout"): key
        for key, model in models.items()
        if isinstance(model, Mapping) and "state" in model
    }
    for saved in filter(None, map(saved_board, outputs)):
        # The metadata may be older than the output, or have lost the board and the box around it.
        key = by_layout.get(saved["layout"], f"board of {saved['layout']}")
        models[key] = {"state": json.loads(saved["values"])}
        if saved["layout"] not in by_layout:
            box = models.setdefault(saved["shown_in"], {"state": {}})["state"]
            if key not in box.setdefault("children", []):
                box["children"].append(key)
    return models


def saved_board(output: Output) -> Any:
    return output.get("metadata", {}).get("boardwidgets")


def shown_by(
    model: str, models: Models, around: tuple[str, ...] = ()
) -> Iterator[SavedBoard | Output]:
    """The board that a widget is, or the boards and outputs that it holds."""
    state = {} if model in around else models.get(model, {}).get("state", {})
    if is_board(state):
        yield SavedBoard(page.opening_tags({**_DEFAULTS, **state}), _coaching(state))
    for child in state.get("children", ()):
        yield from shown_by(str(child).removeprefix("IPY_MODEL_"), models, (*around, model))
    for output in state.get("outputs", ()):
        view = output.get("data", {}).get(WIDGET_VIEW)
        yield from shown_by(view["model_id"], models, (*around, model)) if view else [output]


def _coaching(state: Mapping[str, Any]) -> str:
    said = (state.get("_status") or {}).get("coaching")
    if not said:
        return ""
    lines = [escape(said["task"])]
    if said["verdict"] or said["words"]:
        lines.append(f"<b>{escape(said['verdict'])}</b> {escape(said['words'])}")
    lines += [escape(f"Step {mark['step']}. {mark['label']}") for mark in said["marks"]]
    return f"<p>{'<br>'.join(lines)}</p>"
