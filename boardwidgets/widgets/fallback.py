"""What a notebook shows where the widget cannot run: a picture, and one line of advice."""

import os
from base64 import b64encode
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython

from ..scene.picture import to_png
from ..view.export.still import still
from ..view.presenter.presenter import Presenter
from . import jupyterlite

ADVICE = "This board is not live. Run its cell again. After %pip install, reload the page first."

_PICTURE_WIDTH = 720
# The line waits, to let the board load. The board's script then hides it, by its class.
_WAITING = (
    "<style>@keyframes bw-wait{from{position:absolute;visibility:hidden}}"
    ".bw-advice{animation:bw-wait 3s step-end}</style>"
)


def picture(board: Presenter) -> dict[str, str]:
    """By MIME type, the best picture that can be made. A live board needs none, so none may be."""
    made = {}
    with suppress(Exception):
        svg = still(board, covered=board.needs_cover)
        made = {"image/svg+xml": svg}
        # An untrusted notebook shows no SVG, but Pyodide can make no PNG.
        made = {"image/png": b64encode(to_png(svg, _PICTURE_WIDTH)).decode()}
    return made


def show_advice(layout: Any) -> None:
    """Put the advice in an output of its own, if a person has this notebook open.

    A host that has widgets, but cannot load this one, shows nothing else of the widget's output.
    """
    # Jupyter's server names the notebook to its kernel. A tool that only runs notebooks does not.
    if layout.comm and ("JPY_SESSION_NAME" in os.environ or jupyterlite.is_host()):
        # A board's script is not told its own id, but can read its layout's.
        html = f'{_WAITING}<div class="bw-advice bw-advice-{layout.model_id}">{ADVICE}</div>'
        publish({"text/html": html, "text/plain": ""}, {})


def publish(data: dict[str, Any], metadata: dict[str, Any]) -> None:
    """Add an output to the cell that is running, if there is one."""
    if shell := get_ipython():
        shell.display_pub.publish(data, metadata)
