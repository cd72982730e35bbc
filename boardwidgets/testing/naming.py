"""Fields that are lawful, or nearly, and yet seldom what their author meant."""

from ..core import Chance, brief
from ..core.copying import mutable_fields
from ..core.taken_names import explanation, taken_names
from .random_games import Sample
from .report import Fault

# A check calls these, so a field that hides one would fail with a puzzling error.
_CALLED = (
    *("play", "find_move", "why_not", "winners", "ledger", "redeal", "describe", "estimate"),
    *("rate_moves", "draw", "controls", "to_svg", "to_data"),
)


def methods_are_not_hidden(sample: Sample) -> None:
    """No field has the name of a method."""
    state = sample.game.start(sample.seed)
    for name in taken_names(type(state)):
        if name in _CALLED and not callable(getattr(state, name)):
            raise Fault(explanation(type(state), name), "rename the field.")


def turns_are_counted_once(sample: Sample) -> None:
    """If `apply` sets a `turn` of its own, the engine does not count over it."""
    cls = type(sample.playouts[0][0].state)
    if cls.counts_turns or "turn" not in taken_names(cls):
        return
    steps = [step for step in sample.steps() if not step.after.is_over]
    meant = [step.state.apply(step.move, Chance(step.state.luck)).turn for step in steps]
    if all(turn <= step.state.turn for step, turn in zip(steps, meant, strict=True)):
        sample.notes.append(explanation(cls, "turn"))
        return
    for step, turn in zip(steps, meant, strict=True):
        if turn != step.after.turn:
            raise Fault(
                f"apply gives turn={brief(turn)}, which then becomes {step.after.turn} "
                f"({step.where}). {explanation(cls, 'turn')}",
                "rename the field.",
            )


def note_doubtful_fields(sample: Sample) -> None:
    """Note the other names that are taken, and the fields that can be changed in place."""
    cls = type(sample.playouts[0][0].state)
    taken = (name for name in taken_names(cls) if name not in ("player", "turn"))
    sample.notes += [explanation(cls, name) for name in taken]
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
