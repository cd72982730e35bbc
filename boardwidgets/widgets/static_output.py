"""A board's output when a page builder runs the notebook: its export, in place of the widget."""

import warnings
from base64 import b64encode

from ..scene.picture import to_png
from ..view.export import page
from ..view.export.excerpt import excerpt
from ..view.export.still import still
from ..view.presenter.presenter import Presenter

_PRINT_WIDTH = 1920
# A slide of reveal.js is 700 px tall in any window, and a swipe on it would turn the page.
_FOR_SLIDES = "<style>:where(.reveal){{--bw-height:570px}}</style><div data-prevent-swipe>{}</div>"


def forms(board: Presenter) -> dict[str, str]:
    """By MIME type: HTML for pages and slides, and a picture for print."""
    shown = excerpt(board)
    png = b64encode(to_png(still(shown), _PRINT_WIDTH)).decode()
    return {"text/html": _FOR_SLIDES.format(_snippet(shown)), "image/png": png}


def _snippet(shown: Presenter) -> str:
    if not shown.place.tree.end.state.is_over:
        try:
            return page.to_html(shown, playable=True, snippet=True)
        except ValueError as error:
            warnings.warn(f"This board cannot be played on the page. {error}", stacklevel=2)
    return page.to_html(shown, snippet=True)
