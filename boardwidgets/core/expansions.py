"""The parts of an expansion: rules with a name, which hold a student's functions.

A file names the parts that it needs, and never holds their code. Whoever opens it lends the parts.
"""

import inspect
import linecache
import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from traceback import walk_tb
from typing import Any

from .data import SCALARS, decode, encode
from .errors import MAX_ERROR_LENGTH, RecordError, RuleError, brief, shortened, show_briefly
from .ledger import listed, spaced

RULE = "expansion"
MAX_NAME, MAX_TEXT, MAX_PARTS = 40, 300, 50
_MAX_NUMBER = 10**9


class PartError(RuleError):
    """A part is not well made, or one of its functions has failed."""


class MissingParts(RecordError):
    """A file needs parts that it was not lent."""


@dataclass(frozen=True, repr=False)
class Part:
    """A kind of part is a frozen dataclass with `repr=False`, and fields for values and functions.

    Functions are equal only to themselves, so a part that is written again is another part.
    """

    name: str
    #: What it does, in its author's words, for the help and the cards.
    text: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        for name, text, limit in (("name", self.name, MAX_NAME), ("text", self.text, MAX_TEXT)):
            if not isinstance(text, str) or len(text) > limit:
                raise RuleError(
                    f"The {name} of a {self._kind} is text of at most {limit} characters, "
                    f"not {brief(text)}."
                )
            object.__setattr__(self, name, " ".join(text.split()))
        if not self.name or not self.name.isprintable():
            raise RuleError(f"A {self._kind} needs a name that can be printed: {self.name!r}.")
        for name, value in vars(self).items():
            if isinstance(value, list | range):
                object.__setattr__(self, name, tuple(value))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    @property
    def _kind(self) -> str:
        return spaced(type(self).__name__).lower()

    def _fault(self, problem: str) -> PartError:
        """`problem` ends a sentence that starts with the part."""
        error = PartError(f"The {self._kind} {self.name!r} {problem}")
        show_briefly(error)
        return error

    def _check_function(self, name: str, *arguments: str) -> None:
        """Refuse a field that is not a function of these arguments."""
        function = getattr(self, name)
        code = function.__code__ if inspect.isfunction(function) else None
        for used in map(function.__globals__.get, code.co_names) if code else ():
            if used is random or isinstance(getattr(used, "__self__", None), random.Random):
                raise self._fault("cannot use random, since a seed must give the same game again.")
        # This is much quicker than a signature, and most functions pass it.
        if code and (code.co_argcount, code.co_kwonlyargcount) == (len(arguments), 0):
            return
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            raise self._fault(
                f"needs a function for {name}, as in `lambda {', '.join(arguments)}: ...`, "
                f"not {_signature(function)}."
            ) from None
        except ValueError:
            pass  # Some of Python's own functions do not tell what they take.

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """What one of its functions gives. An error names the part, and the student's line."""
        try:
            return function(*arguments)
        except PartError:
            raise
        except Exception as error:
            cause = shortened(f"{type(error).__name__}: {error}".rstrip("."), MAX_ERROR_LENGTH)
            raise self._fault(f"failed with {cause}.{_names_in(error)}{_line_of(error)}") from error

    def _number(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The finite number that one of its functions gives. `True` counts as 1."""
        given = self._call(function, *arguments)
        if type(given) is int and -_MAX_NUMBER <= given <= _MAX_NUMBER:
            return given
        value: Any = given.tolist() if type(given).__module__ == "numpy" else given
        if not isinstance(value, int | float) or not abs(value) <= _MAX_NUMBER:
            advice = " Is a `return` missing?" * (value is None)
            raise self._fault(f"must give a number, up to a billion, not {brief(given)}.{advice}")
        return int(value) if value == int(value) else value

    def _whole(self, function: Callable[..., Any], *arguments: Any) -> int:
        """The whole number that one of its functions gives."""
        if not isinstance(value := self._number(function, *arguments), int):
            raise self._fault(f"must give a whole number, not {value}. To divide, write //.")
        return value


def _signature(function: Any) -> str:
    return f"a function of {inspect.signature(function)}" if callable(function) else brief(function)


def _names_in(error: Exception) -> str:
    """What a thing of ours has, if the student asked it for something else."""
    asked = error.obj if isinstance(error, AttributeError) else None
    if not type(asked).__module__.startswith("boardwidgets."):
        return ""
    names = [name for name in dir(asked) if name[0] != "_" and not hasattr(tuple, name)]
    return f" It has {listed(names)}." if names else ""


def _line_of(error: Exception) -> str:
    """The last line of the student's own that ran."""
    # A function that the student wrote is the first to be called that is not ours.
    frames = list(walk_tb(error.__traceback__))
    homes = [frame.f_globals for frame, _ in frames]
    own = next((h for h in homes if not str(h.get("__name__")).startswith("boardwidgets.")), None)
    for frame, line in reversed(frames):
        if frame.f_globals is own:
            source = linecache.getline(frame.f_code.co_filename, line).strip()
            return f"\nLine {line}: {source}" if source else ""
    return ""


def checked_parts(given: Any, kinds: tuple[type[Part], ...]) -> tuple[Part, ...]:
    """A game's `expansion`, if it has only these kinds of part, each with a name of its own."""
    parts = (given,) if isinstance(given, Part) else () if given is None else given
    for part in parts if isinstance(parts, tuple) else [parts]:
        if not isinstance(part, kinds):
            wanted = listed((kind.__name__ for kind in kinds), "or")
            raise RuleError(f"expansion is a list of parts, each a {wanted}, not {brief(part)}.")
    if len(parts) > MAX_PARTS:
        raise RuleError(f"An expansion has at most {MAX_PARTS} parts, not {len(parts)}.")
    names = [part.name.casefold() for part in parts]
    for part in parts:
        if names.count(part.name.casefold()) > 1:
            raise RuleError(f"The expansion has two parts called {part.name!r}. Rename one.")
    return parts


def parts_of(game: object) -> tuple[Part, ...]:
    """The expansion of a game, or nothing if it takes none or is only a class."""
    return getattr(game, RULE, ()) if getattr(game, "_part_kinds", ()) else ()


def names_of(parts: Iterable[Part]) -> str:
    """Such as "Furthest east + Tower", for a label."""
    return " + ".join(part.name for part in parts) or "none"


# In a file.


def to_data(part: Part) -> dict[str, Any]:
    """Its kind, its name and its plain values. Its text may be mended, and so is left out."""
    values = {each.name: getattr(part, each.name) for each in fields(part) if each.init}
    plain = {name: encode(v) for name, v in values.items() if name != "text" and _is_plain(v)}
    return {"part": type(part).__name__, **plain}


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return type(value) in SCALARS


def with_parts(rules: Mapping[str, Any], lent: Iterable[Part]) -> Mapping[str, Any]:
    """Stored rules, with each part that they name taken from those lent, and given its values."""
    stored = rules.get(RULE)
    if not isinstance(stored, list):
        return rules
    if len(stored) > MAX_PARTS or not all(map(_names_a_part, stored)):
        raise RuleError(f"expansion is a list of parts with names, not {brief(stored)}.")
    at_hand = {(type(part).__name__, part.name): part for part in lent}
    needed = {(data["part"], data["name"]): data for data in stored}
    if missing := [
        f"{kind}({brief(name)})" for kind, name in needed if (kind, name) not in at_hand
    ]:
        passed = f" The game that you passed has {listed(at_hand.values())}." if at_hand else ""
        raise MissingParts(
            f"It needs an expansion with {listed(missing)}.{passed} A file holds no code, so pass "
            "a game that was made with expansion=[...], as in game=game."
        )
    return {**rules, RULE: tuple(_with_values(at_hand[key], needed[key]) for key in needed)}


def _names_a_part(data: object) -> bool:
    return isinstance(data, dict) and all(type(data.get(key)) is str for key in ("part", "name"))


def _with_values(part: Part, stored: dict[str, Any]) -> Part:
    """A value that the file lacks stays as it is, as does a rule that it lacks."""
    own = to_data(part)
    changed = {name: value for name, value in stored.items() if value != own.get(name)}
    for name in changed.keys() - own.keys():
        raise part._fault(
            f"had {brief(name)} set to {brief(changed[name])}, and has no such value."
        )
    return (
        replace(part, **{name: decode(v, {}) for name, v in changed.items()}) if changed else part
    )
