"""`boardwidgets examples`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..course import copy_course


def _examples_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it is not there")
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")


def _examples(options: Namespace) -> None:
    for path, copied in copy_course(options.folder, solutions=options.solutions):
        # A Windows console may have no letters for the folder's name.
        name = path.relative_to(options.folder)
        print(f"Copied {name}" if copied else f"Skipped {name}, which is already there")
