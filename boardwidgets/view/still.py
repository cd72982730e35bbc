"""The position that a board shows, as a picture."""

from ..scene import Scene
from ..scene.picture import to_svg
from .controller import Controller
from .reel import new_lines


def still(controller: Controller, theme: str = "light") -> str:
    """An SVG document with the board's viewer and overlay, and the scores beneath."""
    explorer = controller.explorer
    match, state = explorer.match, explorer.state
    marks = None if controller.overlay == "all" else set[str]()
    if controller.overlay == "last":
        marks = new_lines(match, explorer.step, explorer.first)
    scores = zip(match.names, state.scores(), strict=True)
    caption = "  ·  ".join(f"{name}: {score:g}" for name, score in scores)
    scene = Scene.of(state.draw(controller.viewer))
    return to_svg(scene, theme, marks=marks, names=match.names, caption=caption)
