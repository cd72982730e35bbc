"""A sentence on each move. It never tells what chance brings next, nor another seat's secret."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardwidgets.core import signed

from ..building.awards import ADJACENT, COMPLETION, CONNECTED, EACH, ROOM, Award
from ..model.moves import AnyMove
from ..model.pieces import POINT_REWARDS
from ..tiles.tile import Placement, Tile
from .words import the

if TYPE_CHECKING:
    from ..rules import CastlesState


_REWARDS = {
    "sleeping": "a look through a stack",
    "utility": "a bonus card",
    "food": "another turn",
    "corridor": "a free hallway or stairs",
    "downstairs": "a reward of choice",
}
_CORRIDORS = {"hallway": "a hallway", "hallway_down": "a downstairs hallway", "stairs": "stairs"}


def describe(state: CastlesState, move: AnyMove, viewer: int | None) -> str:
    if isinstance(move, Placement):
        return f"Seat {state.player} {_placing(state, move)}"
    sees = viewer is None or viewer == state.player
    return f"Seat {state.player} {_action(state, move.verb, move.what, move.price, sees)}."


def _action(state: CastlesState, verb: str, what: str, price: int | None, sees: bool) -> str:
    match verb:
        case "price":
            return f"prices {_tile_words(state, what)} at {price:,}"
        case "buy":
            offer, seller = state._offer(what), state._payee()
            paid = f"paid to {'the bank' if seller is None else f'Seat {seller}'}"
            marks = f", and takes the {offer.marks:,} on it" if offer.marks else ""
            return f"buys {_tile_words(state, what)} for {offer.price:,}, {paid}{marks}"
        case "pass":
            return f"passes and takes {state.game.pass_money:,} marks"
        case "discard" | "keep":
            action = "keeps a bonus card" if verb == "keep" else "puts a bonus card under the deck"
            return f"{action}: {state.game._components.bonus_cards[what].text}" if sees else action
        case "reward":
            return f"takes the {what} reward next: {_REWARDS[what]}"
        case "choose":
            scores = what in POINT_REWARDS
            gain = signed(state._choice_points(what)) if scores else _gain(state, what)
            return f"chooses the {what} reward for the downstairs rooms: {gain}"
        case "look":
            return f"looks through the {what} stack"
        case "lay":
            sees = sees or what in _CORRIDORS
            room = _tile_words(state, what) if sees else f"a room from the {state.looking} stack"
            return f"lays {room} on the deck"
        case "done":
            if isinstance(state.looking, str):
                return f"puts the {state.looking} stack back"
            return f"shuffles the {state.looking} stack and puts it back"
        case "take":
            return f"takes {_tile_words(state, what)} for free"
    return "declines a free hallway or stairs"


def _tile_words(state: CastlesState, room: str) -> str:
    return _CORRIDORS.get(state.room(room).id) or the(state.room(room).name)


def _gain(state: CastlesState, reward: str) -> str:
    return f"{state.game.outdoor_money:,} marks" if reward == "outdoor" else _REWARDS[reward]


def _placing(state: CastlesState, move: Placement) -> str:
    before = state._castle
    after = before._extended(move)
    awards = after._awards[len(before._awards) :]
    *parts, last = _points(awards, after.tiles) or [""]
    points = f"{', '.join(parts)}, and {last}" if parts else last
    text = f"places {_tile_words(state, move.room)}{': ' + points if points else ''}."
    rewards = state._new_rewards(after)
    scored = {award.scorer: award.points for award in awards if award.source in COMPLETION}
    completed = []
    for index in after._just_completed:
        room = after.tiles[index].kind
        gain = f" ({signed(scored[index])})" if index in scored else ""
        if room.type not in POINT_REWARDS and (room.type, index) in rewards:
            gain = f" ({_gain(state, room.type)})"
        completed.append(the(room.name) + gain)
    if not completed:
        return text
    text += f" That completes {' and '.join(completed)}."
    given = sum(reward.type == "downstairs" for reward in rewards)
    if given < state._new_downstairs_rewards(after):
        text += " A turn gives only one downstairs reward."
    return text


def _points(awards: Sequence[Award], tiles: Sequence[Tile]) -> list[str]:
    """The new tile's points, then its effects, summed for each other room and kind of effect."""
    new = len(tiles) - 1
    sums: dict[str, int] = {}
    for source, scorer, counted, points in awards:
        other = the(tiles[counted if scorer == new else scorer].kind.name)
        reason = {
            ROOM: "",
            CONNECTED: f" for {other} next door",
            ADJACENT: f" for the wall shared with {other}",
            EACH: " for the tiles it counts" if scorer == new else f" from {other}",
        }.get(source)
        if reason is not None:
            sums[reason] = sums.get(reason, 0) + points
    return [signed(points) + reason for reason, points in sums.items()]
