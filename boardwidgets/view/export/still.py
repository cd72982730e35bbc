"""The position that a board shows, as a picture."""

from boardwidgets.core import State
from boardwidgets.scene import Panel, Scene, Text
from boardwidgets.scene.guides import RESULT, Subject, Tray
from boardwidgets.scene.picture import SEPARATOR, to_svg

from ..presenter.presenter import Presenter
from ..presenter.words import result

_COVER = Scene(
    Panel("cover", Text(0, 0, "The table is covered.", size=20), box=(-320, -60, 640, 120))
)


def still(board: Presenter, theme: str = "light", *, covered: bool = False) -> str:
    """An SVG document with the board's viewer and overlay, and the scores and result beneath."""
    match, node = board.place.match, board.place.node
    while node.parent and node in board.frames.hidden:
        node = node.parent
    marks = {"last": board.frames.fresh_lines(node), "all": None, "off": set()}[board.overlay]
    scene = _COVER if covered else Scene.of(node.state.draw(board.viewer))
    return to_svg(scene, theme, marks=marks, names=match.names, caption=_caption(node.state, scene))


def _caption(state: State, scene: Scene) -> str:
    """It says "Seat 0" and so on, since the picture fits the names to its lines."""
    seats = [f"Seat {seat}" for seat in range(state.game.players)]
    scores = zip(seats, state.scores(), strict=True)
    caption = SEPARATOR.join(f"{seat}: {score:g}" for seat, score in scores)
    if not state.is_over:
        return caption
    panels = [panel for panel in scene.panels if isinstance(panel, Subject | Tray)]
    why = next((r.notes for panel in panels for r in panel.reasons if r.piece == RESULT), ())
    return f"{caption}\n{' '.join([result(state, seats), *why])}"
