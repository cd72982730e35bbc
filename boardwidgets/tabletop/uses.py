"""Which pieces each seat had in a match, for `study.parts()`."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from ..core import Game, choice
from .events import Moved, Swapped
from .pieces import Piece

_MOVES_WATCHED = 200


def uses_in(states: Iterable[Any], in_a_draft: bool) -> Iterator[dict[str, Any]]:
    """Each piece that came to a seat from elsewhere. In a draft, a hand is only an offer."""
    for moved in _movements(states):
        source, target = moved.source, moved.target
        if in_a_draft and _is_pick(moved):
            yield from (_use(source.owner, piece) | {"drafted": True} for piece in moved.pieces)
        elif target.owner not in (None, source.owner) and not (in_a_draft and _fills_a_hand(moved)):
            yield from (_use(target.owner, piece) for piece in moved.pieces)


def is_draft(game: Game) -> bool:
    """Whether seats pick from hands that are mostly passed to them, and not dealt."""
    states, rng = [game.start(0)], Random(0)
    while not states[-1].is_over and len(states) < _MOVES_WATCHED:
        states.append(states[-1].advance(choice(states[-1].legal_moves(), rng)))
    movements = list(_movements(states))
    # Hands may go round by way of a zone that has no name on the table.
    passed = [
        moved.source.kind == "hand" or not moved.source.name
        for moved in filter(_fills_a_hand, movements)
        for _ in moved.pieces
    ]
    return 2 * sum(passed) > len(passed) and any(map(_is_pick, movements))


def _movements(states: Iterable[Any]) -> Iterator[Moved]:
    for state in states:
        for event in state.events():
            if isinstance(event, Swapped):
                yield from event
            elif isinstance(event, Moved):
                yield event


def _is_pick(moved: Moved) -> bool:
    """Whether the rules took this very piece from a seat's hand, and did not pass it on."""
    source, target = moved.source, moved.target
    is_passed = target.kind == "hand" and target.owner != source.owner
    return moved.is_picked and source.kind == "hand" and source.owner is not None and not is_passed


def _fills_a_hand(moved: Moved) -> bool:
    return moved.target.kind == "hand" and moved.target.owner is not None and not _is_pick(moved)


def _use(seat: int | None, piece: Piece) -> dict[str, Any]:
    use: dict[str, Any] = {"seat": seat, "part": piece.name}
    values = piece._asdict()
    for key, value in (("points", values.get("points")), ("price", values.get("cost"))):
        if isinstance(value, int | float):
            use[key] = value
    return use
