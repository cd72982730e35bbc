"""What both games need: changing tuples, keeping answers, and checking what comes from outside."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar

from boardwidgets.core import IllegalMove, RecordError, RuleError, brief, signed, unknown
from boardwidgets.core.chance import LUCK_LIMIT
from boardwidgets.core.schema import read_argument, whole

T = TypeVar("T")
P = ParamSpec("P")

#: Something for each seat: a list, or a dict from only some of the seats.
BySeat = Sequence[T] | Mapping[int, T]


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """The tuple with `item` in place of the one at `index`."""
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """The tuple less the first item that equals this one."""
    rest = list(items)
    rest.remove(item)
    return tuple(rest)


def cached_by(
    key: Callable[..., Hashable], size: int = 512
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache`, but calls share an answer if `key` gives the same for their arguments."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        # The usual size is enough for every seat of a hall full of tables.
        answers_for: Callable[[Hashable], list[T]] = lru_cache(maxsize=size)(lambda _: [])

        @wraps(function)
        def cached(*given: P.args, **named: P.kwargs) -> T:
            if not (answers := answers_for(key(*given, **named))):
                answers.append(function(*given, **named))
            return answers[0]

        return cached

    return decorate


def figure(points: float) -> str:
    """Points with a true minus sign, and no plus."""
    return signed(points).removeprefix("+")


def is_flat(value: object) -> bool:
    """Whether a rule's value is a list that holds no lists."""
    return isinstance(value, tuple) and not any(isinstance(item, tuple) for item in value)


def require(holds: object, fault: str) -> None:
    if not holds:
        raise RuleError(fault)


def check_number(name: str, value: Any, minimum: int = 0, maximum: int = LUCK_LIMIT - 1) -> int:
    """The value, if it is a whole number within the bounds."""
    return read_argument(whole(minimum, maximum), value, name)


def check_known(kind: str, names: Iterable[Any], valid: Collection[Any]) -> None:
    """Refuse a name that is not valid, and offer the nearest that is."""
    for name in names:
        if not isinstance(name, str | int) or name not in valid:
            text = name if isinstance(name, str) else brief(name)
            raise RuleError(unknown(kind, text, map(str, valid)))


def check_once(kind: str, names: Iterable[object]) -> None:
    """Refuse a piece that is in two places."""
    for name, count in Counter(names).items():
        require(count == 1, f"There is only one {kind} {name!r}, but it is here {count} times.")


def by_seat(name: str, given: Any, players: int) -> dict[int, Any]:
    """What was given for each seat, if anything was.

    A short list is refused, since a seat was probably forgotten. A dict names the seats it means.
    """
    if given is None:
        return {}
    if isinstance(given, Mapping):
        return {check_number(f"A seat in {name}", s, 0, players - 1): given[s] for s in given}
    is_list = isinstance(given, Iterable) and not isinstance(given, str | set | frozenset)
    entries = list(islice(given, players + 1)) if is_list else []
    if len(entries) != players:
        raise RuleError(
            f"{name} is a list with an entry for each of the {players} seats, "
            f"or a dict from seats to entries, not {brief(given)}."
        )
    return dict(enumerate(entries))


@contextmanager
def reading_position() -> Iterator[None]:
    """Inside this block, a stored position that breaks a rule raises `RecordError`."""
    try:
        yield
    except (RuleError, IllegalMove) as error:
        raise RecordError(f"The position is damaged. {error}") from error
