"""A strip for what is being chosen: bonus cards, rewards, or rooms from a stack."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import signed
from boardwidgets.scene import Group, Panel, Rect

from ..engine.legal import CHOICES
from ..engine.turns import choice_points
from ..text.words import reward_words
from . import ids
from .cards import HEIGHT, WIDTH, room_card
from .goals import goal_sign
from .icons import COLOURS, icon
from .lettering import fit

if TYPE_CHECKING:
    from ..state import CastlesState

_STRIP = 900
# The cards are low, since the strip takes its height from the castle.
_TALL = 46
_BONUS_CARD = 190
_REWARD_CARD = 124
_GAP = 5


def choice_panel(state: CastlesState, viewer: int | None) -> Panel | None:
    """`None` unless the seat to decide has such things before it."""
    seen = viewer is None or viewer == state.player
    match state.phase:
        case "discard" | "keep":
            ids = state.drawn if state.phase == "keep" else state.bonus[state._seat]
            texts = {card: state.game._bonus_cards[card].text for card in ids}
            back = _back(_BONUS_CARD, _TALL)
            cards = [_card(c, texts[c], "table", _BONUS_CARD) if seen else back for c in ids]
            deed = "keeps one bonus card" if state.phase == "keep" else "gives up one bonus card"
        case "reward":
            kinds = dict.fromkeys(reward.type for reward in state.pending)
            cards, deed = [_reward(state, kind) for kind in kinds], "chooses the next reward"
        case "choose":
            cards = [_reward(state, kind) for kind in CHOICES]
            deed = "chooses a reward for the downstairs rooms"
        case "lay":
            rooms = map(state.room, state._looked_through)
            back = _back(WIDTH, HEIGHT)
            cards = [Group(room_card(r), piece=r.id) if seen else back for r in rooms]
            deed = f"looks through the {state.looking} stack"
        case _:
            return None
    return _strip(state, cards, deed)


def reward_text(state: CastlesState, kind: str) -> str:
    """What a reward on offer gives."""
    if kind == "living":
        return f"Score the room again: {signed(choice_points(state, kind))}"
    return reward_words(kind, state.game)


def _strip(state: CastlesState, cards: Sequence[Group], deed: str) -> Panel:
    _, _, wide, tall = cards[0].shapes[0].bounds()
    width = len(cards) * (wide + _GAP) + _GAP
    shapes = [Group(card, _GAP + place * (wide + _GAP)) for place, card in enumerate(cards)]
    spare = max(_STRIP - width, 0)
    box = (-spare / 2, -4, width + spare, tall + 8)
    return Panel("choice", shapes, "bottom", title=f"Seat {state.player} {deed}", box=box)


def _reward(state: CastlesState, kind: str) -> Group:
    return _card(kind, reward_text(state, kind), COLOURS[kind], _REWARD_CARD)


@lru_cache(maxsize=128)
def _card(name: str, text: str, fill: str, width: int) -> Group:
    shapes = [
        Rect(0, 0, width, _TALL, 6, fill=fill, stroke="muted"),
        goal_sign(name, 16, _TALL / 2, 22),
        fit(text, width - 38, _TALL - 4, 13, bold=False).at(width / 2 + 13, _TALL / 2),
    ]
    return Group(shapes, piece=ids.choice(name))


@cache
def _back(width: int, height: int) -> Group:
    crown = icon("crown", width / 2, height / 2, 30, "paper")
    return Group([Rect(0, 0, width, height, 6, fill="accent"), crown])
