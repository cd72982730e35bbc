"""The `board` directive in Sphinx."""

import os
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from ..core.files import write_atomically
from ..sites.directive import OPTIONS, Directive, Embed, embed, fault
from .live import mark

_LOG = logging.getLogger(__name__)


class BoardDirective(SphinxDirective):
    """A board of a record or a saved puzzle, or of the value on the last line of some Python."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[dict[str, Any]] = OPTIONS

    def run(self) -> list[nodes.Node]:
        record = Path(self.env.relfn2path(self.arguments[0])[1]) if self.arguments else None
        folder = Path(self.env.doc2path(self.env.docname)).parent
        directive = Directive(record, "\n".join(self.content), self.options, folder)
        try:
            return [self._node(embed(directive, self.config.boardwidgets_pyodide_url, self._note))]
        except (Exception, SystemExit) as error:
            # The fault may lie in a file that is not known to be needed.
            self.env.note_reread()
            _LOG.warning("board: %s", fault(error), location=self.get_location(), type="board")
            return []

    def _note(self, path: Path) -> None:
        self.env.note_dependency(str(path))

    def _node(self, board: Embed) -> nodes.Element:
        image = nodes.image(uri=self._picture(board), alt=board.caption, loading="lazy")
        node = nodes.container("", image)
        for part in (image, node):
            self.set_source_info(part)
        height = self.options.get("height")
        mark(node, [board.opening_tags], playable=board.needs_engine, height=height)
        return node

    def _picture(self, board: Embed) -> str:
        """Write the picture among the build's files, and give its path as Sphinx wants it."""
        path = Path(self.env.doctreedir, "boardwidgets", board.picture_name)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, board.picture())
        return "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()
