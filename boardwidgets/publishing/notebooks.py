"""A saved notebook as one page that needs no kernel and no network. Nothing in it is run."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from ..board import export
from ..core import brief
from ..core.files import naming, read_json

# The boards that a notebook was saved with, in its outputs or in its widget state.

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
#: How the plain text of a board's output starts.
BOARD_REPR = "<Board of "

#: By id. Each has its traits under "state".
Models = Mapping[str, Any]
Output = dict[str, Any]

# JupyterLab may leave out a value that is its default.
_DEFAULTS = {"step": 0, "_line": 0, "overlay": "last"}


class SavedBoard(NamedTuple):
    """A replay. It holds only what Python had sent to the board's viewer."""

    #: From `export.opening_tags`.
    opening_tags: str
    #: What the coach of a puzzle or a review last said, as HTML. A replay has no coach.
    coaching: str


def is_board(state: Mapping[str, Any]) -> bool:
    return all(state.get(name) for name in ("_frames", "_recent", "_outline"))


def is_advice(html: str) -> bool:
    """Whether an output is the line which says that the board after it is not live."""
    return 'class="bw-advice' in html


def _saved_models(widgets: Mapping[str, Any], outputs: Iterable[Output]) -> Models:
    """The widgets in a notebook's metadata, with the boards that js/src/notebook.ts has saved."""
    state = widgets.get(_WIDGET_STATE, {})
    # Colab leaves out the level that is called "state".
    models = {**state, **state.get("state", {})}
    by_layout = {
        model["state"].get("layout"): key
        for key, model in models.items()
        if isinstance(model, Mapping) and "state" in model
    }
    for saved in filter(None, map(_saved_board, outputs)):
        # The metadata may be older than the output, or have lost the board and the box around it.
        key = by_layout.get(saved["layout"], f"board of {saved['layout']}")
        models[key] = {"state": json.loads(saved["values"])}
        if saved["layout"] not in by_layout:
            box = models.setdefault(saved["shown_in"], {"state": {}})["state"]
            if key not in box.setdefault("children", []):
                box["children"].append(key)
    return models


def _saved_board(output: Output) -> Any:
    return output.get("metadata", {}).get("boardwidgets")


def shown_by(
    model: str, models: Models, around: tuple[str, ...] = ()
) -> Iterator[SavedBoard | Output]:
    """The board that a widget is, or the boards and outputs that it holds."""
    state = {} if model in around else models.get(model, {}).get("state", {})
    if is_board(state):
        # The cover is for passing the screen on, which the reader of a replay does not do.
        values = {**_DEFAULTS, **state, "_outline": {**state["_outline"], "cover": False}}
        yield SavedBoard(export.opening_tags(values), _coaching(state))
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


# The notebook as a page.

MAX_BYTES = 200_000_000

HOW_TO_SAVE = (
    "In JupyterLab, run the cells of those boards again, and save the notebook while they are "
    "live. For a board in an Output widget, first turn on "
    "Settings > Save Widget State Automatically."
)
# nbconvert's page, less the scripts that it loads from the network. It has room on a phone, and
# takes the reader's light or dark theme.
_TEMPLATE = """\
{% extends "index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}
<style>
@media (max-width: 760px) { body { --jp-notebook-padding: 0px } }
@media screen and (prefers-color-scheme: dark) {
  {% include "static/theme-dark.css" %}
  :root { color-scheme: dark }
  .jp-needs-light-background, .jp-RenderedMarkdown img { background: white }
}
.jp-needs-dark-background { background: black }
</style>
{% endblock %}
{% block body_header %}
<body class="jp-Notebook" data-theme="auto"><main class="bw-hand-in">
{% endblock %}
{% block body_footer %}<script>{{ resources.boards_script }}</script>{{ super() }}{% endblock %}
"""


def notebook_page(path: Path) -> tuple[str, list[int]]:
    """The page, and the cells, counted from 1, with a board that was saved as a picture alone."""
    notebook = _read(path)
    # The state also holds boards that no cell shows, so it must not reach the page.
    widgets = notebook.metadata.pop("widgets", None) or {}
    replays, without_state = 0, []
    try:
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
        models = _saved_models(widgets, outputs)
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
        "boards_script": export.shared_script() if replays else "",
    }
    exporter = _Exporter(raw_template=_TEMPLATE)  # type: ignore[no-untyped-call]
    # It would warn of each plot that has no alternative text.
    exporter.log.setLevel("ERROR")
    return exporter.from_notebook_node(notebook, resources)[0], without_state


def _read(path: Path) -> Any:
    with naming(path):
        data = read_json(path, MAX_BYTES)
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
    for output in filterfalse(_saved_board, outputs):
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
    if isinstance(shown, SavedBoard):
        # The cell's picture is left out: it is older, and may be of another viewer.
        html = f"{shown.opening_tags}<p>The board needs scripts.</p></div>{shown.coaching}"
    elif _form(shown, "text/latex") and not _form(shown, "text/html"):
        html = _FORMULA.sub(_set_formula, _form(shown, "text/latex"))
    else:
        return shown
    return {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}


# In the output of `Math`, `Latex` or SymPy: a formula, or a sign in the text round it.
_FORMULA = re.compile(
    r"\$\$(?P<block>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]|(?P<whole>\\begin(\{.+?\}).*?\\end\4)"
    r"|(?<!\\)\$(?P<inline>.+?)(?<!\\)\$|\\\((?P<round>.+?)\\\)|(?P<sign>[<&]|\\\$)",
    re.DOTALL,
)


def _set_formula(found: re.Match[str]) -> str:
    kind = str(found.lastgroup)
    display = "inline" if kind in ("inline", "round") else "block"
    if kind == "sign":
        return escape(found[0][-1])
    return _mathml(found[kind], display) or escape(found[0])


def _mathml(tex: str, display: str) -> str | None:
    """A formula that the browser sets by itself, if latex2mathml is there and can read it."""
    try:
        from latex2mathml.converter import convert

        # It knows this layout only under its other name.
        return convert(tex.replace("{aligned}", "{align*}"), display=display)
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
