"""A position that is safe to hand to one seat, as data."""

from .chance import draw_luck, stream
from .features import features_of
from .state import State


def without_secrets(state: State, viewer: int | None, holder: str) -> State:
    """The position with all that the viewer cannot see dealt again. `holder` will be given it."""
    if viewer is not None:
        require_redeal(state, f"{holder} would give them away")
    # Nothing of the match goes into this generator. With the same one for every position,
    # neighbours are alike and pack well.
    rng = stream(0, "export")
    seat = viewer if viewer is not None else state.player or 0
    return state.redeal(seat, rng).replace(luck=draw_luck(rng))


def require_redeal(state: State, harm: str) -> None:
    """Refuse a game that has secrets, and no way to deal them again."""
    features = features_of(state)
    if features.secrets and not features.redeal:
        raise ValueError(
            f"{type(state).__name__} shows the seats different things, but has no redeal method, "
            f"so {harm}. Write redeal(self, seat, rng). If nothing is hidden, set "
            "seen_by_all = True in the class."
        )
