"""Hands: the viewer's own as a strip, and the others small, on their plots."""

from functools import cache, lru_cache

from boardwidgets.core import counted
from boardwidgets.scene import Group, Panel, Rect, Shape, Text

from ..engine.dealing import known_cards
from ..engine.turns import recipient
from ..model.pieces import COLOURS, Card, card_id
from ..model.position import Position
from . import cards
from .figures import seat_disc

_STRIP_STEP = cards.WIDTH + 10
_STRIP_HEIGHT = 100
_RIVAL_CARD_WIDTH = 24


def hand_panel(state: Position, seat: int) -> Panel:
    width, gaps = (state.game.hand_size + 1) * _STRIP_STEP, len(state.hands[seat]) - 1
    step = min(_STRIP_STEP, (width - cards.WIDTH - 4) / max(gaps, 1))
    shapes = _row(state, seat, (width - cards.WIDTH - step * gaps) / 2, 6, step, small=False)
    shapes = shapes or [Text(width / 2, _STRIP_HEIGHT / 2, "No cards", fill="muted")]
    box = (0, 0, width, _STRIP_HEIGHT)
    return Panel("hand", shapes, "bottom", title=f"Seat {seat}’s hand", box=box)


def open_hand(state: Position, seat: int, room: float) -> Group:
    """A hand face up, hanging from the origin by its middle."""
    gaps = len(state.hands[seat]) - 1
    step = min(cards.SMALL_WIDTH + 5, (room - cards.SMALL_WIDTH) / max(gaps, 1))
    return Group(_row(state, seat, -(cards.SMALL_WIDTH + step * gaps) / 2, 0, step, small=True))


def _row(state: Position, seat: int, x: float, y: float, step: float, small: bool) -> list[Shape]:
    """A seat's cards from left to right, by colour."""
    shapes: list[Shape] = []
    for index, card in enumerate(sorted(state.hands[seat], key=lambda c: COLOURS.index(c.colour))):
        passed_to = recipient(state, seat) if card in state.passing else None
        powers = cards.powers(state.game, card)
        shapes.append(_card_at(card, powers, passed_to, x + index * step, y, small))
    return shapes


@lru_cache(maxsize=2048)
def _card_at(
    card: Card, powers: cards.Powers, passed_to: int | None, x: float, y: float, small: bool
) -> Group:
    shapes = [cards.small_face(card) if small else cards.face(card, powers.label)]
    if passed_to is not None:
        middle = (cards.SMALL_WIDTH / 2, 36) if small else (cards.WIDTH / 2, 50)
        shapes.append(Group(_passing_tag(passed_to), *middle, scale=1 if small else 1.5))
    title = ": ".join(filter(None, (str(card).capitalize(), powers.meaning)))
    return Group(shapes, x, y, piece=card_id(card), title=title)


@cache
def _passing_tag(seat: int) -> Group:
    """The tag on a card that is being passed to this seat."""
    tag = Rect(-18, -10, 36, 20, 10, fill="paper", stroke="ink")
    return Group([tag, Text(-8, 0, "to", size=12), Group(seat_disc(seat), 8, 0, scale=0.72)])


def hidden_hand(state: Position, viewer: int, seat: int, room: float) -> Group:
    """A rival's hand as the viewer knows it, ending at the origin."""
    hand = state.hands[seat]
    passed_to = None if set(hand).isdisjoint(state.passing) else recipient(state, seat)
    return _rival_cards(len(hand), tuple(known_cards(state, viewer, seat)), passed_to, room)


@lru_cache(maxsize=256)
def _rival_cards(size: int, known: tuple[Card, ...], passed_to: int | None, room: float) -> Group:
    """Backs, and then face up the cards that the viewer passed to this hand."""
    wide, backs = _RIVAL_CARD_WIDTH, size - len(known)
    # Backs may overlap, but a face must show whole.
    whole = max(len(known), 1)
    step = max(min(wide + 2, (room - wide * whole) / max(size - whole, 1)), 1)
    shapes: list[Shape] = []
    x = -wide * whole - step * (size - whole)
    middle = x / 2
    for _ in range(backs):
        shapes.append(Group(cards.back(), x, 0, scale=wide / cards.WIDTH))
        x += step
    for card in known:
        face, title = cards.small_face(card), f"The {card}, which you passed"
        shapes.append(Group(face, x, 0, scale=wide / cards.SMALL_WIDTH, title=title))
        x += wide
    if passed_to is not None:
        shapes.append(Group(_passing_tag(passed_to), middle, 16, scale=0.9))
    return Group(shapes, title=counted(size, "card"))
