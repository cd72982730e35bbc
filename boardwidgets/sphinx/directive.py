"""The `board` directive."""

import ast
import linecache
import os
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from hashlib import sha256
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

import boardwidgets

from ..core import brief
from ..core.files import write_atomically
from ..core.formats import PUZZLE, kind_of_file
from ..matches import load
from ..puzzles import Puzzle, load_puzzle
from ..scene.picture import to_png
from ..view.export import page
from ..view.export.excerpt import excerpt, read_viewer
from ..view.export.practice import practice_values
from ..view.export.still import still
from ..view.presenter.presenter import Presenter
from ..view.presenter.puzzles import present_puzzle
from ..view.pyodide.kit import play_kit
from ..view.session.opening import open_session
from ..widgets.board import Board, presenter_of
from .live import mark

_LOG = logging.getLogger(__name__)
_CODE = "<board directive>"
_PICTURE_WIDTH = 1440


def _steps(text: str | None) -> tuple[int, int]:
    found = re.fullmatch(r"\(?(-?\d+)(?: *[,:] *| +)(-?\d+)\)?", (text or "").strip())
    if not found:
        raise ValueError(f"steps is a first and a last step, such as 10 20, not {brief(text)}")
    return int(found[1]), int(found[2])


class BoardDirective(SphinxDirective):
    """A board of a record or a saved puzzle, or of the value on the last line of some Python."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[dict[str, Any]] = {
        "step": int,
        "steps": _steps,
        "viewer": read_viewer,
        "overlay": directives.unchanged_required,
        "playable": directives.flag,
        "height": directives.positive_int,
    }

    def run(self) -> list[nodes.Node]:
        try:
            if bool(self.arguments) == bool(self.content):
                raise ValueError("Give either a record's path or some Python.")
            if self.arguments:
                path = self._record()
                return [self._node((load_puzzle if kind_of_file(path) is PUZZLE else load)(path))]
            with self._evaluated() as source:
                return [self._node(source)]
        except (Exception, SystemExit) as error:
            # The fault may lie in a file that is not known to be needed.
            self.env.note_reread()
            _LOG.warning("board: %s", _fault(error), location=self.get_location(), type="board")
            return []

    def _record(self) -> str:
        path = self.env.relfn2path(self.arguments[0])[1]
        self.env.note_dependency(path)
        return path

    @contextmanager
    def _evaluated(self) -> Iterator[Any]:
        """Run the content in the page's folder. Its source stays at hand for a playable game."""
        text = "\n".join(self.content)
        code = ast.parse(text, _CODE)
        last = code.body.pop() if code.body else None
        if not isinstance(last, ast.Expr):
            raise ValueError("The last line must be what to show, such as a match or a board.")
        folder = Path(self.env.doc2path(self.env.docname)).parent
        self._note_files(ast.parse(text), folder)
        module = ModuleType("boardwidgets_directive")
        vars(module).update(bw=boardwidgets, __file__=_CODE)
        sys.modules[module.__name__] = module
        linecache.cache[_CODE] = len(text), None, text.splitlines(keepends=True), _CODE
        try:
            with chdir(folder):
                exec(compile(code, _CODE, "exec"), vars(module))
                value = eval(compile(ast.Expression(last.value), _CODE, "eval"), vars(module))
            yield value
        finally:
            del sys.modules[module.__name__]
            linecache.cache.pop(_CODE, None)

    def _note_files(self, code: ast.AST, folder: Path) -> None:
        """Build the page again when a file that the code names has changed."""
        for node in ast.walk(code):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                path = folder / node.value
                # Unlike Path.is_file, this takes any text without raising.
                if os.path.isfile(path):  # noqa: PTH113
                    self.env.note_dependency(str(path))

    def _node(self, source: Any) -> nodes.Element:
        chosen = dict(self.options)
        playable = chosen.pop("playable", False) is None
        height = chosen.pop("height", None)
        board = excerpt(_presenter(source), **chosen)
        values = practice_values(board)
        playable = playable and "practice" not in values
        kit = play_kit(board, self.config.boardwidgets_pyodide_url) if playable else None
        image = nodes.image(uri=self._picture(board), alt=page.caption(board), loading="lazy")
        node = nodes.container("", image)
        for part in (image, node):
            self.set_source_info(part)
        mark(node, [page.opening_tags(values, kit)], playable=playable, height=height)
        return node

    def _picture(self, board: Presenter) -> str:
        """Write the picture among the build's files, and give its path as Sphinx wants it."""
        svg = still(board)
        name = sha256(svg.encode(errors="replace")).hexdigest()[:16]
        path = Path(self.env.doctreedir, "boardwidgets", f"board-{name}.png")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, to_png(svg, _PICTURE_WIDTH))
        return "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()


def _presenter(source: Any) -> Presenter:
    if isinstance(source, Board):
        source.close()
        return presenter_of(source)
    if isinstance(source, Puzzle):
        return present_puzzle(source)
    return Presenter(
        open_session(source.sandbox() if isinstance(source, boardwidgets.Castle) else source)
    )


def _fault(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"SyntaxError in line {error.lineno} of the Python: {error.msg}"
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == _CODE]
    if lines:
        return f"{type(error).__name__} in line {lines[-1]} of the Python: {error}"
    return f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
