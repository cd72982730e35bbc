"""The ten stacks of rooms, and the deck of room cards."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import counted
from boardwidgets.scene import Group, Rect, Text
from boardwidgets.scene.guides import Item, Tray

from ..model.components import Components
from ..tiles.rooms import SIZES
from .cards import ROW_WIDTH
from .goals import GOALS_TAB
from .icons import silhouette
from .ids import stack_id
from .score_reasons import stack_reason

if TYPE_CHECKING:
    from ..rules import CastlesState


_STACK_WIDTH, _STACK_HEIGHT = 34, 46
_DECK_HEIGHT = 22


def stacks_tray(state: CastlesState, viewer: int | None) -> Tray:
    """It is on the table only while someone must choose a stack."""
    counts, laid = tuple(map(len, state.stacks)), _laid_rooms(state, viewer)
    tab = "" if state.phase == "look" else GOALS_TAB
    unseen = tuple(sorted(state.cards + state.cards_aside))
    return _stacks_tray(state.game._components, counts, len(state.cards), laid, unseen, tab)


@lru_cache(maxsize=128)
def _stacks_tray(
    game: Components,
    counts: tuple[int, ...],
    cards: int,
    laid: tuple[str, ...],
    unseen: tuple[int, ...],
    tab: str,
) -> Tray:
    # A card whose stack is empty leaves no room behind, but all have seen it.
    drawn = [game.rules.cards_per_size - unseen.count(size) for size in SIZES]
    items = [*map(_stack, SIZES, counts, drawn), _deck(cards, laid)]
    reasons = [stack_reason(*stack, game) for stack in zip(SIZES, counts, strict=True)]
    return Tray(
        "stacks", items, title="Stacks", note="rooms left, by size", tab=tab, reasons=reasons
    )


@lru_cache(maxsize=256)
def _stack(size: int, left: int, drawn: int) -> Item:
    count = Text(_STACK_WIDTH / 2, 38, left, size=13, bold=True, fill="ink" if left else "loss")
    title = None if left else f"{counted(drawn, 'room card')} of this size drawn so far."
    stack = Group([_stack_back(size), count], piece=stack_id(size), title=title)
    return Item(stack, _STACK_WIDTH, _STACK_HEIGHT)


@cache
def _stack_back(size: int) -> Group:
    shapes = [
        Rect(0, 0, _STACK_WIDTH, _STACK_HEIGHT, 4, fill="table"),
        silhouette(size, _STACK_WIDTH / 2, 10.5),
        Text(_STACK_WIDTH / 2, 25, size, size=11, fill="muted"),
    ]
    return Group(shapes)


def _laid_rooms(state: CastlesState, viewer: int | None) -> tuple[str, ...]:
    """The rooms lying on the deck: by name if the viewer laid them there, else by size."""
    rooms = ((state.room(laid.id), viewer is None or viewer == laid.seat) for laid in state.laid)
    return tuple(
        f"a room of size {room.size}" if room.in_market and not known else room.name
        for room, known in rooms
    )


@lru_cache(maxsize=256)
def _deck(cards: int, laid: tuple[str, ...]) -> Item:
    text = counted(cards, "card") + (f" + {counted(len(laid), 'room')}" if laid else " left")
    shapes = [_deck_back(), Text(24, _DECK_HEIGHT / 2, text, size=12, anchor="start")]
    title = f"On the deck: {', '.join(laid)}." if laid else None
    return Item(Group(shapes, title=title), ROW_WIDTH, _DECK_HEIGHT)


@cache
def _deck_back() -> Group:
    cards = [Rect(x, 5 - x, 13, 18, 2, fill="accent", stroke="paper") for x in (1, 4)]
    return Group(cards, title="The game ends with the round that draws the last room card.")
