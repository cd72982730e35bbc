"""Hands: one in the strip beneath the street, with its waiting wolves, and all of them in a tab."""

from functools import cache, lru_cache

from boardwidgets.core import signed
from boardwidgets.scene import Group, Rect, Shape, Text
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
            rows.append(_row(seat, game.hand_size, len(hand), known, waiting, passed_to))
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
    held += [(_NO_CARD, None)] * (game.hand_size - len(hand))
    held += _wolves(seat, game.wolves, waiting, game.fallen_wolf_points)
    return Tray(
        f"hand-{seat}" if follows_focus else "hand",
        [item for item, _ in held],
        "bottom",
        reasons=tuple([reason for _, reason in held if reason]),
        seat=seat if follows_focus else None,
        title="" if follows_focus else f"Seat {seat}",
        note="cards and wolves",
    )


#: Something in a tray, and the card that explains it.
Explained = tuple[Item, Reason | None]


@lru_cache(maxsize=512)
def _card(card: Card, its_powers: tuple[Power, ...], passed_to: int | None) -> Explained:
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
) -> tuple[Explained, ...]:
    """A seat's wolves. One that has moved in leaves a faint shape behind."""
    x, y, shown = _WOLF_WIDTH / 2, 24, 0
    outline = Rect(_EDGE - x, -21, _WOLF_WIDTH - 2 * _EDGE, 53, cards.CORNER, fill="paper")
    places = []
    for value in wolves:
        drawn, reason = Group(wolf_head(seat), x, y, opacity=0.16), None
        if waiting[shown : shown + 1] == (value,):
            piece, name = waiting_id(seat, shown), f"Wolf {value}"
            drawn = Group([outline, figure(value, seat)], x, y, piece=piece, title=name)
            notes = (
                "After you discard a card, you may send it into another player’s house.",
                f"It scores {signed(value)} for you if that house stands at the end, "
                f"and {signed(fallen_points)} if it falls.",
            )
            reason = Reason(piece, f"{name}, waiting", notes=notes)
            shown += 1
        places.append((Item(drawn, _WOLF_WIDTH, _SLOT_HEIGHT), reason))
    return tuple(places)


@lru_cache(maxsize=256)
def _row(
    seat: int,
    places: int,
    size: int,
    known: tuple[Card, ...],
    waiting: tuple[int, ...],
    passed_to: int | None,
) -> Tray:
    """A hand as the viewer knows it: backs, and then the cards that it can see."""
    items = [_small_card(None)] * (size - len(known)) + list(map(_small_card, _by_colour(known)))
    items += [_small_item(())] * (places - size)
    note = f"{'wolves' if len(waiting) > 1 else 'wolf'} {listed(waiting)}" if waiting else ""
    if passed_to is not None:
        note = f"is passing to Seat {passed_to}"
    return Tray(f"cards-{seat}", items, tab=_TAB, title=f"Seat {seat}", note=note)


@lru_cache(maxsize=128)
def _small_card(card: Card | None) -> Item:
    if card is None:
        return _small_item(cards.small_back())
    return _small_item(cards.small_face(card), str(card).capitalize())


@lru_cache(maxsize=128)
def _small_item(shapes: Shape | tuple[()], title: str | None = None) -> Item:
    size = cards.SMALL_WIDTH + 2 * _EDGE, cards.SMALL_HEIGHT + 2 * _EDGE
    return Item(Group(shapes, _EDGE, _EDGE, title=title), *size)
