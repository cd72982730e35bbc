"""A position that is safe to hand to one seat, as data."""

from .chance import draw_luck, stream
from .features import features_of
from .state import State


def without_secrets(state: State, viewer: int | None, holder: str) -> State:
    """The position with all that the viewer cannot see dealt again. `holder` will be given it."""
    features = features_of(state)
    if viewer is not None and features.secrets and not features.redeal:
        raise ValueError(
            f"{type(state).__name__} may hide things from seat {viewer}, but has no redeal method, "
            f"so {holder} would give them away. Write redeal(self, seat, rng). If nothing is "
            "hidden, set seen_by_all = True in the class."
        )
    # Nothing of the match goes into this generator. With the same one for every position,
    # neighbours are alike and pack well.
    rng = stream(0, "export")
    seat = viewer if viewer is not None else state.player or 0
    return state.redeal(seat, rng).replace(luck=draw_luck(rng))
