"""A strip for what is being chosen: bonus cards, rewards, or rooms from a stack."""

from collections.abc import Sequence
from functools import cache, lru_cache

from boardwidgets.core import signed
from boardwidgets.scene import Group, Panel, Rect

from ..engine.turns import choice_points
from ..model.pieces import CHOICES
from ..model.position import Position, looked_through, mover
from ..model.rules import components
from ..text.words import reward_words
from ..tiles.rooms import COLOURS
from . import ids
from .cards import HEIGHT, WIDTH, room_card
from .goals import goal_sign
from .icons import icon
from .lettering import fit

_STRIP = 900
# The cards are low, since the strip takes its height from the castle.
_TALL = 46
_BONUS_CARD = 190
_REWARD_CARD = 124
_GAP = 5


def choice_panel(state: Position, viewer: int | None) -> Panel | None:
    """`None` unless the seat to decide has such things before it."""
    seen = viewer is None or viewer == state.player
    match state.phase:
        case "discard" | "keep":
            ids = state.drawn if state.phase == "keep" else state.bonus[mover(state)]
            texts = {card: components(state.game).bonus_cards[card].text for card in ids}
            back = _back(_BONUS_CARD, _TALL)
            cards = [_card(c, texts[c], "table", _BONUS_CARD) if seen else back for c in ids]
            action = "keeps one bonus card" if state.phase == "keep" else "gives up one bonus card"
        case "reward":
            kinds = dict.fromkeys(reward.type for reward in state.pending)
            cards, action = [_reward(state, kind) for kind in kinds], "chooses the next reward"
        case "choose":
            cards = [_reward(state, kind) for kind in CHOICES]
            action = "chooses a reward for the downstairs rooms"
        case "lay":
            rooms = map(state.room, looked_through(state))
            back = _back(WIDTH, HEIGHT)
            cards = [Group(room_card(r), piece=r.id) if seen else back for r in rooms]
            action = f"looks through the {state.looking} stack"
        case _:
            return None
    return _strip(state, cards, action)


def reward_text(state: Position, kind: str) -> str:
    """What a reward on offer gives."""
    if kind == "living":
        return f"Score the room again: {signed(choice_points(state, kind))}"
    return reward_words(kind, state.game)


def _strip(state: Position, cards: Sequence[Group], action: str) -> Panel:
    _, _, wide, tall = cards[0].shapes[0].bounds()
    width = len(cards) * (wide + _GAP) + _GAP
    shapes = [Group(card, _GAP + place * (wide + _GAP)) for place, card in enumerate(cards)]
    spare = max(_STRIP - width, 0)
    box = (-spare / 2, -4, width + spare, tall + 8)
    return Panel("choice", shapes, "bottom", title=f"Seat {state.player} {action}", box=box)


def _reward(state: Position, kind: str) -> Group:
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
