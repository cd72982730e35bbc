"""A saved notebook as one page that needs no kernel and no network. Nothing in it is run."""

import json
import warnings
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from ..core import RecordError, brief
from ..core.files import read_json
from ..view.export import page
from .saved_widgets import (
    BOARD_REPR,
    WIDGET_VIEW,
    Models,
    Output,
    SavedBoard,
    is_advice,
    saved_board,
    saved_models,
    shown_by,
)

MAX_BYTES = 200_000_000

HOW_TO_SAVE = (
    "In JupyterLab, run the cells of those boards again, and save the notebook while they are "
    "live. For a board in an Output widget, first turn on "
    "Settings > Save Widget State Automatically."
)
# nbconvert's page, less the scripts that it loads from the network, and with room on a phone.
_TEMPLATE = """\
{% extends "index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}
<style>@media (max-width: 760px) { body { --jp-notebook-padding: 0px } }</style>
{% endblock %}
{% block body_footer %}<script>{{ resources.boards_script }}</script>{{ super() }}{% endblock %}
"""


class NotebookPage(NamedTuple):
    html: str
    #: The cells, counted from 1, with a board that was saved as a picture alone.
    cells_without_state: list[int]


def notebook_page(path: Path) -> NotebookPage:
    """Each board is a replay, as it was when the notebook was saved."""
    notebook = _read(path)
    # The state also holds boards that no cell shows, so it must not reach the page.
    widgets = notebook.metadata.pop("widgets", None) or {}
    replays, without_state = 0, []
    try:
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        models = saved_models(widgets, outputs)
        for number, cell in enumerate(notebook.cells, 1):
            shown = list(_shown(cell.get("outputs", ()), models))
            replays += sum(isinstance(each, SavedBoard) for each in shown)
            if any(map(_is_picture_of_board, shown)):
                without_state.append(number)
            if "outputs" in cell:
                cell.outputs = nbformat.from_dict([*map(_as_output, shown)])  # type: ignore[no-untyped-call]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: The saved widget state is damaged: {brief(error)}") from error
    if without_state and not replays:
        raise ValueError(f"{path} was saved without the state of its boards. {HOW_TO_SAVE}")
    resources = {
        "metadata": {"name": path.stem, "path": str(path.parent)},
        "boards_script": page.shared_script() if replays else "",
    }
    exporter = _Exporter(raw_template=_TEMPLATE)  # type: ignore[no-untyped-call]
    # It would warn of each plot that has no alternative text.
    exporter.log.setLevel("ERROR")
    return NotebookPage(exporter.from_notebook_node(notebook, resources)[0], without_state)


def _read(path: Path) -> Any:
    try:
        data = read_json(path, MAX_BYTES)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None
    try:
        # It warns of small faults that it fixes, such as a cell with no id.
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(json.dumps(data), as_version=4)  # type: ignore[no-untyped-call]
            nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:
        advice = "Open it in Jupyter, and save it again."
        raise ValueError(f"{path}: This is not a valid notebook. {advice}") from error
    return notebook


def _shown(outputs: list[Output], models: Models) -> Iterator[SavedBoard | Output]:
    """A widget that holds no board and no output keeps its other forms, such as its text."""
    for output in filterfalse(saved_board, outputs):
        view = output.get("data", {}).get(WIDGET_VIEW)
        held = list(shown_by(view["model_id"], models)) if view else []
        for each in held or [output]:
            if isinstance(each, SavedBoard) or not is_advice(_form(each, "text/html")):
                yield each


def _form(output: Output, mime_type: str) -> str:
    return "".join(output.get("data", {}).get(mime_type, ""))


def _is_picture_of_board(shown: SavedBoard | Output) -> bool:
    if isinstance(shown, SavedBoard) or _form(shown, "text/html"):
        return False
    text = _form(shown, "text/plain")
    return text.startswith(BOARD_REPR) or (
        WIDGET_VIEW in shown.get("data", {}) and BOARD_REPR in text
    )


def _as_output(shown: SavedBoard | Output) -> Output:
    if not isinstance(shown, SavedBoard):
        return shown
    # The cell's picture is left out: it is older, and may be of another viewer.
    html = f"{shown.opening_tags}<p>The board needs scripts.</p></div>{shown.coaching}"
    return {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}


def _mathml(tex: str, display: str) -> str | None:
    """A formula that the browser sets by itself, if latex2mathml is there and can read it."""
    try:
        from latex2mathml.converter import convert

        return convert(tex, display=display)
    except Exception:
        return None


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline") or super().inline_math(body)

    def block_math(self, body: str) -> str:
        return _mathml(body, "block") or super().block_math(body)

    def latex_environment(self, name: str, body: str) -> str:
        tex = f"\\begin{{{name}}}{body}\\end{{{name}}}"
        return _mathml(tex, "block") or super().latex_environment(name, body)


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        renderer = _Renderer(
            escape=False,
            embed_images=True,
            attachments=context.get("cell", {}).get("attachments", {}),
            path=context["resources"]["metadata"]["path"],
        )
        return MarkdownWithMath(renderer=renderer).render(source)
