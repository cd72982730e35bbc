"""The table of a game: the castles, and the trays beside them.

A board draws every position of a match, so what has not changed is kept and not made again.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from itertools import chain, starmap
from typing import TYPE_CHECKING, Any

from boardwidgets.core import capitalised, counted, listed, signed
from boardwidgets.games.common import cached_by, figure
from boardwidgets.scene import Group, Rect, Scene, Shape, Text
from boardwidgets.scene.panels import Item, Reason, Subject, Tray

from .. import scoring
from ..building import castles_key
from ..goals import SIZE_IDS, amount_words
from ..pieces import CHOICES, Components, Offer
from ..rooms import HALLWAY, SIZES, STAIRS, TYPES, Room, colour_of
from ..words import effect_words, reward_words
from . import art
from .art import icon, in_thousands, stack_id, tray_size, wrapped
from .faces import ROW_HEIGHT, ROW_WIDTH, picture, room_row
from .floor_plan import floor_plan, newest_tile, view_box
from .reasons import castle_reasons, room_reason, score_reasons, stack_reason

if TYPE_CHECKING:
    from ..rules import CastlesState


def draw(state: CastlesState, viewer: int | None) -> Scene:
    stacks = _stacks_tray(state, viewer)
    return Scene(
        *[_castle(state, seat, viewer) for seat in range(state.game.players)],
        None if stacks.tab else stacks,
        _choice_tray(state, viewer),
        _score_sheet(state) if state.is_over else _market_tray(state),
        _own_goals(state, viewer) if viewer == state.player and state.phase in _PLANS else None,
        *_goal_trays(state, viewer),
        stacks if stacks.tab else None,
    )


def _goals(state: CastlesState, viewer: int | None) -> Hashable:
    """All that the goals depend on. Most moves change none of it."""
    box, castles = state.game._components, castles_key(state.castles, state.game.expansion)
    counts_money = not box.money_goals.isdisjoint(chain(state.favours, *state.bonus))
    # The cards at the end tell of the whole score, and of any tie.
    ending = state.is_over and (state.money, state.earned, *state.stack_counts.values())
    return box, viewer, state.favours, castles, state.bonus, counts_money and state.money, ending


def _holdings(state: CastlesState, seat: int, viewer: int | None) -> Hashable:
    """All that a castle's panel shows."""
    castle = castles_key([state.castles[seat]], state.game.expansion)
    owned = castle, state.money[seat], state.earned[seat]
    return state.game._components, seat, viewer, owned, state.is_over and _goals(state, viewer)


@cached_by(_holdings)
def _castle(state: CastlesState, seat: int, viewer: int | None) -> Subject:
    castle = state.castles[seat]
    lines = scoring.track_lines(state, seat) if state.earned[seat] else ()
    return Subject(
        art.castle_id(seat),
        floor_plan(castle, tuple(line for line in lines if line.source == scoring.DOWNSTAIRS)),
        "seat",
        seat=seat,
        note=counted(state.money[seat], "mark") if state._shows_money(seat, viewer) else "? marks",
        box=view_box(castle.tiles),
        reasons=castle_reasons(state, seat),
        focus=newest_tile(castle),
    )


# The market. It opens out while its rooms matter to a decision, and is otherwise a strip.

_TAG = 32
# More figures than this leave no room on a tag for a plus sign.
_MAX_SIGNED = 3
_CORRIDOR_WIDTH, _CORRIDOR_HEIGHT = 90, 30
# An item of the strip is a picture above a price.
_SMALL_WIDTH, _SMALL_HEIGHT, _SMALL_TAG = 34, 49, 13
# The prices that the builder gives out stand in one row or two.
_PRICE_HEIGHT, _MAX_PRICES_IN_ROW = 32, 5


def _market_tray(state: CastlesState) -> Tray:
    box, market = state.game._components, state.market
    is_open = state.phase in ("price", "buy") or (state.phase == "discard" and bool(market))
    items = [_on_sale(box, o) if is_open else _small(box, o.room, o.price, o.room) for o in market]
    if state.phase == "price":
        prices, free = state._prices_in_use(), state._free_prices()
        across = _MAX_PRICES_IN_ROW - (len(prices) > _MAX_PRICES_IN_ROW)
        items = [*(_price_tag(price, price in free, across) for price in prices), *items]
    price = None if state.phase == "take" else state.game.corridor_price
    for room, left in (("hallway", state.hallways), ("stairs", state.stairs)):
        if state.phase == "price":
            break
        if is_open or price is None:
            items.append(_corridor(room, left, price))
        elif left:
            items.append(_small(box, room, price, stack_id(room)))
    note = "no prices yet" if market else "opens when the bonus cards are chosen"
    if state.round:
        note = f"Round {state.round} · {'the last' if state.is_last_round else _deck_words(state)}"
        note += f" · Seat {state.builder} is builder" * (state.game.players > 1)
    reasons = _market_reasons(box, frozenset([offer.room for offer in market]))
    return Tray("market", items, title="Market", note=note, reasons=reasons)


@lru_cache(maxsize=512)
def _market_reasons(box: Components, rooms: frozenset[str]) -> list[Reason]:
    corridors = [room_reason(room, box, stack_id(room.id)) for room in (HALLWAY, STAIRS)]
    return corridors + [room_reason(box.find(room), box, room) for room in sorted(rooms)]


def _deck_words(state: CastlesState) -> str:
    laid = f"+ {counted(len(state.laid), 'room')}" if state.laid else "left"
    return f"{counted(len(state.cards), 'card')} {laid}"


@lru_cache(maxsize=256)
def _price_tag(price: int, is_free: bool, across: int) -> Item:
    """A price to drop a room on. One that a room has already is only an outline."""
    width, text = (ROW_WIDTH + 3) // across - 3, in_thousands(price)
    fill, ink = ("gold", "black") if is_free else ("paper", "muted")
    size = tray_size(text, width - 4, 15)
    shapes = [
        Rect(0, 0, width, _PRICE_HEIGHT, 6, fill=fill, stroke=None if is_free else "muted", dash=3),
        Text(width / 2, _PRICE_HEIGHT / 2, text, size=size, bold=is_free, fill=ink),
    ]
    group = Group(shapes, piece=art.price_id(price), title=counted(price, "mark"))
    return Item(group, width, _PRICE_HEIGHT)


@lru_cache(maxsize=1024)
def _on_sale(box: Components, offer: Offer) -> Item:
    room, price, marks = offer
    row = [room_row(box.find(room), ROW_WIDTH - _TAG), _coins(marks) if marks else None]
    group = Group([_plate(price, bool(marks)), Group(row, _TAG)], piece=room)
    return Item(group, ROW_WIDTH, ROW_HEIGHT)


@lru_cache(maxsize=256)
def _plate(price: int | None, has_coins: bool) -> Group:
    """A room's tag is gold once it has a price. Until then it is blank, with a question mark."""
    text = "?" if price is None else in_thousands(price)
    fill, ink, edge = ("paper", "accent", "muted") if price is None else ("gold", "black", "gold")
    size = tray_size(text, _TAG - 2, 15)
    shapes = [
        Rect(0, 0, ROW_WIDTH, ROW_HEIGHT, 6, fill=fill, stroke=edge),
        Rect(_TAG, 0.5, ROW_WIDTH - _TAG - 0.5, ROW_HEIGHT - 1, 5, fill="table"),
        Text(_TAG / 2, 11 if has_coins else ROW_HEIGHT / 2, text, size=size, bold=True, fill=ink),
    ]
    return Group(shapes)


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
def _corridor(room: str, left: int, price: int | None) -> Item:
    text = "free" if price is None else in_thousands(price)
    width, height, tag = _CORRIDOR_WIDTH, _CORRIDOR_HEIGHT, _TAG - 4
    shapes = [
        Rect(0, 0, width, height, 6, fill="gold"),
        Rect(tag, 0.5, width - tag - 0.5, height - 1, 5, fill="table", stroke="gold"),
        Text(tag / 2, height / 2, text, size=tray_size(text, tag - 4, 14), bold=True, fill="black"),
        Text((width + tag) / 2, 9, room.title(), size=12),
        Text((width + tag) / 2, 22, f"{left} left", size=11, fill="muted"),
    ]
    return Item(Group(shapes, opacity=1 if left else 0.45, piece=stack_id(room)), width, height)


@lru_cache(maxsize=1024)
def _small(box: Components, room: str, price: int | None, piece: str) -> Item:
    shapes = [_small_tag(price), picture(box.find(room))]
    return Item(Group(shapes, piece=piece), _SMALL_WIDTH, _SMALL_HEIGHT)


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
_DECK = Group(
    [Rect(x, 5 - x, 13, 18, 2, fill="accent", stroke="paper") for x in (1, 4)],
    title="The game ends with the round that draws the last room card.",
)


def _piles(state: CastlesState, viewer: int | None) -> Hashable:
    """All that the stacks' tray shows."""
    cards = len(state.cards), *sorted(state.cards + state.cards_aside)
    rooms = state.laid, *map(len, state.stacks)
    return state.game._components, viewer, state.phase == "look", cards, rooms


@cached_by(_piles)
def _stacks_tray(state: CastlesState, viewer: int | None) -> Tray:
    """It is on the table only while someone must choose a stack."""
    items, reasons, laid = [], [], []
    for size, stack in zip(SIZES, state.stacks, strict=True):
        # A card whose stack is empty leaves no room behind, but all have seen it.
        drawn = state.game.cards_per_size - (state.cards + state.cards_aside).count(size)
        items.append(_stack(size, len(stack), 0 if stack else drawn))
        reasons.append(stack_reason(size, len(stack), state.game._components))
    for name, seat in state.laid:
        room = state.room(name)
        is_secret = room.in_market and viewer not in (None, seat)
        laid.append(f"a room of size {room.size}" if is_secret else room.name)
    deck = [_DECK, Text(24, _DECK_HEIGHT / 2, _deck_words(state), size=12, anchor="start")]
    title = f"On the deck: {', '.join(laid)}." if laid else None
    items.append(Item(Group(deck, title=title), ROW_WIDTH, _DECK_HEIGHT))
    note, tab = "rooms left, by size", "" if state.phase == "look" else _GOALS_TAB
    return Tray("stacks", items, title="Stacks", note=note, tab=tab, reasons=reasons)


@lru_cache(maxsize=256)
def _stack(size: int, left: int, drawn: int) -> Item:
    shapes = [
        Rect(0, 0, _STACK_WIDTH, _STACK_HEIGHT, 4, fill="table"),
        art.silhouette(size, _STACK_WIDTH / 2, 10.5),
        Text(_STACK_WIDTH / 2, 25, size, size=11, fill="muted"),
        Text(_STACK_WIDTH / 2, 38, left, size=13, bold=True, fill="ink" if left else "loss"),
    ]
    title = None if left else f"{counted(drawn, 'room card')} of this size drawn so far."
    return Item(Group(shapes, piece=stack_id(size), title=title), _STACK_WIDTH, _STACK_HEIGHT)


# A tray for what is being chosen or placed: bonus cards, rewards, or rooms.

# There may be seven rewards, so their cards are low.
_BONUS_CARD, _REWARD_CARD = 44, 28


def _choice_tray(state: CastlesState, viewer: int | None) -> Tray | None:
    """`None` unless the seat to decide has such things before it."""
    box, phase, seen = state.game._components, state.phase, viewer in (None, state.player)
    rooms: list[Room] = []
    if phase in ("discard", "keep"):
        title, action = "Bonus cards", "keeps one" if phase == "keep" else "gives up one"
        held = state.drawn if phase == "keep" else state.bonus[state._seat]
        cards = [_choice_card(c, box.bonus_cards[c]._rule, "table", _BONUS_CARD, 13) for c in held]
        items = cards if seen else [_back(_BONUS_CARD)] * len(held)
    elif phase in ("reward", "choose"):
        title, action = "Rewards", "chooses one" if phase == "choose" else "chooses the next"
        kinds = CHOICES if phase == "choose" else dict.fromkeys(r.type for r in state.pending)
        items = [
            _choice_card(k, reward_text(state, k), colour_of(k), _REWARD_CARD, 11) for k in kinds
        ]
    elif phase == "lay":
        title, action = f"Stack {state.looking}", "looks through it"
        rooms = [*map(state.room, state._looked_through())]
        items = [_room(room, False) if seen else _back(ROW_HEIGHT) for room in rooms]
        rooms = rooms if seen else []
    elif phase == "place":
        title, action, rooms = "In hand", "places it", [state.room(state.hand or "")]
        items = [_room(rooms[0], bool(rooms[0].effect))]
    else:
        return None
    reasons = [room_reason(room, box, room.id) for room in rooms]
    # The prompt speaks to whoever decides.
    note = "" if viewer == state.player else f"Seat {state.player} {action}"
    return Tray("choice", items, title=title, note=note, reasons=reasons)


def reward_text(state: CastlesState, kind: str) -> str:
    """What a reward on offer gives."""
    if (reward := state.game._components.choices.get(kind)) and reward.again:
        return f"Score the room again: {signed(state._choice_points(kind))}"
    return capitalised(reward_words(state.game._components.rewards[kind][:1], state.game))


@lru_cache(maxsize=128)
def _choice_card(name: str, text: str, fill: str, min_height: int, size: int) -> Item:
    words = wrapped(text, ROW_WIDTH - 34, size)
    height = max(min_height, round(words.height) + 4)
    shapes = [
        Rect(0, 0, ROW_WIDTH, height, 6, fill=fill, stroke="muted"),
        _goal_sign(name, 15, height / 2, 20),
        words.at(31, height / 2, "start"),
    ]
    return Item(Group(shapes, piece=art.choice_id(name), title=text), ROW_WIDTH, height)


@lru_cache(maxsize=256)
def _room(room: Room, with_effect: bool) -> Item:
    """The room's row, and perhaps beneath it what its signs say."""
    words = wrapped(effect_words(room) if with_effect else "", ROW_WIDTH - 10, 12)
    height = ROW_HEIGHT + (round(words.height) + 8) * with_effect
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

_GOALS_TAB = "Goals"
# The phases in which a player has their goals in view.
_PLANS = ("price", "buy", "place")

_FAVOUR_HEIGHT, _BONUS_HEIGHT = 37, 28
_SEAT_DISC = 15
_MAX_IN_FULL = 10_000
_CHIP, _MAX_CHIP_WORD = 20, 64
_CHIPS_LABEL = Item(Group(Text(17, _CHIP / 2, "Goals", size=11, bold=True)), 34, _CHIP)


@cached_by(_goals)
def _goal_trays(state: CastlesState, viewer: int | None) -> list[Tray]:
    """The favours, and the bonus cards, face down unless the viewer may see them."""
    trays, seats = [], range(state.game.players)
    box, usual = state.game._components, state.game.favour_points[: len(seats)]
    shown, favours = [state._shows_money(seat, viewer) for seat in seats], []
    for goal, name, counts, _ in state.favour_standings:
        if (points := box.favours[goal]._places(state.game)[: len(seats)]) != usual:
            name += f" ({', '.join(map(figure, filter(None, points))) or 0})"
        seen = [counts[s] if goal not in box.money_goals or shown[s] else None for s in seats]
        favours.append((goal, name, *seen))
    if favours:
        trays.append(_favours(tuple(favours), usual))
    for seat in seats:
        is_seen = viewer in (None, seat) or state.is_over
        held = state.bonus_cards(seat) if is_seen else (None,) * len(state.bonus[seat])
        # The reasons go with the first seat's cards, since a game may have no favours.
        trays.append(_bonus_cards(seat, held, () if seat else score_reasons(state, viewer)))
    return trays


@cached_by(_goals)
def _own_goals(state: CastlesState, viewer: int | None) -> Tray | None:
    """What the viewer plays for, with what each goal would score now."""
    seat = viewer or 0
    # A place in the race for money would tell what the others have.
    secret = () if state.game.money_is_public else state.game._components.money_goals
    items = [
        _goal_chip("favour", goal, text, None if goal in secret else points[seat])
        for goal, text, _, points in state.favour_standings
    ]
    items += [_goal_chip("bonus", c.id, c.text, c.line.points) for c in state.bonus_cards(seat)]
    return Tray(_GOALS_TAB, [_CHIPS_LABEL, *items], repeats=True) if items else None


@lru_cache(maxsize=512)
def _goal_chip(kind: str, goal: str, rule: str, points: float | None) -> Item:
    """A goal in short, so that all fit beneath the market. Its card has the words."""
    crown = icon("crown", 8, _CHIP / 2, 11, "gold") if kind == "favour" else None
    left = 15 if crown else 3
    what: Shape
    if (sign := goal.removesuffix("_area")) in TYPES:
        what, right = art.chip(sign, left + 7.5, _CHIP / 2, 15), left + 15.0
    else:
        word = art.one_line(goal.replace("_", " "), _MAX_CHIP_WORD, 11)
        what, right = Group(word, left, _CHIP / 2), left + word.bounds().width
    text, ink = "?" if points is None else signed(points), "gain" if points else "muted"
    width = round(right + art.ems(text, True) * 11) + 5
    shapes = [
        Rect(0, 0, width, _CHIP, 6, fill="table"),
        crown,
        what,
        Text(width - 3, _CHIP / 2, text, size=11, bold=True, anchor="end", fill=ink),
    ]
    return Item(Group(shapes, piece=f"{kind}-{goal}", title=rule), width, _CHIP)


def _goal_sign(goal: str, x: float, y: float, size: float) -> Shape:
    """The mark of the type or size that a goal counts, or else the king's crown."""
    if goal in SIZE_IDS:
        return art.silhouette(int(goal.removeprefix("size_")), x, y, size / 6)
    kind = goal.removesuffix("_area")
    return art.chip(kind, x, y, size) if kind in TYPES else icon("crown", x, y, size, "muted")


@lru_cache(maxsize=256)
def _favours(favours: tuple[tuple[Any, ...], ...], points: tuple[int, ...]) -> Tray:
    items, note = starmap(_favour, favours), f"{listed(points)} points"
    return Tray("favours", items, title="Favours", note=note, tab=_GOALS_TAB)


@lru_cache(maxsize=512)
def _favour(favour: str, name: str, *counts: float | None) -> Item:
    """A count is `None` where the viewer may not see it."""
    highest = None if None in counts or not any(counts) else max(n or 0 for n in counts)
    texts = ["?" if n is None else _amount(n, favour == "money") for n in counts]
    leads = [highest is not None and count == highest for count in counts]
    cells = [_count(text, seat, len(counts), leads[seat]) for seat, text in enumerate(texts)]
    group = Group([_favour_name(favour, name), cells], piece=f"favour-{favour}")
    return Item(group, ROW_WIDTH, _FAVOUR_HEIGHT)


def _amount(amount: float, is_money: bool) -> str:
    if is_money or abs(amount) >= _MAX_IN_FULL:
        return "−" * (amount < 0) + in_thousands(abs(round(amount)))
    return amount_words(amount).replace(",", "")


@lru_cache(maxsize=256)
def _favour_name(favour: str, text: str) -> Group:
    space = ROW_WIDTH - 23
    name = Group(art.one_line(text, space, tray_size(text, space, 12, bold=False)), 21, 10)
    plate = Rect(0, 0, ROW_WIDTH, _FAVOUR_HEIGHT, 6, fill="table")
    return Group([plate, _goal_sign(favour, 10, 10, 14), name])


@lru_cache(maxsize=1024)
def _count(text: str, seat: int, seats: int, leads: bool) -> Group:
    """A seat's disc and what it has. The leader's is bold, on gold."""
    width = (ROW_WIDTH - 3) / seats
    size = tray_size(text, width - _SEAT_DISC - 3, 13, leads)
    ink = "black" if leads else "ink"
    shapes = [
        Rect(0, -8, width - 1, 16, 8, fill="gold") if leads else None,
        art.seat_disc(seat, 8, 0, _SEAT_DISC),
        Text(_SEAT_DISC + 2, 0, text, size=size, bold=leads, fill=ink, anchor="start"),
    ]
    return Group(shapes, 2 + seat * width, 27)


@lru_cache(maxsize=256)
def _bonus_cards(
    seat: int, held: tuple[scoring.HeldCard | None, ...], reasons: tuple[Reason, ...]
) -> Tray:
    items = [_bonus_card(c.id, c.text, c.line.points) if c else _secret_card() for c in held]
    name = f"bonus{seat}"
    return Tray(name, items, seat=seat, title="Bonus cards", tab=_GOALS_TAB, reasons=reasons)


@cache
def _secret_card() -> Item:
    shapes = [
        Rect(0, 0, ROW_WIDTH, _BONUS_HEIGHT, 6, fill="accent"),
        icon("crown", 11, _BONUS_HEIGHT / 2, 15, "paper"),
        Text(
            23, _BONUS_HEIGHT / 2, "A secret until the end", size=12, fill="paper", anchor="start"
        ),
    ]
    return Item(Group(shapes), ROW_WIDTH, _BONUS_HEIGHT)


@lru_cache(maxsize=512)
def _bonus_card(goal: str, rule: str, points: float) -> Item:
    words = wrapped(rule, ROW_WIDTH - 50, 11)
    height = round(words.height) + 6
    text, ink = signed(points), "gain" if points else "muted"
    size = tray_size(text, 23, 13)
    shapes = [
        Rect(0, 0, ROW_WIDTH, height, 6, fill="table"),
        _goal_sign(goal, 11, height / 2, 15),
        words.at(23, height / 2, "start"),
        Text(ROW_WIDTH - 5, height / 2, text, size=size, bold=True, anchor="end", fill=ink),
    ]
    return Item(Group(shapes, piece=f"bonus-{goal}", title=rule), ROW_WIDTH, height)


# The final scoring, as a score pad with a column for each seat.

_HEAD, _CROWN = 23, 12
_MIN_ROW = 21
_LABEL, _MIN_LABELS_WIDTH = 11, 75
_MAX_COLUMN = 36
_TOTAL = "Total"

#: A label, each seat's points, and the piece that the row stands for.
_Row = tuple[str, Sequence[float], str | None]


def _score_sheet(state: CastlesState) -> Tray:
    """Two tables, so that a phone can put them side by side: the sums, and each favour."""
    seats, scores, winners = range(state.game.players), state.scores(), state.winners()
    lines = state._final_lines
    sums: list[_Row] = [("Score track", [scoring.track_score(state, s) for s in seats], None)]
    for source in (scoring.FAVOUR_POINTS, scoring.BONUS, scoring.EMPTY_STACKS, scoring.MONEY):
        if state.favours or source != scoring.FAVOUR_POINTS:
            points = [sum(line.points for line in own if line.source == source) for own in lines]
            sums.append((source.capitalize(), points, None))
    tables = [_score_table("", [*sums, (_TOTAL, scores, None)], winners)]
    if favours := state.favour_standings:
        most = "Most " * all(favour.text.startswith("Most ") for favour in favours)
        rows = [(f.text.removeprefix(most), f.points, f"favour-{f.id}") for f in favours]
        tables.append(_score_table("For most…" if most else "Favours", rows, ()))
    result = listed([f"Seat {seat}" for seat in winners])
    result += " wins" if len(winners) == 1 else " share the win"
    result += " on the tie-break" * (len(winners) < scores.count(max(scores)))
    return Tray("scoring", tables, title="Final scoring", note=result if len(seats) > 1 else "")


def _score_table(heading: str, rows: Sequence[_Row], crowned: Sequence[int]) -> Item:
    seats = range(len(rows[0][1]))
    needed = max(art.ems(figure(n), True) for _, points, _ in rows for n in points) * _LABEL + 2
    column = max(needed, min(_MAX_COLUMN, (ROW_WIDTH - _MIN_LABELS_WIDTH) / len(seats)))
    width = max(ROW_WIDTH, _MIN_LABELS_WIDTH + column * len(seats))
    middles = [width - column * (len(seats) - seat - 0.5) for seat in seats]
    top = _HEAD + _CROWN * bool(crowned)
    shapes: list[Shape] = [art.seat_disc(s, middles[s], top - _HEAD / 2, 19) for s in seats]
    shapes += [icon("crown", middles[seat], 7, 15, "gold") for seat in crowned]
    if heading:
        shapes.append(Text(3, top - _HEAD / 2, heading, size=_LABEL, bold=True, anchor="start"))
    for number, (name, points, piece) in enumerate(rows):
        bold = name == _TOTAL
        label = wrapped(name, middles[0] - column / 2 - 2, _LABEL + 2 * bold)
        height = max(_MIN_ROW + 5 * bold, round(label.height) + 4)
        band = "yellow" if bold else "paper" if number % 2 else "table"
        space, largest = (column - 7, 16) if bold else (column - 3, 13)
        size = min(tray_size(figure(n), space, largest, bold) for n in points)
        cells = [
            Text(x, height / 2, figure(n), size=size, bold=bold, fill="ink" if n else "muted")
            for n, x in zip(points, middles, strict=True)
        ]
        row = [Rect(0, 0, width, height, 4, fill=band), label.at(3, height / 2, "start"), cells]
        shapes.append(Group(row, 0, top, piece=piece))
        top += height
    return Item(Group(shapes), width, top)
