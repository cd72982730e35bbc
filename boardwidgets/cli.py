"""The `boardwidgets` command."""

import gc
import json
import os
import sys
import time
import traceback
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from . import __version__
from .board import export
from .board.export import excerpt, read_viewer, still
from .board.playable import PYODIDE_URL
from .board.protocol import OVERLAYS
from .board.viewpoint import Viewer
from .core import PlayError, unknown
from .core.files import write_atomically
from .core.loading import game_from_file
from .games import built_in_games
from .publishing.directive import fault, presented
from .scene.picture import to_png

if TYPE_CHECKING:
    from .classroom.hall.hosting import Hall


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {_one_line(message)} (see --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = _Parser(prog="boardwidgets", description="Board games for teaching game design.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        own_parser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        own_parser.set_defaults(run=run)
        return own_parser

    summary = "copy the course's notebooks and games into a folder, keeping any that are there"
    _examples_arguments(command("examples", _examples, summary))
    summary = "write a record, a puzzle or a saved notebook as a page or a picture"
    _export_arguments(command("export", _export, summary))
    _host_arguments(command("host", _host, "open tables at which people play on their own phones"))
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except (OSError, ValueError, IndexError, PlayError) as error:
        print(f"boardwidgets: {_one_line(fault(error))}", file=sys.stderr)
        return 1
    return 0


def _one_line(message: str) -> str:
    return " ".join(message.splitlines())


# `boardwidgets examples`.

_LESSONS = ("*.ipynb", "*.py", "*.csv", "games/*.py", "games/*.csv")
_SOLUTIONS = ("solutions/*.ipynb",)


def _examples_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it is not there")
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")


def _examples(options: Namespace) -> None:
    course = _course()
    for pattern in _LESSONS + _SOLUTIONS * options.solutions:
        for source in sorted(course.glob(pattern)):
            # A Windows console may have no letters for the folder's own name.
            name = source.relative_to(course)
            target = options.folder / name
            if os.path.lexists(target):
                print(f"Skipped {name}, which is already there")
                continue
            if target.parent.is_file():
                raise NotADirectoryError(f"{target.parent}: this is a file, not a folder.")
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, source.read_bytes())
            print(f"Copied {name}")


def _course() -> Path:
    """A wheel holds the course inside the package, and a checkout holds it alongside."""
    package = Path(__file__).parent
    for folder in (package / "examples", package.parent / "examples"):
        if (folder / "01-tour.ipynb").is_file():
            return folder
    raise FileNotFoundError("The lessons are missing from this copy of boardwidgets. Reinstall it.")


# `boardwidgets export`.

_PNG_WIDTH = 1920
# A board's page and a notebook's both hold this.
_OUR_PAGE = b'<main class="bw-'


def _export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("record", type=Path, help="a file from match.save or puzzle.save, or a .ipynb")
    formats = ".html, .svg or .png; by default, the input's name with .html"
    add("-o", "--output", type=Path, metavar="FILE", help=formats)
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
    output: Path = options.output or options.record.with_suffix(".html")
    kind = output.suffix.lower()
    is_page = kind in (".html", ".htm")
    if not is_page and kind not in (".svg", ".png"):
        raise ValueError(f"{output}: the output's name must end in .html, .svg or .png.")
    if not is_page and (options.playable or options.snippet):
        raise ValueError(f"{output}: --playable and --snippet are for .html, not for a picture.")
    if output.exists() and output.samefile(options.record):
        raise ValueError(f"{output}: the output would replace the record.")
    if not options.output and output.exists() and _OUR_PAGE not in output.read_bytes():
        raise ValueError(f"{output} is there, and is no export. Name the output with -o.")
    make = _notebook if options.record.suffix.lower() == ".ipynb" else _board
    write_atomically(output, make(options, is_page=is_page))
    if not options.output:
        # Unlike the standard output, this stream can write any name on any console.
        print(f"Wrote {output}", file=sys.stderr)


def _notebook(options: Namespace, *, is_page: bool) -> str:
    given = [options.game, options.step, options.steps, options.overlay]
    is_plain = options.viewer is Viewer.AUTO and not (options.playable or options.snippet)
    if not (is_page and is_plain and all(option is None for option in given)):
        raise ValueError(
            "A notebook's page shows its boards as they were left. Give only -o X.html"
        )
    try:
        from .publishing.notebooks import HOW_TO_SAVE, notebook_page
    except ModuleNotFoundError as error:
        raise ValueError(f"{error}. Run: pip install nbconvert latex2mathml") from error
    html, cells_without_state = notebook_page(options.record)
    if cells := ", ".join(map(str, cells_without_state)):
        words = f"A board with no saved state is only a picture, in cell {cells}. {HOW_TO_SAVE}"
        print(f"boardwidgets: {words}", file=sys.stderr)
    return html


def _board(options: Namespace, *, is_page: bool) -> str | bytes:
    with presented(options.record, options.game, option="--game") as whole:
        chosen = {name: getattr(options, name) for name in ("step", "steps", "viewer", "overlay")}
        board = excerpt(whole, **chosen)
        if is_page:
            form = {name: getattr(options, name) for name in ("playable", "snippet", "pyodide_url")}
            return export.to_html(board, **form)
        is_png = options.output.suffix.lower() == ".png"
        return to_png(still(board), _PNG_WIDTH) if is_png else still(board)


# `boardwidgets host`.

# After each read or write, a thread waits this long for every bot that is computing.
_SWITCH_SECONDS = 0.001
# A full collection of garbage stops every table for up to half a second. Python's default, 10,
# would start one every few seconds in a full hall.
_PARTIAL_COLLECTIONS_FOR_A_FULL_ONE = 500
# A Mac's terminal allows 256, and each connection is one.
_OPEN_FILES = 4096


def _host_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help="Castles, Wolves, or FILE.py[:CLASS]")
    rules: dict[str, Any] = {"type": _rule, "nargs": "+", "metavar": "NAME=VALUE"}
    add("--rules", default=[], action="extend", help="such as players=3", **rules)
    add("--variant", default=[], action="append", help="rules to compare with those", **rules)
    add("--seats", nargs="+", default=["human"], metavar="SEAT", help="'human' or a bot, for each")
    add("--tables", type=int, metavar="N", help="by default, one for each variant")
    add("--records", type=Path, metavar="DIR", help="by default, a folder in playtests/")
    add("--address", default="127.0.0.1", help="0.0.0.0 opens the tables to the network")
    add("--port", type=int, help="by default the same as before, or else a free one")
    add("--seed", type=int, help="by default a secret one")


def _rule(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"A rule is given as NAME=VALUE, not {text!r}.")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return name, value


def _host(options: Namespace) -> None:
    from .classroom.hall.hosting import host

    known = {name.lower(): cls for name, cls in built_in_games().items()}
    ours = known.get(options.game.lower())
    if not ours and ".py" not in options.game:
        raise ValueError(f"{unknown('game', options.game, known)} Give your own as FILE.py.")
    with nullcontext(ours) if ours else game_from_file(options.game) as found:
        cls = found if isinstance(found, type) else type(found)
        make = cls if isinstance(found, type) else partial(replace, found)
        seats = options.seats if len(options.seats) > 1 else options.seats[0]
        rules = dict(options.rules)
        if len(options.seats) > 1:
            rules.setdefault("players", len(seats))
        variants = {cls.__name__: make(**rules)} | {
            ", ".join(f"{name}={value}" for name, value in own): make(**rules | dict(own))
            for own in options.variant
        }
        where = {name: getattr(options, name) for name in ("records", "address", "port", "seed")}
        try:
            hall = host(variants, seats, options.tables, **where)
        except ModuleNotFoundError as error:
            raise ValueError(str(error)) from None
        with hall, suppress(KeyboardInterrupt):
            _serve(hall)


def _serve(hall: "Hall") -> None:
    _tune_process()
    print(f"For the class: {hall.join_link}")
    print(f"For you alone, so not on the projector: {hall.teacher_link}")
    print(f"Each move is saved in {hall.records}. Press Ctrl+C to close the hall.", flush=True)
    told: dict[int, str] = {}
    while True:
        errors = hall.errors
        for table, error in errors.items():
            if told.get(table) != repr(error):
                print(f"Table {table} has stopped.", file=sys.stderr)
                traceback.print_exception(error)
        told = {table: repr(error) for table, error in errors.items()}
        time.sleep(1)


def _tune_process() -> None:
    """Keep moves quick. A hall in a notebook cannot do this, since that Python is the user's."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*gc.get_threshold()[:2], _PARTIAL_COLLECTIONS_FOR_A_FULL_ONE)
    with suppress(ImportError, OSError, ValueError):
        import resource

        allowed, maximum = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < _OPEN_FILES:
            wanted = _OPEN_FILES if maximum < 0 else min(_OPEN_FILES, maximum)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, maximum))
