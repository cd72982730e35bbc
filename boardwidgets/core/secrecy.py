"""A position that is safe to hand to one seat, as data."""

from ..scene import Scene
from ..scene.picture import to_svg
from .chance import draw_luck, stream
from .features import features_of
from .state import State


def without_secrets(state: State, viewer: int | None, holder: str) -> State:
    """The position with all that the viewer cannot see dealt again. `holder` will be given it."""
    if viewer is not None and not features_of(state).secrets and _hides(state, viewer):
        raise ValueError(
            f"{type(state).__name__} hides things from seat {viewer}, but has no redeal method, "
            f"so {holder} would give them away. Write redeal(self, seat, rng)."
        )
    # Nothing of the match goes into this generator. With the same one for every position,
    # neighbours are alike and pack well.
    rng = stream(0, "export")
    seat = viewer if viewer is not None else state.player or 0
    return state.redeal(seat, rng).replace(luck=draw_luck(rng))


def _hides(state: State, viewer: int) -> bool:
    return to_svg(Scene.of(state.draw(viewer))) != to_svg(Scene.of(state.draw(None)))
