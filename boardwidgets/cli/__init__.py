"""The `boardwidgets` command."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..core import PlayError
from .examples import _examples, _examples_arguments
from .export import _export, _export_arguments
from .host import _host, _host_arguments

_SUMMARIES = {
    "examples": "copy the course's notebooks and games into a folder, keeping any that are there",
    "export": "write a record, a puzzle or a saved notebook as a page or a picture",
    "host": "open tables at which people play on their own phones",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {_one_line(message)} (see --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = _Parser(prog="boardwidgets", description="Board games for teaching game design.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, add_arguments, run in (
        ("examples", _examples_arguments, _examples),
        ("export", _export_arguments, _export),
        ("host", _host_arguments, _host),
    ):
        summary = _SUMMARIES[name]
        own_parser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        own_parser.set_defaults(run=run)
        add_arguments(own_parser)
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
