"""`boardwidgets export`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..core.files import write_atomically
from ..scene.picture import to_png
from ..sites.stored import presented
from ..view.export import page
from ..view.export.excerpt import excerpt, read_viewer
from ..view.export.still import still
from ..view.presenter.viewpoint import Viewer
from ..view.protocol import OVERLAYS
from ..view.pyodide.playable import PYODIDE_URL

_PNG_WIDTH = 1920


def _export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("record", type=Path, help="a file from match.save or puzzle.save, or a .ipynb")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help=".html, .svg or .png")
    add("--game", metavar="FILE.py[:CLASS]", help="the file of a game of your own")
    add("--step", type=int, metavar="N", help="the step on show; -1 is the last")
    add("--steps", type=int, nargs=2, metavar=("FIRST", "LAST"), help="send only this stretch")
    add("--viewer", type=_viewer, default=Viewer.AUTO, metavar="SEAT", help="a seat, or 'all'")
    add("--overlay", choices=OVERLAYS, help="which points are drawn on the table")
    add("--playable", action="store_true", help="let the reader take over and play")
    add("--snippet", action="store_true", help="write a piece of HTML for another page")
    add("--pyodide-url", default=PYODIDE_URL, metavar="URL", help="the folder with pyodide.mjs")


def _viewer(text: str) -> int | None:
    try:
        return read_viewer(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _export(options: Namespace) -> None:
    output: Path = options.output
    kind = output.suffix.lower()
    is_page = kind in (".html", ".htm")
    if not is_page and kind not in (".svg", ".png"):
        raise ValueError(f"{output}: the output's name must end in .html, .svg or .png.")
    if not is_page and (options.playable or options.snippet):
        raise ValueError(f"{output}: --playable and --snippet are for .html, not for a picture.")
    if output.exists() and output.samefile(options.record):
        raise ValueError(f"{output}: the output would replace the record.")
    if options.record.suffix.lower() == ".ipynb":
        write_atomically(output, _notebook(options, is_page=is_page))
    else:
        write_atomically(output, _board(options, is_page=is_page))


def _notebook(options: Namespace, *, is_page: bool) -> str:
    given = [options.game, options.step, options.steps, options.overlay]
    is_plain = options.viewer is Viewer.AUTO and not (options.playable or options.snippet)
    if not (is_page and is_plain and all(option is None for option in given)):
        raise ValueError(
            "A notebook's page shows its boards as they were left. Give only -o X.html"
        )
    try:
        from ..sites.notebook_page import HOW_TO_SAVE, notebook_page
    except ModuleNotFoundError as error:
        raise ValueError(f"{error}. Run: pip install nbconvert latex2mathml") from error
    html, cells_without_state = notebook_page(options.record)
    if cells := ", ".join(map(str, cells_without_state)):
        words = f"A board with no saved state is only a picture, in cell {cells}. {HOW_TO_SAVE}"
        print(f"boardwidgets: {words}", file=sys.stderr)
    return html


def _board(options: Namespace, *, is_page: bool) -> str | bytes:
    with presented(options.record, options.game, option="--game") as whole:
        board = excerpt(
            whole,
            step=options.step,
            steps=options.steps,
            viewer=options.viewer,
            overlay=options.overlay,
        )
        if is_page:
            return page.to_html(
                board,
                playable=options.playable,
                snippet=options.snippet,
                pyodide_url=options.pyodide_url,
            )
        is_png = options.output.suffix.lower() == ".png"
        return to_png(still(board), _PNG_WIDTH) if is_png else still(board)
