"""Turning pictures into boards, for the builders whose pages can run a script."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from ..core.files import write_atomically
from ..sites.directive import frame_tag
from ..view.export import page

_LIVE_BUILDERS = ("html", "dirhtml", "singlehtml")
_BOARDS = "boardwidgets"


def mark(picture: nodes.Element, boards: list[str], *, playable: bool, height: int | None) -> None:
    """Note the boards, from `page.opening_tags`, for which this node stands in."""
    picture[_BOARDS] = {"boards": boards, "playable": playable, "height": height}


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
        write_atomically(folder / page.SHARED_SCRIPT, page.shared_script())
        write_atomically(folder / page.SHARED_ENGINE, page.shared_engine())


def add_scripts(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """A page gets only the scripts that its boards need."""
    playable = [board["bw_playable"] for board in boards_in(doctree)] if doctree else []
    if playable:
        app.add_js_file(page.SHARED_SCRIPT, loading_method="defer")
    if any(playable):
        app.add_js_file(page.SHARED_ENGINE, loading_method="defer")
