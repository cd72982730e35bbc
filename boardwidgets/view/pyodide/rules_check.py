"""Checks that the rules which a page is sent behave as those of its match do.

Each position is reached twice: by the classes here, and by the copies that the page would have.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from boardwidgets.core import Game, State, brief, stream
from boardwidgets.core.chance import choice
from boardwidgets.core.copying import private_copy
from boardwidgets.matches import Match
from boardwidgets.matches.match import tree_of
from boardwidgets.matches.tree import Node

#: A match may be short or unfinished, so this many random moves are compared as well.
_RANDOM_MOVES = 250


class OtherRules(Exception):
    """The page's game differs from the match's. The message says where and how."""


class _Pair(NamedTuple):
    here: State
    there: State


@dataclass(frozen=True)
class _Failure:
    """A game that fails in the same way here and in the page has the same rules in both."""

    kind: str
    words: str = field(compare=False)

    def __repr__(self) -> str:
        return f"{self.kind}: {self.words}"


def compare_rules(match: Match, whole: Match, rules: Game) -> None:
    """Replay with the page's `rules` a match, and the `whole` one of which it is a stretch."""
    tree = tree_of(match)
    pairs: dict[Node, _Pair] = {}
    for node in {**tree.nodes, **tree_of(whole).nodes}:
        if node.parent:
            there = _after(pairs[node.parent].there, str(node.move))
        elif tree.set_up:
            there = rules.from_data(node.state.to_data())
        else:
            there = rules.start(match.seed)
        pairs[node] = _compared(node.state, there, f"At step {node.step}")
    node = tree.path[0] if tree.end.state.is_over else tree.end
    if not node.state.is_over:
        _play_on(pairs[node], f"In a game played on from step {node.step}")


def _play_on(start: _Pair, where: str) -> None:
    rng, pair = stream(0, "rules check"), start
    for _ in range(_RANDOM_MOVES):
        # A faulty game may change a state in place, and this one is the match's.
        here, there = map(private_copy, pair)
        moves = _tried(_moves, here)
        move = choice(moves, rng) if isinstance(moves, list) and moves else ""
        after, after_there = _after(here, move), _after(there, move)
        if isinstance(after, _Failure):
            _check_same("the move's result", after, after_there, where)
            return
        pair = _compared(after, after_there, where)
        if after.is_over:
            pair = start


def _compared(here: State, there: Any, where: str) -> _Pair:
    if isinstance(there, _Failure):
        raise OtherRules(f"{where}, a move fails only in the page, with {there}")
    for what, read in (("the score", _scores), ("the list of winners", _winners)):
        _check_same(what, _tried(read, here), _tried(read, there), where)
    ours, theirs = _tried(_position, here), _tried(_position, there)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for name in ours | theirs:
            _check_same(f"the position's {name}", ours.get(name), theirs.get(name), where)
    _check_same("the position", ours, theirs, where)
    ours, theirs = _tried(_moves, here), _tried(_moves, there)
    if isinstance(ours, list) and isinstance(theirs, list):
        move = min({*ours} ^ {*theirs}, default=None)
        if move is not None:
            side = "here" if move in ours else "in the page"
            raise OtherRules(f"{where}, the move {brief(move)} is legal only {side}")
    _check_same("the list of legal moves", ours, theirs, where)
    return _Pair(here, there)


def _check_same(what: str, here: object, there: object, where: str) -> None:
    # By their text too, since NaN is not equal to itself.
    if here != there and repr(here) != repr(there):
        raise OtherRules(f"{where}, {what} is {brief(here)} here, but {brief(there)} in the page")


def _tried(read: Callable[[State], Any], state: State) -> Any:
    try:
        return read(state)
    except Exception as error:
        return _Failure(type(error).__name__, str(error))


def _after(state: State, move: str) -> Any:
    return _tried(lambda before: before.play(move), state)


def _scores(state: State) -> list[float]:
    return list(state.scores())


def _winners(state: State) -> list[int]:
    return sorted(state.winners()) if state.is_over else []


def _position(state: State) -> dict[str, Any]:
    return state.to_data()


def _moves(state: State) -> list[str]:
    return [] if state.is_over else sorted(map(str, state.legal_moves()))
