"""Typed traits that refuse a bad value in our own words."""

from collections.abc import Callable
from typing import Any

import traitlets


class _Refused(traitlets.TraitError, ValueError):
    """A bad value for a trait, as ipywidgets' users and as anyone else would catch it."""


# Colab's traitlets is too old for type arguments, here and in the board's annotations.
class _Checked(traitlets.TraitType):  # type: ignore[type-arg]
    """`check(owner, value)` comes before the type's own test, and gives the value to hold."""

    def __init__(self, check: Callable[[Any, Any], Any], default: Any = 0) -> None:
        super().__init__(default, allow_none=default is None)
        self._check = check

    def validate(self, owner: Any, value: Any) -> Any:
        try:
            value = self._check(owner, value)
        except (IndexError, ValueError) as error:
            raise _Refused(str(error)) from None
        return super().validate(owner, value)  # type: ignore[misc]


class CheckedInt(_Checked, traitlets.Int):  # type: ignore[type-arg]
    pass


class CheckedText(_Checked, traitlets.Unicode):  # type: ignore[type-arg]
    pass
