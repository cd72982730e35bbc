"""The market: rooms under their prices, hallways and stairs, the stacks and the deck."""

from functools import cache, lru_cache

from boardwidgets.core import counted
from boardwidgets.scene import Group, Panel, Rect, Text

from ..engine.legal import free_prices
from ..model.pieces import Offer
from ..model.position import Position
from ..model.rules import components
from ..tiles.rooms import HALLWAY, SIZES, STAIRS, Room
from . import ids
from .cards import HEIGHT, WIDTH, room_card, thumbnail
from .icons import silhouette
from .lettering import shrunk

_PITCH = WIDTH + 4
_TAG = 22
_TALL = _TAG + 2 + HEIGHT
_STACK = 30
_CORRIDORS = 84


def market_panel(state: Position, viewer: int | None) -> Panel:
    prices = components(state.game).prices
    supply = len(prices) * _PITCH + 4
    stacks = supply + _CORRIDORS + 8
    price = None if state.phase == "take" else state.game.corridor_price
    shapes = [
        _stalls(state),
        _corridor(HALLWAY, state.hallways, price, supply, 0),
        _corridor(STAIRS, state.stairs, price, supply, _TALL / 2 + 2),
        _stacks(tuple(map(len, state.stacks)), stacks),
        _deck(len(state.cards), _laid_rooms(state, viewer), stacks),
    ]
    box = (-4, -2, stacks + 5 * _STACK + 8, _TALL + 5)
    return Panel("market", shapes, "top", title="Market", note=_note(state), box=box)


def _note(state: Position) -> str:
    if not state.round:
        return "opens when the bonus cards are chosen"
    note = f"Round {state.round}{', the last' * state.is_last_round}"
    return f"{note} · Seat {state.builder} is master builder" if state.game.players > 1 else note


def _stalls(state: Position) -> list[Group]:
    priced = {offer.price: offer for offer in state.market}
    # Rooms with no price yet lie loose below the prices that are still free.
    waiting = [offer for offer in state.market if offer.price is None]
    free = free_prices(state) if waiting else []
    loose = dict(zip(free, waiting, strict=False))
    tags, rooms = [], []
    for column, price in enumerate(components(state.game).prices):
        offer = priced.get(price) or loose.get(price)
        tags.append(_tag(price, column, taken=price in priced, free=price in free))
        if offer:
            rooms.append(_on_sale(state.room(offer.room), offer, column))
    # In a steady order, the page moves a room and need not draw it again.
    return tags + sorted(rooms, key=lambda room: room.piece or "")


@lru_cache(maxsize=256)
def _tag(price: int, column: int, taken: bool, free: bool) -> Group:
    text = f"{price:,}"
    plate = Rect(0, 0, WIDTH, _TAG, 5, fill="gold" if taken else "table")
    if free:
        plate = Rect(0, 0, WIDTH, _TAG, 5, fill="paper", stroke="accent", stroke_width=2, dash=4)
    ink = "black" if taken else "accent" if free else "muted"
    shapes = [
        plate,
        Text(WIDTH / 2, _TAG / 2, text, size=shrunk(text, WIDTH - 6, 16), bold=True, fill=ink),
        # The stall is filled, so that a room can be dropped anywhere on it.
        None
        if taken
        else Rect(0, _TAG + 2, WIDTH, HEIGHT, 5, fill="paper", stroke="faint", dash=4),
    ]
    return Group(shapes, column * _PITCH, piece=ids.price(price))


@lru_cache(maxsize=1024)
def _on_sale(room: Room, offer: Offer, column: int) -> Group:
    shapes = [room_card(room), _coins(offer.marks) if offer.marks else None]
    if offer.price is None:
        x, y = column * _PITCH + 8, _TAG + 7
        return Group(shapes, x, y, scale=0.88, turn=3, piece=room.id)
    return Group(shapes, column * _PITCH, _TAG + 2, piece=room.id)


@lru_cache(maxsize=64)
def _coins(marks: int) -> Group:
    text = f"+{marks:,}"
    shapes = [
        Rect(WIDTH - 49, 1, 48, 14, 7, fill="gold", stroke="black"),
        Text(WIDTH - 25, 8, text, size=shrunk(text, 43, 12), bold=True, fill="black"),
    ]
    return Group(shapes, title=f"The buyer takes the {counted(marks, 'mark')} on this room.")


@lru_cache(maxsize=256)
def _corridor(room: Room, left: int, price: int | None, x: float, y: float) -> Group:
    count = Text(_CORRIDORS - 5, 53, f"×{left}", size=12, anchor="end", fill="muted")
    shapes = [_corridor_card(room, price), count]
    return Group(shapes, x, y, opacity=1 if left else 0.45, piece=ids.stack(room.id))


@lru_cache(maxsize=64)
def _corridor_card(room: Room, price: int | None) -> Group:
    middle, text = _CORRIDORS / 2, "free" if price is None else f"{price:,}"
    shapes = [
        Rect(0, 0, _CORRIDORS, _TALL / 2 - 2, 5, fill="table", stroke="faint"),
        Rect(0, 0, _CORRIDORS, 19, 5, fill="gold"),
        Text(middle, 9.5, text, size=shrunk(text, _CORRIDORS - 6, 14), bold=True, fill="black"),
        Group(thumbnail(room), middle, 32, scale=1.15),
        Text(5, 53, room.name, size=12, anchor="start"),
    ]
    use = "Join upstairs to downstairs." if room is STAIRS else "Goes upstairs or downstairs."
    return Group(shapes, title=f"{room.name} (corridor): 0 points. {use}")


@lru_cache(maxsize=128)
def _stacks(counts: tuple[int, ...], x: float) -> Group:
    return Group(map(_stack, SIZES, counts), x)


@lru_cache(maxsize=256)
def _stack(size: int, left: int) -> Group:
    row, column = divmod(SIZES.index(size), 5)
    count = Text(14, 42, left, size=13, bold=True, fill="ink" if left else "loss")
    return Group([_stack_back(size), count], column * _STACK, row * 54, piece=ids.stack(size))


@cache
def _stack_back(size: int) -> Group:
    shapes = [
        Rect(0, 0, _STACK - 2, 51, 4, fill="table", stroke="faint"),
        silhouette(size, 14, 12),
        Text(14, 28, size, size=12, fill="muted"),
    ]
    return Group(shapes, title=f"Rooms left in the stack of size {size}")


def _laid_rooms(state: Position, viewer: int | None) -> tuple[str, ...]:
    """The rooms lying on the deck: by name if the viewer laid them there, else by size."""
    rooms = ((state.room(laid.id), viewer is None or viewer == laid.seat) for laid in state.laid)
    return tuple(room.name if known else f"a room of size {room.size}" for room, known in rooms)


@lru_cache(maxsize=256)
def _deck(cards: int, laid: tuple[str, ...], x: float) -> Group:
    text = f"{counted(cards, 'card')} left"
    if laid:
        text = f"{counted(cards, 'card')} + {counted(len(laid), 'room')}"
    shapes = [_deck_back(), Text(24, 13, text, size=shrunk(text, 122, 13, False), anchor="start")]
    return Group(shapes, x, 108, title=f"On the deck: {', '.join(laid)}." if laid else None)


@cache
def _deck_back() -> Group:
    cards = [Rect(x, 6 - x, 14, 20, 2, fill="accent", stroke="paper") for x in (1, 4)]
    return Group(cards, title="The game ends with the round that draws the last room card.")
