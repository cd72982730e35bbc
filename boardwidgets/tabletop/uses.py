"""Which pieces each seat had in a match, for `study.parts()`."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, Literal

from ..core import Game, choice
from .events import Moved, Swapped
from .pieces import Piece

#: How seats come by their pieces: from a supply, from hands that go round, or from their own decks.
Style = Literal["supply", "draft", "own decks"]

_MOVES_WATCHED = 200
# A seat that draws this many of its own pieces for each that it gains is building no deck.
_DRAWS_A_GAIN = 20


def uses_in(states: Iterable[Any], style: Style) -> Iterator[dict[str, Any]]:
    """Each piece that a seat gained, drafted, or drew from a deck that it does not build."""
    for moved in _movements(states):
        if style == "draft" and _is_pick(moved):
            yield from (_use(moved.source.owner, each) | {"drafted": True} for each in moved.pieces)
        elif style == "draft" and _fills_a_hand(moved):
            continue
        elif _is_gain(moved) or (style == "own decks" and _is_draw(moved)):
            yield from (_use(moved.target.owner, each) for each in moved.pieces)


def style_of(game: Game) -> Style:
    """It is told from the start of one random game."""
    states, rng = [game.start(0)], Random(0)
    while not states[-1].is_over and len(states) < _MOVES_WATCHED:
        states.append(states[-1].advance(choice(states[-1].legal_moves(), rng)))
    # An item for each piece that moved.
    moves = [moved for moved in _movements(states) for _ in moved.pieces]
    sources = [moved.source for moved in moves if _fills_a_hand(moved)]
    # Hands may go round by way of a zone that has no name on the table.
    passed = sum(source.kind == "hand" or not source.name for source in sources)
    if 2 * passed > len(sources) and any(map(_is_pick, moves)):
        return "draft"
    gains, draws = sum(map(_is_gain, moves)), sum(map(_is_draw, moves))
    return "own decks" if draws > _DRAWS_A_GAIN * gains else "supply"


def _movements(states: Iterable[Any]) -> Iterator[Moved]:
    for state in states:
        for event in state.events():
            if isinstance(event, Swapped):
                yield from event
            elif isinstance(event, Moved):
                yield event


def _is_gain(moved: Moved) -> bool:
    return moved.target.owner not in (None, moved.source.owner)


def _is_draw(moved: Moved) -> bool:
    source, target = moved.source, moved.target
    return source.kind == "deck" and source.owner is not None and source.owner == target.owner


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
