"""Fields that are lawful, or nearly, and yet seldom what their author meant."""

from ..core.copying import mutable_fields
from .random_games import Sample


def note_mutable_fields(sample: Sample) -> None:
    """Note the fields that can be changed in place."""
    names = {name: None for step in sample.steps() for name in mutable_fields(step.after)}
    names |= dict.fromkeys(mutable_fields(sample.playouts[0][0].state))
    listed = [name for name in names if name != "game"]
    listed += [f"game.{name}" for name in mutable_fields(sample.game)]
    if listed:
        sample.notes.append(
            f"A list, a dict or a set can be changed in place, and there is one in "
            f"{', '.join(listed)}. So a bot of your own gets a copy of each state, which is "
            "slower. Hold tuples and frozensets instead."
        )
