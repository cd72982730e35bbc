"""Clear errors for a shape that is called wrongly, on the line that calls it."""

from collections.abc import Mapping, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar

T = TypeVar("T", bound=type[Any])

_GROUP_KEYWORDS = ("move", "piece", "line", "title", "scale", "turn", "opacity", "x", "y")
_PLAIN_NUMBERS = frozenset({int, float})


def explained(cls: T) -> T:
    """Make a class of shapes name the cause if its arguments are in the wrong order or unknown."""
    make = cls.__init__
    _, *parameters = signature(make).parameters.values()
    ordered = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    places = [place for place, each in enumerate(ordered) if each.annotation in (float, "float")]
    numbers = slice(places[0], places[-1] + 1) if places else slice(0)
    usage = f"Write {cls.__name__}({', '.join(each.name for each in ordered)}), in that order."

    @wraps(make)
    def checked(self: Any, /, *values: Any, **options: Any) -> None:
        # A board makes thousands of shapes, so a good call takes only this one quick test.
        if not _PLAIN_NUMBERS.issuperset(map(type, values[numbers])):
            for parameter, value in zip(ordered[numbers], values[numbers], strict=False):
                if value is not None and not hasattr(value, "__float__"):
                    wrong = f"{cls.__name__}'s {parameter.name} is a number, not {value!r:.60}."
                    raise TypeError(f"{wrong} {usage}")
        try:
            make(self, *values, **options)
        except TypeError:
            if slip := _slip(type(self).__name__, parameters, values, options, usage):
                raise TypeError(slip) from None
            raise

    cls.__init__ = checked
    return cls


def _slip(
    name: str,
    parameters: list[Parameter],
    values: Sequence[Any],
    options: Mapping[str, Any],
    usage: str,
) -> str | None:
    """What is wrong with a call, unless it fits the parameters."""
    known = [each.name for each in parameters]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for keyword in () if takes_any else (each for each in options if each not in known):
        if keyword in _GROUP_KEYWORDS:
            return (
                f"{name} takes no {keyword}, but a Group does. Wrap it: "
                f"Group({name}(...), {keyword}={options[keyword]!r:.60})."
            )
        hint = " A colour is given as fill." if keyword in ("color", "colour") else ""
        return f"{name} takes no {keyword}.{hint}"
    try:
        Signature(parameters).bind(*values, **options)
    except TypeError as error:
        return f"{name}: {error}. {usage} Give all else by name."
    return None
