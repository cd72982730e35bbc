"""Hands: one in the strip beneath the street, with its waiting wolves, and all of them in a tab."""

from functools import cache, lru_cache
from math import ceil

from boardwidgets.core import signed
from boardwidgets.scene import Group, Rect, Text
from boardwidgets.scene.guides import Item, Reason, Tray

from ..engine.dealing import known_cards
from ..engine.turns import recipient
from ..model.pieces import COLOURS, Card, card_id, waiting_id
from ..model.position import Position
from ..model.rules import Rules
from ..text.powers import Power, card_notes, powers
from ..text.verdicts import listed
from . import cards
from .figures import figure, seat_disc, wolf_head

_TAB = "Hands"
_WOLF_WIDTH = 32
#: Room round a piece for its outline.
_EDGE = 1
_SLOT_WIDTH, _SLOT_HEIGHT = cards.WIDTH + 2 * _EDGE, cards.HEIGHT + 2 * _EDGE
_SMALL_STEP, _SMALL_ROW, _SMALL_PER_ROW = cards.SMALL_WIDTH + 2, cards.SMALL_HEIGHT + 2, 6
_NO_CARD = Item(
    Group(Rect(_EDGE, _EDGE, cards.WIDTH, cards.HEIGHT, cards.CORNER, stroke="faint", dash=4)),
    _SLOT_WIDTH,
    _SLOT_HEIGHT,
)


def hand_trays(state: Position, viewer: int | None) -> list[Tray]:
    """With no viewer each seat has a strip, and the board shows that of the seat in focus."""
    game, strips, rows = state.game, [], []
    for seat, (hand, waiting) in enumerate(zip(state.hands, state.waiting, strict=True)):
        passing = tuple([card for card in state.passing if card in hand])
        passed_to = recipient(state, seat) if passing else None
        if viewer in (None, seat):
            strips.append(_strip(game, seat, viewer is None, hand, waiting, passing, passed_to))
        if viewer != seat:
            known = hand if viewer is None else tuple(known_cards(state, viewer, seat))
            has_strip = viewer is None
            rows.append(_row(seat, game.hand_size, len(hand), known, waiting, passed_to, has_strip))
    return strips + rows


def _by_colour(hand: tuple[Card, ...]) -> list[Card]:
    return sorted(hand, key=lambda card: COLOURS.index(card.colour))


@lru_cache(maxsize=256)
def _strip(
    game: Rules,
    seat: int,
    follows_focus: bool,
    hand: tuple[Card, ...],
    waiting: tuple[int, ...],
    passing: tuple[Card, ...],
    passed_to: int | None,
) -> Tray:
    held = [
        _card(card, powers(game, card.number), passed_to if card in passing else None)
        for card in _by_colour(hand)
    ]
    # Empty places keep the wolves and the piles still.
    empty = [_NO_CARD] * (game.hand_size - len(hand))
    wolves, wolf_reasons = _wolves(seat, game.wolves, waiting, game.fallen_wolf_points)
    return Tray(
        f"hand-{seat}" if follows_focus else "hand",
        [*(item for item, _ in held), *empty, wolves],
        "bottom",
        reasons=(*(reason for _, reason in held), *wolf_reasons),
        seat=seat if follows_focus else None,
        title="" if follows_focus else f"Seat {seat}",
        note="cards and wolves",
    )


@lru_cache(maxsize=512)
def _card(card: Card, its_powers: tuple[Power, ...], passed_to: int | None) -> tuple[Item, Reason]:
    shapes = [cards.face(card, tuple(power.label for power in its_powers))]
    if passed_to is not None:
        shapes.append(Group(_passing_tag(passed_to), cards.WIDTH / 2, 34))
    piece, name = card_id(card), str(card).capitalize()
    item = Item(Group(shapes, _EDGE, _EDGE, piece=piece, title=name), _SLOT_WIDTH, _SLOT_HEIGHT)
    return item, Reason(piece, name, notes=card_notes(card, its_powers))


@cache
def _passing_tag(seat: int) -> Group:
    """The tag on a card that is being passed to this seat."""
    tag = Rect(-20, -11, 40, 22, 11, fill="paper", stroke="ink")
    return Group([tag, Text(-9, 0, "to", size=12), Group(seat_disc(seat), 9, 0, scale=0.8)])


@lru_cache(maxsize=128)
def _wolves(
    seat: int, wolves: tuple[int, ...], waiting: tuple[int, ...], fallen_points: int
) -> tuple[Item, tuple[Reason, ...]]:
    """A seat's wolves. One that has moved in leaves a faint shape behind."""
    outline = Rect(2 - _WOLF_WIDTH / 2, -21, _WOLF_WIDTH - 4, 53, cards.CORNER, fill="paper")
    shapes: list[Group] = []
    reasons: list[Reason] = []
    for place, value in enumerate(wolves):
        x, y, index = (place + 0.5) * _WOLF_WIDTH, 24, len(reasons)
        if waiting[index : index + 1] != (value,):
            shapes.append(Group(wolf_head(seat), x, y, opacity=0.16))
            continue
        piece, name = waiting_id(seat, index), f"Wolf {value}"
        shapes.append(Group([outline, figure(value, seat)], x, y, piece=piece, title=name))
        notes = (
            "After you discard a card, you may send it into another player’s house.",
            f"It scores {signed(value)} for you if that house stands at the end, "
            f"and {signed(fallen_points)} if it falls.",
        )
        reasons.append(Reason(piece, f"{name}, waiting", notes=notes))
    return Item(Group(shapes), max(len(wolves) * _WOLF_WIDTH, 1), _SLOT_HEIGHT), tuple(reasons)


@lru_cache(maxsize=256)
def _row(
    seat: int,
    places: int,
    size: int,
    known: tuple[Card, ...],
    waiting: tuple[int, ...],
    passed_to: int | None,
    has_strip: bool,
) -> Tray:
    """A hand as the viewer knows it: backs, and then the cards that it can see."""
    hand = [*[None] * (size - len(known)), *_by_colour(known)]
    drawn = Group([_small_card(card, place) for place, card in enumerate(hand)])
    places = max(places, size)
    rows = ceil(places / _SMALL_PER_ROW)
    item = Item(drawn, min(places, _SMALL_PER_ROW) * _SMALL_STEP, rows * _SMALL_ROW)
    note = f"{'wolves' if len(waiting) > 1 else 'wolf'} {listed(waiting)}" if waiting else ""
    if passed_to is not None:
        note = f"is passing to Seat {passed_to}"
    return Tray(
        f"cards-{seat}", [item], tab=_TAB, repeats=has_strip, title=f"Seat {seat}", note=note
    )


@lru_cache(maxsize=512)
def _small_card(card: Card | None, place: int) -> Group:
    row, column = divmod(place, _SMALL_PER_ROW)
    x, y = _EDGE + column * _SMALL_STEP, _EDGE + row * _SMALL_ROW
    if card is None:
        return Group(cards.small_back(), x, y)
    return Group(cards.small_face(card), x, y, title=str(card).capitalize())
