"""How a position of any game becomes *facts*: numbers with names, such as "my hand: Gold"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from itertools import combinations
from math import fsum
from typing import Any

from ..core.data import fields_of, frozen

#: Numbers by name. A name that is missing stands for 0.
Numbers = dict[str, float]
Observation = Mapping[str, Any]

_SEQUENCES, _SETS = (tuple, list), (set, frozenset)
# A longer text is a sentence for people, such as a card's rules.
_MAX_WORD = 24
# In a row of numbers, a larger one is an amount, and not the code for what stands on a cell.
_MAX_CODE = 4
# A larger number is a seed or a set of bits.
_MAX_AMOUNT = 10**9
# So many of a seat's own numbers are compared with each other.
_MAX_COMPARED = 5
# A number with more values than this is an amount, and not the name of something.
_MAX_NAMES = 16


class Fields:
    """Reads the observations of one game. It learns their shape from some examples."""

    def __init__(self, examples: Sequence[Observation], players: int) -> None:
        self.players = players
        #: The fields that have an item for each seat, and the others whose length is fixed.
        self._by_seat: set[str] = set()
        self._by_place: set[str] = set()
        for name in {name for example in examples for name in example}:
            self._survey(name, [example[name] for example in examples if name in example], players)

    def _survey(self, path: str, values: list[Any], players: int | None) -> None:
        if records := [record for value in values if (record := fields_of(value))]:
            for name in records[0]:
                self._survey(f"{path} {name}", [each.get(name) for each in records], players)
        elif all(isinstance(value, _SEQUENCES) for value in values):
            lengths = set(map(len, values))
            if lengths == {players}:
                self._by_seat.add(path)
                self._survey(path, [item for value in values for item in value], None)
            elif len(lengths) == 1:
                if players is None:
                    path += " of a seat"
                self._by_place.add(path)

    def layout(self, owner: str, path: str) -> str | None:
        """Whether a sequence is read by "seat", by "place", or only by what it holds."""
        if not owner and path in self._by_seat:
            return "seat"
        return "place" if (f"{path} of a seat" if owner else path) in self._by_place else None

    def facts(self, observation: Observation, seat: int) -> Numbers:
        facts = _Count(self, seat)
        for name, value in observation.items():
            facts.add("", name, value)
            if type(value) is tuple and value and not self.layout("", name):
                facts.add("", f"last of {name}", value[-1])
        # A weighted sum cannot tell whether one number has reached another, as tricks do a bid.
        own = [item for item in self._of_seat(observation, seat) if type(item[1]) is int]
        for (name, value), (other, mark) in combinations(own[:_MAX_COMPARED], 2):
            facts.numbers[f"my {name} − {other}: {min(max(value - mark, -2), 2)}"] = 1.0
        return facts.numbers

    def facts_of_rival(self, observation: Observation, seat: int, rival: int) -> Numbers:
        facts = _Count(self, seat)
        for name, value in self._of_seat(observation, rival):
            facts.add("its ", name, value)
        return facts.numbers

    def changes(self, before: Observation, after: Observation, seat: int) -> Numbers:
        changes = _Count(self, seat)
        for name, value in after.items():
            changes.add("", name, value, before.get(name))
            changes.add("", name, before.get(name), value, -1)
        return {name: by for name, by in changes.numbers.items() if abs(by) > 1e-9}

    def _of_seat(self, observation: Observation, seat: int) -> list[tuple[str, Any]]:
        fields = [item for item in observation.items() if item[0] in self._by_seat]
        return [(name, v[seat]) for name, v in fields if type(v) in _SEQUENCES and seat < len(v)]

    def misreadings(self, facts: Iterable[str]) -> set[str]:
        """Those that read a number as a seat or a name, where its values show that it is not."""
        values = defaultdict[str, list[int]](list)
        for path, _, value in (fact.rpartition(": ") for fact in facts):
            if value.isdecimal():
                values[path].append(int(value))
        wrong = {f"{path}: my seat" for path, each in values.items() if max(each) >= self.players}
        amounts = [(path, each) for path, each in values.items() if len(each) > _MAX_NAMES]
        return wrong | {f"{path}: {value}" for path, each in amounts for value in each if value}


_NOTHING = object()


class _Count:
    """Adds up the facts of some values, as one seat would name them."""

    def __init__(self, fields: Fields, seat: int) -> None:
        self._fields, self._seat, self._players = fields, seat, fields.players
        self.numbers: Numbers = defaultdict(float)

    def add(
        self, owner: str, path: str, value: Any, other: Any = _NOTHING, weight: float = 1
    ) -> None:
        """Parts that the value shares with `other` may be left out, since they will cancel."""
        if value is other:
            return
        if type(value) in _SEQUENCES:
            self._add_sequence(owner, path, value, other, weight)
        elif isinstance(value, int | float | str | Enum | None):
            for name, number in _facts_of(owner + path, value, self._seat):
                self.numbers[name] += number * weight
        elif isinstance(value, _SETS):
            self._add_sequence(owner, path, sorted(value, key=repr), None, weight)
        elif isinstance(value, Mapping):
            self._add_mapping(owner, path, value, other, weight)
        elif (record := fields_of(value)) is not None:
            for name, part in record.items():
                self.add(owner, f"{path} {name}", part, getattr(other, name, _NOTHING), weight)
        elif isinstance(value, tuple):
            self.add(owner, path, tuple(value), _NOTHING, weight)
        elif hasattr(value, "tolist"):
            self.add(owner, path, value.tolist(), _NOTHING, weight)

    def _add_mapping(
        self, owner: str, path: str, parts: Mapping[Any, Any], other: Any, weight: float
    ) -> None:
        other = other if isinstance(other, Mapping) else {}
        if not all(isinstance(count, int | float) for count in parts.values()):
            for key, part in parts.items():
                self.add(owner, f"{path} {key}", part, other.get(key, _NOTHING), weight)
        elif parts.items() != other.items():
            self.numbers[f"size of {owner}{path}"] += fsum(parts.values()) * weight
            most = max(parts.values(), default=0)
            self.numbers[f"most of a kind in {owner}{path}"] += most * weight
            self._add_items(owner, path, parts, weight)

    def _add_sequence(
        self, owner: str, path: str, items: Sequence[Any], other: Any, weight: float
    ) -> None:
        layout = self._fields.layout(owner, path)
        other = other if type(other) is type(items) else ()
        if layout:
            for at, item in enumerate(items):
                old = other[at] if len(other) == len(items) else _NOTHING
                if layout == "place":
                    is_amount = type(item) is int and _MAX_CODE < item < _MAX_AMOUNT
                    self.add(
                        owner, f"{path}[{at}]", float(item) if is_amount else item, old, weight
                    )
                elif at == self._seat:
                    self.add("my ", path, item, old, weight)
                else:
                    self.add("rivals' ", path, item, old, weight / max(self._players - 1, 1))
            if layout == "seat" or (items and type(items[0]) in _SEQUENCES):
                return
        self.numbers[f"size of {owner}{path}"] += len(items) * weight
        shared = min(len(items), len(other))
        if shared and isinstance(items, tuple) and items[:shared] == other[:shared]:
            items = items[shared:]
        try:
            counts = Counter(items)
        except TypeError:
            counts = Counter(map(frozen, items))
        self._add_items(owner, path, counts, weight)

    def _add_items(self, owner: str, path: str, counts: Mapping[Any, float], weight: float) -> None:
        numbers, seat = self.numbers, self._seat
        for item, count in counts.items():
            for name, number in _facts_of_item(owner, path, item, seat):
                numbers[name] += number * count * weight


@lru_cache(maxsize=20_000, typed=True)
def _facts_of_item(owner: str, path: str, item: Any, seat: int) -> tuple[tuple[str, float], ...]:
    """One item of a collection. A seat's item also counts toward all that the seat has."""
    facts = _facts_of(owner + path, item, seat)
    label = getattr(item, "name", item)
    return (*facts, (f"{owner}{label} in all", 1.0)) if owner and type(label) is str else facts


@lru_cache(maxsize=20_000, typed=True)
def _facts_of(path: str, value: Any, seat: int) -> tuple[tuple[str, float], ...]:
    return tuple(_leaves(path, value, seat))


def _leaves(path: str, value: Any, seat: int, is_printed: bool = False) -> Iterator[Any]:
    """A whole number may be an amount, the name of a card or a seat, so it is read as all three.

    But one that is printed on a named piece is an amount, and its art and sentences say nothing.
    """
    if isinstance(value, str | Enum | None):
        word = str(getattr(value, "name", value))
        if len(word) <= _MAX_WORD and (not is_printed or word[-1:].isalnum()):
            yield f"{path}: {word}", 1.0
    elif isinstance(value, int | float):
        if 0 < abs(value) < _MAX_AMOUNT:
            yield path, float(value)
        if type(value) is int and not is_printed:
            yield f"{path}: {value}", 1.0
            if value == seat:
                yield f"{path}: my seat", 1.0
    elif (record := fields_of(value)) is not None:
        for name, part in record.items():
            inner = path if name == "name" else f"{path} {name}"
            yield from _leaves(
                inner, part, seat, "name" in record and name not in ("name", "owner")
            )
    elif isinstance(value, tuple):
        for at, part in enumerate(value):
            yield from _leaves(f"{path}[{at}]" if len(value) <= 4 else path, part, seat, is_printed)
