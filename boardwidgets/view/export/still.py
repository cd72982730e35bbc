"""The position that a board shows, as a picture."""

from boardwidgets.scene import Panel, Scene, Text
from boardwidgets.scene.picture import to_svg

from ..presenter.presenter import Presenter

_COVER = Scene(
    Panel("cover", Text(0, 0, "The table is covered.", size=20), box=(-320, -60, 640, 120))
)


def still(board: Presenter, theme: str = "light", *, covered: bool = False) -> str:
    """An SVG document with the board's viewer and overlay, and the scores beneath."""
    match, node = board.place.match, board.place.node
    marks = {"last": board.frames.fresh_lines(node), "all": None, "off": set()}[board.overlay]
    scores = zip(match.names, node.state.scores(), strict=True)
    caption = "  ·  ".join(f"{name}: {score:g}" for name, score in scores)
    scene = _COVER if covered else Scene.of(node.state.draw(board.viewer))
    return to_svg(scene, theme, marks=marks, names=match.names, caption=caption)
