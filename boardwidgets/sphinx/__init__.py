"""The Sphinx extension: the `board` directive, and live replays in myst-nb's notebooks."""

from zlib import crc32

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from .. import __version__
from ..view.export.page import shared_script
from ..view.pyodide.playable import PYODIDE_URL
from .directive import BoardDirective, move_doctrees, withhold_files, withhold_source
from .live import GoLive, add_scripts, write_scripts
from .notebooks import adopt_boards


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
        "env_version": crc32((__version__ + shared_script()).encode()),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
