"""The `boardwidgets` command. A subcommand is a function that adds its parser and sets `run`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from . import __version__
from .core import PlayError
from .core.files import write_atomically
from .course import copy_course
from .matches import load
from .scene.picture import to_png
from .view.export import page
from .view.export.excerpt import excerpt, read_viewer
from .view.export.still import still
from .view.presenter.presenter import Presenter
from .view.presenter.viewpoint import Viewer
from .view.protocol import OVERLAYS
from .view.pyodide.kit import PYODIDE_URL
from .view.session.opening import open_session

__all__ = ["main"]

_AddParser = Callable[..., ArgumentParser]
_PNG_WIDTH = 1920


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {_one_line(message)} (see --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = _Parser(prog="boardwidgets", description="Board games for teaching game design.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_examples(commands.add_parser)
    _add_export(commands.add_parser)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except (ValueError, IndexError, PlayError) as error:
        return _fail(str(error))
    return 0


def _fail(message: str) -> int:
    print(f"boardwidgets: {_one_line(message)}", file=sys.stderr)
    return 1


def _one_line(message: str) -> str:
    return " ".join(message.splitlines())


def _add_examples(add_parser: _AddParser) -> None:
    summary = "copy the course's notebooks into a folder, keeping any that are there"
    parser = add_parser("examples", help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(run=_examples)
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it is not there")
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")


def _examples(options: Namespace) -> None:
    for path, copied in copy_course(options.folder, solutions=options.solutions):
        # A Windows console may have no letters for the folder's name.
        name = path.relative_to(options.folder)
        print(f"Copied {name}" if copied else f"Skipped {name}, which is already there")


def _add_export(add_parser: _AddParser) -> None:
    summary = "write a record as a page or a picture"
    parser = add_parser("export", help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(run=_export)
    add = parser.add_argument
    add("record", type=Path, help="a file from match.save")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help=".html, .svg or .png")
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
    board = excerpt(
        Presenter(open_session(load(options.record))),
        step=options.step,
        steps=options.steps,
        viewer=options.viewer,
        overlay=options.overlay,
    )
    content: str | bytes
    if is_page:
        content = page.to_html(
            board,
            playable=options.playable,
            snippet=options.snippet,
            pyodide_url=options.pyodide_url,
        )
    else:
        content = to_png(still(board), _PNG_WIDTH) if kind == ".png" else still(board)
    write_atomically(output, content)
