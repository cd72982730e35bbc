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
    states: list[Any] = [game.start(0)]
    rng, laid = Random(0), states[0]._now
    while not states[-1].is_over and len(states) < _MOVES_WATCHED:
        states.append(states[-1].advance(choice(states[-1].legal_moves(), rng)))
    # An item for each piece that moved.
    moves = [moved for moved in _movements(states) for _ in moved.pieces]
    filled = [moved.source for moved in moves if _fills_a_hand(moved)]
    # Hands may go round by way of another zone, so they are counted going out and coming in.
    passed_in = sum(source.kind != "deck" or not source.name for source in filled)
    passed = min(passed_in, sum(map(_is_passed_on, moves)))
    if 2 * passed > len(filled) and any(map(_is_pick, moves)):
        return "draft"
    # Random players may never afford anything, so a market counts even if nobody buys.
    piles = [zone for zone in laid.zones if zone and zone.kind == "pile" and zone.owner is None]
    has_supply = any(laid.contents[pile.number] for pile in piles)
    has_supply |= any(_is_gain(moved) and moved.source.owner is None for moved in moves)
    return "supply" if has_supply else "own decks"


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
    is_given = target.kind == "hand" and target.owner != source.owner
    return moved.is_picked and source.kind == "hand" and source.owner is not None and not is_given


def _is_passed_on(moved: Moved) -> bool:
    is_given_up = moved.source.owner not in (None, moved.target.owner)
    return moved.source.kind == "hand" and is_given_up and not _is_pick(moved)


def _fills_a_hand(moved: Moved) -> bool:
    return moved.target.kind == "hand" and moved.target.owner is not None and not _is_pick(moved)


def _use(seat: int | None, piece: Piece) -> dict[str, Any]:
    use: dict[str, Any] = {"seat": seat, "part": piece.name}
    values = piece._asdict()
    for key, value in (("points", values.get("points")), ("price", values.get("cost"))):
        if isinstance(value, int | float):
            use[key] = value
    return use
