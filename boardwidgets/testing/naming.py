"""Fields that are lawful, or nearly, and yet seldom what their author meant."""

from ..core.copying import mutable_fields
from .random_games import Checkup


def note_mutable_fields(checkup: Checkup) -> None:
    """Note the fields that can be changed in place."""
    names = {name: None for step in checkup.steps() for name in mutable_fields(step.after)}
    names |= dict.fromkeys(mutable_fields(checkup.playouts[0][0].state))
    listed = [name for name in names if name != "game"]
    listed += [f"game.{name}" for name in mutable_fields(checkup.game)]
    if listed:
        checkup.notes.append(
            f"A list, a dict or a set can be changed in place, and there is one in "
            f"{', '.join(listed)}. So a bot of your own gets a copy of each state, which is "
            "slower. Hold tuples and frozensets instead."
        )
