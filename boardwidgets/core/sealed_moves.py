"""Telling a sealed move from a public one, in a game that says only what `redeal` hides.

A move is sealed from a seat if another move, with another effect, would leave that seat knowing
just the same. What a seat knows is what one fixed redeal keeps.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from random import Random
from typing import Any, Protocol, Self

from .copying import private_copy
from .data import fields_of

# A log asks this of every move, so only a few other moves are tried, in a few other deals.
_MAX_OTHER_MOVES = 4
_OTHER_DEALS = 2
_WORD = re.compile(r"\w+")


class _State(Protocol):
    @property
    def luck(self) -> int: ...
    @property
    def is_over(self) -> bool: ...
    def legal_moves(self) -> Sequence[Any]: ...
    def advance(self, move: Any) -> Self: ...
    def redeal(self, seat: int, rng: Random) -> Self: ...
    def replace(self, **changes: Any) -> Self: ...


class _Knowledge:
    """What a seat knows of one position."""

    def __init__(self, state: _State, seat: int) -> None:
        self._state, self._seat = state, seat
        self._redealt = self._redeal(state)
        again = self._redeal(self._redealt)
        self._forgets = again == self._redealt
        self._hidden = _changed(state, self._redealt) | _changed(self._redealt, again)

    def allows(self, other: _State) -> bool:
        """Whether the seat might take the other position for this one."""
        if other.is_over:
            return False
        if self._forgets:
            return not _changed(self._redeal(other), self._redealt)
        # Such a redeal is a fault, but it still shows which fields are secret.
        return _changed(self._state, other) <= self._hidden

    def _redeal(self, state: _State) -> _State:
        return private_copy(state).redeal(self._seat, Random(0))


def is_sealed(state: _State, move: Any, viewer: int) -> bool:
    """Whether a viewer who did not make this legal move may not know which it was."""
    after = _after(state, move)
    if after.is_over:
        return False
    knowledge, text, leaves_trace = _Knowledge(after, viewer), str(move), True
    for other in _outcomes(state, text):
        if not _changed(after, other):
            leaves_trace = False
        elif knowledge.allows(other):
            return True
    # A seat with one card to lay has no other move, but it might have held another card.
    for seed in range(1, _OTHER_DEALS + 1) if leaves_trace else ():
        deal = private_copy(state).redeal(viewer, Random(seed)).replace(luck=state.luck)
        if text not in map(str, deal.legal_moves()):
            return any(map(knowledge.allows, _outcomes(deal, text)))
    return False


def _after(state: _State, move: Any) -> _State:
    return private_copy(state).advance(move)


def _changed(one: _State, other: _State) -> set[str]:
    ours, theirs = fields_of(one) or {}, fields_of(other) or {}
    return {name for name in ours if name != "luck" and ours[name] != theirs.get(name)}


def _outcomes(state: _State, text: str) -> Iterator[_State]:
    """Where the moves lead that are most like this one. Any of its words may be the secret."""
    words, moves = _WORD.findall(text), state.legal_moves()
    texts = [str(move) for move in moves]
    at = texts.index(text) if text in texts else 0
    by_difference: dict[tuple[bool, ...], list[int]] = {}
    for index in sorted(range(len(moves)), key=lambda index: abs(index - at)):
        if texts[index] != text:
            pairs = zip_longest(words, _WORD.findall(texts[index]))
            by_difference.setdefault(tuple(a != b for a, b in pairs), []).append(index)
    groups = [by_difference[difference] for difference in sorted(by_difference, key=sum)]
    mixed = (index for indices in zip_longest(*groups) for index in indices if index is not None)
    return (_after(state, moves[index]) for index in islice(mixed, _MAX_OTHER_MOVES))
