"""The Sphinx extension: the `board` directive, and live replays in myst-nb's notebooks."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any, ClassVar
from zlib import crc32

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from . import __version__
from .board import export
from .board.playable import PYODIDE_URL, pyodide_folder
from .core.files import write_atomically
from .publishing.directive import OPTIONS, Embed, embed, fault, frame_tag, remove_unlinked
from .publishing.notebooks import (
    BOARD_REPR,
    WIDGET_VIEW,
    Models,
    SavedBoard,
    is_advice,
    is_board,
    shown_by,
)

# Turning pictures into boards, for the builders whose pages can run a script.

_LIVE_BUILDERS = ("html", "dirhtml", "singlehtml")
_BOARDS = "boardwidgets"


def mark(node: nodes.Element, boards: list[str], *, playable: bool, height: int | None) -> None:
    """Note the boards, from `export.opening_tags`, for which this node stands in."""
    node[_BOARDS] = {"boards": boards, "playable": playable, "height": height}


class GoLive(SphinxPostTransform):
    """Puts each marked picture inside its board, where it shows to readers without scripts."""

    builders = _LIVE_BUILDERS
    # Before myst-nb picks one of an output's forms.
    default_priority = 3

    def run(self, **_: Any) -> None:
        for picture in list(self.document.findall(nodes.container)):
            if marks := picture.attributes.pop(_BOARDS, None):
                start = frame_tag(marks["height"]) + "</div>".join(marks["boards"])
                before = nodes.raw("", start, format="html", bw_playable=marks["playable"])
                after = nodes.raw("", "</div></div>", format="html")
                at = picture.parent.index(picture)
                picture.parent[at : at + 1] = [before, picture, after]


def boards_in(doctree: nodes.document) -> list[nodes.raw]:
    return [node for node in doctree.findall(nodes.raw) if "bw_playable" in node]


def write_scripts(app: Sphinx) -> None:
    """One copy of each script serves the whole site."""
    if app.builder.name in _LIVE_BUILDERS:
        folder = Path(app.outdir, "_static")
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / export.SHARED_SCRIPT, export.shared_script())
        write_atomically(folder / export.SHARED_ENGINE, export.shared_engine())


def add_scripts(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """A page gets only the scripts that its boards need."""
    playable = [board["bw_playable"] for board in boards_in(doctree)] if doctree else []
    if playable:
        app.add_js_file(export.SHARED_SCRIPT, loading_method="defer")
    if any(playable):
        app.add_js_file(export.SHARED_ENGINE, loading_method="defer")


# The `board` directive in Sphinx, and keeping what its author wrote out of the site.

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
        code, url = "\n".join(self.content), self.config.boardwidgets_pyodide_url
        shown = [nodes.literal_block(code, code, language="python")] * ("code" in self.options)
        try:
            return [*shown, self._node(embed(record, code, self.options, folder, url, self._note))]
        except (Exception, SystemExit) as error:
            # The fault may lie in a file that is not known to be needed.
            self.env.note_reread()
            _LOG.warning("board: %s", fault(error), location=self.get_location(), type="board")
            return []

    def _note(self, path: Path) -> None:
        self.env.note_dependency(str(path))
        self.env.metadata[self.env.docname].setdefault(_USED_FILES, []).append(str(path.resolve()))

    def _node(self, board: Embed) -> nodes.Element:
        """Its picture is written among the build's files."""
        path = Path(self.env.doctreedir, "boardwidgets", board.picture_name)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, board.picture())
        uri = "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()
        image = nodes.image(uri=uri, alt=board.caption, loading="lazy")
        node = nodes.container("", image)
        for part in (image, node):
            self.set_source_info(part)
        mark(node, [board.opening_tags], playable=board.needs_engine, height=board.height)
        return node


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


# Live boards in myst-nb's notebooks, made from their exports or the state of their widgets.


def adopt_boards(app: Sphinx, doctree: nodes.document) -> None:
    """Take the boards from myst-nb, which would load its widget manager from the network."""
    metadata = getattr(app.env, "nb_metadata", {}).get(app.env.docname, {})
    scripts = metadata.get("js_files", {})
    saved = scripts.get("ipywidgets_state")
    models = json.loads(saved[1]["body"])["state"] if saved else {}
    needs_manager = False
    for html in _forms(doctree, "text/html"):
        _adopt_html(html, app.config.boardwidgets_pyodide_url)
    for view in _forms(doctree, WIDGET_VIEW):
        # myst-nb has written the output's JSON between script tags.
        model = str(json.loads(view.astext().partition(">")[2].rpartition("<")[0]).get("model_id"))
        is_other = model in models and not is_board(models[model]["state"])
        if is_other and app.config.boardwidgets_other_widgets:
            needs_manager = True
        else:
            _adopt_widget(view, model, models)
    if saved and needs_manager:
        # The page would otherwise hold every board that the notebook made, shown or not.
        others = {key: model for key, model in models.items() if not is_board(model["state"])}
        body = json.dumps(json.loads(saved[1]["body"]) | {"state": others})
        saved[1]["body"] = body.replace("<", "\\u003c")
    else:
        for name in [name for name in scripts if name.startswith("ipywidgets_")]:
            del scripts[name]


def _forms(node: nodes.Element, mime_type: str) -> list[nodes.Element]:
    """Each output has a container for each of its forms."""
    return [form for form in node.findall(nodes.container) if form.get("mime_type") == mime_type]


def _adopt_html(html: nodes.Element, pyodide_url: str) -> None:
    """An exported board gets the site's script and engine in place of its own."""
    output = html.parent
    if is_advice(html.astext()):
        output.parent.remove(output)
    elif any(text.astext().startswith(BOARD_REPR) for text in _forms(output, "text/plain")):
        values, play = export.read_snippet(html.astext())
        if play:
            del play["engine"]
            play["pyodide"] = pyodide_folder(pyodide_url)
        mark(output, [export.opening_tags(values, play)], playable=bool(play), height=None)
        output.remove(html)


def _adopt_widget(view: nodes.Element, model: str, models: Models) -> None:
    output = view.parent
    if boards := [each for each in shown_by(model, models) if isinstance(each, SavedBoard)]:
        mark(output, [board.opening_tags for board in boards], playable=False, height=None)
    if coaching := "".join(board.coaching for board in boards):
        output.parent.insert(
            output.parent.index(output) + 1, nodes.raw("", coaching, format="html")
        )
    # The output's other forms are left: for a board, its picture.
    output.remove(view)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this for each name in `extensions`."""
    app.add_config_value("boardwidgets_pyodide_url", PYODIDE_URL, "env", str)
    app.add_config_value("boardwidgets_other_widgets", False, "env", bool)
    app.add_directive("board", BoardDirective)
    app.add_post_transform(GoLive)
    app.connect("config-inited", move_doctrees)
    app.connect("builder-inited", write_scripts)
    app.connect("doctree-read", adopt_boards)
    app.connect("html-page-context", add_scripts)
    # It comes before any theme makes a button for the source.
    app.connect("html-page-context", withhold_source, priority=100)
    app.connect("build-finished", withhold_files)
    return {
        "version": __version__,
        # Frames from another version may not suit this one's script.
        "env_version": crc32((__version__ + export.shared_script()).encode()),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
