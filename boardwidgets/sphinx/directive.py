"""The `board` directive in Sphinx, and keeping what its author wrote out of the site."""

import os
import re
import shutil
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from ..core.files import write_atomically
from ..sites.directive import OPTIONS, Directive, Embed, embed, fault, remove_unlinked
from .live import boards_in, mark

_LOG = logging.getLogger(__name__)
_USED_FILES = "boardwidgets_files"
# It also finds a directive that failed or is commented out, and a cell that the page leaves out.
_MAKES_BOARDS = re.compile(rb"\bboard ?::|\{board\}|(import|from) boardwidgets", re.IGNORECASE)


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
        self.env.metadata[self.env.docname].setdefault(_USED_FILES, []).append(str(path.resolve()))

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


def withhold_source(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Sphinx publishes each page's source, which may hold a seed or a puzzle's answer."""
    if not (doctree and context.get("sourcename")):
        return
    if boards_in(doctree) or _MAKES_BOARDS.search(Path(app.env.doc2path(name)).read_bytes()):
        # An earlier build may have copied it.
        Path(app.outdir, "_sources", context["sourcename"]).unlink(missing_ok=True)
        context.update(sourcename="", has_source=False)


def move_doctrees(app: Sphinx, _: object) -> None:
    """By default Sphinx keeps the parsed sources in the site. Keep them beside the real ones."""
    site = Path(app.outdir)
    if Path(app.doctreedir) != site / ".doctrees":
        return
    shutil.rmtree(app.doctreedir, ignore_errors=True)
    app.doctreedir = cache = Path(app.srcdir, ".doctrees", site.name)
    # Deleting the site must still give a fresh build.
    if not any(site.glob("*")):
        shutil.rmtree(cache, ignore_errors=True)
    cache.mkdir(parents=True, exist_ok=True)
    write_atomically(cache.parent / ".gitignore", "*\n")


def withhold_files(app: Sphinx, _: object) -> None:
    """A record or a game may lie in a folder that Sphinx copies whole, such as `_static`."""
    site, config = Path(app.outdir), app.config
    used = {Path(file) for page in app.env.metadata.values() for file in page.get(_USED_FILES, ())}
    copies = []
    for folders, target in ((config.html_static_path, "_static"), (config.html_extra_path, "")):
        for folder in (Path(app.confdir, name).resolve() for name in folders):
            inside = [path.relative_to(folder) for path in used if folder in path.parents]
            copies += [site / target / path for path in inside]
    for path in remove_unlinked(site, config.html_baseurl, copies):
        _LOG.info("board: %s is left out, since no page links to it.", path.relative_to(site))
