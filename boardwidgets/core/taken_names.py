"""A field of a user's state that has a name which the contract already uses.

Many such games work in part, or in full, and they must go on working. So a name is refused only
where no game can be played with it. Otherwise it is explained when something fails.
"""

import dataclasses
import inspect
import sys
import warnings
from typing import Any

#: The fields of every state, with what they are for and what to write instead.
_FIELDS = {
    "player": "It is the seat to decide. Leave it out of your class, and set it with player=.",
    "turn": "It counts the turns, and rises when player changes. For whose turn it is, use "
    "player. For a count of your own, use another name, such as round.",
    "luck": "It holds the chance still to come, and is overwritten. Use another name.",
}
_NEEDED_TO_PLAY = ("legal_moves", "apply", "scores", "advance", "replace")


def check_field_names(cls: type[Any], base: type) -> None:
    """Look at a new class of state, before `dataclass` does."""
    if "__dataclass_fields__" in vars(cls):
        return  # This is the second class that slots=True makes.
    declared = _positional_fields(cls)
    for place, name in enumerate(declared):
        if name not in _FIELDS and not _is_method(base, name):
            continue
        if name in _NEEDED_TO_PLAY and "Callable" not in str(_annotations(cls)[name]):
            raise TypeError(explanation(cls, name))
        # A field that is declared again keeps its early place, and inherits a default.
        later = declared if name in _FIELDS else declared[place:]
        if required := [other for other in later if not hasattr(cls, other)]:
            _refuse_unless_keywords(cls, name, required[0])
        elif name not in _FIELDS:
            warnings.warn(explanation(cls, name), stacklevel=3)


def taken_names(cls: type[Any]) -> list[str]:
    """The fields that a class of state declares, though `State` already uses their names."""
    base = next(each for each in reversed(cls.__mro__) if "counts_turns" in vars(each))
    inherited = dataclasses.fields(base)
    return [
        field.name
        for field in dataclasses.fields(cls)
        if field.name != "game" and hasattr(base, field.name) and field not in inherited
    ]


def explanation(cls: type, name: str) -> str:
    """Why the name is taken, and what to do."""
    start = f"{cls.__name__} has a field called {name}, but every state already has"
    if name in _FIELDS:
        return f"{start} that field. {_FIELDS[name]}"
    example = "points" if name == "scores" else f"my_{name}"
    return f"{start} a method of that name, which the field hides. Call it {example}, or the like."


def _is_method(base: type, name: str) -> bool:
    return not name.startswith("_") and inspect.isfunction(getattr(base, name, None))


def _refuse_unless_keywords(cls: type[Any], name: str, required: str) -> None:
    """`dataclass` would fail with a puzzling error, unless it is given kw_only=True.

    We cannot see that yet. So let it succeed, and decide when a state is made.
    """
    if isinstance(default := getattr(cls, name), dataclasses.Field):
        return
    setattr(cls, name, dataclasses.field(default=default, kw_only=True))

    def new(made: type[Any], /, *_: Any, **__: Any) -> Any:
        field = made.__dataclass_fields__.get(required)
        if field and not field.kw_only:
            raise TypeError(explanation(cls, name))
        return object.__new__(made)

    cls.__new__ = staticmethod(new)


def _positional_fields(cls: type) -> list[str]:
    names = []
    for name, hint in _annotations(cls).items():
        if "KW_ONLY" in str(hint):
            break
        if "ClassVar" not in str(hint) and name != "game":
            names.append(name)
    return names


def _annotations(cls: type) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        # An annotation may name a class that is defined later.
        return get_annotations(cls, format=Format.FORWARDREF)
    return inspect.get_annotations(cls)
