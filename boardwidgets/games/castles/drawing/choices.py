"""A tray for what is being chosen or placed: bonus cards, rewards, or rooms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import signed
from boardwidgets.scene import Group, Rect
from boardwidgets.scene.guides import Item, Tray

from ..model.pieces import CHOICES
from ..text.words import effect_words, reward_words
from ..tiles.rooms import COLOURS, Room
from .cards import ROW_HEIGHT, ROW_WIDTH, room_row
from .goals import goal_sign
from .icons import icon
from .ids import choice_id
from .lettering import wrapped
from .reasons import room_reason

if TYPE_CHECKING:
    from ..rules import CastlesState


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
