"""The table of a game: the castles, and the trays beside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from boardwidgets.core import Line, counted, listed, signed
from boardwidgets.scene import Circle, Group, Panel, Rect, Scene, Shape, Text
from boardwidgets.scene.panels import Item, Reason, Subject, Tray

from ..building import Castle
from ..pieces import CHOICES, BonusCard, Components, Offer, favour_text
from ..rooms import COLOURS, HALLWAY, SIZES, STAIRS, TYPES, Room
from ..scoring import (
    BONUS,
    DOWNSTAIRS,
    EMPTY_STACKS,
    FAVOUR_POINTS,
    MONEY,
    final_lines,
    tallies,
    track_lines,
    track_score,
)
from ..words import effect_words, reward_words
from .art import (
    castle_id,
    chip,
    choice_id,
    ems,
    icon,
    in_thousands,
    price_id,
    seat_disc,
    silhouette,
    stack_id,
    tray_size,
    wrapped,
)
from .faces import ROW_HEIGHT, ROW_WIDTH, picture, room_row
from .floor_plan import castle_view, floor_plan, newest_tile
from .reasons import castle_reasons, room_reason, score_reasons, stack_reason

if TYPE_CHECKING:
    from ..rules import CastlesState


# A board draws every position of a match, so a panel that has not changed is not made again.


@dataclass(frozen=True)
class _Holdings:
    """A position, which is equal to any other in which the seats have the same things."""

    things: tuple[object, ...]
    state: CastlesState = field(compare=False)


def draw(state: CastlesState, viewer: int | None) -> Scene:
    castles, goals = _seats_panels(_holdings(state), viewer)
    stacks = stacks_tray(state, viewer)
    return Scene(
        *castles,
        None if stacks.tab else stacks,
        choice_tray(state, viewer),
        score_sheet(state) if state.is_over else market_tray(state),
        *goals,
        stacks if stacks.tab else None,
    )


def _holdings(state: CastlesState) -> _Holdings:
    setting = state.game._components, state.favours
    owned = *state.castles, state.money, state.bonus, state.earned
    # The stacks count only in the final scoring.
    stacks = tuple(state.stack_counts.values()) if state.is_over else None
    return _Holdings((setting, owned, stacks), state)


# Enough for every seat of a hall full of tables.
@lru_cache(maxsize=256)
def _seats_panels(holdings: _Holdings, viewer: int | None) -> tuple[list[Panel], list[Panel]]:
    """The castles, and the goals with how each seat stands."""
    state = holdings.state
    castles: list[Panel] = [_castle(state, seat, viewer) for seat in range(state.game.players)]
    return castles, [*goal_trays(state, viewer, score_reasons(state, viewer))]


def _castle(state: CastlesState, seat: int, viewer: int | None) -> Subject:
    lines = track_lines(state, seat) if state.earned[seat] else ()
    rewards = tuple(line for line in lines if line.source == DOWNSTAIRS)
    note = counted(state.money[seat], "mark") if state._shows_money(seat, viewer) else "? marks"
    return _subject(state.castles[seat], seat, note, rewards, castle_reasons(state, seat))


@lru_cache(maxsize=512)
def _subject(
    castle: Castle, seat: int, note: str, rewards: tuple[Line, ...], reasons: tuple[Reason, ...]
) -> Subject:
    return Subject(
        castle_id(seat),
        floor_plan(castle, rewards),
        "seat",
        seat=seat,
        note=note,
        box=castle_view(castle),
        reasons=reasons,
        focus=newest_tile(castle),
    )


# The market. It opens out while its rooms matter to a decision, and is otherwise a strip.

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


# The ten stacks of rooms, and the deck of room cards.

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


# A tray for what is being chosen or placed: bonus cards, rewards, or rooms.

# There may be seven rewards, so their cards are low.
_BONUS_CARD, _REWARD_CARD = 44, 28


def choice_tray(state: CastlesState, viewer: int | None) -> Tray | None:
    """`None` unless the seat to decide has such things before it."""
    seen = viewer is None or viewer == state.player
    match state.phase:
        case "discard" | "keep":
            held = state.drawn if state.phase == "keep" else state.bonus[state._seat]
            cards = [state.game._components.bonus_cards[card] for card in held]
            back = _back(_BONUS_CARD)
            items = [
                _choice_card(c.id, c.text, "table", _BONUS_CARD, 13) if seen else back
                for c in cards
            ]
            action = "keeps one" if state.phase == "keep" else "gives up one"
            return _choice_tray(state, items, "Bonus cards", action)
        case "reward":
            kinds = dict.fromkeys(reward.type for reward in state.pending)
            return _choice_tray(
                state, [_reward(state, k) for k in kinds], "Rewards", "chooses the next"
            )
        case "choose":
            return _choice_tray(
                state, [_reward(state, k) for k in CHOICES], "Rewards", "chooses one"
            )
        case "lay":
            rooms = [*map(state.room, state._looked_through())]
            items = [_room(room) if seen else _back(ROW_HEIGHT) for room in rooms]
            return _choice_tray(
                state, items, f"Stack {state.looking}", "looks through it", rooms * seen
            )
        case "place":
            room = state.room(state.hand or "")
            return _choice_tray(state, [_in_hand(room)], "In hand", "places it", [room])
    return None


def reward_text(state: CastlesState, kind: str) -> str:
    """What a reward on offer gives."""
    if kind == "living":
        return f"Score the room again: {signed(state._choice_points(kind))}"
    return reward_words(kind, state.game)


def _choice_tray(
    state: CastlesState, items: list[Item], title: str, action: str, rooms: Sequence[Room] = ()
) -> Tray:
    reasons = [room_reason(room, state.game._components, room.id) for room in rooms]
    return Tray("choice", items, title=title, note=f"Seat {state.player} {action}", reasons=reasons)


def _reward(state: CastlesState, kind: str) -> Item:
    return _choice_card(kind, reward_text(state, kind), COLOURS[kind], _REWARD_CARD, 11)


@lru_cache(maxsize=128)
def _choice_card(name: str, text: str, fill: str, min_height: int, size: int) -> Item:
    words = wrapped(text, ROW_WIDTH - 34, size)
    height = max(min_height, round(words.height) + 4)
    shapes = [
        Rect(0, 0, ROW_WIDTH, height, 6, fill=fill, stroke="muted"),
        goal_sign(name, 15, height / 2, 20),
        words.at(31, height / 2, "start"),
    ]
    return Item(Group(shapes, piece=choice_id(name), title=text), ROW_WIDTH, height)


@lru_cache(maxsize=256)
def _room(room: Room) -> Item:
    plate = Rect(0, 0, ROW_WIDTH, ROW_HEIGHT, 6, fill="table")
    return Item(Group([plate, room_row(room, ROW_WIDTH)], piece=room.id), ROW_WIDTH, ROW_HEIGHT)


@lru_cache(maxsize=256)
def _in_hand(room: Room) -> Item:
    """The room's row, and beneath it what its signs say."""
    if not room.effect:
        return _room(room)
    words = wrapped(effect_words(room), ROW_WIDTH - 10, 12)
    height = ROW_HEIGHT + round(words.height) + 8
    shapes = [
        Rect(0, 0, ROW_WIDTH, height, 6, fill="table"),
        room_row(room, ROW_WIDTH),
        words.at(5, ROW_HEIGHT + 3 + words.height / 2, "start"),
    ]
    return Item(Group(shapes, piece=room.id), ROW_WIDTH, height)


@cache
def _back(height: int) -> Item:
    crown = icon("crown", ROW_WIDTH / 2, height / 2, 24, "paper")
    return Item(Group([Rect(0, 0, ROW_WIDTH, height, 6, fill="accent"), crown]), ROW_WIDTH, height)


# The Goals tab: the favours, and each seat's bonus cards.

GOALS_TAB = "Goals"

_FAVOUR_HEIGHT, _BONUS_HEIGHT = 37, 28
_SEAT_DISC = 15

# How much each seat has for a favour, or None where the viewer may not see it.
_Counts = tuple[int | None, ...]


def goal_trays(state: CastlesState, viewer: int | None, reasons: tuple[Reason, ...]) -> list[Tray]:
    """The favours, and the bonus cards, face down unless the viewer may see them.

    The reasons go with the first seat's cards, since a game may have no favours.
    """
    trays, seats = [], tallies(state)
    if state.favours:
        counts = tuple(
            tuple(
                has[favour] if favour != "money" or state._shows_money(seat, viewer) else None
                for seat, has in enumerate(seats)
            )
            for favour in state.favours
        )
        trays.append(_favours(state.favours, counts, state.game.favour_points))
    for seat, has in enumerate(seats):
        seen = viewer is None or viewer == seat or state.is_over
        cards = state.bonus_cards(seat)
        rows = tuple((card, card.score(has[card.id])) if seen else None for card in cards)
        trays.append(_bonus_cards(seat, rows, () if seat else reasons))
    return trays


def goal_sign(goal: str, x: float, y: float, size: float) -> Shape:
    """The mark of the type or size that a goal counts, or else the king's crown."""
    if goal.startswith("size_"):
        return silhouette(int(goal.removeprefix("size_")), x, y, size / 6)
    kind = goal.removesuffix("_area")
    return chip(kind, x, y, size) if kind in TYPES else icon("crown", x, y, size, "muted")


@lru_cache(maxsize=256)
def _favours(
    favours: tuple[str, ...], counts: tuple[_Counts, ...], points: tuple[int, ...]
) -> Tray:
    note = f"{listed([str(p) for p in points[: len(counts[0])]])} points"
    items = map(_favour, favours, counts)
    return Tray("favours", items, title="Favours", note=note, tab=GOALS_TAB)


@lru_cache(maxsize=512)
def _favour(favour: str, counts: _Counts) -> Item:
    highest = 0 if None in counts else max(n or 0 for n in counts)
    texts = ["?" if n is None else in_thousands(n) if favour == "money" else str(n) for n in counts]
    cells = [
        _count(text, seat, len(counts), counts[seat] == highest > 0)
        for seat, text in enumerate(texts)
    ]
    group = Group([_favour_name(favour), cells], piece=f"favour-{favour}")
    return Item(group, ROW_WIDTH, _FAVOUR_HEIGHT)


@lru_cache(maxsize=64)
def _favour_name(favour: str) -> Group:
    shapes = [
        Rect(0, 0, ROW_WIDTH, _FAVOUR_HEIGHT, 6, fill="table"),
        goal_sign(favour, 10, 10, 14),
        Text(21, 10, favour_text(favour), size=12, anchor="start"),
    ]
    return Group(shapes)


@lru_cache(maxsize=1024)
def _count(text: str, seat: int, seats: int, leads: bool) -> Group:
    """A seat's disc and what it has. The leader's is bold, on gold."""
    width = (ROW_WIDTH - 3) / seats
    size = tray_size(text, width - _SEAT_DISC - 3, 13, leads)
    ink = "black" if leads else "ink"
    shapes = [
        Rect(0, -8, width - 1, 16, 8, fill="gold") if leads else None,
        seat_disc(seat, 8, 0, _SEAT_DISC),
        Text(_SEAT_DISC + 2, 0, text, size=size, bold=leads, fill=ink, anchor="start"),
    ]
    return Group(shapes, 2 + seat * width, 27)


@lru_cache(maxsize=256)
def _bonus_cards(
    seat: int, cards: tuple[tuple[BonusCard, int] | None, ...], reasons: tuple[Reason, ...]
) -> Tray:
    items = map(_bonus_card, cards)
    return Tray(
        f"bonus{seat}", items, seat=seat, title="Bonus cards", tab=GOALS_TAB, reasons=reasons
    )


@lru_cache(maxsize=512)
def _bonus_card(held: tuple[BonusCard, int] | None) -> Item:
    if held is None:
        middle = _BONUS_HEIGHT / 2
        shapes = [
            Rect(0, 0, ROW_WIDTH, _BONUS_HEIGHT, 6, fill="accent"),
            icon("crown", 11, middle, 15, "paper"),
            Text(23, middle, "A secret until the end", size=12, fill="paper", anchor="start"),
        ]
        return Item(Group(shapes), ROW_WIDTH, _BONUS_HEIGHT)
    card, points = held
    face, _, height = _card_face(card)
    text, ink = signed(points), "gain" if points else "muted"
    size = tray_size(text, 28, 14)
    worth = Text(ROW_WIDTH - 5, height / 2, text, size=size, bold=True, anchor="end", fill=ink)
    group = Group([face, worth], piece=f"bonus-{card.id}", title=card.text)
    return Item(group, ROW_WIDTH, height)


@lru_cache(maxsize=128)
def _card_face(card: BonusCard) -> Item:
    words = wrapped(card.text, ROW_WIDTH - 56, 11)
    height = max(_BONUS_HEIGHT, round(words.height) + 4)
    shapes = [
        Rect(0, 0, ROW_WIDTH, height, 6, fill="table"),
        goal_sign(card.id, 11, height / 2, 15),
        words.at(23, height / 2, "start"),
    ]
    return Item(Group(shapes), ROW_WIDTH, height)


# The final scoring, as a score pad with a column for each seat.

_HEAD, _CROWN = 23, 12
_MIN_ROW = 21
_LABEL, _MIN_LABELS_WIDTH = 11, 75
_MAX_COLUMN = 36


class _Row(NamedTuple):
    label: str
    points: Sequence[str]
    piece: str | None = None
    is_total: bool = False


def score_sheet(state: CastlesState) -> Tray:
    """Two tables, so that a phone can put them side by side: the sums, and each favour."""
    favours = [
        _Row(f.text.removeprefix("Most "), [*map(_plain, f.points)], f"favour-{f.id}")
        for f in state.favour_standings
    ]
    tables = [_score_table("", _sums(state), state.winners())]
    if favours:
        tables.append(_score_table("For most…", favours, ()))
    return Tray("scoring", tables, title="Final scoring", note=_result(state))


def _score_table(heading: str, rows: list[_Row], crowned: Sequence[int]) -> Item:
    seats = range(len(rows[0].points))
    needed = max(ems(points, True) for row in rows for points in row.points) * _LABEL + 2
    column = max(needed, min(_MAX_COLUMN, (ROW_WIDTH - _MIN_LABELS_WIDTH) / len(seats)))
    width = max(ROW_WIDTH, _MIN_LABELS_WIDTH + column * len(seats))
    middles = [width - column * (len(seats) - seat - 0.5) for seat in seats]
    top = _HEAD + _CROWN * bool(crowned)
    shapes: list[Shape] = [seat_disc(seat, middles[seat], top - _HEAD / 2, 19) for seat in seats]
    shapes += [icon("crown", middles[seat], 7, 15, "gold") for seat in crowned]
    if heading:
        shapes.append(Text(3, top - _HEAD / 2, heading, size=_LABEL, bold=True, anchor="start"))
    for number, row in enumerate(rows):
        label = wrapped(row.label, middles[0] - column / 2 - 2, _LABEL + 2 * row.is_total)
        height = max(_MIN_ROW + 5 * row.is_total, round(label.height) + 4)
        band = "yellow" if row.is_total else "paper" if number % 2 else "table"
        line: list[Shape] = [Rect(0, 0, width, height, 4, fill=band)]
        line += label.at(3, height / 2, "start")
        line += _cells(row, middles, height / 2, column)
        shapes.append(Group(line, 0, top, piece=row.piece))
        top += height
    return Item(Group(shapes), width, top)


def _cells(row: _Row, middles: list[float], y: float, width: float) -> list[Text]:
    bold = row.is_total
    size = min(tray_size(points, width - 3, 16 if bold else 13, bold) for points in row.points)
    return [
        Text(x, y, points, size=size, bold=bold, fill="muted" if points == "0" else "ink")
        for points, x in zip(row.points, middles, strict=True)
    ]


def _result(state: CastlesState) -> str:
    winners, scores = state.winners(), state.scores()
    if len(scores) == 1:
        return ""
    names = listed([f"Seat {seat}" for seat in winners])
    on_tie_break = " on the tie-break" * (len(winners) < scores.count(max(scores)))
    return f"{names} {'wins' if len(winners) == 1 else 'share the win'}{on_tie_break}"


def _sums(state: CastlesState) -> list[_Row]:
    seats = range(state.game.players)
    lines = [final_lines(state, seat) for seat in seats]

    def points(source: str) -> list[str]:
        return [_plain(sum(line.points for line in own if line.source == source)) for own in lines]

    return [
        _Row("Score track", [_plain(track_score(state, seat)) for seat in seats]),
        *[_Row("Favours", points(FAVOUR_POINTS))] * bool(state.favours),
        _Row("Bonus cards", points(BONUS)),
        _Row("Empty stacks", points(EMPTY_STACKS)),
        _Row("Money", points(MONEY)),
        _Row("Total", [*map(_plain, state.scores())], is_total=True),
    ]


def _plain(points: float) -> str:
    return signed(points).removeprefix("+")
