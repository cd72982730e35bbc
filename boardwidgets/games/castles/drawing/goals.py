"""The Goals tab: the favours, and each seat's bonus cards."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import listed, signed
from boardwidgets.scene import Group, Rect, Shape, Text
from boardwidgets.scene.guides import Item, Reason, Tray

from ..engine.counting import tallies
from ..model.goals import BonusCard, favour_text
from ..tiles.rooms import TYPES
from .cards import ROW_WIDTH
from .icons import chip, icon, seat_disc, silhouette
from .lettering import in_thousands, tray_size, wrapped

if TYPE_CHECKING:
    from ..rules import CastlesState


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
