"""Live boards in myst-nb's notebooks, made from their exports or the state of their widgets."""

import json

from docutils import nodes
from sphinx.application import Sphinx

from ..sites.saved_widgets import (
    BOARD_REPR,
    WIDGET_VIEW,
    Models,
    SavedBoard,
    is_advice,
    is_board,
    shown_by,
)
from ..view.export import page
from ..view.pyodide.playable import pyodide_folder
from .live import mark


def adopt_boards(app: Sphinx, doctree: nodes.document) -> None:
    """Take the boards from myst-nb, which would load its widget manager from the network."""
    metadata = getattr(app.env, "nb_metadata", {}).get(app.env.docname, {})
    scripts = metadata.get("js_files", {})
    saved = scripts.get("ipywidgets_state")
    models = json.loads(saved[1]["body"])["state"] if saved else {}
    needs_manager = False
    for html in _forms(doctree, "text/html"):
        _adopt_html(html, app.config.boardwidgets_pyodide_url)
    for view in _forms(doctree, WIDGET_VIEW):
        model = _model_id(view)
        is_other = model in models and not is_board(models[model]["state"])
        if is_other and app.config.boardwidgets_other_widgets:
            needs_manager = True
        else:
            _adopt_widget(view, model, models)
    if saved and needs_manager:
        # The page would otherwise hold every board that the notebook made, shown or not.
        others = {key: model for key, model in models.items() if not is_board(model["state"])}
        body = json.dumps(json.loads(saved[1]["body"]) | {"state": others})
        saved[1]["body"] = body.replace("<", "\\u003c")
    else:
        for name in [name for name in scripts if name.startswith("ipywidgets_")]:
            del scripts[name]


def _forms(node: nodes.Element, mime_type: str) -> list[nodes.Element]:
    """Each output has a container for each of its forms."""
    return [form for form in node.findall(nodes.container) if form.get("mime_type") == mime_type]


def _adopt_html(html: nodes.Element, pyodide_url: str) -> None:
    """An exported board gets the site's script and engine in place of its own."""
    output = html.parent
    if is_advice(html.astext()):
        output.parent.remove(output)
    elif any(text.astext().startswith(BOARD_REPR) for text in _forms(output, "text/plain")):
        values, play = page.read_snippet(html.astext())
        if play:
            del play["engine"]
            play["pyodide"] = pyodide_folder(pyodide_url)
        mark(output, [page.opening_tags(values, play)], playable=bool(play), height=None)
        output.remove(html)


def _adopt_widget(view: nodes.Element, model: str, models: Models) -> None:
    output = view.parent
    if boards := [each for each in shown_by(model, models) if isinstance(each, SavedBoard)]:
        mark(output, [board.opening_tags for board in boards], playable=False, height=None)
    if coaching := "".join(board.coaching for board in boards):
        output.parent.insert(
            output.parent.index(output) + 1, nodes.raw("", coaching, format="html")
        )
    # The output's other forms are left: for a board, its picture.
    output.remove(view)


def _model_id(view: nodes.Element) -> str:
    """myst-nb has written the output's JSON between script tags."""
    html = view.astext()
    data = json.loads(html[html.index(">") + 1 : html.rindex("<")])
    return str(data.get("model_id"))
