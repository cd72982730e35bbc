"""The market. It opens out while its rooms matter to a decision, and is otherwise a strip."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import counted
from boardwidgets.scene import Circle, Group, Rect, Text
from boardwidgets.scene.guides import Item, Reason, Tray

from ..model.components import Components
from ..model.pieces import Offer
from ..tiles.rooms import HALLWAY, STAIRS, Room
from .cards import ROW_HEIGHT, ROW_WIDTH, picture, room_row
from .ids import price_id, stack_id
from .lettering import in_thousands, tray_size
from .reasons import room_reason

if TYPE_CHECKING:
    from ..rules import CastlesState


_TAG = 32
# More figures than this leave no room on a tag for a plus sign.
_MAX_SIGNED = 3
_CORRIDOR_WIDTH, _CORRIDOR_HEIGHT = 90, 30
# An item of the strip is a picture above a price.
_SMALL_WIDTH, _SMALL_HEIGHT, _SMALL_TAG = 34, 49, 13


class _Corridors(NamedTuple):
    hallways: int
    stairs: int
    #: `None` while one is to be had for free.
    price: int | None


def market_tray(state: CastlesState) -> Tray:
    price = None if state.phase == "take" else state.game.corridor_price
    corridors = _Corridors(state.hallways, state.stairs, price)
    unpriced = state.phase == "price" or (state.phase == "discard" and bool(state.market))
    is_open = unpriced or state.phase == "buy"
    free = tuple(state._free_prices()) if unpriced else ()
    return _market_tray(
        state.game._components, state.market, free, corridors, is_open, _market_note(state)
    )


@lru_cache(maxsize=512)
def _market_tray(
    game: Components,
    market: tuple[Offer, ...],
    free: tuple[int, ...],
    corridors: _Corridors,
    is_open: bool,
    note: str,
) -> Tray:
    if is_open:
        items = _stalls(game, market, free)
    else:
        items = [_small(game.find(room), price, room) for room, price, _ in market]
    for room, left in ((HALLWAY, corridors.hallways), (STAIRS, corridors.stairs)):
        if is_open or corridors.price is None:
            items.append(_corridor(room, left, corridors.price))
        elif left:
            items.append(_small(room, corridors.price, stack_id(room.id)))
    reasons = _market_reasons(game, frozenset([offer.room for offer in market]))
    return Tray("market", items, title="Market", note=note, reasons=reasons)


@lru_cache(maxsize=512)
def _market_reasons(game: Components, rooms: frozenset[str]) -> list[Reason]:
    corridors = [room_reason(room, game, stack_id(room.id)) for room in (HALLWAY, STAIRS)]
    return corridors + [room_reason(game.find(room), game, room) for room in sorted(rooms)]


def _market_note(state: CastlesState) -> str:
    if not state.round:
        return "no prices yet" if state.market else "opens when the bonus cards are chosen"
    deck = counted(len(state.cards), "card")
    deck += f" + {counted(len(state.laid), 'room')}" if state.laid else " left"
    parts = [f"Round {state.round}", "the last" if state.is_last_round else deck]
    return " · ".join(parts + [f"Seat {state.builder} is builder"] * (state.game.players > 1))


def _stalls(game: Components, market: tuple[Offer, ...], free: tuple[int, ...]) -> list[Item]:
    offers = {offer.price: offer for offer in market}
    # Rooms with no price yet lie loose on the stalls that are still free.
    offers.update(zip(free, [offer for offer in market if offer.price is None], strict=False))
    return [
        _stall(game, price, offers[price])
        if price in offers
        else _empty_stall(price, price in free)
        for price in game.prices
    ]


@lru_cache(maxsize=1024)
def _stall(game: Components, price: int, offer: Offer) -> Item:
    is_priced = offer.price is not None
    stall = _price_tag(price, is_priced, not is_priced, bool(offer.marks))
    room = _on_sale(game.find(offer.room), offer.room, is_priced, offer.marks)
    return Item(Group([stall, room]), ROW_WIDTH, ROW_HEIGHT)


@lru_cache(maxsize=128)
def _empty_stall(price: int, is_free: bool) -> Item:
    return Item(Group(_price_tag(price, False, is_free, False)), ROW_WIDTH, ROW_HEIGHT)


@lru_cache(maxsize=256)
def _price_tag(price: int, is_taken: bool, is_free: bool, has_coins: bool) -> Group:
    """The stall is as large as the row, so that a room can be dropped anywhere on it."""
    ink = "black" if is_taken else "accent" if is_free else "muted"
    fill, edge = ("gold", None) if is_taken else ("paper", "accent" if is_free else "faint")
    text = in_thousands(price)
    size = tray_size(text, _TAG - 2, 15)
    shapes = [
        Rect(0, 0, ROW_WIDTH, ROW_HEIGHT, 6, fill=fill, stroke=edge, dash=3),
        Text(_TAG / 2, 11 if has_coins else ROW_HEIGHT / 2, text, size=size, bold=True, fill=ink),
    ]
    return Group(shapes, piece=price_id(price), title=counted(price, "mark"))


@lru_cache(maxsize=1024)
def _on_sale(room: Room, piece: str, is_priced: bool, marks: int) -> Group:
    """A room with no price lies askew, with a question mark."""
    width = ROW_WIDTH - _TAG
    shapes = [_plate(is_priced), room_row(room, width), _coins(marks) if marks else None]
    if is_priced:
        return Group(shapes, _TAG, piece=piece)
    return Group([shapes, _question_mark()], _TAG + 1, 2, turn=-1.5, piece=piece)


@lru_cache(maxsize=2)
def _plate(is_priced: bool) -> Group:
    fill, edge = ("table", "gold") if is_priced else ("paper", "accent")
    return Group(Rect(0, 0.5, ROW_WIDTH - _TAG - 0.5, ROW_HEIGHT - 1, 5, fill=fill, stroke=edge))


@lru_cache(maxsize=1)
def _question_mark() -> Group:
    mark = Text(7, 7, "?", size=11, bold=True, fill="paper")
    return Group([Circle(7, 7, 7, fill="accent"), mark])


@lru_cache(maxsize=64)
def _coins(marks: int) -> Group:
    """The marks that lie on a room, beneath its price."""
    text = in_thousands(marks)
    text = "+" * (len(text) <= _MAX_SIGNED) + text
    shapes = [
        Rect(1.5 - _TAG, 21, _TAG - 3, 14, 7, fill="white", stroke="black"),
        Text(-_TAG / 2, 28, text, size=tray_size(text, _TAG - 7, 11), bold=True, fill="black"),
    ]
    return Group(shapes, title=f"The buyer takes the {counted(marks, 'mark')} on this room.")


@lru_cache(maxsize=256)
def _corridor(room: Room, left: int, price: int | None) -> Item:
    text = "free" if price is None else in_thousands(price)
    width, height, tag = _CORRIDOR_WIDTH, _CORRIDOR_HEIGHT, _TAG - 4
    count = f"{left} left"
    shapes = [
        Rect(0, 0, width, height, 6, fill="gold"),
        Rect(tag, 0.5, width - tag - 0.5, height - 1, 5, fill="table", stroke="gold"),
        Text(tag / 2, height / 2, text, size=tray_size(text, tag - 4, 14), bold=True, fill="black"),
        Text((width + tag) / 2, 9, room.name, size=12),
        Text((width + tag) / 2, 22, count, size=11, fill="muted"),
    ]
    return Item(Group(shapes, opacity=1 if left else 0.45, piece=stack_id(room.id)), width, height)


@lru_cache(maxsize=1024)
def _small(room: Room, price: int | None, piece: str) -> Item:
    return Item(Group([_small_tag(price), picture(room)], piece=piece), _SMALL_WIDTH, _SMALL_HEIGHT)


@lru_cache(maxsize=64)
def _small_tag(price: int | None) -> Group:
    text, top = "?" if price is None else in_thousands(price), _SMALL_HEIGHT - _SMALL_TAG
    size = tray_size(text, _SMALL_WIDTH - 2, 11)
    shapes = [
        Rect(0, 0, _SMALL_WIDTH, _SMALL_HEIGHT, 4, fill="table"),
        Rect(0, top, _SMALL_WIDTH, _SMALL_TAG, 4, fill="gold"),
        Text(_SMALL_WIDTH / 2, top + _SMALL_TAG / 2, text, size=size, bold=True, fill="black"),
    ]
    return Group(shapes)
