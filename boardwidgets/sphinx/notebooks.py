"""Replays for the boards in myst-nb's notebooks, made from the state of their widgets."""

import json
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ..view.export import page
from .live import mark

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def adopt_boards(app: Sphinx, doctree: nodes.document) -> None:
    """Take the boards from myst-nb, which would load its widget manager from the network."""
    metadata = getattr(app.env, "nb_metadata", {}).get(app.env.docname, {})
    scripts = metadata.get("js_files", {})
    saved = scripts.get("ipywidgets_state")
    models = json.loads(saved[1]["body"])["state"] if saved else {}
    needs_manager = False
    for view in list(doctree.findall(nodes.container)):
        if view.get("mime_type") != _WIDGET_VIEW:
            continue
        model = _model_id(view)
        is_other = model in models and not _is_board(models[model]["state"])
        if is_other and app.config.boardwidgets_other_widgets:
            needs_manager = True
            continue
        if boards := list(map(page.opening_tags, _boards(model, models))):
            mark(view.parent, boards, playable=False, height=None)
        # The output's other forms are left: for a board, its picture.
        view.parent.remove(view)
    if not needs_manager:
        for name in [name for name in scripts if name.startswith("ipywidgets_")]:
            del scripts[name]


def _model_id(view: nodes.Element) -> str:
    """myst-nb has written the output's JSON between script tags."""
    html = view.astext()
    data = json.loads(html[html.index(">") + 1 : html.rindex("<")])
    return str(data.get("model_id"))


def _is_board(state: dict[str, Any]) -> bool:
    return all(state.get(name) for name in ("_frames", "_recent", "_outline"))


def _boards(model: str, models: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The values of a board, or of each board in a box."""
    state = models.get(model, {}).get("state", {})
    if _is_board(state):
        yield {"step": 0, "_line": 0, "overlay": "last", **state}
    for child in state.get("children", ()):
        yield from _boards(str(child).removeprefix("IPY_MODEL_"), models)
